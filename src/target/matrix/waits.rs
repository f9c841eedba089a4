//! The wait states that a product in blocks is owed. No counter covers its result.

use super::{BlockShape, Element};
use crate::target::{Feature, Target};

/// What comes after the product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProductWait {
    /// The vector unit uses the result, other than as an addend.
    Result,
    /// A memory instruction does.
    InMemory,
    /// A product adds to just the result, or to registers that overlap it.
    SameAddend,
    OverlappingAddend,
    /// The addend is overwritten.
    Overwrite,
}

impl ProductWait {
    /// No product is owed more.
    pub const LONGEST: u8 = 20;
}

impl BlockShape {
    /// How many times it goes through the matrix unit. Where that depends on the formats, the most.
    pub fn passes(self, target: Target) -> u8 {
        let is_doubled = target.has(Feature::Cdna3Plus)
            && self.blocks == 1
            && !matches!(self.factors[0], Element::F32 | Element::Chosen);
        match self.size {
            4 => 2,
            size => size as u8 / if is_doubled { 4 } else { 2 },
        }
    }

    pub fn wait_states(self, wait: ProductWait, target: Target) -> u8 {
        use ProductWait::*;
        let (passes, is_newest) = (self.passes(target), target.has(Feature::Cdna4));
        let is_single = target.has(Feature::Cdna3Plus) && self.factors[0] == Element::F32;
        let [result, overlapping] = match (self.sum, self.size) {
            (Element::F64, 4) => [6, 4],
            (Element::F64, _) if is_newest => [19, 17],
            (Element::F64, _) => [11, 9],
            _ if target.has(Feature::Cdna1) => [passes + 2, 2],
            _ if is_single => [passes + 2, passes],
            _ if is_newest => [passes + 3 + u8::from(passes > 2), passes + 2],
            _ => [passes + 3, passes + 1],
        };
        match (wait, self.sum, self.size) {
            (InMemory, Element::F64, 4) => 9,
            (InMemory, Element::F64, _) => result.max(18),
            (Result | InMemory, ..) => result,
            (OverlappingAddend, ..) | (SameAddend, Element::F64, 4) => overlapping,
            (SameAddend, _, 4) if target.has(Feature::Cdna3Plus) => 2,
            (SameAddend, ..) => 0,
            (Overwrite, ..) => passes - 1,
        }
    }
}
