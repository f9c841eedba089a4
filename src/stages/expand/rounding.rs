//! Rounds halves towards zero while they are interpolated, as those instructions need.

use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{SourceAndValue, ValueOnly};
use crate::forms::mir::{Block, Instruction, Operand};
use crate::ops::Type;
use crate::target::{Field, Implicit, Notation, Opcode, Target};

/// The two bits of the mode that round halves and doubles, as `s_setreg` names them.
const ROUNDING_FIELD: i32 = 1 | 2 << 6 | 1 << 11;
const TOWARDS_ZERO: i32 = 3;

pub fn apply(block: &mut Block, target: Target, edits: &mut Edits) {
    let is_interpolation = |it: &Instruction| it.opcode.notation() == Notation::HalfAttribute;
    let Some(first) = block.instructions.iter().position(is_interpolation) else { return };
    let set = |mode: i32, near: &Instruction| match target.has_instruction(Opcode::S_ROUND_MODE) {
        true => Instruction::new(Opcode::S_ROUND_MODE, ValueOnly { value: mode << 2 }, near.location),
        false => {
            let operands = SourceAndValue { src0: Operand::Immediate(mode), value: ROUNDING_FIELD };
            Instruction::new(Opcode::S_SETREG_IMM32_B32, operands, near.location)
        }
    };
    let mut is_changed = false;
    for (position, instruction) in block.instructions.iter().enumerate().skip(first) {
        let info = instruction.info();
        let is_single = || info.type_of(Field::Dst) == Type::F32 || info.type_of(Field::Dst) == Type::I1;
        let needs_usual = info.is_terminator()
            || matches!(instruction.opcode, Opcode::INLINEASM | Opcode::SI_CALL)
            || info.reads.contains(Implicit::MODE) && !is_single();
        let wanted = is_interpolation(instruction) || is_changed && !needs_usual;
        if std::mem::replace(&mut is_changed, wanted) != wanted && instruction.opcode != Opcode::S_ENDPGM {
            edits.insert(position, set(if wanted { TOWARDS_ZERO } else { 0 }, instruction));
        }
    }
    if let Some(last) = block.instructions.last().filter(|_| is_changed) {
        edits.insert(block.instructions.len(), set(0, last));
    }
    edits.apply(block);
}
