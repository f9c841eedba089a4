//! Checks that a rule's two sides mean the same.
//!
//! `claim` states a rule as a `formula`, once for each of its `instances`. `sample` tests the claim on the evaluator,
//! `smt` and `solver` prove it, and `verdict` says no more than they found.

mod claim;
mod formula;
mod instances;
mod promise;
mod sample;
mod smt;
mod solver;
mod steps;
#[cfg(test)]
mod tests;
mod verdict;

use rayon::prelude::*;
use tablegen_lite::rules::{self, PartKind, Rule};
use tablegen_lite::{Record, Records};

use crate::matcher;
use claim::Claim;
pub use instances::instances;
pub use verdict::Status;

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
    /// Memory or control flow, whose effects are not compared.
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

/// Checks records of class `Rule`. Their errors go to their [`Records`].
pub fn check<'a>(rules: impl Iterator<Item = Record<'a>>, prover: Prover) -> Vec<Finding> {
    let stated = rules.map(|record| {
        let (records, alternatives) = (record.records(), rules::check(record, &matcher::signature));
        let domain = alternatives.first().map_or(Domain::Integer, |rule| domain(records, rule));
        let claims = if domain == Domain::Effect {
            Err("it has memory or control effects".into())
        } else {
            claims(records, &alternatives)
        };
        (rules::name_of(record), record.place().to_string(), domain, claims)
    });
    let judged = stated.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(|(rule, place, domain, claims)| {
        let (status, reason) =
            claims.map_or_else(|reason| (Status::Unchecked, reason), |claims| verdict::judge(&claims, prover));
        Finding { rule, place, domain, status, reason }
    });
    judged.collect()
}

fn domain(records: &Records, rule: &Rule) -> Domain {
    let is_chained = |kind| matches!(kind, PartKind::Operation(id) if matcher::operation(records, id).info().chained);
    let is_float = |set| match set {
        rules::TypeSet::Exactly(ty) => ty.kind == rules::Kind::Float,
        rules::TypeSet::Any(shape) => !shape.int,
    };
    if rule.parts.iter().any(|part| is_chained(part.kind)) {
        Domain::Effect
    } else if rule.types.iter().copied().any(is_float) {
        Domain::Float
    } else {
        Domain::Integer
    }
}

/// The error is why the rule cannot be checked.
fn claims(records: &Records, alternatives: &[Rule]) -> Result<Vec<Claim>, String> {
    let mut claims = Vec::new();
    for rule in alternatives {
        for part in &rule.parts {
            match part.kind {
                PartKind::Hook(hook) => return Err(format!("the hook `{}` is Rust", records.record(hook).name())),
                PartKind::Operation(id) if records.record(id).bit("Payload") || records.record(id).bit("Variadic") => {
                    return Err(format!(
                        "`{}` is more than the operands that the rule names",
                        records.record(id).name()
                    ));
                }
                _ => {}
            }
        }
        for types in instances(records, rule) {
            claims.push(claim::state(records, rule, &types)?);
        }
    }
    if claims.is_empty() { Err("it applies to none of the types that are tried".into()) } else { Ok(claims) }
}
