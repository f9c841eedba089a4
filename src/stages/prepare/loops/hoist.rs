//! Moves pure instructions, and loads of what a loop does not write, out of the loops in which their operands do not change.
//!
//! A hoisted value takes registers for the whole loop, so each loop has a budget. What the selector folds into its
//! user for nothing stays.

use crate::cfg::Loops;
use crate::diagnostic::Remarks;
use crate::forms::ir::intrinsics::Freedom;
use crate::forms::ir::regions::Regions;
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{AddressSpace, BlockId, CastOp, Flow, Op, Type, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::simplification::selects::dwords;

pub const NAME: &str = "hoist";
/// Of uniform values, and of the others.
const MAX_DWORDS_PER_LOOP: [u32; 2] = [24, 24];
/// How many per-lane dwords may stay live around a loop once it has gained some.
const CROWDED: u32 = 40;
/// How many loops an instruction leaves, at most.
const MAX_LEVELS: usize = 8;

pub fn run(flow: &mut Flow, regions: &Regions, uniformity: &Uniformity, context: &Context, remarks: &mut Remarks) {
    let loops = &regions.loops;
    if loops.count() == 0 {
        return;
    }
    let mut homes = flow.homes();
    let mut budgets = budgets(flow, loops, &homes, uniformity);
    let mut is_written = vec![false; loops.count()];
    for (block, id) in flow.block_ids().filter_map(|block| Some((block, loops.innermost(block)?))) {
        is_written[id.index()] |= flow[block].instructions.iter().any(|&id| may_write(flow, id, context));
    }
    loops
        .all()
        .rev()
        .filter_map(|id| Some((id, loops.parent(id)?)))
        .for_each(|(id, outer)| is_written[outer.index()] |= is_written[id.index()]);
    for block in flow.block_ids() {
        if loops.innermost(block).is_none_or(|id| budgets[id.index()] == [0; 2]) {
            continue;
        }
        let mut instructions = std::mem::take(&mut flow[block].instructions);
        instructions.retain(|&id| {
            if flow.body.operands(id).iter().any(|operand| homes[operand.index()] == block) {
                return true;
            }
            let (mut home, size, bank) = (block, dwords(flow, id), usize::from(uniformity.is_divergent(id)));
            for left in std::iter::successors(loops.innermost(block), |&id| loops.parent(id)).take(MAX_LEVELS) {
                let varies = flow.body.operands(id).iter().any(|operand| loops.contains(left, homes[operand.index()]));
                // The header runs whenever the loop is entered.
                let may_go = || {
                    is_worth_hoisting(flow, id, context)
                        || home == loops.header(left) && !is_written[left.index()] && is_plain_load(flow, id, context)
                };
                if varies || budgets[left.index()][bank] < size || !may_go() {
                    break;
                }
                budgets[left.index()][bank] -= size;
                // The preheader comes before the latches.
                home = regions.graph.predecessors(loops.header(left))[0];
            }
            if home != block {
                remarks.taken("hoist", flow[id].location, || "it is computed before the loop".into());
                homes[id.index()] = home;
                flow[home].instructions.push(id);
            }
            home == block
        });
        flow[block].instructions = instructions;
    }
}

/// What each loop may gain: the less, the more it has in per-lane phis and in per-lane values from outside.
fn budgets(flow: &Flow, loops: &Loops, homes: &[BlockId], uniformity: &Uniformity) -> Vec<[u32; 2]> {
    let (mut held, mut counted_in) = (vec![0; loops.count()], vec![None; homes.len()]);
    for (block, id) in flow.block_ids().filter_map(|block| Some((block, loops.innermost(block)?))) {
        for &value in flow[block].instructions.iter().flat_map(|&user| flow.body.operands(user)) {
            let home = homes[value.index()];
            let stays = !loops.contains(id, home) || home == loops.header(id) && flow[value].is_phi();
            if stays && uniformity.is_divergent(value) && counted_in[value.index()].replace(id) != Some(id) {
                held[id.index()] += dwords(flow, value);
            }
        }
    }
    let [uniform, most] = MAX_DWORDS_PER_LOOP;
    held.into_iter().map(|held| [uniform, CROWDED.saturating_sub(held).min(most)]).collect()
}

fn space(flow: &Flow, id: ValueId, position: usize) -> Option<AddressSpace> {
    flow[flow.body.operands(id)[position]].ty.address_space()
}

/// Whether global memory may be another after the instruction.
fn may_write(flow: &Flow, id: ValueId, context: &Context) -> bool {
    match flow[id].op {
        Op::Store(access) if !access.is_atomic() => !space(flow, id, 1).is_some_and(AddressSpace::is_segment),
        _ => context.traits.freedom(&flow.body, id) == Freedom::HasEffects,
    }
}

/// From global memory, and without a cache policy.
fn is_plain_load(flow: &Flow, id: ValueId, context: &Context) -> bool {
    context.traits.freedom(&flow.body, id) == Freedom::Removable
        && match flow[id].op {
            Op::Load(_) => matches!(
                space(flow, id, 0),
                Some(AddressSpace::GLOBAL | AddressSpace::CONSTANT | AddressSpace::CONSTANT_32BIT)
            ),
            Op::Intrinsic(callee) => context.traits[callee].is_buffer_load,
            _ => false,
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
