//! Makes the sources of one instruction legal.
//!
//! The sources compete for the constant bus and for the one literal. Those that have no other place go first; then
//! the SGPRs that would cost most to copy; then constants. What does not get in is moved to a VGPR.

use smallvec::SmallVec;

use super::literals;
use super::moves;
use super::values::Values;
use crate::diagnostic::Result;
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::{Bus, Instruction, Operand, Source, is_plainly_legal};
use crate::ops::Type;
use crate::target::hazards::Roles;
use crate::target::{Accepts, Bank, Feature, Field, Format, Opcode, OperandInfo, Physical, RegisterClass};

#[inline]
pub fn legalize(values: &mut Values, instruction: &mut Instruction) -> Result<()> {
    if values.function.target.has(Feature::ScalarOffsetIsRegister)
        && instruction.info().format.is_vector_memory()
        && let Some(offset @ Operand::Immediate(0)) = instruction.get_mut(Field::ScalarOffset)
    {
        *offset = Operand::Physical { first: Physical::NULL, dwords: 1 };
    }
    if instruction.info().format == Format::Image {
        for piece in instruction.info().operands().len()..instruction.operands.len() {
            let operand = instruction.operands[piece];
            if !values.function.is_in_vgprs(operand) {
                instruction.operands[piece] =
                    values.shared(operand, RegisterClass::new(Bank::Vector, operand.dwords().max(1)));
            }
        }
    }
    if !reads_lane(instruction) && is_plainly_legal(values.function, instruction) {
        Ok(())
    } else {
        repair(values, instruction)
    }
}

/// Once its tuple is in the right bank, an indexed read takes the hardware's form.
pub fn indexed(values: &mut Values, instruction: &mut Instruction) -> Result<()> {
    legalize(values, instruction)?;
    // Whatever the index is, it must reach no register outside the tuple.
    if let Some(src0) = instruction.get(Field::Src2) {
        let (dst, last) =
            (values.function.new_register(RegisterClass::SGPR), i32::from(instruction.src0().dwords()) - 1);
        values.emit(Opcode::S_AND_B32, crate::forms::mir::shapes::Binary { dst, src0, src1: Operand::Immediate(last) });
        *instruction.src2_mut() = dst;
    }
    if let Some(read) = instruction.on_first_register().filter(|real| real.indexed_tuple().is_some()) {
        *instruction = read;
    }
    Ok(())
}

fn reads_lane(instruction: &Instruction) -> bool {
    instruction.info().roles.contains(Roles::READS_LANE)
}

fn repair(values: &mut Values, instruction: &mut Instruction) -> Result<()> {
    let (info, target) = (instruction.info(), values.function.target);
    if reads_lane(instruction) && !values.function.has_lanes(instruction.src0()) {
        let operands = Unary { dst: instruction.dst(), src0: instruction.src0() };
        *instruction = Instruction::new(Opcode::COPY, operands, instruction.location);
        return moves::copy(values, instruction);
    }
    if info.format.is_vector_alu() {
        literals::normalize(instruction, target);
    }
    let empty = Bus::new(instruction, target);
    let mut bus = empty;
    let mut all_fit = true;
    let mut literal = None;
    for (index, (place, &operand)) in info.sources().iter().zip(instruction.uses()).enumerate() {
        if place.accepts.register() {
            let source = Source::of(values.function, operand, place.ty);
            all_fit &= bus.admit(source, place) && !is_exec_as_mask(operand, place);
            literal = literal.or(matches!(source, Source::Literal(_)).then_some(index));
        }
    }
    let shares = literal.is_some_and(|index| wants_register(values, instruction, index));
    // With its addend in an SGPR, a multiply-add is no shorter than with the literal.
    let is_addend = |index: usize| info.literal_addend.is_some() && info.sources()[index].field == Field::Src2;
    let embeds = literal.is_some_and(|index| {
        info.format.is_vector_alu() && (!shares || is_addend(index)) && literals::embed(values, instruction, index)
    });
    if embeds || all_fit && !shares { Ok(()) } else { assign_sources(values, instruction, empty, shares) }
}

/// Whether a literal is better read from an SGPR.
fn wants_register(values: &mut Values, instruction: &Instruction, index: usize) -> bool {
    let (literal, place) = (instruction.uses()[index], &instruction.info().sources()[index]);
    let class = RegisterClass::new(Bank::Scalar, place.dwords(values.function.target));
    !matches!(instruction.opcode, Opcode::S_MOV_B32 | Opcode::S_MOV_B64)
        && (values.held(literal, class).is_some() || literals::is_worth_a_register(values, instruction, literal))
}

/// The operands that take only SGPRs do not take exec.
fn is_exec_as_mask(operand: Operand, place: &OperandInfo) -> bool {
    place.accepts == Accepts::InSgpr && matches!(operand, Operand::Physical { first: Physical::EXEC, .. })
}

/// With `shares`, a literal goes to an SGPR even where it would fit.
fn assign_sources(values: &mut Values, instruction: &mut Instruction, mut bus: Bus, shares: bool) -> Result<()> {
    let places = instruction.info().sources();
    let mut order: SmallVec<[(u8, u8); 8]> = SmallVec::new();
    let has_bus = instruction.info().format.is_vector_alu();
    for (index, (place, &source)) in places.iter().zip(instruction.uses()).enumerate() {
        let is_in_place =
            values.function.bank_of(source).is_some_and(|bank| bank.is_per_lane() && place.accepts.takes(bank));
        if is_in_place || !place.accepts.register() {
            continue;
        }
        order.push((if has_bus { u8::MAX - priority(values, instruction, index) } else { 0 }, index as u8));
    }
    order.sort_unstable();
    for (place, &constant) in places.iter().zip(instruction.uses()).filter(|it| it.0.accepts == Accepts::LiteralField) {
        bus.admit(Source::of(values.function, constant, place.ty), place);
    }
    for index in order.iter().map(|&(_, index)| usize::from(index)) {
        instruction.uses_mut()[index] = assign(values, instruction, index, &mut bus, shares)?;
    }
    Ok(())
}

/// What it would cost not to have the source on the constant bus.
fn priority(values: &mut Values, instruction: &Instruction, index: usize) -> u8 {
    let (operand, place) = (instruction.uses()[index], &instruction.info().sources()[index]);
    let class = RegisterClass::new(Bank::Vector, operand.dwords());
    match values.function.bank_of(operand) {
        _ if !place.accepts.vgpr() => u8::MAX,
        Some(Bank::Scalar) if values.held(operand, class).is_none() => {
            class.dwords * instruction.uses().iter().take(3).filter(|&&other| other == operand).count() as u8
        }
        _ => 0,
    }
}

/// What is to stand in the place of a source.
fn assign(
    values: &mut Values,
    instruction: &Instruction,
    index: usize,
    bus: &mut Bus,
    shares: bool,
) -> Result<Operand> {
    let (operand, place) = (instruction.uses()[index], &instruction.info().sources()[index]);
    let source = Source::of(values.function, operand, place.ty);
    let dwords = if place.ty == Type::VOID { operand.dwords().max(1) } else { place.dwords(values.function.target) };
    let [scalar, vector] = [Bank::Scalar, Bank::Vector].map(|bank| RegisterClass::new(bank, dwords));
    let gives_way = shares && matches!(source, Source::Literal(_)) || is_exec_as_mask(operand, place);
    if !gives_way && bus.admit(source, place) {
        return Ok(operand);
    }
    if place.accepts == Accepts::InAgpr {
        return Ok(values.fresh(operand, RegisterClass::new(Bank::Accumulator, dwords)));
    }
    if place.accepts.vgpr() {
        if place.tied {
            return Ok(values.fresh(operand, vector));
        }
        if let Some(register) = values.held(operand, vector) {
            return Ok(register);
        }
        let has_room = |held: Option<Operand>| { *bus }.admit(Source::Scalar(held.unwrap_or(operand)), place);
        if operand.is_register() || !has_room(values.held(operand, scalar)) {
            return Ok(values.shared(operand, vector));
        }
    } else if !takes_first_lane(instruction) {
        values.read_from_one_lane(operand, instruction.opcode)?;
    }
    let is_ready = matches!(source, Source::Scalar(_)) && !gives_way;
    let register = if is_ready { operand } else { values.shared(operand, scalar) };
    // Only v_writelane_b32 has more scalar sources than the bus carries.
    Ok(if bus.admit(Source::Scalar(register), place) { register } else { values.in_m0(register) })
}

/// Whether the IR promises that the scalar sources are uniform, whatever analysis finds.
fn takes_first_lane(instruction: &Instruction) -> bool {
    instruction.info().format == Format::Vop3
}
