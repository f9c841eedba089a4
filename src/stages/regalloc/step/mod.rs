//! Gives one step its registers.
//!
//! Most steps find their operands in place and free registers for their results. For the rest, each operand that needs
//! particular registers takes the window that disturbs least. The values in its way are evicted, and go to free
//! registers or, at the limit, to their slots. One parallel move before the step does all that.

mod arrange;
mod evict;
mod in_place;
mod window;

use smallvec::SmallVec;

use super::program::{AllocationStep, DwordValue, Reach};
use super::set::RegisterSet;
use super::state::Allocator;
use crate::target::{Bank, Physical};

/// A step's operands need more registers of this bank than the function may use.
#[derive(Clone, Copy, Debug)]
pub struct OutOfRegisters(pub Bank);

/// The moves before a step, while they are being worked out.
#[derive(Default)]
struct Arrangement {
    /// Windows are taken from the bottom, whatever that costs, so that no gaps are left.
    packed: bool,
    /// What the step reads in which register, and those registers.
    wanted: SmallVec<[(Physical, DwordValue); 16]>,
    locked: RegisterSet,
    written: RegisterSet,
    /// No result may be in these.
    barred: RegisterSet,
    /// Where the values that have changed places were.
    origins: SmallVec<[(DwordValue, Option<Physical>); 16]>,
    dying: SmallVec<[DwordValue; 16]>,
}

impl Allocator<'_> {
    #[inline]
    pub fn assign_step(&mut self, step: &AllocationStep) -> Result<(), OutOfRegisters> {
        if step.is_plain && self.assign_plain(step).is_some() { Ok(()) } else { self.assign_any(step) }
    }

    fn assign_any(&mut self, step: &AllocationStep) -> Result<(), OutOfRegisters> {
        let program = self.program;
        let (reads, writes) = program.slots[step.slots()].split_at(step.reads.into());
        if step.is_call || !self.assign_in_place(step, reads, writes) {
            self.rearrange(step)?;
        }
        let mut is_cautious = self.is_cautious || step.reads_late;
        for (slot, index) in reads.iter().zip(step.reads()) {
            if is_cautious {
                if step.reads_late {
                    self.read_late.insert_all(self.out.bases[index], slot.values.dwords);
                }
                if self.written_late.contains(self.out.bases[index]) {
                    self.written_late = RegisterSet::EMPTY;
                }
            }
            if slot.dying != 0 {
                for (dword, &value) in program.members(slot.values).iter().enumerate() {
                    if slot.dies(dword) {
                        self.release(value);
                    }
                }
            }
        }
        if is_cautious && !step.reads_late {
            self.read_late = RegisterSet::EMPTY;
        }
        for (slot, index) in writes.iter().zip(step.writes()) {
            let base = self.out.bases[index];
            if step.reach == Reach::AllLanes && slot.bank.is_per_lane() {
                self.out.inactive.note_write(base, slot.values.dwords, self.now);
            }
            if slot.dying != 0 && !slot.dies_whole() {
                self.written_late.insert_all(base, slot.values.dwords);
                is_cautious = true;
            }
            for (dword, &value) in program.members(slot.values).iter().enumerate() {
                let register = base.plus(dword as u16);
                if slot.dies(dword) {
                    self.out.used.insert(register);
                } else {
                    self.define(value, register);
                    self.propagate_hint(value, register);
                }
                if self.hinted_for[register.index()] == value {
                    self.hinted.remove(register);
                }
            }
        }
        self.is_cautious = is_cautious && !(self.read_late | self.written_late).is_empty();
        Ok(())
    }

    /// The common case: single dwords that may be anywhere, and one result.
    #[inline]
    fn assign_plain(&mut self, step: &AllocationStep) -> Option<()> {
        let program = self.program;
        let (write, reads) = program.slots[step.slots()].split_last()?;
        let result = program.names[write.values.first as usize];
        if self.is_cautious || self.limits.minds_calls || write.dying != 0 || program.values[result].is_for_vcc() {
            return None;
        }
        let mut vacant = self.free;
        for (slot, base) in reads.iter().zip(&mut self.out.bases[step.reads()]) {
            *base = self.out.values[program.names[slot.values.first as usize]].register?;
            if slot.dying != 0 {
                vacant.insert(*base);
            }
        }
        let has_preference = self.has_preference(result);
        let register = match self.out.values[result].hint {
            _ if !has_preference => vacant.smallest_gap(write.bank, &self.open, &self.hinted, &self.limits.forbidden),
            hint => hint.filter(|&it| it.bank() == write.bank && vacant.contains(it) && self.open.contains(it)),
        }?;
        for slot in reads.iter().filter(|slot| slot.dying != 0) {
            self.release(program.names[slot.values.first as usize]);
        }
        self.out.bases[step.writes().start] = register;
        self.define(result, register);
        if has_preference {
            self.propagate_hint(result, register);
            if self.hinted_for[register.index()] == result {
                self.hinted.remove(register);
            }
        }
        Some(())
    }

    /// The registers that a step's results must keep out of, for the sake of lanes that are off.
    #[inline]
    fn barred(&self, step: &AllocationStep) -> RegisterSet {
        if step.reach == Reach::ActiveLanes { RegisterSet::EMPTY } else { self.out.inactive.held }
    }
}
