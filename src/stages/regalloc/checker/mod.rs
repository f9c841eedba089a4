//! Proves that every operand of the allocated function reads the value that it read in SSA form.
//!
//! The allocated code is run on symbols, dword by dword, until the states at all edges are stable. It shares nothing
//! with the allocator but the trace, which says which instructions were there before.
//!
//! A lane runs only one side of a divergent branch, so the block between the sides is run twice: the else side gets
//! the VGPRs that the branch left, and the join those that the then side left. No vector move may stand where no lane
//! is on. The inactive lanes of an edge lose every VGPR that an instruction which ignores exec writes meanwhile.

mod machine;
mod symbols;

use self::machine::State;
use self::symbols::Symbols;
use super::emit::BlockTrace;
use super::set::RegisterSet;
use crate::cfg::{BlockId, Graph};
use crate::diagnostic::{Error, Result};
use crate::forms::mir::liveness::else_side;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Opcode, Properties};

struct Checker<'a> {
    allocated: &'a Function,
    trace: &'a [BlockTrace],
    symbols: Symbols,
    graph: Graph,
    /// By original block: the original block that begins its else side.
    else_sides: Vec<Option<BlockId>>,
    /// By original block: the original block at which its branch leaves lanes inactive, and the VGPRs that they lose.
    losses: Vec<Option<(BlockId, RegisterSet)>>,
    /// What each block hands to each of its successors.
    edges: Vec<Vec<State>>,
}

pub fn check(original: &Function, allocated: &Function, trace: &[BlockTrace]) -> Result<()> {
    check_lane_registers(original, allocated, trace)?;
    let graph = original.graph();
    let mut checker = Checker {
        allocated,
        trace,
        symbols: Symbols::new(original, allocated),
        graph: allocated.graph(),
        else_sides: graph.blocks().map(|block| else_side(original, &graph, block)).collect(),
        losses: losses(original, allocated, trace),
        edges: vec![Vec::new(); allocated.blocks.len()],
    };
    let mut is_stale = vec![false; allocated.blocks.len()];
    let mut faults = vec![None; allocated.blocks.len()];
    is_stale[0] = true;
    while is_stale.contains(&true) {
        for block in checker.graph.blocks() {
            if !std::mem::take(&mut is_stale[block.index()]) {
                continue;
            }
            let (states, fault) = checker.run_block(block);
            faults[block.index()] = fault.or_else(|| checker.move_without_lanes(block));
            if checker.edges[block.index()] != states {
                checker.edges[block.index()] = states;
                checker.graph.successors(block).iter().for_each(|successor| is_stale[successor.index()] = true);
            }
        }
    }
    faults.into_iter().flatten().next().map_or(Ok(()), Err)
}

/// Only what the `lanes` stage has put in its registers may be written there. A callable function restores them last.
fn check_lane_registers(original: &Function, allocated: &Function, trace: &[BlockTrace]) -> Result<()> {
    let taken: RegisterSet = original.interface.lane_registers(original.target.mask_dwords()).collect();
    for (index, (block, trace)) in allocated.blocks.iter().zip(trace).enumerate().filter(|_| !taken.is_empty()) {
        let returns = block.instructions.last().is_some_and(|last| last.leaves_function());
        let last_own = trace.kept.iter().rev().nth(1).map_or(0, |kept| kept.0);
        for (position, instruction) in block.instructions.iter().enumerate() {
            let kept = trace.kept.binary_search_by_key(&position, |kept| kept.0).ok().map(|at| trace.kept[at].1);
            let before =
                kept.map(|origin| original.blocks[trace.original.index()].instructions[origin as usize].definitions());
            let is_new = |result: &&Operand| before.is_none_or(|before| !before.contains(result));
            let mut written = instruction
                .read_and_written()
                .1
                .iter()
                .filter(is_new)
                .flat_map(|it| Operand::physical_dwords(std::slice::from_ref(it)));
            let restores = returns && position > last_own && instruction.info().memory.is_some();
            let restores = restores || returns && position > last_own && instruction.opcode == Opcode::V_READLANE_B32;
            if written.any(|register| taken.contains(register)) && !restores {
                return Err(fault(BlockId::new(index), instruction, "overwrites a value of lanes that are off"));
            }
        }
    }
    Ok(())
}

fn losses(original: &Function, allocated: &Function, trace: &[BlockTrace]) -> Vec<Option<(BlockId, RegisterSet)>> {
    let mut writes = Vec::new();
    for (block, trace) in allocated.blocks.iter().zip(trace) {
        let kept = trace.kept.iter().map(|&(index, _)| &block.instructions[index]);
        let ignoring = kept.filter(|instruction| original.writes_inactive_lanes(instruction));
        let written = ignoring.flat_map(|it| Operand::physical_dwords(it.definitions()));
        let written: RegisterSet = written.filter(|register| register.bank().is_per_lane()).collect();
        if !written.is_empty() {
            writes.push((trace.original.index(), written));
        }
    }
    let loss = |(index, block): (usize, &crate::forms::mir::Block)| {
        let resumes_at = block.successor_without_lanes()?;
        let branch = block.terminators().first()?;
        let target = branch.branch_target()?.index();
        let meanwhile = if branch.opcode == Opcode::SI_LOOP { target..index + 1 } else { index + 1..target };
        let later = &writes[writes.partition_point(|&(writer, _)| writer < meanwhile.start)..];
        let within = later.iter().take_while(|&&(writer, _)| writer < meanwhile.end);
        Some((resumes_at, within.fold(RegisterSet::EMPTY, |lost, &(_, written)| lost | written)))
    };
    original.blocks.iter().enumerate().map(loss).collect()
}

fn fault(block: BlockId, instruction: &Instruction, what: &str) -> Error {
    let name = instruction.opcode.name();
    Error::new(instruction.location, format!("register allocation is wrong: {name} in {block} {what}"))
}

impl Checker<'_> {
    /// The states that the block hands on, and its first fault.
    fn run_block(&self, block: BlockId) -> (Vec<State>, Option<Error>) {
        let trace = &self.trace[block.index()];
        let successors = self.graph.successors(block);
        let arriving: Vec<State> =
            self.graph.predecessors(block).iter().filter_map(|&from| self.arriving(from, block)).collect();
        let common = arriving.iter().cloned().reduce(State::meet).unwrap_or_else(|| self.symbols.entry_state());
        let mut first_fault = None;
        let mut run = |mut state: State| {
            let fault = self.run_instructions(block, &mut state);
            first_fault = first_fault.take().or(fault);
            state
        };
        let states = match (self.else_sides[trace.original.index()].filter(|_| !trace.is_edge), &arriving[..]) {
            (Some(else_side), [from_branch, from_then]) => {
                let side =
                    |to: &BlockId| if self.trace[to.index()].original == else_side { from_branch } else { from_then };
                successors.iter().map(|to| run(common.with_lanes_of(side(to)))).collect()
            }
            _ => vec![run(common); successors.len()],
        };
        (states, first_fault)
    }

    /// The state at the end of an edge, with the phis defined.
    fn arriving(&self, from: BlockId, to: BlockId) -> Option<State> {
        let edge = self.graph.successors(from).iter().position(|&successor| successor == to)?;
        let mut state = self.edges[from.index()].get(edge)?.clone();
        if !self.trace[to.index()].is_edge {
            let from = self.trace[from.index()].original;
            let to = self.trace[to.index()].original;
            if let Some((_, lost)) = self.losses[from.index()].filter(|&(resumes_at, _)| resumes_at == to) {
                state.lose(lost);
            }
            state.define_phis(self.symbols.phis(from, to));
        }
        Some(state)
    }

    fn run_instructions(&self, block: BlockId, state: &mut State) -> Option<Error> {
        let trace = &self.trace[block.index()];
        let instructions = &self.allocated.blocks[block.index()].instructions;
        let mut kept = trace.kept.iter().peekable();
        let mut index = 0;
        let mut first_fault = None;
        while let Some(instruction) = instructions.get(index) {
            let outcome = match kept.next_if(|kept| kept.0 == index) {
                Some(&(_, origin)) => state
                    .run_kept(self.symbols.effect(trace.original, origin), instruction, self.allocated.target)
                    .map(|()| 1),
                None => state.run_inserted(&instructions[index..], self.allocated),
            };
            index += outcome.as_ref().map_or(1, |&count| count);
            first_fault = first_fault.or_else(|| outcome.err().map(|what| fault(block, instruction, &what)));
        }
        first_fault
    }

    fn move_without_lanes(&self, block: BlockId) -> Option<Error> {
        let blocks = &self.allocated.blocks;
        let predecessors = self.graph.predecessors(block);
        let instructions = &blocks[block.index()].instructions;
        let is_skipped_to =
            predecessors.iter().any(|from| blocks[from.index()].successor_without_lanes() == Some(block));
        let without_lanes = match instructions.iter().position(Instruction::restores_exec) {
            Some(restore) => &instructions[..restore],
            None if is_skipped_to && self.trace[block.index()].is_edge => instructions,
            None => &[],
        };
        // The access of a spilled SGPR stands between two writes to exec.
        let mut has_own_lane = false;
        let needs_lanes = |instruction: &&Instruction| {
            has_own_lane ^= instruction.writes_exec();
            let format = instruction.info().format;
            let ignores_exec = instruction.info().is(Properties::IGNORES_EXEC);
            (format.is_vector_alu() || format.is_vector_memory()) && !ignores_exec && !has_own_lane
        };
        without_lanes
            .iter()
            .find(needs_lanes)
            .map(|instruction| fault(block, instruction, "runs before exec is restored"))
    }
}
