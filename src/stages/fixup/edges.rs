//! Sets the constants that one way of a uniform branch passes to phis before the branch. The block on that way is then
//! empty, and the other way needs no jump around it.

use crate::forms::mir::Function;
use crate::target::{Format, Opcode};

const MOST_MOVES: usize = 4;

pub fn run(function: &mut Function, predecessors: &[u8]) {
    for index in 0..function.blocks.len() {
        let block = &function.blocks[index];
        let (&[first, second], [branch, _]) = (&block.successors[..], block.terminators()) else { continue };
        let is_only_moves = |way: &usize| match &function.blocks[*way].instructions[..] {
            [moves @ .., last] if (1..=MOST_MOVES).contains(&moves.len()) && last.opcode == Opcode::S_BRANCH => {
                let is_constant = |it: &crate::forms::mir::Instruction| {
                    it.moved_constant().is_some() && it.dst().virtual_register().is_some()
                };
                predecessors[*way] == 1 && moves.iter().all(is_constant)
            }
            _ => false,
        };
        let goes_forward = first.min(second).index() > index;
        if let Some(way) = [first.index(), second.index()]
            .into_iter()
            .filter(is_only_moves)
            .max_by_key(|&way| predecessors[function.blocks[way].successors[0].index()])
            .filter(|_| branch.info().format == Format::Sopp && goes_forward)
        {
            let count = function.blocks[way].instructions.len() - 1;
            let moves: Vec<_> = function.blocks[way].instructions.drain(..count).collect();
            let code = &mut function.blocks[index].instructions;
            code.splice(code.len() - 2..code.len() - 2, moves);
        }
    }
}
