//! What each edge leaves behind, and the moves that make its two ends agree.

use std::ops::Range;

use super::Sweep;
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Location, Result};
use crate::stages::regalloc::program::{DwordValue, Edge, Source, indices};
use crate::stages::regalloc::set::{RegisterSet, cells};
use crate::stages::regalloc::state::{Move, MoveOperand, ParallelMove};

impl Sweep<'_> {
    /// Notes where the inputs of the phis are, and which registers the edge frees. The edges come in order.
    pub(super) fn note_departures(&mut self, edge: &Edge, is_only_edge: bool) {
        let allocator = &self.allocator;
        let first = self.dropped.len() as u32;
        let inputs = &allocator.program.inputs[indices(&edge.inputs)];
        for (register, source) in self.input_registers[indices(&edge.inputs)].iter_mut().zip(inputs) {
            *register = source.value().and_then(|value| allocator.register(value));
        }
        let is_dead = |value: DwordValue| !allocator.liveness.is_live_in(edge.to, value.0);
        let mut drop = |value: DwordValue| self.dropped.extend(allocator.register(value));
        match &self.columns {
            // No block starts from these registers, and no other edge has to spare them.
            _ if is_only_edge && edge.rank > 0 => {}
            Some(columns) => {
                columns.left_behind(edge.to, |value| drop(DwordValue(value)));
                allocator.program.each_passed(columns.block(), |value| {
                    if !allocator.liveness.leaves_its_block(value.0) {
                        drop(value);
                    }
                });
            }
            None => {
                let occupied = RegisterSet::ALL - allocator.free;
                occupied.iter().map(|it| allocator.contents[it]).filter(|&value| is_dead(value)).for_each(drop);
            }
        }
        self.dropped_on.push(first..self.dropped.len() as u32);
    }

    /// The registers at the end of `from` whose values are live into the target of one of its edges.
    #[inline]
    pub(super) fn surviving(&self, from: BlockId, edge: usize) -> RegisterSet {
        let mut surviving = self.exit(from).occupied;
        self.dropped[indices(&self.dropped_on[edge])].iter().for_each(|&register| surviving.remove(register));
        surviving
    }

    /// The registers that moves for one edge must leave alone if they are to come before the branch.
    pub(super) fn protected(&self, from: BlockId, to: BlockId) -> RegisterSet {
        let program = self.allocator.program;
        let info = &program.blocks[from.index()];
        let mut protected = self.filled.get(&from).copied().unwrap_or_default();
        for step in &program.steps[info.branch as usize..info.leave as usize] {
            for index in step.slots() {
                protected.insert_all(self.allocator.out.bases[index], program.slots[index].values.dwords);
            }
        }
        for other in indices(&info.edges).filter(|&other| program.edges[other].to != to) {
            protected = protected | self.surviving(from, other);
            let passed = &self.input_registers[indices(&program.edges[other].inputs)];
            passed.iter().flatten().for_each(|&register| protected.insert(register));
        }
        protected
    }

    /// Moves the values from where a later predecessor leaves them to where they are now.
    pub(super) fn move_to_join(&mut self, from: BlockId, join: BlockId) {
        let differing = self.allocator.contents.differing(&self.exit(from).contents);
        self.looking_at_exit(from, &differing, |allocator| {
            for register in (differing - allocator.free).iter() {
                let value = allocator.contents[register];
                if allocator.program.values[value].start != allocator.now && !allocator.liveness.bypasses(join, value.0)
                {
                    let from = allocator.move_source(value, allocator.out.values[value].elsewhere);
                    allocator.push_move(MoveOperand::Register(register), from);
                }
            }
        });
    }

    /// Moves the values from where they are now to where a loop began with them.
    pub(super) fn move_to_header(&mut self, header: BlockId, rank: usize) {
        let allocator = &mut self.allocator;
        let entry = &self.headers[&header];
        let enter = allocator.program.blocks[header.index()].enter;
        for register in allocator.contents.differing(entry).iter() {
            let value = allocator.contents.at(entry, register);
            if value.is_defined()
                && allocator.program.values[value].start != enter
                && !(rank > 0 && allocator.liveness.bypasses(header, value.0))
            {
                let from = allocator.move_source(value, allocator.register(value));
                allocator.push_move(MoveOperand::Register(register), from);
            }
        }
    }

    /// Adds the moves that fill the phis to those from `first` on, and finds them all a place.
    pub(super) fn complete_edge(&mut self, from: BlockId, to: BlockId, rank: usize, first: usize) -> Result<()> {
        let program = self.allocator.program;
        let allocator = &mut self.allocator;
        let row = program.row(to, rank);
        let enter = program.blocks[to.index()].enter;
        let inputs = program.inputs[row.clone()].iter().zip(&self.input_registers[row]);
        for (&phi, (&source, &register)) in program.phis(to).iter().zip(inputs) {
            if source != Source::UNDEFINED && program.values[phi].end > enter {
                let to =
                    allocator.out.values[phi].defined_in.map_or(MoveOperand::SpillSlot(phi), MoveOperand::Register);
                let from = allocator.move_source_of_input(source, register);
                allocator.push_move(to, from);
            }
        }
        let moves = first..allocator.out.moves.len();
        if moves.is_empty() { Ok(()) } else { self.place_moves(from, to, moves) }
    }

    /// The moves come before the branch if they harm no other edge, and otherwise get a block.
    fn place_moves(&mut self, from: BlockId, to: BlockId, moves: Range<usize>) -> Result<()> {
        let program = self.allocator.program;
        let info = &program.blocks[from.index()];
        let protected = self.protected(from, to);
        let is_only_edge = program.graph.successors(from).len() == 1;
        let results = program.steps[info.branch as usize..info.leave as usize].iter().flat_map(|step| step.writes());
        let results: RegisterSet =
            results.flat_map(|it| cells(self.allocator.out.bases[it], program.slots[it].values.dwords)).collect();
        let mut filled = RegisterSet::EMPTY;
        let mut is_harmless = true;
        for step in &self.allocator.out.moves[moves.clone()] {
            is_harmless &= !matches!(step.from, MoveOperand::Register(register) if results.contains(register));
            match step.to {
                MoveOperand::Register(register) => filled.insert(register),
                _ => is_harmless &= to > from || is_only_edge,
            }
        }
        is_harmless &= filled & protected == RegisterSet::EMPTY;
        if is_harmless && !is_only_edge {
            let earlier = self.filled.entry(from).or_default();
            *earlier = *earlier | filled;
        }
        let moves_lanes = |step: &Move| match step.to {
            MoveOperand::Register(register) => register.bank().is_per_lane(),
            MoveOperand::SpillSlot(value) => program.values[value].bank.is_per_lane(),
            MoveOperand::Constant(_) => false,
        };
        if !is_harmless
            && info.without_lanes == Some(to)
            && self.allocator.out.moves[moves.clone()].iter().any(moves_lanes)
        {
            let message =
                format!("the divergent branch from {from} skips to {to}, which does not join its region alone");
            return Err(Error::new(Location::NONE, message));
        }
        self.allocator.out.parallel_moves.push(ParallelMove {
            position: info.branch,
            edge: (!is_harmless).then_some(to),
            moves,
        });
        Ok(())
    }
}
