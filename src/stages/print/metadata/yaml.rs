//! Prints a MessagePack value as the YAML that the assembler turns back into it.

use rmpv::Value;

use crate::forms::machine_code::print::text::{Hex, put};

/// Values begin this far after their keys do, if the key is short enough.
const KEY_COLUMNS: usize = 17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Radix {
    Decimal,
    Hexadecimal,
}

struct Printer<'a> {
    text: &'a mut String,
    radix: Radix,
}

pub fn print(root: &Value, radix: Radix, text: &mut String) {
    put!(text, "---\n");
    Printer { text, radix }.node(root, 0);
    put!(text, "...\n");
}

/// Whether the value takes lines of its own.
fn is_block(value: &Value) -> bool {
    match value {
        Value::Array(items) => !items.is_empty(),
        Value::Map(entries) => !entries.is_empty(),
        _ => false,
    }
}

impl Printer<'_> {
    fn spaces(&mut self, count: usize) {
        self.text.extend(std::iter::repeat_n(' ', count));
    }

    /// The first line is indented already.
    fn node(&mut self, value: &Value, indent: usize) {
        match value {
            Value::Array(items) if is_block(value) => {
                for (index, item) in items.iter().enumerate() {
                    self.spaces(if index == 0 { 0 } else { indent });
                    put!(self.text, "- ");
                    self.node(item, indent + 2);
                }
            }
            Value::Map(entries) if is_block(value) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.spaces(if index == 0 { 0 } else { indent });
                    self.entry(key, value, indent);
                }
            }
            _ => {
                self.scalar(value);
                put!(self.text, '\n');
            }
        }
    }

    fn entry(&mut self, key: &Value, value: &Value, indent: usize) {
        let start = self.text.len();
        self.scalar(key);
        put!(self.text, ':');
        if is_block(value) {
            put!(self.text, '\n');
            self.spaces(indent + 2);
        } else {
            self.spaces(KEY_COLUMNS.saturating_sub(self.text.len() - start).max(1));
        }
        self.node(value, indent + 2);
    }

    fn scalar(&mut self, value: &Value) {
        let text = &mut *self.text;
        match value {
            Value::String(string) => print_string(string.as_str().unwrap_or_default(), text),
            Value::Integer(number) => match (number.as_u64(), number.as_i64()) {
                (Some(unsigned @ 1..), _) if self.radix == Radix::Hexadecimal => put!(text, Hex(unsigned)),
                (_, Some(signed)) => put!(text, signed),
                _ => text.push_str(&number.to_string()),
            },
            Value::Boolean(truth) => put!(text, if *truth { "true" } else { "false" }),
            Value::F32(_) | Value::F64(_) => text.push_str(&format!("!float {:e}", value.as_f64().unwrap_or_default())),
            Value::Array(_) => put!(text, "[]"),
            Value::Map(_) => put!(text, "{}"),
            // A front end's metadata is refused if it holds the last two.
            Value::Nil | Value::Binary(_) | Value::Ext(..) => put!(text, "!nil \"\""),
        }
    }
}

fn print_string(string: &str, text: &mut String) {
    const NOT_STRINGS: [&str; 6] = ["true", "false", "null", "nan", "inf", "infinity"];
    let word = string.strip_prefix('.').unwrap_or(string);
    let is_word = word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !NOT_STRINGS.iter().any(|other| other.eq_ignore_ascii_case(word));
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b' ');
    if is_word && string.bytes().all(is_plain) && !string.ends_with(' ') {
        return put!(text, string);
    }
    // The assembler looks for comments even between single quotes.
    if (is_word || string.contains(':')) && string.bytes().all(|byte| is_plain(byte) || b":+*%,=\\".contains(&byte)) {
        return put!(text, '\'', string, '\'');
    }
    // Quotes alone do not keep the assembler from reading a number or a truth value.
    put!(text, "!str \"");
    for character in string.chars() {
        match character {
            '"' | '\\' => put!(text, '\\', character),
            _ if character.is_control() => text.push_str(&format!("\\x{:02x}", u32::from(character))),
            _ => text.push(character),
        }
    }
    put!(text, '"');
}
