//! Inlines every call that can be reached, and gathers the allocas of constant size in the entry block.

use crate::cfg::Graph;
use crate::diagnostic::{Error, Remarks, Result};
use crate::forms::ir::{
    AddressSpace, Align, BlockId, Body, CastOp, Edge, Flow, Function, FunctionId, Op, Parameter, ParameterFlags, Type,
    ValueId,
};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_block};

/// How many values inlining may add to one function.
pub const MAX_GROWTH: usize = 2_000_000;
const MAX_DEPTH: usize = 1000;

/// One copy of a function's body.
#[derive(Clone, Copy)]
struct Instance {
    function: FunctionId,
    caller: Option<usize>,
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
    let instances = vec![Instance { function: context.id, caller: None }];
    let (pending, seen) = (vec![(BlockId::ENTRY, 0)], vec![false; flow.blocks.len()]);
    let mut inliner = Inliner { context, remarks, instances, pending, seen, allocas: Vec::new(), growth: 0 };
    check_allocas(context.body)?;
    while let Some((block, instance)) = inliner.pending.pop() {
        if std::mem::replace(&mut inliner.seen[block.index()], true) {
            continue;
        }
        let matters = |&id: &ValueId| matches!(flow[id].op, Op::Call(_) | Op::IndirectCall | Op::Alloca { .. });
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
            Op::Call(callee) => self.inline(cursor, id, Instance { function: callee, caller: Some(instance) }),
            Op::IndirectCall => Err(self.refuse_indirect(cursor, id)),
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

    fn refuse_indirect(&self, cursor: &Cursor, call: ValueId) -> Error {
        let [callee] = cursor.operands(call);
        let message = match cursor.flow[callee].op {
            Op::Function(function) => {
                let name = &self.context.module[function].symbol.name;
                format!("a call of `@{name}` with another signature than its own is not supported")
            }
            _ => "indirect calls are not supported".to_owned(),
        };
        Error::new(cursor.location, message)
    }

    /// The body of the callee, or why it cannot be inlined.
    fn admit<'m>(&mut self, callee: &'m Function, instance: Instance) -> Result<&'m Body, String> {
        let name = &callee.symbol.name;
        let Some(body) = &callee.body else {
            return Err(format!("a call of the external function `@{name}` is not supported"));
        };
        let callers = std::iter::successors(instance.caller, |&caller| self.instances[caller].caller);
        self.growth += body.values.len();
        if callee.convention.is_entry() {
            Err(format!("`@{name}` is an entry point, and cannot be called"))
        } else if callee.variadic {
            Err(format!("a call of the variadic function `@{name}` is not supported"))
        } else if callers.clone().any(|caller| self.instances[caller].function == instance.function) {
            Err(format!("a recursive call of `@{name}` is not supported"))
        } else if callers.count() > MAX_DEPTH {
            Err(format!("the call of `@{name}` passes the limit of {MAX_DEPTH} nested calls"))
        } else if self.growth > MAX_GROWTH {
            Err(format!("the call of `@{name}` passes the limit of {MAX_GROWTH} inlined values in a function"))
        } else {
            Ok(body)
        }
    }

    fn inline(&mut self, cursor: &mut Cursor, call: ValueId, instance: Instance) -> Result<Rewritten> {
        let callee = &self.context.module[instance.function];
        let body = self
            .admit(callee, instance)
            .map_err(|message| Error::new(cursor.location, message).with_help("every call is inlined"))?;
        check_allocas(body)?;
        self.remarks.taken("inline", cursor.location, || format!("`@{}` is inlined", callee.symbol.name));
        let (first_value, entry) = cursor.flow.append(body);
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
        Ok(match cursor.type_of(call) {
            Type::Void => Rewritten::Removed,
            ty => Rewritten::Replaced(cursor.flow.add_parameter(after, ty, cursor.location)),
        })
    }

    /// What the callee receives for an argument: the argument, or for `byval` the address of a copy.
    fn pass(&mut self, cursor: &mut Cursor, argument: ValueId, parameter: &Parameter) -> Result<ValueId> {
        let Some(pointee) = parameter.pointee.filter(|_| parameter.flags.contains(ParameterFlags::BY_VALUE)) else {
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

/// Refuses an alloca that a loop runs again and again, each time for more memory.
fn check_allocas(body: &Body) -> Result<()> {
    let alloca_in =
        |block: BlockId| body[block].instructions.iter().find(|&&id| matches!(body[id].op, Op::Alloca { .. }));
    if body.block_ids().skip(1).all(|block| alloca_in(block).is_none()) {
        return Ok(());
    }
    let graph = Graph::new(body.blocks.len(), |block| body.successors(block).iter().copied());
    let components = graph.strongly_connected_components().into_iter();
    let mut cyclic =
        components.filter(|blocks| blocks.len() > 1 || graph.successors(blocks[0]).contains(&blocks[0])).flatten();
    match cyclic.find_map(alloca_in) {
        Some(&alloca) => Err(Error::new(body[alloca].location, "an `alloca` in a loop is not supported")
            .with_help("move it to the entry block")),
        None => Ok(()),
    }
}
