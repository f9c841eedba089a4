//! Tests of the public API, a module a subject.

mod assembly;
mod inspect;
mod emulator;
mod merging;
mod patterns;
mod round_trip;
