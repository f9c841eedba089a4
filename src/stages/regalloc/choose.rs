//! Picks the registers of a result so that no copy is needed later.
//!
//! The first part of a tuple to be computed picks the place of the whole, and the other parts get their registers as
//! *hints*. Other values take a hinted register only if they are dead by the time that it is wanted.
//!
//! A value has an *affinity* to the phi, tied result or copy that it flows into. Both prefer the same register.

use super::program::{DwordValue, Tuple};
use super::set::{RegisterSet, cells};
use super::state::Allocator;
use crate::target::{Bank, Physical, RegisterClass};

/// How far a chain of affinities is followed.
const AFFINITY_DEPTH: usize = 4;

impl Allocator<'_> {
    /// Registers for values that are about to be defined, out of `vacant`.
    #[inline]
    pub fn choose(
        &mut self,
        values: &[DwordValue],
        bank: Bank,
        vacant: &RegisterSet,
        reuse: Option<Physical>,
    ) -> Option<Physical> {
        let class = RegisterClass::new(bank, values.len() as u8);
        let is_vcc = self.program.values[values[0]].is_for_vcc();
        if is_vcc && class.dwords <= 2 && vacant.contains_all(Physical::VCC, class.dwords) {
            return Some(Physical::VCC);
        }
        let suited = if self.limits.minds_calls { self.suited_to_calls(values, class, vacant) } else { None };
        self.search(values, class, suited.as_ref().unwrap_or(vacant), reuse)
    }

    fn search(
        &mut self,
        values: &[DwordValue],
        class: RegisterClass,
        vacant: &RegisterSet,
        reuse: Option<Physical>,
    ) -> Option<Physical> {
        let bank = class.bank;
        let file = self.limits.file;
        let fits = |base: Physical, available: &RegisterSet| {
            file.is_aligned(class, base) && available.contains_all(base, class.dwords)
        };
        for (dword, &value) in values.iter().enumerate() {
            if !self.has_preference(value) {
                continue;
            }
            let base = self.preferred_register(value, vacant).and_then(|register| register.minus(dword as u16));
            if let Some(base) = base.filter(|&base| base.bank() == bank && fits(base, vacant) && fits(base, &self.open))
            {
                return Some(base);
            }
        }
        let available = *vacant & self.open;
        let fits = |base: Physical| fits(base, &available);
        let is_quiet = |&base: &Physical| {
            !self.hinted.contains_any(base, class.dwords)
                || values.iter().zip(cells(base, class.dwords)).all(|(&value, cell)| self.leaves_in_time(value, cell))
        };
        let reuse = reuse.filter(|&base| base.bank() == bank && fits(base));
        let quiet = reuse
            .filter(is_quiet)
            .or_else(|| self.best_fit(&available, class, 0, |base| fits(base) && is_quiet(&base)));
        quiet.or_else(|| available.windows(file, class).last())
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
        let size =
            if class.dwords == 3 && class.bank.is_per_lane() { 1 } else { class.dwords.next_power_of_two().min(4) };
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

    /// Whether the value would be out of the register before the one that has it as a hint arrives.
    #[inline]
    pub fn leaves_in_time(&self, value: DwordValue, register: Physical) -> bool {
        let hinted_for = self.hinted_for[register.index()];
        let own = &self.program.values[value];
        let other = &self.program.values[hinted_for];
        other.start <= self.now
            || hinted_for == value
            || own.end <= other.start
            || other.end <= own.start
            || own.affinity == hinted_for
    }

    #[inline]
    pub fn has_preference(&self, value: DwordValue) -> bool {
        let info = &self.program.values[value];
        info.home.dwords > 0 || info.affinity.is_defined() || self.out.values[value].hint.is_some()
    }

    /// The register that saves a copy of the value, or of one along its chain of affinities.
    fn preferred_register(&mut self, value: DwordValue, vacant: &RegisterSet) -> Option<Physical> {
        let available = &(*vacant & self.open);
        let bank = self.program.values[value].bank;
        let mut member = value;
        let mut homed = None;
        for _ in 0..AFFINITY_DEPTH {
            let info = &self.program.values[member];
            if !member.is_defined() || info.bank != bank {
                break;
            }
            if let Some(register) = self.out.values[member].hint.filter(|&hint| available.contains(hint)) {
                return Some(register);
            }
            if info.home.dwords > 0 {
                if let Some(base) = self.anchor(member, available) {
                    return Some(self.hint_tuple(member, base));
                }
                homed.get_or_insert(member);
            }
            member = info.affinity;
        }
        let member = homed?;
        let info = &self.program.values[member];
        let class = RegisterClass::new(bank, info.home.dwords);
        let search = |this: &Self, available: &RegisterSet| {
            this.best_fit(available, class, info.offset, |base| this.suits_tuple(member, base, available))
        };
        let base = search(self, available).or_else(|| {
            if !self.has_headroom(bank) {
                return None;
            }
            self.raise_ceiling(bank, self.ceilings[bank] + 1);
            search(self, &(*vacant & self.open))
        })?;
        Some(self.hint_tuple(member, base))
    }

    /// The place for a value's tuple that agrees with where another member is, or with where one is headed.
    fn anchor(&self, value: DwordValue, available: &RegisterSet) -> Option<Physical> {
        let members = self.program.members(self.program.values[value].home).iter().enumerate();
        let mut tried = None;
        members.filter(|(_, member)| member.is_defined()).find_map(|(offset, &member)| {
            let affinity = self.program.values[member].affinity;
            let headed = || self.out.values[affinity].hint.filter(|_| affinity.is_defined());
            let base = self.register(member).or_else(headed)?.minus(offset as u16)?;
            (tried.replace(base) != Some(base) && self.suits_tuple(value, base, available)).then_some(base)
        })
    }

    /// Whether the value can go to its place in a tuple at `base` now, and the other members when they are defined.
    fn suits_tuple(&self, value: DwordValue, base: Physical, available: &RegisterSet) -> bool {
        let info = &self.program.values[value];
        let members = self.program.members(info.home);
        let class = RegisterClass::new(info.bank, info.home.dwords);
        if base.bank() != info.bank
            || !self.limits.file.is_aligned(class, base)
            || !available.contains(base.plus(info.offset.into()))
        {
            return false;
        }
        members.iter().zip(cells(base, class.dwords)).all(|(&member, cell)| {
            if !self.open.contains(cell) || !member.is_defined() {
                return self.open.contains(cell);
            }
            let arrives = self.program.values[member].start.max(self.now);
            let is_vacated = |occupant: DwordValue| {
                available.contains(cell) || arrives > self.now && self.program.values[occupant].end <= arrives
            };
            match self.value_in(cell) {
                Some(occupant) if occupant == member => true,
                occupant => occupant.is_none_or(is_vacated) && self.leaves_in_time(member, cell),
            }
        })
    }

    /// Gives the value's own register.
    fn hint_tuple(&mut self, value: DwordValue, base: Physical) -> Physical {
        let program = self.program;
        let info = &self.program.values[value];
        for (&member, cell) in program.members(info.home).iter().zip(cells(base, info.home.dwords)) {
            let member_info = &program.values[member];
            if member.is_defined() && member_info.start >= self.now && member_info.home == info.home {
                self.set_hint(member, cell);
            }
        }
        base.plus(info.offset.into())
    }

    /// Whether the members of a value's tuple that are in registers are side by side, with room for the others.
    pub fn is_at_home(&self, value: DwordValue, register: Physical) -> bool {
        let info = &self.program.values[value];
        let Tuple { dwords: dwords @ 1.., .. } = info.home else { return true };
        let class = RegisterClass::new(info.bank, dwords);
        register.minus(info.offset.into()).filter(|&base| self.limits.file.is_aligned(class, base)).is_some_and(
            |base| {
                self.program.members(info.home).iter().zip(cells(base, dwords)).all(|(&member, cell)| {
                    let is_later = self.program.values[member].start > self.now || !member.is_defined();
                    self.register(member).map_or(is_later || self.free.contains(cell), |actual| actual == cell)
                })
            },
        )
    }

    /// Makes a value's register the hint of the values along its chain of affinities.
    #[inline]
    pub fn propagate_hint(&mut self, value: DwordValue, register: Physical) {
        let mut affinity = self.program.values[value].affinity;
        for _ in 0..AFFINITY_DEPTH {
            let info = &self.program.values[affinity];
            if !affinity.is_defined() || info.bank != register.bank() || self.out.values[affinity].hint.is_some() {
                break;
            }
            self.out.values[affinity].hint = Some(register);
            affinity = info.affinity;
        }
    }
}
