//! Leaves only real instructions, labels and relocations, and encodes them. Text and object files are both made of this.
//!
//! ```text
//! $sgpr0_sgpr1 = SI_PC_ADD_REL_OFFSET @table
//! ```
//! becomes
//! ```text
//! s_getpc_b64 s[0:1]
//! s_add_u32 s0, s0, table@rel32@lo+4
//! s_addc_u32 s1, s1, table@rel32@hi+12
//! ```
//!
//! One sweep takes every branch to be near. Only if some branch then needs another form is there a second.

mod branches;
mod inline;
mod jumps;
mod lower;
mod preload;
mod remarks;

use self::branches::{BranchForm, Distances, Position};
use self::jumps::{branch_targets, destination};
use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::ir::{SourceLines, SourcePlace};
use crate::forms::machine_code::object::RelocationKind;
use crate::forms::machine_code::{
    Assembler, Code, Encoder, Instruction, Label, Listed, Operand, Reference, Registers, Statement, Usage,
};
use crate::forms::mir::{self, Function};
use crate::target::{Bank, Feature, Field, Format, Implicit, Opcode, Physical, Relocation};

/// About what an instruction takes.
const INSTRUCTION_BYTES: usize = 6;
const INSTRUCTION_OPERANDS: usize = 4;
/// The most statements that a far branch adds.
const FAR_STATEMENTS: usize = 10;
/// The operand of `s_waitcnt_depctr` that waits for the scalar unit.
const SCALARS_WRITTEN: u64 = 0xfffe;

/// `index` is the function's number in the file. The code takes over the function's interface.
pub fn run(function: &mut Function, index: usize, lines: &SourceLines, remarks: &mut Remarks) -> Result<Code> {
    if remarks.enabled() {
        remarks::settle(function, remarks);
    }
    let mut sweep = Sweep::run(function, index, lines, &[], None)?;
    if let Some(forms) = sweep.distances.relax(function.target) {
        let pair = forms.contains(&BranchForm::Far).then(|| unused_pair(function, &sweep.usage)).transpose()?;
        drop(sweep);
        sweep = Sweep::run(function, index, lines, &forms, pair)?;
    }
    sweep.patch_branches()?;
    let Sweep { assembler, statements, operands, usage, source_places, .. } = sweep;
    let (interface, target, instructions) =
        (std::mem::take(&mut function.interface), function.target, assembler.instructions);
    Ok(Code {
        interface,
        target,
        index,
        statements,
        operands,
        assembled: assembler.finish(),
        instructions,
        usage,
        source_places,
    })
}

/// Two SGPRs that the code never names and that no caller expects back.
fn unused_pair(function: &Function, usage: &Usage) -> Result<Registers> {
    let sgprs = function.target.register_budget(&function.interface)[Bank::Scalar];
    let pairs = (0..sgprs.saturating_sub(1)).step_by(2).map(|first| Registers::new(Physical::sgpr(first), 2));
    let is_kept = |first| {
        function.interface.convention.preserves(first) || function.interface.describes_stack(first, function.target)
    };
    let mut pairs = pairs.filter(|pair| !is_kept(pair.first));
    pairs.find(|&pair| usage.leaves_alone(pair)).ok_or_else(|| {
        let name = &function.interface.name;
        Error::new(Location::NONE, format!("a branch in `{name}` is past the limit of 128 KiB, and no SGPRs are free"))
    })
}

/// The registers that hold something at the start or the end, whether or not the code names them.
fn usage_at_boundary(function: &Function) -> Usage {
    let (interface, mut usage) = (&function.interface, Usage::default());
    usage.flat_scratch = interface.uses_flat_scratch;
    if interface.convention.is_entry() {
        usage.counts[Bank::Vector] = interface.argument_vgprs.max(1);
        usage.add(Physical::sgpr(0), interface.argument_sgprs as u8);
        interface.inputs.iter().for_each(|input| usage.add(interface.register_of(input), input.dwords()));
    }
    interface.results.iter().for_each(|&register| usage.add(register, 1));
    usage
}

/// An operand that is the distance to a block, which is known only when the sweep has ended.
enum Patch {
    Branch {
        offset: usize,
        block: u32,
    },
    /// One half of the distance from the offset `from`, in the literal at `offset`.
    Distance {
        offset: usize,
        block: u32,
        from: usize,
        is_high: bool,
    },
}

struct Sweep<'a> {
    function: &'a Function,
    index: usize,
    assembler: Assembler,
    statements: Vec<(Statement, Option<u32>)>,
    operands: Vec<Operand>,
    usage: Usage,
    distances: Distances,
    patches: Vec<Patch>,
    lines: &'a SourceLines,
    source_places: Vec<(u32, SourcePlace)>,
    /// The MIR instruction that is being laid out: its number, and where it came from.
    source: u32,
    location: Location,
}

impl<'a> Sweep<'a> {
    /// `forms` is empty if every branch is near. `pair` is for the far ones.
    fn run(
        function: &'a Function,
        index: usize,
        lines: &'a SourceLines,
        forms: &[BranchForm],
        pair: Option<Registers>,
    ) -> Result<Self> {
        let blocks = &function.blocks;
        let count: usize = blocks.iter().map(|block| block.instructions.len() + 1).sum();
        let count = count + FAR_STATEMENTS * forms.iter().filter(|&&form| form == BranchForm::Far).count();
        let mut sweep = Self {
            function,
            index,
            assembler: Assembler::new(Encoder::new(function.target), INSTRUCTION_BYTES * count),
            statements: Vec::with_capacity(count),
            operands: Vec::with_capacity(INSTRUCTION_OPERANDS * count),
            usage: usage_at_boundary(function),
            distances: Distances::with_capacity(blocks.len()),
            patches: Vec::new(),
            lines,
            source_places: Vec::new(),
            source: 0,
            location: Location::NONE,
        };
        let mut is_target = branch_targets(function);
        // The function's own place, or else the first that it has, stands for its prologue.
        let instructions = blocks.iter().flat_map(|block| &block.instructions).take(if lines.places.is_empty() {
            0
        } else {
            usize::MAX
        });
        let mut locations = [function.interface.location].into_iter().chain(instructions.map(|it| it.location));
        sweep.note_source(locations.find(|&it| lines.at(it).is_some()).unwrap_or_default());
        if function.interface.preloaded_dwords > 0 {
            sweep.load_preloaded()?;
            is_target[0] = true;
        }
        for (number, block) in (0..).zip(blocks) {
            sweep.distances.blocks.push(sweep.position());
            let start = if is_target[number as usize] {
                Statement::Label(Label::Block(number))
            } else {
                Statement::Block(number)
            };
            sweep.statements.push((start, None));
            let mut instructions = block.instructions.iter();
            while let Some(instruction) = instructions.next() {
                sweep.location = instruction.location;
                if !sweep.source_places.is_empty() && !instruction.opcode.emits_nothing() {
                    sweep.note_source(instruction.location);
                }
                sweep.count_registers(instruction);
                if instruction.joins_next
                    && let Some(partner) = instructions.as_slice().first()
                    && let Some(both) = lower::pair(instruction, partner, function, &sweep.assembler.encoder)
                {
                    sweep.count_registers(partner);
                    sweep.emit(both, None)?;
                    sweep.source += 2;
                    instructions.next();
                    continue;
                }
                match destination(function, instruction, number) {
                    Some((opcode, block)) => sweep.branch(opcode, block, forms, pair)?,
                    None => sweep.instruction(instruction)?,
                }
                sweep.source += 1;
            }
        }
        sweep.distances.blocks.push(sweep.position());
        if sweep.distances.branches.iter().any(|branch| branch.block == blocks.len()) {
            sweep.statements.push((Statement::Label(Label::Block(blocks.len() as u32)), None));
        }
        Ok(sweep)
    }

    /// Code that has no place of its own counts to what comes before it.
    fn note_source(&mut self, location: Location) {
        let last = self.source_places.last().map(|&(_, place)| place);
        if let Some(place) = self.lines.at(location).filter(|&place| Some(place) != last) {
            self.source_places.push((self.assembler.offset() as u32, place));
            self.statements.push((Statement::Source(place), None));
        }
    }

    fn position(&self) -> Position {
        let (bytes, doubt) = (self.assembler.offset() as u32, self.assembler.doubt);
        Position { bytes, doubt, branches: self.distances.branches.len() as u32 }
    }

    #[inline]
    fn count_registers(&mut self, instruction: &mir::Instruction) {
        for &operand in &instruction.operands {
            if let mir::Operand::Physical { first, dwords } = operand {
                self.usage.add(first, dwords);
            }
        }
        self.usage.vcc |= (instruction.info().reads | instruction.info().writes).contains(Implicit::VCC);
    }

    #[inline]
    fn state(&mut self, statement: Statement) {
        self.statements.push((statement, Some(self.source)));
    }

    #[inline]
    fn emit(&mut self, instruction: Instruction, reference: Option<Reference>) -> Result<()> {
        self.assembler.instruction(&instruction).map_err(|why| Error::new(self.location, why))?;
        if let Some(Reference::Symbol { symbol, kind, addend }) = reference {
            let name = &self.function.interface.symbols[symbol as usize].name;
            self.assembler.relocate_literal(kind.unwrap_or(RelocationKind::Absolute32Low), name, addend.into());
        }
        let statement = match (&instruction.partner, reference) {
            (None, None) => Statement::Instruction(Listed::new(&instruction, &mut self.operands)),
            _ => Statement::Whole(Box::new((instruction, reference))),
        };
        self.state(statement);
        Ok(())
    }

    /// An instruction that layout itself adds.
    fn add(&mut self, opcode: Opcode, operands: &[(Field, Operand)], reference: Option<Reference>) -> Result<()> {
        let mut instruction = Instruction::blank(opcode);
        for &(field, operand) in operands {
            instruction.set(field, operand);
            if let Some(registers) = operand.registers() {
                self.usage.add(registers.first, registers.dwords);
            }
        }
        self.emit(instruction, reference)
    }

    fn instruction(&mut self, instruction: &mir::Instruction) -> Result<()> {
        if let Some(real) = instruction.on_first_register() {
            let [on, off] = instruction.indexing_mode().map_or([None, None], |both| both.map(Some));
            return [on, Some(real), off].iter().flatten().try_for_each(|it| self.instruction(it));
        }
        if instruction.info().format != Format::Pseudo {
            let (lowered, reference) = lower::lower(instruction, self.function, &self.assembler.encoder)?;
            return self.emit(lowered, reference);
        }
        match (instruction.opcode, instruction.get(Field::Dst), instruction.get(Field::Value)) {
            (Opcode::INLINEASM, ..) => self.inline_assembly(instruction),
            (Opcode::SI_RETURN, ..) => self.jump_to(Registers::new(Physical::RETURN_ADDRESS, 2)),
            (Opcode::SI_CALL | Opcode::SI_TCRETURN, ..) => self.call(instruction),
            (Opcode::SI_RETURN_TO_EPILOG, ..) => {
                self.state(Statement::Epilog);
                Ok(())
            }
            (
                Opcode::SI_PC_ADD_REL_OFFSET,
                Some(mir::Operand::Physical { first, dwords }),
                Some(mir::Operand::Symbol(symbol)),
            ) => self.address(Registers::new(first, dwords), symbol),
            (opcode, ..) if opcode.emits_nothing() => Ok(()),
            _ => Err(lower::unfinished(instruction)),
        }
    }

    fn inline_assembly(&mut self, instruction: &mir::Instruction) -> Result<()> {
        let (statement, operands) =
            self.function.inline_assembly(instruction).ok_or_else(|| lower::unfinished(instruction))?;
        statement.clobbers.iter().for_each(|&register| self.usage.add(register, 1));
        let text = inline::substitute(&statement.text, operands, (self.index, self.source)).map_err(|reference| {
            Error::new(instruction.location, format!("the inline assembly has no operand `${reference}`"))
        })?;
        self.assembler.text(&text, instruction.location);
        self.state(Statement::Assembly(text.into()));
        Ok(())
    }

    fn call(&mut self, call: &mir::Instruction) -> Result<()> {
        let mir::Operand::Physical { first, dwords } = call.callee_address() else {
            return Err(lower::unfinished(call));
        };
        let [callee, back] = [first, Physical::RETURN_ADDRESS].map(|first| Registers::new(first, dwords));
        if call.leaves_function() {
            return self.jump_to(callee);
        }
        self.add(
            Opcode::S_SWAPPC_B64,
            &[(Field::Dst, Operand::Registers(back)), (Field::Src0, Operand::Registers(callee))],
            None,
        )
    }

    fn jump_to(&mut self, pair: Registers) -> Result<()> {
        self.add(Opcode::S_SETPC_B64, &[(Field::Src0, Operand::Registers(pair))], None)
    }

    fn program_counter(&mut self, pair: Registers) -> Result<()> {
        self.add(Opcode::S_GETPC_B64, &[(Field::Dst, Operand::Registers(pair))], None)
    }

    /// Waits for the last scalar result, on a GPU where it may be late.
    fn settle(&mut self) -> Result<()> {
        if !self.function.target.has_late_sgpr_writes() {
            return Ok(());
        }
        self.add(Opcode::S_WAITCNT_DEPCTR, &[(Field::Value, Operand::Constant(SCALARS_WRITTEN))], None)
    }

    /// Makes the result of `s_getpc_b64` ready to be added to.
    fn extend_address(&mut self, pair: Registers) -> Result<()> {
        self.settle()?;
        if !self.function.target.has(Feature::UnsignedProgramCounter) {
            return Ok(());
        }
        let high = Operand::Registers(Registers::new(pair.first.plus(1), 1));
        self.add(Opcode::S_SEXT_I32_I16, &[(Field::Dst, high), (Field::Src0, high)], None)
    }

    /// Adds a literal to one half of a pair. The high half takes the carry of the low one.
    fn add_to_half(&mut self, pair: Registers, is_high: bool, reference: Reference) -> Result<()> {
        let half = Operand::Registers(Registers::new(pair.first.plus(is_high.into()), 1));
        let opcode = if is_high { Opcode::S_ADDC_U32 } else { Opcode::S_ADD_U32 };
        self.add(
            opcode,
            &[(Field::Dst, half), (Field::Src0, half), (Field::Src1, Operand::Literal(0))],
            Some(reference),
        )
    }

    /// A relocation counts from its literal, so the addend is the literal's distance from the end of `s_getpc_b64`.
    fn address(&mut self, pair: Registers, symbol: u32) -> Result<()> {
        let kinds = match self.function.interface.symbols[symbol as usize].relocation {
            Relocation::Got => [RelocationKind::TableLow, RelocationKind::TableHigh],
            _ => [RelocationKind::RelativeLow, RelocationKind::RelativeHigh],
        };
        self.program_counter(pair)?;
        let from = self.assembler.offset();
        for (is_high, kind) in [false, true].into_iter().zip(kinds) {
            if is_high { self.settle() } else { self.extend_address(pair) }?;
            let addend = (self.assembler.offset() + 4 - from) as i32;
            self.add_to_half(pair, is_high, Reference::Symbol { symbol, kind: Some(kind), addend })?;
        }
        Ok(())
    }
}
