//! The table of GPUs. What a family shares is in its [`Generation`].

use std::ops::RangeInclusive;

use super::entry::EntryState;
use super::features::Feature::*;
use super::features::{Feature, Features};
use super::memory_model::MemoryModel;
use super::register_file::{self, RegisterFile};
use super::scratch::ScratchAbi;
use super::timing::Timing;
use super::waits::WaitCounters;

/// The numbers that the GPUs of a family share. Pairs are for wave32 and wave64.
#[derive(Debug)]
pub struct Generation {
    features: Features,
    pub(super) registers: RegisterFile,
    /// The most waves on a SIMD.
    pub waves: u8,
    /// SGPRs that count as used, with XNACK and with flat scratch. vcc is among them.
    pub xnack_sgprs: u16,
    pub flat_scratch_sgprs: u16,
    pub lds_bytes: u32,
    /// How many SGPRs and literals one vector ALU instruction reads.
    pub constant_bus: u8,
    /// The bytes in one unit of a scalar load's immediate offset.
    pub scalar_offset_unit: u8,
    /// Immediate offsets, in bytes.
    pub(super) scalar_offsets: RangeInclusive<i32>,
    pub(super) buffer_offsets: RangeInclusive<i32>,
    pub(super) scratch_offsets: RangeInclusive<i32>,
    pub(super) flat_offsets: RangeInclusive<i32>,
    pub(super) global_offsets: RangeInclusive<i32>,
    pub(super) wait_counters: &'static WaitCounters,
    pub(super) timing: &'static Timing,
    pub(super) memory_model: &'static MemoryModel,
    pub(super) scratch: &'static ScratchAbi,
    pub(super) entry_state: &'static EntryState,
    pub code_padding: Option<CodePadding>,
}

/// What follows the last function on GPUs that prefetch instructions: a dword up to an alignment, and so many more.
#[derive(Clone, Copy, Debug)]
pub struct CodePadding {
    pub dword: u32,
    pub align: u64,
    pub dwords: usize,
}

const S_NOP: u32 = 0xbf80_0000;
const S_CODE_END: u32 = 0xbf9f_0000;

const GFX6: Generation = Generation {
    features: Features::of(&[Gfx6, LdsBaseRangeChecked, FrexpBug]).and(GFX6_TO_7).and(GFX6_TO_8),
    registers: register_file::GFX6,
    waves: 10,
    xnack_sgprs: 2,
    flat_scratch_sgprs: 4,
    lds_bytes: 32 << 10,
    constant_bus: 1,
    scalar_offset_unit: 4,
    scalar_offsets: 0..=255 * 4,
    buffer_offsets: 0..=4095,
    scratch_offsets: 0..=0,
    flat_offsets: 0..=0,
    global_offsets: 0..=0,
    wait_counters: &WaitCounters::GFX6,
    timing: &Timing::GFX6,
    memory_model: &MemoryModel::GFX6,
    scratch: &ScratchAbi::GFX6,
    entry_state: &EntryState::GFX6,
    code_padding: None,
};

const GFX7: Generation = Generation {
    features: Features::of(&[Gfx7]).and(GFX7_TO_10).and(GFX6_TO_7).and(GFX6_TO_8),
    lds_bytes: 64 << 10,
    wait_counters: &WaitCounters::GFX7,
    memory_model: &MemoryModel::GFX7,
    scratch: &ScratchAbi::GFX7,
    ..GFX6
};

const GFX8: Generation = Generation {
    features: Features::of(&[Gfx8, MadMac32, ZeroesHighHalf, DppAcrossRows])
        .and(GFX7_TO_10)
        .and(GFX8_TO_10)
        .and(GFX6_TO_8),
    registers: register_file::GFX8,
    xnack_sgprs: 4,
    flat_scratch_sgprs: 6,
    scalar_offset_unit: 1,
    scalar_offsets: 0..=(1 << 20) - 1,
    scratch: &ScratchAbi::GFX8,
    ..GFX7
};

const GFX9: Generation = Generation {
    features: Features::of(&[Vega, MadMac32, SbufferPageHang])
        .and(GFX7_TO_10)
        .and(GFX8_TO_10)
        .and(GFX9_TO_10)
        .and(ALL_GFX9),
    scalar_offsets: -(1 << 20)..=(1 << 20) - 1,
    flat_offsets: 0..=4095,
    global_offsets: -4096..=4095,
    wait_counters: &WaitCounters::GFX9,
    scratch: &ScratchAbi::GFX9,
    entry_state: &EntryState::GFX9,
    ..GFX8
};

const ALL_CDNA: Features =
    Features::of(&[Cdna, Accumulators, FmaMix, Fmac32, DotProducts, SupportsSramEcc, AtomicSumFlushes])
        .and(GFX7_TO_10)
        .and(GFX8_TO_10)
        .and(GFX9_TO_10)
        .and(ALL_GFX9);

const GFX908: Generation =
    Generation { features: ALL_CDNA.and(&[Cdna1, MadMac32]), registers: register_file::GFX908, ..GFX9 };

const GFX90A: Generation = Generation {
    features: ALL_CDNA.and(CDNA2_TO_4).and(&[Cdna2, MadMac32, ShiftAmountBug]),
    registers: register_file::GFX90A,
    waves: 8,
    wait_counters: &WaitCounters::GFX90A,
    timing: &Timing::GFX90A,
    memory_model: &MemoryModel::GFX90A,
    entry_state: &EntryState::GFX90A,
    code_padding: Some(CodePadding { dword: S_NOP, align: 64, dwords: 256 }),
    ..GFX9
};

const GFX942: Generation = Generation {
    features: ALL_CDNA.and(CDNA2_TO_4).and(CDNA3_TO_4).and(&[Cdna3]),
    scratch_offsets: 0..=4095,
    memory_model: &MemoryModel::GFX942,
    scratch: &ScratchAbi::GFX942,
    ..GFX90A
};

const GFX950: Generation = Generation {
    features: ALL_CDNA.and(CDNA2_TO_4).and(CDNA3_TO_4).and(&[Cdna4, EightBitFloats]),
    lds_bytes: 160 << 10,
    ..GFX942
};

const GFX1010: Generation = Generation {
    features: Features::of(&[MadMac32, SupportsXnack, LdsMisalignedBug, MissingInterlocks, BranchOffsetBug])
        .and(GFX7_TO_10)
        .and(GFX8_TO_10)
        .and(GFX9_TO_10)
        .and(ALL_GFX10),
    registers: register_file::GFX1010,
    waves: 20,
    xnack_sgprs: 2,
    flat_scratch_sgprs: 2,
    constant_bus: 2,
    // The field exists, but is ignored when the address turns out to be global.
    flat_offsets: 0..=0,
    global_offsets: -2048..=2047,
    wait_counters: &WaitCounters::GFX10,
    timing: &Timing::GFX10,
    memory_model: &MemoryModel::GFX10,
    scratch: &ScratchAbi::GFX10,
    entry_state: &EntryState::GFX10,
    code_padding: Some(CodePadding { dword: S_CODE_END, align: 64, dwords: 48 }),
    ..GFX9
};

const GFX1030: Generation = Generation {
    features: Features::of(&[Gfx103, Gfx1030Plus, DotProducts])
        .and(GFX7_TO_10)
        .and(GFX8_TO_10)
        .and(GFX9_TO_10)
        .and(ALL_GFX10),
    waves: 16,
    registers: register_file::GFX1030,
    flat_offsets: 0..=2047,
    ..GFX1010
};

const GFX1100: Generation = Generation {
    features: Features::of(&[Gfx11, ScratchBaseRangeChecked, ScratchCarryBug, PermutesWithinHalves, MaskRewriteBug])
        .and(GFX11_TO_12),
    scratch_offsets: 0..=4095,
    flat_offsets: 0..=4095,
    global_offsets: -4096..=4095,
    wait_counters: &WaitCounters::GFX11,
    timing: &Timing::GFX11,
    memory_model: &MemoryModel::GFX11,
    scratch: &ScratchAbi::GFX11,
    entry_state: &EntryState::GFX11,
    code_padding: Some(CodePadding { dword: S_CODE_END, align: 128, dwords: 96 }),
    ..GFX1030
};

/// With half as many VGPRs again.
const GFX1100_LARGE: Generation = Generation { registers: register_file::GFX1100_LARGE, ..GFX1100 };

const GFX1200: Generation = Generation {
    features: Features::of(&[
        Gfx12,
        Gfx12Plus,
        ScaledStrides,
        EightBitFloats,
        FineGrainedFloatAtomics,
        ScalarFloats,
        DppScalarSource,
        OddScalarLoads,
        CacheScopes,
        ScalarOffsetIsRegister,
        FixedNanModes,
        PairedMovesShareBanks,
        SgprRewriteBug,
        UnorderedLoadWrites,
        UnsignedProgramCounter,
    ])
    .and(GFX11_TO_12),
    scalar_offsets: -(1 << 23)..=(1 << 23) - 1,
    buffer_offsets: 0..=(1 << 23) - 1,
    scratch_offsets: 0..=(1 << 23) - 1,
    flat_offsets: -(1 << 23)..=(1 << 23) - 1,
    global_offsets: -(1 << 23)..=(1 << 23) - 1,
    wait_counters: &WaitCounters::GFX12,
    timing: &Timing::GFX12,
    memory_model: &MemoryModel::GFX12,
    scratch: &ScratchAbi::GFX12,
    entry_state: &EntryState::GFX12,
    ..GFX1100_LARGE
};

// Each list is for a closed range, so that a new generation has only the features that its own row names.
const GFX6_TO_7: &[Feature] = &[Addr64, MadMac32, ScalarOffsetBreaksClamp, StaleVcczBug];
const GFX6_TO_8: &[Feature] = &[
    LdsNeedsM0,
    ScratchBaseRangeChecked,
    DwordFlatScratch,
    ReplaysVectorClauses,
    WideStoreReadsLate,
    MinMaxKeepDenormals,
    ChosenSwizzleElement,
];
const GFX7_TO_10: &[Feature] = &[Gfx7Plus, FlatInstructions, ThreeDwordAccesses, WideLdsAccesses];
const GFX8_TO_10: &[Feature] =
    &[Gfx8Plus, HalfArithmetic, SdwaEncoding, DppEncoding, InlineInverseTwoPi, IntegerClamp, ScalarGlc, InlineF16];
const GFX9_TO_10: &[Feature] =
    &[Gfx9Plus, GlobalInstructions, PackedArithmetic, SdwaScalarSources, SdwaCompareAnyMask, FastFma32];
const ALL_GFX9: &[Feature] = &[Gfx9, SupportsXnack, DppAcrossRows, ReplaysVectorClauses, WideStoreReadsLate];
const CDNA2_TO_4: &[Feature] = &[Cdna2Plus, UnifiedRegisters, PreloadedArguments, OptionalExport];
const CDNA3_TO_4: &[Feature] = &[
    Cdna3Plus,
    DotSelectionBug,
    NegatedDoubles,
    ArchitectedScratch,
    ScratchBaseRangeChecked,
    FineGrainedFloatAtomics,
    LateForwarding,
];
const ALL_GFX10: &[Feature] = &[
    Gfx10,
    Gfx10Plus,
    SupportsWave32,
    WorkgroupProcessors,
    DppRowSharing,
    ChosenRangeCheck,
    Fmac32,
    FmaMix,
    MixKeepsDenormals,
    LongLiteral,
    UnifiedFormats,
    StoreCounter,
    OptionalExport,
    TwoPassWave64,
    PermutesWithinHalves,
];
const GFX11_TO_12: &[Feature] = &[
    Gfx7Plus,
    Gfx8Plus,
    Gfx9Plus,
    Gfx10Plus,
    Gfx1030Plus,
    Gfx11Plus,
    FlatInstructions,
    GlobalInstructions,
    ThreeDwordAccesses,
    WideLdsAccesses,
    HalfArithmetic,
    PackedArithmetic,
    DppEncoding,
    DppRowSharing,
    InlineInverseTwoPi,
    IntegerClamp,
    InlineF16,
    ScalarGlc,
    FastFma32,
    Fmac32,
    FmaMix,
    MixKeepsDenormals,
    DotProducts,
    SupportsWave32,
    WorkgroupProcessors,
    ChosenRangeCheck,
    LongLiteral,
    UnifiedFormats,
    CompactFormats,
    StoreCounter,
    OptionalExport,
    TwoPassWave64,
    ArchitectedScratch,
    NamedHalves,
    DualIssue,
];

#[derive(Debug)]
pub struct Gpu {
    pub name: &'static str,
    /// Its number in the flags of an ELF header.
    pub elf_machine: u8,
    pub aliases: &'static [&'static str],
    pub generation: &'static Generation,
    pub features: Features,
    /// For a generic target, whose code runs on a whole family: the version that stands for it.
    pub(super) generic_version: Option<[u32; 3]>,
}

const fn gpu(
    name: &'static str,
    elf_machine: u8,
    aliases: &'static [&'static str],
    generation: &'static Generation,
    own: &[Feature],
) -> Gpu {
    Gpu { name, elf_machine, aliases, generation, features: generation.features.and(own), generic_version: None }
}

/// It has only the instructions that all its GPUs have, and the faults of any.
const fn generic(
    name: &'static str,
    elf_machine: u8,
    version: [u32; 3],
    generation: &'static Generation,
    own: &[Feature],
) -> Gpu {
    Gpu { generic_version: Some(version), ..gpu(name, elf_machine, &[], generation, own) }
}

static GPUS: [Gpu; 51] = [
    gpu("gfx600", 0x20, &["tahiti"], &GFX6, &[FastFma32]),
    gpu("gfx601", 0x21, &["pitcairn", "verde"], &GFX6, &[]),
    gpu("gfx602", 0x3a, &["hainan", "oland"], &GFX6, &[]),
    gpu("gfx700", 0x22, &["kaveri"], &GFX7, &[]),
    gpu("gfx701", 0x23, &["hawaii"], &GFX7, &[FastFma32]),
    gpu("gfx702", 0x24, &[], &GFX7, &[FastFma32, SixteenLdsBanks]),
    gpu("gfx703", 0x25, &["kabini", "mullins"], &GFX7, &[SixteenLdsBanks]),
    gpu("gfx704", 0x26, &["bonaire"], &GFX7, &[]),
    gpu("gfx705", 0x3b, &[], &GFX7, &[SixteenLdsBanks]),
    gpu("gfx801", 0x28, &["carrizo"], &GFX8, &[UnpackedD16, FastFma32, SupportsXnack]),
    gpu("gfx802", 0x29, &["iceland", "tonga"], &GFX8, &[UnpackedD16, SgprInitBug]),
    gpu("gfx803", 0x2a, &["fiji", "polaris10", "polaris11"], &GFX8, &[UnpackedD16]),
    gpu("gfx805", 0x3c, &["tongapro"], &GFX8, &[UnpackedD16, SgprInitBug]),
    gpu("gfx810", 0x2b, &["stoney"], &GFX8, &[SixteenLdsBanks, SupportsXnack]),
    gpu("gfx900", 0x2c, &[], &GFX9, &[MadMix]),
    gpu("gfx902", 0x2d, &[], &GFX9, &[MadMix]),
    gpu("gfx904", 0x2e, &[], &GFX9, &[FmaMix]),
    gpu("gfx906", 0x2f, &[], &GFX9, &[FmaMix, Fmac32, DotProducts, SupportsSramEcc]),
    gpu("gfx908", 0x30, &[], &GFX908, &[]),
    gpu("gfx909", 0x31, &[], &GFX9, &[MadMix]),
    gpu("gfx90a", 0x3f, &[], &GFX90A, &[]),
    gpu("gfx90c", 0x32, &[], &GFX9, &[MadMix]),
    gpu("gfx942", 0x4c, &[], &GFX942, &[EightBitFloats, UnsignedZeroFloats, ReducedFloats]),
    gpu("gfx950", 0x4f, &[], &GFX950, &[]),
    gpu("gfx1010", 0x33, &[], &GFX1010, &[]),
    gpu("gfx1011", 0x34, &[], &GFX1010, &[DotProducts]),
    gpu("gfx1012", 0x35, &[], &GFX1010, &[DotProducts]),
    gpu("gfx1013", 0x42, &[], &GFX1010, &[]),
    gpu("gfx1030", 0x36, &[], &GFX1030, &[]),
    gpu("gfx1031", 0x37, &[], &GFX1030, &[]),
    gpu("gfx1032", 0x38, &[], &GFX1030, &[]),
    gpu("gfx1033", 0x39, &[], &GFX1030, &[]),
    gpu("gfx1034", 0x3e, &[], &GFX1030, &[]),
    gpu("gfx1035", 0x3d, &[], &GFX1030, &[]),
    gpu("gfx1036", 0x45, &[], &GFX1030, &[]),
    gpu("gfx1100", 0x41, &[], &GFX1100_LARGE, &[WideMadBug, TranscendentalUseBug, TrapIgnoredBug, SixteenSgprsBug]),
    gpu("gfx1101", 0x46, &[], &GFX1100_LARGE, &[WideMadBug, TranscendentalUseBug, TrapIgnoredBug]),
    gpu("gfx1102", 0x47, &[], &GFX1100, &[WideMadBug, TranscendentalUseBug, TrapIgnoredBug, SixteenSgprsBug]),
    gpu("gfx1103", 0x44, &[], &GFX1100, &[WideMadBug, TranscendentalUseBug, TrapIgnoredBug]),
    gpu("gfx1150", 0x43, &[], &GFX1100, &[ScalarFloats, DppScalarSource, ExportPriorityBug]),
    gpu("gfx1151", 0x4a, &[], &GFX1100_LARGE, &[ScalarFloats, DppScalarSource, ExportPriorityBug]),
    gpu("gfx1152", 0x55, &[], &GFX1100, &[ScalarFloats, DppScalarSource, ExportPriorityBug]),
    gpu("gfx1153", 0x58, &[], &GFX1100, &[ScalarFloats, DppScalarSource, ExportPriorityBug]),
    gpu("gfx1200", 0x48, &[], &GFX1200, &[]),
    gpu("gfx1201", 0x4e, &[], &GFX1200, &[]),
    generic("gfx9-generic", 0x51, [9, 0, 0], &GFX9, &[]),
    generic("gfx9-4-generic", 0x5f, [9, 4, 0], &GFX942, &[]),
    generic("gfx10-1-generic", 0x52, [10, 1, 0], &GFX1010, &[]),
    generic("gfx10-3-generic", 0x53, [10, 3, 0], &GFX1030, &[]),
    generic(
        "gfx11-generic",
        0x54,
        [11, 0, 3],
        &GFX1100,
        &[WideMadBug, TranscendentalUseBug, TrapIgnoredBug, SixteenSgprsBug, ExportPriorityBug],
    ),
    generic("gfx12-generic", 0x59, [12, 0, 0], &GFX1200, &[]),
];

impl Gpu {
    pub const DEFAULT_NAME: &str = "gfx900";

    /// Oldest first, and then the generic targets.
    pub fn all() -> &'static [Self] {
        &GPUS
    }

    pub fn is_generic(&self) -> bool {
        self.generic_version.is_some()
    }

    /// The major and minor version and the stepping: 9, 0 and 12 for gfx90c.
    pub fn version(&self) -> [u32; 3] {
        self.generic_version.unwrap_or_else(|| {
            let digits = self.name.trim_start_matches("gfx");
            let (major, rest) = digits.split_at(digits.len() - 2);
            let (minor, stepping) = rest.split_at(1);
            [(major, 10), (minor, 16), (stepping, 16)]
                .map(|(text, radix)| u32::from_str_radix(text, radix).unwrap_or(0))
        })
    }

    /// By number or by code name.
    pub fn find(name: &str) -> Option<&'static Self> {
        GPUS.iter().find(|gpu| gpu.name == name || gpu.aliases.contains(&name))
    }
}
