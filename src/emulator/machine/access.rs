//! Loads, stores and atomics. Lanes take their turns lowest first.

use smallvec::{SmallVec, smallvec};

use super::buffer::BufferDescriptor;
use super::invented::{Cell, Space};
use super::memory::{PRIVATE_APERTURE, SCRATCH_ADDRESS, SHARED_APERTURE};
use super::place::{LaneAddress, Writer};
use super::typed::{Conversion, sign_extend};
use super::wave::{Wave, lanes};
use super::{Faultable, Machine, in_lane};
use crate::emulator::Fallible;
use crate::emulator::launch::little_endian;
use crate::forms::machine_code::Instruction;
use crate::ops::{FloatMode, Op, Type, evaluate};
use crate::target::{
    Action, Addressing, AtomicKind, CachePolicy, DataFormat, Element, Feature, Field, Half, MemoryClass, MemoryInfo,
    NumberFormat, Physical, Setting, TypedFormat,
};

/// One lane's part of an instruction: its places, of which an LDS pair has two, and how many bytes are in range.
struct Request {
    lane: usize,
    places: SmallVec<[LaneAddress; 2]>,
    room: u64,
}

impl Machine<'_> {
    pub(super) fn scalar_load(&mut self, wave: &mut Wave, instruction: &Instruction, memory: MemoryInfo) -> Faultable {
        let unit = u64::from(self.target.generation().scalar_offset_unit);
        let scalar_offset = u64::from(wave.dword(instruction.get(Field::ScalarOffset), 0, 0));
        let offset = instruction.immediate(Field::Offset).wrapping_mul(unit).wrapping_add(scalar_offset);
        // What is less than a dword is aligned to its own size.
        let aligned = !(u64::from(memory.bytes).min(4) - 1);
        let descriptor = BufferDescriptor(wave.read(instruction.get(Field::Descriptor), 0));
        // An invented address is seldom aligned, and has to give what a vector load of it would.
        let at = |base: u64| match self.or_invented(LaneAddress::Linear(base.wrapping_add(offset)), None) {
            LaneAddress::Linear(address) => LaneAddress::Linear(address & aligned),
            invented => invented,
        };
        let (place, room) = if memory.class == MemoryClass::Scalar {
            (at(wave.read(instruction.get(Field::Base), 0) as u64), u64::MAX)
        } else if self.is_invented(descriptor) {
            (LaneAddress::Invented(Cell { space: descriptor.space(0), offset, lane: None }), u64::MAX)
        } else {
            (at(descriptor.base()), descriptor.bytes().saturating_sub(offset & aligned))
        };
        let mut bytes = [0; 64];
        let in_range = dwords_in_range(memory.bytes.into(), room);
        let address = place.run_at(0).0;
        match (place, &self.invented) {
            (LaneAddress::Invented(cell), Some(memory)) => memory.read(cell, &mut bytes[..in_range]),
            _ if in_range > 0 => self.memory.read(address, &mut bytes[..in_range])?,
            _ => {}
        }
        let mut dwords: SmallVec<[u32; 16]> =
            bytes[..memory.bytes.into()].chunks(4).map(|dword| little_endian(dword) as u32).collect();
        if memory.signed {
            dwords[0] = sign_extend(dwords[0].into(), 8 * u32::from(memory.bytes)) as u32;
        }
        let missing = if self.target.has(Feature::CacheScopes) { CachePolicy::SYSTEM_SCOPE } else { CachePolicy::GLC };
        if let Some(result) = instruction.get(Field::Dst).registers() {
            if !CachePolicy::from_bits_truncate(instruction.immediate(Field::Policy) as i32).intersects(missing) {
                self.check_fresh(wave, address, in_range, result.first)?;
            }
            wave.fill(result.first, 0, &dwords);
        }
        Ok(())
    }

    /// Returns whether any lane has reached LDS.
    pub(super) fn vector_access(
        &mut self,
        wave: &mut Wave,
        instruction: &Instruction,
        memory: MemoryInfo,
    ) -> Faultable<bool> {
        let conversion = self.conversion(wave, instruction, memory)?;
        let mut reaches_lds = false;
        for lane in lanes(wave.exec()) {
            let request = in_lane(lane, self.request(wave, instruction, memory, lane))?;
            reaches_lds |= request.places[0].is_lds();
            let done = match (memory.action, conversion) {
                (_, Some(conversion)) => self.convert(wave, instruction, conversion, &request),
                (Action::Load, _) => self.load(wave, instruction, memory, &request),
                (Action::LoadIntoLds, _) => self.load_into_lds(wave, instruction, memory, &request),
                (Action::Store, _) => self.store(wave, instruction, memory, &request),
                (Action::Atomic { kind, .. }, _) => self.atomic(wave, instruction, kind, memory.bytes.into(), &request),
            };
            in_lane(lane, done)?;
            // No memory is ever missing.
            if let Some(result) = instruction.get(Field::Dst).registers().filter(|_| memory.has_status) {
                wave.fill(result.first.plus(u16::from(result.dwords) - 1), lane, &[0]);
            }
        }
        Ok(reaches_lds)
    }

    fn request(&self, wave: &Wave, instruction: &Instruction, memory: MemoryInfo, lane: usize) -> Fallible<Request> {
        let address = wave.read(instruction.get(Field::Address), lane) as u64;
        let offset = instruction.immediate(Field::Offset);
        let mut room = u64::MAX;
        let mut places: SmallVec<_> = match (memory.class, memory.addressing) {
            (MemoryClass::Lds, addressing) if instruction.immediate(Field::Gds) != 0 => {
                if self.invented.is_none() || addressing != Addressing::Vector {
                    return Err("the global data share needs a launch with \"invent\", and takes no pairs".into());
                }
                let offset = address.wrapping_add(offset);
                smallvec![LaneAddress::Invented(Cell { space: Space::Gds, offset, lane: Some(wave.work_item(lane)) })]
            }
            (MemoryClass::Lds, Addressing::Vector) => smallvec![self.lds_place(wave, address as u32, offset)?],
            (MemoryClass::Lds, addressing) => {
                let unit = u64::from(memory.bytes) * if addressing == Addressing::Pair64 { 64 } else { 1 };
                let offsets = [offset, instruction.immediate(Field::Offset1)].into_iter();
                offsets
                    .map(|offset| self.lds_place(wave, address as u32, offset.wrapping_mul(unit)))
                    .collect::<Fallible<_>>()?
            }
            (MemoryClass::Flat, _) => smallvec![self.flat_place(wave, address, offset, lane)?],
            (MemoryClass::Scratch, _) => {
                let base = wave.dword(instruction.get(Field::Base), 0, 0);
                let has_carry = address % 4 + u64::from(base).wrapping_add(offset) % 4 >= 4;
                if has_carry && memory.addressing == Addressing::ScalarBase && self.target.has(Feature::ScratchCarryBug)
                {
                    return Err("the low two bits of the address carry, which this GPU gets wrong in scratch".into());
                }
                smallvec![self.scratch_place(wave, [address as u32, base], offset, lane)?]
            }
            (MemoryClass::Global, _) => {
                let base = wave.read(instruction.get(Field::Base), 0) as u64;
                smallvec![LaneAddress::Linear(base.wrapping_add(address).wrapping_add(offset))]
            }
            (_, addressing) => {
                let descriptor = BufferDescriptor(wave.read(instruction.get(Field::Descriptor), 0));
                let is_scratch = LaneAddress::Linear(descriptor.base()).is_scratch();
                let place;
                (place, room) = if self.invented.is_some() && self.descriptor.is_shader && is_scratch {
                    // Nothing tells which SGPR the shader takes for its scratch offset, so that was invented too.
                    descriptor.with_base(wave.scratch_address()).locate(
                        wave,
                        instruction,
                        addressing,
                        lane,
                        self.target,
                    )
                } else if self.is_invented(descriptor) && addressing != Addressing::Addr64 && !is_scratch {
                    (LaneAddress::Invented(descriptor.cell(wave, instruction, addressing, lane)), u64::MAX)
                } else {
                    descriptor.locate(wave, instruction, addressing, lane, self.target)
                };
                smallvec![place]
            }
        };
        places.iter_mut().for_each(|place| *place = self.or_invented(*place, Some(wave.work_item(lane))));
        if memory.bytes != 0 && room != 0 {
            places.iter().try_for_each(|&place| self.check_alignment(place, memory.bytes.into()))?;
        }
        Ok(Request { lane, places, room })
    }

    fn is_invented(&self, descriptor: BufferDescriptor) -> bool {
        self.invented.is_some() && !self.memory.is_given(descriptor.base())
    }

    fn lds_place(&self, wave: &Wave, base: u32, offset: u64) -> Fallible<LaneAddress> {
        let address = base.wrapping_add(offset as u32);
        if self.invented.is_some() {
            return Ok(LaneAddress::Lds(address.into()));
        }
        if self.target.has(Feature::LdsBaseRangeChecked) && (base as i32) < 0 {
            return Err(format!("the LDS base {} is negative, which is out of range on this GPU", base as i32));
        }
        let bound = wave.scalar(Physical::M0);
        if self.target.has(Feature::LdsNeedsM0) && address >= bound {
            return Err(format!("byte {address} of LDS is beyond the bound of {bound} that m0 sets"));
        }
        Ok(LaneAddress::Lds(address.into()))
    }

    /// The parts are what the VGPR and the SGPR hold.
    fn scratch_place(
        &self,
        wave: &Wave,
        [vector, scalar]: [u32; 2],
        offset: u64,
        lane: usize,
    ) -> Fallible<LaneAddress> {
        if wave.pair(Physical::FLAT_SCRATCH) != wave.scratch_address() {
            return Err("the function accesses scratch, but does not enable it".into());
        }
        let is_unsigned = self.target.has(Feature::ScratchBaseRangeChecked);
        let [vector, scalar] = [vector, scalar].map(|part| if is_unsigned { part.into() } else { part as i32 as u64 });
        Ok(LaneAddress::private(wave.scratch_address(), vector.wrapping_add(scalar).wrapping_add(offset), lane, wave))
    }

    /// The register alone chooses the aperture.
    fn flat_place(&self, wave: &Wave, address: u64, offset: u64, lane: usize) -> Fallible<LaneAddress> {
        match (address >> 32) as u32 {
            SHARED_APERTURE => self.lds_place(wave, address as u32, offset),
            PRIVATE_APERTURE => {
                let flat_scratch = wave.pair(Physical::FLAT_SCRATCH);
                let is_address = self.target.scratch().flat.is_address();
                let base = if is_address { flat_scratch } else { SCRATCH_ADDRESS + (flat_scratch >> 32 << 8) };
                if base != wave.scratch_address() {
                    return Err("a flat access reaches scratch, but flat_scratch is not set up for the wave".into());
                }
                Ok(LaneAddress::private(base, (address & 0xffff_ffff).wrapping_add(offset), lane, wave))
            }
            // A GPU that takes no offsets here, or whose field is unusable, ignores it.
            _ if *self.target.offset_range(MemoryClass::Flat).end() == 0 => Ok(LaneAddress::Linear(address)),
            _ => Ok(LaneAddress::Linear(address.wrapping_add(offset))),
        }
    }

    /// The first `bytes` bytes at a place, as a number.
    fn read_number(&mut self, wave: &mut Wave, place: LaneAddress, bytes: usize) -> Fallible<u128> {
        let mut number = [0; 16];
        self.read(wave, place, &mut number[..bytes])?;
        Ok(u128::from_le_bytes(number))
    }

    fn load(&mut self, wave: &mut Wave, instruction: &Instruction, memory: MemoryInfo, request: &Request) -> Fallible {
        let (bytes, result) = (usize::from(memory.bytes), instruction.get(Field::Dst));
        let mut value = 0;
        for (index, &place) in request.places.iter().enumerate() {
            value |= self.read_number(wave, place, dwords_in_range(bytes, request.room))? << (8 * bytes * index);
        }
        if memory.signed {
            value = sign_extend(value as u64, 8 * u32::from(memory.bytes)) as u128;
        }
        let clears = self.target.has(Feature::SupportsSramEcc) && self.target.sram_ecc != Setting::Off;
        let old = || if clears { 0 } else { wave.read(result, request.lane) };
        let value = match memory.half {
            Half::Low => old() & !0xffff | value & 0xffff,
            Half::High => old() & 0xffff | value << 16,
            _ => value,
        };
        wave.write(result, request.lane, value);
        Ok(())
    }

    /// Each lane has a dword of LDS, or four.
    fn load_into_lds(
        &mut self,
        wave: &mut Wave,
        instruction: &Instruction,
        memory: MemoryInfo,
        request: &Request,
    ) -> Fallible {
        let bytes = usize::from(memory.bytes);
        let value = self.read_number(wave, request.places[0], dwords_in_range(bytes, request.room))?;
        let start = wave.scalar(Physical::M0).wrapping_add(instruction.immediate(Field::Offset) as u32);
        let place = LaneAddress::Lds(u64::from(start) + (request.lane * bytes.max(4).next_power_of_two()) as u64);
        self.write(
            wave,
            request.lane,
            self.or_invented(place, None),
            Writer::Store,
            &value.to_le_bytes()[..bytes.max(4)],
        )
    }

    /// Of a pair with equal offsets, only the first is stored.
    fn store(&mut self, wave: &mut Wave, instruction: &Instruction, memory: MemoryInfo, request: &Request) -> Fallible {
        for (&place, field) in request.places.iter().zip([Field::Data, Field::Data1]).rev() {
            let value =
                wave.read(instruction.get(field), request.lane) >> if memory.half == Half::High { 16 } else { 0 };
            self.write(
                wave,
                request.lane,
                place,
                Writer::Store,
                &value.to_le_bytes()[..dwords_in_range(memory.bytes.into(), request.room)],
            )?;
        }
        Ok(())
    }

    fn atomic(
        &mut self,
        wave: &mut Wave,
        instruction: &Instruction,
        kind: AtomicKind,
        bytes: usize,
        request: &Request,
    ) -> Fallible {
        let (place, ty) = (request.places[0], Type::int(8 * bytes as u32));
        if place.run_at(0).0 % bytes as u64 != 0 && self.invented.is_none() {
            return Err(format!("an atomic access is not aligned to its {bytes} bytes"));
        }
        let data = wave.read(instruction.get(Field::Data), request.lane);
        let (operand, expected) = match instruction.get(Field::Data1).registers() {
            Some(_) if kind == AtomicKind::CompareStore => {
                (data, wave.read(instruction.get(Field::Data1), request.lane))
            }
            Some(_) => (wave.read(instruction.get(Field::Data1), request.lane), data),
            None => (data & u128::from(ty.mask()), data >> ty.bits()),
        };
        let in_range = if request.room < bytes as u64 { 0 } else { bytes };
        let old = self.read_number(wave, place, in_range)?;
        let mut mode = wave.mode.float_mode()?;
        if kind == AtomicKind::Fadd && self.target.has(Feature::AtomicSumFlushes) && !place.is_lds() {
            mode.f32_denormals = false;
        }
        let new = combine(kind, ty, old, operand, expected, mode);
        self.write(wave, request.lane, place, Writer::Atomic, &new.to_le_bytes()[..in_range])?;
        // A buffer's compare-and-swap keeps the second half of its registers.
        wave.write(instruction.get(Field::Dst), request.lane, old | expected << ty.bits());
        Ok(())
    }

    fn conversion(&self, wave: &Wave, instruction: &Instruction, memory: MemoryInfo) -> Fallible<Option<Conversion>> {
        let descriptor = BufferDescriptor(wave.read(instruction.get(Field::Descriptor), 0));
        let (number, selectors) = match memory.class {
            MemoryClass::TypedBuffer => (instruction.immediate(Field::Format) as u32, [4, 5, 6, 7]),
            MemoryClass::FormatBuffer if self.is_invented(descriptor) => {
                let floats = DataFormat::uniform(32, 4).map(|data| TypedFormat { data, number: NumberFormat::Float });
                (floats.and_then(|format| format.encode(self.target)).unwrap_or_default(), [4, 5, 6, 7])
            }
            // An unbound descriptor has no format, and nothing in range.
            MemoryClass::FormatBuffer => (descriptor.format(self.target).max(1), descriptor.selectors()),
            _ => return Ok(None),
        };
        let format =
            TypedFormat::decode(number, self.target).ok_or_else(|| format!("the format {number} is invalid"))?;
        Ok(Some(Conversion { format, components: memory.components.into(), half: memory.half, selectors }))
    }

    /// An element is in range as a whole, or not at all.
    fn convert(
        &mut self,
        wave: &mut Wave,
        instruction: &Instruction,
        conversion: Conversion,
        request: &Request,
    ) -> Fallible {
        let (place, bytes) = (request.places[0], conversion.element_bytes());
        let is_in_range = bytes as u64 <= request.room;
        if instruction.info().results != 0 {
            let element = is_in_range.then(|| self.read_number(wave, place, bytes)).transpose()?;
            wave.write(instruction.get(Field::Dst), request.lane, conversion.load(element));
        } else if is_in_range {
            let element = conversion.store(wave.read(instruction.get(Field::Data), request.lane));
            self.write(wave, request.lane, place, Writer::Store, &element.to_le_bytes()[..bytes])?;
        }
        Ok(())
    }
}

/// How many bytes of an access take place, where each dword that starts in range does.
fn dwords_in_range(bytes: usize, room: u64) -> usize {
    (room.min(bytes as u64) as usize).next_multiple_of(4).min(bytes)
}

/// What an atomic leaves in memory.
pub(super) fn combine(kind: AtomicKind, ty: Type, old: u128, operand: u128, expected: u128, mode: FloatMode) -> u128 {
    let float = Type::float(ty.bits());
    let (op, ty) = match kind {
        AtomicKind::Swap => return operand,
        AtomicKind::CompareSwap | AtomicKind::CompareStore => return if old == expected { operand } else { old },
        AtomicKind::Inc => return if old >= operand { 0 } else { old + 1 },
        AtomicKind::Dec => return if old == 0 || old > operand { operand } else { old - 1 },
        AtomicKind::SubIfAbove => return old.checked_sub(operand).unwrap_or(old),
        AtomicKind::SubSaturating => return old.saturating_sub(operand),
        AtomicKind::PackedFadd | AtomicKind::PackedBfloatAdd => {
            let element = if kind == AtomicKind::PackedFadd { Element::F16 } else { Element::Bf16 };
            let half = |shift: u32| {
                let [old, operand] = [old, operand].map(|word| element.value((word >> shift) as u16 as u32));
                u128::from(element.nearest(old + operand)) << shift
            };
            return half(0) | half(16);
        }
        AtomicKind::Add => (Op::Add, ty),
        AtomicKind::Sub => (Op::Sub, ty),
        AtomicKind::And => (Op::And, ty),
        AtomicKind::Or => (Op::Or, ty),
        AtomicKind::Xor => (Op::Xor, ty),
        AtomicKind::Smin => (Op::Smin, ty),
        AtomicKind::Smax => (Op::Smax, ty),
        AtomicKind::Umin => (Op::Umin, ty),
        AtomicKind::Umax => (Op::Umax, ty),
        AtomicKind::Fadd => (Op::Fadd, float),
        AtomicKind::Fmin => (Op::Minnum, float),
        AtomicKind::Fmax => (Op::Maxnum, float),
    };
    evaluate(op, ty, &[ty; 2], &[old, operand], mode).unwrap_or(old)
}
