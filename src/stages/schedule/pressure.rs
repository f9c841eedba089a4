//! Counts the registers that an order of a block needs. The counts only guide, so they need not be exact.

use std::ops::{AddAssign, SubAssign};

use super::units::Unit;
use crate::cfg::BlockId;
use crate::forms::mir::liveness::{Exposure, Liveness};
use crate::forms::mir::{Function, Operand};
use crate::target::{Bank, Opcode, RegisterClass};

#[derive(Clone, Copy)]
pub struct Register {
    /// The number of its first dword, among those of all registers.
    pub first: u32,
    pub class: RegisterClass,
    /// Another block reads it than defines it.
    pub is_exposed: bool,
    /// A bit for each dword that is live, if the turn is the current one.
    live: u32,
    turn: u32,
}

impl Register {
    /// Counts the dwords of a mask.
    #[inline]
    fn weigh(&self, mask: u32) -> Count {
        Count::of(self.class.bank, if mask <= 1 { mask } else { many_ones(mask) })
    }
}

/// Keeps the count, which baseline x86 has no instruction for, off the path of single dwords.
#[inline(never)]
fn many_ones(mask: u32) -> u32 {
    mask.count_ones()
}

/// A number of registers for each bank, in one word so that it can stay in a register.
#[derive(Clone, Copy)]
struct Count(u64);

impl Count {
    #[inline]
    fn of(bank: Bank, dwords: u32) -> Self {
        // AGPRs are not counted: they hold only sums, whatever the order.
        Self(u64::from(dwords).unbounded_shl(32 * bank as u32))
    }

    #[inline]
    fn by_bank(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> 32) as u32]
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Count {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

#[inline]
fn higher(one: [u32; 2], other: [u32; 2]) -> [u32; 2] {
    [one[0].max(other[0]), one[1].max(other[1])]
}

/// By bank, the registers that a block needs.
#[derive(Clone, Copy)]
pub struct Pressure {
    pub peak: [u32; 2],
    /// At its two ends, and so in any order.
    pub floor: [u32; 2],
}

pub struct Meter {
    pub registers: Vec<Register>,
    pub dwords: usize,
    pub liveness: Liveness,
    /// What phis read at the end of each block, and where each block's share of that begins.
    passed: Vec<Operand>,
    starts: Vec<u32>,
    turn: u32,
}

impl Meter {
    pub fn new(function: &Function) -> Self {
        let mut dwords = 0;
        let registers = function.registers.iter().map(|info| {
            let first = dwords;
            dwords += u32::from(info.class.dwords);
            Register { first, class: info.class, is_exposed: false, live: 0, turn: 0 }
        });
        let (registers, liveness) = (registers.collect(), Liveness::default());
        let mut meter =
            Self { registers, dwords: dwords as usize, liveness, passed: Vec::new(), starts: Vec::new(), turn: 0 };
        if function.blocks.len() > 1 {
            let exposures = meter.survey(function);
            meter.liveness = Liveness::new(function, &function.graph(), meter.dwords, &exposures);
        }
        meter
    }

    #[inline]
    fn passed_range(&self, block: BlockId) -> std::ops::Range<usize> {
        self.starts.get(block.index()..block.index() + 2).map_or(0..0, |ends| ends[0] as usize..ends[1] as usize)
    }

    pub fn passed(&self, block: BlockId) -> &[Operand] {
        &self.passed[self.passed_range(block)]
    }

    /// A register whose live dwords start as those that outlive the block.
    #[inline(always)]
    fn register(&mut self, block: BlockId, index: usize) -> &mut Register {
        let register = &mut self.registers[index];
        if std::mem::replace(&mut register.turn, self.turn) != self.turn {
            register.live = if register.is_exposed { live_out(&self.liveness, block, register) } else { 0 };
        }
        register
    }

    #[inline(always)]
    fn revive(&mut self, block: BlockId, operand: Operand, count: &mut Count) {
        let Operand::Virtual { register, first, dwords } = operand else { return };
        let (read, register) = (u32::MAX >> (32 - dwords) << first, self.register(block, register.index()));
        if read & !register.live != 0 {
            *count += register.weigh((read & !register.live) >> first);
            register.live |= read;
        }
    }

    /// Fills in the pressure of each unit too.
    pub fn measure(&mut self, function: &Function, block: BlockId, order: &mut [Unit]) -> Pressure {
        self.turn += 1;
        let [sgprs, vgprs, _] = self.liveness.count_out(block).0;
        let mut count = Count::of(Bank::Scalar, sgprs);
        count += Count::of(Bank::Vector, vgprs);
        for index in self.passed_range(block) {
            self.revive(block, self.passed[index], &mut count);
        }
        let (instructions, at_end) = (&function.blocks[block.index()].instructions, count.by_bank());
        let mut highest = at_end;
        for unit in order.iter_mut().rev() {
            let mut peak = count.by_bank();
            for instruction in instructions[unit.range()].iter().rev() {
                if matches!(instruction.opcode, Opcode::PHI | Opcode::S_BRANCH) {
                    continue;
                }
                let ((results, sources), mut during) =
                    (instruction.operands.split_at(instruction.results.into()), count);
                for register in results.iter().filter_map(|result| result.virtual_register()) {
                    let register = self.register(block, register.index());
                    let live = register.weigh(register.live);
                    register.live = 0;
                    count -= live;
                    during += Count::of(register.class.bank, register.class.dwords.into());
                    during -= live;
                }
                for &source in sources {
                    self.revive(block, source, &mut count);
                }
                peak = higher(peak, higher(during.by_bank(), count.by_bank()));
            }
            highest = higher(highest, peak);
            unit.peak = [peak[0].min(u16::MAX.into()) as u16, peak[1].min(u16::MAX.into()) as u16];
        }
        Pressure { peak: highest, floor: higher(at_end, count.by_bank()) }
    }

    /// Finds what phis read, and what each block reads of another's.
    fn survey(&mut self, function: &Function) -> Vec<Exposure> {
        let mut homes = vec![BlockId::ENTRY; function.registers.len()];
        let (mut exposures, mut inputs) = (Vec::with_capacity(2 * function.blocks.len()), Vec::new());
        let mut expose = |homes: &[BlockId], read_in: BlockId, operand: Operand| {
            if let Operand::Virtual { register, first, dwords } = operand
                && let defined_in = homes[register.index()]
                && defined_in != read_in
            {
                let register = &mut self.registers[register.index()];
                register.is_exposed = true;
                for value in (register.first + u32::from(first)..).take(dwords.into()) {
                    exposures.push(Exposure { value, read_in, defined_in, bank: register.class.bank });
                }
            }
        };
        for (block, contents) in (0..).map(BlockId).zip(&function.blocks) {
            for instruction in &contents.instructions {
                let (results, sources) = instruction.operands.split_at(instruction.results.into());
                if instruction.opcode == Opcode::PHI {
                    instruction.incoming().for_each(|input| inputs.push(input));
                } else {
                    sources.iter().for_each(|&source| expose(&homes, block, source));
                }
                results.iter().filter_map(|result| result.virtual_register()).for_each(|it| homes[it.index()] = block);
            }
        }
        self.starts = vec![0; function.blocks.len() + 1];
        inputs.iter().for_each(|&(_, from)| self.starts[from.index()] += 1);
        (1..self.starts.len()).for_each(|index| self.starts[index] += self.starts[index - 1]);
        self.passed = vec![Operand::Immediate(0); inputs.len()];
        for (input, from) in inputs {
            expose(&homes, from, input);
            self.starts[from.index()] -= 1;
            self.passed[self.starts[from.index()] as usize] = input;
        }
        exposures
    }
}

#[inline]
fn live_out(liveness: &Liveness, block: BlockId, register: &Register) -> u32 {
    let dwords = 0..u32::from(register.class.dwords);
    dwords.fold(0, |live, dword| live | u32::from(liveness.is_live_out(block, register.first + dword)) << dword)
}
