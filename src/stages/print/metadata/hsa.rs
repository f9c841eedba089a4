//! The metadata of an HSA code object, versions 4 to 6.

use rmpv::Value;

use super::tree::{self, Map, list};
use crate::forms::ir::RuntimeMetadata;
use crate::stages::print::Program;
use crate::target::{Access, ArgumentKind, Feature, HiddenArgument, KernelArgument, KernelNotes, Qualifiers};

/// The names of the address spaces, by their numbers.
const ADDRESS_SPACES: [&str; 6] = ["generic", "global", "region", "local", "constant", "private"];
const LOCAL: u32 = 3;

pub fn document(runtime: &RuntimeMetadata, target_id: &str, mut kernels: Vec<Map>) -> Value {
    if let Some(version) = runtime.opencl_version {
        for kernel in &mut kernels {
            kernel.add(".language", "OpenCL C");
            kernel.add(".language_version", list(version));
        }
    }
    let mut root = Map::default();
    root.add("amdhsa.kernels", list(kernels));
    root.add_some("amdhsa.printf", runtime.printf_formats.as_ref().map(|it| list(it.iter().map(String::as_str))));
    root.add("amdhsa.target", target_id);
    root.add("amdhsa.version", list([1, if runtime.has_old_code_object() { 1 } else { 2 }]));
    let mut root = root.into();
    tree::sort(&mut root);
    root
}

pub fn kernel(program: &Program) -> Map {
    let Program { interface, target, ref summary, .. } = *program;
    let arguments = &interface.kernel_arguments;
    // A runtime for version 4 takes a key of version 5 for an error.
    let is_new = !arguments.has_old_layout;
    let hidden = arguments.hidden().into_iter().map(hidden_argument);
    let mut map = Map::with_capacity(20);
    map.add_some(".agpr_count", target.has(Feature::Accumulators).then_some(summary.agprs));
    map.add(".args", list(arguments.explicit.iter().map(explicit_argument).chain(hidden)));
    map.add(".group_segment_fixed_size", summary.lds_bytes);
    map.add(".kernarg_segment_align", arguments.align.max(4));
    map.add(".kernarg_segment_size", arguments.bytes);
    map.add(".max_flat_workgroup_size", interface.workgroup_limit);
    map.add(".name", &*interface.name);
    map.add(".private_segment_fixed_size", summary.scratch_bytes);
    map.add_some(".reqd_workgroup_size", interface.required_workgroup.map(list));
    map.add(".sgpr_count", summary.sgprs);
    map.add(".sgpr_spill_count", summary.spilled_sgprs);
    map.add(".symbol", [&interface.name, ".kd"].concat());
    map.add_some(".uniform_work_group_size", (is_new && interface.uniform_workgroups).then_some(1));
    map.add_some(".uses_dynamic_stack", is_new.then_some(interface.has_dynamic_stack));
    map.add(".vgpr_count", summary.lane_registers);
    map.add(".vgpr_spill_count", summary.spilled_vgprs);
    map.add(".wavefront_size", target.wave_size());
    if is_new && target.entry_state().has_wave_modes {
        map.add(".workgroup_processor_mode", u8::from(program.spans_units()));
    }
    if let Some(notes) = &interface.kernel_notes {
        add_notes(notes, &mut map);
    }
    map
}

fn add_notes(notes: &KernelNotes, map: &mut Map) {
    map.add_some(".device_enqueue_symbol", notes.runtime_handle.as_deref());
    map.add_some(".kind", notes.kind);
    let keys = [".max_num_workgroups_x", ".max_num_workgroups_y", ".max_num_workgroups_z"];
    for (key, count) in keys.into_iter().zip(notes.most_workgroups) {
        map.add_some(key, count);
    }
    map.add_some(".vec_type_hint", notes.vector_hint.as_deref());
    map.add_some(".workgroup_size_hint", notes.workgroup_hint.map(list));
}

fn explicit_argument(argument: &KernelArgument) -> Map {
    let (kind, space) = match argument.kind {
        ArgumentKind::Value => ("by_value", None),
        ArgumentKind::Pointer(LOCAL) => ("dynamic_shared_pointer", Some(LOCAL)),
        ArgumentKind::Pointer(space) => ("global_buffer", Some(space)),
        ArgumentKind::Image => ("image", None),
        ArgumentKind::Sampler => ("sampler", None),
        ArgumentKind::Queue => ("queue", None),
        ArgumentKind::Pipe => ("pipe", None),
    };
    let mut map = Map::with_capacity(6);
    map.add_some(".access", argument.access.map(Access::name));
    map.add_some(".actual_access", argument.actual_access.map(Access::name));
    map.add_some(".address_space", space.and_then(|space| ADDRESS_SPACES.get(space as usize).copied()));
    for (qualifier, _, key) in Qualifiers::NAMES {
        map.add_some(key, argument.qualifiers.contains(qualifier).then_some(true));
    }
    map.add_some(".name", argument.name.as_deref());
    map.add(".offset", argument.offset);
    map.add_some(".pointee_align", (space == Some(LOCAL)).then_some(argument.pointee_align.max(1)));
    map.add(".size", argument.bytes);
    map.add_some(".type_name", argument.type_name.as_deref());
    map.add(".value_kind", kind);
    map
}

fn hidden_argument(argument: HiddenArgument) -> Map {
    let mut map = Map::with_capacity(3);
    map.add(".offset", argument.offset);
    map.add(".size", argument.bytes);
    map.add(".value_kind", argument.kind);
    map
}
