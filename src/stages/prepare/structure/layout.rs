//! The last touches to the order of blocks.

use std::cmp::Reverse;

use crate::forms::ir::regions::{RegionVisit, Regions};
use crate::forms::ir::{BlockId, Edge, Flow, Op};
use crate::stages::prepare::cursor::Cursor;
use crate::stages::prepare::simplification::simplify::merge_straight_lines;

/// The order for a function without divergent branches.
pub fn follow_regions(flow: &mut Flow, regions: &Regions) {
    let entered = |step: &RegionVisit| if let RegionVisit::Enter(block) = *step { Some(block) } else { None };
    flow.reorder(&regions.steps.iter().filter_map(entered).collect::<Vec<_>>());
}

/// Merges neighbours that form a straight line.
pub fn merge_neighbours(flow: &mut Flow) {
    let mut is_gone = vec![false; flow.blocks.len()];
    merge_straight_lines(flow, |last, next| {
        is_gone[next.index()] = next.0 == last.0 + 1;
        is_gone[next.index()]
    });
    flow.apply_replacements();
    flow.reorder(&flow.block_ids().filter(|block| !is_gone[block.index()]).collect::<Vec<_>>());
}

/// Gives each edge from a uniform branch to a block with phis a block of its own, for the copies. That of a back edge
/// ends its loop, and any other comes right before its target.
pub fn split_critical_edges(flow: &mut Flow) {
    // Merging the returns can leave a branch that decides nothing.
    for block in flow.block_ids() {
        if let [first, second] = &flow[block].edges[..]
            && matches!(flow[flow[block].terminator].op, Op::Branch)
            && (first.target, &first.arguments) == (second.target, &second.arguments)
        {
            let edge = first.clone();
            Cursor::at_end(flow, block).jump(edge);
        }
    }
    let branches = flow.block_ids().filter(|&block| matches!(flow[flow[block].terminator].op, Op::Branch));
    let edges: Vec<_> =
        branches.flat_map(|block| flow.edge_ids(block)).filter(|&edge| !flow[edge].arguments.is_empty()).collect();
    if edges.is_empty() {
        return;
    }
    let loop_ends = loop_ends(flow);
    // Each block with the block that it is to precede. Of the back edges before one block, the inner loop's is first.
    let mut places: Vec<_> = flow.block_ids().map(|block| (block, OrderAtBlock::Itself, block)).collect();
    for edge in edges {
        let location = flow[flow[edge.source].terminator].location;
        let between = flow.add_block(location);
        let old = std::mem::replace(&mut flow[edge], Edge::new(between, &[]));
        places.push(match old.target <= edge.source {
            true => (loop_ends[old.target.index()], OrderAtBlock::BackEdge(Reverse(old.target)), between),
            false => (old.target, OrderAtBlock::ForwardEdge, between),
        });
        Cursor::new(flow, between, location).jump(old);
    }
    places.sort();
    flow.reorder(&places.into_iter().map(|(.., block)| block).collect::<Vec<_>>());
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum OrderAtBlock {
    BackEdge(Reverse<BlockId>),
    ForwardEdge,
    Itself,
}

/// For each header, the block after its loop. Loops are contiguous, so one that begins in another ends in it too.
fn loop_ends(flow: &Flow) -> Vec<BlockId> {
    let mut ends = vec![BlockId::ENTRY; flow.blocks.len()];
    // The loops found so far that lie in no other, the first last.
    let mut outermost: Vec<BlockId> = Vec::new();
    for block in flow.block_ids().rev() {
        if ends[block.index()] > block || flow[block].edges.iter().any(|edge| edge.target == block) {
            let mut end = ends[block.index()].max(BlockId(block.0 + 1));
            while let Some(inner) = outermost.pop_if(|inner| *inner < end) {
                end = end.max(ends[inner.index()]);
            }
            ends[block.index()] = end;
            outermost.push(block);
        }
        for edge in flow[block].edges.iter().filter(|edge| edge.target < block) {
            ends[edge.target.index()] = ends[edge.target.index()].max(BlockId(block.0 + 1));
        }
    }
    ends
}
