//! Which value is in which register, now and at earlier points of the sweep.
//!
//! A snapshot is a list of pages, and shares with the one before it every page in which nothing has changed. So taking
//! one, and comparing with one, costs as much as has changed, however many values are live.

use std::ops::Index;

use super::program::Value;
use super::set::RegisterSet;
use crate::target::Physical;

const PAGE: usize = 16;
const PAGES: usize = Physical::COUNT / PAGE;

/// The default is that of empty registers.
#[derive(Clone, Copy, Default)]
pub struct Snapshot {
    pages: [u32; PAGES],
}

pub struct Holders {
    values: [Value; Physical::COUNT],
    /// The latest snapshot, and a bit for each page that may have changed since.
    latest: Snapshot,
    changed: u32,
    /// Once there is a snapshot, the first is empty.
    pages: Vec<[Value; PAGE]>,
}

impl Index<Physical> for Holders {
    type Output = Value;

    #[inline]
    fn index(&self, register: Physical) -> &Value {
        &self.values[register.index()]
    }
}

impl Holders {
    /// With room for so many snapshots.
    pub fn new(snapshots: usize) -> Self {
        let mut pages = Vec::with_capacity(2 * snapshots);
        pages.extend((snapshots > 0).then_some([Value::UNDEFINED; PAGE]));
        Self { values: [Value::UNDEFINED; Physical::COUNT], latest: Snapshot::default(), changed: 0, pages }
    }

    #[inline]
    pub fn set(&mut self, register: Physical, value: Value) {
        self.values[register.index()] = value;
        self.changed |= 1 << (register.index() / PAGE);
    }

    pub fn snapshot(&mut self) -> Snapshot {
        for page in bits(std::mem::take(&mut self.changed)) {
            self.latest.pages[page] = self.pages.len() as u32;
            self.pages.push(self.values.as_chunks().0[page]);
        }
        self.latest
    }

    /// Notes that the registers hold again what they did then.
    pub fn agree_with(&mut self, snapshot: &Snapshot) {
        (self.latest, self.changed) = (*snapshot, 0);
    }

    #[inline]
    pub fn at(&self, snapshot: &Snapshot, register: Physical) -> Value {
        self.pages[snapshot.pages[register.index() / PAGE] as usize][register.index() % PAGE]
    }

    /// The registers that held something else then.
    pub fn differing(&self, snapshot: &Snapshot) -> RegisterSet {
        let mut differing = RegisterSet::EMPTY;
        for page in bits(self.changed | unequal(&self.latest.pages, &snapshot.pages)) {
            let then = &self.pages[snapshot.pages[page] as usize];
            differing.insert_group(page, unequal(&self.values.as_chunks().0[page], then) as u16);
        }
        differing
    }
}

/// A bit for each place at which the two differ.
#[inline]
fn unequal<T: PartialEq, const N: usize>(one: &[T; N], other: &[T; N]) -> u32 {
    (0..N).fold(0, |bits, index| bits | if one[index] == other[index] { 0 } else { 1 << index })
}

#[inline]
fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
