//! Prints the IR document that leads a MIR file.
//!
//! llc takes a kernel's arguments from its stub's signature, and the inputs that its descriptor enables from the
//! stub's attributes, not from `argumentInfo`. So each input that the function lacks is named here.

use super::names::{self, push_number};
use crate::forms::ir::quoted;
use crate::forms::mir::Function;
use crate::ops::Scope;
use crate::target::{ArgumentKind, Convention, Feature, Input, KernelArgument, Opcode, Os, Services, Target};

/// llc crashes when it writes an object for PAL that has neither an entry point nor metadata.
const EMPTY_PIPELINE: &str = r#"  !amdgpu.pal.metadata.msgpack = !{!999999}
  !999999 = !{!"\81\B0amdpal.pipelines\91\81\AA.registers\80"}
"#;

/// `declarations` is IR text for the triple and the globals. Each function comes with its prototype: what stands
/// between `define` and the attributes.
pub fn print_header<'a>(
    declarations: &str,
    functions: impl IntoIterator<Item = (impl AsRef<str>, &'a Function)>,
    out: &mut String,
) {
    out.push_str("--- |\n");
    declarations.lines().for_each(|line| out.extend(["  ", line, "\n"]));
    // Most functions of a file have the same attributes, and share a group.
    let mut groups = hashbrown::HashMap::new();
    let mut definitions = String::new();
    let mut lacks_pipeline = true;
    for (prototype, function) in functions {
        lacks_pipeline &= function.target.os == Os::Pal && !function.interface.convention.is_entry();
        let count = groups.len();
        let group = *groups.entry(attributes(function)).or_insert_with_key(|text| {
            definitions.push_str(&format!("  attributes #{count} = {{{text} }}\n"));
            count
        });
        out.extend(["  define ", prototype.as_ref(), " #"]);
        push_number(out, group as u32);
        if let Some([x, y, z]) = function.interface.required_workgroup {
            out.push_str(&format!(" !reqd_work_group_size !{{i32 {x}, i32 {y}, i32 {z}}}"));
        }
        opaque_arguments(function, out);
        out.push_str(" {\n");
        scope_fences(function, out);
        out.push_str("    unreachable\n  }\n");
    }
    if lacks_pipeline && !groups.is_empty() {
        definitions.push_str(EMPTY_PIPELINE);
    }
    out.extend([&definitions, "...\n"]);
}

/// Only metadata tells OpenCL's images, samplers, queues and pipes from pointers.
fn opaque_arguments(function: &Function, out: &mut String) {
    let words = |argument: &KernelArgument| match argument.kind {
        ArgumentKind::Image => ["image2d_t", ""],
        ArgumentKind::Sampler => ["sampler_t", ""],
        ArgumentKind::Queue => ["queue_t", ""],
        ArgumentKind::Pipe => ["", "pipe"],
        ArgumentKind::Value | ArgumentKind::Pointer(_) => ["", ""],
    };
    let arguments = function.interface.kernel_arguments.explicit.iter().map(words);
    for (place, key) in ["base_type", "type_qual"].into_iter().enumerate() {
        if arguments.clone().any(|words| !words[place].is_empty()) {
            let strings: Vec<_> = arguments.clone().map(|words| format!("!\"{}\"", words[place])).collect();
            out.push_str(&format!(" !kernel_arg_{key} !{{{}}}", strings.join(", ")));
        }
    }
}

/// Has LLVM meet the scopes in the order by which our fences number them.
fn scope_fences(function: &Function, out: &mut String) {
    let mut instructions = function.blocks.iter().flat_map(|block| &block.instructions);
    if instructions.any(|instruction| instruction.opcode == Opcode::ATOMIC_FENCE) {
        for (_, name) in names::SCOPES.iter().filter(|it| !matches!(it.0, Scope::SingleThread | Scope::System)) {
            out.extend(["    fence syncscope(\"", name, "\") seq_cst\n"]);
        }
    }
}

/// The target's switches. Our 16-bit values take whole registers, which is not LLVM's default where halves have names.
pub(super) fn llvm_features(target: Target) -> String {
    let mut switches = target.switches();
    if target.has(Feature::NamedHalves) {
        switches.push_str(if switches.is_empty() { "-real-true16" } else { ",-real-true16" });
    }
    switches
}

fn attributes(function: &Function) -> String {
    let (interface, target) = (&function.interface, function.target);
    let mut out = String::with_capacity(768);
    out.extend([" \"target-cpu\"=\"", target.gpu.name, "\""]);
    let switches = llvm_features(target);
    if !switches.is_empty() {
        out.extend([" \"target-features\"=\"", &switches, "\""]);
    }
    for (feature, key) in
        [(Feature::F16F64Denormals, "denormal-fp-math"), (Feature::F32Denormals, "denormal-fp-math-f32")]
    {
        if !target.has(Feature::F16F64Denormals) || !target.has(feature) {
            out.extend([" \"", key, if target.has(feature) { "\"=\"ieee\"" } else { "\"=\"preserve-sign\"" }]);
        }
    }
    let arguments = &interface.kernel_arguments;
    let least_workgroup = format!("{},", interface.least_workgroup.max(1));
    for (key, prefix, value) in [
        ("amdgpu-flat-work-group-size", &*least_workgroup, Some(interface.workgroup_limit).filter(|&it| it > 0)),
        ("amdgpu-num-sgpr", "", interface.sgpr_limit.map(u32::from)),
        ("amdgpu-num-vgpr", "", interface.vgpr_limit.map(u32::from)),
        ("amdgpu-waves-per-eu", "", interface.least_waves.map(u32::from)),
        ("amdgpu-git-ptr-high", "", interface.table_high),
        ("wavesel-buffer-align", "", interface.buffer_align),
        ("wavesel-stack-size", "", interface.assumed_stack_bytes),
        (crate::forms::ir::CODE_ALIGN, "", 1_u32.checked_shl(interface.code_align_log2).filter(|&bytes| bytes > 1)),
        (
            "amdgpu-implicitarg-num-bytes",
            "",
            arguments.implicit_offset.map(|offset| arguments.bytes - offset).filter(|&bytes| bytes != 256),
        ),
    ] {
        if let Some(value) = value {
            out.extend([" \"", key, "\"=\"", prefix]);
            push_number(&mut out, value);
            out.push('"');
        }
    }
    out.push_str(if interface.shrink_sbuffer { " \"amdgpu-shrink-buggy-sbuffer-opcodes\"" } else { "" });
    out.push_str(if interface.may_skip_export { " \"amdgpu-color-export\"=\"0\"" } else { "" });
    out.push_str(if interface.has_frame_pointer() { " \"frame-pointer\"=\"all\"" } else { "" });
    out.push_str(if interface.uniform_workgroups { " \"uniform-work-group-size\"=\"true\"" } else { "" });
    let is_untold = !interface.inputs.contains(Input::FlatScratchInit);
    out.push_str(if interface.uses_flat_scratch && is_untold { " \"wavesel-flat-scratch\"" } else { "" });
    if let Some(notes) = &interface.kernel_notes {
        out.extend(notes.kind.map(|kind| format!(" \"device-{kind}\"")));
        out.extend(
            notes.runtime_handle.as_ref().map(|name| format!(" \"runtime-handle\"={}", quoted(name.as_bytes()))),
        );
    }
    if interface.convention == Convention::Kernel {
        out.push_str(if arguments.services.contains(Services::DYNAMIC_LDS) { " \"wavesel-dynamic-lds\"" } else { "" });
        let missing = names::INPUTS.iter().filter(|entry| !interface.inputs.contains(entry.0)).flat_map(|it| it.2);
        let implicit = interface.kernel_arguments.implicit_offset.is_some();
        let implicit = implicit
            || interface.kernel_arguments.explicit.is_empty() && interface.inputs.contains(Input::KernargPointer);
        for name in missing.chain([&"lds-kernel-id"]).chain((!implicit).then_some(&"implicitarg-ptr")) {
            out.extend([" \"amdgpu-no-", name, "\""]);
        }
        // The attribute for the queue also decides on a user SGPR, so it goes by the inputs alone.
        let wanted = interface.kernel_arguments.services | Services::QUEUE;
        for (_, attribute) in Services::DECLINED_BY.iter().filter(|(service, _)| !wanted.contains(*service)) {
            out.extend([" \"", attribute, "\""]);
        }
    }
    out
}
