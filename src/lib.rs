//! An instruction selector for AMD GPUs.

mod analysis;
mod cfg;
mod diagnostic;
mod ir;
mod matcher;
mod mir;
mod ops;
mod prepare;
mod target;
