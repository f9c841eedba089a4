//! Removes the branches that the layout makes needless.
//!
//! Branches go straight past blocks that only branch, a branch to the next block falls through, and a short region that
//! is harmless without lanes is run rather than skipped.

use crate::cfg::BlockId;
use crate::diagnostic::{Location, Remarks};
use crate::forms::mir::{Block, Function, Instruction, Operand};
use crate::target::{Implicit, Opcode, Physical, Properties, Relation};

/// A region of more instructions than this takes longer than the branch around it.
const LONGEST_UNSKIPPED: usize = 10;

pub fn tidy(function: &mut Function, remarks: &mut Remarks) {
    thread(function);
    remove_unreachable(function);
    for index in (0..function.blocks.len()).rev() {
        fall_through(&mut function.blocks[index], BlockId::new(index + 1));
        drop_skip(&mut function.blocks[index..], index, remarks);
    }
}

fn thread(function: &mut Function) {
    let mut destinations: Vec<BlockId> = (0..function.blocks.len()).map(BlockId::new).collect();
    for (index, block) in function.blocks.iter().enumerate().rev() {
        if let ([only], &[next]) = (&block.instructions[..], &block.successors[..])
            && only.opcode == Opcode::S_BRANCH
        {
            destinations[index] = destinations[next.index()];
        }
    }
    for block in &mut function.blocks {
        if block.successors.iter().any(|&to| destinations[to.index()] != to) {
            block.retarget(|to| destinations[to.index()]);
        }
        if !matches!(block.successors[..], [first, second] if first != second)
            && let [conditional, always] = block.terminators()
            && conditional.branch_target() == always.branch_target()
        {
            block.instructions.remove(block.instructions.len() - 2);
            block.successors.truncate(1);
        }
    }
}

fn remove_unreachable(function: &mut Function) {
    let mut is_reached = vec![false; function.blocks.len()];
    let mut work = vec![BlockId::ENTRY];
    while let Some(block) = work.pop() {
        if !std::mem::replace(&mut is_reached[block.index()], true) {
            function.blocks[block.index()].successors.iter().for_each(|&successor| work.push(successor));
        }
    }
    if is_reached.contains(&false) {
        let count_before =
            |count: &mut usize, &is_reached: &bool| Some(std::mem::replace(count, *count + usize::from(is_reached)));
        let numbers: Vec<usize> = is_reached.iter().scan(0, count_before).collect();
        let mut is_reached = is_reached.into_iter();
        function.blocks.retain(|_| is_reached.next() == Some(true));
        function.blocks.iter_mut().for_each(|block| block.retarget(|to| BlockId::new(numbers[to.index()])));
    }
}

fn fall_through(block: &mut Block, next: BlockId) {
    let first = block.instructions.len() - block.terminators().len();
    if let [conditional, always] = &mut block.instructions[first..]
        && always.opcode == Opcode::S_BRANCH
        // A loop is likelier to go round than to end.
&& (conditional.branch_target() == Some(next) || always.branch_target() < Some(next) && conditional.branch_target() > Some(next))
        && let Some(opposite) = conditional.opcode.relative(Relation::Opposite)
    {
        conditional.opcode = opposite;
        std::mem::swap(conditional.target_mut(), always.target_mut());
    }
    if block.instructions.last().is_some_and(|it| it.opcode == Opcode::S_BRANCH && it.branch_target() == Some(next)) {
        block.instructions.truncate(block.instructions.len() - 1);
    }
}

/// `blocks` begin with the one that may skip, which has this index.
fn drop_skip(blocks: &mut [Block], index: usize, remarks: &mut Remarks) {
    let Some(skip) = blocks[0].instructions.last().filter(|last| last.opcode == Opcode::S_CBRANCH_EXECZ) else {
        return;
    };
    let Some(end) = skip.branch_target().and_then(|join| join.index().checked_sub(index)).filter(|&end| end > 0) else {
        return;
    };
    let region = || blocks[1..end].iter().flat_map(|block| &block.instructions);
    if end > LONGEST_UNSKIPPED
        || blocks[1..end].iter().map(|block| block.instructions.len()).sum::<usize>() > LONGEST_UNSKIPPED
    {
        let message = || format!("kept the branch around a region of more than {LONGEST_UNSKIPPED} instructions");
        return remarks.missed("skip", skip.location, Location::NONE, message);
    }
    if let Some(obstacle) = region().find(|instruction| !is_harmless_without_lanes(instruction)) {
        let message = || format!("kept the branch around a region with {}", obstacle.opcode.name());
        return remarks.missed("skip", skip.location, obstacle.location, message);
    }
    remarks.taken("skip", skip.location, || "a short region runs even when no lane enters it".into());
    blocks[0].instructions.pop();
    blocks[0].successors = smallvec::smallvec![BlockId::new(index + 1)];
}

fn is_harmless_without_lanes(instruction: &Instruction) -> bool {
    let info = instruction.info();
    let is_alu = info.format.is_scalar_alu()
        || info.format.is_vector_alu() && !info.is(Properties::CONVERGENT | Properties::IGNORES_EXEC);
    let exec = Operand::Physical { first: Physical::EXEC, dwords: 2 };
    let reads_exec =
        info.reads.contains(Implicit::EXEC) || instruction.uses().iter().any(|source| source.overlaps(exec));
    is_alu
        && !info.is_terminator()
        && if instruction.writes_exec() { reads_exec } else { !instruction.has_side_effects() }
}
