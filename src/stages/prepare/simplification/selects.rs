//! Turns a branch or a switch around a few cheap instructions into selects.
//!
//! ```text
//! switch %x, join(%a), [1: one, 2: two]        %b = ...
//! one: %b = ...; jump join(%b)                 %1 = select (%x == 1), %b, %a
//! two: %c = ...; jump join(%c)                 %c = ...
//!                                              jump join(select (%x == 2), %c, %1)
//! ```

use smallvec::SmallVec;

use super::simplify::is_dead_end;
use crate::forms::ir::intrinsics::{Freedom, IntrinsicTraits};
use crate::forms::ir::{BinaryOp, BlockId, Edge, Flow, IntPredicate, Op, ValueId};
use crate::stages::prepare::cursor::Cursor;

/// How many dwords the instructions and selects that replace a branch may compute. A divergent branch costs about as
/// much as four instructions.
const MAX_BRANCH_DWORDS: u32 = 6;
/// The same for each branch that a switch would become.
const MAX_CASE_DWORDS: u32 = 4;
/// And for a whole switch, since a uniform one would take only a few of those branches.
const MAX_SWITCH_DWORDS: u32 = 64;

/// One way out of a block.
#[derive(Clone, Copy)]
struct Way {
    slot: usize,
    /// The block that only this edge leads to, if it is a straight line.
    arm: Option<BlockId>,
}

impl Way {
    fn new(flow: &Flow, block: BlockId, slot: usize, predecessors: &[u32]) -> Self {
        let target = flow[block].edges[slot].target;
        let is_arm =
            predecessors[target.index()] == 1 && flow[target].parameters.is_empty() && flow[target].edges.len() == 1;
        Self { slot, arm: is_arm.then_some(target) }
    }

    /// The edge that goes on after the arm.
    fn end(self, flow: &Flow, block: BlockId) -> &Edge {
        self.arm.map_or_else(|| &flow[block].edges[self.slot], |arm| &flow[arm].edges[0])
    }

    fn take_instructions(self, flow: &mut Flow, block: BlockId) {
        if let Some(arm) = self.arm {
            let instructions = std::mem::take(&mut flow[arm].instructions);
            flow[block].instructions.extend(instructions);
        }
    }
}

/// Returns whether the block's terminator became a jump. `predecessors` has, for each block, no fewer than it has.
pub fn replace_terminator(flow: &mut Flow, block: BlockId, predecessors: &[u32], traits: &IntrinsicTraits) -> bool {
    match flow[flow[block].terminator].op {
        Op::Branch => replace_branch(flow, block, predecessors, traits),
        Op::Switch => replace_switch(flow, block, predecessors, traits),
        _ => false,
    }
}

fn replace_branch(flow: &mut Flow, block: BlockId, predecessors: &[u32], traits: &IntrinsicTraits) -> bool {
    let ways = [0, 1].map(|slot| Way::new(flow, block, slot, predecessors));
    let ends = ways.map(|way| way.end(flow, block));
    let has_arm = ways.iter().any(|way| way.arm.is_some());
    if ends[0].target != ends[1].target || has_arm && !is_within(MAX_BRANCH_DWORDS, flow, block, &ways, traits) {
        return false;
    }
    let [mut edge, other] = ends.map(Edge::clone);
    ways.iter().for_each(|way| way.take_instructions(flow, block));
    let mut cursor = Cursor::at_end(flow, block);
    let [condition] = cursor.operands(cursor.flow[block].terminator);
    for (position, (argument, &other)) in edge.arguments.iter_mut().zip(&other.arguments).enumerate() {
        if cursor.flow[*argument].is_undefined() {
            *argument = other;
        } else if !cursor.flow[other].is_undefined() && !cursor.flow.body.same_value(*argument, other) {
            *argument = select_for(&mut cursor, (edge.target, position), [condition, *argument, other]);
        }
    }
    cursor.jump(edge);
    true
}

fn replace_switch(flow: &mut Flow, block: BlockId, predecessors: &[u32], traits: &IntrinsicTraits) -> bool {
    let slots = (0..flow[block].edges.len()).filter(|&slot| !is_dead_end(flow, flow[block].edges[slot].target));
    let ways: SmallVec<[Way; 8]> = slots.map(|slot| Way::new(flow, block, slot, predecessors)).collect();
    // The first way is the default, or stands in for one that cannot be taken.
    let [default, cases @ ..] = &ways[..] else { return false };
    let join = default.end(flow, block).target;
    let budget = MAX_SWITCH_DWORDS.min(MAX_CASE_DWORDS.saturating_mul(cases.len() as u32));
    if cases.len() > MAX_SWITCH_DWORDS as usize
        || cases.iter().any(|case| case.end(flow, block).target != join)
        || !is_within(budget, flow, block, &ways, traits)
    {
        return false;
    }
    let (switch, otherwise) = (flow[block].terminator, default.end(flow, block).clone());
    let mut edge = otherwise.clone();
    default.take_instructions(flow, block);
    let mut cursor = Cursor::at_end(flow, block);
    for case in cases {
        case.take_instructions(cursor.flow, block);
        let [selector, constant] = [0, case.slot].map(|position| cursor.flow.body.operands(switch)[position]);
        let mut matches = None;
        for (position, chosen) in edge.arguments.iter_mut().enumerate() {
            let own = case.end(cursor.flow, block).arguments[position];
            if cursor.flow[*chosen].is_undefined() {
                *chosen = own;
            } else if !cursor.flow[own].is_undefined()
                && !cursor.flow.body.same_value(own, otherwise.arguments[position])
            {
                let matches = *matches.get_or_insert_with(|| cursor.compare(IntPredicate::Eq, selector, constant));
                *chosen = select_for(&mut cursor, (join, position), [matches, own, *chosen]);
            }
        }
    }
    cursor.jump(edge);
    true
}

/// A select that does the work of a block's phi, and so comes from where that does.
fn select_for(
    cursor: &mut Cursor,
    (join, position): (BlockId, usize),
    [condition, one, other]: [ValueId; 3],
) -> ValueId {
    let phi = cursor.flow[cursor.flow[join].parameters[position]].location;
    let branch = std::mem::replace(&mut cursor.location, phi);
    let select = cursor.select(condition, one, other);
    cursor.location = branch;
    select
}

/// Whether the arms, and a select for each argument that differs from the first way's, compute at most so many dwords.
fn is_within(budget: u32, flow: &Flow, block: BlockId, ways: &[Way], traits: &IntrinsicTraits) -> bool {
    let first = &ways[0].end(flow, block).arguments;
    let spend = |left: u32, way: &Way| {
        let instructions = way.arm.map_or(&[][..], |arm| &flow[arm].instructions);
        let left = instructions.iter().try_fold(left, |left, &id| left.checked_sub(cost(flow, id, traits)?))?;
        let pairs = first.iter().zip(&way.end(flow, block).arguments);
        let mut selects = pairs.filter(|&(&first, &own)| !flow.body.same_value(first, own));
        selects.try_fold(left, |left, (&id, _)| left.checked_sub(dwords(flow, id)))
    };
    ways.iter().try_fold(budget, spend).is_some()
}

/// About how many registers a value takes.
pub fn dwords(flow: &Flow, id: ValueId) -> u32 {
    let ty = flow[id].ty;
    if ty.is_aggregate() { 4 } else { ty.lanes().saturating_mul(ty.element_bits().div_ceil(32)) }
}

/// `None` for an instruction that must not be run needlessly, or that expands to many.
fn cost(flow: &Flow, id: ValueId, traits: &IntrinsicTraits) -> Option<u32> {
    let is_cheap = match flow[id].op {
        Op::Intrinsic(intrinsic) => traits[intrinsic].is_cheap && flow[id].ty.element_bits() == 32,
        op => !matches!(op, Op::Binary(BinaryOp::FDiv | BinaryOp::FRem)),
    };
    (is_cheap && traits.freedom(&flow.body, id) == Freedom::Speculatable).then(|| dwords(flow, id))
}
