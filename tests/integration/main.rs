//! Tests of the public API, a module a subject.

mod round_trip;
mod assembly;
mod merging;
