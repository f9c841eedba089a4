//! The constants that an instruction encodes without a literal.

use super::features::Feature;
use super::selection::Target;
use crate::ops::Type;

/// An inline float: its spelling, and its bits in each format.
#[derive(Debug)]
pub struct InlineFloat {
    pub text: &'static str,
    pub half: u16,
    pub single: u32,
    pub double: u64,
}

const fn float(text: &'static str, half: u16, value: f64) -> InlineFloat {
    InlineFloat { text, half, single: (value as f32).to_bits(), double: value.to_bits() }
}

impl InlineFloat {
    /// The last, 1/(2 pi), needs [`Feature::InlineInverseTwoPi`].
    pub const ALL: &[Self; 9] = &[
        float("0.5", 0x3800, 0.5),
        float("-0.5", 0xb800, -0.5),
        float("1.0", 0x3c00, 1.0),
        float("-1.0", 0xbc00, -1.0),
        float("2.0", 0x4000, 2.0),
        float("-2.0", 0xc000, -2.0),
        float("4.0", 0x4400, 4.0),
        float("-4.0", 0xc400, -4.0),
        float("0.15915494309189532", 0x3118, f64::from_bits(0x3fc4_5f30_6dc9_c882)),
    ];
}

/// The inline float that gives these bits in an operand of this type.
pub fn inline_float(bits: u64, ty: Type, target: Target) -> Option<&'static InlineFloat> {
    let mut floats = InlineFloat::ALL[..8 + usize::from(target.has(Feature::InlineInverseTwoPi))].iter();
    match ty.bits() {
        16 if ty.is_float() => floats.find(|float| u64::from(float.half) == bits & ty.mask()),
        // A pair of 16-bit integers takes an inline float in single precision.
        16 if ty.total_bits() == 32 => floats.find(|float| float.single == bits as u32),
        32 => floats.find(|float| float.single == bits as u32),
        64 => floats.find(|float| float.double == bits),
        _ => None,
    }
}

/// Whether an operand of this type takes these bits without a literal. Bits above the type's are ignored.
///
/// A packed operand is judged as the dword that the hardware reads: an inline float has zero in its high half.
#[inline]
pub fn is_inline_constant(bits: u64, ty: Type, target: Target) -> bool {
    let unused = 64 - ty.total_bits().clamp(1, 64);
    (-16..=64).contains(&((bits << unused) as i64 >> unused)) || inline_float(bits, ty, target).is_some()
}
