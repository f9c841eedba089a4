//! What the records of operations.td say about each generic operation.

use super::{Expression, Kind, Type};

// `enum Op` with `ALL`, and the tables `OPERATIONS` and `INTRINSICS`.
include!(concat!(env!("OUT_DIR"), "/operations.rs"));

/// A type in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Fixed(Type),
    /// A variable's number within the signature, and its kind unless it takes any.
    Variable(u8, Option<Kind>),
}

/// The fields of an `Operation` record. operations.td describes each.
#[derive(Debug)]
pub struct OpInfo {
    name: &'static str,
    pub result: Slot,
    pub operands: &'static [Slot],
    pub commutative: bool,
    pub lanewise: bool,
    pub variadic: bool,
    pub chained: bool,
    pub has_effects: bool,
    pub convergent: bool,
    pub accesses_memory: bool,
    pub source_of_divergence: bool,
    pub always_uniform: bool,
    pub meaning: Option<Expression>,
}

impl Op {
    pub const COUNT: usize = Self::ALL.len();

    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &OPERATIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// `name` has no type suffixes.
    pub fn from_intrinsic(name: &str) -> Option<Self> {
        INTRINSICS.binary_search_by(|entry| entry.0.cmp(name)).ok().map(|index| INTRINSICS[index].1)
    }
}
