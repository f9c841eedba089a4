//! Reads constants and constant expressions into the current body.

use smallvec::SmallVec;

use super::lexer::unescape;
use super::{Kind, Parser, Token, numbers, spelling};
use crate::diagnostic::{Error, Result};
use crate::forms::ir::{BinaryOp, CastOp, Flags, Op, Scalar, Shape, SymbolId, Type, ValueData, ValueId};

/// How many integers are remembered, so that their uses share a value.
pub const RECENT_INTEGERS: usize = 256;

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<ValueId> {
        let ty = self.sized_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<ValueId> {
        if let Type::Scalar(Scalar::Int(width @ ..=64)) = ty
            && let Some(bits) = self.scanner.integer()
        {
            return Ok(self.integer(width, bits));
        }
        self.any_constant(ty)
    }

    /// An integer of at most 64 bits.
    #[inline]
    pub(super) fn integer(&mut self, width: u16, bits: u64) -> ValueId {
        let unused = 64 - u32::from(width);
        let bits = bits << unused >> unused;
        let hash =
            (bits ^ u64::from(unused) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_INTEGERS.ilog2());
        let recent = &mut self.recent_integers[hash as usize];
        let is_it = |value: &ValueData| matches!((value.op, value.ty), (Op::Constant(own), Type::Scalar(Scalar::Int(own_width))) if (own, own_width) == (bits, width));
        if !self.body.values.get(recent.index()).is_some_and(is_it) {
            *recent = self.body.add_constant(Op::Constant(bits), Type::int(width.into()), &[]);
        }
        *recent
    }

    #[inline(never)]
    fn any_constant(&mut self, ty: Type) -> Result<ValueId> {
        if self.eat_word("poison") {
            return Ok(self.body.undef(ty));
        }
        let token = self.token();
        match token.kind {
            Kind::Integer | Kind::Number => self.number(token, ty),
            Kind::Global => self.symbol_address(ty),
            Kind::Mark(b'[' | b'{' | b'<') => self.nested(|parser| parser.composite(ty)),
            Kind::Word => self.constant_word(token, ty),
            _ => Err(self.not_a_constant(ty)),
        }
    }

    #[cold]
    fn not_a_constant(&self, ty: Type) -> Error {
        self.expected(&format!("a value of type `{}`", self.type_name(ty)))
    }

    fn constant_word(&mut self, token: Token, ty: Type) -> Result<ValueId> {
        let value = match token.text {
            "undef" => self.body.undef(ty),
            "zeroinitializer" => self.body.zero(ty),
            word @ ("true" | "false") if ty == Type::I1 => self.body.constant(ty, (word == "true").into()),
            "null" if matches!(ty, Type::Scalar(Scalar::Pointer(_))) => self.body.zero(ty),
            "none" if ty == Type::Token => self.body.undef(ty),
            "true" | "false" | "null" => return Err(self.not_a_constant(ty)),
            "c" => return self.byte_string(ty),
            "splat" => return self.nested(|parser| parser.splat(ty)),
            word if matches!(word, "inf" | "nan" | "qnan") || word.get(1..3) == Some("0x") => {
                return self.number(token, ty);
            }
            _ => return self.nested(|parser| parser.expression(ty)),
        };
        self.skip_word(token.text);
        Ok(value)
    }

    fn number(&mut self, token: Token, ty: Type) -> Result<ValueId> {
        let (text, mut last) = (token.text, token.text);
        let value = match ty {
            Type::Scalar(Scalar::Int(bits)) => match text.parse::<i64>() {
                Ok(value) if bits <= 64 => Some(self.integer(bits, value as u64)),
                _ => numbers::integer(text, bits.into()).map(|words| self.wide_integer(ty, &words)),
            },
            Type::Scalar(element) if ty.is_float() && token.kind != Kind::Integer => {
                let mut payload = None;
                if text.ends_with("nan") && self.peek().kind == Kind::Mark(b'(') {
                    self.advance();
                    self.advance();
                    (payload, last) = (Some(self.advance().text), ")");
                }
                let is_closed = payload.is_none() || self.at(b')');
                numbers::float(text, payload, element).filter(|_| is_closed).map(|bits| self.body.constant(ty, bits))
            }
            _ => None,
        };
        let value = value.ok_or_else(|| self.not_a_constant(ty))?;
        self.skip_word(last);
        Ok(value)
    }

    fn wide_integer(&mut self, ty: Type, words: &[u64]) -> ValueId {
        if words[1..].iter().all(|&word| word == 0) {
            return self.body.constant(ty, words[0]);
        }
        let words: SmallVec<[ValueId; 4]> = words.iter().map(|&word| self.body.constant(Type::I64, word)).collect();
        self.body.add_constant(Op::WideConstant, ty, &words)
    }

    fn symbol_address(&mut self, ty: Type) -> Result<ValueId> {
        let name = self.advance();
        let Some(&(symbol, offset)) = self.symbols.get(&*name.unescaped()) else {
            return Err(Error::new(name.location, format!("`{}` is not defined or declared", spelling(name))));
        };
        let space = self.module.symbol_space(symbol);
        let op = match symbol {
            SymbolId::Global(id) => Op::Global(id),
            SymbolId::Function(id) => Op::Function(id),
        };
        if ty != Type::pointer(space) {
            return Err(self.mismatch(name, Type::pointer(space), ty));
        }
        let address = self.body.add_constant(op, ty, &[]);
        if offset == 0 {
            return Ok(address);
        }
        let offset = self.body.constant(Type::I64, offset as u64);
        Ok(self.body.add_constant(Op::GetElementPtr { stride: 1 }, ty, &[address, offset]))
    }

    /// A constant that must be of the type `wanted`, which is spelled before it.
    fn element(&mut self, wanted: Option<Type>) -> Result<ValueId> {
        let location = self.here();
        let ty = self.sized_type()?;
        match wanted {
            Some(wanted) if wanted == ty => self.constant(ty),
            Some(wanted) => {
                Err(Error::new(location, format!("expected an element of type `{}`", self.type_name(wanted))))
            }
            None => Err(Error::new(location, "the constant has more elements than its type")),
        }
    }

    fn composite(&mut self, ty: Type) -> Result<ValueId> {
        let (location, types) = (self.here(), &self.module.types);
        let (brackets, count) = match ty {
            Type::Vector(_, lanes) => ("<>", lanes.into()),
            Type::Aggregate(id) => match types.shape(id) {
                Shape::Array { length, .. } => ("[]", *length),
                Shape::Struct { fields, packed } => (if *packed { "<{}>" } else { "{}" }, fields.len() as u64),
            },
            _ => return Err(self.not_a_constant(ty)),
        };
        let (open, close) = brackets.as_bytes().split_at(brackets.len() / 2);
        open.iter().try_for_each(|&mark| self.expect(mark))?;
        let mut elements = SmallVec::<[ValueId; 16]>::new();
        self.list(close[0], |parser| {
            let index = elements.len() as u64;
            let wanted = match ty {
                Type::Vector(element, _) => (index < count).then_some(Type::Scalar(element)),
                _ => parser.module.types.field(ty, index).map(|(field, _)| field),
            };
            parser.element(wanted).map(|element| elements.push(element))
        })?;
        close[1..].iter().try_for_each(|&mark| self.expect(mark))?;
        if elements.len() as u64 != count {
            return Err(Error::new(location, format!("the constant has {} elements, not {count}", elements.len())));
        }
        Ok(self.body.add_constant(Op::Composite, ty, &elements))
    }

    fn splat(&mut self, ty: Type) -> Result<ValueId> {
        let Type::Vector(element, lanes) = ty else { return Err(self.not_a_constant(ty)) };
        self.advance();
        self.expect(b'(')?;
        let element = self.element(Some(Type::Scalar(element)))?;
        self.expect(b')')?;
        Ok(self.body.add_constant(Op::Composite, ty, &SmallVec::<[_; 16]>::from_elem(element, lanes.into())))
    }

    /// The bytes of `c"..."`, which are checked against its type.
    pub(super) fn string_bytes(&mut self, ty: Type) -> Result<Vec<u8>> {
        let location = self.advance().location;
        let bytes = unescape(self.expect_kind(Kind::String, "a string")?.text);
        let own_type = self.module.types.intern(Shape::Array { element: Type::I8, length: bytes.len() as u64 });
        if own_type != Some(ty) {
            return Err(Error::new(location, format!("the string's type is `[{} x i8]`", bytes.len())));
        }
        Ok(bytes)
    }

    fn byte_string(&mut self, ty: Type) -> Result<ValueId> {
        let bytes = self.string_bytes(ty)?;
        let mut constants = [None; 256];
        let mut constant =
            |byte: u8| *constants[usize::from(byte)].get_or_insert_with(|| self.body.constant(Type::I8, byte.into()));
        let elements: Vec<ValueId> = bytes.into_iter().map(&mut constant).collect();
        Ok(self.body.add_constant(Op::Composite, ty, &elements))
    }

    /// A constant expression. The verifier checks the types of its operands, as it does for an instruction.
    fn expression(&mut self, ty: Type) -> Result<ValueId> {
        let start = self.token();
        let value = self.self_typed_expression()?.map_or_else(|| self.operator_expression(ty), Ok)?;
        match self.body[value].ty {
            actual if actual == ty => Ok(value),
            actual => Err(self.mismatch(start, actual, ty)),
        }
    }

    /// An address or a cast, if one comes next.
    pub(super) fn self_typed_expression(&mut self) -> Result<Option<ValueId>> {
        Ok(Some(if self.eat_word("getelementptr") {
            self.element_pointer(Flags::CONSTANT)?
        } else if let Some(cast) = self.keyword(super::instructions::cast_op) {
            self.expect(b'(')?;
            let operand = self.typed_constant()?;
            self.expect_word("to")?;
            let to = self.sized_type()?;
            self.expect(b')')?;
            let changes_nothing = cast == CastOp::BitCast && self.body[operand].ty == to;
            if changes_nothing { operand } else { self.body.add_constant(Op::Cast(cast), to, &[operand]) }
        } else {
            return Ok(None);
        }))
    }

    fn operator_expression(&mut self, ty: Type) -> Result<ValueId> {
        let op = match self.word() {
            "icmp" | "fcmp" => self.comparison()?.0,
            "select" => self.keyword(|_| Some(Op::Select)).expect("the token is a word"),
            word @ ("blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth") => {
                return Err(Error::new(self.here(), format!("`{word}` is not supported")));
            }
            _ => Op::Binary(self.keyword(BinaryOp::from_keyword).ok_or_else(|| self.not_a_constant(ty))?),
        };
        self.flags();
        self.expect(b'(')?;
        let mut operands = SmallVec::<[ValueId; 4]>::new();
        self.list(b')', |parser| parser.typed_constant().map(|operand| operands.push(operand)))?;
        Ok(self.body.add_constant(op, ty, &operands))
    }
}
