//! Writes each branch in the form that has been chosen for it, and fills in the distances afterwards.

use smallvec::{SmallVec, smallvec};

use super::branches::{self, Branch, BranchForm, Position};
use super::{Patch, Sweep};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::machine_code::{Label, Operand, Reference, Registers, Statement};
use crate::forms::mir::{self, Function};
use crate::target::{Field, Format, Opcode, Properties, Relation};

impl Sweep<'_> {
    pub(super) fn branch(
        &mut self,
        opcode: Opcode,
        block: u32,
        forms: &[BranchForm],
        pair: Option<Registers>,
    ) -> Result<()> {
        let number = self.distances.branches.len() as u32;
        let (form, opposite) = (forms.get(number as usize).copied(), opcode.relative(Relation::Opposite));
        match pair.filter(|_| form == Some(BranchForm::Far)) {
            Some(pair) => self.far_branch(opposite, block, number, pair)?,
            None => {
                self.patches.push(Patch::Branch { offset: self.assembler.offset(), block });
                self.add(opcode, &[], Some(Reference::Label(Label::Block(block))))?;
            }
        }
        let end = Position { branches: number + 1, ..self.position() };
        self.distances.branches.push(Branch { end, block: block as usize, is_conditional: opposite.is_some() });
        if form == Some(BranchForm::Padded) { self.add(Opcode::S_NOP, &[], None) } else { Ok(()) }
    }

    /// The additions overwrite SCC, which is never live between blocks.
    fn far_branch(&mut self, opposite: Option<Opcode>, block: u32, number: u32, pair: Registers) -> Result<()> {
        let (here, past) = (Label::AfterProgramCounter(number), Label::PastJump(number));
        if let Some(opposite) = opposite {
            let skipped = Operand::Constant((branches::jump_bytes(self.function.target) / 4).into());
            self.add(opposite, &[(Field::Target, skipped)], Some(Reference::Label(past)))?;
        }
        self.program_counter(pair)?;
        self.state(Statement::Label(here));
        let from = self.assembler.offset();
        for is_high in [false, true] {
            if is_high { self.settle() } else { self.extend_address(pair) }?;
            self.add_to_half(pair, is_high, Reference::Distance { to: Label::Block(block), from: here, is_high })?;
            self.patches.push(Patch::Distance { offset: self.assembler.offset() - 4, block, from, is_high });
        }
        self.settle()?;
        self.jump_to(pair)?;
        if opposite.is_some() {
            self.state(Statement::Label(past));
        }
        Ok(())
    }

    pub(super) fn patch_branches(&mut self) -> Result<()> {
        let start = |block: u32| i64::from(self.distances.blocks[block as usize].bytes);
        for patch in &self.patches {
            match *patch {
                Patch::Branch { offset, block } => {
                    let patched = self.assembler.patch_branch(offset, start(block));
                    patched.ok_or_else(|| Error::new(Location::NONE, "a near branch does not reach its block"))?;
                }
                Patch::Distance { offset, block, from, is_high } => {
                    let distance = start(block) - from as i64;
                    self.assembler.patch_literal(offset, if is_high { distance >> 32 } else { distance } as u32);
                }
            }
        }
        Ok(())
    }
}

/// Whether a branch names each block.
pub fn branch_targets(function: &Function) -> SmallVec<[bool; 32]> {
    let mut is_target = smallvec![false; function.blocks.len()];
    let instructions = function.blocks.iter().flat_map(|block| &block.instructions);
    for branch in instructions.filter(|instruction| instruction.info().is(Properties::BRANCH)) {
        if let Some(target) = branch.branch_target() {
            is_target[target.index()] = true;
        }
    }
    is_target
}

/// The branch that an instruction of this block is, and the block that it leads to. A shader that returns before its
/// last block branches to its end.
#[inline]
pub fn destination(function: &Function, instruction: &mir::Instruction, block: u32) -> Option<(Opcode, u32)> {
    let end = function.blocks.len() as u32;
    match instruction.opcode {
        Opcode::SI_RETURN_TO_EPILOG if block + 1 < end => Some((Opcode::S_BRANCH, end)),
        opcode if opcode.info().is(Properties::BRANCH) && opcode.info().format != Format::Pseudo => {
            instruction.branch_target().map(|target| (opcode, target.index() as u32))
        }
        _ => None,
    }
}
