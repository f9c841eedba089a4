//! Puts `s_clause` before loads that follow one another, so that no other wave's accesses come between them.

use crate::forms::mir::Instruction;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::ValueOnly;
use crate::target::{Action, Format, Opcode};

/// The most that every GPU with clauses takes.
const LONGEST: usize = 32;

/// A clause holds loads of one kind. Images that are sampled are a kind of their own.
fn kind(instruction: &Instruction) -> Option<(Format, bool)> {
    instruction.info().memory.filter(|memory| memory.action == Action::Load)?;
    match instruction.info().format {
        format @ (Format::Smem | Format::Flat) => Some((format, false)),
        Format::Image => instruction.opcode.image().map(|shape| (Format::Image, shape.is_sampled())),
        format => format.is_vector_memory().then_some((Format::Global, false)),
    }
}

pub fn mark(instructions: &[Instruction], edits: &mut Edits) {
    let runs = instructions.chunk_by(|one, next| kind(one).is_some() && kind(one) == kind(next));
    let mut position = 0_usize;
    for clause in runs.flat_map(|run| run.chunks(LONGEST)) {
        if clause.len() > 1 && (position == 0 || instructions[position - 1].opcode != Opcode::S_CLAUSE) {
            let value = clause.len() as i32 - 1;
            edits.insert(position, Instruction::new(Opcode::S_CLAUSE, ValueOnly { value }, clause[0].location));
        }
        position += clause.len();
    }
}
