//! Operations on integers that are narrower than their registers.

use super::value::{LegalValue, is_native, register_type};
use super::{Legalizer, Nodes};
use crate::forms::dag::Shape;
use crate::ops::{Flags, Op};

/// What the spare bits of the operands must hold for the register's operation to give the narrow result.
fn extension(op: Op) -> Option<Op> {
    Some(match op {
        Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Shl | Op::Select => Op::Anyext,
        Op::CttzNonzero | Op::Fptoui | Op::Fptosi | Op::Trunc | Op::Anyext => Op::Anyext,
        Op::Udiv | Op::Urem | Op::Lshr | Op::Umin | Op::Umax | Op::Usubsat | Op::Ctpop | Op::Uitofp => Op::Zext,
        Op::Eq | Op::Ne | Op::Ult | Op::Ule | Op::Ugt | Op::Uge | Op::Zext | Op::AssumeUnsigned => Op::Zext,
        Op::Sdiv | Op::Srem | Op::Ashr | Op::Smin | Op::Smax | Op::Abs | Op::Sitofp => Op::Sext,
        Op::Slt | Op::Sle | Op::Sgt | Op::Sge | Op::Sext | Op::AssumeSigned => Op::Sext,
        _ => return None,
    })
}

impl Legalizer<'_> {
    pub(super) fn promoted(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let Some(extension) = extension(shape.op) else { return self.with_padding(shape, operands) };
        let nodes: Nodes =
            operands.iter().map(|operand| self.extended(operand.node(), operand.ty.bits(), extension)).collect();
        let ty = register_type(shape.ty);
        let node = match shape.op {
            Op::Trunc | Op::Anyext | Op::Zext | Op::Sext => self.builder.resize(nodes[0], ty, shape.op),
            // What the flags promise does not hold of the spare bits.
            _ => self.builder.node(Shape { ty, flags: shape.flags & Flags::FAST_MATH, ..shape }, &nodes),
        };
        LegalValue::scalar(shape.ty, node)
    }

    /// The operations for which the number of spare bits matters.
    fn with_padding(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let (op, bits, ty) = (shape.op, shape.ty.bits(), register_type(shape.ty));
        if is_native(shape.ty) {
            return self.refuse(shape, operands);
        }
        let (spare, first) = (u64::from(ty.bits() - bits), operands[0].node());
        let node = match op {
            Op::Bswap | Op::Bitreverse => {
                let reversed = self.builder.op(op, ty, &[first]);
                self.builder.binary_with(Op::Lshr, reversed, spare)
            }
            Op::CtlzNonzero | Op::Ctlz => {
                let top = self.builder.binary_with(Op::Shl, first, spare);
                let stopped = self.builder.binary_with(Op::Or, top, u64::from(op == Op::Ctlz) << (spare - 1));
                self.builder.op(Op::CtlzNonzero, ty, &[stopped])
            }
            Op::Cttz => {
                let stopped = self.builder.binary_with(Op::Or, first, 1 << bits);
                self.builder.op(Op::CttzNonzero, ty, &[stopped])
            }
            Op::Uaddsat | Op::Saddsat | Op::Ssubsat => {
                let extension = if op == Op::Uaddsat { Op::Zext } else { Op::Sext };
                let [left, right] = [0, 1].map(|index| self.extended(operands[index].node(), bits, extension));
                let exact = self.builder.binary(if op == Op::Ssubsat { Op::Sub } else { Op::Add }, left, right);
                return self.clamped(shape, exact, op != Op::Uaddsat);
            }
            Op::FptouiSat | Op::FptosiSat => {
                let exact = self.builder.op(op, ty, &[first]);
                return self.clamped(shape, exact, op == Op::FptosiSat);
            }
            _ => return self.refuse(shape, operands),
        };
        LegalValue::scalar(shape.ty, node)
    }

    /// The nearest value of the narrow result type.
    fn clamped(&mut self, shape: Shape, exact: crate::forms::dag::NodeId, signed: bool) -> LegalValue {
        let (builder, most) = (&mut self.builder, shape.ty.mask());
        let node = if signed {
            let raised = builder.binary_with(Op::Smax, exact, !(most >> 1));
            builder.binary_with(Op::Smin, raised, most >> 1)
        } else {
            builder.binary_with(Op::Umin, exact, most)
        };
        LegalValue::scalar(shape.ty, node)
    }
}
