//! Finds the addresses whose uniform term may become the base of a descriptor.
//!
//! Where global memory is reached through a descriptor, the base has 48 bits, and a negative number would spill into
//! the stride above them. Only the IR says which term of a sum is the pointer. So a term that is known to be an address
//! is marked here as having 48 bits, and selection takes no other.

use smallvec::SmallVec;

use super::Translator;
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::dag::address::{BASE_BITS, NULL_PAGE_BYTES, memory_class, split_offset};
use crate::forms::ir::{self, CastOp, ValueId};
use crate::ops::{AddressSpace, Flags, Op, Type};
use crate::target::MemoryClass;

/// How many steps from a pointer towards its object, and how many terms of a sum, are looked at.
const STEP_LIMIT: usize = 8;
/// So many offsets of this many bits leave an address within a descriptor's base.
const OFFSET_BITS: u32 = 44;

impl Translator<'_> {
    /// `address`, which is the value of `pointer`, with its uniform term marked if that is an address too.
    pub(super) fn with_marked_base(
        &mut self,
        pointer: ValueId,
        address: NodeId,
        space: AddressSpace,
    ) -> Result<NodeId> {
        let is_global = matches!(space, AddressSpace::Global | AddressSpace::Constant);
        if !is_global || memory_class(space, self.target) != MemoryClass::Buffer {
            return Ok(address);
        }
        let normal = self.nodes.normalized_address(address, space);
        let (sum, offset) = split_offset(&self.nodes.dag, normal);
        let is_per_lane = |node: NodeId| self.nodes.dag[node].divergent;
        let (base, per_lane) = match self.nodes.dag.as_operation(sum, Op::Add) {
            Some([left, right]) if !is_per_lane(left) && is_per_lane(right) => (left, right),
            Some([left, right]) if is_per_lane(left) && !is_per_lane(right) => (right, left),
            _ => return Ok(address),
        };
        let addresses = self.addresses_behind(pointer)?;
        if !self.is_address(base, &addresses) {
            return Ok(address);
        }
        let base = self.assume(Op::AssumeUnsigned, base, BASE_BITS);
        let sum = self.nodes.binary(Op::Add, base, per_lane);
        Ok(self.add_offset(sum, offset, Flags::empty()))
    }

    /// The values that are known to be addresses, among those from which `pointer` is computed.
    fn addresses_behind(&mut self, mut pointer: ValueId) -> Result<SmallVec<[NodeId; STEP_LIMIT]>> {
        let mut addresses = SmallVec::new();
        for _ in 0..STEP_LIMIT {
            let value = &self.body[pointer];
            let (is_address, goes_on) = match value.op {
                ir::Op::GetElementPtr { .. } => (value.flags.contains(ir::Flags::IN_BOUNDS), true),
                ir::Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => (false, true),
                // These pass on whatever number they are given.
                ir::Op::Select | ir::Op::Phi | ir::Op::Freeze | ir::Op::LeaveLoop | ir::Op::Cast(_) => (false, false),
                _ => (true, false),
            };
            if is_address {
                let address = self.value(pointer)?;
                addresses.push(address);
                if self.nodes.ty(address) == Type::I64
                    && let (rest, ..NULL_PAGE_BYTES) = split_offset(&self.nodes.dag, address)
                {
                    addresses.push(rest);
                }
            }
            if !goes_on {
                break;
            }
            pointer = self.body.operands(pointer)[0];
        }
        Ok(addresses)
    }

    /// Whether `sum` is one of the addresses, plus offsets that are not negative.
    fn is_address(&self, mut sum: NodeId, addresses: &[NodeId]) -> bool {
        let dag = &self.nodes.dag;
        let is_offset = |term: NodeId| dag[term].facts.most(Type::I64) >> OFFSET_BITS == 0;
        for _ in 0..STEP_LIMIT {
            sum = match dag.as_operation(sum, Op::Add) {
                _ if addresses.contains(&sum) => return true,
                Some([rest, offset]) if is_offset(offset) => rest,
                Some([offset, rest]) if is_offset(offset) => rest,
                _ => break,
            };
        }
        false
    }
}
