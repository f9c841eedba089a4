//! The instructions that only compute. A value is its scalars in order, each of which may be poison.
//!
//! What LLVM leaves open is poison too: the bits of a computed NaN, and which zero is the lesser.

use smallvec::{SmallVec, smallvec};

use super::Undefined;
use crate::forms::ir::{AtomicOp, BinaryOp, Body, CastOp, Flags, Module, Op, Scalar, Type, Types, ValueId};
use crate::ops::{self, FloatMode, Op as Generic};

pub type Lanes = SmallVec<[Option<u128>; 1]>;

/// Marks a NaN that an operation made, so that its bits are not defined.
const OPEN_NAN: u128 = 1 << 127;

pub fn scalar(value: &Lanes) -> Result<u128, Undefined> {
    value[0].ok_or("poison is used")
}

fn ones(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

fn lane_type(ty: Type) -> ops::Type {
    ty.element().and_then(Scalar::generic).unwrap_or(ops::Type::VOID)
}

/// An operation whose operands all have one type.
fn apply(op: Generic, result: ops::Type, ty: ops::Type, operands: &[u128]) -> Option<u128> {
    ops::evaluate(op, result, &[ty; 3][..operands.len()], operands, FloatMode::IEEE)
}

fn resize(op: Generic, bits: u128, from: ops::Type, to: u32) -> Option<u128> {
    if to <= from.bits() { Some(bits & ones(to)) } else { apply(op, ops::Type::int(to), from, &[bits]) }
}

fn is_nan(ty: ops::Type, bits: u128) -> bool {
    ty.is_float() && apply(Generic::Funo, ops::Type::I1, ty, &[bits, bits]) == Some(1)
}

fn scalar_count(types: &Types, ty: Type) -> usize {
    let mut count = 0;
    types.for_each_leaf(ty, 0, &mut |leaf, _| count += leaf.lanes() as usize);
    count
}

/// The same bits as a scalar or vector of another type. Bits beyond the value are zero.
pub fn reinterpret(value: &[Option<u128>], from: Type, to: Type) -> Lanes {
    let (old, new) = (from.element_bits(), to.element_bits());
    let lane = |lane: u32| {
        (lane * new / old..((lane + 1) * new).div_ceil(old)).try_fold(0, |all, part| {
            let bits = value
                .get(part as usize)
                .map_or(Some(0), |bits| bits.filter(|&bits| !from.is_float() || bits & OPEN_NAN == 0))?;
            let placed =
                (part * old).checked_sub(lane * new).map_or_else(|| bits >> (lane * new - part * old), |up| bits << up);
            Some(all | placed & ones(new))
        })
    };
    (0..to.lanes()).map(lane).collect()
}

pub fn compute(module: &Module, body: &Body, id: ValueId, operands: &[Lanes]) -> Result<Lanes, Undefined> {
    let (value, types) = (&body[id], &module.types);
    let type_of = |position: usize| body[body.operands(id)[position]].ty;
    let lane_at =
        |index: &Lanes, lanes: usize| index[0].filter(|&index| index < lanes as u128).map(|index| index as usize);
    let field_at = |index: u32| {
        (0..index.into())
            .filter_map(|field| types.field(type_of(0), field))
            .map(|field| scalar_count(types, field.0))
            .sum::<usize>()
    };
    Ok(match value.op {
        Op::Constant(bits) => smallvec![Some(bits.into())],
        Op::WideConstant => smallvec![
            operands
                .iter()
                .rev()
                .try_fold(0, |high: u128, word| Some(high << 64 | word[0]?))
                .map(|bits| bits & ones(value.ty.bits()))
        ],
        Op::Zero | Op::Undef => smallvec![(value.op == Op::Zero).then_some(0); scalar_count(types, value.ty)],
        Op::Composite => operands.iter().flatten().copied().collect(),
        Op::Freeze | Op::LeaveLoop | Op::Cast(CastOp::AddrSpaceCast) => operands[0].clone(),
        Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr) => {
            reinterpret(&operands[0], type_of(0), value.ty)
        }
        Op::MergeLanes => operands[1].clone(),
        Op::IfBreak => smallvec![Some(scalar(&operands[0])? | scalar(&operands[1])?)],
        Op::Select => (0..operands[1].len())
            .map(|lane| operands[2 - operands[0][lane % operands[0].len()]? as usize][lane])
            .collect(),
        Op::GetElementPtr { stride } => {
            let index = operands[1][0].and_then(|index| resize(Generic::Sext, index, lane_type(type_of(1)), 128));
            let address =
                operands[0][0].zip(index).map(|(base, index)| base.wrapping_add(index.wrapping_mul(stride.into())));
            smallvec![address.map(|address| address & ones(value.ty.bits()))]
        }
        Op::ExtractElement => smallvec![lane_at(&operands[1], operands[0].len()).and_then(|lane| operands[0][lane])],
        Op::InsertElement => {
            let (vector, place) = (&operands[0], lane_at(&operands[2], operands[0].len()));
            (0..vector.len()).map(|lane| if place? == lane { operands[1][0] } else { vector[lane] }).collect()
        }
        Op::ShuffleVector => {
            operands[2].iter().map(|&lane| *operands[..2].iter().flatten().nth(lane? as usize)?).collect()
        }
        Op::ExtractValue(index) => operands[0][field_at(index)..][..scalar_count(types, value.ty)].into(),
        Op::InsertValue(index) => {
            let mut whole = operands[0].clone();
            whole[field_at(index)..][..operands[1].len()].copy_from_slice(&operands[1]);
            whole
        }
        Op::Intrinsic(callee) => intrinsic(module[callee].stems(), body, id, operands)?,
        op => {
            let result = lanewise(op.generic().ok_or("the interpreter lacks an instruction")?, body, id, operands);
            let divides = matches!(op, Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem));
            if divides && result.contains(&None) {
                return Err("a division is undefined");
            }
            result
        }
    })
}

fn lanewise(op: Generic, body: &Body, id: ValueId, operands: &[Lanes]) -> Lanes {
    let types: SmallVec<[_; 3]> =
        body.operands(id).iter().take(operands.len()).map(|&id| lane_type(body[id].ty)).collect();
    let lane = |lane: usize| {
        let bits: SmallVec<[_; 3]> =
            operands.iter().map(|operand| operand[lane % operand.len()]).collect::<Option<_>>()?;
        let is_open = match op {
            Generic::Copysign => bits[1] & OPEN_NAN != 0,
            Generic::Minnum | Generic::Maxnum => {
                bits[0] != bits[1] && (bits[0] | bits[1]) & ones(types[0].bits() - 1) == 0
            }
            Generic::Or => body[id].flags.contains(Flags::DISJOINT) && bits[0] & bits[1] != 0,
            Generic::Add | Generic::Sub | Generic::Mul => {
                [(Flags::NO_UNSIGNED_WRAP, false), (Flags::NO_SIGNED_WRAP, true)].into_iter().any(
                    |(flag, is_signed)| {
                        body[id].flags.contains(flag) && overflows(op, is_signed, types[0], &bits) != Some(false)
                    },
                )
            }
            _ => false,
        };
        let ty = lane_type(body[id].ty);
        let result = ops::evaluate(op, ty, &types, &bits, FloatMode::IEEE).filter(|_| !is_open)?;
        Some(if is_nan(ty, result) { result | OPEN_NAN } else { result })
    };
    (0..operands[0].len()).map(lane).collect()
}

/// Of operands of at most 64 bits.
fn overflows(op: Generic, is_signed: bool, ty: ops::Type, bits: &[u128]) -> Option<bool> {
    let (widen, wide) =
        (|bits| resize(if is_signed { Generic::Sext } else { Generic::Zext }, bits, ty, 128), ops::Type::int(128));
    Some(apply(op, wide, wide, &[widen(bits[0])?, widen(bits[1])?])? != widen(apply(op, ty, ty, bits)?)?)
}

fn intrinsic<'a>(
    mut stems: impl Iterator<Item = &'a str>,
    body: &Body,
    id: ValueId,
    operands: &[Lanes],
) -> Result<Lanes, Undefined> {
    let meaning = |name: &str| {
        if let Some(operation) = name.strip_prefix("llvm.")?.strip_suffix(".with.overflow") {
            let op = [Generic::Add, Generic::Sub, Generic::Mul].into_iter().find(|op| op.name() == &operation[1..])?;
            let (ty, bits) =
                (lane_type(body[body.operands(id)[0]].ty), operands[0][0].zip(operands[1][0]).map(<[_; 2]>::from));
            let flag = bits.and_then(|bits| overflows(op, operation.starts_with('s'), ty, &bits));
            return Some(smallvec![bits.and_then(|bits| apply(op, ty, ty, &bits)), flag.map(u128::from)]);
        }
        Some(match name {
            "llvm.abs" => lanewise(Generic::Abs, body, id, &operands[..1]),
            "llvm.ctlz" => lanewise(Generic::Ctlz, body, id, &operands[..1]),
            "llvm.cttz" => lanewise(Generic::Cttz, body, id, &operands[..1]),
            "llvm.ldexp" => lanewise(Generic::Ldexp, body, id, operands),
            _ => lanewise(Generic::from_intrinsic(name)?, body, id, operands),
        })
    };
    stems.find_map(meaning).ok_or("the interpreter lacks an intrinsic")
}

/// What an atomic update stores, and what it yields.
pub fn update(op: Op, ty: Type, old: Option<u128>, operands: &[Lanes]) -> (Option<u128>, Lanes) {
    let (ty, Some((old, operand))) = (lane_type(ty), old.zip(operands[0][0])) else {
        return (None, smallvec![None; 2]);
    };
    let Op::AtomicRmw(op, _) = op else {
        return (
            if old == operand { operands[1][0] } else { Some(old) },
            smallvec![Some(old), Some((old == operand).into())],
        );
    };
    let by = |op| apply(op, ty, ty, &[old, operand]);
    let new = match op {
        AtomicOp::Xchg => Some(operand),
        AtomicOp::Add => by(Generic::Add),
        AtomicOp::Sub => by(Generic::Sub),
        AtomicOp::And => by(Generic::And),
        AtomicOp::Nand => Some(!(old & operand) & ones(ty.bits())),
        AtomicOp::Or => by(Generic::Or),
        AtomicOp::Xor => by(Generic::Xor),
        AtomicOp::Max => by(Generic::Smax),
        AtomicOp::Min => by(Generic::Smin),
        AtomicOp::UMax => by(Generic::Umax),
        AtomicOp::UMin => by(Generic::Umin),
        AtomicOp::UIncWrap => Some(if old >= operand { 0 } else { old + 1 }),
        AtomicOp::UDecWrap => Some(if old == 0 || old > operand { operand } else { old - 1 }),
        AtomicOp::USubCond => Some(old.checked_sub(operand).unwrap_or(old)),
        AtomicOp::USubSat => by(Generic::Usubsat),
        AtomicOp::FAdd => by(Generic::Fadd),
        AtomicOp::FSub => by(Generic::Fsub),
        AtomicOp::FMax | AtomicOp::FMin if old != operand && (old | operand) & ones(ty.bits() - 1) == 0 => None,
        AtomicOp::FMax => by(Generic::Maxnum),
        AtomicOp::FMin => by(Generic::Minnum),
        AtomicOp::FMaximum => by(Generic::Maximum),
        AtomicOp::FMinimum => by(Generic::Minimum),
    };
    (new, smallvec![Some(old)])
}
