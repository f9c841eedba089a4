//! Drops the work that no demanded bit depends on.
//!
//! ```text
//! store_b8 (add (and x, 255), y)    becomes    store_b8 (add x, y)
//! ```
//!
//! A node here may change in the bits that nothing demands, so such a node loses its flags.

use smallvec::SmallVec;

use super::bytes::{self, Shuffle};
use crate::diagnostic::Result;
use crate::forms::dag::demand::{self, Demand};
use crate::forms::dag::known_bits::{low_mask, signed};
use crate::forms::dag::{Dag, Function, NodeId, Shape};
use crate::matcher::{Phase, Rules};
use crate::ops::{AddressSpace, Flags, MemoryAccess, Op, Type};
use crate::stages::rewrite::{Builder, rebuild};
use crate::target::{Feature, Target, is_inline_constant};

const LOW_WORD: u64 = u32::MAX as u64;

/// What becomes of a node.
#[derive(Clone, Copy)]
enum Change {
    Undefined,
    /// It is one of its operands.
    Operand(usize),
    /// Its constant operand gets these bits.
    Constant(u64),
    /// Another operation on the same operands serves.
    Operation(Op),
    /// A field that needs no mask.
    Shift,
    Bytes(Shuffle),
    LowWord,
    HighWord,
    /// A load reads only these dwords: the first, and how many.
    Dwords(u32, u32),
}

pub fn run(function: &mut Function, rules: &Rules) -> Result<()> {
    let (dag, target, demand) = (&function.dag, function.frame.target, demand::with_bits(function));
    let changes =
        |&id: &NodeId| demand[id].live && change(dag, target, dag[id].shape(), dag.operands(id), demand[id]).is_some();
    if !dag.order().iter().any(changes) {
        return Ok(());
    }
    function.dag = rebuild(function, &demand, rules, Phase::Legalize, |builder, old, shape, operands| {
        if !demand[old].bits & shape.ty.mask() != 0 {
            shape.flags &= Flags::FAST_MATH;
        }
        let change = change(&builder.dag, target, *shape, operands, demand[old])?;
        Some(apply(builder, change, *shape, operands))
    })?;
    Ok(())
}

fn change(dag: &Dag, target: Target, shape: Shape, operands: &[NodeId], demand: Demand) -> Option<Change> {
    let (op, ty) = (shape.op, shape.ty);
    if op.info().accesses_memory {
        return load_change(target, shape, demand);
    }
    if !matches!(ty, Type::I32 | Type::I64) || operands.is_empty() || op.info().has_effects {
        return None;
    }
    let wanted = demand.bits & ty.mask();
    if ty == Type::I32
        && bytes::is_candidate(dag, op, operands)
        && let Some(shuffle) = bytes::shuffle(dag, target, op, operands, wanted)
    {
        return Some(Change::Bytes(shuffle));
    }
    let facts = |index: usize| dag[operands[index]].facts;
    let constant = |index: usize| dag.constant(operands[index]);
    let is_within = |mask: u64| wanted & !mask == 0;
    Some(match op {
        _ if wanted == 0 => Change::Undefined,
        Op::And if constant(1).is_some() && is_within(facts(1).one | facts(0).zero) => Change::Operand(0),
        Op::Or | Op::Xor if is_within(facts(1).zero) && constant(1).is_some() => Change::Operand(0),
        Op::Pack if is_within(0xffff) => Change::Operand(0),
        Op::Ubfe | Op::Sbfe if constant(2).is_some_and(|bits| is_within(low_mask(bits as u32 % 32))) => {
            constant(1).filter(|offset| offset + constant(2).unwrap_or(0) % 32 <= 32).map(|_| Change::Shift)?
        }
        Op::Ashr if constant(1).is_some_and(|amount| amount < 32 && is_within(ty.mask() >> amount)) => {
            Change::Operation(Op::Lshr)
        }
        Op::Mul if ty == Type::I32 && is_within(0xff_ffff) && operands.iter().any(|&factor| dag[factor].divergent) => {
            Change::Operation(Op::MulU24)
        }
        Op::And | Op::Or | Op::Xor | Op::Add | Op::Sub | Op::Select | Op::MulWideU | Op::MulWideS
            if ty == Type::I64 && is_within(LOW_WORD) =>
        {
            Change::LowWord
        }
        Op::Shl | Op::Lshr | Op::Ashr if ty == Type::I64 && is_within(LOW_WORD) => {
            let is_cheaper = op == Op::Shl || dag[operands[0]].divergent;
            (is_cheaper && facts(1).most(Type::I32) < 32).then_some(Change::LowWord)?
        }
        Op::And | Op::Or | Op::Xor | Op::Select | Op::MulWideU | Op::MulWideS
            if is_within(!LOW_WORD) && ty == Type::I64 =>
        {
            Change::HighWord
        }
        Op::Lshr | Op::Ashr if is_within(!LOW_WORD) && ty == Type::I64 && facts(1).most(Type::I32) < 32 => {
            Change::HighWord
        }
        Op::And | Op::Or | Op::Xor | Op::Add if ty == Type::I32 => {
            let (bits, used) = (constant(1)?, 64 - wanted.leading_zeros());
            let is_inline = |bits| is_inline_constant(bits, ty, target);
            let candidates = [bits & low_mask(used), signed(bits, used) as u64];
            Change::Constant(candidates.into_iter().find(|&other| !is_inline(bits) && is_inline(other))?)
        }
        _ => return None,
    })
}

fn load_change(target: Target, shape: Shape, demand: Demand) -> Option<Change> {
    let is_signed = |bits| demand.signed && demand.bits & LOW_WORD & !low_mask(bits) == 0;
    let used = match (shape.op, shape.ty) {
        (Op::LoadU8, _) => return is_signed(8).then_some(Change::Operation(Op::LoadI8)),
        (Op::LoadU16, _) => return is_signed(16).then_some(Change::Operation(Op::LoadI16)),
        (Op::BufferLoadU8, _) => return is_signed(8).then_some(Change::Operation(Op::BufferLoadI8)),
        (Op::BufferLoadU16, _) => return is_signed(16).then_some(Change::Operation(Op::BufferLoadI16)),
        (Op::ScalarLoadU8, _) => return is_signed(8).then_some(Change::Operation(Op::ScalarLoadI8)),
        (Op::ScalarLoadU16, _) => return is_signed(16).then_some(Change::Operation(Op::ScalarLoadI16)),
        (Op::SbufferLoadU8, _) => return is_signed(8).then_some(Change::Operation(Op::SbufferLoadI8)),
        (Op::SbufferLoadU16, _) => return is_signed(16).then_some(Change::Operation(Op::SbufferLoadI16)),
        (Op::Load | Op::ScalarLoad, Type::I64) => {
            u64::from(demand.bits & LOW_WORD != 0) | u64::from(demand.bits >> 32 != 0) << 1
        }
        (Op::Load | Op::ScalarLoad, ty) if ty.is_vector() => demand.bits & low_mask(ty.lanes()),
        _ => return None,
    };
    let access = MemoryAccess::from_bits(shape.payload);
    let (total, first) = (shape.ty.dwords(), used.trailing_zeros());
    let mut count = (64 - used.leading_zeros()).checked_sub(first)?;
    let three_dwords = if shape.op == Op::ScalarLoad { Feature::OddScalarLoads } else { Feature::ThreeDwordAccesses };
    if count != 3 || !target.has(three_dwords) {
        count = count.next_power_of_two();
    }
    let first = first.min(total - count);
    let needs_alignment = matches!(access.space, AddressSpace::Local | AddressSpace::Flat);
    let is_aligned = !needs_alignment || first.is_multiple_of(count.next_power_of_two());
    (count < total && is_aligned && access.is_plain()).then_some(Change::Dwords(first, count))
}

fn apply(builder: &mut Builder<'_>, change: Change, shape: Shape, operands: &[NodeId]) -> NodeId {
    match change {
        Change::Undefined => builder.undef(shape.ty),
        Change::Operand(index) => operands[index],
        Change::Constant(bits) => builder.binary_with(shape.op, operands[0], bits),
        Change::Operation(op) => builder.node(Shape { op, ..shape }, operands),
        Change::Bytes(shuffle) => shuffle.build(builder),
        Change::Shift => builder.binary(Op::Lshr, operands[0], operands[1]),
        Change::LowWord => {
            let (word, unused) = (one_word(builder, shape.op, operands, 0), builder.undef(Type::I32));
            builder.tuple(&[word, unused])
        }
        Change::HighWord => {
            let (word, unused) = (one_word(builder, shape.op, operands, 1), builder.undef(Type::I32));
            builder.tuple(&[unused, word])
        }
        Change::Dwords(first, count) => {
            let address = builder.offset(operands[0], 4 * first);
            let access = MemoryAccess::from_bits(shape.payload).at_offset(4 * first);
            let (part, unused) =
                (builder.access(shape.op, Type::tuple(count), &[address], access), builder.undef(Type::I32));
            let words: SmallVec<[NodeId; 8]> =
                (0..shape.ty.dwords())
                    .map(|index| {
                        if (first..first + count).contains(&index) {
                            builder.dword(part, index - first)
                        } else {
                            unused
                        }
                    })
                    .collect();
            builder.tuple(&words)
        }
    }
}

/// One dword of an operation with a 64-bit result.
fn one_word(builder: &mut Builder<'_>, op: Op, operands: &[NodeId], index: u32) -> NodeId {
    let words: SmallVec<[NodeId; 3]> = operands
        .iter()
        .map(|&operand| if builder.ty(operand) == Type::I64 { builder.dword(operand, index) } else { operand })
        .collect();
    match (op, index) {
        (Op::MulWideU | Op::MulWideS, 0) => builder.op(Op::Mul, Type::I32, &words),
        (Op::MulWideU, _) => builder.op(Op::Mulhu, Type::I32, &words),
        (Op::MulWideS, _) => builder.op(Op::Mulhs, Type::I32, &words),
        (Op::Lshr | Op::Ashr, 0) => {
            let high = builder.dword(operands[0], 1);
            builder.op(Op::Fshr, Type::I32, &[high, words[0], words[1]])
        }
        _ => builder.op(op, Type::I32, &words),
    }
}
