//! Control-flow graphs and what is derived from them, for any form: a block is a dense index, and block 0 is the entry.
//!
//! Nothing here recurses, and the tables of a function of a few blocks stay off the heap.

mod dominators;
mod graph;
mod loops;
#[cfg(test)]
mod tests;

use std::fmt;

pub use dominators::Dominators;
pub use graph::{Graph, reverse_postorder};
pub use loops::{LoopId, Loops};

/// The index of a basic block in its function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

impl BlockId {
    pub const ENTRY: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for BlockId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "bb.{}", self.0)
    }
}

/// A table with an entry for each block, edge or loop.
type Table<T> = smallvec::SmallVec<[T; 4]>;

/// The absent entry of a table of indices.
const NONE: u32 = u32::MAX;
