//! Counts the registers that an order of a block needs. The counts only guide, so they need not be exact.

use super::units::Unit;
use crate::analysis::liveness::{Exposure, Liveness};
use crate::cfg::BlockId;
use crate::mir::{Function, Operand};
use crate::target::Opcode;

/// The dwords of a virtual register that are live, if the turn is the current one.
#[derive(Clone, Copy, Default)]
struct Live {
    turn: u32,
    dwords: u32,
}

pub struct Meter {
    /// The number of each register's first dword.
    pub numbers: Vec<u32>,
    pub liveness: Liveness,
    /// What phis read at the end of each block, in order of the blocks.
    passed: Vec<(BlockId, Operand)>,
    live: Vec<Live>,
    turn: u32,
}

impl Meter {
    pub fn new(function: &Function) -> Self {
        let (numbers, live) = (function.dword_numbers(), vec![Live::default(); function.registers.len()]);
        let mut meter = Self { numbers, liveness: Liveness::default(), passed: Vec::new(), live, turn: 0 };
        if function.blocks.len() > 1 {
            let inputs = function.blocks.iter().flat_map(|block| block.phis()).flat_map(|phi| phi.incoming());
            meter.passed = inputs.map(|(input, from)| (from, input)).collect();
            meter.passed.sort_unstable_by_key(|passed| passed.0);
            let dwords = meter.numbers[function.registers.len()] as usize;
            meter.liveness = Liveness::new(function, &function.graph(), dwords, &meter.exposures(function));
        }
        meter
    }

    fn passed_range(&self, block: BlockId) -> std::ops::Range<usize> {
        self.passed.partition_point(|passed| passed.0 < block)..self.passed.partition_point(|passed| passed.0 <= block)
    }

    pub fn passed(&self, block: BlockId) -> impl Iterator<Item = Operand> {
        self.passed[self.passed_range(block)].iter().map(|passed| passed.1)
    }

    /// The live dwords of a register, starting from those that outlive the block.
    #[inline]
    fn live(&mut self, block: BlockId, register: usize) -> &mut u32 {
        if self.live[register].turn != self.turn {
            let mut dwords = 0;
            for number in (self.numbers[register]..self.numbers[register + 1]).rev() {
                dwords = dwords << 1 | u32::from(self.liveness.is_live_out(block, number));
            }
            self.live[register] = Live { turn: self.turn, dwords };
        }
        &mut self.live[register].dwords
    }

    #[inline]
    fn revive(&mut self, function: &Function, block: BlockId, operand: Operand, count: &mut [u32; 2]) {
        let Operand::Virtual { register, first, dwords } = operand else { return };
        let (read, live) = (u32::MAX >> (32 - dwords) << first, self.live(block, register.index()));
        if read & !*live != 0 {
            count[function.registers[register.index()].class.bank as usize] += (read & !*live).count_ones();
            *live |= read;
        }
    }

    /// Fills in the pressure of each unit, and gives the highest.
    pub fn measure(&mut self, function: &Function, block: BlockId, order: &mut [Unit]) -> [u32; 2] {
        self.turn += 1;
        let mut count = self.liveness.count_out(block);
        for index in self.passed_range(block) {
            self.revive(function, block, self.passed[index].1, &mut count);
        }
        let (instructions, mut highest) = (&function.blocks[block.index()].instructions, count);
        for unit in order.iter_mut().rev() {
            let mut peak = count;
            for instruction in instructions[unit.range()].iter().rev().filter(|it| it.opcode != Opcode::PHI) {
                let mut during = count;
                for register in instruction.definitions().iter().filter_map(|result| result.virtual_register()) {
                    let class = function.registers[register.index()].class;
                    let dwords = std::mem::take(self.live(block, register.index())).count_ones();
                    count[class.bank as usize] -= dwords;
                    during[class.bank as usize] += u32::from(class.dwords) - dwords;
                }
                instruction.uses().iter().for_each(|&operand| self.revive(function, block, operand, &mut count));
                peak = [0, 1].map(|bank| peak[bank].max(during[bank]).max(count[bank]));
            }
            highest = [0, 1].map(|bank| highest[bank].max(peak[bank]));
            unit.peak = peak.map(|count| count.min(u16::MAX.into()) as u16);
        }
        highest
    }

    fn exposures(&self, function: &Function) -> Vec<Exposure> {
        let (mut homes, mut exposures) = (vec![BlockId::ENTRY; function.registers.len()], Vec::new());
        for (index, block) in function.blocks.iter().enumerate() {
            let read_in = BlockId::new(index);
            let mut expose = |homes: &[BlockId], operand: Operand| {
                if let Operand::Virtual { register, first, dwords } = operand
                    && homes[register.index()] != read_in
                {
                    let (defined_in, bank) = (homes[register.index()], function.registers[register.index()].class.bank);
                    let values = (self.numbers[register.index()] + u32::from(first)..).take(dwords.into());
                    exposures.extend(values.map(|value| Exposure { value, read_in, defined_in, bank }));
                }
            };
            for instruction in &block.instructions {
                if instruction.opcode != Opcode::PHI {
                    instruction.uses().iter().for_each(|&operand| expose(&homes, operand));
                }
                let results = instruction.definitions().iter().filter_map(|result| result.virtual_register());
                results.for_each(|register| homes[register.index()] = read_in);
            }
            self.passed(read_in).for_each(|operand| expose(&homes, operand));
        }
        exposures
    }
}
