//! Prints what an assembler needs, beside each `.loc`, to make a line table.

use super::variables::print_bytes;
use crate::diagnostic::Result;
use crate::forms::ir::SourceLines;
use crate::forms::machine_code::print::text::{Quoted, put};
use crate::stages::print::Summary;
use crate::stages::print::lines::{self, LINE_SECTION};

pub fn print_files(lines: &SourceLines, text: &mut String) {
    for (number, file) in (1_u32..).zip(&lines.files) {
        put!(text, "\t.file\t", number, ' ', Quoted(&file.directory), ' ', Quoted(&file.name), '\n');
    }
}

pub fn print_sections(lines: &SourceLines, summaries: &[&mut Summary], text: &mut String) -> Result<()> {
    for section in lines::sections(lines, summaries)? {
        put!(text, "\t.section\t", &*section.name, ",\"\",@progbits\n", &*lines::start_of(&section.name), ":\n");
        if &*section.name == LINE_SECTION {
            continue;
        }
        let mut done = 0;
        for relocation in &section.relocations {
            print_bytes(&section.bytes[done..relocation.offset as usize], text);
            let directive = if relocation.kind.bytes() == 8 { "\t.quad\t" } else { "\t.long\t" };
            put!(text, directive, &*relocation.symbol, '+', relocation.addend, '\n');
            done = relocation.offset as usize + relocation.kind.bytes();
        }
        print_bytes(&section.bytes[done..], text);
    }
    Ok(())
}
