//! Picks the shortest encoding that the registers allow, and does without literals where another instruction can.

use crate::forms::mir::shapes::{Binary, ResultAndValue, SourceAndValue, Unary, UnaryUpdate, UnaryWithValue};
use crate::forms::mir::{Block, Encoding, Instruction, Modifiers, Operand};
use crate::ops::Type;
use crate::target::{Bank, Feature, Field, Format, Implicit, Opcode, Physical, Relation, Target, is_inline_constant};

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

fn is_vgpr(operand: Operand) -> bool {
    matches!(operand, Operand::Physical { first, .. } if first.bank() == Bank::Vector)
}

fn shrink_vector(instruction: &mut Instruction, target: Target) {
    if instruction.modifiers != Modifiers::default() || matches!(instruction.encoding, Encoding::Sdwa(_)) {
        return;
    }
    if instruction.opcode == Opcode::V_MOV_B32
        && let Some(bits) = literal(instruction.src0(), target)
    {
        shrink_vector_move(instruction, bits, target);
    }
    let in_place =
        instruction.opcode.in_place(target).filter(|form| instruction.operands[form.position] == instruction.dst());
    let mut opcode = in_place.map_or(instruction.opcode, |form| form.opcode);
    let (info, vcc) = (opcode.info(), Operand::Physical { first: Physical::VCC, dwords: target.mask_dwords() });
    let mut masks = info.operands().iter().zip(&instruction.operands).filter(|(record, _)| record.ty == Type::I1);
    if instruction.encoding == Encoding::Short || !info.has_short(target) || masks.any(|(_, &mask)| mask != vcc) {
        return;
    }
    if info.position(Field::Controls).is_some() || target.has(Feature::NamedHalves) && has_far_half(instruction) {
        return;
    }
    if let Some(second) = instruction.get(Field::Src1).filter(|&second| !is_vgpr(second)) {
        let first = instruction.src0();
        let commuted = info.commuted.filter(|it| it.info().exists_on(target) && it.info().has_short(target));
        let Some(commuted) = commuted.filter(|_| is_vgpr(first)) else { return };
        *instruction.src0_mut() = second;
        *instruction.src1_mut() = first;
        opcode = commuted;
    }
    (instruction.opcode, instruction.encoding) = (opcode, Encoding::Short);
}

/// Whether a 16-bit operand is in a VGPR whose number the short encoding would read as a high half.
fn has_far_half(instruction: &Instruction) -> bool {
    let info = instruction.info();
    info.operands().iter().zip(&instruction.operands).any(|(slot, operand)| {
        info.half_bit(slot) != 0 && matches!(*operand, Operand::Physical { first, .. } if first >= Physical::vgpr(128))
    })
}

/// Computes the literal from an inline constant.
fn shrink_vector_move(instruction: &mut Instruction, bits: i32, target: Target) {
    let whole = f32::from_bits(bits as u32) as i32;
    let converted = ((whole as f32).to_bits() as i32 == bits).then_some((Opcode::V_CVT_F32_I32, whole));
    let mut ways =
        [(Opcode::V_BFREV_B32, bits.reverse_bits()), (Opcode::V_NOT_B32, !bits)].into_iter().chain(converted);
    if let Some((opcode, source)) = ways.find(|&(_, source)| is_inline(source, target)) {
        instruction.replace(opcode, Unary { dst: instruction.dst(), src0: Operand::Immediate(source) });
    }
}

fn shrink_scalar(instruction: &mut Instruction, scc_is_live: bool, target: Target) {
    let opcode = instruction.opcode;
    let (opcode, other, bits) = match *instruction.uses() {
        [source] if opcode == Opcode::S_MOV_B32 => {
            if let Some(bits) = literal(source, target) {
                shrink_scalar_move(instruction, bits, target);
            }
            return;
        }
        [first, second] => match (literal(first, target), literal(second, target), opcode.info().commuted) {
            (None, Some(bits), _) => (opcode, first, bits),
            (Some(bits), None, Some(commuted)) => (commuted, second, bits),
            _ => return,
        },
        _ => return,
    };
    let Some(dst) = instruction.get(Field::Dst) else {
        if let Some(comparison) = opcode.holding(bits, target).filter(|_| other.is_register()) {
            instruction.replace(comparison, SourceAndValue { src0: other, value: bits });
        }
        return;
    };
    let opcode = opcode.relative(Relation::OtherScc).filter(|_| !scc_is_live).unwrap_or(opcode);
    if let Some(inverting) = opcode.relative(Relation::InvertedSource).filter(|_| is_inline(!bits, target)) {
        instruction.replace(inverting, Binary { dst, src0: other, src1: Operand::Immediate(!bits) });
    } else if let Some((form, bit)) = on_one_bit(opcode, bits).filter(|_| other == dst && !scc_is_live) {
        instruction.replace(form, UnaryUpdate { dst, src0: Operand::Immediate(bit), old: other });
    } else if let Some(form) = opcode.in_place(target).filter(|_| other == dst && i16::try_from(bits).is_ok()) {
        instruction.replace(form.opcode, UnaryWithValue { dst, src0: other, value: bits });
    }
}

/// If the operation with this constant changes just one bit: the instruction that does so, and the bit's number.
fn on_one_bit(opcode: Opcode, bits: i32) -> Option<(Opcode, i32)> {
    let (relation, changed) = match (bits.count_ones(), bits.count_zeros()) {
        (1, _) => (Relation::SetsBit, bits),
        (_, 1) => (Relation::ClearsBit, !bits),
        _ => return None,
    };
    Some((opcode.relative(relation)?, changed.trailing_zeros() as i32))
}

fn shrink_scalar_move(instruction: &mut Instruction, bits: i32, target: Target) {
    let dst = instruction.dst();
    let (offset, width) = (bits.trailing_zeros(), bits.count_ones());
    if let Some(form) = instruction.opcode.holding(bits, target) {
        instruction.replace(form, ResultAndValue { dst, value: bits });
    } else if is_inline(bits.reverse_bits(), target) {
        instruction.replace(Opcode::S_BREV_B32, Unary { dst, src0: Operand::Immediate(bits.reverse_bits()) });
    } else if offset + width + bits.leading_zeros() == i32::BITS {
        let [src0, src1] = [width, offset].map(|number| Operand::Immediate(number as i32));
        instruction.replace(Opcode::S_BFM_B32, Binary { dst, src0, src1 });
    }
}
