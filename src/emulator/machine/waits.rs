//! Which loads a wave has not waited for.
//!
//! Memory is read and written at once. The registers of a load are only marked, until an `s_waitcnt` proves that the data
//! has arrived, whatever the timing.

use crate::emulator::reader::Site;
use crate::forms::machine_code::Registers;
use crate::target::{Counter, Events, WaitCounters, Waits};

/// How an operation stands on one counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Turn {
    Uncounted,
    /// It completes before the later operations that are in order.
    InOrder,
    /// Only a count of zero proves it complete.
    AnyOrder,
}

type ByCounter<T> = [T; Counter::COUNT];

/// How an instruction with these events stands on each counter.
fn turns_of(events: Events, table: &WaitCounters) -> ByCounter<Turn> {
    Counter::ALL.map(|counter| match events & table[counter].events {
        own if own.is_empty() => Turn::Uncounted,
        own if own.intersects(Events::SCALAR | Events::FLAT) => Turn::AnyOrder,
        _ => Turn::InOrder,
    })
}

#[derive(Clone, Copy, Debug)]
struct Pending {
    registers: Registers,
    /// The registers are yet to be read by a store or an export, not written by a load.
    is_source: bool,
    site: Site,
    /// The counters on which it may still be outstanding.
    turns: ByCounter<Turn>,
    /// How many operations in order had been issued, itself included.
    issued: ByCounter<u64>,
}

pub struct Counters {
    table: &'static WaitCounters,
    issued: ByCounter<u64>,
    pending: Vec<Pending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    /// By a load that is in order on vmcnt, which arrives after the earlier ones.
    OrderedLoad,
}

impl Counters {
    pub fn new(table: &'static WaitCounters) -> Self {
        Self { table, issued: ByCounter::default(), pending: Vec::new() }
    }

    pub fn count(&mut self, events: Events) {
        for (issued, turn) in self.issued.iter_mut().zip(turns_of(events, self.table)) {
            *issued += u64::from(turn == Turn::InOrder);
        }
        // A wave stalls rather than let a counter overflow.
        self.wait(Waits::from_fn(|counter| self.table[counter].limit()));
    }

    /// Marks registers of the operation that was counted last.
    pub fn mark(&mut self, registers: Registers, is_source: bool, events: Events, site: Site) {
        let turns = turns_of(events, self.table);
        self.pending.push(Pending { registers, is_source, site, turns, issued: self.issued });
    }

    pub fn wait(&mut self, waits: Waits) {
        self.pending.retain_mut(|pending| {
            let before = pending.turns;
            for (counter, most) in Counter::ALL.map(|counter| (counter as usize, waits[counter])) {
                let later = self.issued[counter] - pending.issued[counter];
                if most == 0 || most != Waits::ANY && pending.turns[counter] == Turn::InOrder && later >= most.into() {
                    pending.turns[counter] = Turn::Uncounted;
                }
            }
            // A store that has completed has also read its data.
            if pending.is_source { pending.turns == before } else { pending.turns != [Turn::Uncounted; Counter::COUNT] }
        });
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Why the registers may not be used yet, if so.
    pub fn conflict(&self, registers: Registers, usage: Use) -> Option<String> {
        let conflicts = |pending: &&Pending| match usage {
            Use::Read => !pending.is_source,
            Use::Write => true,
            Use::OrderedLoad => pending.turns != turns_of(Events::VECTOR, self.table),
        };
        let pending = self.pending.iter().filter(|pending| pending.registers.overlaps(registers)).find(conflicts)?;
        let counters = Counter::ALL.into_iter().zip(pending.turns).filter(|&(_, turn)| turn != Turn::Uncounted);
        let counters: Vec<_> = counters.map(|(counter, _)| self.table[counter].name).collect();
        let verb = if usage == Use::Read { "read" } else { "overwritten" };
        let (subject, needs) = match pending.is_source {
            true => ("store or export from it", counters.join(" or ")),
            false => ("load into it", counters.join(" and ")),
        };
        Some(format!("{registers} is {verb} before the {subject} on {} has been waited for ({needs})", pending.site))
    }
}
