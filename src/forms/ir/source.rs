//! Where the instructions of a module stand in the program that a front end made it from.

use hashbrown::HashMap;

use crate::diagnostic::Location;

/// Neither part has a zero byte, and the name is not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub directory: String,
    pub name: String,
}

/// The line is 0 for code that stands for no one line, and the column where it is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePlace {
    /// Its place in [`SourceLines::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Default)]
pub struct SourceLines {
    pub files: Vec<SourceFile>,
    /// Of each instruction and function that has a `!dbg`.
    pub places: HashMap<Location, SourcePlace>,
}

impl SourceLines {
    #[inline]
    pub fn at(&self, location: Location) -> Option<SourcePlace> {
        self.places.get(&location).copied()
    }
}
