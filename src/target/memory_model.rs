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

/// An instruction that acts on a cache, with its `policy` if it has one.
pub type CacheControl = (Opcode, CachePolicy);

/// What synchronizing with the threads of one scope takes.
#[derive(Clone, Copy, Debug)]
pub struct Coherence {
    /// The accesses that those threads may see out of order. A release waits for them.
    pub unordered: Accesses,
    /// The bits with which an atomic load misses the caches that those threads do not share.
    pub load_policy: CachePolicy,
    /// The same for an atomic store, and for an update.
    pub store_policy: CachePolicy,
    pub update_policy: CachePolicy,
    /// What empties those caches after an acquire.
    pub invalidations: &'static [CacheControl],
    /// What writes them back before a release.
    pub write_backs: &'static [CacheControl],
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
    graphics_invalidations: Option<&'static [CacheControl]>,
    pub volatile_load: CachePolicy,
    pub volatile_store: CachePolicy,
    pub nontemporal_load: CachePolicy,
    pub nontemporal_store: CachePolicy,
    /// The bits that a buffer intrinsic may ask for, on a load, on a store or an atomic, and on a scalar load.
    pub load_bits: CachePolicy,
    pub store_bits: CachePolicy,
    pub scalar_bits: CachePolicy,
    /// Those of a store that an atomic update lacks.
    pub absent_from_updates: CachePolicy,
    /// What assembly calls the bits of a vector access, in its order. Empty where it names a hint and a scope.
    pub bit_names: &'static [(CachePolicy, &'static str)],
    /// The bit of the same argument that marks a swizzled buffer.
    pub swizzle_bit: u8,
    /// A plain store with all these bits first waits for every earlier access.
    pub fenced_store: Option<CachePolicy>,
}

const NO_BITS: CachePolicy = CachePolicy::empty();
const GLC_SLC: CachePolicy = CachePolicy::GLC.union(CachePolicy::SLC);
const GLC_DLC: CachePolicy = CachePolicy::GLC.union(CachePolicy::DLC);
const SC0: CachePolicy = CachePolicy::GLC;
const SC1: CachePolicy = CachePolicy::DEVICE_SCOPE;
const SC0_SC1: CachePolicy = SC0.union(SC1);
/// The hint that the data is not used again.
const NONTEMPORAL: CachePolicy = CachePolicy::GLC;

const GL0: &[CacheControl] = &[(Opcode::BUFFER_GL0_INV, NO_BITS)];
const GL1_AND_GL0: &[CacheControl] = &[(Opcode::BUFFER_GL1_INV, NO_BITS), GL0[0]];

/// A wave sees its own accesses in order.
const WITHIN_WAVE: Coherence = Coherence {
    unordered: Accesses::empty(),
    load_policy: NO_BITS,
    store_policy: NO_BITS,
    update_policy: NO_BITS,
    invalidations: &[],
    write_backs: &[],
};

const fn across_caches(load_policy: CachePolicy, invalidations: &'static [CacheControl]) -> Coherence {
    Coherence { unordered: Accesses::all(), load_policy, invalidations, ..WITHIN_WAVE }
}

/// Every access names the scope that the invalidation has.
const fn scoped(invalidation: &'static [CacheControl; 1]) -> Coherence {
    let scope = invalidation[0].1;
    Coherence { store_policy: scope, update_policy: scope, ..across_caches(scope, invalidation) }
}

impl MemoryModel {
    /// Scalar loads have these wherever they have no scopes.
    pub const PLAIN_NAMES: &[(CachePolicy, &str)] =
        &[(CachePolicy::GLC, "glc"), (CachePolicy::SLC, "slc"), (CachePolicy::DLC, "dlc")];

    pub(super) const GFX6: Self = Self {
        workgroup_on_unit: Coherence { unordered: Accesses::LDS, ..WITHIN_WAVE },
        workgroup_on_processor: Coherence { unordered: Accesses::LDS, ..WITHIN_WAVE },
        agent: across_caches(CachePolicy::GLC, &[(Opcode::BUFFER_WBINVL1, NO_BITS)]),
        system: across_caches(CachePolicy::GLC, &[(Opcode::BUFFER_WBINVL1, NO_BITS)]),
        graphics_invalidations: None,
        volatile_load: CachePolicy::GLC,
        volatile_store: NO_BITS,
        nontemporal_load: GLC_SLC,
        nontemporal_store: GLC_SLC,
        load_bits: GLC_SLC,
        store_bits: GLC_SLC,
        scalar_bits: CachePolicy::GLC,
        absent_from_updates: NO_BITS,
        bit_names: Self::PLAIN_NAMES,
        swizzle_bit: 3,
        fenced_store: None,
    };

    pub(super) const GFX7: Self = Self {
        agent: across_caches(CachePolicy::GLC, &[(Opcode::BUFFER_WBINVL1_VOL, NO_BITS)]),
        system: across_caches(CachePolicy::GLC, &[(Opcode::BUFFER_WBINVL1_VOL, NO_BITS)]),
        graphics_invalidations: Some(&[(Opcode::BUFFER_WBINVL1, NO_BITS)]),
        ..Self::GFX6
    };

    /// The L2 cache is not coherent with the host, nor with other devices.
    pub(super) const GFX90A: Self = Self {
        system: Coherence {
            write_backs: &[(Opcode::BUFFER_WBL2, NO_BITS)],
            ..across_caches(CachePolicy::GLC, &[(Opcode::BUFFER_INVL2, NO_BITS), (Opcode::BUFFER_WBINVL1_VOL, NO_BITS)])
        },
        graphics_invalidations: Some(&[(Opcode::BUFFER_INVL2, NO_BITS), (Opcode::BUFFER_WBINVL1, NO_BITS)]),
        load_bits: GLC_SLC.union(SC1),
        store_bits: GLC_SLC.union(SC1),
        absent_from_updates: SC1,
        bit_names: &[(CachePolicy::GLC, "glc"), (CachePolicy::SLC, "slc"), (SC1, "scc")],
        ..Self::GFX7
    };

    /// A device has several L2 caches. sc0 and sc1 count the scope, but on an update sc0 asks for the old value.
    pub(super) const GFX942: Self = Self {
        workgroup_on_unit: Coherence { load_policy: SC0, store_policy: SC0, ..Self::GFX6.workgroup_on_unit },
        agent: Coherence {
            update_policy: NO_BITS,
            write_backs: &[(Opcode::BUFFER_WBL2, SC1)],
            ..scoped(&[(Opcode::BUFFER_INV, SC1)])
        },
        system: Coherence {
            update_policy: SC1,
            write_backs: &[(Opcode::BUFFER_WBL2, SC0_SC1)],
            ..scoped(&[(Opcode::BUFFER_INV, SC0_SC1)])
        },
        graphics_invalidations: None,
        volatile_load: SC0_SC1,
        volatile_store: SC0_SC1,
        nontemporal_load: CachePolicy::SLC,
        nontemporal_store: CachePolicy::SLC,
        absent_from_updates: NO_BITS,
        bit_names: &[(SC0, "sc0"), (CachePolicy::SLC, "nt"), (SC1, "sc1")],
        ..Self::GFX90A
    };

    pub(super) const GFX10: Self = Self {
        workgroup_on_unit: Coherence { unordered: Accesses::all(), ..WITHIN_WAVE },
        workgroup_on_processor: across_caches(CachePolicy::GLC, GL0),
        agent: across_caches(GLC_DLC, GL1_AND_GL0),
        system: across_caches(GLC_DLC, GL1_AND_GL0),
        volatile_load: GLC_DLC,
        nontemporal_load: CachePolicy::SLC,
        load_bits: CachePolicy::HINT,
        scalar_bits: GLC_DLC,
        ..Self::GFX6
    };

    /// glc misses both near caches, and dlc keeps the data out of the last one.
    pub(super) const GFX11: Self = Self {
        agent: across_caches(CachePolicy::GLC, GL1_AND_GL0),
        system: across_caches(CachePolicy::GLC, GL1_AND_GL0),
        volatile_store: CachePolicy::DLC,
        nontemporal_load: CachePolicy::SLC.union(CachePolicy::DLC),
        nontemporal_store: CachePolicy::HINT,
        store_bits: CachePolicy::HINT,
        ..Self::GFX10
    };

    pub(super) const GFX12: Self = Self {
        workgroup_on_processor: scoped(&[(Opcode::GLOBAL_INV, CachePolicy::ENGINE_SCOPE)]),
        agent: scoped(&[(Opcode::GLOBAL_INV, CachePolicy::DEVICE_SCOPE)]),
        system: Coherence {
            write_backs: &[(Opcode::GLOBAL_WB, CachePolicy::SYSTEM_SCOPE)],
            ..scoped(&[(Opcode::GLOBAL_INV, CachePolicy::SYSTEM_SCOPE)])
        },
        volatile_load: CachePolicy::SYSTEM_SCOPE,
        volatile_store: CachePolicy::SYSTEM_SCOPE,
        nontemporal_load: NONTEMPORAL,
        nontemporal_store: NONTEMPORAL,
        load_bits: CachePolicy::all(),
        store_bits: CachePolicy::all(),
        scalar_bits: GLC_SLC.union(CachePolicy::SYSTEM_SCOPE),
        bit_names: &[],
        swizzle_bit: 6,
        fenced_store: Some(CachePolicy::SYSTEM_SCOPE),
        ..Self::GFX10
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
