//! What each instruction computes, in generic operations.

use super::Opcode;
use crate::ops::Expression;

// The table `MEANINGS`.
include!(concat!(env!("OUT_DIR"), "/meanings.rs"));

/// The sources of each expression are the instruction's sources, then its implicit inputs (SCC, VCC, M0), then
/// the old exec in a scalar instruction that writes it.
#[derive(Debug)]
pub struct Meanings {
    pub first: Option<Expression>,
    pub second: Option<Expression>,
    pub scc: Option<Expression>,
    pub exec: Option<Expression>,
    /// The first result when the clamp bit is set. Without it, a float result is saturated.
    pub clamped: Option<Expression>,
}

impl Opcode {
    #[inline]
    pub fn meanings(self) -> &'static Meanings {
        &MEANINGS[self as usize]
    }
}
