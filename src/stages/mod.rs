//! A folder or a file for each row of the stage table. The stages share forms and `rewrite`, and never call each other.

pub mod build;
pub mod combine;
pub mod expand;
pub mod fixup;
pub mod hazards;
pub mod hints;
pub mod lanes;
pub mod layout;
pub mod legalize;
pub mod merge;
pub mod prepare;
pub mod print;
pub mod regalloc;
pub mod rewrite;
pub mod schedule;
pub mod sdwa;
pub mod select;
pub mod waitcnt;
pub mod workarounds;
