//! MIR as text, in the syntax of LLVM 22.
//!
//! `layout` and `names` state how LLVM spells operands and registers; the printer and the parser both follow them.
//! What LLVM has no syntax for stands in a comment at the end of the line.

mod header;
mod image;
mod layout;
mod names;
mod numbers;
mod parse;
mod print;
mod stub;
#[cfg(test)]
mod tests;

pub use header::print;
pub use numbers::{push_decimal, push_small};
pub use parse::{Parsed, parse};
pub use print::print_instruction;
pub use stub::print_header;
