//! Expands `frem` to a loop that gives the exact remainder, as C's `fmod` does.
//!
//! Both operands are scaled into [0.5, 1). Each trip makes up some bits of the difference of their exponents, and
//! subtracts the nearest multiple of the divisor. That multiple is short enough for a fused multiply-add to be exact.

use crate::forms::ir::{
    BinaryOp, CastOp, Edge, Flags, FloatPredicate, IntPredicate, IntrinsicId, Op, Type, ValueData, ValueId,
};
use crate::stages::prepare::cursor::{Cursor, Rewritten};

/// So few that an approximate reciprocal misses the quotient by much less than a half.
const FLOAT_BITS_PER_TRIP: u64 = 16;
const DOUBLE_BITS_PER_TRIP: u64 = 44;

/// With `afn`, a rule expands the instruction without a loop.
pub fn is_exact(value: &ValueData) -> bool {
    matches!(value.op, Op::Binary(BinaryOp::FRem)) && !value.flags.contains(Flags::APPROXIMATE)
}

pub fn expand(cursor: &mut Cursor, id: ValueId) -> Rewritten {
    Rewritten::Replaced(cursor.lane_by_lane(id, |cursor, operands| {
        let ty = cursor.type_of(operands[0]);
        let wide = if ty == Type::DOUBLE { ty } else { Type::FLOAT };
        let operands = operands.map(|operand| cursor.cast(CastOp::FpExt, operand, wide));
        let exact = remainder(cursor, operands);
        cursor.cast(CastOp::FpTrunc, exact, ty)
    }))
}

fn remainder(cursor: &mut Cursor, operands @ [dividend, _]: [ValueId; 2]) -> ValueId {
    let ty = cursor.type_of(dividend);
    let sizes @ [dividend_size, divisor_size] = operands.map(|operand| call(cursor, IntrinsicId::FABS, &[operand]));
    let fractions = sizes.map(|size| call(cursor, IntrinsicId::FREXP_MANTISSA, &[size]));
    let exponents = sizes.map(|size| cursor.emit(Op::Intrinsic(IntrinsicId::FREXP_EXPONENT), Type::I32, &[size]));
    let distance = cursor.binary(BinaryOp::Sub, exponents[0], exponents[1]);
    let rest = reduce(cursor, fractions, distance);
    let scaled = call(cursor, IntrinsicId::LDEXP, &[rest, exponents[1]]);
    let signed = call(cursor, IntrinsicId::COPYSIGN, &[scaled, dividend]);

    let is_smaller = compare(cursor, FloatPredicate::Olt, dividend_size, divisor_size);
    let result = cursor.select(is_smaller, dividend, signed);
    let [zero, infinity, nan] = [0.0, f64::INFINITY, f64::NAN].map(|value| float(cursor, ty, value));
    let has_divisor = compare(cursor, FloatPredicate::Ogt, divisor_size, zero);
    let is_finite = compare(cursor, FloatPredicate::Olt, dividend_size, infinity);
    let is_defined = cursor.binary(BinaryOp::And, has_divisor, is_finite);
    cursor.select(is_defined, result, nan)
}

/// The remainder of `dividend * 2^distance` by `divisor`.
fn reduce(cursor: &mut Cursor, [dividend, divisor]: [ValueId; 2], distance: ValueId) -> ValueId {
    let ty = cursor.type_of(dividend);
    let [zero, one] = [0.0, 1.0].map(|value| float(cursor, ty, value));
    let reciprocal = cursor.emit_with(Op::Binary(BinaryOp::FDiv), ty, &[one, divisor], Flags::APPROXIMATE);
    let (header, [rest, left]) = cursor.add_block([ty, Type::I32]);
    cursor.continue_in(header, &[dividend, distance]);

    let most = cursor.constant(Type::I32, if ty == Type::DOUBLE { DOUBLE_BITS_PER_TRIP } else { FLOAT_BITS_PER_TRIP });
    let goes_on = cursor.compare(IntPredicate::Sgt, left, most);
    let step = cursor.select(goes_on, most, left);
    let scaled = call(cursor, IntrinsicId::LDEXP, &[rest, step]);
    let estimate = cursor.binary(BinaryOp::FMul, scaled, reciprocal);
    let quotient = call(cursor, IntrinsicId::RINT, &[estimate]);
    let negated = cursor.emit(Op::FNeg, ty, &[quotient]);
    let nearest = call(cursor, IntrinsicId::FMA, &[negated, divisor, scaled]);
    let overshot = compare(cursor, FloatPredicate::Olt, nearest, zero);
    let restored = cursor.binary(BinaryOp::FAdd, nearest, divisor);
    let (rest, left) = (cursor.select(overshot, restored, nearest), cursor.binary(BinaryOp::Sub, left, most));
    cursor.repeat_while(goes_on, Edge::new(header, &[rest, left]));
    rest
}

fn call(cursor: &mut Cursor, intrinsic: IntrinsicId, arguments: &[ValueId]) -> ValueId {
    cursor.emit(Op::Intrinsic(intrinsic), cursor.type_of(arguments[0]), arguments)
}

fn compare(cursor: &mut Cursor, predicate: FloatPredicate, left: ValueId, right: ValueId) -> ValueId {
    cursor.emit(Op::FCmp(predicate), Type::I1, &[left, right])
}

fn float(cursor: &mut Cursor, ty: Type, value: f64) -> ValueId {
    cursor.constant(ty, if ty == Type::DOUBLE { value.to_bits() } else { (value as f32).to_bits().into() })
}
