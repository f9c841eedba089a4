//! The emulator reads files however they are saved, and never panics on a damaged one.

use wavesel::emulator::{Launch, Program};

const KERNEL: &str = include_str!("../golden/run/launches.s");
const KERNEL_LAUNCHES: &str = include_str!("../golden/run/launches.json");

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let expected = [2.0, 5.0, f32::INFINITY].map(f32::to_le_bytes);
    for line_end in ["\n", "\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', line_end));
        let (assembly, launches) = (saved(KERNEL), Launch::read_all(&saved(KERNEL_LAUNCHES)).unwrap());
        let outcome = Program::read(&assembly, None, "").unwrap().run(&launches[0]).unwrap();
        assert_eq!(outcome.buffer(0), Some(expected.as_flattened()), "with {line_end:?}");
    }
}

#[test]
fn deep_and_circular_expressions_meet_a_limit() {
    let launches = Launch::read_all(r#"[{"function": "f", "inputs": {}}]"#).unwrap();
    for text in [format!("f: s_mov_b32 s0, {}1", "~".repeat(100_000)), "f: s_mov_b32 s0, a\n.set a, a + 1".into()] {
        let error = Program::read(&text, None, "").unwrap().run(&launches[0]).unwrap_err();
        assert!(error.to_string().contains("limit"), "{error}");
    }
}

#[test]
fn damaged_assembly_runs_or_is_refused() {
    let samples = [
        (KERNEL, KERNEL_LAUNCHES),
        (include_str!("../golden/run/instructions.s"), include_str!("../golden/run/instructions.json")),
        (include_str!("../golden/run/formats.s"), include_str!("../golden/run/formats.json")),
        (include_str!("../golden/run/shaders.s"), include_str!("../golden/run/shaders.json")),
    ];
    let odd = ["-1", "0xffffffffffffffff", "4294967295", "v255", "s[104:105]", "exec", "null", "\"", "(", "[", "é", ""];
    let mut random = fastrand::Rng::with_seed(7);
    let (mut ran, mut refused) = (0, 0);
    for (text, launches) in samples {
        let launches = Launch::read_all(launches).unwrap();
        let words: Vec<&str> = text.split_inclusive([' ', '\n', ':', ',']).collect();
        for _ in 0..50 {
            let mut damaged: Vec<String> = words.iter().map(|&word| word.into()).collect();
            for _ in 0..words.len() / 40 {
                let word = &mut damaged[random.usize(..words.len())];
                let other =
                    if random.bool() { odd[random.usize(..odd.len())] } else { words[random.usize(..words.len())] };
                word.replace_range(..word.len() - 1, other.trim_end_matches([' ', '\n', ':', ',']));
            }
            let damaged = damaged.concat();
            let Ok(program) = Program::read(&damaged, None, "") else { continue };
            let failures = launches.iter().filter(|launch| program.run(launch).is_err()).count();
            (ran, refused) = (ran + launches.len() - failures, refused + failures);
        }
    }
    assert!(ran > 80 && refused > 80, "{ran} launches ran, and {refused} were refused");
}
