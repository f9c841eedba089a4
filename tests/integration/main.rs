//! Tests of the public API, a module a subject.

mod assembly;
mod command_line;
mod emulator;
mod inspect;
mod library;
mod merging;
mod patterns;
mod round_trip;
