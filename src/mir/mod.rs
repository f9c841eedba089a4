//! Machine IR, in LLVM's vocabulary.

mod effects;
mod function;
mod instruction;
mod legality;
mod text;
mod verify;

pub use function::{Block, Function, RegisterInfo};
pub use instruction::{Encoding, Instruction, Modifiers, Operand, Operands, Sdwa, Selector, Virtual};
pub use legality::{Bus, Source, illegal_source};
pub use text::{parse, print, print_header, print_instruction};
pub use verify::{Checkpoint, verify};
