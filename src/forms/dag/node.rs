//! Nodes, and tables with an entry for each.

use std::fmt;
use std::ops::{Index, IndexMut};

use slotmap::Key;

use super::Dag;
use crate::cfg::BlockId;
use crate::diagnostic::Location;
use crate::ops::{Facts, Flags, MemoryAccess, Op, Type};
use crate::target::RuleId;

slotmap::new_key_type! {
    pub struct NodeId;
}

impl NodeId {
    /// The node's place in [`Dag::order`]: slots are filled from 1, and only the last is ever freed.
    pub fn index(self) -> usize {
        (self.data().as_ffi() as u32 as usize).wrapping_sub(1)
    }

    pub fn is_some(self) -> bool {
        !self.is_null()
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "t{}", self.index())
    }
}

/// All that says what a node computes, apart from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    /// A constant's bits, an access's description, and so on, as the operation's record says.
    pub payload: u64,
    /// The value is per-lane whatever its operands are.
    pub divergent: bool,
}

impl Shape {
    pub fn new(op: Op, ty: Type) -> Self {
        Self { op, ty, flags: Flags::empty(), payload: 0, divergent: false }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub fn with_payload(self, payload: u64) -> Self {
        Self { payload, ..self }
    }

    pub fn with_access(self, access: MemoryAccess) -> Self {
        self.with_payload(access.to_bits())
    }

    pub fn with_divergence(self, divergent: bool) -> Self {
        Self { divergent, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub payload: u64,
    pub divergent: bool,
    /// The node is kept although nothing uses its value.
    pub has_effects: bool,
    /// The last effect before a chained node, and else null.
    pub chain: NodeId,
    /// The entry block, for a constant.
    pub block: BlockId,
    pub location: Location,
    pub rule: RuleId,
    pub facts: Facts,
    pub first_operand: u32,
    pub operand_count: u16,
}

impl Node {
    /// The shape with which a later stage makes the node again. Divergence that operands cause is left to be found anew.
    pub fn shape(&self) -> Shape {
        let divergent = self.divergent && self.operand_count == 0;
        Shape { op: self.op, ty: self.ty, flags: self.flags, payload: self.payload, divergent }
    }

    /// Whether the node could as well be computed elsewhere.
    pub fn is_movable(&self) -> bool {
        !self.chain.is_some() && !self.op.info().convergent
    }

    /// The description of a memory operation's access.
    pub fn access(&self) -> MemoryAccess {
        MemoryAccess::from_bits(self.payload)
    }
}

/// A value for each node of one graph.
#[derive(Clone, Debug)]
pub struct NodeTable<T>(Vec<T>);

impl<T: Clone + Default> NodeTable<T> {
    pub fn new(dag: &Dag) -> Self {
        Self(vec![T::default(); dag.order().len()])
    }
}

impl<T> Index<NodeId> for NodeTable<T> {
    type Output = T;

    fn index(&self, node: NodeId) -> &T {
        &self.0[node.index()]
    }
}

impl<T> IndexMut<NodeId> for NodeTable<T> {
    fn index_mut(&mut self, node: NodeId) -> &mut T {
        &mut self.0[node.index()]
    }
}
