//! The buffer intrinsics: `llvm.amdgcn.{raw,struct}[.ptr].{buffer,tbuffer}.*` and `llvm.amdgcn.s.buffer.load`.
//!
//! Their arguments are the data, the descriptor, an index unless the form is raw, the offset, the scalar offset, a
//! format if the access is typed, and the cache policy.

use smallvec::{SmallVec, smallvec};

use super::intrinsics::{Call, fits_signature};
use super::machine::Fields;
use super::memory::{scope, type_in_memory};
use super::values::Nodes;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::ir;
use crate::forms::ir::intrinsics::BufferForm;
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Op, Ordering, Type};
use crate::target::{
    Action, Addressing, AtomicKind, CachePolicy, Feature, Field, MemoryClass, MemoryInfo, Opcode, TypedFormat,
};

/// A bit of the cache policy argument that is not for the cache.
const VOLATILE: u64 = 1 << 31;

/// Whether the access can move a value of this type.
fn can_move(form: BufferForm, ty: Type) -> bool {
    if form.is_typed() || matches!(form.op, Op::BufferLoadFormat | Op::BufferStoreFormat) {
        matches!(ty.bits(), 16 | 32) && ty.lanes() <= 4
    } else if form.is_atomic() {
        match form.op {
            Op::BufferAtomicSwap => matches!(ty.total_bits(), 32 | 64),
            Op::BufferAtomicFadd | Op::BufferAtomicFmin | Op::BufferAtomicFmax => ty == Type::F32 || ty == Type::F64,
            Op::BufferAtomicPkAddF16 | Op::BufferAtomicPkAddBf16 => ty.bits() == 16 && ty.lanes() == 2,
            _ => ty == Type::I32 || ty == Type::I64,
        }
    } else {
        ty.bits().is_multiple_of(8) || ty != Type::VOID && !form.writes()
    }
}

impl Translator<'_> {
    /// `None` if the arguments do not fit.
    pub(super) fn buffer_access(&mut self, form: BufferForm, call: &Call) -> Result<Option<Nodes>> {
        let Some((data, &[descriptor, ref place @ .., policy])) = call.arguments.split_at_checked(form.data_count)
        else {
            return Ok(None);
        };
        let result = call.results.first().copied().unwrap_or(Type::VOID);
        let moved = data.first().map_or(result, |&data| self.nodes.ty(data));
        let same_data = data.iter().all(|&data| self.nodes.ty(data) == moved);
        let fits = same_data && can_move(form, moved) && self.nodes.ty(descriptor).total_bits() == 128;
        let Some(policy) = self.nodes.dag.constant(policy).filter(|_| fits) else { return Ok(None) };

        let carried = if form.is_atomic() { Type::int(moved.total_bits()) } else { type_in_memory(moved)? };
        let mut operands: SmallVec<[NodeId; 10]> = data.iter().map(|&data| self.nodes.bitcast(data, carried)).collect();
        operands.push(self.nodes.bitcast(descriptor, Type::V4I32));
        let is_scalar = form.op == Op::SbufferLoad;
        if !form.has_index && !is_scalar {
            operands.push(self.nodes.op(Op::None, Type::I32, &[]));
        }
        operands.extend_from_slice(place);
        let format = if form.is_typed() { operands.pop() } else { None };
        operands.push(self.nodes.word(self.cache_policy(form, policy).bits() as u32));
        if !is_scalar {
            operands.push(self.nodes.word((policy >> self.target.memory_model().swizzle_bit & 1) as u32));
        }
        if let Some(format) = format {
            operands.push(self.typed_format(format, call)?);
        }

        let ty = if result == Type::VOID { result } else { carried };
        let types: SmallVec<[Type; 12]> =
            [ty].into_iter().chain(operands.iter().map(|&node| self.nodes.ty(node))).collect();
        if !fits_signature(form.op, types.iter().copied()) {
            return Ok(None);
        }
        let node = self.nodes.access(form.op, ty, &operands, self.describe_buffer_access(form, moved, policy, call));
        Ok(Some(smallvec![if ty == Type::VOID { node } else { self.low_bits(node, moved)? }]))
    }

    /// A load whose second result tells whether the memory was there. `None` if the arguments do not fit.
    pub(super) fn buffer_load_with_status(&mut self, form: BufferForm, call: &Call) -> Result<Option<Nodes>> {
        let (&[descriptor, ref address @ .., scalar_offset, policy], ty) = (&call.arguments[..], call.results[0])
        else {
            return Ok(None);
        };
        let fits = address.len() == 1 + usize::from(form.has_index)
            && address.iter().chain([&scalar_offset]).all(|&word| self.nodes.ty(word) == Type::I32)
            && self.nodes.ty(descriptor).total_bits() == 128;
        let Some(policy) = self.nodes.dag.constant(policy).filter(|_| fits) else { return Ok(None) };
        let addressing = if form.has_index { Addressing::Bothen } else { Addressing::Offen };
        let load =
            |class, bytes| MemoryInfo { has_status: true, ..MemoryInfo::new(class, Action::Load, bytes, addressing) };
        let memory = match form.op {
            Op::BufferLoad if ty.bytes() <= 16 => load(MemoryClass::Buffer, ty.bytes() as u8),
            Op::BufferLoadFormat if ty.bits() == 32 => {
                MemoryInfo { components: ty.lanes() as u8, ..load(MemoryClass::FormatBuffer, 0) }
            }
            _ => return Ok(None),
        };
        let Some(opcode) = Opcode::find_memory(memory).filter(|_| ty.dwords() <= 4) else { return Ok(None) };
        if !self.target.has_instruction(opcode) {
            return Err(refusal(format!(
                "{} has no status for buffer loads, which {} needs",
                self.target.gpu.name,
                call.what()
            )));
        }
        let fields = Fields::default()
            .value(Field::Address, self.nodes.tuple(address))
            .value(Field::Descriptor, self.nodes.bitcast(descriptor, Type::V4I32))
            .value(Field::ScalarOffset, scalar_offset)
            .value(Field::Old, self.zeros(ty.dwords() + 1))
            .number(Field::Policy, self.access_policy(Action::Load, policy).bits() as u32);
        let access = self.descriptor_access(Action::Load, policy, false, call);
        let loaded = self.machine(opcode, Type::tuple(ty.dwords() + 1), fields, Some(access));
        let words: Nodes = (0..ty.dwords()).map(|index| self.nodes.dword(loaded, index)).collect();
        Ok(Some(smallvec![self.join_bits(&words, ty)?, self.nodes.dword(loaded, ty.dwords())]))
    }

    /// An access of unknown memory through a descriptor.
    pub(super) fn descriptor_access(
        &self,
        action: Action,
        policy: u64,
        is_invariant: bool,
        call: &Call,
    ) -> MemoryAccess {
        let (mut access, is_volatile) = (MemoryAccess::new(AddressSpace::Buffer, 4), policy & VOLATILE != 0);
        let is_invariant = is_invariant || self.body[call.id].flags.contains(ir::Flags::INVARIANT);
        access.flags.set(AccessFlags::VOLATILE, is_volatile);
        access.flags.set(AccessFlags::INVARIANT, is_invariant && action == Action::Load && !is_volatile);
        access
    }

    /// On an atomic, glc says whether the old value is returned, which selection decides.
    pub(super) fn access_policy(&self, action: Action, policy: u64) -> CachePolicy {
        let model = self.target.memory_model();
        let possible = match action {
            Action::Load | Action::LoadIntoLds => model.load_bits,
            Action::Store => model.store_bits,
            Action::Atomic { .. } => model.store_bits - CachePolicy::GLC - model.absent_from_updates,
        };
        CachePolicy::from_bits_truncate(policy as i32) & possible
    }

    fn cache_policy(&self, form: BufferForm, policy: u64) -> CachePolicy {
        match form.op {
            Op::SbufferLoad => CachePolicy::from_bits_truncate(policy as i32) & self.target.memory_model().scalar_bits,
            _ if form.is_atomic() => {
                self.access_policy(Action::Atomic { kind: AtomicKind::Swap, returns: true }, policy)
            }
            _ => self.access_policy(if form.writes() { Action::Store } else { Action::Load }, policy),
        }
    }

    fn typed_format(&mut self, format: NodeId, call: &Call) -> Result<NodeId> {
        let number = self.nodes.dag.constant(format).filter(|&number| number < 128);
        let number =
            number.ok_or_else(|| refusal(format!("the format of {} must be a constant below 128", call.what())))?;
        if !self.body[call.id].flags.contains(ir::Flags::SPLIT_FORMAT) || !self.target.has(Feature::UnifiedFormats) {
            return Ok(format);
        }
        let split = TypedFormat::decode(number as u32, self.target.with(Feature::UnifiedFormats, false));
        let unified = split.and_then(|format| format.encode(self.target)).ok_or_else(|| {
            let (data, number, gpu) = (number % 16, number / 16, self.target.gpu.name);
            refusal(format!(
                "{gpu} has no buffer format with data format {data} and number format {number}; gfx900 does"
            ))
        })?;
        Ok(self.nodes.word(unified))
    }

    fn describe_buffer_access(&self, form: BufferForm, moved: Type, policy: u64, call: &Call) -> MemoryAccess {
        let mut access = MemoryAccess::new(AddressSpace::Buffer, moved.bytes().next_power_of_two().min(4).into());
        let (flags, is_scalar) = (self.body[call.id].flags, form.op == Op::SbufferLoad);
        let descriptor = self.body.operands(call.id)[form.data_count];
        let origin = self.origins.of(descriptor);
        let is_invariant = is_scalar || flags.contains(ir::Flags::INVARIANT) || origin.is_invariant;
        if let Some(within) = BufferForm::scope_in_policy(policy) {
            (access.ordering, access.scope) = (Ordering::Monotonic, scope(within));
        }
        access.object = origin.object;
        access.align_log2 = if is_scalar { 2 } else { access.align_log2 };
        access.flags.set(AccessFlags::NOALIAS, origin.is_exclusive);
        access.flags.set(AccessFlags::VOLATILE, policy & VOLATILE != 0);
        access.flags.set(AccessFlags::NONTEMPORAL, flags.contains(ir::Flags::NONTEMPORAL));
        access.flags.set(AccessFlags::INVARIANT, is_invariant && !form.writes() && access.is_plain());
        access
    }
}
