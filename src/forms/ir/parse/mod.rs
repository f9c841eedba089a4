//! Reads LLVM IR text, by recursive descent.
//!
//! A first pass reads the top level and only notes where function bodies, initializers and metadata nodes are, which
//! it skips at the speed of `memchr`. A second pass reads the bodies and initializers, so every symbol is known when
//! it is used. A metadata node is read only if something that matters to code generation names it.

mod attributes;
mod calls;
mod constants;
mod debug;
mod duties;
mod exceptions;
mod function;
mod function_calls;
mod initializer;
mod instructions;
mod layout;
mod lexer;
mod memory;
mod metadata;
mod numbers;
mod runtime;
mod scanner;
mod top_level;
mod types;
mod upgrade;
mod variadic;

use std::borrow::Cow;

use hashbrown::HashMap;

use self::lexer::{Kind, Token, unescape_text};
use self::scanner::{Name, Scanner};
use super::{Attributes, Body, Intrinsic, IntrinsicId, Module, SymbolId, ValueId, limits};
use crate::diagnostic::{Error, Location, Result};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The text of an input file. Bytes that are not UTF-8, as in a comment saved in Latin-1, are replaced.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let refuse = |message: &str, help: &str| Err(Error::new(Location::NONE, message).with_help(help));
    match bytes {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => refuse(
            "the input is LLVM bitcode, not IR text",
            "convert it with `llvm-dis`, or give clang `-S -emit-llvm`",
        ),
        [0x7f, b'E', b'L', b'F', ..] => {
            refuse("the input is an ELF object, not IR text", "give clang `-S -emit-llvm` to get IR text")
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => refuse("the input is encoded as UTF-16", "save it as UTF-8"),
        _ => Ok(std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)),
    }
}

/// Reads and verifies a module.
pub fn parse(text: &str) -> Result<Module> {
    limits::check(text.len() as u64, limits::FILE_BYTES, "the size of the input in bytes", Location::NONE)?;
    let start = Location(if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() as u32 } else { 0 });
    let scanner = Scanner::new(text, start);

    let mut parser = Parser {
        text,
        scanner,
        depth: 0,
        module: Module { intrinsics: Intrinsic::always_present(), ..Module::default() },
        named_types: types::NamedTypes::new(scanner),
        last_pointer_suffix: Location::NONE,
        symbols: HashMap::new(),
        callees: HashMap::new(),
        intrinsic_ids: HashMap::new(),
        metadata: HashMap::new(),
        other_widths: layout::OtherWidths::default(),
        used_lists: Vec::new(),
        debug_nodes: Vec::new(),
        attribute_groups: HashMap::new(),
        last_parameter_list: Location::NONE,
        statement_start: Location::NONE,
        body: Body::default(),
        scope: function::Scope::default(),
        recent_integers: [ValueId(0); constants::RECENT_INTEGERS],
    };
    parser.top_level()?;
    parser.check_layout_of_symbols()?;
    parser.note_used_functions()?;
    parser.source_lines();
    Ok(parser.module)
}

struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    /// How many types or constants are open.
    depth: u64,
    module: Module,
    named_types: types::NamedTypes<'a>,
    /// Where the last `*` of the type just read starts, with its address space.
    last_pointer_suffix: Location,
    /// A symbol and a byte offset from it, which only an alias can have.
    symbols: HashMap<Cow<'a, str>, (SymbolId, i64)>,
    /// What each intrinsic name has been resolved to.
    callees: HashMap<&'a str, calls::Builtin>,
    intrinsic_ids: HashMap<String, IntrinsicId>,
    /// Where each numbered metadata node is.
    metadata: HashMap<u64, Location>,
    other_widths: layout::OtherWidths,
    /// Where the initializers of `@llvm.used` and `@llvm.compiler.used` are.
    used_lists: Vec<Location>,
    /// Each instruction and function that has a `!dbg`, and where that names its node.
    debug_nodes: Vec<(Location, Location)>,
    /// Complete before the first body is read.
    attribute_groups: HashMap<u64, Attributes>,
    /// Where the parameters of the last function type are.
    last_parameter_list: Location,
    /// The function being read, or the constants of an initializer.
    body: Body,
    scope: function::Scope<'a>,
    /// By a hash of an integer constant, a value of the body that may be that constant.
    recent_integers: [ValueId; constants::RECENT_INTEGERS],
    /// Where the instruction being read is.
    statement_start: Location,
}

impl<'a> Parser<'a> {
    fn here(&self) -> Location {
        self.scanner.here()
    }

    /// The next token to be consumed. It is cut anew each time.
    fn token(&self) -> Token<'a> {
        self.scanner.token()
    }

    fn token_at(&self, location: Location) -> Token<'a> {
        Scanner::new(self.text, location).token()
    }

    fn advance(&mut self) -> Token<'a> {
        self.scanner.next()
    }

    /// The token after the next.
    fn peek(&self) -> Token<'a> {
        let mut ahead = self.scanner;
        ahead.next();
        ahead.token()
    }

    fn seek(&mut self, location: Location) {
        self.scanner = Scanner::new(self.text, location);
    }

    /// Reads something elsewhere in the text, and comes back.
    fn read_at<T>(&mut self, location: Location, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let saved = self.scanner;
        self.seek(location);
        let result = read(self)?;
        self.scanner = saved;
        Ok(result)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth = limits::check(self.depth + 1, limits::NESTING, "the depth of nesting", self.here())?;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[inline(always)]
    fn at(&self, mark: u8) -> bool {
        self.scanner.at(mark)
    }

    fn at_end(&self) -> bool {
        self.scanner.rest().is_empty()
    }

    fn at_local(&self) -> bool {
        self.scanner.first() == b'%' && self.token().kind == Kind::Local
    }

    fn at_string(&self) -> bool {
        self.scanner.first() == b'"' && self.token().kind == Kind::String
    }

    #[inline(always)]
    fn eat(&mut self, mark: u8) -> bool {
        let found = self.at(mark);
        if found {
            self.scanner.skip(1);
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected_text(char::from(mark))) }
    }

    /// The next token if it may be a keyword, or else the empty string.
    fn word(&self) -> &'a str {
        self.scanner.word()
    }

    /// Consumes what [`Self::word`] has returned.
    #[inline(never)]
    fn skip_word(&mut self, word: &str) {
        self.scanner.skip(word.len());
    }

    #[inline(always)]
    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.scanner.at_word(word);
        if found {
            self.skip_word(word);
        }
        found
    }

    #[inline(always)]
    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_text(word)) }
    }

    /// Consumes the next token if it is a word that `lookup` knows.
    #[inline(always)]
    fn keyword<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let word = Some(self.word()).filter(|word| !word.is_empty())?;
        lookup(word).inspect(|_| self.skip_word(word))
    }

    fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        let token = self.advance();
        if token.kind == kind { Ok(token) } else { Err(expected(token, what)) }
    }

    fn string(&mut self) -> Result<String> {
        Ok(unescape_text(self.expect_kind(Kind::String, "a string")?.text).into_owned())
    }

    /// An unsigned integer. One too large for 64 bits is past every limit, and reads as the largest.
    fn unsigned(&mut self) -> Result<u64> {
        if let Some(number) = self.scanner.short_number(0) {
            return Ok(number);
        }
        match self.advance() {
            token if token.kind == Kind::Integer && !token.text.starts_with('-') => {
                Ok(token.number().unwrap_or(u64::MAX))
            }
            token => Err(expected(token, "an unsigned integer")),
        }
    }

    /// Reads items separated by commas, and then `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.at(close) {
            item(self)?;
            while self.eat(b',') {
                item(self)?;
            }
        }
        self.expect(close)
    }

    /// If the next token opens a bracket, moves past the one that closes it.
    fn skip_group(&mut self) -> Result<bool> {
        let (open, close) = match self.scanner.first() {
            b'(' => (b'(', b')'),
            open @ (b'[' | b'{' | b'<') => (open, open + 2),
            _ => return Ok(false),
        };
        if !self.scanner.skip_group(close) {
            return Err(Error::new(self.here(), format!("this `{}` is never closed", char::from(open))));
        }
        Ok(true)
    }

    #[cold]
    fn expected_text(&self, text: impl std::fmt::Display) -> Error {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    fn expected(&self, what: &str) -> Error {
        expected(self.token(), what)
    }
}

#[cold]
fn expected(token: Token, what: &str) -> Error {
    let found = match token.kind {
        Kind::End => "the end of the input".into(),
        Kind::Mark(b'"') => "a string that is never closed".into(),
        Kind::String => "a string".into(),
        _ => format!("`{}`", spelling(token)),
    };
    Error::new(token.location, format!("expected {what}, found {found}"))
}

/// A token as a message shows it.
fn spelling(token: Token) -> String {
    let (before, after) = match token.kind {
        Kind::Local => ("%", ""),
        Kind::Global => ("@", ""),
        Kind::Comdat => ("$", ""),
        Kind::Metadata => ("!", ""),
        Kind::Hash => ("#", ""),
        Kind::Label => ("", ":"),
        _ => ("", ""),
    };
    if let Kind::Mark(mark) = token.kind {
        return char::from(mark).escape_debug().to_string();
    }
    let text: String = token.text.chars().take(200).collect();
    format!("{before}{}{after}", text.escape_debug())
}
