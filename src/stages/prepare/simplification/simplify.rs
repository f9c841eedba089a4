//! Tidies the control-flow graph: decides constant branches, drops unreachable and empty blocks and needless phis,
//! merges straight lines, and turns branches around a few cheap instructions into [`selects`].

use smallvec::SmallVec;

use super::selects;
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::forms::ir::{Arguments, BlockId, Edge, EdgeId, Flow, Op, Scalar, Type, ValueId};
use crate::ops;
use crate::stages::prepare::cursor::Cursor;

/// One change may allow another. This many sweeps look for such chains.
const MAX_SWEEPS: usize = 8;
/// How many arguments the copies of an edge may have together, unless each has only a few.
const MAX_COPIED_ARGUMENTS: usize = 1024;

/// What has taken the place of the phis that a step removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replaced {
    ByVariables,
    /// At least one is a constant, so that its users may be too.
    ByConstants,
}

fn replace_phi(flow: &mut Flow, phi: ValueId, value: ValueId) -> Replaced {
    flow.replace(phi, value);
    if flow[flow.resolve(value)].is_constant() { Replaced::ByConstants } else { Replaced::ByVariables }
}

/// Leaves the blocks in reverse postorder.
pub fn run(flow: &mut Flow, traits: &IntrinsicTraits) {
    flow.sort();
    let mut has_new_constants = true;
    for _ in 0..MAX_SWEEPS {
        let phis = remove_needless_phis(flow);
        let mut changed = phis.is_some();
        // Operands come before their users, so one sweep folds all that can be.
        let may_fold = std::mem::take(&mut has_new_constants) || phis == Some(Replaced::ByConstants);
        for block in flow.block_ids() {
            changed |= (may_fold && fold_constants(flow, block)) | decide_branch(flow, block);
        }
        flow.apply_replacements();
        changed |= shorten_edges(flow, traits);
        if changed {
            flow.sort();
        }
        if let Some(phis) = merge_straight_lines(flow, |_, _| true) {
            has_new_constants |= phis == Replaced::ByConstants;
            flow.sort();
        }
        if !changed {
            break;
        }
    }
    flow.apply_replacements();
}

/// Only removes what has no part in the result, for shrinking a failed test.
#[cfg(test)]
pub fn tidy(flow: &mut Flow, traits: &IntrinsicTraits) {
    flow.apply_replacements();
    flow.sort();
    remove_needless_phis(flow);
    merge_straight_lines(flow, |_, _| true);
    flow.apply_replacements();
    flow.sort();
    super::dead_code::remove(flow, traits);
}

/// Whether nothing but undefined behaviour lies in a block.
pub fn is_dead_end(flow: &Flow, block: BlockId) -> bool {
    flow[block].instructions.is_empty() && matches!(flow[flow[block].terminator].op, Op::Unreachable)
}

/// Whether so many copies of an edge are better than one block that they all pass.
pub fn is_cheap_to_copy(edge: &Edge, copies: usize) -> bool {
    copies == 1 || edge.arguments.len() <= 4 || copies * edge.arguments.len() <= MAX_COPIED_ARGUMENTS
}

pub fn same_edge(flow: &Flow, first: &Edge, second: &Edge) -> bool {
    let mut pairs = first.arguments.iter().zip(&second.arguments);
    first.target == second.target && pairs.all(|(&first, &second)| flow.body.same_value(first, second))
}

/// Removes the parameters of a block that `goes` picks, with their arguments on its incoming `edges`.
pub fn remove_parameters(flow: &mut Flow, block: BlockId, edges: &[EdgeId], goes: impl Fn(&Flow, ValueId) -> bool) {
    let mut parameters = std::mem::take(&mut flow[block].parameters);
    let stays: SmallVec<[bool; 16]> = parameters.iter().map(|&id| !goes(flow, id)).collect();
    let count = stays.iter().filter(|&&stays| stays).count();
    let thin_out = |values: &mut Arguments| {
        let (slice, mut kept) = (&mut values[..], 0);
        for (position, &stays) in stays.iter().enumerate() {
            slice[kept] = slice[position];
            kept += usize::from(stays);
        }
        values.truncate(count);
    };
    edges.iter().for_each(|&edge| thin_out(&mut flow[edge].arguments));
    thin_out(&mut parameters);
    flow[block].parameters = parameters;
}

/// Replaces each phi that has one operand apart from itself, or one constant apart from undefined values.
pub fn remove_needless_phis(flow: &mut Flow) -> Option<Replaced> {
    if flow.blocks.iter().all(|block| block.parameters.is_empty()) {
        return None;
    }
    let (incoming, mut replaced) = (flow.incoming(), None);
    for block in flow.block_ids() {
        let mut own = None;
        for position in 0..flow[block].parameters.len() {
            let parameter = flow[block].parameters[position];
            if let Some(value) = only_argument(flow, parameter, position, &incoming[block]) {
                own = own.max(Some(replace_phi(flow, parameter, value)));
            }
        }
        if own.is_some() {
            remove_parameters(flow, block, &incoming[block], |flow, id| flow.resolve(id) != id);
        }
        replaced = replaced.max(own);
    }
    replaced
}

fn only_argument(flow: &Flow, parameter: ValueId, position: usize, edges: &[EdgeId]) -> Option<ValueId> {
    let (mut only, mut undefined) = (None, None);
    for argument in edges.iter().map(|&edge| flow.resolve(flow[edge].arguments[position])) {
        if flow[argument].is_undefined() {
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
    if !flow[block].instructions.iter().any(|&id| constant_value(flow, id).is_some()) {
        return false;
    }
    let mut instructions = std::mem::take(&mut flow[block].instructions);
    instructions.retain(|&id| {
        let Some(bits) = constant_value(flow, id) else { return true };
        let constant = flow.body.constant(flow[id].ty, bits);
        flow.replace(id, constant);
        false
    });
    flow[block].instructions = instructions;
    true
}

#[inline(always)]
fn constant_value(flow: &Flow, id: ValueId) -> Option<u64> {
    flow.body.as_unsigned(flow.resolve(*flow.body.operands(id).first()?))?;
    evaluate(flow, id)
}

fn evaluate(flow: &Flow, id: ValueId) -> Option<u64> {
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
    if !matches!(flow[terminator].op, Op::Branch | Op::Switch) {
        return false;
    }
    let operands = flow.body.operands(terminator);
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

/// Leads edges past empty blocks, and replaces small diamonds and switches.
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
                && is_cheap_to_copy(onward, predecessors[target.index()] as usize)
            {
                let onward = onward.clone();
                predecessors[onward.target.index()] += 1;
                flow[edge] = onward;
                changed = true;
            }
        }
        changed |= selects::replace_terminator(flow, block, &predecessors, traits);
    }
    changed
}

/// Appends to each block that ends in a jump the block that only this jump leads to, if `allows` the pair: the last
/// block appended, and the next. An appended block is left without edges, and nothing leads to it.
/// `None` if there was no such pair. The caller applies the replacements.
pub fn merge_straight_lines(flow: &mut Flow, mut allows: impl FnMut(BlockId, BlockId) -> bool) -> Option<Replaced> {
    let mut predecessors = vec![0u32; flow.blocks.len()];
    flow.blocks.iter().for_each(|block| block.edges.iter().for_each(|edge| predecessors[edge.target.index()] += 1));
    let mut replaced = None;
    for block in flow.block_ids() {
        let mut last = block;
        while let [edge] = &flow[block].edges[..]
            && predecessors[edge.target.index()] == 1
            && allows(last, edge.target)
        {
            let target = edge.target;
            replaced = replaced.max(Some(Replaced::ByVariables));
            for position in 0..flow[target].parameters.len() {
                let (parameter, argument) =
                    (flow[target].parameters[position], flow[block].edges[0].arguments[position]);
                replaced = replaced.max(Some(replace_phi(flow, parameter, argument)));
            }
            flow[target].parameters.clear();
            let instructions = std::mem::take(&mut flow[target].instructions);
            flow[block].instructions.extend(instructions);
            flow[block].edges = std::mem::take(&mut flow[target].edges);
            flow[block].terminator = flow[target].terminator;
            last = target;
        }
    }
    replaced
}
