//! Leads the exits of a divergent loop that has many through one block, the *hub*, which switches on where they led.
//!
//! ```text
//! a:   %x = ...; br %p, one, b          a:   %x = ...; br %p, hub(0, %x), b
//! b:   %y = ...; br %q, two, a          b:   %y = ...; br %q, hub(1, %y), a
//!                                       hub(%exit, %slot): switch %exit, one, two
//! one: use %x                           one: use %slot
//! two: use %y                           two: use %slot
//! ```
//!
//! Without it, the loop keeps a lane mask for each exit, and a register for each value that any exit needs. With it,
//! a lane keeps a number and the values of its own exit. The code on the way out still runs after the loop, each block
//! once and with all its lanes, so operations across lanes see the same lanes.

use super::slots::Slots;
use crate::cfg::{Dominators, LoopId};
use crate::diagnostic::Result;
use crate::forms::ir::regions::Regions;
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{BlockId, Edge, EdgeId, Flow, Op, Type, ValueId};
use crate::stages::prepare::cursor::Cursor;

/// Up to this many blocks to go to, a lane mask for each is cheaper than a number.
const MAX_PLAIN_EXITS: usize = 6;

/// The edges from a loop to one block.
struct Exit {
    target: BlockId,
    edges: Vec<EdgeId>,
    /// The values of the loop that are used from the target on, each with its place among the hub's parameters.
    carried: Vec<(usize, ValueId)>,
}

struct Hub {
    of: LoopId,
    block: BlockId,
    /// In the order of their targets.
    exits: Vec<Exit>,
    slots: Slots,
    /// The last block that all ways out pass. Its values, and those of its dominators, need no slot.
    last_common: BlockId,
}

/// Where a value is used.
#[derive(Clone, Copy)]
enum Site {
    Operand(ValueId, usize),
    Argument(EdgeId, usize),
}

/// A use after a loop of a value that has to pass through the loop's hub.
struct LateUse {
    value: ValueId,
    hub: usize,
    block: BlockId,
    site: Site,
}

/// Gives hubs to the outermost loops that need one, and returns whether there were any. That leaves switches, and the
/// blocks out of order.
pub fn gather(flow: &mut Flow, regions: &Regions, uniformity: &Uniformity) -> Result<bool> {
    let crowded = crowded_loops(flow, regions, uniformity);
    if crowded.is_empty() {
        return Ok(false);
    }
    let (dominators, homes) = (Dominators::new(&regions.graph), flow.homes());
    let mut hubs: Vec<_> = crowded.into_iter().map(|(id, exits)| Hub::new(flow, id, exits, &dominators)).collect();
    let mut uses = late_uses(flow, regions, &dominators, &hubs, &homes);
    uses.sort_by_key(|late| late.value);
    let mut search = Search { regions, dominators: &dominators, seen_for: vec![None; flow.blocks.len()] };
    for uses in uses.chunk_by(|first, second| first.value == second.value) {
        let hub = &mut hubs[uses[0].hub];
        let exits = search.exits_before(flow, hub, uses)?;
        let parameter = hub.carry(flow, uses[0].value, &exits);
        for late in uses {
            match late.site {
                Site::Operand(user, position) => flow.body.operands_mut(user)[position] = parameter,
                Site::Argument(edge, position) => flow[edge].arguments[position] = parameter,
            }
        }
    }
    for hub in hubs {
        let id = hub.of;
        hub.connect(flow, |value| homes.get(value.index()).is_some_and(|&home| regions.loops.contains(id, home)))?;
    }
    Ok(true)
}

/// The divergent loops with too many exits that lie in no other such loop.
fn crowded_loops(flow: &Flow, regions: &Regions, uniformity: &Uniformity) -> Vec<(LoopId, Vec<Exit>)> {
    let loops = &regions.loops;
    let mut crowded: Vec<(LoopId, Vec<Exit>)> = Vec::new();
    if flow.blocks.len() <= MAX_PLAIN_EXITS || !loops.all().any(|id| uniformity.is_divergent_loop(id)) {
        return crowded;
    }
    let mut leaving = Vec::new();
    for edge in flow.block_ids().flat_map(|block| flow.edge_ids(block)) {
        let target = flow[edge].target;
        let left = loops.left(edge.source, target).filter(|&id| uniformity.is_divergent_loop(id));
        leaving.extend(left.map(|id| (id, target, edge)));
    }
    leaving.sort_by_key(|&(id, target, _)| (id, target));
    for own in leaving.chunk_by(|first, second| first.0 == second.0) {
        let (id, ..) = own[0];
        let by_target = own.chunk_by(|first, second| first.1 == second.1);
        let is_within_one = crowded.last().is_some_and(|&(outer, _)| loops.contains(outer, loops.header(id)));
        if !is_within_one && by_target.clone().count() > MAX_PLAIN_EXITS {
            let exits = by_target.map(|edges| {
                let edges: Vec<_> = edges.iter().map(|&(.., edge)| edge).collect();
                Exit { target: flow[edges[0]].target, edges, carried: Vec::new() }
            });
            crowded.push((id, exits.collect()));
        }
    }
    crowded
}

fn late_uses(flow: &Flow, regions: &Regions, dominators: &Dominators, hubs: &[Hub], homes: &[BlockId]) -> Vec<LateUse> {
    let loops = &regions.loops;
    let mut uses = Vec::new();
    let mut note = |value: ValueId, block: BlockId, site: Site| {
        let Some(&home) = homes.get(value.index()) else { return };
        let innermost = loops.innermost(home);
        // The loops within one are numbered right after it.
        if let Some(hub) = hubs.partition_point(|hub| Some(hub.of) <= innermost).checked_sub(1)
            && loops.contains(hubs[hub].of, home)
            && !loops.contains(hubs[hub].of, block)
            && !dominators.dominates(home, hubs[hub].last_common)
        {
            uses.push(LateUse { value, hub, block, site });
        }
    };
    for block in regions.graph.blocks() {
        for user in flow[block].users() {
            for (position, &value) in flow.body.operands(user).iter().enumerate() {
                note(value, block, Site::Operand(user, position));
            }
        }
        for edge in flow.edge_ids(block) {
            for (position, &value) in flow[edge].arguments.iter().enumerate() {
                note(value, block, Site::Argument(edge, position));
            }
        }
    }
    uses
}

/// Walks back from the uses of a value to its loop, in leaps up the dominator tree.
struct Search<'a> {
    regions: &'a Regions,
    dominators: &'a Dominators,
    /// For each block, the last value whose search came to it.
    seen_for: Vec<Option<ValueId>>,
}

impl Search<'_> {
    /// The exits from which a way leads to one of the uses, which are all of one value.
    fn exits_before(&mut self, flow: &Flow, hub: &Hub, uses: &[LateUse]) -> Result<Vec<usize>> {
        let (Regions { graph, loops, .. }, dominators) = (self.regions, self.dominators);
        let is_after = |block| !loops.contains(hub.of, block) && dominators.dominates(loops.header(hub.of), block);
        let value = Some(uses[0].value);
        let mut pending: Vec<_> = uses.iter().map(|late| late.block).collect();
        let mut exits = Vec::new();
        while let Some(block) = pending.pop() {
            let top = dominators.climb(block, is_after);
            if std::mem::replace(&mut self.seen_for[top.index()], value) != value {
                flow.spend(graph.predecessors(top).len())?;
                exits.extend(hub.exits.binary_search_by_key(&top, |exit| exit.target));
                pending.extend(graph.predecessors(top).iter().filter(|&&block| is_after(block)));
            }
        }
        Ok(exits)
    }
}

impl Hub {
    fn new(flow: &mut Flow, of: LoopId, exits: Vec<Exit>, dominators: &Dominators) -> Self {
        let first = exits[0].edges[0].source;
        let sources = exits.iter().flat_map(|exit| &exit.edges).map(|edge| edge.source);
        let last_common = sources.fold(first, |common, source| dominators.common(common, source));
        let location = flow[flow[first].terminator].location;
        let block = flow.add_block(location);
        flow.add_parameter(block, Type::I32, location);
        Self { of, block, exits, slots: Slots::new(block), last_common }
    }

    /// The parameter that holds `value` after each of these exits.
    fn carry(&mut self, flow: &mut Flow, value: ValueId, exits: &[usize]) -> ValueId {
        let position = self.slots.take(flow, value, exits);
        exits.iter().for_each(|&exit| self.exits[exit].carried.push((position, value)));
        flow[self.block].parameters[position]
    }

    /// Leads the exits to the hub, and the hub to their targets.
    fn connect(mut self, flow: &mut Flow, is_from_loop: impl Fn(ValueId) -> bool) -> Result<()> {
        // For each exit, the places of its target's phis among the hub's parameters.
        let (mut places, mut onward) = (Vec::new(), Vec::new());
        for (number, exit) in self.exits.iter().enumerate() {
            let (mut own, mut edge) = (Vec::new(), flow[exit.edges[0]].clone());
            for (phi, argument) in edge.arguments.iter_mut().enumerate() {
                let differs = |&other: &EdgeId| !flow.body.same_value(*argument, flow[other].arguments[phi]);
                if is_from_loop(*argument) || exit.edges.iter().any(differs) {
                    let position = self.slots.take(flow, flow[exit.target].parameters[phi], &[number]);
                    own.push((position, phi));
                    *argument = flow[self.block].parameters[position];
                }
            }
            places.push(own);
            onward.push(edge);
        }
        let undefined = flow.undefined_arguments(self.block);
        let mut operands = Vec::with_capacity(self.exits.len());
        for ((exit, places), number) in self.exits.iter().zip(places).zip(0..) {
            flow.spend(exit.edges.len() * undefined.len())?;
            let number = flow.body.constant(Type::I32, number);
            for &edge in &exit.edges {
                let mut arguments = undefined.clone();
                arguments[0] = number;
                exit.carried.iter().for_each(|&(position, value)| arguments[position] = value);
                places.iter().for_each(|&(position, phi)| arguments[position] = flow[edge].arguments[phi]);
                flow[edge] = Edge { target: self.block, arguments };
            }
            operands.push(number);
        }
        // The last exit is the default, which suits a chain of tests in the order of the targets.
        operands.rotate_right(1);
        onward.rotate_right(1);
        operands[0] = flow[self.block].parameters[0];
        let location = flow[self.block].location;
        Cursor::new(flow, self.block, location).terminate(Op::Switch, Type::Void, &operands, onward);
        Ok(())
    }
}
