//! Prints assembly in llc's conventions: the code of each function, and what a loader needs to know about it.
//!
//! A file is [`print_header`], each function's [`print_function`], which may run in parallel, and [`print_footer`].

mod branches;
mod code;
mod descriptor;
mod field;
mod globals;
mod immediates;
mod inline;
mod instruction;
mod metadata;
mod registers;
mod target_id;
#[cfg(test)]
mod tests;
mod text;

use std::ops::RangeInclusive;

pub use self::code::Code;
pub use self::target_id::target_id;
use self::text::{Name, Piece, Quoted, put};
use crate::diagnostic::{Error, Result};
use crate::ir::Module;
use crate::mir::Function;
use crate::target::{Convention, Feature, Interface, Linkage, Os, Target, Visibility};

/// What a function costs.
#[derive(Clone, Debug, Default, PartialEq)]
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
    driver_lds: globals::DriverLds,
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

const CODE_OBJECT_VERSIONS: RangeInclusive<u64> = 4..=6;

pub fn print_header(module: &Module, target: Target, target_id: &str, text: &mut String) -> Result<()> {
    match target.os {
        Os::Hsa | Os::Pal => put!(text, "\t.amdgcn_target ", Quoted(target_id), '\n'),
        Os::Mesa => put!(text, "\t.amd_amdgpu_isa ", Quoted(target_id), '\n'),
        Os::None => {}
    }
    if target.os == Os::Hsa {
        put!(text, "\t.amdhsa_code_object_version ", code_object_version(module)?, '\n');
    }
    put!(text, "\t.text\n");
    for line in &module.assembly {
        put!(text, line.as_str(), '\n');
    }
    Ok(())
}

fn code_object_version(module: &Module) -> Result<u64> {
    let version = module.runtime.code_object();
    match module.runtime.code_object_version {
        Some((flag, location)) if !CODE_OBJECT_VERSIONS.contains(&version) => {
            let error = Error::new(location, format!("the `amdhsa_code_object_version` {flag} is not supported"));
            Err(error.with_help("the versions are 400, 500 and 600"))
        }
        _ => Ok(version),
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

/// `summaries` are those of the functions that were printed. Their metadata is taken out.
pub fn print_footer(
    module: &Module,
    target: Target,
    target_id: &str,
    summaries: &mut [&mut Summary],
    text: &mut String,
) -> Result<()> {
    if target.has(Feature::Gfx10Plus) && matches!(target.os, Os::Hsa | Os::Pal) {
        put!(text, "\t.text\n\t.p2alignl 6, ", CODE_END, "\n\t.fill 48, 4, ", CODE_END, '\n');
    }
    globals::print(module, text);
    if target.os.places_lds() {
        globals::print_lds(&globals::lds_symbols(module, target, summaries.iter().map(|it| &it.driver_lds)), text);
    }
    put!(text, "\t.section\t\".note.GNU-stack\",\"\",@progbits\n");
    let entries = summaries.iter_mut().map(|summary| std::mem::take(&mut summary.metadata));
    if let Some(document) = metadata::Document::of(module, target.os, target_id, entries)? {
        document.print(text);
    }
    Ok(())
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
        driver_lds: globals::DriverLds::of(interface),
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
