//! What the modules share.

use std::process::Command;

use wavesel::{Compiler, Options};

pub const SAXPY: &str = include_str!("../../examples/saxpy.ll");

pub fn compiler(change: impl FnOnce(&mut Options)) -> Compiler {
    let mut options = Options::default();
    change(&mut options);
    Compiler::new(options).unwrap()
}

/// What a command prints. It has to succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
