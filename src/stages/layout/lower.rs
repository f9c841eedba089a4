//! From one finished MIR instruction to the hardware's.

use crate::diagnostic::{Error, Result};
use crate::forms::machine_code::object::RelocationKind;
use crate::forms::machine_code::{
    Dpp, DppControl, Encoder, Encoding, Instruction, Operand, Reference, Registers, Sdwa, Unused,
};
use crate::forms::mir::{self, Function};
use crate::target::{
    Accepts, Addressing, Field, Form, Format, MemoryInfo, Opcode, OperandInfo, Physical, Relation, Relocation, Symbol,
    Target,
};

#[inline]
pub fn lower(
    source: &mir::Instruction,
    function: &Function,
    encoder: &Encoder,
) -> Result<(Instruction, Option<Reference>)> {
    let (info, mut reference) = (source.info(), None);
    let mut instruction = Instruction::blank(source.opcode);
    for ((lowered, slot), &operand) in instruction.operands.iter_mut().zip(info.operands()).zip(&source.operands) {
        *lowered = match operand {
            mir::Operand::Physical { first: Physical::NULL, .. } => Operand::Absent,
            mir::Operand::Physical { first, dwords } => Operand::Registers(Registers::new(first, dwords)),
            mir::Operand::Immediate(value) => Operand::Constant(constant(value, slot)),
            mir::Operand::HighImmediate(high) => Operand::Constant(u64::from(high) << 32),
            mir::Operand::Symbol(symbol) => {
                reference = Some(absolute(symbol, &function.interface.symbols));
                Operand::Literal(0)
            }
            mir::Operand::Virtual { .. } | mir::Operand::Block(_) => return Err(unfinished(source)),
        };
    }
    match info.format {
        Format::Dpp => instruction = with_dpp(&instruction),
        Format::Export => {
            instruction.drop_disabled_sources();
            if !function.target.field_holds(source.opcode, Field::ValidMask, 1) {
                instruction.set(Field::ValidMask, Operand::Constant(0));
            }
        }
        Format::Image => instruction = image(source, instruction, function.target),
        Format::Smem => prefer_immediate(&mut instruction, function.target),
        format if format.is_vector_alu() => {
            instruction.modifiers = source.modifiers;
            instruction.opcode = source.opcode.relative(Relation::Untied).unwrap_or(source.opcode);
            instruction.encoding = encoding(instruction.opcode, source.encoding, encoder);
        }
        _ => {}
    }
    Ok((instruction, reference))
}

/// The two as one instruction, if they can be that and still mean the same.
pub fn pair(
    first: &mir::Instruction,
    second: &mir::Instruction,
    function: &Function,
    encoder: &Encoder,
) -> Option<Instruction> {
    let half = |source| lower(source, function, encoder).ok().filter(|it| it.1.is_none()).map(|it| it.0);
    let pair = Instruction::paired(&half(first)?, &half(second)?)?;
    let is_independent = !second.uses().iter().any(|source| source.overlaps(first.dst()));
    (is_independent && encoder.encode(&pair).is_ok()).then_some(pair)
}

#[inline]
fn constant(value: i32, slot: &OperandInfo) -> u64 {
    match (slot.accepts, slot.field) {
        // An `i1` of the IR is true as any number but zero.
        (
            Accepts::ImmediateField,
            Field::ValidMask | Field::Compressed | Field::BoundControl | Field::Gds | Field::High,
        ) => (value != 0).into(),
        // It only keeps accesses from merging.
        (Accepts::ImmediateField, Field::Swizzle) => 0,
        _ if slot.ty.total_bits() == 16 => value as i16 as u64,
        _ => value as u64,
    }
}

fn absolute(symbol: u32, symbols: &[Symbol]) -> Reference {
    let kind = match symbols[symbol as usize].relocation {
        Relocation::Low => Some(RelocationKind::Absolute32Low),
        Relocation::High => Some(RelocationKind::Absolute32High),
        Relocation::Value | Relocation::Relative | Relocation::Got => None,
    };
    Reference::Symbol { symbol, kind, addend: 0 }
}

/// MIR calls the only form of an instruction long, whatever its size.
#[inline]
fn encoding(opcode: Opcode, encoding: mir::Encoding, encoder: &Encoder) -> Encoding {
    let has = |form| encoder.set.has(opcode, form);
    match encoding {
        mir::Encoding::Sdwa(mir::Sdwa { result, sources, signed }) => {
            Encoding::Sdwa(Sdwa { result, unused: Unused::Pad, sources, signed })
        }
        mir::Encoding::Short if has(Form::Short) => Encoding::Short,
        _ if has(Form::Long) => Encoding::Long,
        _ => Encoding::Short,
    }
}

/// MIR may give the data more registers than the instruction names, for a GPU that counts them wrongly.
fn image(source: &mir::Instruction, mut image: Instruction, target: Target) -> Instruction {
    image.opcode = source.opcode.relative(Relation::Untied).unwrap_or(source.opcode);
    image.operands.truncate(image.info().operands().len());
    image.operands.extend(source.further().iter().map(|&piece| match piece {
        mir::Operand::Physical { first, dwords } => Operand::Registers(Registers::new(first, dwords)),
        _ => Operand::Absent,
    }));
    for field in [Field::Dst, Field::Data] {
        if let (Some(data), Some(shape)) = (image.get(field).registers(), image.opcode.image()) {
            let dwords = image.image_dwords(shape, target).min(data.dwords);
            image.set(field, Operand::Registers(Registers { dwords, ..data }));
        }
    }
    image.join_address(target);
    image
}

/// MIR has a record of its own for an instruction with DPP, whose controls are operands.
fn with_dpp(source: &Instruction) -> Instruction {
    let plain = source.opcode.relative(Relation::WithoutDpp).unwrap_or(source.opcode);
    let mut instruction = Instruction::blank(plain);
    for operand in plain.info().operands() {
        instruction.set(operand.field, source.get(operand.field));
    }
    instruction.encoding = Encoding::Dpp(Dpp {
        control: DppControl::Code(source.immediate(Field::DppControl) as u32),
        row_mask: source.immediate(Field::RowMask) as u8 % 16,
        bank_mask: source.immediate(Field::BankMask) as u8 % 16,
        reads_zero: source.immediate(Field::BoundControl) != 0,
        fetches_inactive: false,
        is_long: false,
    });
    instruction
}

/// Assembly cannot ask for a literal offset that fits the instruction word, so the bytes do not either.
fn prefer_immediate(load: &mut Instruction, target: Target) {
    let Some(memory @ MemoryInfo { addressing: Addressing::Literal, .. }) = load.info().memory else { return };
    let offset = load.immediate(Field::Offset) as u32;
    load.set(Field::Offset, Operand::Constant(offset.into()));
    let immediate = Opcode::find_memory(MemoryInfo { addressing: Addressing::Immediate, ..memory });
    load.opcode =
        immediate.filter(|&form| target.field_holds(form, Field::Offset, offset.into())).unwrap_or(load.opcode);
}

#[cold]
pub fn unfinished(instruction: &mir::Instruction) -> Error {
    let message = format!("this `{}` is not a finished machine instruction", instruction.opcode.name());
    Error::new(instruction.location, message).with_help("only what `regalloc` and `expand` leave can be laid out")
}
