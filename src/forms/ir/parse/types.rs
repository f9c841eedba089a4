//! Reads types. A named type is resolved where it is first used, so it may be defined further down.

use hashbrown::HashMap;

use super::{Kind, Parser, Scanner, Token, spelling, upgrade};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{AddressSpace, Scalar, Shape, Type, limits};

#[derive(Clone, Copy)]
enum Definition {
    /// Where the text after `type` is.
    Unread(Location),
    BeingRead,
    Read(Type),
}

pub struct NamedTypes<'a> {
    definitions: HashMap<&'a str, Definition>,
    /// Runs ahead of the parser, only as far as the definitions that are asked for.
    scout: Scanner<'a>,
}

impl<'a> NamedTypes<'a> {
    pub fn new(scout: Scanner<'a>) -> Self {
        Self { definitions: HashMap::new(), scout }
    }

    fn find(&mut self, name: &str) -> Option<Definition> {
        loop {
            if let Some(&definition) = self.definitions.get(name) {
                return Some(definition);
            }
            let (name, location) = self.next_definition()?;
            self.definitions.entry(name).or_insert(Definition::Unread(location));
        }
    }

    fn next_definition(&mut self) -> Option<(&'a str, Location)> {
        loop {
            let name = self.scout.next();
            let mut ahead = self.scout;
            match name.kind {
                Kind::End => return None,
                Kind::Local if ahead.next().kind == Kind::Mark(b'=') && ahead.next().text == "type" => {
                    return Some((name.text, ahead.next().location));
                }
                _ => {}
            }
        }
    }
}

impl<'a> Parser<'a> {
    /// Any type, `void` included. Of a function type only the result is kept.
    pub(super) fn any_type(&mut self) -> Result<Type> {
        self.type_before(Location::NONE)
    }

    /// A type that a value or a variable can have.
    #[inline(always)]
    pub(super) fn sized_type(&mut self) -> Result<Type> {
        let ty = match self.scanner.rest().first_chunk() {
            Some([b'i', b'3', b'2', b' ', b'%' | b'-' | b'0'..=b'9']) => Type::I32,
            Some([b'i', b'6', b'4', b' ', b'%' | b'-' | b'0'..=b'9']) => Type::I64,
            _ => return self.any_sized_type(),
        };
        self.scanner.step("i32 ".len());
        Ok(ty)
    }

    fn any_sized_type(&mut self) -> Result<Type> {
        let location = self.here();
        match self.any_type()? {
            Type::Void | Type::Metadata | Type::Token => Err(Error::new(location, "expected a type that has a size")),
            ty => Ok(ty),
        }
    }

    /// Reads a type, but no `*` from `end` on.
    pub(super) fn type_before(&mut self, end: Location) -> Result<Type> {
        let ty = if let Some((ty, rest)) = usual_type(self.scanner.rest()) {
            self.scanner.skip(self.scanner.rest().len() - rest.len());
            ty
        } else if self.at_local() {
            let name = self.advance();
            // What a typed pointer points to may be opaque, or the very structure that is being read.
            if self.at_pointer_suffix() && self.here() < end { Type::Void } else { self.named_type(name)? }
        } else {
            self.unsuffixed_type()?
        };
        if self.at(b'(') || self.at_pointer_suffix() { self.type_suffixes(ty, end) } else { Ok(ty) }
    }

    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: Type, end: Location) -> Result<Type> {
        loop {
            if self.at(b'(') {
                self.last_parameter_list = self.here();
                self.skip_group()?;
            } else if self.at_pointer_suffix() && self.here() < end {
                self.last_pointer_suffix = self.here();
                ty = upgrade::typed_pointer(self.address_space()?.unwrap_or(AddressSpace::FLAT));
                self.expect(b'*')?;
            } else {
                return Ok(ty);
            }
        }
    }

    #[inline(always)]
    fn at_pointer_suffix(&self) -> bool {
        self.at(b'*') || self.scanner.at_word("addrspace")
    }

    #[inline(never)]
    fn unsuffixed_type(&mut self) -> Result<Type> {
        if self.eat_word("ptr") {
            return Ok(Type::pointer(self.address_space()?.unwrap_or(AddressSpace::FLAT)));
        }
        let word = self.word();
        let ty = match word {
            "float" => Type::FLOAT,
            "void" => Type::Void,
            "half" => Type::HALF,
            "double" => Type::DOUBLE,
            "bfloat" => Type::Scalar(Scalar::BFloat),
            "metadata" => Type::Metadata,
            "token" => Type::Token,
            name @ ("fp128" | "x86_fp80" | "ppc_fp128" | "x86_amx" | "x86_mmx" | "target") => {
                return Err(Error::new(self.here(), format!("the type `{name}` is not supported: no AMD GPU has it")));
            }
            "" => return self.nested(Self::bracketed_type),
            word => return self.integer_type(word),
        };
        self.skip_word(word);
        Ok(ty)
    }

    /// As in LLVM, the type ends with its digits, even if a word follows without a space.
    fn integer_type(&mut self, word: &str) -> Result<Type> {
        let digits = word.strip_prefix('i').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits == 0 || word.starts_with("i0") {
            return Err(self.expected("a type"));
        }
        let bits = word[1..=digits].parse().unwrap_or(u64::MAX);
        let bits = limits::check(bits, limits::INTEGER_BITS, "the width of an integer in bits", self.here())?;
        self.skip_word(&word[..=digits]);
        Ok(Type::int(bits as u32))
    }

    #[inline(never)]
    fn bracketed_type(&mut self) -> Result<Type> {
        let location = self.here();
        let shape = if self.eat(b'[') {
            let length = self.unsigned()?;
            self.expect_word("x")?;
            let element = self.sized_type()?;
            self.expect(b']')?;
            Shape::Array { element, length }
        } else if self.eat(b'{') {
            Shape::Struct { fields: self.fields()?, packed: false }
        } else if self.eat(b'<') {
            if !self.eat(b'{') {
                return self.vector_type();
            }
            let fields = self.fields()?;
            self.expect(b'>')?;
            Shape::Struct { fields, packed: true }
        } else {
            return Err(self.expected("a type"));
        };
        let too_large = || limits::exceeded(limits::TYPE_BYTES, "the size of a type in bytes", location);
        let ty = self.module.types.intern(shape).ok_or_else(too_large)?;
        limits::check(self.module.types.depth(ty).into(), limits::NESTING, "the depth of nesting", location)?;
        Ok(ty)
    }

    fn fields(&mut self) -> Result<Vec<Type>> {
        let mut fields = Vec::new();
        self.list(b'}', |parser| parser.sized_type().map(|field| fields.push(field)))?;
        Ok(fields)
    }

    fn vector_type(&mut self) -> Result<Type> {
        let location = self.here();
        if self.scanner.at_word("vscale") {
            return Err(Error::new(location, "scalable vectors are not supported: no AMD GPU has them"));
        }
        let lanes = limits::check(self.unsigned()?, limits::VECTOR_LANES, "the length of a vector", location)?;
        self.expect_word("x")?;
        match self.any_type()? {
            Type::Scalar(element) if u64::from(element.bits()) > limits::LANE_BITS => {
                Err(limits::exceeded(limits::LANE_BITS, "the width of a vector's lane", location))
            }
            Type::Scalar(element) if lanes > 0 => self.expect(b'>').map(|()| Type::Vector(element, lanes as u16)),
            _ => Err(Error::new(location, "a vector holds one or more integers, floats or pointers")),
        }
    }

    /// `addrspace(N)`, if that comes next.
    #[inline(always)]
    pub(super) fn address_space(&mut self) -> Result<Option<AddressSpace>> {
        if self.scanner.first() == b'a' { self.written_address_space() } else { Ok(None) }
    }

    fn written_address_space(&mut self) -> Result<Option<AddressSpace>> {
        if let Some(&[digit @ b'0'..=b'9', b')', ..]) = self.scanner.rest().strip_prefix(b"addrspace(") {
            self.scanner.skip("addrspace(0)".len());
            return Ok(Some(AddressSpace((digit - b'0').into())));
        }
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let location = self.here();
        let number =
            limits::check(self.unsigned()?, limits::ADDRESS_SPACE, "the number of an address space", location)?;
        self.expect(b')')?;
        Ok(Some(AddressSpace(number as u16)))
    }

    #[inline(never)]
    fn named_type(&mut self, name: Token<'a>) -> Result<Type> {
        let problem = match self.named_types.find(name.text) {
            Some(Definition::Read(ty)) => return Ok(ty),
            Some(Definition::Unread(location)) => {
                self.named_types.definitions.insert(name.text, Definition::BeingRead);
                let ty = self.nested(|parser| parser.read_at(location, Self::type_definition))?;
                self.named_types.definitions.insert(name.text, Definition::Read(ty));
                return Ok(ty);
            }
            Some(Definition::BeingRead) => "contains itself",
            None => "is not defined",
        };
        Err(Error::new(name.location, format!("the type `{}` {problem}", spelling(name))))
    }

    /// What follows `%name = type`. An opaque type has no fields.
    pub(super) fn type_definition(&mut self) -> Result<Type> {
        if self.eat_word("opaque") {
            let empty = self.module.types.intern(Shape::Struct { fields: Vec::new(), packed: false });
            return Ok(empty.expect("an empty structure is within every limit"));
        }
        self.sized_type()
    }

    pub(super) fn type_name(&self, ty: Type) -> String {
        self.module.types.display(ty).to_string()
    }
}

/// One of the commonest types as LLVM spells it, and the text after it.
#[inline(always)]
fn usual_type(text: &[u8]) -> Option<(Type, &[u8])> {
    let digit = |byte: u8| u16::from(byte - b'0');
    let (lanes, text) = match *text {
        [b'<', ones @ b'1'..=b'9', b' ', b'x', b' ', ref rest @ ..] => (digit(ones), rest),
        [b'<', tens @ b'1'..=b'9', ones @ b'0'..=b'9', b' ', b'x', b' ', ref rest @ ..] => {
            (10 * digit(tens) + digit(ones), rest)
        }
        _ => (0, text),
    };
    let (element, rest) = match *text {
        [b'i', tens @ b'1'..=b'9', ones @ b'0'..=b'9', ref rest @ ..] => {
            (Scalar::Int(10 * digit(tens) + digit(ones)), rest)
        }
        [b'i', ones @ b'1'..=b'9', ref rest @ ..] => (Scalar::Int(digit(ones)), rest),
        [b'f', b'l', b'o', b'a', b't', ref rest @ ..] => (Scalar::Float, rest),
        [b'h', b'a', b'l', b'f', ref rest @ ..] => (Scalar::Half, rest),
        [b'd', b'o', b'u', b'b', b'l', b'e', ref rest @ ..] => (Scalar::Double, rest),
        _ => match *text.strip_prefix(b"ptr addrspace(")? {
            [space @ b'0'..=b'9', b')', ref rest @ ..] => (Scalar::Pointer(AddressSpace(digit(space))), rest),
            _ => return None,
        },
    };
    match (lanes, rest) {
        (0, [b' ' | b',' | b'\n' | b'*' | b']' | b')', ..]) => Some((Type::Scalar(element), rest)),
        (1.., [b'>', rest @ ..]) => Some((Type::Vector(element, lanes), rest)),
        _ => None,
    }
}
