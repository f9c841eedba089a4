//! Facts about a function that several stages need.

pub mod address;
pub mod alias;
pub mod demand;
pub mod float_facts;
pub mod intrinsics;
pub mod known_bits;
pub mod liveness;
pub mod regions;
pub mod uniformity;

pub use intrinsics::IntrinsicTraits;
