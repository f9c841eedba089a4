//! Sets of the features that features.td lists.

use std::fmt;

// `enum Feature`, with `ALL` and `name`.
include!(concat!(env!("OUT_DIR"), "/features.rs"));

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features(u64);

const _: () = assert!(Feature::COUNT <= u64::BITS as usize);

impl Features {
    pub const NONE: Self = Self(0);

    /// Bit n stands for the nth record of class `Feature`.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub const fn contains(self, feature: Feature) -> bool {
        self.0 & 1 << feature as u32 != 0
    }

    pub const fn with(self, feature: Feature, on: bool) -> Self {
        Self(self.0 & !(1 << feature as u32) | (on as u64) << feature as u32)
    }

    pub const fn and(mut self, mut features: &[Feature]) -> Self {
        while let [first, rest @ ..] = features {
            (self, features) = (self.with(*first, true), rest);
        }
        self
    }

    pub const fn of(features: &[Feature]) -> Self {
        Self::NONE.and(features)
    }

    /// Whether all of `requires` and none of `unless` are present.
    pub const fn satisfies(self, requires: Self, unless: Self) -> bool {
        self.0 & requires.0 == requires.0 && self.0 & unless.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |&feature| self.contains(feature))
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
