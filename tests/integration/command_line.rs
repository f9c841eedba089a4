//! The command line as a process: its streams, files and exit status.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use crate::support::SAXPY;

fn wavesel(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

fn printed(arguments: &[&str], input: &str) -> String {
    let output = wavesel(arguments, input.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn many_functions(count: u32) -> String {
    (0..count)
        .map(|n| format!("define i32 @f{n}(i32 %x) {{\n  %y = udiv i32 %x, {}\n  ret i32 %y\n}}\n", n + 1))
        .collect()
}

#[test]
fn a_path_with_spaces_reads_like_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("my kernel.ll"), folder.path().join("my kernel.s"));
    fs::write(&input, SAXPY).unwrap();
    assert_eq!(printed(&[input.to_str().unwrap(), "-o", output.to_str().unwrap()], ""), "");
    let assembly = fs::read_to_string(output).unwrap();
    assert!(assembly.contains("saxpy:"));
    assert_eq!(printed(&[], SAXPY), assembly);
    assert_eq!(printed(&["-", "-o", "-"], SAXPY), assembly);
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let input = many_functions(40);
    let alone = printed(&["--jobs=1"], &input);
    assert_eq!(alone.matches("s_setpc_b64").count(), 40);
    assert_eq!(printed(&["--jobs=7"], &input), alone);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(SAXPY.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bitcode_and_missing_files_are_named() {
    let bitcode = wavesel(&[], b"BC\xc0\xde\x35\x14");
    assert!(String::from_utf8_lossy(&bitcode.stderr).contains("bitcode"));
    let missing = wavesel(&["no such file.ll"], b"");
    assert!(String::from_utf8_lossy(&missing.stderr).starts_with("error: cannot read no such file.ll"));
    assert_eq!([bitcode.status.code(), missing.status.code()], [Some(1); 2]);
}

#[test]
fn times_name_the_stages_that_ran() {
    let output = wavesel(&["-time-passes", "--stop-after=legalize"], SAXPY.as_bytes());
    let report = String::from_utf8(output.stderr).unwrap();
    let stages: Vec<_> = report.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(stages, ["parse", "prepare", "build", "combine", "legalize", "print", "total"]);
}

#[test]
fn the_program_describes_itself() {
    assert_eq!(printed(&["--version"], ""), format!("wavesel {}\n", env!("CARGO_PKG_VERSION")));
    assert!(printed(&["--help"], "").contains("Examples:"));
    assert!(printed(&["completions", "bash"], "").contains("--stop-after"));
}
