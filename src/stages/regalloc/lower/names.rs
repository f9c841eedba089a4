//! Which values each virtual and physical register stands for.

use super::{Claim, Lowering, UNNAMED};
use crate::diagnostic::{Error, Result};
use crate::forms::mir::Operand;
use crate::stages::regalloc::program::{DwordValue, Tuple, ValueInfo};
use crate::stages::regalloc::set::cells;
use crate::target::{Bank, Physical};

impl Lowering<'_> {
    /// Whether the operand names registers that hold values.
    #[inline]
    pub(super) fn is_allocated(&self, operand: Operand) -> bool {
        match operand {
            Operand::Virtual { .. } => true,
            Operand::Physical { first, .. } if first.is_special() => cells(Physical::VCC, 2).any(|vcc| vcc == first),
            Operand::Physical { first, .. } => {
                let (interface, target) = (&self.function.interface, self.function.target);
                !interface.describes_stack(first, target)
                    && !interface.lane_registers(target.mask_dwords()).any(|taken| taken == first)
            }
            _ => false,
        }
    }

    #[inline]
    pub(super) fn name(&mut self, operand: Operand, dword: u8, value: DwordValue) {
        match operand {
            Operand::Virtual { register, .. } => {
                self.program.names[self.bases[register.index()] as usize + usize::from(dword)] = value;
            }
            Operand::Physical { first, .. } => {
                let register = first.plus(dword.into());
                self.physical.retain(|entry| entry.0 != register);
                self.physical.push((register, value, Some(self.block)));
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn virtual_tuple(&self, operand: Operand) -> Option<Tuple> {
        let Operand::Virtual { register, first, dwords } = operand else { return None };
        Some(Tuple { first: self.bases[register.index()] + u32::from(first), dwords })
    }

    #[inline]
    pub(super) fn alone(&mut self, value: DwordValue) -> Tuple {
        self.program.names.push(value);
        Tuple { first: self.program.names.len() as u32 - 1, dwords: 1 }
    }

    /// Makes new values for a result.
    #[inline]
    pub(super) fn define(&mut self, operand: Operand) -> Tuple {
        let bank = self.function.bank_of(operand).unwrap_or(Bank::Scalar);
        let Some(tuple) = self.virtual_tuple(operand) else { return self.define_physical(operand, bank) };
        self.define_virtual(tuple, bank);
        tuple
    }

    #[inline(always)]
    pub(super) fn define_virtual(&mut self, tuple: Tuple, bank: Bank) {
        for name in tuple.range() {
            let start = self.position();
            let value = DwordValue(self.claims.0.len() as u32);
            self.program.values.0.push(ValueInfo { bank, block: self.block, start, end: start, ..ValueInfo::BLANK });
            self.claims.0.push(Claim { until: self.wide_until[name], tuple });
            self.program.names[name] = value;
        }
    }

    fn define_physical(&mut self, operand: Operand, bank: Bank) -> Tuple {
        let tuple = Tuple { first: self.program.names.len() as u32, dwords: operand.dwords() };
        for dword in 0..tuple.dwords {
            let value = self.new_value(bank);
            self.name(operand, dword, value);
            self.program.names.push(value);
        }
        tuple
    }

    /// The values that a register operand reads.
    #[inline]
    pub(super) fn read(&mut self, operand: Operand) -> Result<Tuple> {
        match self.virtual_tuple(operand) {
            Some(tuple) if self.program.names[tuple.first as usize] != UNNAMED => Ok(tuple),
            _ => self.read_unnamed(operand),
        }
    }

    fn read_unnamed(&mut self, operand: Operand) -> Result<Tuple> {
        let Operand::Physical { first, dwords } = operand else {
            return Err(Error::new(Default::default(), "a virtual register is read before it is defined"));
        };
        let tuple = Tuple { first: self.program.names.len() as u32, dwords };
        for cell in cells(first, dwords) {
            let value = self.read_physical(cell)?;
            self.program.names.push(value);
        }
        Ok(tuple)
    }

    fn read_physical(&mut self, register: Physical) -> Result<DwordValue> {
        match self.physical.iter().find(|entry| entry.0 == register) {
            Some(&(_, value, block)) if block.is_none_or(|block| block == self.block) => Ok(value),
            Some(_) => {
                Err(Error::new(Default::default(), "a physical register is read in another block than writes it"))
            }
            None => {
                let value = self.new_value(register.bank());
                self.program.values[value] = ValueInfo { bank: register.bank(), ..ValueInfo::BLANK };
                self.program.incoming.push((value, register));
                self.physical.push((register, value, None));
                Ok(value)
            }
        }
    }
}
