//! Tests of the public API, a module a subject.

mod assembly;
mod clang;
mod command_line;
mod emulator;
mod exits;
mod inspect;
mod layout;
mod library;
mod limits;
mod merging;
mod output_files;
mod patterns;
mod round_trip;
mod saved_files;
mod support;
