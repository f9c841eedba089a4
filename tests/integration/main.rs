//! Tests of the public API, a module a subject.

mod assembly;
mod bench;
mod calls;
mod clang;
mod command_line;
mod emulator;
mod exits;
mod fast_code;
mod generations;
mod inspect;
mod layout;
mod library;
mod limits;
mod llc_habits;
mod merging;
mod objects;
mod output_files;
mod patterns;
mod questions;
mod released;
mod round_trip;
mod saved_files;
mod source_lines;
mod support;
