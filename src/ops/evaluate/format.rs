//! The binary formats f16, f32 and f64.
//!
//! Arithmetic is done in f64 and rounded afterwards. For sums, products, quotients and square roots that equals rounding
//! once, because f64 has more than twice the precision of the narrower formats.

use half::f16;

use super::FloatMode;
use crate::ops::Type;

/// The value of a float of this type, exactly.
pub fn float_to_f64(ty: Type, bits: u64) -> f64 {
    match ty.bits() {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The bits of the nearest float of this type.
pub fn float_from_f64(ty: Type, value: f64) -> u64 {
    match ty.bits() {
        16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// Rounds so that rounding again, to fewer bits, gives what rounding once would.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1)
}

/// A float type, with its treatment of denormals.
#[derive(Clone, Copy)]
pub struct Format {
    pub ty: Type,
    pub flushes: bool,
}

impl Format {
    pub fn new(ty: Type, mode: FloatMode) -> Self {
        Self { ty, flushes: !if ty.bits() == 32 { mode.f32_denormals } else { mode.f16_f64_denormals } }
    }

    pub fn flushing(self, flushes: bool) -> Self {
        Self { flushes, ..self }
    }

    pub fn fraction_bits(self) -> u32 {
        match self.ty.bits() {
            16 => 10,
            32 => 23,
            _ => 52,
        }
    }

    pub fn sign(self) -> u64 {
        1 << (self.ty.bits() - 1)
    }

    pub fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits())
    }

    pub fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits() - 1)
    }

    pub fn magnitude(self, bits: u64) -> u64 {
        bits & (self.sign() - 1)
    }

    pub fn biased_exponent(self, bits: u64) -> i32 {
        (self.magnitude(bits) >> self.fraction_bits()) as i32
    }

    pub fn is_nan(self, bits: u64) -> bool {
        self.magnitude(bits) > self.infinity()
    }

    pub fn is_signalling(self, bits: u64) -> bool {
        self.is_nan(bits) && bits & self.quiet_bit() == 0
    }

    pub fn flush(self, bits: u64) -> u64 {
        if self.flushes && bits & self.infinity() == 0 { bits & self.sign() } else { bits }
    }

    pub fn read(self, bits: u64) -> f64 {
        float_to_f64(self.ty, self.flush(bits))
    }

    /// Rounds a result. A NaN is the first NaN among the operands, quieted, so that no result depends on the host.
    pub fn write(self, value: f64, operands: &[u64]) -> u64 {
        if value.is_nan() {
            return operands.iter().copied().find(|&bits| self.is_nan(bits)).unwrap_or(self.infinity())
                | self.quiet_bit();
        }
        self.flush(float_from_f64(self.ty, value))
    }

    /// The number of the value's bit in a class mask.
    pub fn class(self, bits: u64) -> u32 {
        let magnitude = self.magnitude(bits);
        let size = match magnitude {
            _ if self.is_nan(bits) => return u32::from(!self.is_signalling(bits)),
            0 => 0,
            _ if magnitude == self.infinity() => 3,
            _ if self.biased_exponent(bits) == 0 => 1,
            _ => 2,
        };
        if bits & self.sign() == 0 { 6 + size } else { 5 - size }
    }
}
