//! Finds the adjacent registers, a *window*, where an operand costs the fewest moves.

use super::{Arrangement, OutOfRegisters};
use crate::stages::regalloc::program::{OperandSlot, Role};
use crate::stages::regalloc::set::cells;
use crate::stages::regalloc::state::Allocator;
use crate::target::Physical;

/// The cost of a move. Taking a value from among its tuple costs one more.
const MOVE: u32 = 2;
/// How many moves it is worth to stay under the ceiling.
const MOVES_FOR_CEILING: u32 = 3;

impl Allocator<'_> {
    /// The registers where a wide or consumed read, or a result, disturbs least.
    pub(super) fn best_window(
        &mut self,
        slot: &OperandSlot,
        arrangement: &Arrangement,
    ) -> Result<Physical, OutOfRegisters> {
        let members = self.program.members(slot.values);
        let bank = slot.bank;
        let is_read = matches!(slot.role, Role::Read | Role::Consumed);
        if !arrangement.packed {
            let base = if is_read {
                self.find(slot).filter(|&base| self.window_cost(slot, base, 0, arrangement) == Some(0))
            } else {
                let mut vacant = self.free - arrangement.locked;
                if slot.role == Role::Write {
                    arrangement.dying.iter().filter_map(|&value| self.register(value)).for_each(|it| vacant.insert(it));
                }
                self.choose(members, bank, &(vacant - arrangement.written - arrangement.barred), None)
            };
            if let Some(base) = base {
                return Ok(base);
            }
        }
        let allowed = self.limits.allowed;
        let is_full = (self.free & allowed).count(bank) == 0;
        if is_full && !is_read && members.len() == 1 && !arrangement.packed && arrangement.barred.is_empty() {
            let victim = self.victim(bank, &self.program.steps[self.now as usize], arrangement);
            if let Some((register, _)) = victim {
                return Ok(register);
            }
        }
        let dwords = slot.values.dwords;
        let room =
            (self.free & self.open).count(bank) + if is_read { dwords.into() } else { arrangement.dying.len() as u32 };
        let ceiling_cost = if room >= dwords.into() && !self.has_headroom(bank) { MOVE * MOVES_FOR_CEILING } else { 0 };
        let mut best: Option<(u32, Physical)> = None;
        for base in allowed.windows(self.limits.file, slot.class()) {
            let excess = (base.number() + u16::from(dwords)).saturating_sub(self.ceilings[bank]);
            let penalty =
                if excess > 0 { 1 + ceiling_cost + u32::from(excess - 1) / 4 * MOVE * MOVES_FOR_CEILING } else { 0 };
            if best.is_some_and(|(cost, _)| cost <= penalty || arrangement.packed) {
                break;
            }
            let most = best.map_or(u32::MAX, |(cost, _)| cost - penalty - 1);
            let cost = self.window_cost(slot, base, most, arrangement).map(|cost| (cost + penalty, base));
            if let Some(candidate) = cost {
                best = Some(best.map_or(candidate, |best| best.min(candidate)));
            }
        }
        let (_, base) = best.ok_or(OutOfRegisters(bank))?;
        self.raise_ceiling(bank, base.number() + u16::from(dwords));
        Ok(base)
    }

    /// `None` if the window cannot be had, and maybe if it costs more than `most`.
    fn window_cost(&self, slot: &OperandSlot, base: Physical, most: u32, arrangement: &Arrangement) -> Option<u32> {
        let members = self.program.members(slot.values);
        let mut cost = 0;
        for (&value, cell) in members.iter().zip(cells(base, slot.values.dwords)) {
            if cost > most {
                return None;
            }
            let occupant = self.value_in(cell);
            let is_dying =
                slot.role != Role::Read && occupant.is_some_and(|occupant| arrangement.dying.contains(&occupant));
            let eviction =
                occupant.map_or(0, |occupant| MOVE + u32::from(self.program.values[occupant].home.dwords > 0));
            let fill = if value.is_defined() { MOVE } else { 0 };
            let is_locked = arrangement.locked.contains(cell);
            if slot.role != Role::Read && arrangement.barred.contains(cell) {
                return None;
            }
            cost += match slot.role {
                Role::Read if !value.is_defined() && !arrangement.written.contains(cell) => 0,
                Role::Read if is_locked && arrangement.wanted.contains(&(cell, value)) => 0,
                _ if arrangement.written.contains(cell) => return None,
                Role::Write if is_dying => 0,
                Role::Write => eviction,
                _ if is_locked => return None,
                Role::Read if occupant == Some(value) => 0,
                Role::Consumed if occupant == Some(value) => u32::from(!is_dying) * (MOVE + 1),
                Role::Read | Role::Consumed if occupant.is_some_and(|occupant| members.contains(&occupant)) => fill,
                Role::Read | Role::Consumed => eviction + fill,
                Role::EarlyWrite | Role::Tied(_) => eviction,
            };
        }
        Some(cost)
    }
}
