//! Gives atomic, volatile and nontemporal accesses their cache bits, waits and invalidations, and expands fences.
//!
//! The waits are soft: `waitcnt` drops the counters on which nothing is pending.

use crate::diagnostic::Location;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{IntoOperands, SourceAndValue, ValueOnly};
use crate::forms::mir::{Block, Instruction, Operand};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
use crate::target::{
    Accesses, Action, CacheControl, CachePolicy, Coherence, Events, Feature, Field, Format, Opcode, Physical, Target,
    Waits,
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
            Some(action) if info.format.is_vector_memory() => site.plain(access, action, instruction.cache_policy()),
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
        self.wait_for(position, events);
        let store_wait = self.target.wait_counters().store_wait.filter(|_| pending.contains(Accesses::STORES));
        match store_wait {
            Some([_, soft]) if soft.info().position(Field::Src0).is_some() => {
                let null = Operand::Physical { first: Physical::NULL, dwords: 1 };
                self.insert(position, soft, SourceAndValue { src0: null, value: 0 });
            }
            Some([_, soft]) => self.insert(position, soft, ValueOnly { value: 0 }),
            None => {}
        }
    }

    fn wait_for(&mut self, position: usize, events: Events) {
        for (opcode, value) in self.target.wait_counters().instructions(Waits::for_events(events, self.target), true) {
            self.insert(position, opcode, ValueOnly { value });
        }
    }

    fn control_caches(&mut self, position: usize, controls: &[CacheControl]) {
        for &(opcode, policy) in controls {
            match opcode.info().position(Field::Policy) {
                Some(_) => self.insert(position, opcode, &[Operand::Immediate(policy.bits())]),
                None => self.insert(position, opcode, &[]),
            }
        }
    }

    fn release(&mut self, coherence: Coherence) {
        self.control_caches(self.index, coherence.write_backs);
        self.wait(self.index, coherence.unordered);
    }

    fn fence(&mut self, access: MemoryAccess) -> CachePolicy {
        let mut coherence = self.target.coherence(access.scope);
        if access.space == AddressSpace::Local {
            coherence = Coherence {
                unordered: coherence.unordered & Accesses::LDS,
                write_backs: &[],
                invalidations: &[],
                ..coherence
            };
        }
        let write_backs = if access.ordering.releases() { coherence.write_backs } else { &[] };
        self.release(Coherence { write_backs, ..coherence });
        self.edits.remove(self.index);
        if access.ordering.acquires() {
            self.control_caches(self.index + 1, coherence.invalidations);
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
            self.release(coherence);
        }
        if access.ordering.acquires() && action != Action::Store {
            self.wait(self.index + 1, own & coherence.unordered);
            self.control_caches(self.index + 1, coherence.invalidations);
        }
        match action {
            _ if access.ordering == Ordering::Unordered => CachePolicy::empty(),
            Action::Load => coherence.load_policy,
            Action::Store => coherence.store_policy,
            _ => coherence.update_policy,
        }
    }

    /// `given` is what the program has asked for.
    fn plain(&mut self, access: MemoryAccess, action: Action, given: CachePolicy) -> CachePolicy {
        let (model, is_load) = (self.target.memory_model(), action == Action::Load);
        // Two hints do not add up.
        let has_hint = self.target.has(Feature::CacheScopes) && given.intersects(CachePolicy::HINT);
        let policy = match access.flags.contains(AccessFlags::NONTEMPORAL) && !has_hint {
            _ if matches!(action, Action::Atomic { .. }) => CachePolicy::empty(),
            _ if access.is_volatile() => {
                self.wait(self.index + 1, if is_load { Accesses::LOADS } else { Accesses::STORES });
                if is_load { model.volatile_load } else { model.volatile_store }
            }
            true if is_load => model.nontemporal_load,
            true => model.nontemporal_store,
            false => CachePolicy::empty(),
        };
        if action == Action::Store && model.fenced_store.is_some_and(|bits| (policy | given).contains(bits)) {
            self.wait_for(self.index, Events::SCALAR);
            self.wait(self.index, Accesses::LOADS | Accesses::STORES);
        }
        policy
    }
}
