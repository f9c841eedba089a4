//! Stops a wave in which `llvm.amdgcn.kill` has turned off every lane.
//!
//! Vector instructions then do nothing, so a uniform value that one computes is garbage, and a loop on it might not
//! end. Each kill is therefore followed by a uniform branch to a return. Before a return, a wave without lanes ends
//! its program, a pixel shader after the export that the hardware waits for. A geometry shader goes on, as it must
//! still send its messages; the uniformity analysis makes its loops divergent, so that they end.

use crate::diagnostic::{Error, Result};
use crate::forms::ir::{CallingConvention, Edge, Flow, IntPredicate, IntrinsicId, Op, Type, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_all};

pub const KILL: Op = Op::Intrinsic(IntrinsicId::KILL);

pub fn run(flow: &mut Flow, context: &Context) -> Result<()> {
    let (convention, result) = (context.function.convention, context.function.result.ty);
    if convention == CallingConvention::Geometry {
        return Ok(());
    }
    let location = context.function.symbol.location;
    let exit = flow.add_block(location);
    let results: Vec<ValueId> = (result != Type::Void).then(|| flow.body.undef(result)).into_iter().collect();
    Cursor::new(flow, exit, location).terminate(Op::Return, Type::Void, &results, []);
    rewrite_all(flow, |cursor, id| {
        if cursor.flow[id].op != KILL {
            return Ok(Rewritten::Kept);
        }
        cursor.flow[cursor.block].instructions.push(id);
        let (is_dead, (rest, [])) = (has_no_lanes(cursor), cursor.add_block([]));
        cursor.branch(is_dead, Edge::new(exit, &[]), Edge::new(rest, &[]));
        cursor.block = rest;
        Ok(Rewritten::Removed)
    })?;
    let exports = convention == CallingConvention::Pixel && must_export(context)?;
    if exports || !convention.is_entry() || result != Type::Void {
        end_without_lanes(flow, context, exports);
    }
    Ok(())
}

/// Whether the hardware waits for an export from a pixel shader. The driver says which it has set the hardware up for.
fn must_export(context: &Context) -> Result<bool> {
    let attributes = &context.function.attributes;
    let is_set = |key: &str, default: bool| {
        let Some(text) = attributes.get(key) else { return Ok(default) };
        attributes.number_at(key, 0).map(|number| number != 0).ok_or_else(|| {
            let message = format!("the attribute \"{key}\" cannot be `{}`", text.escape_debug());
            Error::new(context.function.symbol.location, message)
        })
    };
    let (color, depth) = (is_set("amdgpu-color-export", true)?, is_set("amdgpu-depth-export", false)?);
    let can_export = context.target.gpu.has_instruction(crate::target::Opcode::EXP);
    Ok(can_export && (color || depth || !context.target.optional_export))
}

fn has_no_lanes(cursor: &mut Cursor) -> ValueId {
    let always = cursor.constant(Type::I1, 1);
    let lanes = cursor.emit(Op::Intrinsic(IntrinsicId::BALLOT), Type::I64, &[always]);
    cursor.compare_constant(IntPredicate::Eq, lanes, 0)
}

/// Makes all ends meet, so that the test sees every lane that is left, and no branch on lanes leads around it.
fn end_without_lanes(flow: &mut Flow, context: &Context, exports: bool) {
    let (location, result) = (context.function.symbol.location, context.function.result.ty);
    let ends: Vec<_> = flow.block_ids().filter(|&block| flow[block].edges.is_empty()).collect();
    let last = flow.add_block(location);
    let results: Vec<ValueId> =
        (result != Type::Void).then(|| flow.add_parameter(last, result, location)).into_iter().collect();
    for block in ends {
        let mut edge = Edge::new(last, flow.body.operands(flow[block].terminator));
        edge.arguments.resize_with(results.len(), || flow.body.undef(result));
        Cursor::at_end(flow, block).jump(edge);
    }
    let mut cursor = Cursor::new(flow, last, location);
    let is_dead = has_no_lanes(&mut cursor);
    cursor.either(is_dead, |cursor, is_dead| {
        if is_dead && exports {
            let [target, channels] =
                [context.target.empty_export.into(), 0].map(|number| cursor.constant(Type::I32, number));
            let (nothing, yes) = (cursor.flow.body.undef(Type::FLOAT), cursor.constant(Type::I1, 1));
            let arguments = [target, channels, nothing, nothing, nothing, nothing, yes, yes];
            cursor.emit(Op::Intrinsic(IntrinsicId::EXPORT), Type::Void, &arguments);
        }
        if is_dead {
            cursor.emit(Op::Intrinsic(IntrinsicId::END_PROGRAM), Type::Void, &[]);
        }
    });
    cursor.terminate(Op::Return, Type::Void, &results, []);
}
