//! The code of one function: values in one array, their operands and target blocks in two pools.
//!
//! Parameters, constants and instructions are all values. Only instructions are listed in blocks; a value that no
//! block lists and nothing uses is garbage, and stays in the array. Equal constants need not have equal ids.

use std::ops::{Index, IndexMut, Range};

use super::{Flags, Op, Type, index_type};
pub use crate::cfg::BlockId;
use crate::diagnostic::Location;

index_type!(
    /// A value of a [`Body`]. The reader puts the parameters first.
    ValueId
);

/// A run of entries in a pool.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    start: u32,
    length: u32,
}

impl Run {
    #[inline(always)]
    fn push<T: Copy>(pool: &mut Vec<T>, entries: &[T]) -> Self {
        let start = pool.len() as u32;
        // For so few entries, a call of `memcpy` costs more than the copying.
        entries.iter().for_each(|&entry| pool.push(entry));
        Self { start, length: entries.len() as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub location: Location,
    /// How many high bits of each element are zero, by `!range` or the `range` attribute.
    pub leading_zeros: u8,
    /// The error that `!fpmath` allows, in halves of a unit in the last place; 0 asks for correct rounding.
    pub half_ulps: u8,
    operands: Run,
    targets: Run,
}

impl ValueData {
    pub fn is_constant(&self) -> bool {
        self.flags.contains(Flags::CONSTANT)
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.op, Op::Phi)
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.op, Op::Undef)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Phis first, and one terminator last.
    pub instructions: Vec<ValueId>,
    /// The block's label in the text.
    pub location: Location,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub values: Vec<ValueData>,
    /// In the order of the text. Some may be unreachable.
    pub blocks: Vec<Block>,
    operands: Vec<ValueId>,
    targets: Vec<BlockId>,
}

impl Body {
    pub fn with_capacity(values: usize) -> Self {
        Self { values: Vec::with_capacity(values), operands: Vec::with_capacity(2 * values), ..Self::default() }
    }

    /// Makes a value. An instruction is then put in a block by the caller.
    #[inline]
    pub fn add(&mut self, op: Op, ty: Type, operands: &[ValueId], location: Location) -> ValueId {
        let operands = Run::push(&mut self.operands, operands);
        let (flags, targets) = (Flags::empty(), Run::default());
        self.values.push(ValueData { op, ty, flags, location, leading_zeros: 0, half_ulps: 0, operands, targets });
        ValueId::new(self.values.len() - 1)
    }

    /// Makes a value that differs from `model` only in its operands.
    pub fn add_like(&mut self, model: ValueId, operands: &[ValueId]) -> ValueId {
        let operands = Run::push(&mut self.operands, operands);
        self.values.push(ValueData { operands, ..self[model] });
        ValueId::new(self.values.len() - 1)
    }

    /// Makes a constant or a constant expression.
    pub fn add_constant(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        let id = self.add(op, ty, operands, Location::NONE);
        self[id].flags = Flags::CONSTANT;
        id
    }

    /// A scalar constant: `bits`, cut to the width of the type.
    pub fn constant(&mut self, ty: Type, bits: u64) -> ValueId {
        let unused = 64u32.saturating_sub(ty.bits());
        self.add_constant(Op::Constant(bits << unused >> unused), ty, &[])
    }

    pub fn zero(&mut self, ty: Type) -> ValueId {
        self.add_constant(if matches!(ty, Type::Scalar(_)) { Op::Constant(0) } else { Op::Zero }, ty, &[])
    }

    pub fn undef(&mut self, ty: Type) -> ValueId {
        self.add_constant(Op::Undef, ty, &[])
    }

    pub fn add_block(&mut self, location: Location) -> BlockId {
        self.blocks.push(Block { instructions: Vec::new(), location });
        BlockId::new(self.blocks.len() - 1)
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    pub fn instruction_count(&self) -> usize {
        self.blocks.iter().map(|block| block.instructions.len()).sum()
    }

    pub fn operands(&self, id: ValueId) -> &[ValueId] {
        &self.operands[self[id].operands.range()]
    }

    pub fn operands_mut(&mut self, id: ValueId) -> &mut [ValueId] {
        let range = self[id].operands.range();
        &mut self.operands[range]
    }

    pub fn set_operands(&mut self, id: ValueId, operands: &[ValueId]) {
        self[id].operands = Run::push(&mut self.operands, operands);
    }

    /// The successors of a terminator, or the predecessors that a phi names.
    pub fn targets(&self, id: ValueId) -> &[BlockId] {
        &self.targets[self[id].targets.range()]
    }

    pub fn set_targets(&mut self, id: ValueId, targets: &[BlockId]) {
        self[id].targets = Run::push(&mut self.targets, targets);
    }

    /// Gives a phi the predecessors of another.
    pub fn share_targets(&mut self, id: ValueId, model: ValueId) {
        self[id].targets = self[model].targets;
    }

    /// Every operand of every value, for replacing many values in one sweep.
    pub fn all_operands_mut(&mut self) -> &mut [ValueId] {
        &mut self.operands
    }

    /// Moves each block to the place that `places`, a permutation, gives it.
    pub fn reorder_blocks(&mut self, places: &[BlockId]) {
        let mut blocks = vec![Block::default(); places.len()];
        for (block, place) in self.blocks.drain(..).zip(places) {
            blocks[place.index()] = block;
        }
        self.blocks = blocks;
        self.targets.iter_mut().for_each(|target| *target = places[target.index()]);
    }

    pub fn terminator(&self, block: BlockId) -> ValueId {
        *self[block].instructions.last().expect("a block ends in a terminator")
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.targets(self.terminator(block))
    }

    /// Appends a copy of the values of `other`, whose blocks are to be numbered from `first_block` on. Returns the amount
    /// that the ids of its values were shifted by.
    pub fn append_values(&mut self, other: &Body, first_block: BlockId) -> u32 {
        let (values, blocks) = (self.values.len() as u32, first_block.0);
        // With room for what passes add, so that the pools are rarely moved.
        self.values.reserve(other.values.len() * 3 / 2 + 16);
        self.operands.reserve(other.operands.len() * 2 + 16);
        let (operands, targets) = (self.operands.len() as u32, self.targets.len() as u32);
        self.values.extend(other.values.iter().map(|&(mut value)| {
            value.operands.start += operands;
            value.targets.start += targets;
            value
        }));
        self.operands.extend(other.operands.iter().map(|id| ValueId(id.0 + values)));
        self.targets.extend(other.targets.iter().map(|id| BlockId(id.0 + blocks)));
        values
    }

    /// The bits of a scalar constant, zero-extended, if they fit.
    pub fn as_unsigned(&self, id: ValueId) -> Option<u64> {
        match self[id].op {
            Op::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// A scalar constant of at most 64 bits, sign-extended.
    pub fn as_signed(&self, id: ValueId) -> Option<i64> {
        let unused = 64u32.checked_sub(self[id].ty.bits())?;
        Some((self.as_unsigned(id)? as i64) << unused >> unused)
    }

    /// One lane of a constant vector; `None` if it is undefined, or not a plain number.
    pub fn lane_constant(&self, id: ValueId, lane: usize) -> Option<u64> {
        match self[id].op {
            Op::Zero => Some(0),
            Op::Composite => self.as_unsigned(self.operands(id)[lane]),
            _ => None,
        }
    }

    /// Whether two ids are the same value, or equal constants.
    #[inline]
    pub fn same_value(&self, first: ValueId, second: ValueId) -> bool {
        first == second || self[first].is_constant() && self[second].is_constant() && self.same_constant(first, second)
    }

    fn same_constant(&self, first: ValueId, second: ValueId) -> bool {
        let (a, b) = (&self[first], &self[second]);
        let same_operands = || {
            let (a, b) = (self.operands(first), self.operands(second));
            a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.same_value(a, b))
        };
        (a.op, a.ty, a.flags) == (b.op, b.ty, b.flags) && same_operands()
    }
}

impl Index<ValueId> for Body {
    type Output = ValueData;

    fn index(&self, id: ValueId) -> &ValueData {
        &self.values[id.index()]
    }
}

impl IndexMut<ValueId> for Body {
    fn index_mut(&mut self, id: ValueId) -> &mut ValueData {
        &mut self.values[id.index()]
    }
}

impl Index<BlockId> for Body {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl IndexMut<BlockId> for Body {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }
}
