//! What the rule compiler needs to know about an instruction. The caller reads it from its own records.

use super::types::ValueType;
use crate::Record;

/// What an operand or a result holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Any value that takes as many registers as this type.
    Register(ValueType),
    /// A register of any size.
    Any,
    /// A bit for each lane: an `i1`, or an integer of the wave's size.
    Mask,
    Immediate,
    /// The condition bit that another instruction leaves.
    Scc,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub slot: Slot,
    /// Whether a pattern may leave it out, with all that follow it.
    pub optional: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub results: Vec<Slot>,
    pub inputs: Vec<Input>,
    pub has_clamp: bool,
    pub writes_scc: bool,
    /// Whether it computes one value for all lanes, and so needs operands on which all lanes agree.
    pub scalar: bool,
    /// Whether it touches memory or control flow, and so may only replace an operation that has its place in a chain.
    pub chained: bool,
    /// Whether only the compiler may make it.
    pub reserved: bool,
}

pub trait Machine {
    /// `instruction` is a record of class `Instruction`.
    fn signature(&self, instruction: Record) -> Signature;
}

impl<F: Fn(Record) -> Signature> Machine for F {
    fn signature(&self, instruction: Record) -> Signature {
        self(instruction)
    }
}
