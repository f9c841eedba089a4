//! Matrix products across the wave. They read and write every lane, whatever exec holds.

use super::Faultable;
use super::wave::Wave;
use crate::forms::machine_code::{Instruction, Operand};
use crate::target::{BlockProduct, Field, MatrixProduct, Notation, Target};

pub fn multiply(wave: &mut Wave, instruction: &Instruction, target: Target) -> Faultable {
    let (Some(shape), Some(result)) = (instruction.opcode.matrix(), instruction.get(Field::Dst).registers()) else {
        return Err("the instruction is not supported".into());
    };
    let (sources, modifiers) = (instruction.sources(), instruction.modifiers);
    if sources[..2].iter().any(|factor| factor.registers().is_some_and(|it| it.overlaps(result))) {
        return Err("the result overlaps a factor".into());
    }
    let product = MatrixProduct {
        shape,
        target,
        controls: instruction.immediate(Field::Controls) as u8,
        saturates: modifiers.clamp,
        negate: modifiers.negate,
        negate_high: modifiers.negate_high,
    };
    let sums = product.compute(|source, place| match sources[source] {
        registers @ Operand::Registers(_) => {
            wave.dword(registers, place.first_bit / 32, place.lane) >> (place.first_bit % 32)
        }
        // A constant is the same in every place.
        constant => wave.dword(constant, 0, 0),
    })?;
    for sum @ (place, _) in sums {
        let dword = &mut wave.vector_mut(result.first.plus(place.first_bit as u16 / 32))[place.lane];
        *dword = product.insert(*dword, sum);
    }
    Ok(())
}

pub fn multiply_blocks(wave: &mut Wave, instruction: &Instruction, target: Target) -> Faultable {
    let (Some(shape), Some(result)) = (instruction.opcode.block_product(), instruction.get(Field::Dst).registers())
    else {
        return Err("the instruction is not supported".into());
    };
    let (sources, field) = (instruction.sources(), |field| instruction.immediate(field) as usize);
    if result.dwords > 4 && sources[2].registers().is_some_and(|addend| addend != result && addend.overlaps(result)) {
        return Err("the result overlaps a part of the addend".into());
    }
    let is_scaled = instruction.opcode.notation() == Notation::Scaled;
    let product = BlockProduct {
        shape,
        target,
        cbsz: field(Field::Cbsz),
        abid: field(Field::Abid),
        blgp: field(Field::Blgp),
        scale_bytes: is_scaled.then(|| [Field::FirstByte, Field::SecondByte].map(field)),
    };
    let sums = product.compute(|source, lane, index| match sources[source] {
        Operand::Registers(registers) if index >= registers.dwords.into() => 0,
        registers @ Operand::Registers(_) => wave.dword(registers, index, lane),
        // A constant is the same in every place.
        constant => wave.dword(constant, index % (shape.sum.bits() / 32), 0),
    })?;
    sums.iter().enumerate().for_each(|(lane, dwords)| wave.fill(result.first, lane, dwords));
    Ok(())
}
