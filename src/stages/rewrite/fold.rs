//! The simplifications that rules cannot state: evaluation of constants, and those on lists of lanes and on chains.

use super::Builder;
use crate::forms::dag::{NodeId, Shape};
use crate::matcher::Phase;
use crate::ops::{self, FloatMode, MemoryAccess, Op, Type};
use crate::target::Feature;

/// How many insertions an extraction looks through.
const INSERTION_LIMIT: usize = 32;

impl Builder<'_> {
    /// `first` is the operation of the first operand.
    #[inline]
    pub(super) fn fold(&mut self, shape: Shape, first: Op, operands: &[NodeId]) -> Option<NodeId> {
        match shape.op {
            Op::Extract => self.fold_extract(shape.ty, operands[0], self.dag.constant(operands[1])?),
            Op::BuildVector => self.fold_build(shape.ty, operands),
            Op::Load => self.forward_store(shape, operands[0]),
            Op::Bitcast if self.ty(operands[0]) == shape.ty => Some(operands[0]),
            _ if first == Op::Constant => self.fold_constants(shape, operands),
            _ => None,
        }
    }

    #[inline(never)]
    fn fold_constants(&mut self, shape: Shape, operands: &[NodeId]) -> Option<NodeId> {
        let bits = self.evaluate(shape, operands.iter().map(|&operand| self.as_constant(operand)))?;
        Some(self.raw_constant(shape.ty, bits))
    }

    #[inline]
    pub(super) fn as_constant(&self, node: NodeId) -> Option<(Type, u64)> {
        let node = &self.dag[node];
        (node.op == Op::Constant).then_some((node.ty, node.payload))
    }

    /// The bits of an operation on constants, if one constant can stand for it.
    pub(super) fn evaluate(
        &self,
        shape: Shape,
        operands: impl ExactSizeIterator<Item = Option<(Type, u64)>> + Clone,
    ) -> Option<u64> {
        let info = shape.op.info();
        // Until legalization a vector constant is a list of lanes.
        let has_constant = !shape.ty.is_vector() || self.phase == Phase::Legalize;
        if !has_constant || info.chained || info.convergent || info.source_of_divergence {
            return None;
        }
        let mode = self.target.float_mode();
        let in_mode = |mode| ops::evaluate_words(shape.op, shape.ty, operands.clone(), mode);
        let bits = in_mode(mode)?;
        if !self.target.has(Feature::DynamicDenormals) {
            return Some(bits);
        }
        let flushing = FloatMode { f32_denormals: false, f16_f64_denormals: false, ..mode };
        in_mode(flushing).filter(|&flushed| flushed == bits)
    }

    #[inline(never)]
    fn fold_extract(&mut self, ty: Type, mut vector: NodeId, lane: u64) -> Option<NodeId> {
        if lane >= self.ty(vector).lanes().into() {
            return Some(self.undef(ty));
        }
        for _ in 0..INSERTION_LIMIT {
            let operands = self.dag.operands(vector);
            match self.dag[vector].op {
                Op::Undef => return Some(self.undef(ty)),
                Op::BuildVector => return Some(operands[lane as usize]),
                Op::Insert if self.dag.constant(operands[2])? == lane => return Some(operands[1]),
                Op::Insert => vector = operands[0],
                _ => break,
            }
        }
        None
    }

    /// A vector that is put together from its own lanes is that vector.
    #[inline(never)]
    fn fold_build(&mut self, ty: Type, lanes: &[NodeId]) -> Option<NodeId> {
        let mut whole = None;
        for (position, &lane) in lanes.iter().enumerate().filter(|&(_, &lane)| self.dag[lane].op != Op::Undef) {
            let (vector, index) = self.dag.with_constant(lane, Op::Extract)?;
            if index != position as u64 || self.ty(vector) != ty || *whole.get_or_insert(vector) != vector {
                return None;
            }
        }
        Some(whole.unwrap_or_else(|| self.undef(ty)))
    }

    /// A load right after a store to its address yields what was stored.
    fn forward_store(&mut self, load: Shape, address: NodeId) -> Option<NodeId> {
        let [value, stored_at] = self.dag.as_operation(self.chain, Op::Store)?;
        let (read, written) = (MemoryAccess::from_bits(load.payload), self.dag[self.chain].access());
        // Where lanes race for one address they all read the winner's value, which is uniform.
        let is_race = self.dag[value].divergent && !self.dag[address].divergent;
        let is_same = stored_at == address && read.space == written.space && self.ty(value) == load.ty;
        (is_same && !is_race && read.is_plain() && written.is_plain()).then_some(value)
    }
}
