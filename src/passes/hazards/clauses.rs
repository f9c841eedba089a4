//! Breaks the clauses that XNACK could not replay.
//!
//! Adjacent scalar loads, or adjacent vector memory instructions, form a clause, and a fault in one replays them all.
//! So no member of a clause may write a register that any member reads, and a store may not follow a load.

use super::nop;
use crate::mir::{Function, Instruction, Operand};
use crate::passes::edits::Edits;
use crate::target::{Bank, Feature, Format, Physical, Properties};

/// A bit for each register.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct RegisterSet([u64; Physical::COUNT / 64]);

impl RegisterSet {
    fn with(mut self, operands: &[Operand]) -> Self {
        for register in Operand::physical_dwords(operands) {
            self.0[register.index() / 64] |= 1 << (register.index() % 64);
        }
        self
    }

    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(one, other)| one & other != 0)
    }
}

#[derive(Clone, Copy, Default)]
struct Clause {
    read: RegisterSet,
    written: RegisterSet,
}

impl Clause {
    fn with(self, instruction: &Instruction) -> Self {
        Self { read: self.read.with(instruction.uses()), written: self.written.with(instruction.definitions()) }
    }
}

pub fn run(function: &mut Function) {
    let has_vector_clauses = !function.target.has(Feature::Gfx10Plus);
    let mut open: Option<(Bank, Clause)> = None;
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
            let before = open.filter(|(other, _)| *other == unit).map(|(_, clause)| clause).unwrap_or_default();
            let mut clause = before.with(instruction);
            let follows_load = before.written != RegisterSet::default();
            if follows_load && (instruction.info().is(Properties::MAY_STORE) || clause.written.meets(&clause.read)) {
                edits.insert(position, nop(1, instruction.location));
                clause = Clause::default().with(instruction);
            }
            open = Some((unit, clause));
        }
        edits.apply(block);
    }
}
