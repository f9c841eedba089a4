//! Conversions between f32 and the 8-bit floats, which round to nearest and keep denormals in every mode.

use rustc_apfloat::ieee::{Float8E4M3FN, Float8E5M2, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::ops::Op;

pub fn convert(op: Op, bits: u128) -> u128 {
    match op {
        Op::FromFp8 => between::<Float8E4M3FN, Single>(bits & 0xff),
        Op::FromBf8 => between::<Float8E5M2, Single>(bits & 0xff),
        Op::ToFp8 => between::<Single, Float8E4M3FN>(bits),
        Op::ToBf8 => between::<Single, Float8E5M2>(bits),
        Op::FromFp8Fnuz => from_unsigned_zero(Minifloat::FP8_FNUZ, bits as u8),
        Op::FromBf8Fnuz => from_unsigned_zero(Minifloat::BF8_FNUZ, bits as u8),
        Op::ToFp8Fnuz => to_unsigned_zero(Minifloat::FP8_FNUZ, f32::from_bits(bits as u32)).into(),
        _ => to_unsigned_zero(Minifloat::BF8_FNUZ, f32::from_bits(bits as u32)).into(),
    }
}

/// A format in which every exponent has numbers.
#[derive(Clone, Copy, Debug)]
pub struct Minifloat {
    bits: u32,
    fraction_bits: u32,
    bias: i32,
}

impl Minifloat {
    const FP8_FNUZ: Self = Self { bits: 8, fraction_bits: 3, bias: 8 };
    const BF8_FNUZ: Self = Self { bits: 8, fraction_bits: 2, bias: 16 };
    pub const FP6: Self = Self { bits: 6, fraction_bits: 3, bias: 1 };
    pub const BF6: Self = Self { bits: 6, fraction_bits: 2, bias: 3 };
    pub const FP4: Self = Self { bits: 4, fraction_bits: 1, bias: 1 };

    fn magnitude(self, code: u32) -> f64 {
        let (exponent, unit) = (code >> self.fraction_bits, 1 << self.fraction_bits);
        let significand = code % unit + if exponent == 0 { 0 } else { unit };
        f64::from(significand) * 2_f64.powi(exponent.max(1) as i32 - self.bias - self.fraction_bits as i32)
    }

    pub fn value(self, code: u32) -> f64 {
        let sign = 1 << (self.bits - 1);
        if code & sign == 0 { self.magnitude(code % sign) } else { -self.magnitude(code % sign) }
    }
}

/// Where there is one zero, the place of the negative one has the one NaN.
const ONLY_NAN: u8 = 0x80;

fn from_unsigned_zero(format: Minifloat, byte: u8) -> u128 {
    let value = if byte == ONLY_NAN { f32::NAN } else { format.value(byte.into()) as f32 };
    value.to_bits().into()
}

fn to_unsigned_zero(format: Minifloat, value: f32) -> u8 {
    let rounds_to_it = |code: &u8| {
        let halfway = (format.magnitude((*code).into()) + format.magnitude(u32::from(*code) + 1)) / 2.0;
        f64::from(value.abs()) < halfway || f64::from(value.abs()) == halfway && code.is_multiple_of(2)
    };
    (0..ONLY_NAN).find(rounds_to_it).map_or(ONLY_NAN, |code| if value < 0.0 && code != 0 { code | 0x80 } else { code })
}

fn between<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_are_those_of_the_formats() {
        let from = |op, byte| f32::from_bits(convert(op, byte) as u32);
        let to = |op, value: f32| convert(op, value.to_bits().into());
        assert_eq!(
            [from(Op::FromFp8, 0x7e), from(Op::FromFp8, 1), from(Op::FromBf8, 0x7b)],
            [448.0, 1.0 / 512.0, 57344.0]
        );
        assert!(from(Op::FromFp8, 0x7f).is_nan());
        assert_eq!([to(Op::ToFp8, 1.0625), to(Op::ToFp8, 500.0), to(Op::ToBf8, -1e9)], [0x38, 0x7f, 0xfc]);
        assert_eq!([from(Op::FromFp8Fnuz, 0x7f), from(Op::FromBf8Fnuz, 0xff)], [240.0, -57344.0]);
        assert_eq!([1.0625, -1e-9, 247.0, 248.0].map(|value| to(Op::ToFp8Fnuz, value)), [0x40, 0, 0x7f, 0x80]);
        let greatest = [Minifloat::FP6.value(0x1f), Minifloat::BF6.value(0x1f), Minifloat::FP4.value(0xf)];
        assert_eq!(greatest, [7.5, 28.0, -6.0]);
    }
}
