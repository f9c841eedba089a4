//! Reads a function's body: its blocks, and the names of its values.
//!
//! A name that is used before its definition gets a placeholder value, which the definition later overwrites.

use std::ops::Range;

use hashbrown::HashMap;

use super::{Kind, Parser, Token, spelling};
use crate::diagnostic::{Error, Location, Result};
use crate::ir::{BlockId, Body, FunctionId, Op, Type, ValueId};

/// Low, so that the pools of a body are rarely moved as they grow.
const TEXT_BYTES_PER_VALUE: usize = 24;

#[derive(Clone, Copy, Default)]
enum Meaning {
    #[default]
    Unknown,
    Value(ValueId),
    Placeholder(ValueId),
    Block(BlockId),
}

#[derive(Default)]
pub struct Scope<'a> {
    /// Numbers below `dense_limit` are looked up in `numbered`, the rest in `sparse`.
    numbered: Vec<Meaning>,
    dense_limit: u64,
    sparse: HashMap<u64, Meaning>,
    named: HashMap<&'a str, Meaning>,
    /// The number that the next value or block without a name gets.
    next_number: u64,
    /// The first use of each name that was not yet defined there.
    early_uses: Vec<Token<'a>>,
    /// Blocks are made when first named. This is the place of each in the text, once its label has been read.
    block_places: Vec<Option<BlockId>>,
    /// The instructions of the block being read.
    instructions: Vec<ValueId>,
}

impl<'a> Scope<'a> {
    /// Readies the tables for a body of so many bytes. They keep their room, unless clearing it would cost more.
    fn reset(&mut self, length: usize) {
        if self.named.capacity() > 4 * length {
            self.named = HashMap::new();
        }
        self.named.clear();
        self.numbered.clear();
        self.early_uses.clear();
        self.block_places.clear();
        (self.sparse, self.dense_limit, self.next_number) = (HashMap::new(), length as u64, 0);
    }

    #[inline(always)]
    fn by_number(&mut self, number: u64) -> &mut Meaning {
        if number >= self.dense_limit {
            return self.sparse.entry(number).or_default();
        }
        if number as usize >= self.numbered.len() {
            self.numbered.resize(2 * number as usize + 8, Meaning::Unknown);
        }
        &mut self.numbered[number as usize]
    }

    fn meaning(&mut self, name: Token<'a>) -> &mut Meaning {
        match name.number() {
            Some(number) => self.by_number(number),
            None => self.named.entry(name.text).or_default(),
        }
    }

    /// The entry for something that is being defined, which takes the next number if it has no name.
    fn definition(&mut self, name: Option<Token<'a>>) -> &mut Meaning {
        let number = match name.map(|name| (name.number(), name.text)) {
            Some((None, text)) => return self.named.entry(text).or_default(),
            Some((Some(number), _)) => number,
            None => self.next_number,
        };
        self.next_number = number.saturating_add(1);
        self.by_number(number)
    }
}

impl<'a> Parser<'a> {
    pub(super) fn function_body(
        &mut self,
        id: FunctionId,
        parameter_names: &[Option<Token<'a>>],
        span: Range<Location>,
    ) -> Result<Body> {
        let length = (span.end.0 - span.start.0) as usize;
        self.scope.reset(length + parameter_names.len());
        self.body = Body::with_capacity(parameter_names.len() + length / TEXT_BYTES_PER_VALUE);
        for (index, &name) in parameter_names.iter().enumerate() {
            let function = &self.module[id];
            let location = name.map_or(function.symbol.location, |name| name.location);
            let value = self.body.add(Op::Parameter(index as u32), function.parameters[index].ty, &[], location);
            self.body[value].leading_zeros = function.parameters[index].leading_zeros;
            self.define(name, value)?;
        }
        self.seek(span.start);
        self.expect(b'{')?;
        for place in 0.. {
            self.block(BlockId(place))?;
            while self.eat_word("uselistorder") {
                self.skip_use_list_order()?;
            }
            if self.eat(b'}') {
                break;
            }
        }
        self.check_early_uses()?;
        if !self.scope.block_places.is_sorted() {
            let places: Vec<BlockId> = self.scope.block_places.iter().flatten().copied().collect();
            self.body.reorder_blocks(&places);
        }
        Ok(std::mem::take(&mut self.body))
    }

    fn check_early_uses(&mut self) -> Result<()> {
        for place in 0..self.scope.early_uses.len() {
            let name = self.scope.early_uses[place];
            let meaning = *self.scope.meaning(name);
            let what = match meaning {
                Meaning::Placeholder(_) => "value",
                Meaning::Block(block) if self.scope.block_places[block.index()].is_none() => "block",
                _ => continue,
            };
            return Err(Error::new(name.location, format!("the {what} `{}` is not defined", spelling(name))));
        }
        Ok(())
    }

    fn block(&mut self, place: BlockId) -> Result<()> {
        let location = self.here();
        let label = (self.token.kind == Kind::Label).then(|| self.advance());
        let meaning = self.scope.definition(label);
        let earlier = *meaning;
        let block = match earlier {
            Meaning::Unknown => {
                let block = self.body.add_block(location);
                *meaning = Meaning::Block(block);
                self.scope.block_places.push(None);
                block
            }
            Meaning::Block(block) if self.scope.block_places[block.index()].is_none() => block,
            _ => return Err(Error::new(location, "this block's name is already in use")),
        };
        self.scope.block_places[block.index()] = Some(place);
        while !self.statement()? {}
        self.body[block].instructions = self.scope.instructions.clone();
        self.body[block].location = location;
        self.scope.instructions.clear();
        Ok(())
    }

    /// Reads an instruction with its name and metadata, or a debug record. True after a terminator.
    fn statement(&mut self) -> Result<bool> {
        self.statement_start = self.here();
        let name = match self.token.kind {
            Kind::Local => Some(self.advance()),
            Kind::Hash if self.token.text.starts_with("dbg_") => {
                self.advance();
                return self.skip_group().map(|_| false);
            }
            Kind::Label | Kind::Mark(b'}') => return Err(self.expected("a terminator such as `ret` or `br`")),
            _ => None,
        };
        if name.is_some() {
            self.expect(b'=')?;
        }
        let result = self.instruction()?;
        self.attachments(result)?;
        match (result.filter(|&value| self.body[value].ty != Type::Void), name) {
            (Some(value), _) => return self.define(name, value).map(|()| false),
            (None, Some(name)) => return Err(Error::new(name.location, "an instruction without a result has no name")),
            (None, None) => {}
        }
        Ok(result.is_some_and(|value| self.body[value].op.is_terminator()))
    }

    fn attachments(&mut self, instruction: Option<ValueId>) -> Result<()> {
        while self.eat(b',') {
            let name = self.expect_kind(Kind::Metadata, "metadata such as `!tbaa !0`")?;
            match instruction {
                Some(instruction) => self.attachment(name, instruction)?,
                None => _ = self.skip_metadata()?,
            }
        }
        Ok(())
    }

    /// Adds an instruction to the block being read.
    pub(super) fn emit(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        let value = self.body.add(op, ty, operands, self.statement_start);
        self.scope.instructions.push(value);
        value
    }

    /// Names `value`, which is a parameter or the last instruction emitted.
    fn define(&mut self, name: Option<Token<'a>>, value: ValueId) -> Result<()> {
        let meaning = self.scope.definition(name);
        let (location, ty) = (self.body[value].location, self.body[value].ty);
        match *meaning {
            Meaning::Unknown => *meaning = Meaning::Value(value),
            Meaning::Placeholder(placeholder) => {
                *meaning = Meaning::Value(placeholder);
                let used = self.body[placeholder];
                if used.ty != ty {
                    let first_use = super::Lexer::new(self.text, used.location).next();
                    return Err(self.mismatch(first_use, ty, used.ty));
                }
                self.body.values.swap(placeholder.index(), value.index());
                *self.scope.instructions.last_mut().expect("parameters precede every use") = placeholder;
            }
            Meaning::Value(_) | Meaning::Block(_) => {
                let name = name.map_or("this value's number".into(), |name| format!("the name `{}`", spelling(name)));
                return Err(Error::new(location, format!("{name} is already in use")));
            }
        }
        Ok(())
    }

    pub(super) fn typed_value(&mut self) -> Result<ValueId> {
        let ty = self.sized_type()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: Type) -> Result<ValueId> {
        if self.token.kind != Kind::Local {
            return self.constant(ty);
        }
        let name = self.advance();
        let meaning = self.scope.meaning(name);
        match *meaning {
            Meaning::Value(value) | Meaning::Placeholder(value) => match self.body[value].ty {
                actual if actual == ty => Ok(value),
                actual => Err(self.mismatch(name, actual, ty)),
            },
            Meaning::Unknown => {
                let placeholder = self.body.add(Op::Undef, ty, &[], name.location);
                *meaning = Meaning::Placeholder(placeholder);
                self.scope.early_uses.push(name);
                Ok(placeholder)
            }
            Meaning::Block(_) => {
                Err(Error::new(name.location, format!("`{}` is a block, not a value", spelling(name))))
            }
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, name: Token, actual: Type, wanted: Type) -> Error {
        let (actual, wanted) = (self.type_name(actual), self.type_name(wanted));
        Error::new(name.location, format!("`{}` has the type `{actual}`, but is used as `{wanted}`", spelling(name)))
    }

    /// `label %name`.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.block_name()
    }

    pub(super) fn block_name(&mut self) -> Result<BlockId> {
        let name = self.expect_kind(Kind::Local, "the name of a block")?;
        let meaning = self.scope.meaning(name);
        match *meaning {
            Meaning::Block(block) => Ok(block),
            Meaning::Unknown => {
                let block = self.body.add_block(name.location);
                *meaning = Meaning::Block(block);
                self.scope.block_places.push(None);
                self.scope.early_uses.push(name);
                Ok(block)
            }
            _ => Err(Error::new(name.location, format!("`{}` is a value, not a block", spelling(name)))),
        }
    }
}
