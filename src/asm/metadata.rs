//! The metadata from which a runtime learns how to launch each function: code object v5 for HSA, and PAL's pipeline.

use std::collections::BTreeMap;

use super::Program;
use super::registers::{self, Stage};
use super::text::{Hex, Yaml, put};
use crate::ir::Module;
use crate::target::{ArgumentKind, Convention, Feature, KernelArgument, Os};

/// One function's share of the metadata, as text where no other function changes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Entry {
    #[default]
    None,
    HsaKernel(String),
    PalStage {
        name: &'static str,
        text: String,
        registers: Vec<(u32, u32)>,
    },
    PalFunction(String),
}

/// The implicit arguments of code object v5: name, offset and size.
const HIDDEN_ARGUMENTS: [(&str, u32, u8); 22] = [
    ("block_count_x", 0, 4),
    ("block_count_y", 4, 4),
    ("block_count_z", 8, 4),
    ("group_size_x", 12, 2),
    ("group_size_y", 14, 2),
    ("group_size_z", 16, 2),
    ("remainder_x", 18, 2),
    ("remainder_y", 20, 2),
    ("remainder_z", 22, 2),
    ("global_offset_x", 40, 8),
    ("global_offset_y", 48, 8),
    ("global_offset_z", 56, 8),
    ("grid_dims", 64, 2),
    ("hostcall_buffer", 80, 8),
    ("multigrid_sync_arg", 88, 8),
    ("heap_v1", 96, 8),
    ("default_queue", 104, 8),
    ("completion_action", 112, 8),
    ("dynamic_lds_size", 120, 4),
    ("private_base", 192, 4),
    ("shared_base", 196, 4),
    ("queue_ptr", 200, 8),
];

/// Those of code object v4.
const OLD_HIDDEN_ARGUMENTS: [(&str, u32, u8); 7] = [
    ("global_offset_x", 0, 8),
    ("global_offset_y", 8, 8),
    ("global_offset_z", 16, 8),
    ("hostcall_buffer", 24, 8),
    ("default_queue", 32, 8),
    ("completion_action", 40, 8),
    ("multigrid_sync_arg", 48, 8),
];

/// The offsets of the apertures, which are in registers from gfx9.
const APERTURES: std::ops::Range<u32> = 192..200;

impl Entry {
    pub(super) fn of(program: &Program) -> Self {
        match (program.target.os, program.interface.convention) {
            (Os::Hsa, Convention::Kernel) => Self::HsaKernel(hsa_kernel(program)),
            (Os::Pal, convention) if convention.is_entry() => {
                let name = Stage::of(convention).name;
                Self::PalStage { name, text: pal_stage(program, name), registers: registers::for_pal(program) }
            }
            (Os::Pal, _) => Self::PalFunction(pal_function(program)),
            _ => Self::None,
        }
    }
}

fn hsa_kernel(program: &Program) -> String {
    let Program { interface, target, summary, .. } = *program;
    let arguments = &interface.kernel_arguments;
    let start = arguments.implicit_offset.unwrap_or(arguments.bytes);
    let layout = if arguments.has_old_layout { &OLD_HIDDEN_ARGUMENTS[..] } else { &HIDDEN_ARGUMENTS };
    let hidden = layout.partition_point(|&(_, offset, bytes)| start + offset + u32::from(bytes) <= arguments.bytes);
    let mut entry = String::with_capacity(640 + 160 * arguments.explicit.len() + 104 * hidden);
    let text = &mut entry;
    put!(text, if arguments.explicit.len() + hidden == 0 { "  - .args:           []\n" } else { "  - .args:\n" });
    arguments.explicit.iter().for_each(|argument| print_argument(argument, text));
    for &(name, offset, bytes) in &layout[..hidden] {
        if !(APERTURES.contains(&offset) && target.has(Feature::Gfx9Plus)) {
            put!(text, "      - .offset:         ", start + offset);
            put!(text, "\n        .size:           ", bytes, "\n        .value_kind:     hidden_", name, '\n');
        }
    }
    put!(text, "    .group_segment_fixed_size: ", summary.lds_bytes);
    put!(
        text,
        "\n    .kernarg_segment_align: ",
        arguments.align.max(4),
        "\n    .kernarg_segment_size: ",
        arguments.bytes
    );
    put!(text, "\n    .max_flat_workgroup_size: ", interface.workgroup_limit);
    put!(text, "\n    .name:           ", Yaml(&interface.name));
    put!(text, "\n    .private_segment_fixed_size: ", summary.scratch_bytes);
    if let Some([x, y, z]) = interface.required_workgroup {
        put!(text, "\n    .reqd_workgroup_size:\n      - ", x, "\n      - ", y, "\n      - ", z);
    }
    put!(text, "\n    .sgpr_count:     ", summary.sgprs, "\n    .sgpr_spill_count: ", summary.spilled_sgprs);
    put!(text, "\n    .symbol:         ", Yaml(&[&interface.name, ".kd"].concat()));
    if interface.uniform_workgroups {
        put!(text, "\n    .uniform_work_group_size: 1");
    }
    put!(text, "\n    .uses_dynamic_stack: false\n    .vgpr_count:     ", summary.vgprs);
    put!(text, "\n    .vgpr_spill_count: ", summary.spilled_vgprs, "\n    .wavefront_size: ", target.wave_size(), '\n');
    if target.has(Feature::Gfx10Plus) {
        put!(text, "    .workgroup_processor_mode: ", !target.has(Feature::CuMode), '\n');
    }
    entry
}

fn print_argument(argument: &KernelArgument, text: &mut String) {
    const NEXT: &str = "\n        ";
    let (kind, space) = match argument.kind {
        ArgumentKind::Value => ("by_value", None),
        ArgumentKind::Pointer(0) => ("global_buffer", Some("generic")),
        ArgumentKind::Pointer(1) => ("global_buffer", Some("global")),
        ArgumentKind::Pointer(3) => ("dynamic_shared_pointer", Some("local")),
        ArgumentKind::Pointer(4) => ("global_buffer", Some("constant")),
        ArgumentKind::Pointer(_) => ("global_buffer", None),
    };
    put!(text, "      - ");
    if let Some(space) = space {
        put!(text, ".address_space:  ", space, NEXT);
    }
    if let Some(name) = &argument.name {
        put!(text, ".name:           ", Yaml(name), NEXT);
    }
    put!(text, ".offset:         ", argument.offset, NEXT);
    if space == Some("local") {
        put!(text, ".pointee_align:  ", argument.pointee_align.max(1), NEXT);
    }
    put!(text, ".size:           ", argument.bytes, NEXT, ".value_kind:     ", kind, '\n');
}

pub fn print_hsa<'a>(entries: impl Iterator<Item = &'a Entry>, target_id: &str, module: &Module, text: &mut String) {
    let mut kernels =
        entries.filter_map(|entry| if let Entry::HsaKernel(kernel) = entry { Some(kernel) } else { None }).peekable();
    put!(text, "\t.amdgpu_metadata\n---\namdhsa.kernels:", if kernels.peek().is_none() { "  []\n" } else { "\n" });
    for kernel in kernels {
        put!(text, kernel.as_str());
        if let Some([major, minor]) = module.opencl_version {
            put!(
                text,
                "    .language:       OpenCL C\n    .language_version:\n      - ",
                major,
                "\n      - ",
                minor,
                '\n'
            );
        }
    }
    let quote = if target_id.contains(':') { "'" } else { "" };
    put!(text, "amdhsa.target:   ", quote, target_id, quote);
    put!(
        text,
        "\namdhsa.version:\n  - 1\n  - ",
        if module.has_old_code_object() { '1' } else { '2' },
        "\n...\n\n\t.end_amdgpu_metadata\n"
    );
}

fn pal_stage(program: &Program, name: &str) -> String {
    let (summary, mut entry) = (program.summary, String::new());
    let text = &mut entry;
    put!(text, "      .", name, ":\n        .entry_point:    _amdgpu_", name, "_main");
    put!(text, "\n        .entry_point_symbol: ", Yaml(&program.interface.name));
    put!(text, "\n        .scratch_memory_size: ", summary.scratch_bytes.next_multiple_of(16));
    put!(text, "\n        .sgpr_count:     ", summary.sgprs.max(1), "\n        .vgpr_count:     ", summary.vgprs, '\n');
    entry
}

fn pal_function(program: &Program) -> String {
    let (summary, mut entry) = (program.summary, String::new());
    let text = &mut entry;
    put!(text, "      ", Yaml(&program.interface.name), ":\n        .backend_stack_size: ", summary.scratch_bytes);
    put!(text, "\n        .lds_size:       ", summary.lds_bytes, "\n        .sgpr_count:     ", summary.sgprs);
    put!(text, "\n        .stack_frame_size_in_bytes: ", summary.scratch_bytes);
    put!(text, "\n        .vgpr_count:     ", summary.vgprs, '\n');
    entry
}

/// A pipeline has one shader of each stage, so the last of a stage in the file is the one described.
pub fn print_pal<'a>(entries: impl Iterator<Item = &'a Entry>, text: &mut String) {
    let (mut stages, mut functions) = (BTreeMap::new(), String::new());
    for entry in entries {
        match entry {
            Entry::PalStage { name, text, registers } => _ = stages.insert(name, (text, registers)),
            Entry::PalFunction(function) => functions.push_str(function),
            Entry::None | Entry::HsaKernel(_) => {}
        }
    }
    let mut values = BTreeMap::<u32, u32>::new();
    for &(address, value) in stages.values().flat_map(|(_, registers)| registers.iter()) {
        *values.entry(address / 4).or_default() |= value;
    }
    let empty = if stages.is_empty() { " {}\n" } else { "\n" };
    put!(text, "\t.amdgpu_pal_metadata\n---\namdpal.pipelines:\n  - .hardware_stages:", empty);
    stages.values().for_each(|(stage, _)| text.push_str(stage));
    put!(text, "    .registers:", empty);
    for (register, value) in values {
        put!(text, "      ", Hex(register.into()), ": ", Hex(value.into()), '\n');
    }
    if !functions.is_empty() {
        put!(text, "    .shader_functions:\n", functions.as_str());
    }
    put!(text, "...\n\t.end_amdgpu_pal_metadata\n");
}
