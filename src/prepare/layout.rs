//! The last touches to the order of blocks.

use super::cursor::Cursor;
use super::simplify::merge_straight_lines;
use crate::analysis::regions::{Regions, Step};
use crate::ir::{BlockId, Edge, Flow, Op};

/// The order for a function without divergent branches.
pub fn follow_regions(flow: &mut Flow, regions: &Regions) {
    let entered = |step: &Step| if let Step::Enter(block) = *step { Some(block) } else { None };
    flow.reorder(&regions.steps.iter().filter_map(entered).collect::<Vec<_>>());
}

/// Merges neighbours that form a straight line.
pub fn merge_neighbours(flow: &mut Flow) {
    let mut is_gone = vec![false; flow.blocks.len()];
    merge_straight_lines(flow, |last, next| {
        is_gone[next.index()] = next.0 == last.0 + 1;
        is_gone[next.index()]
    });
    flow.reorder(&flow.block_ids().filter(|block| !is_gone[block.index()]).collect::<Vec<_>>());
}

/// Gives each edge from a uniform branch to a block with phis a block of its own, for the copies. That of a back edge
/// follows the branch, and any other comes right before its target.
pub fn split_critical_edges(flow: &mut Flow) {
    let count = flow.blocks.len();
    let mut places: Vec<(usize, BlockId)> = Vec::new();
    for block in flow.block_ids().filter(|&block| flow[flow[block].terminator].op == Op::Branch).collect::<Vec<_>>() {
        for edge in flow.edge_ids(block) {
            if !flow[edge].arguments.is_empty() {
                let location = flow[flow[block].terminator].location;
                let between = flow.add_block(location);
                let old = std::mem::replace(&mut flow[edge], Edge::new(between, &[]));
                places
                    .push((if old.target <= block { 3 * block.index() + 2 } else { 3 * old.target.index() }, between));
                Cursor::new(flow, between, location).jump(old);
            }
        }
    }
    if !places.is_empty() {
        places.extend((0..count).map(|index| (3 * index + 1, BlockId::new(index))));
        places.sort();
        flow.reorder(&places.into_iter().map(|(_, block)| block).collect::<Vec<_>>());
    }
}
