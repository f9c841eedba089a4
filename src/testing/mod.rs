//! What only tests use: generators of functions, the IR interpreter, and the examples of rules.

mod property;
pub mod random_mir;
mod rules;
