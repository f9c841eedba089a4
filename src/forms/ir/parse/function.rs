//! Reads a function's body: its blocks, and the names of its values.
//!
//! A name that is used before its definition gets a placeholder value, which the definition later overwrites.

use std::ops::Range;

use hashbrown::HashMap;

use super::{Kind, Name, Parser, Token, spelling};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{BlockId, Body, FunctionId, Op, Scalar, Type, ValueId};

/// Low, so that the pools of a body are rarely moved as they grow.
const TEXT_BYTES_PER_VALUE: usize = 24;
/// The table of names starts with room for so many.
const USUAL_NAMES: usize = 56;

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
    early_uses: Vec<Location>,
    /// How many of those names are still not defined.
    undefined: usize,
    /// Blocks are made when first named. This is the place of each in the text, once its label has been read.
    block_places: Vec<Option<BlockId>>,
    /// The instructions of the block being read.
    instructions: Vec<ValueId>,
    /// The parameter that stands for `...`.
    pub further_arguments: Option<ValueId>,
    /// The allocas in which variadic calls pass their further arguments.
    pub buffers: Vec<ValueId>,
    /// What the branches that close loops ask for.
    pub wishes: Vec<(ValueId, crate::forms::ir::Unroll)>,
    /// The targets of the `invoke` being read.
    pub after_invoke: Option<[BlockId; 2]>,
}

impl<'a> Scope<'a> {
    /// Readies the tables for a body of so many bytes. They keep their room, unless clearing it would cost more.
    fn reset(&mut self, length: usize) {
        if !(USUAL_NAMES..=USUAL_NAMES * 2 + 4 * length).contains(&self.named.capacity()) {
            self.named = HashMap::with_capacity(USUAL_NAMES);
        }
        self.named.clear();
        self.after_invoke = None;
        self.wishes.clear();
        self.numbered.clear();
        self.early_uses.clear();
        self.undefined = 0;
        self.block_places.clear();
        if !self.sparse.is_empty() {
            self.sparse = HashMap::new();
        }
        (self.dense_limit, self.next_number) = (length as u64, 0);
    }

    #[inline(always)]
    fn meaning(&mut self, name: Name<'a>) -> &mut Meaning {
        match name {
            Name::Number(number) if number < self.numbered.len() as u64 => &mut self.numbered[number as usize],
            Name::Number(number) => self.by_high_number(number),
            Name::Text(text) => self.by_text(text),
        }
    }

    #[cold]
    fn by_high_number(&mut self, number: u64) -> &mut Meaning {
        if number >= self.dense_limit {
            return self.sparse.entry(number).or_default();
        }
        self.numbered.resize((number + number / 2 + 64).min(self.dense_limit) as usize, Meaning::Unknown);
        &mut self.numbered[number as usize]
    }

    #[inline(never)]
    fn by_text(&mut self, text: &'a str) -> &mut Meaning {
        self.named.entry(text).or_default()
    }

    /// The entry for something that is being defined, which takes the next number if it has no name.
    #[inline(always)]
    fn definition(&mut self, name: Option<Name<'a>>) -> &mut Meaning {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        self.meaning(name)
    }

    fn note_early_use(&mut self, location: Location) {
        self.early_uses.push(location);
        self.undefined += 1;
    }
}

/// The same as `==`, and faster for the integers that most values are.
#[inline(always)]
fn same_type(first: Type, second: Type) -> bool {
    match (first, second) {
        (Type::Scalar(Scalar::Int(first)), Type::Scalar(Scalar::Int(second))) => first == second,
        _ => first == second,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn function_body(
        &mut self,
        id: FunctionId,
        parameter_names: &[(Option<Token<'a>>, Location)],
        span: Range<Location>,
    ) -> Result<Body> {
        let length = (span.end.0 - span.start.0) as usize;
        self.scope.reset(length + parameter_names.len());
        self.body = Body::with_capacity(parameter_names.len() + length / TEXT_BYTES_PER_VALUE);
        for (index, &(name, location)) in parameter_names.iter().enumerate() {
            let function = &self.module[id];

            let value = self.body.add(Op::Parameter(index as u32), function.parameters[index].ty, &[], location);
            self.body[value].leading_zeros = function.parameters[index].leading_zeros;
            self.define(name.map(Name::from), location, value)?;
        }
        let location = self.module[id].symbol.location;
        self.scope.further_arguments = self.module[id].is_variadic().then(|| {
            self.body.add(Op::Parameter(parameter_names.len() as u32), super::variadic::POINTER, &[], location)
        });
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
        if self.scope.undefined > 0 {
            self.check_early_uses()?;
        }
        for (branch, wish) in self.scope.wishes.drain(..) {
            // Of its targets, the header stands first.
            let header = self.body.targets(branch).iter().map(|&target| self.body[target].location).min();
            self.module.unrolling.extend(header.map(|header| (header, wish)));
        }
        if !self.scope.block_places.is_sorted() {
            let places: Vec<BlockId> = self.scope.block_places.iter().flatten().copied().collect();
            self.body.reorder_blocks(&places);
        }
        self.body[BlockId::ENTRY].instructions.splice(..0, self.scope.buffers.drain(..));
        Ok(std::mem::take(&mut self.body))
    }

    #[cold]
    fn check_early_uses(&mut self) -> Result<()> {
        for place in 0..self.scope.early_uses.len() {
            let name = self.token_at(self.scope.early_uses[place]);
            let meaning = *self.scope.meaning(name.into());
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
        let label = self.scanner.label();
        let meaning = self.scope.definition(label);
        let earlier = *meaning;
        let block = match earlier {
            Meaning::Unknown => {
                let block = self.body.add_block(location);
                *meaning = Meaning::Block(block);
                self.scope.block_places.push(None);
                block
            }
            Meaning::Block(block) if self.scope.block_places[block.index()].is_none() => {
                self.scope.undefined -= 1;
                block
            }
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
        let start = self.here();
        self.statement_start = start;
        let name = self.scanner.local();
        if name.is_some() {
            self.expect(b'=')?;
        } else if self.scanner.rest().starts_with(b"#dbg_") {
            self.advance();
            return self.skip_group().map(|_| false);
        }
        let result = self.instruction()?;
        self.attachments(result)?;
        let ends_block = match result.filter(|&value| !matches!(self.body[value].ty, Type::Void)) {
            Some(value) => self.define(name, start, value).map(|()| false)?,
            None if name.is_some() => return Err(Error::new(start, "an instruction without a result has no name")),
            None => result.is_some_and(|value| self.body[value].op.is_terminator()),
        };
        Ok(self.scope.after_invoke.take().map(|targets| self.end_invoke(targets)).is_some() || ends_block)
    }

    #[cold]
    pub(super) fn not_an_instruction(&self) -> Error {
        let ends_block =
            self.here() == self.statement_start && matches!(self.token().kind, Kind::Label | Kind::Mark(b'}'));
        self.expected(if ends_block { "a terminator such as `ret` or `br`" } else { "an instruction" })
    }

    fn attachments(&mut self, instruction: Option<ValueId>) -> Result<()> {
        while self.eat(b',') {
            if !self.scanner.at_metadata() {
                return Err(self.expected("metadata such as `!tbaa !0`"));
            }
            let name = self.scanner.name();
            if name == "dbg" {
                self.debug_nodes.push((self.statement_start, self.here()));
            }
            match instruction {
                Some(instruction) => self.attachment(name, instruction)?,
                None => _ = self.skip_metadata()?,
            }
        }
        Ok(())
    }

    /// Adds an instruction to the block being read.
    #[inline]
    pub(super) fn emit(&mut self, op: Op, ty: Type, operands: &[ValueId]) -> ValueId {
        let value = self.body.add(op, ty, operands, self.statement_start);
        self.scope.instructions.push(value);
        value
    }

    /// Names `value`, which is a parameter or the last instruction emitted. The name, if any, stands at `location`.
    #[inline(always)]
    fn define(&mut self, name: Option<Name<'a>>, location: Location, value: ValueId) -> Result<()> {
        let meaning = self.scope.definition(name);
        match *meaning {
            Meaning::Unknown => {
                *meaning = Meaning::Value(value);
                Ok(())
            }
            Meaning::Placeholder(placeholder) => {
                *meaning = Meaning::Value(placeholder);
                self.overwrite(placeholder, value)
            }
            Meaning::Value(_) | Meaning::Block(_) => Err(self.defined_twice(name.is_some(), location)),
        }
    }

    fn overwrite(&mut self, placeholder: ValueId, value: ValueId) -> Result<()> {
        let (used, ty) = (&self.body[placeholder], self.body[value].ty);
        if used.ty != ty {
            return Err(self.mismatch(self.token_at(used.location), ty, used.ty));
        }
        self.body.values.swap(placeholder.index(), value.index());
        *self.scope.instructions.last_mut().expect("parameters precede every use") = placeholder;
        self.scope.undefined -= 1;
        Ok(())
    }

    #[cold]
    fn defined_twice(&self, has_name: bool, location: Location) -> Error {
        let name = has_name.then(|| format!("the name `{}`", spelling(self.token_at(location))));
        Error::new(location, format!("{} is already in use", name.as_deref().unwrap_or("this value's number")))
    }

    pub(super) fn typed_value(&mut self) -> Result<ValueId> {
        let ty = self.sized_type()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: Type) -> Result<ValueId> {
        self.value_inline(ty)
    }

    /// [`Self::value`], without the call.
    #[inline(always)]
    pub(super) fn value_inline(&mut self, ty: Type) -> Result<ValueId> {
        let location = self.here();
        let Some(name) = self.scanner.local() else { return self.constant(ty) };
        match *self.scope.meaning(name) {
            Meaning::Value(value) if same_type(self.body[value].ty, ty) => Ok(value),
            _ => self.early_value(name, location, ty),
        }
    }

    /// A name that no value of the type has been given yet.
    #[inline(never)]
    fn early_value(&mut self, name: Name<'a>, location: Location, ty: Type) -> Result<ValueId> {
        let meaning = self.scope.meaning(name);
        match *meaning {
            Meaning::Value(value) | Meaning::Placeholder(value) => match self.body[value].ty {
                actual if actual == ty => Ok(value),
                actual => Err(self.mismatch(self.token_at(location), actual, ty)),
            },
            Meaning::Unknown => {
                let placeholder = self.body.add(Op::Undef, ty, &[], location);
                *meaning = Meaning::Placeholder(placeholder);
                self.scope.note_early_use(location);
                Ok(placeholder)
            }
            Meaning::Block(_) => Err(self.misused(location, "a block, not a value")),
        }
    }

    #[cold]
    fn misused(&self, name: Location, complaint: &str) -> Error {
        Error::new(name, format!("`{}` is {complaint}", spelling(self.token_at(name))))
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
        let location = self.here();
        let name = self.scanner.local().ok_or_else(|| self.expected("the name of a block"))?;
        let meaning = self.scope.meaning(name);
        match *meaning {
            Meaning::Block(block) => Ok(block),
            Meaning::Unknown => {
                let block = self.body.add_block(location);
                *meaning = Meaning::Block(block);
                self.scope.block_places.push(None);
                self.scope.note_early_use(location);
                Ok(block)
            }
            _ => Err(self.misused(location, "a value, not a block")),
        }
    }
}
