//! What the ELF header says about the GPU and the operating system.

use crate::target::{Feature, Gpu, Os, Setting, Target};

const SYSTEMS: [(Os, u8); 4] = [(Os::None, 0), (Os::Hsa, 64), (Os::Pal, 65), (Os::Mesa, 66)];
/// The low byte of the flags names the GPU.
const MACHINE_MASK: u32 = 0xff;
/// The top byte of the flags has the version of a generic target.
const GENERIC_VERSION: u32 = 1 << 24;
/// In the order of [`Target::settings`]: the feature of the GPUs that have a setting, its two bits under HSA, and its
/// one bit elsewhere.
const SETTINGS: [(Feature, u32, u32); 2] = [(Feature::SupportsSramEcc, 10, 9), (Feature::SupportsXnack, 8, 8)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
}

impl Identity {
    /// `code_object_version` is HSA's, which the header counts from 2 on.
    pub fn new(target: Target, settings: [Setting; 2], code_object_version: Option<u64>) -> Self {
        let had = SETTINGS.into_iter().zip(settings).filter(|&((feature, ..), _)| target.has(feature));
        let bits = had.map(|((_, under_hsa, elsewhere), setting)| match setting {
            _ if target.os != Os::Hsa => u32::from(setting != Setting::Off) << elsewhere,
            Setting::Any => 1 << under_hsa,
            Setting::Off => 2 << under_hsa,
            Setting::On => 3 << under_hsa,
        });
        let is_generic = target.gpu.is_generic() && code_object_version.is_some();
        Self {
            os_abi: SYSTEMS.iter().find(|row| row.0 == target.os).map_or(0, |row| row.1),
            abi_version: code_object_version.map_or(0, |version| version as u8 - 2),
            flags: u32::from(target.gpu.elf_machine) | bits.sum::<u32>() | if is_generic { GENERIC_VERSION } else { 0 },
        }
    }

    pub fn gpu(self) -> Option<&'static Gpu> {
        Gpu::all().iter().find(|gpu| u32::from(gpu.elf_machine) == self.flags & MACHINE_MASK)
    }

    pub fn os(self) -> Os {
        SYSTEMS.iter().find(|row| row.1 == self.os_abi).map_or(Os::None, |row| row.0)
    }
}
