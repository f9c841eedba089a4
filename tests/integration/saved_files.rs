//! Each kind of file gives the same result however an editor has saved it.

use std::fs;
use std::process::Command;

use crate::support::{SAXPY, output_of};

const WAVESEL: &str = env!("CARGO_BIN_EXE_wavesel");

/// `comment` begins a comment in the file's language.
fn variants(clean: &str, comment: Option<&str>) -> Vec<Vec<u8>> {
    // YAML allows no tabs.
    let (code, metadata) = clean.split_at(clean.find(".amdgpu_metadata").unwrap_or(clean.len()));
    let mut variants: Vec<Vec<u8>> = vec![
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', " \n").into(),
        (code.replace("    ", "\t").replace(" void", "\tvoid") + metadata).into(),
        format!("\u{feff}{clean}").into(),
        clean.trim_end().into(),
    ];
    if let Some(comment) = comment {
        variants.push(format!("{comment} größe\r{clean}").into());
        variants.push([comment.as_bytes(), b" Latin-1: gr\xf6\xdfe\n", clean.as_bytes()].concat());
    }
    variants
}

/// The file's path is the last argument.
fn reads_alike(arguments: &str, clean: &str, comment: Option<&str>, expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my file");
    let printed = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let text = output_of(Command::new(WAVESEL).args(arguments.split(' ')).arg(&path));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let reference = printed(clean.as_bytes());
    assert!(reference.contains(expected), "{reference}");
    for (number, variant) in variants(clean, comment).iter().enumerate() {
        assert_eq!(printed(variant), reference, "variant {number}");
    }
}

#[test]
fn ir() {
    reads_alike("--verify", SAXPY, Some(";"), "s_endpgm");
}

#[test]
fn mir() {
    let clean = output_of(Command::new(WAVESEL).args(["examples/saxpy.ll", "--stop-after=fixup"]));
    reads_alike("--run-pass=merge", &clean, Some("#"), "S_ENDPGM");
}

#[test]
fn patterns() {
    let clean = include_str!("../../examples/tutorial/mask.td");
    reads_alike("examples/tutorial/mask.ll --patterns", clean, Some("//"), "v_bfm_b32");
}

#[test]
fn assembly() {
    let clean = output_of(Command::new(WAVESEL).arg("examples/saxpy.ll"));
    reads_alike("run --launch examples/saxpy.json", &clean, Some(";"), "1 of 1 launches passed");
}

#[test]
fn launches() {
    let clean = include_str!("../../examples/saxpy.json");
    reads_alike("run examples/saxpy.ll --launch", clean, None, "1 of 1 launches passed");
}
