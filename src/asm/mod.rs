//! Prints assembly in llc's conventions: the code of each function, and what a loader needs to know about it.
//!
//! A file is [`print_header`], each function's [`print_function`], which may run in parallel, and [`print_footer`].

mod branches;
mod code;
mod descriptor;
mod globals;
mod immediates;
mod inline;
mod instruction;
mod metadata;
mod registers;
#[cfg(test)]
mod tests;
mod text;

pub use self::code::Code;
use self::text::{Name, Piece, put};
use crate::diagnostic::Result;
use crate::ir::Module;
use crate::mir::Function;
use crate::target::{Convention, Feature, Interface, Linkage, Os, Target, Visibility};

/// What a function costs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Exact, unless inline assembly holds macros, expressions or instructions that wavesel does not know.
    pub code_bytes: u32,
    pub instructions: u32,
    /// With vcc and the other special registers that count as used.
    pub sgprs: u16,
    pub vgprs: u16,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub lds_bytes: u32,
    /// Waves on a SIMD.
    pub occupancy: u8,
    metadata: metadata::Entry,
}

/// A function, and the resources that its code turned out to use.
struct Program<'a> {
    interface: &'a Interface,
    target: Target,
    summary: &'a Summary,
    usage: &'a code::Usage,
}

/// `s_code_end`, with which the end of the code is padded on GPUs that prefetch instructions.
const CODE_END: u32 = 0xbf9f_0000;

/// `triple` is as the user spelled it: the assembler insists that the file names the same one.
pub fn print_header(module: &Module, target: Target, triple: &str, text: &mut String) {
    if matches!(target.os, Os::Hsa | Os::Pal) {
        put!(text, "\t.amdgcn_target \"", target_id(target, triple).as_str(), "\"\n");
    }
    if target.os == Os::Hsa {
        put!(text, "\t.amdhsa_code_object_version ", if module.has_old_code_object() { "4\n" } else { "5\n" });
    }
    put!(text, "\t.text\n");
    for line in &module.assembly {
        put!(text, line.as_str(), '\n');
    }
}

/// `index` makes the function's labels unique in the file.
pub fn print_function(function: &Function, index: usize, text: &mut String) -> Result<Summary> {
    let (interface, target) = (&function.interface, function.target);
    let Code { text: mut body, usage, .. } = code::print(function, index, false)?;
    let mut summary = summarize(function, &usage);
    let program = Program { interface, target, summary: &summary, usage: &usage };
    let mut name = String::with_capacity(interface.name.len());
    put!(&mut name, Name(&interface.name));
    let name = name.as_str();
    let is_kernel = interface.convention == Convention::Kernel;

    text.reserve(512);
    if matches!(target.os, Os::None | Os::Mesa) && interface.convention.is_entry() {
        registers::print_config(&program, text);
    }
    put!(text, "\t.text\n");
    linkage_directives(name, interface.linkage, interface.visibility, text);
    put!(text, "\t.p2align\t", interface.code_align_log2.max(if interface.convention.is_entry() { 8 } else { 2 }));
    put!(text, "\n\t.type\t", name, ",@function\n");
    if is_kernel && target.os == Os::Mesa {
        descriptor::print_labelled_header(&program, text);
    } else {
        put!(text, name, ":\n");
    }
    // The code stays in its buffer, which saves touching as much memory again.
    body.insert_str(0, text);
    *text = body;
    put!(text, ".Lfunc_end", index, ":\n\t.size\t", name, ", .Lfunc_end", index, '-', name, '\n');
    if is_kernel && target.os == Os::Hsa {
        descriptor::print(&program, text);
    }
    print_comment(&program, text);
    summary.metadata = metadata::Entry::of(&program);
    Ok(summary)
}

/// The code alone, with the span of each instruction.
pub fn print_code(function: &Function, index: usize) -> Result<(Code, Summary)> {
    let code = code::print(function, index, true)?;
    let summary = summarize(function, &code.usage);
    Ok((code, summary))
}

/// `summaries` are those of the functions that were printed.
pub fn print_footer<'a>(
    module: &Module,
    target: Target,
    triple: &str,
    summaries: impl IntoIterator<Item = &'a Summary>,
    text: &mut String,
) {
    if target.has(Feature::Gfx10Plus) && matches!(target.os, Os::Hsa | Os::Pal) {
        put!(text, "\t.text\n\t.p2alignl 6, ", CODE_END, "\n\t.fill 48, 4, ", CODE_END, '\n');
    }
    globals::print(module, text);
    put!(text, "\t.section\t\".note.GNU-stack\",\"\",@progbits\n");
    let entries = summaries.into_iter().map(|summary| &summary.metadata);
    match target.os {
        Os::Hsa => metadata::print_hsa(entries, &target_id(target, triple), module, text),
        Os::Pal => metadata::print_pal(entries, text),
        Os::None | Os::Mesa => {}
    }
}

fn summarize(function: &Function, usage: &code::Usage) -> Summary {
    let (interface, target) = (&function.interface, function.target);
    let sgprs = usage.sgprs() + target.extra_sgprs(usage.vcc, usage.flat_scratch);
    Summary {
        code_bytes: usage.bytes,
        instructions: usage.instructions,
        sgprs: target.declared_sgprs(sgprs),
        vgprs: usage.vgprs,
        spilled_sgprs: interface.spilled_sgprs,
        spilled_vgprs: interface.spilled_vgprs,
        scratch_bytes: interface.frame_bytes.next_multiple_of(4),
        lds_bytes: interface.lds_bytes,
        occupancy: target.occupancy(interface, sgprs, usage.vgprs),
        metadata: metadata::Entry::None,
    }
}

fn print_comment(program: &Program, text: &mut String) {
    let summary = program.summary;
    put!(text, if program.interface.convention.is_entry() { "; Kernel info:" } else { "; Function info:" });
    put!(text, "\n; codeLenInByte = ", summary.code_bytes, "\n; TotalNumSgprs: ", summary.sgprs);
    put!(text, "\n; NumVgprs: ", summary.vgprs, "\n; ScratchSize: ", summary.scratch_bytes);
    put!(text, "\n; LDSByteSize: ", summary.lds_bytes, "\n; Occupancy: ", summary.occupancy, '\n');
}

fn linkage_directives(name: impl Piece + Copy, linkage: Linkage, visibility: Visibility, text: &mut String) {
    match visibility {
        Visibility::Default => {}
        Visibility::Protected => put!(text, "\t.protected\t", name, '\n'),
        Visibility::Hidden => put!(text, "\t.hidden\t", name, '\n'),
    }
    match linkage {
        Linkage::External => put!(text, "\t.globl\t", name, '\n'),
        Linkage::Weak => put!(text, "\t.weak\t", name, '\n'),
        Linkage::Internal => {}
    }
}

/// Such as `amdgcn-amd-amdhsa--gfx900:xnack-`.
fn target_id(target: Target, triple: &str) -> String {
    let mut parts = triple.split('-').skip(1);
    let system = if target.os == Os::Hsa { "amdhsa" } else { "amdpal" };
    let vendor = parts.next().filter(|&vendor| !vendor.is_empty() && vendor != system).unwrap_or("unknown");
    let environment = parts.nth(1).unwrap_or_default();
    let xnack = if target.has(Feature::SupportsXnack) && !target.has(Feature::Xnack) { ":xnack-" } else { "" };
    ["amdgcn-", vendor, "-", system, "-", environment, "-", target.gpu.name, xnack].concat()
}
