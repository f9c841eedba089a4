//! Splits loads and stores into the accesses that their address space has, and picks the loads that are scalar.

use super::value::LegalValue;
use super::{Legalizer, Nodes};
use crate::diagnostic::Location;
use crate::forms::dag::address::{memory_class, split_offset};
use crate::forms::dag::{NodeId, Shape};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Op, Type};
use crate::target::{Feature, MemoryClass, Target};

/// The operations that move one byte, two bytes and whole dwords.
pub type Transfers = [Op; 3];

impl Legalizer<'_> {
    pub(super) fn access(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let access = MemoryAccess::from_bits(shape.payload);
        match shape.op {
            Op::Load => self.load(shape.ty, operands[0].node(), access),
            Op::Store => self.store(operands[0], operands[1].node(), access),
            Op::Fence | Op::MachineRead | Op::MachineEffect | Op::MachineUpdate => self.in_registers(shape, operands),
            _ if access.space == AddressSpace::Buffer || shape.op == Op::SbufferLoad => self.buffer(shape, operands),
            _ => {
                let mut operands = super::Values::from_slice(operands);
                if let Some(address) = operands.last_mut() {
                    *address = LegalValue::scalar(address.ty, self.address(address.node(), 0, access, false));
                }
                self.in_registers(shape, &operands)
            }
        }
    }

    fn load(&mut self, ty: Type, address: NodeId, access: MemoryAccess) -> LegalValue {
        let (target, scalar) = (self.builder.target, self.is_scalar(ty, address, access));
        let transfers = match scalar {
            true => [Op::ScalarLoadU8, Op::ScalarLoadU16, Op::ScalarLoad],
            false => [Op::LoadU8, Op::LoadU16, Op::Load],
        };
        let widest = target.widest_scalar_load(self.interface);
        let size = |offset, left: u32| {
            if scalar && (access.align() < 4 || left == 12 && target.has(Feature::OddScalarLoads)) {
                return left;
            }
            let part = access.at_offset(offset);
            // Reading on to the end of an aligned unit touches no other page.
            let padded = left.next_power_of_two();
            let may_pad = access.is_plain() && padded <= part.align() && (scalar || padded <= 8);
            let left = if may_pad { padded } else { left };
            if scalar { 1 << left.next_multiple_of(4).min(widest).ilog2() } else { piece_bytes(target, part, left) }
        };
        self.check_atomic(ty, access, size(0, ty.bytes()));
        self.read_pieces(ty, transfers, size, |this, op, ty, offset| {
            let address = this.address(address, offset, access, scalar);
            this.builder.access(op, ty, &[address], access.at_offset(offset))
        })
    }

    fn store(&mut self, value: LegalValue, address: NodeId, access: MemoryAccess) -> LegalValue {
        let target = self.builder.target;
        let size = |offset, left| piece_bytes(target, access.at_offset(offset), left);
        self.check_atomic(value.ty, access, size(0, value.ty.bytes()));
        self.write_pieces(value, [Op::StoreB8, Op::StoreB16, Op::Store], size, |this, op, data, offset| {
            let is_needless = this.builder.dag[data].op == Op::Undef && access.is_plain();
            if !is_needless {
                let address = this.address(address, offset, access, false);
                this.builder.access(op, Type::VOID, &[data, address], access.at_offset(offset));
            }
        })
    }

    fn check_atomic(&mut self, ty: Type, access: MemoryAccess, first_piece: u32) {
        if access.is_atomic() && access.space != AddressSpace::Private && first_piece < ty.bytes() {
            let message = format!("an atomic access of {ty} at alignment {} is not supported", access.align());
            self.builder.refuse(Type::I32, message);
        }
    }

    /// Assembles a value from loads. `size` gives the bytes of the piece at an offset, given how many are left.
    pub(super) fn read_pieces(
        &mut self,
        ty: Type,
        transfers: Transfers,
        size: impl Fn(u32, u32) -> u32,
        mut read: impl FnMut(&mut Self, Op, Type, u32) -> NodeId,
    ) -> LegalValue {
        let (mut words, mut offset) = (Nodes::new(), 0);
        while offset < ty.bytes() {
            let bytes = size(offset, ty.bytes() - offset);
            let piece = read(self, transfer(transfers, bytes), Type::tuple(bytes.div_ceil(4)), offset);
            for index in 0..bytes.div_ceil(4) {
                let word = self.builder.dword(piece, index);
                if bytes < 4 { self.append_bits(&mut words, 8 * offset, word, 8 * bytes) } else { words.push(word) }
            }
            offset += bytes;
        }
        self.value_of_words(ty, &words)
    }

    pub(super) fn write_pieces(
        &mut self,
        value: LegalValue,
        transfers: Transfers,
        size: impl Fn(u32, u32) -> u32,
        mut write: impl FnMut(&mut Self, Op, NodeId, u32),
    ) -> LegalValue {
        let (mut words, total) = (self.words(value), value.ty.bytes());
        if !value.ty.total_bits().is_multiple_of(8) {
            let last = words.len() - 1;
            words[last] = self.extended(words[last], value.ty.total_bits() % 32, Op::Zext);
        }
        let mut offset = 0;
        while offset < total {
            let (bytes, first) = (size(offset, total - offset), offset as usize / 4);
            let data = match bytes {
                1 | 2 if value.ty.is_vector() && value.ty.bits() == 8 * bytes && !value.is_packed() => {
                    let lane = self.lane(value, offset / bytes);
                    self.words(lane)[0]
                }
                1 | 2 => self.funnel(None, words[first], offset % 4 * 8),
                _ => self.builder.tuple(&words[first..][..bytes as usize / 4]),
            };
            write(self, transfer(transfers, bytes), data, offset);
            offset += bytes;
        }
        LegalValue::default()
    }

    fn is_scalar(&mut self, ty: Type, address: NodeId, access: MemoryAccess) -> bool {
        let is_unwritten = access.flags.intersects(AccessFlags::INVARIANT | AccessFlags::UNCLOBBERED);
        let is_served = match access.space {
            AddressSpace::Constant => !access.is_atomic() && (access.is_plain() || ty.bytes() >= 4),
            AddressSpace::Global => is_unwritten && access.is_plain(),
            _ => false,
        };
        if self.builder.dag[address].divergent {
            return false;
        }
        if !is_served {
            if matches!(access.space, AddressSpace::Constant | AddressSpace::Global) && !access.is_plain() {
                self.remarks.missed("scalar-load", self.builder.location, Location::NONE, || {
                    "the uniform load stays on the vector unit: it is volatile or atomic".into()
                });
            }
            return false;
        }
        if self.builder.target.has(Feature::OddScalarLoads) && ty.bytes() <= access.align() {
            return true;
        }
        if access.align() < 4 {
            self.remarks.missed("scalar-load", self.builder.location, Location::NONE, || {
                format!("the uniform load stays on the vector unit: its alignment is {}, not 4", access.align())
            });
        }
        access.align() >= 4
    }

    /// The address of a piece. A constant that the instruction cannot hold is split, so that neighbours share a base.
    fn address(&mut self, address: NodeId, offset: u32, access: MemoryAccess, scalar: bool) -> NodeId {
        let address = self.builder.offset(address, offset);
        let class = memory_class(access.space, self.builder.target);
        let is_free = matches!(class, MemoryClass::Global) || access.space == AddressSpace::Private;
        let is_checked =
            access.space == AddressSpace::Private && self.builder.target.has(Feature::ScratchBaseRangeChecked);
        if scalar || !is_free || is_checked {
            return address;
        }
        // A scalar base takes the rest in the VGPR offset.
        if class == MemoryClass::Global && !self.builder.dag[address].divergent {
            return address;
        }
        self.with_near_offset(address, class)
    }

    /// `base + constant` as `(base + far) + near`, if only `near` fits the class's immediate.
    pub(super) fn with_near_offset(&mut self, address: NodeId, class: MemoryClass) -> NodeId {
        let range = self.builder.target.offset_range(class);
        let (base, constant) = split_offset(&self.builder.dag, address);
        if base == address || i32::try_from(constant).is_ok_and(|constant| range.contains(&constant)) {
            return address;
        }
        let least = if class == MemoryClass::Global { i64::from(*range.start()) } else { 0 };
        let near = least + (constant.wrapping_sub(least) & (i64::from(*range.end()) - least));
        self.remarks.missed("offset", self.builder.location, Location::NONE, || {
            format!(
                "the offset {constant} is outside the immediate's range {range:?}; {} is added first",
                constant.wrapping_sub(near)
            )
        });
        // A negative constant would leave a base below the object, which a range check rejects.
        if constant < 0 && class != MemoryClass::Global {
            return address;
        }
        let far = self.moved(base, constant.wrapping_sub(near), class);
        self.builder.binary_with(Op::Add, far, near as u64)
    }

    /// `base + far`. The sum of a uniform base and an offset of 32 bits stays one.
    fn moved(&mut self, base: NodeId, far: i64, class: MemoryClass) -> NodeId {
        let dag = &self.builder.dag;
        let terms = dag.as_operation(base, Op::Add).filter(|_| class == MemoryClass::Global);
        let mut orders = terms.into_iter().flat_map(|[left, right]| [[left, right], [right, left]]);
        let parts = orders.find_map(|[uniform, wide]| match dag.with_constant(wide, Op::Pair) {
            Some((offset, 0)) if !dag[uniform].divergent => Some((uniform, wide, offset)),
            _ => None,
        });
        let fits = |offset: NodeId| {
            u64::try_from(far).is_ok_and(|far| dag[offset].facts.most(Type::I32) + far <= u32::MAX.into())
        };
        let anchored = |this: &mut Self, term: NodeId| {
            let sum = this.builder.binary_with(Op::Add, term, far as u64);
            this.builder.op(Op::Anchor, this.builder.ty(sum), &[sum])
        };
        let [uniform, wide] = match parts {
            Some((uniform, _, offset)) if fits(offset) => {
                let halves = [anchored(self, offset), self.builder.word(0)];
                [uniform, self.builder.tuple(&halves)]
            }
            Some((uniform, wide, _)) => [anchored(self, uniform), wide],
            None => return anchored(self, base),
        };
        self.builder.binary(Op::Add, uniform, wide)
    }
}

fn transfer(transfers: Transfers, bytes: u32) -> Op {
    transfers[(bytes as usize).min(3) - 1]
}

/// The most bytes, up to `left`, that one vector-memory or LDS access moves.
fn piece_bytes(target: Target, access: MemoryAccess, left: u32) -> u32 {
    let (align, has) = (access.align(), |feature| target.has(feature));
    let (unaligned, most) = match access.space {
        AddressSpace::Private => {
            (has(Feature::UnalignedScratchAccess), if has(Feature::ArchitectedScratch) { 16 } else { 4 })
        }
        AddressSpace::Local => {
            (has(Feature::UnalignedLdsAccess), align.clamp(4, if has(Feature::WideLdsAccesses) { 16 } else { 8 }))
        }
        // The address may lie in scratch.
        AddressSpace::Flat if has(Feature::DwordFlatScratch) && !access.is_atomic() => (false, 4),
        AddressSpace::Flat => {
            let anywhere = has(Feature::UnalignedLdsAccess) && has(Feature::UnalignedScratchAccess);
            (anywhere, if has(Feature::LdsMisalignedBug) || align < 4 { align.clamp(4, 16) } else { 16 })
        }
        _ => (has(Feature::UnalignedGlobalAccess), 16),
    };
    dwords_or_less(target, left.min(if unaligned || align >= 4 { most } else { align }))
}

/// The largest size of an access that is at most `bytes`.
pub fn dwords_or_less(target: Target, bytes: u32) -> u32 {
    match bytes {
        16.. => 16,
        12.. if target.has(Feature::ThreeDwordAccesses) => 12,
        _ => 1 << bytes.ilog2(),
    }
}
