//! Assembly is read or refused, and each of its first functions runs or fails, as a shader and as a kernel.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wavesel::emulator::{Launch, Program};

const LAUNCHES: &str = r#"[
  {"function": "NAME", "steps": 2000, "args": [BUFFER], "attributes": {"attr0.x": [1, 2, 4]},
   "inputs": {"s0": {"descriptor": 0}, "s4": {"address": 0}, "v0": {"type": "u32", "lanes": [0, 4, 8]}}},
  {"kernel": "NAME", "steps": 2000, "grid": [3], "args": [BUFFER]},
  {"kernel": "NAME", "steps": 2000, "grid": [3], "args": [BUFFER, BUFFER]},
  {"kernel": "NAME", "steps": 2000, "grid": [3], "args": [BUFFER, {"type": "u32", "value": 2}, {"local": 4}]}
]"#;
const BUFFER: &str = r#"{"type": "u32", "buffer": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}"#;

fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let gpu = wavesel_fuzz::options(input).gpu.filter(|_| !text.contains("gfx"));
    let Ok(program) = Program::read(&text, gpu.as_deref(), "") else { return };
    let labels = text.lines().filter_map(|line| Some(line.split_once(':')?.0));
    for name in labels.filter(|label| label.chars().all(|letter| letter.is_alphanumeric() || letter == '_')).take(4) {
        for launch in Launch::read_all(&LAUNCHES.replace("BUFFER", BUFFER).replace("NAME", name)).unwrap_or_default() {
            let outcome =
                if input.len().is_multiple_of(8) { program.trace(&launch, |_| {}) } else { program.run(&launch) };
            drop(outcome.map(|outcome| outcome.to_json()));
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavesel_fuzz::mutate(data, size, max_size, seed)
});
