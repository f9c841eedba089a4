//! Which numbers an instruction's immediate fields hold.

use std::ops::RangeInclusive;

use super::Check;
use crate::forms::mir::{Function, Instruction};
use crate::ops::FloatMode;
use crate::target::{Accepts, Addressing, CachePolicy, Field, Opcode, Relation, Target};

/// The numbers that MIR may give a field. `None` if the operand is no field, or if every number stands for one that fits.
pub fn field_range(opcode: Opcode, field: Field, target: Target) -> Option<RangeInclusive<i64>> {
    let info = opcode.info();
    let operand = info.sources().iter().find(|operand| operand.field == field)?;
    match (field, info.memory) {
        (Field::Offset, Some(memory)) if memory.addressing == Addressing::Literal => return Some(0..=i32::MAX.into()),
        (Field::Offset, Some(memory)) if !matches!(memory.addressing, Addressing::Pair | Addressing::Pair64) => {
            let (unit, bytes) = (i64::from(memory.offset_unit(target)), target.offset_range(memory.class));
            return Some(i64::from(*bytes.start()) / unit..=i64::from(*bytes.end()) / unit);
        }
        (Field::Policy, _) => {
            let all = CachePolicy::HINT | target.memory_model().load_bits;
            return Some(0..=all.bits().into());
        }
        (Field::ValidMask | Field::Compressed | Field::BoundControl | Field::Swizzle | Field::High, _) => return None,
        _ if operand.accepts != Accepts::ImmediateField => return None,
        _ => {}
    }
    let real = opcode.relative(Relation::Untied).filter(|_| opcode.image().is_some()).unwrap_or(opcode);
    let (least, greatest) = target.field_range(real, field)?.into_inner();
    Some(if least < 0 && reads_sign(opcode, field, -least) { least..=-least - 1 } else { least..=greatest })
}

/// Whether the instruction tells the number `sign_bit` from the negative one that has the same bits in the field.
fn reads_sign(opcode: Opcode, field: Field, sign_bit: i64) -> bool {
    let meanings = opcode.meanings();
    let position = opcode.info().sources().iter().position(|operand| operand.field == field);
    let Some((meaning, position)) = meanings.first.or(meanings.scc).zip(position) else { return false };
    let result = |others: i64, number: i64| {
        let mut sources = [others as u128; 4];
        sources[position] = number as u128;
        meaning.evaluate(&sources, FloatMode::IEEE)
    };
    [1, sign_bit].into_iter().any(|others| result(others, sign_bit) != result(others, -sign_bit))
}

pub fn check(function: &Function, instruction: &Instruction) -> Check {
    for (place, operand) in instruction.info().operands().iter().zip(&instruction.operands) {
        let Some(number) = operand.immediate().filter(|_| !place.accepts.register()) else { continue };
        if let Some(range) = field_range(instruction.opcode, place.field, function.target)
            && !range.contains(&number.into())
        {
            let (field, start, end) = (place.field.name(), range.start(), range.end());
            return Err(format!("{number} does not fit its field `{field}`, which holds {start} to {end}"));
        }
    }
    Ok(())
}
