//! An instruction selector for AMD GPUs.

mod analysis;
mod asm;
mod cfg;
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
