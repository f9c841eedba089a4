//! An immutable control-flow graph in compressed rows, which petgraph's algorithms can walk.

use std::iter::{Copied, Map};
use std::ops::Range;
use std::slice;

use petgraph::Direction;
use petgraph::visit::{GraphBase, IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, VisitMap, Visitable};
use smallvec::smallvec;

use super::{BlockId, Table};

/// A list of blocks for each block.
#[derive(Clone, Debug)]
struct Rows {
    starts: Table<u32>,
    blocks: Table<BlockId>,
}

impl Rows {
    fn row(&self, block: BlockId) -> &[BlockId] {
        &self.blocks[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    fn transposed(&self) -> Self {
        let count = self.starts.len() - 1;
        let mut starts: Table<u32> = smallvec![0; count + 1];
        for target in &self.blocks {
            starts[target.index()] += 1;
        }
        for index in 1..=count {
            starts[index] += starts[index - 1];
        }
        let mut blocks: Table<BlockId> = smallvec![BlockId::ENTRY; self.blocks.len()];
        for source in (0..count).rev().map(BlockId::new) {
            for target in self.row(source) {
                starts[target.index()] -= 1;
                blocks[starts[target.index()] as usize] = source;
            }
        }
        Self { starts, blocks }
    }
}

/// Successors keep their order and predecessors are in block order. An edge given twice is listed twice.
#[derive(Clone, Debug)]
pub struct Graph {
    successors: Rows,
    predecessors: Rows,
}

impl Graph {
    pub fn new<I: IntoIterator<Item = BlockId>>(block_count: usize, mut successors: impl FnMut(BlockId) -> I) -> Self {
        let mut rows = Rows { starts: Table::with_capacity(block_count + 1), blocks: Table::new() };
        rows.starts.push(0);
        for block in (0..block_count).map(BlockId::new) {
            rows.blocks.extend(successors(block));
            rows.starts.push(rows.blocks.len() as u32);
        }
        Self { predecessors: rows.transposed(), successors: rows }
    }

    pub fn block_count(&self) -> usize {
        self.successors.starts.len() - 1
    }

    pub fn blocks(&self) -> Blocks {
        (0..self.block_count() as u32).map(BlockId)
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.row(block)
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.row(block)
    }

    /// The blocks that the entry reaches. Where the order is free, a block's first successor comes first.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut order = Vec::with_capacity(self.block_count());
        let mut seen = self.visit_map();
        seen.visit(BlockId::ENTRY);
        let mut stack: Table<_> = smallvec![(BlockId::ENTRY, self.successors(BlockId::ENTRY).iter())];
        while let Some((block, rest)) = stack.last_mut() {
            if let Some(&next) = rest.rfind(|&&next| seen.visit(next)) {
                stack.push((next, self.successors(next).iter()));
            } else {
                order.push(*block);
                stack.pop();
            }
        }
        order.reverse();
        order
    }

    /// The strongly connected components, each after all those that it reaches.
    pub fn strongly_connected_components(&self) -> Vec<Vec<BlockId>> {
        petgraph::algo::kosaraju_scc(self)
    }
}

pub type Blocks = Map<Range<u32>, fn(u32) -> BlockId>;

/// The blocks that a traversal has reached.
#[derive(Debug)]
pub struct Visited(Table<bool>);

impl VisitMap<BlockId> for Visited {
    fn visit(&mut self, block: BlockId) -> bool {
        !std::mem::replace(&mut self.0[block.index()], true)
    }

    fn is_visited(&self, block: &BlockId) -> bool {
        self.0[block.index()]
    }

    fn unvisit(&mut self, block: BlockId) -> bool {
        std::mem::replace(&mut self.0[block.index()], false)
    }
}

impl GraphBase for Graph {
    type NodeId = BlockId;
    type EdgeId = (BlockId, BlockId);
}

impl Visitable for Graph {
    type Map = Visited;

    fn visit_map(&self) -> Visited {
        Visited(smallvec![false; self.block_count()])
    }

    fn reset_map(&self, map: &mut Visited) {
        *map = self.visit_map();
    }
}

impl IntoNodeIdentifiers for &Graph {
    type NodeIdentifiers = Blocks;

    fn node_identifiers(self) -> Blocks {
        self.blocks()
    }
}

impl<'a> IntoNeighbors for &'a Graph {
    type Neighbors = Copied<slice::Iter<'a, BlockId>>;

    fn neighbors(self, block: BlockId) -> Self::Neighbors {
        self.successors(block).iter().copied()
    }
}

impl<'a> IntoNeighborsDirected for &'a Graph {
    type NeighborsDirected = Copied<slice::Iter<'a, BlockId>>;

    fn neighbors_directed(self, block: BlockId, direction: Direction) -> Self::NeighborsDirected {
        match direction {
            Direction::Outgoing => self.successors(block).iter().copied(),
            Direction::Incoming => self.predecessors(block).iter().copied(),
        }
    }
}
