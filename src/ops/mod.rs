//! Value types, the generic operations, and their one evaluator.

mod facts;
mod flags;
mod memory;
mod types;

pub use facts::Facts;
pub use flags::Flags;
pub use memory::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
pub use types::{Kind, Type};
