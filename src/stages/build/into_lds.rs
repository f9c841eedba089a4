//! The loads from global memory into LDS. One lane gives the place in LDS for the whole wave.

use super::Translator;
use super::intrinsics::Call;
use super::values::Nodes;
use crate::forms::dag::NodeId;
use crate::ops::{Op, Type};
use crate::target::CachePolicy;

impl Translator<'_> {
    /// `None` if the arguments do not fit.
    pub(super) fn global_to_lds(&mut self, call: &Call) -> Option<NodeId> {
        let &[address, lds, bytes, offset, policy] = &call.arguments[..] else { return None };
        let policy = self.load_policy(self.nodes.dag.constant(policy)?);
        let operands = [address, self.place_in_lds(lds)?, bytes, offset, policy];
        self.checked(Op::GlobalToLds, Type::VOID, &operands, call)
    }

    /// `None` if the arguments do not fit.
    pub(super) fn buffer_to_lds(&mut self, has_index: bool, call: &Call) -> Option<NodeId> {
        let &[descriptor, lds, bytes, ref place @ .., policy] = &call.arguments[..] else { return None };
        let policy = self.nodes.dag.constant(policy).filter(|_| self.nodes.ty(descriptor).total_bits() == 128)?;
        let mut operands = Nodes::new();
        operands.extend([self.nodes.bitcast(descriptor, Type::V4I32), self.place_in_lds(lds)?, bytes]);
        if !has_index {
            operands.push(self.nodes.op(Op::None, Type::I32, &[]));
        }
        operands.extend_from_slice(place);
        let swizzled = policy >> self.target.memory_model().swizzle_bit & 1;
        operands.extend([self.load_policy(policy), self.nodes.word(swizzled as u32)]);
        self.checked(Op::BufferToLds, Type::VOID, &operands, call)
    }

    fn place_in_lds(&mut self, pointer: NodeId) -> Option<NodeId> {
        (self.nodes.ty(pointer) == Type::I32).then(|| self.first_lane(pointer))
    }

    fn load_policy(&mut self, bits: u64) -> NodeId {
        let policy = CachePolicy::from_bits_truncate(bits as i32) & self.target.memory_model().load_bits;
        self.nodes.word(policy.bits() as u32)
    }
}
