//! The flat form of a decision tree.
//!
//! A walk holds nodes of the graph in registers; register 0 is the root. If a test passes, the walk goes on at the next
//! [`Decision`], and otherwise at `otherwise`. Operations, predicates, hooks and features are given by their position
//! among the records of their class.

use super::types::{Shape, ValueType};

/// How many registers a walk needs.
pub const REGISTERS: usize = 32;

/// A range of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run(pub u32, pub u16);

impl Run {
    /// Appends to a table.
    pub fn append<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(rows);
        Self(start as u32, (table.len() - start) as u16)
    }

    /// Finds the rows among the last few of a table, where related rules have left theirs, or appends them.
    pub fn share<T: PartialEq>(table: &mut Vec<T>, rows: Vec<T>) -> Self {
        const SEARCHED: usize = 512;
        match (0..table.len()).rev().take(SEARCHED).find(|&start| table[start..].starts_with(&rows)) {
            Some(start) => Self(start as u32, rows.len() as u16),
            None => Self::append(table, rows),
        }
    }

    /// Finds or appends a piece of text.
    pub fn append_text(table: &mut String, text: &str) -> Self {
        let start = table.rfind(text).unwrap_or_else(|| {
            table.push_str(text);
            table.len() - text.len()
        });
        Self(start as u32, u16::try_from(text.len()).unwrap_or(0))
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.0 as usize + usize::from(self.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// Only loads its register.
    Pass,
    /// Goes to the case for the node's operation.
    Operation(Run),
    /// Goes to the case for the [`ValueType::key`] of the node's type.
    Type(Run),
    Shape(Shape),
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
    /// The node is the one in this register.
    Same(u8),
    SameType(u8),
    Feature(u16, bool),
    Flag(u16),
    Predicate(u16),
    Foldable,
    /// The hook accepts the node, and leaves so many results in the registers from `first`.
    Hook {
        hook: u16,
        first: u8,
        count: u8,
    },
    /// The rule matches if its conditions hold. The run lists where each binding is.
    Accept(u16, Run),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub test: Test,
    /// The node that is tested.
    pub register: u8,
    /// If set, the register is first loaded: with this register's operand of this number.
    pub load: Option<(u8, u8)>,
    pub otherwise: u32,
}

impl Decision {
    /// Where a walk ends without a match.
    pub const REJECT: u32 = u32::MAX;
}

/// A key, and the decision that it leads to. The cases of a test are sorted.
pub type Case = (u32, u32);

/// Where a binding is: in a register, or in an operand of the node there.
pub type Source = (u8, Option<u8>);

impl ValueType {
    #[inline]
    pub fn key(self) -> u32 {
        (self.kind as u32) << 30 | u32::from(self.lanes) << 15 | u32::from(self.bits)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub decisions: Vec<Decision>,
    pub cases: Vec<Case>,
    pub bindings: Vec<Source>,
}
