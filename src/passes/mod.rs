//! The stages that work on MIR, apart from register allocation.

mod edits;
pub mod expand;
pub mod fixup;
mod flow;
pub mod hazards;
pub mod merge;
pub mod schedule;
pub mod sdwa;
pub mod waitcnt;
pub mod workarounds;
