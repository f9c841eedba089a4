//! The hardware registers that a driver sets before it starts a shader or a kernel, where no descriptor holds them.

use super::Program;
use super::text::put;
use crate::target::{Convention, Feature, Input, ShaderStage};

const COMPUTE_TMPRING_SIZE: u32 = 0xb860;
const SPI_TMPRING_SIZE: u32 = 0x2_86e8;
const SPI_PS_INPUT_ENA: u32 = 0x2_86cc;
const SPI_PS_INPUT_ADDR: u32 = 0x2_86d0;
const SPI_PS_IN_CONTROL: u32 = 0x2_86d8;
const VGT_SHADER_STAGES_EN: u32 = 0x2_8b54;
const COMPUTE_DISPATCH_INITIATOR: u32 = 0xb800;
/// Not registers: Mesa reads the numbers of spills under these.
const SPILLED_SGPRS: u32 = 4;
const SPILLED_VGPRS: u32 = 8;

/// What differs between the hardware's stages.
pub struct Stage {
    pub name: &'static str,
    /// The address of PGM_RSRC1. PGM_RSRC2 follows it.
    resources: u32,
    /// From gfx10: the bits of PGM_RSRC1 for ordered memory and for a workgroup that spans two compute units.
    ordered_bit: u32,
    processor_bit: u32,
    /// The register and the bit that choose wave32.
    wave32: Option<(u32, u32)>,
}

const fn stage(name: &'static str, resources: u32, bits: [u32; 2], wave32: Option<(u32, u32)>) -> Stage {
    Stage { name, resources, ordered_bit: bits[0], processor_bit: bits[1], wave32 }
}

impl Stage {
    pub fn of(convention: Convention) -> Self {
        match convention {
            Convention::Shader(ShaderStage::Pixel) => stage("ps", 0xb028, [1 << 25, 0], Some((SPI_PS_IN_CONTROL, 15))),
            Convention::Shader(ShaderStage::Vertex) => {
                stage("vs", 0xb128, [1 << 27, 0], Some((VGT_SHADER_STAGES_EN, 23)))
            }
            Convention::Shader(ShaderStage::Geometry) => {
                stage("gs", 0xb228, [1 << 25, 1 << 27], Some((VGT_SHADER_STAGES_EN, 22)))
            }
            Convention::Shader(ShaderStage::Export) => stage("es", 0xb328, [0, 0], None),
            Convention::Shader(ShaderStage::Hull) => {
                stage("hs", 0xb428, [1 << 24, 1 << 26], Some((VGT_SHADER_STAGES_EN, 21)))
            }
            Convention::Shader(ShaderStage::Local) => stage("ls", 0xb528, [0, 0], None),
            // A compute stage also asks for forward progress.
            _ => stage("cs", 0xb848, [3 << 30, 1 << 29], Some((COMPUTE_DISPATCH_INITIATOR, 15))),
        }
    }
}

/// A field of a register: its name in `amd_kernel_code_t`, its first bit, and its value.
type Bits = (&'static str, u32, u32);

fn pack(fields: &[Bits]) -> u32 {
    fields.iter().fold(0, |register, &(_, first, value)| register | value << first)
}

impl Program<'_> {
    fn is_compute(&self) -> bool {
        matches!(self.interface.convention, Convention::Kernel | Convention::Shader(ShaderStage::Compute))
    }

    fn is_pixel(&self) -> bool {
        self.interface.convention == Convention::Shader(ShaderStage::Pixel)
    }

    /// The fields of PGM_RSRC1: the sizes of the register files, and then the modes.
    fn first_resources(&self) -> [Bits; 5] {
        let target = self.target;
        let blocks = |count: u16, block: u16| u32::from(count.max(1).div_ceil(block)) - 1;
        let sgpr_blocks = if target.has(Feature::Gfx10Plus) { 0 } else { blocks(self.summary.sgprs, 8) };
        let denormals = self.denormal_mode(Feature::F32Denormals) | self.denormal_mode(Feature::F16F64Denormals) << 2;
        [
            (
                "granulated_workitem_vgpr_count",
                0,
                blocks(self.summary.vgprs, target.by_wave(target.generation().vgpr_block)),
            ),
            ("granulated_wavefront_sgpr_count", 6, sgpr_blocks),
            ("float_mode", 12, denormals << 4),
            ("enable_dx10_clamp", 21, (!target.has(Feature::ClampKeepsNan)).into()),
            ("enable_ieee_mode", 23, target.has(Feature::Ieee).into()),
        ]
    }

    fn whole_first_resources(&self) -> u32 {
        let stage = Stage::of(self.interface.convention);
        let ordered = if self.target.has(Feature::Gfx10Plus) { stage.ordered_bit } else { 0 };
        let spans_units = if self.target.has(Feature::CuMode) { 0 } else { stage.processor_bit };
        pack(&self.first_resources()) | ordered | spans_units
    }

    fn lds_blocks(&self) -> u32 {
        self.summary.lds_bytes.div_ceil(if self.target.has(Feature::Gfx7Plus) { 512 } else { 256 })
    }

    /// The fields of a compute stage's PGM_RSRC2.
    fn second_resources(&self) -> [Bits; 7] {
        let has = |input| u32::from(self.interface.inputs.contains(input));
        [
            ("enable_sgpr_private_segment_wave_byte_offset", 0, has(Input::ScratchWaveOffset)),
            ("user_sgpr_count", 1, self.user_sgprs() % 32),
            ("enable_sgpr_workgroup_id_x", 7, has(Input::WorkgroupX)),
            ("enable_sgpr_workgroup_id_y", 8, has(Input::WorkgroupY)),
            ("enable_sgpr_workgroup_id_z", 9, has(Input::WorkgroupZ)),
            ("enable_vgpr_workitem_id", 11, self.last_dimension()),
            ("granulated_lds_size", 15, self.lds_blocks()),
        ]
    }

    fn whole_second_resources(&self) -> u32 {
        match (self.is_compute(), self.is_pixel()) {
            (true, _) => pack(&self.second_resources()),
            (_, true) => self.lds_blocks() << 8,
            _ => 0,
        }
    }

    fn pixel_inputs(&self) -> [(u32, u32); 2] {
        let interface = self.interface;
        [(SPI_PS_INPUT_ENA, interface.pixel_inputs_enabled), (SPI_PS_INPUT_ADDR, interface.pixel_inputs_allocated)]
    }
}

/// The fields of both resource registers, by their names in `amd_kernel_code_t`.
pub fn compute_fields(program: &Program) -> impl Iterator<Item = (&'static str, u32)> {
    let is_gfx10 = u32::from(program.target.has(Feature::Gfx10Plus));
    let spans_units = u32::from(!program.target.has(Feature::CuMode));
    let modes = [("enable_wgp_mode", spans_units), ("enable_mem_ordered", is_gfx10), ("enable_fwd_progress", is_gfx10)];
    let fields = program.first_resources().into_iter().chain(program.second_resources());
    fields.map(|(name, _, value)| (name, value)).chain(modes)
}

/// The section of address and value pairs that Mesa reads.
pub fn print_config(program: &Program, text: &mut String) {
    let resources = Stage::of(program.interface.convention).resources;
    let wave_kibibytes =
        (u64::from(program.summary.scratch_bytes) * u64::from(program.target.wave_size())).div_ceil(1024);
    let scratch = (wave_kibibytes as u32) << 12;
    put!(text, "\t.section\t.AMDGPU.config,\"\",@progbits\n");
    let mut set = |(address, value): (u32, u32)| put!(text, "\t.long\t", address, "\n\t.long\t", value, '\n');
    if program.is_compute() {
        set((resources, program.whole_first_resources()));
        set((resources + 4, program.whole_second_resources()));
        set((COMPUTE_TMPRING_SIZE, scratch));
    } else {
        // The driver adds the modes of a graphics stage.
        set((resources, pack(&program.first_resources()[..2])));
        set((SPI_TMPRING_SIZE, scratch));
    }
    if program.is_pixel() {
        set((resources + 4, program.whole_second_resources()));
        program.pixel_inputs().into_iter().for_each(&mut set);
    }
    set((SPILLED_SGPRS, program.summary.spilled_sgprs));
    set((SPILLED_VGPRS, program.summary.spilled_vgprs));
}

/// The addresses and values that PAL's metadata lists.
pub fn for_pal(program: &Program) -> Vec<(u32, u32)> {
    let stage = Stage::of(program.interface.convention);
    let uses_scratch = u32::from(program.summary.scratch_bytes > 0);
    let mut registers = vec![
        (stage.resources, program.whole_first_resources()),
        (stage.resources + 4, program.whole_second_resources() | uses_scratch),
    ];
    if program.is_pixel() {
        registers.extend(program.pixel_inputs());
    }
    registers
        .extend(stage.wave32.filter(|_| program.target.has(Feature::Wave32)).map(|(address, bit)| (address, 1 << bit)));
    registers
}
