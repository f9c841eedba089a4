//! An instruction as the hardware has it: on physical registers, in one of its encodings.

use std::fmt;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::forms::mir::{Modifiers, Selector};
use crate::ops::Type;
use crate::target::{
    Bank, DppControls, Field, Form, Format, InstructionInfo, LaneSource, Notation, Opcode, OperandInfo, Physical,
    SpecialRegister,
};

/// Consecutive registers of one bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub first: Physical,
    pub dwords: u8,
}

impl Registers {
    pub const fn new(first: Physical, dwords: u8) -> Self {
        Self { first, dwords }
    }

    /// Whether they have lanes.
    pub fn is_vector(self) -> bool {
        self.first.bank().is_per_lane()
    }

    pub fn is_accumulator(self) -> bool {
        self.first.bank() == Bank::Accumulator
    }

    /// Their numbers within the bank.
    pub fn numbers(self) -> Range<usize> {
        let first = usize::from(self.first.number());
        first..first + usize::from(self.dwords)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first < other.first.plus(other.dwords.into()) && other.first < self.first.plus(self.dwords.into())
    }

    /// The registers as the slot reads them, if it can. A lane mask may have either size, and only the layout
    /// tells whether an AGPR may stand for a VGPR.
    pub(super) fn in_slot(self, slot: &OperandInfo) -> Option<Self> {
        let dwords = slot.ty.dwords() as u8;
        if matches!(self.first, Physical::SHARED_BASE | Physical::PRIVATE_BASE) {
            return (slot.accepts.inline() && slot.accepts.sgpr() && dwords <= 2).then_some(Self { dwords, ..self });
        }
        let has_bank = if self.is_vector() { slot.accepts.home().is_per_lane() } else { slot.accepts.sgpr() };
        let has_size = self.dwords == dwords || slot.ty == Type::VOID || slot.ty == Type::I1 && self.dwords == 2;
        let is_aligned = self.is_vector() || self.first.0.is_multiple_of(self.dwords.min(4).next_power_of_two().into());
        (has_bank && has_size && is_aligned).then_some(self)
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, numbers) = (self.first.bank().letter(), self.numbers());
        match SpecialRegister::find(self.first, self.dwords) {
            Some(register) => formatter.write_str(register.assembly.trim_start_matches("src_")),
            None if self.dwords == 1 => write!(formatter, "{letter}{}", numbers.start),
            None => write!(formatter, "{letter}[{}:{}]", numbers.start, numbers.end - 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Registers(Registers),
    /// The bits that the instruction reads. For a branch, the dwords from its end to its target.
    Constant(u64),
    /// A constant that takes the literal even if it could be inline, as a symbol's value does.
    Literal(u64),
    /// `null` or `off`: it reads as zero, and drops what is written.
    Absent,
}

impl Operand {
    pub fn registers(self) -> Option<Registers> {
        if let Self::Registers(registers) = self { Some(registers) } else { None }
    }
}

/// What an SDWA instruction does with the rest of its result's register, by the hardware's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unused {
    Pad,
    SignExtend,
    Preserve,
}

impl Unused {
    pub const ALL: [Self; 3] = [Self::Pad, Self::SignExtend, Self::Preserve];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sdwa {
    pub result: Selector,
    pub unused: Unused,
    pub sources: [Selector; 2],
    /// Bit n: source n is sign-extended.
    pub signed: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DppControl {
    /// One of [`DppControls`].
    Code(u32),
    /// Three bits for each of eight lanes. All rows and banks are written.
    Eight(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpp {
    pub control: DppControl,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// A lane with no valid source reads zero. Otherwise it is not written.
    pub reads_zero: bool,
    /// An inactive lane is a valid source.
    pub fetches_inactive: bool,
    /// It extends the long form.
    pub is_long: bool,
}

impl Dpp {
    pub fn of_eight(choices: u32, fetches_inactive: bool) -> Self {
        Self {
            control: DppControl::Eight(choices),
            row_mask: 15,
            bank_mask: 15,
            reads_zero: true,
            fetches_inactive,
            is_long: false,
        }
    }

    /// `None` if no GPU has the control.
    pub fn source(self) -> Option<LaneSource> {
        match self.control {
            DppControl::Code(code) => DppControls::of(code).map(|(row, argument)| row.source(argument)),
            DppControl::Eight(choices) => Some(LaneSource::Permute { choices, group: 8 }),
        }
    }
}

/// A [`Form`], with what only that form holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Short,
    Long,
    Sdwa(Sdwa),
    Dpp(Dpp),
    FirstOfPair,
    SecondOfPair,
}

impl Encoding {
    #[inline]
    pub fn form(self) -> Form {
        match self {
            Self::Short => Form::Short,
            Self::Long => Form::Long,
            Self::Sdwa(_) => Form::Sdwa,
            Self::Dpp(Dpp { control, is_long, .. }) => match (control, is_long) {
                (DppControl::Code(_), false) => Form::Dpp,
                (DppControl::Code(_), true) => Form::LongDpp,
                (DppControl::Eight(_), false) => Form::Dpp8,
                (DppControl::Eight(_), true) => Form::LongDpp8,
            },
            Self::FirstOfPair => Form::FirstOfPair,
            Self::SecondOfPair => Form::SecondOfPair,
        }
    }

    pub fn sdwa(self) -> Option<Sdwa> {
        if let Self::Sdwa(sdwa) = self { Some(sdwa) } else { None }
    }

    pub fn dpp(self) -> Option<Dpp> {
        if let Self::Dpp(dpp) = self { Some(dpp) } else { None }
    }
}

/// The offset field of `ds_swizzle_b32`.
#[derive(Clone, Copy, Debug)]
pub struct Swizzle(pub u16);

impl Swizzle {
    pub(super) const QUADS: u16 = 0x8000;

    pub(super) fn masks(and: u16, or: u16, xor: u16) -> Self {
        Self(and & 31 | (or & 31) << 5 | (xor & 31) << 10)
    }

    pub fn source(self, lane: usize) -> usize {
        let bits = usize::from(self.0);
        if self.0 & Self::QUADS != 0 {
            return lane & !3 | bits >> (2 * (lane & 3)) & 3;
        }
        lane & 32 | ((lane & bits | bits >> 5) ^ bits >> 10) & 31
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    pub encoding: Encoding,
    pub modifiers: Modifiers,
    /// As the record lists them, and then the rest of a scattered address.
    pub operands: SmallVec<[Operand; 8]>,
    /// The second half of a dual instruction, of which this is the first.
    pub partner: Option<Box<Self>>,
}

impl Instruction {
    /// In the long or only form, with zero for each operand.
    pub fn blank(opcode: Opcode) -> Self {
        let operands = smallvec![Operand::Constant(0); opcode.info().operands().len()];
        Self { opcode, encoding: Encoding::Long, modifiers: Modifiers::default(), operands, partner: None }
    }

    #[inline]
    pub fn info(&self) -> &'static InstructionInfo {
        self.opcode.info()
    }

    /// The instruction, and its partner if it has one.
    #[inline]
    pub fn halves(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.partner.as_deref())
    }

    pub fn has_lanes(&self) -> bool {
        !self.info().format.is_scalar_alu() && self.info().format != Format::Smem
    }

    /// `Absent` where the record lacks the field.
    #[inline]
    pub fn get(&self, field: Field) -> Operand {
        self.info().position(field).map_or(Operand::Absent, |position| self.operands[position])
    }

    /// Does nothing where the record lacks the field.
    pub fn set(&mut self, field: Field, operand: Operand) {
        if let Some(position) = self.info().position(field) {
            self.operands[position] = operand;
        }
    }

    /// An immediate field, or zero.
    #[inline]
    pub fn immediate(&self, field: Field) -> u64 {
        if let Operand::Constant(value) | Operand::Literal(value) = self.get(field) { value } else { 0 }
    }

    pub fn results(&self) -> &[Operand] {
        &self.operands[..self.info().results.into()]
    }

    pub fn sources(&self) -> &[Operand] {
        &self.operands[self.info().results.into()..]
    }

    /// Gives the tied source the registers of the result, since neither text nor bytes name it.
    pub(super) fn tie(&mut self) {
        if let Some(tied) = self.info().tied() {
            self.operands[tied] = self.get(Field::Dst);
        }
    }

    /// The format in which the instruction reads a constant in this slot.
    #[inline]
    pub(super) fn constant_type(&self, slot: &OperandInfo) -> Type {
        let is_half = self.opcode.mixes() && self.modifiers.select_low & slot.field.source_bit() == 0;
        match self.info().format {
            _ if is_half => Type::F16,
            Format::Mfma if self.opcode.notation() == Notation::Doubles => Type::F64,
            Format::Mfma => Type::F32,
            _ if slot.ty == Type::V2F32 => Type::F32,
            _ => slot.ty,
        }
    }
}
