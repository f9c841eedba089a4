//! Bytes and halves in a merged access.
//!
//! A narrow load becomes a bit-field extraction from the wide one. Narrow stores merge only where packing their data
//! costs nothing: it is constant, or it is one register's bytes in their own order.

use smallvec::SmallVec;

use super::accesses::Access;
use super::addresses::Addresses;
use crate::forms::mir::shapes::{Binary, Ternary};
use crate::forms::mir::{Instruction, Operand};
use crate::ops::AddressSpace;
use crate::target::{Feature, Half, MemoryClass, Opcode, Target};

pub fn is_narrow(access: &Access) -> bool {
    matches!(access.info.bytes, 1 | 2)
}

/// Whether the hardware makes an access of this size and alignment. A buffer would judge its range as a whole.
pub fn can_widen(access: &Access, bytes: u32, align: u32, target: Target) -> bool {
    let space = access.footprint.access.space;
    let is_global = matches!(space, AddressSpace::Global | AddressSpace::Constant);
    let is_checked = access.info.class == MemoryClass::Buffer && !is_global;
    !is_checked && (align >= bytes.min(4) || is_global && target.has(Feature::UnalignedGlobalAccess))
}

/// Computes a narrow load's result from the dword that holds it at this byte.
pub fn extraction(load: &Instruction, access: &Access, dword: Operand, byte: u8) -> Instruction {
    let [first, width] = [byte, access.info.bytes].map(|bytes| Operand::Immediate(8 * i32::from(bytes)));
    let (dst, signed) = (load.dst(), access.info.signed);
    let extraction = if byte + access.info.bytes == 4 {
        let opcode = if signed { Opcode::V_ASHRREV_I32 } else { Opcode::V_LSHRREV_B32 };
        Instruction::new(opcode, Binary { dst, src0: first, src1: dword }, load.location)
    } else {
        let opcode = if signed { Opcode::V_BFE_I32 } else { Opcode::V_BFE_U32 };
        Instruction::new(opcode, Ternary { dst, src0: dword, src1: first, src2: width }, load.location)
    };
    Instruction { rule: load.rule, ..extraction }
}

/// The data of adjoining stores, as whole registers and constant dwords. `None` if it would have to be computed.
pub fn packed<'a>(
    stores: impl Iterator<Item = (&'a Access, Operand)>,
    addresses: Option<&Addresses>,
) -> Option<SmallVec<[Operand; 4]>> {
    let mut parts = SmallVec::new();
    let mut place = 0;
    for (access, data) in stores {
        if !is_narrow(access) {
            parts.push(data);
            continue;
        }
        let (skipped, bytes) = (if access.info.half == Half::High { 2 } else { 0 }, access.info.bytes);
        let (source, byte) = addresses?.bytes(data, skipped, bytes);
        let own = match source {
            Operand::Immediate(bits) => {
                Operand::Immediate((bits >> (8 * byte) & ((1 << (8 * bytes)) - 1)) << (8 * place))
            }
            _ => (byte == place).then_some(source)?,
        };
        match (parts.last_mut().filter(|_| place > 0), own) {
            (None, _) => parts.push(own),
            (Some(Operand::Immediate(before)), Operand::Immediate(bits)) => *before |= bits,
            (Some(before), _) => (*before == own).then_some(())?,
        }
        place = (place + bytes) % 4;
    }
    Some(parts)
}
