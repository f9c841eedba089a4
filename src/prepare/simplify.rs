//! Tidies the control-flow graph: decides constant branches, drops unreachable and empty blocks and needless phis,
//! merges straight lines, and turns a branch around a few cheap instructions into selects.

use super::cursor::Cursor;
use crate::analysis::intrinsics::{Freedom, IntrinsicTraits};
use crate::ir::{BinaryOp, BlockId, Edge, EdgeId, Flow, Op, Scalar, Type, ValueId};
use crate::ops;

/// One change may allow another. This many sweeps look for such chains.
const MAX_SWEEPS: usize = 8;
/// How many dwords the instructions and selects that replace a branch may compute. A divergent branch costs about as
/// much as four instructions.
const MAX_SPECULATED_DWORDS: u32 = 6;

/// Leaves the blocks in reverse postorder.
pub fn run(flow: &mut Flow, traits: &IntrinsicTraits) {
    flow.sort();
    for _ in 0..MAX_SWEEPS {
        let mut changed = remove_needless_phis(flow);
        for block in flow.block_ids() {
            changed |= fold_constants(flow, block) | decide_branch(flow, block);
        }
        flow.apply_replacements();
        changed |= shorten_edges(flow, traits);
        if changed {
            flow.sort();
        }
        if merge_straight_lines(flow, |_, _| true) {
            flow.sort();
        }
        if !changed {
            break;
        }
    }
}

/// Only removes what has no part in the result, for shrinking a failed test.
#[cfg(test)]
pub fn tidy(flow: &mut Flow, traits: &IntrinsicTraits) {
    flow.apply_replacements();
    flow.sort();
    remove_needless_phis(flow);
    merge_straight_lines(flow, |_, _| true);
    flow.sort();
    remove_dead_code(flow, traits);
}

/// Whether nothing but undefined behaviour lies in a block.
pub fn is_dead_end(flow: &Flow, block: BlockId) -> bool {
    flow[block].instructions.is_empty() && flow[flow[block].terminator].op == Op::Unreachable
}

pub fn same_edge(flow: &Flow, first: &Edge, second: &Edge) -> bool {
    let mut pairs = first.arguments.iter().zip(&second.arguments);
    first.target == second.target && pairs.all(|(&first, &second)| flow.body.same_value(first, second))
}

/// Removes the parameters that `goes` picks, with their arguments.
pub fn remove_parameters(flow: &mut Flow, goes: impl Fn(ValueId) -> bool) {
    let is_affected: Vec<bool> = flow.blocks.iter().map(|block| block.parameters.iter().any(|&id| goes(id))).collect();
    for block in flow.block_ids() {
        for edge in flow.edge_ids(block) {
            if is_affected[flow[edge].target.index()] {
                let mut arguments = std::mem::take(&mut flow[edge].arguments);
                let mut parameters = flow[flow[edge].target].parameters.iter();
                arguments.retain(|_| parameters.next().is_some_and(|&id| !goes(id)));
                flow[edge].arguments = arguments;
            }
        }
    }
    flow.blocks.iter_mut().for_each(|block| block.parameters.retain(|id| !goes(*id)));
}

/// Replaces each phi that has one operand apart from itself, or one constant apart from undefined values.
pub fn remove_needless_phis(flow: &mut Flow) -> bool {
    let mut gone = Vec::new();
    for (block, edges) in flow.block_ids().zip(flow.incoming()) {
        for (position, parameter) in flow[block].parameters.clone().into_iter().enumerate() {
            if let Some(value) = only_argument(flow, parameter, position, &edges) {
                flow.replace(parameter, value);
                gone.resize(flow.body.values.len(), false);
                gone[parameter.index()] = true;
            }
        }
    }
    if !gone.is_empty() {
        remove_parameters(flow, |id| gone[id.index()]);
    }
    !gone.is_empty()
}

fn only_argument(flow: &Flow, parameter: ValueId, position: usize, edges: &[EdgeId]) -> Option<ValueId> {
    let (mut only, mut undefined) = (None, None);
    for argument in edges.iter().map(|&edge| flow.resolve(flow[edge].arguments[position])) {
        if flow[argument].op == Op::Undef {
            undefined = Some(argument);
        } else if argument != parameter && !flow.body.same_value(*only.get_or_insert(argument), argument) {
            return None;
        }
    }
    match only {
        Some(value) => (undefined.is_none() || flow[value].is_constant()).then_some(value),
        None => undefined,
    }
}

/// Evaluates the integer instructions whose operands are constants, as inlining and promotion leave them. They may
/// decide a branch, or index an alloca.
fn fold_constants(flow: &mut Flow, block: BlockId) -> bool {
    let mut instructions = std::mem::take(&mut flow[block].instructions);
    let count = instructions.len();
    instructions.retain(|&id| {
        let Some(bits) = constant_value(flow, id) else { return true };
        let constant = flow.body.constant(flow[id].ty, bits);
        flow.replace(id, constant);
        false
    });
    flow[block].instructions = instructions;
    flow[block].instructions.len() != count
}

fn constant_value(flow: &Flow, id: ValueId) -> Option<u64> {
    let integer = |id: ValueId| match flow[id].ty {
        Type::Scalar(Scalar::Int(bits @ ..=64)) => Some(ops::Type::int(bits.into())),
        _ => None,
    };
    let (op, operands) = (flow[id].op.generic()?, flow.body.operands(id));
    let (mut types, mut values) = ([ops::Type::VOID; 3], [0; 3]);
    for (index, &operand) in operands.iter().enumerate() {
        (values[index], types[index]) = (flow.body.as_unsigned(flow.resolve(operand))?.into(), integer(operand)?);
    }
    let count = operands.len();
    ops::evaluate(op, integer(id)?, &types[..count], &values[..count], ops::FloatMode::IEEE).map(|bits| bits as u64)
}

/// Makes a jump of a branch or switch that can go only one way.
fn decide_branch(flow: &mut Flow, block: BlockId) -> bool {
    let (terminator, edges) = (flow[block].terminator, &flow[block].edges);
    let (Op::Branch | Op::Switch, operands) = (flow[terminator].op, flow.body.operands(terminator)) else {
        return false;
    };
    let selector = flow.resolve(operands[0]);
    let slot = match (flow[terminator].op, flow[selector].op) {
        (Op::Branch, Op::Constant(bits)) => usize::from(bits == 0),
        (_, Op::Constant(_)) => {
            (1..operands.len()).find(|&slot| flow.body.same_value(operands[slot], selector)).unwrap_or(0)
        }
        // Any way will do. One that leads forward does not make a loop endless.
        (_, Op::Undef) => (0..edges.len()).rfind(|&slot| edges[slot].target > block).unwrap_or(0),
        (Op::Branch, _) if is_dead_end(flow, edges[0].target) => 1,
        (Op::Branch, _) if is_dead_end(flow, edges[1].target) => 0,
        _ => return false,
    };
    let edge = flow[block].edges.swap_remove(slot);
    Cursor::at_end(flow, block).jump(edge);
    true
}

/// Leads edges past empty blocks, and replaces small diamonds.
fn shorten_edges(flow: &mut Flow, traits: &IntrinsicTraits) -> bool {
    let (mut predecessors, mut is_header) = (vec![0u32; flow.blocks.len()], vec![false; flow.blocks.len()]);
    for block in flow.block_ids() {
        for edge in &flow[block].edges {
            predecessors[edge.target.index()] += 1;
            is_header[edge.target.index()] |= edge.target <= block;
        }
    }
    let mut changed = false;
    for block in flow.block_ids().rev() {
        for edge in flow.edge_ids(block) {
            let target = flow[edge].target;
            let passed = &flow[target];
            // An empty header stays, or its loop would become one with the loop within it.
            if let ([], [], [onward]) = (&passed.parameters[..], &passed.instructions[..], &passed.edges[..])
                && !is_header[target.index()]
            {
                let onward = onward.clone();
                predecessors[onward.target.index()] += 1;
                flow[edge] = onward;
                changed = true;
            }
        }
        changed |= flow[flow[block].terminator].op == Op::Branch && replace_diamond(flow, block, &predecessors, traits);
    }
    changed
}

fn replace_diamond(flow: &mut Flow, block: BlockId, predecessors: &[u32], traits: &IntrinsicTraits) -> bool {
    // The block that only this edge leads to, if it is a straight line.
    let arm_of = |edge: &Edge| {
        let arm = &flow[edge.target];
        (predecessors[edge.target.index()] == 1 && arm.parameters.is_empty() && arm.edges.len() == 1)
            .then_some(edge.target)
    };
    let arms = [0, 1].map(|slot| arm_of(&flow[block].edges[slot]));
    let ends = [0, 1].map(|slot| arms[slot].map_or(&flow[block].edges[slot], |arm| &flow[arm].edges[0]));
    if ends[0].target != ends[1].target {
        return false;
    }
    let differing = ends[0].arguments.iter().zip(&ends[1].arguments).filter(|&(&a, &b)| !flow.body.same_value(a, b));
    let selects = differing.map(|(&id, _)| dwords(flow, id));
    let instructions = arms.iter().flatten().flat_map(|&arm| &flow[arm].instructions);
    let mut costs = instructions.map(|&id| speculation_cost(flow, id, traits)).chain(selects.map(Some));
    let within_budget = costs.try_fold(MAX_SPECULATED_DWORDS, |left, cost| left.checked_sub(cost?)).is_some();
    if !within_budget && arms != [None, None] {
        return false;
    }
    let [mut edge, other] = ends.map(Edge::clone);
    for arm in arms.into_iter().flatten() {
        let instructions = std::mem::take(&mut flow[arm].instructions);
        flow[block].instructions.extend(instructions);
    }
    let mut cursor = Cursor::at_end(flow, block);
    let [condition] = cursor.operands(cursor.flow[block].terminator);
    for (argument, other) in edge.arguments.iter_mut().zip(other.arguments) {
        if cursor.flow[*argument].op == Op::Undef {
            *argument = other;
        } else if cursor.flow[other].op != Op::Undef && !cursor.flow.body.same_value(*argument, other) {
            *argument = cursor.select(condition, *argument, other);
        }
    }
    cursor.jump(edge);
    true
}

/// About how many registers a value takes.
pub fn dwords(flow: &Flow, id: ValueId) -> u32 {
    let ty = flow[id].ty;
    if ty.is_aggregate() { 4 } else { ty.lanes().saturating_mul(ty.element_bits().div_ceil(32)) }
}

/// `None` for an instruction that must not be run needlessly, or that expands to many.
fn speculation_cost(flow: &Flow, id: ValueId, traits: &IntrinsicTraits) -> Option<u32> {
    let is_cheap = !matches!(flow[id].op, Op::Intrinsic(_) | Op::Binary(BinaryOp::FDiv | BinaryOp::FRem));
    (is_cheap && traits.freedom(&flow.body, id) == Freedom::Speculatable).then(|| dwords(flow, id))
}

/// Appends to each block that ends in a jump the block that only this jump leads to, if `allows` the pair: the last
/// block appended, and the next. An appended block is left without edges, and nothing leads to it.
pub fn merge_straight_lines(flow: &mut Flow, mut allows: impl FnMut(BlockId, BlockId) -> bool) -> bool {
    let mut predecessors = vec![0u32; flow.blocks.len()];
    flow.blocks.iter().flat_map(|block| &block.edges).for_each(|edge| predecessors[edge.target.index()] += 1);
    let mut changed = false;
    for block in flow.block_ids() {
        let mut last = block;
        while let [edge] = &flow[block].edges[..]
            && predecessors[edge.target.index()] == 1
            && allows(last, edge.target)
        {
            let Edge { target, arguments } = edge.clone();
            for (parameter, argument) in std::mem::take(&mut flow[target].parameters).into_iter().zip(arguments) {
                flow.replace(parameter, argument);
            }
            let instructions = std::mem::take(&mut flow[target].instructions);
            flow[block].instructions.extend(instructions);
            flow[block].edges = std::mem::take(&mut flow[target].edges);
            flow[block].terminator = flow[target].terminator;
            (last, changed) = (target, true);
        }
    }
    flow.apply_replacements();
    changed
}

/// Removes the instructions and phis that nothing with an effect depends on.
pub fn remove_dead_code(flow: &mut Flow, traits: &IntrinsicTraits) {
    let incoming = flow.incoming();
    let mut places = vec![(BlockId::ENTRY, 0u32); flow.body.values.len()];
    let mut pending = Vec::new();
    for block in flow.block_ids() {
        flow[block].parameters.iter().zip(0..).for_each(|(id, position)| places[id.index()] = (block, position));
        pending.extend(flow[block].users().filter(|&id| traits.freedom(&flow.body, id) == Freedom::HasEffects));
    }
    let mut is_live = vec![false; flow.body.values.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_live[id.index()], true) {
            continue;
        }
        if flow[id].op == Op::Phi {
            let (block, position) = places[id.index()];
            pending.extend(incoming[block.index()].iter().map(|&edge| flow[edge].arguments[position as usize]));
        } else {
            pending.extend(flow.body.operands(id));
        }
    }
    flow.blocks.iter_mut().for_each(|block| block.instructions.retain(|id| is_live[id.index()]));
    remove_parameters(flow, |id| !is_live[id.index()]);
}
