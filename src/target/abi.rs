//! What the hardware and the graphics drivers expect of each stage, and where the triples differ.

use super::{Convention, Os, Physical, ShaderStage, Target};

/// The byte address of a hardware register that a driver sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub u32);

impl Register {
    pub const COMPUTE_DISPATCH_INITIATOR: Self = Self(0xb800);
    pub const COMPUTE_TMPRING_SIZE: Self = Self(0xb860);
    pub const SPI_PS_INPUT_ENA: Self = Self(0x2_86cc);
    pub const SPI_PS_INPUT_ADDR: Self = Self(0x2_86d0);
    pub const SPI_PS_IN_CONTROL: Self = Self(0x2_86d8);
    pub const SPI_TMPRING_SIZE: Self = Self(0x2_86e8);
    pub const VGT_SHADER_STAGES_EN: Self = Self(0x2_8b54);
    /// Not registers: Mesa reads the numbers of spills under these.
    pub const SPILLED_SGPRS: Self = Self(4);
    pub const SPILLED_VGPRS: Self = Self(8);
}

/// What differs between the hardware's stages.
#[derive(Debug, PartialEq, Eq)]
pub struct HardwareStage {
    pub stage: ShaderStage,
    /// Its key in PAL's metadata.
    pub key: &'static str,
    /// PGM_RSRC1.
    pub first_resources: Register,
    /// From gfx10: the bits of PGM_RSRC1 for ordered memory and for a workgroup that spans two compute units.
    pub ordered_bit: Option<u16>,
    pub processor_bit: Option<u16>,
    /// The register and the bit that choose wave32.
    pub wave32: Option<(Register, u16)>,
}

const fn stage(stage: ShaderStage, key: &'static str, address: u32) -> HardwareStage {
    let first_resources = Register(address);
    HardwareStage { stage, key, first_resources, ordered_bit: None, processor_bit: None, wave32: None }
}

impl HardwareStage {
    /// In the order in which PAL numbers them.
    pub const ALL: &[Self] = &[
        stage(ShaderStage::Local, ".ls", 0xb528),
        Self {
            ordered_bit: Some(24),
            processor_bit: Some(26),
            wave32: Some((Register::VGT_SHADER_STAGES_EN, 21)),
            ..stage(ShaderStage::Hull, ".hs", 0xb428)
        },
        stage(ShaderStage::Export, ".es", 0xb328),
        Self {
            ordered_bit: Some(25),
            processor_bit: Some(27),
            wave32: Some((Register::VGT_SHADER_STAGES_EN, 22)),
            ..stage(ShaderStage::Geometry, ".gs", 0xb228)
        },
        Self {
            ordered_bit: Some(27),
            wave32: Some((Register::VGT_SHADER_STAGES_EN, 23)),
            ..stage(ShaderStage::Vertex, ".vs", 0xb128)
        },
        Self {
            ordered_bit: Some(25),
            wave32: Some((Register::SPI_PS_IN_CONTROL, 15)),
            ..stage(ShaderStage::Pixel, ".ps", 0xb028)
        },
        Self {
            ordered_bit: Some(30),
            processor_bit: Some(29),
            wave32: Some((Register::COMPUTE_DISPATCH_INITIATOR, 15)),
            ..stage(ShaderStage::Compute, ".cs", 0xb848)
        },
    ];

    /// The place in [`Self::ALL`]. Kernels and callable functions count as compute shaders.
    pub fn number(convention: Convention) -> usize {
        let own = Self::ALL.iter().position(|row| Convention::Shader(row.stage) == convention);
        own.unwrap_or(Self::ALL.len() - 1)
    }

    pub fn of(convention: Convention) -> &'static Self {
        &Self::ALL[Self::number(convention)]
    }

    /// PGM_RSRC2.
    pub fn second_resources(&self) -> Register {
        Register(self.first_resources.0 + 4)
    }
}

/// PAL's global information table, of whose address a shader receives the low half.
pub mod pal {
    use super::Physical;

    /// Where the table has the scratch descriptor of a compute shader. That of any other is first.
    pub const COMPUTE_SCRATCH_OFFSET: u8 = 16;
    /// The bit of the descriptor's last word that makes the index stride 64 lanes rather than 32. PAL always sets it.
    pub const WIDE_STRIDE_BIT: u8 = 21;

    /// The first user SGPR.
    pub fn table_register(is_merged: bool) -> Physical {
        Physical::sgpr(if is_merged { 8 } else { 0 })
    }
}

/// The last word of a descriptor for global memory: 32-bit data.
const GLOBAL_FORMAT: u32 = 0xf000;
/// The bit of that word that has addresses translated as the host's are.
const ADDRESS_TRANSLATION: u32 = 1 << 24;

impl Target {
    /// The unit in which registers count LDS, in bytes.
    pub fn lds_granule(self) -> u32 {
        self.generation().lds_bytes / 128
    }

    /// The last word of the descriptor through which `buffer_*` reaches global memory.
    pub fn global_descriptor_word(self) -> u32 {
        GLOBAL_FORMAT | if self.os == Os::Hsa { ADDRESS_TRANSLATION } else { 0 }
    }
}

impl Os {
    /// Whether the driver loads an object file as it is. No linker then makes a global offset table.
    pub fn has_absolute_addresses(self) -> bool {
        matches!(self, Self::Pal | Self::Mesa)
    }

    /// Whether the driver's linker gives LDS symbols their addresses.
    pub fn places_lds(self) -> bool {
        matches!(self, Self::None | Self::Mesa)
    }
}
