//! Copies, tuples and constants: a new name for a value where that will do, and otherwise a step that copies it.

use super::{CONSTANT_REACH, Claim, Lowering, RECENT_CONSTANTS, is_scratch_descriptor};
use crate::diagnostic::Result;
use crate::forms::mir::Operand;
use crate::ops::Type;
use crate::stages::regalloc::program::{DwordValue, Kind, Role, Source, Tuple};
use crate::target::{Bank, is_inline_constant};

/// An operand of a copy, a tuple or a phi.
#[derive(Clone, Copy)]
pub(super) struct Part {
    operand: Operand,
    /// Absent for a constant, and for a register that holds no values.
    values: Option<Tuple>,
    pub dwords: u8,
}

impl Lowering<'_> {
    /// Makes a tuple the home of those of its values that have none, if it is ever read wide.
    pub(super) fn settle(&mut self, tuple: Tuple) {
        if self.wide_until[tuple.range()].iter().all(|&until| until == 0) {
            return;
        }
        for (offset, &value) in self.program.names[tuple.range()].iter().enumerate() {
            let info = &mut self.program.values[value];
            if value.is_defined() && info.home.dwords == 0 {
                info.home = tuple;
                info.offset = offset as u8;
            }
        }
    }

    /// What an operand of a copy, a tuple or a phi reads. A constant fills `dwords`.
    #[inline]
    pub(super) fn part(&mut self, operand: Operand, dwords: u8) -> Result<Part> {
        let values = if self.is_allocated(operand) { Some(self.read(operand)?) } else { None };
        if let (None, Operand::Physical { first, .. }) = (values, operand) {
            self.program.reads_scratch_descriptor |= is_scratch_descriptor(first);
        }
        Ok(Part { operand, values, dwords: if operand.is_register() { operand.dwords() } else { dwords } })
    }

    #[inline]
    pub(super) fn source(&self, part: Part, dword: u8) -> Source {
        match (part.values, part.operand) {
            (Some(values), _) => Source::Value(self.program.names[values.first as usize + usize::from(dword)]),
            (None, Operand::Physical { first, .. }) => Source::Register(first.plus(dword.into())),
            (None, constant) => Source::Constant(constant.constant_dword(dword).unwrap_or(0)),
        }
    }

    /// A copy is a tuple of one part.
    pub(super) fn lower_tuple(&mut self, result: Operand, parts: &[Operand]) -> Result<()> {
        let bank = self.function.bank_of(result).unwrap_or(Bank::Scalar);
        let tuple = self.virtual_tuple(result);
        let mut dword = 0;
        for &part in parts {
            let whole = self.virtual_tuple(part).unwrap_or_default();
            let part = self.part(part, if parts.len() == 1 { result.dwords() } else { 1 })?;
            for index in 0..part.dwords {
                let source = self.source(part, index);
                let until = tuple.map_or(0, |tuple| self.wide_until[tuple.first as usize + usize::from(dword)]);
                let value = match source {
                    Source::Value(value) if !value.is_defined() => value,
                    Source::Value(value) if self.program.values[value].bank == bank => {
                        let claim = self.claims[value];
                        let is_free = until == 0 || parts.len() == 1 || claim.until <= self.number;
                        if is_free || claim.tuple == whole && claim.until != 0 {
                            value
                        } else {
                            self.copy(bank, source)
                        }
                    }
                    Source::Constant(bits) => self.constant(bank, bits, until != 0),
                    _ => self.copy(bank, source),
                };
                if let Some(tuple) = tuple.filter(|_| until != 0 && value.is_defined()) {
                    self.claims[value] = Claim { until: until.max(self.claims[value].until), tuple };
                    let info = &mut self.program.values[value];
                    if info.home == whole {
                        info.home = Tuple::default();
                    }
                }
                self.name(result, dword, value);
                dword += 1;
            }
        }
        if let Some(tuple) = tuple {
            self.settle(tuple);
        }
        Ok(())
    }

    fn constant(&mut self, bank: Bank, bits: i32, in_tuple: bool) -> DwordValue {
        let is_at_hand = |&&(value, made): &&(DwordValue, u32)| {
            let info = &self.program.values[value];
            let until = self.claims[value].until;
            let is_near = made.max(until) + CONSTANT_REACH >= self.number;
            info.constant == Some(bits) && info.bank == bank && is_near && (!in_tuple || until <= self.number)
        };
        // An SGPR pair is filled with one move, wherever it is.
        if let Some(&(value, _)) = self.constants.iter().rev().find(is_at_hand).filter(|_| bank.is_per_lane()) {
            return value;
        }
        let value = self.copy(bank, Source::Constant(bits));
        if self.constants.len() == RECENT_CONSTANTS {
            self.constants.remove(0);
        }
        self.constants.push((value, self.number));
        value
    }

    /// An inline constant is as cheap to make as to copy, and needs no register meanwhile.
    pub(super) fn copy(&mut self, bank: Bank, mut source: Source) -> DwordValue {
        let constant = self.constant_of(source);
        if let Some(bits) = constant.filter(|&bits| is_inline_constant(bits as u64, Type::I32, self.function.target)) {
            source = Source::Constant(bits);
        }
        let slots = self.program.slots.len();
        let copy = self.new_value(bank);
        self.program.values[copy].constant = constant;
        if let Source::Value(value) = source {
            let values = self.alone(value);
            self.push_slot(values, self.program.values[value].bank, Role::Read, None, None);
        }
        let reads = self.program.slots.len() - slots;
        let values = self.alone(copy);
        self.push_slot(values, bank, Role::Write, None, None);
        self.push_step(Kind::Copy(source), slots, reads);
        copy
    }

    pub(super) fn constant_of(&self, source: Source) -> Option<i32> {
        match source {
            Source::Value(value) => self.program.values[value].constant,
            Source::Constant(bits) => Some(bits),
            Source::Register(_) => None,
        }
    }
}
