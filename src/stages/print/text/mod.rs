//! Prints assembly in llc's conventions.
//!
//! A file is [`print_header`], each function's [`print_function`], which may run in parallel, and [`print_footer`].

mod code;
mod lines;
mod variables;

pub use self::code::{Style, print_code, print_with_spans};
use super::{File, Program, Summary};
use crate::diagnostic::Result;
use crate::forms::machine_code::Code;
use crate::forms::machine_code::print::text::{Name, Piece, Quoted, put};
use crate::target::{Feature, Linkage, Os, Register, Visibility};

/// About what a statement takes, and the directives around a function's code.
const LINE_BYTES: usize = 40;
const SURROUNDING_BYTES: usize = 2048;
const COMMENT_COLUMN: usize = 40;

pub fn print_header(file: &File, text: &mut String) -> Result<()> {
    let id = Quoted(&file.target_id.text);
    match file.target.os {
        Os::Hsa | Os::Pal => put!(text, "\t.amdgcn_target ", id, '\n'),
        Os::Mesa => put!(text, "\t.amd_amdgpu_isa ", id, '\n'),
        Os::None => {}
    }
    if file.target.os == Os::Hsa {
        put!(text, "\t.amdhsa_code_object_version ", file.code_object_version()?, '\n');
    }
    put!(text, "\t.text\n");
    lines::print_files(&file.module.source_lines, text);
    for line in &file.module.assembly {
        put!(text, line.as_str(), '\n');
    }
    Ok(())
}

pub fn print_function(code: &Code, style: Style, text: &mut String) -> Summary {
    let program = Program::of(code);
    let (interface, index, name) = (program.interface, code.index, Name(&code.interface.name));
    text.reserve(LINE_BYTES * code.statements.len() + SURROUNDING_BYTES);
    if program.has_config() {
        put!(text, "\t.section\t.AMDGPU.config,\"\",@progbits\n");
        for (Register(address), value) in program.config() {
            put!(text, "\t.long\t", address, "\n\t.long\t", value, '\n');
        }
    }
    put!(text, "\t.text\n");
    print_linkage(name, interface.linkage, interface.visibility, text);
    put!(text, "\t.p2align\t", program.align().ilog2(), "\n\t.type\t", name, ",@function\n");
    if program.has_header() {
        put!(text, "\t.amdgpu_hsa_kernel ", name, '\n');
        print_label(name, text);
        put!(text, "\t.amd_kernel_code_t\n");
        for field in program.kernel_header().into_iter().filter(|field| !field.name.is_empty()) {
            put!(text, "\t\t", field.name, " = ", field.value, '\n');
        }
        put!(text, "\t.end_amd_kernel_code_t\n");
    } else {
        print_label(name, text);
    }
    if !code.source_places.is_empty() {
        put!(text, ".Lfunc_begin", index, ":\n");
    }
    code::print_in_style(code, style, text);
    put!(text, ".Lfunc_end", index, ":\n\t.size\t", name, ", .Lfunc_end", index, '-', name, '\n');
    if program.has_descriptor() {
        put!(text, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t6, 0x0\n\t.amdhsa_kernel ", name, '\n');
        for field in program.kernel_descriptor().into_iter().filter(|field| !field.name.is_empty()) {
            put!(text, "\t\t.amdhsa_", field.name, ' ', field.value, '\n');
        }
        put!(text, "\t.end_amdhsa_kernel\n\t.text\n");
    }
    print_comment(&program, text);
    program.into_summary()
}

/// `summaries` are those of the functions that were printed. Their metadata is taken out.
pub fn print_footer(file: &File, summaries: &mut [&mut Summary], text: &mut String) -> Result<()> {
    if let Some(padding) = file.code_padding() {
        put!(text, "\t.text\n\t.p2alignl ", padding.align.ilog2(), ", ", padding.dword, '\n');
        put!(text, "\t.fill ", padding.dwords, ", 4, ", padding.dword, '\n');
    }
    variables::print(file, summaries, text);
    lines::print_sections(&file.module.source_lines, summaries, text)?;
    put!(text, "\t.section\t\".note.GNU-stack\",\"\",@progbits\n");
    if let Some(document) = file.metadata(summaries)? {
        document.print(text);
    }
    Ok(())
}

/// LLVM's scripts that update tests find a function by the comment.
fn print_label(name: Name, text: &mut String) {
    let start = text.len();
    put!(text, name, ':');
    text.extend(std::iter::repeat_n(' ', COMMENT_COLUMN.saturating_sub(text.len() - start).max(1)));
    put!(text, "; @", name, '\n');
}

fn print_comment(program: &Program, text: &mut String) {
    let summary = &program.summary;
    put!(text, if program.interface.convention.is_entry() { "; Kernel info:" } else { "; Function info:" });
    put!(text, "\n; codeLenInByte = ", summary.code_bytes, "\n; TotalNumSgprs: ", summary.sgprs);
    put!(text, "\n; NumVgprs: ", summary.vgprs);
    if program.target.has(Feature::Accumulators) {
        put!(text, "\n; NumAgprs: ", summary.agprs, "\n; TotalNumVgprs: ", summary.lane_registers);
    }
    put!(text, "\n; ScratchSize: ", summary.scratch_bytes);
    put!(text, "\n; LDSByteSize: ", summary.lds_bytes, "\n; Occupancy: ", summary.occupancy, '\n');
}

fn print_linkage(name: impl Piece + Copy, linkage: Linkage, visibility: Visibility, text: &mut String) {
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
