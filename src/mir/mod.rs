//! Machine IR, in LLVM's vocabulary.

mod function;
mod instruction;

pub use function::{Block, Function, RegisterInfo};
pub use instruction::{Encoding, Instruction, Modifiers, Operand, Operands, Sdwa, Selector, Virtual};
