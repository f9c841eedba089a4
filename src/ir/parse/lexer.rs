//! Cuts IR text into tokens. A token is a span of the text, so the lexer allocates nothing and cannot fail.

use std::borrow::Cow;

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
    /// Without sigil, quotes or colon; escapes are left as they are. A mark may have none.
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
const SAFE_DIGITS: usize = 19;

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

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, start: Location) -> Self {
        Self { text, position: start.0 as usize }
    }

    fn byte(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn name_end(&self, mut position: usize) -> usize {
        while self.text.as_bytes().get(position).is_some_and(|&byte| IN_NAME[usize::from(byte)]) {
            position += 1;
        }
        position
    }

    /// The position after the next `byte`, or the end of the text.
    fn after(&self, byte: u8, start: usize) -> usize {
        memchr::memchr(byte, &self.text.as_bytes()[start..]).map_or(self.text.len(), |at| start + at + 1)
    }

    /// The commonest tokens are made without a call, so that this function needs no stack frame.
    pub fn next(&mut self) -> Token<'a> {
        let mut start = self.position;
        let mut first = self.byte(start);
        while first == b' ' || first == b'\n' {
            start += 1;
            first = self.byte(start);
        }
        if first.is_ascii_lowercase() || first == b'%' {
            let end = self.name_end(start + 1);
            let (kind, text_start) = if first == b'%' { (Kind::Local, start + 1) } else { (Kind::Word, start) };
            if end > text_start && self.byte(end) != b':' {
                return self.token(kind, start, text_start, end);
            }
        } else if matches!(first, b',' | b'=' | b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'*') {
            self.position = start + 1;
            return Token { kind: Kind::Mark(first), location: Location(start as u32), text: "", quoted: false };
        }
        self.any_token(start)
    }

    #[inline(never)]
    fn any_token(&mut self, mut start: usize) -> Token<'a> {
        let first = loop {
            match self.byte(start) {
                b' ' | b'\n' | b'\t' | b'\r' | 0x0c => start += 1,
                b';' => start = self.after(b'\n', start),
                b'/' if self.byte(start + 1) == b'*' => match self.text[start + 2..].find("*/") {
                    Some(length) => start += length + 4,
                    None => break b'/',
                },
                first => break first,
            }
        };
        match first {
            b'%' => self.name(Kind::Local, start),
            b'@' => self.name(Kind::Global, start),
            b'#' => self.name(Kind::Hash, start),
            b'!' if IN_NAME[usize::from(self.byte(start + 1))] => self.name(Kind::Metadata, start),
            b'$' if self.byte(self.name_end(start)) != b':' => self.name(Kind::Comdat, start),
            b'"' => self.string(Kind::String, start, start),
            _ if IN_NAME[usize::from(first)] || first == b'+' => self.word(first, start),
            _ if start >= self.text.len() => self.token(Kind::End, start, start, start),
            _ => self.token(Kind::Mark(first), start, start, start + 1),
        }
    }

    #[inline(always)]
    fn token(&mut self, kind: Kind, start: usize, text_start: usize, end: usize) -> Token<'a> {
        self.position = end;
        Token { kind, location: Location(start as u32), text: &self.text[text_start..end], quoted: false }
    }

    #[inline(always)]
    fn name(&mut self, kind: Kind, start: usize) -> Token<'a> {
        match self.name_end(start + 1) {
            end if end > start + 1 => self.token(kind, start, start + 1, end),
            end if self.byte(end) == b'"' => self.string(kind, start, end),
            end => self.token(Kind::Mark(self.byte(start)), start, start, end),
        }
    }

    fn string(&mut self, kind: Kind, start: usize, quote: usize) -> Token<'a> {
        let Some(length) = memchr::memchr(b'"', &self.text.as_bytes()[quote + 1..]) else {
            return self.token(Kind::Mark(b'"'), start, quote, quote + 1);
        };
        let mut token = Token { quoted: true, ..self.token(kind, start, quote + 1, quote + 1 + length) };
        self.position += 1;
        if kind == Kind::String && self.byte(self.position) == b':' {
            self.position += 1;
            token.kind = Kind::Label;
        }
        token
    }

    #[inline(always)]
    fn word(&mut self, first: u8, start: usize) -> Token<'a> {
        let mut end = self.name_end(start + 1);
        if self.byte(end) == b':' {
            let token = self.token(Kind::Label, start, start, end);
            self.position += 1;
            return token;
        }
        if !matches!(first, b'0'..=b'9' | b'-' | b'+') {
            return self.token(Kind::Word, start, start, end);
        }
        let digits = &self.text.as_bytes()[start + usize::from(first == b'-')..end];
        if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) {
            return self.token(Kind::Integer, start, start, end);
        }
        if self.byte(end) == b'+' && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P') {
            end = self.name_end(end + 1);
        }
        self.token(Kind::Number, start, start, end)
    }

    /// Whether the next token is metadata. The usual cases need no token to be made.
    pub fn metadata_follows(&self) -> bool {
        match (self.byte(self.position), self.byte(self.position + 1)) {
            (b' ', b'!') => true,
            (b' ', b'a'..=b'z' | b'[') => false,
            _ => self.clone().next().kind == Kind::Metadata,
        }
    }

    /// Having read `open`, moves past the bracket that matches it without making tokens. False if there is none.
    pub fn skip_group(&mut self, open: u8, close: u8) -> bool {
        let bytes = self.text.as_bytes();
        let mut depth = 1;
        while let Some(length) = memchr::memchr3(close, b'"', b';', &bytes[self.position..]) {
            let found = self.position + length;
            depth += memchr::memchr_iter(open, &bytes[self.position..found]).count();
            self.position = match bytes[found] {
                b'"' => self.after(b'"', found + 1),
                b';' => self.after(b'\n', found),
                _ => {
                    depth -= 1;
                    found + 1
                }
            };
            if depth == 0 {
                return true;
            }
        }
        false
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
    if memchr::memchr2(b'\\', b'\r', text.as_bytes()).is_some() {
        String::from_utf8_lossy(&unescape(text)).into_owned().into()
    } else {
        text.into()
    }
}
