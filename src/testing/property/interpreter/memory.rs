//! The interpreter's memory: objects of bytes that may be poison, each with a record of who touched it since the last
//! barrier. An address is an object's number and an offset, and the same in every address space.

use super::Undefined;
use super::values::{Lanes, reinterpret};
use crate::forms::ir::{Align, Scalar, Type};

const OFFSET_BITS: u32 = 20;
const MAX_BARRIERS: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Private,
    Shared,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accessor {
    Item(u32),
    /// A work-item that adds atomically, and ignores the result.
    Adder(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Touched {
    Not,
    ReadBy(u32),
    ReadByMany,
    WrittenBy(u32),
    AddedToBy(u32),
    AddedToByMany,
}

impl Touched {
    /// `None` for a race.
    fn after(self, who: Accessor, writes: bool) -> Option<Self> {
        let (Accessor::Item(item) | Accessor::Adder(item)) = who;
        match (self, who, writes) {
            (Self::Not, Accessor::Adder(_), _) => Some(Self::AddedToBy(item)),
            (Self::AddedToBy(other), Accessor::Adder(_), _) if other == item => Some(self),
            (Self::AddedToBy(_) | Self::AddedToByMany, Accessor::Adder(_), _) => Some(Self::AddedToByMany),
            (Self::Not, _, false) => Some(Self::ReadBy(item)),
            (Self::ReadBy(other), _, false) if other == item => Some(self),
            (Self::ReadBy(_) | Self::ReadByMany, _, false) => Some(Self::ReadByMany),
            (Self::Not, _, true) => Some(Self::WrittenBy(item)),
            (Self::ReadBy(other) | Self::WrittenBy(other) | Self::AddedToBy(other), ..) if other == item => {
                Some(Self::WrittenBy(item))
            }
            _ => None,
        }
    }
}

struct Object {
    bytes: Vec<(Option<u8>, Touched)>,
    sharing: Sharing,
}

#[derive(Default)]
pub struct Memory {
    objects: Vec<Object>,
    barriers: u32,
}

fn bytes_of(ty: Type) -> Type {
    Type::Vector(Scalar::Int(8), ty.bits().div_ceil(8) as u16)
}

impl Memory {
    fn add(&mut self, bytes: impl Iterator<Item = Option<u8>>, sharing: Sharing) -> u128 {
        self.objects.push(Object { bytes: bytes.map(|byte| (byte, Touched::Not)).collect(), sharing });
        (self.objects.len() as u128) << OFFSET_BITS
    }

    /// Returns the address.
    pub fn add_buffer(&mut self, bytes: &[u8]) -> u128 {
        self.add(bytes.iter().copied().map(Some), Sharing::Shared)
    }

    pub(super) fn add_undefined(&mut self, size: u64, sharing: Sharing) -> u128 {
        self.add((0..size).map(|_| None), sharing)
    }

    fn index(address: u128) -> usize {
        ((address >> OFFSET_BITS) as usize).wrapping_sub(1)
    }

    pub fn contents(&self, buffer: u128) -> Result<Vec<u8>, Undefined> {
        self.objects[Self::index(buffer)].bytes.iter().map(|byte| byte.0.ok_or("poison is left in a buffer")).collect()
    }

    pub(super) fn is_private(&self, address: u128) -> bool {
        self.objects.get(Self::index(address)).is_some_and(|object| object.sharing == Sharing::Private)
    }

    pub(super) fn synchronize(&mut self) -> Result<(), Undefined> {
        self.objects.iter_mut().flat_map(|object| &mut object.bytes).for_each(|byte| byte.1 = Touched::Not);
        self.barriers += 1;
        if self.barriers > MAX_BARRIERS { Err("the barrier limit is reached") } else { Ok(()) }
    }

    fn touch(
        &mut self,
        who: Accessor,
        address: u128,
        align: Align,
        length: u128,
        writes: bool,
    ) -> Result<&mut [(Option<u8>, Touched)], Undefined> {
        let offset = (address % (1 << OFFSET_BITS)) as usize;
        if !address.is_multiple_of(align.bytes().into()) {
            return Err("an access is misaligned");
        }
        let object = self.objects.get_mut(Self::index(address));
        let bytes = object
            .and_then(|object| object.bytes.get_mut(offset..)?.get_mut(..length as usize))
            .ok_or("an access is out of bounds")?;
        for byte in bytes.iter_mut() {
            byte.1 = byte.1.after(who, writes).ok_or("two work-items race")?;
        }
        Ok(bytes)
    }

    pub(super) fn read(
        &mut self,
        who: Accessor,
        address: u128,
        align: Align,
        length: u128,
    ) -> Result<Vec<Option<u8>>, Undefined> {
        Ok(self.touch(who, address, align, length, false)?.iter().map(|byte| byte.0).collect())
    }

    pub(super) fn write(
        &mut self,
        who: Accessor,
        address: u128,
        align: Align,
        bytes: &[Option<u8>],
    ) -> Result<(), Undefined> {
        let place = self.touch(who, address, align, bytes.len() as u128, true)?;
        place.iter_mut().zip(bytes).for_each(|(old, &new)| old.0 = new);
        Ok(())
    }

    /// Of a scalar or vector of whole bytes.
    pub(super) fn load(&mut self, who: Accessor, address: u128, align: Align, ty: Type) -> Result<Lanes, Undefined> {
        let bytes = self.read(who, address, align, bytes_of(ty).lanes().into())?;
        Ok(reinterpret(&bytes.into_iter().map(|byte| byte.map(u128::from)).collect::<Lanes>(), bytes_of(ty), ty))
    }

    pub(super) fn store(
        &mut self,
        who: Accessor,
        address: u128,
        align: Align,
        ty: Type,
        value: &[Option<u128>],
    ) -> Result<(), Undefined> {
        let bytes: Vec<_> =
            reinterpret(value, ty, bytes_of(ty)).iter().map(|byte| byte.map(|byte| byte as u8)).collect();
        self.write(who, address, align, &bytes)
    }

    pub(super) fn load_buffer(
        &mut self,
        who: Accessor,
        descriptor: &Lanes,
        offset: u128,
        ty: Type,
    ) -> Result<Lanes, Undefined> {
        self.load(who, buffer_address(descriptor, offset, ty)?, buffer_align(ty), ty)
    }

    pub(super) fn store_buffer(
        &mut self,
        who: Accessor,
        descriptor: &Lanes,
        offset: u128,
        ty: Type,
        value: &Lanes,
    ) -> Result<(), Undefined> {
        self.store(who, buffer_address(descriptor, offset, ty)?, buffer_align(ty), ty, value)
    }
}

fn buffer_align(ty: Type) -> Align {
    Align::of(u64::from(ty.bits() / 8) | 4)
}

/// Only linear buffers and accesses within range have a meaning here, as the GPUs differ over the rest.
fn buffer_address(descriptor: &Lanes, offset: u128, ty: Type) -> Result<u128, Undefined> {
    match descriptor[..] {
        [Some(base), Some(0), Some(size), Some(format)]
            if format != 0 && offset + u128::from(ty.bits() / 8) <= size =>
        {
            Ok(base + offset)
        }
        _ => Err("a buffer access is out of range"),
    }
}
