//! The choice of a GPU, an operating system and modes, from the names that users give.

use std::ops::RangeInclusive;

use super::features::{Feature, Features};
use super::gpu::{Generation, Gpu};
use super::instruction::Opcode;
use super::memory::MemoryClass;
use super::registers::{Bank, RegisterClass};
use crate::diagnostic::{Error, Location, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    None,
    Hsa,
    Pal,
    Mesa,
}

impl Os {
    pub fn from_triple(triple: &str) -> Result<Self> {
        let mut parts = triple.split('-');
        if !parts.next().is_some_and(|first| first == "amdgcn" || version_digits(first).is_some()) {
            let error = Error::new(Location::NONE, format!("the triple `{triple}` is not supported"));
            return Err(error.with_help("use amdgcn--, amdgcn-amd-amdhsa, amdgcn-amd-amdpal or amdgcn-mesa-mesa3d"));
        }
        let named = parts.find_map(|part| match part {
            "amdhsa" => Some(Self::Hsa),
            "amdpal" => Some(Self::Pal),
            "mesa3d" => Some(Self::Mesa),
            _ => None,
        });
        Ok(named.unwrap_or(Self::None))
    }

    pub fn triple(self) -> &'static str {
        match self {
            Self::None => "amdgcn--",
            Self::Hsa => "amdgcn-amd-amdhsa",
            Self::Pal => "amdgcn-amd-amdpal",
            Self::Mesa => "amdgcn-mesa-mesa3d",
        }
    }
}

/// Newer triples begin with `amdgpu` and a version: a GPU's, as in `amdgpu11.00`, or a family's, as in `amdgpu10.3`.
fn version_digits(architecture: &str) -> Option<(&str, &str)> {
    let version = architecture.strip_prefix("amdgpu")?;
    let (major, rest) = version.split_once('.').unwrap_or((version, ""));
    let is_version =
        major.bytes().all(|byte| byte.is_ascii_digit()) && rest.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_version.then_some((major, rest))
}

impl Gpu {
    /// The name of the GPU or of the generic target that the triple is for, if it says.
    pub(super) fn named_by(triple: &str) -> Option<String> {
        match version_digits(triple.split('-').next()?)? {
            ("", _) => None,
            (major, "") => Some(format!("gfx{major}-generic")),
            (major, minor) if minor.len() == 1 => Some(format!("gfx{major}-{minor}-generic")),
            (major, rest) => Some(format!("gfx{major}{rest}")),
        }
    }

    /// The name that is given, or else the triple's, or else the default.
    pub fn name_for<'a>(given: Option<&'a str>, triple: &str) -> std::borrow::Cow<'a, str> {
        given.map(Into::into).or_else(|| Self::named_by(triple).map(Into::into)).unwrap_or(Self::DEFAULT_NAME.into())
    }

    /// Whether it is the GPU that the triple names, or of its family.
    fn suits(&self, triple: &str) -> bool {
        let [major, minor, _] = self.version();
        match triple.split('-').next().and_then(version_digits) {
            None | Some(("", _)) => true,
            Some((family, rest)) if rest.len() < 2 => {
                family.parse() == Ok(major) && (rest.is_empty() || rest.parse() == Ok(minor))
            }
            Some(_) => Self::named_by(triple).is_some_and(|name| name == self.name),
        }
    }
}

/// What one function is compiled for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub gpu: &'static Gpu,
    pub os: Os,
    pub features: Features,
    pub xnack: Setting,
    pub sram_ecc: Setting,
}

/// What a target id says of a feature that the machine's owner turns on or off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Setting {
    /// The code runs either way.
    #[default]
    Any,
    On,
    Off,
}

impl Setting {
    pub fn sign(self) -> Option<char> {
        match self {
            Self::Any => None,
            Self::On => Some('+'),
            Self::Off => Some('-'),
        }
    }
}

/// The names that `--mattr` acts on, beside [`Target::settings`].
const SWITCHES: [(&str, Feature); 6] = [
    ("wavefrontsize32", Feature::Wave32),
    ("wavefrontsize64", Feature::Wave64),
    ("cumode", Feature::CuMode),
    ("flat-for-global", Feature::FlatForGlobal),
    ("unaligned-access-mode", Feature::UnalignedGlobalAccess),
    ("buggy-sbuffer-xn", Feature::BuggySbufferXn),
];

/// Each name that `--mattr` acts on, with what it asks for.
#[cfg(feature = "cli")]
pub const FEATURE_NAMES: [(&str, &str); 10] = [
    ("wavefrontsize32", "waves of 32 lanes, the default from gfx10"),
    ("wavefrontsize64", "waves of 64 lanes"),
    ("cumode", "a workgroup stays on one compute unit"),
    ("flat-for-global", "flat instructions for global memory, on gfx7"),
    ("unaligned-access-mode", "accesses need no alignment"),
    ("unaligned-buffer-access", "off, global memory needs alignment all the same"),
    ("trap-handler", "off, a trap ends the wave"),
    ("buggy-sbuffer-xn", "wide scalar buffer loads need a workaround"),
    ("sramecc", "the code runs only with, or only without, error correction"),
    ("xnack", "the code runs only with, or only without, replay after a page fault"),
];

/// Names that llc takes or once took, and that change nothing here.
const IGNORED_SWITCHES: [&str; 20] = [
    "code-object-v3",
    "DumpCode",
    "dumpcode",
    "dx10-clamp",
    "enable-ds128",
    "fast-fmaf",
    "fp-exceptions",
    "fp16-denormals",
    "fp32-denormals",
    "fp64-fp16-denormals",
    "load-store-opt",
    "max-private-element-size-4",
    "max-private-element-size-8",
    "max-private-element-size-16",
    "promote-alloca",
    "real-true16",
    "trap-handler",
    "unaligned-buffer-access",
    "unsafe-ds-offset-folding",
    "vgpr-spilling",
];

impl Target {
    /// With the default modes: IEEE mode on where there is one, denormals kept, and XNACK possible wherever the GPU has it.
    pub fn new(gpu: &'static Gpu, os: Os) -> Self {
        let has = |feature| gpu.features.contains(feature);
        let hsa = os == Os::Hsa;
        let flat_for_global = has(Feature::Gfx8) || hsa && has(Feature::Gfx7);
        let features = gpu.features.and(&[Feature::Ieee, Feature::F32Denormals, Feature::F16F64Denormals]);
        Self { gpu, os, features, xnack: Setting::Any, sram_ecc: Setting::Any }
            .with(Feature::Hsa, hsa)
            .with(Feature::Ieee, !has(Feature::FixedNanModes))
            .with(Feature::Xnack, has(Feature::SupportsXnack))
            .with(Feature::CuMode, !has(Feature::WorkgroupProcessors))
            .with(Feature::FlatForGlobal, flat_for_global)
            .with_wave32(has(Feature::SupportsWave32))
            .with_unaligned_access(hsa)
    }

    pub fn from_names(gpu: &str, triple: &str) -> Result<Self> {
        let Some(found) = Gpu::find(gpu) else {
            let names: Vec<_> = Gpu::all().iter().map(|gpu| gpu.name).collect();
            let error = Error::new(Location::NONE, format!("the GPU `{gpu}` is not supported"));
            return Err(error.with_help(format!("the GPUs are {}, also by code name", names.join(", "))));
        };
        let os = Os::from_triple(triple)?;
        if !found.suits(triple) {
            let message = format!("the triple `{triple}` is not for {}", found.name);
            return Err(Error::new(Location::NONE, message).with_help("`--mtriple` gives another triple"));
        }
        Ok(Self::new(found, os))
    }

    /// Applies a list such as `+wavefrontsize64,-xnack` from `--mattr`. An unknown name is an error.
    pub fn with_switches(self, list: &str) -> Result<Self> {
        let names = [&SWITCHES.map(|(name, _)| name)[..], &self.settings().map(|(name, _)| name)].concat();
        switches(list).try_fold(self, |target, (name, on)| {
            if names.contains(&name) || IGNORED_SWITCHES.contains(&name) {
                return target.with_switch(name, on);
            }
            let error = Error::new(Location::NONE, format!("the feature `{name}` is not supported"));
            Err(error.with_help(format!("the features are {}", names.join(", "))))
        })
    }

    /// Applies a function's `"target-features"`. Front ends list all that the GPU has, so other names are ignored.
    pub fn with_attribute(self, list: &str) -> Result<Self> {
        switches(list).try_fold(self, |target, (name, on)| target.with_switch(name, on))
    }

    /// The list that turns the GPU's defaults into this target's choices.
    pub fn switches(self) -> String {
        let default = Self::new(self.gpu, self.os);
        let changed = SWITCHES.iter().filter(|&&(_, feature)| self.has(feature) != default.has(feature));
        let items = changed.map(|&(name, feature)| format!("{}{name}", if self.has(feature) { '+' } else { '-' }));
        let stated = self.settings().into_iter().filter_map(|(name, it)| Some(format!("{}{name}", it.sign()?)));
        items.chain(stated).collect::<Vec<_>>().join(",")
    }

    /// The features of the target id, in its order.
    pub fn settings(self) -> [(&'static str, Setting); 2] {
        [("sramecc", self.sram_ecc), ("xnack", self.xnack)]
    }

    fn with_switch(self, name: &str, on: bool) -> Result<Self> {
        let has_wave32 = self.has(Feature::SupportsWave32);
        let setting = if on { Setting::On } else { Setting::Off };
        Ok(match name {
            "wavefrontsize32" if on && !has_wave32 => {
                let message = format!("{} has no `wavefrontsize32`; gfx1010 and later do", self.gpu.name);
                return Err(Error::new(Location::NONE, message));
            }
            "wavefrontsize32" => self.with_wave32(on),
            "wavefrontsize64" => self.with_wave32(!on && has_wave32),
            "xnack" if self.has(Feature::SupportsXnack) => Self { xnack: setting, ..self.with(Feature::Xnack, on) },
            "sramecc" if self.has(Feature::SupportsSramEcc) => Self { sram_ecc: setting, ..self },
            "cumode" => self.with(Feature::CuMode, on || !self.has(Feature::WorkgroupProcessors)),
            // Only gfx7 has both ways to reach global memory.
            "flat-for-global" if self.has(Feature::Gfx7) => self.with(Feature::FlatForGlobal, on),
            "unaligned-access-mode" => self.with_unaligned_access(on),
            "buggy-sbuffer-xn" => self.with(Feature::BuggySbufferXn, on),
            _ => self,
        })
    }

    fn with_wave32(self, on: bool) -> Self {
        self.with(Feature::Wave32, on).with(Feature::Wave64, !on)
    }

    fn with_unaligned_access(self, on: bool) -> Self {
        self.with(Feature::UnalignedGlobalAccess, on && self.has(Feature::Gfx7Plus))
            .with(Feature::UnalignedLdsAccess, on && self.has(Feature::Gfx9Plus))
            .with(Feature::UnalignedScratchAccess, on && self.has(Feature::Gfx9Plus))
    }

    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    pub fn has_instruction(self, opcode: Opcode) -> bool {
        opcode.info().exists_on(self)
    }

    pub fn with(self, feature: Feature, on: bool) -> Self {
        Self { features: self.features.with(feature, on), ..self }
    }

    pub fn float_mode(self) -> crate::ops::FloatMode {
        crate::ops::FloatMode {
            f32_denormals: self.has(Feature::F32Denormals),
            f16_f64_denormals: self.has(Feature::F16F64Denormals),
            ieee: self.has(Feature::Ieee),
        }
    }

    pub fn generation(self) -> &'static Generation {
        self.gpu.generation
    }

    pub fn wave_size(self) -> u32 {
        32 * u32::from(self.mask_dwords())
    }

    #[inline]
    pub fn mask_dwords(self) -> u8 {
        if self.has(Feature::Wave32) { 1 } else { 2 }
    }

    pub fn mask_class(self) -> RegisterClass {
        RegisterClass::new(Bank::Scalar, self.mask_dwords())
    }

    /// The one of a [`Generation`]'s pair that is for this wave size.
    pub fn by_wave<T: Copy>(self, pair: [T; 2]) -> T {
        pair[usize::from(self.mask_dwords()) - 1]
    }

    /// The immediate offsets that an access can hold, in bytes. A scalar load's operand counts units of
    /// [`Generation::scalar_offset_unit`]; gfx7 has `_IMM_ci` for larger ones.
    pub fn offset_range(self, class: MemoryClass) -> RangeInclusive<i32> {
        let generation = self.generation();
        match class {
            MemoryClass::Scalar => generation.scalar_offsets.clone(),
            MemoryClass::ScalarBuffer => 0..=*generation.scalar_offsets.end(),
            MemoryClass::Buffer | MemoryClass::TypedBuffer | MemoryClass::FormatBuffer => {
                generation.buffer_offsets.clone()
            }
            MemoryClass::Scratch => generation.scratch_offsets.clone(),
            MemoryClass::Flat => generation.flat_offsets.clone(),
            MemoryClass::Global => generation.global_offsets.clone(),
            MemoryClass::Lds => 0..=65535,
            MemoryClass::Image => 0..=0,
        }
    }
}

/// Each name of a list, and whether it is turned on.
fn switches(list: &str) -> impl Iterator<Item = (&str, bool)> {
    let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| (item.strip_prefix(['+', '-']).unwrap_or(item), !item.starts_with('-')))
}
