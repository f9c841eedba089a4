//! Moves independent arithmetic between a product in blocks and the first reader of its result, in place of `s_nop`.

use smallvec::SmallVec;

use super::units::{Kind, Unit};
use crate::cfg::BlockId;
use crate::diagnostic::Remarks;
use crate::forms::mir::{Function, Instruction, Virtual};
use crate::target::{Bank, Format, ProductWait};

/// How many units after the reader are looked at.
const FURTHEST: usize = 48;

type Registers = SmallVec<[Virtual; 16]>;

fn results(instructions: &[Instruction]) -> impl Iterator<Item = Virtual> {
    instructions.iter().flat_map(|it| it.definitions()).filter_map(|result| result.virtual_register())
}

fn reads_any(instructions: &[Instruction], registers: &Registers) -> bool {
    let mut sources = instructions.iter().flat_map(|it| it.uses()).filter_map(|source| source.virtual_register());
    sources.any(|source| registers.contains(&source))
}

fn real_count(instructions: &[Instruction]) -> usize {
    instructions.iter().filter(|it| it.info().format != Format::Pseudo).count()
}

/// `budget` is the most VGPRs that may be live.
pub fn fill(function: &Function, block: BlockId, order: &mut [Unit], budget: u32, remarks: &mut Remarks) {
    let code = |unit: Unit| &function.blocks[block.index()].instructions[unit.range()];
    for place in 0..order.len() {
        let product = &code(order[place])[0];
        let Some(shape) = product.opcode.block_product() else { continue };
        let mut owed = usize::from(shape.wait_states(ProductWait::Result, function.target));
        let mut behind: Registers = results(code(order[place])).collect();
        let mut next = place + 1;
        while next < order.len() && owed > 0 && !reads_any(code(order[next]), &behind) {
            owed = owed.saturating_sub(real_count(code(order[next])));
            next += 1;
        }
        if order.get(next).is_none_or(|&reader| code(reader)[0].info().format == Format::Mfma) {
            continue;
        }
        let (reader, mut peak) = (next, 0);
        behind.clear();
        for candidate in reader..order.len().min(reader + FURTHEST) {
            let unit = order[candidate];
            if owed == 0 || unit.kind == Kind::Barrier {
                break;
            }
            let classes = results(code(unit)).map(|it| function.registers[it.index()].class);
            let added: u32 = classes.filter(|it| it.bank == Bank::Vector).map(|it| u32::from(it.dwords)).sum();
            let needs_product = || reads_any(code(unit), &results(code(order[place])).collect());
            if unit.kind == Kind::Arithmetic
                && peak + added <= budget
                && !reads_any(code(unit), &behind)
                && !needs_product()
            {
                order[next..=candidate].rotate_right(1);
                (next, peak, owed) = (next + 1, peak + added, owed.saturating_sub(real_count(code(unit))));
            } else {
                behind.extend(results(code(unit)));
                peak = peak.max(unit.peak[Bank::Vector as usize].into());
            }
        }
        if next > reader {
            remarks
                .taken("schedule", product.location, || "other work fills wait states after the matrix product".into());
        }
    }
}
