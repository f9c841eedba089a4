//! Spells out, as instructions and physical operands, what the allocator would otherwise have to know.
//!
//! - `%m = SI_ELSE %saved` turns all lanes on at the top of its block. That half becomes `S_OR_SAVEEXEC`.
//! - `SI_IF_BREAK` needs a temporary, so it becomes its two operations.
//! - An operand of inline assembly that has to be in given registers is copied there.
//! - A call names the scratch descriptor itself, if that need not be copied.
//! - Blocks that nothing reaches are emptied.

use smallvec::SmallVec;

use crate::diagnostic::{Error, Location, Result};
use crate::forms::mir::shapes::{Binary, Unary};
use crate::forms::mir::{Function, Instruction, Lanes, Operand};
use crate::target::{Constraint, Format, Input, Opcode, Physical};

pub fn run(function: &mut Function) -> Result<()> {
    if function.blocks.len() > 1 {
        empty_unreachable_blocks(function)?;
        for index in 0..function.blocks.len() {
            split_else(function, index);
            split_break(function, index);
        }
    }
    if !function.interface.inline_asm.is_empty() {
        (0..function.blocks.len()).for_each(|index| pin_asm_operands(function, index));
    } else if !function.interface.calls.is_empty() && function.interface.inputs.contains(Input::ScratchDescriptor) {
        leave_descriptor_in_place(function);
    }
    Ok(())
}

fn empty_unreachable_blocks(function: &mut Function) -> Result<()> {
    let mut reached = vec![false; function.blocks.len()];
    reached[0] = true;
    for (index, block) in function.blocks.iter_mut().enumerate() {
        if !reached[index] {
            *block = Default::default();
        }
        for successor in &block.successors {
            if successor.index() == 0 || successor.index() < index && !reached[successor.index()] {
                return Err(Error::new(Location::NONE, format!("{successor} is not in reverse postorder")));
            }
            reached[successor.index()] = true;
        }
    }
    Ok(())
}

fn split_else(function: &mut Function, index: usize) {
    let instructions = &function.blocks[index].instructions;
    let branch = instructions.len() - function.blocks[index].terminators().len();
    if instructions.get(branch).is_none_or(|instruction| instruction.opcode != Opcode::SI_ELSE) {
        return;
    }
    let opcode = function.target.by_wave([Opcode::S_OR_SAVEEXEC_B32, Opcode::S_OR_SAVEEXEC_B64]);
    let instructions = &mut function.blocks[index].instructions;
    let branch = &mut instructions[branch];
    let result = branch.dst();
    let saved = std::mem::replace(branch.src0_mut(), result);
    let location = branch.location;
    let top = instructions.iter().take_while(|it| matches!(it.opcode, Opcode::PHI | Opcode::SI_END_CF)).count();
    instructions.insert(top, Instruction::new(opcode, Unary { dst: result, src0: saved }, location));
}

fn split_break(function: &mut Function, index: usize) {
    let target = function.target;
    let mut end = function.blocks[index].instructions.len();
    while let Some(position) =
        function.blocks[index].instructions[..end].iter().rposition(|it| it.opcode == Opcode::SI_IF_BREAK)
    {
        end = position;
        let instructions = &mut function.blocks[index].instructions;
        let condition = instructions[position].src0();
        let location = instructions[position].location;
        instructions[position].opcode = Opcode::S_OR_MASK.for_wave(target);
        // A comparison has cleared the bits of the lanes that are off.
        let mut under_same_exec = instructions[..position].iter().rev().take_while(|it| !it.writes_exec());
        if !under_same_exec
            .any(|it| it.info().format == Format::Vopc && it.dst() == condition && it.lanes == Lanes::Active)
        {
            let active = function.new_register(target.mask_class());
            let exec = Operand::Physical { first: Physical::EXEC, dwords: target.mask_dwords() };
            let instructions = &mut function.blocks[index].instructions;
            *instructions[position].src0_mut() = active;
            let operands = Binary { dst: active, src0: exec, src1: condition };
            instructions.insert(position, Instruction::new(Opcode::S_AND_MASK.for_wave(target), operands, location));
        }
    }
}

fn copy(to: Operand, from: Operand, location: Location) -> Instruction {
    Instruction::new(Opcode::COPY, Unary { dst: to, src0: from }, location)
}

fn pin_asm_operands(function: &mut Function, index: usize) {
    let mut pinned_block = Vec::new();
    for mut instruction in std::mem::take(&mut function.blocks[index].instructions) {
        let mut after: SmallVec<[Instruction; 1]> = SmallVec::new();
        if let Some((asm, _)) = function.inline_assembly(&instruction) {
            let outputs = asm.outputs.iter().map(|output| output.constraint);
            let inputs = asm.inputs.iter().map(|&constraint| match constraint {
                Constraint::Tied(output) => asm.outputs[usize::from(output)].constraint,
                _ => constraint,
            });
            for (position, constraint) in outputs.chain(inputs).enumerate() {
                let (Constraint::Fixed(first), operand) = (constraint, instruction.operands[position]) else {
                    continue;
                };
                let pinned = Operand::Physical { first, dwords: operand.dwords().max(1) };
                instruction.operands[position] = pinned;
                if position < asm.outputs.len() {
                    after.push(copy(operand, pinned, instruction.location));
                } else {
                    pinned_block.push(copy(pinned, operand, instruction.location));
                }
            }
        }
        pinned_block.push(instruction);
        pinned_block.extend(after);
    }
    function.blocks[index].instructions = pinned_block;
}

/// A kernel that is given its scratch descriptor where callees expect it can leave it there.
fn leave_descriptor_in_place(function: &mut Function) {
    let [placeholder, expected] =
        [Physical::SCRATCH_DESCRIPTOR, Physical::sgpr(0)].map(|first| Operand::Physical { first, dwords: 4 });
    for block in &mut function.blocks {
        block.instructions.retain(|it| it.opcode != Opcode::COPY || it.operands[..] != [expected, placeholder]);
        let operands = block.instructions.iter_mut().filter(|it| it.is_call()).flat_map(|call| call.uses_mut());
        operands.filter(|operand| **operand == expected).for_each(|operand| *operand = placeholder);
    }
}
