//! What the hardware needs to start a kernel: an HSA kernel descriptor, or the header that Mesa reads.

use super::Program;
use super::registers;
use super::text::{Name, put};
use crate::target::{Feature, Input, USER_INPUTS};

const SYSTEM_INPUTS: [(Input, &str); 4] = [
    (Input::ScratchWaveOffset, "private_segment_wavefront_offset"),
    (Input::WorkgroupX, "workgroup_id_x"),
    (Input::WorkgroupY, "workgroup_id_y"),
    (Input::WorkgroupZ, "workgroup_id_z"),
];

impl Program<'_> {
    /// The SGPRs that are filled before the system's own.
    pub fn user_sgprs(&self) -> u32 {
        let enabled = USER_INPUTS.iter().filter(|(input, _)| self.interface.inputs.contains(*input));
        u32::from(self.interface.argument_sgprs) + enabled.map(|(input, _)| u32::from(input.dwords())).sum::<u32>()
    }

    /// The last dimension whose work-item id is filled.
    pub fn last_dimension(&self) -> u32 {
        let inputs = self.interface.inputs;
        if inputs.contains(Input::WorkitemZ) { 2 } else { inputs.contains(Input::WorkitemY).into() }
    }

    /// The hardware's number for keeping denormals, or for flushing them.
    pub fn denormal_mode(&self, kept: Feature) -> u32 {
        if self.target.has(kept) { 3 } else { 0 }
    }
}

/// Directives whose default is right are left out.
pub fn print(program: &Program, text: &mut String) {
    let Program { interface, target, summary, usage } = *program;
    put!(text, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t6, 0x0\n\t.amdhsa_kernel ", Name(&interface.name));
    put!(text, "\n\t\t.amdhsa_group_segment_fixed_size ", summary.lds_bytes);
    put!(text, "\n\t\t.amdhsa_private_segment_fixed_size ", summary.scratch_bytes);
    put!(text, "\n\t\t.amdhsa_kernarg_size ", interface.kernel_arguments.bytes);
    put!(text, "\n\t\t.amdhsa_user_sgpr_count ", program.user_sgprs());
    for (input, name) in USER_INPUTS {
        put!(text, "\n\t\t.amdhsa_user_sgpr_", name, ' ', interface.inputs.contains(input));
    }
    for (input, name) in SYSTEM_INPUTS {
        put!(text, "\n\t\t.amdhsa_system_sgpr_", name, ' ', interface.inputs.contains(input));
    }
    put!(text, "\n\t\t.amdhsa_system_vgpr_workitem_id ", program.last_dimension());
    put!(text, "\n\t\t.amdhsa_next_free_vgpr ", summary.vgprs, "\n\t\t.amdhsa_next_free_sgpr ", usage.sgprs());
    put!(text, "\n\t\t.amdhsa_reserve_vcc ", usage.vcc);
    if target.has(Feature::Gfx7Plus) {
        put!(text, "\n\t\t.amdhsa_reserve_flat_scratch ", usage.flat_scratch);
    }
    put!(text, "\n\t\t.amdhsa_float_denorm_mode_32 ", program.denormal_mode(Feature::F32Denormals));
    put!(text, "\n\t\t.amdhsa_float_denorm_mode_16_64 ", program.denormal_mode(Feature::F16F64Denormals));
    put!(text, "\n\t\t.amdhsa_dx10_clamp ", !target.has(Feature::ClampKeepsNan));
    put!(text, "\n\t\t.amdhsa_ieee_mode ", target.has(Feature::Ieee));
    if target.has(Feature::Gfx10Plus) {
        put!(text, "\n\t\t.amdhsa_wavefront_size32 ", target.has(Feature::Wave32));
        put!(text, "\n\t\t.amdhsa_workgroup_processor_mode ", !target.has(Feature::CuMode));
        put!(text, "\n\t\t.amdhsa_memory_ordered 1\n\t\t.amdhsa_forward_progress 1");
    }
    put!(text, "\n\t.end_amdhsa_kernel\n\t.text\n");
}

/// The kernel's label, and the `amd_kernel_code_t` that comes between it and the code.
pub fn print_labelled_header(program: &Program, text: &mut String) {
    let Program { interface, target, summary, .. } = *program;
    let name = Name(&interface.name);
    put!(text, "\t.amdgpu_hsa_kernel ", name, '\n', name, ":\n\t.amd_kernel_code_t");
    for (field, value) in registers::compute_fields(program) {
        put!(text, "\n\t\t", field, " = ", value);
    }
    for (input, name) in USER_INPUTS {
        put!(text, "\n\t\tenable_sgpr_", name, " = ", interface.inputs.contains(input));
    }
    put!(text, "\n\t\tprivate_element_size = 1\n\t\tis_ptr64 = 1");
    put!(text, "\n\t\tworkitem_private_segment_byte_size = ", summary.scratch_bytes);
    put!(text, "\n\t\tworkgroup_group_segment_byte_size = ", summary.lds_bytes);
    put!(text, "\n\t\tkernarg_segment_byte_size = ", interface.kernel_arguments.bytes);
    put!(text, "\n\t\tkernarg_segment_alignment = ", interface.kernel_arguments.align.max(16).ilog2());
    put!(text, "\n\t\twavefront_sgpr_count = ", summary.sgprs, "\n\t\tworkitem_vgpr_count = ", summary.vgprs);
    put!(text, "\n\t\twavefront_size = ", target.wave_size().ilog2());
    put!(text, "\n\t\tenable_wavefront_size32 = ", target.has(Feature::Wave32), "\n\t.end_amd_kernel_code_t\n");
}
