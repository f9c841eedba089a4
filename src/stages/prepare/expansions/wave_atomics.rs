//! Lets one lane do an atomic update for the whole wave, where all lanes give the same address and the same value.
//!
//! ```text
//! %lanes = ballot(true);  %below = mbcnt(%lanes)
//! if %below == 0: %first = atomicrmw add %p, %x * ctpop(%lanes)
//! %old = readfirstlane(%first) + %x * %below
//! ```
//!
//! The lanes get what they would if they had gone in turn. A pixel shader is left alone, since its helpers would count.

use crate::diagnostic::{Remarks, Result};
use crate::forms::ir::intrinsics::Treatment;
use crate::forms::ir::regions::Regions;
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{
    AddressSpace, AtomicOp, BinaryOp, Body, CallingConvention, CastOp, Edge, Flags, Flow, IntPredicate, IntrinsicId,
    Op, Type, ValueId,
};
use crate::ops;
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_block};

pub const NAME: &str = "wave-atomics";

/// The operation of a sum or a difference, and the position of its value.
pub fn update(body: &Body, id: ValueId, context: &Context) -> Option<(BinaryOp, usize)> {
    let operands = body.operands(id);
    let is_plain = matches!(body[id].ty, Type::I32 | Type::I64) && !body[id].flags.contains(Flags::VOLATILE);
    let is_shared = || matches!(body[operands[0]].ty.address_space(), Some(AddressSpace::GLOBAL | AddressSpace::LOCAL));
    match body[id].op {
        Op::AtomicRmw(AtomicOp::Add, _) if is_plain && is_shared() => Some((BinaryOp::Add, 1)),
        Op::AtomicRmw(AtomicOp::Sub, _) if is_plain && is_shared() => Some((BinaryOp::Sub, 1)),
        Op::Intrinsic(callee) if let Treatment::Buffer(form) = context.module[callee].treatment => {
            // The top bit of the policy makes it volatile, and a swizzled buffer has a place for each lane.
            let has_no_policy = operands.last().and_then(|&it| body.as_unsigned(it)).is_some_and(|it| it as u32 <= 2);
            let fits = is_plain && has_no_policy && body[operands[0]].ty == body[id].ty;
            [(ops::Op::BufferAtomicAdd, BinaryOp::Add), (ops::Op::BufferAtomicSub, BinaryOp::Sub)]
                .into_iter()
                .find(|row| fits && row.0 == form.op)
                .map(|row| (row.1, 0))
        }
        _ => None,
    }
}

/// Returns whether anything has changed.
pub fn run(
    flow: &mut Flow,
    regions: &Regions,
    uniformity: &Uniformity,
    context: &Context,
    remarks: &mut Remarks,
) -> Result<bool> {
    let convention = context.function.convention;
    let mut chosen = Vec::new();
    let mut homes = None;
    for block in flow.block_ids().filter(|_| convention.is_entry() && convention != CallingConvention::Pixel) {
        for &id in flow[block]
            .instructions
            .iter()
            .filter(|&&id| uniformity.is_divergent(id) && update(&flow.body, id, context).is_some())
        {
            let homes = homes.get_or_insert_with(|| flow.homes());
            let is_uniform = |&it: &ValueId| !uniformity.is_divergent_in(it, homes[it.index()], block, regions);
            chosen.extend(flow.body.operands(id).iter().all(is_uniform).then_some((block, id)));
        }
    }
    for in_block in chosen.chunk_by(|first, second| first.0 == second.0) {
        let mut next = in_block.iter().map(|&(_, id)| id).peekable();
        rewrite_block(flow, in_block[0].0, |cursor, id| {
            let Some(update) = next.next_if_eq(&id).and_then(|id| update(&cursor.flow.body, id, context)) else {
                return Ok(Rewritten::Kept);
            };
            remarks.taken("atomic", cursor.location, || "one lane does the update for the whole wave".into());
            Ok(Rewritten::Replaced(expand(cursor, id, update, context.target.wave_size)))
        })?;
    }
    if !chosen.is_empty() {
        flow.apply_replacements();
        flow.sort();
    }
    Ok(!chosen.is_empty())
}

fn expand(cursor: &mut Cursor, id: ValueId, (op, position): (BinaryOp, usize), wave_size: u32) -> ValueId {
    let (ty, mask, mut operands) = (cursor.type_of(id), Type::int(wave_size), cursor.flow.body.operands(id).to_vec());
    let call =
        |cursor: &mut Cursor, intrinsic, ty, operands: &[ValueId]| cursor.emit(Op::Intrinsic(intrinsic), ty, operands);
    let (all, mut below) = (cursor.constant(Type::I1, 1), cursor.constant(Type::I32, 0));
    let lanes = call(cursor, IntrinsicId::BALLOT, mask, &[all]);
    for (intrinsic, first) in
        [IntrinsicId::COUNT_LOW_LANES, IntrinsicId::COUNT_HIGH_LANES].into_iter().zip((0..wave_size).step_by(32))
    {
        let half = cursor.binary_constant(BinaryOp::LShr, lanes, first.into());
        let half = cursor.cast(CastOp::Trunc, half, Type::I32);
        below = call(cursor, intrinsic, Type::I32, &[half, below]);
    }
    let (value, is_first) = (operands[position], cursor.compare_constant(IntPredicate::Eq, below, 0));
    let times = |cursor: &mut Cursor, count| {
        let count = cursor.resize(CastOp::ZExt, count, ty);
        cursor.binary(BinaryOp::Mul, count, value)
    };
    let (((alone, []), (join, [old])), nothing) =
        ((cursor.add_block([]), cursor.add_block([ty])), cursor.flow.body.undef(ty));
    cursor.branch(is_first, Edge::new(alone, &[]), Edge::new(join, &[nothing]));
    cursor.block = alone;
    let count = call(cursor, IntrinsicId::COUNT_ONES, mask, &[lanes]);
    operands[position] = times(cursor, count);
    let result = cursor.emit_with(cursor.flow[id].op, ty, &operands, cursor.flow[id].flags);
    cursor.continue_in(join, &[result]);
    let (old, before) = (call(cursor, IntrinsicId::READ_FIRST_LANE, ty, &[old]), times(cursor, below));
    cursor.binary(op, old, before)
}
