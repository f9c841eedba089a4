//! Reading inputs and writing results. `-` stands for standard input or output.

use std::fmt::Display;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Failure;

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Result<Input, Failure> {
    let (name, bytes) = if is_standard(path) {
        let mut bytes = Vec::new();
        ("<stdin>".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), fs::read(path))
    };
    let bytes = bytes.map_err(|error| Failure::Input(format!("error: cannot read {name}: {error}")))?;
    Ok(Input { name, bytes })
}

/// The paths, with each folder replaced by the `.ll` files below it, in the order of their names.
pub fn find_inputs(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            inputs.push(path.clone());
            continue;
        }
        for entry in WalkDir::new(path).sort_by_file_name() {
            let path = entry.map_err(|error| Failure::Input(format!("error: {error}")))?.into_path();
            inputs.extend(Some(path).filter(|path| path.extension().is_some_and(|it| it == "ll") && path.is_file()));
        }
    }
    Ok(inputs)
}

/// A reader that has closed the pipe has seen all that it wants.
pub fn write(path: &Path, text: &str) -> Result<(), Failure> {
    let written = if is_standard(path) {
        let mut out = io::stdout().lock();
        out.write_all(text.as_bytes()).and_then(|()| out.flush())
    } else {
        fs::write(path, text)
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("error: cannot write {}: {error}", path.display())))
        }
        _ => Ok(()),
    }
}

pub fn print(text: &str) -> Result<(), Failure> {
    write(Path::new("-"), text)
}

/// A line on standard error. If that is closed there is nowhere to say so.
pub fn report(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reports each, and fails if there is one.
pub fn report_errors(errors: &[wavesel::Diagnostic]) -> Result<(), Failure> {
    errors.iter().for_each(report);
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have no keys but strings") + "\n"
}
