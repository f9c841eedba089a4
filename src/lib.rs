//! An instruction selector for AMD GPUs.

mod analysis;
mod cfg;
mod diagnostic;
mod ir;
mod mir;
mod ops;
mod prepare;
mod target;
