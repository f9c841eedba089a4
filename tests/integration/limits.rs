//! Input that is past a limit is refused with that word, and input just within one compiles.

use std::process::Command;

use crate::support::compiler;

fn message(input: &str) -> String {
    compiler(|_| {}).compile("in.ll", input).errors.first().map_or(String::new(), |error| error.message.to_string())
}

fn copy(ty: &str) -> String {
    format!("define void @f(ptr %p, ptr %q) {{\n  %v = load {ty}, ptr %p\n  store {ty} %v, ptr %q\n  ret void\n}}")
}

/// Each function calls the one before it so many times.
fn calls(depth: u32, times: usize) -> String {
    let mut text = "define internal void @f0(ptr %p) {\n  store volatile i32 0, ptr %p\n  ret void\n}\n".to_owned();
    for level in 1..=depth {
        let linkage = if level < depth { "internal" } else { "" };
        let body = format!("  call void @f{}(ptr %p)\n", level - 1).repeat(times);
        text += &format!("define {linkage} void @f{level}(ptr %p) {{\n{body}  ret void\n}}\n");
    }
    text
}

#[test]
fn types() {
    let nested = |depth| format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    for ty in [&nested(100_000), "<1000000 x i8>", "<4097 x i8>", "<128 x i4096>", "i8388607", "i4097", "[65537 x i8]"]
    {
        assert!(message(&copy(ty)).contains("limit"), "{ty:.20}");
    }
    for ty in [&nested(100), "<4096 x i8>", "<2 x i256>", "i4096"] {
        assert_eq!(message(&copy(ty)), "", "{ty:.20}");
    }
}

#[test]
fn inlining() {
    assert!(message(&calls(40, 2)).contains("limit"));
    assert!(message(&calls(1100, 1)).contains("limit"));
    assert_eq!(message(&calls(900, 1)), "");
}

#[test]
fn files() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    for arguments in ["--verify", "--run-pass=merge", "examples/saxpy.ll --patterns", "run examples/saxpy.ll --launch"]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
        let output = command.args(arguments.split(' ')).arg(file.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains("limit"), "{arguments}");
    }
}
