//! LLVM's tools judge the assembly: it assembles, each function has the size that its comment gives, and it links.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::output_of;

const GPUS: [&str; 6] = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1030"];
const TRIPLE: &str = "amdgcn-amd-amdhsa";

/// Compiles and assembles a file, to `out.s` and `out.o` in the folder.
fn assemble(input: &str, triple: &str, gpu: &str, folder: &Path) -> (String, PathBuf) {
    let input = Path::new(env!("CARGO_MANIFEST_DIR")).join(input);
    let (listing, object) = (folder.join("out.s"), folder.join("out.o"));
    let text =
        output_of(Command::new(env!("CARGO_BIN_EXE_wavesel")).args(["--mtriple", triple, "--mcpu", gpu]).arg(input));
    fs::write(&listing, &text).unwrap();
    let flags = [&format!("-triple={triple}"), &format!("-mcpu={gpu}"), "-filetype=obj", "-o"];
    output_of(Command::new("llvm-mc-22").args(flags).arg(&object).arg(listing));
    (text, object)
}

#[test]
#[ignore = "needs llvm-mc-22 and llvm-nm-22"]
fn code_bytes_are_those_of_the_object_file() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [
        ("examples/saxpy.ll", TRIPLE),
        ("tests/golden/assembly/variables.ll", TRIPLE),
        ("tests/golden/assembly/branches.ll", "amdgcn--"),
        ("tests/golden/assembly/systems.ll", "amdgcn-amd-amdpal"),
        ("tests/golden/merge/narrow.ll", "amdgcn-mesa-mesa3d"),
    ];
    for ((input, triple), gpu) in inputs.into_iter().flat_map(|input| GPUS.map(|gpu| (input, gpu))) {
        let (text, object) = assemble(input, triple, gpu, folder.path());
        let stated = text.lines().filter_map(|line| line.strip_prefix("; codeLenInByte = "));
        let mut stated: Vec<u32> = stated.map(|bytes| bytes.parse().unwrap()).collect();
        let symbols =
            output_of(Command::new("llvm-nm-22").args(["--print-size", "--radix=d", "--defined-only"]).arg(object));
        let functions = symbols.lines().filter_map(|line| line.split_once(" T ")?.0.split_once(' '));
        let mut encoded: Vec<u32> = functions.map(|(_, bytes)| bytes.parse().unwrap()).collect();
        stated.sort_unstable();
        encoded.sort_unstable();
        assert!(!stated.is_empty());
        assert_eq!(stated, encoded, "{input} on {gpu}");
    }
}

#[test]
#[ignore = "needs llvm-mc-22, ld.lld-22 and llvm-readelf-22"]
fn a_kernel_links_into_a_code_object() {
    let folder = tempfile::tempdir().unwrap();
    for gpu in GPUS {
        let (_, object) = assemble("tests/golden/assembly/variables.ll", TRIPLE, gpu, folder.path());
        let linked = folder.path().join("out.hsaco");
        output_of(Command::new("ld.lld-22").args(["-shared", "-o"]).arg(&linked).arg(object));
        let contents = output_of(Command::new("llvm-readelf-22").args(["--dyn-symbols", "--notes"]).arg(linked));
        let is_descriptor = |line: &str| line.contains(" 64 OBJECT ") && line.ends_with("é; 1.kd");
        assert!(contents.lines().any(is_descriptor) && contents.contains("amdhsa.kernels"), "{contents}");
    }
}
