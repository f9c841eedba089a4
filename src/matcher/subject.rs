//! What the matcher asks about the graph that it matches.

use tablegen_lite::rules::ValueType;

use crate::diagnostic::Location;
use crate::ops::{Facts, Flags, Op, Type};
use crate::target::{Feature, Features};

// `enum Predicate`, `enum Hook`, and the table `FLAGS`.
include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

/// The flag of the nth record of class `Flag`.
pub(super) fn flag(number: u16) -> Flags {
    FLAGS[usize::from(number)]
}

/// The graph that rules are matched against.
pub trait Subject {
    type Node: Copy + Eq + Default;
    /// Whether patterns are matched against the graph, rather than rewrites.
    const SELECTS: bool = false;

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

// The tests of a decision tree. Features, flags and predicates come as their numbers.

#[inline]
pub(super) fn type_key<S: Subject>(subject: &S, node: S::Node) -> u32 {
    ValueType::from(subject.type_of(node)).key()
}

#[inline]
pub(super) fn is_integer<S: Subject>(subject: &S, node: S::Node, value: i64) -> bool {
    subject.constant(node).is_some_and(|bits| bits == subject.type_of(node).integer_literal(value))
}

pub(super) fn is_float<S: Subject>(subject: &S, node: S::Node, literal: u64) -> bool {
    subject.constant(node).is_some_and(|bits| bits == subject.type_of(node).float_literal(literal))
}

#[inline]
pub(super) fn has_feature<S: Subject>(subject: &S, feature: u16) -> bool {
    subject.features().contains(Feature::ALL[usize::from(feature)])
}

#[inline]
pub(super) fn has_flag<S: Subject>(subject: &S, node: S::Node, number: u16) -> bool {
    subject.flags(node).contains(flag(number))
}

#[inline(always)]
pub(super) fn satisfies<S: Subject>(subject: &S, node: S::Node, predicate: u16) -> bool {
    subject.holds(Predicate::ALL[usize::from(predicate)], node)
}
