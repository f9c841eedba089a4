//! Makes the function smaller or cheaper, without changing what it needs.

pub mod allocas;
pub mod dead_code;
pub mod halves;
pub mod selects;
pub mod simplify;
pub mod sink;
pub mod spaces;
