//! Waits for results in SGPRs that the vector unit has read before.
//!
//! After such a read the hardware no longer interlocks the aligned pair, however long ago the read was. So this is no row
//! of the table of hazards, whose entries age. With `SgprRewriteBug` any read counts, and the wait comes before the next
//! reader. With `MaskRewriteBug` only that of a lane mask does, the wait comes before the next reader of any SGPR or at the
//! block's end, and that ends the matter.

use super::dependency_wait;
use super::roles::{SCALAR_RESULTS, SGPR_RESULTS, VCC_RESULTS};
use crate::forms::mir::dataflow::{self, Analysis, State};
use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Block, Function, Instruction, Operand};
use crate::ops::Type;
use crate::target::{Feature, Field, Format, Implicit, Opcode, Physical, Properties};

/// A bit for each numbered SGPR, and two for vcc.
type Sgprs = u128;

const VCC: Sgprs = 3 << Physical::VCC.0;
const ALL: Sgprs = (1 << (Physical::VCC.0 + 2)) - 1;
const EVEN: Sgprs = Sgprs::MAX / 3;

fn sgprs<'a>(operands: impl IntoIterator<Item = &'a Operand>, implicit: Implicit) -> Sgprs {
    let named = operands.into_iter().fold(0, |bits: Sgprs, operand| match *operand {
        // LLVM counts a trap register as s0. No manual says whether the hardware does.
        Operand::Physical { first, .. }
            if (Physical::TRAP_REGISTERS..Physical::TRAP_REGISTERS.plus(16)).contains(&first) =>
        {
            bits | 1
        }
        Operand::Physical { first, dwords } => bits | ((1_u128 << dwords) - 1).unbounded_shl(first.0.into()),
        _ => bits,
    });
    named & ALL | if implicit.contains(Implicit::VCC) || named & VCC != 0 { VCC } else { 0 }
}

fn whole_pairs(bits: Sgprs) -> Sgprs {
    bits | (bits & EVEN) << 1 | (bits & !EVEN) >> 1
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Late {
    /// What the vector unit has read.
    watched: Sgprs,
    /// Those of them whose new values each unit may not have written yet.
    by_scalar: Sgprs,
    by_vector: Sgprs,
}

impl State for Late {
    fn join(&mut self, other: &Self) -> bool {
        let before = *self;
        self.watched |= other.watched;
        self.by_scalar |= other.by_scalar;
        self.by_vector |= other.by_vector;
        *self != before
    }
}

impl Late {
    /// The fields to wait for before each unit reads these. The scalar unit does wait for the vector unit.
    fn needed(&self, scalar_reads: Sgprs, vector_reads: Sgprs) -> i32 {
        let field = |late: Sgprs, field: i32| if late == 0 { 0 } else { field };
        field(self.by_scalar & (scalar_reads | vector_reads), SCALAR_RESULTS)
            | field(self.by_vector & vector_reads & VCC, VCC_RESULTS)
            | field(self.by_vector & vector_reads & !VCC, SGPR_RESULTS)
    }

    fn settle(&mut self, fields: i32) {
        let settled = |field: i32, registers: Sgprs| if fields & field == field { registers } else { 0 };
        self.by_scalar &= !settled(SCALAR_RESULTS, ALL);
        self.by_vector &= !(settled(VCC_RESULTS, VCC) | settled(SGPR_RESULTS, !VCC));
    }

    /// Waits for all, so that they are interlocked again.
    fn finish(&mut self, position: usize, near: &Instruction, edits: &mut Edits) {
        let pending = self.by_scalar | self.by_vector;
        if pending != 0 {
            edits.insert(position, dependency_wait(self.needed(ALL, ALL), near.location));
            *self = Self { watched: self.watched & !pending, ..Self::default() };
        }
    }

    fn needed_by(&self, instruction: &Instruction) -> i32 {
        let (info, read) = (instruction.info(), || sgprs(instruction.uses(), instruction.info().reads));
        match instruction.opcode {
            Opcode::SI_RETURN | Opcode::SI_RETURN_TO_EPILOG | Opcode::INLINEASM => self.needed(ALL, ALL),
            Opcode::SI_CALL | Opcode::SI_TCRETURN => self.needed(ALL, ALL),
            _ if info.format.is_vector_alu() => self.needed(0, read()),
            _ if info.format.is_scalar_alu() => self.needed(read(), 0),
            _ => 0,
        }
    }
}

struct Watcher<'a> {
    function: &'a Function,
    only_masks: bool,
}

pub fn run(function: &mut Function) {
    let only_masks = !function.target.has(Feature::SgprRewriteBug);
    let edits = dataflow::solve(function, &mut Watcher { function, only_masks });
    dataflow::apply(function, edits);
}

impl Analysis for Watcher<'_> {
    type State = Late;

    fn block(&mut self, index: usize, block: &Block, entry: Option<&Late>, edits: &mut Edits) -> Late {
        let pending = if self.only_masks { 0 } else { ALL };
        let mut late = entry.copied().unwrap_or(Late { watched: ALL, by_scalar: pending, by_vector: pending });
        if index == 0 && !self.only_masks && !self.function.interface.convention.is_entry() {
            late.watched = ALL;
        }
        for (position, instruction) in block.instructions.iter().enumerate() {
            if self.only_masks && self.function.is_empty_assembly(instruction) {
                continue;
            }
            if self.only_masks {
                let info = instruction.info();
                let may_read = info.is_terminator()
                    || info.is(Properties::SIDE_EFFECTS)
                    || instruction.opcode == Opcode::SI_PC_ADD_REL_OFFSET;
                if may_read || sgprs(instruction.uses(), info.reads) != 0 {
                    late.finish(position, instruction, edits);
                }
            } else if late.by_scalar | late.by_vector != 0 {
                let halves = block.instructions[position..].iter().take(1 + usize::from(instruction.joins_next));
                let fields = halves.fold(0, |fields, half| fields | late.needed_by(half));
                // Nothing may come between two branches, and one that is taken skips the rest.
                let is_last = position + block.terminators().len() == block.instructions.len();
                let fields = if is_last {
                    block.terminators().iter().fold(0, |all, it| all | late.needed_by(it))
                } else {
                    fields
                };
                if fields != 0 {
                    edits.insert(position, dependency_wait(fields, instruction.location));
                    late.settle(fields);
                }
            }
            self.step(&mut late, instruction);
        }
        if let Some(last) = block.instructions.last().filter(|_| self.only_masks) {
            late.finish(block.instructions.len(), last, edits);
        }
        late
    }
}

impl Watcher<'_> {
    fn step(&self, late: &mut Late, instruction: &Instruction) {
        let info = instruction.info();
        let written = || sgprs(instruction.definitions(), info.writes);
        match info.format {
            _ if instruction.opcode == Opcode::S_WAITCNT_DEPCTR => late.settle(!instruction.immediate(Field::Value)),
            _ if instruction.opcode == Opcode::INLINEASM => {
                late.watched = ALL;
                late.by_scalar |= written();
                late.by_vector |= written();
            }
            _ if instruction.opcode == Opcode::SI_CALL => late.watched = ALL,
            // These wait for all such results themselves.
            Format::Smem | Format::Mubuf | Format::Mtbuf => late.settle(!0),
            format if format.is_vector_alu() => {
                let sources = instruction.uses().iter().zip(info.sources());
                let sources = sources.filter(|(_, slot)| !self.only_masks || slot.ty == Type::I1);
                let read = whole_pairs(sgprs(sources.map(|(operand, _)| operand), info.reads));
                late.by_vector |= written() & if self.only_masks { late.watched } else { late.watched | read };
                late.watched |= read;
            }
            format if format.is_scalar_alu() || instruction.opcode == Opcode::SI_PC_ADD_REL_OFFSET => {
                late.by_scalar |= written() & late.watched;
            }
            _ => {}
        }
    }
}
