//! Tests of the public API, a module a subject.

mod assembly;
mod emulator;
mod inspect;
mod command_line;
mod library;
mod merging;
mod patterns;
mod round_trip;
