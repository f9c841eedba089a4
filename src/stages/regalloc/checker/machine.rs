//! Registers, lanes and scratch that hold symbols, and what instructions do to them.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::symbols::{Effect, Site, Symbol};
use crate::forms::mir::{Function, Instruction, Operand};
use crate::stages::regalloc::set::{RegisterSet, cells};
use crate::target::{Field, Opcode, Physical, RegisterClass, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cell {
    Register(Physical),
    Lane(Physical, i32),
    /// In bytes of the whole wave, from the frame's base.
    Scratch(i32),
}

impl Cell {
    fn is_per_lane(self) -> bool {
        matches!(self, Self::Scratch(_)) || matches!(self, Self::Register(register) if register.bank().is_per_lane())
    }
}

/// The symbols that a cell's contents are equal to, in order.
type Contents = SmallVec<[Symbol; 2]>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    cells: HashMap<Cell, Contents>,
    /// The phis that are undefined on every path here. Any cell will do for them.
    undefined: BTreeSet<Symbol>,
    /// The VGPRs that have cells for their lanes.
    divided: RegisterSet,
}

impl State {
    pub fn holding(contents: &[(Physical, Symbol)]) -> Self {
        let mut state = Self::default();
        for &(register, symbol) in contents {
            state.cells.entry(Cell::Register(register)).or_default().push(symbol);
        }
        state
    }

    fn holds(&self, cell: Cell, symbol: Symbol) -> bool {
        self.cells.get(&cell).is_some_and(|contents| contents.contains(&symbol)) || self.is_undefined(symbol)
    }

    fn is_undefined(&self, symbol: Symbol) -> bool {
        symbol == Symbol::Undefined || self.undefined.contains(&symbol)
    }

    fn set(&mut self, cell: Cell, mut contents: Contents) {
        match cell {
            Cell::Register(vgpr) if self.divided.contains(vgpr) => {
                self.cells.retain(|cell, _| !matches!(*cell, Cell::Lane(other, _) if other == vgpr));
                self.divided.remove(vgpr);
            }
            Cell::Lane(vgpr, _) => {
                self.cells.remove(&Cell::Register(vgpr));
                self.divided.insert(vgpr);
            }
            _ => {}
        }
        contents.sort_unstable();
        contents.dedup();
        if contents.is_empty() {
            self.cells.remove(&cell)
        } else {
            self.cells.insert(cell, contents)
        };
    }

    pub fn lose(&mut self, registers: RegisterSet) {
        registers.iter().for_each(|register| self.set(Cell::Register(register), Contents::new()));
    }

    /// What holds on both paths.
    pub fn meet(self, other: Self) -> Self {
        let undefined = self.undefined.intersection(&other.undefined).copied().collect();
        let mut met = Self { undefined, ..Self::default() };
        for (first, second) in [(&self, &other), (&other, &self)] {
            for (&cell, contents) in &first.cells {
                let mut common = met.cells.remove(&cell).unwrap_or_default();
                common.extend(contents.iter().copied().filter(|&symbol| second.holds(cell, symbol)));
                common.sort_unstable();
                common.dedup();
                if !common.is_empty() {
                    met.cells.insert(cell, common);
                }
            }
        }
        Self { divided: self.divided | other.divided, ..met }
    }

    /// This state for the wave, and the other's for each lane.
    pub fn with_lanes_of(&self, other: &Self) -> Self {
        let shared = self.cells.iter().filter(|(cell, _)| !cell.is_per_lane());
        let cells = shared.chain(other.cells.iter().filter(|(cell, _)| cell.is_per_lane()));
        let cells = cells.map(|(&cell, contents)| (cell, contents.clone())).collect();
        Self { cells, undefined: other.undefined.clone(), divided: self.divided }
    }

    /// Whatever holds a phi's input now holds the phi.
    pub fn define_phis(&mut self, links: &[(Symbol, Symbol)]) {
        if links.is_empty() {
            return;
        }
        let (mut readers, mut is_undefined) = (HashMap::<Symbol, Contents>::new(), HashMap::new());
        for &(phi, input) in links {
            readers.entry(input).or_default().push(phi);
            is_undefined.insert(phi, self.is_undefined(input));
        }
        self.cells.retain(|_, contents| {
            let phis: Contents = contents.iter().filter_map(|symbol| readers.get(symbol)).flatten().copied().collect();
            contents.retain(|symbol| !is_undefined.contains_key(symbol));
            contents.extend(phis);
            contents.sort_unstable();
            !contents.is_empty()
        });
        for (phi, is_undefined) in is_undefined {
            if is_undefined {
                self.undefined.insert(phi)
            } else {
                self.undefined.remove(&phi)
            };
        }
    }

    /// Runs an instruction that the function had before allocation. A fault is described, and has no other effect.
    pub fn run_kept(&mut self, effect: &Effect, instruction: &Instruction, target: Target) -> Result<(), String> {
        let operands = &instruction.operands;
        let cell = |site: Site| match site {
            Site::Operand { position, dword } => cell_of(operands[position], dword),
            Site::Register(register) => Cell::Register(register),
        };
        let stale = effect.reads.iter().find(|&&(site, symbol)| !self.holds(cell(site), symbol)).copied();
        let found = stale.and_then(|(site, _)| self.cells.get(&cell(site)).cloned()).unwrap_or_default();
        for &(site, symbol) in &effect.writes {
            self.set(cell(site), smallvec![symbol]);
        }
        if let Some((site, symbol)) = stale {
            return Err(format!("does not find {symbol:?} in {site:?}, which holds {found:?}"));
        }
        let is_misplaced = |operand: &Operand| match *operand {
            Operand::Physical { first, dwords } => {
                first.0 % target.alignment(RegisterClass::new(first.bank(), dwords)) != 0
            }
            _ => operand.is_register(),
        };
        let is_tied = |result: usize, position: usize| effect.ties.contains(&(result, position));
        let is_read = |position: usize| {
            let defined = effect.reads.iter().filter(|read| read.1 != Symbol::Undefined);
            let untied = defined
                .filter(|read| !matches!(read.0, Site::Operand { position: other, .. } if is_tied(position, other)));
            let written = || (0..operands[position].dwords()).map(|dword| cell_of(operands[position], dword));
            untied.into_iter().any(|read| written().any(|it| it == cell(read.0)))
        };
        let overlaps = |&(result, position): &(usize, usize)| {
            let is_defined = |&(site, symbol): &(Site, Symbol)| {
                matches!(site, Site::Operand { position: other, .. } if other == position)
                    && !self.is_undefined(symbol)
                    && (0..operands[result].dwords()).any(|dword| cell_of(operands[result], dword) == cell(site))
            };
            effect.reads.iter().any(is_defined)
        };
        let is_untied =
            |&(result, position): &(usize, usize)| cell_of(operands[result], 0) != cell_of(operands[position], 0);
        match () {
            () if operands.iter().any(is_misplaced) && !instruction.info().is_terminator() => {
                Err("has an operand that is no aligned tuple".into())
            }
            () if effect.ties.iter().any(is_untied) => Err("has tied operands in different registers".into()),
            () if effect.early.iter().any(|&position| is_read(position)) => Err("overwrites an operand early".into()),
            () if effect.apart.iter().any(overlaps) => Err("writes a lane mask over an SGPR that it reads".into()),
            () => Ok(()),
        }
    }

    fn value(&self, operand: Operand, dword: u8) -> Contents {
        match operand.constant_dword(dword) {
            Some(bits) => smallvec![Symbol::Constant(bits)],
            None => self.cells.get(&cell_of(operand, dword)).cloned().unwrap_or_default(),
        }
    }

    fn swap(&mut self, first: Operand, second: Operand) {
        let was_first = self.value(first, 0);
        let was_second = self.value(second, 0);
        self.set(cell_of(first, 0), was_second);
        self.set(cell_of(second, 0), was_first);
    }

    /// Runs the first of some instructions, which the allocator has inserted. Gives how many it has dealt with.
    pub fn run_inserted(&mut self, instructions: &[Instruction], function: &Function) -> Result<usize, String> {
        let instruction = &instructions[0];
        let scc = Operand::Physical { first: Physical::SCC, dwords: 1 };
        let dst = || cell_of(instruction.dst(), 0);
        let src0 = || cell_of(instruction.src0(), 0);
        let lane = |vgpr: Operand, lane: Operand| match (vgpr, lane) {
            (Operand::Physical { first, .. }, Operand::Immediate(lane)) => Ok(Cell::Lane(first, lane)),
            _ => Err("names no lane"),
        };
        let (to, from) = match instruction.opcode {
            Opcode::S_BRANCH => return Ok(1),
            Opcode::S_MOV_B32
            | Opcode::S_MOV_B64
            | Opcode::V_MOV_B32
            | Opcode::V_READFIRSTLANE_B32
            | Opcode::V_ACCVGPR_READ_B32
            | Opcode::V_ACCVGPR_WRITE_B32
            | Opcode::V_ACCVGPR_MOV_B32 => {
                for dword in 0..instruction.dst().dwords() {
                    self.set(cell_of(instruction.dst(), dword), self.value(instruction.src0(), dword));
                }
                return Ok(1);
            }
            Opcode::V_SWAP_B32 => {
                self.swap(instruction.dst(), instruction.src0());
                return Ok(1);
            }
            Opcode::V_XOR_B32 => {
                let first = instruction.src0();
                let second = instruction.src1();
                let is_xor = |(it, result): (&Instruction, Operand)| {
                    it.opcode == Opcode::V_XOR_B32 && it.operands[..] == [result, first, second]
                };
                if first == second
                    || instructions.iter().zip([first, second, first]).filter(|&it| is_xor(it)).count() != 3
                {
                    return Err("is no part of a swap".into());
                }
                self.swap(first, second);
                return Ok(3);
            }
            Opcode::S_ADD_I32 => {
                self.set(cell_of(scc, 0), Contents::new());
                self.set(dst(), self.value(instruction.src1(), 0));
                return Ok(1);
            }
            Opcode::S_CSELECT_B32 => (dst(), cell_of(scc, 0)),
            Opcode::S_CMP_LG_U32 => (cell_of(scc, 0), src0()),
            Opcode::V_WRITELANE_B32 => (lane(instruction.dst(), instruction.src1())?, src0()),
            Opcode::V_READLANE_B32 => (dst(), lane(instruction.src0(), instruction.src1())?),
            Opcode::BUFFER_STORE_DWORD_OFFSET | Opcode::SCRATCH_STORE_DWORD_ST | Opcode::SCRATCH_STORE_DWORD_SADDR => {
                (self.scratch_cell(instruction, function)?, cell_of(instruction.data(), 0))
            }
            Opcode::BUFFER_LOAD_DWORD_OFFSET | Opcode::SCRATCH_LOAD_DWORD_ST | Opcode::SCRATCH_LOAD_DWORD_SADDR => {
                (dst(), self.scratch_cell(instruction, function)?)
            }
            _ => return Err("is no move".into()),
        };
        self.set(to, self.cells.get(&from).cloned().unwrap_or_default());
        Ok(1)
    }

    fn scratch_cell(&self, instruction: &Instruction, function: &Function) -> Result<Cell, String> {
        let operand = |field| instruction.get(field).unwrap_or(Operand::Immediate(0));
        let mut descriptor = cells(Physical::SCRATCH_DESCRIPTOR, 4).zip(0..);
        if let Some(named) = instruction.get(Field::Descriptor)
            && !descriptor.all(|(word, dword)| self.holds(cell_of(named, dword), Symbol::Own(word)))
        {
            return Err("does not find the scratch descriptor".into());
        }
        let base = self.value(instruction.get(Field::Base).unwrap_or(operand(Field::ScalarOffset)), 0).iter().find_map(
            |&symbol| match symbol {
                Symbol::Constant(bits) => Some(bits),
                _ => (symbol == Symbol::Own(Physical::STACK_POINTER)).then_some(0),
            },
        );
        let offset = operand(Field::Offset).immediate().unwrap_or(0) * function.target.stack_scale() as i32;
        base.map(|base| Cell::Scratch(base.wrapping_add(offset))).ok_or("has an unknown offset".into())
    }
}

fn cell_of(operand: Operand, dword: u8) -> Cell {
    let first = if let Operand::Physical { first, .. } = operand { first } else { Physical::NULL };
    Cell::Register(first.plus(dword.into()))
}
