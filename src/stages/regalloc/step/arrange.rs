//! Brings the operands of a step into the registers that they need, with one parallel move.

use smallvec::SmallVec;

use super::{Arrangement, OutOfRegisters};
use crate::stages::regalloc::program::{AllocationStep, DwordValue, OperandSlot, Reach, Role};
use crate::stages::regalloc::set::{RegisterSet, cells};
use crate::stages::regalloc::state::{Allocator, MoveOperand, ParallelMove};
use crate::target::Physical;

#[inline]
fn dying<'a>(members: &'a [DwordValue], slot: &'a OperandSlot) -> impl Iterator<Item = DwordValue> + 'a {
    members.iter().enumerate().filter(|&(dword, value)| slot.dies(dword) && value.is_defined()).map(|(_, &value)| value)
}

impl Allocator<'_> {
    #[cold]
    pub(super) fn rearrange(&mut self, step: &AllocationStep) -> Result<(), OutOfRegisters> {
        let program = self.program;
        let reads = program.slots[step.reads()].iter();
        let dying = reads.flat_map(|slot| dying(program.members(slot.values), slot)).collect();
        let mut arrangement = Arrangement { dying, barred: self.barred(step), ..Arrangement::default() };
        if step.is_call {
            arrangement.written = RegisterSet::ALL - self.limits.survivors;
            for value in self.exposed_after(0) {
                if !arrangement.dying.contains(&value) {
                    self.evict(value, &mut arrangement);
                }
            }
        }
        if self.arrange(step, &mut arrangement).is_err() {
            arrangement = Arrangement {
                packed: true,
                origins: arrangement.origins,
                dying: arrangement.dying,
                barred: arrangement.barred,
                ..Default::default()
            };
            self.arrange(step, &mut arrangement)?;
        }
        self.carry_out(arrangement);
        Ok(())
    }

    pub(super) fn carry_out(&mut self, mut arrangement: Arrangement) {
        self.reassign_evicted(&mut arrangement);
        let first = self.out.moves.len();
        let is_wanted = |register: Physical| arrangement.locked.contains(register);
        let moved = arrangement.origins.iter().filter_map(|&(value, _)| Some((self.register(value)?, value)));
        let moved: SmallVec<[_; 16]> = moved.filter(|&(register, _)| !is_wanted(register)).collect();
        for &(register, value) in arrangement.wanted.iter().chain(&moved).filter(|wanted| wanted.1.is_defined()) {
            let origin = arrangement.origins.iter().find(|origin| origin.0 == value);
            let from = self.move_source(value, origin.map_or(self.register(value), |origin| origin.1));
            self.out.used.insert(register);
            self.push_move(MoveOperand::Register(register), from);
        }
        if self.out.moves.len() > first {
            self.out.parallel_moves.push(ParallelMove {
                position: self.now,
                edge: None,
                moves: first..self.out.moves.len(),
            });
        }
    }

    fn arrange(&mut self, step: &AllocationStep, arrangement: &mut Arrangement) -> Result<(), OutOfRegisters> {
        let program = self.program;
        let is_read = |index: usize| index < step.writes().start;
        let mut order: SmallVec<[usize; 8]> = (step.reads().start..step.writes().end).collect();
        // Fixed operands have no choice, and a plain read of one dword can be anywhere.
        order.sort_by_key(|&index| {
            let slot = &program.slots[index];
            let is_plain = slot.role == Role::Read && slot.values.dwords == 1 && slot.fixed.is_none();
            let is_absent = is_plain && self.register(program.members(slot.values)[0]).is_none();
            // Results that are barred from some registers choose before the reads, which may be anywhere.
            let can_wait = slot.role == Role::Read && step.reach != Reach::ActiveLanes;
            (
                is_plain,
                is_absent,
                slot.fixed.is_none(),
                can_wait,
                !is_read(index),
                std::cmp::Reverse(slot.values.dwords),
            )
        });
        for &index in &order {
            let slot = &program.slots[index];
            let base = match slot.role {
                Role::Tied(read) => self.out.bases[step.reads().start + usize::from(read)],
                Role::Read if slot.values.dwords == 1 && slot.fixed.is_none() => self.fetch(step, slot, arrangement)?,
                _ => slot.fixed.map_or_else(|| self.best_window(slot, arrangement), Ok)?,
            };
            self.out.bases[index] = base;
            if is_read(index) {
                self.gather(slot, base, arrangement);
            } else if !matches!(slot.role, Role::Tied(_)) {
                self.clear(slot, base, arrangement);
            }
        }
        Ok(())
    }

    /// Brings a read's values to `base`. A value is duplicated if it is needed where it is, or would be overwritten.
    fn gather(&mut self, slot: &OperandSlot, base: Physical, arrangement: &mut Arrangement) {
        let members = self.program.members(slot.values);
        if slot.role == Role::Read && !members.iter().any(|value| value.is_defined()) {
            return;
        }
        for (&value, cell) in members.iter().zip(cells(base, slot.values.dwords)) {
            let is_overwritten = slot.role == Role::Consumed || arrangement.written.contains(cell);
            let stays = value.is_defined() && (!is_overwritten || arrangement.dying.contains(&value));
            if slot.role == Role::Consumed {
                arrangement.written.insert(cell);
            } else if arrangement.locked.contains(cell) || !value.is_defined() {
                continue;
            }
            if let Some(occupant) = self.value_in(cell).filter(|&occupant| occupant != value || !stays) {
                self.evict(occupant, arrangement);
            }
            let is_needed_there = self.register(value).is_some_and(|it| it == cell || arrangement.locked.contains(it));
            if stays && !is_needed_there {
                self.evict(value, arrangement);
                self.put(value, cell);
            }
            arrangement.wanted.push((cell, value));
            arrangement.locked.insert(cell);
        }
    }

    /// Makes room for a result at `base`.
    fn clear(&mut self, slot: &OperandSlot, base: Physical, arrangement: &mut Arrangement) {
        for cell in cells(base, slot.values.dwords) {
            arrangement.written.insert(cell);
            let must_go =
                |occupant: &DwordValue| slot.role == Role::EarlyWrite || !arrangement.dying.contains(occupant);
            if let Some(occupant) = self.value_in(cell).filter(must_go) {
                self.evict(occupant, arrangement);
            }
        }
    }

    /// The register in which a plain read finds its value.
    fn fetch(
        &mut self,
        step: &AllocationStep,
        slot: &OperandSlot,
        arrangement: &mut Arrangement,
    ) -> Result<Physical, OutOfRegisters> {
        let program = self.program;
        let value = program.members(slot.values)[0];
        let wanted = arrangement.wanted.iter().find(|wanted| wanted.1 == value && value.is_defined());
        if let Some(register) = wanted.map(|wanted| wanted.0).or_else(|| self.find(slot)) {
            return Ok(register);
        }
        // A value that is evicted only because a result takes its register can still be read there.
        let writes = program.slots[step.writes()].iter().zip(step.writes());
        let late = writes.filter(|(slot, _)| slot.role == Role::Write);
        let late: RegisterSet = late.flat_map(|(it, index)| cells(self.out.bases[index], it.values.dwords)).collect();
        let shared = (late & self.free) - arrangement.locked;
        let origin = arrangement.origins.iter().find(|origin| origin.0 == value).and_then(|origin| origin.1);
        let is_last_read = arrangement.dying.contains(&value);
        let borrowed = origin.filter(|&origin| shared.contains(origin));
        let register = borrowed
            .or_else(|| shared.of_bank(slot.bank).find(|&it| is_last_read && self.limits.allowed.contains(it)))
            .or_else(|| self.vacancy(value, arrangement))
            .or_else(|| self.victim(slot.bank, step, arrangement).map(|victim| victim.0))
            .or_else(|| shared.of_bank(slot.bank).find(|&register| self.limits.allowed.contains(register)));
        register.ok_or(OutOfRegisters(slot.bank))
    }
}
