//! Estimates the cycles that a wave takes if it has its SIMD to itself.
//!
//! The wave issues in order. An instruction waits for the results that it reads and for its unit. An access is complete
//! after its latency, and no sooner than the data of the one before it have been moved. Only a wait stalls for that.

use super::{Code, Instruction, Operand, Statement};
use crate::target::{
    Counter, Events, Feature, Field, Format, Implicit, Opcode, Physical, Properties, Target, Timing, Waits,
};

/// What a wave spends a cycle on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Vector,
    Scalar,
    Access,
    Branch,
    WaitStates,
    Result,
    ScalarMemory,
    Lds,
    VectorMemory,
    Export,
    Barrier,
}

/// Cycles by [`Activity`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Cycles([u64; Cycles::NAMES.len()]);

impl Cycles {
    const NAMES: [&str; 11] = [
        "vector ALU",
        "scalar ALU",
        "issuing accesses",
        "taken branches",
        "wait states",
        "waiting for results",
        "waiting for scalar memory",
        "waiting for LDS",
        "waiting for vector memory",
        "waiting for exports",
        "waiting at barriers",
    ];

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own += other);
    }

    /// Those that are not zero, each with its name.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        Self::NAMES.into_iter().zip(self.0).filter(|&(_, cycles)| cycles > 0)
    }
}

/// The place of the stores after the counters, where they have one of their own.
const STORES: usize = Counter::COUNT;

pub struct Clock {
    target: Target,
    now: u64,
    pub spent: Cycles,
    /// When each register has its value.
    ready: Vec<u64>,
    /// When each side unit is free, and when the last access of each kind is complete.
    units: [u64; 2],
    paths: [u64; Cycles::NAMES.len()],
    /// For each counter, the accesses that it may count, by when they are complete.
    outstanding: [Vec<(u64, Activity)>; STORES + 1],
}

impl Clock {
    pub fn new(target: Target) -> Self {
        let (spent, ready) = (Cycles::default(), Vec::new());
        Self { target, now: 0, spent, ready, units: [0; 2], paths: spent.0, outstanding: Default::default() }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn stall_until(&mut self, time: u64, activity: Activity) {
        self.spent.0[activity as usize] += time.saturating_sub(self.now);
        self.now = self.now.max(time);
    }

    pub fn take_branch(&mut self) {
        self.stall_until(
            self.now + u64::from(Timing::TAKEN_BRANCH - self.target.timing().scalar.issue),
            Activity::Branch,
        );
    }

    /// `reaches_lds` tells whether a flat access does.
    pub fn issue(&mut self, instruction: &Instruction, reaches_lds: bool) {
        let (info, cost) = (instruction.info(), self.target.cost(instruction.opcode));
        let (slots, activity) = match instruction.opcode {
            // It issues together with the instruction before it.
            Opcode::S_DELAY_ALU => return,
            Opcode::S_NOP => (1 + instruction.immediate(Field::Value) % 16, Activity::WaitStates),
            _ if info.format.is_scalar_alu() => (1, Activity::Scalar),
            _ if info.format.is_vector_alu() => (1, Activity::Vector),
            _ => (1, Activity::Access),
        };
        let read =
            instruction.halves().flat_map(|half| registers(half.sources(), half.info().inputs | half.info().reads));
        let operands = read.filter_map(|register| self.ready.get(register).copied()).max().unwrap_or(0);
        self.stall_until(operands.max(cost.unit.map_or(0, |(unit, _)| self.units[unit as usize])), Activity::Result);
        let start = self.now;
        self.stall_until(start + slots * u64::from(cost.issue), activity);
        if let Some((unit, busy)) = cost.unit {
            self.units[unit as usize] = start + u64::from(busy);
        }
        self.wait(instruction);
        match instruction.events(self.target, reaches_lds) {
            events if !events.is_empty() => self.begin_access(instruction, events, start),
            _ => {
                for register in instruction.halves().flat_map(|half| registers(half.results(), half.info().writes)) {
                    self.ready.resize(self.ready.len().max(register + 1), 0);
                    self.ready[register] = start + u64::from(cost.latency);
                }
            }
        }
    }

    fn begin_access(&mut self, instruction: &Instruction, events: Events, start: u64) {
        let dwords = |field| instruction.get(field).registers().map_or(1, |it| u32::from(it.dwords));
        let bytes = 4 * dwords(Field::Dst).max(dwords(Field::Data)) * self.target.wave_size();
        let (activity, latency, transfer) = match events {
            _ if events.intersects(Events::SCALAR) => (Activity::ScalarMemory, Timing::SCALAR_MEMORY, 0),
            _ if events.intersects(Events::EXPORTS) => (Activity::Export, Timing::EXPORT, 0),
            _ if events.intersects(Events::LDS | Events::FLAT_LDS | Events::PARAMETER)
                && instruction.info().format != Format::Flat =>
            {
                (Activity::Lds, Timing::LDS, bytes / u32::from(Timing::LDS_BYTES))
            }
            _ => (Activity::VectorMemory, Timing::VECTOR_MEMORY, bytes / u32::from(self.target.timing().vector_bytes)),
        };
        let path = &mut self.paths[activity as usize];
        *path = (start + u64::from(latency)).max(*path + u64::from(transfer));
        let (complete, table) = (*path, self.target.wait_counters());
        let counted = Counter::ALL.map(|counter| (table[counter].events - Events::STORE_DATA, table[counter].limit()));
        for (counter, (own, limit)) in
            counted.into_iter().chain([(Events::STORE, table[Counter::Vector].limit())]).enumerate()
        {
            if own.intersects(events) {
                let list = &mut self.outstanding[counter];
                list.insert(list.partition_point(|it| it.0 <= complete), (complete, activity));
                self.wait_for(counter, limit);
            }
        }
    }

    fn wait(&mut self, instruction: &Instruction) {
        let (waits, stores) = instruction.awaited(self.target);
        for (counter, most) in Counter::ALL.map(|counter| waits[counter]).into_iter().chain([stores]).enumerate() {
            self.wait_for(counter, most);
        }
    }

    fn wait_for(&mut self, counter: usize, most: u8) {
        let excess = self.outstanding[counter].len().saturating_sub(most.into());
        let last = self.outstanding[counter].drain(..excess).next_back();
        if let Some((complete, activity)) = last {
            self.stall_until(complete, activity);
        }
    }
}

/// The numbers of the registers that operands name, and of those that are implied.
fn registers(operands: &[Operand], implied: Implicit) -> impl Iterator<Item = usize> {
    let named =
        operands.iter().filter_map(|it| it.registers()).flat_map(|it| (it.first.index()..).take(it.dwords.into()));
    let all = [Physical::SCC, Physical::VCC, Physical::EXEC, Physical::M0];
    named.chain(all.into_iter().filter(move |&it| implied.intersects(Implicit::of(it))).map(Physical::index))
}

impl Instruction {
    /// What it puts on the counters.
    pub fn events(&self, target: Target, reaches_lds: bool) -> Events {
        let (info, table) = (self.info(), target.wait_counters());
        match info.format {
            Format::Smem => Events::SCALAR,
            Format::Ds => Events::LDS,
            Format::Export => Events::EXPORTS,
            Format::Parameter => Events::PARAMETER,
            Format::Image if self.opcode.image().is_some_and(|shape| shape.is_sampled()) => table.sample_event(),
            Format::Sop1 if info.is(Properties::SENDS_MESSAGE) => Events::SCALAR,
            Format::Global if info.is(Properties::INVALIDATES_VECTOR_CACHE) => Events::VECTOR,
            Format::Mubuf if info.is(Properties::WRITES_BACK) => Events::VECTOR,
            _ if info.memory.is_none() => Events::empty(),
            format => {
                let is_flat = format == Format::Flat;
                let is_store = self.get(Field::Dst).registers().is_none() && !info.is(Properties::LOADS_INTO_LDS);
                let mut events = match () {
                    () if is_store && target.has(Feature::StoreCounter) => Events::STORE,
                    () if is_flat && reaches_lds => table.flat_vector,
                    () => Events::VECTOR,
                };
                // A side that finishes in order takes its turn even if no lane reaches LDS.
                events.set(table.flat_lds, is_flat && (reaches_lds || table.flat_lds == Events::LDS));
                events.set(Events::STORE_DATA, info.position(Field::Data).is_some());
                events
            }
        }
    }

    /// What it waits for, and how many stores may stay outstanding on their own counter.
    pub fn awaited(&self, target: Target) -> (Waits, u8) {
        let (value, table) = (self.immediate(Field::Value), target.wait_counters());
        let only = |counter, most: u64| Waits::from_fn(|it| if it == counter { most as u8 } else { Waits::ANY });
        match self.opcode {
            _ if self.info().position(Field::WaitExports).is_some() => {
                (only(Counter::Export, self.immediate(Field::WaitExports)), Waits::ANY)
            }
            _ if !self.info().format.is_scalar_alu() => (Waits::NONE, Waits::ANY),
            opcode if let Some((waits, _)) = table.awaited_by(opcode, value as i32) => (waits, Waits::ANY),
            // Where the counters are split, the old wait is for all of them.
            Opcode::S_WAITCNT | Opcode::S_WAIT_IDLE => (Waits::ALL, 0),
            Opcode::S_WAIT_STORECNT_DSCNT => (only(Counter::Lds, value & 63), (value >> 8) as u8 & 63),
            Opcode::S_WAITCNT_EXPCNT => (only(Counter::Export, value & 7), Waits::ANY),
            opcode if table.store_wait.is_some_and(|waits| waits.contains(&opcode)) => (Waits::NONE, value as u8 & 63),
            _ => (Waits::NONE, Waits::ANY),
        }
    }
}

impl Code {
    /// For each statement, the cycles that it adds if every instruction runs once, in order.
    pub fn cycles(&self) -> impl Iterator<Item = u64> {
        let mut clock = Clock::new(self.target);
        self.statements.iter().map(move |(statement, _)| {
            let start = clock.now;
            match statement {
                Statement::Instruction(listed) => clock.issue(&listed.instruction(self), false),
                Statement::Whole(whole) => clock.issue(&whole.0, false),
                _ => {}
            }
            clock.now - start
        })
    }
}
