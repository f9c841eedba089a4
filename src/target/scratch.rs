//! How a wave reaches its scratch memory: through a buffer descriptor, and through the base of flat accesses.

use super::Target;

/// Where a wave keeps the base of the flat accesses that reach scratch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatScratch {
    /// The GPU has no flat accesses.
    Absent,
    /// `flat_scratch` holds the size of a lane's scratch, and the wave's offset in units of 256 bytes.
    SizeAndOffset,
    /// `flat_scratch` holds the address.
    Address,
    /// Two hardware registers hold the halves of the address. These are their operands of `s_setreg`.
    HardwareRegisters([i32; 2]),
}

impl FlatScratch {
    pub fn exists(self) -> bool {
        self != Self::Absent
    }

    pub fn is_address(self) -> bool {
        matches!(self, Self::Address | Self::HardwareRegisters(_))
    }
}

/// The scratch ABI of a generation.
#[derive(Debug)]
pub struct ScratchAbi {
    pub flat: FlatScratch,
    /// The last word of the descriptor, for wave32 and for wave64.
    descriptor_word: [u32; 2],
    /// The bytes in the unit in which a driver is told the scratch of a wave.
    pub wave_granule: u32,
}

/// All 32 bits of a hardware register.
const fn whole_register(number: i32) -> i32 {
    31 << 11 | number
}

impl ScratchAbi {
    pub(super) const GFX6: Self =
        Self { flat: FlatScratch::Absent, descriptor_word: [0xe8_f000; 2], wave_granule: 1024 };
    pub(super) const GFX7: Self = Self { flat: FlatScratch::SizeAndOffset, ..Self::GFX6 };
    pub(super) const GFX8: Self = Self { descriptor_word: [0xe8_0000; 2], ..Self::GFX7 };
    pub(super) const GFX9: Self = Self { flat: FlatScratch::Address, descriptor_word: [0xe0_0000; 2], ..Self::GFX8 };
    pub(super) const GFX10: Self = Self {
        // FLAT_SCR_LO and FLAT_SCR_HI.
        flat: FlatScratch::HardwareRegisters([whole_register(20), whole_register(21)]),
        descriptor_word: [0x31c1_6000, 0x31e1_6000],
        ..Self::GFX9
    };
}

impl Target {
    pub fn scratch(self) -> &'static ScratchAbi {
        self.generation().scratch
    }

    /// The last word of a scratch descriptor.
    pub fn scratch_descriptor_word(self) -> u32 {
        self.by_wave(self.scratch().descriptor_word)
    }
}
