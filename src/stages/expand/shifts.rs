//! Keeps the amount of a 64-bit shift out of the last VGPR of a group of eight, unless the next VGPR is in use too.
//!
//! The pair that holds the amount changes places with one that the shift does not name, and changes back afterwards.

use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Bank, Opcode, Physical};

const GROUP: u16 = 8;

pub fn run(function: &mut Function, edits: &mut Edits) {
    let mut is_used = [false; Physical::COUNT];
    let instructions = function.blocks.iter().flat_map(|block| &block.instructions);
    instructions.flat_map(|it| Operand::physical_dwords(&it.operands)).for_each(|it| is_used[it.index()] = true);
    for block in &mut function.blocks {
        for (position, shift) in block.instructions.iter_mut().enumerate() {
            if !matches!(shift.opcode, Opcode::V_LSHLREV_B64 | Opcode::V_LSHRREV_B64 | Opcode::V_ASHRREV_I64) {
                continue;
            }
            let Operand::Physical { first: amount, .. } = shift.src0() else { continue };
            let has_successor = || amount.number() + 1 < Bank::SPAN && is_used[amount.index() + 1];
            if amount.bank() != Bank::Vector || amount.number() % GROUP != GROUP - 1 || has_successor() {
                continue;
            }
            let (pair, own) = (|first| Operand::Physical { first, dwords: 2 }, Physical(amount.0 - 1));
            let mut pairs = (0..GROUP).step_by(2).map(Physical::vgpr);
            let other = pairs.find(|&first| !shift.operands.iter().any(|it| it.overlaps(pair(first))));
            let other = other.expect("three operands leave one of four pairs");
            for operand in shift.operands.iter_mut().filter(|operand| operand.overlaps(pair(own))) {
                if let Operand::Physical { first, .. } = operand {
                    *first = other.plus(first.0 - own.0);
                }
            }
            for (place, half) in [(position, 0), (position, 1), (position + 1, 0), (position + 1, 1)] {
                let operands = Unary { dst: pair(own).part(half, 1), src0: pair(other).part(half, 1) };
                edits.insert(place, Instruction::new(Opcode::V_SWAP_B32, operands, shift.location));
            }
        }
        edits.apply(block);
    }
}
