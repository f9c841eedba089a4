//! A set of physical registers.
//!
//! Bit `n % 64` of word `n / 64` stands for `Physical(n)`. Each bank has four words, and the AGPRs follow these:
//!
//! ```text
//! word   0         1                      2, 3            4         5          6           7
//!        s0..s63   s64..s105, vcc, exec   named sources   v0..v63   v64..v127  v128..v191  v192..v255
//! ```

use std::ops::{BitAnd, BitOr, Sub};
use std::sync::LazyLock;

use crate::target::{Bank, Convention, Physical, RegisterClass, RegisterFile};

const WORDS: usize = Physical::COUNT / 64;
const BANK_WORDS: usize = Bank::SPAN as usize / 64;
/// The lowest bit of each aligned pair of bits, and of each aligned four.
const PAIR_STARTS: u64 = 0x5555_5555_5555_5555;
const FOUR_STARTS: u64 = 0x1111_1111_1111_1111;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// The first `count` registers of a bank.
    pub fn below(bank: Bank, count: u16) -> Self {
        let mut set = Self::EMPTY;
        for (index, word) in set.0[Self::first_word(bank)..][..BANK_WORDS].iter_mut().enumerate() {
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

    #[inline]
    fn first_word(bank: Bank) -> usize {
        bank as usize * BANK_WORDS
    }

    #[inline]
    pub fn contains(&self, register: Physical) -> bool {
        self.0.get(register.index() / 64).is_some_and(|word| word >> (register.0 % 64) & 1 != 0)
    }

    /// The word that holds all of a tuple, and the tuple's bits. `None` for the few that reach the end of a word.
    #[inline]
    fn locate(first: Physical, dwords: u8) -> Option<(usize, u64)> {
        let index = first.index() / 64;
        let shift = first.0 % 64;
        (index < WORDS && shift + u16::from(dwords) < 64).then(|| (index, ((1 << dwords) - 1) << shift))
    }

    #[cold]
    fn count_among(&self, first: Physical, dwords: u8) -> usize {
        cells(first, dwords).filter(|&cell| self.contains(cell)).count()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn contains_all(&self, first: Physical, dwords: u8) -> bool {
        match Self::locate(first, dwords) {
            Some((index, bits)) => bits & !self.0[index] == 0,
            None => self.count_among(first, dwords) == usize::from(dwords),
        }
    }

    #[inline]
    pub fn contains_any(&self, first: Physical, dwords: u8) -> bool {
        match Self::locate(first, dwords) {
            Some((index, bits)) => bits & self.0[index] != 0,
            None => self.count_among(first, dwords) > 0,
        }
    }

    #[inline]
    pub fn insert(&mut self, register: Physical) {
        self.0[register.index() / 64] |= 1 << (register.0 % 64);
    }

    #[inline]
    pub fn insert_all(&mut self, first: Physical, dwords: u8) {
        match Self::locate(first, dwords) {
            Some((index, bits)) => self.0[index] |= bits,
            None => self.insert_each(first, dwords),
        }
    }

    #[cold]
    fn insert_each(&mut self, first: Physical, dwords: u8) {
        cells(first, dwords).for_each(|cell| self.insert(cell));
    }

    /// Adds those of the 16 registers from `16 * group` on whose bits are set.
    #[inline]
    pub fn insert_group(&mut self, group: usize, bits: u16) {
        self.0[group / 4] |= u64::from(bits) << (16 * (group % 4));
    }

    #[inline]
    pub fn remove(&mut self, register: Physical) {
        self.0[register.index() / 64] &= !(1 << (register.0 % 64));
    }

    #[inline]
    pub fn remove_all(&mut self, first: Physical, dwords: u8) {
        match Self::locate(first, dwords) {
            Some((index, bits)) => self.0[index] &= !bits,
            None => cells(first, dwords).for_each(|cell| self.remove(cell)),
        }
    }

    pub fn count(&self, bank: Bank) -> u32 {
        self.0[Self::first_word(bank)..][..BANK_WORDS].iter().map(|word| word.count_ones()).sum()
    }

    /// The first registers of the tuples that the set has room for.
    pub fn windows(&self, file: &RegisterFile, class: RegisterClass) -> impl Iterator<Item = Physical> {
        let fits = move |&first: &Physical| file.is_aligned(class, first) && self.contains_all(first, class.dwords);
        self.of_bank(class.bank).filter(fits)
    }

    /// The first member of a bank that `accepts` takes, with the smallest gaps first: the members that no aligned pair
    /// of members holds, then those in such a pair but in no aligned four, then the rest. The registers of `padding`
    /// count as members for that. Gaps of less than `size` are left out.
    #[inline]
    pub fn find_by_gap(
        &self,
        bank: Bank,
        padding: &Self,
        size: u8,
        mut accepts: impl FnMut(Physical) -> bool,
    ) -> Option<Physical> {
        let words = self.words_of(bank);
        let padding = padding.words_of(bank);
        let count = words.iter().rposition(|&word| word != 0)? + 1;
        for tier in size.ilog2() as usize..3 {
            for index in 0..count {
                let mut rest = split_by_block_size(words[index], padding[index])[tier];
                while rest != 0 {
                    let register = lowest_member(bank, index, rest);
                    if accepts(register) {
                        return Some(register);
                    }
                    rest = without_lowest(rest);
                }
            }
        }
        None
    }

    /// What [`Self::find_by_gap`] finds first among the members that `open` has and `hinted` has not.
    #[inline]
    pub fn smallest_gap(&self, bank: Bank, open: &Self, hinted: &Self, padding: &Self) -> Option<Physical> {
        let [words, open, hinted, padding] =
            [self.words_of(bank), open.words_of(bank), hinted.words_of(bank), padding.words_of(bank)];
        let lowest = |index: usize, word: u64| Some(lowest_member(bank, index, word));
        let mut in_pair = None;
        let mut in_four = None;
        for index in 0..BANK_WORDS {
            match words[index] & open[index] & !hinted[index] {
                0 => {}
                word => match split_by_block_size(word, padding[index]) {
                    [0, 0, fours] => in_four = in_four.or(lowest(index, fours)),
                    [0, pairs, _] => in_pair = in_pair.or(lowest(index, pairs)),
                    [singles, ..] => return lowest(index, singles),
                },
            }
        }
        in_pair.or(in_four)
    }

    #[inline]
    fn words_of(&self, bank: Bank) -> &[u64; BANK_WORDS] {
        &self.0.as_chunks().0[bank as usize]
    }

    /// How many registers of a bank it takes to hold its lowest `count` members, or all if there are fewer.
    pub fn extent(&self, bank: Bank, mut count: u32) -> u16 {
        let mut extent = 0;
        for (index, &word) in (0..).zip(self.words_of(bank)).filter(|(_, word)| **word != 0) {
            if count < word.count_ones() {
                let rest = (1..count).fold(word, |rest, _| without_lowest(rest));
                return if count == 0 { extent } else { 64 * index + rest.trailing_zeros() as u16 + 1 };
            }
            extent = 64 * index + word.ilog2() as u16 + 1;
            count -= word.count_ones();
        }
        extent
    }

    /// The members that have a dword for each lane.
    pub fn per_lane(self) -> Self {
        Bank::per_lane().fold(Self::EMPTY, |set, bank| set | self & Self::below(bank, Bank::SPAN))
    }

    /// Lowest first.
    #[inline]
    pub fn iter(&self) -> Members<'_> {
        Members { words: &self.0, index: 0, rest: self.0[0] }
    }

    #[inline]
    pub fn of_bank(&self, bank: Bank) -> Members<'_> {
        let index = Self::first_word(bank);
        Members { words: &self.0[..index + BANK_WORDS], index, rest: self.0[index] }
    }
}

/// The register of the lowest bit that is set in a bank's word with this index.
#[inline]
fn lowest_member(bank: Bank, index: usize, word: u64) -> Physical {
    Physical::new(bank, 64 * index as u16 + word.trailing_zeros() as u16)
}

/// Clears the lowest bit that is set.
#[inline]
fn without_lowest(word: u64) -> u64 {
    word & (word - 1)
}

/// Sorts the bits of a word by the largest aligned block of set bits that holds each: one, two or four. The bits of
/// `padding` count as set, but are in no result.
///
/// ```text
/// word      1111 0011 0110
/// singles   0000 0000 0110    neighbours, but not an aligned pair
/// pairs     0000 0011 0000
/// fours     1111 0000 0000
/// ```
#[inline]
fn split_by_block_size(word: u64, padding: u64) -> [u64; 3] {
    let padded = word | padding;
    let pair_starts = padded & (padded >> 1) & PAIR_STARTS;
    let four_starts = pair_starts & (pair_starts >> 2) & FOUR_STARTS;
    // Multiplying spreads the first bit of each block over the whole block.
    let in_pairs = pair_starts * 0b11;
    let in_fours = four_starts * 0b1111;
    [word & !in_pairs, word & in_pairs & !in_fours, word & in_fours]
}

/// The registers of a tuple.
#[inline]
pub fn cells(first: Physical, dwords: u8) -> impl Iterator<Item = Physical> {
    (first.0..first.0 + u16::from(dwords)).map(Physical)
}

pub struct Members<'a> {
    words: &'a [u64],
    /// The current word, and those of its bits that have not been visited.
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
        self.rest = without_lowest(self.rest);
        Some(Physical(64 * self.index as u16 + bit as u16))
    }
}

impl FromIterator<Physical> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = Physical>>(registers: I) -> Self {
        let mut set = Self::EMPTY;
        for register in registers {
            set.insert(register);
        }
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
