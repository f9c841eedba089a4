//! Keeps helper lanes from acting on what they do not have: the result of an atomic, which only live lanes do.
//!
//! A helper would never see its compare-and-swap succeed, or would load from an address of garbage. So it leaves each
//! loop whose exit depends on such a result after one trip, and does no load that depends on one.

use super::sites;
use crate::diagnostic::{Error, Result};
use crate::forms::mir::shapes::Binary;
use crate::forms::mir::{Function, Instruction, Lanes, Operand};
use crate::ops::AddressSpace;
use crate::target::{Bank, Implicit, Opcode, Physical, RegisterClass};

/// For the blocks up to `last`, in which helpers are on.
pub fn run(function: &mut Function, last: usize, live: Operand) -> Result<()> {
    if !sites(function).any(|(_, it)| it.lanes == Lanes::Live && it.results > 0) {
        return Ok(());
    }
    let is_unknown = unknown_values(function);
    let reads_unknown = |it: &Instruction| reads_any(it, &is_unknown);
    for index in 0..function.blocks.len().min(last + 1) {
        let instructions = &mut function.blocks[index].instructions;
        for instruction in instructions.iter_mut().take_while(|it| it.opcode != Opcode::SI_EXIT_WQM) {
            let may_fault = instruction.memory.is_some_and(|access| access.space != AddressSpace::Private);
            let is_sample = instruction.opcode.image().is_some();
            if may_fault && instruction.info().format.is_vector_memory() && !is_sample && reads_unknown(instruction) {
                instruction.lanes = instruction.lanes.max(Lanes::Live);
            }
        }
        let end = instructions.iter().position(|it| it.opcode == Opcode::SI_LOOP && reads_unknown(it));
        if let Some(end) = end.filter(|_| index < last) {
            break_in_helpers(function, index, end, live)?;
        }
    }
    Ok(())
}

fn reads_any(instruction: &Instruction, registers: &[bool]) -> bool {
    let mut sources = instruction.uses().iter().filter_map(|source| source.virtual_register());
    sources.any(|source| registers.get(source.index()) == Some(&true))
}

/// By virtual register, whether it depends on a result that only live lanes have, or on a branch that does.
fn unknown_values(function: &Function) -> Vec<bool> {
    let (mut is_unknown, mut is_steered) = (vec![false; function.registers.len()], vec![false; function.blocks.len()]);
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for ((block, _), instruction) in sites(function) {
            if instruction.lanes != Lanes::Live && !is_steered[block] && !reads_any(instruction, &is_unknown) {
                continue;
            }
            for result in instruction.definitions().iter().filter_map(|it| it.virtual_register()) {
                is_changed |= !std::mem::replace(&mut is_unknown[result.index()], true);
            }
            if let (Opcode::SI_IF | Opcode::SI_ELSE, Some(join)) = (instruction.opcode, instruction.branch_target()) {
                is_steered[block + 1..join.index().max(block + 1)].fill(true);
                for phi in function.blocks[join.index()].phis().iter().filter_map(|it| it.dst().virtual_register()) {
                    is_changed |= !std::mem::replace(&mut is_unknown[phi.index()], true);
                }
            }
        }
    }
    is_unknown
}

/// Adds the helpers to the lanes that have left the loop whose `SI_LOOP` is at `end`.
fn break_in_helpers(function: &mut Function, block: usize, end: usize, live: Operand) -> Result<()> {
    let class = RegisterClass::new(Bank::Scalar, live.dwords());
    let (own, helpers) = (function.new_register(class), function.new_register(class));
    let (target, instructions) = (function.target, &mut function.blocks[block].instructions);
    let (left, location) = (instructions[end].src0(), instructions[end].location);
    let Some(place) =
        instructions.iter().position(|it| it.definitions() == [left] && it.info().writes.contains(Implicit::SCC))
    else {
        return Err(Error::new(
            location,
            "helper lanes cannot leave this loop, which depends on the result of an atomic",
        ));
    };
    instructions[place].operands[0] = own;
    let exec = Operand::Physical { first: Physical::EXEC, dwords: live.dwords() };
    let steps = [
        (Opcode::S_ANDN2_MASK, Binary { dst: helpers, src0: exec, src1: live }),
        (Opcode::S_OR_MASK, Binary { dst: left, src0: own, src1: helpers }),
    ];
    // What defines the mask writes SCC too, so that holds nothing here.
    instructions.splice(
        place + 1..place + 1,
        steps.map(|(opcode, operands)| Instruction::new(opcode.for_wave(target), operands, location)),
    );
    Ok(())
}
