//! Accesses through a buffer descriptor.

use super::memory::dwords_or_less;
use super::value::LegalValue;
use super::{Legalizer, Nodes};
use crate::forms::dag::{NodeId, Shape};
use crate::ops::{Op, Type};
use crate::target::{Feature, MemoryClass};

/// Where the byte offset stands among the operands that name the place.
const OFFSET: usize = 2;

impl Legalizer<'_> {
    pub(super) fn buffer(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let target = self.builder.target;
        let size = move |_, left| dwords_or_less(target, left);
        let first_place = operands.iter().rposition(|operand| operand.ty == Type::V4I32).unwrap_or(0);
        let (data, place) = operands.split_at(first_place);
        let place: Nodes = place.iter().map(|&operand| self.whole(operand)).collect();
        match shape.op {
            Op::SbufferLoad => self.scalar_buffer_load(shape, &place),
            Op::BufferLoad => {
                let transfers = [Op::BufferLoadU8, Op::BufferLoadU16, Op::BufferLoad];
                self.read_pieces(shape.ty, transfers, size, |this, op, ty, offset| {
                    this.buffer_node(Shape { op, ty, ..shape }, &[], &place, offset)
                })
            }
            Op::BufferStore => {
                let transfers = [Op::BufferStoreB8, Op::BufferStoreB16, Op::BufferStore];
                self.write_pieces(data[0], transfers, size, |this, op, data, offset| {
                    this.buffer_node(Shape { op, ..shape }, &[data], &place, offset);
                })
            }
            Op::BufferLoadFormat | Op::BufferStoreFormat | Op::TbufferLoad | Op::TbufferStore => {
                self.formatted(shape, data.first().copied(), place)
            }
            _ => {
                let data: Nodes = data.iter().map(|&operand| self.whole(operand)).collect();
                LegalValue::scalar(shape.ty, self.buffer_node(shape, &data, &place, 0))
            }
        }
    }

    fn buffer_node(&mut self, shape: Shape, data: &[NodeId], place: &[NodeId], offset: u32) -> NodeId {
        let mut operands: Nodes = data.iter().chain(place).copied().collect();
        let moved = self.builder.binary_with(Op::Add, place[OFFSET], offset.into());
        operands[data.len() + OFFSET] = self.with_near_offset(moved, MemoryClass::Buffer);
        self.builder.node(shape, &operands)
    }

    /// Each dword is range-checked by itself, so reading more than was asked for is harmless.
    fn scalar_buffer_load(&mut self, shape: Shape, operands: &[NodeId]) -> LegalValue {
        let &[descriptor, start, policy] = operands else { return self.refuse(shape, &[]) };
        let has_odd = self.builder.target.has(Feature::OddScalarLoads);
        let widest = self.builder.target.widest_scalar_load(self.interface);
        let size = |offset, left: u32| match left {
            1 | 2 if has_odd && offset == 0 => left,
            9..=12 if has_odd => 12,
            _ => left.next_power_of_two().clamp(4, widest),
        };
        self.read_pieces(shape.ty, [Op::SbufferLoadU8, Op::SbufferLoadU16, shape.op], size, |this, op, ty, offset| {
            let offset = this.builder.offset(start, offset);
            this.builder.node(Shape { op, ty, ..shape }, &[descriptor, offset, policy])
        })
    }

    fn formatted(&mut self, shape: Shape, data: Option<LegalValue>, mut place: Nodes) -> LegalValue {
        let ty = data.map_or(shape.ty, |data| data.ty);
        if ty.lanes() > 4 || !matches!(ty.bits(), 16 | 32) {
            let message = format!("`{}` moves one to four components of 16 or 32 bits, not {ty}", shape.op.name());
            self.builder.refuse(Type::I32, message);
            return self.op(Op::Undef, shape.ty, &[]);
        }
        let op = match shape.op {
            op if ty.bits() == 32 => op,
            Op::BufferLoadFormat => Op::BufferLoadD16,
            Op::BufferStoreFormat => Op::BufferStoreD16,
            Op::TbufferLoad => Op::TbufferLoadD16,
            _ => Op::TbufferStoreD16,
        };
        if ty.bits() == 16 {
            place.push(self.builder.word(ty.lanes()));
        }
        let is_unpacked = ty.bits() == 16 && ty.is_vector() && self.builder.target.has(Feature::UnpackedD16);
        let held = if is_unpacked { Type::I32.with_lanes(ty.lanes()) } else { ty.to_int() };
        if let Some(data) = data {
            let data = self.reinterpret(data, ty.to_int());
            let data = if is_unpacked { self.op(Op::Anyext, held, &[data]) } else { data };
            let words = self.words(data);
            let tuple = self.builder.tuple(&words);
            self.buffer_node(Shape { op, ..shape }, &[tuple], &place, 0);
            return LegalValue::default();
        }
        let tuple = self.buffer_node(Shape { op, ty: Type::tuple(held.dwords()), ..shape }, &[], &place, 0);
        let loaded = self.value_of_whole(held, tuple);
        let loaded = if is_unpacked { self.op(Op::Trunc, ty.to_int(), &[loaded]) } else { loaded };
        self.reinterpret(loaded, ty)
    }
}
