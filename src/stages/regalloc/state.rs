//! What the sweep over the function keeps: which value is in which register, and what has been decided so far.

use std::ops::Range;

use super::contents::RegisterContents;
use super::inactive::InactiveLanes;
use super::limits::Limits;
use super::live_ranges::Reads;
use super::program::{DwordValue, PerValue, Position, Program, Source};
use super::set::RegisterSet;
use crate::cfg::BlockId;
use crate::forms::mir::liveness::Liveness;
use crate::target::{Bank, PerBank, Physical};

/// Where a move reads or writes. Only a constant is never written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveOperand {
    Register(Physical),
    /// Where the value is spilled.
    SpillSlot(DwordValue),
    Constant(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: MoveOperand,
    pub from: MoveOperand,
}

/// Moves that happen at once.
#[derive(Clone, Debug)]
pub struct ParallelMove {
    /// They come before this step.
    pub position: Position,
    /// They come in a block of their own, on the edge to this one from that of the step.
    pub edge: Option<BlockId>,
    pub moves: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ValueAssignment {
    /// A live value that is in no register is in its slot, or is a constant.
    pub register: Option<Physical>,
    /// The register that the value should get when it is defined.
    pub hint: Option<Physical>,
    /// The register that it got. A phi that is passed in its slot has none.
    pub defined_in: Option<Physical>,
    pub spilled: bool,
    /// It is a constant, and was needed again after it had lost its register.
    pub recomputed: bool,
    /// The register that it had in a snapshot, while that is being looked at.
    pub elsewhere: Option<Physical>,
}

/// The outcome of the sweep.
#[derive(Debug)]
pub struct Assignment {
    pub values: PerValue<ValueAssignment>,
    /// The first register of each slot of the program.
    pub bases: Vec<Physical>,
    pub moves: Vec<Move>,
    pub parallel_moves: Vec<ParallelMove>,
    /// Every register that ever holds a value.
    pub used: RegisterSet,
    pub inactive: InactiveLanes,
}

pub struct Allocator<'a> {
    pub program: &'a Program,
    pub liveness: &'a Liveness,
    pub limits: &'a Limits,
    pub out: Assignment,
    pub contents: RegisterContents,
    pub free: RegisterSet,
    /// The allowed registers below the ceilings. A ceiling rises only when the values do not fit under it.
    pub open: RegisterSet,
    pub ceilings: PerBank<u16>,
    /// The value that has each register as its hint, and the registers that have one.
    pub hinted_for: [DwordValue; Physical::COUNT],
    pub hinted: RegisterSet,
    /// What the steps just before may still be reading.
    pub read_late: RegisterSet,
    /// The registers of wide results that are partly dead and not yet read. A load may still be writing them.
    pub written_late: RegisterSet,
    /// One of those two sets has members.
    pub is_cautious: bool,
    pub now: Position,
    /// The positions of the loops around the current block, outermost first.
    pub loops: Vec<Range<Position>>,
    reads: Option<Reads>,
}

impl<'a> Allocator<'a> {
    #[inline]
    pub fn new(program: &'a Program, liveness: &'a Liveness, limits: &'a Limits, inactive: InactiveLanes) -> Self {
        let values =
            program.values.0.iter().map(|info| ValueAssignment { hint: info.fixed, ..ValueAssignment::default() });
        let out = Assignment {
            values: PerValue(values.collect()),
            bases: vec![Physical(0); program.slots.len()],
            moves: Vec::new(),
            parallel_moves: Vec::new(),
            used: program.named,
            inactive,
        };
        let mut allocator = Self {
            program,
            liveness,
            limits,
            out,
            contents: RegisterContents::new(if program.edges.is_empty() { 0 } else { program.blocks.len() }),
            free: RegisterSet::ALL,
            open: RegisterSet::EMPTY,
            ceilings: PerBank::default(),
            hinted_for: [DwordValue::UNDEFINED; Physical::COUNT],
            hinted: RegisterSet::EMPTY,
            read_late: RegisterSet::EMPTY,
            written_late: RegisterSet::EMPTY,
            is_cautious: false,
            now: 0,
            loops: Vec::new(),
            reads: None,
        };
        for bank in Bank::ALL {
            allocator.raise_ceiling(bank, limits.first_ceiling[bank]);
        }
        for (index, info) in program.values.0.iter().enumerate().skip(1).rev() {
            if let Some(register) = info.fixed.filter(|_| info.start > 0) {
                allocator.set_hint(DwordValue(index as u32), register);
            }
        }
        allocator
    }

    pub fn raise_ceiling(&mut self, bank: Bank, count: u16) {
        let ceiling = &mut self.ceilings[bank];
        if count <= *ceiling {
            return;
        }
        *ceiling = count.next_multiple_of(Limits::GRANULE);
        self.open = self.open | self.limits.allowed & RegisterSet::below(bank, *ceiling);
    }

    /// Whether the ceiling had better rise than any value be moved.
    pub fn has_headroom(&self, bank: Bank) -> bool {
        self.ceilings[bank] < self.limits.easy_ceiling[bank]
    }

    #[inline]
    pub fn register(&self, value: DwordValue) -> Option<Physical> {
        self.out.values[value].register
    }

    #[inline]
    pub fn value_in(&self, register: Physical) -> Option<DwordValue> {
        Some(self.contents[register]).filter(|value| value.is_defined())
    }

    #[inline]
    pub fn put(&mut self, value: DwordValue, register: Physical) {
        debug_assert!(self.free.contains(register) && self.register(value).is_none() && value.is_defined());
        self.contents.set(register, value);
        self.out.values[value].register = Some(register);
        self.free.remove(register);
        self.out.used.insert(register);
    }

    #[inline]
    pub fn release(&mut self, value: DwordValue) {
        if let Some(register) = self.out.values[value].register.take() {
            self.contents.set(register, DwordValue::UNDEFINED);
            self.free.insert(register);
        }
    }

    pub fn release_all(&mut self) {
        (RegisterSet::ALL - self.free).iter().for_each(|register| self.release(self.contents[register]));
    }

    #[inline]
    pub fn define(&mut self, value: DwordValue, register: Physical) {
        self.put(value, register);
        self.out.values[value].defined_in = Some(register);
    }

    /// Gives a value a hint that other values respect. Of two values with the same hint, the earlier has priority.
    #[inline]
    pub fn set_hint(&mut self, value: DwordValue, register: Physical) {
        self.out.values[value].hint = Some(register);
        let start = self.program.values[value].start;
        let rival = self.hinted_for[register.index()];
        let rival_start = self.program.values[rival].start;
        if start > self.now && (rival_start <= self.now || start < rival_start) {
            self.hinted_for[register.index()] = value;
            self.hinted.insert(register);
        }
    }

    /// Where a live value is to be had, given the register that it is in.
    pub fn move_source(&mut self, value: DwordValue, register: Option<Physical>) -> MoveOperand {
        match (register, self.program.values[value].constant) {
            (Some(register), _) => MoveOperand::Register(register),
            (None, Some(bits)) => {
                self.out.values[value].recomputed = true;
                MoveOperand::Constant(bits)
            }
            (None, None) => {
                self.out.values[value].spilled = true;
                MoveOperand::SpillSlot(value)
            }
        }
    }

    /// `register` is that of the source's value.
    pub fn move_source_of_input(&mut self, source: Source, register: Option<Physical>) -> MoveOperand {
        match source {
            Source::Value(value) => self.move_source(value, register),
            Source::Constant(bits) => MoveOperand::Constant(bits),
            Source::Register(register) => MoveOperand::Register(register),
        }
    }

    pub fn push_move(&mut self, to: MoveOperand, from: MoveOperand) {
        if to != from {
            self.out.moves.push(Move { to, from });
        }
    }

    #[inline]
    pub fn next_read(&mut self, value: DwordValue) -> Position {
        self.reads.get_or_insert_with(|| Reads::new(self.program)).next(value, self.now)
    }

    /// How good a value is to spill: the steps until it is read, and more if that costs no store or no load.
    #[inline]
    pub fn spill_benefit(&mut self, value: DwordValue) -> u64 {
        let next = self.next_read(value);
        let mut distance = u64::from(next - self.now);
        if let Some(inner) = self.loops.last().filter(|inner| next > inner.end) {
            let previous = self.reads.as_ref().and_then(|reads| reads.previous(value));
            let outlives_iteration = self.program.values[value].start < inner.start;
            distance = match previous.filter(|&previous| previous >= inner.start && outlives_iteration) {
                Some(previous) => u64::from(inner.end - self.now + previous - inner.start),
                None => distance + u64::from(inner.end - inner.start),
            };
        }
        match self.program.values[value].constant {
            Some(_) => 16 * distance,
            None if self.out.values[value].spilled => 2 * distance,
            None => distance,
        }
    }
}
