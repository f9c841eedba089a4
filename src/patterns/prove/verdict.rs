//! Judges the claims of one rule: tests them, then asks the solver for what is not plain from their form.

use std::fmt::Write;

use super::claim::{Claim, Likeness};
use super::formula::{Node, Role};
use super::sample::{self, Counterexample};
use super::smt::Products;
use super::solver::{self, Answer};
use super::{Prover, smt};
use crate::ops::{FloatMode, Type, float_to_f64};

/// How many inputs a rule is tried on, and the fewest for each choice of its types.
const SAMPLES: usize = 8192;
const LEAST_SAMPLES: usize = 256;

/// What is known about a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It holds for every input, at each of the types that were tried.
    Proved,
    /// It holds for the inputs that were tried.
    Tested,
    /// Its two sides cannot be compared.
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

impl Claim {
    pub fn has_floats(&self) -> bool {
        let mut operations = self.formula.operations();
        self.right.ty.is_float()
            || operations.any(|(_, ty, operands)| ty.is_float() || operands.iter().any(|operand| operand.ty.is_float()))
    }

    fn sides_are_one(&self) -> bool {
        self.defect.is_none() && self.left.iter().any(|left| left.node == self.right.node)
    }
}

pub fn judge(claims: &[Claim], prover: Prover) -> Verdict {
    let (mut tested, mut untested) = (0, None);
    let open: Vec<_> = claims.iter().filter(|claim| !claim.sides_are_one()).collect();
    for claim in claims {
        let count = if claim.sides_are_one() { LEAST_SAMPLES } else { (SAMPLES / open.len()).max(LEAST_SAMPLES) };
        match sample::test(claim, count) {
            Ok(0) if claim.assumptions.is_empty() && !claim.sides_are_one() => untested = Some(claim),
            Ok(count) => tested += count,
            Err(counterexample) => return (Status::Wrong, describe(claim, &counterexample)),
        }
    }
    if open.is_empty() {
        return (Status::Proved, format!("both sides compute alike{}", at_types(claims.iter())));
    }
    let why_not = match prove(&open, prover) {
        Ok(None) => return (Status::Proved, format!("by z3{}", at_types(claims.iter()))),
        Ok(Some(why_not)) => why_not,
        Err(counterexample) => return (Status::Wrong, counterexample),
    };
    match (tested, untested) {
        (0, None) => (Status::Unchecked, format!("no test input meets its conditions, and {why_not}")),
        (0, Some(_)) => {
            (Status::Unchecked, format!("its left has no value that the evaluator can compute, and {why_not}"))
        }
        _ if claims.iter().any(|claim| claim.likeness == Likeness::Roughly) => (
            Status::Tested,
            format!("roughly, on {tested} moderate inputs{}; it may round differently", at_types(claims.iter())),
        ),
        _ if claims[0].ulps > 0 => {
            (Status::Tested, format!("within {} ulp, on {tested} inputs{}", claims[0].ulps, at_types(claims.iter())))
        }
        _ => (Status::Tested, format!("on {tested} inputs{}; {why_not}", at_types(claims.iter()))),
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

fn show(ty: Type, bits: u128) -> String {
    let unused = 128u32.saturating_sub(ty.total_bits());
    match ty {
        Type::I1 => format!("i1 {bits}"),
        _ if ty.is_vector() => format!("{ty} {bits:#x}"),
        _ if ty.is_float() => format!("{ty} {:?} ({bits:#x})", float_to_f64(ty, bits as u64)),
        _ => format!("{ty} {} ({bits:#x})", (bits as i128) << unused >> unused),
    }
}

/// The inputs and both results, a line each.
fn describe(claim: &Claim, Counterexample { inputs, mode, left, right }: &Counterexample) -> String {
    let mut text = String::from("a counterexample:");
    for input in claim.formula.inputs.iter().filter(|input| input.role != Role::Knowledge) {
        let Node::Input(index) = claim.formula.nodes[input.value.node].0 else { continue };
        let _ = write!(text, "\n{} = {}", input.name, show(input.value.ty, inputs[index]));
    }
    if claim.has_floats() && *mode != FloatMode::IEEE {
        let off =
            [(mode.f32_denormals, "F32Denormals"), (mode.f16_f64_denormals, "F16F64Denormals"), (mode.ieee, "Ieee")];
        let _ = write!(
            text,
            "\nwithout {}",
            off.iter().filter(|feature| !feature.0).map(|feature| feature.1).collect::<Vec<_>>().join(", ")
        );
    }
    let right = claim.defect.clone().or(right.map(|bits| show(claim.right.ty, bits))).unwrap_or("poison".into());
    text + &format!("\nthe left gives  {}\nthe right gives {right}", show(claim.right.ty, *left))
}
