//! Prints the blocks of a function, and measures them on the way: their bytes, and the registers that they name.

use std::ops::Range;

use super::branches::{Branch, Form, JUMP_BYTES, Layout, Position};
use super::text::{Piece, Reference, Registers, put};
use crate::diagnostic::{Error, Location, Result};
use crate::mir::{Function, Instruction, Operand};
use crate::target::{Bank, Field, Format, Implicit, Opcode, Physical, Properties, Relocation, Target};

/// About what an instruction takes, and the directives around a function's code.
const LINE_BYTES: usize = 40;
const SURROUNDING_BYTES: usize = 2048;

/// The resources that the code uses.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub bytes: u32,
    pub instructions: u32,
    pub vgprs: u16,
    pub vcc: bool,
    pub flat_scratch: bool,
    /// A bit for each numbered SGPR.
    named_sgprs: u128,
}

impl Usage {
    /// The numbered SGPRs, from the first to the last that is used.
    pub fn sgprs(&self) -> u16 {
        (u128::BITS - self.named_sgprs.leading_zeros()) as u16
    }

    #[inline]
    pub fn add(&mut self, first: Physical, dwords: u8) {
        if first.bank() == Bank::Vector {
            self.vgprs = self.vgprs.max(first.number() + u16::from(dwords));
        } else if first.is_special() {
            self.vcc |= first.0 & !1 == Physical::VCC.0;
            self.flat_scratch |= first.0 & !1 == Physical::FLAT_SCRATCH.0;
        } else {
            self.named_sgprs |= ((1 << dwords) - 1) << first.0;
        }
    }

    /// The registers that hold something at the start or the end, whether or not the code names them.
    fn at_boundary(function: &Function) -> Self {
        let interface = &function.interface;
        let mut usage = Self { flat_scratch: interface.uses_flat_scratch, ..Self::default() };
        if interface.convention.is_entry() {
            usage.vgprs = interface.argument_vgprs.max(1);
            usage.add(Physical::sgpr(0), interface.argument_sgprs as u8);
            interface.inputs.iter().for_each(|input| usage.add(interface.register_of(input), input.dwords()));
        }
        interface.results.iter().for_each(|&register| usage.add(register, 1));
        usage
    }
}

/// The text of a function's blocks.
pub struct Code {
    pub text: String,
    pub usage: Usage,
    /// If they were asked for, the part of the text that each instruction became.
    pub spans: Vec<Range<usize>>,
}

pub struct Printer<'a> {
    pub function: &'a Function,
    pub target: Target,
    pub text: String,
    pub usage: Usage,
    /// The function's number in the file.
    pub index: usize,
    /// By how much the inline assembly so far may exceed its estimate.
    pub doubt: u64,
    /// The instruction being printed has a literal.
    pub has_literal: bool,
    spans: Option<Vec<Range<usize>>>,
    layout: Layout,
    /// Empty if every branch is near.
    forms: &'a [Form],
    jump_registers: Physical,
}

/// The label of a block, by the numbers of the function and the block.
#[derive(Clone, Copy)]
struct Label(usize, usize);

impl Piece for Label {
    fn append_to(self, text: &mut String) {
        put!(text, ".LBB", self.0, '_', self.1);
    }
}

pub fn print(function: &Function, index: usize, with_spans: bool) -> Result<Code> {
    let near = Printer::run(function, index, &[], Physical::NULL, with_spans)?;
    let Some(forms) = near.layout.relax(function.target) else { return Ok(near.finish()) };
    let jump_registers = if forms.contains(&Form::Far) { unused_pair(function, &near.usage)? } else { Physical::NULL };
    Ok(Printer::run(function, index, &forms, jump_registers, with_spans)?.finish())
}

/// Two SGPRs that the code never names and that no caller expects back.
fn unused_pair(function: &Function, usage: &Usage) -> Result<Physical> {
    let sgprs = function.target.register_budget(&function.interface).sgprs;
    let is_callers = |first: u16| function.interface.convention.preserves(Physical::sgpr(first));
    let mut pairs = (0..sgprs.saturating_sub(1)).step_by(2).filter(|&first| !is_callers(first));
    pairs.find(|&first| usage.named_sgprs >> first & 3 == 0).map(Physical::sgpr).ok_or_else(|| {
        let name = &function.interface.name;
        Error::new(Location::NONE, format!("a branch in `{name}` is past the limit of 128 KiB, and no SGPRs are free"))
    })
}

impl<'a> Printer<'a> {
    fn run(
        function: &'a Function,
        index: usize,
        forms: &'a [Form],
        jump_registers: Physical,
        with_spans: bool,
    ) -> Result<Self> {
        let count: usize = function.blocks.iter().map(|block| block.instructions.len() + 1).sum();
        let mut printer = Self {
            function,
            target: function.target,
            text: String::with_capacity(LINE_BYTES * count + SURROUNDING_BYTES),
            usage: Usage::at_boundary(function),
            index,
            doubt: 0,
            has_literal: false,
            spans: with_spans.then(Vec::new),
            layout: Layout::default(),
            forms,
            jump_registers,
        };
        printer.layout.blocks.reserve_exact(function.blocks.len() + 1);
        printer.blocks()?;
        Ok(printer)
    }

    fn finish(self) -> Code {
        Code { text: self.text, usage: self.usage, spans: self.spans.unwrap_or_default() }
    }

    fn blocks(&mut self) -> Result<()> {
        let blocks = &self.function.blocks;
        let mut is_target = smallvec::SmallVec::<[bool; 32]>::from_elem(false, blocks.len());
        for block in blocks {
            let branches = block.instructions.iter().filter(|instruction| instruction.info().is(Properties::BRANCH));
            for instruction in branches {
                if let Some(Operand::Block(target)) = instruction.get(Field::Target) {
                    is_target[target.index()] = true;
                }
            }
        }
        for (number, block) in blocks.iter().enumerate() {
            self.layout.blocks.push(self.position());
            if is_target[number] {
                put!(&mut self.text, Label(self.index, number), ":\n");
            } else {
                put!(&mut self.text, "; %bb.", number, ":\n");
            }
            for instruction in &block.instructions {
                let start = self.text.len();
                self.statement(instruction, number + 1 == blocks.len())?;
                if let Some(spans) = &mut self.spans {
                    spans.push(start..self.text.len());
                }
            }
        }
        self.layout.blocks.push(self.position());
        if self.layout.branches.iter().any(|branch| branch.block == blocks.len()) {
            put!(&mut self.text, Label(self.index, blocks.len()), ":\n");
        }
        Ok(())
    }

    fn position(&self) -> Position {
        Position { bytes: self.usage.bytes, doubt: self.doubt, branches: self.layout.branches.len() as u32 }
    }

    /// Counts instructions that have been printed.
    #[inline]
    pub fn count(&mut self, instructions: u32, bytes: u32) {
        self.usage.instructions += instructions;
        self.usage.bytes = self.usage.bytes.saturating_add(bytes);
    }

    fn statement(&mut self, instruction: &Instruction, in_last_block: bool) -> Result<()> {
        let info = instruction.info();
        for &operand in &instruction.operands {
            match operand {
                Operand::Physical { first, dwords } => self.usage.add(first, dwords),
                Operand::Virtual { .. } => return Err(unprintable(instruction)),
                _ => {}
            }
        }
        self.usage.vcc |= (info.reads | info.writes).contains(Implicit::VCC);
        if info.format == Format::Pseudo {
            return self.pseudo(instruction, in_last_block);
        }
        match instruction.operands.first() {
            Some(Operand::Block(block)) => self.branch(instruction.opcode, block.index()),
            _ => self.instruction(instruction)?,
        }
        Ok(())
    }

    fn pseudo(&mut self, instruction: &Instruction, in_last_block: bool) -> Result<()> {
        match (instruction.opcode, instruction.operands.as_slice()) {
            (Opcode::INLINEASM, _) => self.inline_assembly(instruction)?,
            (Opcode::SI_RETURN, _) => {
                self.usage.add(Physical::RETURN_ADDRESS, 2);
                put!(&mut self.text, "\ts_setpc_b64 ", Registers(Physical::RETURN_ADDRESS, 2), '\n');
                self.count(1, 4);
            }
            (Opcode::SI_RETURN_TO_EPILOG, _) if in_last_block => {
                put!(&mut self.text, "\t; return to shader part epilog\n")
            }
            (Opcode::SI_RETURN_TO_EPILOG, _) => self.branch(Opcode::S_BRANCH, self.function.blocks.len()),
            (Opcode::SI_PC_ADD_REL_OFFSET, &[Operand::Physical { first, .. }, Operand::Symbol(symbol), ..]) => {
                self.address(first, symbol);
            }
            (opcode, _) if opcode.emits_nothing() => {}
            _ => return Err(unprintable(instruction)),
        }
        Ok(())
    }

    /// The addends are the distances of the two literals from the end of `s_getpc_b64`.
    fn address(&mut self, first: Physical, symbol: u32) {
        let symbol = &self.function.interface.symbols[symbol as usize];
        let relocation = if symbol.relocation == Relocation::Got { "@gotpcrel32" } else { "@rel32" };
        let text = &mut self.text;
        put!(text, "\ts_getpc_b64 ", Registers(first, 2), '\n');
        for (mnemonic, register, half) in
            [("\ts_add_u32 ", first, "@lo+4\n"), ("\ts_addc_u32 ", first.plus(1), "@hi+12\n")]
        {
            put!(text, mnemonic, Registers(register, 1), ", ", Registers(register, 1), ", ");
            put!(text, Reference(&symbol.name), relocation, half);
        }
        self.count(3, 20);
    }

    fn branch(&mut self, opcode: Opcode, block: usize) {
        let number = self.layout.branches.len();
        let form = self.forms.get(number).copied().unwrap_or(Form::Near);
        let (label, opposite) = (Label(self.index, block), opposite(opcode));
        if form == Form::Far {
            self.far_branch(opposite, label, number);
        } else {
            put!(&mut self.text, '\t', opcode.info().mnemonic(self.target), ' ', label, '\n');
            self.count(1, 4);
        }
        let end = Position { branches: number as u32 + 1, ..self.position() };
        self.layout.branches.push(Branch { end, block, is_conditional: opposite.is_some() });
        if form == Form::Padded {
            put!(&mut self.text, "\ts_nop 0\n");
            self.count(1, 4);
        }
    }

    /// The additions overwrite SCC, which is never live between blocks.
    fn far_branch(&mut self, opposite: Option<Opcode>, label: Label, number: usize) {
        let (pair, text) = (self.jump_registers, &mut self.text);
        let (here, past) =
            (format!(".Lpost_getpc{}_{number}", self.index), format!(".Lpast_jump{}_{number}", self.index));
        if let Some(opposite) = opposite {
            put!(text, '\t', opposite.info().mnemonic(self.target), ' ', past.as_str(), '\n');
        }
        put!(text, "\ts_getpc_b64 ", Registers(pair, 2), '\n', here.as_str(), ":\n");
        for (mnemonic, register, half) in
            [("\ts_add_u32 ", pair, ")&4294967295\n"), ("\ts_addc_u32 ", pair.plus(1), ")>>32\n")]
        {
            put!(
                text,
                mnemonic,
                Registers(register, 1),
                ", ",
                Registers(register, 1),
                ", (",
                label,
                '-',
                here.as_str(),
                half
            );
        }
        put!(text, "\ts_setpc_b64 ", Registers(pair, 2), '\n');
        if opposite.is_some() {
            put!(text, past.as_str(), ":\n");
            self.count(1, 4);
        }
        self.usage.add(pair, 2);
        self.count(4, JUMP_BYTES);
    }
}

/// The branch that is taken just when this one is not.
fn opposite(opcode: Opcode) -> Option<Opcode> {
    const PAIRS: [[Opcode; 2]; 3] = [
        [Opcode::S_CBRANCH_SCC0, Opcode::S_CBRANCH_SCC1],
        [Opcode::S_CBRANCH_VCCZ, Opcode::S_CBRANCH_VCCNZ],
        [Opcode::S_CBRANCH_EXECZ, Opcode::S_CBRANCH_EXECNZ],
    ];
    PAIRS.iter().find(|pair| pair.contains(&opcode)).map(|pair| pair[usize::from(pair[0] == opcode)])
}

#[cold]
pub fn unprintable(instruction: &Instruction) -> Error {
    let message = format!("this `{}` is not a finished machine instruction", instruction.opcode.name());
    Error::new(instruction.location, message).with_help("only what `regalloc` and `expand` leave can be printed")
}
