//! Gives loops one entry and few exits, and moves work out of them.

pub mod canonical;
mod copies;
pub mod counted;
pub mod exits;
pub mod hoist;
pub mod rotate;
pub mod slots;
pub mod unroll;
