//! Loaded patterns and the `patterns` subcommands, through the command line. `UPDATE_EXPECT=1` rewrites the `.out` files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect_file;
use wavesel::patterns::{self, Domain, Finding, Prover, Status};
use wavesel::{Compiler, Options};

fn folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The exit status, and all that is printed.
fn wavesel(directory: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
    let output =
        command.args(arguments.split_whitespace()).current_dir(directory).env_remove("RUST_LOG").output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Of a built-in file only the labels are kept, since its lines move. They also set the width of the margin.
fn without_builtin_lines(text: &str) -> String {
    let (mut kept, mut in_builtin) = (String::new(), false);
    for line in text.lines() {
        let is_header = line.contains("--> ") || line.contains("::: ");
        in_builtin = if is_header { line.contains(" src/") } else { in_builtin && line.contains(" |") };
        match line.split_once(" |") {
            _ if in_builtin && is_header => kept += "  ::: a built-in file\n",
            Some((margin, label)) if in_builtin && margin.trim().is_empty() => {
                kept += &format!("{}\n", format!("   | {}", label.trim_start_matches([' ', '-'])).trim_end())
            }
            Some(_) if in_builtin => {}
            Some((margin, rest)) => kept += &format!("{:>2} |{rest}\n", margin.trim()),
            None => kept += &format!("{}\n", line.trim_start()),
        }
    }
    kept
}

#[test]
fn files_that_must_fail_give_their_messages() {
    let directory = folder("tests/must-fail");
    for path in fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "td") {
            let (status, text) =
                wavesel(&directory, &format!("input.ll --patterns {}", path.file_name().unwrap().display()));
            assert_eq!(status, 1, "{}", path.display());
            expect_file![path.with_extension("out")].assert_eq(&without_builtin_lines(&text));
        }
    }
}

#[test]
fn check_gives_each_kind_of_verdict() {
    let directory = folder("tests/golden/patterns");
    let (status, text) = wavesel(&directory, "patterns check verdicts.td --no-proofs");
    assert_eq!(status, 1);
    expect_file![directory.join("verdicts.out")].assert_eq(&text);
}

#[test]
fn strict_checking_refuses_an_unchecked_rule() {
    let status = |flags: &str| {
        wavesel(&folder("tests/golden/patterns"), &format!("patterns check verdicts.td --no-proofs {flags}")).0
    };
    assert_eq!(["--rule Nap", "--rule Nap --strict", "--rule Hooked --strict"].map(status), [0, 1, 0]);
}

#[test]
fn list_filters_by_operation_instruction_and_gpu() {
    let list = |flags: &str| {
        wavesel(&folder("tests/golden/patterns"), &format!("patterns list --patterns rules.td {flags}")).1
    };
    assert!(list("--instruction v_xor3_b32").starts_with(
        "ThreeWay (rules.td:5)\n    Pat (i32 (xor (xor $x, $y), $z)) -> (V_XOR3_B32 $x, $y, $z) with Gfx10Plus\n"
    ));
    assert_eq!(list("--instruction V_XOR3_B32 --mcpu gfx900"), "0 rules\n");
    let shifts = list("--operation shl");
    assert!(shifts.starts_with("rules.td:6 (rules.td:6)\n") && !shifts.contains("ThreeWay"));
    assert!(list("--operation lhsr").contains("did you mean `lshr`?"));
    assert!(list("--operation srl").contains("write `lshr`"));
}

#[test]
fn coverage_counts_what_fires_and_names_what_does_not() {
    let (status, text) = wavesel(&folder("tests/golden/patterns"), "patterns coverage . --patterns rules.td");
    let count =
        |rule: &str| text.lines().find(|line| line.contains(rule)).and_then(|line| line.split_whitespace().next());
    assert_eq!((status, count(" Field (rules.td:1)"), count(" ThreeWay (rules.td:5)")), (0, Some("1"), Some("never")));
}

#[test]
fn a_disabled_rule_leaves_its_node_to_the_next() {
    let selects_field = |flags: &str| {
        wavesel(&folder("tests/golden/patterns"), &format!("explain.ll --function fires --stop-after select {flags}"))
            .1
            .contains("V_BFE_U32")
    };
    assert!(selects_field(""));
    assert!(!selects_field("--disable VariableField"));
    assert!(selects_field("--disable VariableField --patterns rules.td"));
}

#[test]
fn a_loaded_rule_may_take_the_name_of_a_builtin_one() {
    let run = |arguments: &str| wavesel(&folder("tests/golden/patterns"), &format!("{arguments} --patterns names.td"));
    let listed = |flags: &str| {
        let (status, text) = run(&format!("patterns list --operation add {flags}"));
        assert_eq!(status, 0, "{text}");
        ["AddZero (names.td:", "builtin:AddZero (src/"].map(|name| text.lines().any(|line| line.starts_with(name)))
    };
    assert_eq!(listed(""), [true, true]);
    assert_eq!(listed("--disable AddZero"), [false, true]);
    assert_eq!(listed("--disable builtin:AddZero"), [true, false]);
}

/// Runs the commands of the tutorial's blocks that open with `fence`. What it shows of each output must appear in order.
fn follow_tutorial(fence: &str) {
    let (tutorial, directory) = (fs::read_to_string(folder("docs/tutorial.md")).unwrap(), folder("examples/tutorial"));
    let blocks = tutorial.split(fence).skip(1).map(|rest| rest.split("```").next().unwrap());
    let commands: Vec<_> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(!commands.is_empty());
    for (command, shown) in commands.iter().map(|text| text.split_once('\n').unwrap()) {
        let output = match command.split_once(' ').unwrap() {
            ("cat", file) => fs::read_to_string(directory.join(file)).unwrap(),
            ("wavesel", arguments) => wavesel(&directory, arguments).1,
            _ => panic!("the tutorial runs `{command}`"),
        };
        let mut printed = output.lines().map(str::trim);
        for line in shown.lines().map(str::trim).filter(|&line| line != "...") {
            assert!(
                printed.any(|printed| line
                    .strip_suffix("...")
                    .map_or(printed == line, |start| printed.starts_with(start))),
                "`{command}` does not print\n{line}\nbut\n{output}"
            );
        }
    }
}

#[test]
fn the_tutorial_shows_what_its_commands_print() {
    follow_tutorial("```console\n");
}

#[test]
#[ignore = "needs z3"]
fn the_tutorial_shows_what_z3_proves() {
    follow_tutorial("```console z3\n");
}

fn check_builtin_rules(prover: Prover) -> Vec<Finding> {
    let findings = patterns::check(&Compiler::new(Options::default()).unwrap(), &[], prover).unwrap();
    let wrong: Vec<_> = findings.iter().filter(|finding| finding.status == Status::Wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    findings
}

/// The share of the rules of these domains that have at least this status.
fn share(findings: &[Finding], domains: &[Domain], status: Status) -> f64 {
    let statuses: Vec<_> =
        findings.iter().filter(|finding| domains.contains(&finding.domain)).map(|finding| finding.status).collect();
    statuses.iter().filter(|&&found| found <= status).count() as f64 / statuses.len() as f64
}

/// `UPDATE_EXPECT=1` rewrites the list. z3 finds an input for some conditions that testing does not meet, so it is used.
#[test]
#[ignore = "needs z3"]
fn the_builtin_rules_are_checked_but_for_those_that_are_listed() {
    let findings = check_builtin_rules(Prover::Z3);
    let unchecked = findings.iter().filter(|finding| finding.status == Status::Unchecked);
    let mut lines: Vec<_> = unchecked.map(|finding| format!("{}: {}\n", finding.rule, finding.reason)).collect();
    lines.sort();
    let checked = share(&findings, &[Domain::Integer, Domain::Float, Domain::Effect], Status::Tested);
    // The prover knows one lane.
    let in_one_lane: Vec<_> = findings.iter().filter(|it| !it.reason.contains("on other lanes")).cloned().collect();
    let proved = share(&in_one_lane, &[Domain::Integer], Status::Proved);
    println!(
        "of {} rules, {checked:.4} are proved or tested; of those on integers in one lane, {proved:.4} are proved",
        findings.len()
    );
    expect_file![folder("tests/rules/unchecked.txt")].assert_eq(&lines.concat());
    assert!(checked >= 0.97 && proved >= 0.9);
}

#[test]
fn a_rule_across_lanes_is_tried_with_lanes_off_and_in_both_sizes_of_wave() {
    let (_, text) = wavesel(&folder("tests/golden/rdna"), "patterns check wrong-rules.td --no-proofs");
    assert_eq!(text.lines().filter(|line| line.starts_with("wrong ")).count(), 2, "{text}");
}
