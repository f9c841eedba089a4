//! The rule compiler: from records of class `Rule` to decision trees.

mod checker;
mod compute;
mod machine;
mod meaning;
mod step;
mod term;
mod types;

pub use checker::widths_agree;
pub use machine::{Input, Machine, Signature, Slot};
pub use meaning::meaning;
pub use step::{Fact, MOST_ARGUMENTS, MOST_STEPS, Step, TypeSource};
pub use types::{Kind, Shape, TypeSet, ValueType};

type Checked<T> = Result<T, crate::Diagnostic>;
