//! The types of values in the DAG and in rules. Pointers are integers here.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Float,
    /// The type of a node that yields only a chain.
    Void,
}

/// A scalar, or a vector of two or more lanes, packed into one word so that types compare in one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    pub const VOID: Self = Self::new(Kind::Void, 0, 1);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::float(16);
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);
    pub const V2I16: Self = Self::I16.with_lanes(2);
    pub const V2F16: Self = Self::F16.with_lanes(2);
    pub const V2F32: Self = Self::F32.with_lanes(2);
    pub const V4I32: Self = Self::I32.with_lanes(4);

    /// The largest width of a lane, and the largest count of lanes.
    pub const FIELD_LIMIT: u32 = (1 << 15) - 1;

    pub const fn new(kind: Kind, bits: u32, lanes: u32) -> Self {
        debug_assert!(bits <= Self::FIELD_LIMIT && lanes <= Self::FIELD_LIMIT);
        Self((kind as u32) << 30 | lanes << 15 | bits)
    }

    pub const fn int(bits: u32) -> Self {
        Self::new(Kind::Int, bits, 1)
    }

    pub const fn float(bits: u32) -> Self {
        Self::new(Kind::Float, bits, 1)
    }

    /// The integer type in which so many dwords travel as one register tuple.
    pub const fn tuple(dwords: u32) -> Self {
        if dwords == 2 { Self::I64 } else { Self::I32.with_lanes(dwords) }
    }

    pub const fn kind(self) -> Kind {
        match self.0 >> 30 {
            0 => Kind::Int,
            1 => Kind::Float,
            _ => Kind::Void,
        }
    }

    /// The width of one lane.
    pub const fn bits(self) -> u32 {
        self.0 & Self::FIELD_LIMIT
    }

    pub const fn lanes(self) -> u32 {
        self.0 >> 15 & Self::FIELD_LIMIT
    }

    pub const fn total_bits(self) -> u32 {
        self.bits() * self.lanes()
    }

    /// The bytes that a store of this type writes.
    pub const fn bytes(self) -> u32 {
        self.total_bits().div_ceil(8)
    }

    pub const fn dwords(self) -> u32 {
        self.total_bits().div_ceil(32)
    }

    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self::new(self.kind(), self.bits(), lanes)
    }

    pub const fn element(self) -> Self {
        self.with_lanes(1)
    }

    /// The integer type of the same shape.
    pub const fn to_int(self) -> Self {
        Self::new(Kind::Int, self.bits(), self.lanes())
    }

    pub const fn is_vector(self) -> bool {
        self.lanes() > 1
    }

    pub const fn is_int(self) -> bool {
        matches!(self.kind(), Kind::Int)
    }

    pub const fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Float)
    }

    /// Ones in the type's bits, or in all 64 if it is wider.
    pub const fn mask(self) -> u64 {
        let bits = self.total_bits();
        if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            write!(formatter, "v{}", self.lanes())?;
        }
        match self.kind() {
            Kind::Int => write!(formatter, "i{}", self.bits()),
            Kind::Float => write!(formatter, "f{}", self.bits()),
            Kind::Void => formatter.write_str("void"),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
