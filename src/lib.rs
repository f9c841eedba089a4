//! An instruction selector for AMD GPUs.

mod diagnostic;
