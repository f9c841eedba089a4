//! Inlines the calls that the module's plan wants inlined, and gathers the allocas of constant size in the entry block.

use crate::cfg::Graph;
use crate::diagnostic::{Error, Remarks, Result};
use crate::forms::ir::{
    AddressSpace, Align, BlockId, Body, CastOp, Edge, Flags, Flow, Function, FunctionId, IntrinsicId, Op, Parameter,
    Type, ValueId,
};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_block};

/// How many values inlining may add to one function.
pub const MAX_GROWTH: usize = 2_000_000;
const MAX_DEPTH: usize = 1000;

/// One copy of a function's body.
#[derive(Clone, Copy)]
struct Instance {
    depth: usize,
    /// It and all that it lies in are tail calls, so its own may stay so.
    is_tail: bool,
}

struct Inliner<'a> {
    context: &'a Context<'a>,
    remarks: &'a mut Remarks,
    instances: Vec<Instance>,
    /// The blocks yet to be searched for calls, each with the instance that it belongs to.
    pending: Vec<(BlockId, usize)>,
    seen: Vec<bool>,
    allocas: Vec<ValueId>,
    growth: usize,
}

pub fn run(flow: &mut Flow, context: &Context, remarks: &mut Remarks) -> Result<()> {
    let instances = vec![Instance { depth: 0, is_tail: true }];
    let (pending, seen) = (vec![(BlockId::ENTRY, 0)], vec![false; flow.blocks.len()]);
    let mut inliner = Inliner { context, remarks, instances, pending, seen, allocas: Vec::new(), growth: 0 };
    mark_repeated_allocas(flow, context.body, ValueId(0));
    while let Some((block, instance)) = inliner.pending.pop() {
        if std::mem::replace(&mut inliner.seen[block.index()], true) {
            continue;
        }
        let matters = |&id: &ValueId| matches!(flow[id].op, Op::Call(_) | Op::IndirectCall(_) | Op::Alloca { .. });
        let last = match flow[block].instructions.iter().any(matters) {
            true => rewrite_block(flow, block, |cursor, id| inliner.rewrite(cursor, id, instance))?,
            false => block,
        };
        inliner.pending.extend(flow[last].edges.iter().rev().map(|edge| (edge.target, instance)));
    }
    flow[BlockId::ENTRY].instructions.splice(..0, inliner.allocas);
    flow.apply_replacements();
    Ok(())
}

impl Inliner<'_> {
    fn rewrite(&mut self, cursor: &mut Cursor, id: ValueId, instance: usize) -> Result<Rewritten> {
        match cursor.flow[id].op {
            op if op.is_call() => self.call(cursor, id, self.instances[instance]),
            Op::Alloca { .. } if cursor.flow.body.operands(id).is_empty() => {
                self.allocas.push(id);
                // What a call left in its variables does not reach the next one.
                if instance != 0 {
                    cursor.emit(Op::Lifetime { start: true }, Type::Void, &[id]);
                }
                Ok(Rewritten::Removed)
            }
            _ => Ok(Rewritten::Kept),
        }
    }

    fn call(&mut self, cursor: &mut Cursor, id: ValueId, caller: Instance) -> Result<Rewritten> {
        if !caller.is_tail {
            cursor.flow[id].flags -= Flags::TAIL | Flags::MUST_TAIL;
        }
        let (Op::Call(callee), flags) = (cursor.flow[id].op, cursor.flow[id].flags) else { return Ok(Rewritten::Kept) };
        let symbol = &self.context.module[callee].symbol;
        match self.context.calls.obstacle(callee, flags) {
            None => {
                let instance = Instance { depth: caller.depth + 1, is_tail: flags.contains(Flags::TAIL) };
                self.inline(cursor, id, callee, instance)
            }
            Some(obstacle) => {
                let message = || format!("`@{}` is called: {obstacle}", symbol.name);
                self.remarks.missed("inline", cursor.location, symbol.location, message);
                Ok(Rewritten::Kept)
            }
        }
    }

    /// Why the callee cannot be inlined, if it cannot.
    fn admit(&mut self, callee: &Function, body: &Body, instance: Instance) -> Result<(), String> {
        let name = &callee.symbol.name;
        self.growth += body.values.len();
        if callee.convention.is_entry() {
            Err(format!("`@{name}` is an entry point, and cannot be called"))
        } else if instance.depth > MAX_DEPTH {
            Err(format!("the call of `@{name}` passes the limit of {MAX_DEPTH} nested calls"))
        } else if self.growth > MAX_GROWTH {
            Err(format!("the call of `@{name}` passes the limit of {MAX_GROWTH} inlined values in a function"))
        } else {
            Ok(())
        }
    }

    fn inline(&mut self, cursor: &mut Cursor, call: ValueId, id: FunctionId, instance: Instance) -> Result<Rewritten> {
        let callee = &self.context.module[id];
        let body = callee.body.as_ref().expect("the plan inlines only definitions");
        self.admit(callee, body, instance).map_err(|message| Error::new(cursor.location, message))?;
        self.remarks.taken("inline", cursor.location, || format!("`@{}` is inlined", callee.symbol.name));
        let (first_value, entry) = cursor.flow.append(body);
        mark_repeated_allocas(cursor.flow, body, first_value);
        let is_variable =
            |id: ValueId| matches!(cursor.flow[id].op, Op::Alloca { .. }) && !cursor.flow.body.operands(id).is_empty();
        let grows_stack = (first_value.0..cursor.flow.body.values.len() as u32).map(ValueId).any(is_variable);
        let private = Type::pointer(AddressSpace::PRIVATE);
        let top = grows_stack.then(|| cursor.emit(Op::Intrinsic(IntrinsicId::STACK_SAVE), private, &[]));
        for (position, parameter) in callee.parameters.iter().enumerate() {
            let argument = self.pass(cursor, cursor.flow.body.operands(call)[position], parameter)?;
            let inner = ValueId::new(first_value.index() + position);
            cursor.flow.replace(inner, argument);
            // What is left must not pass for a parameter of the caller.
            cursor.flow[inner].op = Op::Undef;
        }
        cursor.jump(Edge::new(entry, &[]));
        self.pending.push((entry, self.instances.len()));
        self.instances.push(instance);

        let (after, []) = cursor.add_block([]);
        for block in (entry.0..after.0).map(BlockId) {
            let terminator = cursor.flow[block].terminator;
            if matches!(cursor.flow[terminator].op, Op::Return) {
                let edge = Edge::new(after, cursor.flow.body.operands(terminator));
                Cursor::at_end(cursor.flow, block).jump(edge);
            }
        }
        cursor.block = after;
        self.seen.resize(after.index(), false);
        self.seen.push(true);
        if let Some(top) = top {
            cursor.emit(Op::Intrinsic(IntrinsicId::STACK_RESTORE), Type::Void, &[top]);
        }
        Ok(match cursor.type_of(call) {
            Type::Void => Rewritten::Removed,
            ty => Rewritten::Replaced(cursor.flow.add_parameter(after, ty, cursor.location)),
        })
    }

    /// What the callee receives for an argument: the argument, or for `byval` the address of a copy.
    fn pass(&mut self, cursor: &mut Cursor, argument: ValueId, parameter: &Parameter) -> Result<ValueId> {
        let Some(pointee) = parameter.by_value() else {
            return Ok(argument);
        };
        let types = &self.context.module.types;
        let size = u32::try_from(types.size(pointee))
            .map_err(|_| Error::new(cursor.location, "a `byval` argument passes the limit of 4 GiB"))?;
        let align = types.align(pointee).max(parameter.align.unwrap_or(Align::ONE));
        let private = Type::pointer(AddressSpace::PRIVATE);
        let copy = cursor.flow.body.add(Op::Alloca { size, align }, private, &[], cursor.location);
        self.allocas.push(copy);
        let length = cursor.constant(Type::I32, size.into());
        let source = parameter.align.unwrap_or(types.align(pointee));
        cursor.emit(
            Op::MemCopy { destination: align, source, may_overlap: false },
            Type::Void,
            &[copy, argument, length],
        );
        Ok(cursor.cast(CastOp::AddrSpaceCast, copy, parameter.ty))
    }
}

/// Gives a count to each alloca that a loop runs again and again, for more memory each time, so that it stays in place.
/// The values of `body` begin at `first` in the flow.
fn mark_repeated_allocas(flow: &mut Flow, body: &Body, first: ValueId) {
    let is_fixed = |&&id: &&ValueId| matches!(body[id].op, Op::Alloca { .. }) && body.operands(id).is_empty();
    let allocas_in = |block: BlockId| body[block].instructions.iter().filter(is_fixed);
    if body.block_ids().skip(1).all(|block| allocas_in(block).next().is_none()) {
        return;
    }
    let graph = Graph::new(body.blocks.len(), |block| body.successors(block).iter().copied());
    let components = graph.strongly_connected_components().into_iter();
    let cyclic = components.filter(|blocks| blocks.len() > 1 || graph.successors(blocks[0]).contains(&blocks[0]));
    for alloca in cyclic.flatten().flat_map(allocas_in) {
        let one = flow.body.constant(Type::I32, 1);
        flow.body.set_operands(ValueId(first.0 + alloca.0), &[one]);
    }
}
