//! Stops a wave in which `llvm.amdgcn.kill` has turned off every lane.
//!
//! Vector instructions then do nothing, so a uniform value that one computes is garbage, and a loop on it might not
//! end. Each kill is therefore followed by a uniform branch to a return. Before a return, a shader without lanes ends
//! its program, a pixel shader after the export that the hardware waits for. A geometry shader goes on, as it must
//! still send its messages.

use super::Context;
use super::cursor::{Cursor, Rewritten, rewrite_all};
use crate::diagnostic::Result;
use crate::ir::{CallingConvention, Edge, Flow, IntPredicate, IntrinsicId, Op, Type, ValueId};

/// The export target that takes no data.
const NULL_TARGET: u64 = 9;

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
    if convention == CallingConvention::Pixel || convention.is_shader() && result != Type::Void {
        end_without_lanes(flow, context);
    }
    Ok(())
}

fn has_no_lanes(cursor: &mut Cursor) -> ValueId {
    let always = cursor.constant(Type::I1, 1);
    let lanes = cursor.emit(Op::Intrinsic(IntrinsicId::BALLOT), Type::I64, &[always]);
    cursor.compare_constant(IntPredicate::Eq, lanes, 0)
}

/// Makes all returns meet, so that the test sees every lane that is left.
fn end_without_lanes(flow: &mut Flow, context: &Context) {
    let (location, result) = (context.function.symbol.location, context.function.result.ty);
    let returning: Vec<_> = flow.block_ids().filter(|&block| flow[flow[block].terminator].op == Op::Return).collect();
    let last = flow.add_block(location);
    let results: Vec<ValueId> =
        (result != Type::Void).then(|| flow.add_parameter(last, result, location)).into_iter().collect();
    for block in returning {
        let edge = Edge::new(last, flow.body.operands(flow[block].terminator));
        Cursor::at_end(flow, block).jump(edge);
    }
    let mut cursor = Cursor::new(flow, last, location);
    let is_dead = has_no_lanes(&mut cursor);
    cursor.either(is_dead, |cursor, is_dead| {
        if is_dead && context.function.convention == CallingConvention::Pixel {
            let [target, channels] = [NULL_TARGET, 0].map(|number| cursor.constant(Type::I32, number));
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
