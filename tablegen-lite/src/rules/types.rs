//! Value types, sets of them, and the unification that infers them.

use std::fmt;

use super::Checked;
use crate::{Diagnostic, Record, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Int,
    Float,
    Void,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueType {
    pub kind: Kind,
    /// The width of one lane.
    pub bits: u16,
    pub lanes: u16,
}

impl ValueType {
    pub const VOID: Self = Self { kind: Kind::Void, bits: 0, lanes: 1 };

    pub const fn int(bits: u16) -> Self {
        Self { kind: Kind::Int, bits, lanes: 1 }
    }

    /// Reads a record of class `ValueType`.
    pub fn of(record: Record) -> Self {
        let kind = match record.string("Kind") {
            "int" => Kind::Int,
            "float" => Kind::Float,
            _ => Kind::Void,
        };
        Self { kind, bits: record.int("Bits") as u16, lanes: record.int("Lanes") as u16 }
    }

    pub fn total_bits(self) -> u32 {
        u32::from(self.bits) * u32::from(self.lanes)
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lanes > 1 {
            write!(formatter, "v{}", self.lanes)?;
        }
        match self.kind {
            Kind::Int => write!(formatter, "i{}", self.bits),
            Kind::Float => write!(formatter, "f{}", self.bits),
            Kind::Void => formatter.write_str("void"),
        }
    }
}

/// The types of some kinds whose total width lies in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    pub int: bool,
    pub float: bool,
    pub vectors: bool,
    pub least: u16,
    /// `u16::MAX` is no bound.
    pub most: u16,
}

impl Shape {
    pub const ANY: Self = Self { int: true, float: true, vectors: true, least: 0, most: u16::MAX };
    pub(super) const INT: Self = Self { float: false, ..Self::ANY };
    pub(super) const FLOAT: Self = Self { int: false, ..Self::ANY };

    /// The types that take as many registers as `ty`. A lane mask, `i1`, is a size of its own.
    pub(super) fn sized_like(ty: ValueType) -> Self {
        let most = ty.total_bits().next_multiple_of(32) as u16;
        match ty.total_bits() {
            bits @ (0 | 1) => Self { least: bits as u16, most: bits as u16, ..Self::INT },
            _ => Self { least: (most - 31).max(2), most, ..Self::ANY },
        }
    }

    #[inline]
    pub fn contains(self, ty: ValueType) -> bool {
        let kind = (self.int && ty.kind == Kind::Int) || (self.float && ty.kind == Kind::Float);
        let bits = ty.total_bits().min(u16::MAX.into()) as u16;
        kind && (self.vectors || ty.lanes == 1) && self.least <= bits && bits <= self.most
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TypeSet {
    Exactly(ValueType),
    Any(Shape),
}

impl TypeSet {
    /// Reads a record of class `Type`.
    pub fn of(record: Record) -> Self {
        if record.is_a("ValueType") {
            return Self::Exactly(ValueType::of(record));
        }
        Self::Any(match record.string("Kind") {
            "int" => Shape::INT,
            "float" => Shape::FLOAT,
            _ => Shape::ANY,
        })
    }

    pub fn contains(self, ty: ValueType) -> bool {
        self.intersect(Self::Exactly(ty)).is_some()
    }

    /// An integer literal, sign-extended from the width if that is known.
    pub(super) fn normalize(self, value: i64) -> i64 {
        match self {
            Self::Exactly(ValueType { bits: bits @ 1..64, .. }) => value << (64 - bits) >> (64 - bits),
            _ => value,
        }
    }

    pub(super) fn intersect(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Exactly(a), Self::Exactly(b)) => (a == b).then_some(self),
            (Self::Exactly(ty), Self::Any(shape)) | (Self::Any(shape), Self::Exactly(ty)) => {
                shape.contains(ty).then_some(Self::Exactly(ty))
            }
            (Self::Any(a), Self::Any(b)) => {
                let (int, float, vectors) = (a.int && b.int, a.float && b.float, a.vectors && b.vectors);
                let (least, most) = (a.least.max(b.least), a.most.min(b.most));
                ((int || float) && least <= most).then_some(Self::Any(Shape { int, float, vectors, least, most }))
            }
        }
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = match self {
            Self::Exactly(ty) => return write!(formatter, "{ty}"),
            Self::Any(shape) => shape,
        };
        formatter.write_str(match (shape.int, shape.float, shape.vectors) {
            (true, true, true) => "a value",
            (true, true, false) => "a scalar",
            (true, false, true) => "an integer",
            (true, false, false) => "a scalar integer",
            (false, _, true) => "a float",
            (false, _, false) => "a scalar float",
        })?;
        match (shape.least, shape.most) {
            (_, u16::MAX) => Ok(()),
            (_, 1) => formatter.write_str(" of 1 bit"),
            (0, most) => write!(formatter, " of up to {most} bits"),
            (least, most) => write!(formatter, " of {least} to {most} bits"),
        }
    }
}

/// The type of one value of a rule, while it is being inferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Unknown(usize);

/// Values that have one type.
#[derive(Clone, Copy)]
struct Class {
    parent: usize,
    set: TypeSet,
    /// What last narrowed the set.
    reason: Span,
    /// What the set is narrowed to if the rule names no one type.
    if_open: Shape,
    /// Whether a matched node has the type, so that it may stay open.
    matched: bool,
}

#[derive(Default)]
pub(super) struct Inference {
    classes: Vec<Class>,
}

impl Inference {
    pub fn fresh(&mut self, set: TypeSet, reason: Span) -> Unknown {
        let parent = self.classes.len();
        self.classes.push(Class { parent, set, reason, if_open: Shape::ANY, matched: false });
        Unknown(parent)
    }

    /// Any type but void.
    pub fn any(&mut self, span: Span) -> Unknown {
        self.fresh(TypeSet::Any(Shape::ANY), span)
    }

    pub fn exactly(&mut self, ty: ValueType, span: Span) -> Unknown {
        self.fresh(TypeSet::Exactly(ty), span)
    }

    /// The type of a constant, which has at most 64 bits.
    pub fn constant(&mut self, shape: Shape, span: Span) -> Unknown {
        let unknown = self.fresh(TypeSet::Any(shape), span);
        self.prefer(unknown, Shape { vectors: false, most: 64, ..Shape::ANY });
        unknown
    }

    /// The one that stands for all with the same type.
    pub fn find(&self, Unknown(mut index): Unknown) -> Unknown {
        while self.classes[index].parent != index {
            index = self.classes[index].parent;
        }
        Unknown(index)
    }

    fn class(&mut self, unknown: Unknown) -> &mut Class {
        let Unknown(index) = self.find(unknown);
        &mut self.classes[index]
    }

    /// The types that remain possible.
    pub fn set(&self, unknown: Unknown) -> TypeSet {
        let class = &self.classes[self.find(unknown).0];
        match class.set {
            TypeSet::Any(_) => class.set.intersect(TypeSet::Any(class.if_open)).unwrap_or(class.set),
            exact => exact,
        }
    }

    pub fn known(&self, unknown: Unknown) -> Option<ValueType> {
        if let TypeSet::Exactly(ty) = self.set(unknown) { Some(ty) } else { None }
    }

    pub fn is_matched(&self, unknown: Unknown) -> bool {
        self.classes[self.find(unknown).0].matched
    }

    pub fn mark_matched(&mut self, unknown: Unknown) {
        self.class(unknown).matched = true;
    }

    /// Limits what the type matches if it stays open.
    pub fn prefer(&mut self, unknown: Unknown, shape: Shape) {
        let open = &mut self.class(unknown).if_open;
        open.vectors &= shape.vectors;
        open.most = open.most.min(shape.most);
    }

    /// Requires the value at `span` to have one of the types in `set`, because of what stands at `reason`.
    pub fn narrow(&mut self, unknown: Unknown, span: Span, set: TypeSet, reason: Span) -> Checked<()> {
        let class = self.class(unknown);
        let Some(narrowed) = class.set.intersect(set) else {
            let mut error = Diagnostic::new(span, format!("type mismatch: expected {set}, found {}", class.set));
            if reason != span {
                error = error.label(reason, format!("this calls for {set}"));
            }
            if !span.contains(class.reason) && class.reason != reason {
                error = error.label(class.reason, format!("this makes it {}", class.set));
            }
            return Err(error);
        };
        if narrowed != class.set {
            (class.set, class.reason) = (narrowed, reason);
        }
        Ok(())
    }

    /// Gives the value at `span`, of type `found`, the type `expected`.
    pub fn unify(&mut self, found: Unknown, span: Span, expected: Unknown) -> Checked<()> {
        let Class { set, reason, if_open, matched, .. } = *self.class(expected);
        self.narrow(found, span, set, reason)?;
        self.prefer(found, if_open);
        self.class(found).matched |= matched;
        self.class(expected).parent = self.find(found).0;
        Ok(())
    }

    /// Unknowns for the types of a signature, where each variable stands for one type.
    pub fn instantiate(&mut self, types: &[Record], span: Span) -> Vec<Unknown> {
        let mut unknowns: Vec<Unknown> = Vec::with_capacity(types.len());
        for (index, ty) in types.iter().enumerate() {
            let set = TypeSet::of(*ty);
            let earlier = types[..index].iter().position(|earlier| earlier == ty && matches!(set, TypeSet::Any(_)));
            unknowns.push(earlier.map_or_else(|| self.fresh(set, span), |earlier| unknowns[earlier]));
        }
        unknowns
    }
}
