//! What the matcher asks about the graph that it matches.

use crate::diagnostic::Location;
use crate::ops::{Facts, Flags, Op, Type};
use crate::target::Features;

// `enum Predicate`, `enum Hook`, and the table `FLAGS`.
include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

/// The flag of the nth record of class `Flag`.
pub(super) fn flag(number: u16) -> Flags {
    FLAGS[usize::from(number)]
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
    /// The IR instruction that the node came from.
    fn location(&self, node: Self::Node) -> Location;
    /// Whether a rule may match the operation of `node`, which lies below the root.
    fn may_fold(&self, node: Self::Node) -> bool;
    /// Asked for the predicates that are not flags.
    fn holds(&self, predicate: Predicate, node: Self::Node) -> bool;
    /// Fills in one value for each of the hook's results, or declines.
    fn hook(&mut self, hook: Hook, node: Self::Node, results: &mut [Self::Node]) -> bool;
}
