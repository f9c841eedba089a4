//! Picks the registers of phis, and has their inputs computed there.

use smallvec::SmallVec;

use super::Sweep;
use crate::cfg::BlockId;
use crate::stages::regalloc::program::{DwordValue, Source};
use crate::stages::regalloc::set::RegisterSet;
use crate::target::Physical;

impl Sweep<'_> {
    /// `earlier` are the predecessors that the sweep has passed.
    pub(super) fn place_phis(&mut self, block: BlockId, earlier: &[BlockId]) {
        let program = self.allocator.program;
        let phis = program.phis(block);
        let first_sources = &program.inputs[program.row(block, 0)];
        let is_read = |phi: DwordValue| program.values[phi].end > program.values[phi].start;
        let mut known = None;
        let overwritten = self.overwritten_on_edge(earlier[0], block);
        let mut protected = |this: &Self| *known.get_or_insert_with(|| this.protected(earlier[0], block) | overwritten);
        // A phi takes the register of an input, unless that would scatter its tuple.
        for rank in 0..earlier.len().min(2) {
            for ((&phi, &first_source), input) in phis.iter().zip(first_sources).zip(program.row(block, rank)) {
                if let Some(register) = self.input_registers[input]
                    && self.allocator.register(phi).is_none()
                    && is_read(phi)
                    && register.bank() == program.values[phi].bank
                    && self.allocator.free.contains(register)
                    && (rank == 0 && !overwritten.contains(register)
                        || first_source == Source::UNDEFINED
                        || !protected(self).contains(register))
                {
                    self.allocator.put(phi, register);
                }
            }
        }
        for &phi in phis.iter().filter(|&&phi| program.values[phi].home.dwords > 0) {
            if self.allocator.register(phi).is_some_and(|register| !self.allocator.is_at_home(phi, register)) {
                self.allocator.release(phi);
            }
        }
        for (&phi, &source) in phis.iter().zip(first_sources).filter(|(phi, _)| is_read(**phi)) {
            let register = self.allocator.register(phi).or_else(|| {
                let protected = if source == Source::UNDEFINED { RegisterSet::EMPTY } else { protected(self) };
                let allocator = &mut self.allocator;
                let bank = program.values[phi].bank;
                let vacant = (allocator.free & allocator.limits.allowed) - protected;
                allocator.raise_ceiling(bank, vacant.of_bank(bank).next()?.number() + 1);
                let register = allocator.choose(&[phi], bank, &vacant, None)?;
                allocator.put(phi, register);
                Some(register)
            });
            let assigned = &mut self.allocator.out.values[phi];
            assigned.hint = register;
            assigned.defined_in = register;
            match register {
                Some(register) => self.allocator.propagate_hint(phi, register),
                None => assigned.spilled = true,
            }
        }
    }

    /// Asks for the inputs on an edge still to come to be computed in the registers that their phis have as hints.
    pub(super) fn hint_inputs(&mut self, block: BlockId, rank: usize) {
        let program = self.allocator.program;
        let allocator = &mut self.allocator;
        for (&phi, &source) in program.phis(block).iter().zip(&program.inputs[program.row(block, rank)]) {
            if let (Source::Value(value), Some(register)) = (source, allocator.out.values[phi].hint)
                && program.values[value].start > allocator.now
                && program.values[value].bank == register.bank()
            {
                allocator.set_hint(value, register);
            }
        }
    }

    /// Foresees where a join's phis will be, so that the blocks before it compute their inputs there.
    pub(super) fn hint_phis(&mut self, block: BlockId, join: BlockId) {
        let program = self.allocator.program;
        let mut vacant = RegisterSet::ALL - self.surviving(block, program.edge(block, join));
        let mut unhinted: SmallVec<[DwordValue; 8]> = SmallVec::new();
        for (&phi, input) in program.phis(join).iter().zip(program.row(join, 0)) {
            let suits = |&it: &Physical| vacant.contains(it) && it.bank() == program.values[phi].bank;
            match self.input_registers[input].filter(suits) {
                Some(register) => {
                    vacant.remove(register);
                    self.allocator.out.values[phi].hint = Some(register);
                }
                None if program.inputs[input] == Source::UNDEFINED => {}
                None => unhinted.push(phi),
            }
        }
        if !unhinted.is_empty() {
            vacant = (vacant & self.allocator.limits.allowed) - self.protected(block, join);
        }
        for &phi in &unhinted {
            let register = self.allocator.choose(&[phi], program.values[phi].bank, &vacant, None);
            if let Some(register) = register {
                vacant.remove(register);
            }
            self.allocator.out.values[phi].hint = register;
        }
        self.hint_inputs(join, 1);
    }
}
