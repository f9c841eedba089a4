//! One operand's text: registers, constants, and the modifiers round them.

use super::Program;
use super::instruction::{Operand, Registers};
use super::text::{call, split_commas};
use crate::emulator::Fallible;
use crate::ops::{Type, float_from_f64};
use crate::target::{Accepts, Feature, OperandInfo, Physical, SpecialRegister};

/// The hardware registers of `s_getreg` and `s_setreg` that have names.
const HARDWARE_REGISTERS: [(&str, u32); 18] = [
    ("MODE", 1),
    ("STATUS", 2),
    ("TRAPSTS", 3),
    ("HW_ID", 4),
    ("GPR_ALLOC", 5),
    ("LDS_ALLOC", 6),
    ("IB_STS", 7),
    ("SH_MEM_BASES", 15),
    ("TBA_LO", 16),
    ("TBA_HI", 17),
    ("TMA_LO", 18),
    ("TMA_HI", 19),
    ("FLAT_SCR_LO", 20),
    ("FLAT_SCR_HI", 21),
    ("XNACK_MASK", 22),
    ("HW_ID1", 23),
    ("HW_ID2", 24),
    ("SHADER_CYCLES", 29),
];

/// An operand without `-x`, `|x|` and `sext(x)`.
pub struct Bare<'a> {
    pub text: &'a str,
    pub negated: bool,
    pub absolute: bool,
    pub sign_extended: bool,
}

impl<'a> Bare<'a> {
    pub fn new(mut text: &'a str) -> Self {
        let mut take = |unwrap: &dyn Fn(&'a str) -> Option<&'a str>| unwrap(text).map(|inner| text = inner).is_some();
        let is_modified =
            |text: &&str| text.starts_with('|') || text.starts_with("abs(") || Registers::read(text).is_some();
        let negated = take(&|text| call(text, "neg").or_else(|| text.strip_prefix('-').filter(is_modified)));
        let absolute = take(&|text| call(text, "abs").or_else(|| text.strip_prefix('|')?.strip_suffix('|')));
        let sign_extended = take(&|text| call(text, "sext"));
        Self { text, negated, absolute, sign_extended }
    }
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
            ("v", numbers) => (Physical::vgpr(0), 256, numbers),
            _ => return None,
        };
        let range = numbers.strip_prefix('[').and_then(|range| range.strip_suffix(']'));
        let (first, last) = range.map_or((numbers, numbers), |range| range.split_once(':').unwrap_or((range, range)));
        let (first, last): (u16, u16) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        let dwords = last.checked_sub(first).filter(|&more| more < 32 && last < count)? + 1;
        Some(Self { first: base.plus(first), dwords: dwords as u8 })
    }
}

impl<'a> Program<'a> {
    /// Reads the operand for a slot. A constant takes the format of `ty`; `place` is the address of the literal.
    pub(super) fn operand(&self, text: &'a str, slot: &OperandInfo, ty: Type, place: u64) -> Fallible<Operand> {
        if let Some(registers) = Registers::read(text) {
            return fit(registers, slot).map(Operand::Registers).ok_or_else(|| misfit(text, slot));
        }
        if text == "null" && slot.accepts.sgpr() && self.target.has(Feature::Gfx10Plus) {
            return Ok(Operand::Absent);
        }
        let value = match slot.accepts {
            Accepts::InSgpr | Accepts::InVgpr => return Err(misfit(text, slot)),
            Accepts::ImmediateField | Accepts::BranchTarget => self.field(text)?,
            _ => self.constant(text, ty, place)?,
        };
        Ok(Operand::Constant(value))
    }

    fn constant(&self, text: &'a str, ty: Type, place: u64) -> Fallible<u64> {
        let digits = text.trim_start_matches('-');
        if digits.starts_with(|first: char| first.is_ascii_digit()) && digits.contains('.') {
            let format = if ty.is_float() { ty.element() } else { Type::float(ty.bits().max(32)) };
            let value = text.parse().map_err(|_| format!("`{text}` is not a number"))?;
            return Ok(float_from_f64(format, value));
        }
        let forced = call(text, "lit");
        let value = self.evaluate_at(forced.unwrap_or(text), place)?;
        let is_literal = forced.is_some() || !(-16..=64).contains(&value);
        // A literal is the high word of an f64.
        Ok(if ty == Type::F64 && is_literal && matches!(value >> 32, 0 | -1) { value << 32 } else { value } as u64)
    }

    /// A number in the instruction word, which may be spelled with names.
    fn field(&self, text: &'a str) -> Fallible<u64> {
        if let Some(arguments) = call(text, "hwreg") {
            let arguments = split_commas(arguments);
            let number = |index: usize, default| {
                let Some(text) = arguments.get(index) else { return Ok(default) };
                let named = HARDWARE_REGISTERS.iter().find(|named| text.strip_prefix("HW_REG_") == Some(named.0));
                named.map_or_else(|| self.evaluate(text).map(|value| value as u32), |named| Ok(named.1))
            };
            return Ok(
                (number(0, 0)? & 63 | (number(1, 0)? & 31) << 6 | (number(2, 32)?.wrapping_sub(1) & 31) << 11).into()
            );
        }
        if let Some(operands) = call(text, "gpr_idx") {
            let names = ["SRC0", "SRC1", "SRC2", "DST"].into_iter().enumerate();
            return Ok(names.filter(|(_, name)| operands.contains(name)).map(|(bit, _)| 1 << bit).sum());
        }
        match ["p10", "p20", "p0"].iter().position(|&parameter| parameter == text) {
            Some(parameter) => Ok(parameter as u64),
            None => self.evaluate(text).map(|value| value as u64),
        }
    }
}

/// The registers as the slot reads them, if it can.
fn fit(registers: Registers, slot: &OperandInfo) -> Option<Registers> {
    let dwords = slot.ty.dwords() as u8;
    if matches!(registers.first, Physical::SHARED_BASE | Physical::PRIVATE_BASE) {
        return (slot.accepts.inline() && dwords <= 2).then_some(Registers { dwords, ..registers });
    }
    let has_bank = if registers.is_vector() { slot.accepts.vgpr() } else { slot.accepts.sgpr() };
    let has_size = registers.dwords == dwords || slot.ty == Type::I1 && registers.dwords == 2;
    let is_aligned = registers.is_vector() || registers.first.0.is_multiple_of(registers.dwords.min(4).into());
    (has_bank && has_size && is_aligned).then_some(registers)
}

fn misfit(text: &str, slot: &OperandInfo) -> String {
    let bank = match (slot.accepts.sgpr(), slot.accepts.vgpr()) {
        (true, true) => "register",
        (true, false) => "aligned SGPR",
        (false, true) => "VGPR",
        (false, false) => return format!("`{text}` stands in the place of a number"),
    };
    format!("`{text}` stands in the place of {}", tablegen_lite::count(slot.ty.dwords() as usize, bank))
}
