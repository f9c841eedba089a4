//! Value types, the generic operations, and their one evaluator.

mod flags;
mod memory;
mod types;

pub use flags::Flags;
pub use memory::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
pub use types::{Kind, Type};
