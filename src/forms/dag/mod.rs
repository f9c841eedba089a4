//! One graph for a whole function. Nodes are immutable and value-numbered, and stand in program order, block by block.
//!
//! Phis are block parameters whose arguments are on the edges, so the graph has no cycles.

pub mod address;
pub mod demand;
pub mod float_facts;
pub mod known_bits;
mod node;
mod print;
mod verify;

use std::ops::Index;

use slotmap::SlotMap;
use smallvec::SmallVec;

use crate::cfg::{BlockId, Dominators, Graph, Loops};
use crate::ops::Op;
use crate::target::{Interface, Target};
pub use node::{Node, NodeId, NodeTable, Shape};
pub use print::{print, print_node};
pub use verify::verify;

#[derive(Clone, Debug, Default)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Vec<NodeId>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<NodeId>,
    pub edges: SmallVec<[Edge; 2]>,
    /// The block's nodes end here in [`Dag::order`], with its terminator.
    end: usize,
}

/// The control flow, which no DAG stage changes.
#[derive(Clone, Debug)]
pub struct Flow {
    pub graph: Graph,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Flow {
    pub fn new(graph: Graph) -> Self {
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        Self { graph, dominators, loops }
    }

    /// Whether a value of one block may serve in another. It may not leave a loop, since lanes leave on different trips.
    pub fn reaches(&self, definition: BlockId, user: BlockId) -> bool {
        definition == user || self.dominators.dominates(definition, user) && self.loops.encloses(definition, user)
    }
}

/// What stays the same from stage to stage.
#[derive(Clone, Debug)]
pub struct Frame {
    pub interface: Interface,
    pub target: Target,
    pub flow: Flow,
}

#[derive(Clone, Debug, Default)]
pub struct Dag {
    nodes: SlotMap<NodeId, Node>,
    operands: Vec<NodeId>,
    order: Vec<NodeId>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub frame: Frame,
    pub dag: Dag,
}

impl Dag {
    pub fn with_capacity(nodes: usize, blocks: usize) -> Self {
        Self {
            nodes: SlotMap::with_capacity_and_key(nodes),
            operands: Vec::with_capacity(2 * nodes),
            order: Vec::with_capacity(nodes),
            blocks: Vec::with_capacity(blocks),
        }
    }

    /// Every node, operands first.
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }

    /// The nodes of a block, among them the constants that it was first to use.
    pub fn nodes_of(&self, block: BlockId) -> &[NodeId] {
        let start = block.index().checked_sub(1).map_or(0, |before| self.blocks[before].end);
        &self.order[start..self.blocks[block.index()].end]
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    /// The operands that are values: the chain is [`Node::chain`].
    pub fn operands(&self, node: NodeId) -> &[NodeId] {
        self.operands_of(&self[node])
    }

    pub fn operands_of(&self, node: &Node) -> &[NodeId] {
        &self.operands[node.first_operand as usize..][..node.operand_count.into()]
    }

    pub fn operand(&self, node: NodeId, index: usize) -> NodeId {
        self.operands[self[node].first_operand as usize + index]
    }

    pub fn constant(&self, node: NodeId) -> Option<u64> {
        let node = &self[node];
        (node.op == Op::Constant).then_some(node.payload)
    }

    /// The operands of a node that applies `op`.
    pub fn as_operation<const N: usize>(&self, node: NodeId, op: Op) -> Option<[NodeId; N]> {
        (self[node].op == op).then(|| self.operands(node).try_into().ok()).flatten()
    }

    /// The value and the constant of a node that applies `op` to them.
    pub fn with_constant(&self, node: NodeId, op: Op) -> Option<(NodeId, u64)> {
        let [value, constant] = self.as_operation(node, op)?;
        Some((value, self.constant(constant)?))
    }

    /// The values that a block parameter receives.
    pub fn incoming<'a>(&'a self, flow: &'a Flow, parameter: NodeId) -> impl Iterator<Item = NodeId> + 'a {
        let (block, position) = (self[parameter].block, self[parameter].payload as usize);
        let edges = flow.graph.predecessors(block).iter().flat_map(|from| &self.blocks[from.index()].edges);
        edges.filter(move |edge| edge.target == block).map(move |edge| edge.arguments[position])
    }

    /// Whether lanes that skipped a divergent region meet those that ran it in this block.
    pub fn is_divergent_join(&self, flow: &Flow, block: BlockId) -> bool {
        flow.graph.predecessors(block).iter().map(|from| &self.blocks[from.index()]).any(|from| {
            let terminator = self.order()[from.end - 1];
            matches!(self[terminator].op, Op::DivergentIf | Op::DivergentElse) && from.edges[1].target == block
        })
    }

    /// Appends a node. Only the node builder calls this.
    #[inline(always)]
    pub fn push(&mut self, mut node: Node, operands: &[NodeId]) -> NodeId {
        node.first_operand = self.operands.len() as u32;
        node.operand_count = operands.len() as u16;
        // Calling `memcpy` costs more than a few operands do.
        match *operands {
            [] => {}
            [only] => self.operands.push(only),
            [first, second] => self.operands.extend([first, second]),
            [first, second, third] => self.operands.extend([first, second, third]),
            _ => self.operands.extend_from_slice(operands),
        }
        let id = self.nodes.insert(node);
        self.order.push(id);
        id
    }

    /// Takes back the last node. Its id is dead from then on, although its slot is used again.
    pub fn pop(&mut self) {
        if let Some(node) = self.order.pop().and_then(|id| self.nodes.remove(id)) {
            self.operands.truncate(node.first_operand as usize);
        }
    }

    /// Keeps only the flags that another use of the node has too.
    pub fn intersect_flags(&mut self, node: NodeId, flags: crate::ops::Flags) {
        self.nodes[node].flags &= flags;
    }

    /// Closes the last block.
    #[inline]
    pub fn end_block(&mut self, edges: SmallVec<[Edge; 2]>) {
        if let Some(block) = self.blocks.last_mut() {
            block.edges = edges;
            block.end = self.order.len();
        }
    }
}

impl Index<NodeId> for Dag {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}
