//! Computes with `bfloat`, which no supported GPU has, in `float`.
//!
//! A `float` has more than twice the precision, so a sum, product or quotient that is rounded to it first still rounds
//! to the right `bfloat`.

use super::values::Nodes;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{self, Scalar, ValueId};
use crate::ops::{Flags, Op, Type};

/// The bit that makes a NaN quiet.
const QUIET: u64 = 1 << 22;

/// Integers of up to so many bits are exact as `float`.
const EXACT_BITS: u32 = 24;

impl Translator<'_> {
    pub(super) fn is_bfloat(&self, id: ValueId) -> bool {
        self.body[id].ty.element() == Some(Scalar::BFloat)
    }

    /// The instruction `id`, which is the generic operation `op` and has a `bfloat` operand or result.
    pub(super) fn bfloat_operation(&mut self, id: ValueId, op: Op, ty: Type) -> Result<NodeId> {
        let (float, mut operands) = (Type::F32.with_lanes(ty.lanes()), Nodes::new());
        for &operand in self.body.operands(id) {
            let node = self.value(operand)?;
            if op == Op::Fneg {
                return Ok(self.lanewise_with(Op::Xor, node, 1 << 15));
            }
            operands.push(if self.is_bfloat(operand) { self.widen_bfloat(node) } else { node });
        }
        let (from, to) = (self.nodes.ty(operands[0]), if self.is_bfloat(id) { float } else { ty });
        let is_conversion = matches!(self.body[id].op, ir::Op::Cast(_));
        if self.is_bfloat(id) && from != float && (from.is_float() || from.bits() > EXACT_BITS) {
            let error = refusal("this conversion to `bfloat` is not supported, as it would be rounded twice");
            return Err(error.with_help("convert to `float` first"));
        }
        let result = match is_conversion && from == to {
            true => operands[0],
            false => self.nodes.node(Shape::new(op, to).with_flags(self.flags(id)), &operands),
        };
        Ok(if self.is_bfloat(id) { self.round_to_bfloat(result) } else { result })
    }

    fn lanewise_with(&mut self, op: Op, value: NodeId, constant: u64) -> NodeId {
        let constant = self.nodes.constant(self.nodes.ty(value), constant);
        self.binary(op, value, constant, Flags::empty())
    }

    fn widen_bfloat(&mut self, bits: NodeId) -> NodeId {
        let lanes = self.nodes.ty(bits).lanes();
        let word = self.nodes.op(Op::Zext, Type::I32.with_lanes(lanes), &[bits]);
        let shifted = self.lanewise_with(Op::Shl, word, 16);
        self.nodes.bitcast(shifted, Type::F32.with_lanes(lanes))
    }

    /// To the nearest, and on a tie to the even.
    fn round_to_bfloat(&mut self, float: NodeId) -> NodeId {
        let ty = self.nodes.ty(float).to_int();
        let bits = self.nodes.bitcast(float, ty);
        let high = self.lanewise_with(Op::Lshr, bits, 16);
        let (odd, nearly_half_up) = (self.lanewise_with(Op::And, high, 1), self.lanewise_with(Op::Add, bits, 0x7fff));
        let (rounded, quiet) =
            (self.nodes.binary(Op::Add, nearly_half_up, odd), self.lanewise_with(Op::Or, bits, QUIET));
        let is_nan = self.nodes.compare(Op::Funo, float, float);
        let chosen = self.nodes.select(is_nan, quiet, rounded);
        let high = self.lanewise_with(Op::Lshr, chosen, 16);
        self.nodes.op(Op::Trunc, Type::I16.with_lanes(ty.lanes()), &[high])
    }
}
