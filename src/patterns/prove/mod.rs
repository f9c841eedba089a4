//! Checks that a rule's two sides mean the same.
//!
//! `statement` lists the situations in which a rule applies, and `claim` states it in each as a `formula`: `left`,
//! `liberties` and `wanted` say what the left is, and `steps` and `access` what the right does. `sample` tests a claim
//! on the evaluator, `smt` and `solver` prove it, and `verdict` says no more than they found.

mod access;
mod claim;
pub mod formula;
mod instances;
mod left;
mod liberties;
mod likeness;
mod promise;
mod sample;
mod smt;
mod solver;
mod statement;
mod steps;
#[cfg(test)]
mod tests;
mod tuples;
mod verdict;
mod wanted;

pub use claim::Claim;
pub use instances::instances;
pub use likeness::Agreement;
pub use sample::{Sampler, witnesses};
pub use statement::{Situation, Statement};
pub use tuples::is_wide;
pub use verdict::{Status, Verdict, judge, show};

/// What proves rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prover {
    /// Rules are only tested, unless both sides compute alike.
    None,
    /// The program `z3`.
    Z3,
}

impl Prover {
    /// z3, if it is on `PATH`.
    pub fn installed() -> Self {
        if solver::is_installed() { Self::Z3 } else { Self::None }
    }
}

/// What a rule computes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Integers alone.
    Integer,
    /// Floating-point numbers too.
    Float,
    /// Memory or control flow.
    Effect,
}

/// The result of checking one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name.
    pub rule: String,
    /// Its file and line.
    pub place: String,
    /// What it computes with.
    pub domain: Domain,
    /// What is known about it.
    pub status: Status,
    /// How that is known, why no more is, or the counterexample.
    pub reason: String,
}
