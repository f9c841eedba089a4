//! Breaks the clauses that XNACK could not replay.
//!
//! Adjacent scalar loads, or adjacent vector memory instructions, form a clause, and a fault in one replays them all.
//! So no member of a clause may write a register that any member reads, and a store may not follow a load.

use super::nop;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Bank, Feature, Format, Physical, Properties};

/// A bit for each register.
#[derive(Clone, Copy, Default)]
struct RegisterSet([u64; Physical::COUNT / 64]);

impl RegisterSet {
    fn add(&mut self, operands: &[Operand]) {
        for register in Operand::physical_dwords(operands) {
            self.0[register.index() / 64] |= 1 << (register.index() % 64);
        }
    }

    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(one, other)| one & other != 0)
    }
}

#[derive(Clone, Copy, Default)]
struct Clause {
    read: RegisterSet,
    written: RegisterSet,
    has_load: bool,
}

impl Clause {
    fn add(&mut self, instruction: &Instruction) {
        self.read.add(instruction.uses());
        self.written.add(instruction.definitions());
        self.has_load |= instruction.results > 0;
    }
}

pub fn run(function: &mut Function) {
    let has_vector_clauses = function.target.has(Feature::ReplaysVectorClauses);
    let (mut open, mut clause) = (None, Clause::default());
    let mut edits = Edits::default();
    for block in &mut function.blocks {
        for (position, instruction) in block.instructions.iter().enumerate() {
            let unit = match instruction.info().format {
                Format::Smem => Bank::Scalar,
                format if format.is_vector_memory() && has_vector_clauses => Bank::Vector,
                _ if instruction.opcode.emits_nothing() => continue,
                _ => {
                    open = None;
                    continue;
                }
            };
            if open.replace(unit) != Some(unit) {
                clause = Clause::default();
                // Most accesses are alone.
                if block.instructions.get(position + 1).is_some_and(|next| next.info().format.is_vector_alu()) {
                    continue;
                }
            }
            let follows_load = clause.has_load;
            clause.add(instruction);
            if follows_load && (instruction.info().is(Properties::MAY_STORE) || clause.written.meets(&clause.read)) {
                edits.insert(position, nop(1, instruction.location));
                clause = Clause::default();
                clause.add(instruction);
            }
        }
        edits.apply(block);
    }
}
