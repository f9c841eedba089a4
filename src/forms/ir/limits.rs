//! The limits on the input. Each is far above what compilers emit, and keeps time, memory and stack depth bounded.

use std::fmt::Display;

use crate::diagnostic::{Error, Location};

pub const FILE_BYTES: u64 = 256 << 20;
/// Of types within types, and of constants within constants.
pub const NESTING: u64 = 128;
pub const INTEGER_BITS: u64 = 4096;
pub const VECTOR_LANES: u64 = 4096;
/// A product takes code that is quadratic in this, for each lane.
pub const LANE_BITS: u64 = 256;
pub const ADDRESS_SPACE: u64 = u16::MAX as u64;
/// Sums and roundings of sizes up to this one cannot overflow.
pub const TYPE_BYTES: u64 = 1 << 48;
/// Of a value that instructions work on, as opposed to a variable in memory.
pub const VALUE_BYTES: u64 = 64 << 10;
pub const ALLOCA_BYTES: u64 = 1 << 30;
/// Of all initializers that are not plainly zero, together.
pub const INITIALIZER_BYTES: u64 = 256 << 20;
/// The values, phi operands and other entries that `prepare` may make of any function, and how many more for each
/// value that the function has or inlines, up to a ceiling.
pub const GROWTH: u64 = 1_000_000;
pub const GROWTH_PER_VALUE: u64 = 16;
pub const GROWTH_CEILING: u64 = 8_000_000;
/// Of one function's DAG. An argument on an edge counts as a node, and a block as several.
pub const DAG_NODES: u64 = 2_000_000;
/// The operands, lanes and fields that one stage handles while it makes a DAG, whether or not they end up in it.
pub const DAG_STEPS: u64 = 32_000_000;
/// In all functions of a file together.
pub const INLINED_VALUES: u64 = 16_000_000;
/// The text of all functions of a file together.
pub const OUTPUT_BYTES: u64 = 512 << 20;

/// Passes `amount` through if it is within the limit.
#[inline]
pub fn check(amount: u64, limit: u64, what: impl Display, location: Location) -> Result<u64, Error> {
    if amount <= limit { Ok(amount) } else { Err(exceeded(limit, what, location)) }
}

#[cold]
pub fn exceeded(limit: u64, what: impl Display, location: Location) -> Error {
    Error::new(location, format!("{what} is past the limit of {limit}"))
}
