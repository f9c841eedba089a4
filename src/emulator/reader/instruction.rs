//! An instruction as the machine runs it.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;

use crate::mir::{Modifiers, Selector};
use crate::target::{Bank, Field, Format, InstructionInfo, Opcode, Physical, SpecialRegister};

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

    pub fn is_vector(self) -> bool {
        self.first.bank() == Bank::Vector
    }

    /// Their numbers within the bank.
    pub fn numbers(self) -> Range<usize> {
        let first = usize::from(self.first.number());
        first..first + usize::from(self.dwords)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first < other.first.plus(other.dwords.into()) && other.first < self.first.plus(self.dwords.into())
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, numbers) = (if self.is_vector() { 'v' } else { 's' }, self.numbers());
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
    /// The bits that the instruction reads, or the address of a label.
    Constant(u64),
    /// `null` or `off`: it reads as zero, and drops what is written.
    Absent,
}

impl Operand {
    pub fn registers(self) -> Option<Registers> {
        if let Self::Registers(registers) = self { Some(registers) } else { None }
    }
}

/// What an SDWA instruction does with the rest of its result's register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unused {
    Pad,
    SignExtend,
    Preserve,
}

#[derive(Clone, Copy, Debug)]
pub struct Sdwa {
    pub result: Selector,
    pub unused: Unused,
    pub sources: [Selector; 2],
    /// Bit n: source n is sign-extended.
    pub signed: u8,
}

/// Which lane a DPP instruction reads. A row is 16 lanes.
#[derive(Clone, Copy, Debug)]
pub enum DppControl {
    /// Within each group of as many lanes as there are choices: 4 or 8.
    Permute { choices: [u8; 8], group: u8 },
    /// From the lane so far above, within a group of lanes, wrapping round or not.
    Shift { distance: i8, group: u8, wraps: bool },
    /// The last lane of the row before, or of the half before.
    Broadcast { group: u8 },
    /// This lane of the row.
    Share(u8),
    /// The lane whose number differs in these bits.
    Flip(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Dpp {
    pub control: DppControl,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// A lane with no valid source reads zero. Otherwise it is not written.
    pub reads_zero: bool,
    /// An inactive lane is a valid source.
    pub fetches_inactive: bool,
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

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    /// As the record lists them.
    pub operands: SmallVec<[Operand; 8]>,
    pub modifiers: Modifiers,
    /// A scalar load with `glc`.
    pub misses_cache: bool,
    pub sdwa: Option<Sdwa>,
    pub dpp: Option<Dpp>,
}

impl Instruction {
    pub fn info(&self) -> &'static InstructionInfo {
        self.opcode.info()
    }

    pub fn has_lanes(&self) -> bool {
        !self.info().format.is_scalar_alu() && self.info().format != Format::Smem
    }

    /// `Absent` where the record lacks the field.
    pub fn get(&self, field: Field) -> Operand {
        self.info().position(field).map_or(Operand::Absent, |position| self.operands[position])
    }

    /// An immediate field, or zero.
    pub fn immediate(&self, field: Field) -> u64 {
        if let Operand::Constant(value) = self.get(field) { value } else { 0 }
    }

    pub fn results(&self) -> &[Operand] {
        &self.operands[..self.info().results.into()]
    }

    pub fn sources(&self) -> &[Operand] {
        &self.operands[self.info().results.into()..]
    }
}
