//! Finds the cheapest way to give an ALU instruction a constant.
//!
//! A literal costs four bytes at each use. A move into an SGPR costs eight once, or four if `s_movk_i32` will do.

use super::demand::Demand;
use super::values::{SCALAR_REACH, Values};
use crate::forms::mir::{Encoding, Instruction, Operand, Source, illegal_source};
use crate::ops::Type;
use crate::target::{Accepts, Feature, Field, Format, Opcode, Physical, Target};

/// For each instruction of a block, how many of those after it have the same literal.
pub struct Repeats {
    /// The position, the literal, and the count; last position first.
    found: Vec<(usize, i32, u8)>,
    /// For each hash of a literal, its latest place in `found`. One that an earlier block left holds no such literal.
    latest: [u32; Self::SLOTS],
}

impl Default for Repeats {
    fn default() -> Self {
        Self { found: Vec::new(), latest: [0; Self::SLOTS] }
    }
}

impl Repeats {
    const SLOTS: usize = 64;

    pub fn count(&mut self, instructions: &[Instruction], target: Target) {
        self.found.clear();
        for (position, instruction) in instructions.iter().enumerate().rev() {
            for (index, &operand) in instruction.uses().iter().enumerate() {
                let Operand::Immediate(value) = operand else { continue };
                let Some(place) = instruction.info().sources().get(index) else { break };
                if !place.accepts.inline() || Source::of_constant(operand, place.ty, target) == Source::Inline {
                    continue;
                }
                let slot = &mut self.latest
                    [(value.cast_unsigned().wrapping_mul(0x9e37_79b1) >> (32 - Self::SLOTS.ilog2())) as usize];
                let next = self.found.get(*slot as usize);
                let next = next.filter(|next| next.1 == value && next.0 - position <= SCALAR_REACH as usize);
                self.found.push((position, value, next.map_or(0, |next| next.2.saturating_add(1))));
                *slot = self.found.len() as u32 - 1;
            }
        }
    }

    /// Positions are asked for in rising order.
    fn after(&mut self, position: usize, literal: i32) -> u8 {
        while self.found.pop_if(|entry| entry.0 < position).is_some() {}
        let mut here = self.found.iter().rev().take_while(|entry| entry.0 == position);
        here.find(|entry| entry.1 == literal).map_or(0, |entry| entry.2)
    }
}

fn fits_short_move(value: i32, target: Target) -> bool {
    Opcode::S_MOV_B32.holding(value, target).is_some()
}

/// Whether the literal is used often enough from here on to be worth an SGPR.
pub fn is_worth_a_register(values: &mut Values, instruction: &Instruction, literal: Operand) -> bool {
    let Operand::Immediate(value) = literal else { return false };
    // The scalar unit has 16-bit immediates of its own.
    let move_is_short = fits_short_move(value, values.function.target) && instruction.info().format.is_vector_alu();
    values.repeats.after(values.position, value) >= if move_is_short { 1 } else { 2 }
}

/// Spells each constant of a vector ALU instruction so that it is inline if it can be.
pub fn normalize(instruction: &mut Instruction, target: Target) {
    let info = instruction.info();
    for (source, place) in info.sources().iter().enumerate() {
        if place.ty.total_bits() != 16 && info.format != Format::Vop3p {
            continue;
        }
        let Operand::Immediate(value) = instruction.uses()[source] else { continue };
        let (bit, modifiers) = (1 << source, &mut instruction.modifiers);
        let half = |high: bool| (value >> if high { 16 } else { 0 }) as i16;
        let (low, high) = (half(modifiers.select_high & bit != 0), half(modifiers.select_low & bit == 0));
        let extended = if place.ty.is_float() && low < -16 { i32::from(low.cast_unsigned()) } else { low.into() };
        let is_splat = info.format == Format::Vop3p && place.ty.is_vector() && low == high;
        // Not every dot product honours the selection of halves.
        let is_splat = is_splat && info.type_of(Field::Dst).is_vector();
        let inline = Source::of_constant(Operand::Immediate(extended), place.ty, target) == Source::Inline;
        if place.accepts == Accepts::VectorSource && (place.ty.total_bits() == 16 || is_splat && inline) {
            modifiers.select_high &= !bit;
            modifiers.select_low |= if is_splat { bit } else { 0 };
            instruction.uses_mut()[source] = Operand::Immediate(extended);
        }
    }
}

/// Changes a vector ALU instruction into a form of eight bytes that holds its literal, if there is one.
pub fn embed(values: &Values, instruction: &mut Instruction, source: usize) -> bool {
    if !instruction.is_plain() {
        return false;
    }
    let form = multiply_add(values, instruction, source).or_else(|| short(values, instruction, source));
    form.map(|form| *instruction = form).is_some()
}

fn legal(values: &Values, form: Instruction) -> Option<Instruction> {
    (form.info().exists_on(values.function.target) && illegal_source(values.function, &form).is_none()).then_some(form)
}

fn swapped(instruction: &Instruction, opcode: Opcode, swap: bool) -> Instruction {
    let mut form = Instruction { opcode, ..instruction.clone() };
    if swap {
        form.uses_mut().swap(0, 1);
    }
    form
}

fn multiply_add(values: &Values, instruction: &Instruction, source: usize) -> Option<Instruction> {
    let info = instruction.info();
    let opcode = if info.sources()[source].field == Field::Src2 { info.literal_addend } else { info.literal_factor }?;
    let holds_literal = |form: &Instruction| !form.uses()[source.max(1)].is_register();
    [false, true]
        .into_iter()
        .map(|swap| swapped(instruction, opcode, swap))
        .filter(holds_literal)
        .find_map(|it| legal(values, it))
}

/// Without `LongLiteral`, only the short encoding takes a literal, and only as its first source.
fn short(values: &Values, instruction: &Instruction, source: usize) -> Option<Instruction> {
    let (info, target) = (instruction.info(), values.function.target);
    let opcode = if source == 0 { instruction.opcode } else { info.commuted? };
    if target.has(Feature::LongLiteral) || !opcode.info().has_short(target) {
        return None;
    }
    let mut form = Instruction { encoding: Encoding::Short, ..swapped(instruction, opcode, source != 0) };
    for (place, operand) in info.operands().iter().zip(&mut form.operands).filter(|(place, _)| place.ty == Type::I1) {
        // Tying up vcc pays only for a carry that nothing reads, and a constant that has no short move.
        let is_unread_carry = place.field == Field::Dst2 && !values.demand(*operand).contains(Demand::READ);
        if !is_unread_carry
            || values.vcc_is_live
            || instruction.uses()[source].immediate().is_some_and(|it| fits_short_move(it, values.function.target))
        {
            return None;
        }
        *operand = Operand::Physical { first: Physical::VCC, dwords: target.mask_dwords() };
    }
    legal(values, form)
}
