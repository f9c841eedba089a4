//! LLVM has an opcode for each size of an image instruction's data and address, and orders its fields by generation.

use super::layout::Slot;
use crate::forms::mir::Instruction;
use crate::target::{Field, ImageKind, ImageShape, Opcode, Relation, Scattering, Target};

/// What follows the name of the record, as in `_V4_V3_nsa_gfx10`.
pub fn suffix(instruction: &Instruction, shape: ImageShape, target: Target) -> String {
    let (support, further) = (target.images(), instruction.further());
    let data = instruction.get(Field::Data).or(instruction.get(Field::Dst)).map_or(0, |data| data.dwords());
    let address: u8 = instruction.get(Field::Address).iter().chain(further).map(|piece| piece.dwords().max(1)).sum();
    let form = if further.is_empty() || matches!(support.scattering, Scattering::Always(_)) { "" } else { "_nsa" };
    format!("_V{data}_V{address}{form}{}", support.mir_suffixes[usize::from(shape.kind == ImageKind::Atomic)])
}

/// The record of such a name.
pub fn record(name: &str) -> Option<Opcode> {
    Opcode::from_name(name.strip_prefix("IMAGE_").and(name.split_once("_V"))?.0)
}

/// The name that LLVM gives the record and its form with a status alike.
pub fn name(opcode: Opcode) -> &'static str {
    opcode.relative(Relation::Untied).unwrap_or(opcode).name()
}

/// The results and the explicit operands.
pub fn slots(instruction: &Instruction, shape: ImageShape, target: Target) -> Vec<Slot> {
    use Field::{A16, Address, D16, Data, Descriptor, Dmask, Dst, Lwe, Policy, Sampler, Tfe, Unorm};
    let (info, has_dimension) = (instruction.info(), target.images().has_dimension);
    let place = |field| info.position(field).map(|position| position as u8);
    let (operand, flag) = (|field| place(field).map(Slot::Operand), |field| place(field).map(Slot::Flag));
    let if_encoded = |field| {
        let real = instruction.opcode.relative(Relation::Untied).unwrap_or(instruction.opcode);
        flag(field).filter(|_| target.field_holds(real, field, 1))
    };
    let further = (info.operands().len()..instruction.operands.len()).map(|position| Slot::Operand(position as u8));
    let fields = [
        operand(Descriptor),
        operand(Sampler),
        operand(Dmask),
        operand(Field::Dimension).filter(|_| has_dimension),
        if_encoded(Unorm),
        operand(Policy),
        // `r128`, which is also `a16` where that has no bit of its own.
        has_dimension.then_some(Slot::Zero),
        flag(A16),
        if_encoded(Tfe),
        if_encoded(Lwe),
        flag(Field::Dimension).filter(|_| !has_dimension),
        flag(D16).filter(|_| !matches!(shape.kind, ImageKind::Atomic | ImageKind::Size | ImageKind::Lod)),
    ];
    [Dst, Data, Address].into_iter().filter_map(operand).chain(further).chain(fields.into_iter().flatten()).collect()
}
