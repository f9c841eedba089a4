//! A small language that reads like TableGen.
//!
//! ```
//! let text = "class Shape<int sides> { int Sides = sides; int Corners = Sides; } def Square : Shape<4>;";
//! let mut program = tablegen_lite::Program::default();
//! program.add_file("shapes.td", &mut |_| Ok(text.to_owned()));
//! let records = program.evaluate();
//! assert_eq!(records.get("Square").unwrap().int("Corners"), 4);
//! assert!(records.finish().is_ok());
//! ```
//!
//! The phases, a file each: `lex`, `parse`, `program` (includes), `classes`, `evaluate`, and `record` (queries).

mod classes;
mod diagnostic;
mod evaluate;
mod hint;
mod lex;
mod namespace;
mod parse;
mod program;
mod record;
pub mod rules;
mod source;
mod syntax;
mod value;

pub use diagnostic::{Diagnostic, Report, closest};
pub use program::{FILE_SIZE_LIMIT, Loader, Program};
pub use record::{Field, Record, Records};
pub use source::{Place, Sources, Span};
pub use value::{Argument, Dag, RecordId, Value};

/// `1 operand`, `2 operands`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
