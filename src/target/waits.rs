//! The counters of outstanding memory operations: what each counts, and its place in the immediate of `s_waitcnt`.

use std::ops::{Index, IndexMut};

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
        const EXPORTS = Self::PIXEL_EXPORT.bits() | Self::POSITION_EXPORT.bits() | Self::PARAMETER_EXPORT.bits();
        const FLAT = Self::FLAT_VECTOR.bits() | Self::FLAT_LDS.bits();
    }
}

/// A counter that `s_waitcnt` bounds. They are in the order in which assembly writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    Vector,
    Export,
    Scalar,
}

impl Counter {
    pub const ALL: [Self; 3] = [Self::Vector, Self::Export, Self::Scalar];
    pub const COUNT: usize = Self::ALL.len();
}

/// What one counter is on a generation.
#[derive(Debug)]
pub struct CounterInfo {
    pub name: &'static str,
    pub events: Events,
    /// Its field in the immediate, as a lowest bit and a width. A split field has the rest of the count in `high`.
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

/// The counters of a generation.
#[derive(Debug)]
pub struct WaitCounters {
    counters: [CounterInfo; Counter::COUNT],
    /// What a flat access that may reach LDS counts as, on its side of memory and on its side of LDS.
    pub flat_vector: Events,
    pub flat_lds: Events,
    /// What has to have finished before `s_barrier`.
    pub before_barrier: Events,
}

const VMCNT: CounterInfo =
    CounterInfo { name: "vmcnt", events: Events::VECTOR.union(Events::FLAT_VECTOR), low: (0, 4), high: (0, 0) };
const SPLIT_VMCNT: CounterInfo = CounterInfo { high: (14, 2), ..VMCNT };
const EXPCNT: CounterInfo =
    CounterInfo { name: "expcnt", events: Events::EXPORTS.union(Events::GDS_DATA), low: (4, 3), high: (0, 0) };
const LGKMCNT: CounterInfo = CounterInfo {
    name: "lgkmcnt",
    events: Events::LDS.union(Events::FLAT_LDS).union(Events::GDS).union(Events::SCALAR).union(Events::MESSAGE),
    low: (8, 4),
    high: (0, 0),
};

impl WaitCounters {
    pub(super) const GFX6: Self = Self {
        counters: [VMCNT, CounterInfo { events: EXPCNT.events.union(Events::STORE_DATA), ..EXPCNT }, LGKMCNT],
        flat_vector: Events::FLAT_VECTOR,
        flat_lds: Events::FLAT_LDS,
        before_barrier: Events::all(),
    };
    pub(super) const GFX7: Self = Self { counters: [VMCNT, EXPCNT, LGKMCNT], ..Self::GFX6 };
    pub(super) const GFX9: Self = Self { counters: [SPLIT_VMCNT, EXPCNT, LGKMCNT], ..Self::GFX6 };
    pub(super) const GFX10: Self = Self {
        counters: [SPLIT_VMCNT, EXPCNT, CounterInfo { low: (8, 6), ..LGKMCNT }],
        flat_vector: Events::VECTOR,
        flat_lds: Events::LDS,
        before_barrier: Events::empty(),
    };

    /// `None` if `s_waitcnt` cannot wait for the event here.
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

/// How many operations may still be outstanding on each counter after an `s_waitcnt`.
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

    pub fn limits(target: Target) -> Self {
        Self::from_fn(|counter| target.wait_counters()[counter].limit())
    }

    pub fn encode(self, target: Target) -> i32 {
        Counter::ALL.into_iter().map(|counter| target.wait_counters()[counter].encode(self[counter])).sum()
    }

    pub fn decode(immediate: i32, target: Target) -> Self {
        Self::from_fn(|counter| target.wait_counters()[counter].decode(immediate))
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
