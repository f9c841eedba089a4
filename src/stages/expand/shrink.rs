//! Picks the shortest encoding that the registers allow, and does without literals where another instruction can.

use crate::forms::mir::{Block, Encoding, Instruction, Modifiers, Operand};
use crate::ops::Type;
use crate::target::{Bank, Field, Format, Implicit, Opcode, Physical, Target, is_inline_constant};

pub fn shrink(block: &mut Block, target: Target) {
    let mut scc_is_live = false;
    for instruction in block.instructions.iter_mut().rev() {
        let info = instruction.info();
        if info.format.is_vector_alu() {
            shrink_vector(instruction, target);
        } else if matches!(info.format, Format::Sop1 | Format::Sop2 | Format::Sopc) {
            shrink_scalar(instruction, scc_is_live, target);
        }
        scc_is_live = info.reads.contains(Implicit::SCC) || scc_is_live && !info.writes.contains(Implicit::SCC);
    }
}

fn is_inline(bits: i32, target: Target) -> bool {
    is_inline_constant(bits as u64, Type::I32, target)
}

fn literal(operand: Operand, target: Target) -> Option<i32> {
    operand.immediate().filter(|&bits| !is_inline(bits, target))
}

fn replace(instruction: &mut Instruction, opcode: Opcode, sources: &[Operand]) {
    instruction.opcode = opcode;
    instruction.operands.truncate(instruction.results.into());
    instruction.operands.extend_from_slice(sources);
}

fn shrink_vector(instruction: &mut Instruction, target: Target) {
    if instruction.modifiers != Modifiers::default() || matches!(instruction.encoding, Encoding::Sdwa(_)) {
        return;
    }
    if instruction.opcode == Opcode::V_MOV_B32
        && let Some(bits) = literal(instruction.operands[1], target)
    {
        let whole = f32::from_bits(bits as u32) as i32;
        let whole = ((whole as f32).to_bits() as i32 == bits).then_some((Opcode::V_CVT_F32_I32, whole));
        let mut ways =
            [(Opcode::V_BFREV_B32, bits.reverse_bits()), (Opcode::V_NOT_B32, !bits)].into_iter().chain(whole);
        if let Some((opcode, source)) = ways.find(|way| is_inline(way.1, target)) {
            replace(instruction, opcode, &[Operand::Immediate(source)]);
        }
    }
    let in_place = instruction
        .opcode
        .in_place(target)
        .filter(|form| instruction.operands[form.position] == instruction.operands[0]);
    let mut opcode = in_place.map_or(instruction.opcode, |form| form.opcode);
    let (info, vcc) = (opcode.info(), Operand::Physical { first: Physical::VCC, dwords: target.mask_dwords() });
    let mut masks = info.operands().iter().zip(&instruction.operands).filter(|(record, _)| record.ty == Type::I1);
    if instruction.encoding == Encoding::Short || !info.has_short(target) || masks.any(|(_, &mask)| mask != vcc) {
        return;
    }
    let is_vgpr = |operand: Operand| matches!(operand, Operand::Physical { first, .. } if first.bank() == Bank::Vector);
    if let Some(second) = info.position(Field::Src1).filter(|&second| !is_vgpr(instruction.operands[second])) {
        let commuted = info.commuted.filter(|it| it.info().exists_on(target) && it.info().has_short(target));
        let Some(commuted) = commuted.filter(|_| is_vgpr(instruction.operands[second - 1])) else { return };
        instruction.operands.swap(second - 1, second);
        opcode = commuted;
    }
    (instruction.opcode, instruction.encoding) = (opcode, Encoding::Short);
}

fn shrink_scalar(instruction: &mut Instruction, scc_is_live: bool, target: Target) {
    let (opcode, result) = (instruction.opcode, instruction.operands[0]);
    let (opcode, other, bits) = match *instruction.uses() {
        [source] if opcode == Opcode::S_MOV_B32 => {
            return literal(source, target).into_iter().for_each(|bits| shrink_move(instruction, bits, target));
        }
        [first, second] => match (literal(first, target), literal(second, target), opcode.info().commuted) {
            (None, Some(bits), _) => (opcode, first, bits),
            (Some(bits), None, Some(commuted)) => (commuted, second, bits),
            _ => return,
        },
        _ => return,
    };
    let opcode = if opcode == Opcode::S_ADD_U32 && !scc_is_live { Opcode::S_ADD_I32 } else { opcode };
    let with_inverse = match opcode {
        Opcode::S_AND_B32 => Some(Opcode::S_ANDN2_B32),
        Opcode::S_OR_B32 => Some(Opcode::S_ORN2_B32),
        Opcode::S_XOR_B32 => Some(Opcode::S_XNOR_B32),
        _ => None,
    };
    let one_bit = match opcode {
        Opcode::S_AND_B32 => Some((Opcode::S_BITSET0_B32, !bits)),
        Opcode::S_OR_B32 => Some((Opcode::S_BITSET1_B32, bits)),
        _ => None,
    };
    if let Some(opcode) = with_inverse.filter(|_| is_inline(!bits, target)) {
        replace(instruction, opcode, &[other, Operand::Immediate(!bits)]);
    } else if let Some((opcode, bit)) = one_bit.filter(|it| it.1.count_ones() == 1 && other == result && !scc_is_live) {
        replace(instruction, opcode, &[Operand::Immediate(bit.trailing_zeros() as i32), other]);
    } else if let Some(form) = opcode.in_place(target).filter(|_| other == result && i16::try_from(bits).is_ok()) {
        replace(instruction, form.opcode, &[other, Operand::Immediate(bits)]);
    } else if let Some(opcode) = opcode.comparing_with(bits).filter(|_| other.is_register()) {
        replace(instruction, opcode, &[other, Operand::Immediate(bits)]);
    }
}

fn shrink_move(instruction: &mut Instruction, bits: i32, target: Target) {
    let (offset, width) = (bits.trailing_zeros(), bits.count_ones());
    if i16::try_from(bits).is_ok() {
        replace(instruction, Opcode::S_MOVK_I32, &[Operand::Immediate(bits)]);
    } else if is_inline(bits.reverse_bits(), target) {
        replace(instruction, Opcode::S_BREV_B32, &[Operand::Immediate(bits.reverse_bits())]);
    } else if offset + width + bits.leading_zeros() == i32::BITS {
        replace(instruction, Opcode::S_BFM_B32, &[width, offset].map(|number| Operand::Immediate(number as i32)));
    }
}
