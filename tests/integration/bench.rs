//! `wavesel bench`: what it counts and how it sums, whatever the times are.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;

const TWO: &str = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, %x\n  ret i32 %y\n}\n";

/// In a folder with `a.ll`, `more/b.ll` and `bad.txt`.
fn bench(arguments: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("more")).unwrap();
    for (name, text) in [("a.ll", TWO), ("more/b.ll", TWO), ("bad.txt", "define")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    Command::new(env!("CARGO_BIN_EXE_wavesel")).arg("bench").args(arguments).current_dir(&folder).output().unwrap()
}

fn figures(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

fn names(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn it_sums_the_files_and_the_stages_that_run() {
    let report = figures(&bench(&[".", "--rounds=3", "--json", "--stop-after=build"]));
    assert_eq!([&report["files"], &report["ir_instructions"], &report["rounds"]], [2, 4, 3]);
    assert_eq!(names(&report["stages"])[..3], ["parse", "prepare", "build"]);
    assert!(!names(&report["stages"]).contains(&"select"));
    assert_eq!(names(&report["slowest"]).len(), 2);
    let total = |figure: &str, which: &str| report["total"][figure][which].as_f64().unwrap();
    assert!(["least", "median", "most"].map(|which| total("seconds", which)).is_sorted());
    assert!((total("instructions_a_second", "most") * total("seconds", "least") - 4.0).abs() < 1e-6);
}

#[test]
fn a_baseline_has_its_own_flags() {
    let report = figures(&bench(&["a.ll", "--json", "-filetype=obj", "--against", "--disable schedule"]));
    let schedule = report["stages"].as_array().unwrap().iter().find(|row| row["name"] == "schedule").unwrap();
    assert_eq!(schedule["baseline_seconds"]["most"], 0.0);
    let table = String::from_utf8(bench(&["a.ll", "--against", "--disable schedule"]).stdout).unwrap();
    assert!(table.starts_with("1 file, 2 IR instructions, 5 rounds\n") && table.contains("baseline ms"), "{table}");
}

#[test]
fn a_refused_file_is_reported_once_and_left_out() {
    let output = bench(&["bad.txt", "a.ll", "--json"]);
    assert_eq!((output.status.code(), &figures(&output)["files"]), (Some(1), &1.into()));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("error:").count(), 1);
}

#[test]
fn a_bad_call_names_its_cause() {
    for (arguments, cause) in [
        (["a.ll", "-", "--json"], "standard input"),
        (["a.ll", "--beside=./no-llc", "--mcpu=gfx900"], "does not run"),
        (["a.ll", "--json", "--rounds=0"], "--rounds"),
    ] {
        let output = bench(&arguments);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_is_timed_beside() {
    assert_eq!(
        figures(&bench(&[".", "--rounds=1", "--json", "--mcpu=gfx900", "--beside=llc-22"]))["beside"]["files"],
        2
    );
}
