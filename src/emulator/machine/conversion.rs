//! The conversions of small floats that have a scale.

use super::wave::{Wave, lanes};
use crate::forms::machine_code::Instruction;
use crate::target::{Conversion, ConversionInput, Field, Notation};

pub fn convert(wave: &mut Wave, instruction: &Instruction, conversion: Conversion) {
    let Some(result) = instruction.get(Field::Dst).registers() else { return };
    let (info, controls) = (instruction.info(), instruction.immediate(Field::Controls) as usize);
    let scale = if info.position(Field::Src2).is_some() { Field::Src2 } else { Field::Src1 };
    let gives_half = conversion.count * conversion.to.bits() == 16;
    let result_part =
        controls >> (2 + usize::from(gives_half && instruction.opcode.notation() == Notation::FourSelections));
    for lane in lanes(wave.exec()) {
        let read = |field| -> Vec<u32> {
            let dwords = 0..info.type_of(field).dwords() as usize;
            dwords.map(|index| wave.dword(instruction.get(field), index, lane)).collect()
        };
        let dwords = conversion.compute(ConversionInput {
            values: &read(Field::Src0),
            second: &read(Field::Src1),
            scale: read(scale)[0],
            old: read(Field::Dst)[0],
            source_part: if conversion.picks_source { controls % 4 } else { 0 },
            result_part,
        });
        wave.fill(result.first, lane, &dwords);
    }
}
