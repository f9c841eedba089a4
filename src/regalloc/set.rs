//! A set of physical registers.

use std::ops::{BitAnd, BitOr, Sub};
use std::sync::LazyLock;

use crate::target::{Bank, Convention, Physical, RegisterClass};

const WORDS: usize = Physical::COUNT / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// The first `count` registers of a bank.
    pub fn below(bank: Bank, count: u16) -> Self {
        let mut set = Self::EMPTY;
        for (index, word) in set.0[Self::first_word(bank)..][..WORDS / 2].iter_mut().enumerate() {
            let bits = u32::from(count).saturating_sub(64 * index as u32);
            *word = 1u64.checked_shl(bits).map_or(u64::MAX, |bit| bit - 1);
        }
        set
    }

    /// The registers that a function of this convention leaves as it found them.
    pub fn preserved(convention: Convention) -> Self {
        static SETS: LazyLock<[RegisterSet; 2]> = LazyLock::new(|| {
            let of = |convention: Convention| RegisterSet::ALL.iter().filter(|&it| convention.preserves(it)).collect();
            [of(Convention::Callable), of(Convention::GraphicsCallable)]
        });
        if convention.is_entry() { Self::EMPTY } else { SETS[usize::from(convention == Convention::GraphicsCallable)] }
    }

    fn first_word(bank: Bank) -> usize {
        if bank == Bank::Vector { WORDS / 2 } else { 0 }
    }

    #[inline]
    pub fn contains(&self, register: Physical) -> bool {
        self.0.get(register.index() / 64).is_some_and(|word| word >> (register.0 % 64) & 1 != 0)
    }

    #[inline]
    pub fn contains_all(&self, first: Physical, dwords: u8) -> bool {
        cells(first, dwords).all(|cell| self.contains(cell))
    }

    #[inline]
    pub fn contains_any(&self, first: Physical, dwords: u8) -> bool {
        cells(first, dwords).any(|cell| self.contains(cell))
    }

    #[inline]
    pub fn insert(&mut self, register: Physical) {
        self.0[register.index() / 64] |= 1 << (register.0 % 64);
    }

    #[inline]
    pub fn insert_all(&mut self, first: Physical, dwords: u8) {
        cells(first, dwords).for_each(|cell| self.insert(cell));
    }

    #[inline]
    pub fn remove(&mut self, register: Physical) {
        self.0[register.index() / 64] &= !(1 << (register.0 % 64));
    }

    #[inline]
    pub fn remove_all(&mut self, first: Physical, dwords: u8) {
        cells(first, dwords).for_each(|cell| self.remove(cell));
    }

    pub fn count(&self, bank: Bank) -> u32 {
        self.0[Self::first_word(bank)..][..WORDS / 2].iter().map(|word| word.count_ones()).sum()
    }

    /// The first registers of the tuples that the set has room for.
    pub fn windows(&self, bank: Bank, dwords: u8) -> impl Iterator<Item = Physical> {
        let alignment = RegisterClass::new(bank, dwords).alignment();
        self.of_bank(bank).filter(move |&first| first.0 % alignment == 0 && self.contains_all(first, dwords))
    }

    /// The members, in three sets: those that no aligned pair of members holds, those in such a pair but in no aligned
    /// four, and the rest. The registers of `padding` count as members for that.
    #[inline]
    pub fn by_block_size(&self, padding: &Self) -> [Self; 3] {
        let mut sets = [Self::EMPTY; 3];
        for index in (0..WORDS).filter(|&index| self.0[index] != 0) {
            [sets[0].0[index], sets[1].0[index], sets[2].0[index]] =
                split_by_block_size(self.0[index], padding.0[index]);
        }
        sets
    }

    /// The lowest member of a bank in the first of those sets that has any.
    #[inline]
    pub fn smallest_gap(&self, bank: Bank, padding: &Self) -> Option<Physical> {
        let mut found = None;
        for index in (Self::first_word(bank)..Self::first_word(bank) + WORDS / 2).filter(|&index| self.0[index] != 0) {
            let sets = split_by_block_size(self.0[index], padding.0[index]);
            let size = sets.iter().position(|&word| word != 0)?;
            if found.is_none_or(|(smallest, _)| size < smallest) {
                found = Some((size, Physical(64 * index as u16 + sets[size].trailing_zeros() as u16)));
            }
        }
        found.map(|(_, register)| register)
    }

    /// Lowest first.
    #[inline]
    pub fn iter(&self) -> Members<'_> {
        Members { words: &self.0, index: 0, rest: self.0[0] }
    }

    #[inline]
    pub fn of_bank(&self, bank: Bank) -> Members<'_> {
        let index = Self::first_word(bank);
        Members { words: &self.0[..index + WORDS / 2], index, rest: self.0[index] }
    }
}

#[inline]
fn split_by_block_size(word: u64, padding: u64) -> [u64; 3] {
    let pairs = (word | padding) & ((word | padding) >> 1) & 0x5555_5555_5555_5555;
    let fours = pairs & (pairs >> 2) & 0x1111_1111_1111_1111;
    [word & !(3 * pairs), word & (3 * pairs) & !(15 * fours), word & (15 * fours)]
}

/// The registers of a tuple.
#[inline]
pub fn cells(first: Physical, dwords: u8) -> impl Iterator<Item = Physical> {
    (first.0..first.0 + u16::from(dwords)).map(Physical)
}

pub struct Members<'a> {
    words: &'a [u64],
    index: usize,
    rest: u64,
}

impl Iterator for Members<'_> {
    type Item = Physical;

    #[inline]
    fn next(&mut self) -> Option<Physical> {
        while self.rest == 0 {
            self.index += 1;
            self.rest = *self.words.get(self.index)?;
        }
        let bit = self.rest.trailing_zeros();
        self.rest &= self.rest - 1;
        Some(Physical(64 * self.index as u16 + bit as u16))
    }
}

impl FromIterator<Physical> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = Physical>>(registers: I) -> Self {
        let mut set = Self::EMPTY;
        registers.into_iter().for_each(|register| set.insert(register));
        set
    }
}

macro_rules! word_by_word {
    ($name:ident, $method:ident, $combine:expr) => {
        impl $name for RegisterSet {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for (word, other) in self.0.iter_mut().zip(other.0) {
                    *word = $combine(*word, other);
                }
                self
            }
        }
    };
}

word_by_word!(BitAnd, bitand, |first, second| first & second);
word_by_word!(BitOr, bitor, |first, second| first | second);
word_by_word!(Sub, sub, |first: u64, second: u64| first & !second);
