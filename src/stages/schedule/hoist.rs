//! Moves each load up, with the arithmetic of its address, until it meets the load before it.
//!
//! It stops earlier at a store that may alias, at whatever its address cannot do without, and where its result would
//! take a register too many. Scalar loads pass vector ones, since one wait serves a whole group of them.

use std::cell::LazyCell;

use smallvec::SmallVec;

use super::units::{Kind, Unit, conflicts};
use crate::cfg::BlockId;
use crate::diagnostic::Remarks;
use crate::forms::mir::alias::Footprint;
use crate::forms::mir::{Function, Instruction, Operand, Virtual};
use crate::target::Bank;

/// How many units a load may pass, and how many it may take along.
const FURTHEST: usize = 64;
const MOST_CARRIED: usize = 8;

pub struct Hoister<'a> {
    function: &'a Function,
    /// The registers of each bank that may be live.
    budget: [u32; 2],
    /// For each virtual register, the number of the last load that needed it.
    needed_by: Vec<u32>,
    loads: u32,
}

impl<'a> Hoister<'a> {
    pub fn new(function: &'a Function, budget: [u32; 2]) -> Self {
        Self { function, budget, needed_by: vec![0; function.registers.len()], loads: 0 }
    }

    pub fn hoist(&mut self, block: BlockId, order: &mut [Unit], remarks: &mut Remarks) {
        for place in 1..order.len() {
            if order[place].is_load() {
                self.hoist_load(block, &mut order[..=place], remarks);
            }
        }
    }

    fn need(&mut self, instructions: &[Instruction]) {
        let operands = instructions.iter().flat_map(|instruction| instruction.uses());
        operands
            .filter_map(|operand| operand.virtual_register())
            .for_each(|it| self.needed_by[it.index()] = self.loads);
    }

    /// The load is the last unit.
    fn hoist_load(&mut self, block: BlockId, order: &mut [Unit], remarks: &mut Remarks) {
        let (function, last) = (self.function, order.len() - 1);
        let (instructions, load) = (&function.blocks[block.index()].instructions, order[last]);
        let footprint = LazyCell::new(|| load.footprint(function, block));
        let location = instructions[load.first as usize].location;
        self.loads += 1;
        self.need(&instructions[load.range()]);
        let mut added = [0; Bank::COUNT];
        for register in results(&instructions[load.range()]) {
            let class = function.registers[register.index()].class;
            added[class.bank as usize] += u16::from(class.dwords);
        }
        let (mut carried, mut destination) = (SmallVec::<[usize; MOST_CARRIED]>::new(), last);
        for place in (last.saturating_sub(FURTHEST)..last).rev() {
            let unit = &order[place];
            let is_read =
                |result: &Operand| result.virtual_register().is_some_and(|it| self.needed_by[it.index()] == self.loads);
            let is_needed = instructions[unit.range()].iter().any(|it| it.definitions().iter().any(is_read));
            if is_needed && unit.kind == Kind::Arithmetic && carried.len() < MOST_CARRIED {
                carried.push(place);
                self.need(&instructions[unit.range()]);
                continue;
            }
            if is_needed || unit.kind == Kind::Barrier || unit.is_load() && unit.kind <= load.kind {
                break;
            }
            let cause = instructions[unit.first as usize].location;
            if unit.kind >= Kind::Store
                && !(*footprint).as_ref().is_some_and(Footprint::is_invariant)
                && conflicts((*footprint).as_ref(), unit.footprint(function, block).as_ref())
            {
                remarks.missed("schedule", location, cause, || "a load stays behind what may write its memory".into());
                break;
            }
            let is_over = |bank: Bank| {
                added[bank as usize] > 0
                    && u32::from(unit.peak[bank as usize]) + u32::from(added[bank as usize])
                        > self.budget[bank as usize]
            };
            if [Bank::Scalar, Bank::Vector].into_iter().any(is_over) {
                remarks.missed("schedule", location, cause, || {
                    "a load goes no higher, since its result would need more registers".into()
                });
                break;
            }
            destination = place;
        }
        let mut next = destination;
        for place in carried.into_iter().rev().filter(|&place| place > destination).chain([last]) {
            order[next..=place].rotate_right(1);
            next += 1;
        }
        for unit in &mut order[next..] {
            unit.peak = [0, 1].map(|bank| unit.peak[bank].saturating_add(added[bank]));
        }
    }
}

fn results(instructions: &[Instruction]) -> impl Iterator<Item = Virtual> {
    instructions.iter().flat_map(|instruction| instruction.definitions()).filter_map(|result| result.virtual_register())
}
