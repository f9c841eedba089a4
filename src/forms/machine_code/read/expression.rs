//! The assembler's expressions: numbers, symbols, relocations, and the functions with which llc counts registers.

use hashbrown::HashMap;

use super::text::{leading_name, split_commas};
use crate::forms::machine_code::Fallible;
use crate::target::Target;

/// What a name stands for.
pub enum Definition<'a> {
    Value(i64),
    Expression(&'a str),
}

/// What an expression may name.
pub trait Symbols<'a> {
    fn definition(&self, name: &str) -> Option<Definition<'a>>;

    /// Where the global offset table holds this address.
    fn table_entry(&self, _address: u64) -> Option<u64> {
        None
    }

    /// The GPU whose registers llc's functions count.
    fn target(&self) -> Option<Target> {
        None
    }
}

/// For expressions of numbers alone.
pub struct NoSymbols;

impl<'a> Symbols<'a> for NoSymbols {
    fn definition(&self, _name: &str) -> Option<Definition<'a>> {
        None
    }
}

/// How deeply brackets and symbols may nest.
const DEPTH_LIMIT: u32 = 200;

/// The binary operators, with their precedence in the GNU assembler. A longer one comes before its prefix.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("<<", 6),
    (">>", 6),
    ("==", 3),
    ("!=", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("|", 5),
    ("&", 5),
    ("^", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

struct Evaluator<'s, 'a> {
    symbols: &'s dyn Symbols<'a>,
    place: u64,
    /// The symbols met so far, so that a chain of definitions takes linear time.
    known: HashMap<&'a str, i64>,
    depth: u32,
    /// A relocation has asked for the high word of the whole expression.
    takes_high_word: bool,
}

/// `place` is the address that a relative relocation counts from.
pub fn evaluate<'a>(text: &'a str, symbols: &dyn Symbols<'a>, place: u64) -> Fallible<i64> {
    let mut evaluator = Evaluator { symbols, place, known: HashMap::new(), depth: 0, takes_high_word: false };
    let value = evaluator.whole(text)?;
    Ok(if evaluator.takes_high_word { value >> 32 } else { value })
}

pub fn number(word: &str) -> Option<i64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b', ..] => (&word[2..], 2),
        [b'0', _, ..] => (&word[1..], 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}

impl<'a> Evaluator<'_, 'a> {
    fn whole(&mut self, text: &'a str) -> Fallible<i64> {
        let mut rest = text;
        let value = self.binary(&mut rest, 0)?;
        if rest.is_empty() { Ok(value) } else { Err(format!("`{text}` is not an expression")) }
    }

    fn binary(&mut self, rest: &mut &'a str, weakest: u8) -> Fallible<i64> {
        let mut left = self.unary(rest)?;
        loop {
            *rest = rest.trim_start();
            match OPERATORS.into_iter().find(|(operator, _)| rest.starts_with(operator)) {
                Some((operator, strength)) if strength > weakest => {
                    *rest = &rest[operator.len()..];
                    left =
                        apply(operator, left, self.binary(rest, strength)?).ok_or("an expression divides by zero")?;
                }
                _ => return Ok(left),
            }
        }
    }

    fn unary(&mut self, rest: &mut &'a str) -> Fallible<i64> {
        if self.depth == DEPTH_LIMIT {
            return Err(format!("an expression nests beyond the limit of {DEPTH_LIMIT}, or refers to itself"));
        }
        self.depth += 1;
        *rest = rest.trim_start();
        let value = match rest.split_at_checked(1) {
            Some(("(", _)) => bracketed(rest).and_then(|inside| self.whole(inside))?,
            Some((sign @ ("-" | "~" | "!" | "+"), after)) => {
                *rest = after;
                let value = self.unary(rest)?;
                match sign {
                    "-" => value.wrapping_neg(),
                    "~" => !value,
                    "!" => (value == 0).into(),
                    _ => value,
                }
            }
            _ => self.named(rest)?,
        };
        self.depth -= 1;
        Ok(value)
    }

    fn named(&mut self, rest: &mut &'a str) -> Fallible<i64> {
        let (name, after) = leading_name(rest);
        if name.is_empty() {
            return Err(format!("a number or a symbol is missing before `{rest}`"));
        }
        let is_number = rest.starts_with(|first: char| first.is_ascii_digit());
        *rest = after;
        if is_number {
            return number(name).ok_or_else(|| format!("`{name}` is not a number"));
        }
        if after.starts_with('(') {
            let arguments = split_commas(bracketed(rest)?).into_iter().map(|argument| self.whole(argument));
            let arguments = arguments.collect::<Fallible<Vec<_>>>()?;
            return self
                .function(name, &arguments)
                .ok_or_else(|| format!("`{name}` is not a function of these values"));
        }
        let mut value = self.symbol(name)?;
        while let Some(relocation) = rest.strip_prefix('@') {
            let (kind, after) = leading_name(relocation);
            *rest = after;
            match kind {
                "rel32" | "rel64" => value = value.wrapping_sub(self.place as i64),
                "gotpcrel" | "gotpcrel32" => {
                    let entry = self.symbols.table_entry(value as u64);
                    let entry = entry.ok_or_else(|| format!("`{name}` is not the address of a label"))?;
                    value = entry.wrapping_sub(self.place) as i64;
                }
                "abs32" | "abs64" | "lo" => {}
                "hi" => self.takes_high_word = true,
                _ => return Err(format!("the relocation `@{kind}` of `{name}` is not supported")),
            }
        }
        Ok(value)
    }

    fn symbol(&mut self, name: &'a str) -> Fallible<i64> {
        if let Some(&value) = self.known.get(name) {
            return Ok(value);
        }
        let value = match self.symbols.definition(name) {
            Some(Definition::Value(value)) => return Ok(value),
            Some(Definition::Expression(text)) => self.whole(text)?,
            None => return Err(format!("the file does not define `{name}`")),
        };
        self.known.insert(name, value);
        Ok(value)
    }

    fn function(&self, name: &str, arguments: &[i64]) -> Option<i64> {
        match (name, arguments) {
            ("max" | "totalnumvgprs", _) => arguments.iter().copied().max(),
            ("or", _) => arguments.iter().copied().reduce(|all, value| all | value),
            ("alignto", &[value, unit]) => {
                (value as u64).checked_next_multiple_of(unit as u64).map(|value| value as i64)
            }
            ("extrasgprs", &[vcc, flat_scratch, _]) => {
                Some(self.symbols.target()?.extra_sgprs(vcc != 0, flat_scratch != 0).into())
            }
            _ => None,
        }
    }
}

/// Takes a text in round brackets from the front, and gives what they hold.
fn bracketed<'a>(rest: &mut &'a str) -> Fallible<&'a str> {
    let mut depth = 0;
    let end = rest.bytes().position(|byte| {
        depth += isize::from(byte == b'(') - isize::from(byte == b')');
        depth == 0
    });
    let end = end.ok_or_else(|| format!("`{rest}` lacks a closing bracket"))?;
    let inside = &rest[1..end];
    *rest = &rest[end + 1..];
    Ok(inside)
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    // A comparison that holds is all ones.
    let truth = |holds: bool| -i64::from(holds);
    Some(match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "<<" => left.unbounded_shl(right as u32),
        ">>" => (left as u64).unbounded_shr(right as u32) as i64,
        "==" => truth(left == right),
        "!=" => truth(left != right),
        "<=" => truth(left <= right),
        ">=" => truth(left >= right),
        "<" => truth(left < right),
        ">" => truth(left > right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "|" => left | right,
        "&" => left & right,
        "^" => left ^ right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    })
}
