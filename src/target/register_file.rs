//! The register file of each family of GPUs: a row for each bank.

use super::banks::{Bank, PerBank};
use super::registers::{Physical, RegisterClass};
use super::selection::Target;

pub type RegisterFile = PerBank<BankShape>;

/// One bank on one family of GPUs. Pairs of numbers are for wave32 and wave64.
#[derive(Clone, Copy, Debug)]
pub struct BankShape {
    /// How many numbered registers an instruction can name.
    addressable: u16,
    /// A tuple starts at a multiple of its size rounded up to a power of two, or of this if that is less.
    largest_alignment: u16,
    /// The unit in which a kernel descriptor counts the registers.
    descriptor_granule: [u16; 2],
    pub(super) sharing: Sharing,
}

/// How the waves on a SIMD share a bank.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sharing {
    /// Each wave takes whole granules out of a pool.
    Pool { size: [u16; 2], granule: [u16; 2] },
    /// `steps` has the most registers that leave room for the most waves, for one fewer, and so on. No wave has more
    /// than `most`. Both count the extra SGPRs, such as vcc.
    Steps { steps: &'static [u16], most: u16 },
    /// A wave takes these out of the pool of VGPRs, after its VGPRs.
    AfterVgprs,
}

/// The unit of a descriptor's `accum_offset`.
pub const AGPR_ALIGNMENT: u16 = 4;
const UNLIMITED: u16 = u16::MAX;

const fn sgprs(addressable: u16, steps: &'static [u16], most: u16) -> BankShape {
    let sharing = Sharing::Steps { steps, most };
    BankShape { addressable, largest_alignment: 4, descriptor_granule: [8; 2], sharing }
}

const fn vgprs(size: [u16; 2], granule: [u16; 2], descriptor_granule: [u16; 2]) -> BankShape {
    BankShape { addressable: 256, largest_alignment: 1, descriptor_granule, sharing: Sharing::Pool { size, granule } }
}

const WAVE64_VGPRS: BankShape = vgprs([256; 2], [4; 2], [4; 2]);
const PAIRED_VGPRS: BankShape = BankShape { largest_alignment: 2, ..vgprs([512; 2], [8; 2], [8; 2]) };
const UNIFIED_AGPRS: BankShape = BankShape { sharing: Sharing::AfterVgprs, ..PAIRED_VGPRS };
const NO_AGPRS: BankShape = BankShape { addressable: 0, ..UNIFIED_AGPRS };
const GFX8_SGPRS: BankShape = sgprs(102, &[80, 88, 100], UNLIMITED);
const UNSHARED_SGPRS: BankShape = sgprs(106, &[], UNLIMITED);

/// The extra SGPRs come out of the numbered ones.
pub(super) const GFX6: RegisterFile = PerBank([sgprs(104, &[48, 56, 64, 72, 80], 104), WAVE64_VGPRS, NO_AGPRS]);
pub(super) const GFX8: RegisterFile = PerBank([GFX8_SGPRS, WAVE64_VGPRS, NO_AGPRS]);
pub(super) const GFX908: RegisterFile = PerBank([GFX8_SGPRS, WAVE64_VGPRS, WAVE64_VGPRS]);
pub(super) const GFX90A: RegisterFile = PerBank([sgprs(102, &[100], UNLIMITED), PAIRED_VGPRS, UNIFIED_AGPRS]);
pub(super) const GFX1010: RegisterFile = PerBank([UNSHARED_SGPRS, vgprs([1024, 512], [8, 4], [8, 4]), NO_AGPRS]);
pub(super) const GFX1030: RegisterFile = PerBank([UNSHARED_SGPRS, vgprs([1024, 512], [16, 8], [8, 4]), NO_AGPRS]);
pub(super) const GFX1100_LARGE: RegisterFile =
    PerBank([UNSHARED_SGPRS, vgprs([1536, 768], [24, 12], [8, 4]), NO_AGPRS]);

impl RegisterFile {
    /// The first register of a tuple is a multiple of this power of two.
    #[inline]
    pub fn alignment(&self, class: RegisterClass) -> u16 {
        let natural = match class.dwords {
            1 => 1,
            2 => 2,
            _ => 4,
        };
        self[class.bank].largest_alignment.min(natural)
    }

    /// Whether a tuple of this class may start at `first`. It must not reach into the next bank.
    #[inline]
    pub fn is_aligned(&self, class: RegisterClass, first: Physical) -> bool {
        first.0 & (self.alignment(class) - 1) == 0 && first.number() + u16::from(class.dwords) <= Bank::SPAN
    }
}

impl Target {
    #[inline]
    pub fn register_file(self) -> &'static RegisterFile {
        &self.generation().registers
    }

    /// How many numbered registers of a bank an instruction can name.
    pub fn addressable(self, bank: Bank) -> u16 {
        self.register_file()[bank].addressable
    }

    /// The unit in which a kernel descriptor counts the registers of a bank.
    pub fn descriptor_granule(self, bank: Bank) -> u16 {
        self.by_wave(self.register_file()[bank].descriptor_granule)
    }

    /// Where AGPRs follow the VGPRs, the place of the first.
    pub fn first_agpr(self, vgprs: u16) -> u16 {
        vgprs.max(1).next_multiple_of(AGPR_ALIGNMENT)
    }

    /// The one count that a function declares for its VGPRs and AGPRs.
    pub fn lane_registers(self, used: PerBank<u16>) -> u16 {
        match (self.register_file()[Bank::Accumulator].sharing, used[Bank::Accumulator]) {
            (Sharing::AfterVgprs, agprs @ 1..) => self.first_agpr(used[Bank::Vector]) + agprs,
            (_, agprs) => used[Bank::Vector].max(agprs),
        }
    }

    /// See [`RegisterFile::alignment`].
    #[inline]
    pub fn alignment(self, class: RegisterClass) -> u16 {
        self.register_file().alignment(class)
    }
}

#[test]
fn no_tuple_reaches_from_the_vgprs_into_the_agprs() {
    let fits = |first| GFX90A.is_aligned(RegisterClass::new(Bank::Vector, 4), Physical::vgpr(first));
    assert_eq!([252, 254].map(fits), [true, false]);
}
