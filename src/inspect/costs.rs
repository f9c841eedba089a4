//! What each instruction of the finished code costs: the cycles that it adds, and the registers that are live across it.

use serde::Serialize;

use crate::forms::machine_code::Code;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Bank, Physical};

/// The cycles, the SGPRs, and the VGPRs with the AGPRs.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Cost(u64, u32, u32);

/// For each instruction of the function, counted through its blocks.
pub fn of(function: &Function, code: &Code) -> Vec<Cost> {
    let (written, read) = (ever_written(function), live_out(function));
    let mut costs = Vec::new();
    for ((block, mut written), mut live) in function.blocks.iter().zip(written).zip(read) {
        let mut afterwards = Vec::new();
        for instruction in block.instructions.iter().rev() {
            afterwards.push(live);
            live = live.before(instruction);
        }
        for (instruction, live) in block.instructions.iter().zip(afterwards.into_iter().rev()) {
            written = written.with(instruction.read_and_written().1);
            let count = |bank: Bank| live.count_among(&written, bank);
            costs.push(Cost(0, count(Bank::Scalar), Bank::per_lane().map(count).sum()));
        }
    }
    for (cycles, (_, source)) in code.cycles().zip(&code.statements) {
        source.iter().for_each(|&source| costs[source as usize].0 += cycles);
    }
    costs
}

const WORDS: usize = Physical::COUNT / 64;

/// A set of numbered registers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Registers([u64; WORDS]);

impl Registers {
    fn with(mut self, operands: &[Operand]) -> Self {
        let numbered = Operand::physical_dwords(operands).filter(|register| !register.is_special());
        numbered.for_each(|register| self.0[register.index() / 64] |= 1 << (register.index() % 64));
        self
    }

    fn joined(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }

    fn union(self, other: Self) -> Self {
        self.joined(other, |own, other| own | other)
    }

    /// What is live before the instruction, if these are after it.
    fn before(self, instruction: &Instruction) -> Self {
        let (read, written) = instruction.read_and_written();
        self.joined(Self::default().with(written), |live, written| live & !written).with(read)
    }

    fn count_among(&self, other: &Self, bank: Bank) -> u32 {
        let words = WORDS / Bank::COUNT;
        (bank as usize * words..).take(words).map(|word| (self.0[word] & other.0[word]).count_ones()).sum()
    }
}

fn live_out(function: &Function) -> Vec<Registers> {
    let [mut live_in, mut live_out] = [(); 2].map(|()| vec![Registers::default(); function.blocks.len()]);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (index, block) in function.blocks.iter().enumerate().rev() {
            live_out[index] =
                block.successors.iter().map(|it| live_in[it.index()]).fold(live_out[index], Registers::union);
            let live = block.instructions.iter().rfold(live_out[index], Registers::before);
            has_changed |= std::mem::replace(&mut live_in[index], live) != live;
        }
    }
    live_out
}

/// For each block, the inputs and what the blocks before it write. Without that, a register that each side of a
/// divergent branch writes would seem live from the start, along the path that skips both.
fn ever_written(function: &Function) -> Vec<Registers> {
    let interface = &function.interface;
    let tuple = |first, dwords| Operand::Physical { first, dwords };
    let mut given: Vec<_> = interface.inputs.iter().map(|it| tuple(interface.register_of(it), it.dwords())).collect();
    given.push(tuple(interface.first_preloaded(), interface.preloaded_dwords));
    given.extend((0..interface.argument_sgprs).map(|number| tuple(Physical::sgpr(number), 1)));
    given.extend((0..interface.argument_vgprs).map(|number| tuple(Physical::vgpr(number), 1)));
    let mut written = Registers::default().with(&given);
    if !interface.convention.is_entry() {
        written = Registers([u64::MAX; WORDS]);
    }
    let step = |written: Registers, instruction: &Instruction| written.with(instruction.read_and_written().1);
    let before = function.blocks.iter().map(|block| {
        let after = block.instructions.iter().fold(written, step);
        std::mem::replace(&mut written, after)
    });
    before.collect()
}
