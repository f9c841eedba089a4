//! Takes values out of their registers, and finds them others or spills them.

use super::Arrangement;
use crate::stages::regalloc::program::{AllocationStep, DwordValue};
use crate::stages::regalloc::set::RegisterSet;
use crate::stages::regalloc::state::Allocator;
use crate::target::{Bank, Physical};

impl Allocator<'_> {
    /// Moves these values to other registers than the `barred` ones, or spills them, before the current step.
    #[cold]
    pub fn evict_all(&mut self, values: &[DwordValue], barred: RegisterSet) {
        let mut arrangement = Arrangement { written: barred, ..Arrangement::default() };
        values.iter().for_each(|&value| self.evict(value, &mut arrangement));
        self.carry_out(arrangement);
    }

    /// Takes a value out of its register, if it is in one, and remembers which that was.
    pub(super) fn evict(&mut self, value: DwordValue, arrangement: &mut Arrangement) {
        if arrangement.origins.iter().all(|origin| origin.0 != value) {
            arrangement.origins.push((value, self.register(value)));
        }
        self.release(value);
    }

    /// A free register that the step leaves alone, above the ceiling if need be.
    pub(super) fn vacancy(&mut self, value: DwordValue, arrangement: &Arrangement) -> Option<Physical> {
        let bank = self.program.values[value].bank;
        let vacant = (self.free & self.limits.allowed) - arrangement.locked - arrangement.written;
        let lowest = vacant.of_bank(bank).next()?;
        self.raise_ceiling(bank, lowest.number() + 1);
        self.choose(&[value], bank, &vacant, None)
    }

    /// The register whose value is best spilled, and the benefit of that.
    pub(super) fn victim(
        &mut self,
        bank: Bank,
        step: &AllocationStep,
        arrangement: &Arrangement,
    ) -> Option<(Physical, u64)> {
        let program = self.program;
        let mut candidates = self.limits.allowed - self.free - arrangement.locked - arrangement.written;
        for &value in program.slots[step.reads()].iter().flat_map(|slot| program.members(slot.values)) {
            if let Some(register) = self.register(value) {
                candidates.remove(register);
            }
        }
        let weighed = candidates.of_bank(bank).map(|it| (it, self.spill_benefit(self.contents[it])));
        weighed.max_by_key(|&(_, spill_benefit)| spill_benefit)
    }

    /// Finds registers for the evicted values that live on. Those that get none are spilled.
    pub(super) fn reassign_evicted(&mut self, arrangement: &mut Arrangement) {
        let step = &self.program.steps[self.now as usize];
        for index in 0..arrangement.origins.len() {
            let (value, origin) = arrangement.origins[index];
            let info = &self.program.values[value];
            if self.register(value).is_some() || origin.is_none() || arrangement.dying.contains(&value) {
                continue;
            }
            // A constant costs a move either way, and this way it costs no register meanwhile.
            if info.constant.is_some() && self.loops.is_empty() {
                continue;
            }
            let register = self.vacancy(value, arrangement).or_else(|| {
                let (register, spill_benefit) = self.victim(info.bank, step, arrangement)?;
                (spill_benefit > self.spill_benefit(value)).then_some(register)
            });
            if let Some(register) = register {
                if let Some(victim) = self.value_in(register) {
                    self.evict(victim, arrangement);
                }
                self.put(value, register);
            }
        }
    }
}
