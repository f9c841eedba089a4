//! What makes an access coherent within each scope: the waits, the cache bits and the invalidations.

use super::{CachePolicy, Feature, Opcode, Os, Target};
use crate::ops::Scope;

bitflags::bitflags! {
    /// Kinds of access that may be outstanding.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Accesses: u8 {
        const LOADS = 1;
        const STORES = 2;
        const LDS = 4;
    }
}

/// What synchronizing with the threads of one scope takes.
#[derive(Clone, Copy, Debug)]
pub struct Coherence {
    /// The accesses that those threads may see out of order. A release waits for them.
    pub unordered: Accesses,
    /// The bits with which an atomic load misses the caches that those threads do not share.
    pub load_policy: CachePolicy,
    /// What empties those caches after an acquire.
    pub invalidations: &'static [Opcode],
}

/// The memory model of a generation.
#[derive(Debug)]
pub struct MemoryModel {
    /// A workgroup that stays on one compute unit, and one that may span two.
    workgroup_on_unit: Coherence,
    workgroup_on_processor: Coherence,
    agent: Coherence,
    system: Coherence,
    /// What stands in for any invalidations under a graphics driver, which marks no memory as volatile.
    graphics_invalidations: Option<&'static [Opcode]>,
    pub volatile_load: CachePolicy,
    pub nontemporal_load: CachePolicy,
    pub nontemporal_store: CachePolicy,
    /// The bits that a buffer intrinsic may ask for, on a load and on a store or an atomic.
    pub load_bits: CachePolicy,
    pub store_bits: CachePolicy,
}

const GLC_SLC: CachePolicy = CachePolicy::GLC.union(CachePolicy::SLC);
const GLC_DLC: CachePolicy = CachePolicy::GLC.union(CachePolicy::DLC);

/// A wave sees its own accesses in order.
const WITHIN_WAVE: Coherence =
    Coherence { unordered: Accesses::empty(), load_policy: CachePolicy::empty(), invalidations: &[] };

const fn across_caches(load_policy: CachePolicy, invalidations: &'static [Opcode]) -> Coherence {
    Coherence { unordered: Accesses::all(), load_policy, invalidations }
}

impl MemoryModel {
    pub(super) const GFX6: Self = Self {
        workgroup_on_unit: Coherence { unordered: Accesses::LDS, ..WITHIN_WAVE },
        workgroup_on_processor: Coherence { unordered: Accesses::LDS, ..WITHIN_WAVE },
        agent: across_caches(CachePolicy::GLC, &[Opcode::BUFFER_WBINVL1]),
        system: across_caches(CachePolicy::GLC, &[Opcode::BUFFER_WBINVL1]),
        graphics_invalidations: None,
        volatile_load: CachePolicy::GLC,
        nontemporal_load: GLC_SLC,
        nontemporal_store: GLC_SLC,
        load_bits: GLC_SLC,
        store_bits: GLC_SLC,
    };

    pub(super) const GFX7: Self = Self {
        agent: across_caches(CachePolicy::GLC, &[Opcode::BUFFER_WBINVL1_VOL]),
        system: across_caches(CachePolicy::GLC, &[Opcode::BUFFER_WBINVL1_VOL]),
        graphics_invalidations: Some(&[Opcode::BUFFER_WBINVL1]),
        ..Self::GFX6
    };

    pub(super) const GFX10: Self = Self {
        workgroup_on_unit: Coherence { unordered: Accesses::all(), ..WITHIN_WAVE },
        workgroup_on_processor: across_caches(CachePolicy::GLC, &[Opcode::BUFFER_GL0_INV]),
        agent: across_caches(GLC_DLC, &[Opcode::BUFFER_GL1_INV, Opcode::BUFFER_GL0_INV]),
        system: across_caches(GLC_DLC, &[Opcode::BUFFER_GL1_INV, Opcode::BUFFER_GL0_INV]),
        graphics_invalidations: None,
        volatile_load: GLC_DLC,
        nontemporal_load: CachePolicy::SLC,
        nontemporal_store: GLC_SLC,
        load_bits: GLC_SLC.union(CachePolicy::DLC),
        store_bits: GLC_SLC,
    };
}

impl Target {
    pub fn memory_model(self) -> &'static MemoryModel {
        self.generation().memory_model
    }

    pub fn coherence(self, scope: Scope) -> Coherence {
        let model = self.memory_model();
        let mut coherence = match scope {
            Scope::SingleThread | Scope::Wavefront => WITHIN_WAVE,
            Scope::Workgroup if self.has(Feature::CuMode) => model.workgroup_on_unit,
            Scope::Workgroup => model.workgroup_on_processor,
            Scope::Agent => model.agent,
            Scope::System => model.system,
        };
        if matches!(self.os, Os::Pal | Os::Mesa) && !coherence.invalidations.is_empty() {
            coherence.invalidations = model.graphics_invalidations.unwrap_or(coherence.invalidations);
        }
        coherence
    }
}
