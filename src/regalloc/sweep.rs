//! The sweep over the blocks, and the moves that make the two ends of each edge agree.
//!
//! A block starts with the registers that its first predecessor leaves. At the join of a divergent region that is the
//! block that branches, so the skip edge only has to fill the phis. It does so before the branch, while all lanes are
//! on; the lanes that enter the region then bring their values into the same registers at its end. The exit of a
//! divergent loop takes the latch's registers in the same way, and the back edge moves only the lanes that go on.

use std::ops::Range;

use super::limits::Limits;
use super::program::{Kind, Program, Source, Value};
use super::set::RegisterSet;
use super::state::{Allocator, Assignment, Place, Shuffle};
use super::step::Overfull;
use crate::analysis::liveness::Liveness;
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Location, Result};
use crate::mir::Function;
use crate::target::{Bank, Physical};

/// Which values are in which registers at one end of a block: a range of [`Sweep::contents`].
type Snapshot = Range<usize>;

struct Sweep<'a> {
    allocator: Allocator<'a>,
    contents: Vec<(Value, Physical)>,
    /// Only loop headers keep their entries.
    entries: Vec<Snapshot>,
    exits: Vec<Snapshot>,
    /// The registers that moves before a branch have filled, by the branch's block.
    filled: hashbrown::HashMap<BlockId, RegisterSet>,
    /// For each loop, the most values that are live in it.
    loop_pressures: Vec<[u32; 2]>,
    next_loop: usize,
}

pub fn assign(function: &Function, program: &Program, liveness: &Liveness, limits: &Limits) -> Result<Assignment> {
    let snapshots = vec![0..0; if program.blocks.len() > 1 { program.blocks.len() } else { 0 }];
    let mut sweep = Sweep {
        allocator: Allocator::new(program, liveness, limits),
        contents: Vec::new(),
        entries: snapshots.clone(),
        exits: snapshots,
        filled: Default::default(),
        loop_pressures: loop_pressures(program, liveness),
        next_loop: 0,
    };
    for &(value, register) in program.incoming.iter().filter(|incoming| program.values[incoming.0].end > 0) {
        let register = limits.renumber(register);
        sweep.allocator.define(value, register);
        sweep.allocator.lead_heirs(value, register);
    }
    for block in program.graph.blocks() {
        let info = &program.blocks[block.index()];
        sweep.allocator.now = info.enter;
        if block != BlockId::ENTRY {
            sweep.enter(block)?;
        }
        for position in info.enter + 1..info.leave {
            let step = &program.steps[position as usize];
            sweep.allocator.now = position;
            if step.kind != Kind::Nothing {
                let location = || function.blocks[block.index()].instructions[step.origin as usize].location;
                sweep.allocator.assign_step(step).map_err(|Overfull(bank)| limits.overfull(bank, location()))?;
            }
        }
        sweep.allocator.now = info.leave;
        sweep.leave(block)?;
    }
    Ok(sweep.allocator.out)
}

fn loop_pressures(program: &Program, liveness: &Liveness) -> Vec<[u32; 2]> {
    let mut pressures = vec![[0; 2]; liveness.loops.len()];
    for (index, extent) in liveness.loops.iter().enumerate().rev() {
        let (mut block, mut inner) = (extent.first.index(), index + 1);
        while block <= extent.last.index() {
            let mut pressure = program.blocks[block].pressure;
            if let Some(nested) = liveness.loops.get(inner).filter(|nested| nested.first.index() == block) {
                (pressure, block) = (pressures[inner], nested.last.index());
                inner += liveness.loops[inner..].partition_point(|other| other.first <= nested.last);
            }
            pressures[index] = [0, 1].map(|bank| pressures[index][bank].max(pressure[bank]));
            block += 1;
        }
    }
    pressures
}

impl Sweep<'_> {
    fn snapshot(&mut self) -> Snapshot {
        let (first, allocator) = (self.contents.len(), &self.allocator);
        let occupied = RegisterSet::ALL - allocator.free;
        self.contents.extend(occupied.iter().map(|register| (allocator.holders[register.index()], register)));
        first..self.contents.len()
    }

    /// Marks the values that a block leaves in registers, and notes those as `elsewhere`.
    fn look_at_exit(&mut self, block: BlockId) -> impl Fn(&Allocator, Value) -> Option<Physical> + Copy + use<> {
        let mark = self.allocator.new_mark();
        for &(value, register) in &self.contents[self.exits[block.index()].clone()] {
            let whereabouts = &mut self.allocator.out.values[value];
            (whereabouts.mark, whereabouts.elsewhere) = (mark, Some(register));
        }
        move |allocator: &Allocator, value: Value| {
            let whereabouts = &allocator.out.values[value];
            whereabouts.elsewhere.filter(|_| whereabouts.mark == mark)
        }
    }

    /// The values in registers at the end of `from` that are live into `to`.
    fn surviving(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = (Value, Physical)> {
        let contents = self.contents[self.exits[from.index()].clone()].iter().copied();
        contents.filter(move |content| self.allocator.liveness.is_live_in(to, content.0.0))
    }

    /// Leaves in the registers what `from` hands to `to`.
    fn inherit(&mut self, from: Option<BlockId>, to: BlockId) {
        let (allocator, is_previous) = (&mut self.allocator, from.is_some_and(|from| from.index() + 1 == to.index()));
        for register in (RegisterSet::ALL - allocator.free).iter() {
            let value = allocator.holders[register.index()];
            if !is_previous || !allocator.liveness.is_live_in(to, value.0) {
                allocator.release(value);
            }
        }
        let contents =
            from.filter(|_| !is_previous).map_or(&[][..], |from| &self.contents[self.exits[from.index()].clone()]);
        for &(value, register) in contents {
            if allocator.liveness.is_live_in(to, value.0) {
                allocator.put(value, register);
            }
        }
    }

    fn enter(&mut self, block: BlockId) -> Result<()> {
        let program = self.allocator.program;
        let predecessors = program.graph.predecessors(block);
        let earlier = &predecessors[..predecessors.partition_point(|&predecessor| predecessor < block)];
        self.inherit(earlier.first().copied(), block);
        let mut agrees = true;
        for &other in earlier.iter().skip(1) {
            agrees &= self.drop_spilled(earlier[0], other, block);
        }
        self.enter_loops(block);
        if !program.blocks[block.index()].phis.is_empty() && !earlier.is_empty() {
            self.place_phis(block, earlier);
        }
        if !agrees || earlier.len() < predecessors.len() || !program.blocks[block.index()].phis.is_empty() {
            self.entries[block.index()] = self.snapshot();
            for (edge, &predecessor) in earlier.iter().enumerate() {
                self.resolve(predecessor, block, edge)?;
            }
            if earlier.len() == predecessors.len() {
                self.contents.truncate(self.entries[block.index()].start);
            }
        }
        for edge in earlier.len()..predecessors.len() {
            self.plan_inputs(block, edge);
        }
        Ok(())
    }

    /// What another predecessor has spilled stays spilled, until it is needed. Tells whether the rest is in place.
    fn drop_spilled(&mut self, first: BlockId, other: BlockId, block: BlockId) -> bool {
        let (program, allocator) = (self.allocator.program, &mut self.allocator);
        let mut astray = RegisterSet::ALL - allocator.free;
        for &(value, register) in &self.contents[self.exits[other.index()].clone()] {
            if allocator.holders[register.index()] == value {
                astray.remove(register);
            }
        }
        if astray == RegisterSet::EMPTY {
            return true;
        }
        let (there, branch) = (self.look_at_exit(other), &program.blocks[first.index()]);
        for register in astray.iter() {
            let value = self.allocator.holders[register.index()];
            // A branch's own result is stored only after the branch.
            let is_mask = (branch.branch..branch.leave).contains(&program.values[value].start);
            if there(&self.allocator, value).is_none() && !is_mask && !self.allocator.liveness.bypasses(block, value.0)
            {
                self.allocator.release(value);
            }
        }
        false
    }

    /// Before a loop that has to spill, spills what the loop does not read.
    fn enter_loops(&mut self, block: BlockId) {
        let (program, allocator) = (self.allocator.program, &mut self.allocator);
        let now = allocator.now;
        allocator.loops.truncate(allocator.loops.partition_point(|positions| positions.end > now));
        let Some(extent) = allocator.liveness.loops.get(self.next_loop).filter(|extent| extent.first == block) else {
            return;
        };
        let (pressure, end) = (self.loop_pressures[self.next_loop], program.blocks[extent.last.index()].leave);
        self.next_loop += 1;
        allocator.loops.push(now..end);
        for bank in [Bank::Scalar, Bank::Vector] {
            let room = allocator.limits.allowed.count(bank);
            if pressure[bank as usize] <= room {
                continue;
            }
            let occupied = allocator.limits.allowed - allocator.free;
            let live = allocator.liveness.count_out(BlockId::new(block.index() - 1))[bank as usize];
            let absent = live.saturating_sub(occupied.count(bank)) as usize;
            let values = occupied.of_bank(bank).map(|register| allocator.holders[register.index()]);
            let mut idle: Vec<(u32, Value)> = values.map(|value| (0, value)).collect();
            idle.iter_mut().for_each(|entry| entry.0 = allocator.next_read(entry.1));
            idle.retain(|entry| entry.0 > end);
            idle.sort_unstable();
            let excess = ((pressure[bank as usize] - room) as usize).saturating_sub(absent);
            idle.iter().rev().take(excess).for_each(|entry| allocator.release(entry.1));
        }
    }

    fn place_phis(&mut self, block: BlockId, earlier: &[BlockId]) {
        let (program, first) = (self.allocator.program, earlier[0]);
        let inputs = |edge| {
            program.phi_inputs(block, edge).filter(|&(phi, _)| program.values[phi].end > program.values[phi].start)
        };
        let protected = self.protected(first, block);
        let undefined = Source::Value(Value::UNDEFINED);
        // A phi takes the register of an input, unless that would scatter its tuple.
        for (edge, &predecessor) in earlier.iter().enumerate().take(2) {
            let there = self.look_at_exit(predecessor);
            for ((phi, source), (_, first_source)) in inputs(edge).zip(inputs(0)) {
                let Source::Value(value) = source else { continue };
                let allocator = &mut self.allocator;
                let can_be_filled = |it: Physical| edge == 0 || first_source == undefined || !protected.contains(it);
                let suits = |&it: &Physical| {
                    it.bank() == program.values[phi].bank && allocator.free.contains(it) && can_be_filled(it)
                };
                if let Some(register) =
                    there(allocator, value).filter(suits).filter(|_| allocator.register(phi).is_none())
                {
                    allocator.put(phi, register);
                }
            }
        }
        let allocator = &mut self.allocator;
        for (phi, _) in inputs(0) {
            if allocator.register(phi).is_some_and(|register| !allocator.is_at_home(phi, register)) {
                allocator.release(phi);
            }
        }
        for (phi, source) in inputs(0) {
            let bank = program.values[phi].bank;
            let register = allocator.register(phi).or_else(|| {
                let vacant = allocator.free & allocator.limits.allowed;
                let vacant = if source == undefined { vacant } else { vacant - protected };
                allocator.raise_ceiling(bank, vacant.of_bank(bank).next()?.number() + 1);
                allocator.choose(&[phi], bank, &vacant, None)
            });
            allocator.release(phi);
            allocator.out.values[phi].plan = register;
            match register {
                Some(register) => {
                    allocator.define(phi, register);
                    allocator.lead_heirs(phi, register);
                }
                None => allocator.out.values[phi].spilled = true,
            }
        }
    }

    /// Asks for the inputs on an edge still to come to be computed in the registers planned for their phis.
    fn plan_inputs(&mut self, block: BlockId, edge: usize) {
        let (program, allocator) = (self.allocator.program, &mut self.allocator);
        for (phi, source) in program.phi_inputs(block, edge) {
            if let (Source::Value(value), Some(register)) = (source, allocator.out.values[phi].plan)
                && program.values[value].start > allocator.now
                && program.values[value].bank == register.bank()
            {
                allocator.plan(value, register);
            }
        }
    }

    fn leave(&mut self, block: BlockId) -> Result<()> {
        let program = self.allocator.program;
        if program.graph.successors(block).is_empty() {
            return Ok(());
        }
        let next = BlockId::new(block.index() + 1);
        let is_straight = program.graph.successors(block) == [next] && program.graph.predecessors(next) == [block];
        if is_straight && program.blocks[next.index()].phis.is_empty() {
            return Ok(());
        }
        self.exits[block.index()] = self.snapshot();
        for &successor in program.graph.successors(block) {
            let predecessors = program.graph.predecessors(successor);
            if successor <= block {
                self.resolve(block, successor, program.edge(block, successor))?;
            } else if predecessors[0] == block && predecessors.get(1).is_some_and(|&second| second < successor) {
                self.plan_phis(block, successor);
            }
        }
        Ok(())
    }

    /// Foresees where a join's phis will be, so that the blocks before it compute their inputs there.
    fn plan_phis(&mut self, block: BlockId, join: BlockId) {
        let program = self.allocator.program;
        if program.blocks[join.index()].phis.is_empty() {
            return;
        }
        let mut vacant = RegisterSet::ALL - self.surviving(block, join).map(|content| content.1).collect();
        let (protected, allocator) = (self.protected(block, join), &mut self.allocator);
        let mut homeless: smallvec::SmallVec<[Value; 8]> = Default::default();
        for (phi, source) in program.phi_inputs(join, 0) {
            let register = if let Source::Value(value) = source { allocator.register(value) } else { None };
            match register.filter(|&it| vacant.contains(it) && it.bank() == program.values[phi].bank) {
                Some(register) => {
                    vacant.remove(register);
                    allocator.out.values[phi].plan = Some(register);
                }
                None if source == Source::Value(Value::UNDEFINED) => {}
                None => homeless.push(phi),
            }
        }
        vacant = (vacant & allocator.limits.allowed) - protected;
        for phi in homeless {
            let register = allocator.choose(&[phi], program.values[phi].bank, &vacant, None);
            register.into_iter().for_each(|register| vacant.remove(register));
            allocator.out.values[phi].plan = register;
        }
        self.plan_inputs(join, 1);
    }

    /// The registers that moves for one edge must leave alone if they are to come before the branch.
    fn protected(&mut self, from: BlockId, to: BlockId) -> RegisterSet {
        let program = self.allocator.program;
        let info = &program.blocks[from.index()];
        let mut protected = self.filled.get(&from).copied().unwrap_or_default();
        for step in &program.steps[info.branch as usize..info.leave as usize] {
            for index in step.reads().start..step.writes().end {
                protected.insert_all(self.allocator.out.bases[index], program.slots[index].values.dwords);
            }
        }
        for &other in program.graph.successors(from).iter().filter(|&&other| other != to) {
            self.surviving(from, other).for_each(|content| protected.insert(content.1));
            if !program.blocks[other.index()].phis.is_empty() {
                let there = self.look_at_exit(from);
                program
                    .passed(from, other)
                    .filter_map(|it| there(&self.allocator, it))
                    .for_each(|it| protected.insert(it));
            }
        }
        protected
    }

    /// Makes the moves from the exit of one block to the entry of another.
    fn resolve(&mut self, from: BlockId, to: BlockId, edge: usize) -> Result<()> {
        let (there, program) = (self.look_at_exit(from), self.allocator.program);
        let (allocator, enter) = (&mut self.allocator, program.blocks[to.index()].enter);
        let first = allocator.out.moves.len();
        for &(value, register) in &self.contents[self.entries[to.index()].clone()] {
            let is_in_place = there(allocator, value) == Some(register);
            if !is_in_place
                && program.values[value].start != enter
                && !(edge > 0 && allocator.liveness.bypasses(to, value.0))
            {
                let from = allocator.place_of(value, there(allocator, value));
                allocator.push_move(Place::Register(register), from);
            }
        }
        for (phi, source) in program.phi_inputs(to, edge) {
            if source != Source::Value(Value::UNDEFINED) && program.values[phi].end > enter {
                let to = allocator.out.values[phi].born.map_or(Place::Slot(phi), Place::Register);
                let from = allocator.place_of_source(source, there);
                allocator.push_move(to, from);
            }
        }
        let moves = first..allocator.out.moves.len();
        if moves.is_empty() { Ok(()) } else { self.place_shuffle(from, to, moves) }
    }

    /// The moves come before the branch if they harm no other edge, and otherwise get a block.
    fn place_shuffle(&mut self, from: BlockId, to: BlockId, moves: Range<usize>) -> Result<()> {
        let program = self.allocator.program;
        let (info, protected) = (&program.blocks[from.index()], self.protected(from, to));
        let is_only_edge = program.graph.successors(from).len() == 1;
        let results = program.steps[info.branch as usize..info.leave as usize].iter().flat_map(|step| step.writes());
        let results: RegisterSet = results
            .flat_map(|it| super::set::cells(self.allocator.out.bases[it], program.slots[it].values.dwords))
            .collect();
        let (mut filled, mut is_harmless) = (RegisterSet::EMPTY, true);
        for step in &self.allocator.out.moves[moves.clone()] {
            is_harmless &= !matches!(step.from, Place::Register(register) if results.contains(register));
            match step.to {
                Place::Register(register) => filled.insert(register),
                _ => is_harmless &= to > from || is_only_edge,
            }
        }
        is_harmless &= filled & protected == RegisterSet::EMPTY;
        if is_harmless && !is_only_edge {
            let earlier = self.filled.entry(from).or_default();
            *earlier = *earlier | filled;
        }
        let moves_lanes = |step: &super::state::Move| match step.to {
            Place::Register(register) => register.bank() == Bank::Vector,
            Place::Slot(value) => program.values[value].bank == Bank::Vector,
            Place::Constant(_) => false,
        };
        if !is_harmless
            && info.without_lanes == Some(to)
            && self.allocator.out.moves[moves.clone()].iter().any(moves_lanes)
        {
            let message =
                format!("the divergent branch from {from} skips to {to}, which does not join its region alone");
            return Err(Error::new(Location::NONE, message));
        }
        self.allocator.out.shuffles.push(Shuffle { position: info.branch, edge: (!is_harmless).then_some(to), moves });
        Ok(())
    }
}
