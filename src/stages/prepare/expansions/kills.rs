//! Stops a wave in which `llvm.amdgcn.kill` has turned off every lane.
//!
//! Vector instructions then do nothing, so a uniform value that one computes is garbage, and a loop on it might not
//! end. Each kill is therefore followed by a uniform branch to a return. Before a return, a wave without lanes ends
//! its program; `expand` sees to that for a pixel shader. A geometry shader goes on, as it must
//! still send its messages; the uniformity analysis makes its loops divergent, so that they end.

use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::ir::{CallingConvention, Edge, Flow, IntPredicate, IntrinsicId, Op, Type, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_all};

pub const KILL: Op = Op::Intrinsic(IntrinsicId::KILL);
pub const DEMOTE: Op = Op::Intrinsic(IntrinsicId::DEMOTE);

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
        // Outside divergent control flow, a pixel shader ends with its last pixel anyway.
        let is_outermost = convention == CallingConvention::Pixel && cursor.block == BlockId::ENTRY;
        if !matches!(cursor.flow[id].op, KILL | DEMOTE) || is_outermost {
            return Ok(Rewritten::Kept);
        }
        cursor.flow[cursor.block].instructions.push(id);
        let (is_dead, (rest, [])) = (has_no_lanes(cursor), cursor.add_block([]));
        cursor.branch(is_dead, Edge::new(exit, &[]), Edge::new(rest, &[]));
        cursor.block = rest;
        Ok(Rewritten::Removed)
    })?;
    if convention != CallingConvention::Pixel && (!convention.is_entry() || result != Type::Void) {
        end_without_lanes(flow, context);
    }
    Ok(())
}

fn has_no_lanes(cursor: &mut Cursor) -> ValueId {
    let always = cursor.constant(Type::I1, 1);
    let lanes = cursor.emit(Op::Intrinsic(IntrinsicId::BALLOT), Type::I64, &[always]);
    cursor.compare_constant(IntPredicate::Eq, lanes, 0)
}

/// Makes all ends meet, so that the test sees every lane that is left, and no branch on lanes leads around it.
fn end_without_lanes(flow: &mut Flow, context: &Context) {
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
        if is_dead {
            cursor.emit(Op::Intrinsic(IntrinsicId::END_PROGRAM), Type::Void, &[]);
        }
    });
    cursor.terminate(Op::Return, Type::Void, &results, []);
}
