//! Makes selected code legal. Selection puts any bank and any constant in any operand; afterwards the hardware can
//! read each one, and no copy goes from a VGPR to an SGPR.
//!
//! 1. `banks` moves to the vector unit what cannot stay on the scalar one, starting from `scalar_loads`.
//! 2. `demand` sweeps backward, removes dead instructions, and builds tuples in the bank that reads them.
//! 3. `images` narrows image loads, and `accumulators` chooses the bank for the sums of matrix products.
//! 4. `operands` and `moves` sweep forward, and get from `values` each constant or copy that an operand needs.

mod accumulators;
mod banks;
mod demand;
mod edges;
mod images;
mod literals;
mod moves;
mod operands;
mod scalar_loads;
mod values;

use crate::cfg::BlockId;
use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::Function;
use crate::target::{Feature, Opcode};
pub(super) use demand::remove_dead_code;
use values::Values;

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    banks::run(function, remarks);
    let demands = demand::run(function);
    images::run(function, remarks);
    if function.target.has(Feature::Accumulators) {
        accumulators::run(function, remarks);
    }
    let mut predecessors = smallvec::SmallVec::<[u8; 16]>::from_elem(0, function.blocks.len());
    for successor in function.blocks.iter().flat_map(|block| &block.successors) {
        predecessors[successor.index()] = predecessors[successor.index()].saturating_add(1);
    }
    let mut values = Values::new(function, demands, remarks);
    for (index, &predecessors) in predecessors.iter().enumerate() {
        let block = BlockId::new(index);
        let follows_only_predecessor =
            index > 0 && predecessors == 1 && values.function.blocks[index - 1].successors.contains(&block);
        values.begin_block(block, follows_only_predecessor);
        legalize_block(&mut values, block)?;
    }
    drop(values);
    edges::run(function, &predecessors);
    Ok(())
}

fn legalize_block(values: &mut Values, block: BlockId) -> Result<()> {
    let mut instructions = std::mem::take(&mut values.function.blocks[block.index()].instructions);
    let terminators = instructions.iter().rev().take_while(|it| it.info().is_terminator()).count();
    let end = instructions.len() - terminators;
    values.repeats.count(&instructions, values.function.target);
    for (position, instruction) in instructions.iter_mut().enumerate() {
        values.begin_instruction(position.min(end), instruction.location);
        match instruction.opcode {
            Opcode::PHI | Opcode::IMPLICIT_DEF => {}
            Opcode::COPY => moves::copy(values, instruction)?,
            Opcode::REG_SEQUENCE => moves::tuple(values, instruction)?,
            Opcode::INLINEASM => moves::inline_asm(values, instruction)?,
            opcode if opcode.on_first_register().is_some() => operands::indexed(values, instruction)?,
            _ => operands::legalize(values, instruction)?,
        }
        values.end_instruction(instruction);
    }
    values.function.blocks[block.index()].instructions = instructions;
    moves::phi_inputs(values, block, end)?;
    values.end_block(block);
    Ok(())
}
