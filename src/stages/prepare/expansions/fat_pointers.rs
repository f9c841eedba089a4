//! Turns accesses through address spaces 7 and 9 into buffer intrinsics.
//!
//! Such a pointer is a descriptor above an offset of 32 bits, with an index between them in address space 9. Address
//! arithmetic changes only the offset, so the rest is taken from where that begins. The descriptor then stays uniform
//! although the offset is not. Fences around an atomic access give it its ordering.

use crate::forms::ir::intrinsics::BufferForm;
use crate::forms::ir::{
    Access, AddressSpace, AtomicOp, BinaryOp, CastOp, Flags, IntPredicate, IntrinsicId, Op, Ordering, Scalar, Type,
    ValueId,
};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten};
use crate::target::Feature;

/// The bit of an intrinsic's cache policy.
const VOLATILE: u64 = 1 << 31;

pub fn is_pointer(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Pointer(space)) if space.is_fat())
}

/// The intrinsic for an update, where `None` is a compare-and-swap.
pub fn atomic_intrinsic(op: Option<AtomicOp>, ty: Type, space: AddressSpace) -> Option<IntrinsicId> {
    Some(match op {
        _ if space == AddressSpace::BUFFER_STRIDED_POINTER => op.is_none().then_some(IntrinsicId::STRIDED_CMPSWAP)?,
        None => IntrinsicId::BUFFER_CMPSWAP,
        Some(AtomicOp::Xchg) => IntrinsicId::BUFFER_SWAP,
        Some(AtomicOp::Add) => IntrinsicId::BUFFER_ADD,
        Some(AtomicOp::Sub) => IntrinsicId::BUFFER_SUB,
        Some(AtomicOp::And) => IntrinsicId::BUFFER_AND,
        Some(AtomicOp::Or) => IntrinsicId::BUFFER_OR,
        Some(AtomicOp::Xor) => IntrinsicId::BUFFER_XOR,
        Some(AtomicOp::Min) => IntrinsicId::BUFFER_MIN,
        Some(AtomicOp::Max) => IntrinsicId::BUFFER_MAX,
        Some(AtomicOp::UMin) => IntrinsicId::BUFFER_UMIN,
        Some(AtomicOp::UMax) => IntrinsicId::BUFFER_UMAX,
        Some(AtomicOp::FAdd) if !ty.is_vector() => IntrinsicId::BUFFER_FADD,
        Some(_) => return None,
    })
}

/// The operands that name a place in a buffer.
struct Place {
    descriptor: ValueId,
    index: Option<ValueId>,
    offset: ValueId,
    policy: ValueId,
    flags: Flags,
}

impl Place {
    fn new(cursor: &mut Cursor, pointer: ValueId, access: Access, flags: Flags) -> Self {
        let mut start = pointer;
        while matches!(cursor.flow[start].op, Op::GetElementPtr { .. }) {
            [start] = cursor.operands(start);
        }
        let bits = cursor.type_of(pointer).bits();
        let [start, pointer] = [start, pointer].map(|it| cursor.cast(CastOp::PtrToInt, it, Type::int(bits)));
        let mut from_bit = |first: u32, ty| {
            let above = cursor.binary_constant(BinaryOp::LShr, start, first.into());
            cursor.reinterpret(above, ty)
        };
        let descriptor = from_bit(bits - 128, Type::Vector(Scalar::Int(32), 4));
        let index = (bits - 128 > 32).then(|| from_bit(32, Type::I32));
        let volatile = if flags.contains(Flags::VOLATILE) { VOLATILE } else { 0 };
        let policy = match access.is_atomic() {
            true => cursor.constant(Type::I64, volatile | BufferForm::policy_for_scope(access.scope)),
            false => cursor.constant(Type::I32, volatile),
        };
        let offset = cursor.cast(CastOp::Trunc, pointer, Type::I32);
        Self { descriptor, index, offset, policy, flags: flags & (Flags::INVARIANT | Flags::NONTEMPORAL) }
    }

    fn call(&self, cursor: &mut Cursor, intrinsic: IntrinsicId, ty: Type, data: &[ValueId], bytes: u64) -> ValueId {
        let offset = if bytes == 0 { self.offset } else { cursor.binary_constant(BinaryOp::Add, self.offset, bytes) };
        let mut operands = data.to_vec();
        operands.push(self.descriptor);
        operands.extend(self.index.into_iter().chain([offset, cursor.constant(Type::I32, 0), self.policy]));
        cursor.emit_with(Op::Intrinsic(intrinsic), ty, &operands, self.flags)
    }
}

/// Expects only the updates that [`atomic_intrinsic`] knows. What is kept, the builder refuses.
pub fn expand(cursor: &mut Cursor, id: ValueId, context: &Context) -> Rewritten {
    let (op, result, types) = (cursor.flow[id].op, cursor.type_of(id), &context.module.types);
    let (access, [pointer, data]) = match op {
        Op::Load(access) => (access, [cursor.operands::<1>(id)[0], id]),
        Op::Store(access) => (access, [1, 0].map(|position| cursor.operands::<2>(id)[position])),
        Op::AtomicRmw(_, access) | Op::CmpXchg(access) => (access, cursor.operands(id)),
        _ => return Rewritten::Kept,
    };
    let Some(space) = cursor.type_of(pointer).address_space().filter(|space| space.is_fat()) else {
        return Rewritten::Kept;
    };
    let (moved, mut leaves) = (cursor.type_of(data), Vec::new());
    types.for_each_leaf(moved, 0, &mut |leaf, offset| leaves.push((leaf, offset)));
    let is_misaligned =
        |&(leaf, offset): &(Type, u64)| 8 * access.align.at_offset(offset).bytes() < leaf.bits().min(32).into();
    if leaves.iter().any(is_misaligned)
        && (access.is_atomic() || !context.target.gpu.has(Feature::UnalignedGlobalAccess))
    {
        return Rewritten::Kept;
    }

    let place = Place::new(cursor, pointer, access, cursor.flow[id].flags);
    let [load, store] = match place.index {
        Some(_) => [IntrinsicId::STRIDED_LOAD, IntrinsicId::STRIDED_STORE],
        None => [IntrinsicId::BUFFER_LOAD, IntrinsicId::BUFFER_STORE],
    };
    let fence = |cursor: &mut Cursor, half: Ordering| {
        if [half, Ordering::AcquireRelease, Ordering::SequentiallyConsistent].contains(&access.ordering) {
            cursor.emit(Op::Fence(half, access.scope), Type::Void, &[]);
        }
    };
    let update = |op| atomic_intrinsic(op, moved, space).expect("the others have become loops");
    let mut offsets = leaves.iter().map(|leaf| leaf.1);
    fence(cursor, Ordering::Release);
    let value = match op {
        Op::Load(_) => Some(cursor.put_together(types, result, |_| false, &mut |cursor, ty| {
            place.call(cursor, load, ty, &[], offsets.next().unwrap_or(0))
        })),
        Op::AtomicRmw(op, _) => Some(place.call(cursor, update(Some(op)), result, &[data], 0)),
        Op::CmpXchg(_) => {
            let word = Type::int(moved.bits());
            let [_, expected, new] = cursor.operands(id);
            let [expected, new] = [expected, new].map(|value| cursor.reinterpret(value, word));
            let old = place.call(cursor, update(None), word, &[new, expected], 0);
            let mut parts =
                [cursor.reinterpret(old, moved), cursor.compare(IntPredicate::Eq, old, expected)].into_iter();
            Some(cursor.put_together(types, result, |_| false, &mut |_, _| parts.next().expect("a value and a flag")))
        }
        _ => {
            let mut parts = Vec::new();
            cursor.take_apart(types, data, |_| false, &mut parts);
            for (part, offset) in parts.into_iter().zip(offsets) {
                place.call(cursor, store, Type::Void, &[part], offset);
            }
            None
        }
    };
    fence(cursor, Ordering::Acquire);
    value.map_or(Rewritten::Removed, Rewritten::Replaced)
}
