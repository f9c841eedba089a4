//! Which memory operations are outstanding, and which registers wait for them.
//!
//! Within a block, the operations of each counter are numbered as they issue, and a register holds the number of the
//! last one that it waits for. Between blocks it holds an age instead: how many operations have issued since.

use smallvec::SmallVec;

use crate::forms::mir::Operand;
use crate::forms::mir::dataflow::State;
use crate::target::{Counter, Events, Physical, WaitCounters};

/// A number for each counter.
pub type Scores = [u32; Counter::COUNT];

/// The scores of no operation.
pub const NOTHING: Scores = [0; Counter::COUNT];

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

pub struct Scoreboard {
    pub counters: &'static WaitCounters,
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
    pub fn new(counters: &'static WaitCounters) -> Self {
        Self {
            counters,
            now: Progress::default(),
            finished: NOTHING,
            awaited: NOTHING,
            registers: [NOTHING; Physical::COUNT],
            touched: SmallVec::new(),
            start: NOTHING,
        }
    }

    /// Begins a block. Scores only grow, so what earlier blocks left in the registers counts as finished.
    pub fn enter(&mut self, pending: &Pending) {
        self.start = self.now.issued;
        self.now = Progress { issued: self.start.map(|issued| issued + OLDEST + 1), events: pending.events };
        for counter in Counter::ALL {
            let is_idle = !pending.events.intersects(self.counters[counter].events);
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
    pub fn issue(&mut self, event: Events, registers: impl Iterator<Item = Physical>) {
        let Some(counter) = self.counters.counter_of(event) else { return };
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
            self.now.events -= self.counters[counter].events;
        }
    }

    /// The last operations of the counters that count any of these events.
    pub fn last_of(&self, events: Events) -> Scores {
        let counts_them = |counter| self.counters[counter].events.intersects(events);
        Counter::ALL.map(|counter| if counts_them(counter) { self.now.issued[counter as usize] } else { 0 })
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
        let mut last = NOTHING;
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
    std::array::from_fn(|index| one[index].max(other[index]))
}
