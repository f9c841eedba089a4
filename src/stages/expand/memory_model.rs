//! Gives atomic, volatile and nontemporal accesses their cache bits, waits and invalidations, and expands fences.
//!
//! The waits are soft: `waitcnt` drops the counters on which nothing is pending.

use crate::diagnostic::Location;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Block, Instruction, Operand};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
use crate::target::{Action, CachePolicy, Feature, Field, Format, Opcode, Os, Physical, Target, Waits};

bitflags::bitflags! {
    /// Kinds of outstanding operation.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Pending: u8 {
        const LOADS = 1;
        const STORES = 2;
        const LDS = 4;
    }
}

/// Inserts around one instruction.
struct Site<'a> {
    edits: &'a mut Edits,
    index: usize,
    location: Location,
    target: Target,
}

pub fn apply(block: &mut Block, target: Target, edits: &mut Edits) {
    for (index, instruction) in block.instructions.iter_mut().enumerate() {
        let Some(access) = instruction.memory else { continue };
        let mut site = Site { edits, index, location: instruction.location, target };
        let info = instruction.info();
        let policy = match info.memory.map(|memory| memory.action) {
            None if instruction.opcode == Opcode::ATOMIC_FENCE => site.fence(access),
            Some(action) if access.is_atomic() => site.atomic(access, action),
            Some(action) if info.format.is_vector_memory() => site.plain(access, action),
            _ => continue,
        };
        if let Some(Operand::Immediate(bits)) =
            instruction.get_mut(Field::Policy).filter(|_| info.format != Format::Smem)
        {
            *bits |= policy.bits();
        }
    }
    edits.apply(block);
}

impl Site<'_> {
    fn insert(&mut self, position: usize, opcode: Opcode, operands: &[Operand]) {
        self.edits.insert(position, Instruction::new(opcode, operands, self.location));
    }

    fn wait(&mut self, position: usize, pending: Pending) {
        let counts_stores_apart = self.target.has(Feature::StoreCounter);
        let on_vmcnt = if counts_stores_apart { Pending::LOADS } else { Pending::LOADS | Pending::STORES };
        let count = |kinds: Pending| if pending.intersects(kinds) { 0 } else { Waits::ANY };
        let waits = Waits { vector: count(on_vmcnt), scalar: count(Pending::LDS), ..Waits::NONE };
        if waits != Waits::NONE {
            self.insert(position, Opcode::S_WAITCNT_soft, &[Operand::Immediate(waits.encode(self.target))]);
        }
        if counts_stores_apart && pending.contains(Pending::STORES) {
            let null = Operand::Physical { first: Physical::NULL, dwords: 1 };
            self.insert(position, Opcode::S_WAITCNT_VSCNT_soft, &[null, Operand::Immediate(0)]);
        }
    }

    /// The operations that the threads of a scope may see out of order.
    fn unordered_in(&self, scope: Scope) -> Pending {
        match scope {
            Scope::SingleThread | Scope::Wavefront => Pending::empty(),
            Scope::Workgroup if !self.target.has(Feature::Gfx10Plus) => Pending::LDS,
            _ => Pending::all(),
        }
    }

    /// Whether the threads of a scope may be behind different first-level caches.
    fn spans_caches(&self, scope: Scope) -> bool {
        scope > Scope::Workgroup
            || scope == Scope::Workgroup && self.target.has(Feature::Gfx10Plus) && !self.target.has(Feature::CuMode)
    }

    fn invalidate(&mut self, scope: Scope) {
        let opcodes: &[Opcode] = match self.target.has(Feature::Gfx10Plus) {
            _ if !self.spans_caches(scope) => &[],
            true if scope == Scope::Workgroup => &[Opcode::BUFFER_GL0_INV],
            true => &[Opcode::BUFFER_GL1_INV, Opcode::BUFFER_GL0_INV],
            // Only the HSA runtime marks memory as volatile for the cheaper one.
            false if self.target.has(Feature::Gfx6) || matches!(self.target.os, Os::Pal | Os::Mesa) => {
                &[Opcode::BUFFER_WBINVL1]
            }
            false => &[Opcode::BUFFER_WBINVL1_VOL],
        };
        opcodes.iter().for_each(|&opcode| self.insert(self.index + 1, opcode, &[]));
    }

    /// The bits with which a load misses every cache before the one that the whole GPU shares.
    fn coherent(&self) -> CachePolicy {
        if self.target.has(Feature::Gfx10Plus) { CachePolicy::GLC | CachePolicy::DLC } else { CachePolicy::GLC }
    }

    fn fence(&mut self, access: MemoryAccess) -> CachePolicy {
        self.wait(self.index, self.unordered_in(access.scope));
        self.edits.remove(self.index);
        if access.ordering.acquires() {
            self.invalidate(access.scope);
        }
        CachePolicy::empty()
    }

    fn atomic(&mut self, access: MemoryAccess, action: Action) -> CachePolicy {
        let own = if matches!(action, Action::Load | Action::Atomic { returns: true, .. }) {
            Pending::LOADS
        } else {
            Pending::STORES
        };
        let (scope, own) = match access.space {
            AddressSpace::Private => (Scope::SingleThread, own),
            AddressSpace::Local => (access.scope.min(Scope::Workgroup), Pending::LDS),
            AddressSpace::Flat => (access.scope, own | Pending::LDS),
            _ => (access.scope, own),
        };
        if access.ordering.releases() {
            self.wait(self.index, self.unordered_in(scope));
        }
        if access.ordering.acquires() && action != Action::Store {
            self.wait(self.index + 1, own & self.unordered_in(scope));
            self.invalidate(scope);
        }
        match action == Action::Load && access.ordering != Ordering::Unordered && self.spans_caches(scope) {
            true if scope == Scope::Workgroup => CachePolicy::GLC,
            true => self.coherent(),
            false => CachePolicy::empty(),
        }
    }

    fn plain(&mut self, access: MemoryAccess, action: Action) -> CachePolicy {
        let is_load = action == Action::Load;
        match access.flags.contains(AccessFlags::NONTEMPORAL) {
            _ if matches!(action, Action::Atomic { .. }) => CachePolicy::empty(),
            _ if access.is_volatile() => {
                self.wait(self.index + 1, if is_load { Pending::LOADS } else { Pending::STORES });
                if is_load { self.coherent() } else { CachePolicy::empty() }
            }
            true if is_load && self.target.has(Feature::Gfx10Plus) => CachePolicy::SLC,
            true => CachePolicy::GLC | CachePolicy::SLC,
            false => CachePolicy::empty(),
        }
    }
}
