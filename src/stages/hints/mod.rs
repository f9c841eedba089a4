//! Tells the hardware what it can use to run the code faster. The code means the same without these hints.

mod clauses;
mod delays;

use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::Function;
use crate::forms::mir::edits::Edits;
use crate::target::Opcode;

pub fn run(function: &mut Function, _: &mut Remarks) -> Result<()> {
    let target = function.target;
    if !target.has_instruction(Opcode::S_CLAUSE) {
        return Ok(());
    }
    let mut edits = Edits::default();
    for block in &mut function.blocks {
        clauses::mark(&block.instructions, &mut edits);
        edits.apply(block);
        if target.has_instruction(Opcode::S_DELAY_ALU) {
            delays::mark(&block.instructions, &mut edits);
            edits.apply(block);
        }
    }
    Ok(())
}
