//! Where spilled values go, and the registers that it takes to get them there.
//!
//! An SGPR goes to a lane of a VGPR that holds nothing else anywhere in the function, and a VGPR to an unused AGPR. Each
//! goes to scratch when those run out, and so does an AGPR, by way of a VGPR. Values whose live ranges do not overlap share a slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::limits::{Limits, Reserve, temporary_class};
use super::program::{DwordValue, PerValue, Position, Program};
use super::set::RegisterSet;
use super::state::{Assignment, Move, MoveOperand};
use crate::forms::mir::Function;
use crate::target::{Bank, Interface, MemoryClass, PerBank, Physical, RegisterFile, STACK_ALIGN_BYTES, StackUse};

/// A function with fewer steps and moves than this is within reach of every branch.
const NEAR_STEPS: usize = 3000;

/// Where a spilled value is.
#[derive(Clone, Copy, Debug)]
pub enum Storage {
    Lane {
        vgpr: Physical,
        lane: u32,
    },
    Parked(Physical),
    /// At this offset from the frame's base.
    Scratch(u32),
}

#[derive(Debug, Default)]
pub struct Frame {
    /// The number of each spilled value's slot among those of its bank. Empty if nothing is spilled.
    pub slots: PerValue<u32>,
    pub slot_counts: PerBank<u32>,
    /// How many values are spilled, by bank.
    pub spills: PerBank<u32>,
    lane_vgprs: SmallVec<[Physical; 2]>,
    /// The AGPRs that are the first slots of VGPRs.
    parking: Vec<Physical>,
    wave_size: u32,
    /// Where the slots of each bank begin in scratch.
    offsets: PerBank<u32>,
    pub bytes: u32,
    /// The stack pointer is set to the end of the frame.
    pub moves_stack: bool,
    /// The registers that are put back for the caller, each with its slot.
    pub saved: Vec<(Physical, u32)>,
    /// By bank: a register that carries a value from one slot to another, and one that breaks a cycle of moves.
    pub carriers: PerBank<Option<Physical>>,
    pub breakers: PerBank<Option<Physical>>,
    /// A pair that keeps exec while other lanes are on.
    pub exec_keeper: Option<Physical>,
    /// A pair for an offset too large for the instruction, and for SCC while that is computed.
    pub far_offset: Option<Physical>,
    /// The VGPRs of which a callable function overwrites inactive lanes, each with where it keeps them.
    pub whole_wave: SmallVec<[(Physical, u32); 2]>,
}

/// Hands out the registers that the sweep has left unused, and counts what is asked for.
struct Temporaries {
    file: &'static RegisterFile,
    unused: RegisterSet,
    needed: PerBank<u16>,
    is_short: bool,
}

impl Temporaries {
    fn take_if(&mut self, is_wanted: bool, bank: Bank) -> Option<Physical> {
        if !is_wanted {
            return None;
        }
        let class = temporary_class(bank);
        let first = self.unused.windows(self.file, class).next();
        self.needed[bank] += 1;
        match first {
            Some(first) => self.unused.remove_all(first, class.dwords),
            None => self.is_short = true,
        }
        first
    }
}

impl Frame {
    /// Fails with what the next sweep has to leave unused.
    pub fn new(
        function: &Function,
        program: &Program,
        limits: &Limits,
        assignment: &Assignment,
    ) -> Result<Self, Reserve> {
        let interface = &function.interface;
        let target = function.target;
        let mut frame = Self { wave_size: target.wave_size(), bytes: interface.frame_bytes, ..Self::default() };
        frame.number_slots(program, assignment);
        let by_instructions = assignment.inactive.overwritten;
        if !interface.convention.is_entry() {
            for register in (super::calls::saved_registers(function, program, assignment) - by_instructions).iter() {
                frame.saved.push((register, frame.slot_counts[register.bank()]));
                frame.slot_counts[register.bank()] += 1;
            }
        }
        let has_calls = !program.calls.is_empty();
        let scalar_slots = frame.slot_counts[Bank::Scalar];
        let lasting = (limits.usable & limits.survivors) - program.named;
        let most_lane_vgprs = u32::from(Limits::most_lane_vgprs(limits.budget));
        let most_lane_vgprs =
            if has_calls { most_lane_vgprs.min(lasting.count(Bank::Vector)) } else { most_lane_vgprs };
        let lane_vgprs = scalar_slots.div_ceil(frame.wave_size).min(most_lane_vgprs);
        let overflow = scalar_slots.saturating_sub(lane_vgprs * frame.wave_size);
        let saves_agprs = by_instructions.extent(Bank::Accumulator, u32::MAX) > 0;
        let whole_wave = match interface.convention.is_entry() {
            true => 0,
            false => by_instructions.iter().count() as u32 + lane_vgprs + u32::from(overflow > 0 || saves_agprs),
        };
        let mut unused = limits.usable - assignment.used;
        // In a callable function such a VGPR is saved whole, so it need not be among the saved ones.
        if has_calls {
            frame.lane_vgprs = (unused & lasting).of_bank(Bank::Vector).take(lane_vgprs as usize).collect();
            frame.lane_vgprs.iter().for_each(|&register| unused.remove(register));
        }
        let unused = unused - limits.callee_saved;
        if frame.slot_counts[Bank::Vector] > 0 && !has_calls {
            let agprs = unused.iter().filter(|register| register.bank() == Bank::Accumulator);
            frame.parking = agprs.take(frame.slot_counts[Bank::Vector] as usize).collect();
        }
        let first = interface.frame_bytes.next_multiple_of(4);
        let has_scratch = frame.lay_out_scratch(first, whole_wave, overflow);

        let mut temporaries = Temporaries { file: limits.file, unused, needed: PerBank::default(), is_short: false };
        let pair = temporaries.take_if(!assignment.moves.is_empty(), Bank::Scalar);
        frame.breakers[Bank::Scalar] = pair;
        frame.carriers[Bank::Scalar] = pair.map(|pair| pair.plus(1));
        if !has_calls {
            frame.lane_vgprs = (0..lane_vgprs).filter_map(|_| temporaries.take_if(true, Bank::Vector)).collect();
        }
        let fills_slot =
            |it: &Move| matches!(it.to, MoveOperand::SpillSlot(value) if program.values[value].bank == Bank::Vector);
        let fills_slots = frame.slot_counts[Bank::Vector] > 0 && assignment.moves.iter().any(fills_slot);
        // An SGPR reaches scratch through a VGPR, and an AGPR reaches anything so.
        let breaker = temporaries.take_if(fills_slots || program.has_accumulators, Bank::Vector);
        let carrier = temporaries.take_if(fills_slots || overflow > 0 || program.has_accumulators, Bank::Vector);
        for bank in Bank::per_lane() {
            (frame.breakers[bank], frame.carriers[bank]) = (breaker, carrier);
        }
        frame.exec_keeper = temporaries.take_if(whole_wave + overflow > 0, Bank::Scalar);
        let reach = *target.offset_range(target.scratch_class()).end() as u32;
        let reaches_scratch = limits.scratch_descriptor.is_some() || target.scratch_class() == MemoryClass::Scratch;
        frame.far_offset = temporaries.take_if(has_scratch && frame.bytes - 4 > reach, Bank::Scalar);
        // The layout stage makes a far branch through any pair that the function never mentions.
        let is_long = program.steps.len() + assignment.moves.len() > NEAR_STEPS || !interface.inline_asm.is_empty();
        temporaries.take_if(is_long && program.blocks.len() > 1, Bank::Scalar);
        if temporaries.is_short || frame.lane_vgprs.len() < lane_vgprs as usize || has_scratch && !reaches_scratch {
            let surviving_vgprs = if has_calls { lane_vgprs as u16 } else { 0 };
            return Err(Reserve { scratch: has_scratch, temporaries: temporaries.needed, surviving_vgprs });
        }
        frame.moves_stack = interface.stack > StackUse::FrameOnly;
        if frame.moves_stack {
            frame.bytes = frame.bytes.next_multiple_of(STACK_ALIGN_BYTES);
        }
        // The AGPRs come last, since they pass through the carrier.
        let carrier = frame.carriers[Bank::Vector].filter(|_| overflow > 0 || saves_agprs);
        let in_bank = |bank| by_instructions.iter().filter(move |register| register.bank() == bank);
        let by_spills = frame.lane_vgprs.iter().copied().chain(carrier);
        let overwritten = in_bank(Bank::Vector).chain(by_spills).chain(in_bank(Bank::Accumulator));
        frame.whole_wave = overwritten.zip((first..).step_by(4)).take(whole_wave as usize).collect();
        Ok(frame)
    }

    /// From `first` on come the VGPRs that are saved whole, the slots of each per-lane bank, and the `overflow` SGPRs
    /// that have no lane. Tells whether there are any.
    fn lay_out_scratch(&mut self, first: u32, whole_wave: u32, overflow: u32) -> bool {
        let mut end = first + 4 * whole_wave;
        for bank in Bank::per_lane() {
            self.offsets[bank] = end;
            end += 4 * (self.slot_counts[bank] - if bank == Bank::Vector { self.parking.len() as u32 } else { 0 });
        }
        self.offsets[Bank::Scalar] = end;
        end += 4 * overflow;
        if end > first {
            self.bytes = end;
        }
        end > first
    }

    fn number_slots(&mut self, program: &Program, assignment: &Assignment) {
        let spilled = assignment.values.0.iter().enumerate().filter(|(_, assigned)| assigned.spilled);
        let live_range = |value: DwordValue| {
            let info = &program.values[value];
            // The predecessors write a phi that is passed in its slot.
            let writers = if assignment.values[value].defined_in.is_none() {
                program.graph.predecessors(info.block)
            } else {
                &[]
            };
            let ends = writers.iter().map(|writer| &program.blocks[writer.index()]);
            let (start, end) =
                ends.fold((info.start, info.end), |(start, end), it| (start.min(it.branch), end.max(it.leave)));
            (start, end, value)
        };
        let mut ranges: Vec<(Position, Position, DwordValue)> =
            spilled.map(|(index, _)| live_range(DwordValue(index as u32))).collect();
        if ranges.is_empty() {
            return;
        }
        ranges.sort_unstable();
        self.slots = PerValue(vec![0; assignment.values.0.len()]);
        let mut taken: PerBank<BinaryHeap<Reverse<(Position, u32)>>> = Default::default();
        for (start, end, value) in ranges {
            let bank = program.values[value].bank;
            let is_vacated = taken[bank].peek().is_some_and(|earliest| earliest.0.0 < start);
            let reused = if is_vacated { taken[bank].pop() } else { None };
            self.slots[value] = reused.map_or(self.slot_counts[bank], |Reverse((_, slot))| slot);
            self.slot_counts[bank] += u32::from(!is_vacated);
            self.spills[bank] += 1;
            taken[bank].push(Reverse((end, self.slots[value])));
        }
    }

    pub fn storage(&self, bank: Bank, slot: u32) -> Storage {
        let in_registers = match bank {
            Bank::Scalar => self.lane_vgprs.len() as u32 * self.wave_size,
            Bank::Vector => self.parking.len() as u32,
            Bank::Accumulator => 0,
        };
        match slot.checked_sub(in_registers) {
            Some(slot) => Storage::Scratch(self.offsets[bank] + 4 * slot),
            None if bank == Bank::Vector => Storage::Parked(self.parking[slot as usize]),
            None => {
                Storage::Lane { vgpr: self.lane_vgprs[(slot / self.wave_size) as usize], lane: slot % self.wave_size }
            }
        }
    }

    pub fn publish(&self, interface: &mut Interface) {
        interface.frame_bytes = self.bytes;
        interface.spilled_sgprs = self.spills[Bank::Scalar];
        interface.spilled_vgprs = Bank::per_lane().map(|bank| self.spills[bank]).sum();
    }
}
