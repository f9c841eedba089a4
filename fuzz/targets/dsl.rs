//! A `.td` file is evaluated or refused. Its rules are loaded, used and checked.

#![no_main]

use std::io::{self, ErrorKind};
use std::path::Path;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use tablegen_lite::Program;
use wavesel::Compiler;
use wavesel::patterns::{self, Prover};

const INPUT: &str = include_str!("../input.ll");

fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let mut read = |path: &Path| -> io::Result<String> {
        if path == Path::new("input.td") { Ok(text.to_string()) } else { Err(ErrorKind::NotFound.into()) }
    };
    let mut program = Program::default();
    program.add_file("input.td", &mut read);
    // Loading the built-in records takes a thousand times as long, so only rules that parse go on.
    let Err(report) = program.evaluate().finish() else { return };
    let has_rule = ["Pat<", "Rewrite<", "Combine<", "Expand<"].iter().any(|class| text.contains(class));
    if !has_rule || report.to_string().contains("error: expected") {
        return;
    }
    let mut options = wavesel_fuzz::options(input);
    options.patterns = vec!["input.td".into()];
    if let Ok(compiler) = Compiler::with_pattern_reader(options, read) {
        compiler.compile("input.ll", INPUT);
        drop(patterns::check(&compiler, &[], Prover::None));
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavesel_fuzz::mutate(data, size, max_size, seed)
});
