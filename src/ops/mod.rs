//! Value types, the generic operations, and their one evaluator.

mod evaluate;
mod expression;
mod facts;
mod flags;
mod memory;
mod operation;
mod types;

pub use evaluate::small_floats::Minifloat;
pub use evaluate::{FloatMode, evaluate, evaluate_fixed, evaluate_words, float_from_f64, float_to_f64};
pub use expression::{Arguments, Expression, Term};
pub use facts::Facts;
pub use flags::Flags;
pub use memory::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};
pub use operation::{Op, Slot};
pub use types::{Kind, Type};
