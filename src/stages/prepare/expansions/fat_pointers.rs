//! Turns loads and stores through address space 7 into buffer intrinsics.
//!
//! Such a pointer is a descriptor above an offset of 32 bits. Address arithmetic changes only the offset, so the
//! descriptor is taken from where that begins. It then stays uniform although the offset is not.

use crate::forms::ir::{AddressSpace, BinaryOp, CastOp, Flags, IntrinsicId, Op, Ordering, Scalar, Type, ValueId};
use crate::stages::prepare::Target;
use crate::stages::prepare::cursor::{Cursor, Rewritten};
use crate::target::Feature;

pub const POINTER: Type = Type::Scalar(Scalar::Pointer(AddressSpace::BUFFER_FAT_POINTER));
/// The bit of an intrinsic's cache policy.
const VOLATILE: u64 = 1 << 31;

/// What is kept, the builder refuses.
pub fn expand(cursor: &mut Cursor, id: ValueId, target: &Target) -> Rewritten {
    let (access, data, pointer) = match (cursor.flow[id].op, cursor.flow.body.operands(id)) {
        (Op::Load(access), &[pointer]) => (access, None, pointer),
        (Op::Store(access), &[data, pointer]) => (access, Some(data), pointer),
        _ => return Rewritten::Kept,
    };
    let (result, flags) = (cursor.type_of(id), cursor.flow[id].flags);
    let moved = data.map_or(result, |data| cursor.type_of(data));
    if cursor.type_of(pointer) != POINTER || access.ordering != Ordering::NotAtomic || moved.is_aggregate() {
        return Rewritten::Kept;
    }
    if 8 * access.align.bytes() < u64::from(moved.bits().min(32)) && !target.gpu.has(Feature::UnalignedGlobalAccess) {
        return Rewritten::Kept;
    }
    let mut start = pointer;
    while matches!(cursor.flow[start].op, Op::GetElementPtr { .. }) {
        start = cursor.flow.body.operands(start)[0];
    }
    let [start, pointer] = [start, pointer].map(|it| cursor.cast(CastOp::PtrToInt, it, Type::int(POINTER.bits())));
    let above = cursor.binary_constant(BinaryOp::LShr, start, 32);
    let descriptor = cursor.reinterpret(above, Type::Vector(Scalar::Int(32), 4));
    let offset = cursor.cast(CastOp::Trunc, pointer, Type::I32);
    let policy = if flags.contains(Flags::VOLATILE) { VOLATILE } else { 0 };
    let [zero, policy] = [0, policy].map(|number| cursor.constant(Type::I32, number));
    let operands: Vec<_> = data.into_iter().chain([descriptor, offset, zero, policy]).collect();
    let intrinsic = if data.is_some() { IntrinsicId::BUFFER_STORE } else { IntrinsicId::BUFFER_LOAD };
    let call =
        cursor.emit_with(Op::Intrinsic(intrinsic), result, &operands, flags & (Flags::INVARIANT | Flags::NONTEMPORAL));
    if data.is_some() { Rewritten::Removed } else { Rewritten::Replaced(call) }
}
