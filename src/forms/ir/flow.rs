//! A body that is opened for changes to its control flow.
//!
//! Phis become the parameters of their block, and their operands the arguments on its incoming edges. So an edge can
//! be moved, and a block split, without a look at any other block.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Block, BlockId, Body, Op, Type, ValueData, ValueId, limits};
use crate::cfg::{Graph, reverse_postorder};
use crate::diagnostic::{Location, Result};

pub type Arguments = SmallVec<[ValueId; 4]>;

#[derive(Debug)]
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

impl Clone for Edge {
    /// Copies the arguments at once, not one by one.
    fn clone(&self) -> Self {
        Self::new(self.target, &self.arguments)
    }
}

/// Names an edge by its source, and its place among the targets of the source's terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeId {
    pub source: BlockId,
    pub slot: u32,
}

/// The edges that lead to each block, in the order of their sources.
pub struct Incoming {
    starts: Vec<u32>,
    edges: Vec<EdgeId>,
}

impl Incoming {
    /// Counts blocks from `first`, before which no edge of `blocks` may lead.
    fn new(blocks: &[OpenBlock], first: usize) -> Self {
        let mut starts = vec![0; blocks.len() + 1];
        blocks.iter().for_each(|block| block.edges.iter().for_each(|edge| starts[edge.target.index() - first] += 1));
        let mut count = 0;
        for start in &mut starts {
            count += *start;
            *start = count;
        }
        let mut edges = vec![EdgeId { source: BlockId::ENTRY, slot: 0 }; count as usize];
        for (source, block) in blocks.iter().enumerate().rev() {
            for (slot, edge) in block.edges.iter().enumerate().rev() {
                let start = &mut starts[edge.target.index() - first];
                *start -= 1;
                edges[*start as usize] = EdgeId { source: BlockId::new(source), slot: slot as u32 };
            }
        }
        Self { starts, edges }
    }
}

impl Index<BlockId> for Incoming {
    type Output = [EdgeId];

    fn index(&self, block: BlockId) -> &[EdgeId] {
        &self.edges[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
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
    /// How many values were copied in, by [`Self::append`].
    given: u64,
    /// What the passes have made or visited, apart from values.
    spent: Cell<u64>,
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
        let first_block = self.blocks.len();
        self.given += other.values.len() as u64;
        let first_value = self.body.append_values(other, BlockId::new(first_block));
        let shifted = |id: &ValueId| ValueId(id.0 + first_value);
        self.blocks.reserve(other.blocks.len() * 3 / 2 + 2);
        self.blocks.extend(other.blocks.iter().map(|Block { instructions, location }| {
            let (terminator, rest) = instructions.split_last().expect("a block ends in a terminator");
            let (phis, rest) = rest.split_at(rest.iter().take_while(|&&id| other[id].is_phi()).count());
            let mut block = OpenBlock::new(shifted(terminator), *location);
            phis.iter().for_each(|phi| block.parameters.push(shifted(phi)));
            if !rest.is_empty() {
                block.instructions = Vec::with_capacity(instructions.len());
                block.instructions.extend(rest.iter().map(shifted));
            }
            let targets = self.body.targets(block.terminator);
            block.edges.reserve_exact(targets.len());
            targets.iter().for_each(|&target| block.edges.push(Edge { target, arguments: Arguments::new() }));
            block
        }));
        self.fill_arguments(first_block);
        (ValueId(first_value), BlockId::new(first_block))
    }

    /// Moves the operands of the phis of the blocks from `first_block` on to the edges.
    fn fill_arguments(&mut self, first_block: usize) {
        let blocks = &mut self.blocks[first_block..];
        if blocks.iter().all(|block| block.parameters.is_empty()) {
            return;
        }
        let incoming = Incoming::new(blocks, first_block);
        let mut value_from = vec![UNTERMINATED; blocks.len()];
        for target in 0..blocks.len() {
            for position in 0..blocks[target].parameters.len() {
                let phi = blocks[target].parameters[position];
                for (source, &value) in self.body.targets(phi).iter().zip(self.body.operands(phi)) {
                    value_from[source.index() - first_block] = value;
                }
                for &EdgeId { source, slot } in &incoming[BlockId::new(target)] {
                    blocks[source.index()].edges[slot as usize].arguments.push(value_from[source.index()]);
                }
            }
        }
    }

    /// Notes work that need not be linear in the size of the function, and does [`Self::check_growth`].
    #[inline]
    pub fn spend(&self, entries: usize) -> Result<()> {
        self.spent.set(self.spent.get() + entries as u64);
        self.check_growth()
    }

    /// Refuses a function that has grown out of proportion.
    #[inline]
    pub fn check_growth(&self) -> Result<()> {
        let growth = self.body.values.len() as u64 + self.spent.get() - self.given;
        let limit = (limits::GROWTH + limits::GROWTH_PER_VALUE * self.given).min(limits::GROWTH_CEILING);
        if growth <= limit {
            return Ok(());
        }
        let error = limits::exceeded(limit, "the function's growth in values and phi operands", Location::NONE);
        Err(error.with_help("many values or jumps that each cross many branches or loops cause this"))
    }

    /// No block may have two edges to one block with parameters.
    pub fn close(mut self) -> Body {
        self.apply_replacements();
        let (mut values, mut blocks) = (Vec::new(), Vec::new());
        let incoming = self.incoming();
        for (id, block) in self.block_ids().zip(&self.blocks) {
            if let Some(&first) = block.parameters.first() {
                blocks.clear();
                blocks.extend(incoming[id].iter().map(|edge| edge.source));
                self.body.set_targets(first, &blocks);
                for (position, &phi) in block.parameters.iter().enumerate() {
                    values.clear();
                    values.extend(incoming[id].iter().map(|&edge| self[edge].arguments[position]));
                    self.body.set_operands(phi, &values);
                    self.body.share_targets(phi, first);
                }
            }
            blocks.clear();
            blocks.extend(block.edges.iter().map(|edge| edge.target));
            self.body.set_targets(block.terminator, &blocks);
        }
        let close = |OpenBlock { parameters, mut instructions, terminator, location, .. }: OpenBlock| {
            if !parameters.is_empty() {
                instructions.reserve(parameters.len() + 1);
                instructions.splice(..0, parameters.iter().copied());
            }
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

    pub fn incoming(&self) -> Incoming {
        Incoming::new(&self.blocks, 0)
    }

    /// The block of each value. Constants and the function's parameters count as the entry block's.
    pub fn homes(&self) -> Vec<BlockId> {
        let mut homes = vec![BlockId::ENTRY; self.body.values.len()];
        for block in self.block_ids().skip(1) {
            let OpenBlock { parameters, instructions, terminator, .. } = &self[block];
            for values in [parameters, &instructions[..], std::slice::from_ref(terminator)] {
                values.iter().for_each(|id| homes[id.index()] = block);
            }
        }
        homes
    }

    /// Adds a block that the caller must terminate.
    pub fn add_block(&mut self, location: Location) -> BlockId {
        self.blocks.push(OpenBlock::new(UNTERMINATED, location));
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

    /// An undefined value for each parameter of a block.
    pub fn undefined_arguments(&mut self, block: BlockId) -> Arguments {
        let Self { body, blocks, .. } = self;
        blocks[block.index()].parameters.iter().map(|&id| body.undef(body[id].ty)).collect()
    }

    /// Keeps the given blocks, in that order. They must have no edge to any other.
    pub fn reorder(&mut self, order: &[BlockId]) {
        if order.iter().copied().eq(self.block_ids()) {
            return;
        }
        const GONE: BlockId = BlockId(u32::MAX);
        let mut places = vec![GONE; self.blocks.len()];
        order.iter().zip(0..).for_each(|(block, place)| places[block.index()] = BlockId(place));
        for &block in order {
            self[block].edges.iter_mut().for_each(|edge| edge.target = places[edge.target.index()]);
        }
        // Each swap puts one block in its place.
        for index in 0..places.len() {
            while places[index] != GONE && places[index].index() != index {
                let place = places[index].index();
                self.blocks.swap(index, place);
                places.swap(index, place);
            }
        }
        self.blocks.truncate(order.len());
    }

    /// Drops the unreachable blocks, and puts the rest in reverse postorder.
    pub fn sort(&mut self) {
        self.reorder(&reverse_postorder(self.blocks.len(), |block| self[block].edges.iter().map(|edge| edge.target)));
    }

    /// Offers `change` each operand and each outgoing argument of a block. It must not change that block.
    pub fn change_uses(&mut self, block: BlockId, mut change: impl FnMut(&mut Self, ValueId) -> ValueId) {
        for place in 0..=self[block].instructions.len() {
            let user = self[block].instructions.get(place).copied().unwrap_or(self[block].terminator);
            for position in 0..self.body.operands(user).len() {
                let old = self.body.operands(user)[position];
                self.body.operands_mut(user)[position] = change(self, old);
            }
        }
        for edge in self.edge_ids(block) {
            for position in 0..self[edge].arguments.len() {
                let old = self[edge].arguments[position];
                self[edge].arguments[position] = change(self, old);
            }
        }
    }

    /// Notes that the users of `old` are to use `new`. They do after [`Self::apply_replacements`].
    pub fn replace(&mut self, old: ValueId, new: ValueId) {
        if self.replacements.len() <= old.index() {
            self.replacements.extend((self.replacements.len() as u32..self.body.values.len() as u32).map(ValueId));
        }
        self.replacements[old.index()] = self.resolve(new);
    }

    /// The value that stands for `id` once the replacements are applied.
    pub fn resolve(&self, id: ValueId) -> ValueId {
        resolve(&self.replacements, id)
    }

    pub fn apply_replacements(&mut self) {
        let replacements = std::mem::take(&mut self.replacements);
        if !replacements.is_empty() {
            let apply = |ids: &mut [ValueId]| ids.iter_mut().for_each(|id| *id = resolve(&replacements, *id));
            self.blocks.iter_mut().for_each(|block| block.edges.iter_mut().for_each(|edge| apply(&mut edge.arguments)));
            apply(self.body.all_operands_mut());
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
    fn new(terminator: ValueId, location: Location) -> Self {
        Self { parameters: Arguments::new(), instructions: Vec::new(), terminator, edges: SmallVec::new(), location }
    }

    /// The instructions, then the terminator.
    pub fn users(&self) -> impl Iterator<Item = ValueId> {
        (0..self.instructions.len() + 1).map(|index| self.instructions.get(index).copied().unwrap_or(self.terminator))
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
    id: ValueId => ValueData, (body[id]);
    id: BlockId => OpenBlock, (blocks[id.index()]);
    id: EdgeId => Edge, (blocks[id.source.index()].edges[id.slot as usize]);
}
