//! Checks the order of a block's instructions, the predecessors that phis name, and that definitions dominate uses.
//!
//! One sweep notes the block of each instruction as it passes. An operand that it has not passed yet is judged last.

use crate::cfg::{Dominators, Graph};
use crate::diagnostic::{Error, Result};
use crate::forms::ir::{BlockId, Body, Op, ValueId};

/// The home of a value that the sweep has not passed.
const NOWHERE: BlockId = BlockId(u32::MAX);

/// The sweep also hands each instruction, and each constant that one uses, to the two other checks.
#[inline(always)]
pub fn check(
    body: &Body,
    check_instruction: impl Fn(ValueId) -> Result<()>,
    check_constant: impl Fn(ValueId) -> Result<()>,
) -> Result<()> {
    let is_straight = body.blocks.len() == 1 && body.successors(BlockId::ENTRY).is_empty();
    let graph = (!is_straight).then(|| Graph::new(body.blocks.len(), |block| body.successors(block).iter().copied()));
    let dominators = graph.as_ref().map(Dominators::new);
    // Anything goes in a block that is never reached.
    let is_reachable = |block| dominators.as_ref().is_none_or(|tree| tree.is_reachable(block));
    let dominates =
        |home, block| home != NOWHERE && dominators.as_ref().is_some_and(|tree| tree.dominates(home, block));
    let mut homes = vec![NOWHERE; body.values.len()];
    let mut doubts = Vec::new();
    for block in body.block_ids() {
        let instructions = &body[block].instructions[..];
        let phi_count = instructions.iter().take_while(|&&id| body[id].is_phi()).count();
        for (position, &id) in instructions.iter().enumerate() {
            let value = &body[id];
            for (index, &operand) in body.operands(id).iter().enumerate() {
                let home = homes[operand.index()];
                if home == block && position >= phi_count {
                    continue;
                }
                if home == NOWHERE && body[operand].is_constant() {
                    check_constant(operand).map_err(|error| error.or_at(value.location))?;
                } else if !matches!(body[operand].op, Op::Parameter(_)) {
                    let place = if position < phi_count { body.targets(id).get(index).copied() } else { None };
                    let place = place.unwrap_or(block);
                    if !dominates(home, place) && is_reachable(place) && is_reachable(block) {
                        doubts.push((id, operand, place));
                    }
                }
            }
            check_instruction(id).map_err(|error| error.or_at(value.location))?;
            if value.is_phi() && position >= phi_count
                || value.op.is_terminator() != (position + 1 == instructions.len())
            {
                return Err(Error::new(value.location, "a block has its phis first, and one terminator last"));
            }
            homes[id.index()] = block;
        }
    }
    if let Some(&from) = graph.as_ref().and_then(|graph| graph.predecessors(BlockId::ENTRY).first()) {
        return Err(Error::new(body[body.terminator(from)].location, "nothing may branch to the entry block"));
    }
    check_phis(body, graph.as_ref())?;
    for (user, operand, place) in doubts {
        // A phi uses its operand at the end of the predecessor. Any other user stands before one from its own block.
        let home = homes[operand.index()];
        if !dominates(home, place) || home == place && !body[user].is_phi() {
            return Err(Error::new(body[user].location, "an operand is not defined on every path to this instruction"));
        }
    }
    Ok(())
}

/// Without a graph, the function is one block that nothing leads to.
fn check_phis(body: &Body, graph: Option<&Graph>) -> Result<()> {
    let mut incoming = Vec::new();
    for block in body.block_ids() {
        // The blocks of the last phi that was right and named each once.
        let mut accepted = None;
        for &phi in body[block].instructions.iter().take_while(|&&id| body[id].is_phi()) {
            let sources = body.targets(phi);
            if accepted == Some(sources) {
                continue;
            }
            incoming.clear();
            incoming.extend(sources.iter().copied().zip(body.operands(phi).iter().copied()));
            incoming.sort_unstable_by_key(|&(from, _)| from);
            incoming.dedup_by(|second, first| first.0 == second.0 && body.same_value(first.1, second.1));
            let predecessors = graph.map_or(&[][..], |graph| graph.predecessors(block));
            if !incoming.iter().map(|&(from, _)| from).eq(predecessors.chunk_by(BlockId::eq).map(|same| same[0])) {
                return Err(Error::new(body[phi].location, "a phi needs one value for each predecessor of its block"));
            }
            accepted = (incoming.len() == sources.len()).then_some(sources);
        }
    }
    Ok(())
}
