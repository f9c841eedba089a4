//! Buffer descriptors: how an index and an offset become an address, and which accesses are in range.

use super::invented::{Cell, Space};
use super::place::{Interleaving, LaneAddress};
use super::wave::Wave;
use crate::emulator::invention::fingerprint;
use crate::forms::machine_code::Instruction;
use crate::target::{Addressing, DataFormat, Feature, Field, NumberFormat, Target, TypedFormat};

/// The four dwords, the first lowest.
#[derive(Clone, Copy, Debug)]
pub struct BufferDescriptor(pub u128);

/// Which tests decide whether an access is in range. The first four are gfx10's `oob_select`.
#[derive(Clone, Copy)]
enum RangeCheck {
    IndexAndStride,
    Index,
    NotEmpty,
    Offset,
    /// The scalar offset counts too.
    WholeOffset,
}

impl BufferDescriptor {
    /// What a driver makes for a buffer of 32-bit floats: raw if the stride is zero, and else structured.
    pub fn new(address: u64, bytes: u32, stride: u16, target: Target) -> Self {
        let records = bytes / u32::from(stride.max(1));
        let format = DataFormat::uniform(32, 1)
            .and_then(|data| TypedFormat { data, number: NumberFormat::Float }.encode(target));
        let format = format.unwrap_or_default();
        let level = u32::from(!target.has(Feature::CompactFormats)) << 24;
        let last = match (target.has(Feature::UnifiedFormats), stride) {
            (true, 0) => format << 12 | level | 3 << 28,
            (true, _) => format << 12 | level | 1 << 28,
            (false, _) => (format / 16) << 12 | (format % 16) << 15,
        };
        let in_order = 4 | 5 << 3 | 6 << 6 | 7 << 9;
        Self(
            u128::from(address)
                | u128::from(stride) << 48
                | u128::from(records) << 64
                | u128::from(last | in_order) << 96,
        )
    }

    fn bits(self, first: u32, width: u32) -> u64 {
        (self.0 >> first) as u64 & ((1 << width) - 1)
    }

    pub(super) fn base(self) -> u64 {
        self.bits(0, 48)
    }

    fn stride(self) -> u64 {
        self.bits(48, 14)
    }

    fn records(self) -> u64 {
        self.bits(64, 32)
    }

    fn adds_lane(self) -> bool {
        self.bits(96 + 23, 1) != 0
    }

    /// The size as a scalar load sees it.
    pub(super) fn bytes(self) -> u64 {
        self.records() * self.stride().max(1)
    }

    /// The format, as an instruction would number it.
    pub(super) fn format(self, target: Target) -> u32 {
        let format = match target.has(Feature::UnifiedFormats) {
            true => self.bits(96 + 12, if target.has(Feature::CompactFormats) { 6 } else { 7 }),
            false => self.bits(96 + 15, 4) + 16 * self.bits(96 + 12, 3),
        };
        format as u32
    }

    /// For each component of a format load: 0 for zero, 1 for one, and 4 to 7 for a component in memory.
    pub(super) fn selectors(self) -> [usize; 4] {
        [0, 3, 6, 9].map(|first| self.bits(96 + first, 3) as usize)
    }

    fn is_bound(self, target: Target) -> bool {
        self.format(target) & if target.has(Feature::UnifiedFormats) { 0x7f } else { 0xf } != 0
    }

    /// The size of the elements that are interleaved, if any are.
    fn swizzled_bytes(self, target: Target) -> Option<u64> {
        if target.has(Feature::CompactFormats) {
            return Some(2 << self.bits(62, 2)).filter(|&bytes| bytes > 2);
        }
        let bytes = if target.has(Feature::ChosenSwizzleElement) { 2 << self.bits(96 + 19, 2) } else { 4 };
        (self.bits(63, 1) != 0).then_some(bytes)
    }

    fn range_check(self, has_index: bool, target: Target) -> RangeCheck {
        use RangeCheck::*;
        match self.stride() {
            _ if target.has(Feature::ChosenRangeCheck) => {
                [IndexAndStride, Index, NotEmpty, Offset][self.bits(96 + 28, 2) as usize]
            }
            0 => WholeOffset,
            _ if has_index => IndexAndStride,
            _ => Index,
        }
    }

    /// The same descriptor at another address.
    pub(super) fn with_base(self, base: u64) -> Self {
        Self(self.0 >> 48 << 48 | u128::from(base))
    }

    /// A record of the buffer, if the descriptor is invented.
    pub(super) fn space(self, index: u32) -> Space {
        Space::Buffer { descriptor: fingerprint((self.0 as u64, (self.0 >> 64) as u64)), index }
    }

    /// Where a lane's access goes in that case.
    pub(super) fn cell(self, wave: &Wave, instruction: &Instruction, addressing: Addressing, lane: usize) -> Cell {
        let (index, offset) = index_and_offset(wave.read(instruction.get(Field::Address), lane) as u64, addressing);
        let scalar_offset = u64::from(wave.dword(instruction.get(Field::ScalarOffset), 0, 0));
        let offset = (offset + scalar_offset).wrapping_add(instruction.immediate(Field::Offset)) & 0xffff_ffff;
        Cell { space: self.space(index.unwrap_or(0) as u32), offset, lane: Some(wave.work_item(lane)) }
    }

    /// Where a lane's access goes, and how many bytes from there on are in range.
    pub(super) fn locate(
        self,
        wave: &Wave,
        instruction: &Instruction,
        addressing: Addressing,
        lane: usize,
        target: Target,
    ) -> (LaneAddress, u64) {
        let address = wave.read(instruction.get(Field::Address), lane) as u64;
        let scalar_offset = u64::from(wave.dword(instruction.get(Field::ScalarOffset), 0, 0));
        let (base, immediate) = (self.base() + scalar_offset, instruction.immediate(Field::Offset));
        let scale = if target.has(Feature::ScaledStrides) { [1, 4, 8, 32][self.bits(96 + 18, 2) as usize] } else { 1 };
        let stride = self.stride() * scale;
        if addressing == Addressing::Addr64 {
            return (LaneAddress::Linear(address.wrapping_add(base + immediate)), u64::MAX);
        }
        let (index, offset) = index_and_offset(address, addressing);
        let record = index.unwrap_or(0) + if self.adds_lane() { lane as u64 } else { 0 };
        let wraps = !(self.adds_lane() && target.has(Feature::ScratchBaseRangeChecked));
        let offset = if wraps { offset.wrapping_add(immediate) & 0xffff_ffff } else { offset.wrapping_add(immediate) };
        let place = match self.swizzled_bytes(target) {
            None => LaneAddress::Linear(base + record * stride + offset),
            Some(element_bytes) => {
                let interleaving = Interleaving { record, stride, element_bytes, group: 8 << self.bits(96 + 21, 2) };
                LaneAddress::Swizzled { base, offset, interleaving }
            }
        };
        let all_if = |holds: bool| if holds { u64::MAX } else { 0 };
        let room = match self.range_check(index.is_some() || self.adds_lane(), target) {
            // A stray access to scratch is reported, where the hardware would drop it.
            _ if self.adds_lane() && self.records() == u64::from(u32::MAX) => u64::MAX,
            _ if !self.adds_lane() && !self.is_bound(target) => 0,
            RangeCheck::IndexAndStride => all_if(record < self.records()) & stride.saturating_sub(offset),
            RangeCheck::Index => all_if(record < self.records()),
            RangeCheck::NotEmpty => all_if(self.records() != 0),
            RangeCheck::Offset if target.has(Feature::CompactFormats) => {
                self.records().saturating_sub(offset + scalar_offset)
            }
            RangeCheck::Offset => self.records().saturating_sub(offset),
            RangeCheck::WholeOffset => self.records().saturating_sub(place.run_at(0).0 - self.base()),
        };
        (place, room)
    }
}

/// The parts of an instruction's address operand.
fn index_and_offset(address: u64, addressing: Addressing) -> (Option<u64>, u64) {
    match addressing {
        Addressing::Idxen => (Some(address), 0),
        Addressing::Bothen => (Some(address & 0xffff_ffff), address >> 32),
        _ => (None, address),
    }
}
