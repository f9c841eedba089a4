//! Where spilled values go, and the registers that it takes to get them there.
//!
//! An SGPR goes to a lane of a VGPR that holds nothing else anywhere in the function, and a VGPR goes to scratch. So do
//! SGPRs when the lanes run out. Values whose lives do not overlap share a slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::limits::{Limits, Reserve};
use super::program::{PerValue, Position, Program, Value};
use super::state::{Assignment, Place};
use crate::forms::mir::Function;
use crate::target::{Bank, Interface, MemoryClass, Physical};

/// A function with fewer steps and moves than this is within reach of every branch.
const NEAR_STEPS: usize = 3000;

/// Where a spilled value is.
#[derive(Clone, Copy, Debug)]
pub enum Storage {
    Lane {
        vgpr: Physical,
        lane: u32,
    },
    /// At this offset from the frame's base.
    Scratch(u32),
}

#[derive(Debug, Default)]
pub struct Frame {
    /// The number of each spilled value's slot among those of its bank. Empty if nothing is spilled.
    pub slots: PerValue<u32>,
    pub slot_counts: [u32; 2],
    /// How many values are spilled, by bank.
    pub spills: [u32; 2],
    lane_vgprs: SmallVec<[Physical; 2]>,
    wave_size: u32,
    /// Where the slots of each bank begin in scratch.
    offsets: [u32; 2],
    bytes: u32,
    /// By bank: a register that carries a value from one slot to another, and one that breaks a cycle of moves.
    pub carriers: [Option<Physical>; 2],
    pub breakers: [Option<Physical>; 2],
    /// A pair that keeps exec while other lanes are on.
    pub exec_keeper: Option<Physical>,
    /// A pair for an offset too large for the instruction, and for SCC while that is computed.
    pub far_offset: Option<Physical>,
    /// The VGPRs of which a callable function overwrites inactive lanes, each with where it keeps them.
    pub whole_wave: SmallVec<[(Physical, u32); 2]>,
}

impl Frame {
    /// Fails with what the next sweep has to leave unused.
    pub fn new(
        function: &Function,
        program: &Program,
        limits: &Limits,
        assignment: &Assignment,
    ) -> Result<Self, Reserve> {
        let (interface, target) = (&function.interface, function.target);
        let mut frame = Self { wave_size: target.wave_size(), bytes: interface.frame_bytes, ..Self::default() };
        frame.number_slots(program, assignment);
        let [scalar_slots, vector_slots] = frame.slot_counts;
        let lane_vgprs = scalar_slots.div_ceil(frame.wave_size).min(Limits::most_lane_vgprs(limits.budget).into());
        let overflow = scalar_slots.saturating_sub(lane_vgprs * frame.wave_size);
        let is_vector_slot =
            |place: Place| matches!(place, Place::Slot(value) if program.values[value].bank == Bank::Vector);
        let fills_slots = vector_slots > 0 && assignment.moves.iter().any(|step| is_vector_slot(step.to));
        let by_instructions = assignment.waiting.overwritten;
        let whole_wave = match interface.convention.is_entry() {
            true => 0,
            false => by_instructions.count(Bank::Vector) + lane_vgprs + u32::from(overflow > 0),
        };
        let first = interface.frame_bytes.next_multiple_of(4);
        let dwords = whole_wave + vector_slots + overflow;
        if dwords > 0 {
            frame.offsets = [first + 4 * (whole_wave + vector_slots), first + 4 * whole_wave];
            frame.bytes = first + 4 * dwords;
        }

        let spare = limits.usable - assignment.used;
        let (mut pairs, mut vgprs) = (spare.windows(Bank::Scalar, 2), spare.of_bank(Bank::Vector));
        let (mut needed, mut is_short) = (Reserve { scratch: dwords > 0, ..Reserve::default() }, false);
        let mut take = |bank: Bank, wanted: bool| {
            let (count, supply): (_, &mut dyn Iterator<Item = Physical>) = match bank {
                Bank::Scalar => (&mut needed.sgpr_pairs, &mut pairs),
                Bank::Vector => (&mut needed.vgprs, &mut vgprs),
            };
            let register = if wanted { supply.next() } else { None };
            (*count, is_short) = (*count + u16::from(wanted), is_short || wanted && register.is_none());
            register
        };
        let pair = take(Bank::Scalar, !assignment.moves.is_empty());
        frame.lane_vgprs = (0..lane_vgprs).filter_map(|_| take(Bank::Vector, true)).collect();
        frame.breakers = [pair, take(Bank::Vector, fills_slots)];
        frame.carriers = [pair.map(|pair| pair.plus(1)), take(Bank::Vector, fills_slots || overflow > 0)];
        frame.exec_keeper = take(Bank::Scalar, whole_wave + overflow > 0);
        let reach = *target.offset_range(MemoryClass::Buffer).end() as u32;
        frame.far_offset = take(Bank::Scalar, dwords > 0 && frame.bytes - 4 > reach);
        // The printer makes a far branch through any pair that the function never mentions.
        let is_long = program.steps.len() + assignment.moves.len() > NEAR_STEPS || !interface.inline_asm.is_empty();
        take(Bank::Scalar, is_long && program.blocks.len() > 1);
        if is_short || needed.scratch && limits.scratch_descriptor.is_none() {
            return Err(needed);
        }
        let by_spills = frame.lane_vgprs.iter().copied().chain(frame.carriers[Bank::Vector as usize]);
        let overwritten = by_instructions.iter().chain(by_spills);
        frame.whole_wave = overwritten.zip((first..).step_by(4)).take(whole_wave as usize).collect();
        Ok(frame)
    }

    fn number_slots(&mut self, program: &Program, assignment: &Assignment) {
        let spilled = assignment.values.0.iter().enumerate().filter(|(_, whereabouts)| whereabouts.spilled);
        let life = |value: Value| {
            let info = &program.values[value];
            // The predecessors write a phi that is passed in its slot.
            let writers =
                if assignment.values[value].born.is_none() { program.graph.predecessors(info.block) } else { &[] };
            let ends = writers.iter().map(|writer| &program.blocks[writer.index()]);
            let (start, end) =
                ends.fold((info.start, info.end), |(start, end), it| (start.min(it.branch), end.max(it.leave)));
            (start, end, value)
        };
        let mut lives: Vec<(Position, Position, Value)> = spilled.map(|(index, _)| life(Value(index as u32))).collect();
        if lives.is_empty() {
            return;
        }
        lives.sort_unstable();
        self.slots = PerValue(vec![0; assignment.values.0.len()]);
        let mut taken: [BinaryHeap<Reverse<(Position, u32)>>; 2] = Default::default();
        for (start, end, value) in lives {
            let bank = program.values[value].bank as usize;
            let is_vacated = taken[bank].peek().is_some_and(|earliest| earliest.0.0 < start);
            let reused = if is_vacated { taken[bank].pop() } else { None };
            self.slots[value] = reused.map_or(self.slot_counts[bank], |Reverse((_, slot))| slot);
            self.slot_counts[bank] += u32::from(!is_vacated);
            self.spills[bank] += 1;
            taken[bank].push(Reverse((end, self.slots[value])));
        }
    }

    pub fn storage(&self, bank: Bank, slot: u32) -> Storage {
        let lanes = if bank == Bank::Scalar { self.lane_vgprs.len() as u32 * self.wave_size } else { 0 };
        match slot.checked_sub(lanes) {
            Some(slot) => Storage::Scratch(self.offsets[bank as usize] + 4 * slot),
            None => {
                Storage::Lane { vgpr: self.lane_vgprs[(slot / self.wave_size) as usize], lane: slot % self.wave_size }
            }
        }
    }

    pub fn publish(&self, interface: &mut Interface) {
        interface.frame_bytes = self.bytes;
        [interface.spilled_sgprs, interface.spilled_vgprs] = self.spills;
    }
}
