//! Reads the attributes of parameters, results and functions, and keeps those that bear on code generation.

use super::{Kind, Parser, duties, upgrade};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{
    AddressSpace, Align, Attribute, CODE_ALIGN, CallingConvention, Parameter, ParameterFlags, Type,
};

/// The flags that a parameter attribute sets, if `word` is one.
fn parameter_flags(word: &str) -> Option<ParameterFlags> {
    Some(match word {
        "inreg" => ParameterFlags::IN_REGISTER,
        "noalias" => ParameterFlags::NO_ALIAS,
        "readonly" => ParameterFlags::READ_ONLY,
        "writeonly" => ParameterFlags::WRITE_ONLY,
        "readnone" => ParameterFlags::READ_ONLY | ParameterFlags::WRITE_ONLY,
        "byval" => ParameterFlags::BY_VALUE,
        "byref" => ParameterFlags::BY_REFERENCE,
        "zeroext" => ParameterFlags::ZERO_EXTEND,
        "signext" => ParameterFlags::SIGN_EXTEND,
        "sret" => ParameterFlags::STRUCT_RETURN,
        "nonnull" => ParameterFlags::NON_NULL,
        "noundef"
        | "align"
        | "range"
        | "captures"
        | "nocapture"
        | "dereferenceable"
        | "dereferenceable_or_null"
        | "returned"
        | "immarg"
        | "nofpclass"
        | "nofree"
        | "writable"
        | "initializes"
        | "dead_on_unwind"
        | "dead_on_return"
        | "elementtype"
        | "nest"
        | "noext"
        | "alignstack"
        | "allocalign"
        | "allocptr"
        | "inalloca"
        | "preallocated"
        | "swiftself"
        | "swifterror"
        | "swiftasync" => ParameterFlags::empty(),
        _ => return None,
    })
}

/// Outside an attribute group, only the word itself tells an attribute from the start of what follows.
#[rustfmt::skip]
fn is_function_attribute(word: &str) -> bool {
    matches!(
        word,
        "alignstack" | "allockind" | "allocsize" | "alwaysinline" | "argmemonly" | "builtin" | "cold" | "convergent"
            | "denormal_fpenv" | "disable_sanitizer_instrumentation" | "flatten" | "hot" | "inaccessiblememonly"
            | "inaccessiblemem_or_argmemonly" | "inlinehint" | "jumptable" | "memory" | "minsize" | "mustprogress"
            | "naked" | "nobuiltin" | "nocallback" | "nocf_check" | "nocreateundeforpoison" | "nodivergencesource"
            | "noduplicate" | "nofree" | "noimplicitfloat" | "noinline" | "nomerge" | "nonlazybind" | "noprofile"
            | "norecurse" | "noredzone" | "noreturn" | "nosync" | "nounwind" | "null_pointer_is_valid" | "optdebug"
            | "optforfuzzing" | "optnone" | "optsize" | "readnone" | "readonly" | "returns_twice" | "safestack"
            | "sanitize_address" | "sanitize_memory" | "sanitize_thread" | "speculatable" | "ssp" | "sspreq"
            | "sspstrong" | "strictfp" | "uwtable" | "vscale_range" | "willreturn" | "writeonly"
    )
}

/// The attributes of a function as written: the groups that it names may be defined further down.
#[derive(Default)]
pub struct WrittenAttributes {
    pub strings: Vec<Attribute>,
    pub groups: Vec<u64>,
}

impl WrittenAttributes {
    /// Every instruction is aligned to four bytes anyway.
    pub fn align_code(&mut self, align: Align) {
        if align > Align::of(4) {
            self.strings.push((CODE_ALIGN.into(), align.bytes().to_string()));
        }
    }
}

/// The number of high bits that are zero in every number of the range from `low` up to but not including `high`.
pub fn leading_zeros(low: u64, high: u64, ty: Type) -> u8 {
    let bits = ty.element_bits();
    if low < high && bits <= 64 { ((high - 1).leading_zeros() + bits).saturating_sub(64) as u8 } else { 0 }
}

impl Parser<'_> {
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let location = self.here();
        match self.unsigned()? {
            bytes if bytes.is_power_of_two() && bytes <= 1 << 32 => Ok(Align::of(bytes)),
            _ => Err(Error::new(location, "an alignment is a power of two, up to 4294967296")),
        }
    }

    /// The attributes of a parameter or result of type `ty`.
    pub(super) fn parameter_attributes(&mut self, ty: Type) -> Result<Parameter> {
        let mut parameter = Parameter::plain(ty);
        loop {
            if self.at_string() {
                let is_hidden = self.string_attribute()?.0 == "amdgpu-hidden-argument";
                parameter.flags |= if is_hidden { ParameterFlags::HIDDEN } else { ParameterFlags::empty() };
                continue;
            }
            let word = self.word();
            let Some(flags) = parameter_flags(word) else { return Ok(parameter) };
            duties::check_parameter_attribute(word, self.here())?;
            self.skip_word(word);
            parameter.flags |= flags;
            match word {
                "align" => {
                    let in_parentheses = self.eat(b'(');
                    parameter.align = Some(self.alignment()?);
                    if in_parentheses {
                        self.expect(b')')?;
                    }
                }
                "byval" | "byref" if self.eat(b'(') => {
                    parameter.pointee = Some(self.sized_type()?);
                    self.expect(b')')?;
                }
                "range" => parameter.leading_zeros = self.range_attribute()?,
                _ if self.at(b'(') => _ = self.skip_group()?,
                _ => {}
            }
        }
    }

    fn range_attribute(&mut self) -> Result<u8> {
        self.expect(b'(')?;
        let ty = self.sized_type()?;
        let low = self.constant(ty)?;
        self.expect(b',')?;
        let high = self.constant(ty)?;
        self.expect(b')')?;
        let bounds = self.body.as_unsigned(low).zip(self.body.as_unsigned(high));
        Ok(bounds.map_or(0, |(low, high)| leading_zeros(low, high, ty)))
    }

    /// The attributes and then the type of a function's result. In a call, the callee's address space is between them.
    pub(super) fn result(&mut self) -> Result<(Parameter, AddressSpace)> {
        let attributes = self.parameter_attributes(Type::Void)?;
        let space = self.address_space()?.unwrap_or(AddressSpace::FLAT);
        Ok((Parameter { ty: self.any_type()?, ..attributes }, space))
    }

    fn string_attribute(&mut self) -> Result<Attribute> {
        let (location, key) = (self.here(), self.string()?);
        duties::check_string_attribute(&key, location)?;
        Ok((key, if self.eat(b'=') { self.string()? } else { String::new() }))
    }

    /// Reads one attribute of a function or call, if one comes next.
    pub(super) fn function_attribute(&mut self, written: &mut WrittenAttributes) -> Result<bool> {
        match self.scanner.first() {
            b'#' => match self.token().number() {
                Some(group) => written.groups.push(group),
                None => return Ok(false),
            },
            _ if self.at_string() => {
                return self.string_attribute().map(|pair| written.strings.push(pair)).map(|()| true);
            }
            _ if is_function_attribute(self.word()) => {
                return self.word_attribute(&mut written.strings).map(|()| true);
            }
            _ => return Ok(false),
        }
        self.advance();
        Ok(true)
    }

    fn word_attribute(&mut self, strings: &mut Vec<Attribute>) -> Result<()> {
        let word = self.expect_kind(Kind::Word, "an attribute")?.text;
        let start = self.here().0 as usize;
        if matches!(word, "naked" | "sanitize_address" | "ssp" | "sspreq" | "sspstrong") {
            // The function is refused if it is compiled.
            strings.push((word.into(), String::new()));
        } else if matches!(word, "noinline" | "alwaysinline") {
            strings.push((word.into(), String::new()));
        } else if self.eat(b'=') {
            self.advance();
        } else if self.at(b'(') && self.skip_group()? && word == "denormal_fpenv" {
            let arguments = &self.text[start + 1..self.here().0 as usize];
            strings.extend(upgrade::denormal_environment(arguments.split(')').next().unwrap_or_default()));
        }
        Ok(())
    }

    /// What follows `attributes #N =`.
    pub(super) fn attribute_group(&mut self) -> Result<Vec<Attribute>> {
        let mut strings = Vec::new();
        self.expect(b'{')?;
        while !self.eat(b'}') {
            match self.at_string() {
                true => strings.push(self.string_attribute()?),
                false => self.word_attribute(&mut strings)?,
            }
        }
        Ok(strings)
    }

    pub(super) fn calling_convention(&mut self) -> Result<CallingConvention> {
        let (word, location) = (self.word(), self.here());
        if let Some(convention) = CallingConvention::from_keyword(word).or_else(|| upgrade::convention(word)) {
            self.skip_word(word);
            Ok(convention)
        } else if self.eat_word("cc") {
            let spelling = format!("cc{}", self.unsigned()?);
            upgrade::convention(&spelling).ok_or_else(|| unsupported_convention(&spelling, location))
        } else if word.ends_with("cc") || word.starts_with("amdgpu_") || word.starts_with("ptx_") {
            Err(unsupported_convention(word, location))
        } else {
            Ok(CallingConvention::C)
        }
    }
}

fn unsupported_convention(name: &str, location: Location) -> Error {
    Error::new(location, format!("the calling convention `{name}` is not supported"))
}
