//! Narrows each image load to the channels that are read, and drops the result of an atomic if that is not.
//!
//! ```text
//! %1:vreg_128 = IMAGE_LOAD ..., dmask 15          %1:vreg_64 = IMAGE_LOAD ..., dmask 10
//! %2 = V_ADD_F32 %1.sub1, %1.sub3                 %2 = V_ADD_F32 %1.sub0, %1.sub1
//! ```

use crate::diagnostic::Remarks;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Bank, CachePolicy, Feature, Field, Format, RegisterClass, Relation, Target};

pub fn run(function: &mut Function, remarks: &mut Remarks) {
    let Function { blocks, registers, target, .. } = function;
    let instructions = || blocks.iter().flat_map(|block| &block.instructions);
    if !instructions().any(|it| it.info().format == Format::Image) {
        return;
    }
    // A bit for each dword that is read, and then for each that is kept.
    let mut kept = vec![0_u32; registers.len()];
    for &operand in instructions().flat_map(Instruction::uses) {
        if let Operand::Virtual { register, first, dwords } = operand {
            let is_pinned = target.alignment(RegisterClass::new(Bank::Vector, dwords)) > 1;
            kept[register.index()] |= if is_pinned { low_bits(first + dwords) } else { low_bits(dwords) << first };
        }
    }
    let mut is_narrowed = vec![false; registers.len()];
    for image in
        blocks.iter_mut().flat_map(|block| &mut block.instructions).filter(|it| it.info().format == Format::Image)
    {
        let Some(result) = image.get(Field::Dst).and_then(Operand::virtual_register) else { continue };
        if let Some(form) = image.opcode.relative(Relation::WithoutResult).filter(|_| kept[result.index()] == 0) {
            *image.policy_mut() = Operand::Immediate((image.cache_policy() - CachePolicy::GLC).bits());
            (image.opcode, image.results) = (form, 0);
            image.operands.remove(0);
        } else if let Some(dwords) = narrow(image, kept[result.index()], *target, remarks) {
            (kept[result.index()], is_narrowed[result.index()]) = (dwords, true);
            registers[result.index()].class.dwords = dwords.count_ones() as u8;
        }
    }
    for instruction in blocks.iter_mut().flat_map(|block| &mut block.instructions) {
        for operand in instruction.uses_mut() {
            if let Operand::Virtual { register, first, .. } = operand
                && is_narrowed[register.index()]
            {
                *first = (kept[register.index()] & low_bits(*first)).count_ones() as u8;
            }
        }
    }
}

fn low_bits(count: u8) -> u32 {
    u32::MAX.unbounded_shr(32 - u32::from(count.min(32)))
}

/// Gives the dwords that remain, if those are fewer.
fn narrow(image: &mut Instruction, read: u32, target: Target, remarks: &mut Remarks) -> Option<u32> {
    let shape = image.opcode.image().filter(|shape| shape.has_chosen_channels())?;
    let (dmask, d16) = (image.immediate(Field::Dmask), image.immediate(Field::D16) != 0);
    let data = shape.data_dwords(dmask as u8, d16, target);
    let wanted = (read & low_bits(data)).max(1);
    let per_dword = if d16 && !target.has(Feature::UnpackedD16) { 2 } else { 1 };
    let channels = (0..4).map(|channel| 1 << channel).filter(|bit| dmask & bit != 0).enumerate();
    let narrowed: i32 = channels.filter(|(index, _)| wanted >> (index / per_dword) & 1 != 0).map(|(_, bit)| bit).sum();
    if narrowed == dmask {
        return None;
    }
    remarks.taken("image", image.location, || format!("only some channels are read, so `dmask` is {narrowed:#x}"));
    let kept = wanted | u32::from(image.get(Field::Old).is_some()) << data;
    *image.dmask_mut() = Operand::Immediate(narrowed);
    for field in [Field::Dst, Field::Old] {
        if let Some(operand) = image.get_mut(field) {
            *operand = operand.part(0, kept.count_ones() as u8);
        }
    }
    Some(kept)
}
