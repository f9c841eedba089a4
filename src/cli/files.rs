//! Reading inputs and writing results. `-` stands for standard input or output.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use walkdir::WalkDir;

use crate::cli::Failure;

const SIZE_LIMIT: u64 = 256 << 20;

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Result<Input, Failure> {
    let (name, bytes) = if is_standard(path) {
        ("<stdin>".to_owned(), read_within_limit(io::stdin().lock(), 0))
    } else {
        (path.display().to_string(), File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len())))
    };
    let bytes = bytes.map_err(|error| Failure::Input(format!("error: cannot read {name}: {error}")))?;
    Ok(Input { name, bytes })
}

/// `size` is as much as is known in advance.
fn read_within_limit(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size <= SIZE_LIMIT {
        let mut bytes = Vec::with_capacity(size as usize);
        if source.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)? as u64 <= SIZE_LIMIT {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("its size is past the limit of {} MiB", SIZE_LIMIT >> 20)))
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

/// A bar on standard error, if that is a terminal. It leaves no trace.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(files: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} files, {eta} left  {wide_msg}");
        Self(
            ProgressBar::new(files as u64)
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn begin(&self, path: &Path) {
        if !self.0.is_hidden() {
            self.0.set_message(path.display().to_string().escape_debug().to_string());
            self.0.inc(1);
        }
    }
}

/// A reader that has closed the pipe has seen all that it wants.
pub fn write(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    let bytes = contents.as_ref();
    let written = if is_standard(path) {
        let mut out = io::stdout().lock();
        out.write_all(bytes).and_then(|()| out.flush())
    } else {
        replace(path, bytes)
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("error: cannot write {}: {error}", path.display())))
        }
        _ => Ok(()),
    }
}

/// Writes beside a file and renames, so that a write that fails leaves it as it was. A link to it stays a link.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe has nothing to lose, and neither has a link that leads nowhere.
    if existing.as_ref().map_or(path.is_symlink(), |existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let path = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let mut new = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        // Renaming would also replace a file that may not be written.
        File::options().append(true).open(&path)?;
        new.as_file().set_permissions(existing.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.persist(path)?;
    Ok(())
}

/// Refuses an output that would replace one of the inputs.
pub fn keep_apart<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let real = |path: &Path| (!is_standard(path) && path.is_file()).then(|| fs::canonicalize(path).ok()).flatten();
    if real(output).is_some_and(|output| inputs.into_iter().any(|input| real(input).as_ref() == Some(&output))) {
        return Err(Failure::Call(format!("error: {} is an input; give -o another name", output.display())));
    }
    Ok(())
}

pub fn print(text: &str) -> Result<(), Failure> {
    write(Path::new("-"), text)
}

/// A line on standard error. If that is closed there is nowhere to say so.
pub fn report(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reports each, and fails if there is one.
pub fn report_errors(errors: &[crate::Diagnostic]) -> Result<(), Failure> {
    errors.iter().for_each(report);
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have no keys but strings") + "\n"
}
