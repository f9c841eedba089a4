//! Brings the exports of a block together. A register that an export has read is free only after a wait.

use crate::forms::mir::{Block, Instruction};
use crate::target::Format;

/// So many exports keep their sources in registers at once, at most.
pub const LONGEST_RUN: usize = 8;

pub fn is_export(instruction: &Instruction) -> bool {
    instruction.info().format == Format::Export
}

/// Moves exports down to the next one, past what `may_pass`.
pub fn gather(block: &mut Block, may_pass: impl Fn(&Instruction) -> bool) {
    let (code, mut run) = (&mut block.instructions, 0..0);
    for index in 0..code.len() {
        if is_export(&code[index]) {
            let joins = (1..LONGEST_RUN).contains(&run.len()) && code[run.end..index].iter().all(&may_pass);
            let length = if joins { run.len() } else { 0 };
            code[if joins { run.start } else { index }..index].rotate_left(length);
            run = index - length..index + 1;
        }
    }
}
