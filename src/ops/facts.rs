//! What is known about a value's bits.

use super::Type;

/// Covers values of at most 64 bits. No bit above the type's is set in either mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    pub zero: u64,
    pub one: u64,
    /// How many of the leading bits equal the sign, itself included.
    pub sign_bits: u8,
}

impl Facts {
    pub const UNKNOWN: Self = Self { zero: 0, one: 0, sign_bits: 1 };

    #[inline]
    pub fn is_constant(self, ty: Type) -> bool {
        self.zero | self.one != 0
            && self.zero | self.one == ty.mask()
            && (1..=64).contains(&ty.total_bits())
            && !ty.is_vector()
    }

    /// The bits that may be set.
    pub fn most(self, ty: Type) -> u64 {
        !self.zero & ty.mask()
    }

    pub fn is_non_negative(self, ty: Type) -> bool {
        self.zero >> (ty.bits() - 1) & 1 != 0
    }
}

impl Default for Facts {
    fn default() -> Self {
        Self::UNKNOWN
    }
}
