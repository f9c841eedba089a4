//! Appending to assembly text without the formatting machinery, which would cost more than selection does.

use crate::forms::machine_code::Registers;
use crate::forms::machine_code::syntax::is_reserved;
use crate::forms::mir::{push_decimal, push_small};
use crate::target::{Bank, Physical, SpecialRegister};

/// Something that can be appended to assembly.
pub trait Piece {
    fn append_to(self, text: &mut String);
}

/// Appends each piece in turn.
macro_rules! put {
    ($text:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::forms::machine_code::print::text::Piece::append_to($piece, $text);)+
    }};
}
pub(crate) use put;

impl Piece for &str {
    #[inline(always)]
    fn append_to(self, text: &mut String) {
        text.push_str(self);
    }
}

impl Piece for char {
    #[inline(always)]
    fn append_to(self, text: &mut String) {
        text.push(self);
    }
}

impl Piece for bool {
    fn append_to(self, text: &mut String) {
        text.push(if self { '1' } else { '0' });
    }
}

macro_rules! decimal_pieces {
    ($($ty:ty),*) => {$(
        impl Piece for $ty {
            #[inline]
            fn append_to(self, text: &mut String) {
                push_decimal(text, self as i64);
            }
        }
    )*};
}
decimal_pieces!(u8, u16, u32, u64, usize, i32, i64);

pub struct Hex(pub u64);

impl Piece for Hex {
    fn append_to(self, text: &mut String) {
        text.push_str("0x");
        for place in (0..=self.0.max(1).ilog2() / 4).rev() {
            text.push(char::from(b"0123456789abcdef"[(self.0 >> (4 * place)) as usize % 16] & 0x7f));
        }
    }
}

impl Piece for Registers {
    #[inline(always)]
    fn append_to(self, text: &mut String) {
        match self {
            Self { first, dwords: 1 } if first.bank() == Bank::Vector => {
                text.push('v');
                push_small(text, first.number() as u8);
            }
            Self { first: Physical::VCC, dwords: 2 } => text.push_str("vcc"),
            _ => self.append_any(text),
        }
    }
}

impl Registers {
    fn append_any(self, text: &mut String) {
        let Self { first, dwords } = self;
        if first.is_special()
            && let Some(register) = SpecialRegister::find(first, dwords)
        {
            return put!(text, register.assembly);
        }
        put!(text, first.bank().letter());
        if dwords == 1 {
            put!(text, first.number());
        } else {
            put!(text, '[', first.number(), ':', first.number() + u16::from(dwords) - 1, ']');
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$'))
}

/// A symbol, in quotes if the assembler would read it as anything else.
#[derive(Clone, Copy)]
pub struct Name<'a>(pub &'a str);

impl Piece for Name<'_> {
    fn append_to(self, text: &mut String) {
        if is_identifier(self.0) { put!(text, self.0) } else { put!(text, Quoted(self.0)) }
    }
}

/// A symbol in an expression, where names such as `v0`, `vcc` and `max` mean something else.
pub struct Reference<'a>(pub &'a str);

impl Piece for Reference<'_> {
    fn append_to(self, text: &mut String) {
        if is_reserved(self.0) { put!(text, Quoted(self.0)) } else { put!(text, Name(self.0)) }
    }
}

pub struct Quoted<'a>(pub &'a str);

impl Piece for Quoted<'_> {
    fn append_to(self, text: &mut String) {
        text.push('"');
        for character in self.0.chars() {
            match character {
                '"' | '\\' => put!(text, '\\', character),
                '\n' => text.push_str("\\n"),
                '\r' => text.push_str("\\r"),
                _ => text.push(character),
            }
        }
        text.push('"');
    }
}
