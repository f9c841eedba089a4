//! Tests of the public API, a module a subject.

mod assembly;
mod emulator;
mod inspect;
mod merging;
mod patterns;
mod round_trip;
