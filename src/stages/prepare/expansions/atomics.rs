//! Expands the atomic updates that the GPU lacks to loops around a compare-and-swap, which for less than a dword works
//! on the dword around it. No other lane sees private memory, so an update of that is a load and a store.
//!
//! PCIe carries only add, swap and compare-and-swap, so any other update of memory that may lie across it is a loop too.

use super::fat_pointers::atomic_intrinsic;
use crate::diagnostic::{Error, Remarks, Result};
use crate::forms::ir::{
    Access, AddressSpace, Align, AtomicOp, BinaryOp, CastOp, Edge, Flags, IntPredicate, IntrinsicId, Op, Ordering,
    Scalar, Scope, Type, Types, ValueId,
};
use crate::stages::prepare::Target;
use crate::stages::prepare::cursor::{Cursor, Rewritten};
use crate::target::{self, AtomicKind, Feature, MemoryClass};

#[derive(Clone, Copy)]
struct Update {
    id: ValueId,
    /// `None` for a compare-and-swap.
    op: Option<AtomicOp>,
    access: Access,
    flags: Flags,
    /// The type in memory.
    ty: Type,
}

pub fn expand(cursor: &mut Cursor, id: ValueId, target: &Target, remarks: &mut Remarks) -> Result<Rewritten> {
    let (op, access) = match cursor.flow[id].op {
        Op::AtomicRmw(op, access) => (Some(op), access),
        Op::CmpXchg(access) => (None, access),
        _ => return Ok(Rewritten::Kept),
    };
    let [pointer, operand] = cursor.operands(id);
    let update = Update { id, op, access, flags: cursor.flow[id].flags, ty: cursor.type_of(operand) };
    let (space, bits) = (cursor.type_of(pointer).address_space(), update.ty.bits());
    if space == Some(AddressSpace::PRIVATE) {
        return Ok(Rewritten::Replaced(update.plainly(cursor, pointer)));
    }
    if !matches!(bits, 8 | 16 | 32 | 64) {
        return Err(Error::new(cursor.location, format!("an atomic update of {bits} bits is not supported")));
    }
    if access.align.bytes() * 8 < bits.into() {
        return Err(Error::new(
            cursor.location,
            "an atomic update that is aligned to less than its size is not supported",
        ));
    }
    let has_instruction = update.has_instruction(space, target);
    let is_native =
        has_instruction && update.reaches_memory(space, target.gpu) && !update.would_flush(space, target.gpu);
    if !is_native {
        remarks.missed("atomic", cursor.location, Default::default(), || {
            let name = op.map_or("cmpxchg", AtomicOp::keyword);
            if has_instruction && update.reaches_memory(space, target.gpu) {
                return "the instruction flushes denormals, so this `fadd` is a loop around a compare-and-swap; \
                        `!amdgpu.ignore.denormal.mode` allows the instruction"
                    .into();
            }
            if has_instruction && op.is_some_and(AtomicOp::is_float) {
                return format!(
                    "this `{name}` has no effect on some memory, so it is a loop around a compare-and-swap; \
                     `!amdgpu.no.fine.grained.memory` allows the instruction"
                );
            }
            if has_instruction {
                return format!(
                    "PCIe does not carry this `{name}`, so it is a loop around a compare-and-swap; \
                     `!amdgpu.no.remote.memory` or `!amdgpu.no.fine.grained.memory` allows the instruction"
                );
            }
            format!("no instruction does this `{name}` of {bits} bits, so it is a loop around a compare-and-swap")
        });
    }
    // A flat atomic of 64 bits does not work on scratch, where the two dwords lie apart.
    let may_be_scratch = space == Some(AddressSpace::FLAT) && bits == 64 && !update.flags.contains(Flags::NOT_PRIVATE);
    if !may_be_scratch {
        return Ok(if is_native { Rewritten::Kept } else { Rewritten::Replaced(update.in_loop(cursor, pointer)) });
    }
    let is_private = cursor.emit(Op::Intrinsic(IntrinsicId::IS_PRIVATE), Type::I1, &[pointer]);
    let [result] = cursor.choose(is_private, [cursor.type_of(id)], |cursor, is_private| {
        if is_private {
            let pointer = cursor.cast(CastOp::AddrSpaceCast, pointer, Type::pointer(AddressSpace::PRIVATE));
            [update.plainly(cursor, pointer)]
        } else if is_native {
            let operands = cursor.flow.body.operands(id).to_vec();
            [cursor.emit_with(cursor.flow[id].op, cursor.type_of(id), &operands, update.flags)]
        } else {
            [update.in_loop(cursor, pointer)]
        }
    });
    Ok(Rewritten::Replaced(result))
}

impl Update {
    /// Whether the instruction works wherever the memory may be.
    fn reaches_memory(&self, space: Option<AddressSpace>, gpu: target::Target) -> bool {
        let is_near = self.flags.contains(Flags::NO_REMOTE_MEMORY);
        match self.op {
            _ if space.is_some_and(AddressSpace::is_segment) || self.flags.contains(Flags::NO_FINE_GRAINED_MEMORY) => {
                true
            }
            None | Some(AtomicOp::Add | AtomicOp::Xchg) => true,
            Some(op) if op.is_float() => {
                gpu.has(Feature::FineGrainedFloatAtomics) && (is_near || self.access.scope != Scope::System)
            }
            _ => is_near,
        }
    }

    /// Whether the instruction flushes denormals that the function keeps.
    fn would_flush(&self, space: Option<AddressSpace>, gpu: target::Target) -> bool {
        (self.op, self.ty) == (Some(AtomicOp::FAdd), Type::FLOAT)
            && !matches!(space, Some(AddressSpace::LOCAL | AddressSpace::REGION))
            && gpu.has(Feature::AtomicSumFlushes)
            && gpu.has(Feature::F32Denormals)
            && !self.flags.contains(Flags::IGNORE_DENORMAL_MODE)
    }

    fn has_float_instruction(&self, space: Option<AddressSpace>, gpu: target::Target) -> bool {
        let kind = match (self.op, self.ty.element(), self.ty.lanes()) {
            (Some(AtomicOp::FAdd), Some(Scalar::Half), 2) => AtomicKind::PackedFadd,
            (Some(AtomicOp::FAdd), Some(Scalar::BFloat), 2) => AtomicKind::PackedBfloatAdd,
            _ if self.ty.is_vector() => return false,
            (Some(AtomicOp::FAdd), ..) => AtomicKind::Fadd,
            (Some(AtomicOp::FMin), ..) => AtomicKind::Fmin,
            _ => AtomicKind::Fmax,
        };
        let class = match space {
            Some(AddressSpace::LOCAL | AddressSpace::REGION) => MemoryClass::Lds,
            Some(AddressSpace::BUFFER_FAT_POINTER) => MemoryClass::Buffer,
            _ if !gpu.has(Feature::GlobalInstructions) => return false,
            Some(AddressSpace::FLAT) => MemoryClass::Flat,
            _ => MemoryClass::Global,
        };
        gpu.has_atomic(class, kind, (self.ty.bits() / 8) as u8)
    }

    fn has_instruction(&self, space: Option<AddressSpace>, target: &Target) -> bool {
        match self.op {
            _ if self.ty.bits() < 32 => false,
            _ if space.is_some_and(|it| it.is_fat() && atomic_intrinsic(self.op, self.ty, it).is_none()) => false,
            Some(AtomicOp::FAdd | AtomicOp::FMin | AtomicOp::FMax) => self.has_float_instruction(space, target.gpu),
            Some(AtomicOp::Nand | AtomicOp::USubCond | AtomicOp::USubSat) => false,
            op => !op.is_some_and(AtomicOp::is_float),
        }
    }

    fn plainly(&self, cursor: &mut Cursor, pointer: ValueId) -> ValueId {
        let (access, flags) = (Access::plain(self.access.align), self.flags & Flags::VOLATILE);
        let old = cursor.load(self.ty, pointer, access, flags);
        let new = self.new_value(cursor, old);
        cursor.store(new, pointer, access, flags);
        self.result(cursor, old)
    }

    fn in_loop(&self, cursor: &mut Cursor, pointer: ValueId) -> ValueId {
        let word = Type::int(self.ty.bits().max(32));
        let access = Access { align: self.access.align.max(Align::of(4)), ..self.access };
        let (pointer, shift) =
            if access == self.access { (pointer, cursor.constant(word, 0)) } else { dword_around(cursor, pointer) };
        // Other waves write the word meanwhile, so a plain load would be a race, and might go through the scalar cache.
        let guess = Access { ordering: Ordering::Unordered, scope: Scope::SingleThread, ..access };
        let first = cursor.load(word, pointer, guess, Flags::empty());
        let (header, [expected]) = cursor.add_block([word]);
        cursor.continue_in(header, &[first]);

        let old = self.field(cursor, expected, shift);
        let new = self.new_value(cursor, old);
        let mut new = cursor.reinterpret(new, word);
        if self.ty.bits() < 32 {
            let ones = cursor.constant(word, (1 << self.ty.bits()) - 1);
            let mask = cursor.binary(BinaryOp::Shl, ones, shift);
            let others = cursor.not(mask);
            let kept = cursor.binary(BinaryOp::And, expected, others);
            let placed = cursor.binary(BinaryOp::Shl, new, shift);
            new = cursor.binary(BinaryOp::Or, kept, placed);
        }
        let outcome = Types::int_with_flag(word.bits());
        let outcome = cursor.emit_with(Op::CmpXchg(access), outcome, &[pointer, expected, new], self.flags);
        let found = cursor.emit(Op::ExtractValue(0), word, &[outcome]);
        let failed = cursor.compare(IntPredicate::Ne, found, expected);
        cursor.repeat_while(failed, Edge::new(header, &[found]));

        let old = self.field(cursor, found, shift);
        self.result(cursor, old)
    }

    /// The part of a word that is updated.
    fn field(&self, cursor: &mut Cursor, word: ValueId, shift: ValueId) -> ValueId {
        let low = if self.ty.bits() < 32 { cursor.binary(BinaryOp::LShr, word, shift) } else { word };
        cursor.reinterpret(low, self.ty)
    }

    fn result(&self, cursor: &mut Cursor, old: ValueId) -> ValueId {
        if self.op.is_some() {
            return old;
        }
        let ([_, expected], ty) = (cursor.operands(self.id), cursor.type_of(self.id));
        let (undef, succeeded) = (cursor.flow.body.undef(ty), cursor.compare(IntPredicate::Eq, old, expected));
        let with_old = cursor.emit(Op::InsertValue(0), ty, &[undef, old]);
        cursor.emit(Op::InsertValue(1), ty, &[with_old, succeeded])
    }

    fn new_value(&self, cursor: &mut Cursor, old: ValueId) -> ValueId {
        let [_, operand] = cursor.operands(self.id);
        let pick = |cursor: &mut Cursor, predicate, if_true, if_false| {
            let holds = cursor.compare(predicate, old, operand);
            cursor.select(holds, if_true, if_false)
        };
        let call = |cursor: &mut Cursor, intrinsic| cursor.emit(Op::Intrinsic(intrinsic), self.ty, &[old, operand]);
        let Some(op) = self.op else {
            let [_, _, new] = cursor.operands(self.id);
            return pick(cursor, IntPredicate::Eq, new, old);
        };
        match op {
            AtomicOp::Xchg => operand,
            AtomicOp::Add => cursor.binary(BinaryOp::Add, old, operand),
            AtomicOp::Sub => cursor.binary(BinaryOp::Sub, old, operand),
            AtomicOp::And => cursor.binary(BinaryOp::And, old, operand),
            AtomicOp::Or => cursor.binary(BinaryOp::Or, old, operand),
            AtomicOp::Xor => cursor.binary(BinaryOp::Xor, old, operand),
            AtomicOp::FAdd => cursor.binary(BinaryOp::FAdd, old, operand),
            AtomicOp::FSub => cursor.binary(BinaryOp::FSub, old, operand),
            AtomicOp::Max => pick(cursor, IntPredicate::Sgt, old, operand),
            AtomicOp::Min => pick(cursor, IntPredicate::Slt, old, operand),
            AtomicOp::UMax => pick(cursor, IntPredicate::Ugt, old, operand),
            AtomicOp::UMin => pick(cursor, IntPredicate::Ult, old, operand),
            AtomicOp::FMax => call(cursor, IntrinsicId::MAXNUM),
            AtomicOp::FMin => call(cursor, IntrinsicId::MINNUM),
            AtomicOp::FMaximum => call(cursor, IntrinsicId::MAXIMUM),
            AtomicOp::FMinimum => call(cursor, IntrinsicId::MINIMUM),
            AtomicOp::Nand => {
                let both = cursor.binary(BinaryOp::And, old, operand);
                cursor.not(both)
            }
            AtomicOp::UIncWrap => {
                let (zero, next) = (cursor.constant(self.ty, 0), cursor.binary_constant(BinaryOp::Add, old, 1));
                pick(cursor, IntPredicate::Uge, zero, next)
            }
            AtomicOp::UDecWrap => {
                // Zero wraps round to the largest number, so one comparison catches both cases.
                let previous = cursor.binary_constant(BinaryOp::Sub, old, 1);
                let wraps = cursor.compare(IntPredicate::Uge, previous, operand);
                cursor.select(wraps, operand, previous)
            }
            AtomicOp::USubCond | AtomicOp::USubSat => {
                let otherwise = if op == AtomicOp::USubSat { cursor.constant(self.ty, 0) } else { old };
                let difference = cursor.binary(BinaryOp::Sub, old, operand);
                pick(cursor, IntPredicate::Uge, difference, otherwise)
            }
        }
    }
}

/// The address of the dword that holds a byte, and the place in it of the byte's lowest bit.
fn dword_around(cursor: &mut Cursor, pointer: ValueId) -> (ValueId, ValueId) {
    let address = cursor.reinterpret(pointer, Type::I32);
    let byte = cursor.binary_constant(BinaryOp::And, address, 3);
    let zero = cursor.constant(Type::I32, 0);
    let back = cursor.binary(BinaryOp::Sub, zero, byte);
    let dword = cursor.emit(Op::GetElementPtr { stride: 1 }, cursor.type_of(pointer), &[pointer, back]);
    (dword, cursor.binary_constant(BinaryOp::Shl, byte, 3))
}
