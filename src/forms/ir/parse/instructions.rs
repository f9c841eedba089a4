//! Reads instructions other than memory accesses and calls. How their types relate is for the verifier to check.

use smallvec::{SmallVec, smallvec};

use super::Parser;
use crate::diagnostic::{Error, Result};
use crate::forms::ir::{BinaryOp, BlockId, CastOp, Flags, FloatPredicate, IntPredicate, Op, Scalar, Type, ValueId};

pub fn cast_op(word: &str) -> Option<CastOp> {
    CastOp::from_keyword(word).or((word == "ptrtoaddr").then_some(CastOp::PtrToInt))
}

impl Parser<'_> {
    /// `None` for an instruction that means nothing to code generation.
    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Result<Option<ValueId>> {
        let word = self.scanner.word();
        if let Some(op) = BinaryOp::from_keyword(word) {
            self.scanner.skip(word.len());
            let (flags, ty) = (self.flags(), self.sized_type()?);
            let left = self.value_inline(ty)?;
            self.expect(b',')?;
            let operands = [left, self.value_inline(ty)?];
            return Ok(Some(self.emit_with(Op::Binary(op), ty, &operands, flags)));
        }
        self.other_instruction(word)
    }

    #[inline(never)]
    fn other_instruction(&mut self, word: &str) -> Result<Option<ValueId>> {
        let read = match word {
            "call" | "tail" | "musttail" | "notail" => return self.call(word),
            "icmp" | "fcmp" => return self.compare().map(Some),
            "load" => Self::load,
            "store" => Self::store,
            "getelementptr" => |parser: &mut Self| parser.element_pointer(Flags::empty()),
            "select" => Self::select,
            "phi" => Self::phi,
            "br" => Self::branch,
            "ret" => Self::ret,
            "switch" => Self::switch,
            "unreachable" => |parser: &mut Self| Ok(parser.emit(Op::Unreachable, Type::Void, &[])),
            "fneg" => |parser: &mut Self| parser.unary(Op::FNeg),
            "freeze" => |parser: &mut Self| parser.unary(Op::Freeze),
            "extractelement" => Self::extract_element,
            "insertelement" => Self::insert_element,
            "shufflevector" => Self::shuffle,
            "extractvalue" => Self::extract_value,
            "insertvalue" => Self::insert_value,
            "alloca" => Self::alloca,
            "atomicrmw" => Self::atomic_update,
            "cmpxchg" => Self::compare_exchange,
            "fence" => Self::fence,
            "va_arg" => Self::next_argument,
            "invoke" => return self.invoke(),
            "landingpad" => Self::landing_pad,
            "resume" => Self::resume,
            "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" | "indirectbr" | "callbr" => {
                return Err(Error::new(self.here(), format!("the instruction `{word}` is not supported")));
            }
            _ => {
                let op = cast_op(word).ok_or_else(|| self.not_an_instruction())?;
                self.skip_word(word);
                return self.cast(op).map(Some);
            }
        };
        self.skip_word(word);
        read(self).map(Some)
    }

    #[inline(always)]
    pub(super) fn flags(&mut self) -> Flags {
        if self.scanner.at_usual_type() { Flags::empty() } else { self.written_flags() }
    }

    fn written_flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.keyword(Flags::from_keyword) {
            flags |= flag;
            if self.scanner.at_usual_type() {
                break;
            }
        }
        flags
    }

    #[inline]
    pub(super) fn emit_with(&mut self, op: Op, ty: Type, operands: &[ValueId], flags: Flags) -> ValueId {
        let value = self.emit(op, ty, operands);
        self.body[value].flags = flags;
        value
    }

    /// Consumes a comma that another operand follows, but not one before metadata.
    pub(super) fn more_operands(&mut self) -> bool {
        if !self.at(b',') {
            return false;
        }
        let mut ahead = self.scanner;
        ahead.skip(1);
        let follows = !ahead.at_metadata();
        if follows {
            self.scanner = ahead;
        }
        follows
    }

    pub(super) fn typed_values<const N: usize>(&mut self) -> Result<[ValueId; N]> {
        let mut values = [self.typed_value()?; N];
        for value in &mut values[1..] {
            self.expect(b',')?;
            *value = self.typed_value()?;
        }
        Ok(values)
    }

    fn unary(&mut self, op: Op) -> Result<ValueId> {
        let (flags, operand) = (self.flags(), self.typed_value()?);
        Ok(self.emit_with(op, self.body[operand].ty, &[operand], flags))
    }

    fn cast(&mut self, op: CastOp) -> Result<ValueId> {
        let (flags, operand) = (self.flags(), self.typed_value()?);
        self.expect_word("to")?;
        let ty = self.sized_type()?;
        Ok(self.emit_with(Op::Cast(op), ty, &[operand], flags))
    }

    /// `icmp` or `fcmp`, its flags and its predicate.
    pub(super) fn comparison(&mut self) -> Result<(Op, Flags)> {
        let is_integer = self.scanner.first() == b'i';
        self.skip_word(if is_integer { "icmp" } else { "fcmp" });
        let flags = self.flags();
        let op = match is_integer {
            true => self.keyword(IntPredicate::from_keyword).map(Op::ICmp),
            false => self.keyword(FloatPredicate::from_keyword).map(Op::FCmp),
        };
        Ok((op.ok_or_else(|| self.expected("a predicate"))?, flags))
    }

    fn compare(&mut self) -> Result<ValueId> {
        let (op, flags) = self.comparison()?;
        let ty = self.sized_type()?;
        let left = self.value(ty)?;
        self.expect(b',')?;
        let operands = [left, self.value(ty)?];
        Ok(self.emit_with(op, ty.with_element(Scalar::Int(1)), &operands, flags))
    }

    fn select(&mut self) -> Result<ValueId> {
        let (flags, operands @ [_, if_true, _]) = (self.flags(), self.typed_values()?);
        Ok(self.emit_with(Op::Select, self.body[if_true].ty, &operands, flags))
    }

    fn phi(&mut self) -> Result<ValueId> {
        let (flags, ty) = (self.flags(), self.sized_type()?);
        let (mut values, mut blocks) = (SmallVec::<[ValueId; 8]>::new(), SmallVec::<[BlockId; 8]>::new());
        while self.at(b'[') && values.is_empty() || self.more_operands() {
            self.expect(b'[')?;
            values.push(self.value(ty)?);
            self.expect(b',')?;
            blocks.push(self.block_name()?);
            self.expect(b']')?;
        }
        let phi = self.emit_with(Op::Phi, ty, &values, flags);
        self.body.set_targets(phi, &blocks);
        Ok(phi)
    }

    fn terminate(&mut self, op: Op, operands: &[ValueId], targets: &[BlockId]) -> Result<ValueId> {
        let terminator = self.emit(op, Type::Void, operands);
        self.body.set_targets(terminator, targets);
        Ok(terminator)
    }

    fn branch(&mut self) -> Result<ValueId> {
        if self.scanner.at_word("label") {
            let target = self.label()?;
            return self.terminate(Op::Jump, &[], &[target]);
        }
        let condition = self.typed_value()?;
        let mut target = || self.expect(b',').and_then(|()| self.label());
        let targets = [target()?, target()?];
        self.terminate(Op::Branch, &[condition], &targets)
    }

    fn ret(&mut self) -> Result<ValueId> {
        match self.any_type()? {
            Type::Void => self.terminate(Op::Return, &[], &[]),
            ty => self.value(ty).and_then(|value| self.terminate(Op::Return, &[value], &[])),
        }
    }

    fn switch(&mut self) -> Result<ValueId> {
        let mut values: SmallVec<[ValueId; 8]> = smallvec![self.typed_value()?];
        self.expect(b',')?;
        let mut targets: SmallVec<[BlockId; 8]> = smallvec![self.label()?];
        self.expect(b'[')?;
        while !self.eat(b']') {
            values.push(self.typed_constant()?);
            self.expect(b',')?;
            targets.push(self.label()?);
        }
        self.terminate(Op::Switch, &values, &targets)
    }

    fn vector_element(&self, vector: ValueId) -> Result<Scalar> {
        match self.body[vector].ty {
            Type::Vector(element, _) => Ok(element),
            ty => Err(Error::new(self.statement_start, format!("expected a vector, found `{}`", self.type_name(ty)))),
        }
    }

    fn extract_element(&mut self) -> Result<ValueId> {
        let operands @ [vector, _] = self.typed_values()?;
        Ok(self.emit(Op::ExtractElement, Type::Scalar(self.vector_element(vector)?), &operands))
    }

    fn insert_element(&mut self) -> Result<ValueId> {
        let operands @ [vector, _, _] = self.typed_values()?;
        Ok(self.emit(Op::InsertElement, self.body[vector].ty, &operands))
    }

    fn shuffle(&mut self) -> Result<ValueId> {
        let operands @ [first, _, mask] = self.typed_values()?;
        Ok(self.emit(Op::ShuffleVector, self.body[mask].ty.with_element(self.vector_element(first)?), &operands))
    }

    /// The indices of an `extractvalue` or `insertvalue`, each with the type that it leads to.
    fn field_path(&mut self, mut ty: Type) -> Result<SmallVec<[(u32, Type); 2]>> {
        let mut path = SmallVec::new();
        self.expect(b',')?;
        while path.is_empty() || self.more_operands() {
            let location = self.here();
            let index = u32::try_from(self.unsigned()?).unwrap_or(u32::MAX);
            ty = self.field(ty, index.into(), location)?.0;
            path.push((index, ty));
        }
        Ok(path)
    }

    fn extract_value(&mut self) -> Result<ValueId> {
        let aggregate = self.typed_value()?;
        let path = self.field_path(self.body[aggregate].ty)?;
        Ok(path.into_iter().fold(aggregate, |outer, (index, ty)| self.emit(Op::ExtractValue(index), ty, &[outer])))
    }

    /// With several indices, each aggregate on the way down is extracted, and inserted again on the way up.
    fn insert_value(&mut self) -> Result<ValueId> {
        let [aggregate, mut value] = self.typed_values()?;
        let path = self.field_path(self.body[aggregate].ty)?;
        let mut outers: SmallVec<[ValueId; 2]> = smallvec![aggregate];
        for &(index, ty) in &path[..path.len() - 1] {
            outers.push(self.emit(Op::ExtractValue(index), ty, &[outers[outers.len() - 1]]));
        }
        for (&outer, &(index, _)) in outers.iter().zip(&path).rev() {
            value = self.emit(Op::InsertValue(index), self.body[outer].ty, &[outer, value]);
        }
        Ok(value)
    }
}
