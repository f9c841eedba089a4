//! One operand's text: registers, constants, and the modifiers round them.

use super::Candidate;
use super::expression::{NoSymbols, evaluate, number};
use super::text::call;
use crate::forms::machine_code::codes::{fits, literal_bits};
use crate::forms::machine_code::syntax::{CHANNELS, export_target_name};
use crate::forms::machine_code::{Fallible, Operand, Registers};
use crate::ops::{Type, float_from_f64};
use crate::target::{
    Accepts, Bank, Field, Format, OperandInfo, Physical, Properties, SpecialRegister, is_inline_constant,
};

/// An operand without `-x`, `|x|`, `sext(x)` and the name of a half.
pub struct Bare<'a> {
    pub text: &'a str,
    pub negated: bool,
    pub absolute: bool,
    pub sign_extended: bool,
    /// It is written `v0.h`, or `v0.l`.
    pub is_high: Option<bool>,
}

impl<'a> Bare<'a> {
    pub fn new(mut text: &'a str) -> Self {
        let mut take = |unwrap: &dyn Fn(&'a str) -> Option<&'a str>| unwrap(text).map(|inner| text = inner).is_some();
        let is_modified = |text: &&str| {
            text.starts_with('|')
                || text.starts_with("abs(")
                || Registers::read(text).is_some()
                || half_of(text).is_some()
        };
        let negated = take(&|text| call(text, "neg").or_else(|| text.strip_prefix('-').filter(is_modified)));
        let absolute = take(&|text| call(text, "abs").or_else(|| text.strip_prefix('|')?.strip_suffix('|')));
        let sign_extended = take(&|text| call(text, "sext"));
        let is_high = half_of(text).map(|(register, is_high)| {
            text = register;
            is_high
        });
        Self { text, negated, absolute, sign_extended, is_high }
    }
}

/// The register of `v0.h` or `v0.l`, and whether the half is the high one.
fn half_of(text: &str) -> Option<(&str, bool)> {
    let (register, half) = text.rsplit_once('.')?;
    (matches!(half, "l" | "h") && Registers::read(register)?.is_vector()).then_some((register, half == "h"))
}

impl Registers {
    /// Reads `s5`, `v[0:3]` or a name such as `vcc`.
    pub fn read(text: &str) -> Option<Self> {
        let is_named = |name: &str| name == text || name.strip_prefix("src_") == Some(text);
        if let Some(register) = SpecialRegister::ALL.iter().find(|register| is_named(register.assembly)) {
            return (register.first != Physical::NULL).then_some(Self::new(register.first, register.dwords));
        }
        let (base, count, numbers) = match text.split_at_checked(1)? {
            ("s", numbers) => (Physical::sgpr(0), Physical::VCC.0, numbers),
            ("v", numbers) => (Physical::vgpr(0), Bank::SPAN, numbers),
            ("a", numbers) => (Physical::new(Bank::Accumulator, 0), Bank::SPAN, numbers),
            _ => return None,
        };
        let range = numbers.strip_prefix('[').and_then(|range| range.strip_suffix(']'));
        let (first, last) = range.map_or((numbers, numbers), |range| range.split_once(':').unwrap_or((range, range)));
        // In brackets the numbers are written as in expressions, where `010` is octal.
        let read = |text: &str| if range.is_some() { number(text.trim())?.try_into().ok() } else { text.parse().ok() };
        let (first, last): (u16, u16) = (read(first)?, read(last)?);
        let dwords = last.checked_sub(first).filter(|&more| more < 32 && last < count)? + 1;
        Some(Self { first: base.plus(first), dwords: dwords as u8 })
    }
}

impl<'a> Candidate<'_, 'a> {
    /// Reads the operand at this position of the record.
    pub(super) fn operand(&mut self, position: usize, text: &'a str) -> Fallible<Operand> {
        let info = self.parsed.instruction.info();
        let slot = &info.operands()[position];
        match slot.field {
            Field::ExportTarget => return export_target(text),
            Field::Attribute => return self.attribute(text),
            Field::Address if info.format == Format::Image && text.starts_with('[') => return self.scattered(text),
            _ if info.format == Format::Export && text == "off" => return Ok(Operand::Absent),
            _ => {}
        }
        if let Some(registers) = Registers::read(text) {
            return registers.in_slot(slot).map(Operand::Registers).ok_or_else(|| misfit(text, slot));
        }
        let has_null = self.words.target.instruction_set().specials.iter().any(|it| it.first == Physical::NULL);
        match slot.accepts {
            accepts if text == "null" && accepts.sgpr() && has_null && slot.field != Field::Base => Ok(Operand::Absent),
            Accepts::InSgpr | Accepts::InVgpr | Accepts::InAgpr => Err(misfit(text, slot)),
            Accepts::ImmediateField => Ok(Operand::Constant(match self.words.immediate(text)? {
                // The constant of these is held as the instruction extends it.
                value @ ..0x1_0000 if info.format == Format::Sopk => value as i16 as u64,
                value => value,
            })),
            _ => self.constant(position, text),
        }
    }

    /// Gives the first piece of an image's address, and appends the others.
    fn scattered(&mut self, text: &str) -> Fallible<Operand> {
        let mut pieces = super::text::list(text)?.into_iter().map(|piece| {
            let registers = Registers::read(piece).filter(|it| it.first.bank() == Bank::Vector);
            registers.map(Operand::Registers).ok_or_else(|| format!("`{piece}` stands in the place of a VGPR"))
        });
        let first = pieces.next().ok_or("the address is empty")??;
        pieces.try_for_each(|piece| piece.map(|piece| self.parsed.instruction.operands.push(piece)))?;
        Ok(first)
    }

    fn attribute(&mut self, text: &str) -> Fallible<Operand> {
        let parts = text.strip_prefix("attr").and_then(|text| text.split_once('.'));
        let parts = parts
            .and_then(|(number, channel)| number.parse().ok().zip(CHANNELS.iter().position(|&name| name == channel)));
        let (number, channel) = parts.ok_or_else(|| format!("`{text}` is not an attribute such as `attr0.x`"))?;
        self.set(Field::Channel, channel as u64);
        Ok(Operand::Constant(number))
    }

    fn constant(&mut self, position: usize, text: &'a str) -> Fallible<Operand> {
        let slot = &self.parsed.instruction.info().operands()[position];
        let ty = self.parsed.instruction.constant_type(slot);
        let forced = call(text, "lit");
        let (text, operand): (_, fn(u64) -> Operand) =
            forced.map_or((text, Operand::Constant), |inner| (inner, Operand::Literal));
        let digits = text.trim_start_matches('-');
        if digits.starts_with(|first: char| first.is_ascii_digit()) && digits.contains('.') {
            let format = if ty.is_float() { ty.element() } else { Type::float(ty.bits().max(32)) };
            let value = text.parse().map_err(|_| format!("`{text}` is not a number"))?;
            let bits = float_from_f64(format, value);
            let is_infinite = bits == float_from_f64(format, f64::INFINITY.copysign(value));
            return if is_infinite { Err(format!("`{text}` is too large for its operand")) } else { Ok(operand(bits)) };
        }
        let Ok(value) = evaluate(text, &NoSymbols, 0) else { return self.symbolic(position, text) };
        let (bits, is_float) = (value as u64, slot.ty.is_float() || ty.is_float());
        // A 16-bit integer is inline only as the number itself: 0xffff is not -1.
        let is_inline = is_inline_constant(bits, if ty == Type::I16 { Type::I32 } else { ty }, self.words.target);
        let is_signed = self.parsed.instruction.info().is(Properties::SIGNED_LITERAL);
        Ok(match slot.accepts {
            Accepts::LiteralField if fits(bits, ty.total_bits()) => Operand::Literal(bits),
            accepts if !accepts.inline() || is_inline && forced.is_none() || !fits(bits, ty.total_bits().min(32)) => {
                Operand::Constant(bits)
            }
            _ if is_float && ty != Type::F64 => operand(bits),
            _ => Operand::Literal(literal_bits(bits as u32, ty, is_signed)),
        })
    }

    /// Leaves the value of an expression that names symbols to the caller.
    fn symbolic(&mut self, position: usize, text: &'a str) -> Fallible<Operand> {
        if self.parsed.symbolic.replace((position, text)).is_some() {
            return Err("only one operand can name a symbol".into());
        }
        let is_branch = self.parsed.instruction.info().operands()[position].accepts == Accepts::BranchTarget;
        Ok(if is_branch { Operand::Constant(0) } else { Operand::Literal(0) })
    }
}

fn export_target(text: &str) -> Fallible<Operand> {
    let number = (0..64).find(|&number| export_target_name(number).is_some_and(|name| name == text));
    number.map(Operand::Constant).ok_or_else(|| format!("`{text}` is not a target of exports"))
}

fn misfit(text: &str, slot: &OperandInfo) -> String {
    let bank = match (slot.accepts.sgpr(), slot.accepts.vgpr()) {
        (true, true) => "register",
        (true, false) => "aligned SGPR",
        (false, true) => "VGPR",
        (false, false) if slot.accepts == Accepts::InAgpr => "AGPR",
        (false, false) => return format!("`{text}` stands in the place of a number"),
    };
    format!("`{text}` stands in the place of {}", tablegen_lite::count(slot.ty.dwords().max(1) as usize, bank))
}
