//! Builds the [`Program`] of a function, and notes what each value would like.
//!
//! A part of a `REG_SEQUENCE` stays the value that it was, and is computed in place. Only a value that another tuple
//! still needs is copied. A physical register is a name too: `$v0 = COPY %x` makes it stand for `%x`, and whatever
//! reads `$v0` needs that value in that register.

mod operation;

use smallvec::SmallVec;

use super::program::{BlockInfo, Kind, PerValue, Position, Program, Role, Slot, Source, Step, Tuple, Value, ValueInfo};
use super::set::{RegisterSet, cells};
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Result};
use crate::mir::{Function, Instruction, Operand};
use crate::ops::Type;
use crate::target::{Bank, Opcode, Physical, is_inline_constant};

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
        lowering.connect_phis(block)?;
    }
    Ok(lowering.program)
}

impl<'a> Lowering<'a> {
    fn new(function: &'a Function) -> Self {
        let bases = function.dword_numbers();
        let (count, mut instructions) = (bases[function.registers.len()] as usize, 0);
        let mut wide_until = vec![0; count];
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            instructions += 1;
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
        let program = Program {
            graph: function.graph(),
            blocks: Vec::with_capacity(function.blocks.len()),
            steps: Vec::with_capacity(instructions + instructions / 4 + 2 * function.blocks.len()),
            slots: Vec::with_capacity(3 * instructions),
            names: vec![UNNAMED; count],
            values: PerValue(Vec::with_capacity(count + 8)),
            phis: Vec::new(),
            inputs: Vec::new(),
            incoming: Vec::new(),
            named: RegisterSet::EMPTY,
            reads_scratch_descriptor: false,
        };
        let (claims, physical) = (PerValue(Vec::with_capacity(count + 8)), SmallVec::new());
        let block = BlockId::ENTRY;
        let mut lowering = Self {
            function,
            program,
            bases,
            wide_until,
            claims,
            physical,
            constants: SmallVec::new(),
            block,
            origin: 0,
            number: 0,
        };
        lowering.new_value(Bank::Scalar);
        lowering
    }

    fn position(&self) -> Position {
        self.program.steps.len() as Position
    }

    /// A value that the next step defines.
    fn new_value(&mut self, bank: Bank) -> Value {
        let start = self.position();
        self.program.values.0.push(ValueInfo { bank, block: self.block, start, end: start, ..ValueInfo::BLANK });
        self.claims.0.push(Claim::default());
        Value(self.claims.0.len() as u32 - 1)
    }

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
        };
        self.program.steps.push(step);
        self.program.steps.last_mut().expect("a step was pushed")
    }

    fn lower_block(&mut self, block: BlockId) -> Result<()> {
        let instructions = &self.function.blocks[block.index()].instructions;
        (self.block, self.origin) = (block, 0);
        self.constants.clear();
        let (enter, first_phi) = (self.position(), self.program.phis.len());
        let phis = self.function.blocks[block.index()].phis().len();
        for phi in &instructions[..phis] {
            let tuple = self.define(phi.operands[0]);
            self.settle(tuple);
            self.program.phis.extend_from_slice(&self.program.names[tuple.range()]);
        }
        self.number += phis as u32;
        self.push_step(Kind::Nothing, self.program.slots.len(), 0);
        let mut info =
            BlockInfo { enter, body: enter + 1, phis: first_phi..self.program.phis.len(), ..Default::default() };
        let (mut branch, mut is_preamble) = (None, block == BlockId::ENTRY);
        for (index, instruction) in instructions.iter().enumerate().skip(phis) {
            (self.origin, self.number) = (index as u32, self.number + 1);
            if instruction.info().is_terminator() {
                branch.get_or_insert(self.position());
            }
            let before = self.position();
            self.lower_instruction(instruction).map_err(|error| error.or_at(instruction.location))?;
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
        info.without_lanes = self.function.blocks[block.index()].successor_without_lanes();
        (info.leave, info.branch) = (self.position(), branch.unwrap_or(self.position()));
        self.push_step(Kind::Nothing, self.program.slots.len(), 0);
        self.program.blocks.push(info);
        Ok(())
    }

    fn lower_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let is_ours = |operand: &Operand| self.is_allocated(*operand);
        if !instruction.definitions().first().is_some_and(is_ours) {
            return self.lower_operation(instruction);
        }
        let (result, sources) = (instruction.operands[0], instruction.uses());
        match instruction.opcode {
            Opcode::IMPLICIT_DEF => (0..result.dwords()).for_each(|dword| self.name(result, dword, Value::UNDEFINED)),
            Opcode::COPY | Opcode::REG_SEQUENCE => self.lower_tuple(result, sources)?,
            _ if instruction.moved_constant().is_some() => self.lower_tuple(result, sources)?,
            _ if self.lower_plain(instruction)? => {}
            _ => self.lower_operation(instruction)?,
        }
        Ok(())
    }

    /// Whether the operand names registers that hold values.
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

    fn virtual_tuple(&self, operand: Operand) -> Option<Tuple> {
        let Operand::Virtual { register, first, dwords } = operand else { return None };
        Some(Tuple { first: self.bases[register.index()] + u32::from(first), dwords })
    }

    fn new_tuple(&mut self, values: &[Value]) -> Tuple {
        self.program.names.extend_from_slice(values);
        Tuple { first: (self.program.names.len() - values.len()) as u32, dwords: values.len() as u8 }
    }

    /// Makes new values for a result.
    fn define(&mut self, operand: Operand) -> Tuple {
        let bank = self.function.bank_of(operand).unwrap_or(Bank::Scalar);
        let tuple = self.virtual_tuple(operand);
        let tuple = tuple.unwrap_or(Tuple { first: self.program.names.len() as u32, dwords: operand.dwords() });
        for dword in 0..tuple.dwords {
            let value = self.new_value(bank);
            self.name(operand, dword, value);
            match operand {
                Operand::Virtual { .. } => {
                    let until = self.wide_until[tuple.first as usize + usize::from(dword)];
                    self.claims[value] = Claim { until, tuple };
                }
                _ => self.program.names.push(value),
            }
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
        if let Some(tuple) = self.virtual_tuple(operand) {
            if self.program.names[tuple.first as usize] == UNNAMED {
                return Err(Error::new(Default::default(), "a virtual register is read before it is defined"));
            }
            return Ok(tuple);
        }
        let Operand::Physical { first, dwords } = operand else { return Ok(Tuple::default()) };
        let values: Result<SmallVec<[Value; 4]>> = cells(first, dwords).map(|cell| self.read_physical(cell)).collect();
        Ok(self.new_tuple(&values?))
    }

    #[cold]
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

    /// What each dword of an operand of a copy, a tuple or a phi reads. A constant fills `dwords` of them.
    fn sources(&mut self, operand: Operand, dwords: u8) -> Result<SmallVec<[Source; 4]>> {
        Ok(match operand {
            _ if self.is_allocated(operand) => {
                let tuple = self.read(operand)?;
                self.program.members(tuple).iter().map(|&value| Source::Value(value)).collect()
            }
            Operand::Physical { first, dwords } => {
                self.program.reads_scratch_descriptor |= is_scratch_descriptor(first);
                cells(first, dwords).map(Source::Register).collect()
            }
            _ => (0..dwords).map(|dword| Source::Constant(operand.constant_dword(dword).unwrap_or(0))).collect(),
        })
    }

    /// A copy is a tuple of one part.
    fn lower_tuple(&mut self, result: Operand, parts: &[Operand]) -> Result<()> {
        let bank = self.function.bank_of(result).unwrap_or(Bank::Scalar);
        let (tuple, mut dword) = (self.virtual_tuple(result), 0);
        for &part in parts {
            let whole = self.virtual_tuple(part).unwrap_or_default();
            for source in self.sources(part, if parts.len() == 1 { result.dwords() } else { 1 })? {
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
            let values = self.new_tuple(&[value]);
            self.push_slot(values, self.program.values[value].bank, Role::Read, None, None);
        }
        let (reads, values) = (self.program.slots.len() - slots, self.new_tuple(&[copy]));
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
        let (first, phis) = (self.program.inputs.len(), self.program.blocks[block.index()].phis.clone());
        self.program.blocks[block.index()].inputs = first;
        let rows = self.program.graph.predecessors(block).len();
        self.program.inputs.resize(first + rows * phis.len(), Source::Value(Value::UNDEFINED));
        let mut column = 0;
        for phi in self.function.blocks[block.index()].phis() {
            let dwords = phi.operands[0].dwords();
            for (input, from) in phi.incoming() {
                let row = self.program.edge(from, block);
                if self.program.graph.predecessors(block).get(row) != Some(&from) {
                    continue;
                }
                for (dword, source) in self.sources(input, dwords)?.into_iter().enumerate() {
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

pub fn is_scratch_descriptor(register: Physical) -> bool {
    cells(Physical::SCRATCH_DESCRIPTOR, 4).any(|cell| cell == register)
}
