//! Machine code: real instructions on physical registers, as structures, as assembly text and as bytes.
//!
//! The last stages and the emulator share all of it, so the code that is run is the code that is written.

mod assembler;
mod clock;
mod code;
mod codes;
mod decode;
mod encode;
mod image;
mod instruction;
mod legality;
pub mod object;
mod pairs;
pub mod print;
pub mod read;
mod syntax;
#[cfg(test)]
mod tests;

pub use assembler::{Assembled, Assembler, BUGGY_BRANCH_DWORDS};
pub use clock::{Activity, Clock, Cycles};
pub use code::{Code, Label, Listed, Reference, Statement, Usage};
pub use decode::Decoder;
pub use encode::{Encoded, Encoder};
pub use instruction::{Dpp, DppControl, Encoding, Instruction, Operand, Registers, Sdwa, Swizzle, Unused};

/// An error here is its message. The caller knows the place.
pub type Fallible<T = ()> = Result<T, String>;
