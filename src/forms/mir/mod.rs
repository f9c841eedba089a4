//! Machine IR, in LLVM's vocabulary.

pub mod alias;
pub mod dataflow;
pub mod edits;
mod effects;
mod function;
mod indexed;
mod instruction;
mod legality;
pub mod liveness;
pub mod shapes;
mod text;
mod verify;

pub use function::{Block, Function, RegisterInfo};
pub use instruction::{Encoding, Instruction, Lanes, Modifiers, Operand, Operands, Sdwa, Selector, Virtual};
pub use legality::{Bus, Source, illegal_source, is_plainly_legal};
pub use text::{Parsed, parse, print, print_header, print_instruction, push_decimal, push_small};
pub use verify::{Checkpoint, field_range, verify};
