//! An instruction selector for AMD GPUs.

mod analysis;
mod asm;
mod cfg;
mod builder;
mod combine;
mod compiler;
mod dag;
mod legalize;
mod output;
mod pipeline;
mod rewrite;
mod select;
mod diagnostic;
pub mod emulator;
mod ir;
mod matcher;
mod mir;
mod ops;
mod passes;
mod prepare;
#[cfg(test)]
mod property;
mod prove;
mod regalloc;
mod target;

pub use compiler::{Compiler, Options};
pub use output::{Diagnostic, Fault, Output, Position, Remark, Statistics};
pub use pipeline::Stage;
