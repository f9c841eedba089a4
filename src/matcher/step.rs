//! What a rule computes.

use tablegen_lite::rules::{self, ValueType};

use crate::ops::{Arguments, Flags, Kind, Op, Type};
use crate::target::Opcode;

/// The type of a value that a rule creates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeSource {
    Fixed(Type),
    /// The type of the matched root.
    Root,
    /// The type of a binding.
    Binding(u8),
}

/// One value of a rule's result. Steps come operands first and left to right; the last one is the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultStep {
    Binding(u8),
    /// An integer literal, for [`Type::integer_literal`].
    Integer(i64, TypeSource),
    /// A float literal, for [`Type::float_literal`].
    Float(u64, TypeSource),
    /// The width of a lane of the first type, as a constant of the second.
    Width(TypeSource, TypeSource),
    Operation {
        op: Op,
        ty: TypeSource,
        flags: Flags,
        inherit: bool,
        arguments: Arguments,
    },
    /// The arguments are the instruction's sources, then its implicit inputs. Trailing immediates may be left out.
    Instruction {
        opcode: Opcode,
        clamp: bool,
        arguments: Arguments,
    },
    Second(u8),
    Scc(u8),
    Exec,
}

/// One value of a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConditionStep {
    Value(ResultStep),
    /// A fact about a binding.
    Fact(rules::Fact, u8, TypeSource),
}

impl From<ValueType> for Type {
    fn from(ValueType { kind, bits, lanes }: ValueType) -> Self {
        let kind = match kind {
            rules::Kind::Int => Kind::Int,
            rules::Kind::Float => Kind::Float,
            rules::Kind::Void => Kind::Void,
        };
        Self::new(kind, bits.into(), lanes.into())
    }
}

impl From<Type> for ValueType {
    #[inline]
    fn from(ty: Type) -> Self {
        let kind = match ty.kind() {
            Kind::Int => rules::Kind::Int,
            Kind::Float => rules::Kind::Float,
            Kind::Void => rules::Kind::Void,
        };
        Self { kind, bits: ty.bits() as u16, lanes: ty.lanes() as u16 }
    }
}

impl From<rules::TypeSource> for TypeSource {
    fn from(source: rules::TypeSource) -> Self {
        match source {
            rules::TypeSource::Fixed(ty) => Self::Fixed(ty.into()),
            rules::TypeSource::Root => Self::Root,
            rules::TypeSource::Binding(binding) => Self::Binding(binding),
        }
    }
}
