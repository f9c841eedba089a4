//! Puts independent arithmetic between an instruction and the reader of its result, on GPUs where the code has to say
//! how long that reader waits.
//!
//! ```text
//! %1 = V_RCP_F32 %a           %1 = V_RCP_F32 %a
//! %2 = V_MUL_F32 %1, %x       %3 = V_RCP_F32 %b
//! %3 = V_RCP_F32 %b           %2 = V_MUL_F32 %1, %x
//! %4 = V_MUL_F32 %3, %y       %4 = V_MUL_F32 %3, %y
//! ```

use super::units::{Kind, Unit};
use crate::cfg::BlockId;
use crate::diagnostic::Remarks;
use crate::forms::mir::{Function, Instruction, Virtual};
use crate::target::hazards::Roles;
use crate::target::{Bank, Format};

/// How many units after one that would wait are looked at.
const FURTHEST: usize = 48;
/// After so many vector instructions, a result is there. The reader of a load stays where it is.
const VECTOR_LATENCY: u32 = 4;
const TRANSCENDENTAL_LATENCY: u32 = 7;
const LOAD_LATENCY: u32 = 1 << 16;
/// With the place of its unit, it stands for the time of a result that is not placed yet.
const UNPLACED: u32 = 1 << 31;

pub struct Interleaver<'a> {
    function: &'a Function,
    /// By bank, the most registers that may be live.
    budget: [u32; 2],
    /// By register: when it is there, and how many of its reads are not placed.
    times: Vec<u32>,
    reads: Vec<u32>,
    /// How many vector instructions are placed, with the waits between them.
    now: u32,
}

fn sources(code: &[Instruction]) -> impl Iterator<Item = Virtual> {
    code.iter().flat_map(Instruction::uses).filter_map(|source| source.virtual_register())
}

fn results(code: &[Instruction]) -> impl Iterator<Item = Virtual> {
    code.iter().flat_map(Instruction::definitions).filter_map(|result| result.virtual_register())
}

impl<'a> Interleaver<'a> {
    pub fn new(function: &'a Function, budget: [u32; 2]) -> Self {
        let mut reads = vec![0; function.registers.len()];
        function.blocks.iter().flat_map(|block| sources(&block.instructions)).for_each(|it| reads[it.index()] += 1);
        Self { function, budget, times: vec![0; reads.len()], reads, now: 0 }
    }

    pub fn interleave(&mut self, block: BlockId, order: &mut [Unit], remarks: &mut Remarks) {
        let instructions = &self.function.blocks[block.index()].instructions;
        let code = |unit: &Unit| &instructions[unit.range()];
        for unit in order.iter() {
            results(code(unit)).for_each(|result| self.times[result.index()] = UNPLACED | unit.first);
        }
        let mut moved = 0;
        for place in 0..order.len() {
            let first = &order[place];
            let waits = first.kind == Kind::Arithmetic && self.start(first, code(first)) > self.now;
            if waits && let Some((found, added)) = self.filler(&order[place..], instructions) {
                let passed = &mut order[place..=place + found];
                passed.rotate_right(1);
                passed[0].peak = passed[1].peak;
                passed
                    .iter_mut()
                    .for_each(|unit| unit.peak = [0, 1].map(|bank| unit.peak[bank].saturating_add_signed(added[bank])));
                moved += 1;
            }
            self.place(&order[place], code(&order[place]));
        }
        results(instructions).for_each(|result| self.times[result.index()] = 0);
        self.now = 0;
        if moved > 0 {
            remarks.taken("schedule", instructions[0].location, || {
                format!("moved {} up, to run while results are computed", tablegen_lite::count(moved, "instruction"))
            });
        }
    }

    /// When all its sources are there.
    fn start(&self, unit: &Unit, code: &[Instruction]) -> u32 {
        let times = sources(code).map(|source| self.times[source.index()]);
        times.filter(|&time| time != UNPLACED | unit.first).max().unwrap_or(0)
    }

    /// The first unit that can run now and fits, with the registers of each bank that it adds.
    fn filler(&self, units: &[Unit], instructions: &[Instruction]) -> Option<(usize, [i16; 2])> {
        let mut peak = [0; 2];
        for (index, unit) in units.iter().enumerate().take(FURTHEST).take_while(|(_, it)| it.kind != Kind::Barrier) {
            let code = &instructions[unit.range()];
            if unit.kind == Kind::Arithmetic && self.start(unit, code) <= self.now {
                let added = self.added(code);
                if (0..2)
                    .all(|bank| added[bank] <= 0 || u32::from(peak[bank]) + added[bank] as u32 <= self.budget[bank])
                {
                    return Some((index, added));
                }
            }
            peak = [0, 1].map(|bank| unit.peak[bank].max(peak[bank]));
        }
        None
    }

    fn added(&self, code: &[Instruction]) -> [i16; 2] {
        let mut added = [0; 2];
        let last_read = sources(code).filter(|source| self.reads[source.index()] == 1).map(|source| (source, -1));
        for (register, sign) in results(code).map(|result| (result, 1)).chain(last_read) {
            let class = self.function.registers[register.index()].class;
            added[usize::from(class.bank != Bank::Scalar)] += sign * i16::from(class.dwords);
        }
        added
    }

    fn place(&mut self, unit: &Unit, code: &[Instruction]) {
        // A phi may read what the block has yet to compute.
        let start = Some(self.start(unit, code)).filter(|time| time & UNPLACED == 0).unwrap_or(0);
        let is_vector = |it: &&Instruction| it.info().format.is_vector_alu();
        let issued = code.iter().filter(is_vector).count() as u32;
        if start > self.now + TRANSCENDENTAL_LATENCY {
            // It waits for a load, which is then there for the other readers too.
            sources(code).for_each(|source| self.times[source.index()] = 0);
        } else if issued > 0 && start > self.now {
            // A wait for a transcendental is one for all results.
            self.now = if start > self.now + VECTOR_LATENCY { self.now + TRANSCENDENTAL_LATENCY } else { start };
        }
        let ready = match code[code.len() - 1].info() {
            _ if unit.kind != Kind::Arithmetic => self.now + LOAD_LATENCY,
            info if info.roles.contains(Roles::TRANSCENDENTAL) => self.now + TRANSCENDENTAL_LATENCY,
            info if info.format == Format::Pseudo && start <= self.now + TRANSCENDENTAL_LATENCY => start,
            _ if issued > 0 => self.now + VECTOR_LATENCY,
            _ => 0,
        };
        self.now += issued;
        let is_head = unit.kind == Kind::Barrier;
        results(code).for_each(|result| self.times[result.index()] = if is_head { 0 } else { ready.min(UNPLACED - 1) });
        sources(code).for_each(|source| self.reads[source.index()] = self.reads[source.index()].saturating_sub(1));
    }
}
