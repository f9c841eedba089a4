//! Picks the registers of a result so that no copy is needed later.
//!
//! The first part of a tuple to be computed picks the place of the whole, and the other parts' registers are planned
//! for them. Other values take a planned register only if they are dead by the time that it is wanted.

use super::program::{Tuple, Value};
use super::set::{RegisterSet, cells};
use super::state::Allocator;
use crate::target::{Bank, Physical, RegisterClass};

/// How many heirs of heirs are asked for their wishes.
const GENERATIONS: usize = 4;

impl Allocator<'_> {
    /// Registers for values that are about to be defined, out of `vacant`.
    #[inline]
    pub fn choose(
        &mut self,
        values: &[Value],
        bank: Bank,
        vacant: &RegisterSet,
        reuse: Option<Physical>,
    ) -> Option<Physical> {
        let class = RegisterClass::new(bank, values.len() as u8);
        let is_vcc = self.program.values[values[0]].is_for_vcc();
        if is_vcc && class.dwords <= 2 && vacant.contains_all(Physical::VCC, class.dwords) {
            return Some(Physical::VCC);
        }
        self.search(values, class, vacant, reuse)
    }

    fn search(
        &mut self,
        values: &[Value],
        class: RegisterClass,
        vacant: &RegisterSet,
        reuse: Option<Physical>,
    ) -> Option<Physical> {
        let bank = class.bank;
        let fits = |base: Physical, available: &RegisterSet| {
            base.0 & (class.alignment() - 1) == 0 && available.contains_all(base, class.dwords)
        };
        for (dword, &value) in values.iter().enumerate() {
            if !self.has_wishes(value) {
                continue;
            }
            let base = self.wish(value, vacant).and_then(|register| register.minus(dword as u16));
            if let Some(base) = base.filter(|&base| base.bank() == bank && fits(base, vacant) && fits(base, &self.open))
            {
                return Some(base);
            }
        }
        let available = *vacant & self.open;
        let fits = |base: Physical| fits(base, &available);
        let is_quiet = |&base: &Physical| {
            !self.planned.contains_any(base, class.dwords)
                || values.iter().zip(cells(base, class.dwords)).all(|(&value, cell)| self.leaves_in_time(value, cell))
        };
        let reuse = reuse.filter(|&base| base.bank() == bank && fits(base));
        let quiet = reuse
            .filter(is_quiet)
            .or_else(|| self.best_fit(&available, class, 0, |base| fits(base) && is_quiet(&base)));
        quiet.or_else(|| available.windows(bank, class.dwords).last())
    }

    /// The first register of a tuple that `accepts` takes, whose dword at `offset` is available. Small gaps are filled first,
    /// and even VGPR tuples are aligned where they can be, which keeps room for wide values.
    #[inline]
    fn best_fit(
        &self,
        available: &RegisterSet,
        class: RegisterClass,
        offset: u8,
        accepts: impl Fn(Physical) -> bool,
    ) -> Option<Physical> {
        let size = class.dwords.next_power_of_two().min(4);
        let base_of = |register: Physical, alignment: u16| {
            register.minus(offset.into()).filter(|&base| base.0 & (alignment - 1) == 0 && accepts(base))
        };
        let is_aligned = |register| base_of(register, size.into()).is_some();
        match available.find_by_gap(class.bank, &self.limits.forbidden, size, is_aligned) {
            Some(register) => register.minus(offset.into()),
            None if size == 1 => None,
            None => [size.into(), 1]
                .into_iter()
                .find_map(|alignment| available.of_bank(class.bank).find_map(|it| base_of(it, alignment))),
        }
    }

    /// Whether the value would be out of the register before the one that it is planned for arrives.
    #[inline]
    pub fn leaves_in_time(&self, value: Value, register: Physical) -> bool {
        let awaited = self.awaited[register.index()];
        let (own, other) = (&self.program.values[value], &self.program.values[awaited]);
        other.start <= self.now
            || awaited == value
            || own.end <= other.start
            || other.end <= own.start
            || own.heir == awaited
    }

    #[inline]
    pub fn has_wishes(&self, value: Value) -> bool {
        let info = &self.program.values[value];
        info.home.dwords > 0 || info.heir.is_defined() || self.out.values[value].plan.is_some()
    }

    /// The register that saves the value, or an heir of it, a copy.
    fn wish(&mut self, value: Value, vacant: &RegisterSet) -> Option<Physical> {
        let available = &(*vacant & self.open);
        let bank = self.program.values[value].bank;
        let (mut member, mut homed) = (value, None);
        for _ in 0..GENERATIONS {
            let info = &self.program.values[member];
            if !member.is_defined() || info.bank != bank {
                break;
            }
            if let Some(register) = self.out.values[member].plan.filter(|&plan| available.contains(plan)) {
                return Some(register);
            }
            if info.home.dwords > 0 {
                if let Some(base) = self.anchor(member, available) {
                    return Some(self.plan_tuple(member, base));
                }
                homed.get_or_insert(member);
            }
            member = info.heir;
        }
        let member = homed?;
        let info = &self.program.values[member];
        let class = RegisterClass::new(bank, info.home.dwords);
        let search = |this: &Self, available: &RegisterSet| {
            this.best_fit(available, class, info.offset, |base| this.suits_tuple(member, base, available))
        };
        let base = search(self, available).or_else(|| {
            self.has_headroom(bank).then(|| self.raise_ceiling(bank, self.ceilings[bank as usize] + 1))?;
            search(self, &(*vacant & self.open))
        })?;
        Some(self.plan_tuple(member, base))
    }

    /// The place for a value's tuple that agrees with where another member is, or with where one is headed.
    fn anchor(&self, value: Value, available: &RegisterSet) -> Option<Physical> {
        let members = self.program.members(self.program.values[value].home).iter().enumerate();
        let mut tried = None;
        members.filter(|(_, member)| member.is_defined()).find_map(|(offset, &member)| {
            let heir = self.program.values[member].heir;
            let headed = || self.out.values[heir].plan.filter(|_| heir.is_defined());
            let base = self.register(member).or_else(headed)?.minus(offset as u16)?;
            (tried.replace(base) != Some(base) && self.suits_tuple(value, base, available)).then_some(base)
        })
    }

    /// Whether the value can go to its place in a tuple at `base` now, and the other members when they are defined.
    fn suits_tuple(&self, value: Value, base: Physical, available: &RegisterSet) -> bool {
        let info = &self.program.values[value];
        let (members, class) = (self.program.members(info.home), RegisterClass::new(info.bank, info.home.dwords));
        if base.bank() != info.bank
            || base.0 & (class.alignment() - 1) != 0
            || !available.contains(base.plus(info.offset.into()))
        {
            return false;
        }
        members.iter().zip(cells(base, class.dwords)).all(|(&member, cell)| {
            if !self.open.contains(cell) || !member.is_defined() {
                return self.open.contains(cell);
            }
            let arrives = self.program.values[member].start.max(self.now);
            let is_vacated = |holder: Value| {
                available.contains(cell) || arrives > self.now && self.program.values[holder].end <= arrives
            };
            match self.holder(cell) {
                Some(holder) if holder == member => true,
                holder => holder.is_none_or(is_vacated) && self.leaves_in_time(member, cell),
            }
        })
    }

    /// Gives the value's own register.
    fn plan_tuple(&mut self, value: Value, base: Physical) -> Physical {
        let (program, info) = (self.program, &self.program.values[value]);
        for (&member, cell) in program.members(info.home).iter().zip(cells(base, info.home.dwords)) {
            let member_info = &program.values[member];
            if member.is_defined() && member_info.start >= self.now && member_info.home == info.home {
                self.plan(member, cell);
            }
        }
        base.plus(info.offset.into())
    }

    /// Whether the members of a value's tuple that are in registers are side by side, with room for the others.
    pub fn is_at_home(&self, value: Value, register: Physical) -> bool {
        let info = &self.program.values[value];
        let Tuple { dwords: dwords @ 1.., .. } = info.home else { return true };
        let alignment = RegisterClass::new(info.bank, dwords).alignment();
        register.minus(info.offset.into()).filter(|base| base.0 % alignment == 0).is_some_and(|base| {
            self.program.members(info.home).iter().zip(cells(base, dwords)).all(|(&member, cell)| {
                let is_later = self.program.values[member].start > self.now || !member.is_defined();
                self.register(member).map_or(is_later || self.free.contains(cell), |actual| actual == cell)
            })
        })
    }

    /// Lets the values that flow into the same phi or tied result follow this one.
    #[inline]
    pub fn lead_heirs(&mut self, value: Value, register: Physical) {
        let mut heir = self.program.values[value].heir;
        for _ in 0..GENERATIONS {
            let info = &self.program.values[heir];
            if !heir.is_defined() || info.bank != register.bank() || self.out.values[heir].plan.is_some() {
                break;
            }
            self.out.values[heir].plan = Some(register);
            heir = info.heir;
        }
    }
}
