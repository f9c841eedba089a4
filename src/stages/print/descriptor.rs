//! What the hardware needs to start a kernel: an HSA kernel descriptor, or the header that Mesa reads.

use super::Program;
use super::field::Field;
use super::registers::FORWARD_PROGRESS_BIT;
use crate::target::{AGPR_ALIGNMENT, Feature, FlatScratch, Input};

/// Where both records have PGM_RSRC1, PGM_RSRC2 and the bits that enable user SGPRs, in bytes.
const FIRST_RESOURCES: u16 = 48;
const SECOND_RESOURCES: u16 = 52;
const PROPERTIES: u16 = 56;
/// Only a descriptor has PGM_RSRC3.
const THIRD_RESOURCES: u16 = 44;
const PREFETCH_LINE_BYTES: u32 = 128;

/// Where both have the distance to the code.
pub const ENTRY_OFFSET: u16 = 16;

pub const DESCRIPTOR_BYTES: usize = 64;
pub const HEADER_BYTES: usize = 256;
/// The logarithm of the least alignment of a segment.
const SEGMENT_ALIGN: u32 = 4;

/// The first bits of the properties: each input, with its name in the descriptor and in the header.
const USER_SGPRS: [(Input, &str, &str); 6] = [
    (Input::ScratchDescriptor, "user_sgpr_private_segment_buffer", "enable_sgpr_private_segment_buffer"),
    (Input::DispatchPointer, "user_sgpr_dispatch_ptr", "enable_sgpr_dispatch_ptr"),
    (Input::QueuePointer, "user_sgpr_queue_ptr", "enable_sgpr_queue_ptr"),
    (Input::KernargPointer, "user_sgpr_kernarg_segment_ptr", "enable_sgpr_kernarg_segment_ptr"),
    (Input::DispatchId, "user_sgpr_dispatch_id", "enable_sgpr_dispatch_id"),
    (Input::FlatScratchInit, "user_sgpr_flat_scratch_init", "enable_sgpr_flat_scratch_init"),
];

impl Program<'_> {
    /// The 64 bytes of an HSA kernel descriptor, by the names that follow `.amdhsa_`. The eight from byte 16 are not
    /// among them: they take a relocation, for the distance to the code.
    pub fn kernel_descriptor(&self) -> Vec<Field> {
        let Program { interface, target, ref summary, usage } = *self;
        let first = |field: Field| field.at_byte(FIRST_RESOURCES);
        let second = |field: Field| field.at_byte(SECOND_RESOURCES);
        let property = |field: Field| field.at_byte(PROPERTIES);
        let mut fields = Vec::with_capacity(32);
        fields.extend([
            Field::bytes("group_segment_fixed_size", 0, 4, summary.lds_bytes),
            Field::bytes("private_segment_fixed_size", 4, 4, summary.scratch_bytes),
            Field::bytes("kernarg_size", 8, 4, interface.kernel_arguments.bytes),
            second(Field::bits("user_sgpr_count", 1, 5, self.user_sgprs())),
        ]);
        let is_architected = target.has(Feature::ArchitectedScratch);
        for (bit, (input, name, _)) in (0..).zip(USER_SGPRS) {
            if !(is_architected && matches!(input, Input::ScratchDescriptor | Input::FlatScratchInit)) {
                fields.push(property(Field::flag(name, bit, self.has(input))));
            }
        }
        // Where a file cannot say that flat scratch is unused, the assembler counts its registers.
        let sgprs = match target.scratch().flat {
            FlatScratch::Absent => usage.sgprs() + target.extra_sgprs(usage.vcc, true),
            _ => summary.sgprs,
        };
        fields.extend(self.register_counts(sgprs).map(|count| first(Field { name: "", ..count })));
        fields.extend([
            second(Field::flag(target.scratch().enabling_field(), 0, self.enables_scratch())),
            second(Field::flag("system_sgpr_workgroup_id_x", 7, self.has(Input::WorkgroupX))),
            second(Field::flag("system_sgpr_workgroup_id_y", 8, self.has(Input::WorkgroupY))),
            second(Field::flag("system_sgpr_workgroup_id_z", 9, self.has(Input::WorkgroupZ))),
            second(Field::bits("system_vgpr_workitem_id", 11, 2, self.last_dimension())),
            Field::for_assembler("next_free_vgpr", summary.lane_registers),
            Field::for_assembler("next_free_sgpr", usage.sgprs()),
            Field::for_assembler("reserve_vcc", usage.vcc),
        ]);
        if target.has(Feature::UnifiedRegisters) {
            let first_agpr = target.first_agpr(summary.vgprs);
            fields.push(Field::for_assembler("accum_offset", first_agpr));
            fields.push(Field::bits("", 0, 6, first_agpr / AGPR_ALIGNMENT - 1).at_byte(THIRD_RESOURCES));
        }
        if interface.has_dynamic_stack {
            fields.push(property(Field::flag("uses_dynamic_stack", 11, true)));
        }
        if interface.preloaded_dwords > 0 {
            fields.push(property(Field::bits("user_sgpr_kernarg_preload_length", 16, 7, interface.preloaded_dwords)));
        }
        if target.scratch().flat.exists() {
            fields.push(Field::for_assembler("reserve_flat_scratch", usage.flat_scratch));
        }
        fields.extend([
            first(Field::bits("float_denorm_mode_32", 16, 2, self.denormal_mode(Feature::F32Denormals))),
            first(Field::bits("float_denorm_mode_16_64", 18, 2, self.denormal_mode(Feature::F16F64Denormals))),
        ]);
        if !target.has(Feature::FixedNanModes) {
            fields.push(first(Field::flag("dx10_clamp", 21, self.dx10_clamp())));
            fields.push(first(Field::flag("ieee_mode", 23, target.has(Feature::Ieee))));
        }
        if target.entry_state().has_wave_modes {
            fields.extend([
                property(Field::flag("wavefront_size32", 10, target.has(Feature::Wave32))),
                first(Field::flag("workgroup_processor_mode", 29, self.spans_units())),
                first(Field::flag("memory_ordered", 30, true)),
                first(Field::flag("forward_progress", FORWARD_PROGRESS_BIT, true)),
            ]);
        }
        if let width @ 1.. = target.entry_state().prefetch_bits {
            let lines = summary.code_bytes.div_ceil(PREFETCH_LINE_BYTES).min((1 << width) - 1);
            fields.push(Field::bits("inst_pref_size", 4, width, lines).at_byte(THIRD_RESOURCES));
        }
        fields
    }

    /// The 256 bytes of `amd_kernel_code_t`. Both resource registers are stated in full, because the assembler's
    /// defaults for them are not zero.
    pub fn kernel_header(&self) -> Vec<Field> {
        let Program { interface, target, ref summary, .. } = *self;
        let (arguments, [major, minor, stepping]) = (&interface.kernel_arguments, target.gpu.version());
        let property = |field: Field| field.at_byte(PROPERTIES);
        let mut fields = vec![
            Field::bytes("amd_code_version_major", 0, 4, 1),
            Field::bytes("amd_code_version_minor", 4, 4, 2),
            Field::bytes("amd_machine_kind", 8, 2, 1),
            Field::bytes("amd_machine_version_major", 10, 2, major),
            Field::bytes("amd_machine_version_minor", 12, 2, minor),
            Field::bytes("amd_machine_version_stepping", 14, 2, stepping),
            Field::bytes("kernel_code_entry_byte_offset", ENTRY_OFFSET, 8, HEADER_BYTES as u32),
        ];
        fields.extend(self.first_resources().into_iter().map(|field| field.at_byte(FIRST_RESOURCES)));
        fields.extend(self.second_resources().into_iter().map(|field| field.at_byte(SECOND_RESOURCES)));
        fields.extend(
            (0..).zip(USER_SGPRS).map(|(bit, (input, _, name))| property(Field::flag(name, bit, self.has(input)))),
        );
        fields.extend([
            // No GPU reads this bit. The assembler sets it where there are two wave sizes, and has no name to clear it by.
            Field::flag("", 31, target.entry_state().has_wave_modes).at_byte(SECOND_RESOURCES),
            property(Field::flag("enable_wavefront_size32", 10, target.has(Feature::Wave32))),
            // Four bytes.
            property(Field::bits("private_element_size", 17, 2, 1)),
            property(Field::flag("is_ptr64", 19, true)),
            property(Field::flag("is_xnack_enabled", 22, target.has(Feature::Xnack))),
            Field::bytes("workitem_private_segment_byte_size", 60, 4, summary.scratch_bytes),
            Field::bytes("workgroup_group_segment_byte_size", 64, 4, summary.lds_bytes),
            Field::bytes("kernarg_segment_byte_size", 72, 8, arguments.bytes),
            Field::bytes("wavefront_sgpr_count", 84, 2, summary.sgprs),
            Field::bytes("workitem_vgpr_count", 86, 2, summary.lane_registers),
            Field::bytes("kernarg_segment_alignment", 100, 1, arguments.align.max(1 << SEGMENT_ALIGN).ilog2()),
            Field::bytes("group_segment_alignment", 101, 1, SEGMENT_ALIGN),
            Field::bytes("private_segment_alignment", 102, 1, SEGMENT_ALIGN),
            Field::bytes("wavefront_size", 103, 1, target.wave_size().ilog2()),
            // The kernel cannot be called.
            Field::bytes("call_convention", 104, 4, -1),
        ]);
        fields
    }
}
