//! Each MIR pass runs or refuses. What it prints goes on to the next.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wavesel::{Compiler, Stage};

fuzz_target!(|input: &[u8]| {
    let mut text = input.to_vec();
    for stage in Stage::all().filter(|stage| stage.is_mir_pass()) {
        let mut options = wavesel_fuzz::options(input);
        options.run_pass = Some(stage);
        let output = Compiler::new(options).unwrap().compile("input.mir", &text);
        match output.errors.first() {
            None => text = output.text.into(),
            Some(error) if error.function.is_none() => break,
            Some(_) => {}
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavesel_fuzz::mutate(data, size, max_size, seed)
});
