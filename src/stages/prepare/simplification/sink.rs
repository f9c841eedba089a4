//! Moves computations down to the blocks that use them.
//!
//! One goes into the branch that alone uses it, so that a wave which skips the branch skips that too. One that has to wait
//! for a load goes past the later loads, so that those are under way by then.

use super::selects::dwords;
use crate::diagnostic::Remarks;
use crate::forms::ir::intrinsics::{Freedom, IntrinsicTraits};
use crate::forms::ir::{AddressSpace, BlockId, Flow, Op, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::loops::counted::Nest;

pub const NAME: &str = "sink";

/// How many dwords that come from loads may wait for one block. Past loads they may also have most of the VGPRs that cost
/// no wave.
const PAST_LOADS: i32 = 32;
const INTO_BRANCH: i32 = 16;

/// Whether each value depends on a load from vector memory or LDS, and for each block how many loads there are up to its end.
fn loads(flow: &Flow, traits: &IntrinsicTraits) -> (Vec<bool>, Vec<u32>) {
    let (mut sources, mut counts, mut count) = (vec![false; flow.body.values.len()], Vec::new(), 0);
    for block in &flow.blocks {
        for &id in &block.instructions {
            let operands = flow.body.operands(id);
            let is_load = match flow[id].op {
                Op::Load(_) => flow[operands[0]].ty.address_space() == Some(AddressSpace::GLOBAL),
                Op::Intrinsic(callee) => traits[callee].buffer.is_some_and(|it| it.second.is_some()),
                _ => false,
            };
            count += u32::from(is_load);
            let is_from_lds =
                matches!(flow[id].op, Op::Load(_)) && flow[operands[0]].ty.address_space() == Some(AddressSpace::LOCAL);
            sources[id.index()] = is_load || is_from_lds || operands.iter().any(|it| sources[it.index()]);
        }
        for edge in &block.edges {
            for (argument, phi) in edge.arguments.iter().zip(&flow[edge.target].parameters) {
                sources[phi.index()] |= sources[argument.index()];
            }
        }
        counts.push(count);
    }
    (sources, counts)
}

pub fn run(flow: &mut Flow, nest: &Nest, context: &Context, remarks: &mut Remarks) {
    let traits = context.traits;
    let most_deferred = (i32::from(context.target.gpu.free_vgprs()) * 7 / 8).max(PAST_LOADS);
    let (dominators, homes) = (&nest.dominators, flow.homes());
    // For each block, the nearest above it, or itself, that is one way of a branch.
    let mut arms = vec![BlockId::ENTRY; flow.blocks.len()];
    for block in flow.block_ids().skip(1) {
        let is_arm = matches!(*nest.graph.predecessors(block), [only] if flow[only].edges.len() > 1 && nest.loops.encloses(only, block));
        arms[block.index()] = if is_arm { block } else { arms[dominators.immediate(block).map_or(0, BlockId::index)] };
    }
    // The last block that dominates all the uses of each value.
    let mut needed: Vec<Option<BlockId>> = vec![None; homes.len()];
    let need = |needed: &mut [Option<BlockId>], value: ValueId, block| {
        let place = &mut needed[value.index()];
        *place = Some(place.filter(|&other| other != block).map_or(block, |other| dominators.common(other, block)));
    };
    let (mut moved, mut deferred) = (Vec::new(), vec![0; flow.blocks.len()]);
    let (is_loaded, load_counts) = loads(flow, traits);
    // The last block whose instructions had to stay. Earlier ones may still come down to it.
    let mut stop = None;
    for block in flow.block_ids().rev() {
        let passed = flow[block].edges.iter().flat_map(|edge| &edge.arguments);
        passed.chain(flow.body.operands(flow[block].terminator)).for_each(|&value| need(&mut needed, value, block));
        let first_moved = moved.len();
        for &id in flow[block].instructions.iter().rev() {
            let is_free = traits.freedom(&flow.body, id) == Freedom::Speculatable;
            let arm = needed[id.index()].map(|user| arms[user.index()]).filter(|&arm| is_free && arm > block);
            let is_alike = |other: &BlockId| nest.loops.innermost(*other) == nest.loops.innermost(block);
            let arm = arm.filter(is_alike);
            let passes_loads = |user: &BlockId| {
                is_free && is_loaded[id.index()] && load_counts[user.index()] > load_counts[block.index()]
            };
            // Its result no longer takes registers on the way, but its operands do.
            let mut fits = |user: &BlockId, most: i32| {
                let weight = |it: ValueId| if is_loaded[it.index()] { dwords(flow, it) as i32 } else { 0 };
                let behind = flow.body.operands(id).iter().filter(|it| needed[it.index()].is_none_or(|it| it < *user));
                let added = behind.map(|&it| weight(it)).sum::<i32>() - weight(id);
                let fits = added <= 0 || deferred[user.index()] + added <= most;
                deferred[user.index()] += if fits { added } else { 0 };
                fits
            };
            let mut later = None;
            if let Some(user) = needed[id.index()].filter(passes_loads).filter(is_alike) {
                let is_on_the_way = |&stop: &BlockId| {
                    dominators.dominates(block, stop) && dominators.dominates(stop, user) && is_alike(&stop)
                };
                later = [Some(user), stop.filter(is_on_the_way).filter(passes_loads)]
                    .into_iter()
                    .flatten()
                    .find(|it| fits(it, most_deferred));
                stop = if later.is_none() { Some(block) } else { stop };
            }
            let arm = later.or_else(|| arm.filter(|it| fits(it, INTO_BRANCH)));
            moved.extend(arm.map(|arm| (arm, id)));
            // It may read the lanes that the branch turns off.
            let crosses_lanes = !is_free
                && matches!(flow[id].op, Op::Intrinsic(_) | Op::InlineAsm(_) | Op::Call(_) | Op::IndirectCall(_));
            for &operand in flow.body.operands(id) {
                need(&mut needed, operand, if crosses_lanes { homes[operand.index()] } else { arm.unwrap_or(block) });
            }
        }
        let mut gone = moved[first_moved..].iter().rev().map(|&(_, id)| id).peekable();
        flow[block].instructions.retain(|id| gone.next_if_eq(id).is_none());
    }
    moved.reverse();
    moved.sort_by_key(|&(arm, _)| arm);
    for arrivals in moved.chunk_by(|first, second| first.0 == second.0) {
        let message = || {
            format!(
                "moved {} down to the block that needs the result",
                tablegen_lite::count(arrivals.len(), "instruction")
            )
        };
        remarks.taken("sink", flow[arrivals[arrivals.len() - 1].1].location, message);
        flow[arrivals[0].0].instructions.splice(..0, arrivals.iter().map(|&(_, id)| id));
    }
}
