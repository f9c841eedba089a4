//! Operands by name.
//!
//! ```text
//! let add = Instruction::new(Opcode::S_ADD_U32, Binary { dst: sum, src0: base, src1: offset }, location);
//! assert_eq!(add.src1(), offset);
//! ```
//!
//! The structs come from target/instructions/shapes.td. An instruction has two accessors, such as `src1` and `src1_mut`,
//! for each operand name of the records. They are for code that knows that the opcode has the operand, and
//! [`Instruction::get`] is for code that does not.

use super::instruction::{Instruction, Operand, Operands};
use crate::cfg::BlockId;
use crate::target::{CachePolicy, Field, Opcode};

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

/// The operands of a new instruction: a shape, or a list that is already in the order of the record.
pub trait IntoOperands {
    fn into_operands(self, opcode: Opcode) -> Operands;
}

impl<List: AsRef<[Operand]> + ?Sized> IntoOperands for &List {
    #[inline(always)]
    fn into_operands(self, _: Opcode) -> Operands {
        Operands::from_slice(self.as_ref())
    }
}

#[inline(always)]
fn listed<const COUNT: usize>(opcode: Opcode, named: [(Field, Option<Operand>); COUNT]) -> Operands {
    let given = named.iter().filter_map(|&(field, operand)| operand.map(|_| field));
    debug_assert!(given.eq(opcode.info().operands().iter().map(|slot| slot.field)), "{opcode:?} has another shape");
    let mut operands = Operands::new();
    for operand in named.into_iter().filter_map(|(_, operand)| operand) {
        operands.push(operand);
    }
    operands
}

impl Instruction {
    /// `common` is the position that the operand has in every record with it, if they agree.
    #[inline(always)]
    #[track_caller]
    fn position_of(&self, field: Field, common: Option<usize>) -> usize {
        debug_assert!(self.info().position(field).is_some(), "{:?} has no {field:?}", self.opcode);
        common.or_else(|| self.info().position(field)).expect("the record has the operand")
    }
}

/// The types of the members of a shape.
trait AsOperand {
    fn operand(self) -> Operand;
}

impl AsOperand for Operand {
    fn operand(self) -> Operand {
        self
    }
}

impl AsOperand for i32 {
    fn operand(self) -> Operand {
        Operand::Immediate(self)
    }
}

impl AsOperand for bool {
    fn operand(self) -> Operand {
        Operand::Immediate(self.into())
    }
}

impl AsOperand for CachePolicy {
    fn operand(self) -> Operand {
        Operand::Immediate(self.bits())
    }
}

impl AsOperand for BlockId {
    fn operand(self) -> Operand {
        Operand::Block(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Location;

    #[test]
    fn every_operand_is_found_by_its_name() {
        for opcode in Opcode::ALL {
            for (position, slot) in opcode.info().operands().iter().enumerate() {
                assert_eq!(opcode.info().position(slot.field), Some(position), "{opcode:?}");
            }
        }
        assert_eq!(Opcode::S_MOV_B32.info().position(Field::Src1), None);
    }

    #[test]
    fn an_absent_operand_moves_the_later_ones_up() {
        let [data, descriptor, scalar_offset] = [1, 2, 3].map(Operand::Immediate);
        let (offset, policy) = (16, CachePolicy::SLC);
        let operands = BufferStore { data, address: None, descriptor, scalar_offset, offset, policy, swizzle: true };
        let store = Instruction::new(Opcode::BUFFER_STORE_DWORD_OFFSET, operands, Location::NONE);
        assert_eq!(store.operands[..], [1, 2, 3, 16, 2, 1].map(Operand::Immediate));
        assert_eq!((store.descriptor(), store.cache_policy()), (descriptor, policy));
    }
}
