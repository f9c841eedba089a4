//! Builds the IR's `freeze`.
//!
//! A `freeze` node of a condition is dropped, so that comparisons reach their branches. But a widened condition may be
//! rewritten to the number that was compared, on the strength of facts that poison breaks. So what the IR freezes is
//! frozen where it is still a number.

use super::Translator;
use crate::forms::dag::NodeId;
use crate::ops::{Op, Type};

/// How many logical operations on conditions are looked through.
const DEPTH_LIMIT: usize = 3;

impl Translator<'_> {
    pub(super) fn freeze(&mut self, value: NodeId) -> NodeId {
        self.freeze_within(value, DEPTH_LIMIT)
    }

    fn freeze_within(&mut self, value: NodeId, depth: usize) -> NodeId {
        let (op, ty) = (self.nodes.dag[value].op, self.nodes.ty(value));
        if ty.element() != Type::I1 || matches!(op, Op::Constant | Op::Undef) {
            return self.nodes.op(Op::Freeze, ty, &[value]);
        }
        match (op, self.nodes.dag.operands(value)) {
            (Op::And | Op::Or | Op::Xor, &[left, right]) if depth > 0 => {
                let operands = [left, right].map(|operand| self.freeze_within(operand, depth - 1));
                self.nodes.op(op, ty, &operands)
            }
            (
                Op::Eq | Op::Ne | Op::Ult | Op::Ule | Op::Ugt | Op::Uge | Op::Slt | Op::Sle | Op::Sgt | Op::Sge,
                &[a, b],
            ) if self.nodes.ty(a).element() != Type::I1 => {
                let [left, right] = [a, b].map(|operand| self.freeze(operand));
                self.nodes.compare(op, left, right)
            }
            _ => {
                let number = self.nodes.op(Op::Zext, Type::I32.with_lanes(ty.lanes()), &[value]);
                let number = self.freeze(number);
                self.nodes.compare_with(Op::Ne, number, 0)
            }
        }
    }
}
