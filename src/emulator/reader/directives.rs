//! The one pass over the text: labels, sections, data, and the blocks that describe kernels.

use hashbrown::HashSet;

use super::code::{LINE_BYTES, Site, Slot, Spelling, line_bytes};
use super::descriptor::{Header, Origin};
use super::lds::{self, LdsSymbol};
use super::link::Export;
use super::{Program, Section, Symbol, metadata};
use crate::emulator::Fallible;
use crate::emulator::machine::{REGION_LIMIT, section_address};
use crate::forms::machine_code::read::expression;
use crate::forms::machine_code::read::text::{
    first_word, leading_name, number_bytes, split_commas, string, without_comment,
};

/// The most bytes in all data sections.
const DATA_LIMIT: usize = 256 << 20;

/// The triple and the GPU that the text names, as in `amdgcn-amd-amdhsa--gfx900:xnack-`.
pub fn target(assembly: &str) -> (&str, Option<&str>) {
    let quoted = [".amdgcn_target", ".amd_amdgpu_isa"].into_iter().find_map(|directive| {
        let mut places = memchr::memmem::find_iter(assembly.as_bytes(), directive);
        let start =
            places.find(|&at| assembly[..at].rsplit(['\n', '\r']).next().is_some_and(|text| text.trim().is_empty()))?;
        Some(leading_name(assembly[start + directive.len()..].trim_start()).0)
    });
    // The name of a generic target has dashes too.
    let id = quoted.and_then(|name| name.split(':').next());
    match id.and_then(|id| Some(id.split_at(id.match_indices('-').take(4).last()?.0))) {
        Some((triple, gpu)) => (triple, Some(&gpu[1..])),
        None => (if assembly.contains(".amdhsa_kernel") { "amdgcn-amd-amdhsa" } else { "amdgcn--" }, None),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CurrentSection {
    Code,
    Data(usize),
    /// The registers of the next function, where there is no operating system.
    Config,
    /// A section that is not loaded.
    Elsewhere,
}

/// A number in a data section that names a symbol.
struct Relocation<'a> {
    section: usize,
    offset: usize,
    bytes: usize,
    expression: &'a str,
}

struct Reader<'a> {
    program: Program<'a>,
    lines: std::iter::Zip<std::ops::RangeFrom<usize>, std::str::Split<'a, char>>,
    number: usize,
    place: CurrentSection,
    config: Vec<&'a str>,
    relocations: Vec<Relocation<'a>>,
    data_bytes: usize,
    lds_symbols: Vec<LdsSymbol<'a>>,
    /// The names that other files may use, each with whether it is weak.
    globals: Vec<(&'a str, bool)>,
    /// The last one that has begun.
    function: Option<&'a str>,
    /// Whether the next function is aligned as an entry point, if its alignment is given.
    is_entry_point: Option<bool>,
}

pub fn read<'a>(program: Program<'a>, assembly: &'a str) -> Fallible<Program<'a>> {
    let mut reader = Reader {
        program,
        lines: (1..).zip(assembly.trim_end().split(if assembly.contains('\n') { '\n' } else { '\r' })),
        number: 0,
        place: CurrentSection::Code,
        config: Vec::new(),
        relocations: Vec::new(),
        data_bytes: 0,
        lds_symbols: Vec::new(),
        globals: Vec::new(),
        function: None,
        is_entry_point: None,
    };
    while let Some((number, line)) = reader.lines.next() {
        reader.number = number;
        reader.statement(without_comment(line)).map_err(|why| format!("line {number}: {why}"))?;
    }
    reader.push(Spelling::End);
    let Reader { mut program, relocations, lds_symbols, globals, .. } = reader;
    export(&mut program, globals);
    place_lds(&mut program, lds_symbols);
    for Relocation { section, offset, bytes, expression } in relocations {
        // The address of what another file defines is null, so only a launch that follows it fails.
        let value =
            expression::evaluate(expression, &program.scope(usize::MAX), section_address(section) + offset as u64)
                .unwrap_or(0);
        program.sections[section].bytes[offset..][..bytes].copy_from_slice(&value.to_le_bytes()[..bytes]);
    }
    Ok(program)
}

impl<'a> Reader<'a> {
    fn statement(&mut self, mut text: &'a str) -> Fallible {
        loop {
            let (name, rest) = leading_name(text);
            if let Some(after) = rest.strip_prefix(':') {
                self.label(name)?;
                text = after.trim_start();
            } else if let Some(expression) = rest.trim_start().strip_prefix('=') {
                self.program.unit().symbols.insert(name, Symbol::Expression(expression.trim_start()));
                return Ok(());
            } else if text.starts_with('.') {
                return self.directive(text);
            } else {
                if !text.is_empty() && !text.starts_with('#') && self.place == CurrentSection::Code {
                    self.push(Spelling::Text(text));
                }
                return Ok(());
            }
        }
    }

    fn push(&mut self, spelling: Spelling<'a>) {
        let address = next_address(&self.program);
        self.program.slots.push(Slot::new(Site::Line(self.number as u32), address, spelling));
    }

    fn label(&mut self, name: &'a str) -> Fallible {
        let program = &mut self.program;
        let address = match self.place {
            CurrentSection::Code => next_address(program),
            CurrentSection::Data(section) => section_address(section) + program.sections[section].bytes.len() as u64,
            CurrentSection::Config | CurrentSection::Elsewhere => return Ok(()),
        };
        let label = Symbol::Label(program.labels.len());
        if program.unit().symbols.insert(name, label).is_some() {
            return Err(format!("`{name}` is defined twice"));
        }
        program.labels.push(address);
        if self.place == CurrentSection::Code && !name.starts_with(".L") {
            program.entries.insert(name.into(), program.slots.len());
            self.function = Some(name);
            match self.is_entry_point.take() {
                Some(true) => _ = program.entry_points.insert(name.into()),
                // llc writes registers for a callable function too, which mean nothing.
                Some(false) => self.config.clear(),
                None => {}
            }
            if !self.config.is_empty() {
                let fields = self.config.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
                program.headers.insert(name.into(), Header::Registers(fields));
                self.config.clear();
            }
        }
        Ok(())
    }

    fn directive(&mut self, text: &'a str) -> Fallible {
        let (directive, rest) = first_word(text);
        match directive {
            ".text" => self.place = CurrentSection::Code,
            ".data" | ".bss" | ".rodata" => self.section(directive)?,
            ".section" => self.section(rest)?,
            ".set" | ".equ" => {
                let (name, rest) = leading_name(rest);
                self.program.unit().symbols.insert(name, Symbol::Expression(rest.trim_start_matches([',', ' ', '\t'])));
            }
            ".size" if self.place == CurrentSection::Code => self.push(Spelling::End),
            ".comm" | ".lcomm" => self.common(rest)?,
            ".amdhsa_kernel" => self.header(rest.trim_matches('"'), Origin::Hsa, ".end_amdhsa_kernel")?,
            ".amd_kernel_code_t" => {
                let name = self.function.ok_or("`.amd_kernel_code_t` follows no label")?;
                self.header(name, Origin::Mesa, ".end_amd_kernel_code_t")?;
            }
            ".amdgpu_metadata" => {
                let document = self.block(".end_amdgpu_metadata")?.join("\n");
                for document in metadata::load(&document)? {
                    self.program.metadata.extend(metadata::kernels(&document)?);
                }
            }
            ".amdgpu_pal_metadata" => {
                let document = self.block(".end_amdgpu_pal_metadata")?.join("\n");
                // A launch can do without it.
                self.program.stages.extend(metadata::load(&document).iter().flatten().flat_map(metadata::stages));
            }
            ".globl" | ".global" | ".weak" => self.globals.push((leading_name(rest).0, directive == ".weak")),
            ".amdgpu_lds" => self.lds_symbol(rest)?,
            ".p2align" if self.place == CurrentSection::Code => self.is_entry_point = Some(rest.trim() == "8"),
            ".macro" | ".rept" | ".irp" | ".if" | ".ifdef" | ".ifndef" | ".include" | ".incbin" => {
                return Err(format!("the directive `{directive}` is not supported"));
            }
            _ => match (self.place, number_bytes(directive)) {
                (CurrentSection::Data(section), _) => self.data(section, directive, &split_commas(rest))?,
                (CurrentSection::Config, Some(_)) => self.config.extend(split_commas(rest)),
                // It may be the encoding of an instruction.
                (CurrentSection::Code, Some(_)) => self.push(Spelling::Text(text)),
                _ => {}
            },
        }
        Ok(())
    }

    /// The lines up to a closing directive.
    fn block(&mut self, end: &str) -> Fallible<Vec<&'a str>> {
        let mut lines = Vec::new();
        for (_, line) in self.lines.by_ref() {
            if line.trim_start().starts_with(end) {
                return Ok(lines);
            }
            lines.push(line);
        }
        Err(format!("the file ends before `{end}`"))
    }

    fn header(&mut self, kernel: &'a str, origin: Origin, end: &str) -> Fallible {
        let lines = self.block(end)?.into_iter().map(|line| leading_name(without_comment(line)));
        let fields = lines.map(|(name, value)| (name, value.trim_start_matches([' ', '\t', '=']))).collect();
        self.program.headers.insert(kernel.into(), Header::Fields(origin, fields));
        Ok(())
    }

    fn section(&mut self, operands: &'a str) -> Fallible {
        let operands = split_commas(operands);
        let name = operands.first().ok_or("the section has no name")?.trim_matches('"');
        let usual = [(".text", "ax"), (".data", "aw"), (".bss", "aw"), (".rodata", "a")];
        let usual = usual.into_iter().find(|(prefix, _)| name.starts_with(prefix)).map_or("", |(_, flags)| flags);
        let flags = operands.get(1).copied().unwrap_or(usual);
        let first = self.program.unit().first_section;
        let sections = &mut self.program.sections;
        self.place = match sections[first..].iter().position(|section| section.name == name) {
            Some(index) => CurrentSection::Data(first + index),
            None if name == ".AMDGPU.config" => CurrentSection::Config,
            None if flags.contains('x') => CurrentSection::Code,
            None if !flags.contains('a') => CurrentSection::Elsewhere,
            None if sections.len() == REGION_LIMIT => return Err(format!("past the limit of {REGION_LIMIT} sections")),
            None => {
                sections.push(Section {
                    name: name.into(),
                    start: section_address(sections.len()),
                    is_writable: flags.contains('w'),
                    bytes: Vec::new(),
                });
                CurrentSection::Data(sections.len() - 1)
            }
        };
        Ok(())
    }

    /// `.amdgpu_lds name, size, alignment`.
    fn lds_symbol(&mut self, operands: &'a str) -> Fallible {
        let (name, rest) = leading_name(operands);
        let numbers = split_commas(rest.trim_start_matches([',', ' ', '\t']));
        let number = |text| {
            u32::try_from(self.program.scope(usize::MAX).evaluate(text)?)
                .map_err(|_| format!("`{text}` is out of range"))
        };
        let bytes = number(numbers.first().ok_or("`.amdgpu_lds` gives no size")?)?;
        let align = numbers.get(1).map_or(Ok(4), |text| number(text))?;
        self.lds_symbols.push(LdsSymbol { name, bytes, align });
        Ok(())
    }

    /// `.comm name, size, alignment`.
    fn common(&mut self, operands: &'a str) -> Fallible {
        let (operands, before) = (split_commas(operands), self.place);
        self.section(".bss")?;
        if let (CurrentSection::Data(section), [name, size, alignment @ ..]) = (self.place, operands.as_slice()) {
            self.data(section, ".balign", alignment)?;
            self.label(leading_name(name).0)?;
            self.data(section, ".zero", &[size])?;
        }
        self.place = before;
        Ok(())
    }

    fn data(&mut self, section: usize, directive: &str, operands: &[&'a str]) -> Fallible {
        let length = self.program.sections[section].bytes.len();
        let operand = |index: usize, default| {
            operands.get(index).map_or(Ok(default), |text| self.program.scope(usize::MAX).evaluate(text))
        };
        let padding =
            |unit: u64| (length as u64).checked_next_multiple_of(unit).map_or(u64::MAX, |end| end - length as u64);
        match directive {
            ".zero" | ".space" | ".skip" => self.repeat(section, &[operand(1, 0)? as u8], operand(0, 0)? as u64),
            ".p2align" => self.repeat(section, &[0], padding(1_u64.unbounded_shl(operand(0, 0)? as u32))),
            ".balign" | ".align" => self.repeat(section, &[0], padding(operand(0, 1)?.max(1) as u64)),
            ".fill" => {
                let value = operand(2, 0)?.to_le_bytes();
                self.repeat(section, &value[..operand(1, 1)?.clamp(0, 8) as usize], operand(0, 0)? as u64)
            }
            ".ascii" | ".asciz" | ".string" => operands.iter().try_for_each(|text| {
                self.repeat(section, &string(text)?, 1)?;
                self.repeat(section, &[0], u64::from(directive != ".ascii"))
            }),
            ".float" | ".single" | ".double" | ".octa" => Err(format!("the directive `{directive}` is not supported")),
            _ => number_bytes(directive).map_or(Ok(()), |bytes| self.numbers(section, bytes, operands)),
        }
    }

    fn numbers(&mut self, section: usize, bytes: usize, expressions: &[&'a str]) -> Fallible {
        for &expression in expressions {
            let value = expression::number(expression).unwrap_or_else(|| {
                let offset = self.program.sections[section].bytes.len();
                self.relocations.push(Relocation { section, offset, bytes, expression });
                0
            });
            self.repeat(section, &value.to_le_bytes()[..bytes], 1)?;
        }
        Ok(())
    }

    fn repeat(&mut self, section: usize, bytes: &[u8], times: u64) -> Fallible {
        let added = usize::try_from(times).unwrap_or(usize::MAX).saturating_mul(bytes.len());
        self.data_bytes = self.data_bytes.saturating_add(added);
        if self.data_bytes > DATA_LIMIT {
            return Err(format!("the data is past the limit of {} MiB", DATA_LIMIT >> 20));
        }
        self.program.sections[section].bytes.extend(bytes.iter().cycle().take(added));
        Ok(())
    }
}

/// That of the next line of code.
fn next_address(program: &Program) -> u64 {
    let start = program.unit_of(usize::MAX).address;
    program.slots.last().filter(|last| last.address >= start).map_or(start, |last| {
        last.address + if let Spelling::Text(text) = last.spelling { line_bytes(text) } else { LINE_BYTES }
    })
}

/// Offers the file's global symbols to the others. A weak one gives way to whichever definition has won.
fn export<'a>(program: &mut Program<'a>, globals: Vec<(&'a str, bool)>) {
    for (name, is_weak) in globals {
        let address = match program.unit_of(usize::MAX).symbols.get(name) {
            Some(&Symbol::Label(slot)) => program.labels[slot],
            Some(&Symbol::Expression(text)) if let Ok(value) = program.scope(usize::MAX).evaluate(text) => value as u64,
            _ => continue,
        };
        program.unit().exported.push((name.into(), Export { address, is_weak }));
        if let Some(winner) = program.foreign(name).filter(|_| is_weak) {
            program.unit().symbols.insert(name, Symbol::Number(winner as i64));
        }
    }
}

/// Gives the symbols of `.amdgpu_lds` their addresses.
fn place_lds<'a>(program: &mut Program<'a>, symbols: Vec<LdsSymbol<'a>>) {
    if symbols.is_empty() {
        return;
    }
    let name = |slot: &Slot<'a>| if let Spelling::Text(text) = slot.spelling { relocated_name(text) } else { None };
    let named: HashSet<&str> = program.slots.iter().filter_map(name).collect();
    let (addresses, placed) = lds::place(symbols, |name| named.contains(name), program.target);
    program.unit().symbols.extend(addresses.into_iter().map(|(name, address)| (name, Symbol::Number(address as i64))));
    program.lds = placed;
}

/// The symbol of an operand such as `ring@abs32@lo`.
fn relocated_name(instruction: &str) -> Option<&str> {
    let (before, _) = instruction.rsplit_once("@abs32")?;
    match before.strip_suffix('"') {
        Some(quoted) => quoted.rsplit('"').next(),
        None => before.rsplit([',', ' ', '\t', '(']).next(),
    }
}
