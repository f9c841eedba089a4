//! Facts about a function that several stages need.

pub mod alias;
pub mod intrinsics;
pub mod liveness;
pub mod regions;
pub mod uniformity;

pub use intrinsics::IntrinsicTraits;
