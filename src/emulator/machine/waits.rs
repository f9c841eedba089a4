//! Which loads a wave has not waited for.
//!
//! Memory is read and written at once. The registers of a load are only marked, until an `s_waitcnt` proves that the data
//! has arrived, whatever the timing.

use crate::emulator::reader::Site;
use crate::forms::machine_code::Registers;
use crate::target::Waits;

/// How an operation stands on one counter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Turn {
    #[default]
    Uncounted,
    /// It completes before the later operations that are in order.
    InOrder,
    /// Only a count of zero proves it complete.
    AnyOrder,
}

/// A value for vmcnt, lgkmcnt and expcnt.
type ByCounter<T> = [T; 3];

const NAMES: ByCounter<&str> = ["vmcnt", "lgkmcnt", "expcnt"];

fn by_counter(waits: Waits) -> ByCounter<u8> {
    [waits.vector, waits.scalar, waits.export]
}

/// What an instruction adds to the counters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Issue {
    pub vector: Turn,
    pub scalar: Turn,
    pub export: Turn,
}

impl Issue {
    fn turns(self) -> ByCounter<Turn> {
        [self.vector, self.scalar, self.export]
    }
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

#[derive(Default)]
pub struct Counters {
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
    pub fn count(&mut self, issue: Issue, limits: Waits) {
        for (issued, turn) in self.issued.iter_mut().zip(issue.turns()) {
            *issued += u64::from(turn == Turn::InOrder);
        }
        // A wave stalls rather than let a counter overflow.
        self.wait(limits);
    }

    /// Marks registers of the operation that was counted last.
    pub fn mark(&mut self, registers: Registers, is_source: bool, issue: Issue, site: Site) {
        self.pending.push(Pending { registers, is_source, site, turns: issue.turns(), issued: self.issued });
    }

    pub fn wait(&mut self, waits: Waits) {
        self.pending.retain_mut(|pending| {
            let before = pending.turns;
            for (counter, most) in by_counter(waits).into_iter().enumerate() {
                let later = self.issued[counter] - pending.issued[counter];
                if most == 0 || most != Waits::ANY && pending.turns[counter] == Turn::InOrder && later >= most.into() {
                    pending.turns[counter] = Turn::Uncounted;
                }
            }
            // A store that has completed has also read its data.
            if pending.is_source { pending.turns == before } else { pending.turns != [Turn::Uncounted; 3] }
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
            Use::OrderedLoad => pending.turns != [Turn::InOrder, Turn::Uncounted, Turn::Uncounted],
        };
        let pending = self.pending.iter().filter(|pending| pending.registers.overlaps(registers)).find(conflicts)?;
        let counters = NAMES.into_iter().zip(pending.turns).filter(|&(_, turn)| turn != Turn::Uncounted);
        let counters: Vec<_> = counters.map(|(name, _)| name).collect();
        let verb = if usage == Use::Read { "read" } else { "overwritten" };
        let (subject, needs) = match pending.is_source {
            true => ("store or export from it", counters.join(" or ")),
            false => ("load into it", counters.join(" and ")),
        };
        Some(format!("{registers} is {verb} before the {subject} on {} has been waited for ({needs})", pending.site))
    }
}
