//! Turns a block's instructions into steps, and notes where its body and its branch begin.

use super::Lowering;
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::mir::Instruction;
use crate::stages::regalloc::program::{BlockInfo, DwordValue, Kind};
use crate::target::{Format, Implicit, Opcode};

impl Lowering<'_> {
    pub(super) fn lower_block(&mut self, block: BlockId) -> Result<()> {
        let instructions = &self.function.blocks[block.index()].instructions;
        self.block = block;
        self.origin = 0;
        self.constants.clear();
        let enter = self.position();
        let first_phi = self.program.phis.len() as u32;
        let phis = self.function.blocks[block.index()].phis().len();
        for phi in &instructions[..phis] {
            let tuple = self.define(phi.dst());
            self.settle(tuple);
            self.program.names[tuple.range()].iter().for_each(|&value| self.program.phis.push(value));
        }
        self.number += phis as u32;
        self.push_step(Kind::Nothing, self.program.slots.len(), 0);
        let mut info =
            BlockInfo { enter, body: enter + 1, phis: first_phi..self.program.phis.len() as u32, ..Default::default() };
        let mut branch = None;
        let mut is_preamble = block == BlockId::ENTRY;
        let mut is_divergent = false;
        for (index, instruction) in instructions.iter().enumerate().skip(phis) {
            self.origin = index as u32;
            self.number += 1;
            if instruction.info().is_terminator() {
                branch.get_or_insert(self.position());
                is_divergent |= instruction.info().format == Format::Pseudo;
            }
            let before = self.position();
            let is_ordinary = self.lower_ordinary(instruction).is_some();
            if is_ordinary && !is_preamble && !instruction.info().writes.contains(Implicit::EXEC) {
                continue;
            }
            if !is_ordinary {
                self.lower_instruction(instruction).map_err(|error| error.or_at(instruction.location))?;
            }
            if !self.constants.is_empty() && instruction.writes_exec() {
                self.constants.clear();
            }
            // A shader may begin by choosing its lanes.
            is_preamble = is_preamble && (instruction.info().format.is_scalar_alu() || self.position() == before);
            if is_preamble && instruction.writes_exec() && branch.is_none()
                || instruction.restores_exec() && self.position() == info.body + 1
            {
                info.body = self.position();
            }
        }
        if is_divergent {
            info.without_lanes = self.function.blocks[block.index()].successor_without_lanes();
            let latch = self.function.blocks[block.index()].terminators().first();
            info.repeats = latch.filter(|it| it.opcode == Opcode::SI_LOOP).and_then(Instruction::branch_target);
        }
        info.leave = self.position();
        info.branch = branch.unwrap_or(self.position());
        self.push_step(Kind::Nothing, self.program.slots.len(), 0);
        self.program.blocks.push(info);
        Ok(())
    }

    #[inline(never)]
    fn lower_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let (results, sources) = instruction.operands.split_at(instruction.results.into());
        match (instruction.opcode, results.first().copied().filter(|&result| self.is_allocated(result))) {
            (Opcode::S_BRANCH, _) if sources.len() == 1 => {
                self.push_step(Kind::Instruction(self.origin), self.program.slots.len(), 0);
            }
            (Opcode::IMPLICIT_DEF, Some(result)) => {
                (0..result.dwords()).for_each(|dword| self.name(result, dword, DwordValue::UNDEFINED));
            }
            (Opcode::COPY | Opcode::REG_SEQUENCE, Some(result)) => self.lower_tuple(result, sources)?,
            (_, Some(result)) if instruction.moved_constant().is_some() => self.lower_tuple(result, sources)?,
            _ => self.lower_operation(instruction)?,
        }
        Ok(())
    }
}
