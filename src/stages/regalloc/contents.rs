//! Which value is in which register, now and at earlier points of the sweep.
//!
//! A snapshot is a list of pages, and shares with the one before it every page in which nothing has changed. So taking
//! one, and comparing with one, costs as much as has changed, however many values are live.

use std::ops::Index;

use super::program::DwordValue;
use super::set::RegisterSet;
use crate::target::{Bank, PerBank, Physical};

/// The registers in a page, and the pages in a bank. A `u16` has a bit for each of either.
const PAGE: usize = 16;
const BANK_PAGES: usize = Bank::SPAN as usize / PAGE;

/// The default is that of empty registers.
#[derive(Clone, Copy, Default)]
pub struct Snapshot {
    /// Indices into [`RegisterContents::pages`].
    pages: PerBank<[u32; BANK_PAGES]>,
}

pub struct RegisterContents {
    values: [DwordValue; Physical::COUNT],
    /// The latest snapshot, and a bit for each page that may have changed since.
    latest: Snapshot,
    changed: PerBank<u16>,
    /// Once there is a snapshot, the first is empty.
    pages: Vec<[DwordValue; PAGE]>,
}

impl Index<Physical> for RegisterContents {
    type Output = DwordValue;

    #[inline]
    fn index(&self, register: Physical) -> &DwordValue {
        &self.values[register.index()]
    }
}

impl RegisterContents {
    /// With room for so many snapshots.
    pub fn new(snapshots: usize) -> Self {
        let mut pages = Vec::with_capacity(2 * snapshots);
        if snapshots > 0 {
            pages.push([DwordValue::UNDEFINED; PAGE]);
        }
        Self {
            values: [DwordValue::UNDEFINED; Physical::COUNT],
            latest: Snapshot::default(),
            changed: PerBank::default(),
            pages,
        }
    }

    #[inline]
    pub fn set(&mut self, register: Physical, value: DwordValue) {
        self.values[register.index()] = value;
        self.changed[register.bank()] |= 1 << page_of(register);
    }

    pub fn snapshot(&mut self) -> Snapshot {
        for bank in Bank::ALL {
            for page in bits(std::mem::take(&mut self.changed[bank])) {
                self.latest.pages[bank][page] = self.pages.len() as u32;
                self.pages.push(self.values.as_chunks().0[page_number(bank, page)]);
            }
        }
        self.latest
    }

    /// Notes that the registers hold again what they did then.
    pub fn agree_with(&mut self, snapshot: &Snapshot) {
        self.latest = *snapshot;
        self.changed = PerBank::default();
    }

    #[inline]
    pub fn at(&self, snapshot: &Snapshot, register: Physical) -> DwordValue {
        let page = snapshot.pages[register.bank()][page_of(register)];
        self.pages[page as usize][register.index() % PAGE]
    }

    /// The registers that held something else then.
    pub fn differing(&self, snapshot: &Snapshot) -> RegisterSet {
        let mut differing = RegisterSet::EMPTY;
        for bank in Bank::ALL {
            for page in bits(self.changed[bank] | unequal(&self.latest.pages[bank], &snapshot.pages[bank])) {
                let number = page_number(bank, page);
                let then = &self.pages[snapshot.pages[bank][page] as usize];
                differing.insert_group(number, unequal(&self.values.as_chunks().0[number], then));
            }
        }
        differing
    }
}

/// Which of its bank's pages a register is in.
#[inline]
fn page_of(register: Physical) -> usize {
    usize::from(register.number()) / PAGE
}

/// The number of a bank's page among those of all banks.
#[inline]
fn page_number(bank: Bank, page: usize) -> usize {
    bank as usize * BANK_PAGES + page
}

/// Bit n is set if the two differ at index n.
#[inline]
fn unequal<T: PartialEq>(one: &[T; 16], other: &[T; 16]) -> u16 {
    (0..16).fold(0, |bits, index| bits | if one[index] == other[index] { 0 } else { 1 << index })
}

/// The indices of the bits that are set, lowest first.
#[inline]
fn bits(mut word: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
