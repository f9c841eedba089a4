//! Wraps a buffer or image access whose descriptor, sampler or scalar offset is divergent in a loop over their distinct
//! values. So it does with a call whose callee or `inreg` argument is.
//!
//! ```text
//! header: %first = readfirstlane %descriptor
//!         %same = icmp eq %first, %descriptor
//!         br %same, access, latch
//! access: %loaded = buffer.load %first
//! latch:  %result = phi [%loaded, access], [undef, header]
//!         br %same, exit, header
//! ```
//!
//! The access is within the loop, not on the way out of it, where the lanes would have met again.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::diagnostic::{Remarks, Result};
use crate::forms::ir::regions::Regions;
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{
    BinaryOp, Body, CastOp, Edge, Flow, IntPredicate, IntrinsicId, Op, ParameterFlags, Scalar, Type, Types, ValueId,
};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_all};

#[inline]
pub fn may_need_scalars(op: Op, context: &Context) -> bool {
    match op {
        Op::Intrinsic(intrinsic) => context.traits[intrinsic].buffer.is_some(),
        op => matches!(op, Op::Call(_) | Op::IndirectCall(_)),
    }
}

/// The positions of the operands of an instruction that must be uniform.
pub fn scalar_positions(body: &Body, id: ValueId, context: &Context) -> impl Iterator<Item = usize> {
    let form = if let Op::Intrinsic(intrinsic) = body[id].op { context.traits[intrinsic].buffer } else { None };
    let has_dwords = |&operand: &ValueId| body[operand].ty.bits() > 0 && body[operand].ty.bits().is_multiple_of(32);
    let positions = form.into_iter().flat_map(|form| [Some(form.descriptor), form.second]).flatten();
    let of_access = positions.filter(move |&position| body.operands(id).get(position).is_some_and(has_dwords));
    let of_call = context.module.signature_of(body[id].op).into_iter().flat_map(move |signature| {
        let first = body.operands(id).len() - signature.parameters.len();
        let parameters = (first..).zip(signature.parameters);
        (0..first).chain(parameters.filter(|it| it.1.flags.contains(ParameterFlags::IN_REGISTER)).map(|it| it.0))
    });
    of_access.chain(of_call)
}

/// Returns whether any access needed a loop.
pub fn run(
    flow: &mut Flow,
    regions: &Regions,
    uniformity: &Uniformity,
    context: &Context,
    remarks: &mut Remarks,
) -> Result<bool> {
    let mut homes = None;
    let mut accesses: HashMap<ValueId, SmallVec<[usize; 2]>> = HashMap::new();
    for block in flow.block_ids() {
        for &id in flow[block].instructions.iter().filter(|&&id| may_need_scalars(flow[id].op, context)) {
            for position in scalar_positions(&flow.body, id, context) {
                let operand = flow.body.operands(id)[position];
                let home = homes.get_or_insert_with(|| flow.homes())[operand.index()];
                if uniformity.is_divergent_in(operand, home, block, regions) {
                    accesses.entry(id).or_default().push(position);
                }
            }
        }
    }
    if accesses.is_empty() {
        return Ok(false);
    }
    rewrite_all(flow, |cursor, id| {
        let Some(positions) = accesses.get(&id) else { return Ok(Rewritten::Kept) };
        let cause = cursor.flow[cursor.flow.body.operands(id)[positions[0]]].location;
        let types = &context.module.types;
        if cursor.flow[id].op.is_call() {
            remarks.missed("call", cursor.location, cause, || {
                "the callee or an `inreg` argument differs between lanes, so the call is made once for each value"
                    .into()
            });
            return Ok(wrap(cursor, id, positions, types));
        }
        remarks.missed("descriptor", cursor.location, cause, || {
            "a descriptor or scalar offset differs between lanes, so the access runs once for each value".to_owned()
        });
        let Op::Intrinsic(intrinsic) = cursor.flow[id].op else { return Ok(Rewritten::Kept) };
        let takes_derivatives = context.traits[intrinsic].buffer.is_some_and(|it| it.takes_derivatives);
        Ok(if takes_derivatives { wrap_all_lanes(cursor, id, positions) } else { wrap(cursor, id, positions, types) })
    })?;
    flow.sort();
    Ok(true)
}

fn wrap(cursor: &mut Cursor, id: ValueId, positions: &[usize], types: &Types) -> Rewritten {
    let (header, []) = cursor.add_block([]);
    cursor.continue_in(header, &[]);
    let mut operands = cursor.flow.body.operands(id).to_vec();
    let mut tests = Vec::new();
    for &position in positions {
        let (value, mut parts) = (operands[position], Vec::new());
        cursor.take_apart(types, value, |_| false, &mut parts);
        let mut parts = parts.into_iter();
        operands[position] = cursor.put_together(types, cursor.type_of(value), |_| false, &mut |cursor, _| {
            read_lane(cursor, parts.next().expect("the type has as many parts"), None, &mut tests)
        });
    }
    let same = tests.into_iter().reduce(|all, test| cursor.binary(BinaryOp::And, all, test));
    let same = same.unwrap_or_else(|| cursor.constant(Type::I1, 1));
    let original = cursor.flow[id];
    let ((access, []), (latch, [])) = (cursor.add_block([]), cursor.add_block([]));
    let has_result = original.ty != Type::Void;
    let undefined = has_result.then(|| cursor.flow.body.undef(original.ty));
    cursor.branch(same, Edge::new(access, &[]), Edge::new(latch, undefined.as_slice()));
    cursor.block = access;
    let loaded = cursor.emit_with(original.op, original.ty, &operands, original.flags);
    cursor.continue_in(latch, has_result.then_some(loaded).as_slice());
    let result = has_result.then(|| cursor.flow.add_parameter(latch, original.ty, cursor.location));
    let (after, []) = cursor.add_block([]);
    cursor.branch(same, Edge::new(after, &[]), Edge::new(header, &[]));
    cursor.block = after;
    result.map_or(Rewritten::Removed, Rewritten::Replaced)
}

/// The same for a sample that reads its neighbours. All lanes take it on each trip, and keep it on their own.
fn wrap_all_lanes(cursor: &mut Cursor, id: ValueId, positions: &[usize]) -> Rewritten {
    let original = cursor.flow[id];
    let ballot =
        |cursor: &mut Cursor, condition| cursor.emit(Op::Intrinsic(IntrinsicId::BALLOT), Type::I64, &[condition]);
    let (always, undefined) = (cursor.constant(Type::I1, 1), cursor.flow.body.undef(original.ty));
    let all = ballot(cursor, always);
    let (header, [waiting, earlier]) = cursor.add_block([Type::I64, original.ty]);
    cursor.continue_in(header, &[all, undefined]);
    let never = cursor.constant(Type::I1, 0);
    let lane = cursor.emit(Op::Intrinsic(IntrinsicId::TRAILING_ZEROS), Type::I64, &[waiting, never]);
    let lane = cursor.cast(CastOp::Trunc, lane, Type::I32);
    let (mut operands, mut tests) = (cursor.flow.body.operands(id).to_vec(), Vec::new());
    for &position in positions {
        operands[position] = read_lane(cursor, operands[position], Some(lane), &mut tests);
    }
    let same = tests.into_iter().fold(always, |all, test| cursor.binary(BinaryOp::And, all, test));
    let sampled = cursor.emit_with(original.op, original.ty, &operands, original.flags);
    let (result, served) = (cursor.select(same, sampled, earlier), ballot(cursor, same));
    let unserved = cursor.binary_constant(BinaryOp::Xor, served, u64::MAX);
    let waiting = cursor.binary(BinaryOp::And, waiting, unserved);
    let goes_on = cursor.compare_constant(IntPredicate::Ne, waiting, 0);
    cursor.repeat_while(goes_on, Edge::new(header, &[waiting, result]));
    Rewritten::Replaced(result)
}

/// The value in a lane, or in the first active one. Adds to `tests` the comparisons that all hold in the lanes that have it.
fn read_lane(cursor: &mut Cursor, value: ValueId, from: Option<ValueId>, tests: &mut Vec<ValueId>) -> ValueId {
    let ty = cursor.type_of(value);
    let count = ty.bits().div_ceil(32);
    let dwords = Type::Vector(Scalar::Int(32), count as u16);
    let own = cursor.reinterpret(value, dwords);
    let read = |lane| {
        let dword = cursor.extract_lane(own, lane);
        match from {
            Some(from) => cursor.emit(Op::Intrinsic(IntrinsicId::READ_LANE), Type::I32, &[dword, from]),
            None => cursor.emit(Op::Intrinsic(IntrinsicId::READ_FIRST_LANE), Type::I32, &[dword]),
        }
    };
    let first: Vec<_> = (0..count).map(read).collect();
    let first = cursor.build_vector(dwords, &first);
    let compared = if count.is_multiple_of(2) { Type::Vector(Scalar::Int(64), count as u16 / 2) } else { dwords };
    let sides = [own, first].map(|side| cursor.reinterpret(side, compared));
    for lane in 0..compared.lanes() {
        let [own, first] = sides.map(|side| cursor.extract_lane(side, lane));
        tests.push(cursor.compare(IntPredicate::Eq, own, first));
    }
    cursor.reinterpret(first, ty)
}
