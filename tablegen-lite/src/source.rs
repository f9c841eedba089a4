//! The texts that were read, and places in them.

use std::cell::OnceCell;
use std::fmt;

use crate::namespace::Side;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) file: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The file's position among [`Sources::paths`], the start and the end.
    pub fn bounds(self) -> (u32, u32, u32) {
        (self.file, self.start, self.end)
    }

    /// From the start of `self` to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub(crate) fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

/// A file and a line, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub path: &'a str,
    pub line: u32,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)
    }
}

pub(crate) struct File {
    pub path: String,
    pub text: String,
    /// Whether the file is part of the library, which is known to be right.
    pub library: bool,
    line_ends: OnceCell<Vec<usize>>,
}

/// Every file of a program.
#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    pub(crate) fn add(&mut self, path: String, mut text: String, library: bool) -> u32 {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        self.files.push(File { path, text, library, line_ends: OnceCell::new() });
        self.files.len() as u32 - 1
    }

    pub(crate) fn file(&self, index: u32) -> &File {
        &self.files[index as usize]
    }

    /// The paths of the files, in the order in which they were read.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.start as usize..span.end as usize]
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        let file = self.file(span.file);
        let ends = file.line_ends.get_or_init(|| file.text.match_indices('\n').map(|(offset, _)| offset).collect());
        Place { path: &file.path, line: ends.partition_point(|&end| end < span.start as usize) as u32 + 1 }
    }

    /// In characters, from 1.
    pub(crate) fn column(&self, span: Span) -> usize {
        let before = &self.file(span.file).text[..span.start as usize];
        before.chars().rev().take_while(|&letter| letter != '\n').count() + 1
    }

    pub fn in_library(&self, span: Span) -> bool {
        self.file(span.file).library
    }

    /// The side of each file.
    pub(crate) fn sides(&self) -> Vec<Side> {
        self.files.iter().map(|file| if file.library { Side::Library } else { Side::User }).collect()
    }
}
