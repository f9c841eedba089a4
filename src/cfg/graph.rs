//! An immutable control-flow graph in compressed rows, which petgraph's algorithms can walk.

use std::iter::{Copied, Map};
use std::ops::Range;
use std::slice;

use petgraph::Direction;
use petgraph::visit::{GraphBase, IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, VisitMap, Visitable};
use smallvec::{SmallVec, smallvec};

use super::{BlockId, Table};

/// A list of blocks for each block.
#[derive(Clone, Debug)]
struct Rows {
    starts: Table<u32>,
    blocks: Table<BlockId>,
}

impl Rows {
    #[inline]
    fn row(&self, block: BlockId) -> &[BlockId] {
        &self.blocks[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    fn transposed(&self) -> Self {
        let mut rows =
            Self { starts: smallvec![0; self.starts.len()], blocks: smallvec![BlockId::ENTRY; self.blocks.len()] };
        let (starts, sources, targets) = (&mut rows.starts[..], &mut rows.blocks[..], &self.blocks[..]);
        targets.iter().for_each(|target| starts[target.index()] += 1);
        let mut count = 0;
        for start in starts.iter_mut() {
            count += *start;
            *start = count;
        }
        for (source, row) in self.starts.windows(2).enumerate().rev() {
            for target in &targets[row[0] as usize..row[1] as usize] {
                starts[target.index()] -= 1;
                sources[starts[target.index()] as usize] = BlockId::new(source);
            }
        }
        rows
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
        let blocks = Table::with_capacity(if block_count > 3 { 2 * block_count } else { 0 });
        let mut rows = Rows { starts: smallvec![0; block_count + 1], blocks };
        for (block, end) in (0..).map(BlockId).zip(&mut rows.starts[1..]) {
            for target in successors(block) {
                rows.blocks.push(target);
            }
            *end = rows.blocks.len() as u32;
        }
        Self { predecessors: rows.transposed(), successors: rows }
    }

    pub fn block_count(&self) -> usize {
        self.successors.starts.len() - 1
    }

    pub fn blocks(&self) -> Blocks {
        (0..self.block_count() as u32).map(BlockId)
    }

    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.row(block)
    }

    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.row(block)
    }

    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        reverse_postorder(self.block_count(), |block| self.successors(block).iter().copied())
    }

    /// The strongly connected components, each after all those that it reaches.
    pub fn strongly_connected_components(&self) -> Vec<Vec<BlockId>> {
        petgraph::algo::kosaraju_scc(self)
    }
}

/// The blocks that the entry reaches. Where the order is free, a block's first successor comes first.
pub fn reverse_postorder<I>(block_count: usize, successors: impl Fn(BlockId) -> I) -> Vec<BlockId>
where
    I: DoubleEndedIterator<Item = BlockId>,
{
    let mut order = Vec::with_capacity(block_count);
    let mut seen: SmallVec<[bool; 32]> = smallvec![false; block_count];
    let seen = &mut seen[..];
    let mut stack = Vec::new();
    let (mut block, mut rest) = (BlockId::ENTRY, successors(BlockId::ENTRY));
    seen[0] = true;
    loop {
        if let Some(next) = rest.rfind(|next| !std::mem::replace(&mut seen[next.index()], true)) {
            stack.push((std::mem::replace(&mut block, next), std::mem::replace(&mut rest, successors(next))));
        } else {
            order.push(block);
            let Some(below) = stack.pop() else { break };
            (block, rest) = below;
        }
    }
    order.reverse();
    order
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
