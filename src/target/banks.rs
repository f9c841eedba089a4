//! The banks of the register file, a row for each.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    /// SGPRs, and the scalar registers with names of their own.
    Scalar,
    /// VGPRs. To ask whether a register has lanes, use [`Bank::is_per_lane`].
    Vector,
    /// AGPRs, which only matrix products compute with.
    Accumulator,
}

/// What holds of a bank on every GPU.
struct BankInfo {
    /// The letter before a register's number in assembly.
    letter: char,
    /// The word before a register's number in MIR.
    prefix: &'static str,
    is_per_lane: bool,
}

const BANKS: [BankInfo; Bank::COUNT] = [
    BankInfo { letter: 's', prefix: "sgpr", is_per_lane: false },
    BankInfo { letter: 'v', prefix: "vgpr", is_per_lane: true },
    BankInfo { letter: 'a', prefix: "agpr", is_per_lane: true },
];

impl Bank {
    pub const ALL: [Self; Self::COUNT] = [Self::Scalar, Self::Vector, Self::Accumulator];
    pub const COUNT: usize = 3;
    /// How many register numbers each bank has.
    pub const SPAN: u16 = 256;

    /// Whether a register holds a dword for each lane, rather than one for the whole wave.
    #[inline]
    pub const fn is_per_lane(self) -> bool {
        BANKS[self as usize].is_per_lane
    }

    /// The banks of which [`Self::is_per_lane`] holds.
    #[inline]
    pub fn per_lane() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|bank| bank.is_per_lane())
    }

    /// The `v` of `v7`.
    #[inline]
    pub const fn letter(self) -> char {
        BANKS[self as usize].letter
    }

    /// The `vgpr` of `$vgpr7`.
    pub const fn prefix(self) -> &'static str {
        BANKS[self as usize].prefix
    }
}

/// A table with an entry for each bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerBank<T>(pub [T; Bank::COUNT]);

impl<T> PerBank<T> {
    #[inline]
    pub fn from_fn(mut entry: impl FnMut(Bank) -> T) -> Self {
        Self(std::array::from_fn(|index| entry(Bank::ALL[index])))
    }
}

impl<T: Copy + Ord> PerBank<T> {
    /// The larger entry for each bank.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::from_fn(|bank| self[bank].max(other[bank]))
    }
}

impl<T> Index<Bank> for PerBank<T> {
    type Output = T;

    #[inline]
    fn index(&self, bank: Bank) -> &T {
        &self.0[bank as usize]
    }
}

impl<T> IndexMut<Bank> for PerBank<T> {
    #[inline]
    fn index_mut(&mut self, bank: Bank) -> &mut T {
        &mut self.0[bank as usize]
    }
}
