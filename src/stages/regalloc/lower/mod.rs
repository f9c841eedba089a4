//! Builds the [`Program`] of a function, and notes what each value would like.
//!
//! A part of a `REG_SEQUENCE` stays the value that it was, and is computed in place. Only a value that another tuple
//! still needs is copied. A physical register is a name too: `$v0 = COPY %x` makes it stand for `%x`, and whatever
//! reads `$v0` needs that value in that register.

mod operation;
mod overlap;

use smallvec::SmallVec;

use super::program::{
    BlockInfo, Edge, Kind, PerValue, Position, Program, Reach, Role, Slot, Source, Step, Tuple, Value, ValueInfo,
    indices,
};
use super::set::{RegisterSet, cells};
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Result};
use crate::forms::mir::{Function, Instruction, Operand};
use crate::ops::Type;
use crate::target::{Bank, Format, Implicit, Opcode, Physical, is_inline_constant};

const UNNAMED: Value = Value(u32::MAX);
/// A constant is used again if it is among so many latest, and was made or is needed within so many instructions.
const RECENT_CONSTANTS: usize = 4;
const CONSTANT_REACH: u32 = 4;

/// A tuple's hold on one of its values.
#[derive(Clone, Copy, Default)]
struct Claim {
    /// The number of the last instruction that reads the value as part of the tuple.
    until: u32,
    tuple: Tuple,
}

/// An operand of a copy, a tuple or a phi.
#[derive(Clone, Copy)]
struct Part {
    operand: Operand,
    /// Absent for a constant, and for a register that holds no values.
    values: Option<Tuple>,
    dwords: u8,
}

struct Lowering<'a> {
    function: &'a Function,
    program: Program,
    /// Where each virtual register's dwords begin in the names.
    bases: Vec<u32>,
    /// For each name, the number of the last instruction that reads it as part of a wide operand.
    wide_until: Vec<u32>,
    claims: PerValue<Claim>,
    /// What physical registers stand for, and the block that said so.
    physical: SmallVec<[(Physical, Value, Option<BlockId>); 16]>,
    /// The block's latest constants, each with the number of the instruction that made it.
    constants: SmallVec<[(Value, u32); RECENT_CONSTANTS]>,
    /// The blocks that write lanes that are off, in order, and the most VGPRs that one instruction writes so.
    blocks_ignoring_exec: Vec<BlockId>,
    widest_ignoring_exec: u8,
    block: BlockId,
    /// The instruction's index in its block, and its number in the function.
    origin: u32,
    number: u32,
}

pub fn lower(function: &Function) -> Result<Program> {
    let mut lowering = Lowering::new(function);
    for block in lowering.program.graph.blocks() {
        lowering.lower_block(block)?;
    }
    for block in lowering.program.graph.blocks() {
        if !lowering.program.phis(block).is_empty() {
            lowering.connect_phis(block)?;
        }
    }
    list_edges(&mut lowering.program);
    Ok(lowering.program)
}

fn list_edges(program: &mut Program) {
    program.edges.reserve(2 * (program.blocks.len() - 1));
    for block in program.graph.blocks() {
        let first = program.edges.len() as u32;
        for &to in program.graph.successors(block) {
            let rank = program.rank(block, to);
            let row = program.row(to, rank);
            program.edges.push(Edge { to, rank: rank as u32, inputs: row.start as u32..row.end as u32 });
        }
        program.blocks[block.index()].edges = first..program.edges.len() as u32;
    }
}

impl<'a> Lowering<'a> {
    fn new(function: &'a Function) -> Self {
        let bases = function.dword_numbers();
        let (count, mut instructions) = (bases[function.registers.len()] as usize, 0);
        let mut wide_until = vec![0; count];
        let (mut blocks_ignoring_exec, mut widest_ignoring_exec) = (Vec::new(), 0);
        let blocks = function.blocks.iter().enumerate();
        for (index, instruction) in blocks.flat_map(|(index, it)| it.instructions.iter().map(move |it| (index, it))) {
            instructions += 1;
            if instruction.info().writes_inactive_lanes() {
                blocks_ignoring_exec.push(BlockId::new(index));
                widest_ignoring_exec = instruction.operands[0].dwords().max(widest_ignoring_exec);
            }
            if matches!(instruction.opcode, Opcode::COPY | Opcode::REG_SEQUENCE | Opcode::PHI) {
                continue;
            }
            for operand in instruction.uses() {
                if let Operand::Virtual { register, first, dwords: dwords @ 2.. } = *operand {
                    let tuple = Tuple { first: bases[register.index()] + u32::from(first), dwords };
                    wide_until[tuple.range()].fill(instructions as u32);
                }
            }
        }
        // Most functions name a few physical registers and make a few copies.
        let mut names = Vec::with_capacity(count + count / 4 + 16);
        names.resize(count, UNNAMED);
        let program = Program {
            graph: function.graph(),
            blocks: Vec::with_capacity(function.blocks.len()),
            edges: Vec::new(),
            steps: Vec::with_capacity(instructions + instructions / 4 + 2 * function.blocks.len()),
            slots: Vec::with_capacity(7 * instructions / 2 + 8),
            names,
            values: PerValue(Vec::with_capacity(count + count / 8 + 16)),
            phis: Vec::new(),
            inputs: Vec::new(),
            incoming: Vec::new(),
            named: RegisterSet::EMPTY,
            reads_scratch_descriptor: false,
            writes_inactive_lanes: !blocks_ignoring_exec.is_empty(),
        };
        let (claims, physical) = (PerValue(Vec::with_capacity(count + count / 8 + 16)), SmallVec::new());
        let block = BlockId::ENTRY;
        let mut lowering = Self {
            function,
            program,
            bases,
            wide_until,
            claims,
            physical,
            constants: SmallVec::new(),
            blocks_ignoring_exec,
            widest_ignoring_exec,
            block,
            origin: 0,
            number: 0,
        };
        lowering.new_value(Bank::Scalar);
        lowering
    }

    #[inline]
    fn position(&self) -> Position {
        self.program.steps.len() as Position
    }

    /// A value that the next step defines.
    #[inline(always)]
    fn new_value(&mut self, bank: Bank) -> Value {
        let start = self.position();
        self.program.values.0.push(ValueInfo { bank, block: self.block, start, end: start, ..ValueInfo::BLANK });
        self.claims.0.push(Claim::default());
        Value(self.claims.0.len() as u32 - 1)
    }

    #[inline(always)]
    fn push_step(&mut self, kind: Kind, slots: usize, reads: usize) -> &mut Step {
        let (writes, origin) = ((self.program.slots.len() - slots - reads) as u16, self.origin);
        let step = Step {
            kind,
            origin,
            slots: slots as u32,
            reads: reads as u16,
            writes,
            reuse: None,
            reads_late: false,
            is_plain: false,
            reach: Reach::ActiveLanes,
        };
        self.program.steps.push(step);
        self.program.steps.last_mut().expect("a step was pushed")
    }

    fn lower_block(&mut self, block: BlockId) -> Result<()> {
        let instructions = &self.function.blocks[block.index()].instructions;
        (self.block, self.origin) = (block, 0);
        self.constants.clear();
        let (enter, first_phi) = (self.position(), self.program.phis.len() as u32);
        let phis = self.function.blocks[block.index()].phis().len();
        for phi in &instructions[..phis] {
            let tuple = self.define(phi.operands[0]);
            self.settle(tuple);
            self.program.names[tuple.range()].iter().for_each(|&value| self.program.phis.push(value));
        }
        self.number += phis as u32;
        self.push_step(Kind::Nothing, self.program.slots.len(), 0);
        let mut info =
            BlockInfo { enter, body: enter + 1, phis: first_phi..self.program.phis.len() as u32, ..Default::default() };
        let (mut branch, mut is_preamble, mut is_divergent) = (None, block == BlockId::ENTRY, false);
        for (index, instruction) in instructions.iter().enumerate().skip(phis) {
            (self.origin, self.number) = (index as u32, self.number + 1);
            if instruction.info().is_terminator() {
                branch.get_or_insert(self.position());
                is_divergent |= instruction.info().format == Format::Pseudo;
            }
            let before = self.position();
            let is_ordinary = self.lower_ordinary(instruction).is_some();
            if is_ordinary && !is_preamble && !instruction.info().writes.contains(Implicit::EXEC) {
                continue;
            }
            if !is_ordinary {
                self.lower_instruction(instruction).map_err(|error| error.or_at(instruction.location))?;
            }
            if !self.constants.is_empty() && instruction.writes_exec() {
                self.constants.clear();
            }
            // A shader may begin by choosing its lanes.
            is_preamble = is_preamble && (instruction.info().format.is_scalar_alu() || self.position() == before);
            if is_preamble && instruction.writes_exec() && branch.is_none()
                || instruction.restores_exec() && self.position() == info.body + 1
            {
                info.body = self.position();
            }
        }
        if is_divergent {
            info.without_lanes = self.function.blocks[block.index()].successor_without_lanes();
            let latch = self.function.blocks[block.index()].terminators().first();
            info.repeats = latch.filter(|it| it.opcode == Opcode::SI_LOOP).and_then(Instruction::branch_target);
        }
        (info.leave, info.branch) = (self.position(), branch.unwrap_or(self.position()));
        self.push_step(Kind::Nothing, self.program.slots.len(), 0);
        self.program.blocks.push(info);
        Ok(())
    }

    #[inline(never)]
    fn lower_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let (results, sources) = instruction.operands.split_at(instruction.results.into());
        match (instruction.opcode, results.first().copied().filter(|&result| self.is_allocated(result))) {
            (Opcode::S_BRANCH, _) if sources.len() == 1 => {
                self.push_step(Kind::Instruction(self.origin), self.program.slots.len(), 0);
            }
            (Opcode::IMPLICIT_DEF, Some(result)) => {
                (0..result.dwords()).for_each(|dword| self.name(result, dword, Value::UNDEFINED));
            }
            (Opcode::COPY | Opcode::REG_SEQUENCE, Some(result)) => self.lower_tuple(result, sources)?,
            (_, Some(result)) if instruction.moved_constant().is_some() => self.lower_tuple(result, sources)?,
            _ => self.lower_operation(instruction)?,
        }
        Ok(())
    }

    /// Whether the operand names registers that hold values.
    #[inline]
    fn is_allocated(&self, operand: Operand) -> bool {
        match operand {
            Operand::Virtual { .. } => true,
            Operand::Physical { first, .. } if first.is_special() => cells(Physical::VCC, 2).any(|vcc| vcc == first),
            Operand::Physical { first, .. } => {
                self.function.interface.convention.is_entry() || !is_stack_register(first)
            }
            _ => false,
        }
    }

    #[inline]
    fn name(&mut self, operand: Operand, dword: u8, value: Value) {
        match operand {
            Operand::Virtual { register, .. } => {
                self.program.names[self.bases[register.index()] as usize + usize::from(dword)] = value;
            }
            Operand::Physical { first, .. } => {
                let register = first.plus(dword.into());
                self.physical.retain(|entry| entry.0 != register);
                self.physical.push((register, value, Some(self.block)));
            }
            _ => {}
        }
    }

    #[inline]
    fn virtual_tuple(&self, operand: Operand) -> Option<Tuple> {
        let Operand::Virtual { register, first, dwords } = operand else { return None };
        Some(Tuple { first: self.bases[register.index()] + u32::from(first), dwords })
    }

    #[inline]
    fn alone(&mut self, value: Value) -> Tuple {
        self.program.names.push(value);
        Tuple { first: self.program.names.len() as u32 - 1, dwords: 1 }
    }

    /// Makes new values for a result.
    #[inline]
    fn define(&mut self, operand: Operand) -> Tuple {
        let bank = self.function.bank_of(operand).unwrap_or(Bank::Scalar);
        let Some(tuple) = self.virtual_tuple(operand) else { return self.define_physical(operand, bank) };
        self.define_virtual(tuple, bank);
        tuple
    }

    #[inline(always)]
    fn define_virtual(&mut self, tuple: Tuple, bank: Bank) {
        for name in tuple.range() {
            let (start, value) = (self.position(), Value(self.claims.0.len() as u32));
            self.program.values.0.push(ValueInfo { bank, block: self.block, start, end: start, ..ValueInfo::BLANK });
            self.claims.0.push(Claim { until: self.wide_until[name], tuple });
            self.program.names[name] = value;
        }
    }

    fn define_physical(&mut self, operand: Operand, bank: Bank) -> Tuple {
        let tuple = Tuple { first: self.program.names.len() as u32, dwords: operand.dwords() };
        for dword in 0..tuple.dwords {
            let value = self.new_value(bank);
            self.name(operand, dword, value);
            self.program.names.push(value);
        }
        tuple
    }

    /// Makes a tuple the home of those of its values that have none, if it is ever read wide.
    fn settle(&mut self, tuple: Tuple) {
        if self.wide_until[tuple.range()].iter().all(|&until| until == 0) {
            return;
        }
        for (offset, &value) in self.program.names[tuple.range()].iter().enumerate() {
            let info = &mut self.program.values[value];
            if value.is_defined() && info.home.dwords == 0 {
                (info.home, info.offset) = (tuple, offset as u8);
            }
        }
    }

    /// The values that a register operand reads.
    #[inline]
    fn read(&mut self, operand: Operand) -> Result<Tuple> {
        match self.virtual_tuple(operand) {
            Some(tuple) if self.program.names[tuple.first as usize] != UNNAMED => Ok(tuple),
            _ => self.read_unnamed(operand),
        }
    }

    fn read_unnamed(&mut self, operand: Operand) -> Result<Tuple> {
        let Operand::Physical { first, dwords } = operand else {
            return Err(Error::new(Default::default(), "a virtual register is read before it is defined"));
        };
        let tuple = Tuple { first: self.program.names.len() as u32, dwords };
        for cell in cells(first, dwords) {
            let value = self.read_physical(cell)?;
            self.program.names.push(value);
        }
        Ok(tuple)
    }

    fn read_physical(&mut self, register: Physical) -> Result<Value> {
        match self.physical.iter().find(|entry| entry.0 == register) {
            Some(&(_, value, block)) if block.is_none_or(|block| block == self.block) => Ok(value),
            Some(_) => {
                Err(Error::new(Default::default(), "a physical register is read in another block than writes it"))
            }
            None => {
                let value = self.new_value(register.bank());
                self.program.values[value] = ValueInfo { bank: register.bank(), ..ValueInfo::BLANK };
                self.program.incoming.push((value, register));
                self.physical.push((register, value, None));
                Ok(value)
            }
        }
    }

    /// What an operand of a copy, a tuple or a phi reads. A constant fills `dwords`.
    #[inline]
    fn part(&mut self, operand: Operand, dwords: u8) -> Result<Part> {
        let values = if self.is_allocated(operand) { Some(self.read(operand)?) } else { None };
        if let (None, Operand::Physical { first, .. }) = (values, operand) {
            self.program.reads_scratch_descriptor |= is_scratch_descriptor(first);
        }
        Ok(Part { operand, values, dwords: if operand.is_register() { operand.dwords() } else { dwords } })
    }

    #[inline]
    fn source(&self, part: Part, dword: u8) -> Source {
        match (part.values, part.operand) {
            (Some(values), _) => Source::Value(self.program.names[values.first as usize + usize::from(dword)]),
            (None, Operand::Physical { first, .. }) => Source::Register(first.plus(dword.into())),
            (None, constant) => Source::Constant(constant.constant_dword(dword).unwrap_or(0)),
        }
    }

    /// A copy is a tuple of one part.
    fn lower_tuple(&mut self, result: Operand, parts: &[Operand]) -> Result<()> {
        let bank = self.function.bank_of(result).unwrap_or(Bank::Scalar);
        let (tuple, mut dword) = (self.virtual_tuple(result), 0);
        for &part in parts {
            let whole = self.virtual_tuple(part).unwrap_or_default();
            let part = self.part(part, if parts.len() == 1 { result.dwords() } else { 1 })?;
            for index in 0..part.dwords {
                let source = self.source(part, index);
                let until = tuple.map_or(0, |tuple| self.wide_until[tuple.first as usize + usize::from(dword)]);
                let value = match source {
                    Source::Value(value) if !value.is_defined() => value,
                    Source::Value(value) if self.program.values[value].bank == bank => {
                        let claim = self.claims[value];
                        let is_free = until == 0 || parts.len() == 1 || claim.until <= self.number;
                        if is_free || claim.tuple == whole && claim.until != 0 {
                            value
                        } else {
                            self.copy(bank, source)
                        }
                    }
                    Source::Constant(bits) => self.constant(bank, bits, until != 0),
                    _ => self.copy(bank, source),
                };
                if let Some(tuple) = tuple.filter(|_| until != 0 && value.is_defined()) {
                    self.claims[value] = Claim { until: until.max(self.claims[value].until), tuple };
                    let info = &mut self.program.values[value];
                    if info.home == whole {
                        info.home = Tuple::default();
                    }
                }
                self.name(result, dword, value);
                dword += 1;
            }
        }
        tuple.into_iter().for_each(|tuple| self.settle(tuple));
        Ok(())
    }

    fn constant(&mut self, bank: Bank, bits: i32, in_tuple: bool) -> Value {
        let is_at_hand = |&&(value, made): &&(Value, u32)| {
            let (info, until) = (&self.program.values[value], self.claims[value].until);
            let is_near = made.max(until) + CONSTANT_REACH >= self.number;
            info.constant == Some(bits) && info.bank == bank && is_near && (!in_tuple || until <= self.number)
        };
        // An SGPR pair is filled with one move, wherever it is.
        if let Some(&(value, _)) = self.constants.iter().rev().find(is_at_hand).filter(|_| bank == Bank::Vector) {
            return value;
        }
        let value = self.copy(bank, Source::Constant(bits));
        if self.constants.len() == RECENT_CONSTANTS {
            self.constants.remove(0);
        }
        self.constants.push((value, self.number));
        value
    }

    /// An inline constant is as cheap to make as to copy, and needs no register meanwhile.
    fn copy(&mut self, bank: Bank, mut source: Source) -> Value {
        let constant = self.constant_of(source);
        if let Some(bits) = constant.filter(|&bits| is_inline_constant(bits as u64, Type::I32, self.function.target)) {
            source = Source::Constant(bits);
        }
        let (slots, copy) = (self.program.slots.len(), self.new_value(bank));
        self.program.values[copy].constant = constant;
        if let Source::Value(value) = source {
            let values = self.alone(value);
            self.push_slot(values, self.program.values[value].bank, Role::Read, None, None);
        }
        let (reads, values) = (self.program.slots.len() - slots, self.alone(copy));
        self.push_slot(values, bank, Role::Write, None, None);
        self.push_step(Kind::Copy(source), slots, reads);
        copy
    }

    fn constant_of(&self, source: Source) -> Option<i32> {
        match source {
            Source::Value(value) => self.program.values[value].constant,
            Source::Constant(bits) => Some(bits),
            Source::Register(_) => None,
        }
    }

    #[inline]
    fn push_slot(&mut self, values: Tuple, bank: Bank, role: Role, operand: Option<u8>, fixed: Option<Physical>) {
        if let Some(first) = fixed {
            self.program.named.insert_all(first, values.dwords);
            for (&value, register) in self.program.names[values.range()].iter().zip(cells(first, values.dwords)) {
                self.program.values[value].fixed.get_or_insert(register);
            }
        }
        self.program.slots.push(Slot { values, bank, role, operand, fixed, dying: 0 });
    }

    fn connect_phis(&mut self, block: BlockId) -> Result<()> {
        let (first, phis) = (self.program.inputs.len(), indices(&self.program.blocks[block.index()].phis));
        self.program.blocks[block.index()].inputs = first as u32;
        let rows = self.program.graph.predecessors(block).len();
        self.program.inputs.resize(first + rows * phis.len(), Source::UNDEFINED);
        let mut column = 0;
        for phi in self.function.blocks[block.index()].phis() {
            let dwords = phi.operands[0].dwords();
            for (input, from) in phi.incoming() {
                let predecessors = self.program.graph.predecessors(block);
                let row = match *predecessors {
                    [first, _] => usize::from(first < from),
                    _ => self.program.rank(from, block),
                };
                if predecessors.get(row) != Some(&from) {
                    continue;
                }
                let part = self.part(input, dwords)?;
                for dword in 0..part.dwords {
                    let (source, dword) = (self.source(part, dword), usize::from(dword));
                    let source = self.constant_of(source).map_or(source, Source::Constant);
                    self.program.inputs[first + row * phis.len() + column + dword] = source;
                    if let Source::Value(value) = source {
                        let heir = &mut self.program.values[value].heir;
                        if !heir.is_defined() || from >= block {
                            *heir = self.program.phis[phis.start + column + dword];
                        }
                    }
                }
            }
            column += usize::from(dwords);
        }
        Ok(())
    }
}

/// Whether a callable function finds its stack through this register.
pub fn is_stack_register(register: Physical) -> bool {
    register < Physical::sgpr(4) || register == Physical::STACK_POINTER
}

#[inline]
pub fn is_scratch_descriptor(register: Physical) -> bool {
    (Physical::SCRATCH_DESCRIPTOR..Physical::SCRATCH_DESCRIPTOR.plus(4)).contains(&register)
}
