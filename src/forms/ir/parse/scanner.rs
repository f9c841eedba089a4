//! Moves over IR text. The scanner stands at the start of a token, and compares the bytes there with what the grammar
//! expects. So the usual spellings are read without a [`Token`] being made, which is left to the [`Lexer`].

use super::lexer::{Kind, Lexer, SAFE_DIGITS, Token, is_in_name};
use crate::diagnostic::Location;

/// The name of a value or a block.
#[derive(Clone, Copy)]
pub enum Name<'a> {
    Number(u64),
    Text(&'a str),
}

impl<'a> From<Token<'a>> for Name<'a> {
    fn from(token: Token<'a>) -> Self {
        token.number().map_or(Self::Text(token.text), Self::Number)
    }
}

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    lexer: Lexer<'a>,
    position: usize,
    /// The byte at `position`, or 0 at the end.
    first: u8,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, start: Location) -> Self {
        let mut scanner = Self { lexer: Lexer::new(text), position: 0, first: 0 };
        scanner.skip_any_blanks(start.0 as usize);
        scanner
    }

    pub fn here(&self) -> Location {
        Location(self.position as u32)
    }

    pub fn first(&self) -> u8 {
        self.first
    }

    /// The text from the next token on.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.lexer.bytes()[self.position..]
    }

    /// Moves past so many bytes, and the blanks after them.
    #[inline(always)]
    pub fn skip(&mut self, length: usize) {
        let mut position = self.position + length;
        let mut first = self.lexer.byte(position);
        if first == b' ' {
            position += 1;
            first = self.lexer.byte(position);
        }
        if first <= b' ' || first == b';' || first == b'/' {
            self.skip_blanks(position);
        } else {
            (self.position, self.first) = (position, first);
        }
    }

    /// Moves on by so many bytes, where the caller has seen a token start.
    #[inline(always)]
    pub fn step(&mut self, length: usize) {
        self.position += length;
        self.first = self.lexer.byte(self.position);
    }

    /// The usual blanks are those before the next instruction.
    #[inline(never)]
    fn skip_blanks(&mut self, start: usize) {
        match self.lexer.bytes().get(start..).and_then(<[u8]>::first_chunk) {
            Some(&[b'\n', b' ', b' ', first @ (b'%' | b'a'..=b'z')]) => {
                (self.position, self.first) = (start + 3, first)
            }
            _ => self.skip_any_blanks(start),
        }
    }

    #[inline(never)]
    fn skip_any_blanks(&mut self, start: usize) {
        self.position = self.lexer.blanks_end(start);
        self.first = self.lexer.byte(self.position);
    }

    /// The next token, which is not consumed.
    pub fn token(&self) -> Token<'a> {
        self.lexer.token(self.position).0
    }

    #[inline(never)]
    pub fn next(&mut self) -> Token<'a> {
        let (token, end) = self.lexer.token(self.position);
        self.skip(end - self.position);
        token
    }

    #[inline(always)]
    pub fn at(&self, mark: u8) -> bool {
        self.first == mark && !(mark == b'!' && self.at_metadata())
    }

    #[inline(always)]
    pub fn at_metadata(&self) -> bool {
        self.first == b'!' && is_in_name(self.lexer.byte(self.position + 1))
    }

    /// Whether the next token is a word, a number or the like, which ends `length` bytes on and is no label.
    #[inline(always)]
    fn ends_after(&self, length: usize) -> bool {
        let next = self.lexer.byte(self.position + length);
        next == b' ' || !is_in_name(next) && next != b':'
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.first == word.as_bytes()[0] && self.rest().starts_with(word.as_bytes()) && self.ends_after(word.len())
    }

    /// The next token if it is a word that starts with a small letter, as all keywords do; else the empty string.
    #[inline(always)]
    pub fn word(&self) -> &'a str {
        if !self.first.is_ascii_lowercase() {
            return "";
        }
        let end = self.lexer.name_end(self.position + 1);
        if self.lexer.byte(end) == b':' { "" } else { self.lexer.text(self.position..end) }
    }

    /// Whether one of the usual types comes next. No flag or attribute starts as they do.
    #[inline(always)]
    pub fn at_usual_type(&self) -> bool {
        matches!(self.rest(), [b'i', b'0'..=b'9', ..] | [b'<', ..] | [b'p', b't', b'r', ..] | [b'f', b'l', b'o', ..])
    }

    /// Consumes a decimal number of a few digits, which stands `offset` bytes into the next token and ends it.
    #[inline(always)]
    pub fn short_number(&mut self, offset: usize) -> Option<u64> {
        let (number, length) = leading_number(*self.lexer.bytes().get(self.position + offset..)?.first_chunk()?)?;
        self.ends_after(offset + length).then(|| {
            self.skip(offset + length);
            number
        })
    }

    /// Consumes a decimal integer that fits in 64 bits, with or without a sign.
    #[inline(always)]
    pub fn integer(&mut self) -> Option<u64> {
        let is_negative = self.first == b'-';
        if !is_negative && !self.first.is_ascii_digit() {
            return None;
        }
        let magnitude = self.short_number(is_negative.into()).or_else(|| self.long_number(is_negative.into()))?;
        Some(if is_negative { magnitude.wrapping_neg() } else { magnitude })
    }

    fn long_number(&mut self, offset: usize) -> Option<u64> {
        let digits = self.rest()[offset..].iter().take(SAFE_DIGITS).take_while(|byte| byte.is_ascii_digit());
        let (number, length) =
            digits.fold((0, offset), |(sum, length), byte| (10 * sum + u64::from(byte - b'0'), length + 1));
        (length > offset && self.ends_after(length)).then(|| {
            self.skip(length);
            number
        })
    }

    /// Consumes `%name`.
    #[inline(always)]
    pub fn local(&mut self) -> Option<Name<'a>> {
        if self.first != b'%' {
            return None;
        }
        self.short_number(1).map(Name::Number).or_else(|| self.any_local())
    }

    #[inline(never)]
    fn any_local(&mut self) -> Option<Name<'a>> {
        if self.lexer.byte(self.position + 1).is_ascii_alphabetic() {
            return Some(Name::Text(self.name()));
        }
        (self.token().kind == Kind::Local).then(|| self.next().into())
    }

    /// Consumes `name:`.
    pub fn label(&mut self) -> Option<Name<'a>> {
        if self.first == b'%' {
            return None;
        }
        let (token, end) = self.lexer.token(self.position);
        (token.kind == Kind::Label).then(|| {
            self.skip(end - self.position);
            token.into()
        })
    }

    /// Consumes a sigil and the name without quotes that follows it.
    #[inline]
    pub fn name(&mut self) -> &'a str {
        let end = self.lexer.name_end(self.position + 1);
        let name = self.lexer.text(self.position + 1..end);
        self.skip(end - self.position);
        name
    }

    /// Moves past the bracket that matches the next token, without making tokens. False if there is none.
    pub fn skip_group(&mut self, close: u8) -> bool {
        let end = self.lexer.group_end(self.position + 1, self.first, close);
        end.inspect(|end| self.skip(end - self.position)).is_some()
    }
}

/// The value and the length of the one to seven digits that some bytes start with. All are worked on at once, which
/// spares the branch that a loop mispredicts.
#[inline(always)]
fn leading_number(bytes: [u8; 8]) -> Option<(u64, usize)> {
    let each = |byte| u64::from_le_bytes([byte; 8]);
    let digits = u64::from_le_bytes(bytes) ^ each(b'0');
    let above_nine = (digits.wrapping_add(each(0x80 - 10)) | digits) & each(0x80);
    let length = above_nine.trailing_zeros() / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    let pairs = (digits << (64 - 8 * length)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize))
}

#[test]
fn a_leading_number_ends_at_any_other_byte() {
    for length in 0..=8 {
        for other in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
            let mut bytes = *b"90817263";
            bytes[length..].iter_mut().take(1).for_each(|byte| *byte = other);
            let expected = "90817263"[..length].parse().ok().filter(|_| length < 8);
            assert_eq!(leading_number(bytes), expected.map(|number| (number, length)));
        }
    }
}
