//! Conversions between f32 and the 8-bit floats, which round to nearest and keep denormals in every mode.

use rustc_apfloat::ieee::{Float8E4M3FN, Float8E5M2, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::ops::Op;

pub fn convert(op: Op, bits: u128) -> u128 {
    match op {
        Op::FromFp8 => between::<Float8E4M3FN, Single>(bits & 0xff),
        Op::FromBf8 => between::<Float8E5M2, Single>(bits & 0xff),
        Op::ToFp8 => between::<Single, Float8E4M3FN>(bits),
        _ => between::<Single, Float8E5M2>(bits),
    }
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
    }
}
