//! What each addressing hook promises: which accesses it accepts, and how its results add up to the address.
//!
//! A rule is proved from the promise. That the hook keeps it is tested, by running the rule's examples.

use super::transfer::Route;
use crate::forms::dag::address::memory_class;
use crate::ops::AddressSpace;
use crate::target::{Action, Addressing, MemoryClass, MemoryInfo, Opcode, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookResult {
    /// Any uniform 64-bit term.
    UniformBase,
    /// A uniform 64-bit term that fits a descriptor.
    DescriptorBase,
    /// Any 64-bit term.
    VectorBase,
    /// An unsigned 32-bit term.
    Register,
    /// The same, for a buffer instruction's scalar offset. In scratch it is no term, but says where the frame is.
    ScalarOffset,
    /// A term that fits the instruction's field, in the field's unit.
    Immediate,
    /// The descriptor of scratch.
    Descriptor,
}

#[derive(Debug)]
pub struct Contract {
    name: &'static str,
    pub space: AddressSpace,
    /// The instructions that the hook is made for.
    pub class: MemoryClass,
    addressing: Addressing,
    pub results: &'static [HookResult],
}

const fn contract(
    name: &'static str,
    space: AddressSpace,
    class: MemoryClass,
    addressing: Addressing,
    results: &'static [HookResult],
) -> Contract {
    Contract { name, space, class, addressing, results }
}

static CONTRACTS: [Contract; 22] = {
    use HookResult::*;
    use MemoryClass::{Buffer, Lds, Scalar, ScalarBuffer};
    use {AddressSpace as Space, Addressing as By};
    [
        contract("ScalarImm", Space::Global, Scalar, By::Immediate, &[UniformBase, Immediate]),
        contract("ScalarLiteral", Space::Global, Scalar, By::Literal, &[UniformBase, Immediate]),
        contract("ScalarSgpr", Space::Global, Scalar, By::Sgpr, &[UniformBase, Register]),
        contract("ScalarSgprImm", Space::Global, Scalar, By::SgprImmediate, &[UniformBase, Register, Immediate]),
        contract("SmemImm", Space::Buffer, ScalarBuffer, By::Immediate, &[Immediate]),
        contract("SmemLiteral", Space::Buffer, ScalarBuffer, By::Literal, &[Immediate]),
        contract("SmemSgpr", Space::Buffer, ScalarBuffer, By::Sgpr, &[Register]),
        contract("SmemSgprImm", Space::Buffer, ScalarBuffer, By::SgprImmediate, &[Register, Immediate]),
        contract("BufferImm", Space::Buffer, Buffer, By::Offset, &[Immediate]),
        contract("BufferVgpr", Space::Buffer, Buffer, By::Offen, &[Register, Immediate]),
        contract("ScratchImm", Space::Private, Buffer, By::Offset, &[Descriptor, ScalarOffset, Immediate]),
        contract("ScratchVgpr", Space::Private, Buffer, By::Offen, &[Register, Descriptor, ScalarOffset, Immediate]),
        contract("PrivateImm", Space::Private, MemoryClass::Scratch, By::Immediate, &[Immediate]),
        contract("PrivateSgpr", Space::Private, MemoryClass::Scratch, By::Sgpr, &[Register, Immediate]),
        contract("PrivateVgpr", Space::Private, MemoryClass::Scratch, By::Vector, &[Register, Immediate]),
        contract("LdsAddress", Space::Local, Lds, By::Vector, &[Register, Immediate]),
        contract("FlatAddress", Space::Flat, MemoryClass::Flat, By::Vector, &[VectorBase, Immediate]),
        contract("GlobalVector", Space::Global, MemoryClass::Global, By::Vector, &[VectorBase, Immediate]),
        contract(
            "GlobalScalar",
            Space::Global,
            MemoryClass::Global,
            By::ScalarBase,
            &[UniformBase, Register, Immediate],
        ),
        contract("UniformAddress", Space::Global, Buffer, By::Offset, &[DescriptorBase, ScalarOffset, Immediate]),
        contract("PerLaneAddress", Space::Global, Buffer, By::Addr64, &[VectorBase, ScalarOffset, Immediate]),
        contract(
            "BasedAddress",
            Space::Global,
            Buffer,
            By::Addr64,
            &[DescriptorBase, VectorBase, ScalarOffset, Immediate],
        ),
    ]
};

impl Contract {
    pub fn named(name: &str) -> Option<&'static Self> {
        CONTRACTS.iter().find(|contract| contract.name == name)
    }

    pub fn gives(&self, result: HookResult) -> bool {
        self.results.contains(&result)
    }

    /// One of the instructions that the hook is made for.
    pub fn model(&self) -> Opcode {
        let load = MemoryInfo::new(self.class, Action::Load, 4, self.addressing);
        Opcode::find_memory(load).expect("every way to address memory can load a dword")
    }

    pub fn accepts(&self, route: Route, space: AddressSpace, target: Target) -> bool {
        let class = match route {
            Route::ScalarPointer => MemoryClass::Scalar,
            Route::ScalarBuffer => MemoryClass::ScalarBuffer,
            _ => memory_class(space, target),
        };
        space == self.space && class == self.class && self.model().info().exists_on(target)
    }
}
