//! Sets of the features that features.td lists.

use std::fmt;

// `enum Feature`, with `ALL` and `name`.
include!(concat!(env!("OUT_DIR"), "/features.rs"));

/// The nth feature is bit n % 64 of word n / 64.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features([u64; WORDS]);

const WORDS: usize = Feature::COUNT.div_ceil(64);

impl Features {
    pub const NONE: Self = Self([0; WORDS]);

    #[inline]
    pub const fn contains(self, feature: Feature) -> bool {
        self.0[feature as usize / 64] & 1 << (feature as usize % 64) != 0
    }

    pub const fn with(mut self, feature: Feature, on: bool) -> Self {
        let (word, bit) = (&mut self.0[feature as usize / 64], 1 << (feature as usize % 64));
        *word = if on { *word | bit } else { *word & !bit };
        self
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
    #[inline]
    pub const fn satisfies(self, requires: Self, unless: Self) -> bool {
        let (mut word, mut wrong) = (0, 0);
        while word < WORDS {
            wrong |= requires.0[word] & !self.0[word] | unless.0[word] & self.0[word];
            word += 1;
        }
        wrong == 0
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
