//! A machine function: blocks of instructions, in SSA form until registers are allocated.

use smallvec::SmallVec;

use super::instruction::{Instruction, Operand, Virtual};
use crate::cfg::{BlockId, Graph};
use crate::target::{Bank, CallSite, Constraint, InlineAsm, Interface, Opcode, RegisterClass, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterInfo {
    pub class: RegisterClass,
    /// Lanes may disagree on the value, so it may never be read from one lane.
    pub divergent: bool,
    /// The value is known to be a multiple of two to this power.
    pub trailing_zeros: u8,
}

/// Phis come first and terminators last. Until `expand`, every edge has a branch: nothing falls through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub successors: SmallVec<[BlockId; 2]>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub interface: Interface,
    pub target: Target,
    /// In layout order, which is a reverse postorder that keeps loops and divergent regions together.
    pub blocks: Vec<Block>,
    /// Empty once registers are allocated.
    pub registers: Vec<RegisterInfo>,
}

impl Block {
    #[inline]
    pub fn phis(&self) -> &[Instruction] {
        &self.instructions[..self.instructions.iter().take_while(|it| it.opcode == Opcode::PHI).count()]
    }
}

impl Function {
    /// With no blocks yet.
    pub fn new(interface: Interface, target: Target) -> Self {
        let interface = Interface { placement: target.input_placement(), ..interface };
        Self { interface, target, blocks: Vec::new(), registers: Vec::new() }
    }

    pub fn graph(&self) -> Graph {
        Graph::new(self.blocks.len(), |block| self.blocks[block.index()].successors.iter().copied())
    }

    /// A new virtual register, whole. Only a vector register is taken to be divergent.
    pub fn new_register(&mut self, class: RegisterClass) -> Operand {
        let register = Virtual(self.registers.len() as u32);
        self.registers.push(RegisterInfo { class, divergent: class.bank.is_per_lane(), trailing_zeros: 0 });
        Operand::Virtual { register, first: 0, dwords: class.dwords }
    }

    /// The statement of an `INLINEASM`, and its outputs and inputs.
    #[inline]
    pub fn inline_assembly<'a>(&self, instruction: &'a Instruction) -> Option<(&InlineAsm, &'a [Operand])> {
        (instruction.opcode == Opcode::INLINEASM).then_some(())?;
        let (place, operands) = instruction.operands.split_last()?;
        Some((self.interface.inline_asm.get(place.immediate()? as usize)?, operands))
    }

    /// What the interface has for a call.
    #[inline]
    pub fn call_site(&self, instruction: &Instruction) -> Option<&CallSite> {
        instruction.is_call().then_some(())?;
        self.interface.calls.get(instruction.operands.last()?.immediate()? as usize)
    }

    pub fn is_empty_assembly(&self, instruction: &Instruction) -> bool {
        self.inline_assembly(instruction).is_some_and(|(statement, _)| statement.is_empty())
    }

    /// Whether the instruction may overwrite the lanes of a VGPR that are off.
    #[inline]
    pub fn writes_inactive_lanes(&self, instruction: &Instruction) -> bool {
        match self.inline_assembly(instruction) {
            None => instruction.info().writes_inactive_lanes(),
            Some((statement, _)) => {
                statement
                    .outputs
                    .iter()
                    .any(|output| matches!(output.constraint, Constraint::Vector | Constraint::Accumulator))
                    && statement.may_ignore_exec()
            }
        }
    }

    /// Numbers the dwords of all virtual registers through: where each register's begin, and then their count.
    pub fn dword_numbers(&self) -> Vec<u32> {
        let mut next = 0;
        let sizes = self.registers.iter().map(|info| u32::from(info.class.dwords)).chain([0]);
        sizes
            .map(|dwords| {
                next += dwords;
                next - dwords
            })
            .collect()
    }

    /// Whether the operand is a VGPR on whose value lanes may disagree.
    pub fn is_per_lane(&self, operand: Operand) -> bool {
        self.has_lanes(operand)
            && operand.virtual_register().is_none_or(|register| self.registers[register.index()].divergent)
            && !self.interface.has_one_lane()
    }

    /// Whether the operand is a register with a dword for each lane, whether or not they differ.
    #[inline]
    pub fn has_lanes(&self, operand: Operand) -> bool {
        self.bank_of(operand).is_some_and(Bank::is_per_lane)
    }

    /// Whether the operand is in VGPRs, which every encoding of the vector ALU can read.
    #[inline]
    pub fn is_in_vgprs(&self, operand: Operand) -> bool {
        match self.bank_of(operand) {
            Some(Bank::Vector) => true,
            Some(Bank::Scalar | Bank::Accumulator) | None => false,
        }
    }

    /// The bank of a register operand.
    #[inline]
    pub fn bank_of(&self, operand: Operand) -> Option<Bank> {
        match operand {
            Operand::Virtual { register, .. } => Some(self.registers[register.index()].class.bank),
            Operand::Physical { first, .. } => Some(first.bank()),
            _ => None,
        }
    }
}
