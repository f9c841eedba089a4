//! Tests a claim on the evaluator: first on edge values, then on seeded random ones.
//!
//! Conditions are often hard to meet by chance, so half of the random inputs vary one that has met them.

use fastrand::Rng;

use super::claim::{Claim, Likeness};
use super::formula::{Input, Node, Role, ones};
use crate::ops::{FloatMode, Op, Type, evaluate, float_from_f64, float_to_f64};

const SEED: u64 = 0x7761_7665;

/// Inputs for which a rule is wrong.
pub struct Counterexample {
    pub inputs: Vec<u128>,
    pub mode: FloatMode,
    pub left: u128,
    /// `None` is poison.
    pub right: Option<u128>,
}

/// Whether the inputs put the claim to the test, or else refute it.
pub fn try_inputs(
    claim: &Claim,
    inputs: &[u128],
    mode: FloatMode,
    values: &mut Vec<Option<u128>>,
) -> Result<bool, Counterexample> {
    claim.formula.evaluate(inputs, mode, values);
    let applies = claim.assumptions.iter().all(|assumption| values[assumption.node] == Some(1));
    let (Some(left), right, true) = (values[claim.left[0].node], values[claim.right.node], applies) else {
        return Ok(false);
    };
    let agrees =
        |left: Option<u128>| left.is_none_or(|left| right.is_some_and(|right| alike(claim, mode, left, right)));
    let any_agrees =
        |values: &[Option<u128>]| claim.defect.is_none() && claim.left.iter().any(|left| agrees(values[left.node]));
    if any_agrees(values) {
        return Ok(true);
    }
    // Arithmetic may treat a signalling NaN as a quiet one.
    let quieted: Vec<_> =
        claim.formula.inputs.iter().zip(inputs).map(|(input, &bits)| quiet(input.value.ty, bits)).collect();
    claim.formula.evaluate(&quieted, mode, values);
    if matches!(claim.likeness, Likeness::Value { .. }) && any_agrees(values) {
        return Ok(true);
    }
    Err(Counterexample { inputs: inputs.to_vec(), mode, left, right })
}

fn quiet(ty: Type, bits: u128) -> u128 {
    let quieted = || evaluate(Op::Canonicalize, ty, &[ty], &[bits], FloatMode::IEEE);
    if ty.is_float() { quieted().unwrap_or(bits) } else { bits }
}

fn alike(claim: &Claim, mode: FloatMode, left: u128, right: u128) -> bool {
    let (ty, lanes) = (claim.right.ty.element(), claim.right.ty.lanes());
    let lane_is_alike = |lane: u32| {
        let [left, right] = [left, right].map(|bits| bits >> (lane * ty.bits()) & ones(ty.bits()));
        let canonical = |bits| evaluate(Op::Canonicalize, ty, &[ty], &[bits], mode).unwrap_or(bits);
        let [a, b] = [left, right].map(|bits| float_to_f64(ty, canonical(bits) as u64));
        let same = (a.is_nan() && b.is_nan()) || a.to_bits() == b.to_bits();
        match claim.likeness {
            Likeness::Bits => false,
            Likeness::Canonical => same && canonical(right) == right,
            Likeness::Value { signed_zeros } => {
                same || (!signed_zeros && a == b) || (!a.is_nan() && !b.is_nan() && left.abs_diff(right) <= claim.ulps)
            }
            Likeness::Roughly => {
                same || !a.is_finite() || (a - b).abs() <= a.abs().max(1.0) * if ty == Type::F16 { 2e-2 } else { 1e-4 }
            }
        }
    };
    left == right || (ty.is_float() && (0..lanes).all(lane_is_alike))
}

/// Returns how many of about `count` inputs put the claim to the test.
pub fn test(claim: &Claim, count: usize) -> Result<usize, Counterexample> {
    let constants =
        claim.formula.nodes.iter().filter_map(|node| if let Node::Constant(bits) = node.0 { Some(bits) } else { None });
    let mut source = Source {
        random: Rng::with_seed(SEED),
        constants: constants.chain([0]).collect(),
        moderate: claim.likeness == Likeness::Roughly,
    };
    let inputs = &claim.formula.inputs;
    let edges: Vec<_> = inputs.iter().map(|input| source.edges(input)).collect();
    let combinations = edges.iter().fold(1, |product: usize, edges| product.saturating_mul(edges.len())).min(count / 2);
    let (mut tested, mut values, mut last_tested) = (0, Vec::new(), None);
    for round in 0..count {
        let chosen = match &last_tested {
            _ if round < combinations => combination(&edges, round),
            Some(last) if round % 2 == 0 => source.vary(inputs, Vec::clone(last)),
            _ => source.fresh(inputs),
        };
        let mode =
            if round < combinations { claim.modes[0] } else { claim.modes[source.random.usize(..claim.modes.len())] };
        if try_inputs(claim, &chosen, mode, &mut values)? {
            (tested, last_tested) = (tested + 1, Some(chosen));
        }
    }
    Ok(tested)
}

/// Reads `number` as digits, one for each list.
fn combination(lists: &[Vec<u128>], mut number: usize) -> Vec<u128> {
    let pick = |list: &Vec<u128>| {
        let digit = number % list.len();
        number /= list.len();
        list[digit]
    };
    lists.iter().map(pick).collect()
}

struct Source {
    random: Rng,
    /// Those of the claim. Never empty.
    constants: Vec<u128>,
    /// Floats stay near 1.
    moderate: bool,
}

impl Source {
    fn edges(&self, input: &Input) -> Vec<u128> {
        let (ty, all) = (input.value.ty.element(), ones(input.value.ty.bits()));
        let sign = all ^ all >> 1;
        let float = |value| u128::from(float_from_f64(ty, value));
        let mut edges = match input.role {
            Role::Knowledge => vec![all],
            Role::Unspecified => vec![0, all],
            _ if ty.is_float() && self.moderate => [1.0, 2.0, -1.5].map(float).to_vec(),
            _ if ty.is_float() => {
                let infinity = float(f64::INFINITY);
                let plain = [1.0, 0.0, -0.0, -1.0, 0.5, 2.5, f64::NAN].map(float);
                [&plain[..], &[infinity, infinity | sign, infinity - 1, infinity + 1, 1, sign | 1]].concat()
            }
            _ => [0, 1, 2, all, sign, all >> 1, u128::from(ty.bits()) - 1, ty.bits().into()]
                .map(|edge| edge & all)
                .to_vec(),
        };
        edges.dedup();
        edges
    }

    fn fresh(&mut self, inputs: &[Input]) -> Vec<u128> {
        let mut chosen = Vec::with_capacity(inputs.len());
        for input in inputs {
            chosen.push(self.value(input, &chosen));
        }
        chosen
    }

    fn vary(&mut self, inputs: &[Input], mut chosen: Vec<u128>) -> Vec<u128> {
        if let Some(index) = self.random.choice(0..inputs.len()) {
            chosen[index] = self.value(&inputs[index], &chosen);
        }
        chosen
    }

    fn value(&mut self, input: &Input, others: &[u128]) -> u128 {
        let ty = input.value.ty;
        let lane = |whole: u128, _| {
            let bits = match self.random.u8(..8) {
                1.. if input.role == Role::Knowledge => u128::MAX,
                0 | 1 => {
                    let edges = self.edges(input);
                    edges[self.random.usize(..edges.len())]
                }
                _ if ty.is_float() => self.float(ty.element(), others),
                _ => self.integer(ty.bits().min(128), others),
            };
            whole.unbounded_shl(ty.bits()) | bits & ones(ty.bits())
        };
        (0..ty.lanes()).fold(0, lane)
    }

    /// Another input, or a constant of the claim.
    fn related(&mut self, others: &[u128]) -> u128 {
        let pool = if self.random.bool() && !others.is_empty() { others } else { &self.constants };
        pool[self.random.usize(..pool.len())]
    }

    fn integer(&mut self, bits: u32, others: &[u128]) -> u128 {
        let (related, any) = (self.related(others), self.random.u128(..));
        let (length, offset) = (self.random.u32(1..=bits), self.random.u32(..bits));
        let value = match self.random.u8(..12) {
            0 | 1 => any,
            2 | 3 => any & ones(length),
            4 => return offset.into(),
            5 => 1 << offset,
            6 => ones(length),
            7 => ones(length) << offset,
            8 => any << offset,
            9 => related,
            10 => related.wrapping_add(any % 3).wrapping_sub(1),
            _ => self.related(others).wrapping_sub(related),
        };
        if self.random.u8(..4) == 0 { !value } else { value }
    }

    fn float(&mut self, ty: Type, others: &[u128]) -> u128 {
        let sign = if self.random.bool() { 1.0 } else { -1.0 };
        let value = match self.random.u8(..6) {
            _ if self.moderate => 0.5 + self.random.f64() * 3.5,
            0 => return self.integer(ty.bits(), others),
            1 => return self.random.u128(..),
            2 => f64::from(self.random.u8(..32)) / 2.0,
            3 => {
                return u128::from(float_from_f64(ty, sign * 2f64.powi(self.random.i32(-2..66))))
                    + self.random.u128(..3)
                    - 1;
            }
            _ => (1.0 + self.random.f64()) * 2f64.powi(self.random.i32(-8..66)),
        };
        float_from_f64(ty, sign * value).into()
    }
}
