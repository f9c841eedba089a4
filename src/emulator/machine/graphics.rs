//! A shader's ends: attributes come in by interpolation, and results leave by export.

use super::wave::{Wave, lanes};
use super::{Faultable, Machine};
use crate::emulator::launch::{Element, Output};
use crate::forms::machine_code::{Instruction, Operand};
use crate::forms::mir::Modifiers;
use crate::ops::{FloatMode, Op, Type, evaluate, float_from_f64, float_to_f64};
use crate::target::{Field, Opcode, Physical};

fn fma(slope: u32, place: u32, from: u32, mode: FloatMode) -> u32 {
    evaluate(Op::Fma, Type::F32, &[Type::F32; 3], &[slope, place, from].map(u128::from), mode)
        .map_or(from, |it| it as u32)
}

/// One half of a dword, as an f32.
fn widened(dword: u32, is_high: bool) -> u32 {
    float_from_f64(Type::F32, float_to_f64(Type::F16, (dword >> (16 * u32::from(is_high)) & 0xffff).into())) as u32
}

fn narrowed(single: u32, towards_zero: bool) -> u32 {
    let exact = float_to_f64(Type::F32, single.into());
    let nearest = float_from_f64(Type::F16, exact);
    nearest as u32 - u32::from(towards_zero && float_to_f64(Type::F16, nearest).abs() > exact.abs())
}

/// A source with its sign modifiers.
fn signed(bits: u32, modifiers: Modifiers, index: usize) -> u32 {
    let sign_if = |mask: u8| u32::from(mask >> index & 1) << 31;
    bits & !sign_if(modifiers.absolute) ^ sign_if(modifiers.negate)
}

fn clamped(single: u32, modifiers: Modifiers, mode: FloatMode) -> u32 {
    let saturated = evaluate(Op::Saturate, Type::F32, &[Type::F32], &[single.into()], mode);
    saturated.filter(|_| modifiers.clamp).map_or(single, |it| it as u32)
}

/// The first three lanes of a quad have P0, P10 and P20, and are read whether they are on or not.
pub fn interpolate_in_quads(wave: &mut Wave, instruction: &Instruction) -> Faultable {
    use Opcode::*;
    let (opcode, modifiers, result) = (instruction.opcode, instruction.modifiers, instruction.get(Field::Dst));
    let is_first =
        matches!(opcode, V_INTERP_P10_F32_inreg | V_INTERP_P10_F16_F32_inreg | V_INTERP_P10_RTZ_F16_F32_inreg);
    let has_halves = !matches!(opcode, V_INTERP_P10_F32_inreg | V_INTERP_P2_F32_inreg);
    let mode = wave.mode.for_singles().float_mode()?;
    // Assembly has `op_sel`, or names the halves.
    let high_halves = modifiers.select_high | instruction.immediate(Field::Controls) as u8;
    let source = |index: usize, lane: usize, is_half: bool| {
        let bits = wave.dword(instruction.sources()[index], 0, lane);
        signed(if is_half { widened(bits, high_halves >> index & 1 != 0) } else { bits }, modifiers, index)
    };
    let in_lane = |lane: usize| {
        let quad = lane - lane % 4;
        let (slope, from) = if is_first { (quad + 1, quad) } else { (quad + 2, lane) };
        let sum =
            fma(source(0, slope, has_halves), source(1, lane, false), source(2, from, has_halves && is_first), mode);
        let sum = clamped(sum, modifiers, mode);
        if is_first || !has_halves {
            return sum;
        }
        let shift = if high_halves & Modifiers::RESULT_BIT == 0 { 0 } else { 16 };
        wave.dword(result, 0, lane) & !(0xffff << shift)
            | narrowed(sum, opcode == V_INTERP_P2_RTZ_F16_F32_inreg) << shift
    };
    let values: Vec<_> = lanes(wave.exec()).map(|lane| (lane, in_lane(lane))).collect();
    for (lane, value) in values {
        wave.write(result, lane, value.into());
    }
    Ok(())
}

impl Machine<'_> {
    /// P0, P10 and P20.
    fn plane(&self, wave: &Wave, instruction: &Instruction) -> Faultable<[u32; 3]> {
        let name = instruction.channel_name(instruction.immediate(Field::Channel) as usize);
        match (self.launch.attributes.get(&name), self.launch.invent) {
            (Some(plane), _) => Ok(plane.map(f32::to_bits)),
            // Each half of the dword is a float near 1 too.
            (None, Some(invention)) => Ok([0, 1, 2].map(|part| {
                let place = (&name, part, wave.scalar(Physical::M0));
                invention.float(place).to_bits() | narrowed(invention.float((place, 1)).to_bits(), false)
            })),
            (None, None) => Err(format!("the launch's \"attributes\" lack `{name}`").into()),
        }
    }

    pub(super) fn load_parameter(&self, wave: &mut Wave, instruction: &Instruction) -> Faultable {
        let ([origin, along_i, along_j], exec) = (self.plane(wave, instruction)?, wave.exec());
        for lane in (0..wave.size).filter(|lane| exec >> (lane - lane % 4) & 15 != 0) {
            wave.write(instruction.get(Field::Dst), lane, [origin, along_i, along_j, 0][lane % 4].into());
        }
        Ok(())
    }

    /// An attribute at the barycentric place (i, j) is P0 + i * P10 + j * P20.
    pub(super) fn interpolate(&self, wave: &mut Wave, instruction: &Instruction) -> Faultable {
        let [origin, along_i, along_j] = self.plane(wave, instruction)?;
        let (mode, modifiers) = (wave.mode.for_singles().float_mode()?, instruction.modifiers);
        let half = |dword| widened(dword, instruction.immediate(Field::High) != 0);
        for lane in lanes(wave.exec()) {
            let source = |field| wave.dword(instruction.get(field), 0, lane);
            let step = |slope, from| {
                clamped(fma(slope, signed(source(Field::Src0), modifiers, 0), from, mode), modifiers, mode)
            };
            let value = match instruction.opcode {
                Opcode::V_INTERP_MOV_F32 => {
                    [along_i, along_j, origin][instruction.immediate(Field::Value) as usize % 3]
                }
                Opcode::V_INTERP_P2_F32 => step(along_j, source(Field::Old)),
                Opcode::V_INTERP_P1LL_F16 => step(half(along_i), half(origin)),
                Opcode::V_INTERP_P1LV_F16 => step(half(along_i), half(source(Field::Src2))),
                Opcode::V_INTERP_P2_F16 => {
                    narrowed(step(half(along_j), source(Field::Src2)), wave.mode.truncates_halves())
                }
                _ => step(along_i, origin),
            };
            wave.write(instruction.get(Field::Dst), lane, value.into());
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
        // An export without channels still tells which pixels are alive.
        if let Some(memory) = self.invented.as_mut().filter(|_| sources == [Operand::Absent; 4]) {
            lanes(wave.exec()).for_each(|lane| memory.effects.set("empty export", Some(lane), 1, 8));
        }
    }
}
