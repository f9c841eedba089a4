//! Operations on integers of odd widths that are made of simpler operations on such integers.

use super::Legalizer;
use super::value::LegalValue;
use crate::forms::dag::Shape;
use crate::ops::{Op, Type};

impl Legalizer<'_> {
    pub(super) fn composite(&mut self, shape: Shape, operands: &[LegalValue]) -> Option<LegalValue> {
        let (op, ty, first) = (shape.op, shape.ty, *operands.first()?);
        Some(match op {
            Op::Mulhu | Op::Mulhs => {
                let extension = if op == Op::Mulhu { Op::Zext } else { Op::Sext };
                let [left, right] = [0, 1].map(|index| self.resize(operands[index], 2 * ty.bits(), extension));
                let product = self.binary(Op::Mul, left, right);
                let high = self.binary_with(Op::Lshr, product, ty.bits().into());
                self.op(Op::Trunc, ty, &[high])
            }
            Op::Fshl | Op::Fshr => self.funnel_shift(op, operands),
            Op::Uitofp | Op::Sitofp if first.ty.bits() > 64 => self.wide_to_float(op == Op::Sitofp, first, ty),
            _ if ty.bits() <= 64 => return None,
            Op::Umin | Op::Umax | Op::Smin | Op::Smax => {
                let order = if matches!(op, Op::Umin | Op::Umax) { Op::Ult } else { Op::Slt };
                let is_less = self.compare(order, first, operands[1]);
                let greatest = usize::from(matches!(op, Op::Umax | Op::Smax));
                self.select(is_less, operands[greatest], operands[1 - greatest])
            }
            Op::Abs => {
                let sign = self.sign(first);
                self.negated_by(first, sign)
            }
            Op::Uaddsat | Op::Usubsat | Op::Saddsat | Op::Ssubsat => self.saturating(op, first, operands[1]),
            Op::Fptoui | Op::Fptosi => self.wide_from_float(first, ty),
            Op::FptouiSat | Op::FptosiSat => self.wide_from_float_saturating(op == Op::FptosiSat, first, ty),
            _ => return None,
        })
    }

    /// All ones for a negative value, and else zero.
    fn sign(&mut self, value: LegalValue) -> LegalValue {
        self.binary_with(Op::Ashr, value, (value.ty.bits() - 1).into())
    }

    fn negated_by(&mut self, value: LegalValue, sign: LegalValue) -> LegalValue {
        let flipped = self.binary(Op::Xor, value, sign);
        self.binary(Op::Sub, flipped, sign)
    }

    fn all_ones(&mut self, ty: Type) -> LegalValue {
        let one = self.constant(Type::I1, 1);
        self.op(Op::Sext, ty, &[one])
    }

    fn funnel_shift(&mut self, op: Op, operands: &[LegalValue]) -> LegalValue {
        let (high, low, bits) = (operands[0], operands[1], operands[0].ty.bits());
        let amount = self.remainder(operands[2], bits);
        let last = self.constant(Type::I32, (bits - 1).into());
        let rest = self.binary(Op::Sub, last, amount);
        // The other part moves by one and then by the rest, so that no shift is by the whole width.
        let (toward, away, kept, other) =
            if op == Op::Fshl { (Op::Shl, Op::Lshr, high, low) } else { (Op::Lshr, Op::Shl, low, high) };
        let kept = self.binary(toward, kept, amount);
        let other = self.binary_with(away, other, 1);
        let other = self.binary(away, other, rest);
        self.binary(Op::Or, kept, other)
    }

    /// An unsigned integer of any width modulo a small number, as an i32.
    fn remainder(&mut self, value: LegalValue, divisor: u32) -> LegalValue {
        let whole = self.resize(value, 32 * value.ty.dwords(), Op::Zext);
        let mut remainder = self.constant(Type::I32, 0);
        for word in self.words(whole).into_iter().rev() {
            let carried = self.binary_with(Op::Mul, remainder, (1 << 32) % u64::from(divisor));
            let own = self.binary_with(Op::Urem, LegalValue::scalar(Type::I32, word), divisor.into());
            let sum = self.binary(Op::Add, carried, own);
            remainder = self.binary_with(Op::Urem, sum, divisor.into());
        }
        remainder
    }

    fn saturating(&mut self, op: Op, left: LegalValue, right: LegalValue) -> LegalValue {
        let adds = matches!(op, Op::Uaddsat | Op::Saddsat);
        let wrapped = self.binary(if adds { Op::Add } else { Op::Sub }, left, right);
        let ones = self.all_ones(left.ty);
        let (overflows, bound) = match op {
            Op::Uaddsat => (self.compare(Op::Ult, wrapped, left), ones),
            Op::Usubsat => (self.compare(Op::Ult, left, right), self.constant(left.ty, 0)),
            _ => {
                let fell = self.compare(if adds { Op::Slt } else { Op::Sgt }, wrapped, left);
                let should_fall = self.compare_with(Op::Slt, right, 0);
                let (largest, sign) = (self.binary_with(Op::Lshr, ones, 1), self.sign(left));
                (self.binary(Op::Xor, fell, should_fall), self.binary(Op::Xor, largest, sign))
            }
        };
        self.select(overflows, bound, wrapped)
    }

    /// Converts the leading 64 bits, with all that follow them folded into the last, and scales the result.
    fn wide_to_float(&mut self, signed: bool, value: LegalValue, ty: Type) -> LegalValue {
        let spare = u64::from(value.ty.bits() - 64);
        let magnitude = if signed { self.op(Op::Abs, value.ty, &[value]) } else { value };
        let zeros = self.op(Op::Ctlz, value.ty, &[magnitude]);
        let zeros = self.resize(zeros, 32, Op::Zext);
        let shift = self.binary_with(Op::Umin, zeros, spare);
        let normal = self.binary(Op::Shl, magnitude, shift);
        let top = self.binary_with(Op::Lshr, normal, spare);
        let (top, rest) = (self.resize(top, 64, Op::Zext), self.binary_with(Op::Shl, normal, 64));
        let inexact = self.compare_with(Op::Ne, rest, 0);
        let sticky = self.op(Op::Zext, Type::I64, &[inexact]);
        let top = self.binary(Op::Or, top, sticky);
        let float = self.op(Op::Uitofp, ty, &[top]);
        let spare = self.constant(Type::I32, spare);
        let exponent = self.binary(Op::Sub, spare, shift);
        let scaled = self.op(Op::Ldexp, ty, &[float, exponent]);
        if !signed {
            return scaled;
        }
        let (is_negative, negated) = (self.compare_with(Op::Slt, value, 0), self.op(Op::Fneg, ty, &[scaled]));
        self.select(is_negative, negated, scaled)
    }

    fn as_double(&mut self, value: LegalValue) -> LegalValue {
        if value.ty == Type::F64 { value } else { self.op(Op::Fpext, Type::F64, &[value]) }
    }

    /// Shifts the significand of the double into place.
    fn wide_from_float(&mut self, value: LegalValue, ty: Type) -> LegalValue {
        const FRACTION_BITS: u64 = 52;
        const UNIT_EXPONENT: u64 = 1023 + FRACTION_BITS;
        let double = self.as_double(value);
        let bits = self.op(Op::Bitcast, Type::I64, &[double]);
        let fraction = self.binary_with(Op::And, bits, (1 << FRACTION_BITS) - 1);
        let significand = self.binary_with(Op::Or, fraction, 1 << FRACTION_BITS);
        let exponent = self.binary_with(Op::Lshr, bits, FRACTION_BITS);
        let exponent = self.resize(exponent, 32, Op::Zext);
        let exponent = self.binary_with(Op::And, exponent, 0x7ff);
        let unit = self.constant(Type::I32, UNIT_EXPONENT);
        let (right, left) = (self.binary(Op::Usubsat, unit, exponent), self.binary(Op::Usubsat, exponent, unit));
        let right = self.binary_with(Op::Umin, right, 63);
        let whole = self.binary(Op::Lshr, significand, right);
        let whole = self.resize(whole, ty.bits(), Op::Zext);
        let magnitude = self.binary(Op::Shl, whole, left);
        let sign = self.sign(bits);
        let sign = self.resize(sign, ty.bits(), Op::Sext);
        self.negated_by(magnitude, sign)
    }

    fn wide_from_float_saturating(&mut self, signed: bool, value: LegalValue, ty: Type) -> LegalValue {
        let double = self.as_double(value);
        let bound = f64::from(ty.bits() - u32::from(signed)).exp2();
        let (zero, ones) = (self.constant(ty, 0), self.all_ones(ty));
        let largest = self.binary_with(Op::Lshr, ones, signed.into());
        let smallest = self.binary(Op::Xor, largest, ones);
        let mut result = self.wide_from_float(double, ty);
        let cases = [
            (Op::Foge, bound, largest),
            (Op::Fole, if signed { -bound } else { 0.0 }, smallest),
            (Op::Funo, 0.0, zero),
        ];
        for (comparison, limit, replacement) in cases {
            let applies = self.compare_with(comparison, double, limit.to_bits());
            result = self.select(applies, replacement, result);
        }
        result
    }
}
