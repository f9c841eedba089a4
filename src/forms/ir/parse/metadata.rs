//! Skips metadata, and reads the few nodes that bear on code generation.

use smallvec::SmallVec;

use super::attributes::leading_zeros;
use super::{Kind, Parser, spelling};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{AddressSpace, Flags, Op, Type, Unroll, ValueId};

/// An element of a metadata tuple.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    /// The bits of a scalar constant.
    Number(u64),
    String(&'a str),
    /// Where a node, or a reference to one, is.
    Node(Location),
    /// Any other constant.
    Constant(ValueId),
    Other,
}

pub type Tuple<'a> = SmallVec<[Element<'a>; 4]>;

impl<'a> Parser<'a> {
    /// Moves past `!7`, `!"text"`, `!{...}` or `!DIThing(...)`, and returns where it was.
    pub(super) fn skip_metadata(&mut self) -> Result<Location> {
        let location = self.here();
        if self.scanner.first() == b'!' && self.scanner.short_number(1).is_some() {
            return Ok(location);
        }
        if self.eat(b'!') {
            if !self.skip_group()? {
                self.expect_kind(Kind::String, "`{` or a string")?;
            }
        } else if self.expect_kind(Kind::Metadata, "metadata")?.number().is_none() && !self.skip_group()? {
            return Err(self.expected("`(`"));
        }
        Ok(location)
    }

    /// The elements of the tuple that is, or is named, at `location`. Other nodes have none.
    pub(super) fn tuple_at(&mut self, location: Location) -> Result<Tuple<'a>> {
        self.read_at(location, |parser| {
            let token = parser.token();
            if let (Kind::Metadata, Some(number)) = (token.kind, token.number()) {
                let undefined = || Error::new(location, format!("`{}` is not defined", spelling(token)));
                let definition = *parser.metadata.get(&number).ok_or_else(undefined)?;
                parser.seek(definition);
            }
            let mut tuple = Tuple::new();
            if parser.eat(b'!') && parser.eat(b'{') {
                parser.list(b'}', |parser| parser.metadata_element().map(|element| tuple.push(element)))?;
            }
            Ok(tuple)
        })
    }

    pub(super) fn metadata_element(&mut self) -> Result<Element<'a>> {
        self.eat_word("metadata");
        Ok(match self.scanner.first() {
            b'!' if self.at(b'!') && self.peek().kind == Kind::String => {
                self.advance();
                Element::String(self.advance().text)
            }
            b'!' => Element::Node(self.skip_metadata()?),
            _ if self.eat_word("null") => Element::Other,
            _ => {
                let value = self.typed_value()?;
                self.body.as_unsigned(value).map_or(Element::Constant(value), Element::Number)
            }
        })
    }

    /// A tuple of exactly `N` numbers.
    pub(super) fn numbers_at<const N: usize>(&mut self, location: Location) -> Result<Option<[u64; N]>> {
        let number = |element: &Element| if let Element::Number(bits) = *element { Some(bits) } else { None };
        let numbers: Option<SmallVec<[u64; 4]>> = self.tuple_at(location)?.iter().map(number).collect();
        Ok(numbers.and_then(|numbers| numbers[..].try_into().ok()))
    }

    /// Reads the node after `!name`, and notes on `value` what it says.
    pub(super) fn attachment(&mut self, name: &str, instruction: ValueId) -> Result<()> {
        let node = self.skip_metadata()?;
        let mut value = self.body[instruction];
        match name {
            "nontemporal" => value.flags |= Flags::NONTEMPORAL,
            "invariant.load" => value.flags |= Flags::INVARIANT,
            "amdgpu.no.fine.grained.memory" => value.flags |= Flags::NO_FINE_GRAINED_MEMORY,
            "amdgpu.no.remote.memory" => value.flags |= Flags::NO_REMOTE_MEMORY,
            "amdgpu.ignore.denormal.mode" => value.flags |= Flags::IGNORE_DENORMAL_MODE,
            "noalias.addrspace" => {
                let excluded = |[low, high]: [u64; 2]| (low..high).contains(&AddressSpace::PRIVATE.0.into());
                value.flags.set(Flags::NOT_PRIVATE, self.numbers_at(node)?.is_some_and(excluded));
            }
            "range" if value.ty.is_int() => {
                if let Some([low, high]) = self.numbers_at(node)? {
                    value.leading_zeros = value.leading_zeros.max(leading_zeros(low, high, value.ty));
                }
            }
            "fpmath" => {
                if let Some([ulps]) = self.numbers_at(node)? {
                    value.half_ulps = (f32::from_bits(ulps as u32) * 2.0) as u8;
                }
            }
            "llvm.loop" if value.op.is_terminator() => self.loop_wishes(node, instruction)?,
            "mmra" if matches!(value.op, Op::Fence(..)) => {
                let tags = self.tagged_tuples(node)?;
                let mut spaces =
                    tags.iter().filter(|(tag, _)| matches!(*tag, "amdgpu-synchronize-as" | "amdgpu-as")).peekable();
                let is_named = spaces.peek().is_some();
                value.flags.set(
                    Flags::ONLY_LDS,
                    is_named && spaces.all(|(_, space)| matches!(space, Element::String("local"))),
                );
            }
            "wavesel.split.format" => value.flags |= Flags::SPLIT_FORMAT,
            _ => return super::duties::check_metadata(name, node),
        }
        self.body[instruction] = value;
        Ok(())
    }

    /// The tuple at `location` and those in it, as far as they begin with a string. Each is that and the next element.
    fn tagged_tuples(&mut self, location: Location) -> Result<Vec<(&'a str, Element<'a>)>> {
        let mut tuples = vec![self.tuple_at(location)?];
        for element in tuples[0].clone() {
            if let Element::Node(inner) = element {
                tuples.push(self.tuple_at(inner)?);
            }
        }
        let tagged = |tuple: Tuple<'a>| match *tuple.first()? {
            Element::String(tag) => Some((tag, tuple.get(1).copied().unwrap_or(Element::Other))),
            _ => None,
        };
        Ok(tuples.into_iter().filter_map(tagged).collect())
    }

    fn loop_wishes(&mut self, node: Location, branch: ValueId) -> Result<()> {
        for (tag, argument) in self.tagged_tuples(node)? {
            let wish = match (tag.strip_prefix("llvm.loop.unroll."), argument) {
                (Some("disable"), _) | (Some("count"), Element::Number(..=1)) => Unroll::Never,
                (Some("count"), Element::Number(times)) => Unroll::Times(times as u32),
                (Some("full" | "enable"), _) => Unroll::Wholly,
                _ => continue,
            };
            self.scope.wishes.push((branch, wish));
        }
        Ok(())
    }

    /// A `metadata` argument of a call, as the string that it is or holds.
    pub(super) fn metadata_argument(&mut self) -> Result<ValueId> {
        let mut element = self.metadata_element()?;
        if let Element::Node(location) = element {
            element = self.tuple_at(location)?.first().copied().unwrap_or(Element::Other);
        }
        let Element::String(text) = element else { return Ok(self.body.undef(Type::Metadata)) };
        self.module.strings.push(super::unescape_text(text).into_owned());
        Ok(self.body.add_constant(Op::MetadataString(self.module.strings.len() as u32 - 1), Type::Metadata, &[]))
    }
}
