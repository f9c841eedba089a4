//! Turns the spellings of numbers into bits.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use smallvec::{SmallVec, smallvec};

use crate::forms::ir::Scalar;

/// An integer, decimal or `u0x` or `s0x` hexadecimal, cut to `bits`, as 64-bit words with the lowest first.
pub fn integer(text: &str, bits: u32) -> Option<SmallVec<[u64; 2]>> {
    let (negative, radix, digits) = match text.as_bytes() {
        [b'-', ..] => (true, 10, &text[1..]),
        [b'u' | b's', b'0', b'x', _, ..] => (false, 16, &text[3..]),
        _ => (false, 10, text),
    };
    let mut words: SmallVec<[u64; 2]> = smallvec![0; bits.div_ceil(64) as usize];
    for digit in digits.chars() {
        multiply_add(&mut words, radix.into(), digit.to_digit(radix)?.into());
    }
    if negative {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(&mut words, 1, 1);
    } else if text.starts_with('s') {
        extend_highest_one(&mut words);
    }
    *words.last_mut()? &= u64::MAX >> (bits.next_multiple_of(64) - bits);
    Some(words)
}

fn multiply_add(words: &mut [u64], factor: u128, mut carry: u128) {
    for word in words {
        carry += u128::from(*word) * factor;
        *word = carry as u64;
        carry >>= 64;
    }
}

/// The sign bit of an `s0x` number is its highest set bit.
fn extend_highest_one(words: &mut [u64]) {
    if let Some(top) = words.iter().rposition(|&word| word != 0) {
        words[top] |= u64::MAX << words[top].ilog2();
        words[top + 1..].fill(u64::MAX);
    }
}

/// The bits of a floating-point constant. `payload` is the number in the parentheses after `nan` or `snan`.
pub fn float(text: &str, payload: Option<&str>, ty: Scalar) -> Option<u64> {
    let exact_bits = |digits: &str| {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        (ty.bits() == 64 || bits >> ty.bits() == 0).then_some(bits)
    };
    match (text.as_bytes(), ty) {
        ([b'f', b'0', b'x', ..], _)
        | ([b'0', b'x', b'H', ..], Scalar::Half)
        | ([b'0', b'x', b'R', ..], Scalar::BFloat) => exact_bits(&text[3..]),
        // The standard library is much faster at the common cases.
        ([b'0', b'x', ..], Scalar::Float) => exact_single(&text[2..]).or_else(|| in_format::<Single>(text, payload)),
        (_, Scalar::Float) if is_decimal(text) => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        (_, Scalar::Double) if is_decimal(text) => text.parse().ok().map(f64::to_bits),
        (_, Scalar::Half) => in_format::<Half>(text, payload),
        (_, Scalar::BFloat) => in_format::<BFloat>(text, payload),
        (_, Scalar::Float) => in_format::<Single>(text, payload),
        _ => in_format::<Double>(text, payload),
    }
}

/// The bits of the `f32` that equals the double with these hexadecimal digits. No NaN does.
fn exact_single(digits: &str) -> Option<u64> {
    let double = f64::from_bits(u64::from_str_radix(digits, 16).ok()?);
    (f64::from(double as f32) == double).then(|| (double as f32).to_bits().into())
}

fn is_decimal(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'))
}

fn in_format<F: Float>(text: &str, payload: Option<&str>) -> Option<u64>
where
    Double: rustc_apfloat::FloatConvert<F>,
{
    let payload = match payload {
        Some(payload) => Some(u128::from_str_radix(payload.strip_prefix("0x")?, 16).ok()?),
        None => None,
    };
    let signed = |value: F| if text.starts_with('-') { -value } else { value };
    let value = match text.trim_start_matches(['+', '-']) {
        "inf" => signed(F::INFINITY),
        "qnan" | "nan" => signed(F::qnan(payload)),
        "snan" => signed(F::snan(payload)),
        _ => match text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            Some(bits) => return narrow_double::<F>(bits),
            None => F::from_str_r(text, rustc_apfloat::Round::NearestTiesToEven).ok()?.value,
        },
    };
    Some(value.to_bits() as u64)
}

/// `0x` and 16 digits spell any format as a double, which must convert exactly. A NaN keeps its quiet bit as it is.
fn narrow_double<F: Float>(bits: u64) -> Option<u64>
where
    Double: rustc_apfloat::FloatConvert<F>,
{
    let double = Double::from_bits(bits.into());
    if double.is_nan() {
        let dropped = (Double::PRECISION - F::PRECISION) as u32;
        let fraction = bits << 12 >> 12;
        let narrow = (bits >> 63) << (F::BITS - 1) | F::INFINITY.to_bits() as u64 | fraction >> dropped;
        return (fraction.trailing_zeros() >= dropped).then_some(narrow);
    }
    let mut inexact = false;
    let value: F = rustc_apfloat::FloatConvert::convert(double, &mut inexact).value;
    (!inexact).then_some(value.to_bits() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_wrap_to_their_width() {
        assert_eq!(integer("-1", 7).unwrap()[..], [0x7f]);
        assert_eq!(integer("-2", 65).unwrap()[..], [u64::MAX - 1, 1]);
        assert_eq!(integer("18446744073709551617", 128).unwrap()[..], [1, 1]);
        assert_eq!(integer("u0x1F", 32).unwrap()[..], [31]);
        assert_eq!(integer("s0x5", 8).unwrap()[..], [0xfd]);
        assert_eq!(integer("1.0", 32), None);
    }

    #[test]
    fn every_spelling_of_a_float_gives_its_bits() {
        for (text, payload, ty, bits) in [
            ("1.500000e+00", None, Scalar::Float, Some(0x3fc0_0000)),
            ("0x3FF8000000000000", None, Scalar::Float, Some(0x3fc0_0000)),
            ("0x3FF8000000000001", None, Scalar::Float, None),
            ("0x7FF0000020000000", None, Scalar::Float, Some(0x7f80_0001)),
            ("0x36A0000000000000", None, Scalar::Float, Some(1)),
            ("0x1.8p+0", None, Scalar::Float, Some(0x3fc0_0000)),
            ("f0x3FB8AA3B", None, Scalar::Float, Some(0x3fb8_aa3b)),
            ("f0x3FB8AA3B", None, Scalar::Half, None),
            ("-inf", None, Scalar::Half, Some(0xfc00)),
            ("+qnan", None, Scalar::Double, Some(0x7ff8 << 48)),
            ("-snan", Some("0x1"), Scalar::Float, Some(0xff80_0001)),
            ("0xH3C00", None, Scalar::Half, Some(0x3c00)),
            ("-2.0", None, Scalar::BFloat, Some(0xc000)),
        ] {
            assert_eq!(float(text, payload, ty), bits, "{text}");
        }
    }
}
