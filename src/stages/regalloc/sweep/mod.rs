//! The sweep over the blocks.
//!
//! A block starts with the registers that its first predecessor leaves. At the join of a divergent region that is the
//! block that branches, so the skip edge only has to fill the phis. It does so before the branch, while all lanes are
//! on; the lanes that enter the region then bring their values into the same registers at its end. The exit of a
//! divergent loop takes the latch's registers in the same way, and the back edge moves only the lanes that go on.

mod edges;
mod lanes;
mod phis;

use std::ops::Range;

use slotmap::{DefaultKey, SlotMap};

use super::contents::Snapshot;
use super::inactive::InactiveLanes;
use super::limits::Limits;
use super::program::{DwordValue, Position, Program, indices};
use super::set::RegisterSet;
use super::state::{Allocator, Assignment};
use super::step::OutOfRegisters;
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::mir::Function;
use crate::forms::mir::liveness::{ColumnValues, Liveness};
use crate::target::{Bank, PerBank, Physical};

/// The registers at the end of a block.
struct Exit {
    contents: Snapshot,
    occupied: RegisterSet,
}

struct Sweep<'a> {
    allocator: Allocator<'a>,
    columns: Option<ColumnValues<'a>>,
    /// A block has an exit until its successors have been entered, unless it only runs on into the next.
    exit_of: Vec<DefaultKey>,
    exits: SlotMap<DefaultKey, Exit>,
    /// The registers at the start of each loop.
    headers: hashbrown::HashMap<BlockId, Snapshot>,
    /// For each edge, the registers whose values are not live into its target: a range of `dropped`.
    dropped_on: Vec<Range<u32>>,
    dropped: Vec<Physical>,
    /// The register in which each phi input leaves its block.
    input_registers: Vec<Option<Physical>>,
    /// The registers that moves before a branch have filled, by the branch's block.
    filled: hashbrown::HashMap<BlockId, RegisterSet>,
    /// For each loop, the most values that are live in it.
    loop_pressures: Vec<PerBank<u32>>,
    next_loop: usize,
}

pub fn assign(function: &Function, program: &Program, liveness: &Liveness, limits: &Limits) -> Result<Assignment> {
    let mut sweep = Sweep {
        allocator: Allocator::new(program, liveness, limits, InactiveLanes::new(function, program)),
        columns: ColumnValues::new(liveness),
        exit_of: vec![DefaultKey::default(); if program.edges.is_empty() { 0 } else { program.blocks.len() }],
        exits: SlotMap::new(),
        headers: Default::default(),
        dropped_on: Vec::with_capacity(program.edges.len()),
        dropped: Vec::with_capacity(program.edges.len()),
        input_registers: vec![None; program.inputs.len()],
        filled: Default::default(),
        loop_pressures: loop_pressures(program, liveness),
        next_loop: 0,
    };
    for &(value, register) in program.incoming.iter().filter(|incoming| program.values[incoming.0].end > 0) {
        let register = limits.renumber(register);
        sweep.allocator.define(value, register);
        sweep.allocator.propagate_hint(value, register);
    }
    for (block, info) in program.graph.blocks().zip(&program.blocks) {
        sweep.allocator.now = info.enter;
        if block != BlockId::ENTRY {
            sweep.enter(block)?;
        }
        let positions = info.enter + 1..info.leave;
        for (step, position) in program.steps[indices(&positions)].iter().zip(positions) {
            if position == info.branch && !program.calls.is_empty() {
                sweep.prepare_for_calls(block, position);
            }
            if !step.slots().is_empty() {
                sweep.allocator.now = position;
                if position == info.branch && program.writes_inactive_lanes {
                    sweep.shelter_exit_values(block);
                }
                let location = || function.blocks[block.index()].instructions[step.origin as usize].location;
                sweep
                    .allocator
                    .assign_step(step)
                    .map_err(|OutOfRegisters(bank)| limits.out_of_registers(bank, location()))?;
            }
        }
        sweep.allocator.now = info.leave;
        sweep.leave(block)?;
    }
    Ok(sweep.allocator.out)
}

fn loop_pressures(program: &Program, liveness: &Liveness) -> Vec<PerBank<u32>> {
    let mut pressures = vec![PerBank::<u32>::default(); liveness.loops.len()];
    for (index, extent) in liveness.loops.iter().enumerate().rev() {
        let mut block = extent.first.index();
        let mut inner = index + 1;
        while block <= extent.last.index() {
            let mut pressure = program.blocks[block].pressure;
            if let Some(nested) = liveness.loops.get(inner).filter(|nested| nested.first.index() == block) {
                pressure = pressures[inner];
                block = nested.last.index();
                inner += liveness.loops[inner..].partition_point(|other| other.first <= nested.last);
            }
            pressures[index] = pressures[index].max(pressure);
            block += 1;
        }
    }
    pressures
}

impl Sweep<'_> {
    fn exit(&self, block: BlockId) -> &Exit {
        &self.exits[self.exit_of[block.index()]]
    }

    /// Runs `work` while the values that a block leaves in these registers have them noted as `elsewhere`.
    fn looking_at_exit(&mut self, block: BlockId, registers: &RegisterSet, work: impl FnOnce(&mut Allocator)) {
        let exit = &self.exits[self.exit_of[block.index()]];
        let allocator = &mut self.allocator;
        let note = |allocator: &mut Allocator, is_noted: bool| {
            for register in (*registers & exit.occupied).iter() {
                let value = allocator.contents.at(&exit.contents, register);
                allocator.out.values[value].elsewhere = is_noted.then_some(register);
            }
        };
        note(allocator, true);
        work(allocator);
        note(allocator, false);
    }

    /// Leaves in the registers what `from` hands to `to`.
    fn inherit(&mut self, from: BlockId, to: BlockId) {
        let allocator = &mut self.allocator;
        if from.index() + 1 != to.index() {
            let exit = &self.exits[self.exit_of[from.index()]];
            let differing = allocator.contents.differing(&exit.contents);
            (differing - allocator.free).iter().for_each(|register| allocator.release(allocator.contents[register]));
            for register in (differing & exit.occupied).iter() {
                allocator.put(allocator.contents.at(&exit.contents, register), register);
            }
            allocator.contents.agree_with(&exit.contents);
        }
        let edge = allocator.program.edge(from, to);
        for &register in &self.dropped[indices(&self.dropped_on[edge])] {
            allocator.release(allocator.contents[register]);
        }
    }

    fn enter(&mut self, block: BlockId) -> Result<()> {
        let program = self.allocator.program;
        self.allocator.out.inactive.enter(block);
        let predecessors = program.graph.predecessors(block);
        let earlier = &predecessors[..predecessors.iter().rposition(|&it| it < block).map_or(0, |last| last + 1)];
        match earlier.first() {
            Some(&first) => self.inherit(first, block),
            None => self.allocator.release_all(),
        }
        let mut agrees = true;
        for &other in earlier.iter().skip(1) {
            agrees &= self.drop_spilled(earlier[0], other, block);
        }
        self.enter_loops(block);
        let has_phis = !program.phis(block).is_empty();
        if has_phis && !earlier.is_empty() {
            self.place_phis(block, earlier);
        }
        if !agrees || has_phis {
            for (rank, &predecessor) in earlier.iter().enumerate() {
                let first = self.allocator.out.moves.len();
                if rank > 0 && !agrees {
                    self.move_to_join(predecessor, block);
                }
                self.complete_edge(predecessor, block, rank, first)?;
            }
        }
        for &from in earlier.iter().filter(|&&from| program.edges(from).iter().all(|edge| edge.to <= block)) {
            self.exits.remove(self.exit_of[from.index()]);
        }
        if earlier.len() < predecessors.len() {
            self.headers.insert(block, self.allocator.contents.snapshot());
            (earlier.len()..predecessors.len()).for_each(|rank| self.hint_inputs(block, rank));
        }
        Ok(())
    }

    /// What another predecessor has spilled stays spilled, until it is needed. Tells whether the rest is in place.
    fn drop_spilled(&mut self, first: BlockId, other: BlockId, block: BlockId) -> bool {
        let program = self.allocator.program;
        let liveness = self.allocator.liveness;
        let differing = self.allocator.contents.differing(&self.exit(other).contents);
        let astray = differing - self.allocator.free;
        if astray.is_empty() || astray.iter().all(|it| liveness.bypasses(block, self.allocator.contents[it].0)) {
            return true;
        }
        let branch = &program.blocks[first.index()];
        self.looking_at_exit(other, &differing, |allocator| {
            for register in astray.iter() {
                let value = allocator.contents[register];
                // A branch's own result is stored only after the branch.
                let is_mask = (branch.branch..branch.leave).contains(&program.values[value].start);
                if allocator.out.values[value].elsewhere.is_none() && !is_mask && !liveness.bypasses(block, value.0) {
                    allocator.release(value);
                }
            }
        });
        false
    }

    /// Before a loop with a call, takes what outlives the first trip out of the callee's way, once for all trips.
    fn prepare_for_calls(&mut self, block: BlockId, position: Position) {
        let program = self.allocator.program;
        let allocator = &mut self.allocator;
        let entered =
            allocator.liveness.loops.get(self.next_loop).filter(|extent| extent.first.index() == block.index() + 1);
        let Some(end) = entered.map(|extent| program.blocks[extent.last.index()].leave) else { return };
        if program.has_call_between(position, end) && program.edges(block).len() == 1 {
            allocator.now = position;
            let mut exposed = allocator.exposed_after(end - 1);
            exposed.retain(|&value| program.values[value].constant.is_none());
            allocator.evict_all(&exposed, RegisterSet::ALL - allocator.limits.survivors);
        }
    }

    /// Before a loop that has to spill, spills what the loop does not read.
    fn enter_loops(&mut self, block: BlockId) {
        let program = self.allocator.program;
        let allocator = &mut self.allocator;
        let now = allocator.now;
        while allocator.loops.pop_if(|positions| positions.end <= now).is_some() {}
        let Some(extent) = allocator.liveness.loops.get(self.next_loop).filter(|extent| extent.first == block) else {
            return;
        };
        let pressure = self.loop_pressures[self.next_loop];
        let end = program.blocks[extent.last.index()].leave;
        self.next_loop += 1;
        allocator.loops.push(now..end);
        for bank in Bank::ALL {
            let room = allocator.limits.allowed.count(bank);
            if pressure[bank] <= room {
                continue;
            }
            let occupied = allocator.limits.allowed - allocator.free;
            let live = allocator.liveness.count_out(BlockId::new(block.index() - 1))[bank];
            let absent = live.saturating_sub(occupied.count(bank)) as usize;
            let values = occupied.of_bank(bank).map(|register| allocator.contents[register]);
            let mut idle: Vec<(u32, DwordValue)> = values.map(|value| (0, value)).collect();
            idle.iter_mut().for_each(|entry| entry.0 = allocator.next_read(entry.1));
            idle.retain(|entry| entry.0 > end);
            idle.sort_unstable();
            let excess = ((pressure[bank] - room) as usize).saturating_sub(absent);
            idle.iter().rev().take(excess).for_each(|entry| allocator.release(entry.1));
        }
    }

    fn leave(&mut self, block: BlockId) -> Result<()> {
        let program = self.allocator.program;
        if let Some(columns) = &mut self.columns {
            columns.advance(block);
        }
        let edges = program.edges(block);
        edges.iter().for_each(|edge| self.note_departures(edge, edges.len() == 1));
        match edges {
            [] => return Ok(()),
            [only] if only.to.index() == block.index() + 1 && only.rank == 0 && only.inputs.is_empty() => {
                return Ok(());
            }
            _ => {}
        }
        let occupied = RegisterSet::ALL - self.allocator.free;
        self.exit_of[block.index()] =
            self.exits.insert(Exit { contents: self.allocator.contents.snapshot(), occupied });
        if program.writes_inactive_lanes {
            self.open_region(block);
        }
        for edge in edges {
            if edge.to <= block {
                let first = self.allocator.out.moves.len();
                self.move_to_header(edge.to, edge.rank as usize);
                self.complete_edge(block, edge.to, edge.rank as usize, first)?;
            } else if edge.rank == 0
                && !edge.inputs.is_empty()
                && program.graph.predecessors(edge.to).get(1).is_some_and(|&second| second < edge.to)
            {
                self.hint_phis(block, edge.to);
            }
        }
        Ok(())
    }
}
