//! Makes a failing kernel small, by trying edits to its IR and keeping those after which it still fails.

use std::fmt::Write;

use super::generator::Case;
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::forms::ir::{self, BlockId, Flow, FunctionId, Module, Op, Type, ValueId};
use crate::stages::prepare;

#[derive(Clone, Copy)]
enum Edit {
    /// Removes an instruction without a result.
    Remove(ValueId),
    /// Makes a branch or switch always take one edge.
    Decide(BlockId, usize),
    Constant(ValueId, u64),
    Operand(ValueId, ValueId),
}

/// Lists one kind of edit, from the end of a function to its beginning.
type Proposer = fn(&Flow) -> Vec<Edit>;

pub fn shrink(mut case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    loop {
        let before = case.text.len();
        if let Some(items) =
            [1, 2, 3, 8].into_iter().find(|&items| items < case.items && fails(&Case { items, ..case.clone() }))
        {
            case.items = items;
        }
        for proposer in [removals, decisions, replacements] {
            let count = ir::parse(&case.text).map_or(0, |module| module.functions.len());
            (0..count).rev().for_each(|function| try_edits(&mut case, FunctionId::new(function), proposer, &fails));
        }
        if case.text.len() >= before {
            return case;
        }
    }
}

/// Tries the edits in runs, which grow while they succeed.
fn try_edits(case: &mut Case, function: FunctionId, proposer: Proposer, fails: &impl Fn(&Case) -> bool) {
    let (mut done, mut run) = (0, 1);
    while let Ok(mut module) = ir::parse(&case.text)
        && let Some(body) = &module[function].body
    {
        let mut flow = Flow::open(body);
        let edits = proposer(&flow);
        if done >= edits.len() {
            return;
        }
        edits[done..].iter().take(run).for_each(|&edit| apply(&mut flow, edit));
        prepare::tidy(&mut flow, &IntrinsicTraits::new(&module));
        module.functions[function.index()].body = Some(flow.close());
        let smaller = Case { text: print(&module), ..case.clone() };
        if smaller.text != case.text && fails(&smaller) {
            (*case, run) = (smaller, 2 * run);
        } else {
            (done, run) = (done + usize::from(run == 1), 1);
        }
    }
}

fn print(module: &Module) -> String {
    let mut text = module.display_header().to_string();
    for function in &module.functions {
        function.body.iter().try_for_each(|body| write!(text, "{}", module.display_function(function, body))).ok();
    }
    text
}

fn values_backward(flow: &Flow) -> impl Iterator<Item = ValueId> {
    flow.blocks.iter().rev().flat_map(|block| block.parameters.iter().chain(&block.instructions).rev()).copied()
}

fn removals(flow: &Flow) -> Vec<Edit> {
    values_backward(flow).filter(|&id| flow[id].ty == Type::Void).map(Edit::Remove).collect()
}

fn decisions(flow: &Flow) -> Vec<Edit> {
    let branches = flow.block_ids().filter(|&block| flow[block].edges.len() > 1);
    branches.flat_map(|block| (0..flow[block].edges.len()).map(move |slot| Edit::Decide(block, slot))).collect()
}

fn replacements(flow: &Flow) -> Vec<Edit> {
    let mut edits = Vec::new();
    for id in values_backward(flow).filter(|&id| flow[id].ty != Type::Void) {
        let (value, operands) = (&flow[id], flow.body.operands(id));
        // An address must not become data, as it differs between the interpreter and the emulator.
        let has_descriptor = matches!(value.op, Op::Intrinsic(_)) && value.ty.lanes() == 4;
        if matches!(value.op, Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Call(_) | Op::IndirectCall(_))
            || value.ty.is_int()
            || value.ty.is_float()
        {
            edits.push(Edit::Constant(id, 0));
        }
        if value.ty.is_int() && !value.ty.is_vector() {
            edits.push(Edit::Constant(id, 1));
        }
        let alike =
            operands.iter().filter(|&&operand| operand != id && flow[operand].ty == value.ty && !has_descriptor);
        edits.extend(alike.map(|&operand| Edit::Operand(id, operand)));
    }
    edits
}

fn apply(flow: &mut Flow, edit: Edit) {
    let (id, replacement) = match edit {
        Edit::Decide(block, slot) => {
            if let Some(edge) = flow[block].edges.get(slot).cloned() {
                flow[block].terminator = flow.body.add(Op::Jump, Type::Void, &[], flow[block].location);
                flow[block].edges = [edge].into_iter().collect();
            }
            return;
        }
        Edit::Remove(id) => (id, id),
        Edit::Constant(id, 0) => (id, flow.body.zero(flow[id].ty)),
        Edit::Constant(id, bits) => (id, flow.body.constant(flow[id].ty, bits)),
        Edit::Operand(id, operand) => (id, operand),
    };
    flow.replace(id, replacement);
    flow.blocks.iter_mut().for_each(|block| block.instructions.retain(|&other| other != id));
}
