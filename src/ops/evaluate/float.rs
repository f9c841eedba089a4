//! Operations that take or yield a float.

use std::f64::consts::TAU;

use super::format::Format;
use super::{FloatMode, Values, division, graphics, ones, signed};
use crate::ops::{Op, Type};

/// `source` is the type of the first operand.
pub fn evaluate(op: Op, result: Type, source: Type, values: &Values, mode: FloatMode) -> Option<u128> {
    if !source.is_float() {
        return from_integer(op, Format::new(result, mode), source, values[0]).map(u128::from);
    }
    let format = Format::new(source, mode);
    let operands = [values[0] as u64, values[1] as u64, values[2] as u64];
    if result.is_int() {
        return to_integer(op, result, format, operands);
    }
    let [a, b, c] = operands;
    let bits = match op {
        Op::Fneg => a ^ format.sign(),
        Op::Fabs => format.magnitude(a),
        Op::Copysign => format.magnitude(a) | b & format.sign(),
        Op::Flush => format.flushing(true).flush(a),
        Op::Fpext | Op::Fptrunc => convert(format, Format::new(result, mode), a),
        Op::FptruncTowardZero => convert_toward_zero(format, Format::new(result, mode), a),
        Op::Minnum | Op::Maxnum => extreme(format, op == Op::Maxnum, a, b),
        Op::Minimum | Op::Maximum if format.is_nan(a) || format.is_nan(b) => format.write(f64::NAN, &[a, b]),
        Op::Minimum | Op::Maximum => extreme(format, op == Op::Maximum, a, b),
        Op::NativeMin | Op::NativeMax => native_extreme(format, mode, op == Op::NativeMax, a, b),
        Op::Fmed3 => median(format, mode, operands),
        Op::Ldexp => format.write(libm::scalbn(format.read(a), b as i32), &[a]),
        Op::Fract => fraction(format, a),
        Op::Fmad => {
            let format = format.flushing(true);
            let product = format.write(format.read(a) * format.read(b), &[a, b]);
            format.write(format.read(product) + format.read(c), &[product, c])
        }
        Op::DivScale => division::scale(format, operands).0,
        Op::DivFmas => division::scaled_fma(format, operands, values[3] != 0),
        Op::DivFixup => division::fix_up(format, operands),
        Op::TrigPreop => division::two_over_pi_segment(format, a, b as u32).to_bits(),
        Op::Cubeid | Op::Cubema | Op::Cubesc | Op::Cubetc => graphics::cube(op, format, operands),
        Op::Rcp | Op::Rsq | Op::RsqClamp | Op::NativeSqrt | Op::NativeExp2 | Op::NativeLog2 => {
            arithmetic(op, format.flushing(format.flushes || source == Type::F32), operands)?
        }
        _ => arithmetic(op, format, operands)?,
    };
    Some(bits.into())
}

fn arithmetic(op: Op, format: Format, operands: [u64; 3]) -> Option<u64> {
    let [x, y, z] = operands.map(|bits| format.read(bits));
    let value = match op {
        Op::Fadd => x + y,
        Op::Fsub => x - y,
        Op::Fmul => x * y,
        Op::Fdiv => x / y,
        Op::Frem => x % y,
        Op::Fma | Op::Fmuladd => fused(format, x, y, z),
        Op::Fsqrt | Op::NativeSqrt => x.sqrt(),
        Op::Rcp => 1.0 / x,
        Op::Rsq => 1.0 / x.sqrt(),
        Op::RsqClamp if x >= 0.0 => {
            let greatest = format.read(format.infinity() - 1);
            (1.0 / x.sqrt()).clamp(-greatest, greatest)
        }
        Op::Ftrunc => x.trunc(),
        Op::Rint => x.round_ties_even(),
        Op::Floor => x.floor(),
        Op::Ceil => x.ceil(),
        Op::Round => x.round(),
        Op::Canonicalize => x,
        Op::Saturate if x > 0.0 => x.min(1.0),
        Op::Saturate => 0.0,
        Op::FrexpMant => libm::frexp(x).0,
        Op::Exp => libm::exp(x),
        Op::Exp2 | Op::NativeExp2 => libm::exp2(x),
        Op::Exp10 => libm::exp10(x),
        Op::Log => libm::log(x),
        Op::Log2 | Op::NativeLog2 => libm::log2(x),
        Op::Log10 => libm::log10(x),
        Op::Pow => libm::pow(x, y),
        Op::Sin => libm::sin(x),
        Op::Cos => libm::cos(x),
        Op::NativeSin => sine_of_turns(x),
        Op::NativeCos => sine_of_turns(0.25 - (x - x.round()).abs()),
        _ => return None,
    };
    Some(format.write(value, &operands))
}

/// `x * y + z`, such that rounding it to the format rounds once.
pub fn fused(format: Format, x: f64, y: f64, z: f64) -> f64 {
    if format.ty == Type::F32 { (x as f32).mul_add(y as f32, z as f32).into() } else { x.mul_add(y, z) }
}

/// Exact at every quarter of a turn.
fn sine_of_turns(turns: f64) -> f64 {
    let reduced = if turns == 0.0 { turns } else { turns - turns.round() };
    libm::sin(TAU * if reduced.abs() > 0.25 { 0.5_f64.copysign(reduced) - reduced } else { reduced })
}

fn fraction(format: Format, bits: u64) -> u64 {
    let value = format.read(bits);
    let rounded = format.write(value - value.floor(), &[bits]);
    if format.read(rounded) == 1.0 { rounded - 1 } else { rounded }
}

/// The lesser or greater operand, where -0 is below +0 and a NaN yields the other.
fn extreme(format: Format, greater: bool, a: u64, b: u64) -> u64 {
    let (x, y) = (format.read(a), format.read(b));
    let takes_first = y.is_nan() || !x.is_nan() && x.total_cmp(&y).is_gt() == greater;
    format.write(if takes_first { x } else { y }, &[a, b])
}

fn native_extreme(format: Format, mode: FloatMode, greater: bool, a: u64, b: u64) -> u64 {
    match [a, b].into_iter().find(|&bits| mode.ieee && format.is_signalling(bits)) {
        Some(signalling) => signalling | format.quiet_bit(),
        None => extreme(format, greater, a, b),
    }
}

fn median(format: Format, mode: FloatMode, operands @ [a, b, c]: [u64; 3]) -> u64 {
    let min = |a, b| native_extreme(format, mode, false, a, b);
    let max = |a, b| native_extreme(format, mode, true, a, b);
    if operands.iter().any(|&bits| format.is_nan(bits)) { min(min(a, b), c) } else { max(min(a, b), min(max(a, b), c)) }
}

fn convert(from: Format, to: Format, bits: u64) -> u64 {
    if !from.is_nan(bits) {
        return to.write(from.read(bits), &[]);
    }
    let payload = bits << (64 - from.fraction_bits()) >> (64 - to.fraction_bits());
    (if bits & from.sign() == 0 { 0 } else { to.sign() }) | to.infinity() | to.quiet_bit() | payload
}

fn convert_toward_zero(from: Format, to: Format, bits: u64) -> u64 {
    let unflushed = to.flushing(false);
    let nearest = convert(from, unflushed, bits);
    to.flush(nearest - u64::from(unflushed.read(nearest).abs() > from.read(bits).abs()))
}

fn from_integer(op: Op, format: Format, source: Type, bits: u128) -> Option<u64> {
    // Every integer that f16 can hold is exact in f64, but f32 needs a conversion of its own to round once.
    let magnitude = |value: u128| if format.ty == Type::F32 { (value as f32).into() } else { value as f64 };
    let value = match op {
        Op::Uitofp => magnitude(bits),
        Op::Sitofp => {
            let value = signed(bits, source.bits());
            magnitude(value.unsigned_abs()).copysign(value.signum() as f64)
        }
        _ => return None,
    };
    Some(format.write(value, &[]))
}

fn to_integer(op: Op, result: Type, format: Format, operands @ [a, b, _]: [u64; 3]) -> Option<u128> {
    let x = format.read(a);
    let greatest = (ones(result.bits()) >> 1) as i128;
    let limit = || libm::scalbn(1.0, result.bits() as i32);
    Some(match op {
        Op::Fptoui => (x > -1.0 && x < limit()).then_some(x as u128)?,
        Op::Fptosi => (-limit() / 2.0..limit() / 2.0).contains(&x.trunc()).then_some(x as i128)? as u128,
        Op::FptouiSat => (x as u128).min(ones(result.bits())),
        Op::FptosiSat => (x as i128).clamp(!greatest, greatest) as u128,
        Op::IsClass => (b >> format.class(a) & 1).into(),
        Op::FrexpExp if x.is_finite() => libm::frexp(x).1 as u128,
        Op::FrexpExp => 0,
        Op::DivScaleFlag => division::scale(format, operands).1.into(),
        _ => compare(op, x, format.read(b))?.into(),
    })
}

fn compare(op: Op, x: f64, y: f64) -> Option<bool> {
    let unordered = x.is_nan() || y.is_nan();
    Some(match op {
        Op::Foeq => x == y,
        Op::Fone => !unordered && x != y,
        Op::Folt => x < y,
        Op::Fole => x <= y,
        Op::Fogt => x > y,
        Op::Foge => x >= y,
        Op::Ford => !unordered,
        Op::Funo => unordered,
        Op::Fueq => unordered || x == y,
        Op::Fune => x != y,
        Op::Fult => unordered || x < y,
        Op::Fule => unordered || x <= y,
        Op::Fugt => unordered || x > y,
        Op::Fuge => unordered || x >= y,
        _ => return None,
    })
}
