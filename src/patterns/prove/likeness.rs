//! Decides whether a result may stand for the value of a claim's left.

use tablegen_lite::Record;

use super::claim::Claim;
use super::formula::{Role, ones};
use crate::ops::{Flags, FloatMode, Op, Type, evaluate, float_to_f64};
use crate::patterns::outline::{Outline, OutlinePart};

/// The 2.5 ulp that `relaxed` allows, counted from the rounded result.
const RELAXED_ULPS: u128 = 3;

/// How alike two floats must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Bits,
    /// Any NaN stands for any other, and a denormal for zero if the mode flushes it.
    Number {
        signed_zeros: bool,
    },
    /// As `Number`, but a signalling NaN or a denormal that the mode flushes is wrong.
    Canonical,
}

/// An error for which LLVM sets no bound. It has to be small where the inputs are of ordinary size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roughness {
    /// Small beside the result.
    Function,
    /// Small beside 1, and only for small inputs: the function reduces its argument, or magnifies its error.
    Sensitive,
    /// Small beside the largest value in the left, since terms may cancel.
    Regrouped,
}

#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub likeness: Likeness,
    /// The error that a float may have, in units of its last place.
    pub ulps: u128,
    pub roughness: Option<Roughness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// The left is poison, or a condition does not hold.
    Inapplicable,
    Agrees,
    /// An approximation is far off, for an input that is not ordinary.
    Excused,
    Differs,
}

impl Tolerance {
    pub fn new(outline: &Outline, rule: Record) -> Self {
        use Op::*;
        let signed_zeros = !outline.parts[0].flags.contains(Flags::NSZ);
        let moves_bits =
            |op| matches!(op, Fneg | Fabs | Copysign | Bitcast | Select | Freeze | Extract | Insert | Undef);
        let likeness = match outline.root() {
            Canonicalize => Likeness::Canonical,
            _ if signed_zeros && outline.operations().all(|op| moves_bits(op) || op.info().chained) => Likeness::Bits,
            _ => Likeness::Number { signed_zeros },
        };
        let is_relaxed = outline.parts[0].flags.contains(Flags::RELAXED);
        let ulps = (rule.int("Ulps").max(0) as u128).max(if is_relaxed { RELAXED_ULPS } else { 0 });
        let is_approximate = rule.bit("Approximate") || outline.parts.iter().any(is_approximate);
        let roughness = if may_regroup(outline) {
            Some(Roughness::Regrouped)
        } else if outline.operations().any(|op| matches!(op, Sin | Cos | Frem | Pow)) {
            is_approximate.then_some(Roughness::Sensitive)
        } else {
            is_approximate.then_some(Roughness::Function)
        };
        Self { likeness, ulps, roughness }
    }

    pub fn accepts(self, ty: Type, mode: FloatMode, left: u128, right: u128) -> bool {
        let lane = ty.element();
        let is_alike = |(left, right): (u128, u128)| {
            let canonical = |bits| evaluate(Op::Canonicalize, lane, &[lane], &[bits], mode).unwrap_or(bits);
            let [a, b] = [left, right].map(|bits| float_to_f64(lane, canonical(bits) as u64));
            let same = (a.is_nan() && b.is_nan()) || a.to_bits() == b.to_bits();
            let is_near = !a.is_nan() && !b.is_nan() && left.abs_diff(right) <= self.ulps;
            match self.likeness {
                Likeness::Bits => left == right,
                Likeness::Canonical => same && canonical(right) == right,
                Likeness::Number { signed_zeros } => same || (!signed_zeros && a == b) || is_near,
            }
        };
        left == right || (ty.is_float() && lanes(ty, left).zip(lanes(ty, right)).all(is_alike))
    }
}

/// `reassoc` allows a rewrite only if all the arithmetic that is rewritten has it.
fn may_regroup(outline: &Outline) -> bool {
    use Op::*;
    let has_flag = |part: &OutlinePart| part.flags.contains(Flags::REASSOC);
    let is_arithmetic = |part: &&OutlinePart| matches!(part.op(), Some(Fadd | Fsub | Fmul | Fdiv | Fma | Fmuladd));
    outline.parts.iter().any(has_flag) && outline.parts.iter().filter(is_arithmetic).all(has_flag)
}

/// `afn` is about functions, and allows a sum or a product nothing. The error of a relaxed operand grows without a bound.
fn is_approximate(part: &OutlinePart) -> bool {
    use Op::*;
    let is_function = part.op().is_some_and(|op| {
        matches!(op, Fdiv | Frem | Fsqrt | Rcp | Rsq | NativeSqrt | Pow | Sin | Cos)
            || matches!(op, Exp | Exp2 | Exp10 | Log | Log2 | Log10)
    });
    is_function && part.flags.contains(Flags::AFN) || part.parent.is_some() && part.flags.contains(Flags::RELAXED)
}

fn lanes(ty: Type, bits: u128) -> impl Iterator<Item = u128> {
    (0..ty.lanes()).map(move |lane| bits.unbounded_shr(lane * ty.bits()) & ones(ty.bits()))
}

/// The lanes of a float. Any other value has none.
fn numbers(ty: Type, bits: Option<u128>) -> impl Iterator<Item = f64> {
    let bits = bits.filter(|_| ty.is_float()).into_iter();
    bits.flat_map(move |bits| lanes(ty, bits)).map(move |lane| float_to_f64(ty.element(), lane as u64))
}

/// Whether a number is zero, or lies within two to this power of 1.
fn is_within(number: f64, exponent: i32) -> bool {
    number == 0.0 || (2f64.powi(-exponent)..=2f64.powi(exponent)).contains(&number.abs())
}

impl Claim {
    /// Compares a result with the left, whatever the conditions. `values` are those of the formula, and `None` is poison.
    pub fn compare(&self, inputs: &[u128], mode: FloatMode, values: &[Option<u128>], right: Option<u128>) -> Agreement {
        if values[self.left[0].node].is_none() {
            return Agreement::Inapplicable;
        }
        if self.is_among_lefts(mode, values, right) {
            return Agreement::Agrees;
        }
        // Arithmetic may treat a signalling NaN as a quiet one.
        let quieted = self.formula.inputs.iter().zip(inputs).map(|(input, &bits)| quiet(input.value.ty, bits));
        let mut quiet_values = Vec::new();
        self.formula.evaluate(&quieted.collect::<Vec<_>>(), mode, &mut quiet_values);
        match (self.tolerance.likeness, self.tolerance.roughness.zip(right)) {
            (Likeness::Number { .. }, _) if self.is_among_lefts(mode, &quiet_values, right) => Agreement::Agrees,
            (_, Some((roughness, right))) => self.compare_roughly(roughness, values, right),
            _ => Agreement::Differs,
        }
    }

    fn is_among_lefts(&self, mode: FloatMode, values: &[Option<u128>], right: Option<u128>) -> bool {
        let accepts = |left| right.is_some_and(|right| self.tolerance.accepts(self.right.ty, mode, left, right));
        self.left.iter().any(|left| values[left.node].is_none_or(accepts))
    }

    fn compare_roughly(&self, roughness: Roughness, values: &[Option<u128>], right: u128) -> Agreement {
        let ty = self.right.ty;
        let is_half = self.parts.iter().flatten().any(|part| part.ty.element() == Type::F16);
        let (error, result_range) = if is_half { (2e-2, 12) } else { (1e-4, 100) };
        let parts = self.parts.iter().flatten().flat_map(|part| numbers(part.ty, values[part.node]));
        let (input_range, floor) = match roughness {
            Roughness::Function => (if is_half { 6 } else { 40 }, 2f64.powi(-result_range)),
            Roughness::Sensitive => (if is_half { 2 } else { 4 }, 1.0),
            Roughness::Regrouped => {
                let largest = parts.filter(|part| part.is_finite()).map(f64::abs).fold(0.0, f64::max);
                (if is_half { 3 } else { 20 }, largest)
            }
        };
        let keeps_zeros =
            roughness == Roughness::Regrouped && self.tolerance.likeness == Likeness::Number { signed_zeros: true };
        let is_close = |(a, b): (f64, f64)| match keeps_zeros && a == 0.0 && b == 0.0 {
            true => a.to_bits() == b.to_bits(),
            false => a.is_finite() && (a - b).abs() <= a.abs().max(floor) * error,
        };
        let pairs = |left: Option<u128>| numbers(ty, left).zip(numbers(ty, Some(right)));
        if ty.is_float() && self.left.iter().any(|left| pairs(values[left.node]).all(is_close)) {
            return Agreement::Agrees;
        }
        let variables = self.formula.inputs.iter().filter(|input| input.role == Role::Variable);
        let inputs: Vec<_> = variables.flat_map(|input| numbers(input.value.ty, values[input.value.node])).collect();
        let exact = values[self.left[0].node];
        let loses_nan =
            inputs.iter().any(|input| input.is_nan()) && pairs(exact).any(|(a, b)| a.is_nan() && !b.is_nan());
        let is_ordinary = inputs.iter().all(|&input| is_within(input, input_range))
            && numbers(ty, exact).all(|result| result.is_nan() || is_within(result, result_range));
        if loses_nan || is_ordinary { Agreement::Differs } else { Agreement::Excused }
    }
}

fn quiet(ty: Type, bits: u128) -> u128 {
    let quieted = || evaluate(Op::Canonicalize, ty, &[ty], &[bits], FloatMode::IEEE);
    if ty.is_float() { quieted().unwrap_or(bits) } else { bits }
}
