//! A shader's ends: attributes come in by interpolation, and results leave by export.

use super::wave::{Wave, lanes};
use super::{Faultable, Machine};
use crate::emulator::launch::{Element, Output};
use crate::forms::machine_code::{Instruction, Operand};
use crate::ops::{Op, Type, evaluate};
use crate::target::{Field, Opcode};

impl Machine<'_> {
    /// An attribute at the barycentric place (i, j) is P0 + i * P10 + j * P20.
    pub(super) fn interpolate(&self, wave: &mut Wave, instruction: &Instruction) -> Faultable {
        let name = instruction.channel_name(instruction.immediate(Field::Channel) as usize);
        let plane =
            self.launch.attributes.get(&name).ok_or_else(|| format!("the launch's \"attributes\" lack `{name}`"))?;
        let [origin, along_i, along_j] = plane.map(|value| u128::from(value.to_bits()));
        let mode = wave.mode.float_mode()?;
        for lane in lanes(wave.exec()) {
            let place = wave.read(instruction.get(Field::Src0), lane);
            let step = |slope, from| {
                evaluate(Op::Fma, Type::F32, &[Type::F32; 3], &[slope, place, from], mode).unwrap_or(from)
            };
            let value = match instruction.opcode {
                Opcode::V_INTERP_MOV_F32 => {
                    [along_i, along_j, origin][instruction.immediate(Field::Value) as usize % 3]
                }
                Opcode::V_INTERP_P2_F32 => step(along_j, wave.read(instruction.get(Field::Old), lane)),
                _ => step(along_i, origin),
            };
            wave.write(instruction.get(Field::Dst), lane, value);
        }
        Ok(())
    }

    pub(super) fn export(&mut self, wave: &Wave, instruction: &Instruction) {
        let is_compressed = instruction.immediate(Field::Compressed) != 0;
        let sources = [0, 1, 2, 3].map(|channel| instruction.exported(channel));
        for (channel, source) in sources.into_iter().enumerate().filter(|&(_, source)| source != Operand::Absent) {
            let element = if is_compressed { Element::F16 } else { Element::F32 };
            let empty = || Output { element, values: vec![None; wave.size] };
            let output = self.exports.entry(instruction.channel_name(channel)).or_insert_with(empty);
            for lane in lanes(wave.exec()) {
                let dword = wave.dword(source, 0, lane);
                output.values[lane] =
                    Some(if is_compressed { dword >> (channel % 2 * 16) & 0xffff } else { dword }.into());
            }
        }
    }
}
