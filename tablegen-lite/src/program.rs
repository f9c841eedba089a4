//! Reads files and follows their includes. A file is read once, however often it is included.

use std::collections::HashSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::parse;
use crate::record::Records;
use crate::source::{Sources, Span};
use crate::syntax::Item;

const INCLUDE_LIMIT: usize = 32;
/// The most bytes in one file.
pub const FILE_SIZE_LIMIT: usize = 16 << 20;

/// Gives the text of a file. An included path is relative to the file that includes it.
pub type Loader<'a> = dyn FnMut(&Path) -> io::Result<String> + 'a;

/// Parsed files, ready to be evaluated.
#[derive(Default)]
pub struct Program {
    pub(crate) sources: Sources,
    pub(crate) items: Vec<Item>,
    pub(crate) errors: Vec<Diagnostic>,
    /// The files read so far, and whether each is part of the library.
    seen: HashSet<(PathBuf, bool)>,
    /// The files being read, each with the `include` that named it.
    open: Vec<(PathBuf, Option<Span>)>,
}

impl Program {
    /// Adds a file and those that it includes. Every field of their records is evaluated and checked.
    pub fn add_file(&mut self, path: impl AsRef<Path>, loader: &mut Loader) {
        self.read(path.as_ref(), None, false, loader);
    }

    /// Adds files that are known to be right. Their fields are evaluated only when something asks for them.
    /// Another file may define one of their names again: it then sees its own definition, and the library keeps its own.
    pub fn add_library(&mut self, path: impl AsRef<Path>, loader: &mut Loader) {
        self.read(path.as_ref(), None, true, loader);
    }

    /// Makes the records. Errors are kept until [`Records::finish`], so that later phases can add theirs.
    pub fn evaluate(self) -> Records {
        Records::new(self)
    }

    fn read(&mut self, path: &Path, site: Option<Span>, library: bool, loader: &mut Loader) {
        let path = normalize(path);
        let shown = path.display().to_string();
        let error = |message: String| match site {
            Some(span) => Diagnostic::new(span, message),
            None => Diagnostic::unplaced(message),
        };
        if let Some(first) = self.open.iter().position(|(open, _)| *open == path) {
            let steps = self.open[first + 1..].iter().filter_map(|(_, site)| *site);
            let error = error(format!("cyclic include: `{shown}` includes itself"));
            return self.errors.push(steps.fold(error, |error, step| error.label(step, "through this include")));
        }
        if self.open.len() == INCLUDE_LIMIT {
            return self.errors.push(error(format!("includes nest deeper than the limit of {INCLUDE_LIMIT}")));
        }
        if !self.seen.insert((path.clone(), library)) {
            return;
        }
        let file = match loader(&path) {
            Ok(text) if text.len() <= FILE_SIZE_LIMIT => self.sources.add(shown, text, library),
            Ok(_) => return self.errors.push(error(format!("`{shown}` is over the limit of {FILE_SIZE_LIMIT} bytes"))),
            Err(cause) => return self.errors.push(error(format!("cannot read `{shown}`: {cause}"))),
        };
        self.open.push((path.clone(), site));
        for item in parse::file(file, &self.sources.file(file).text, &mut self.errors) {
            match item {
                Item::Include(name) => self.read(&path.join("..").join(&*name.text), Some(name.span), library, loader),
                item => self.items.push(item),
            }
        }
        self.open.pop();
    }
}

/// Removes `.` and `..` from a path, so that a file has one name.
fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            _ => result.push(component),
        }
    }
    result
}
