//! IR compiles or is refused, and no stage leaves what its verifier rejects.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wavesel::{Compiler, Stage, inspect};

fuzz_target!(|input: &[u8]| {
    let mut options = wavesel_fuzz::options(input);
    options.triple = input.len().is_multiple_of(3).then(|| "amdgcn-amd-amdhsa".into());
    if input.len().is_multiple_of(5) {
        options.stop_after = Stage::Fixup;
    }
    let compiler = Compiler::new(options).unwrap();
    for error in compiler.compile("input.ll", input).errors {
        assert!(!error.help.as_ref().is_some_and(|help| help.ends_with("left this")), "{error}");
    }
    match input.len() % 32 {
        0 => drop(inspect::page(&compiler, "input.ll", input)),
        1 => drop(inspect::explain(&compiler, "input.ll", input).map(|explanation| explanation.to_string())),
        _ => {}
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavesel_fuzz::mutate(data, size, max_size, seed)
});
