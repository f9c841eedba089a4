//! Where one lane's access goes, and the reading and writing of its bytes.

use std::ops::Range;

use super::Machine;
use super::invented::{Cell, Space};
use super::memory::{SCRATCH_ADDRESS, grow};
use super::wave::Wave;
use crate::emulator::Fallible;
use crate::target::Feature;

/// Records whose elements are interleaved, so that neighbouring records' copies of one element lie side by side.
#[derive(Clone, Copy, Debug)]
pub struct Interleaving {
    pub record: u64,
    pub stride: u64,
    pub element_bytes: u64,
    /// How many records are interleaved.
    pub group: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum LaneAddress {
    Lds(u64),
    Linear(u64),
    Swizzled { base: u64, offset: u64, interleaving: Interleaving },
    Invented(Cell),
}

#[derive(Clone, Copy, Debug)]
pub enum Writer {
    Store,
    Atomic,
}

impl LaneAddress {
    /// A lane's scratch, where the wave's begins at `base`.
    pub fn private(base: u64, offset: u64, lane: usize, wave: &Wave) -> Self {
        let interleaving = Interleaving { record: lane as u64, stride: 0, element_bytes: 4, group: wave.size as u64 };
        Self::Swizzled { base, offset, interleaving }
    }

    /// The address of a byte of the access, and how many bytes from there on are adjacent.
    pub fn run_at(self, byte: usize) -> (u64, usize) {
        match self {
            Self::Lds(address) | Self::Linear(address) | Self::Invented(Cell { offset: address, .. }) => {
                (address.wrapping_add(byte as u64), usize::MAX)
            }
            Self::Swizzled { base, offset, interleaving: Interleaving { record, stride, element_bytes, group } } => {
                let offset = offset.wrapping_add(byte as u64);
                let within = offset % element_bytes;
                let row = (record / group * stride).wrapping_add(offset - within).wrapping_mul(group);
                (
                    base.wrapping_add(row).wrapping_add(record % group * element_bytes + within),
                    (element_bytes - within) as usize,
                )
            }
        }
    }

    /// The runs of adjacent bytes: the address of each, and its part of the access.
    fn runs(self, bytes: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let (start, (address, length)) = (done, self.run_at(done));
            done += length.min(bytes - start);
            (start < bytes).then_some((address, start..done))
        })
    }

    pub fn is_lds(self) -> bool {
        matches!(self, Self::Lds(_) | Self::Invented(Cell { space: Space::Lds, .. }))
    }

    pub fn is_scratch(self) -> bool {
        let is_in_range = |address: u64| address.wrapping_sub(SCRATCH_ADDRESS) >> 33 == 0;
        matches!(self, Self::Linear(base) | Self::Swizzled { base, .. } if is_in_range(base))
    }
}

impl Machine<'_> {
    /// If the launch invents its inputs, that is all memory but the scratch and what the launch or the file gives.
    pub(super) fn or_invented(&self, place: LaneAddress, lane: Option<usize>) -> LaneAddress {
        let (space, offset) = match place {
            _ if self.invented.is_none() || place.is_scratch() => return place,
            LaneAddress::Lds(offset) => (Space::Lds, offset),
            LaneAddress::Linear(address) if !self.memory.is_given(address) => (Space::Global, address),
            _ => return place,
        };
        LaneAddress::Invented(Cell { space, offset, lane })
    }

    pub(super) fn check_alignment(&self, place: LaneAddress, bytes: usize) -> Fallible {
        let (allowed, most) = match place {
            LaneAddress::Invented(_) => return Ok(()),
            LaneAddress::Lds(_) => (Feature::UnalignedLdsAccess, 16),
            _ if place.is_scratch() => (Feature::UnalignedScratchAccess, 4),
            _ => (Feature::UnalignedGlobalAccess, 4),
        };
        let needed = bytes.next_power_of_two().min(most) as u64;
        if self.target.has(allowed) || place.run_at(0).0.is_multiple_of(needed) {
            return Ok(());
        }
        Err(format!("the access to {} is not aligned to {needed} bytes, as this target needs", self.describe(place)))
    }

    /// The bytes of LDS or scratch that a run lies in. `None` for global memory.
    fn on_chip<'m>(
        &'m mut self,
        wave: &'m mut Wave,
        place: LaneAddress,
        address: u64,
        bytes: usize,
    ) -> Fallible<Option<&'m mut [u8]>> {
        let is_lds = matches!(place, LaneAddress::Lds(_));
        let (start, declared, limit) = match place {
            LaneAddress::Lds(_) => (address, self.descriptor.lds_bytes, u64::from(self.descriptor.lds_bytes)),
            _ if place.is_scratch() => {
                let declared = self.descriptor.scratch_bytes;
                (
                    address.wrapping_sub(wave.scratch_address()),
                    declared,
                    u64::from(declared).next_multiple_of(4) * wave.size as u64,
                )
            }
            _ => return Ok(None),
        };
        if start.saturating_add(bytes as u64) > limit {
            return Err(if is_lds {
                format!("an access of {bytes} bytes at byte {start} of LDS is beyond the {declared} that are declared")
            } else {
                let offset = (start as i64).div_euclid(4 * wave.size as i64) * 4;
                format!("an access at byte {offset} of the lane's scratch is outside the {declared} that are declared")
            });
        }
        let memory = if is_lds { &mut self.lds } else { &mut wave.scratch };
        grow(memory, start as usize + bytes);
        Ok(Some(&mut memory[start as usize..][..bytes]))
    }

    pub(super) fn read(&mut self, wave: &mut Wave, place: LaneAddress, into: &mut [u8]) -> Fallible {
        if let (LaneAddress::Invented(cell), Some(memory)) = (place, &self.invented) {
            memory.read(cell, into);
            return Ok(());
        }
        for (address, part) in place.runs(into.len()) {
            match self.on_chip(wave, place, address, part.len())? {
                Some(memory) => into[part].copy_from_slice(memory),
                None => self.memory.read(address, &mut into[part])?,
            }
        }
        Ok(())
    }

    pub(super) fn write(
        &mut self,
        wave: &mut Wave,
        lane: usize,
        place: LaneAddress,
        writer: Writer,
        bytes: &[u8],
    ) -> Fallible {
        for (address, part) in place.runs(bytes.len()) {
            if let (LaneAddress::Invented(cell), Some(memory)) = (place, &mut self.invented) {
                memory.write(cell, bytes);
                continue;
            }
            match self.on_chip(wave, place, address, part.len())? {
                Some(memory) => memory.copy_from_slice(&bytes[part]),
                None => {
                    match writer {
                        Writer::Store => self.scalar_cache.note_store(address, part.len()),
                        Writer::Atomic => self.scalar_cache.note_atomic(wave, address, part.len()),
                    }
                    self.memory.write(address, &bytes[part.clone()])?;
                    if let Some(memory) = &mut self.invented {
                        let (name, offset) = self.memory.name_and_offset(address);
                        memory.effects.store(name, offset, Some(wave.work_item(lane)), &bytes[part]);
                    }
                }
            }
        }
        let name = (self.trace.is_some() && !bytes.is_empty()).then(|| self.describe(place));
        if let Some((trace, name)) = self.trace.as_mut().zip(name) {
            trace.store(&name, bytes);
        }
        Ok(())
    }

    fn describe(&self, place: LaneAddress) -> String {
        match place {
            LaneAddress::Lds(address) => format!("LDS + {address}"),
            LaneAddress::Invented(cell) => format!("{} + {:#x}", cell.space, cell.offset),
            LaneAddress::Swizzled { offset, .. } if place.is_scratch() => format!("scratch + {offset}"),
            _ => self.memory.describe(place.run_at(0).0),
        }
    }
}
