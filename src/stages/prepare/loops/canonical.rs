//! Gives the graph the shape that the walk over regions needs: every cycle is a loop with a preheader and a way out,
//! and one block ends the function.

use super::slots::Slots;
use crate::cfg::{Dominators, Graph, Loops};
use crate::diagnostic::Result;
use crate::forms::ir::{Arguments, BlockId, Edge, Flow, Incoming, Op, Type};
use crate::stages::prepare::cursor::Cursor;

/// Up to this many entries of a cycle keep their phis apart, so that a uniform one stays uniform.
const MAX_SEPARATE_ENTRIES: usize = 6;
/// With no more loops than this, nothing can cross too many of them.
const FEW_LOOPS: usize = 32;

/// Leads the edges into each cycle with several entries through one new header, which switches on where they led.
///
/// The entries of such a cycle are siblings in the dominator tree. So the cycles are those of a graph in which each
/// edge starts at the sibling of its target that dominates its source. Returns whether there were any.
pub fn make_reducible(flow: &mut Flow) -> Result<bool> {
    let goes_back = |block: BlockId| flow[block].edges.iter().any(|edge| edge.target <= block);
    if !flow.block_ids().any(goes_back) {
        return Ok(false);
    }
    let graph = flow.graph();
    let dominators = Dominators::new(&graph);
    let enters = |source: BlockId, target: BlockId| !dominators.dominates(target, source);
    if graph.blocks().all(|block| graph.successors(block).iter().all(|&next| next > block || !enters(block, next))) {
        return Ok(false);
    }
    let from_siblings = Graph::new(graph.block_count(), |block| {
        let (dominators, parent) = (&dominators, dominators.immediate(block));
        let sources = graph.predecessors(block).iter().filter(move |&&source| Some(source) != parent);
        sources
            .map(move |&source| dominators.climb(source, |above| !dominators.dominates(above, block) || above == block))
    });
    let incoming = flow.incoming();
    for mut cycle in from_siblings.strongly_connected_components().into_iter().filter(|cycle| cycle.len() > 1) {
        cycle.sort();
        add_dispatch(flow, &cycle, &incoming, enters)?;
    }
    Ok(true)
}

fn add_dispatch(
    flow: &mut Flow,
    entries: &[BlockId],
    incoming: &Incoming,
    enters: impl Fn(BlockId, BlockId) -> bool,
) -> Result<()> {
    let location = flow[flow[entries[0]].terminator].location;
    let header = flow.add_block(location);
    let selector = flow.add_parameter(header, Type::I32, location);
    // For each entry, the places of its phis among the header's parameters.
    let (mut slots, mut places) = (Slots::new(header), Vec::new());
    for (number, &entry) in entries.iter().enumerate() {
        let group = if entries.len() > MAX_SEPARATE_ENTRIES { number } else { 0 };
        let phis = flow[entry].parameters.clone();
        places.push(phis.iter().map(|&phi| slots.take(flow, phi, &[group])).collect::<Vec<_>>());
    }
    let undefined = flow.undefined_arguments(header);
    let (mut operands, mut onward) = (Vec::new(), Vec::new());
    for ((entry, places), number) in entries.iter().zip(places).zip(0..) {
        let number = flow.body.constant(Type::I32, number);
        flow.spend(incoming[*entry].len() * undefined.len())?;
        for &edge in incoming[*entry].iter().filter(|edge| enters(edge.source, *entry)) {
            let mut arguments = undefined.clone();
            arguments[0] = number;
            places.iter().zip(&flow[edge].arguments).for_each(|(&place, &value)| arguments[place] = value);
            flow[edge] = Edge { target: header, arguments };
        }
        operands.push(number);
        let arguments = places.iter().map(|&place| flow[header].parameters[place]).collect();
        onward.push(Edge { target: *entry, arguments });
    }
    // The first entry is the default.
    operands[0] = selector;
    Cursor::new(flow, header, location).terminate(Op::Switch, Type::Void, &operands, onward);
    Ok(())
}

/// Gives each loop one way in, from a block that leads nowhere else. Returns whether there are loops. The blocks must be in
/// reverse postorder, and stay so.
pub fn add_preheaders(flow: &mut Flow) -> Result<bool> {
    let (count, incoming) = (flow.blocks.len(), flow.incoming());
    let is_header = |block: &BlockId| incoming[*block].iter().any(|edge| edge.source >= *block);
    let headers: Vec<_> = flow.block_ids().filter(is_header).collect();
    if headers.len() > FEW_LOOPS {
        spend_on_crossings(flow)?;
    }
    for &header in &headers {
        let entering: Vec<_> = incoming[header].iter().filter(|edge| edge.source < header).collect();
        if !matches!(entering[..], [edge] if flow[edge.source].edges.len() == 1) {
            let preheader = add_block_before(flow, header);
            for &edge in entering {
                flow[edge].target = preheader;
            }
        }
    }
    if flow.blocks.len() != count {
        flow.sort();
    }
    Ok(!headers.is_empty())
}

/// Adds preheaders, one last block, and a way to it from each endless loop. The blocks must be in reverse postorder,
/// and stay so.
pub fn normalize(flow: &mut Flow, result: Type) -> Result<()> {
    let has_loops = add_preheaders(flow)?;
    let (count, incoming) = (flow.blocks.len(), flow.incoming());
    let endless =
        if !has_loops || all_reach_an_end(flow, &incoming) { Vec::new() } else { endless_loops(&flow.graph()) };
    for header in endless {
        let back = *incoming[header].last().expect("a loop has a back edge");
        let location = flow[flow[back.source].terminator].location;
        let (latch, end) = (flow.add_block(location), flow.add_block(location));
        let edge = std::mem::replace(&mut flow[back], Edge::new(latch, &[]));
        let always = flow.body.constant(Type::I1, 1);
        Cursor::new(flow, latch, location).branch(always, edge, Edge::new(end, &[]));
        Cursor::new(flow, end, location).terminate(Op::Unreachable, Type::Void, &[], []);
    }
    unify_ends(flow, result);
    if flow.blocks.len() != count {
        flow.sort();
    }
    Ok(())
}

/// Later passes do work for each loop that an edge or a value leaves.
fn spend_on_crossings(flow: &Flow) -> Result<()> {
    let graph = flow.graph();
    let (loops, homes) = (Loops::new(&graph, &Dominators::new(&graph)), flow.homes());
    let cross = |from: BlockId, to: BlockId| flow.spend(loops.left(from, to).count());
    for block in flow.block_ids() {
        let mut operands = flow[block].users().flat_map(|user| flow.body.operands(user));
        operands.try_for_each(|value| cross(homes[value.index()], block))?;
        for edge in &flow[block].edges {
            cross(block, edge.target)?;
            edge.arguments.iter().try_for_each(|value| cross(homes[value.index()], edge.target))?;
        }
    }
    Ok(())
}

/// A block with the parameters of `target`, which only jumps there.
fn add_block_before(flow: &mut Flow, target: BlockId) -> BlockId {
    let block = flow.add_block(flow[target].location);
    let arguments = flow.copy_parameters(block, target);
    Cursor::new(flow, block, flow[target].location).jump(Edge { target, arguments });
    block
}

/// Whether a way leads from each block to the end of the function, so that no loop is endless.
fn all_reach_an_end(flow: &Flow, incoming: &Incoming) -> bool {
    let mut reaches: Vec<_> = flow.blocks.iter().map(|block| block.edges.is_empty()).collect();
    let mut pending: Vec<_> = flow.block_ids().filter(|block| reaches[block.index()]).collect();
    while let Some(block) = pending.pop() {
        let sources = incoming[block].iter().map(|edge| edge.source);
        pending.extend(sources.filter(|source| !std::mem::replace(&mut reaches[source.index()], true)));
    }
    !reaches.contains(&false)
}

/// The headers of the loops that no edge leaves.
fn endless_loops(graph: &Graph) -> Vec<BlockId> {
    let loops = Loops::new(graph, &Dominators::new(graph));
    let mut outermost = Vec::with_capacity(loops.count());
    loops.all().for_each(|id| outermost.push(loops.parent(id).map_or(id, |parent| outermost[parent.index()])));
    let mut is_endless: Vec<_> = loops.all().map(|id| loops.parent(id).is_none()).collect();
    for block in graph.blocks() {
        if let Some(id) = loops.innermost(block).map(|id| outermost[id.index()]) {
            is_endless[id.index()] &= graph.successors(block).iter().all(|&next| loops.contains(id, next));
        }
    }
    loops.all().filter(|id| is_endless[id.index()]).map(|id| loops.header(id)).collect()
}

/// Leads all returns to one new block, and returns whether there were several. Lanes that reach an `unreachable`
/// return too, so that they disturb no others.
pub fn unify_ends(flow: &mut Flow, result: Type) -> bool {
    let ends: Vec<_> = flow.block_ids().filter(|&block| flow[block].edges.is_empty()).collect();
    if ends.len() < 2 {
        return false;
    }
    let returns = |block: &&BlockId| flow[flow[**block].terminator].op == Op::Return;
    let location = flow[flow[*ends.iter().rfind(returns).unwrap_or(&ends[0])].terminator].location;
    let last = flow.add_block(location);
    let results: Arguments =
        (result != Type::Void).then(|| flow.add_parameter(last, result, location)).into_iter().collect();
    Cursor::new(flow, last, location).terminate(Op::Return, Type::Void, &results, []);
    for end in ends {
        let mut edge = Edge::new(last, flow.body.operands(flow[end].terminator));
        edge.arguments.resize_with(results.len(), || flow.body.undef(result));
        Cursor::at_end(flow, end).jump(edge);
    }
    true
}
