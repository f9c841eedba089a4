//! An instruction selector for AMD GPUs.

mod cfg;
mod diagnostic;
mod ir;
mod mir;
mod ops;
mod target;
