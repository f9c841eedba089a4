//! The address space. Each region lies alone in a wide slot, so that a stray access finds nothing.

use std::borrow::Cow;

use crate::emulator::Fallible;

const SLOT_BITS: u32 = 34;
const FIRST_SLOT: u64 = 1 << 10;
/// The most sections, and the most buffers.
pub const REGION_LIMIT: usize = 2048;

pub const CODE_ADDRESS: u64 = 0x0400_ffff_f000;
/// The global offset table is the first region, and the sections come next.
pub const GOT_ADDRESS: u64 = slot_middle(0);

/// The high words of the flat addresses of LDS and of scratch.
pub const SHARED_APERTURE: u32 = 0x0001_0000;
pub const PRIVATE_APERTURE: u32 = 0x0002_0000;

/// The distance between the scratch of one wave and that of the next.
pub const WAVE_SCRATCH_SPAN: u32 = 1 << 26;
/// Where the dispatch's scratch begins. Adding a wave's offset always carries into the high word.
pub const SCRATCH_ADDRESS: u64 = 0x0800_0000_0000 - WAVE_SCRATCH_SPAN as u64;
/// The first two words of a scratch descriptor: the address, with swizzling on.
pub const SCRATCH_WORDS: [u32; 2] = [SCRATCH_ADDRESS as u32, (SCRATCH_ADDRESS >> 32) as u32 | 1 << 31];

const fn slot_middle(region: usize) -> u64 {
    (FIRST_SLOT + region as u64) << SLOT_BITS | 1 << (SLOT_BITS - 1)
}

/// The border between the regions of the first two sections.
pub const SECTIONS_MEET: u64 = (FIRST_SLOT + 2) << SLOT_BITS;

pub fn section_address(section: usize) -> u64 {
    slot_middle(1 + section)
}

/// What memory and registers hold before anything is written: a fixed sequence that looks like nothing in particular.
pub fn garbage(seed: usize) -> u32 {
    let mixed = (seed as u32 ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) | 0x0100_0100
}

/// Lengthens memory with garbage.
pub fn grow(bytes: &mut Vec<u8>, length: usize) {
    bytes.extend((bytes.len()..length).map(|at| (garbage(at) >> 8) as u8));
}

struct Region<'a> {
    /// For messages.
    name: String,
    start: u64,
    bytes: Cow<'a, [u8]>,
    is_writable: bool,
}

#[derive(Default)]
pub struct Memory<'a> {
    regions: Vec<Region<'a>>,
    /// The low half of its address, and its bytes. The high half is the shader's choice.
    pub pal_table: Option<(u32, Vec<u8>)>,
}

impl<'a> Memory<'a> {
    /// Returns the region's address.
    pub fn add(&mut self, name: String, bytes: impl Into<Cow<'a, [u8]>>, is_writable: bool) -> u64 {
        let start = slot_middle(self.regions.len());
        self.regions.push(Region { name, start, bytes: bytes.into(), is_writable });
        start
    }

    /// `start` lies in the slot of the next region.
    pub fn add_section(&mut self, name: String, start: u64, bytes: &'a [u8], is_writable: bool) {
        self.regions.push(Region { name, start, bytes: bytes.into(), is_writable });
    }

    /// A buffer is aligned to 256 bytes and no more, and its next byte after those has another high word.
    pub fn add_buffer(&mut self, name: String, bytes: &'a [u8]) -> u64 {
        let start = slot_middle(self.regions.len()) - 256;
        self.regions.push(Region { name, start, bytes: bytes.into(), is_writable: true });
        start
    }

    fn index(&self, address: u64) -> Option<usize> {
        usize::try_from((address >> SLOT_BITS).checked_sub(FIRST_SLOT)?)
            .ok()
            .filter(|&index| index < self.regions.len())
    }

    /// Whether the address lies in a region's slot, or in PAL's table.
    pub fn is_given(&self, address: u64) -> bool {
        let is_in_table = |(low, table): &(u32, Vec<u8>)| ((address as u32).wrapping_sub(*low) as usize) < table.len();
        self.index(address).is_some() || self.pal_table.as_ref().is_some_and(is_in_table)
    }

    /// The name is empty outside every region.
    pub fn name_and_offset(&self, address: u64) -> (&str, u64) {
        let region = self.index(address).map(|index| &self.regions[index]);
        region.map_or(("", address), |region| (&region.name, address.wrapping_sub(region.start)))
    }

    /// All of the region that has this address.
    pub fn contents(&self, address: u64) -> &[u8] {
        self.index(address).map_or(&[], |index| &self.regions[index].bytes)
    }

    /// The region and the offset in it, if the first `needed` bytes of the access lie inside.
    fn locate(&self, address: u64, bytes: usize, needed: usize) -> Fallible<(usize, usize)> {
        let Some(index) = self.index(address) else {
            return Err(format!("an access of {bytes} bytes at address {address:#x} is outside every buffer"));
        };
        let Region { name, start, bytes: contents, .. } = &self.regions[index];
        let offset = address as i64 - *start as i64;
        if offset < 0 || offset as usize + needed > contents.len() {
            return Err(format!(
                "an access of {bytes} bytes at byte {offset} is outside {name}, which has {}",
                contents.len()
            ));
        }
        Ok((index, offset as usize))
    }

    /// A naturally aligned load may run past the end, where it finds garbage: it cannot reach another page, so compilers
    /// widen loads in this way.
    pub fn read(&self, address: u64, into: &mut [u8]) -> Fallible {
        if let Some((low, table)) = self.pal_table.as_ref().filter(|_| self.index(address).is_none())
            && let Some(entry) = table.get((address as u32).wrapping_sub(*low) as usize..)
            && let Some(entry) = entry.get(..into.len())
        {
            into.copy_from_slice(entry);
            return Ok(());
        }
        let is_natural = address.is_multiple_of(into.len().next_power_of_two() as u64);
        let (index, offset) = self.locate(address, into.len(), if is_natural { 1 } else { into.len() })?;
        let contents = &self.regions[index].bytes[offset..];
        let (inside, beyond) = into.split_at_mut(into.len().min(contents.len()));
        inside.copy_from_slice(&contents[..inside.len()]);
        beyond.fill(garbage(offset) as u8 | 1);
        Ok(())
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Fallible {
        let (index, offset) = self.locate(address, bytes.len(), bytes.len())?;
        let region = &mut self.regions[index];
        if !region.is_writable {
            return Err(format!("a store goes to {}, which is read-only", region.name));
        }
        region.bytes.to_mut()[offset..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    /// An address as a trace shows it.
    pub fn describe(&self, address: u64) -> String {
        match self.name_and_offset(address) {
            ("", _) => format!("{address:#x}"),
            (name, offset) => format!("{name} + {offset}"),
        }
    }
}
