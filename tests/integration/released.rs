//! What users stored with a release, or wrote against it, still works.

use wavesel::emulator::{Launch, Program};
use wavesel::{Compiler, Options, Stage};

use crate::support::{SAXPY, compiler};

#[test]
fn a_file_of_patterns_still_loads_and_fires() {
    let mut options = Options::default();
    options.patterns.push("mask.td".into());
    let read = |_: &_| Ok(include_str!("../released/7265518/mask.td").to_owned());
    let input = include_str!("../../examples/tutorial/mask.ll");
    let with = Compiler::with_pattern_reader(options, read).unwrap().compile("mask.ll", input);
    assert!(with.text.contains("v_bfm_b32"), "{}", with.text);
}

/// The instructions of a MIR file.
fn bodies(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("    ")).collect()
}

#[test]
fn mir_still_comes_back_from_the_pass_that_left_it() {
    for (stage, text) in [
        (Stage::Merge, include_str!("../released/7265518/after-merge.mir")),
        (Stage::Hazards, include_str!("../released/7265518/after-hazards.mir")),
    ] {
        let output = compiler(|options| options.run_pass = Some(stage)).compile("stored.mir", text);
        assert_eq!(output.errors, []);
        assert_eq!(bodies(&output.text), bodies(text));
    }
}

#[test]
fn a_launch_file_still_runs() {
    let launches = Launch::read_all(include_str!("../released/7265518/saxpy.json")).unwrap();
    let assembly =
        compiler(|options| options.triple = Some("amdgcn-amd-amdhsa".into())).compile("saxpy.ll", SAXPY).text;
    let outcome = Program::read(&assembly, None, "").unwrap().run(&launches[0]).unwrap();
    assert!(outcome.mismatches().is_empty() && outcome.to_string().starts_with("ok "), "{outcome}");
}

#[test]
fn stages_keep_their_numbers_and_compare_in_the_order_in_which_they_run() {
    let released = Stage::all().filter(|&stage| !matches!(stage, Stage::Lanes | Stage::Hints | Stage::Layout));
    assert_eq!(released.map(|stage| stage as usize).collect::<Vec<_>>(), Vec::from_iter(0..16));
    assert!(Stage::all().is_sorted() && Stage::Hazards < Stage::Layout && Stage::Layout < Stage::Print);
}
