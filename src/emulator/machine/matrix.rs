//! Matrix products across the wave. They read and write every lane, whatever exec holds.

use super::Faultable;
use super::wave::Wave;
use crate::forms::machine_code::{Instruction, Operand};
use crate::target::{Field, MatrixProduct, Target};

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
