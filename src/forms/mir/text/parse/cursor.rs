//! A place in a line of MIR.

use crate::diagnostic::{Error, Location, Result};

/// What is left of a line. Reading skips blanks and `/* comments */` first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor<'a> {
    rest: &'a str,
    /// The offset of the line's end in the file.
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn lines(text: &'a str) -> Vec<Self> {
        let body = text.trim_start_matches('\u{feff}');
        let lines = body.lines().flat_map(|line| line.split('\r')).map(str::trim_end);
        lines.map(|rest| Self { rest, end: rest.as_ptr().addr() - text.as_ptr().addr() + rest.len() }).collect()
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn skip(&mut self) {
        self.rest = self.rest.trim_start();
        while let Some((_, after)) = self.rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            self.rest = after.trim_start();
        }
    }

    pub fn location(mut self) -> Location {
        self.skip();
        Location((self.end - self.rest.len()) as u32)
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(self.location(), message)
    }

    /// The place after the next occurrence of `text`.
    pub fn after(self, text: &str) -> Option<Self> {
        self.rest.split_once(text).map(|(_, rest)| Self { rest, ..self })
    }

    pub fn peek(&mut self) -> Option<char> {
        self.skip();
        self.rest.chars().next()
    }

    /// Whether only a comment is left.
    pub fn at_end(&mut self) -> bool {
        matches!(self.peek(), None | Some(';' | '#'))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.skip();
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.error(format!("expected `{text}`"))) }
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.skip();
        let (taken, rest) = self.rest.split_at(self.rest.find(|it| !keep(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Letters, digits, `_` and `-`. Empty if something else is next.
    pub fn word(&mut self) -> &'a str {
        self.take_while(|it| it.is_ascii_alphanumeric() || it == '_' || it == '-')
    }

    /// Takes the next word if `read` makes something of it.
    pub fn word_as<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(ahead.word())?;
        *self = ahead;
        Some(value)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word_as(|found| (found == word).then_some(())).is_some()
    }

    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let place = *self;
        let number = self.word().parse::<i128>().map_err(|_| place.error("expected a number"))?;
        number.try_into().map_err(|_| place.error(format!("{number} is past the limit of this field")))
    }

    /// What stands between double quotes, escapes and all.
    pub fn string(&mut self) -> Result<&'a str> {
        let place = *self;
        self.expect("\"")?;
        let (text, rest) = self.rest.split_once('"').ok_or_else(|| place.error("the string does not end"))?;
        self.rest = rest;
        Ok(text)
    }

    /// A global's name after its sigil, or a string.
    pub fn name(&mut self) -> Result<String> {
        if self.peek() == Some('"') {
            return self.string().map(super::names::unescape);
        }
        Ok(self.take_while(|it| it.is_ascii_alphanumeric() || "-$._".contains(it)).to_owned())
    }
}
