//! The counters of outstanding memory operations: what each counts, and the instructions that wait for them.

use std::ops::{Index, IndexMut};

use super::instruction::Opcode;
use super::selection::Target;

bitflags::bitflags! {
    /// Kinds of outstanding operation. Those of one kind finish in order, except for scalar and `FLAT` ones.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Events: u16 {
        /// A vector memory access.
        const VECTOR = 1 << 0;
        /// The two sides of a flat access, on a GPU where they finish in any order.
        const FLAT_VECTOR = 1 << 1;
        const FLAT_LDS = 1 << 2;
        const LDS = 1 << 3;
        const GDS = 1 << 4;
        const SCALAR = 1 << 5;
        const MESSAGE = 1 << 6;
        const PIXEL_EXPORT = 1 << 7;
        const POSITION_EXPORT = 1 << 8;
        const PARAMETER_EXPORT = 1 << 9;
        /// The data registers have not been read yet.
        const GDS_DATA = 1 << 10;
        const STORE_DATA = 1 << 11;
        /// A vector access without a result, on a GPU with `StoreCounter`. No register ever waits for it.
        const STORE = 1 << 12;
        /// An image instruction of the sampling unit, where those have a counter of their own.
        const SAMPLE = 1 << 13;
        /// A load of an attribute.
        const PARAMETER = 1 << 14;
        const EXPORTS = Self::PIXEL_EXPORT.bits() | Self::POSITION_EXPORT.bits() | Self::PARAMETER_EXPORT.bits();
        const FLAT = Self::FLAT_VECTOR.bits() | Self::FLAT_LDS.bits();
    }
}

/// A counter that registers wait for. They are in the order in which assembly writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    Vector,
    Export,
    Scalar,
    /// Most GPUs count LDS accesses with the scalar loads.
    Lds,
    /// Most count samples with the other vector loads.
    Sample,
}

impl Counter {
    pub const ALL: [Self; 5] = [Self::Vector, Self::Export, Self::Scalar, Self::Lds, Self::Sample];
    pub const COUNT: usize = Self::ALL.len();
}

/// What one counter is on a generation.
#[derive(Debug)]
pub struct CounterInfo {
    pub name: &'static str,
    pub events: Events,
    /// Its field in the immediate of its own wait, as a lowest bit and a width. A split field has the rest of the count in `high`.
    low: (u8, u8),
    high: (u8, u8),
}

impl CounterInfo {
    /// The field filled with ones, which the hardware reads as no wait.
    pub fn limit(&self) -> u8 {
        (1 << (self.low.1 + self.high.1)) - 1
    }

    fn encode(&self, count: u8) -> i32 {
        let count = i32::from(count.min(self.limit()));
        (count & ones(self.low.1)) << self.low.0 | count >> self.low.1 << self.high.0
    }

    fn decode(&self, immediate: i32) -> u8 {
        let [low, high] = [self.low, self.high].map(|(first, width)| immediate >> first & ones(width));
        let count = (low | high << self.low.1) as u8;
        if count == self.limit() { Waits::ANY } else { count }
    }
}

fn ones(width: u8) -> i32 {
    (1 << width) - 1
}

/// An instruction that waits.
#[derive(Debug)]
struct WaitInstruction {
    opcode: Opcode,
    /// The form that the memory model uses, which is dropped where nothing is pending.
    soft: Option<Opcode>,
    /// Each counter, and how far its field is moved up.
    fields: &'static [(Counter, u8)],
}

const fn wait(opcode: Opcode, soft: Option<Opcode>, fields: &'static [(Counter, u8)]) -> WaitInstruction {
    WaitInstruction { opcode, soft, fields }
}

const ONE_WAIT: &[WaitInstruction] = &[wait(
    Opcode::S_WAITCNT,
    Some(Opcode::S_WAITCNT_soft),
    &[(Counter::Vector, 0), (Counter::Export, 0), (Counter::Scalar, 0)],
)];
const SPLIT_WAITS: &[WaitInstruction] = &[
    wait(Opcode::S_WAIT_LOADCNT_DSCNT, None, &[(Counter::Vector, 8), (Counter::Lds, 0)]),
    wait(Opcode::S_WAIT_LOADCNT, Some(Opcode::S_WAIT_LOADCNT_soft), &[(Counter::Vector, 0)]),
    wait(Opcode::S_WAIT_DSCNT, Some(Opcode::S_WAIT_DSCNT_soft), &[(Counter::Lds, 0)]),
    wait(Opcode::S_WAIT_EXPCNT, None, &[(Counter::Export, 0)]),
    wait(Opcode::S_WAIT_SAMPLECNT, None, &[(Counter::Sample, 0)]),
    wait(Opcode::S_WAIT_KMCNT, Some(Opcode::S_WAIT_KMCNT_soft), &[(Counter::Scalar, 0)]),
];

/// The counters of a generation.
#[derive(Debug)]
pub struct WaitCounters {
    counters: [CounterInfo; Counter::COUNT],
    /// Those for more counters come first.
    instructions: &'static [WaitInstruction],
    /// The wait for stores and its soft form, where they have a counter of their own.
    pub store_wait: Option<[Opcode; 2]>,
    /// The waits for the counters on which only a caller can have left something.
    pub foreign_waits: &'static [Opcode],
    /// What a flat access that may reach LDS counts as, on its side of memory and on its side of LDS.
    pub flat_vector: Events,
    pub flat_lds: Events,
    /// What has to have finished before `s_barrier`.
    pub before_barrier: Events,
}

const VMCNT: CounterInfo =
    CounterInfo { name: "vmcnt", events: Events::VECTOR.union(Events::FLAT_VECTOR), low: (0, 4), high: (0, 0) };
const SPLIT_VMCNT: CounterInfo = CounterInfo { high: (14, 2), ..VMCNT };
const EXPCNT: CounterInfo = CounterInfo {
    name: "expcnt",
    events: Events::EXPORTS.union(Events::GDS_DATA).union(Events::PARAMETER),
    low: (4, 3),
    high: (0, 0),
};
const LGKMCNT: CounterInfo = CounterInfo {
    name: "lgkmcnt",
    events: Events::LDS.union(Events::FLAT_LDS).union(Events::GDS).union(Events::SCALAR).union(Events::MESSAGE),
    low: (8, 4),
    high: (0, 0),
};
const NO_COUNTER: CounterInfo = CounterInfo { name: "", events: Events::empty(), low: (0, 0), high: (0, 0) };

/// A counter whose wait has its count in the lowest bits.
const fn apart(name: &'static str, events: Events, width: u8) -> CounterInfo {
    CounterInfo { name, events, low: (0, width), high: (0, 0) }
}

impl WaitCounters {
    pub(super) const GFX6: Self = Self {
        counters: [
            VMCNT,
            CounterInfo { events: EXPCNT.events.union(Events::STORE_DATA), ..EXPCNT },
            LGKMCNT,
            NO_COUNTER,
            NO_COUNTER,
        ],
        instructions: ONE_WAIT,
        store_wait: None,
        foreign_waits: &[],
        flat_vector: Events::FLAT_VECTOR,
        flat_lds: Events::FLAT_LDS,
        before_barrier: Events::all(),
    };
    pub(super) const GFX7: Self = Self { counters: [VMCNT, EXPCNT, LGKMCNT, NO_COUNTER, NO_COUNTER], ..Self::GFX6 };
    pub(super) const GFX9: Self =
        Self { counters: [SPLIT_VMCNT, EXPCNT, LGKMCNT, NO_COUNTER, NO_COUNTER], ..Self::GFX6 };
    pub(super) const GFX90A: Self = Self { before_barrier: Events::empty(), ..Self::GFX9 };
    pub(super) const GFX10: Self = Self {
        counters: [SPLIT_VMCNT, EXPCNT, CounterInfo { low: (8, 6), ..LGKMCNT }, NO_COUNTER, NO_COUNTER],
        store_wait: Some([Opcode::S_WAITCNT_VSCNT, Opcode::S_WAITCNT_VSCNT_soft]),
        flat_vector: Events::VECTOR,
        flat_lds: Events::LDS,
        before_barrier: Events::empty(),
        ..Self::GFX6
    };
    pub(super) const GFX11: Self = Self {
        counters: [
            CounterInfo { low: (10, 6), ..VMCNT },
            CounterInfo { low: (0, 3), ..EXPCNT },
            CounterInfo { low: (4, 6), ..LGKMCNT },
            NO_COUNTER,
            NO_COUNTER,
        ],
        ..Self::GFX10
    };
    pub(super) const GFX12: Self = Self {
        counters: [
            apart("loadcnt", Events::VECTOR, 6),
            apart("expcnt", Events::EXPORTS.union(Events::PARAMETER), 3),
            apart("kmcnt", Events::SCALAR.union(Events::MESSAGE), 5),
            apart("dscnt", Events::LDS, 6),
            apart("samplecnt", Events::SAMPLE, 6),
        ],
        instructions: SPLIT_WAITS,
        store_wait: Some([Opcode::S_WAIT_STORECNT, Opcode::S_WAIT_STORECNT_soft]),
        foreign_waits: &[Opcode::S_WAIT_BVHCNT],
        ..Self::GFX10
    };

    /// The counters as the operand of `s_waitcnt` has them. Where they are split, it keeps its last layout.
    pub fn in_one_word(&self) -> &Self {
        if self.instructions.len() == 1 { self } else { &Self::GFX11 }
    }

    /// What the instruction waits for, if it is one of this generation's waits, and whether it is soft.
    #[inline]
    pub fn awaited_by(&self, opcode: Opcode, immediate: i32) -> Option<(Waits, bool)> {
        let row = self.instructions.iter().find(|row| row.opcode == opcode || row.soft == Some(opcode))?;
        let mut waits = Waits::NONE;
        row.fields.iter().for_each(|&(counter, shift)| waits[counter] = self[counter].decode(immediate >> shift));
        Some((waits, row.opcode != opcode))
    }

    /// The fewest instructions that wait for this, each with its immediate.
    pub fn instructions(&self, mut waits: Waits, soft: bool) -> impl Iterator<Item = (Opcode, i32)> {
        self.instructions.iter().filter_map(move |row| {
            let opcode = if soft { row.soft? } else { row.opcode };
            let needed = row.fields.iter().filter(|&&(counter, _)| waits[counter] != Waits::ANY).count();
            (needed == row.fields.len() || needed > 0 && self.instructions.len() == 1).then(|| {
                let mut take = |counter| std::mem::replace(&mut waits[counter], Waits::ANY);
                (opcode, row.fields.iter().map(|&(counter, shift)| self[counter].encode(take(counter)) << shift).sum())
            })
        })
    }

    /// What an image instruction of the sampling unit counts as.
    pub fn sample_event(&self) -> Events {
        if self[Counter::Sample].events.is_empty() { Events::VECTOR } else { Events::SAMPLE }
    }

    /// `None` if no register waits for the event here.
    #[inline]
    pub fn counter_of(&self, event: Events) -> Option<Counter> {
        Counter::ALL.into_iter().find(|&counter| self[counter].events.intersects(event))
    }

    /// Whether a count above zero proves anything while these events are outstanding.
    #[inline]
    pub fn is_in_order(&self, counter: Counter, outstanding: Events) -> bool {
        let own = outstanding & self[counter].events;
        let has_flat = self[counter].events.intersects(Events::FLAT) && outstanding.intersects(Events::FLAT);
        own.bits().count_ones() <= 1 && own != Events::SCALAR && !has_flat
    }
}

impl Index<Counter> for WaitCounters {
    type Output = CounterInfo;

    fn index(&self, counter: Counter) -> &CounterInfo {
        &self.counters[counter as usize]
    }
}

impl Target {
    pub fn wait_counters(self) -> &'static WaitCounters {
        self.generation().wait_counters
    }
}

/// How many operations may still be outstanding on each counter after a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waits([u8; Counter::COUNT]);

impl Waits {
    /// A count that asks for no wait.
    pub const ANY: u8 = u8::MAX;
    pub const NONE: Self = Self([Self::ANY; Counter::COUNT]);
    pub const ALL: Self = Self([0; Counter::COUNT]);

    pub fn from_fn(count: impl FnMut(Counter) -> u8) -> Self {
        Self(Counter::ALL.map(count))
    }

    /// The wait after which all of these events have finished.
    pub fn for_events(events: Events, target: Target) -> Self {
        Self::from_fn(|counter| if target.wait_counters()[counter].events.intersects(events) { 0 } else { Self::ANY })
    }

    /// The operand of `s_waitcnt`.
    pub fn encode(self, target: Target) -> i32 {
        Counter::ALL
            .into_iter()
            .map(|counter| target.wait_counters().in_one_word()[counter].encode(self[counter]))
            .sum()
    }

    pub fn decode(immediate: i32, target: Target) -> Self {
        Self::from_fn(|counter| target.wait_counters().in_one_word()[counter].decode(immediate))
    }
}

impl Index<Counter> for Waits {
    type Output = u8;

    fn index(&self, counter: Counter) -> &u8 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Waits {
    fn index_mut(&mut self, counter: Counter) -> &mut u8 {
        &mut self.0[counter as usize]
    }
}
