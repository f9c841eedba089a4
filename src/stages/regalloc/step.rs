//! Gives one step its registers.
//!
//! Most steps find their operands in place and free registers for their results. For the rest, each operand that needs
//! particular registers takes the window that disturbs least. The values in its way are lifted out, and go to free
//! registers or, at the limit, to their slots. One parallel move before the step does all that.

use smallvec::SmallVec;

use super::program::{Reach, Role, Slot, Step, Value};
use super::set::{RegisterSet, cells};
use super::state::{Allocator, Place, Shuffle};
use crate::target::{Bank, Physical};

/// The cost of a move. Taking a value from among its tuple costs one more.
const MOVE: u32 = 2;
/// How many moves it is worth to stay under the ceiling.
const MOVES_FOR_CEILING: u32 = 3;

/// A step's operands need more registers of this bank than the function may use.
#[derive(Clone, Copy, Debug)]
pub struct Overfull(pub Bank);

/// The moves before a step, while they are being worked out.
#[derive(Default)]
struct Arrangement {
    /// Windows are taken from the bottom, whatever that costs, so that no gaps are left.
    packed: bool,
    /// What the step reads in which register, and those registers.
    wanted: SmallVec<[(Physical, Value); 16]>,
    locked: RegisterSet,
    written: RegisterSet,
    /// No result may be in these.
    barred: RegisterSet,
    /// Where the values that have changed places were.
    origins: SmallVec<[(Value, Option<Physical>); 16]>,
    dying: SmallVec<[Value; 16]>,
}

impl Allocator<'_> {
    #[inline]
    pub fn assign_step(&mut self, step: &Step) -> Result<(), Overfull> {
        if step.is_plain && self.assign_plain(step).is_some() { Ok(()) } else { self.assign_any(step) }
    }

    fn assign_any(&mut self, step: &Step) -> Result<(), Overfull> {
        let program = self.program;
        let (reads, writes) = program.slots[step.slots()].split_at(step.reads.into());
        if !self.assign_in_place(step, reads, writes) {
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
            if step.reach == Reach::AllLanes && slot.bank == Bank::Vector {
                self.out.waiting.note_write(base, slot.values.dwords, self.now);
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
                    self.lead_heirs(value, register);
                }
                if self.awaited[register.index()] == value {
                    self.planned.remove(register);
                }
            }
        }
        self.is_cautious = is_cautious && !(self.read_late | self.written_late).is_empty();
        Ok(())
    }

    /// The common case: single dwords that may be anywhere, and one result.
    #[inline]
    fn assign_plain(&mut self, step: &Step) -> Option<()> {
        let program = self.program;
        let (write, reads) = program.slots[step.slots()].split_last()?;
        let result = program.names[write.values.first as usize];
        if self.is_cautious || write.dying != 0 || program.values[result].is_for_vcc() {
            return None;
        }
        let mut vacant = self.free;
        for (slot, base) in reads.iter().zip(&mut self.out.bases[step.reads()]) {
            *base = self.out.values[program.names[slot.values.first as usize]].register?;
            if slot.dying != 0 {
                vacant.insert(*base);
            }
        }
        let has_wishes = self.has_wishes(result);
        let register = match self.out.values[result].plan {
            _ if !has_wishes => vacant.smallest_gap(write.bank, &self.open, &self.planned, &self.limits.forbidden),
            plan => plan.filter(|&it| it.bank() == write.bank && vacant.contains(it) && self.open.contains(it)),
        }?;
        for slot in reads.iter().filter(|slot| slot.dying != 0) {
            self.release(program.names[slot.values.first as usize]);
        }
        self.out.bases[step.writes().start] = register;
        self.define(result, register);
        if has_wishes {
            self.lead_heirs(result, register);
            if self.awaited[register.index()] == result {
                self.planned.remove(register);
            }
        }
        Some(())
    }

    /// The registers that a step's results must keep out of, for the sake of lanes that are off.
    #[inline]
    fn barred(&self, step: &Step) -> RegisterSet {
        if step.reach == Reach::ActiveLanes { RegisterSet::EMPTY } else { self.out.waiting.held }
    }

    /// Where a read finds its values side by side.
    #[inline(always)]
    fn find(&self, slot: &Slot) -> Option<Physical> {
        let base = match *self.program.members(slot.values) {
            [value] if value.is_defined() => self.register(value)?,
            [low, high] if low.is_defined() && high.is_defined() => self.register(low).filter(|&base| {
                let is_pair = base.0 % slot.class().alignment() == 0 && base.is_special() == base.plus(1).is_special();
                is_pair && self.register(high) == Some(base.plus(1))
            })?,
            _ => return self.find_any(slot),
        };
        slot.fixed.is_none_or(|fixed| fixed == base).then_some(base)
    }

    fn find_any(&self, slot: &Slot) -> Option<Physical> {
        let members = self.program.members(slot.values);
        let base = match members.iter().position(|value| value.is_defined()) {
            Some(dword) => self.register(members[dword])?.minus(dword as u16)?,
            None if slot.role == Role::Consumed => return None,
            None => {
                return slot.fixed.or(Some(if slot.bank == Bank::Vector {
                    Physical::vgpr(0)
                } else {
                    Physical::sgpr(0)
                }));
            }
        };
        if members.len() > 1 {
            let in_place = |(&value, cell): (&Value, Physical)| match value.is_defined() {
                true => self.register(value) == Some(cell),
                false => self.open.contains(cell) && (slot.role == Role::Read || self.free.contains(cell)),
            };
            let last = base.plus(members.len() as u16 - 1);
            let is_tuple = base.0 % slot.class().alignment() == 0 && base.is_special() == last.is_special();
            (is_tuple && members.iter().zip(cells(base, slot.values.dwords)).all(in_place)).then_some(())?;
        }
        slot.fixed.is_none_or(|fixed| fixed == base).then_some(base)
    }

    #[inline]
    fn assign_in_place(&mut self, step: &Step, reads: &[Slot], writes: &[Slot]) -> bool {
        let program = self.program;
        let (mut vacant, mut taken) = (self.free, self.barred(step));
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
            let (members, reuse) = (program.members(slot.values), step.reuse.map(base_of));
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
    fn read_by(&self, step: &Step) -> RegisterSet {
        let mut read = RegisterSet::EMPTY;
        for (slot, &base) in self.program.slots[step.reads()].iter().zip(&self.out.bases[step.reads()]) {
            read.insert_all(base, slot.values.dwords);
        }
        read
    }

    /// Registers for a result that has to keep clear of some, or had better.
    fn choose_apart(
        &mut self,
        step: &Step,
        slot: &Slot,
        vacant: &RegisterSet,
        reuse: Option<Physical>,
    ) -> Option<Physical> {
        let members = self.program.members(slot.values);
        let read = |matters: bool| if matters { self.read_by(step) } else { RegisterSet::EMPTY };
        let vacant = *vacant - read(slot.role == Role::EarlyWrite);
        let shunned = self.read_late | self.written_late | read(step.reads_late);
        let shuns = !shunned.is_empty() && self.out.values[members[0]].plan.is_none();
        let apart = shuns.then(|| self.choose(members, slot.bank, &(vacant - shunned), reuse));
        apart.flatten().or_else(|| self.choose(members, slot.bank, &vacant, reuse))
    }

    #[cold]
    fn rearrange(&mut self, step: &Step) -> Result<(), Overfull> {
        let program = self.program;
        let reads = program.slots[step.reads()].iter();
        let dying = reads.flat_map(|slot| dying(program.members(slot.values), slot)).collect();
        let mut arrangement = Arrangement { dying, barred: self.barred(step), ..Arrangement::default() };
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

    /// Moves these values to other registers than the `barred` ones, or spills them, before the current step.
    #[cold]
    pub fn evict(&mut self, values: &[Value], barred: RegisterSet) {
        let mut arrangement = Arrangement { written: barred, ..Arrangement::default() };
        values.iter().for_each(|&value| self.lift(value, &mut arrangement));
        self.carry_out(arrangement);
    }

    fn carry_out(&mut self, mut arrangement: Arrangement) {
        self.rehouse(&mut arrangement);
        let first = self.out.moves.len();
        let is_wanted = |register: Physical| arrangement.locked.contains(register);
        let moved = arrangement.origins.iter().filter_map(|&(value, _)| Some((self.register(value)?, value)));
        let moved: SmallVec<[_; 16]> = moved.filter(|&(register, _)| !is_wanted(register)).collect();
        for &(register, value) in arrangement.wanted.iter().chain(&moved).filter(|wanted| wanted.1.is_defined()) {
            let origin = arrangement.origins.iter().find(|origin| origin.0 == value);
            let from = self.place_of(value, origin.map_or(self.register(value), |origin| origin.1));
            self.out.used.insert(register);
            self.push_move(Place::Register(register), from);
        }
        if self.out.moves.len() > first {
            self.out.shuffles.push(Shuffle { position: self.now, edge: None, moves: first..self.out.moves.len() });
        }
    }

    fn arrange(&mut self, step: &Step, arrangement: &mut Arrangement) -> Result<(), Overfull> {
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

    /// Takes a value out of its register, if it is in one, and remembers which that was.
    fn lift(&mut self, value: Value, arrangement: &mut Arrangement) {
        if arrangement.origins.iter().all(|origin| origin.0 != value) {
            arrangement.origins.push((value, self.register(value)));
        }
        self.release(value);
    }

    /// Brings a read's values to `base`. A value is duplicated if it is needed where it is, or would be overwritten.
    fn gather(&mut self, slot: &Slot, base: Physical, arrangement: &mut Arrangement) {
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
            if let Some(holder) = self.holder(cell).filter(|&holder| holder != value || !stays) {
                self.lift(holder, arrangement);
            }
            let is_needed_there = self.register(value).is_some_and(|it| it == cell || arrangement.locked.contains(it));
            if stays && !is_needed_there {
                self.lift(value, arrangement);
                self.put(value, cell);
            }
            arrangement.wanted.push((cell, value));
            arrangement.locked.insert(cell);
        }
    }

    /// Makes room for a result at `base`.
    fn clear(&mut self, slot: &Slot, base: Physical, arrangement: &mut Arrangement) {
        for cell in cells(base, slot.values.dwords) {
            arrangement.written.insert(cell);
            let must_go = |holder: &Value| slot.role == Role::EarlyWrite || !arrangement.dying.contains(holder);
            if let Some(holder) = self.holder(cell).filter(must_go) {
                self.lift(holder, arrangement);
            }
        }
    }

    /// The register in which a plain read finds its value.
    fn fetch(&mut self, step: &Step, slot: &Slot, arrangement: &mut Arrangement) -> Result<Physical, Overfull> {
        let program = self.program;
        let value = program.members(slot.values)[0];
        let wanted = arrangement.wanted.iter().find(|wanted| wanted.1 == value && value.is_defined());
        if let Some(register) = wanted.map(|wanted| wanted.0).or_else(|| self.find(slot)) {
            return Ok(register);
        }
        // A value that is lifted only because a result takes its register can still be read there.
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
        register.ok_or(Overfull(slot.bank))
    }

    /// A free register that the step leaves alone, above the ceiling if need be.
    fn vacancy(&mut self, value: Value, arrangement: &Arrangement) -> Option<Physical> {
        let bank = self.program.values[value].bank;
        let vacant = (self.free & self.limits.allowed) - arrangement.locked - arrangement.written;
        let lowest = vacant.of_bank(bank).next()?;
        self.raise_ceiling(bank, lowest.number() + 1);
        self.choose(&[value], bank, &vacant, None)
    }

    /// The register whose value is best spilled, and how dispensable that is.
    fn victim(&mut self, bank: Bank, step: &Step, arrangement: &Arrangement) -> Option<(Physical, u64)> {
        let program = self.program;
        let mut candidates = self.limits.allowed - self.free - arrangement.locked - arrangement.written;
        for &value in program.slots[step.reads()].iter().flat_map(|slot| program.members(slot.values)) {
            self.register(value).into_iter().for_each(|register| candidates.remove(register));
        }
        let weighed = candidates.of_bank(bank).map(|it| (it, self.dispensability(self.holders[it])));
        weighed.max_by_key(|&(_, dispensability)| dispensability)
    }

    /// Finds registers for the lifted values that live on. Those that get none are spilled.
    fn rehouse(&mut self, arrangement: &mut Arrangement) {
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
                let (register, dispensability) = self.victim(info.bank, step, arrangement)?;
                (dispensability > self.dispensability(value)).then_some(register)
            });
            if let Some(register) = register {
                self.holder(register).into_iter().for_each(|victim| self.lift(victim, arrangement));
                self.put(value, register);
            }
        }
    }

    /// The registers where a wide or consumed read, or a result, disturbs least.
    fn best_window(&mut self, slot: &Slot, arrangement: &Arrangement) -> Result<Physical, Overfull> {
        let (members, bank) = (self.program.members(slot.values), slot.bank);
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
        for base in allowed.windows(bank, dwords) {
            let excess = (base.number() + u16::from(dwords)).saturating_sub(self.ceilings[bank as usize]);
            let penalty =
                if excess > 0 { 1 + ceiling_cost + u32::from(excess - 1) / 4 * MOVE * MOVES_FOR_CEILING } else { 0 };
            if best.is_some_and(|(cost, _)| cost <= penalty || arrangement.packed) {
                break;
            }
            let most = best.map_or(u32::MAX, |(cost, _)| cost - penalty - 1);
            let cost = self.window_cost(slot, base, most, arrangement).map(|cost| (cost + penalty, base));
            best = best.into_iter().chain(cost).min();
        }
        let (_, base) = best.ok_or(Overfull(bank))?;
        self.raise_ceiling(bank, base.number() + u16::from(dwords));
        Ok(base)
    }

    /// `None` if the window cannot be had, and maybe if it costs more than `most`.
    fn window_cost(&self, slot: &Slot, base: Physical, most: u32, arrangement: &Arrangement) -> Option<u32> {
        let (members, mut cost) = (self.program.members(slot.values), 0);
        for (&value, cell) in members.iter().zip(cells(base, slot.values.dwords)) {
            if cost > most {
                return None;
            }
            let holder = self.holder(cell);
            let is_dying = slot.role != Role::Read && holder.is_some_and(|holder| arrangement.dying.contains(&holder));
            let eviction = holder.map_or(0, |holder| MOVE + u32::from(self.program.values[holder].home.dwords > 0));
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
                Role::Read if holder == Some(value) => 0,
                Role::Consumed if holder == Some(value) => u32::from(!is_dying) * (MOVE + 1),
                Role::Read | Role::Consumed if holder.is_some_and(|holder| members.contains(&holder)) => fill,
                Role::Read | Role::Consumed => eviction + fill,
                Role::EarlyWrite | Role::Tied(_) => eviction,
            };
        }
        Some(cost)
    }
}

#[inline]
fn dying<'a>(members: &'a [Value], slot: &'a Slot) -> impl Iterator<Item = Value> + 'a {
    members.iter().enumerate().filter(|&(dword, value)| slot.dies(dword) && value.is_defined()).map(|(_, &value)| value)
}
