//! Freezes a value of a legal type.
//!
//! What is known of a value holds only if the value is not poison. So a `freeze` node stays until selection, where it
//! needs no instruction: it has no known bits, and no rule sees the flags behind it.

use smallvec::SmallVec;

use super::Builder;
use crate::forms::dag::NodeId;
use crate::ops::{Op, Type};

/// How many casts and extractions are looked through.
const DEPTH_LIMIT: usize = 4;

impl Builder<'_> {
    /// A value that is `node` unless that is poison or undefined, and that all its users agree on.
    pub fn frozen(&mut self, node: NodeId) -> NodeId {
        let (op, ty) = (self.dag[node].op, self.ty(node));
        match op {
            Op::Undef if ty.total_bits() <= 64 => self.raw_constant(ty, 0),
            Op::Undef => self.constant(ty, 0),
            Op::Fneg | Op::Fabs if self.dag[self.dag.operand(node, 0)].op == Op::Undef => self.raw_constant(ty, 0),
            // Each part may be undefined by itself.
            Op::Pair | Op::Pack | Op::BuildVector => {
                let mut parts = SmallVec::<[NodeId; 4]>::from_slice(self.dag.operands(node));
                for part in &mut parts {
                    *part = if self.dag[*part].op == op { self.freeze_whole(*part) } else { self.frozen(*part) };
                }
                self.op(op, ty, &parts)
            }
            _ => self.freeze_whole(node),
        }
    }

    fn freeze_whole(&mut self, node: NodeId) -> NodeId {
        let ty = self.ty(node);
        // A condition keeps no facts but its value. The builder freezes what the IR's conditions are made from.
        if ty == Type::I1 || self.is_settled(node) { node } else { self.op(Op::Freeze, ty, &[node]) }
    }

    /// Whether the value is whatever its register holds, with nothing assumed about it.
    fn is_settled(&self, mut id: NodeId) -> bool {
        for _ in 0..DEPTH_LIMIT {
            match self.dag[id].op {
                Op::Constant | Op::Freeze | Op::Argument | Op::Input | Op::Parameter => return true,
                Op::Bitcast | Op::Lo | Op::Hi | Op::Extract => id = self.dag.operand(id, 0),
                op => return op.info().accesses_memory,
            }
        }
        false
    }
}
