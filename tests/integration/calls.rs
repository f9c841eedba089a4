//! Two files that call each other compute the same, whichever compiler made each, as assembly and as objects.

use std::process::Command;

use wavesel::FileType;
use wavesel::emulator::{File, Launch, Program};

use crate::support::compiler;

const GPUS: [&str; 6] = ["gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
const SOURCES: [&str; 2] = ["tests/calls/callers.ll", "tests/calls/callees.ll"];
const FILE_TYPES: [FileType; 2] = [FileType::Assembly, FileType::Object];

fn ours(source: &str, gpu: &str, file_type: FileType) -> Vec<u8> {
    let compiler =
        compiler(|options| (options.gpu, options.verify, options.file_type) = (Some(gpu.into()), true, file_type));
    let output = compiler.compile(source, std::fs::read_to_string(source).unwrap());
    assert_eq!(output.errors, [], "{gpu}");
    [output.text.into_bytes(), output.object].concat()
}

fn llc(source: &str, gpu: &str, file_type: FileType) -> Vec<u8> {
    let file_type = if file_type == FileType::Object { "obj" } else { "asm" };
    // A kernel gives a function of another file no AGPRs where those would come out of its VGPRs.
    let flags = [source, "-amdgpu-spill-vgpr-to-agpr=0", "-mcpu", gpu, "-filetype", file_type, "-o", "-"];
    Command::new("llc-22").args(flags).output().unwrap().stdout
}

fn link<'a>(files: &'a [Vec<u8>]) -> Result<Program<'a>, wavesel::emulator::Error> {
    let file = |bytes: &'a Vec<u8>| match bytes.starts_with(b"\x7fELF") {
        true => File::Object(bytes),
        false => File::Assembly(std::str::from_utf8(bytes).unwrap()),
    };
    Program::link(&SOURCES.into_iter().cycle().zip(files.iter().map(file)).collect::<Vec<_>>(), None, "")
}

fn launch() -> Launch {
    let results = |id: i32| {
        let [extended, indirect] = if id % 2 == 1 { [id - 3, 2 * id] } else { [-3, -id] };
        [extended, 4 * id + 5, 2 * id, id, id / 4 * 8 + id % 4, 7 * id + 1, id * (id + 1) / 2, indirect]
    };
    let (zeros, expected): (_, Vec<_>) = ([0; 64], (0..8).flat_map(results).collect());
    let text = format!(
        r#"[{{"kernel": "main", "grid": [8], "block": [4], "args": [{{"type": "i32", "buffer": {zeros:?}}}],
              "expect": [{{"arg": 0, "buffer": {expected:?}}}]}}]"#
    );
    Launch::read_all(&text).unwrap().remove(0)
}

type Compile = fn(&str, &str, FileType) -> Vec<u8>;

fn agree(compilers: [Compile; 2], gpus: &[&str]) {
    for gpu in gpus {
        for file_types in FILE_TYPES.into_iter().flat_map(|first| FILE_TYPES.map(|second| [first, second])) {
            let files = [0, 1].map(|side| compilers[side](SOURCES[side], gpu, file_types[side]));
            let launch = launch();
            let outcome = link(&files).and_then(|program| program.run(&launch));
            let outcome = outcome.unwrap_or_else(|error| panic!("{gpu}, {file_types:?}: {error}"));
            assert_eq!(outcome.mismatches(), [""; 0], "{gpu}, {file_types:?}");
        }
    }
}

#[test]
fn ours_calls_ours() {
    agree([ours, ours], &GPUS);
}

#[test]
#[ignore = "needs llc-22"]
fn ours_and_llcs_call_each_other() {
    // On gfx8, a callee from llc looks for the apertures at a null pointer.
    agree([ours, llc], &GPUS[1..]);
    agree([llc, ours], &GPUS);
}

#[test]
fn a_missing_or_doubled_function_is_named() {
    for file_type in FILE_TYPES {
        let [callers, callees] = SOURCES.map(|source| ours(source, "gfx900", file_type));
        for files in [vec![callers.clone()], vec![callers, callees.clone(), callees]] {
            let error = link(&files).and_then(|program| program.run(&launch()).map(drop)).unwrap_err();
            assert!(error.to_string().contains("extended"), "{error}");
        }
    }
}
