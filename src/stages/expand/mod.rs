//! Replaces what is left of the compiler's own instructions with the hardware's, in their shortest encodings.

mod branches;
mod control;
mod lanes;
mod memory_model;
mod packed;
mod pairs;
mod prologue;
mod rounding;
mod shifts;
mod shrink;

use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::mir::Function;
use crate::forms::mir::edits::Edits;
use crate::target::{Feature, Opcode};

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    if !function.registers.is_empty() {
        return Err(Error::new(Location::NONE, "`expand` needs physical registers").with_help("run `regalloc` first"));
    }
    if function.blocks.len() > 1 {
        control::lower(function);
    }
    lanes::lower(function);
    if function.blocks.len() > 1 {
        branches::tidy(function, remarks);
    }
    prologue::write(function);
    let mut edits = Edits::default();
    if function.target.has(Feature::ShiftAmountBug) {
        shifts::run(function, &mut edits);
    }
    for block in &mut function.blocks {
        memory_model::apply(block, function.target, &mut edits);
        if function.target.has_instruction(Opcode::V_PK_ADD_F32) {
            packed::form(block, &mut edits);
        }
        if function.target.has_instruction(Opcode::V_INTERP_P2_F16) {
            rounding::apply(block, function.target, &mut edits);
        }
        shrink::shrink(block, function.target);
        if function.target.has(Feature::DualIssue) && function.target.has(Feature::Wave32) {
            pairs::form(block, function.target);
        }
    }
    Ok(())
}
