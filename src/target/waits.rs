//! The counters of outstanding memory operations, and the immediate of `s_waitcnt` that bounds them.

use super::features::Feature;
use super::selection::Target;

/// How many operations may still be outstanding on each counter after an `s_waitcnt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waits {
    /// vmcnt.
    pub vector: u8,
    /// expcnt.
    pub export: u8,
    /// lgkmcnt: LDS, GDS, scalar loads and messages.
    pub scalar: u8,
}

impl Waits {
    /// A count that asks for no wait.
    pub const ANY: u8 = u8::MAX;
    pub const NONE: Self = Self { vector: Self::ANY, export: Self::ANY, scalar: Self::ANY };
    pub const ALL: Self = Self { vector: 0, export: 0, scalar: 0 };

    /// Each field filled with ones, which the hardware reads as no wait.
    pub fn limits(target: Target) -> Self {
        Self {
            vector: if target.has(Feature::Gfx9Plus) { 63 } else { 15 },
            export: 7,
            scalar: if target.has(Feature::Gfx10Plus) { 63 } else { 15 },
        }
    }

    pub fn encode(self, target: Target) -> i32 {
        let limits = Self::limits(target);
        let field = |count: u8, limit: u8| i32::from(count.min(limit));
        let vector = field(self.vector, limits.vector);
        vector & 15
            | field(self.export, limits.export) << 4
            | field(self.scalar, limits.scalar) << 8
            | vector >> 4 << 14
    }

    pub fn decode(immediate: i32, target: Target) -> Self {
        let limits = Self::limits(target);
        let field = |bits: i32, limit: u8| if bits as u8 & limit == limit { Self::ANY } else { bits as u8 & limit };
        Self {
            vector: field(immediate & 15 | immediate >> 14 << 4, limits.vector),
            export: field(immediate >> 4, limits.export),
            scalar: field(immediate >> 8, limits.scalar),
        }
    }
}
