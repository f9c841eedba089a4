//! What the sweep over the function keeps: which value is in which register, and what has been decided so far.

use std::ops::Range;

use super::holders::Holders;
use super::lifetimes::Reads;
use super::limits::Limits;
use super::program::{PerValue, Position, Program, Source, Value};
use super::set::RegisterSet;
use super::waiting::WaitingLanes;
use crate::cfg::BlockId;
use crate::forms::mir::liveness::Liveness;
use crate::target::{Bank, Physical};

/// Where a move reads or writes. Only a constant is never written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Physical),
    /// Where the value is spilled.
    Slot(Value),
    Constant(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Place,
    pub from: Place,
}

/// Moves that happen at once.
#[derive(Clone, Debug)]
pub struct Shuffle {
    /// They come before this step.
    pub position: Position,
    /// They come in a block of their own, on the edge to this one from that of the step.
    pub edge: Option<BlockId>,
    pub moves: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Whereabouts {
    /// A live value that is in no register is in its slot, or is a constant.
    pub register: Option<Physical>,
    /// The register that the value should get when it is defined.
    pub plan: Option<Physical>,
    /// The register that it got. A phi that is passed in its slot has none.
    pub born: Option<Physical>,
    pub spilled: bool,
    /// It is a constant, and was needed again after it had lost its register.
    pub recomputed: bool,
    /// The register that it had in a snapshot, while that is being looked at.
    pub elsewhere: Option<Physical>,
}

/// The outcome of the sweep.
#[derive(Debug)]
pub struct Assignment {
    pub values: PerValue<Whereabouts>,
    /// The first register of each slot of the program.
    pub bases: Vec<Physical>,
    pub moves: Vec<Move>,
    pub shuffles: Vec<Shuffle>,
    /// Every register that ever holds a value.
    pub used: RegisterSet,
    pub waiting: WaitingLanes,
}

pub struct Allocator<'a> {
    pub program: &'a Program,
    pub liveness: &'a Liveness,
    pub limits: &'a Limits,
    pub out: Assignment,
    pub holders: Holders,
    pub free: RegisterSet,
    /// The allowed registers below the ceilings. A ceiling rises only when the values do not fit under it.
    pub open: RegisterSet,
    pub ceilings: [u16; 2],
    /// The value that each register is planned for, and the registers that have one.
    pub awaited: [Value; Physical::COUNT],
    pub planned: RegisterSet,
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
    pub fn new(program: &'a Program, liveness: &'a Liveness, limits: &'a Limits, waiting: WaitingLanes) -> Self {
        let values = program.values.0.iter().map(|info| Whereabouts { plan: info.fixed, ..Whereabouts::default() });
        let out = Assignment {
            values: PerValue(values.collect()),
            bases: vec![Physical(0); program.slots.len()],
            moves: Vec::new(),
            shuffles: Vec::new(),
            used: program.named,
            waiting,
        };
        let mut allocator = Self {
            program,
            liveness,
            limits,
            out,
            holders: Holders::new(if program.edges.is_empty() { 0 } else { program.blocks.len() }),
            free: RegisterSet::ALL,
            open: RegisterSet::EMPTY,
            ceilings: [0; 2],
            awaited: [Value::UNDEFINED; Physical::COUNT],
            planned: RegisterSet::EMPTY,
            read_late: RegisterSet::EMPTY,
            written_late: RegisterSet::EMPTY,
            is_cautious: false,
            now: 0,
            loops: Vec::new(),
            reads: None,
        };
        for bank in [Bank::Scalar, Bank::Vector] {
            allocator.raise_ceiling(bank, limits.first_ceiling[bank as usize]);
        }
        for (index, info) in program.values.0.iter().enumerate().skip(1).rev() {
            if let Some(register) = info.fixed.filter(|_| info.start > 0) {
                allocator.plan(Value(index as u32), register);
            }
        }
        allocator
    }

    pub fn raise_ceiling(&mut self, bank: Bank, count: u16) {
        let ceiling = &mut self.ceilings[bank as usize];
        if count <= *ceiling {
            return;
        }
        *ceiling = count.next_multiple_of(Limits::GRANULE);
        self.open = self.open | self.limits.allowed & RegisterSet::below(bank, *ceiling);
    }

    /// Whether the ceiling had better rise than any value be moved.
    pub fn has_headroom(&self, bank: Bank) -> bool {
        self.ceilings[bank as usize] < self.limits.easy_ceiling[bank as usize]
    }

    #[inline]
    pub fn register(&self, value: Value) -> Option<Physical> {
        self.out.values[value].register
    }

    #[inline]
    pub fn holder(&self, register: Physical) -> Option<Value> {
        Some(self.holders[register]).filter(|value| value.is_defined())
    }

    #[inline]
    pub fn put(&mut self, value: Value, register: Physical) {
        debug_assert!(self.free.contains(register) && self.register(value).is_none() && value.is_defined());
        self.holders.set(register, value);
        self.out.values[value].register = Some(register);
        self.free.remove(register);
        self.out.used.insert(register);
    }

    #[inline]
    pub fn release(&mut self, value: Value) {
        if let Some(register) = self.out.values[value].register.take() {
            self.holders.set(register, Value::UNDEFINED);
            self.free.insert(register);
        }
    }

    pub fn release_all(&mut self) {
        (RegisterSet::ALL - self.free).iter().for_each(|register| self.release(self.holders[register]));
    }

    #[inline]
    pub fn define(&mut self, value: Value, register: Physical) {
        self.put(value, register);
        self.out.values[value].born = Some(register);
    }

    /// Asks other values to leave a register to this one. Of two that ask for one register, the earlier is heard.
    #[inline]
    pub fn plan(&mut self, value: Value, register: Physical) {
        self.out.values[value].plan = Some(register);
        let (start, rival) = (self.program.values[value].start, self.awaited[register.index()]);
        let rival_start = self.program.values[rival].start;
        if start > self.now && (rival_start <= self.now || start < rival_start) {
            self.awaited[register.index()] = value;
            self.planned.insert(register);
        }
    }

    /// Where a live value is to be had, given the register that it is in.
    pub fn place_of(&mut self, value: Value, register: Option<Physical>) -> Place {
        match (register, self.program.values[value].constant) {
            (Some(register), _) => Place::Register(register),
            (None, Some(bits)) => {
                self.out.values[value].recomputed = true;
                Place::Constant(bits)
            }
            (None, None) => {
                self.out.values[value].spilled = true;
                Place::Slot(value)
            }
        }
    }

    /// `register` is that of the source's value.
    pub fn place_of_source(&mut self, source: Source, register: Option<Physical>) -> Place {
        match source {
            Source::Value(value) => self.place_of(value, register),
            Source::Constant(bits) => Place::Constant(bits),
            Source::Register(register) => Place::Register(register),
        }
    }

    pub fn push_move(&mut self, to: Place, from: Place) {
        if to != from {
            self.out.moves.push(Move { to, from });
        }
    }

    #[inline]
    pub fn next_read(&mut self, value: Value) -> Position {
        self.reads.get_or_insert_with(|| Reads::new(self.program)).next(value, self.now)
    }

    /// How little is lost by taking a value out of its register: the steps until it is read, and more if that costs no
    /// store or no load.
    #[inline]
    pub fn dispensability(&mut self, value: Value) -> u64 {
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
