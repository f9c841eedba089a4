//! Address arithmetic and casts between address spaces.
//!
//! Constants are moved to the end of a sum, where an addressing mode can take them:
//!
//! ```text
//! (p + 16) + sext(i + 1) * 4      becomes      (p + sext(i) * 4) + 20
//! ```

use super::values::Nodes;
use super::{Translator, refusal, settings};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{AddressSpace, ValueId};
use crate::ops::{Flags, Op, Type};

/// A larger constant fits no instruction's offset field, and is better left where it may be added once a wave.
const MOVABLE_OFFSET: u64 = 4096;

/// The null of LDS and scratch.
const SEGMENT_NULL: u64 = u32::MAX as u64;

fn signed(bits: u64, ty: Type) -> i64 {
    let unused = 64 - ty.bits().min(64);
    (bits as i64) << unused >> unused
}

impl Translator<'_> {
    pub(super) fn element_pointer(&mut self, id: ValueId, stride: u64, ty: Type) -> Result<NodeId> {
        if self.body[id].ty.address_space().is_some_and(AddressSpace::is_fat) && !ty.is_vector() {
            let [base, index] = self.operands(id)?;
            let (mut words, index) = (self.dwords(base, Op::Zext)?, self.nodes.resize(index, Type::I32, Op::Sext));
            let bytes = self.scale(index, stride, Flags::empty());
            words[0] = self.nodes.binary(Op::Add, words[0], bytes);
            return self.join_bits(&words, ty);
        }
        if ty.bits() > 64 {
            return Err(refusal("`getelementptr` on a buffer descriptor is not supported"));
        }
        let (operands, flags) = (self.body.operands(id), self.flags(id));
        let base = self.value(operands[0])?;
        if !ty.is_vector()
            && let Some(index) = self.body.as_signed(operands[1])
        {
            return Ok(self.add_offset(base, index.wrapping_mul(stride as i64), flags));
        }
        let index = self.value(operands[1])?;
        let (base, index) = (self.splat(base, ty.lanes()), self.splat(index, ty.lanes()));
        let mut sum_flags = flags & (Flags::NUW | Flags::INBOUNDS);
        let index = self.nodes.resize(index, ty, Op::Sext);
        let is_movable = |offset: i64| offset.unsigned_abs() < MOVABLE_OFFSET || ty == Type::I32;
        let (mut variable, mut offset, mut scale_flags) = (index, 0, flags & (Flags::NUW | Flags::NSW));
        if let Some((rest, constant)) = self.split_index(index)
            && is_movable(constant.wrapping_mul(stride as i64))
        {
            (variable, offset) = (rest, constant.wrapping_mul(stride as i64));
            (sum_flags, scale_flags) = (Flags::empty(), Flags::empty());
        }
        let scaled = self.scale(variable, stride, scale_flags);
        let mut start = base;
        if let Some((rest, constant, base_flags)) = self.split_offset(base).filter(|split| is_movable(split.1)) {
            (start, offset) = (rest, offset.wrapping_add(constant));
            // Terms that are all unsigned stay within the object in any order.
            sum_flags =
                if (sum_flags & base_flags).contains(Flags::NUW) { sum_flags & base_flags } else { Flags::empty() };
        }
        let sum = self.binary(Op::Add, start, scaled, sum_flags);
        Ok(self.add_offset(sum, offset, sum_flags))
    }

    fn scale(&mut self, index: NodeId, stride: u64, flags: Flags) -> NodeId {
        let ty = self.nodes.ty(index);
        let (op, factor_type, factor) = match stride {
            1 => return index,
            _ if !stride.is_power_of_two() || stride.ilog2() >= ty.bits() => (Op::Mul, ty, stride),
            _ => (Op::Shl, if ty.is_vector() { ty } else { Type::I32 }, stride.ilog2().into()),
        };
        let factor = self.nodes.constant(factor_type, factor);
        self.nodes.node(Shape::new(op, ty).with_flags(flags), &[index, factor])
    }

    /// A scalar sum as its variable term, its constant term and its flags.
    fn split_offset(&self, sum: NodeId) -> Option<(NodeId, i64, Flags)> {
        let node = &self.nodes.dag[sum];
        let flags = match node.op {
            _ if node.ty.is_vector() || node.ty.bits() > 64 => return None,
            Op::Add => node.flags,
            Op::Or if node.flags.contains(Flags::DISJOINT) => Flags::NUW | Flags::NSW,
            _ => return None,
        };
        let (rest, constant) = self.nodes.dag.with_constant(sum, node.op)?;
        Some((rest, signed(constant, node.ty), flags))
    }

    /// An index as a variable and a constant term, also through an extension of a sum that does not wrap.
    fn split_index(&mut self, index: NodeId) -> Option<(NodeId, i64)> {
        let (extension, ty) = (self.nodes.dag[index].op, self.nodes.ty(index));
        let needed = match extension {
            Op::Sext => Flags::NSW,
            Op::Zext => Flags::NUW,
            _ => return self.split_offset(index).map(|(rest, constant, _)| (rest, constant)),
        };
        let (rest, constant, flags) = self.split_offset(self.nodes.dag.operand(index, 0))?;
        let is_exact = flags.contains(needed) && (constant >= 0 || extension == Op::Sext);
        is_exact.then(|| (self.nodes.op(extension, ty, &[rest]), constant))
    }

    /// `base + offset`, with the flags of a `getelementptr`.
    pub(super) fn add_offset(&mut self, mut base: NodeId, mut offset: i64, mut flags: Flags) -> NodeId {
        if offset == 0 {
            return base;
        }
        flags &= Flags::NUW | Flags::INBOUNDS;
        if self.nodes.dag[base].op == Op::Add
            && let Some((rest, constant, base_flags)) = self.split_offset(base)
        {
            (base, offset, flags) = (rest, offset.wrapping_add(constant), flags & base_flags);
        }
        let ty = self.nodes.ty(base);
        if flags.contains(Flags::INBOUNDS) && signed(offset as u64, ty) >= 0 {
            flags |= Flags::NUW;
        }
        let offset = self.nodes.constant(ty, offset as u64);
        self.binary(Op::Add, base, offset, flags)
    }

    /// The 64-bit address of a pointer in address space 6.
    pub(super) fn widen_constant_address(&mut self, pointer: NodeId) -> Result<NodeId> {
        let high = settings::number(&self.function.attributes, "amdgpu-32bit-address-high-bits", 0)?;
        let high = self.nodes.word(high.unwrap_or(0));
        let cannot_wrap = |&(_, offset, flags): &(NodeId, i64, Flags)| offset >= 0 && flags.contains(Flags::NUW);
        let (low, offset, flags) =
            self.split_offset(pointer).filter(cannot_wrap).unwrap_or((pointer, 0, Flags::empty()));
        let base = self.nodes.tuple(&[low, high]);
        Ok(self.add_offset(base, offset, flags))
    }

    /// The first operand of `id`, in the address space of its result.
    pub(super) fn cast_address_space(&mut self, id: ValueId, non_null: bool) -> Result<NodeId> {
        let source = self.body.operands(id)[0];
        let spaces = self.body[source].ty.address_space().zip(self.body[id].ty.address_space());
        let (from, to) = spaces.ok_or_else(|| refusal("only a pointer can be cast to another address space"))?;
        let non_null = non_null || self.origins.of(source).is_variable;
        let pointers = self.value(source).map(|pointers| self.lanes(pointers))?;
        let lanes: Result<Nodes> =
            pointers.into_iter().map(|lane| self.cast_pointer(lane, from, to, non_null)).collect();
        Ok(self.vector(&lanes?))
    }

    /// To the start of a buffer.
    pub(super) fn fat_pointer(&mut self, descriptor: NodeId, space: AddressSpace) -> Result<NodeId> {
        let mut words = self.dwords(descriptor, Op::Zext)?;
        words.insert_many(0, vec![self.nodes.word(0); space.pointer_bits() as usize / 32 - words.len()]);
        self.join_bits(&words, Type::int(space.pointer_bits()))
    }

    fn cast_pointer(
        &mut self,
        pointer: NodeId,
        from: AddressSpace,
        to: AddressSpace,
        non_null: bool,
    ) -> Result<NodeId> {
        let (cast, from_null, to_null) = match (from, to) {
            _ if from == to || from.pointer_bits() == 64 && to.pointer_bits() == 64 => return Ok(pointer),
            (AddressSpace::BUFFER_RESOURCE, _) if to.is_fat() => return self.fat_pointer(pointer, to),
            (AddressSpace::CONSTANT_32BIT, _) if to.pointer_bits() == 64 => {
                return self.widen_constant_address(pointer);
            }
            (_, AddressSpace::CONSTANT_32BIT) if from.pointer_bits() == 64 => return Ok(self.nodes.dword(pointer, 0)),
            (AddressSpace::FLAT, AddressSpace::LOCAL | AddressSpace::PRIVATE) => {
                (self.nodes.dword(pointer, 0), 0, SEGMENT_NULL)
            }
            (AddressSpace::LOCAL | AddressSpace::PRIVATE, AddressSpace::FLAT) => {
                let aperture = self.aperture(from)?;
                self.interface.uses_flat_scratch |=
                    from == AddressSpace::PRIVATE && self.target.scratch().flat.exists();
                (self.nodes.tuple(&[pointer, aperture]), SEGMENT_NULL, 0)
            }
            _ => return Err(refusal(format!("a cast from address space {} to {} is not supported", from.0, to.0))),
        };
        if non_null {
            return Ok(cast);
        }
        let is_valid = self.nodes.compare_with(Op::Ne, pointer, from_null);
        let null = self.nodes.constant(self.nodes.ty(cast), to_null);
        Ok(self.nodes.select(is_valid, cast, null))
    }
}
