//! Image instructions, for launches that invent their inputs. No texture is modelled: a texel is invented memory, and a
//! sample is a smooth function of everything that the hardware would read.

use smallvec::SmallVec;

use super::access::combine;
use super::invented::{Cell, InventedMemory, Space};
use super::wave::{Wave, lanes};
use super::{Faultable, Machine};
use crate::emulator::invention::{Invention, fingerprint};
use crate::forms::machine_code::{Instruction, Operand};
use crate::ops::{Type, float_from_f64, float_to_f64};
use crate::target::{
    Action, AddressPart, AddressSlot, AtomicKind, Dimension, Feature, Field, ImageAddress, ImageKind, ImageShape,
    ShaderStage,
};

/// Of so many accesses that ask for a status, one finds no memory.
const FAILURE_PERIOD: u32 = 8;

/// The distance between neighbouring coordinates from which the level of detail changes no more.
const COARSEST_STEP: f64 = 1.0 / 32.0;

type Dwords = SmallVec<[u32; 16]>;

fn dwords_of(wave: &Wave, operand: Operand, lane: usize) -> Dwords {
    (0..operand.registers().map_or(0, |it| it.dwords.into())).map(|index| wave.dword(operand, index, lane)).collect()
}

/// One instruction, with what all its lanes share.
struct ImageAccess<'a> {
    instruction: &'a Instruction,
    shape: ImageShape,
    dimension: &'static Dimension,
    address: ImageAddress,
    descriptor: u32,
    /// With the descriptor, and the fields that change a sample.
    sampler: u32,
    dmask: u32,
    is_packed: bool,
    is_d16: bool,
    /// The lanes whose coordinates count for derivatives. Only a pixel shader computes any in lanes that are off.
    neighbours: u64,
}

impl ImageAccess<'_> {
    fn bits(&self, wave: &Wave, slot: AddressSlot, lane: usize) -> u32 {
        let pieces = self.instruction.address_pieces();
        let mut dwords = pieces.flat_map(|piece| dwords_of(wave, Operand::Registers(piece), lane));
        dwords.nth(slot.first_bit as usize / 32).unwrap_or(0) >> (slot.first_bit % 32) & u32::MAX >> (32 - slot.bits)
    }

    /// What is not finite, or nearly so, counts as zero.
    fn number(&self, wave: &Wave, slot: AddressSlot, lane: usize) -> f64 {
        let value = float_to_f64(Type::float(slot.bits), self.bits(wave, slot, lane).into());
        if value.abs() < 1e12 { value } else { 0.0 }
    }

    fn channels(&self) -> impl Iterator<Item = u32> {
        (0..4).filter(|channel| self.dmask.max(1) >> channel & 1 != 0)
    }

    fn weight(&self, invention: Invention, part: AddressPart) -> f64 {
        invention.float((self.sampler, part)).into()
    }

    /// A part that is zero adds nothing, so the forms without it give the same.
    fn phase(&self, invention: Invention, wave: &Wave, lane: usize) -> f64 {
        let value = |slot: AddressSlot| match slot.part {
            AddressPart::Offset => f64::from(self.bits(wave, slot, lane) & 0x3f_3f3f),
            AddressPart::Level => self.number(wave, slot, lane).max(0.0),
            _ => self.number(wave, slot, lane),
        };
        let own: f64 = self.address.0.iter().map(|&slot| self.weight(invention, slot.part) * value(slot)).sum();
        own + self.detail(invention, wave, lane - lane % 4).unwrap_or(1.0)
    }

    /// What the differences between the coordinates of a quad add. `None` at the coarsest level, which is also where
    /// the garbage of a lane that never computed its coordinates mostly leads.
    fn detail(&self, invention: Invention, wave: &Wave, quad: usize) -> Option<f64> {
        (self.shape.takes_derivatives() && self.neighbours >> quad & 7 == 7).then_some(())?;
        let axes = self.address.0.iter().filter_map(|&slot| match slot.part {
            AddressPart::Coordinate(axis) if axis < self.dimension.axes => Some((slot, axis)),
            _ => None,
        });
        let term = |(slot, axis), is_vertical: bool| {
            let step = self.number(wave, slot, quad + 1 + usize::from(is_vertical)) - self.number(wave, slot, quad);
            let weight = self.weight(invention, AddressPart::Gradient { is_vertical, axis });
            (step.abs() < COARSEST_STEP).then_some(weight * step / COARSEST_STEP)
        };
        axes.flat_map(|axis| [term(axis, false), term(axis, true)]).sum()
    }

    /// Between 0 and 1, and exact as a half.
    fn sampled(&self, invention: Invention, wave: &Wave, lane: usize) -> Dwords {
        let phase = self.phase(invention, wave, lane);
        let value = |channel: u32, texel: u32| {
            let shift = f64::from(invention.choice((self.sampler, channel, texel)) % 1024);
            ((1024.0 + 1000.0 * (phase + shift).sin()).round() as f32 / 2048.0).to_bits()
        };
        match self.shape.kind {
            ImageKind::Gather => (0..4).map(|texel| value(self.dmask, texel)).collect(),
            _ => self.channels().map(|channel| value(channel, 0)).collect(),
        }
    }

    /// The coordinates, and last the level.
    fn coordinates(&self, wave: &Wave, lane: usize) -> [u32; 5] {
        let mut address = [0; 5];
        for &slot in &self.address.0 {
            address[if let AddressPart::Coordinate(axis) = slot.part { axis.into() } else { 4 }] =
                self.bits(wave, slot, lane);
        }
        address
    }

    fn cell(&self, wave: &Wave, lane: usize, address: [u32; 5], channel: u32) -> Cell {
        let space = Space::Texel { descriptor: self.descriptor, address };
        Cell { space, offset: 4 * u64::from(channel), lane: Some(wave.work_item(lane)) }
    }

    fn values(&self, memory: &InventedMemory, wave: &Wave, lane: usize) -> Dwords {
        if self.shape.has_sampler() {
            return self.sampled(memory.invention, wave, lane);
        }
        let address = self.coordinates(wave, lane);
        let load = |address, channel| {
            let mut bytes = [0; 4];
            memory.read(self.cell(wave, lane, address, channel), &mut bytes);
            u32::from_le_bytes(bytes)
        };
        let of_sample = |sample: u32, channel| {
            let mut address = address;
            let last = &mut address[usize::from(self.dimension.coordinates) - 1];
            *last = *last & !3 | sample;
            load(address, channel)
        };
        match self.shape.kind {
            ImageKind::Size => {
                self.channels().map(|it| 1 + memory.invention.choice((self.descriptor, address, it)) % 16).collect()
            }
            ImageKind::Samples => (0..4).map(|sample| of_sample(sample, self.dmask.max(1).trailing_zeros())).collect(),
            ImageKind::ChosenSamples => self.channels().map(|sample| of_sample(sample, 0)).collect(),
            _ => self.channels().map(|channel| load(address, channel)).collect(),
        }
    }

    /// What the registers of the result hold afterwards.
    fn load(&self, memory: &InventedMemory, wave: &Wave, lane: usize) -> Dwords {
        let mut values = self.values(memory, wave, lane);
        let has_status = self.instruction.immediate(Field::Tfe) | self.instruction.immediate(Field::Lwe) != 0;
        // The first coordinate decides, since any other part may be left out or narrowed.
        let first = self.address.0.iter().find(|slot| slot.part == AddressPart::Coordinate(0));
        let first = first.map(|&slot| self.bits(wave, slot, lane));
        let fails = has_status && memory.invention.choice((self.descriptor, first)).is_multiple_of(FAILURE_PERIOD);
        if self.is_d16 {
            let half = |bits: u32| match bits >> 16 {
                0 => bits,
                _ => float_from_f64(Type::F16, f32::from_bits(bits).into()) as u32,
            };
            let per_dword = values.chunks(if self.is_packed { 2 } else { 1 });
            values = per_dword.map(|halves| halves.iter().rfold(0, |dword, &bits| dword << 16 | half(bits))).collect();
        }
        if fails {
            values = dwords_of(wave, self.instruction.get(Field::Dst), lane)[..values.len()].into();
        }
        values.extend(has_status.then_some(u32::from(fails)));
        values
    }

    fn store(&self, memory: &mut InventedMemory, wave: &Wave, lane: usize) {
        let (data, address) = (dwords_of(wave, self.instruction.get(Field::Data), lane), self.coordinates(wave, lane));
        for (index, channel) in self.channels().enumerate() {
            let bits = if self.is_packed { data[index / 2] >> (index % 2 * 16) } else { data[index] };
            let bits = if self.is_d16 { bits & 0xffff } else { bits };
            memory.write(self.cell(wave, lane, address, channel), &bits.to_le_bytes());
        }
    }

    fn update(&self, memory: &mut InventedMemory, wave: &mut Wave, lane: usize, kind: AtomicKind) -> Faultable {
        let (data, cell) = (self.instruction.get(Field::Data), self.cell(wave, lane, self.coordinates(wave, lane), 0));
        let dwords = self.dmask.count_ones() / if kind == AtomicKind::CompareSwap { 2 } else { 1 };
        if !matches!((dwords, self.dmask), (1 | 2, 1 | 3 | 15)) {
            return Err("the dmask does not fit an atomic".into());
        }
        let (ty, data, mut old) = (Type::int(32 * dwords), wave.read(data, lane), [0; 16]);
        memory.read(cell, &mut old[..ty.bytes() as usize]);
        let (old, expected) = (u128::from_le_bytes(old), data >> ty.bits());
        let new = combine(kind, ty, old, data & u128::from(ty.mask()), expected, wave.mode.float_mode()?);
        memory.write(cell, &new.to_le_bytes()[..ty.bytes() as usize]);
        if self.instruction.info().results != 0 {
            wave.write(self.instruction.get(Field::Dst), lane, old | expected << ty.bits());
        }
        Ok(())
    }
}

impl Machine<'_> {
    pub(super) fn image(
        &mut self,
        wave: &mut Wave,
        instruction: &Instruction,
        shape: ImageShape,
        action: Action,
    ) -> Faultable {
        let memory = self.invented.as_mut().ok_or("an image needs a launch with \"invent\"")?;
        instruction.check_image(shape, self.target)?;
        let (dimension, address) = instruction.image_address(shape, self.target).ok_or("the address does not fit")?;
        let field = |field| instruction.immediate(field) as u32;
        let descriptor = fingerprint(dwords_of(wave, instruction.get(Field::Descriptor), 0).as_slice());
        let kind =
            (shape.kind, shape.has_compare, shape.takes_derivatives(), dimension.is_layered, field(Field::Unorm));
        let sampler = wave.read(instruction.get(Field::Sampler), 0);
        let is_d16 = field(Field::D16) != 0;
        let access = ImageAccess {
            instruction,
            shape,
            dimension,
            address,
            descriptor,
            sampler: fingerprint((descriptor, sampler as u64, (sampler >> 64) as u64, kind)),
            dmask: field(Field::Dmask),
            is_packed: is_d16 && !self.target.has(Feature::UnpackedD16),
            is_d16,
            neighbours: if self.descriptor.stage.is_none_or(|stage| stage == ShaderStage::Pixel) {
                u64::MAX
            } else {
                wave.exec()
            },
        };
        // The result may replace the address, which the other lanes of a quad still need.
        let mut loaded = Vec::new();
        for lane in lanes(wave.exec()) {
            match action {
                Action::Store => access.store(memory, wave, lane),
                Action::Atomic { kind, .. } => access.update(memory, wave, lane, kind)?,
                _ => loaded.push((lane, access.load(memory, wave, lane))),
            }
        }
        if let Some(result) = instruction.get(Field::Dst).registers() {
            loaded.iter().for_each(|(lane, values)| wave.fill(result.first, *lane, values));
        }
        Ok(())
    }
}
