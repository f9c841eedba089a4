//! Builds the [`Program`] of a function, and notes each value's affinity and fixed register.
//!
//! A part of a `REG_SEQUENCE` stays the value that it was, and is computed in place. Only a value that another tuple
//! still needs is copied. A physical register is a name too: `$v0 = COPY %x` makes it stand for `%x`, and whatever
//! reads `$v0` needs that value in that register.

mod blocks;
mod edges;
mod names;
mod operation;
mod overlap;
mod tuples;

use smallvec::SmallVec;

use super::program::{
    AllocationStep, DwordValue, Kind, OperandSlot, PerValue, Position, Program, Reach, Role, Tuple, ValueInfo,
};
use super::set::{RegisterSet, cells};
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::mir::{Function, Operand};
use crate::target::{Bank, Feature, Opcode, PerBank, Physical};

const UNNAMED: DwordValue = DwordValue(u32::MAX);
/// A constant is used again if it is among so many latest, and was made or is needed within so many instructions.
const RECENT_CONSTANTS: usize = 4;
const CONSTANT_REACH: u32 = 4;

/// A tuple's hold on one of its values.
#[derive(Clone, Copy, Default)]
struct Claim {
    /// The number of the last instruction that reads the value as part of the tuple.
    until: u32,
    tuple: Tuple,
}

struct Lowering<'a> {
    function: &'a Function,
    program: Program,
    /// Where each virtual register's dwords begin in the names.
    bases: Vec<u32>,
    /// For each name, the number of the last instruction that reads it as part of a wide operand.
    wide_until: Vec<u32>,
    claims: PerValue<Claim>,
    /// What physical registers stand for, and the block that said so.
    physical: SmallVec<[(Physical, DwordValue, Option<BlockId>); 16]>,
    /// The block's latest constants, each with the number of the instruction that made it.
    constants: SmallVec<[(DwordValue, u32); RECENT_CONSTANTS]>,
    /// The blocks that write lanes that are off, in order, and the most registers that one instruction writes so.
    blocks_ignoring_exec: Vec<BlockId>,
    widest_ignoring_exec: PerBank<u8>,
    block: BlockId,
    /// The instruction's index in its block, and its number in the function.
    origin: u32,
    number: u32,
}

pub fn lower(function: &Function) -> Result<Program> {
    let mut lowering = Lowering::new(function);
    for block in lowering.program.graph.blocks() {
        lowering.lower_block(block)?;
    }
    for block in lowering.program.graph.blocks() {
        if !lowering.program.phis(block).is_empty() {
            lowering.connect_phis(block)?;
        }
    }
    edges::list_edges(&mut lowering.program);
    let program = &mut lowering.program;
    program.has_accumulators = function.target.has(Feature::Accumulators)
        && (program.values.0.iter().any(|value| value.bank == Bank::Accumulator)
            || program.named.extent(Bank::Accumulator, u32::MAX) > 0);
    Ok(lowering.program)
}

impl<'a> Lowering<'a> {
    fn new(function: &'a Function) -> Self {
        let bases = function.dword_numbers();
        let count = bases[function.registers.len()] as usize;
        let mut instructions = 0;
        let mut wide_until = vec![0; count];
        let mut blocks_ignoring_exec = Vec::new();
        let mut widest_ignoring_exec = PerBank::<u8>::default();
        let blocks = function.blocks.iter().enumerate();
        for (index, instruction) in blocks.flat_map(|(index, it)| it.instructions.iter().map(move |it| (index, it))) {
            instructions += 1;
            if function.writes_inactive_lanes(instruction) {
                blocks_ignoring_exec.push(BlockId::new(index));
                for &result in instruction.definitions() {
                    let widest = &mut widest_ignoring_exec[function.bank_of(result).unwrap_or(Bank::Scalar)];
                    *widest = result.dwords().max(*widest);
                }
            }
            if matches!(instruction.opcode, Opcode::COPY | Opcode::REG_SEQUENCE | Opcode::PHI) {
                continue;
            }
            for operand in instruction.uses() {
                if let Operand::Virtual { register, first, dwords: dwords @ 2.. } = *operand {
                    let tuple = Tuple { first: bases[register.index()] + u32::from(first), dwords };
                    wide_until[tuple.range()].fill(instructions as u32);
                }
            }
        }
        // Most functions name a few physical registers and make a few copies.
        let mut names = Vec::with_capacity(count + count / 4 + 16);
        names.resize(count, UNNAMED);
        let program = Program {
            graph: function.graph(),
            blocks: Vec::with_capacity(function.blocks.len()),
            edges: Vec::new(),
            steps: Vec::with_capacity(instructions + instructions / 4 + 2 * function.blocks.len()),
            slots: Vec::with_capacity(7 * instructions / 2 + 8),
            names,
            values: PerValue(Vec::with_capacity(count + count / 8 + 16)),
            phis: Vec::new(),
            inputs: Vec::new(),
            incoming: Vec::new(),
            named: RegisterSet::EMPTY,
            reads_scratch_descriptor: false,
            calls: Vec::new(),
            has_accumulators: false,
            writes_inactive_lanes: !blocks_ignoring_exec.is_empty(),
        };
        let mut lowering = Self {
            function,
            program,
            bases,
            wide_until,
            claims: PerValue(Vec::with_capacity(count + count / 8 + 16)),
            physical: SmallVec::new(),
            constants: SmallVec::new(),
            blocks_ignoring_exec,
            widest_ignoring_exec,
            block: BlockId::ENTRY,
            origin: 0,
            number: 0,
        };
        lowering.new_value(Bank::Scalar);
        lowering
    }

    #[inline]
    fn position(&self) -> Position {
        self.program.steps.len() as Position
    }

    /// A value that the next step defines.
    #[inline(always)]
    fn new_value(&mut self, bank: Bank) -> DwordValue {
        let start = self.position();
        self.program.values.0.push(ValueInfo { bank, block: self.block, start, end: start, ..ValueInfo::BLANK });
        self.claims.0.push(Claim::default());
        DwordValue(self.claims.0.len() as u32 - 1)
    }

    #[inline(always)]
    fn push_step(&mut self, kind: Kind, slots: usize, reads: usize) -> &mut AllocationStep {
        let writes = (self.program.slots.len() - slots - reads) as u16;
        let origin = self.origin;
        let step = AllocationStep {
            kind,
            origin,
            slots: slots as u32,
            reads: reads as u16,
            writes,
            reuse: None,
            reads_late: false,
            is_plain: false,
            reach: Reach::ActiveLanes,
            is_call: false,
        };
        self.program.steps.push(step);
        self.program.steps.last_mut().expect("a step was pushed")
    }

    #[inline]
    fn push_slot(&mut self, values: Tuple, bank: Bank, role: Role, operand: Option<u8>, fixed: Option<Physical>) {
        if let Some(first) = fixed {
            self.program.named.insert_all(first, values.dwords);
            for (&value, register) in self.program.names[values.range()].iter().zip(cells(first, values.dwords)) {
                self.program.values[value].fixed.get_or_insert(register);
            }
        }
        self.program.slots.push(OperandSlot { values, bank, role, operand, fixed, dying: 0 });
    }
}

#[inline]
pub fn is_scratch_descriptor(register: Physical) -> bool {
    (Physical::SCRATCH_DESCRIPTOR..Physical::SCRATCH_DESCRIPTOR.plus(4)).contains(&register)
}
