//! The hardware registers that are set before a shader or a kernel starts.
//!
//! Their fields have the names that they have in `amd_kernel_code_t`.

use super::Program;
use super::field::{Field, pack};
use crate::target::{Bank, Convention, Feature, HardwareStage, Input, Register, ShaderStage, USER_INPUTS};

/// The bit of a compute stage's PGM_RSRC1 that lets no wave starve.
pub const FORWARD_PROGRESS_BIT: u16 = 31;

impl Program<'_> {
    pub fn stage(&self) -> &'static HardwareStage {
        HardwareStage::of(self.interface.convention)
    }

    pub fn has(&self, input: Input) -> bool {
        self.interface.inputs.contains(input)
    }

    /// The user SGPRs that the function asks for. A shader's arguments are the driver's to count, since some of them
    /// are system SGPRs.
    pub fn user_sgprs(&self) -> u32 {
        let inputs = USER_INPUTS.into_iter().map(|(input, _)| input).chain([Input::DriverTable]);
        let given: u32 = inputs.filter(|&input| self.has(input)).map(|input| u32::from(input.dwords())).sum();
        given + u32::from(self.interface.further_user_sgprs())
    }

    /// Where the ids take no SGPRs, a compute shader has them all, since it or any function that it calls may read them.
    fn enables_id(&self, input: Input) -> bool {
        let is_shader = self.interface.convention == Convention::Shader(ShaderStage::Compute);
        self.has(input) || is_shader && self.target.entry_state().has_ids_in_trap_registers
    }

    pub fn enables_scratch(&self) -> bool {
        self.has(Input::ScratchWaveOffset) || self.summary.scratch_bytes > 0 || self.interface.has_dynamic_stack
    }

    /// The last dimension whose work-item id is filled.
    pub fn last_dimension(&self) -> u32 {
        if self.has(Input::WorkitemZ) { 2 } else { self.has(Input::WorkitemY).into() }
    }

    /// The hardware's number for keeping denormals, or for flushing them.
    pub fn denormal_mode(&self, kept: Feature) -> u32 {
        if self.target.has(kept) { 3 } else { 0 }
    }

    /// The bit that makes clamping turn a NaN into zero.
    pub fn dx10_clamp(&self) -> bool {
        !self.target.has(Feature::ClampKeepsNan) && !self.target.has(Feature::FixedNanModes)
    }

    /// Whether a workgroup may span the two compute units of a workgroup processor.
    pub fn spans_units(&self) -> bool {
        !self.target.has(Feature::CuMode)
    }

    pub fn lds_blocks(&self) -> u32 {
        let own = self.target.entry_state().pixel_lds_granule.filter(|_| self.stage().stage == ShaderStage::Pixel);
        self.summary.lds_bytes.div_ceil(own.unwrap_or(self.target.lds_granule()))
    }

    /// The fields of PGM_RSRC1 that size the register files.
    pub fn register_counts(&self, sgprs: u16) -> [Field; 2] {
        let (target, summary) = (self.target, &self.summary);
        let blocks = |count: u16, block: u16| count.max(1).div_ceil(block) - 1;
        let vgprs = blocks(summary.lane_registers, target.descriptor_granule(Bank::Vector));
        let sgprs =
            if target.entry_state().has_all_sgprs { 0 } else { blocks(sgprs, target.descriptor_granule(Bank::Scalar)) };
        [
            Field::bits("granulated_workitem_vgpr_count", 0, 6, vgprs),
            Field::bits("granulated_wavefront_sgpr_count", 6, 4, sgprs),
        ]
    }

    /// PGM_RSRC1.
    pub fn first_resources(&self) -> Vec<Field> {
        let (stage, has_wave_modes) = (self.stage(), self.target.entry_state().has_wave_modes);
        let denormals = self.denormal_mode(Feature::F32Denormals) | self.denormal_mode(Feature::F16F64Denormals) << 2;
        let mut fields = Vec::from(self.register_counts(self.summary.sgprs));
        fields.extend([
            Field::bits("priority", 10, 2, 0),
            Field::bits("float_mode", 12, 8, denormals << 4),
            Field::flag("priv", 20, false),
            Field::flag("enable_dx10_clamp", 21, self.dx10_clamp()),
            Field::flag("debug_mode", 22, false),
            Field::flag("enable_ieee_mode", 23, self.target.has(Feature::Ieee)),
        ]);
        fields.extend(stage.processor_bit.map(|bit| Field::flag("enable_wgp_mode", bit, self.spans_units())));
        fields.extend(stage.ordered_bit.map(|bit| Field::flag("enable_mem_ordered", bit, has_wave_modes)));
        if stage.stage == ShaderStage::Compute {
            fields.push(Field::flag("enable_fwd_progress", FORWARD_PROGRESS_BIT, has_wave_modes));
        }
        fields
    }

    /// PGM_RSRC2. The driver adds most of a graphics stage's.
    pub fn second_resources(&self) -> Vec<Field> {
        match self.stage().stage {
            ShaderStage::Compute => vec![
                Field::flag("enable_sgpr_private_segment_wave_byte_offset", 0, self.enables_scratch()),
                Field::bits("user_sgpr_count", 1, 5, self.user_sgprs()),
                Field::flag("enable_trap_handler", 6, false),
                Field::flag("enable_sgpr_workgroup_id_x", 7, self.enables_id(Input::WorkgroupX)),
                Field::flag("enable_sgpr_workgroup_id_y", 8, self.enables_id(Input::WorkgroupY)),
                Field::flag("enable_sgpr_workgroup_id_z", 9, self.enables_id(Input::WorkgroupZ)),
                Field::flag("enable_sgpr_workgroup_info", 10, false),
                Field::bits("enable_vgpr_workitem_id", 11, 2, self.last_dimension()),
                Field::bits("enable_exception_msb", 13, 2, 0),
                Field::bits("granulated_lds_size", 15, 9, self.lds_blocks()),
                Field::bits("enable_exception", 24, 7, 0),
            ],
            ShaderStage::Pixel => vec![Field::bits("extra_lds_size", 8, 8, self.lds_blocks())],
            _ => Vec::new(),
        }
    }

    fn pixel_inputs(&self) -> impl Iterator<Item = (Register, u32)> {
        let interface = self.interface;
        let is_pixel = interface.convention == Convention::Shader(ShaderStage::Pixel);
        let registers = [
            (Register::SPI_PS_INPUT_ENA, interface.pixel_inputs_enabled),
            (Register::SPI_PS_INPUT_ADDR, interface.pixel_inputs_allocated),
        ];
        registers.into_iter().filter(move |_| is_pixel)
    }

    /// What the section `.AMDGPU.config` holds.
    pub fn config(&self) -> Vec<(Register, u32)> {
        let (stage, summary) = (self.stage(), &self.summary);
        let wave_bytes = u64::from(summary.scratch_bytes) * u64::from(self.target.wave_size());
        let granules = wave_bytes.div_ceil(self.target.scratch().wave_granule.into());
        let scratch = pack(&[Field::bits("wavesize", 12, self.target.scratch().size_bits, granules as u32)]);
        let second = (stage.second_resources(), pack(&self.second_resources()));
        let mut registers = if stage.stage == ShaderStage::Compute {
            vec![
                (stage.first_resources, pack(&self.first_resources())),
                second,
                (Register::COMPUTE_TMPRING_SIZE, scratch),
            ]
        } else {
            // The driver adds the modes of a graphics stage.
            vec![
                (stage.first_resources, pack(&self.register_counts(summary.sgprs))),
                (Register::SPI_TMPRING_SIZE, scratch),
            ]
        };
        registers.extend((stage.stage == ShaderStage::Pixel).then_some(second));
        registers.extend(self.pixel_inputs());
        registers.push((Register::SPILLED_SGPRS, summary.spilled_sgprs));
        registers.push((Register::SPILLED_VGPRS, summary.spilled_vgprs));
        registers
    }

    /// The bits that the function adds to the registers in PAL's metadata.
    pub fn pal_registers(&self) -> Vec<(Register, u32)> {
        let stage = self.stage();
        let scratch = Field::flag("scratch_en", 0, self.summary.scratch_bytes > 0);
        let mut registers = vec![
            (stage.first_resources, pack(&self.first_resources())),
            (stage.second_resources(), pack(&self.second_resources()) | pack(&[scratch])),
        ];
        registers.extend(self.pixel_inputs());
        if self.target.has(Feature::Wave32) && self.interface.convention.is_entry() {
            registers.extend(stage.wave32.map(|(register, bit)| (register, 1 << bit)));
        }
        registers
    }
}
