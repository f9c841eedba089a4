//! Makes divergent control flow explicit.

pub mod layout;
pub mod repair;
pub mod sharing;
pub mod structurize;
pub mod verify;
