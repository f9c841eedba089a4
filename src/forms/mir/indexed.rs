//! Moves from and to the register of a tuple that m0 numbers.
//!
//! ```text
//! %1:vgpr_32 = V_MOVRELS_B32_e32 %0.sub0, implicit $m0, implicit $exec, implicit %0
//! %2:vreg_256 = V_INDIRECT_REG_WRITE_MOVREL_B32_V8 %0, %1, 3, implicit $m0, implicit $exec
//! ```
//!
//! As in LLVM, a read is the hardware's instruction from the fixup on. A write keeps its record until it is laid out.

use super::shapes::{SourceAndValue, Unary};
use super::{Encoding, Instruction, Operand};
use crate::target::{Field, Opcode, Properties};

impl Instruction {
    /// The hardware's form of an indexed move, with the tuple as a further operand.
    #[inline]
    pub fn on_first_register(&self) -> Option<Self> {
        let (opcode, tuple) = (self.opcode.on_first_register()?, self.src0());
        let operands = Unary { dst: self.dst().part(0, 1), src0: self.get(Field::Src1).unwrap_or(tuple.part(0, 1)) };
        let encoding = if opcode.info().is(Properties::SHORT) { Encoding::Short } else { Encoding::Long };
        let mut real = Self { encoding, rule: self.rule, ..Self::new(opcode, operands, self.location) };
        real.operands.push(tuple);
        Some(real)
    }

    /// What stands before and after an indexed move that has its index as an operand.
    pub fn indexing_mode(&self) -> Option<[Self; 2]> {
        const FIRST_SOURCE: i32 = 1;
        const RESULT: i32 = 8;
        let on = SourceAndValue {
            src0: self.get(Field::Src2)?,
            value: if self.info().tied().is_some() { RESULT } else { FIRST_SOURCE },
        };
        Some([
            Self::new(Opcode::S_SET_GPR_IDX_ON, on, self.location),
            Self::new(Opcode::S_SET_GPR_IDX_OFF, &[], self.location),
        ])
    }

    /// The tuple that the hardware's form of a read picks from. Its source has to be the tuple's first register.
    #[inline]
    pub fn indexed_tuple(&self) -> Option<Operand> {
        let is_read = matches!(self.opcode, Opcode::V_MOVRELS_B32 | Opcode::S_MOVRELS_B32);
        if is_read { self.uses().get(1).copied() } else { None }
    }
}
