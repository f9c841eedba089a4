//! Gives a step its registers if that takes no move.

use crate::stages::regalloc::program::{AllocationStep, DwordValue, OperandSlot, Role};
use crate::stages::regalloc::set::{RegisterSet, cells};
use crate::stages::regalloc::state::Allocator;
use crate::target::Physical;

impl Allocator<'_> {
    /// Where a read finds its values side by side.
    #[inline(always)]
    pub(super) fn find(&self, slot: &OperandSlot) -> Option<Physical> {
        let base = match *self.program.members(slot.values) {
            [value] if value.is_defined() => self.register(value)?,
            [low, high] if low.is_defined() && high.is_defined() => self.register(low).filter(|&base| {
                let is_pair =
                    self.limits.file.is_aligned(slot.class(), base) && base.is_special() == base.plus(1).is_special();
                is_pair && self.register(high) == Some(base.plus(1))
            })?,
            _ => return self.find_any(slot),
        };
        slot.fixed.is_none_or(|fixed| fixed == base).then_some(base)
    }

    fn find_any(&self, slot: &OperandSlot) -> Option<Physical> {
        let members = self.program.members(slot.values);
        let base = match members.iter().position(|value| value.is_defined()) {
            Some(dword) => self.register(members[dword])?.minus(dword as u16)?,
            None if slot.role == Role::Consumed => return None,
            None => return slot.fixed.or(Some(Physical::new(slot.bank, 0))),
        };
        if members.len() > 1 {
            let in_place = |(&value, cell): (&DwordValue, Physical)| match value.is_defined() {
                true => self.register(value) == Some(cell),
                false => self.open.contains(cell) && (slot.role == Role::Read || self.free.contains(cell)),
            };
            let last = base.plus(members.len() as u16 - 1);
            let is_tuple = self.limits.file.is_aligned(slot.class(), base) && base.is_special() == last.is_special();
            if !is_tuple || !members.iter().zip(cells(base, slot.values.dwords)).all(in_place) {
                return None;
            }
        }
        slot.fixed.is_none_or(|fixed| fixed == base).then_some(base)
    }

    #[inline]
    pub(super) fn assign_in_place(
        &mut self,
        step: &AllocationStep,
        reads: &[OperandSlot],
        writes: &[OperandSlot],
    ) -> bool {
        let program = self.program;
        let mut vacant = self.free;
        let mut taken = self.barred(step);
        for (slot, index) in reads.iter().zip(step.reads()) {
            let Some(base) = self.find(slot) else { return false };
            self.out.bases[index] = base;
            if slot.dying != 0 {
                for (dword, value) in program.members(slot.values).iter().enumerate() {
                    if slot.dies(dword) && value.is_defined() {
                        vacant.insert(base.plus(dword as u16));
                    }
                }
            }
            if slot.role == Role::Consumed {
                if !slot.dies_whole() || taken.contains_any(base, slot.values.dwords) {
                    return false;
                }
                taken.insert_all(base, slot.values.dwords);
            }
        }
        for (slot, index) in writes.iter().zip(step.writes()) {
            let (Some(first), dwords) = (slot.fixed, slot.values.dwords) else { continue };
            let is_vacant = vacant.contains_all(first, dwords) && !taken.contains_any(first, dwords);
            if !is_vacant && !matches!(slot.role, Role::Tied(_))
                || slot.role == Role::EarlyWrite && self.read_by(step).contains_any(first, dwords)
            {
                return false;
            }
            taken.insert_all(first, dwords);
            self.out.bases[index] = first;
        }
        vacant = vacant - taken;
        for (slot, index) in writes.iter().zip(step.writes()).filter(|it| it.0.fixed.is_none()) {
            let base_of = |read: u8| self.out.bases[step.reads().start + usize::from(read)];
            let members = program.members(slot.values);
            let reuse = step.reuse.map(base_of);
            let base = match slot.role {
                Role::Tied(read) => Some(base_of(read)),
                Role::Write if !self.is_cautious && !step.reads_late => self.choose(members, slot.bank, &vacant, reuse),
                _ => self.choose_apart(step, slot, &vacant, reuse),
            };
            let Some(base) = base else { return false };
            vacant.remove_all(base, slot.values.dwords);
            self.out.bases[index] = base;
        }
        true
    }

    /// The registers of a step's reads, once they are known.
    fn read_by(&self, step: &AllocationStep) -> RegisterSet {
        let mut read = RegisterSet::EMPTY;
        for (slot, &base) in self.program.slots[step.reads()].iter().zip(&self.out.bases[step.reads()]) {
            read.insert_all(base, slot.values.dwords);
        }
        read
    }

    /// Registers for a result that has to keep clear of some, or had better.
    fn choose_apart(
        &mut self,
        step: &AllocationStep,
        slot: &OperandSlot,
        vacant: &RegisterSet,
        reuse: Option<Physical>,
    ) -> Option<Physical> {
        let members = self.program.members(slot.values);
        let read = |matters: bool| if matters { self.read_by(step) } else { RegisterSet::EMPTY };
        let vacant = *vacant - read(slot.role == Role::EarlyWrite);
        let avoided = self.read_late | self.written_late | read(step.reads_late);
        if !avoided.is_empty()
            && self.out.values[members[0]].hint.is_none()
            && let Some(base) = self.choose(members, slot.bank, &(vacant - avoided), reuse)
        {
            return Some(base);
        }
        self.choose(members, slot.bank, &vacant, reuse)
    }
}
