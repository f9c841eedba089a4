//! Whether two memory instructions of SSA form may touch the same bytes.
//!
//! Four things keep accesses apart: memory that nothing writes, address spaces that do not overlap, pointers into
//! different objects, and different constant offsets from the same registers.

use crate::forms::mir::{Instruction, Operand};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess};
use crate::target::{Action, Addressing, Field, MemoryClass, MemoryInfo, Physical, Target, TypedFormat};

/// All of an address but its immediate offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Base {
    /// The descriptor or scalar base, the VGPRs and the scalar offset. An absent one is zero.
    pub registers: [Operand; 3],
    /// Forms that differ only in how they hold the immediate count as one.
    pub addressing: Addressing,
    pub swizzled: bool,
}

/// A range of bytes, from a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteRange {
    pub base: Base,
    pub offset: i64,
    pub bytes: u32,
}

impl ByteRange {
    pub fn end(&self) -> i64 {
        self.offset + i64::from(self.bytes)
    }

    /// `None` if the size is not in the instruction, or a register of the address may change.
    fn of(instruction: &Instruction, info: MemoryInfo, space: AddressSpace, target: Target) -> Option<Self> {
        let mut base = Base { registers: [Operand::Immediate(0); 3], addressing: info.addressing, swizzled: false };
        let (mut offset, mut second, mut bytes) = (0, 0, u32::from(info.bytes));
        for (slot, &operand) in instruction.info().operands().iter().zip(&instruction.operands) {
            match slot.field {
                Field::Base | Field::Descriptor => base.registers[0] = operand,
                Field::Address => base.registers[1] = operand,
                Field::ScalarOffset if matches!(operand, Operand::Physical { first: Physical::NULL, .. }) => {}
                Field::ScalarOffset => base.registers[2] = operand,
                Field::Offset => offset = i64::from(operand.immediate()?),
                Field::Offset1 => second = i64::from(operand.immediate()?),
                Field::Swizzle => base.swizzled = operand != Operand::Immediate(0),
                Field::Gds if operand != Operand::Immediate(0) => return None,
                Field::Format => {
                    let format = TypedFormat::decode(operand.immediate()? as u32, target)?;
                    bytes = format.data.widths.iter().map(|&width| u32::from(width)).sum::<u32>() / 8;
                }
                _ => {}
            }
        }
        let unit = i64::from(info.offset_unit(target));
        match info.addressing {
            Addressing::Immediate | Addressing::Literal | Addressing::Sgpr | Addressing::SgprImmediate => {
                base.addressing = Addressing::Immediate;
                offset *= unit;
            }
            Addressing::Pair | Addressing::Pair64 => {
                base.addressing = Addressing::Vector;
                bytes += ((second - offset).abs() * unit) as u32;
                offset = offset.min(second) * unit;
            }
            _ => {}
        }
        // The registers that locate the stack frame are the only physical ones that hold still.
        let is_physical = |operand: &Operand| matches!(operand, Operand::Physical { .. });
        let is_stable = space == AddressSpace::Private || !base.registers.iter().any(is_physical);
        (is_stable && bytes > 0).then_some(Self { base, offset, bytes })
    }
}

/// What one instruction reads or writes.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub access: MemoryAccess,
    pub writes: bool,
    pub place: Option<ByteRange>,
}

impl Footprint {
    /// `None` for anything but a load, store or atomic.
    pub fn of(instruction: &Instruction, target: Target) -> Option<Self> {
        let info = instruction.info().memory?;
        let access = instruction.memory.unwrap_or_else(|| MemoryAccess::new(reach(info.class), 1));
        let place = ByteRange::of(instruction, info, access.space, target);
        Some(Self { access, writes: info.action != Action::Load, place })
    }

    /// Whether nothing writes the memory while the function runs.
    pub fn is_invariant(&self) -> bool {
        !self.writes
            && (self.access.flags.contains(AccessFlags::INVARIANT) || self.access.space == AddressSpace::Constant)
    }

    pub fn may_alias(&self, other: &Self) -> bool {
        let apart = match (&self.place, &other.place) {
            (Some(one), Some(other)) => {
                (one.end() <= other.offset || other.end() <= one.offset) && one.base == other.base
            }
            _ => false,
        };
        !apart && spaces_overlap(self.access.space, other.access.space) && !distinct_objects(self.access, other.access)
    }

    /// Whether the order of the two matters because of the bytes that they touch.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        (self.writes || other.writes) && !self.is_invariant() && !other.is_invariant() && self.may_alias(other)
    }
}

/// The widest address space that an instruction of this class reaches.
pub fn reach(class: MemoryClass) -> AddressSpace {
    match class {
        MemoryClass::Lds => AddressSpace::Local,
        MemoryClass::Flat => AddressSpace::Flat,
        MemoryClass::Scratch => AddressSpace::Private,
        MemoryClass::Scalar | MemoryClass::Global => AddressSpace::Global,
        _ => AddressSpace::Buffer,
    }
}

fn spaces_overlap(one: AddressSpace, other: AddressSpace) -> bool {
    let is_separate = |space| matches!(space, AddressSpace::Local | AddressSpace::Private);
    one == other || one == AddressSpace::Flat || other == AddressSpace::Flat || !is_separate(one) && !is_separate(other)
}

fn distinct_objects(one: MemoryAccess, other: MemoryAccess) -> bool {
    let least = one.object.min(other.object);
    one.object != other.object
        && least != MemoryAccess::UNKNOWN_OBJECT
        && (least != MemoryAccess::SHARED_OBJECT || (one.flags | other.flags).contains(AccessFlags::NOALIAS))
}
