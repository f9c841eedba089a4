//! What legalization and selection both need to know about an address.

use super::known_bits::signed;
use crate::forms::dag::{Dag, NodeId};
use crate::ops::{AddressSpace, Op};
use crate::target::{Feature, MemoryClass, Target};

/// The width of a descriptor's base.
pub const BASE_BITS: u32 = 48;
/// Nothing lies below this address, so an address less a smaller offset is not negative.
pub const NULL_PAGE_BYTES: i64 = 4096;

/// The instructions that reach an address space, apart from scalar loads.
pub fn memory_class(space: AddressSpace, target: Target) -> MemoryClass {
    match space {
        AddressSpace::Local => MemoryClass::Lds,
        AddressSpace::Private => target.scratch_class(),
        AddressSpace::Buffer => MemoryClass::Buffer,
        AddressSpace::Flat => MemoryClass::Flat,
        _ if target.has(Feature::GlobalInstructions) => MemoryClass::Global,
        _ if target.has(Feature::Addr64) && !target.has(Feature::FlatForGlobal) => MemoryClass::Buffer,
        _ => MemoryClass::Flat,
    }
}

/// A base, and the signed constant that is added to it. Without one, the address itself and 0.
pub fn split_offset(dag: &Dag, address: NodeId) -> (NodeId, i64) {
    let bits = dag[address].ty.bits();
    dag.with_constant(address, Op::Add).map_or((address, 0), |(base, constant)| (base, signed(constant, bits)))
}
