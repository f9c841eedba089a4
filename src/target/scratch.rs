//! How a wave reaches its scratch memory: through a buffer descriptor and the base of flat accesses, unless the
//! hardware sets it up.

use super::{MemoryClass, Physical, Target};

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
    /// The hardware has it, and code can neither read nor set it.
    Architected,
}

impl FlatScratch {
    /// Whether code has to set it up.
    pub fn exists(self) -> bool {
        !matches!(self, Self::Absent | Self::Architected)
    }

    pub fn is_address(self) -> bool {
        matches!(self, Self::Address | Self::HardwareRegisters(_) | Self::Architected)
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
    /// The width of the field that holds that size.
    pub size_bits: u8,
}

/// All 32 bits of a hardware register.
const fn whole_register(number: i32) -> i32 {
    31 << 11 | number
}

impl ScratchAbi {
    pub(super) const GFX6: Self =
        Self { flat: FlatScratch::Absent, descriptor_word: [0xe8_f000; 2], wave_granule: 1024, size_bits: 13 };
    pub(super) const GFX7: Self = Self { flat: FlatScratch::SizeAndOffset, ..Self::GFX6 };
    pub(super) const GFX8: Self = Self { descriptor_word: [0xe8_0000; 2], ..Self::GFX7 };
    pub(super) const GFX9: Self = Self { flat: FlatScratch::Address, descriptor_word: [0xe0_0000; 2], ..Self::GFX8 };
    pub(super) const GFX942: Self = Self { flat: FlatScratch::Architected, ..Self::GFX9 };
    pub(super) const GFX10: Self = Self {
        // FLAT_SCR_LO and FLAT_SCR_HI.
        flat: FlatScratch::HardwareRegisters([whole_register(20), whole_register(21)]),
        descriptor_word: [0x31c1_6000, 0x31e1_6000],
        ..Self::GFX9
    };
    pub(super) const GFX11: Self =
        Self { flat: FlatScratch::Architected, descriptor_word: [0; 2], wave_granule: 256, size_bits: 15 };
    pub(super) const GFX12: Self = Self { size_bits: 18, ..Self::GFX11 };

    /// The most scratch that a wave can declare.
    pub fn most_wave_bytes(&self) -> u64 {
        ((1 << self.size_bits) - 1) * u64::from(self.wave_granule)
    }

    /// The name of the field of an HSA descriptor that gives a kernel scratch.
    pub fn enabling_field(&self) -> &'static str {
        match self.flat {
            FlatScratch::Architected => "enable_private_segment",
            _ => "system_sgpr_private_segment_wavefront_offset",
        }
    }
}

impl Target {
    pub fn scratch(self) -> &'static ScratchAbi {
        self.generation().scratch
    }

    /// The instructions that reach scratch.
    pub fn scratch_class(self) -> MemoryClass {
        if self.scratch().flat == FlatScratch::Architected { MemoryClass::Scratch } else { MemoryClass::Buffer }
    }

    /// How far the stack pointer moves for a byte of each lane.
    pub fn stack_scale(self) -> u32 {
        if self.scratch().flat == FlatScratch::Architected { 1 } else { self.wave_size() }
    }

    /// Whether a callable function finds its stack through this register.
    pub fn is_stack_register(self, register: Physical) -> bool {
        let is_descriptor = register < Physical::sgpr(4) && self.scratch().flat != FlatScratch::Architected;
        is_descriptor || register == Physical::STACK_POINTER
    }

    /// The last word of a scratch descriptor.
    pub fn scratch_descriptor_word(self) -> u32 {
        self.by_wave(self.scratch().descriptor_word)
    }
}
