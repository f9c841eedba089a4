//! What instructions do to control flow and to the lanes that are on.

use super::function::Block;
use super::instruction::{Instruction, Modifiers, Operand};
use crate::cfg::BlockId;
use crate::target::{Implicit, Opcode, Physical, Properties};

impl Instruction {
    /// Whether it turns lanes back on at the top of a block.
    #[inline]
    pub fn restores_exec(&self) -> bool {
        matches!(self.opcode, Opcode::SI_END_CF | Opcode::S_OR_SAVEEXEC_B32 | Opcode::S_OR_SAVEEXEC_B64)
    }

    #[inline]
    pub fn writes_exec(&self) -> bool {
        let exec = Operand::Physical { first: Physical::EXEC, dwords: 2 };
        self.info().writes.contains(Implicit::EXEC) || self.definitions().iter().any(|result| result.overlaps(exec))
    }

    #[inline]
    pub fn is_call(&self) -> bool {
        matches!(self.opcode, Opcode::SI_CALL | Opcode::SI_TCRETURN)
    }

    /// The pair with the address that a call goes to.
    pub fn callee_address(&self) -> Operand {
        self.uses()[0]
    }

    /// Whether it is the last that a callable function runs, so that what the caller keeps has to be back in place.
    #[inline]
    pub fn leaves_function(&self) -> bool {
        matches!(self.opcode, Opcode::SI_RETURN | Opcode::SI_TCRETURN)
    }

    pub fn has_side_effects(&self) -> bool {
        self.info().is(Properties::SIDE_EFFECTS)
    }

    /// The constant, if the instruction does nothing but put one in a register.
    #[inline]
    pub fn moved_constant(&self) -> Option<u64> {
        let is_move = self.info().is(Properties::PLAIN_MOVE);
        let is_whole = !matches!(self.encoding, super::Encoding::Sdwa(_));
        if is_move && is_whole && self.operands.len() == 2 && self.modifiers == Modifiers::default() {
            self.src0().constant()
        } else {
            None
        }
    }
}

impl Block {
    #[inline]
    pub fn terminators(&self) -> &[Instruction] {
        let count = self.instructions.iter().rev().take_while(|instruction| instruction.info().is_terminator()).count();
        &self.instructions[self.instructions.len() - count..]
    }

    /// Where a divergent branch goes once it has turned off every lane.
    pub fn successor_without_lanes(&self) -> Option<BlockId> {
        let branch = self.terminators().first()?;
        match branch.opcode {
            Opcode::SI_IF | Opcode::SI_ELSE => branch.branch_target(),
            Opcode::SI_LOOP => self.successors.iter().copied().find(|&it| Some(it) != branch.branch_target()),
            _ => None,
        }
    }

    /// Changes where the branches go.
    pub fn retarget(&mut self, mut new: impl FnMut(BlockId) -> BlockId) {
        let first = self.instructions.len() - self.terminators().len();
        for branch in &mut self.instructions[first..] {
            for operand in branch.operands.iter_mut() {
                if let Operand::Block(target) = operand {
                    *target = new(*target);
                }
            }
        }
        self.successors.iter_mut().for_each(|target| *target = new(*target));
    }
}
