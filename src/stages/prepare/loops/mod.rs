//! Gives loops one entry and few exits, and moves work out of them.

pub mod canonical;
pub mod exits;
pub mod hoist;
pub mod slots;
