//! What a conversion of small floats with a scale computes.
//!
//! The manual does not say how stochastic rounding uses its bits. Here they are a fraction of the step between the two
//! nearest values, and are added to the magnitude before that is cut.

use super::Opcode;
use super::matrix::Element;
use crate::ops::Op;

// `Opcode::conversion`.
include!(concat!(env!("OUT_DIR"), "/conversions.rs"));

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    /// The generic operation that it does.
    pub operation: Op,
    pub from: Element,
    pub to: Element,
    pub count: usize,
    pub is_stochastic: bool,
    /// Every other value comes from a second source.
    pub has_two_sources: bool,
    /// The result replaces a part of a word.
    pub keeps_rest: bool,
    pub picks_source: bool,
}

/// What one lane converts.
#[derive(Clone, Copy, Debug)]
pub struct ConversionInput<'a> {
    pub values: &'a [u32],
    /// The other values, or the random bits.
    pub second: &'a [u32],
    pub scale: u32,
    pub old: u32,
    /// These count in the size of all that is read, and of all that is written.
    pub source_part: usize,
    pub result_part: usize,
}

impl Conversion {
    pub fn of(op: Op) -> Option<Self> {
        Opcode::ALL.iter().filter_map(|opcode| opcode.conversion()).find(|conversion| conversion.operation == op)
    }

    /// The dwords of the result.
    pub fn compute(self, input: ConversionInput) -> Vec<u32> {
        let (from_bits, to_bits) = (self.from.bits(), self.to.bits());
        let start = |part: usize, bits: usize| if self.count * bits < 32 { part * self.count * bits % 32 } else { 0 };
        let exponent = (input.scale >> 23 & 0xff) as i32;
        let scale = if exponent == 0xff { f64::NAN } else { 2_f64.powi(exponent - 127) };
        let mut result = vec![input.old; (self.count * to_bits).div_ceil(32)];
        let mut random = input.second.first().copied().filter(|_| self.is_stochastic);
        for index in 0..self.count {
            let (source, item) = match self.has_two_sources {
                true => ([input.values, input.second][index % 2], index / 2),
                false => (input.values, index),
            };
            let first = start(input.source_part, from_bits) + item * from_bits;
            let value = self.from.value((first..first + from_bits).rfold(0, |bits, at| bits << 1 | bit(source, at)));
            let bits = if to_bits > from_bits {
                self.to.nearest(value * scale)
            } else {
                narrow(self.to, value / scale, random)
            };
            random = random.map(next_random);
            for (offset, at) in (start(input.result_part, to_bits) + index * to_bits..).take(to_bits).enumerate() {
                result[at / 32] = result[at / 32] & !(1 << (at % 32)) | (bits >> offset & 1) << (at % 32);
            }
        }
        result
    }
}

fn bit(dwords: &[u32], at: usize) -> u32 {
    dwords[at / 32] >> (at % 32) & 1
}

fn next_random(bits: u32) -> u32 {
    bits << 1 ^ if bits >> 31 == 1 { 197 } else { 0 }
}

/// Past its greatest value a format has its next code, which is a NaN or an infinity, or else stays there.
fn narrow(format: Element, value: f64, random: Option<u32>) -> u32 {
    let sign = 1 << (format.bits() - 1);
    let greatest = (0..sign).rfind(|&code| format.value(code).is_finite()).unwrap_or(0);
    let below = (0..=greatest).rfind(|&code| format.value(code) <= value.abs());
    let code = below.map_or(sign - 1, |below| {
        let lower = below.min(greatest - 1);
        let excess = (value.abs() - format.value(below)) / (format.value(lower + 1) - format.value(lower));
        let goes_up = match random {
            Some(bits) => excess + f64::from(bits) / 2_f64.powi(32) >= 1.0,
            None => excess > 0.5 || excess == 0.5 && below % 2 == 1,
        };
        (below + u32::from(goes_up)).min(sign - 1)
    });
    code | if value.is_sign_negative() { sign } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(opcode: Opcode, values: &[u32], second: u32, scale: f32, part: usize) -> Vec<u32> {
        let (scale, old) = (scale.to_bits(), 0xaaaa_aaaa);
        let input = ConversionInput { values, second: &[second], scale, old, source_part: part, result_part: part };
        opcode.conversion().unwrap().compute(input)
    }

    #[test]
    fn a_wider_result_is_multiplied_by_the_scale_and_a_narrower_one_divided() {
        let widened = convert(Opcode::V_CVT_SCALEF32_PK_F32_FP4, &[0xf300], 0, 4.5, 1);
        assert_eq!(widened, [6.0, -24.0].map(f32::to_bits));
        let narrowed = convert(Opcode::V_CVT_SCALEF32_PK_FP4_F32, &[10_f32.to_bits()], (-99_f32).to_bits(), 4.0, 2);
        assert_eq!(narrowed, [0xaaf4_aaaa]);
        let overflowed = convert(Opcode::V_CVT_SCALEF32_PK_FP8_F32, &[2_f32.to_bits()], 1000_f32.to_bits(), 2.0, 1);
        assert_eq!(overflowed, [0x7f38_aaaa]);
    }

    #[test]
    fn random_bits_choose_between_the_two_nearest_values() {
        let round = |bits| convert(Opcode::V_CVT_SCALEF32_SR_FP8_F32, &[1.01_f32.to_bits()], bits, 1.0, 0)[0] & 0xff;
        assert_eq!([round(0), round(u32::MAX)], [0x38, 0x39]);
    }
}
