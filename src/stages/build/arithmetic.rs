//! The arithmetic intrinsics that are not one generic operation with the same operands.

use smallvec::smallvec;

use super::Translator;
use super::intrinsics::Call;
use super::rounding::Direction;
use super::values::Nodes;
use crate::forms::dag::NodeId;
use crate::forms::ir;
use crate::forms::ir::intrinsics::Arithmetic;
use crate::ops::{Flags, Op, Type, float_from_f64};
use crate::target::Feature;

/// The classes of `llvm.is.fpclass` that are zero, denormal or normal.
const FINITE_CLASSES: u32 = 0x1f8;

impl Translator<'_> {
    fn lane_span(&self, whole: Type, part: Type, first: NodeId) -> Option<std::ops::Range<usize>> {
        let first = usize::try_from(self.nodes.dag.constant(first)?).ok()?;
        let end = first.checked_add(part.lanes() as usize)?;
        (whole.element() == part.element() && end <= whole.lanes() as usize).then_some(first..end)
    }

    /// `None` if the arguments do not fit.
    pub(super) fn arithmetic(&mut self, arithmetic: Arithmetic, call: &Call) -> Option<Nodes> {
        let ty = *call.results.first()?;
        let node = match (arithmetic, &call.arguments[..]) {
            (Arithmetic::Alias(op), arguments) => self.checked(op, ty, arguments, call)?,
            (Arithmetic::WithPoisonFlag(op, _), &[value]) => self.checked(op, ty, &[value], call)?,
            (Arithmetic::WithPoisonFlag(defined, poisoned), &[value, flag]) => {
                let op = if self.nodes.dag.constant(flag)? == 0 { defined } else { poisoned };
                self.checked(op, ty, &[value], call)?
            }
            (Arithmetic::WithOverflow { op, signed }, &[left, right]) => {
                let result = self.checked(op, ty, &[left, right], call)?;
                return Some(smallvec![result, self.overflow(op, signed, [left, right], result)]);
            }
            (Arithmetic::ThreeWay(less, greater), &[left, right]) if ty.is_int() && ty.bits() > 1 => {
                let truth = Type::I1.with_lanes(ty.lanes());
                let less = self.checked(less, truth, &[left, right], call)?;
                let greater = self.nodes.compare(greater, left, right);
                let (minus_one, one_or_zero) = (self.all_ones(ty), self.nodes.op(Op::Zext, ty, &[greater]));
                self.nodes.select(less, minus_one, one_or_zero)
            }
            (Arithmetic::SaturatingShift(back), &[value, amount]) => self.saturating_shift(back, value, amount)?,
            (Arithmetic::RoundToInteger(round), &[value]) => {
                let rounded = self.checked(round, self.nodes.ty(value), &[value], call)?;
                self.checked(Op::Fptosi, ty, &[rounded], call)?
            }
            (Arithmetic::InsertLanes, &[whole, part, first]) if self.nodes.ty(whole) == ty => {
                let (mut lanes, span) = (self.lanes(whole), self.lane_span(ty, self.nodes.ty(part), first)?);
                lanes[span].copy_from_slice(&self.lanes(part));
                self.vector(&lanes)
            }
            (Arithmetic::ExtractLanes, &[whole, first]) => {
                let (lanes, span) = (self.lanes(whole), self.lane_span(self.nodes.ty(whole), ty, first)?);
                self.vector(&lanes[span])
            }
            (Arithmetic::Reduce(op), &[vector]) => self.reduce(op, None, vector, call)?,
            (Arithmetic::ReduceFrom(op), &[start, vector]) => self.reduce(op, Some(start), vector, call)?,
            (Arithmetic::Multiply24(low, high), arguments) => {
                let low = self.checked(low, Type::I32, arguments, call)?;
                if ty == Type::I64 {
                    self.checked(high, Type::I32, arguments, call).map(|high| self.nodes.tuple(&[low, high]))?
                } else {
                    low
                }
            }
            (Arithmetic::Ldexp, &[value, exponent]) => {
                let exponent = self.exponent_word(exponent)?;
                self.checked(Op::Ldexp, ty, &[value, exponent], call)?
            }
            (Arithmetic::Frexp, &[value]) => return self.frexp(value, call),
            (Arithmetic::FrexpExponent, &[value]) => self.frexp_exponent(value, ty, call)?,
            (Arithmetic::Powi, &[base, exponent]) => self.integer_power(base, exponent, call)?,
            (Arithmetic::SineAndCosine, &[angle]) => {
                return [Op::Sin, Op::Cos].into_iter().map(|op| self.checked(op, ty, &[angle], call)).collect();
            }
            (Arithmetic::FixedProduct { signed, saturates }, &[left, right, scale]) => {
                self.fixed_product([left, right], scale, signed, saturates)?
            }
            (Arithmetic::DirectedRounding, &[value]) => {
                let direction = Direction::named(self.metadata_strings(call).next()?)?;
                let is_narrower =
                    ty.is_float() && self.nodes.ty(value).is_float() && ty.bits() < self.nodes.ty(value).bits();
                (is_narrower && ty.lanes() == self.nodes.ty(value).lanes())
                    .then(|| self.narrowed(value, ty, direction))?
            }
            (Arithmetic::Strict(Op::Ldexp), _) => return self.arithmetic(Arithmetic::Ldexp, call),
            (Arithmetic::Strict(op), arguments) => self.checked(op, ty, arguments, call)?,
            (Arithmetic::StrictComparison, arguments) => {
                let predicate = ir::FloatPredicate::from_keyword(self.metadata_strings(call).next()?)?;
                self.checked(ir::Op::FCmp(predicate).generic()?, ty, arguments, call)?
            }
            (Arithmetic::QuadMask, &[bits]) if ty == self.nodes.ty(bits) && matches!(ty, Type::I32 | Type::I64) => {
                self.quad_mask(bits)
            }
            (Arithmetic::ReplicatedBits, &[bits]) if self.nodes.ty(bits) == Type::I32 => self.replicated_bits(bits),
            (Arithmetic::PointerMask, arguments) => self.checked(Op::And, ty, arguments, call)?,
            (Arithmetic::DivScale, &[numerator, denominator, scales_numerator]) => {
                let value = if self.nodes.dag.constant(scales_numerator)? == 0 { denominator } else { numerator };
                let operands = [value, denominator, numerator];
                let scaled = self.checked(Op::DivScale, ty, &operands, call)?;
                return Some(smallvec![scaled, self.checked(Op::DivScaleFlag, Type::I1, &operands, call)?]);
            }
            _ => return None,
        };
        Some(smallvec![node])
    }

    /// Of any width, which a constant node cannot hold.
    pub(super) fn all_ones(&mut self, ty: Type) -> NodeId {
        let truth = self.nodes.constant(Type::I1.with_lanes(ty.lanes()), 1);
        self.nodes.resize(truth, ty, Op::Sext)
    }

    /// Copies of the sign bit.
    fn sign_of(&mut self, value: NodeId) -> NodeId {
        let ty = self.nodes.ty(value);
        let amount = self.nodes.constant(ty, (ty.bits() - 1).into());
        self.binary(Op::Ashr, value, amount, Flags::empty())
    }

    fn overflow(&mut self, op: Op, signed: bool, [left, right]: [NodeId; 2], result: NodeId) -> NodeId {
        match (op, signed) {
            (Op::Add, false) => self.nodes.compare(Op::Ult, result, left),
            (Op::Sub, false) => self.nodes.compare(Op::Ult, left, right),
            (Op::Mul, false) => {
                let high = self.nodes.binary(Op::Mulhu, left, right);
                self.nodes.compare_with(Op::Ne, high, 0)
            }
            (Op::Mul, true) => {
                let (high, sign) = (self.nodes.binary(Op::Mulhs, left, right), self.sign_of(result));
                self.nodes.compare(Op::Ne, high, sign)
            }
            _ => {
                let should_fall = self.nodes.compare_with(if op == Op::Add { Op::Slt } else { Op::Sgt }, right, 0);
                let fell = self.nodes.compare(Op::Slt, result, left);
                self.nodes.binary(Op::Xor, should_fall, fell)
            }
        }
    }

    fn saturating_shift(&mut self, back: Op, value: NodeId, amount: NodeId) -> Option<NodeId> {
        let ty = Some(self.nodes.ty(value)).filter(|&ty| ty.is_int() && ty == self.nodes.ty(amount))?;
        let shifted = self.binary(Op::Shl, value, amount, Flags::empty());
        let restored = self.binary(back, shifted, amount, Flags::empty());
        let mut limit = self.all_ones(ty);
        if back == Op::Ashr {
            let (one, sign) = (self.nodes.constant(ty, 1), self.sign_of(value));
            let largest = self.binary(Op::Lshr, limit, one, Flags::empty());
            limit = self.nodes.binary(Op::Xor, largest, sign);
        }
        let fits = self.nodes.compare(Op::Eq, restored, value);
        Some(self.nodes.select(fits, shifted, limit))
    }

    fn reduce(&mut self, op: Op, start: Option<NodeId>, vector: NodeId, call: &Call) -> Option<NodeId> {
        let mut terms = start.into_iter().chain(self.lanes(vector));
        let first = terms.next()?;
        terms.try_fold(first, |total, term| self.checked(op, self.nodes.ty(term), &[total, term], call))
    }

    /// An exponent as i32. One that does not fit overflows or underflows as the nearest that does.
    fn exponent_word(&mut self, mut exponent: NodeId) -> Option<NodeId> {
        let ty = Some(self.nodes.ty(exponent)).filter(|ty| ty.is_int() && ty.bits() <= 64)?;
        if ty.bits() > 32 {
            for (op, bound) in [(Op::Smin, i32::MAX), (Op::Smax, i32::MIN)] {
                let bound = self.nodes.constant(ty, i64::from(bound) as u64);
                exponent = self.nodes.binary(op, exponent, bound);
            }
        }
        Some(self.nodes.resize(exponent, Type::I32.with_lanes(ty.lanes()), Op::Sext))
    }

    fn frexp_exponent(&mut self, value: NodeId, ty: Type, call: &Call) -> Option<NodeId> {
        let exponent = self.checked(Op::FrexpExp, Type::I32.with_lanes(ty.lanes()), &[value], call)?;
        ty.is_int().then(|| self.nodes.resize(exponent, ty, Op::Sext))
    }

    fn frexp(&mut self, value: NodeId, call: &Call) -> Option<Nodes> {
        let &[ty, exponent_type] = &call.results[..] else { return None };
        let mantissa = self.checked(Op::FrexpMant, ty, &[value], call)?;
        let exponent = self.frexp_exponent(value, exponent_type, call)?;
        if !self.target.has(Feature::FrexpBug) {
            return Some(smallvec![mantissa, exponent]);
        }
        let (classes, zero) = (self.nodes.word(FINITE_CLASSES), self.nodes.constant(exponent_type, 0));
        let is_finite = self.nodes.compare(Op::IsClass, value, classes);
        Some(smallvec![self.nodes.select(is_finite, mantissa, value), self.nodes.select(is_finite, exponent, zero)])
    }

    /// Rounds towards negative infinity.
    fn fixed_product(&mut self, factors: [NodeId; 2], scale: NodeId, signed: bool, saturates: bool) -> Option<NodeId> {
        let ty = Some(self.nodes.ty(factors[0]))
            .filter(|&ty| ty.is_int() && ty.bits() <= 64 && ty == self.nodes.ty(factors[1]))?;
        let scale = self.nodes.dag.constant(scale).filter(|&scale| scale <= ty.bits().into())?;
        let wide = Type::int(2 * ty.bits()).with_lanes(ty.lanes());
        let (extension, shift) = if signed { (Op::Sext, Op::Ashr) } else { (Op::Zext, Op::Lshr) };
        let [left, right] = factors.map(|factor| self.nodes.op(extension, wide, &[factor]));
        let product = self.nodes.binary(Op::Mul, left, right);
        let mut product = self.lanewise_with(shift, product, scale);
        let most = ty.mask() >> u32::from(signed);
        let bounds = if signed { &[(Op::Smin, most), (Op::Smax, !most)][..] } else { &[(Op::Umin, most)] };
        for &(op, bound) in bounds.iter().filter(|_| saturates) {
            let bound = self.nodes.constant(ty, bound);
            let bound = self.nodes.op(extension, wide, &[bound]);
            product = self.nodes.binary(op, product, bound);
        }
        Some(self.nodes.op(Op::Trunc, ty, &[product]))
    }

    /// Each step moves bits by a distance, and keeps some.
    fn moved_bits(&mut self, bits: NodeId, shift: Op, steps: &[(u64, u64)]) -> NodeId {
        steps.iter().fold(bits, |bits, &(distance, kept)| {
            let moved = self.nodes.binary_with(shift, bits, distance);
            let both = self.nodes.binary(Op::Or, bits, moved);
            self.nodes.binary_with(Op::And, both, kept)
        })
    }

    fn quad_mask(&mut self, bits: NodeId) -> NodeId {
        let any = [(1, u64::MAX), (2, 0x1111_1111_1111_1111)];
        let together = [(3, 0x0303_0303_0303_0303), (6, 0x000f_000f_000f_000f), (12, 0xff_0000_00ff), (24, 0xffff)];
        self.moved_bits(bits, Op::Lshr, &[&any[..], &together].concat())
    }

    fn replicated_bits(&mut self, bits: NodeId) -> NodeId {
        let long = self.nodes.op(Op::Zext, Type::I64, &[bits]);
        let apart = [16, 8, 4, 2, 1].map(|distance| (distance, u64::MAX / ((1 << distance) + 1)));
        self.moved_bits(long, Op::Shl, &[&apart[..], &[(1, u64::MAX)]].concat())
    }

    /// As exact as `llvm.pow`.
    fn variable_power(&mut self, base: NodeId, exponent: NodeId, call: &Call) -> Option<NodeId> {
        let ty = self.nodes.ty(base);
        let exponent = self.splat(exponent, ty.lanes());
        let (magnitude, float) =
            (self.nodes.op(Op::Fabs, ty, &[base]), self.checked(Op::Sitofp, ty, &[exponent], call)?);
        let power = self.checked(Op::Pow, ty, &[magnitude, float], call)?;
        let is_odd = self.nodes.op(Op::Trunc, Type::I1.with_lanes(ty.lanes()), &[exponent]);
        let signed = self.nodes.binary(Op::Copysign, power, base);
        let (power, zero) = (self.nodes.select(is_odd, signed, power), self.nodes.constant(self.nodes.ty(exponent), 0));
        let (is_zero, one) =
            (self.nodes.compare(Op::Eq, exponent, zero), self.nodes.constant(ty, float_from_f64(ty.element(), 1.0)));
        Some(self.nodes.select(is_zero, one, power))
    }

    /// By squaring, if the exponent is a constant.
    fn integer_power(&mut self, base: NodeId, exponent: NodeId, call: &Call) -> Option<NodeId> {
        let ty = Some(self.nodes.ty(base)).filter(|ty| ty.is_float())?;
        let exponent = self.exponent_word(exponent)?;
        let Some(exponent) = self.nodes.dag.constant(exponent).map(|bits| bits as i32) else {
            return self.variable_power(base, exponent, call);
        };
        let one = self.nodes.constant(Type::I32.with_lanes(ty.lanes()), 1);
        let one = self.nodes.op(Op::Sitofp, ty, &[one]);
        let (mut product, mut square, mut rest) = (None, base, exponent.unsigned_abs());
        while rest != 0 {
            if rest & 1 != 0 {
                product =
                    Some(product.map_or(Some(square), |product| self.checked(Op::Fmul, ty, &[product, square], call))?);
            }
            (square, rest) = (self.checked(Op::Fmul, ty, &[square, square], call)?, rest >> 1);
        }
        let product = product.unwrap_or(one);
        if exponent < 0 { self.checked(Op::Fdiv, ty, &[one, product], call) } else { Some(product) }
    }
}
