//! Moves pure instructions out of the loops in which their operands do not change.
//!
//! A hoisted value takes registers for the whole loop, so each loop has a budget. What the selector folds into its
//! user for nothing stays.

use crate::forms::ir::intrinsics::Freedom;
use crate::forms::ir::regions::Regions;
use crate::forms::ir::{CastOp, Flow, Op, Type, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::simplification::selects::dwords;

const MAX_DWORDS_PER_LOOP: u32 = 12;
/// How many loops an instruction leaves, at most.
const MAX_LEVELS: usize = 8;

pub fn run(flow: &mut Flow, regions: &Regions, context: &Context) {
    let loops = &regions.loops;
    if loops.count() == 0 {
        return;
    }
    let mut homes = flow.homes();
    let mut budgets = vec![MAX_DWORDS_PER_LOOP; loops.count()];
    for block in flow.block_ids() {
        if loops.innermost(block).is_none_or(|id| budgets[id.index()] == 0) {
            continue;
        }
        let mut instructions = std::mem::take(&mut flow[block].instructions);
        instructions.retain(|&id| {
            if flow.body.operands(id).iter().any(|operand| homes[operand.index()] == block) {
                return true;
            }
            let (mut home, size) = (block, dwords(flow, id));
            for left in std::iter::successors(loops.innermost(block), |&id| loops.parent(id)).take(MAX_LEVELS) {
                let varies = flow.body.operands(id).iter().any(|operand| loops.contains(left, homes[operand.index()]));
                if varies || budgets[left.index()] < size || !is_worth_hoisting(flow, id, context) {
                    break;
                }
                budgets[left.index()] -= size;
                // The preheader comes before the latches.
                home = regions.graph.predecessors(loops.header(left))[0];
            }
            if home != block {
                homes[id.index()] = home;
                flow[home].instructions.push(id);
            }
            home == block
        });
        flow[block].instructions = instructions;
    }
}

fn is_worth_hoisting(flow: &Flow, id: ValueId, context: &Context) -> bool {
    let is_free = match flow[id].op {
        Op::GetElementPtr { .. } => flow[flow.body.operands(id)[1]].is_constant(),
        Op::FNeg | Op::Cast(CastOp::BitCast) | Op::InsertElement | Op::InsertValue(_) | Op::ShuffleVector => true,
        _ => flow[id].ty == Type::I1,
    };
    !is_free && context.traits.freedom(&flow.body, id) == Freedom::Speculatable
}
