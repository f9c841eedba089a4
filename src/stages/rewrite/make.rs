//! Shorthands for creating nodes.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Builder, address};
use crate::forms::dag::{NodeId, Shape};
use crate::matcher::Phase;
use crate::ops::{AddressSpace, Flags, MemoryAccess, Op, Type};

impl Builder<'_> {
    pub fn ty(&self, node: NodeId) -> Type {
        self.dag[node].ty
    }

    pub fn op(&mut self, op: Op, ty: Type, operands: &[NodeId]) -> NodeId {
        self.node(Shape::new(op, ty), operands)
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        self.op(op, self.ty(left), &[left, right])
    }

    /// `value op constant`, for a scalar.
    pub fn binary_with(&mut self, op: Op, value: NodeId, constant: u64) -> NodeId {
        let ty = if matches!(op, Op::Shl | Op::Lshr | Op::Ashr) { Type::I32 } else { self.ty(value) };
        let constant = self.constant(ty, constant);
        self.binary(op, value, constant)
    }

    pub fn compare(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        self.op(op, Type::I1.with_lanes(self.ty(left).lanes()), &[left, right])
    }

    pub fn compare_with(&mut self, op: Op, value: NodeId, constant: u64) -> NodeId {
        let constant = self.constant(self.ty(value), constant);
        self.compare(op, value, constant)
    }

    pub fn select(&mut self, condition: NodeId, if_true: NodeId, if_false: NodeId) -> NodeId {
        self.op(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    pub fn bitcast(&mut self, value: NodeId, ty: Type) -> NodeId {
        if self.ty(value) == ty { value } else { self.op(Op::Bitcast, ty, &[value]) }
    }

    /// Truncates an integer, extends it with `extension`, or leaves it as it is.
    pub fn resize(&mut self, value: NodeId, ty: Type, extension: Op) -> NodeId {
        match self.ty(value).bits().cmp(&ty.bits()) {
            Ordering::Less => self.op(extension, ty, &[value]),
            Ordering::Equal => value,
            Ordering::Greater => self.op(Op::Trunc, ty, &[value]),
        }
    }

    /// A constant with these bits in each lane. A lane of more than 64 bits is zero above them.
    pub fn constant(&mut self, ty: Type, bits: u64) -> NodeId {
        if ty.is_vector() {
            let lane = self.constant(ty.element(), bits);
            let lanes = SmallVec::<[NodeId; 8]>::from_elem(lane, ty.lanes() as usize);
            return self.op(Op::BuildVector, ty, &lanes);
        }
        if ty.bits() > 64 {
            let low = self.constant(Type::I64, bits);
            return self.op(Op::Zext, ty, &[low]);
        }
        self.raw_constant(ty, bits)
    }

    /// One constant node for all the bits of a type of at most 64.
    #[inline]
    pub fn raw_constant(&mut self, ty: Type, bits: u64) -> NodeId {
        let bits = bits & ty.mask();
        let slot = (bits ^ bits >> 27 ^ u64::from(ty.bits() / 8) << 4) as usize % self.recent_constants.len();
        let (recent_bits, recent_type, recent) = self.recent_constants[slot];
        if (recent_bits, recent_type) == (bits, ty) && recent.is_some() {
            return recent;
        }
        let node = self.node(Shape::new(Op::Constant, ty).with_payload(bits), &[]);
        self.recent_constants[slot] = (bits, ty, node);
        node
    }

    pub fn word(&mut self, bits: u32) -> NodeId {
        self.raw_constant(Type::I32, bits.into())
    }

    pub fn truth(&mut self, value: bool) -> NodeId {
        self.raw_constant(Type::I1, value.into())
    }

    pub fn undef(&mut self, ty: Type) -> NodeId {
        self.op(Op::Undef, ty, &[])
    }

    pub fn access(&mut self, op: Op, ty: Type, operands: &[NodeId], access: MemoryAccess) -> NodeId {
        let mut operands = SmallVec::<[NodeId; 8]>::from_slice(operands);
        if let Some(last) = operands.last_mut().filter(|_| self.phase == Phase::Combine && op != Op::SbufferLoad) {
            *last = address::normalized(self, *last, access.space);
        }
        self.node(Shape::new(op, ty).with_access(access), &operands)
    }

    /// The address that an access of `space` would use in place of `address`.
    pub fn normalized_address(&mut self, address: NodeId, space: AddressSpace) -> NodeId {
        address::normalized(self, address, space)
    }

    /// The address of a later part of the object that `address` points at.
    pub fn offset(&mut self, address: NodeId, bytes: u32) -> NodeId {
        if bytes == 0 {
            return address;
        }
        let ty = self.ty(address);
        let bytes = self.constant(ty, bytes.into());
        self.node(Shape::new(Op::Add, ty).with_flags(Flags::NUW | Flags::INBOUNDS), &[address, bytes])
    }

    /// Dwords as one value of [`Type::tuple`].
    pub fn tuple(&mut self, words: &[NodeId]) -> NodeId {
        match words {
            &[word] => word,
            [_, _] => self.op(Op::Pair, Type::I64, words),
            _ => self.op(Op::BuildVector, Type::tuple(words.len() as u32), words),
        }
    }

    /// One dword of a value of [`Type::tuple`].
    pub fn dword(&mut self, tuple: NodeId, index: u32) -> NodeId {
        match self.ty(tuple) {
            Type::I32 => tuple,
            Type::I64 => self.op(if index == 0 { Op::Lo } else { Op::Hi }, Type::I32, &[tuple]),
            _ => {
                let index = self.word(index);
                self.op(Op::Extract, Type::I32, &[tuple, index])
            }
        }
    }
}
