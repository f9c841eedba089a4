//! Rewrites the function with the registers that the sweep chose, its moves, and the stores of spilled values.

use smallvec::smallvec;

use super::frame::{Frame, Storage};
use super::limits::Limits;
use super::lower::is_scratch_descriptor;
use super::moves::Writer;
use super::program::{AllocationStep, DwordValue, Kind, Position, Program, Source};
use super::state::{Assignment, MoveOperand};
use crate::cfg::BlockId;
use crate::diagnostic::{Location, Remarks};
use crate::forms::mir::shapes::Jump;
use crate::forms::mir::{Block, Function, Instruction, Operand};
use crate::target::{Bank, Opcode, Physical};

/// Where a block of the allocated function comes from.
#[derive(Debug)]
pub struct BlockTrace {
    /// For a block on an edge, the block that the edge leaves.
    pub original: BlockId,
    pub is_edge: bool,
    /// The instructions that were there before: the index that each has now, and the one that it had.
    pub kept: Vec<(usize, u32)>,
}

struct Emitter<'a> {
    program: &'a Program,
    assignment: &'a Assignment,
    limits: &'a Limits,
    writer: Writer<'a>,
    remarks: &'a mut Remarks,
    /// The first parallel move that has not been written.
    next_parallel_move: usize,
    kept: Option<Vec<(usize, u32)>>,
    /// Some value needs a store or a remark where it is defined.
    has_stores: bool,
}

/// A block with more instructions than this takes over the writer's buffer, and is not copied back.
const LONG_BLOCK: usize = 64;

/// Gives a trace of each block if asked to.
pub fn emit(
    function: &mut Function,
    program: &Program,
    mut assignment: Assignment,
    frame: &Frame,
    limits: &Limits,
    remarks: &mut Remarks,
    trace: bool,
) -> Vec<BlockTrace> {
    assignment.parallel_moves.sort_by_key(|parallel_move| parallel_move.position);
    let edges: Vec<_> =
        assignment.parallel_moves.extract_if(.., |parallel_move| parallel_move.edge.is_some()).collect();
    let writer = Writer {
        instructions: Vec::new(),
        location: Location::NONE,
        sealed: 0,
        target: function.target,
        program,
        frame,
        scratch_descriptor: limits.scratch_descriptor,
        stack_pointer: (!function.interface.convention.is_entry()).then_some(Physical::STACK_POINTER),
        traffic: Vec::new(),
    };
    let kept = trace.then(Vec::new);
    let has_stores = !frame.slots.0.is_empty() || remarks.enabled();
    let mut emitter =
        Emitter { program, assignment: &assignment, limits, writer, remarks, next_parallel_move: 0, kept, has_stores };
    if edges.is_empty() && !trace {
        for (original, block) in program.graph.blocks().zip(&mut function.blocks) {
            emitter.block(original, &mut block.instructions);
        }
        function.registers = Vec::new();
        return Vec::new();
    }
    // A block on an edge follows the block that the edge leaves.
    let edges_before =
        |block: BlockId| edges.partition_point(|edge| edge.position < program.blocks[block.index()].enter);
    let renumber = |block: BlockId| BlockId::new(block.index() + edges_before(block));
    let mut blocks = Vec::with_capacity(function.blocks.len() + edges.len());
    let mut traces = Vec::new();
    for (original, mut block) in program.graph.blocks().zip(std::mem::take(&mut function.blocks)) {
        emitter.block(original, &mut block.instructions);
        let leave = program.blocks[original.index()].leave;
        let own = &edges[edges_before(original)..edges.partition_point(|edge| edge.position <= leave)];
        if !edges.is_empty() {
            block.retarget(|to| {
                let split = own.iter().position(|edge| edge.edge == Some(to));
                split.map_or(renumber(to), |index| BlockId::new(blocks.len() + 1 + index))
            });
        }
        blocks.push(block);
        if let Some(kept) = &mut emitter.kept {
            traces.push(BlockTrace { original, is_edge: false, kept: std::mem::take(kept) });
        }
        for (edge, to) in own.iter().filter_map(|edge| Some((edge, renumber(edge.edge?)))) {
            emitter.writer.parallel(&assignment.moves[edge.moves.clone()]);
            let mut instructions = emitter.take_instructions();
            instructions.push(Instruction::new(Opcode::S_BRANCH, Jump { target: to }, emitter.writer.location));
            blocks.push(Block { instructions, successors: smallvec![to] });
            if trace {
                traces.push(BlockTrace { original, is_edge: true, kept: Vec::new() });
            }
        }
    }
    function.blocks = blocks;
    function.registers = Vec::new();
    traces
}

impl Emitter<'_> {
    fn take_instructions(&mut self) -> Vec<Instruction> {
        self.writer.sealed = 0;
        std::mem::take(&mut self.writer.instructions)
    }

    fn block(&mut self, block: BlockId, instructions: &mut Vec<Instruction>) {
        let program = self.program;
        let info = &self.program.blocks[block.index()];
        self.writer.instructions.reserve((info.leave - info.enter + 2) as usize);
        let steps = &program.steps[info.enter as usize + 1..=info.leave as usize];
        let mut old = instructions.drain(..);
        let mut taken = 0;
        for (step, position) in steps.iter().zip(info.enter + 1..) {
            if let Some(instruction) = old.as_slice().get((step.origin as usize).saturating_sub(taken)) {
                self.writer.location = instruction.location;
            }
            if position == info.enter + 1 {
                self.begin_block(block);
            }
            if position == info.body && self.has_stores {
                Bank::per_lane().for_each(|bank| self.store_arrivals(block, bank));
            }
            self.moves_before(position);
            match step.kind {
                Kind::Nothing => continue,
                Kind::Copy(source) => self.copy(step, source),
                Kind::Instruction(index) => {
                    (taken..index as usize).for_each(|_| drop(old.next()));
                    taken = index as usize + 1;
                    self.instruction(step, old.next().expect("steps are in the order of their instructions"));
                }
            }
            if self.has_stores && position < info.branch {
                self.store_results(position..position + 1, position);
            }
        }
        drop(old);
        if self.writer.instructions.len() > LONG_BLOCK || program.blocks.len() == 1 {
            std::mem::swap(instructions, &mut self.writer.instructions);
        } else {
            instructions.append(&mut self.writer.instructions);
        }
        self.writer.sealed = 0;
    }

    /// Stores what could not be stored where it was defined: at the entry, on an edge, or in a branch.
    #[inline]
    fn begin_block(&mut self, block: BlockId) {
        let program = self.program;
        if block == BlockId::ENTRY {
            self.writer.prologue();
        }
        if !self.has_stores {
            return;
        }
        self.store_arrivals(block, Bank::Scalar);
        if let Some(first) = program.graph.predecessors(block).first().map(|first| &program.blocks[first.index()]) {
            self.store_results(first.branch..first.leave, program.blocks[block.index()].body - 1);
        }
    }

    /// Stores the phis of a block, or the function's inputs.
    fn store_arrivals(&mut self, block: BlockId, bank: Bank) {
        let program = self.program;
        let inputs = program.incoming.iter().map(|incoming| &incoming.0).filter(|_| block == BlockId::ENTRY);
        let arrivals = program.phis(block).iter().chain(inputs);
        arrivals.filter(|&&value| program.values[value].bank == bank).for_each(|&value| self.store(value));
    }

    /// Stores the spilled results of some steps, if they are needed after `position`.
    #[inline]
    fn store_results(&mut self, positions: std::ops::Range<Position>, position: Position) {
        let program = self.program;
        if !self.writer.frame.slots.0.is_empty() {
            let slots = positions.flat_map(|position| &program.slots[program.steps[position as usize].writes()]);
            let values = slots.flat_map(|slot| program.members(slot.values));
            values.filter(|&&value| program.values[value].end > position).for_each(|&value| self.store(value));
        }
    }

    fn store(&mut self, value: DwordValue) {
        let assigned = &self.assignment.values[value];
        let bank = self.program.values[value].bank;
        if assigned.spilled {
            let (budget, frame) = (self.limits.budget[bank], self.writer.frame);
            let storage = frame.storage(bank, frame.slots[value]);
            self.remarks.taken("spill", self.writer.location, || match bank {
                Bank::Scalar => format!("spilled an SGPR: more values are live than fit in {budget} SGPRs"),
                Bank::Accumulator => format!("spilled an AGPR: more values are live than fit in {budget} AGPRs"),
                Bank::Vector if matches!(storage, Storage::Parked(_)) => {
                    format!("spilled a VGPR to an AGPR: more values are live than fit in {budget} VGPRs")
                }
                Bank::Vector => {
                    format!("spilled a VGPR to scratch: more values are live than fit in {budget} VGPRs")
                }
            });
            if let Some(register) = assigned.defined_in {
                self.writer.single(MoveOperand::SpillSlot(value), MoveOperand::Register(register));
            }
        } else if assigned.recomputed {
            self.remarks.missed("spill", self.writer.location, Location::NONE, || {
                "a constant gives up its register without a spill: it is set again where it is needed".into()
            });
        }
    }

    #[inline]
    fn moves_before(&mut self, position: Position) {
        while let Some(parallel_move) =
            self.assignment.parallel_moves.get(self.next_parallel_move).filter(|it| it.position == position)
        {
            self.writer.parallel(&self.assignment.moves[parallel_move.moves.clone()]);
            self.next_parallel_move += 1;
        }
    }

    fn copy(&mut self, step: &AllocationStep, source: Source) {
        let from = match source {
            Source::Value(_) => MoveOperand::Register(self.assignment.bases[step.reads().start]),
            Source::Constant(bits) => MoveOperand::Constant(bits),
            Source::Register(register) => MoveOperand::Register(placed(register, self.limits.scratch_descriptor)),
        };
        self.writer.single(MoveOperand::Register(self.assignment.bases[step.writes().start]), from);
    }

    #[inline]
    fn instruction(&mut self, step: &AllocationStep, instruction: Instruction) {
        let opcode = instruction.opcode;
        if instruction.leaves_function() {
            self.writer.epilogue();
        }
        let index = self.writer.instructions.len();
        let descriptor = self.limits.scratch_descriptor;
        self.writer.instructions.push(instruction);
        let operands = &mut self.writer.instructions[index].operands[..];
        for (slot, &first) in self.program.slots[step.slots()].iter().zip(&self.assignment.bases[step.slots()]) {
            if let Some(position) = slot.operand {
                operands[usize::from(position)] = Operand::Physical { first, dwords: slot.values.dwords };
            }
        }
        if self.program.reads_scratch_descriptor && !step.is_plain {
            for operand in &mut *operands {
                if let Operand::Physical { first, .. } = operand {
                    *first = placed(*first, descriptor);
                }
            }
        }
        let written = &mut self.writer.instructions[index];
        match opcode {
            Opcode::COPY => {
                let to = written.dst();
                let from = written.src0();
                self.writer.instructions.pop();
                return self.copy_to_special(to, from);
            }
            Opcode::SI_ELSE => *written.dst_mut() = written.src0(),
            _ if let Some(tuple) = written.indexed_tuple() => *written.src0_mut() = tuple.part(0, 1),
            _ => {}
        }
        if let Some(kept) = &mut self.kept {
            kept.push((index, step.origin));
        }
        self.writer.sealed = index + 1;
    }

    /// A copy to a register that holds no values, such as m0.
    fn copy_to_special(&mut self, to: Operand, from: Operand) {
        let place = |operand: Operand, dword: u8| match operand {
            Operand::Physical { first, .. } => MoveOperand::Register(first.plus(dword.into())),
            _ => MoveOperand::Constant(operand.constant_dword(dword).unwrap_or(0)),
        };
        (0..to.dwords()).for_each(|dword| self.writer.single(place(to, dword), place(from, dword)));
    }
}

/// Where a register is, given the place of the scratch descriptor.
fn placed(register: Physical, descriptor: Option<Physical>) -> Physical {
    let descriptor = descriptor.filter(|_| is_scratch_descriptor(register));
    descriptor.map_or(register, |first| first.plus(register.0 - Physical::SCRATCH_DESCRIPTOR.0))
}
