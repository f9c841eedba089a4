//! Judges the claims of one rule: tests them, then asks the solver for what is not plain from their form.

use std::fmt::Write;

use super::claim::Claim;
use super::formula::{Role, Symbolic};
use super::sample::{self, Counterexample, Counts};
use super::smt::Products;
use super::solver::{self, Answer};
use super::statement::Statement;
use super::{Domain, Prover, smt};
use crate::ops::{FloatMode, Type, float_to_f64};

/// How many inputs a rule is tried on, and the fewest for each of its claims. An address has few corners.
const SAMPLES: usize = 8192;
const ACCESS_SAMPLES: usize = 1024;
const LEAST_SAMPLES: usize = 256;

/// What is known about a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It holds for every input, at each of the types that were tried.
    Proved,
    /// It holds for the inputs that were tried.
    Tested,
    /// Some part of it could not be checked.
    Unchecked,
    /// There is a counterexample.
    Wrong,
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A status, and the reason for it.
pub type Verdict = (Status, String);

pub fn judge(statement: &Statement, prover: Prover) -> Verdict {
    let claims = match &statement.claims {
        Ok(claims) => claims,
        Err(obstacle) => return (Status::Unchecked, obstacle.clone()),
    };
    let (open, types) = (claims.iter().filter(|claim| !claim.is_plain()).collect::<Vec<_>>(), at_types(claims.iter()));
    if open.is_empty() {
        return (Status::Proved, format!("both sides compute alike{types}"));
    }
    let samples = if statement.domain == Domain::Effect { ACCESS_SAMPLES } else { SAMPLES };
    let (mut tested, mut excused) = (0, 0);
    for claim in &open {
        match sample::test(claim, (samples / open.len()).max(LEAST_SAMPLES)) {
            Ok(Counts { tested: more, excused: far_off }) => (tested, excused) = (tested + more, excused + far_off),
            Err(counterexample) => return (Status::Wrong, describe(claim, &counterexample)),
        }
    }
    let why_not = match prove(&open, prover) {
        Ok(None) => return (Status::Proved, format!("by z3{types}")),
        Ok(Some(why_not)) => why_not,
        Err(counterexample) => return (Status::Wrong, counterexample),
    };
    let tolerance = open[0].tolerance;
    match tested {
        0 if open.iter().all(|claim| claim.assumptions.is_empty()) => {
            (Status::Unchecked, format!("its left has no value that the evaluator can compute, and {why_not}"))
        }
        0 => (Status::Unchecked, format!("no test input meets its conditions, and {why_not}")),
        _ if tolerance.roughness.is_some() => {
            let far_off = format!("it is far off on {excused} more, which are very large, very small or infinite");
            (Status::Tested, format!("roughly, on {tested} inputs{types}; {far_off}"))
        }
        _ if tolerance.ulps > 0 => {
            (Status::Tested, format!("within {} ulp, on {tested} inputs{types}", tolerance.ulps))
        }
        _ => (Status::Tested, format!("on {tested} inputs{types}; {why_not}")),
    }
}

/// Returns why the claims are not proved, if they are not. The error is a counterexample.
fn prove(claims: &[&Claim], prover: Prover) -> Result<Option<String>, String> {
    let floats = "floating-point arithmetic is not proved".to_owned();
    if prover == Prover::None {
        return Ok(Some(if claims.iter().any(|claim| claim.has_floats()) { floats } else { "z3 was not used".into() }));
    }
    let mut unproved: Vec<_> = claims.iter().map(|&claim| (claim, Answer::Unknown)).collect();
    for products in [Products::Abstract, Products::Exact] {
        let multiplies = |claim: &Claim| claim.formula.operations().any(|(op, ty, _)| smt::is_word_product(op, ty));
        let asked = unproved.iter_mut().filter(|entry| products == Products::Exact || multiplies(entry.0));
        let mut asked: Vec<_> = asked.collect();
        let queries: Vec<_> =
            asked.iter().map(|entry| (smt::query(entry.0, products), entry.0.formula.inputs.len())).collect();
        let answers = match solver::solve(&queries) {
            Ok(answers) => answers,
            Err(error) => return Ok(Some(format!("z3 did not run: {error}"))),
        };
        for ((claim, known), answer) in asked.iter_mut().map(|entry| &mut **entry).zip(answers) {
            if let Answer::Model(inputs) = &answer {
                sample::try_inputs(claim, inputs, claim.modes[0], &mut Vec::new())
                    .map_err(|found| describe(claim, &found))?;
            }
            *known = answer;
        }
        unproved.retain(|entry| entry.1 != Answer::Unsatisfiable);
    }
    Ok(unproved.first().map(|(claim, answer)| match answer {
        _ if claim.has_floats() => floats,
        Answer::Unknown => format!("z3 reached its limit{}", at_types(unproved.iter().map(|entry| entry.0))),
        _ => "z3 does not know one of its operations".into(),
    }))
}

fn at_types<'a>(claims: impl Iterator<Item = &'a Claim>) -> String {
    const LISTED: usize = 12;
    let mut types: Vec<_> = Vec::new();
    for claim in claims.filter(|claim| !claim.types.is_empty()) {
        if !types.contains(&claim.types.as_str()) {
            types.push(&claim.types);
        }
    }
    match types.len() {
        0 => String::new(),
        count if count > LISTED => format!(" at {count} choices of types"),
        _ => format!(" at {}", types.join(", ")),
    }
}

/// A value with its type, for messages.
pub fn show(ty: Type, bits: u128) -> String {
    let unused = 128u32.saturating_sub(ty.total_bits());
    match ty {
        Type::I1 => format!("i1 {bits}"),
        _ if ty.is_vector() => format!("{ty} {bits:#x}"),
        _ if ty.is_float() => format!("{ty} {:?} ({bits:#x})", float_to_f64(ty, bits as u64)),
        _ => format!("{ty} {} ({bits:#x})", (bits as i128) << unused >> unused),
    }
}

/// The inputs, and what differs, a line each.
fn describe(claim: &Claim, Counterexample { mode, values, unmet }: &Counterexample) -> String {
    let shown = |value: Symbolic| values[value.node].map_or("poison".into(), |bits| show(value.ty, bits));
    let mut text = claim.gpu.map_or("a counterexample:".into(), |gpu| format!("a counterexample on {gpu}:"));
    for input in &claim.formula.inputs {
        let _ = match input.role {
            Role::Knowledge | Role::Frozen => continue,
            Role::Poison if values[input.value.node] == Some(0) => continue,
            Role::Poison => write!(text, "\n{}", input.name),
            _ if unmet.is_some() && Some(input.value) == claim.loaded => continue,
            _ => write!(text, "\n{} = {}", input.name, shown(input.value)),
        };
    }
    if claim.has_floats() && *mode != FloatMode::IEEE {
        let features =
            [(mode.f32_denormals, "F32Denormals"), (mode.f16_f64_denormals, "F16F64Denormals"), (mode.ieee, "Ieee")];
        let off: Vec<_> = features.iter().filter(|feature| !feature.0).map(|feature| feature.1).collect();
        let _ = write!(text, "\nwithout {}", off.join(", "));
    }
    let Some(obligation) = unmet.map(|index| &claim.obligations[index]) else {
        return text + &format!("\nthe left gives  {}\nthe right gives {}", shown(claim.left[0]), shown(claim.right));
    };
    let evidence = obligation.evidence.iter().map(|&(words, value)| format!("\n{words} {}", shown(value)));
    format!("{text}\n{}{}", obligation.complaint, evidence.collect::<String>())
}
