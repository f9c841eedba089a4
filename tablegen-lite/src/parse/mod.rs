//! Parses statements by recursive descent. After an error it skips to the next statement, so one run finds them all.

mod expression;

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::lex::{self, Kind, Token};
use crate::source::Span;
use crate::syntax::*;
use crate::value::Value;

const NESTING_LIMIT: u32 = 64;
const KEYWORDS: [&str; 9] = ["class", "def", "defm", "defvar", "foreach", "if", "include", "let", "multiclass"];

/// A syntax error that has been reported.
struct Failed;
type Parsed<T> = Result<T, Failed>;

pub(crate) fn file(file: u32, text: &str, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
    let tokens = lex::tokens(file, text, errors);
    let mut parser = Parser { text, tokens, position: 0, depth: 0, items: Vec::new(), errors };
    while parser.peek().kind != Kind::End {
        if let Some(item) = parser.recovering(Parser::item) {
            parser.items.push(item);
        }
    }
    parser.items
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    depth: u32,
    items: Vec<Item>,
    errors: &'a mut Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.position]
    }

    fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.span.start as usize..token.span.end as usize]
    }

    fn word(&self) -> &'a str {
        self.text_of(self.peek())
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    fn previous(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    fn at(&self, punctuation: u8) -> bool {
        self.peek().kind == Kind::Punctuation(punctuation)
    }

    fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.at(punctuation);
        self.position += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.position += usize::from(found);
        found
    }

    fn fail(&mut self, error: Diagnostic) -> Failed {
        if self.peek().kind != Kind::Invalid {
            self.errors.push(error);
        }
        Failed
    }

    /// The error points at the token before if the unexpected one starts another statement.
    fn expected(&self, what: &str) -> Diagnostic {
        match self.peek().kind {
            Kind::End => Diagnostic::new(self.previous(), format!("expected {what} after this, but the file ends")),
            _ if KEYWORDS.contains(&self.word()) => {
                Diagnostic::new(self.previous(), format!("expected {what} after this"))
            }
            _ => Diagnostic::new(self.peek().span, format!("expected {what}, found `{}`", self.word())),
        }
    }

    fn expect(&mut self, punctuation: u8) -> Parsed<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.fail(self.expected(&format!("`{}`", punctuation as char))))
        }
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.fail(self.expected(&format!("`{word}`")))) }
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.peek().kind != Kind::Name || KEYWORDS.contains(&self.word()) {
            return Err(self.fail(self.expected("a name")));
        }
        Ok(Name { text: self.word().into(), span: self.advance().span })
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            let message = format!("this is nested deeper than the limit of {NESTING_LIMIT}");
            return Err(self.fail(Diagnostic::new(self.peek().span, message)));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let result = self.deepen().and_then(|()| parse(self));
        self.depth = depth;
        result
    }

    /// Elements separated by commas, up to and including `close`. The opening bracket is `open`.
    fn separated<T>(&mut self, open: Span, close: u8, element: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        while !self.eat(close) {
            elements.push(element(self)?);
            if !self.eat(b',') && !self.at(close) {
                let error = self.expected(&format!("`,` or `{}`", close as char));
                return Err(self.fail(error.label(open, "the bracket opens here")));
            }
        }
        Ok(elements)
    }

    /// `<elements>`, or nothing.
    fn angled<T>(&mut self, element: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.eat(b'<') { self.separated(self.previous(), b'>', element) } else { Ok(Vec::new()) }
    }

    fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.position;
        let result = parse(self).ok();
        if result.is_none() {
            if let Some(&name) = self.tokens.get(start + 1) {
                self.items.push(Item::Broken(self.text_of(name).into()));
            }
            self.skip_statement(start);
        }
        result
    }

    /// Skips the rest of the statement that began at token `start`.
    fn skip_statement(&mut self, start: usize) {
        let failure = self.position.max(start + 1);
        let mut braces = 0;
        self.position = start;
        loop {
            let token = self.peek();
            let may_stop = self.position >= failure && braces <= 0;
            let starts_line = self.text[..token.span.start as usize].ends_with('\n') && self.position >= failure;
            let keyword = KEYWORDS.contains(&self.word());
            if token.kind == Kind::End || (keyword && (may_stop || (starts_line && self.word() != "let"))) {
                return;
            }
            if may_stop && ((starts_line && token.kind == Kind::Name) || (self.at(b'}') && self.depth > 0)) {
                return;
            }
            braces += i32::from(self.at(b'{')) - i32::from(self.at(b'}'));
            self.advance();
        }
    }

    fn item(&mut self) -> Parsed<Item> {
        if self.eat_word("include") {
            if self.peek().kind != Kind::String {
                return Err(self.fail(self.expected("a path in quotes")));
            }
            Ok(Item::Include(Name { text: self.word().trim_matches('"').into(), span: self.advance().span }))
        } else if self.eat_word("class") {
            let (name, parameters) = (self.name()?, self.angled(Self::declaration)?);
            Ok(Item::Class(Class { name, parameters, body: self.body()? }))
        } else if self.eat_word("multiclass") {
            self.multiclass().map(Item::Multiclass)
        } else {
            let start = self.peek().span;
            self.statement().map(|statement| Item::Statement(statement, start.to(self.previous())))
        }
    }

    /// A multiclass's parents mean the same as a leading `defm "" : parents;`.
    fn multiclass(&mut self) -> Parsed<Multiclass> {
        let (name, parameters, parents) = (self.name()?, self.angled(Self::declaration)?, self.parents()?);
        let mut statements = if self.eat(b';') { Vec::new() } else { self.block()? };
        if !parents.is_empty() {
            let site = name.span;
            let name = Some(Expression { kind: ExpressionKind::Literal(Value::String("".into())), span: site });
            let (body, documentation) = (Body { parents, members: Vec::new() }, Span { end: site.start, ..site });
            statements
                .insert(0, Statement::Defm(Rc::new(Definition { name, body, site, extent: site, documentation })));
        }
        Ok(Multiclass { name, parameters, statements })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let word = self.word();
        let keyword = self.advance();
        match word {
            "def" => self.definition(keyword).map(Statement::Def),
            "defm" => self.definition(keyword).map(Statement::Defm),
            "defvar" => self.terminated(Self::assignment).map(Statement::Variable),
            "let" => {
                let mut assignments = vec![Rc::new(self.assignment()?)];
                while self.eat(b',') {
                    assignments.push(Rc::new(self.assignment()?));
                }
                self.expect_word("in")?;
                Ok(Statement::Let(assignments, self.block()?))
            }
            "foreach" => {
                let name = self.name()?;
                self.expect(b'=')?;
                let values = self.expression_or_range()?;
                self.expect_word("in")?;
                Ok(Statement::Foreach(name, values, self.block()?))
            }
            "if" => {
                let condition = self.expression()?;
                self.expect_word("then")?;
                let taken = self.block()?;
                let otherwise = if self.eat_word("else") { self.block()? } else { Vec::new() };
                Ok(Statement::If(condition, taken, otherwise))
            }
            _ => Err(self.not_a_statement(keyword)),
        }
    }

    fn not_a_statement(&mut self, token: Token) -> Failed {
        let word = self.text_of(token);
        let error = match token.kind {
            Kind::Invalid => return Failed,
            Kind::End => self.expected("a statement"),
            _ if KEYWORDS.contains(&word) => {
                Diagnostic::new(token.span, format!("`{word}` belongs at the top level of a file"))
            }
            _ => Diagnostic::new(token.span, format!("expected a statement, found `{word}`")).suggest(word, KEYWORDS),
        };
        self.errors.push(error);
        Failed
    }

    /// Statements in braces, or one without.
    fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.nested(|parser| {
            if !parser.eat(b'{') {
                return Ok(vec![parser.statement()?]);
            }
            let (open, mut statements) = (parser.previous(), Vec::new());
            while !parser.eat(b'}') {
                if parser.peek().kind == Kind::End {
                    return Err(parser.fail(Diagnostic::new(open, "this `{` is never closed")));
                }
                statements.extend(parser.recovering(Self::statement));
            }
            Ok(statements)
        })
    }

    fn definition(&mut self, keyword: Token) -> Parsed<Rc<Definition>> {
        let name = if self.at(b':') { None } else { Some(self.expression()?) };
        let site = name.as_ref().map_or(keyword.span, |name| name.span);
        let body = self.body()?;
        let documentation = Span { start: keyword.documentation, end: keyword.span.start, ..keyword.span };
        Ok(Rc::new(Definition { name, body, site, extent: keyword.span.to(self.previous()), documentation }))
    }

    fn parents(&mut self) -> Parsed<Vec<Rc<Reference>>> {
        let mut parents = Vec::new();
        while self.eat(if parents.is_empty() { b':' } else { b',' }) {
            parents.push(self.reference()?);
        }
        Ok(parents)
    }

    fn reference(&mut self) -> Parsed<Rc<Reference>> {
        let name = self.name()?;
        let arguments = self.angled(|parser| parser.expression().map(Rc::new))?;
        Ok(Rc::new(Reference { span: name.span.to(self.previous()), name, arguments }))
    }

    fn body(&mut self) -> Parsed<Body> {
        let mut body = Body { parents: self.parents()?, members: Vec::new() };
        if !self.eat(b'{') {
            return self.expect(b';').map(|()| body);
        }
        while !self.eat(b'}') {
            body.members.push(self.terminated(Self::member)?);
        }
        Ok(body)
    }

    fn member(&mut self) -> Parsed<Member> {
        if self.eat_word("let") {
            self.assignment().map(Member::Let)
        } else if self.eat_word("defvar") {
            self.assignment().map(Member::Variable)
        } else if self.peek().kind != Kind::Name || KEYWORDS.contains(&self.word()) {
            Err(self.fail(self.expected("a field, `let` or `}`")))
        } else if self.tokens[self.position + 1].kind == Kind::Punctuation(b'=') {
            let error = Diagnostic::new(self.peek().span, "a field is set with `let`");
            Err(self.fail(error.help(format!("write `let {} = ...;`", self.word()))))
        } else {
            self.declaration().map(Member::Field)
        }
    }

    fn terminated<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let parsed = parse(self)?;
        self.expect(b';').map(|()| parsed)
    }

    fn assignment(&mut self) -> Parsed<Assignment> {
        let name = self.name()?;
        self.expect(b'=')?;
        Ok(Assignment { name, value: Rc::new(self.expression()?) })
    }

    fn declaration(&mut self) -> Parsed<Rc<Declaration>> {
        let (ty, name) = (self.ty()?, self.name()?);
        let value = if self.eat(b'=') { Some(Rc::new(self.expression()?)) } else { None };
        Ok(Rc::new(Declaration { ty, name, value }))
    }

    fn ty(&mut self) -> Parsed<Type> {
        let name = self.name()?;
        Ok(match &*name.text {
            "bit" => Type::Bit,
            "int" => Type::Int,
            "string" => Type::String,
            "dag" => Type::Dag,
            "list" => {
                self.expect(b'<')?;
                let element = self.nested(Self::ty)?;
                self.expect(b'>')?;
                Type::List(Rc::new(element))
            }
            _ => Type::Class(name),
        })
    }
}
