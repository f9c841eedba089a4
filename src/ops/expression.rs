//! Meanings: flat, fully typed expressions in generic operations.

use super::{Kind, Op, Type};

// The table `TERMS`, of which each expression is a range.
include!(concat!(env!("OUT_DIR"), "/terms.rs"));

/// Earlier steps of an expression or of a rule's result, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments {
    steps: [u8; tablegen_lite::rules::MOST_ARGUMENTS],
    count: u8,
}

impl Arguments {
    pub const fn new(positions: &[u8]) -> Self {
        let mut steps = [0; tablegen_lite::rules::MOST_ARGUMENTS];
        steps.split_at_mut(positions.len()).0.copy_from_slice(positions);
        Self { steps, count: positions.len() as u8 }
    }

    #[inline]
    pub fn as_slice(&self) -> &[u8] {
        &self.steps[..usize::from(self.count)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Source(u8, Type),
    Constant(u64, Type),
    Operation { op: Op, ty: Type, arguments: Arguments },
}

impl Term {
    pub const fn integer(value: i64, ty: Type) -> Self {
        Self::Constant(ty.integer_literal(value), ty)
    }

    /// `bits` are those of an `f64`.
    pub const fn float(bits: u64, ty: Type) -> Self {
        Self::Constant(ty.float_literal(bits), ty)
    }

    pub fn ty(&self) -> Type {
        let (Self::Source(_, ty) | Self::Constant(_, ty) | Self::Operation { ty, .. }) = *self;
        ty
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expression {
    start: u16,
    length: u8,
}

impl Expression {
    pub const fn new(start: u16, length: u8) -> Self {
        Self { start, length }
    }

    /// Operands come first; the last term is the value.
    #[inline]
    pub fn terms(self) -> &'static [Term] {
        &TERMS[self.start.into()..][..self.length.into()]
    }
}

impl Type {
    /// The bits of an integer literal of this type: truncated, and repeated in each lane.
    #[inline]
    pub const fn integer_literal(self, value: i64) -> u64 {
        if !self.is_vector() {
            return value as u64 & self.mask();
        }
        let (lane, mut bits, mut shift) = (value as u64 & self.element().mask(), 0, 0);
        while shift < self.total_bits() && shift < 64 {
            bits |= lane << shift;
            shift += self.bits();
        }
        bits
    }

    /// The bits of a float literal of this type, given as the bits of an `f64`: rounded, and repeated in each lane.
    pub const fn float_literal(self, bits: u64) -> u64 {
        self.integer_literal(match self.bits() {
            16 => half::f16::from_f64_const(f64::from_bits(bits)).to_bits() as i64,
            32 => (f64::from_bits(bits) as f32).to_bits() as i64,
            _ => bits as i64,
        })
    }
}
