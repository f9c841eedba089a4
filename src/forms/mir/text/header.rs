//! Prints a function as a YAML document. The keys before the body are those that llc needs to finish the function;
//! most omissions pass its verifier and give wrong code.

use super::names::{self, push_number};
use super::print::Printer;
use crate::forms::mir::{Function, Operand};
use crate::target::{Feature, Input, Physical, StackUse, WORKITEM_ID_BITS};

/// About what an instruction takes.
const LINE_BYTES: usize = 80;

pub fn print(function: &Function, out: &mut String) {
    let interface = &function.interface;
    out.reserve(1024 + LINE_BYTES * function.blocks.iter().map(|block| block.instructions.len()).sum::<usize>());
    out.push_str("---\nname: ");
    push_name(out, &interface.name);
    let tracks_liveness = tracks_liveness(function);
    out.push_str(if tracks_liveness { "\ntracksRegLiveness: true\n" } else { "\n" });
    frame(function, out);
    function_info(function, out);
    out.push_str("body: |\n");
    let live_ins = if tracks_liveness { live_ins(function) } else { Vec::new() };
    Printer::new(function, out).blocks(&live_ins);
    out.push_str("...\n");
}

fn push_name(out: &mut String, name: &str) {
    if names::is_plain_name(name) {
        out.push_str(name);
    } else {
        // A JSON string is a YAML string.
        out.push_str(&serde_json::Value::from(name).to_string());
    }
}

/// Whether the entry block is the only one that physical registers are live into.
fn tracks_liveness(function: &Function) -> bool {
    let mut later = function.blocks.iter().skip(1).flat_map(|block| &block.instructions);
    !function.registers.is_empty() || later.all(|instruction| !instruction.uses().iter().any(|it| it.is_register()))
}

/// The numbered registers that the entry block reads before it writes them.
fn live_ins(function: &Function) -> Vec<Operand> {
    let mut seen = [false; Physical::COUNT];
    let mut live_ins = Vec::new();
    for instruction in function.blocks.iter().take(1).flat_map(|block| &block.instructions) {
        let (read, written) = instruction.read_and_written();
        for (operands, reads) in [(read, true), (written, false)] {
            for &operand in operands {
                let Operand::Physical { first, dwords } = operand else { continue };
                let seen = &mut seen[first.index()..][..dwords.into()];
                if reads && !first.is_special() && seen.contains(&false) {
                    live_ins.push(operand);
                }
                seen.fill(true);
            }
        }
    }
    live_ins
}

/// The code addresses its frame by constants, so the frame is a fixed object and llc's spills go after it.
fn frame(function: &Function, out: &mut String) {
    let interface = &function.interface;
    let has_calls = interface.called_conventions().next().is_some();
    if has_calls {
        out.push_str("frameInfo:\n  adjustsStack: true\n  hasCalls: true\n");
    }
    if interface.stack > if has_calls { StackUse::Top } else { StackUse::FrameOnly } {
        out.push_str("stack:\n  - { id: 0, type: variable-sized, alignment: 1 }\n");
    }
    if interface.frame_bytes + interface.stack_argument_bytes > 0 {
        out.push_str("fixedStack:\n  - { id: 0, offset: 0, size: ");
        push_number(out, interface.frame_bytes + interface.stack_argument_bytes);
        out.push_str(", alignment: ");
        push_number(out, interface.frame_align.max(1));
        out.push_str(", isAliased: true }\n");
    }
}

fn function_info(function: &Function, out: &mut String) {
    let (interface, target) = (&function.interface, function.target);
    let is_entry = interface.convention.is_entry();
    out.push_str("machineFunctionInfo:\n");
    out.push_str(if is_entry { "  isEntryFunction: true\n" } else { "  frameOffsetReg: '$sgpr33'\n" });
    for (key, value) in [
        ("ldsSize", interface.lds_bytes),
        ("gdsSize", interface.gds_bytes),
        ("numWaveDispatchSGPRs", interface.argument_sgprs.into()),
        ("numWaveDispatchVGPRs", interface.argument_vgprs.into()),
        ("bytesInStackArgArea", interface.stack_argument_bytes),
        ("numKernargPreloadSGPRs", interface.preloaded_dwords.into()),
        ("psInputAddr", interface.pixel_inputs_allocated),
        ("psInputEnable", interface.pixel_inputs_enabled),
    ] {
        if value != 0 {
            out.extend(["  ", key, ": "]);
            push_number(out, value);
            out.push('\n');
        }
    }
    if !target.has(Feature::ArchitectedScratch) {
        out.push_str("  scratchRSrcReg: '");
        names::push_physical(out, names::scratch_descriptor(function), 4);
        out.push_str("'\n");
    }
    out.push_str("  stackPtrOffsetReg: '$sgpr32'\n");
    if let Some(first) = interface.lane_masks {
        out.push_str("  sgprForEXECCopy: '");
        names::push_physical(out, first, target.mask_dwords());
        out.push_str("'\n");
    }
    for (index, &register) in interface.whole_wave_vgprs.iter().enumerate() {
        out.push_str(if index == 0 { "  wwmReservedRegs: [ '" } else { ", '" });
        names::push_physical(out, register, 1);
        out.push_str(if index + 1 == interface.whole_wave_vgprs.len() { "' ]\n" } else { "'" });
    }
    if !interface.results.is_empty() {
        out.push_str("  returnsVoid: false\n");
    }
    argument_info(function, out);
    let mut title = "  mode:\n";
    for (feature, lines) in [
        (Feature::Ieee, "    ieee: false\n"),
        (Feature::F32Denormals, "    fp32-input-denormals: false\n    fp32-output-denormals: false\n"),
        (Feature::F16F64Denormals, "    fp64-fp16-input-denormals: false\n    fp64-fp16-output-denormals: false\n"),
    ] {
        if !target.has(feature) {
            out.extend([std::mem::take(&mut title), lines]);
        }
    }
    if target.has(Feature::ClampKeepsNan) {
        out.extend([title, "    dx10-clamp: false\n"]);
    }
}

fn argument_info(function: &Function, out: &mut String) {
    let interface = &function.interface;
    let mut title = "  argumentInfo:\n";
    // LLVM does not list the trap registers. The stub's attributes tell which of them are filled.
    let is_listed = |input| interface.inputs.contains(input) && !interface.register_of(input).is_special();
    for (input, key, _) in names::INPUTS.into_iter().filter(|entry| is_listed(entry.0)) {
        out.extend([std::mem::take(&mut title), "    ", key, ": { reg: '"]);
        names::push_physical(out, interface.register_of(input), input.dwords());
        out.push('\'');
        if input.is_per_lane() && (!interface.convention.is_entry() || interface.placement.packs_workitem_ids) {
            out.push_str(", mask: ");
            push_number(out, 0x3ff << (WORKITEM_ID_BITS * (input as u32 - Input::WorkitemX as u32)));
        }
        out.push_str(" }\n");
    }
    if interface.preloaded_dwords > 0 {
        out.extend([title, "    firstKernArgPreloadReg: { reg: '"]);
        names::push_physical(out, interface.first_preloaded(), 1);
        out.push_str("' }\n");
    }
}
