//! Golden tests: each `.ll`, `.mir` or `.s` file under tests/golden holds lines `; RUN: FLAGS` (`# RUN:` in MIR), and the
//! `.out` file beside it holds what the command line prints for them. `UPDATE_EXPECT=1` writes those files anew.
//!
//! The file's name is added to the flags, unless they place it with `%s`. A file that says `KEEP: remarks KIND` keeps
//! only errors and the remarks of that kind, so better code does not change it. One that says `KEEP: rule names` drops
//! the places of built-in rules.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use expect_test::expect_file;
use libtest_mimic::{Arguments, Trial};

fn inputs(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            inputs(&path, found);
        } else if path.extension().is_some_and(|extension| ["ll", "mir", "s"].iter().any(|known| extension == *known)) {
            found.push(path);
        }
    }
}

/// Leaves out what only describes a function to LLVM or to a loader, unless the file says `KEEP: all`.
fn code_only(text: &str) -> String {
    const SECTIONS: [(&str, &str); 4] = [
        ("--- |", "..."),
        ("tracksRegLiveness:", "body:"),
        (".amdhsa_kernel", ".end_amdhsa_kernel"),
        (".amdgpu_metadata", ".end_amdgpu_metadata"),
    ];
    const DIRECTIVES: [&str; 9] =
        [".section", ".text", ".globl", ".p2align", ".type", ".size", ".Lfunc_end", ".protected", ".amdgcn_target"];
    let (mut kept, mut end, mut in_config) = (String::new(), None, false);
    for line in text.lines() {
        let start = line.trim_start();
        in_config = start.contains(".AMDGPU.config") || in_config && start.starts_with(".long");
        if let Some(marker) = end {
            end = end.filter(|_| !start.starts_with(marker));
        } else if let Some(&(_, marker)) = SECTIONS.iter().find(|(opening, _)| start.starts_with(opening)) {
            end = Some(marker);
        } else if !in_config && !DIRECTIVES.iter().any(|directive| start.starts_with(directive)) {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

fn remarks_only<'a>(errors: &'a str, kind: &str) -> impl Iterator<Item = &'a str> {
    let tag = format!(" [{kind}]: ");
    errors.split_inclusive('\n').filter(move |line| !line.starts_with("remark: ") || line.contains(&tag))
}

fn without_rule_place(line: &str) -> &str {
    line.split_once("  src/target/rules/").map_or(line, |(start, _)| start)
}

fn transcript(path: &Path) -> String {
    let source = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let name = path.file_name().unwrap().to_str().unwrap();
    let runs = source.lines().filter_map(|line| line.strip_prefix("; RUN:").or_else(|| line.strip_prefix("# RUN:")));
    let mut text = String::new();
    for flags in runs {
        let mut words: Vec<String> = flags.split_whitespace().map(|word| word.replace("%s", name)).collect();
        if !flags.contains("%s") {
            words.push(name.to_owned());
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesel"));
        let output = command.args(&words).current_dir(path.parent().unwrap()).env_remove("RUST_LOG").output().unwrap();
        let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(matches!(output.status.code(), Some(0..=2)), "wavesel {} crashed:\n{errors}", words.join(" "));
        text += &format!("$ wavesel {}\n", words.join(" "));
        match source.lines().find_map(|line| line.split_once("KEEP: remarks ")) {
            Some((_, kind)) => text.extend(remarks_only(&errors, kind.trim())),
            None if source.contains("KEEP: rule names") => {
                text.extend(printed.lines().chain(errors.lines()).flat_map(|line| [without_rule_place(line), "\n"]));
            }
            None if source.contains("KEEP: all") => text.extend([printed, errors]),
            None => text.extend([code_only(&printed).into(), errors]),
        }
        if !output.status.success() {
            text += &format!("[exit status {}]\n", output.status.code().unwrap());
        }
        text.push('\n');
    }
    assert!(!text.is_empty(), "{} has no RUN line", path.display());
    text
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let mut paths = Vec::new();
    inputs(&root, &mut paths);
    paths.sort();
    let trial = |path: PathBuf| {
        Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || {
            expect_file![path.with_extension("out")].assert_eq(&transcript(&path));
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), paths.into_iter().map(trial).collect()).exit_code()
}
