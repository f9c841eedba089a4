//! Splits a text into tokens. A token is a kind and a span; the parser reads its text from the source.

use crate::diagnostic::Diagnostic;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Integer,
    Float,
    String,
    /// `$name`
    Variable,
    /// `!name`
    Operator,
    /// `...`
    Ellipsis,
    Punctuation(u8),
    /// Text that the lexer has already reported.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Where the `///` lines before the token start, or the token's own start.
    pub documentation: u32,
}

/// The tokens of `text`. The last is [`Kind::End`].
pub(crate) fn tokens(file: u32, text: &str, errors: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut lexer = Lexer { file, text, offset: 0, errors };
    let mut tokens = Vec::with_capacity(text.len() / 4);
    loop {
        let documentation = lexer.skip_trivia() as u32;
        let start = lexer.offset;
        let kind = lexer.token();
        tokens.push(Token { kind, span: lexer.span_from(start), documentation });
        if kind == Kind::End {
            return tokens;
        }
    }
}

struct Lexer<'a> {
    file: u32,
    text: &'a str,
    offset: usize,
    errors: &'a mut Vec<Diagnostic>,
}

fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Lexer<'_> {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.offset..]
    }

    fn span_from(&self, start: usize) -> Span {
        Span { file: self.file, start: start as u32, end: self.offset as u32 }
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.offset += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn invalid(&mut self, start: usize, message: impl Into<String>) -> Kind {
        self.errors.push(Diagnostic::new(self.span_from(start), message));
        Kind::Invalid
    }

    /// Skips spaces and comments, and returns where the documentation of the next token starts.
    fn skip_trivia(&mut self) -> usize {
        let mut documentation = None;
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            let start = self.offset;
            match self.rest() {
                [b'/', b'/', rest @ ..] => {
                    documentation = if rest.first() == Some(&b'/') { documentation.or(Some(start)) } else { None };
                    self.offset += self.text[start..].find(['\n', '\r']).unwrap_or(self.text.len() - start);
                }
                [b'/', b'*', ..] => {
                    documentation = None;
                    self.offset += 2;
                    let Some(length) = self.text[self.offset..].find("*/") else {
                        self.invalid(start, "this comment has no closing `*/`");
                        self.offset = self.text.len();
                        return self.offset;
                    };
                    self.offset += length + 2;
                }
                _ => return documentation.unwrap_or(start),
            }
        }
    }

    fn token(&mut self) -> Kind {
        let start = self.offset;
        match *self.rest() {
            [] => Kind::End,
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => self.number(),
            [first, ..] if in_name(first) => self.word(Kind::Name),
            [b'$', next, ..] if in_name(next) => self.word(Kind::Variable),
            [b'!', next, ..] if in_name(next) => self.word(Kind::Operator),
            [b'"', ..] => self.string(),
            [b'.', b'.', b'.', ..] => {
                self.offset += 3;
                Kind::Ellipsis
            }
            [first, ..] if b"()[]{}<>,;:=.#?".contains(&first) => {
                self.offset += 1;
                Kind::Punctuation(first)
            }
            _ => {
                let character = self.text[start..].chars().next().unwrap_or_default();
                self.offset += character.len_utf8();
                self.skip_while(|byte| !byte.is_ascii());
                self.invalid(start, format!("unexpected character `{}`", character.escape_debug()))
            }
        }
    }

    fn word(&mut self, kind: Kind) -> Kind {
        self.offset += 1;
        self.skip_while(in_name);
        kind
    }

    /// A number, or a name that starts with a digit.
    fn number(&mut self) -> Kind {
        let start = self.offset;
        self.word(Kind::Integer);
        let digits = self.text[start..self.offset].trim_start_matches('-');
        if digits.starts_with("0x") || digits.starts_with("0b") {
            return Kind::Integer;
        }
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Kind::Name;
        }
        if !matches!(self.rest(), [b'.', b'0'..=b'9', ..]) {
            return Kind::Integer;
        }
        self.word(Kind::Float);
        if matches!(self.text.as_bytes()[self.offset - 1..], [b'e' | b'E', b'+' | b'-', ..]) {
            self.word(Kind::Float);
        }
        Kind::Float
    }

    fn string(&mut self) -> Kind {
        let start = self.offset;
        self.offset += 1;
        loop {
            match self.rest() {
                [] | [b'\r' | b'\n', ..] => return self.invalid(start, "this string has no closing `\"`"),
                [b'\\', b'"' | b'\\', ..] => self.offset += 2,
                [b'"', ..] => {
                    self.offset += 1;
                    return Kind::String;
                }
                _ => self.offset += 1,
            }
        }
    }
}
