//! How long instructions take, in cycles of the GPU's clock. docs/performance.md gives the sources of the figures.

use super::hazards::Roles;
use super::instruction::{Format, Opcode};
use super::selection::Target;
use crate::ops::Type;

/// The cycles until the wave can issue again, and until another instruction can read the result.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub issue: u16,
    pub latency: u16,
    /// A unit beside the vector ALU that it keeps busy, and for how long.
    pub unit: Option<(SideUnit, u16)>,
}

#[derive(Clone, Copy, Debug)]
pub enum SideUnit {
    Transcendental,
    Matrix,
}

const fn cost(issue: u16, latency: u16) -> Cost {
    Cost { issue, latency, unit: None }
}

/// Vector costs are for `lanes` lanes. A wider wave issues twice.
#[derive(Debug)]
pub struct Timing {
    lanes: u32,
    pub scalar: Cost,
    vector: Cost,
    /// On integers of 64 bits.
    wide: Cost,
    /// A product of whole dwords.
    product: Cost,
    transcendental: Cost,
    double: Cost,
    /// A product of matrices that the vector ALU computes.
    matrix: Cost,
    /// How many bytes the cache of vector memory moves in a cycle.
    pub vector_bytes: u16,
}

impl Timing {
    pub const SCALAR_MEMORY: u16 = 20;
    pub const LDS: u16 = 20;
    pub const LDS_BYTES: u16 = 128;
    pub const VECTOR_MEMORY: u16 = 320;
    pub const EXPORT: u16 = 16;
    pub const TAKEN_BRANCH: u16 = 32;

    pub(super) const GFX6: Self = Self {
        lanes: 64,
        scalar: cost(4, 4),
        vector: cost(4, 4),
        wide: cost(8, 8),
        product: cost(16, 16),
        transcendental: cost(16, 16),
        double: cost(64, 64),
        matrix: cost(4, 4),
        vector_bytes: 64,
    };
    pub(super) const GFX90A: Self = Self { wide: cost(4, 4), product: cost(4, 4), double: cost(4, 4), ..Self::GFX6 };
    pub(super) const GFX10: Self = Self {
        lanes: 32,
        scalar: cost(1, 2),
        vector: cost(1, 5),
        wide: cost(2, 6),
        product: cost(4, 8),
        transcendental: Cost { unit: Some((SideUnit::Transcendental, 4)), ..cost(1, 10) },
        double: cost(16, 22),
        matrix: cost(32, 36),
        vector_bytes: 128,
    };
    pub(super) const GFX11: Self = Self { double: cost(32, 38), ..Self::GFX10 };
    pub(super) const GFX12: Self = Self { matrix: cost(16, 20), ..Self::GFX11 };
}

impl Target {
    #[inline]
    pub fn timing(self) -> &'static Timing {
        self.generation().timing
    }

    /// For an access, the latency is that of memory that nothing else is using.
    #[inline]
    pub fn cost(self, opcode: Opcode) -> Cost {
        let (timing, info) = (self.timing(), opcode.info());
        let access = |latency| Cost { latency, ..timing.scalar };
        let has = |ty| info.operands().iter().take(2).any(|slot| slot.ty == ty);
        let narrow = match info.format {
            Format::Smem => return access(Timing::SCALAR_MEMORY),
            Format::Ds | Format::Parameter => return access(Timing::LDS),
            Format::Export => return access(Timing::EXPORT),
            Format::Matrix => return timing.matrix,
            Format::Mfma => {
                let busy = opcode.block_product().map_or(1, |shape| shape.passes(self).into()) * timing.vector.issue;
                return Cost { latency: busy, unit: Some((SideUnit::Matrix, busy)), ..timing.vector };
            }
            format if format.is_vector_memory() => return access(Timing::VECTOR_MEMORY),
            format if format.is_scalar_alu() => return timing.scalar,
            _ if has(Type::F64) => timing.double,
            _ if info.roles.contains(Roles::TRANSCENDENTAL) => timing.transcendental,
            _ if info.roles.contains(Roles::WHOLE_PRODUCT) => timing.product,
            _ if has(Type::I64) => timing.wide,
            _ => timing.vector,
        };
        if self.wave_size() <= timing.lanes {
            return narrow;
        }
        let unit = narrow.unit.map(|(unit, busy)| (unit, 2 * busy));
        Cost { issue: 2 * narrow.issue, latency: narrow.latency + narrow.issue, unit }
    }
}
