//! Cuts IR text into tokens. A token is a span of the text, so the lexer allocates nothing and cannot fail.

use std::borrow::Cow;
use std::ops::Range;

// The vector searches first ask the CPU for its features, which in a virtual machine outlasts lexing a small file.
use memchr::arch::all::memchr::{One, Three, Two};

use crate::diagnostic::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a type.
    Word,
    /// `%name`, `%"name"` or `%7`.
    Local,
    /// `@name`.
    Global,
    /// `$name`.
    Comdat,
    /// `name:`, `"name":` or `7:`.
    Label,
    /// `!name` or `!7`.
    Metadata,
    /// `#7`, or the start of a debug record.
    Hash,
    /// A decimal integer.
    Integer,
    /// Anything else that starts with a digit or a sign.
    Number,
    String,
    /// A character that is a token by itself, or is no token at all.
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub location: Location,
    /// Without sigil, quotes or colon; escapes are left as they are.
    pub text: &'a str,
    pub quoted: bool,
}

impl<'a> Token<'a> {
    /// The number of an unnamed value, block, metadata node or attribute group, or an unsigned integer.
    #[inline]
    pub fn number(&self) -> Option<u64> {
        let digits = self.text.as_bytes();
        if self.quoted || !(1..=SAFE_DIGITS).contains(&digits.len()) {
            return None;
        }
        digits.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| 10 * sum + u64::from(byte - b'0')))
    }

    /// The text with its escapes resolved.
    pub fn unescaped(&self) -> Cow<'a, str> {
        if self.quoted { unescape_text(self.text) } else { self.text.into() }
    }
}

/// Every number of so many digits fits in 64 bits.
pub const SAFE_DIGITS: usize = 19;

/// The bytes that an unquoted name is made of. Other scripts than Latin are let in without quotes too.
const IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'$' | b'.' | b'_' | 128..);
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn is_in_name(byte: u8) -> bool {
    IN_NAME[usize::from(byte)]
}

/// A token, and the position after it.
type Cut<'a> = (Token<'a>, usize);

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text }
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        self.text.as_bytes()
    }

    #[inline(always)]
    pub fn text(self, span: Range<usize>) -> &'a str {
        &self.text[span]
    }

    /// 0 past the end.
    #[inline(always)]
    pub fn byte(self, position: usize) -> u8 {
        self.bytes().get(position).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn name_end(self, mut position: usize) -> usize {
        while let Some(chunk) = self.bytes().get(position..).and_then(<[u8]>::first_chunk::<8>) {
            match chunk.iter().position(|&byte| !is_in_name(byte)) {
                Some(length) => return position + length,
                None => position += chunk.len(),
            }
        }
        while is_in_name(self.byte(position)) {
            position += 1;
        }
        position
    }

    /// The position after the next `byte`, or the end of the text.
    #[inline(never)]
    fn after(self, byte: u8, start: usize) -> usize {
        One::new(byte).find(&self.bytes()[start..]).map_or(self.text.len(), |at| start + at + 1)
    }

    fn after_line(self, start: usize) -> usize {
        Two::new(b'\n', b'\r').find(&self.bytes()[start..]).map_or(self.text.len(), |at| start + at + 1)
    }

    /// Where the white space and the comments from `position` on end.
    #[inline(always)]
    pub fn blanks_end(self, mut position: usize) -> usize {
        loop {
            match self.byte(position) {
                b' ' | b'\n' | b'\t' | b'\r' | 0x0c => {
                    let following = self.bytes()[position + 1..].first_chunk().copied().unwrap_or_default();
                    let others = u64::from_le_bytes(following) ^ u64::from_le_bytes([b' '; 8]);
                    position += 1 + others.trailing_zeros() as usize / 8;
                }
                b';' => position = self.after_line(position),
                b'/' => match self.block_comment_end(position) {
                    Some(end) => position = end,
                    None => return position,
                },
                _ => return position,
            }
        }
    }

    #[cold]
    fn block_comment_end(self, start: usize) -> Option<usize> {
        Some(start + self.text[start..].strip_prefix("/*")?.find("*/")? + 4)
    }

    /// The token that begins at `start`.
    #[inline(never)]
    pub fn token(self, start: usize) -> Cut<'a> {
        match self.byte(start) {
            b'%' => self.name(Kind::Local, start),
            b'@' => self.name(Kind::Global, start),
            b'#' => self.name(Kind::Hash, start),
            b'!' if is_in_name(self.byte(start + 1)) => self.name(Kind::Metadata, start),
            b'$' if self.byte(self.name_end(start)) != b':' => self.name(Kind::Comdat, start),
            b'"' => self.string(Kind::String, start, start),
            first if is_in_name(first) || first == b'+' => self.word(first, start),
            _ if start >= self.text.len() => self.cut(Kind::End, start, start..start),
            first => self.cut(Kind::Mark(first), start, start..start + 1),
        }
    }

    #[inline(always)]
    fn cut(self, kind: Kind, start: usize, text: Range<usize>) -> Cut<'a> {
        (Token { kind, location: Location(start as u32), text: self.text(text.clone()), quoted: false }, text.end)
    }

    fn name(self, kind: Kind, start: usize) -> Cut<'a> {
        match self.name_end(start + 1) {
            end if end > start + 1 => self.cut(kind, start, start + 1..end),
            end if self.byte(end) == b'"' => self.string(kind, start, end),
            end => self.cut(Kind::Mark(self.byte(start)), start, start..end),
        }
    }

    fn string(self, kind: Kind, start: usize, quote: usize) -> Cut<'a> {
        let Some(length) = One::new(b'"').find(&self.bytes()[quote + 1..]) else {
            return self.cut(Kind::Mark(b'"'), start, quote..quote + 1);
        };
        let (token, end) = self.cut(kind, start, quote + 1..quote + 1 + length);
        if kind == Kind::String && self.byte(end + 1) == b':' {
            (Token { kind: Kind::Label, quoted: true, ..token }, end + 2)
        } else {
            (Token { quoted: true, ..token }, end + 1)
        }
    }

    fn word(self, first: u8, start: usize) -> Cut<'a> {
        let mut end = self.name_end(start + 1);
        if self.byte(end) == b':' {
            return (self.cut(Kind::Label, start, start..end).0, end + 1);
        }
        if !matches!(first, b'0'..=b'9' | b'-' | b'+') {
            return self.cut(Kind::Word, start, start..end);
        }
        let digits = &self.bytes()[start + usize::from(first == b'-')..end];
        if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) {
            return self.cut(Kind::Integer, start, start..end);
        }
        if self.byte(end) == b'+' && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P') {
            end = self.name_end(end + 1);
        }
        self.cut(Kind::Number, start, start..end)
    }

    /// The position after the `close` that matches the `open` before `position`, if there is one.
    pub fn group_end(self, mut position: usize, open: u8, close: u8) -> Option<usize> {
        let bytes = self.bytes();
        let mut depth = 1;
        while depth > 0 {
            let found = position + Three::new(open, close, b'"').find(&bytes[position..])?;
            // Comments are many and rarely hold any of the three, so they are looked for backward from a find.
            let before = &bytes[position..found];
            let is_in_comment = Three::new(b'\n', b'\r', b';').rfind(before).is_some_and(|last| before[last] == b';');
            position = match bytes[found] {
                _ if is_in_comment => self.after_line(found),
                b'"' => self.after(b'"', found + 1),
                bracket => {
                    depth += if bracket == open { 1 } else { -1 };
                    found + 1
                }
            };
        }
        Some(position)
    }
}

/// The bytes that a string stands for: `\\` and `\HH` are escapes, and a line break is one byte however it was saved.
pub fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [b'\r', b'\n', ..] => (b'\n', 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// A name or string as text.
pub fn unescape_text(text: &str) -> Cow<'_, str> {
    if Two::new(b'\\', b'\r').find(text.as_bytes()).is_some() {
        String::from_utf8_lossy(&unescape(text)).into_owned().into()
    } else {
        text.into()
    }
}
