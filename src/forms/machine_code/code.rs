//! A function as the `layout` stage leaves it: real instructions, labels and relocations, both listed and encoded.

use smallvec::SmallVec;

use super::object::RelocationKind;
use super::{Assembled, Encoding, Instruction, Operand, Registers};
use crate::forms::ir::SourcePlace;
use crate::forms::mir::Modifiers;
use crate::target::{Bank, Interface, Opcode, PerBank, Physical, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The start of the block of this number. The number after the last is the function's end.
    Block(u32),
    /// The address that `s_getpc_b64` gives in the far branch of this number.
    AfterProgramCounter(u32),
    /// The end of that far branch.
    PastJump(u32),
}

/// What an instruction's literal or branch target stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    Label(Label),
    /// One half of the distance between two labels.
    Distance {
        to: Label,
        from: Label,
        is_high: bool,
    },
    /// By its place in the interface's symbols. Without a kind, the literal is the symbol's whole value.
    Symbol {
        symbol: u32,
        kind: Option<RelocationKind>,
        addend: i32,
    },
}

/// An instruction whose operands are kept apart, in [`Code::operands`], so that a long function takes little memory.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    opcode: Opcode,
    encoding: Encoding,
    modifiers: Modifiers,
    first_operand: u32,
    operand_count: u8,
}

impl Listed {
    #[inline]
    pub fn new(instruction: &Instruction, operands: &mut Vec<Operand>) -> Self {
        let Instruction { opcode, encoding, modifiers, .. } = *instruction;
        let first_operand = operands.len() as u32;
        operands.extend_from_slice(&instruction.operands);
        Self { opcode, encoding, modifiers, first_operand, operand_count: instruction.operands.len() as u8 }
    }

    #[inline]
    pub fn instruction(self, code: &Code) -> Instruction {
        let Self { opcode, encoding, modifiers, first_operand, operand_count } = self;
        let operands = SmallVec::from_slice(&code.operands[first_operand as usize..][..operand_count.into()]);
        Instruction { opcode, encoding, modifiers, operands, partner: None }
    }
}

#[derive(Clone, Debug)]
pub enum Statement {
    Label(Label),
    /// The start of a block that no branch names.
    Block(u32),
    Instruction(Listed),
    /// An instruction that has a partner or a reference.
    Whole(Box<(Instruction, Option<Reference>)>),
    /// Inline assembly, with its operands put in.
    Assembly(Box<str>),
    /// `s_nop` up to the entry of a kernel whose arguments have been preloaded.
    PreloadPadding,
    /// Where a shader falls into the driver's code.
    Epilog,
    /// What the code from here on was compiled from.
    Source(SourcePlace),
}

#[derive(Clone, Debug)]
pub struct Code {
    pub interface: Interface,
    pub target: Target,
    /// The function's number in the file, which makes its labels unique.
    pub index: usize,
    /// Each with the number of the MIR instruction that it came from, counted through the function.
    pub statements: Vec<(Statement, Option<u32>)>,
    pub operands: Vec<Operand>,
    pub assembled: Assembled,
    pub instructions: u32,
    pub usage: Usage,
    /// Those of the statements, each with its offset.
    pub source_places: Vec<(u32, SourcePlace)>,
}

/// The registers that the code uses.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The numbered registers of each bank, from the first to the last that is used.
    pub counts: PerBank<u16>,
    pub vcc: bool,
    pub flat_scratch: bool,
    /// A bit for each numbered SGPR.
    named_sgprs: u128,
}

impl Usage {
    /// The numbered SGPRs, from the first to the last that is used.
    pub fn sgprs(&self) -> u16 {
        self.counts[Bank::Scalar]
    }

    #[inline]
    pub fn add(&mut self, first: Physical, dwords: u8) {
        if first.is_special() {
            self.vcc |= first.0 & !1 == Physical::VCC.0;
            self.flat_scratch |= first.0 & !1 == Physical::FLAT_SCRATCH.0;
            return;
        }
        let count = &mut self.counts[first.bank()];
        *count = (first.number() + u16::from(dwords)).max(*count);
        if first.bank() == Bank::Scalar {
            self.named_sgprs |= ((1 << dwords) - 1) << first.0;
        }
    }

    /// Whether the code names none of these SGPRs.
    pub fn leaves_alone(&self, sgprs: Registers) -> bool {
        self.named_sgprs >> sgprs.first.number() & ((1 << sgprs.dwords) - 1) == 0
    }
}
