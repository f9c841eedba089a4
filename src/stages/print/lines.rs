//! The DWARF that leads from addresses to source lines: a line table, and the one unit by which tools find it.

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, LineProgram, LineString, RelocateWriter, RelocationTarget, Sections,
};
use gimli::{Encoding, Format, LineEncoding, LittleEndian};

use super::Summary;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{SourceLines, SourcePlace};
use crate::forms::machine_code::Code;
use crate::forms::machine_code::object::{Relocation, RelocationKind, Section, SectionKind};

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };
/// An assembler makes this section itself, from `.loc`.
pub const LINE_SECTION: &str = ".debug_line";

/// The source places of one function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    /// The function's number in the file.
    function: usize,
    /// Each with the offset from which it holds.
    rows: Vec<(u32, SourcePlace)>,
}

impl Rows {
    pub fn of(code: &Code) -> Self {
        Self { function: code.index, rows: code.source_places.clone() }
    }
}

/// The labels at the two ends of a function's code.
pub fn labels(function: usize) -> [String; 2] {
    [format!(".Lfunc_begin{function}"), format!(".Lfunc_end{function}")]
}

/// The label at the start of a section.
pub fn start_of(section: &str) -> String {
    format!(".L{}", section.trim_start_matches('.'))
}

#[derive(Clone)]
struct Writer(EndianVec<LittleEndian>, Vec<gimli::write::Relocation>);

impl RelocateWriter for Writer {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.0
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.0
    }

    fn relocate(&mut self, relocation: gimli::write::Relocation) {
        self.1.push(relocation);
    }
}

/// None if no function has source places.
pub fn sections(lines: &SourceLines, summaries: &[&mut Summary]) -> Result<Vec<Section>> {
    let functions: Vec<&Summary> = summaries.iter().map(|it| &**it).filter(|it| !it.rows.rows.is_empty()).collect();
    let (Some(first), Some(last)) = (functions.first(), functions.last()) else { return Ok(Vec::new()) };
    let (mut dwarf, main) = (DwarfUnit::new(ENCODING), &lines.files[first.rows.rows[0].1.file as usize]);
    dwarf.unit.line_program = line_program(lines, &functions);
    let root = dwarf.unit.root();
    let (root, string) = (dwarf.unit.get_mut(root), |text: &str| AttributeValue::String(text.into()));
    root.set(gimli::DW_AT_producer, string("wavesel"));
    root.set(gimli::DW_AT_name, string(&main.name));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(address(first, 0)));
    root.set(gimli::DW_AT_high_pc, AttributeValue::Address(address(last, 1)));
    let (mut written, mut sections) = (Sections::new(Writer(EndianVec::new(LittleEndian), Vec::new())), Vec::new());
    let outcome = dwarf.write(&mut written).and_then(|()| {
        written.for_each_mut(|id, Writer(bytes, relocations)| {
            let mut relocations: Vec<_> = relocations.iter().map(relocation).collect();
            relocations.sort_by_key(|relocation| relocation.offset);
            let section =
                Section { bytes: bytes.take(), relocations, ..Section::new(id.name(), SectionKind::Unloaded) };
            sections.extend((!section.bytes.is_empty()).then_some(section));
            Ok(())
        })
    });
    outcome.map_err(|error| Error::new(Location::NONE, format!("the line table cannot be written: {error}")))?;
    Ok(sections)
}

/// `end` is the place among the function's [`labels`].
fn address(summary: &Summary, end: usize) -> Address {
    Address::Symbol { symbol: 2 * summary.rows.function + end, addend: 0 }
}

fn relocation(written: &gimli::write::Relocation) -> Relocation {
    let symbol = match written.target {
        RelocationTarget::Symbol(number) => labels(number / 2)[number % 2].as_str().into(),
        RelocationTarget::Section(section) => start_of(section.name()).into(),
    };
    let kind = if written.size == 8 { RelocationKind::Absolute64 } else { RelocationKind::Absolute32 };
    Relocation { offset: written.offset as u64, kind, symbol, addend: written.addend }
}

fn line_program(lines: &SourceLines, functions: &[&Summary]) -> LineProgram {
    let string = |text: &str| LineString::String(text.into());
    let mut program =
        LineProgram::new(ENCODING, LineEncoding::default(), string(""), None, string(&lines.files[0].name), None);
    let mut files = Vec::new();
    for file in &lines.files {
        let directory = if file.directory.is_empty() {
            program.default_directory()
        } else {
            program.add_directory(string(&file.directory))
        };
        files.push(program.add_file(string(&file.name), directory, None));
    }
    for function in functions {
        program.begin_sequence(Some(address(function, 0)));
        for &(offset, place) in &function.rows.rows {
            let row = program.row();
            (row.address_offset, row.file) = (offset.into(), files[place.file as usize]);
            (row.line, row.column) = (place.line.into(), place.column.into());
            program.generate_row();
        }
        program.end_sequence(function.code_bytes.into());
    }
    program
}
