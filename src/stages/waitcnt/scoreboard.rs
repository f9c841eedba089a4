//! Which memory operations are outstanding, and which registers wait for them.
//!
//! Within a block, the operations of each counter are numbered as they issue, and a register holds the number of the
//! last one that it waits for. Between blocks it holds an age instead: how many operations have issued since.

use smallvec::SmallVec;

use crate::forms::mir::Operand;
use crate::forms::mir::dataflow::State;
use crate::target::Physical;

/// The counters that `s_waitcnt` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    Vector,
    Export,
    Scalar,
}

impl Counter {
    pub const ALL: [Self; 3] = [Self::Vector, Self::Export, Self::Scalar];

    /// What it counts.
    pub fn events(self) -> Events {
        match self {
            Self::Vector => Events::VECTOR | Events::FLAT_VECTOR,
            Self::Export => Events::EXPORTS | Events::GDS_DATA | Events::STORE_DATA,
            Self::Scalar => Events::LDS | Events::GDS | Events::SCALAR | Events::MESSAGE | Events::FLAT_LDS,
        }
    }
}

bitflags::bitflags! {
    /// Kinds of operation. Those of one kind finish in order, except for scalar and flat ones.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Events: u16 {
        const VECTOR = 1 << 0;
        /// A flat access before gfx10, on each of its two counters.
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
        /// On vscnt, for which no register ever waits.
        const STORE = 1 << 12;
        const EXPORTS = Self::PIXEL_EXPORT.bits() | Self::POSITION_EXPORT.bits() | Self::PARAMETER_EXPORT.bits();
    }
}

/// A number for each counter.
pub type Scores = [u32; 3];

/// More operations than any counter holds.
const OLDEST: u32 = 64;

/// The state between blocks.
#[derive(Default)]
pub struct Pending {
    events: Events,
    /// Sorted, with the least age on any path.
    registers: Vec<(Physical, Counter, u8)>,
}

impl Pending {
    pub fn is_idle(&self) -> bool {
        self.events.is_empty() && self.registers.is_empty()
    }
}

impl State for Pending {
    #[inline]
    fn join(&mut self, other: &Self) -> bool {
        let mut is_news = !self.events.contains(other.events);
        self.events |= other.events;
        if other.registers.is_empty() {
            return is_news;
        }
        if self.registers.is_empty() {
            self.registers.clone_from(&other.registers);
            return true;
        }
        if self.registers != other.registers {
            let mut all = [self.registers.as_slice(), &other.registers].concat();
            all.sort();
            all.dedup_by_key(|&mut (register, counter, _)| (register, counter));
            is_news |= all != self.registers;
            self.registers = all;
        }
        is_news
    }
}

/// How far each counter has come.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub issued: Scores,
    pub events: Events,
}

impl Progress {
    /// Whether a count above zero proves anything.
    pub fn is_in_order(&self, counter: Counter) -> bool {
        let own = self.events & counter.events();
        let has_flat = counter != Counter::Export && self.events.intersects(Events::FLAT_VECTOR | Events::FLAT_LDS);
        own.bits().count_ones() <= 1 && own != Events::SCALAR && !has_flat
    }
}

pub struct Scoreboard {
    pub now: Progress,
    pub finished: Scores,
    /// The last operation for which any register waits.
    awaited: Scores,
    registers: [Scores; Physical::COUNT],
    /// The registers that have waited in this block, and the scores at which it began.
    touched: SmallVec<[Physical; 64]>,
    start: Scores,
}

impl Scoreboard {
    pub fn new() -> Self {
        Self {
            now: Progress::default(),
            finished: [0; 3],
            awaited: [0; 3],
            registers: [[0; 3]; Physical::COUNT],
            touched: SmallVec::new(),
            start: [0; 3],
        }
    }

    /// Begins a block. Scores only grow, so what earlier blocks left in the registers counts as finished.
    pub fn enter(&mut self, pending: &Pending) {
        self.start = self.now.issued;
        self.now = Progress { issued: self.start.map(|issued| issued + OLDEST + 1), events: pending.events };
        for counter in Counter::ALL {
            let is_idle = !pending.events.intersects(counter.events());
            self.finished[counter as usize] = if is_idle { self.now.issued } else { self.start }[counter as usize];
        }
        self.touched.clear();
        for &(register, counter, age) in &pending.registers {
            self.mark(register, counter, self.now.issued[counter as usize] - u32::from(age));
        }
    }

    pub fn leave(&self) -> Pending {
        let mut registers = Vec::new();
        for &register in &self.touched {
            for counter in Counter::ALL {
                let score = self.registers[register.index()][counter as usize];
                if score > self.finished[counter as usize] {
                    registers.push((register, counter, (self.now.issued[counter as usize] - score).min(OLDEST) as u8));
                }
            }
        }
        registers.sort_unstable();
        Pending { events: self.now.events, registers }
    }

    fn mark(&mut self, register: Physical, counter: Counter, score: u32) {
        let scores = &mut self.registers[register.index()];
        if scores.iter().zip(self.start).all(|(&score, start)| score <= start) {
            self.touched.push(register);
        }
        scores[counter as usize] = score;
        self.awaited[counter as usize] = self.awaited[counter as usize].max(score);
    }

    /// Counts an operation, for which these registers then wait.
    pub fn issue(&mut self, counter: Counter, event: Events, registers: impl Iterator<Item = Physical>) {
        self.now.events |= event;
        self.now.issued[counter as usize] += 1;
        for register in registers {
            self.mark(register, counter, self.now.issued[counter as usize]);
        }
    }

    pub fn finish(&mut self, counter: Counter, score: u32) {
        let index = counter as usize;
        self.finished[index] = self.finished[index].max(score);
        if self.finished[index] == self.now.issued[index] {
            self.now.events -= counter.events();
        }
    }

    pub fn is_unfinished(&self, scores: Scores) -> bool {
        scores.iter().zip(self.finished).any(|(&score, finished)| score > finished)
    }

    pub fn any_register_waits(&self) -> bool {
        self.is_unfinished(self.awaited)
    }

    /// The last operations that any of the registers has waited for.
    #[inline]
    pub fn awaited_by(&self, operands: &[Operand]) -> Scores {
        let mut last = [0; 3];
        for operand in operands {
            if let Operand::Physical { first, dwords } = *operand {
                last = self.registers[first.index()..][..dwords.into()].iter().copied().fold(last, latest);
            }
        }
        last
    }
}

#[inline]
pub fn latest(one: Scores, other: Scores) -> Scores {
    [one[0].max(other[0]), one[1].max(other[1]), one[2].max(other[2])]
}
