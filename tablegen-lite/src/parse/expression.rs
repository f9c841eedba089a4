//! Parses expressions: literals, lists, DAGs, operators, and the suffixes `.Field`, `[index]` and `# more`.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::lex::Kind;
use crate::syntax::{DagArgument, Expression, ExpressionKind, OPERATORS};
use crate::value::Value;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.expression_with(true)
    }

    /// After a DAG's operator, `[` starts the first argument, so there `indexing` is off.
    fn expression_with(&mut self, indexing: bool) -> Parsed<Expression> {
        let first = self.nested(|parser| parser.suffixed(indexing))?;
        if !self.at(b'#') {
            return Ok(first);
        }
        let (start, mut parts) = (first.span, vec![first]);
        while self.eat(b'#') {
            parts.push(self.nested(|parser| parser.suffixed(indexing))?);
        }
        Ok(Expression { kind: ExpressionKind::Paste(parts), span: start.to(self.previous()) })
    }

    pub(super) fn expression_or_range(&mut self) -> Parsed<Expression> {
        let first = self.expression()?;
        if self.peek().kind != Kind::Ellipsis {
            return Ok(first);
        }
        self.advance();
        let last = self.expression()?;
        Ok(Expression { span: first.span.to(last.span), kind: ExpressionKind::Range(Box::new([first, last])) })
    }

    fn suffixed(&mut self, indexing: bool) -> Parsed<Expression> {
        let start = self.peek().span;
        let mut kind = self.primary()?;
        loop {
            let expression = Expression { kind, span: start.to(self.previous()) };
            kind = if self.eat(b'.') {
                ExpressionKind::Field(Box::new(expression), self.name()?)
            } else if indexing && self.eat(b'[') {
                let index = self.expression()?;
                self.expect(b']')?;
                ExpressionKind::Index(Box::new([expression, index]))
            } else {
                return Ok(expression);
            };
            self.deepen()?;
        }
    }

    fn primary(&mut self) -> Parsed<ExpressionKind> {
        let token = self.peek();
        match token.kind {
            Kind::Name if !matches!(self.word(), "true" | "false") => {
                if self.tokens[self.position + 1].kind == Kind::Punctuation(b'<') {
                    self.reference().map(ExpressionKind::Instance)
                } else {
                    Ok(ExpressionKind::Name(self.name()?.text))
                }
            }
            Kind::Operator => self.operator(),
            _ if self.eat(b'[') => {
                self.separated(token.span, b']', Self::expression_or_range).map(ExpressionKind::List)
            }
            _ if self.eat(b'(') => {
                let operator = self.expression_with(false)?;
                Ok(ExpressionKind::Dag(Box::new(operator), self.separated(token.span, b')', Self::dag_argument)?))
            }
            _ => {
                let value = self.literal().map_err(|error| self.fail(error))?;
                self.advance();
                Ok(ExpressionKind::Literal(value))
            }
        }
    }

    fn literal(&self) -> Result<Value, Diagnostic> {
        let (token, text) = (self.peek(), self.word());
        let invalid = |what| Diagnostic::new(token.span, format!("`{text}` is not {what}"));
        match token.kind {
            Kind::Name => Ok(Value::Int(i64::from(text == "true"))),
            Kind::Integer => {
                integer(text).map(Value::Int).ok_or_else(|| invalid("an integer within the limit of 64 bits"))
            }
            Kind::Float => text.parse().map(Value::Float).map_err(|_| invalid("a number")),
            Kind::String => Ok(Value::String(unescape(&text[1..text.len() - 1]).into())),
            Kind::Variable => Ok(Value::Variable(text[1..].into())),
            Kind::Punctuation(b'?') => Ok(Value::Unset),
            _ => Err(self.expected("a value")),
        }
    }

    fn dag_argument(&mut self) -> Parsed<DagArgument> {
        let start = self.peek().span;
        let value = if self.peek().kind == Kind::Variable { None } else { Some(self.expression()?) };
        let mut name = None;
        if value.is_none() || self.eat(b':') {
            if self.peek().kind != Kind::Variable {
                return Err(self.fail(self.expected("a variable such as `$x`")));
            }
            name = Some(self.word()[1..].into());
            self.advance();
        }
        Ok(DagArgument { value, name, span: start.to(self.previous()) })
    }

    fn operator(&mut self) -> Parsed<ExpressionKind> {
        let word = self.word();
        let span = self.advance().span;
        if let "!cast" | "!isa" = word {
            self.expect(b'<')?;
            let class = self.name()?;
            self.expect(b'>')?;
            self.expect(b'(')?;
            let operand = Box::new(self.expression()?);
            self.expect(b')')?;
            return Ok(if word == "!cast" {
                ExpressionKind::Cast(class, operand)
            } else {
                ExpressionKind::IsA(class, operand)
            });
        }
        if word == "!foreach" {
            return self.map();
        }
        let Some(&(_, operator, least, most)) = OPERATORS.iter().find(|entry| entry.0 == word) else {
            let names = OPERATORS.iter().map(|entry| entry.0).chain(["!cast", "!isa", "!foreach"]);
            return Err(self.fail(Diagnostic::new(span, format!("unknown operator `{word}`")).suggest(word, names)));
        };
        self.expect(b'(')?;
        let operands = self.separated(self.previous(), b')', Self::expression)?;
        if !(least..=most).contains(&operands.len()) {
            let bound = if least == most { "" } else { "at least " };
            let message = format!("`{word}` takes {bound}{}, not {}", crate::count(least, "operand"), operands.len());
            return Err(self.fail(Diagnostic::new(span, message)));
        }
        Ok(ExpressionKind::Operator(operator, operands))
    }

    fn map(&mut self) -> Parsed<ExpressionKind> {
        self.expect(b'(')?;
        let name = self.name()?;
        self.expect(b',')?;
        let list = self.expression_or_range()?;
        self.expect(b',')?;
        let body = self.expression()?;
        self.expect(b')')?;
        Ok(ExpressionKind::Map(name, Box::new([list, body])))
    }
}

/// Integers from -2^63 to 2^64 - 1; the upper half wraps.
fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_start_matches('-').replace('_', "");
    let magnitude = match digits.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2),
        _ => digits.parse(),
    };
    if text.starts_with('-') {
        0i64.checked_sub_unsigned(magnitude.ok()?)
    } else {
        magnitude.ok().map(|bits| bits as i64)
    }
}

fn unescape(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        result.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                other => other.unwrap_or('\\'),
            },
            _ => character,
        });
    }
    result
}
