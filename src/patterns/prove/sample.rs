//! Tests a claim on the evaluator: first on edge values, then on seeded random ones.
//!
//! Conditions are often hard to meet by chance, so half of the random inputs vary one that has met them.

use fastrand::Rng;

use super::claim::Claim;
use super::formula::{Formula, Input, Node, Role, ones};
use super::likeness::Agreement;
use crate::ops::{FloatMode, Type, float_from_f64};

const SEED: u64 = 0x7761_7665;
/// How many inputs are tried to find some that meet the conditions, and how many of those are enough.
const WITNESS_TRIES: usize = 4096;
const WITNESSES: usize = 64;

/// Inputs for which a rule is wrong.
pub struct Counterexample {
    pub mode: FloatMode,
    /// Of each node. `None` is poison.
    pub values: Vec<Option<u128>>,
    /// The obligation that is not met. Without one, the results differ.
    pub unmet: Option<usize>,
}

/// How many inputs have put a claim to the test, and on how many more an approximation was far off.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub tested: usize,
    pub excused: usize,
}

/// Never gives [`Agreement::Differs`].
pub fn try_inputs(
    claim: &Claim,
    inputs: &[u128],
    mode: FloatMode,
    values: &mut Vec<Option<u128>>,
) -> Result<Agreement, Counterexample> {
    claim.formula.evaluate(inputs, mode, values);
    if !applies(claim, values) {
        return Ok(Agreement::Inapplicable);
    }
    let unmet = claim.obligations.iter().position(|obligation| values[obligation.holds.node] != Some(1));
    match claim.compare(inputs, mode, values, values[claim.right.node]) {
        agreement if agreement != Agreement::Differs && unmet.is_none() => Ok(agreement),
        _ => Err(Counterexample { mode, values: values.clone(), unmet }),
    }
}

fn applies(claim: &Claim, values: &[Option<u128>]) -> bool {
    values[claim.left[0].node].is_some() && claim.assumptions.iter().all(|holds| values[holds.node] == Some(1))
}

/// Tries about `count` inputs.
pub fn test(claim: &Claim, count: usize) -> Result<Counts, Counterexample> {
    let (mut sampler, inputs) = (Sampler::new(&claim.formula, SEED), &claim.formula.inputs);
    let edges: Vec<_> = inputs.iter().map(|input| sampler.edges(input)).collect();
    let combinations = edges.iter().fold(1, |product: usize, edges| product.saturating_mul(edges.len())).min(count / 2);
    let (mut counts, mut values, mut last_tested) = (Counts::default(), Vec::new(), None);
    for round in 0..count {
        sampler.moderate = claim.tolerance.roughness.is_some() && round % 4 == 1;
        let chosen = match &last_tested {
            _ if round < combinations => combination(&edges, round),
            Some(last) if round % 2 == 0 => sampler.vary(inputs, Vec::clone(last)),
            _ => sampler.fresh(inputs),
        };
        let mode = claim.modes[if round < combinations { 0 } else { sampler.random.usize(..claim.modes.len()) }];
        match try_inputs(claim, &chosen, mode, &mut values)? {
            Agreement::Agrees => (counts.tested, last_tested) = (counts.tested + 1, Some(chosen)),
            Agreement::Excused => counts.excused += 1,
            _ => {}
        }
    }
    Ok(counts)
}

/// Some inputs that meet the claim's conditions.
pub fn witnesses(claim: &Claim) -> Vec<Vec<u128>> {
    let (mut sampler, inputs) = (Sampler::new(&claim.formula, SEED), &claim.formula.inputs);
    let edges: Vec<_> = inputs.iter().map(|input| sampler.edges(input)).collect();
    let (mut found, mut values) = (Vec::<Vec<u128>>::new(), Vec::new());
    for round in 0..WITNESS_TRIES {
        let chosen = match found.last() {
            None if round % 2 == 0 => combination(&edges, round / 2),
            Some(last) if round % 4 > 0 => {
                let varied = sampler.vary(inputs, last.clone());
                sampler.vary(inputs, varied)
            }
            _ => sampler.fresh(inputs),
        };
        claim.formula.evaluate(&chosen, claim.modes[0], &mut values);
        found.extend(applies(claim, &values).then_some(chosen));
        if found.len() == WITNESSES {
            break;
        }
    }
    found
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

/// Makes up values for inputs.
pub struct Sampler {
    pub random: Rng,
    /// Those of the formula. Never empty.
    constants: Vec<u128>,
    /// Floats stay near 1.
    pub moderate: bool,
}

impl Sampler {
    pub fn new(formula: &Formula, seed: u64) -> Self {
        let constant = |node: &(Node, u32)| if let Node::Constant(bits) = node.0 { Some(bits) } else { None };
        let constants = formula.nodes.iter().filter_map(constant).chain([0]).collect();
        Self { random: Rng::with_seed(seed), constants, moderate: false }
    }

    fn edges(&self, input: &Input) -> Vec<u128> {
        let (ty, all) = (input.value.ty.element(), ones(input.value.ty.bits()));
        let sign = all ^ all >> 1;
        let float = |value| u128::from(float_from_f64(ty, value));
        let mut edges = match input.role {
            Role::Knowledge => vec![all],
            Role::Unspecified | Role::Poison | Role::Frozen => vec![0, all],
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

    pub fn fresh(&mut self, inputs: &[Input]) -> Vec<u128> {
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
                2.. if input.role == Role::Poison => 0,
                _ if ty.is_float() && self.moderate => self.float(ty.element(), others),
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
