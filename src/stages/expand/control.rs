//! Turns the pseudo instructions of divergent control flow into operations on exec.
//!
//! ```text
//! m = SI_IF c, join          s_and_saveexec m, c; (s_xor m, exec, m;) s_cbranch_execz join
//! m = SI_ELSE m, join        s_xor exec, exec, m; s_cbranch_execz join
//! SI_LOOP m, header          s_andn2 exec, exec, m; s_cbranch_execnz header
//! SI_END_CF m                s_or exec, exec, m
//! ```
//!
//! Without the `s_xor`, the mask of an `SI_IF` holds all the lanes that were on. Its `SI_END_CF` then restores exec
//! whatever came before, and the restores of the regions that end just ahead of it can go.

use crate::forms::mir::shapes::{Binary, Jump, Unary};
use crate::forms::mir::{Block, Function, Instruction, Operand};
use crate::target::{Field, Format, Implicit, Opcode, Physical, Properties, Target};

pub fn lower(function: &mut Function) {
    let is_flow = |it: &Instruction| it.restores_exec() || it.info().is(Properties::BRANCH);
    // Lanes that anything else turns off have to stay off.
    let mut only_flow_writes_exec = true;
    let mut saves_all_lanes = vec![false; function.blocks.len()];
    let mut has_else = vec![false; function.blocks.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        for instruction in &block.instructions {
            match instruction.opcode {
                Opcode::SI_ELSE => has_else[index] = true,
                Opcode::SI_IF => {
                    instruction.branch_target().into_iter().for_each(|it| saves_all_lanes[it.index()] = true)
                }
                // No region is open in the first block.
                _ => only_flow_writes_exec &= index == 0 || is_flow(instruction) || !instruction.writes_exec(),
            }
        }
    }
    saves_all_lanes.iter_mut().zip(has_else).for_each(|(saves, has_else)| *saves &= only_flow_writes_exec && !has_else);
    let mut ignores_exec = vec![false; function.blocks.len()];
    for (index, block) in function.blocks.iter_mut().enumerate().rev() {
        let is_dead = block.successors.iter().all(|successor| ignores_exec[successor.index()]);
        ignores_exec[index] = lower_restore(block, is_dead, saves_all_lanes[index], function.target);
        lower_branch(block, &saves_all_lanes, function.target);
    }
}

fn exec(target: Target) -> Operand {
    Operand::Physical { first: Physical::EXEC, dwords: target.mask_dwords() }
}

/// `is_dead` tells whether it matters which lanes are on after the block, and the result whether it does before.
fn lower_restore(block: &mut Block, mut is_dead: bool, saves_all_lanes: bool, target: Target) -> bool {
    let exec = exec(target);
    for index in (0..block.instructions.len()).rev() {
        let instruction = &mut block.instructions[index];
        match instruction.opcode {
            Opcode::SI_END_CF if is_dead => drop(block.instructions.remove(index)),
            Opcode::SI_END_CF => {
                let operands = Binary { dst: exec, src0: exec, src1: instruction.src0() };
                *instruction = Instruction::new(Opcode::S_OR_MASK.for_wave(target), operands, instruction.location);
                is_dead = saves_all_lanes;
            }
            Opcode::S_ENDPGM | Opcode::S_BRANCH => {}
            _ => {
                is_dead =
                    is_dead && is_plain_scalar(instruction) && !instruction.uses().iter().any(|it| it.overlaps(exec))
            }
        }
    }
    is_dead
}

fn is_plain_scalar(instruction: &Instruction) -> bool {
    let info = instruction.info();
    info.format.is_scalar_alu()
        && !info.is_terminator()
        && !info.reads.contains(Implicit::EXEC)
        && !instruction.has_side_effects()
}

fn lower_branch(block: &mut Block, saves_all_lanes: &[bool], target: Target) {
    let position = block.instructions.len() - block.terminators().len();
    let Some(branch) = block.instructions.get(position).filter(|it| it.info().format == Format::Pseudo) else {
        return;
    };
    let Some(destination) = branch.branch_target() else { return };
    let (exec, source, location) = (exec(target), branch.src0(), branch.location);
    let mask = branch.get(Field::Dst).unwrap_or(source);
    let on_masks = |opcode: Opcode, operands: Binary| Instruction::new(opcode.for_wave(target), operands, location);
    let jump = |opcode: Opcode| Instruction::new(opcode, Jump { target: destination }, location);
    let instructions = &mut block.instructions;
    match instructions[position].opcode {
        Opcode::SI_IF => {
            let opcode = target.by_wave([Opcode::S_AND_SAVEEXEC_B32, Opcode::S_AND_SAVEEXEC_B64]);
            instructions[position] = Instruction::new(opcode, Unary { dst: mask, src0: source }, location);
            instructions.insert(position + 1, jump(Opcode::S_CBRANCH_EXECZ));
            if !saves_all_lanes[destination.index()] {
                instructions
                    .insert(position + 1, on_masks(Opcode::S_XOR_MASK, Binary { dst: mask, src0: exec, src1: mask }));
            }
        }
        Opcode::SI_ELSE => {
            instructions[position] = jump(Opcode::S_CBRANCH_EXECZ);
            match instructions[..position].last_mut() {
                Some(restore)
                    if restore.restores_exec() && restore.get(Field::Dst).unwrap_or(restore.src0()) == mask =>
                {
                    restore.opcode = target.by_wave([Opcode::S_ANDN2_SAVEEXEC_B32, Opcode::S_ANDN2_SAVEEXEC_B64]);
                }
                _ => instructions
                    .insert(position, on_masks(Opcode::S_XOR_MASK, Binary { dst: exec, src0: exec, src1: mask })),
            }
        }
        Opcode::SI_LOOP => {
            instructions[position] = jump(Opcode::S_CBRANCH_EXECNZ);
            instructions.insert(position, on_masks(Opcode::S_ANDN2_MASK, Binary { dst: exec, src0: exec, src1: mask }));
        }
        _ => {}
    }
}
