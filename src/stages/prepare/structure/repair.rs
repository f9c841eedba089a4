//! Restores SSA form after `structurize`, and makes what lanes keep explicit.
//!
//! A value that is used where its definition no longer dominates is carried there by phis, which are undefined on the
//! ways that do not pass the definition. One that is used after a divergent loop goes through a `LeaveLoop`, or for an
//! `i1` through a mask that gathers each lane's last bit. An `i1` phi at a join gets a `MergeLanes`.

use hashbrown::HashMap;

use crate::cfg::{Dominators, LoopId, Loops};
use crate::diagnostic::Result;
use crate::forms::ir::uniformity::{Cause, Uniformity};
use crate::forms::ir::{BlockId, EdgeId, Flow, Incoming, Op, Scalar, Type, Types, ValueId};
use crate::stages::prepare::cursor::Cursor;

fn is_mask_vector(ty: Type) -> bool {
    ty.element() == Some(Scalar::Int(1))
}

/// Whether a vector or an aggregate holds an `i1`.
#[inline]
fn hides_mask(types: &Types, ty: Type) -> bool {
    let mut found = ty.is_vector() && is_mask_vector(ty);
    if ty.is_aggregate() {
        types.for_each_leaf(ty, 0, &mut |leaf, _| found |= is_mask_vector(leaf));
    }
    found
}

/// Replaces each phi of a vector or aggregate that holds an `i1` by phis of its parts. Comes before the analysis.
pub fn expose_masks(flow: &mut Flow, types: &Types) -> Result<()> {
    if !flow.blocks.iter().flat_map(|block| &block.parameters).any(|&id| hides_mask(types, flow[id].ty)) {
        return Ok(());
    }
    let incoming = flow.incoming();
    for block in flow.block_ids() {
        for &edge in &incoming[block] {
            let mut parts = Vec::new();
            for argument in std::mem::take(&mut flow[edge].arguments) {
                match hides_mask(types, flow[argument].ty) {
                    true => Cursor::at_end(flow, edge.source).take_apart(types, argument, is_mask_vector, &mut parts),
                    false => parts.push(argument),
                }
                flow.check_growth()?;
            }
            flow[edge].arguments = parts.into();
        }
        let instructions = std::mem::take(&mut flow[block].instructions);
        for parameter in std::mem::take(&mut flow[block].parameters) {
            let (ty, location) = (flow[parameter].ty, flow[parameter].location);
            if hides_mask(types, ty) {
                let part = &mut |cursor: &mut Cursor, ty| cursor.flow.add_parameter(block, ty, location);
                let whole = Cursor::new(flow, block, location).put_together(types, ty, is_mask_vector, part);
                flow.replace(parameter, whole);
            } else {
                flow[block].parameters.push(parameter);
            }
        }
        flow[block].instructions.extend(instructions);
    }
    flow.apply_replacements();
    Ok(())
}

struct Repair<'a> {
    flow: &'a mut Flow,
    types: &'a Types,
    dominators: Dominators,
    loops: Loops,
    incoming: Incoming,
    /// The value that stands for another from a block on: a phi of that block, or what a loop that ends there leaves.
    carried: HashMap<(ValueId, BlockId), ValueId>,
    /// The arguments of such phis that are yet to be found: the value and its block, the edge, and the position.
    unfilled: Vec<(ValueId, BlockId, EdgeId, usize)>,
}

/// The blocks must be in layout order.
pub fn run(flow: &mut Flow, types: &Types) -> Result<()> {
    let graph = flow.graph();
    let dominators = Dominators::new(&graph);
    let (loops, incoming, homes) = (Loops::new(&graph, &dominators), flow.incoming(), flow.homes());
    let mut repair = Repair { flow, types, dominators, loops, incoming, carried: HashMap::new(), unfilled: Vec::new() };
    for block in graph.blocks() {
        repair.repair_block(block, &homes)?;
    }
    while let Some((value, home, edge, position)) = repair.unfilled.pop() {
        repair.flow[edge].arguments[position] = repair.reach(value, home, edge.source)?;
    }
    graph.blocks().for_each(|block| repair.merge_masks(block));
    repair.flow.check_growth()
}

impl Repair<'_> {
    fn repair_block(&mut self, block: BlockId, homes: &[BlockId]) -> Result<()> {
        // The values that are made here have no home, and are used only where they are available.
        let foreign_home =
            |value: ValueId| homes.get(value.index()).copied().filter(|&home| home != block && home != BlockId::ENTRY);
        let is_lost = |value: &ValueId| foreign_home(*value).is_some_and(|home| !self.is_available(home, block));
        let users = self.flow[block].users().filter(|&user| self.flow.body.operands(user).iter().any(is_lost));
        for user in users.collect::<Vec<_>>() {
            if matches!(self.flow[user].op, Op::EndCf) {
                continue;
            }
            for position in 0..self.flow.body.operands(user).len() {
                let value = self.flow.body.operands(user)[position];
                if let Some(home) = foreign_home(value) {
                    self.flow.body.operands_mut(user)[position] = self.make_available(value, home, block)?;
                }
            }
        }
        for edge in self.flow.edge_ids(block) {
            for position in 0..self.flow[edge].arguments.len() {
                let value = self.flow[edge].arguments[position];
                if let Some(home) = foreign_home(value) {
                    self.flow[edge].arguments[position] = self.make_available(value, home, block)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the values of `home` can be used in `place` as they are.
    #[inline(never)]
    fn is_available(&self, home: BlockId, place: BlockId) -> bool {
        self.dominators.dominates(home, place) && self.loops.encloses(home, place)
    }

    /// What stands in `place` for a value that is defined in `home`.
    fn make_available(&mut self, mut value: ValueId, mut home: BlockId, place: BlockId) -> Result<ValueId> {
        let mut around = self.loops.innermost(home);
        while let Some(id) = around.filter(|&id| !self.loops.contains(id, place)) {
            if let Some(latch) = self.divergent_latch(id) {
                let exit = self.flow[latch].edges[1].target;
                value = match self.carried.get(&(value, exit)) {
                    Some(&kept) => kept,
                    None => {
                        let last = self.reach(value, home, latch)?;
                        let kept = self.leave(last, self.loops.header(id), latch);
                        self.flow.check_growth()?;
                        *self.carried.entry((value, exit)).or_insert(kept)
                    }
                };
                home = exit;
            }
            around = self.loops.parent(id);
        }
        self.reach(value, home, place)
    }

    fn divergent_latch(&self, id: LoopId) -> Option<BlockId> {
        let latch = self.incoming[self.loops.header(id)].last()?.source;
        matches!(self.flow[self.flow[latch].terminator].op, Op::Loop).then_some(latch)
    }

    /// The value on the ways to `place` that pass its definition in the same trip of any loop, and else undefined.
    fn reach(&mut self, value: ValueId, home: BlockId, place: BlockId) -> Result<ValueId> {
        if self.dominators.dominates(home, place) {
            return Ok(value);
        }
        let merge = self.dominators.climb(place, |above| above > home);
        let ty = self.flow[value].ty;
        // The edges are in the order of their sources.
        if merge < home || self.incoming[merge].get(1).is_none_or(|second| second.source >= merge) {
            return Ok(self.flow.body.undef(ty));
        }
        let waiting = self.unfilled.len();
        let phi = *self.carried.entry((value, merge)).or_insert_with(|| {
            let position = self.flow[merge].parameters.len();
            let phi = self.flow.add_parameter(merge, ty, self.flow[value].location);
            for &edge in &self.incoming[merge] {
                self.flow[edge].arguments.push(phi);
                self.unfilled.push((value, home, edge, position));
            }
            phi
        });
        self.flow.spend(self.unfilled.len() - waiting)?;
        Ok(phi)
    }

    /// The value that each lane had in the latch on its last trip.
    fn leave(&mut self, value: ValueId, header: BlockId, latch: BlockId) -> ValueId {
        let (ty, location) = (self.flow[value].ty, self.flow[value].location);
        let mut cursor = Cursor::new(self.flow, latch, location);
        if hides_mask(self.types, ty) {
            let mut parts = Vec::new();
            cursor.take_apart(self.types, value, is_mask_vector, &mut parts);
            let mut kept =
                parts.into_iter().map(|part| self.leave(part, header, latch)).collect::<Vec<_>>().into_iter();
            let mut cursor = Cursor::new(self.flow, self.flow[latch].edges[1].target, location);
            return cursor
                .put_together(self.types, ty, is_mask_vector, &mut |_, _| kept.next().expect("as many parts"));
        }
        if ty != Type::I1 {
            return cursor.emit(Op::LeaveLoop, ty, &[value]);
        }
        let so_far = cursor.flow.add_parameter(header, ty, location);
        let gathered = cursor.emit(Op::MergeLanes, ty, &[so_far, value]);
        let undefined = self.flow.body.undef(ty);
        for &edge in &self.incoming[header] {
            self.flow[edge].arguments.push(if edge.source == latch { gathered } else { undefined });
        }
        gathered
    }

    /// Keeps the bits of the lanes that skip the region that begins after `block`.
    fn merge_masks(&mut self, block: BlockId) {
        if !matches!(self.flow[self.flow[block].terminator].op, Op::If | Op::Else) {
            return;
        }
        let skip = EdgeId { source: block, slot: 1 };
        let last = self.incoming[self.flow[skip].target][1];
        for position in 0..self.flow[skip].arguments.len() {
            let [old, new] = [skip, last].map(|edge| self.flow[edge].arguments[position]);
            if self.flow[old].ty == Type::I1 && !self.flow[old].is_undefined() {
                let merged = Cursor::at_end(self.flow, last.source).emit(Op::MergeLanes, Type::I1, &[old, new]);
                self.flow[last].arguments[position] = merged;
            }
        }
    }
}

/// Finds the uniformity of the values from `first_new` on, which were made after the analysis.
pub fn classify_new_values(flow: &Flow, first_new: ValueId, uniformity: &mut Uniformity) {
    let incoming = flow.incoming();
    for block in flow.block_ids() {
        let edges = &incoming[block];
        let skip = edges
            .first()
            .filter(|edge| edge.slot == 1 && matches!(flow[flow[edge.source].terminator].op, Op::If | Op::Else));
        for (position, &phi) in flow[block].parameters.iter().enumerate().filter(|&(_, &id)| id >= first_new) {
            if let Some(&skip) = skip.filter(|&&skip| !flow[flow[skip].arguments[position]].is_undefined()) {
                uniformity.set(phi, Cause::Join(flow[skip.source].terminator));
            } else if let Some(back) = edges.last().filter(|edge| edge.source >= block && flow[phi].ty == Type::I1) {
                uniformity.set(phi, Cause::AfterLoop(flow[back.source].terminator));
            } else {
                edges.iter().for_each(|&edge| uniformity.inherit(phi, &[flow[edge].arguments[position]]));
            }
        }
        let terminator = flow[block].terminator;
        for &id in flow[block].instructions.iter().filter(|&&id| id >= first_new) {
            match flow[id].op {
                Op::IfBreak | Op::EndCf => {}
                Op::LeaveLoop | Op::MergeLanes if matches!(flow[terminator].op, Op::Loop) => {
                    uniformity.set(id, Cause::AfterLoop(terminator))
                }
                Op::MergeLanes => uniformity.set(id, Cause::Join(terminator)),
                _ => uniformity.inherit(id, flow.body.operands(id)),
            }
        }
    }
}
