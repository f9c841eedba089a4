//! The one rule engine. It walks the decision trees that tablegen-lite makes, built in or loaded at run time.

use crate::ops::{Flags, Op, Type};
use crate::target::{Features, Opcode};

/// Identifies a rule, built in or loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub u16);

impl RuleId {
    /// Marks what no rule made.
    pub const NONE: Self = Self(u16::MAX);
}

/// Which rules are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// `Rewrite` and `Combine`.
    Combine,
    /// `Rewrite`, then `Expand`.
    Legalize,
    /// `Pat`.
    Select,
}

/// What is known about the low 64 bits of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub zero: u64,
    pub one: u64,
    /// How many of the leading bits equal the sign, itself included.
    pub sign_bits: u8,
}

/// The graph that rules are matched against.
pub trait Subject {
    type Node: Copy + Eq + Default;

    fn features(&self) -> Features;
    fn operation(&self, node: Self::Node) -> Op;
    fn type_of(&self, node: Self::Node) -> Type;
    /// Chains are not counted.
    fn operand(&self, node: Self::Node, index: usize) -> Self::Node;
    fn constant(&self, node: Self::Node) -> Option<u64>;
    fn flags(&self, node: Self::Node) -> Flags;
    fn facts(&self, node: Self::Node) -> Facts;
    /// Whether a rule may match the operation of `node`, which lies below the root.
    fn may_fold(&self, node: Self::Node) -> bool;
    /// Asked for the predicates that are not flags.
    fn holds(&self, predicate: Predicate, node: Self::Node) -> bool;
    /// Fills in one value for each of the hook's results, or declines.
    fn hook(&mut self, hook: Hook, node: Self::Node, results: &mut [Self::Node]) -> bool;
}

/// The most variables and typed places that one rule binds.
pub const MOST_BINDINGS: usize = 16;

pub struct Match<Node> {
    pub rule: RuleId,
    pub bindings: [Node; MOST_BINDINGS],
}

/// The type of a value that a rule creates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeSource {
    Fixed(Type),
    /// The type of the matched root.
    Root,
    /// The type of a binding.
    Binding(u8),
}

/// Earlier steps, by position in the rule's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments {
    pub steps: [u8; 10],
    pub count: u8,
}

impl Arguments {
    pub fn as_slice(&self) -> &[u8] {
        &self.steps[..usize::from(self.count)]
    }
}

/// One value of a rule's result. Steps come operands first and left to right; the last one is the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Binding(u8),
    /// An integer literal, sign-extended: truncated to the type, and repeated in each lane.
    Integer(i64, TypeSource),
    /// A float literal, as the bits of an f64: rounded to the type, and repeated in each lane.
    Float(u64, TypeSource),
    /// The width of the first type, as a constant of the second.
    Width(TypeSource, TypeSource),
    Operation { op: Op, ty: TypeSource, flags: Flags, inherit: bool, arguments: Arguments },
    /// The arguments are the instruction's sources, then its implicit inputs. Trailing immediates may be left out.
    Instruction { opcode: Opcode, clamp: bool, arguments: Arguments },
    Second(u8),
    Scc(u8),
    Exec,
}
