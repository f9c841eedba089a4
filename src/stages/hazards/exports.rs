//! Runs a shader that exports at a raised priority, and lowers that while its exports leave.

use super::nop;
use crate::diagnostic::Location;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{SourceAndValue, ValueOnly};
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Field, Format, Opcode, Physical};

const USUAL: i32 = 2;
const HIGHEST: i32 = 3;

fn is_export(instruction: &Instruction) -> bool {
    instruction.info().format == Format::Export
}

fn set_priority(value: i32, location: Location) -> Instruction {
    Instruction::new(Opcode::S_SETPRIO, ValueOnly { value }, location)
}

pub fn run(function: &mut Function) {
    if !function.blocks.iter().flat_map(|block| &block.instructions).any(is_export) {
        return;
    }
    let mut edits = Edits::default();
    if function.interface.convention.is_entry() {
        edits.insert(0, set_priority(USUAL, Location::NONE));
    }
    for block in &mut function.blocks {
        for given in block.instructions.iter_mut().filter(|it| it.opcode == Opcode::S_SETPRIO) {
            given.replace(given.opcode, ValueOnly { value: (given.immediate(Field::Value) % 4 + USUAL).min(HIGHEST) });
        }
        for (position, export) in block.instructions.iter().enumerate().filter(|(_, it)| is_export(it)) {
            let (next, location) = (block.instructions.get(position + 1), export.location);
            if next.is_some_and(is_export) {
                continue;
            }
            let null = Operand::Physical { first: Physical::NULL, dwords: 1 };
            let goes_on = next.is_none_or(|next| next.opcode != Opcode::S_ENDPGM);
            let wait = || Instruction::new(Opcode::S_WAITCNT_EXPCNT, SourceAndValue { src0: null, value: 0 }, location);
            let steps = [
                Some(set_priority(0, location)),
                goes_on.then(wait),
                Some(nop(1, location)),
                Some(nop(1, location)),
                goes_on.then(|| set_priority(USUAL, location)),
            ];
            steps.into_iter().flatten().for_each(|step| edits.insert(position + 1, step));
        }
        edits.apply(block);
    }
}
