//! Value types, the generic operations, and their one evaluator.

mod expression;
mod facts;
mod flags;
mod memory;
mod operation;
mod types;

pub use expression::{Arguments, Expression, Term};
pub use facts::Facts;
pub use flags::Flags;
pub use memory::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
pub use operation::{Op, Slot};
pub use types::{Kind, Type};
