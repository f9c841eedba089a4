//! Translates loads, stores, atomics and fences, each with what is known of the memory that it touches.

use smallvec::smallvec;

use super::origins::Origin;
use super::values::{Nodes, node_type, wide_integer};
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::ir::{self, AtomicOp, ValueId};
use crate::ops::{AccessFlags, AddressSpace, Flags, MemoryAccess, Op, Ordering, Scope, Type};

/// An address, and the description of an access to it.
#[derive(Clone, Copy)]
pub struct AccessSite {
    pub address: NodeId,
    pub access: MemoryAccess,
    pub origin: Origin,
}

impl AccessSite {
    pub fn new(address: NodeId, space: AddressSpace, origin: Origin) -> Self {
        let mut access = MemoryAccess { object: origin.object, ..MemoryAccess::new(space, origin.align().bytes()) };
        access.flags.set(AccessFlags::NOALIAS, origin.is_exclusive);
        access.flags.set(AccessFlags::INVARIANT, origin.is_invariant || space == AddressSpace::Constant);
        Self { address, access, origin }
    }
}

fn ordering(ordering: ir::Ordering) -> Ordering {
    match ordering {
        ir::Ordering::NotAtomic => Ordering::NotAtomic,
        ir::Ordering::Unordered => Ordering::Unordered,
        ir::Ordering::Monotonic => Ordering::Monotonic,
        ir::Ordering::Acquire => Ordering::Acquire,
        ir::Ordering::Release => Ordering::Release,
        ir::Ordering::AcquireRelease => Ordering::AcquireRelease,
        ir::Ordering::SequentiallyConsistent => Ordering::SequentiallyConsistent,
    }
}

pub fn scope(scope: ir::Scope) -> Scope {
    match scope {
        ir::Scope::SingleThread => Scope::SingleThread,
        ir::Scope::Wavefront => Scope::Wavefront,
        ir::Scope::Workgroup => Scope::Workgroup,
        ir::Scope::Agent => Scope::Agent,
        ir::Scope::System => Scope::System,
    }
}

/// Memory holds whole bytes, and the lanes of a vector are packed bit by bit.
pub fn type_in_memory(ty: Type) -> Result<Type> {
    if ty.bits().is_multiple_of(8) { Ok(ty) } else { wide_integer(8 * ty.bytes()) }
}

impl Translator<'_> {
    /// Where the instruction `id` accesses memory.
    fn place(&mut self, id: ValueId, pointer: ValueId, stated: ir::Access) -> Result<AccessSite> {
        let (value, origin) = (&self.body[id], self.origins.of(pointer));
        let mut address = self.value(pointer)?;
        let mut space = match self.body[pointer].ty.address_space().unwrap_or(ir::AddressSpace::FLAT) {
            ir::AddressSpace::FLAT => AddressSpace::Flat,
            ir::AddressSpace::LOCAL => AddressSpace::Local,
            ir::AddressSpace::PRIVATE => AddressSpace::Private,
            ir::AddressSpace::CONSTANT => AddressSpace::Constant,
            ir::AddressSpace::CONSTANT_32BIT => {
                address = self.widen_constant_address(address)?;
                AddressSpace::Constant
            }
            space if space.pointer_bits() == 64 => AddressSpace::Global,
            ir::AddressSpace::REGION if self.target.has_gds() => AddressSpace::Local,
            ir::AddressSpace::REGION => {
                return Err(refusal(format!(
                    "{} has no global data share, which is address space 2",
                    self.target.gpu.name
                )));
            }
            space if space.is_fat() => {
                let gpu = self.target.gpu.name;
                return Err(refusal(format!(
                    "a misaligned access to address space {} is not supported on {gpu}",
                    space.0
                )));
            }
            space => return Err(refusal(format!("address space {} is accessed only by buffer intrinsics", space.0))),
        };
        let is_load = matches!(value.op, ir::Op::Load(_));
        if space == AddressSpace::Constant && !is_load {
            space = AddressSpace::Global;
        }
        let mut place = AccessSite::new(self.with_marked_base(pointer, address, space)?, space, origin);
        let access = &mut place.access;
        access.align_log2 = access.align_log2.max(stated.align.log2.min(16));
        (access.ordering, access.scope) = (ordering(stated.ordering), scope(stated.scope));
        access.flags.set(AccessFlags::VOLATILE, value.flags.contains(ir::Flags::VOLATILE));
        access.flags.set(AccessFlags::NONTEMPORAL, value.flags.contains(ir::Flags::NONTEMPORAL));
        let is_invariant = access.flags.contains(AccessFlags::INVARIANT) || value.flags.contains(ir::Flags::INVARIANT);
        access.flags.set(
            AccessFlags::INVARIANT,
            is_invariant && is_load && (access.is_plain() || space == AddressSpace::Constant),
        );
        // Being volatile keeps it from merging with an access to LDS.
        if self.body[pointer].ty.address_space() == Some(ir::AddressSpace::REGION) {
            access.flags |= AccessFlags::GDS | AccessFlags::VOLATILE;
        }
        Ok(place)
    }

    pub(super) fn place_at(&mut self, place: AccessSite, offset: u32) -> AccessSite {
        let origin = place.origin.plus(offset.into());
        let mut access = place.access.at_offset(offset);
        access.align_log2 = access.align_log2.max(origin.align().log2);
        AccessSite { address: self.add_offset(place.address, offset.into(), Flags::INBOUNDS), access, origin }
    }

    pub(super) fn load(&mut self, id: ValueId, stated: ir::Access) -> Result<Nodes> {
        let mut place = self.place(id, self.body.operands(id)[0], stated)?;
        let may_change = !place.access.flags.contains(AccessFlags::INVARIANT);
        if place.access.space == AddressSpace::Global && place.access.is_plain() && may_change {
            place.access.flags.set(AccessFlags::UNCLOBBERED, self.is_unclobbered(place));
        }
        match self.body[id].ty {
            ty @ ir::Type::Aggregate(_) => self.load_all(ty, place),
            ty => Ok(smallvec![self.load_leaf(node_type(ty)?, place)?]),
        }
    }

    fn is_unclobbered(&mut self, place: AccessSite) -> bool {
        let write = self.writes.as_ref().map(|writes| writes.before(self.position, place.origin));
        if !self.nodes.dag[place.address].divergent {
            let (kind, location) = ("scalar-load", self.nodes.location);
            match write {
                Some(None) => self.remarks.taken(kind, location, || "the uniform load may use the scalar unit: nothing can have written its memory".into()),
                Some(Some(write)) => self.remarks.missed(kind, location, write, || {
                    "the uniform load stays on the vector unit: a write may clobber it, unseen by the scalar cache".into()
                }),
                None => self.remarks.missed(kind, location, self.function.symbol.location, || {
                    "the uniform load stays on the vector unit: the caller may clobber it, unseen by the scalar cache".into()
                }),
            }
        }
        write == Some(None)
    }

    pub(super) fn load_all(&mut self, ty: ir::Type, place: AccessSite) -> Result<Nodes> {
        let mut nodes = Nodes::new();
        for (leaf, offset) in self.leaf_types(ty)? {
            let place = self.place_at(place, offset);
            nodes.push(self.load_leaf(leaf, place)?);
        }
        Ok(nodes)
    }

    pub(super) fn load_leaf(&mut self, ty: Type, place: AccessSite) -> Result<NodeId> {
        if let Some(byte) = self.byte_within_scalar_dwords(ty, place) {
            let address = self.add_offset(place.address, -i64::from(byte), Flags::INBOUNDS);
            let access = MemoryAccess { align_log2: place.access.align_log2.max(2), ..place.access };
            let words = self.nodes.access(Op::Load, Type::tuple((byte + ty.bytes()).div_ceil(4)), &[address], access);
            let shifted = if byte == 0 { words } else { self.nodes.binary_with(Op::Lshr, words, (8 * byte).into()) };
            return self.low_bits(shifted, ty);
        }
        let loaded = self.nodes.access(Op::Load, type_in_memory(ty)?, &[place.address], place.access);
        self.low_bits(loaded, ty)
    }

    /// The scalar unit loads only whole dwords. If those around a constant can be found, it is cut out of them.
    fn byte_within_scalar_dwords(&self, ty: Type, place: AccessSite) -> Option<u32> {
        let is_scalar = place.access.space == AddressSpace::Constant && !self.nodes.dag[place.address].divergent;
        let byte = place.origin.byte_in_dword().filter(|_| is_scalar && place.access.is_plain())?;
        let is_whole = byte == 0 && ty.bytes().is_multiple_of(4);
        (!is_whole && byte + ty.bytes() <= 8).then_some(byte)
    }

    pub(super) fn store(&mut self, id: ValueId, stated: ir::Access) -> Result<()> {
        let operands = self.body.operands(id);
        let place = self.place(id, operands[1], stated)?;
        self.store_all(operands[0], place)
    }

    pub(super) fn store_all(&mut self, value: ValueId, place: AccessSite) -> Result<()> {
        if !self.body[value].ty.is_aggregate() {
            return self.value(value).and_then(|node| self.store_leaf(node, place));
        }
        for (node, (_, offset)) in self.leaves(value)?.into_iter().zip(self.leaf_types(self.body[value].ty)?) {
            let place = self.place_at(place, offset);
            self.store_leaf(node, place)?;
        }
        Ok(())
    }

    pub(super) fn store_leaf(&mut self, mut node: NodeId, place: AccessSite) -> Result<()> {
        let ty = self.nodes.ty(node);
        let stored = type_in_memory(ty)?;
        if stored != ty {
            node = self.nodes.bitcast(node, Type::int(ty.total_bits()));
            node = self.nodes.resize(node, stored, Op::Zext);
        }
        self.nodes.access(Op::Store, Type::VOID, &[node, place.address], place.access);
        Ok(())
    }

    pub(super) fn atomic_update(&mut self, id: ValueId, op: AtomicOp, stated: ir::Access) -> Result<Nodes> {
        let place = self.place(id, self.body.operands(id)[0], stated)?;
        let value = self.value(self.body.operands(id)[1])?;
        let ty = self.nodes.ty(value);
        let operation = match op {
            AtomicOp::Xchg => Op::AtomicSwap,
            AtomicOp::Add => Op::AtomicAdd,
            AtomicOp::Sub => Op::AtomicSub,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::Max => Op::AtomicSmax,
            AtomicOp::Min => Op::AtomicSmin,
            AtomicOp::UMax => Op::AtomicUmax,
            AtomicOp::UMin => Op::AtomicUmin,
            AtomicOp::UIncWrap => Op::AtomicInc,
            AtomicOp::UDecWrap => Op::AtomicDec,
            AtomicOp::FAdd if self.body[id].ty.element() == Some(ir::Scalar::BFloat) => Op::AtomicPkAddBf16,
            AtomicOp::FAdd if ty.is_vector() => Op::AtomicPkAddF16,
            AtomicOp::FAdd => Op::AtomicFadd,
            AtomicOp::FMin => Op::AtomicFmin,
            AtomicOp::FMax => Op::AtomicFmax,
            _ => return Err(refusal(format!("`atomicrmw {}` is not supported on this type", op.keyword()))),
        };
        let operand = if op == AtomicOp::Xchg || ty.is_vector() {
            self.nodes.bitcast(value, wide_integer(ty.total_bits())?)
        } else {
            value
        };
        let old = self.nodes.access(operation, self.nodes.ty(operand), &[operand, place.address], place.access);
        Ok(smallvec![self.nodes.bitcast(old, ty)])
    }

    pub(super) fn compare_exchange(&mut self, id: ValueId, stated: ir::Access) -> Result<Nodes> {
        let place = self.place(id, self.body.operands(id)[0], stated)?;
        let [_, expected, new] = self.operands(id)?;
        let old =
            self.nodes.access(Op::AtomicCmpswap, self.nodes.ty(new), &[new, expected, place.address], place.access);
        Ok(smallvec![old, self.nodes.compare(Op::Eq, old, expected)])
    }

    /// Whether the function is said to run in workgroups of at most one wave.
    pub(super) fn has_one_wave(&self) -> bool {
        let is_stated = self.function.required_workgroup_size.is_some()
            || self.function.attributes.get("amdgpu-flat-work-group-size").is_some();
        is_stated && self.interface.workgroup_limit <= self.target.wave_size()
    }

    pub(super) fn fence(&mut self, strength: ir::Ordering, within: ir::Scope, only_lds: bool) {
        let scope = match scope(within).min(if only_lds { Scope::Workgroup } else { Scope::System }) {
            Scope::Workgroup if self.has_one_wave() => Scope::Wavefront,
            scope => scope,
        };
        let space = if only_lds { AddressSpace::Local } else { AddressSpace::Flat };
        let access = MemoryAccess { ordering: ordering(strength), scope, ..MemoryAccess::new(space, 1) };
        self.nodes.access(Op::Fence, Type::VOID, &[], access);
    }
}
