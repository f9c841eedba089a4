//! A body that is opened for changes to its control flow.
//!
//! Phis become the parameters of their block, and their operands the arguments on its incoming edges. So an edge can
//! be moved, and a block split, without a look at any other block.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Block, BlockId, Body, Op, Type, Value, ValueId};
use crate::cfg::Graph;
use crate::diagnostic::Location;

pub type Arguments = SmallVec<[ValueId; 4]>;

#[derive(Clone, Debug)]
pub struct Edge {
    pub target: BlockId,
    /// One for each parameter of the target.
    pub arguments: Arguments,
}

impl Edge {
    pub fn new(target: BlockId, arguments: &[ValueId]) -> Self {
        Self { target, arguments: Arguments::from_slice(arguments) }
    }
}

/// Names an edge by its source, and its place among the targets of the source's terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeId {
    pub source: BlockId,
    pub slot: u32,
}

#[derive(Clone, Debug)]
pub struct OpenBlock {
    pub parameters: Arguments,
    /// Without phis and the terminator.
    pub instructions: Vec<ValueId>,
    pub terminator: ValueId,
    pub edges: SmallVec<[Edge; 2]>,
    pub location: Location,
}

#[derive(Debug, Default)]
pub struct Flow {
    /// The values. Its own blocks, the targets of its terminators and the operands of its phis are out of date.
    pub body: Body,
    pub blocks: Vec<OpenBlock>,
    /// What each value is to be replaced with; empty if nothing is.
    replacements: Vec<ValueId>,
}

/// The terminator of a block that has not been given one.
const UNTERMINATED: ValueId = ValueId(u32::MAX);

impl Flow {
    pub fn open(body: &Body) -> Self {
        let mut flow = Self::default();
        flow.append(body);
        flow
    }

    /// Adds a copy of a body, and returns the copy's first value and its entry block.
    pub fn append(&mut self, other: &Body) -> (ValueId, BlockId) {
        let (first_value, first_block) = (self.body.append(other).0, self.blocks.len());
        for (index, block) in std::mem::take(&mut self.body.blocks).into_iter().enumerate() {
            let Block { mut instructions, location } = block;
            let terminator = instructions.pop().expect("a block ends in a terminator");
            let phis = instructions.iter().take_while(|&&id| self.body[id].op == Op::Phi).count();
            let parameters = instructions.drain(..phis).collect();
            let targets = other.successors(BlockId::new(index)).iter();
            let edges = targets.map(|target| Edge::new(BlockId::new(first_block + target.index()), &[])).collect();
            self.blocks.push(OpenBlock { parameters, instructions, terminator, edges, location });
        }
        self.fill_arguments(first_block);
        (ValueId(first_value), BlockId::new(first_block))
    }

    /// Moves the operands of the phis of the blocks from `first_block` on to the edges.
    fn fill_arguments(&mut self, first_block: usize) {
        let count = self.blocks.len() - first_block;
        let mut incoming = vec![SmallVec::<[(usize, usize); 2]>::new(); count];
        for (source, block) in self.blocks[first_block..].iter().enumerate() {
            for (slot, edge) in block.edges.iter().enumerate() {
                incoming[edge.target.index() - first_block].push((source, slot));
            }
        }
        let mut value_from = vec![UNTERMINATED; count];
        for (target, edges) in incoming.iter().enumerate() {
            for phi in self.blocks[first_block + target].parameters.clone() {
                for (source, &value) in self.body.targets(phi).iter().zip(self.body.operands(phi)) {
                    value_from[source.index()] = value;
                }
                for &(source, slot) in edges {
                    self.blocks[first_block + source].edges[slot].arguments.push(value_from[source]);
                }
            }
        }
    }

    /// No block may have two edges to one block with parameters.
    pub fn close(mut self) -> Body {
        self.apply_replacements();
        let (mut values, mut blocks) = (Vec::new(), Vec::new());
        let incoming = self.incoming();
        for (block, edges) in self.blocks.iter().zip(&incoming) {
            for (position, &phi) in block.parameters.iter().enumerate() {
                values.clear();
                values.extend(edges.iter().map(|&edge| self[edge].arguments[position]));
                self.body.set_operands(phi, &values);
                blocks.clear();
                blocks.extend(edges.iter().map(|edge| edge.source));
                self.body.set_targets(phi, &blocks);
            }
            blocks.clear();
            blocks.extend(block.edges.iter().map(|edge| edge.target));
            self.body.set_targets(block.terminator, &blocks);
        }
        let close = |OpenBlock { parameters, mut instructions, terminator, location, .. }: OpenBlock| {
            instructions.splice(..0, parameters);
            instructions.push(terminator);
            Block { instructions, location }
        };
        self.body.blocks = self.blocks.into_iter().map(close).collect();
        self.body
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    pub fn edge_ids(&self, source: BlockId) -> impl DoubleEndedIterator<Item = EdgeId> + use<> {
        (0..self[source].edges.len() as u32).map(move |slot| EdgeId { source, slot })
    }

    pub fn graph(&self) -> Graph {
        Graph::new(self.blocks.len(), |block| self[block].edges.iter().map(|edge| edge.target))
    }

    /// The edges that lead to each block.
    pub fn incoming(&self) -> Vec<SmallVec<[EdgeId; 2]>> {
        let mut incoming = vec![SmallVec::new(); self.blocks.len()];
        for edge in self.block_ids().flat_map(|block| self.edge_ids(block)) {
            incoming[self[edge].target.index()].push(edge);
        }
        incoming
    }

    /// The block of each value. Constants and the function's parameters count as the entry block's.
    pub fn homes(&self) -> Vec<BlockId> {
        let mut homes = vec![BlockId::ENTRY; self.body.values.len()];
        for block in self.block_ids().skip(1) {
            self[block].values().for_each(|id| homes[id.index()] = block);
        }
        homes
    }

    /// Adds a block that the caller must terminate.
    pub fn add_block(&mut self, location: Location) -> BlockId {
        let (parameters, instructions, edges) = Default::default();
        self.blocks.push(OpenBlock { parameters, instructions, terminator: UNTERMINATED, edges, location });
        BlockId::new(self.blocks.len() - 1)
    }

    /// The caller adds the argument to each incoming edge.
    pub fn add_parameter(&mut self, block: BlockId, ty: Type, location: Location) -> ValueId {
        let parameter = self.body.add(Op::Phi, ty, &[], location);
        self[block].parameters.push(parameter);
        parameter
    }

    /// Adds a parameter to `block` for each one of `model`, and returns them.
    pub fn copy_parameters(&mut self, block: BlockId, model: BlockId) -> Arguments {
        let originals = self[model].parameters.clone();
        originals.iter().map(|&id| self.add_parameter(block, self[id].ty, self[id].location)).collect()
    }

    /// Keeps the given blocks, in that order. They must have no edge to any other.
    pub fn reorder(&mut self, order: &[BlockId]) {
        if order.iter().copied().eq(self.block_ids()) {
            return;
        }
        let mut renumbered = vec![BlockId::ENTRY; self.blocks.len()];
        order.iter().enumerate().for_each(|(index, block)| renumbered[block.index()] = BlockId::new(index));
        let mut old: Vec<_> = std::mem::take(&mut self.blocks).into_iter().map(Some).collect();
        self.blocks = order.iter().filter_map(|block| old[block.index()].take()).collect();
        for edge in self.blocks.iter_mut().flat_map(|block| &mut block.edges) {
            edge.target = renumbered[edge.target.index()];
        }
    }

    /// Drops the unreachable blocks, and puts the rest in reverse postorder.
    pub fn sort(&mut self) {
        self.reorder(&self.graph().reverse_postorder());
    }

    /// Notes that the users of `old` are to use `new`. They do after [`Self::apply_replacements`].
    pub fn replace(&mut self, old: ValueId, new: ValueId) {
        self.replacements.extend((self.replacements.len()..self.body.values.len()).map(ValueId::new));
        self.replacements[old.index()] = self.resolve(new);
    }

    /// The value that stands for `id` once the replacements are applied.
    pub fn resolve(&self, id: ValueId) -> ValueId {
        resolve(&self.replacements, id)
    }

    pub fn apply_replacements(&mut self) {
        let replacements = std::mem::take(&mut self.replacements);
        if !replacements.is_empty() {
            let arguments =
                self.blocks.iter_mut().flat_map(|block| &mut block.edges).flat_map(|edge| &mut edge.arguments);
            arguments.chain(self.body.all_operands_mut()).for_each(|id| *id = resolve(&replacements, *id));
        }
    }
}

fn resolve(replacements: &[ValueId], mut id: ValueId) -> ValueId {
    while let Some(&next) = replacements.get(id.index()).filter(|&&next| next != id) {
        id = next;
    }
    id
}

impl OpenBlock {
    /// The instructions, then the terminator.
    pub fn users(&self) -> impl Iterator<Item = ValueId> {
        self.instructions.iter().copied().chain([self.terminator])
    }

    /// The parameters, the instructions, then the terminator.
    pub fn values(&self) -> impl Iterator<Item = ValueId> {
        self.parameters.iter().copied().chain(self.users())
    }
}

macro_rules! index_by {
    ($($id:ident: $key:ty => $output:ty, ($($place:tt)*);)*) => {$(
        impl Index<$key> for Flow {
            type Output = $output;

            fn index(&self, $id: $key) -> &$output {
                &self.$($place)*
            }
        }

        impl IndexMut<$key> for Flow {
            fn index_mut(&mut self, $id: $key) -> &mut $output {
                &mut self.$($place)*
            }
        }
    )*};
}
index_by! {
    id: ValueId => Value, (body[id]);
    id: BlockId => OpenBlock, (blocks[id.index()]);
    id: EdgeId => Edge, (blocks[id.source.index()].edges[id.slot as usize]);
}
