//! The stages that work on MIR, apart from register allocation.

mod edits;
mod flow;
pub mod hazards;
pub mod waitcnt;
