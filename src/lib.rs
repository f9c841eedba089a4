//! An instruction selector for AMD GPUs.

mod analysis;
mod asm;
mod builder;
mod cfg;
mod combine;
mod compiler;
mod dag;
mod diagnostic;
pub mod emulator;
pub mod inspect;
mod ir;
mod legalize;
mod matcher;
mod mir;
mod ops;
mod output;
mod passes;
pub mod patterns;
mod pipeline;
mod prepare;
#[cfg(test)]
mod property;
mod prove;
mod regalloc;
mod rewrite;
mod select;
mod target;

pub use compiler::{Compiler, Options};
pub use output::{Diagnostic, Fault, Output, Position, Remark, Statistics};
pub use pipeline::Stage;
