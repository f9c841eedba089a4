//! Cutting a line of assembly into its parts. Quotes and brackets keep what they hold together.

use smallvec::SmallVec;

use crate::forms::machine_code::Fallible;

/// The positions and bytes of a text that stand outside quotes.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quoted, mut escaped) = (false, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let was_quoted = quoted;
        quoted ^= byte == b'"' && !escaped;
        escaped = quoted && byte == b'\\' && !escaped;
        !was_quoted && !quoted
    })
}

pub fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, byte): &(usize, u8)| byte == b';' || byte == b'/' && line[at..].starts_with("//");
    line[..unquoted(line).find(starts_comment).map_or(line.len(), |(at, _)| at)].trim()
}

/// The non-empty parts between the separators that stand outside brackets.
pub fn split(text: &str, is_separator: impl Fn(u8) -> bool) -> SmallVec<[&str; 8]> {
    let (mut parts, mut start, mut depth) = (SmallVec::<[&str; 8]>::new(), 0, 0_isize);
    for (at, byte) in unquoted(text) {
        depth += isize::from(matches!(byte, b'(' | b'[')) - isize::from(matches!(byte, b')' | b']'));
        if depth == 0 && is_separator(byte) {
            parts.push(text[start..at].trim());
            start = at + 1;
        }
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

pub fn split_commas(text: &str) -> SmallVec<[&str; 8]> {
    split(text, |byte| byte == b',')
}

/// The first word, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The name at the start of a text, without its quotes, and what follows it.
pub fn leading_name(text: &str) -> (&str, &str) {
    if text.starts_with('"') {
        let end = unquoted(text).next().map_or(text.len(), |(at, _)| at);
        return (text[1..end].strip_suffix('"').unwrap_or(&text[1..end]), &text[end..]);
    }
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..);
    text.split_at(text.bytes().position(|byte| !is_in_name(byte)).unwrap_or(text.len()))
}

/// What stands between `name(` and `)`.
pub fn call<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}

/// The items of `[a,b]`.
pub fn list(text: &str) -> Fallible<SmallVec<[&str; 8]>> {
    let items = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    items.map(split_commas).ok_or_else(|| format!("`{text}` is not a list in brackets"))
}

/// The bytes of a string in quotes.
pub fn string(text: &str) -> Fallible<Vec<u8>> {
    let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let mut rest = inside.ok_or_else(|| format!("{text} is not a string in quotes"))?.as_bytes();
    let mut bytes = Vec::new();
    while let [first, after @ ..] = rest {
        let digits = |from: usize, radix: u32, most: usize| {
            let digits = after[from..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
            digits.fold((0_u8, from), |(value, used), digit| (value.wrapping_mul(radix as u8) | digit as u8, used + 1))
        };
        let (byte, used) = match (first, after.first()) {
            (b'\\', Some(b'0'..=b'7')) => digits(0, 8, 3),
            (b'\\', Some(b'x')) => digits(1, 16, usize::MAX),
            (b'\\', Some(letter)) => {
                (b"btnfr".iter().position(|named| named == letter).map_or(*letter, |at| b"\x08\t\n\x0c\r"[at]), 1)
            }
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[used..];
    }
    Ok(bytes)
}

/// The size of each number, for the directives that list numbers.
pub fn number_bytes(directive: &str) -> Option<usize> {
    match directive {
        ".byte" => Some(1),
        ".short" | ".2byte" | ".hword" => Some(2),
        ".long" | ".4byte" | ".int" => Some(4),
        ".quad" | ".8byte" => Some(8),
        _ => None,
    }
}
