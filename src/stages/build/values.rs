//! The types, flags and nodes that stand for IR values, and the dwords in which values travel through registers.

use smallvec::{SmallVec, smallvec};

use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::ir::{self, Op as IrOp, SymbolId, ValueId};
use crate::ops::{Flags, Op, Type};

pub type Nodes = SmallVec<[NodeId; 4]>;

/// A `bfloat` is its bits.
#[inline]
pub fn node_type(ty: ir::Type) -> Result<Type> {
    let element = match ty.element() {
        Some(scalar) => scalar.generic().unwrap_or(Type::I16),
        None if ty == ir::Type::Void => return Ok(Type::VOID),
        None => return Err(refusal("an aggregate, token or metadata value is not supported here")),
    };
    Ok(element.with_lanes(ty.lanes()))
}

/// The integer type of so many bits, where a vector is handled as one number.
pub fn wide_integer(bits: u32) -> Result<Type> {
    let limit = Type::FIELD_LIMIT;
    let too_wide = || refusal(format!("the size of this value in bits is past the limit of {limit}"));
    (bits <= limit).then(|| Type::int(bits)).ok_or_else(too_wide)
}

const FLAGS: [(ir::Flags, Flags); 12] = [
    (ir::Flags::NO_UNSIGNED_WRAP, Flags::NUW),
    (ir::Flags::NO_SIGNED_WRAP, Flags::NSW),
    (ir::Flags::EXACT, Flags::EXACT),
    (ir::Flags::DISJOINT, Flags::DISJOINT),
    (ir::Flags::IN_BOUNDS, Flags::INBOUNDS),
    (ir::Flags::NO_NANS, Flags::NNAN),
    (ir::Flags::NO_INFINITIES, Flags::NINF),
    (ir::Flags::NO_SIGNED_ZEROS, Flags::NSZ),
    (ir::Flags::ALLOW_RECIPROCAL, Flags::ARCP),
    (ir::Flags::ALLOW_CONTRACT, Flags::CONTRACT),
    (ir::Flags::APPROXIMATE, Flags::AFN),
    (ir::Flags::REASSOCIATE, Flags::REASSOC),
];

/// The error, in halves of a unit in the last place, that the fast division and square root stay within.
const RELAXED_HALF_ULPS: u8 = 5;

impl Translator<'_> {
    pub(super) fn flags(&self, id: ValueId) -> Flags {
        let value = &self.body[id];
        let mut flags = Flags::empty();
        if !value.flags.is_empty() {
            flags = FLAGS.iter().filter(|&&(flag, _)| value.flags.contains(flag)).map(|&(_, flag)| flag).collect();
        }
        if value.ty.is_float() || matches!(value.op, IrOp::FCmp(_)) {
            flags |= self.float_flags;
            if !self.may_contract {
                flags -= Flags::CONTRACT;
            }
            flags.set(Flags::RELAXED, value.half_ulps >= RELAXED_HALF_ULPS);
        }
        flags
    }

    /// The node of a scalar or vector.
    #[inline]
    pub(super) fn value(&mut self, id: ValueId) -> Result<NodeId> {
        let known = self.values[id.index()];
        if known.is_some() { Ok(known) } else { self.constant(id) }
    }

    pub(super) fn operands<const N: usize>(&mut self, id: ValueId) -> Result<[NodeId; N]> {
        let mut nodes = [NodeId::default(); N];
        for (node, &operand) in nodes.iter_mut().zip(self.body.operands(id)) {
            *node = self.value(operand)?;
        }
        Ok(nodes)
    }

    pub(super) fn all_values(&mut self, ids: &[ValueId]) -> Result<Nodes> {
        let mut nodes = Nodes::new();
        for &id in ids {
            nodes.push(self.value(id)?);
        }
        Ok(nodes)
    }

    /// A vector or an expression is made at each use, since its nodes belong to a block.
    fn constant(&mut self, id: ValueId) -> Result<NodeId> {
        let (ty, operands) = (node_type(self.body[id].ty)?, self.body.operands(id));
        Ok(match self.body[id].op {
            IrOp::Constant(bits) if !ty.is_vector() && ty.bits() <= 64 => {
                self.values[id.index()] = self.nodes.raw_constant(ty, bits);
                self.values[id.index()]
            }
            IrOp::Constant(bits) => self.nodes.constant(ty, bits),
            IrOp::Zero => self.nodes.constant(ty, 0),
            IrOp::Undef => self.nodes.undef(ty),
            IrOp::Composite => self.all_values(operands).map(|lanes| self.vector(&lanes))?,
            IrOp::WideConstant => self.all_values(operands).and_then(|words| self.join_bits(&words, ty))?,
            IrOp::Global(global) => self.global_address(global)?,
            IrOp::Function(function) => self.symbol_address(SymbolId::Function(function)),
            _ if self.body[id].is_constant() => self.operation(id)?,
            _ => return Err(refusal("internal error: a value is used before it is defined")),
        })
    }

    /// The nodes of any value.
    pub(super) fn leaves(&mut self, id: ValueId) -> Result<Nodes> {
        let ty = self.body[id].ty;
        if !ty.is_aggregate() {
            return Ok(smallvec![self.value(id)?]);
        }
        self.nodes.spend(self.module.types.leaf_count(ty) as usize);
        if let Some(nodes) = self.aggregates.get(&id) {
            return Ok(Nodes::from_slice(nodes));
        }
        let mut nodes = Nodes::new();
        match self.body[id].op {
            IrOp::Composite => {
                for &field in self.body.operands(id) {
                    nodes.extend(self.leaves(field)?);
                }
            }
            op => {
                for (ty, _) in self.leaf_types(ty)? {
                    nodes.push(if op == IrOp::Zero { self.nodes.constant(ty, 0) } else { self.nodes.undef(ty) });
                }
            }
        }
        Ok(nodes)
    }

    /// The type and byte offset of each scalar or vector in a type.
    pub(super) fn leaf_types(&self, ty: ir::Type) -> Result<SmallVec<[(Type, u32); 4]>> {
        let mut leaves = SmallVec::<[_; 4]>::new();
        self.module.types.for_each_leaf(ty, 0, &mut |leaf, offset| leaves.push((leaf, offset as u32)));
        leaves.into_iter().map(|(leaf, offset)| Ok((node_type(leaf)?, offset))).collect()
    }

    pub(super) fn define(&mut self, id: ValueId, nodes: &[NodeId]) {
        self.nodes.spend(nodes.len());
        match nodes {
            _ if self.body[id].ty.is_aggregate() => _ = self.aggregates.insert(id, nodes.to_vec()),
            &[node] => self.values[id.index()] = self.assume_leading_zeros(node, self.body[id].leading_zeros.into()),
            _ => {}
        }
    }

    pub(super) fn assume_leading_zeros(&mut self, node: NodeId, zeros: u32) -> NodeId {
        let ty = self.nodes.ty(node);
        match ty.bits().saturating_sub(zeros) {
            _ if zeros == 0 || ty.is_vector() || !ty.is_int() => node,
            0 => self.nodes.constant(ty, 0),
            bits => self.assume(Op::AssumeUnsigned, node, bits),
        }
    }

    pub(super) fn assume(&mut self, op: Op, node: NodeId, bits: u32) -> NodeId {
        let bits = self.nodes.word(bits);
        self.nodes.binary(op, node, bits)
    }

    pub(super) fn vector(&mut self, lanes: &[NodeId]) -> NodeId {
        match lanes {
            &[lane] => lane,
            _ => self.nodes.op(Op::BuildVector, self.nodes.ty(lanes[0]).with_lanes(lanes.len() as u32), lanes),
        }
    }

    pub(super) fn lane(&mut self, vector: NodeId, index: u32) -> NodeId {
        let ty = self.nodes.ty(vector);
        if !ty.is_vector() {
            return vector;
        }
        let index = self.nodes.word(index);
        self.nodes.op(Op::Extract, ty.element(), &[vector, index])
    }

    pub(super) fn lanes(&mut self, vector: NodeId) -> Nodes {
        (0..self.nodes.ty(vector).lanes()).map(|index| self.lane(vector, index)).collect()
    }

    /// A scalar in each of `lanes` lanes. A vector stays as it is.
    pub(super) fn splat(&mut self, node: NodeId, lanes: u32) -> NodeId {
        if self.nodes.ty(node).is_vector() { node } else { self.vector(&Nodes::from_elem(node, lanes as usize)) }
    }

    /// The value of type `ty` that is in the low bits of `node`.
    pub(super) fn low_bits(&mut self, node: NodeId, ty: Type) -> Result<NodeId> {
        let from = self.nodes.ty(node);
        if from.total_bits() == ty.total_bits() {
            return Ok(self.nodes.bitcast(node, ty));
        }
        if ty.is_vector() && ty.bits() >= 8 && from.total_bits().is_multiple_of(ty.bits()) {
            let longer = self.nodes.bitcast(node, ty.with_lanes(from.total_bits() / ty.bits()));
            let lanes: Nodes = (0..ty.lanes()).map(|index| self.lane(longer, index)).collect();
            return Ok(self.vector(&lanes));
        }
        let whole = self.nodes.bitcast(node, wide_integer(from.total_bits())?);
        let low = self.nodes.op(Op::Trunc, Type::int(ty.total_bits()), &[whole]);
        Ok(self.nodes.bitcast(low, ty))
    }

    /// The value of type `ty` that is in the low bits of `words`, the lowest of which is first.
    pub(super) fn join_bits(&mut self, words: &[NodeId], ty: Type) -> Result<NodeId> {
        let whole = if self.nodes.ty(words[0]) == Type::I32 { self.nodes.tuple(words) } else { self.vector(words) };
        self.low_bits(whole, ty)
    }

    /// The bits of a value as [`Type::tuple`], filled up by `extension`.
    pub(super) fn as_tuple(&mut self, node: NodeId, extension: Op) -> Result<NodeId> {
        let ty = self.nodes.ty(node);
        let mut whole = node;
        if !ty.total_bits().is_multiple_of(32) {
            let wider = wide_integer(32 * ty.dwords())?;
            whole = self.nodes.bitcast(node, Type::int(ty.total_bits()));
            whole = self.nodes.op(extension, wider, &[whole]);
        }
        Ok(self.nodes.bitcast(whole, Type::tuple(ty.dwords())))
    }

    pub(super) fn dwords(&mut self, node: NodeId, extension: Op) -> Result<Nodes> {
        let tuple = self.as_tuple(node, extension)?;
        Ok((0..self.nodes.ty(tuple).dwords()).map(|index| self.nodes.dword(tuple, index)).collect())
    }

    /// A dword that has to be in an SGPR. If lanes disagree on it, the first active one counts, as in llc.
    pub(super) fn first_lane(&mut self, word: NodeId) -> NodeId {
        if self.nodes.dag[word].divergent { self.nodes.op(Op::Readfirstlane, Type::I32, &[word]) } else { word }
    }

    pub(super) fn mask_type(&self) -> Type {
        Type::int(self.target.wave_size())
    }
}
