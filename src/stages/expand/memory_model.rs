//! Gives atomic, volatile and nontemporal accesses their cache bits, waits and invalidations, and expands fences.
//!
//! The waits are soft: `waitcnt` drops the counters on which nothing is pending.

use crate::diagnostic::Location;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{IntoOperands, SourceAndValue, ValueOnly};
use crate::forms::mir::{Block, Instruction, Operand};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
use crate::target::{
    Accesses, Action, CachePolicy, Coherence, Events, Feature, Field, Format, Opcode, Physical, Target, Waits,
};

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
    fn insert(&mut self, position: usize, opcode: Opcode, operands: impl IntoOperands) {
        self.edits.insert(position, Instruction::new(opcode, operands, self.location));
    }

    fn wait(&mut self, position: usize, pending: Accesses) {
        let counts_stores_apart = self.target.has(Feature::StoreCounter);
        let vector = if counts_stores_apart { Accesses::LOADS } else { Accesses::LOADS | Accesses::STORES };
        let mut events = Events::empty();
        events.set(Events::VECTOR, pending.intersects(vector));
        events.set(Events::LDS, pending.contains(Accesses::LDS));
        let waits = Waits::for_events(events, self.target);
        if waits != Waits::NONE {
            self.insert(position, Opcode::S_WAITCNT_soft, ValueOnly { value: waits.encode(self.target) });
        }
        if counts_stores_apart && pending.contains(Accesses::STORES) {
            let null = Operand::Physical { first: Physical::NULL, dwords: 1 };
            self.insert(position, Opcode::S_WAITCNT_VSCNT_soft, SourceAndValue { src0: null, value: 0 });
        }
    }

    fn invalidate(&mut self, coherence: Coherence) {
        for &opcode in coherence.invalidations {
            self.insert(self.index + 1, opcode, &[]);
        }
    }

    fn fence(&mut self, access: MemoryAccess) -> CachePolicy {
        let coherence = self.target.coherence(access.scope);
        self.wait(self.index, coherence.unordered);
        self.edits.remove(self.index);
        if access.ordering.acquires() {
            self.invalidate(coherence);
        }
        CachePolicy::empty()
    }

    fn atomic(&mut self, access: MemoryAccess, action: Action) -> CachePolicy {
        let own = if matches!(action, Action::Load | Action::Atomic { returns: true, .. }) {
            Accesses::LOADS
        } else {
            Accesses::STORES
        };
        let (scope, own) = match access.space {
            AddressSpace::Private => (Scope::SingleThread, own),
            AddressSpace::Local => (access.scope.min(Scope::Workgroup), Accesses::LDS),
            AddressSpace::Flat => (access.scope, own | Accesses::LDS),
            _ => (access.scope, own),
        };
        let coherence = self.target.coherence(scope);
        if access.ordering.releases() {
            self.wait(self.index, coherence.unordered);
        }
        if access.ordering.acquires() && action != Action::Store {
            self.wait(self.index + 1, own & coherence.unordered);
            self.invalidate(coherence);
        }
        let is_ordered_load = action == Action::Load && access.ordering != Ordering::Unordered;
        if is_ordered_load { coherence.load_policy } else { CachePolicy::empty() }
    }

    fn plain(&mut self, access: MemoryAccess, action: Action) -> CachePolicy {
        let (model, is_load) = (self.target.memory_model(), action == Action::Load);
        match access.flags.contains(AccessFlags::NONTEMPORAL) {
            _ if matches!(action, Action::Atomic { .. }) => CachePolicy::empty(),
            _ if access.is_volatile() => {
                self.wait(self.index + 1, if is_load { Accesses::LOADS } else { Accesses::STORES });
                if is_load { model.volatile_load } else { CachePolicy::empty() }
            }
            true if is_load => model.nontemporal_load,
            true => model.nontemporal_store,
            false => CachePolicy::empty(),
        }
    }
}
