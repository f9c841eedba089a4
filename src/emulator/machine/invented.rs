//! The memory of a launch that invents its inputs.
//!
//! Invented indices collide all the time, and right compilations order such races differently. So a lane sees its own
//! stores at once, and those of other lanes only after a barrier.

use std::collections::BTreeMap;
use std::fmt;

use hashbrown::HashMap;

use crate::emulator::invention::Invention;
use crate::emulator::launch::Effects;

/// Each is an address space of its own, so that what the IR may take to be apart is apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    Global,
    Lds,
    Gds,
    /// One record of a buffer, by the fingerprint of its descriptor.
    Buffer {
        descriptor: u32,
        index: u32,
    },
    /// The channels of one texel.
    Texel {
        descriptor: u32,
        address: [u32; 5],
    },
}

/// Where a lane's access begins.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub space: Space,
    pub offset: u64,
    /// Its number in the workgroup. Without one, it is the wave that accesses memory.
    pub lane: Option<usize>,
}

impl Cell {
    fn byte(self, index: usize) -> (Space, u64) {
        let offset = self.offset.wrapping_add(index as u64);
        (self.space, if self.space == Space::Global { offset } else { offset & 0xffff_ffff })
    }
}

impl fmt::Display for Space {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Global => write!(formatter, "memory"),
            Self::Lds => write!(formatter, "LDS"),
            Self::Gds => write!(formatter, "GDS"),
            Self::Buffer { descriptor, index } => write!(formatter, "buffer {descriptor:08x}[{index}]"),
            Self::Texel { descriptor, address } => {
                let used = address.iter().rposition(|&part| part != 0).map_or(1, |last| last + 1);
                write!(formatter, "image {descriptor:08x}{:?}", &address[..used])
            }
        }
    }
}

pub struct InventedMemory {
    pub invention: Invention,
    /// Compilers lay out a kernel's LDS differently, so what it holds at first must not depend on the address.
    has_even_lds: bool,
    shared: HashMap<(Space, u64), u8>,
    own: BTreeMap<(usize, (Space, u64)), u8>,
    pub effects: Effects,
}

impl InventedMemory {
    pub fn new(invention: Invention, has_even_lds: bool) -> Self {
        Self { invention, has_even_lds, shared: HashMap::new(), own: BTreeMap::new(), effects: Effects::default() }
    }

    pub fn read(&self, cell: Cell, into: &mut [u8]) {
        for (index, byte) in into.iter_mut().enumerate() {
            let place @ (space, offset) = cell.byte(index);
            let stored = cell.lane.and_then(|lane| self.own.get(&(lane, place))).or_else(|| self.shared.get(&place));
            let dword = if space == Space::Lds && self.has_even_lds { 0 } else { offset / 4 };
            *byte = stored.copied().unwrap_or_else(|| (self.invention.word((space, dword)) >> (offset % 4 * 8)) as u8);
        }
    }

    pub fn write(&mut self, cell: Cell, bytes: &[u8]) {
        if cell.space != Space::Lds {
            self.effects.store(cell.space, cell.offset, cell.lane, bytes);
        }
        match cell.lane.filter(|_| cell.space != Space::Lds) {
            Some(lane) => self.own.extend((0..).zip(bytes).map(|(index, &byte)| ((lane, cell.byte(index)), byte))),
            None => self.give(cell, bytes),
        }
    }

    /// Puts bytes there for all lanes, which is no effect.
    pub fn give(&mut self, cell: Cell, bytes: &[u8]) {
        self.shared.extend((0..).zip(bytes).map(|(index, &byte)| (cell.byte(index), byte)));
    }

    /// At a barrier. Of the lanes that have stored to one byte, the last wins.
    pub fn share(&mut self) {
        self.shared.extend(std::mem::take(&mut self.own).into_iter().map(|((_, place), byte)| (place, byte)));
    }
}
