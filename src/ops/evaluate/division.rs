//! The steps of the hardware's division sequence, and the table that reduces large angles.

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::float::fused;
use super::format::Format;
use crate::ops::Type;

/// The exponents at which the sequence rescales its operands.
struct Thresholds {
    scale: i32,
    wide_gap: i32,
    large_denominator: i32,
    small_numerator: i32,
    vanishing_gap: i32,
}

fn thresholds(format: Format) -> Thresholds {
    if format.ty == Type::F64 {
        Thresholds { scale: 128, wide_gap: 768, large_denominator: 2045, small_numerator: 53, vanishing_gap: -1075 }
    } else {
        Thresholds { scale: 64, wide_gap: 96, large_denominator: 253, small_numerator: 24, vanishing_gap: -150 }
    }
}

/// Scales the numerator or denominator away from the ends of the range, and tells whether the quotient must be scaled
/// back.
pub fn scale(format: Format, operands: [u64; 3]) -> (u64, bool) {
    let [value, denominator, numerator] = operands.map(|bits| format.flush(bits));
    let limits = thresholds(format);
    let exponent = format.biased_exponent(denominator);
    let gap = format.biased_exponent(numerator) - exponent;
    let is_denominator = i32::from(value == denominator);
    let (direction, flag) = match () {
        () if gap >= limits.wide_gap => (is_denominator, true),
        () if exponent == 0 => (1, false),
        () if exponent >= limits.large_denominator && gap <= -limits.wide_gap => (-is_denominator, true),
        () if exponent >= limits.large_denominator => (-1, false),
        () if gap <= -limits.wide_gap => (1 - is_denominator, true),
        () => (i32::from(format.biased_exponent(numerator) <= limits.small_numerator), false),
    };
    let has_zero = format.magnitude(denominator) == 0 || format.magnitude(numerator) == 0;
    let scaled = if has_zero { f64::NAN } else { libm::scalbn(format.read(value), direction * limits.scale) };
    (format.write(scaled, &[value]), flag)
}

/// A fused multiply-add that undoes the scaling before it rounds.
pub fn scaled_fma(format: Format, operands: [u64; 3], scales: bool) -> u64 {
    let values @ [x, y, z] = operands.map(|bits| format.flushing(false).read(bits));
    if !scales || !values.iter().all(|value| value.is_finite()) {
        return format.write(fused(format, x, y, z), &operands);
    }
    let exponent = thresholds(format).scale * if z.abs() >= 2.0 { 1 } else { -1 };
    let [x, y, z]: [Quad; 3] = values.map(|value| Double::from_bits(value.to_bits().into()).convert(&mut false).value);
    let sum = x.mul_add_r(y, z, Round::TowardZero);
    let sticky = u128::from(sum.status.contains(Status::INEXACT));
    let scaled = Quad::from_bits(sum.value.to_bits() | sticky).scalbn(exponent);
    let bits = if format.ty == Type::F64 {
        FloatConvert::<Double>::convert(scaled, &mut false).value.to_bits()
    } else {
        FloatConvert::<Single>::convert(scaled, &mut false).value.to_bits()
    };
    format.flush(bits as u64)
}

/// Gives a quotient its sign, and replaces it where an operand is special.
pub fn fix_up(format: Format, [quotient, denominator, numerator]: [u64; 3]) -> u64 {
    let (below, above) = (format.read(denominator), format.read(numerator));
    if above.is_nan() || below.is_nan() {
        return format.write(f64::NAN, &[numerator, denominator]);
    }
    if above == 0.0 && below == 0.0 || above.is_infinite() && below.is_infinite() {
        return format.sign() | format.write(f64::NAN, &[]);
    }
    let gap = format.biased_exponent(numerator) - format.biased_exponent(denominator);
    let magnitude = if below == 0.0 || above.is_infinite() {
        format.infinity()
    } else if below.is_infinite() || above == 0.0 || gap < thresholds(format).vanishing_gap {
        0
    } else {
        format.magnitude(format.flush(quotient)).min(format.infinity())
    };
    (denominator ^ numerator) & format.sign() | magnitude
}

/// The first 1,201 bits of 2/pi after the point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// One 53-bit piece of 2/pi, counted from the first bits that matter to the fraction of its product with the angle.
pub fn two_over_pi_segment(format: Format, angle: u64, segment: u32) -> f64 {
    let exponent = format.biased_exponent(angle);
    let shift = (segment & 31) as i32 * 53 + (exponent - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let piece = (word(shift / 64) << 64 | word(shift / 64 + 1)) << (shift % 64) >> (128 - 53);
    libm::scalbn(piece as f64, if exponent >= 1968 { 128 } else { 0 } - 53 - shift)
}
