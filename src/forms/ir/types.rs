//! Types and their layout in memory. Only arrays and structures are interned.
//!
//! Sizes are amdgcn's, and so are the alignments that the module's data layout does not state.

use hashbrown::HashMap;

use super::{Layout, LayoutSubject, index_type, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(pub u16);

impl AddressSpace {
    pub const FLAT: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    /// The global data share.
    pub const REGION: Self = Self(2);
    /// The local data share (LDS).
    pub const LOCAL: Self = Self(3);
    pub const CONSTANT: Self = Self(4);
    pub const PRIVATE: Self = Self(5);
    pub const CONSTANT_32BIT: Self = Self(6);
    pub const BUFFER_FAT_POINTER: Self = Self(7);
    pub const BUFFER_RESOURCE: Self = Self(8);
    pub const BUFFER_STRIDED_POINTER: Self = Self(9);

    /// Whether a pointer is a buffer's descriptor above a place in the buffer.
    pub fn is_fat(self) -> bool {
        matches!(self, Self::BUFFER_FAT_POINTER | Self::BUFFER_STRIDED_POINTER)
    }

    /// Whether a pointer is an offset into memory of the workgroup or lane. Flat null corresponds to all ones there.
    pub fn is_segment(self) -> bool {
        matches!(self, Self::REGION | Self::LOCAL | Self::PRIVATE)
    }

    pub fn pointer_bits(self) -> u32 {
        match self {
            Self::REGION | Self::LOCAL | Self::PRIVATE | Self::CONSTANT_32BIT => 32,
            Self::BUFFER_FAT_POINTER => 160,
            Self::BUFFER_RESOURCE => 128,
            Self::BUFFER_STRIDED_POINTER => 192,
            _ => 64,
        }
    }
}

/// A type that a vector may have as its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u16),
    Half,
    BFloat,
    Float,
    Double,
    Pointer(AddressSpace),
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits.into(),
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::Pointer(space) => space.pointer_bits(),
        }
    }
}

index_type!(
    /// An array or structure type in [`Types`].
    AggregateId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// The element, and the number of lanes.
    Vector(Scalar, u16),
    Aggregate(AggregateId),
    /// The type of a metadata argument.
    Metadata,
    Token,
}

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const HALF: Self = Self::Scalar(Scalar::Half);
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    pub const DOUBLE: Self = Self::Scalar(Scalar::Double);

    pub const fn int(bits: u32) -> Self {
        Self::Scalar(Scalar::Int(bits as u16))
    }

    pub const fn pointer(space: AddressSpace) -> Self {
        Self::Scalar(Scalar::Pointer(space))
    }

    /// The scalar itself, or a vector's element.
    pub fn element(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// The lanes of a vector; 1 for any other type.
    pub fn lanes(self) -> u32 {
        match self {
            Self::Vector(_, lanes) => lanes.into(),
            _ => 1,
        }
    }

    /// The same shape, scalar or vector, with another element.
    pub fn with_element(self, element: Scalar) -> Self {
        match self {
            Self::Vector(_, lanes) => Self::Vector(element, lanes),
            _ => Self::Scalar(element),
        }
    }

    /// The bits of a scalar or of a vector's element; 0 for any other type.
    pub fn element_bits(self) -> u32 {
        self.element().map_or(0, Scalar::bits)
    }

    /// The bits of a scalar or of a whole vector; 0 for any other type.
    pub fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::Vector(..))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Aggregate(_))
    }

    /// An integer or a vector of them.
    pub fn is_int(self) -> bool {
        matches!(self.element(), Some(Scalar::Int(_)))
    }

    /// A floating-point number or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(self.element(), Some(Scalar::Half | Scalar::BFloat | Scalar::Float | Scalar::Double))
    }

    /// The address space of a pointer or of a vector of them.
    pub fn address_space(self) -> Option<AddressSpace> {
        match self.element() {
            Some(Scalar::Pointer(space)) => Some(space),
            _ => None,
        }
    }
}

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    pub log2: u8,
}

impl Align {
    pub const ONE: Self = Self { log2: 0 };

    /// The largest power of two that divides `bytes`, which is not 0.
    pub const fn of(bytes: u64) -> Self {
        Self { log2: bytes.trailing_zeros() as u8 }
    }

    pub fn bytes(self) -> u64 {
        1 << self.log2
    }

    /// The alignment that is left `offset` bytes further on.
    pub fn at_offset(self, offset: u64) -> Self {
        Self::of(self.bytes() | offset)
    }

    pub fn round_up(self, offset: u64) -> u64 {
        offset.next_multiple_of(self.bytes())
    }
}

/// What an aggregate is made of. Named structures are equal when their fields are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Array { element: Type, length: u64 },
    Struct { fields: Vec<Type>, packed: bool },
}

#[derive(Clone, Debug)]
struct Aggregate {
    shape: Shape,
    /// The byte offset of each field of a structure.
    offsets: Vec<u64>,
    /// For each field of a struct, the leaves of those before it.
    first_leaves: Vec<u64>,
    size: u64,
    align: Align,
    leaves: u64,
    depth: u32,
    parts: u64,
}

/// The aggregate types of a module, and the layout of all types.
#[derive(Clone, Debug)]
pub struct Types {
    aggregates: Vec<Aggregate>,
    by_shape: HashMap<Shape, AggregateId>,
    layout: Layout,
}

impl Default for Types {
    fn default() -> Self {
        let mut types =
            Self { aggregates: Vec::with_capacity(7), by_shape: HashMap::with_capacity(7), layout: Layout::default() };
        for bits in [8, 16, 32, 64] {
            types.intern(Shape::Struct { fields: vec![Type::int(bits), Type::I1], packed: false });
        }
        types
    }
}

impl Types {
    /// `{iN, i1}`, the result of a `cmpxchg`, for 8, 16, 32 or 64 bits. These are in every table.
    pub fn int_with_flag(bits: u32) -> Type {
        Type::Aggregate(AggregateId(bits.ilog2() - 3))
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Lays the types out anew. `None` if one grows past [`limits::TYPE_BYTES`].
    pub fn set_layout(&mut self, layout: Layout) -> Option<()> {
        self.layout = layout;
        for index in 0..self.aggregates.len() {
            self.aggregates[index] = self.lay_out(self.aggregates[index].shape.clone())?;
        }
        Some(())
    }

    /// `None` if the type is larger than [`limits::TYPE_BYTES`].
    pub fn intern(&mut self, shape: Shape) -> Option<Type> {
        if let Some(&id) = self.by_shape.get(&shape) {
            return Some(Type::Aggregate(id));
        }
        let aggregate = self.lay_out(shape.clone())?;
        let id = AggregateId::new(self.aggregates.len());
        self.aggregates.push(aggregate);
        self.by_shape.insert(shape, id);
        Some(Type::Aggregate(id))
    }

    fn lay_out(&self, shape: Shape) -> Option<Aggregate> {
        let (mut offsets, mut size, mut align, mut leaves, mut depth) = (Vec::new(), 0, Align::ONE, 0u64, 0);
        let mut first_leaves = Vec::new();
        match &shape {
            &Shape::Array { element, length } => {
                size = self.size(element).checked_mul(length)?;
                (align, depth) = (self.align(element), self.depth(element));
                leaves = self.leaf_count(element).saturating_mul(length);
            }
            Shape::Struct { fields, packed } => {
                for &field in fields {
                    let field_align = if *packed { Align::ONE } else { self.align(field) };
                    let offset = field_align.round_up(size);
                    offsets.push(offset);
                    first_leaves.push(leaves);
                    size = Some(offset + self.size(field)).filter(|&size| size <= limits::TYPE_BYTES)?;
                    (align, depth) = (align.max(field_align), depth.max(self.depth(field)));
                    leaves = leaves.saturating_add(self.leaf_count(field));
                }
                size = align.round_up(size);
                if !packed {
                    align = align.max(self.layout.align_of(LayoutSubject::Structure));
                }
            }
        }
        let parts = match &shape {
            Shape::Array { element, .. } => self.part_count(*element).saturating_add(1),
            Shape::Struct { fields, .. } => {
                fields.iter().fold(1, |sum: u64, &field| sum.saturating_add(self.part_count(field)))
            }
        };
        (size <= limits::TYPE_BYTES).then_some(Aggregate {
            shape,
            offsets,
            first_leaves,
            size,
            align,
            leaves,
            depth: depth + 1,
            parts,
        })
    }

    pub fn shape(&self, id: AggregateId) -> &Shape {
        &self.aggregates[id.index()].shape
    }

    /// The bytes that a store of the type writes.
    pub fn store_size(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].size,
            _ => ty.bits().div_ceil(8).into(),
        }
    }

    /// The distance between two elements of an array of the type.
    pub fn size(&self, ty: Type) -> u64 {
        self.align(ty).round_up(self.store_size(ty))
    }

    pub fn align(&self, ty: Type) -> Align {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].align,
            _ => self.layout.align(ty),
        }
    }

    /// The type and byte offset of an aggregate's field or element, if it has that one.
    pub fn field(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let Type::Aggregate(id) = ty else { return None };
        let aggregate = &self.aggregates[id.index()];
        match &aggregate.shape {
            &Shape::Array { element, length } => (index < length).then(|| (element, index * self.size(element))),
            Shape::Struct { fields, .. } => Some((*fields.get(index as usize)?, aggregate.offsets[index as usize])),
        }
    }

    /// How many scalars and vectors the type holds.
    pub fn leaf_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].leaves,
            Type::Scalar(_) | Type::Vector(..) => 1,
            _ => 0,
        }
    }

    /// Visits each scalar and vector of the type with its byte offset, counted from `offset`.
    pub fn for_each_leaf(&self, ty: Type, offset: u64, visit: &mut impl FnMut(Type, u64)) {
        match ty {
            _ if self.leaf_count(ty) == 0 => {}
            Type::Aggregate(_) => {
                for (field, at) in (0..).map_while(|index| self.field(ty, index)) {
                    self.for_each_leaf(field, offset + at, visit);
                }
            }
            _ => visit(ty, offset),
        }
    }

    /// Which of an aggregate's leaves belong to a field.
    pub fn leaves_of_field(&self, ty: Type, index: u32) -> std::ops::Range<usize> {
        let (Type::Aggregate(id), Some((field, _))) = (ty, self.field(ty, index.into())) else { return 0..0 };
        let (aggregate, count) = (&self.aggregates[id.index()], self.leaf_count(field));
        let start = match aggregate.shape {
            Shape::Array { .. } => u64::from(index) * count,
            Shape::Struct { .. } => aggregate.first_leaves[index as usize],
        };
        start as usize..(start + count) as usize
    }

    /// How many types it takes to spell the type out.
    pub fn part_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].parts,
            _ => 1,
        }
    }

    /// How deeply aggregates nest in the type. The reader limits it, so a walk over a type may recurse.
    pub fn depth(&self, ty: Type) -> u32 {
        match ty {
            Type::Aggregate(id) => self.aggregates[id.index()].depth,
            _ => 0,
        }
    }
}
