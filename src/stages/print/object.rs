//! Puts functions, variables and metadata into an object file: the one that an assembler makes of the printed text.

use hashbrown::{HashMap, HashSet};

use super::descriptor::{DESCRIPTOR_BYTES, ENTRY_OFFSET, HEADER_BYTES};
use super::field::encode;
use super::variables::{self, Address, linkage, visibility};
use super::{File, Program, Summary, lines};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{Global, Initializer};
use crate::forms::machine_code::object::{
    Home, ISA_NAME_NOTE, Identity, Object, Relocation, RelocationKind, Section, SectionKind, Symbol, SymbolKind,
};
use crate::forms::machine_code::{Assembled, Assembler, Code, Encoder};
use crate::target::{Linkage, Os, Register, Visibility};

/// The most bytes that the file stores.
const SIZE_LIMIT: u64 = 1 << 30;
/// `s_nop 0`, which fills the gaps between functions.
const NO_OPERATION: u32 = 0xbf80_0000;

/// Assemblers and linkers treat these by their names. `.bss` takes variables, but only those that are zero.
const SPECIAL_SECTIONS: [&str; 10] =
    [".bss", ".text", ".init", ".fini", ".init_array", ".fini_array", ".preinit_array", ".tdata", ".tbss", ".note"];

/// One function's share of the object.
#[derive(Debug)]
pub struct Function {
    /// With no home yet.
    symbol: Symbol,
    align: u64,
    header: Option<Box<[u8; HEADER_BYTES]>>,
    code: Assembled,
    descriptor: Option<[u8; DESCRIPTOR_BYTES]>,
    config: Vec<(Register, u32)>,
}

impl Function {
    pub fn of(mut code: Code) -> Result<(Self, Summary)> {
        if let Some(error) = code.assembled.unreadable.take() {
            return Err(error);
        }
        let (program, interface) = (Program::of(&code), &code.interface);
        let header = program.has_header().then(|| Box::new(encode(&program.kernel_header())));
        let descriptor = program.has_descriptor().then(|| encode(&program.kernel_descriptor()));
        let config = if program.has_config() { program.config() } else { Vec::new() };
        let symbol = Symbol {
            bytes: (header.as_ref().map_or(0, |header| header.len()) + code.assembled.bytes.len()) as u64,
            kind: if header.is_some() { SymbolKind::KernelHeader } else { SymbolKind::Function },
            linkage: interface.linkage,
            visibility: interface.visibility,
            ..Symbol::label(&interface.name, Home::Undefined)
        };
        let (align, summary) = (program.align(), program.into_summary());
        let mut assembled = code.assembled;
        if !code.source_places.is_empty() {
            let ends = [0, assembled.bytes.len() as u64];
            assembled.labels.extend(lines::labels(code.index).map(Into::into).into_iter().zip(ends));
        }
        Ok((Self { symbol, align, header, code: assembled, descriptor, config }, summary))
    }
}

/// `summaries` are those of the functions. Their metadata is taken out.
pub fn build(file: &File, functions: impl Iterator<Item = Function>, summaries: &mut [&mut Summary]) -> Result<Object> {
    let version = (file.target.os == Os::Hsa).then(|| file.code_object_version()).transpose()?;
    let object = Object { identity: Identity::new(file.target, file.target_id.settings, version), ..Object::default() };
    let mut builder = Builder { object, sections: HashMap::new(), stored: 0 };
    let text = builder.section(".text", SectionKind::Code)?;
    builder.object.sections[text].align = 4;
    builder.module_assembly(file, text)?;
    for function in functions {
        builder.function(function, text)?;
    }
    if let Some(padding) = file.code_padding() {
        builder.align(text, padding.align, padding.dword)?;
        builder.object.sections[text].bytes.extend(padding.dword.to_le_bytes().repeat(padding.dwords));
    }
    for global in variables::stored(file.module) {
        builder.variable(file, global).map_err(|error| error.or_at(global.symbol.location))?;
    }
    builder.other_symbols(file, summaries);
    for section in lines::sections(&file.module.source_lines, summaries)? {
        let index = builder.section(&section.name, section.kind)?;
        builder.object.symbols.push(Symbol::label(&lines::start_of(&section.name), Home::Section { index, offset: 0 }));
        builder.object.sections[index] = section;
    }
    builder.section(".note.GNU-stack", SectionKind::Unloaded)?;
    builder.notes(file, summaries)?;
    let mut names = HashSet::with_capacity(builder.object.symbols.len());
    if let Some(again) = builder.object.symbols.iter().find(|symbol| !names.insert(&symbol.name)) {
        return Err(Error::new(Location::NONE, format!("the symbol `{}` is defined twice", again.name)));
    }
    drop(names);
    Ok(builder.object)
}

struct Builder {
    object: Object,
    /// The place of each section in the object.
    sections: HashMap<Box<str>, usize>,
    /// The bytes of padding and of variables so far.
    stored: u64,
}

impl Builder {
    fn section(&mut self, name: &str, kind: SectionKind) -> Result<usize> {
        let sections = &mut self.object.sections;
        let index = *self.sections.entry(name.into()).or_insert_with(|| {
            sections.push(Section::new(name, kind));
            sections.len() - 1
        });
        if sections[index].kind != kind {
            let message =
                format!("the section `{name}` would hold two kinds of contents, such as constants and variables");
            return Err(Error::new(Location::NONE, message));
        }
        Ok(index)
    }

    /// Repeats a dword's bytes until the section has this size.
    fn fill(&mut self, index: usize, size: Option<u64>, dword: u32) -> Result<()> {
        let section = &mut self.object.sections[index];
        let is_stored = section.kind != SectionKind::Zeroed;
        let added = size.filter(|&size| size < 1 << 62).map(|size| size - section.size());
        let Some(added) = added.filter(|added| !is_stored || self.stored + added <= SIZE_LIMIT) else {
            return Err(Error::new(
                Location::NONE,
                format!("the object is past the limit of {} MiB", SIZE_LIMIT >> 20),
            ));
        };
        if is_stored {
            self.stored += added;
            section.bytes.extend(dword.to_le_bytes().into_iter().cycle().take(added as usize));
        } else {
            section.zeros += added;
        }
        Ok(())
    }

    /// Returns the offset of what comes next.
    fn align(&mut self, index: usize, align: u64, dword: u32) -> Result<u64> {
        let section = &mut self.object.sections[index];
        section.align = section.align.max(align);
        let size = section.size().checked_next_multiple_of(align);
        self.fill(index, size, dword).map(|()| self.object.sections[index].size())
    }

    fn code(&mut self, code: Assembled, index: usize) {
        let section = &mut self.object.sections[index];
        let start = section.size();
        section.bytes.extend_from_slice(&code.bytes);
        section
            .relocations
            .extend(code.relocations.into_iter().map(|it| Relocation { offset: start + it.offset, ..it }));
        let label =
            |(name, offset): &(Box<str>, u64)| Symbol::label(name, Home::Section { index, offset: start + offset });
        self.object.symbols.extend(code.labels.iter().map(label));
    }

    fn module_assembly(&mut self, file: &File, text: usize) -> Result<()> {
        let mut assembler = Assembler::new(Encoder::new(file.target), 0);
        file.module.assembly.iter().for_each(|line| assembler.text(line, Location::NONE));
        let mut code = assembler.finish();
        code.unreadable.take().map_or(Ok(()), Err)?;
        self.code(code, text);
        Ok(())
    }

    fn function(&mut self, function: Function, text: usize) -> Result<()> {
        let Function { mut symbol, align, header, code, descriptor, config } = function;
        if !config.is_empty() {
            let index = self.section(".AMDGPU.config", SectionKind::Unloaded)?;
            let dwords = config.into_iter().flat_map(|(Register(address), value)| [address, value]);
            self.object.sections[index].bytes.extend(dwords.flat_map(u32::to_le_bytes));
        }
        symbol.home = Home::Section { index: text, offset: self.align(text, align, NO_OPERATION)? };
        self.object.sections[text].bytes.extend(header.iter().flat_map(|header| header.iter()));
        let descriptor = descriptor.map(|descriptor| self.descriptor(&mut symbol, &descriptor)).transpose()?;
        self.object.symbols.push(symbol);
        self.code(code, text);
        self.object.symbols.extend(descriptor);
        Ok(())
    }

    /// Returns the descriptor's symbol. The distance to the code has to be known at link time, so the kernel's own
    /// symbol becomes one that no other object can take over.
    fn descriptor(&mut self, kernel: &mut Symbol, bytes: &[u8]) -> Result<Symbol> {
        let index = self.section(".rodata", SectionKind::ReadOnly)?;
        let offset = self.align(index, bytes.len() as u64, 0)?;
        let (section, kind) = (&mut self.object.sections[index], RelocationKind::Relative64);
        section.bytes.extend_from_slice(bytes);
        let addend = ENTRY_OFFSET.into();
        section.relocations.push(Relocation {
            offset: offset + u64::from(ENTRY_OFFSET),
            kind,
            symbol: kernel.name.clone(),
            addend,
        });
        let (name, home) = (format!("{}.kd", kernel.name).into(), Home::Section { index, offset });
        let symbol = Symbol { name, home, bytes: bytes.len() as u64, kind: SymbolKind::Variable, ..*kernel };
        if kernel.visibility == Visibility::Default {
            kernel.visibility = Visibility::Protected;
        }
        Ok(symbol)
    }

    fn variable(&mut self, file: &File, global: &Global) -> Result<()> {
        let ((name, kind), bytes) = (variables::section_of(global), file.module.types.size(global.ty));
        let is_special =
            |family: &&str| variables::is_within(name, family) && (*family != ".bss" || kind != SectionKind::Zeroed);
        if SPECIAL_SECTIONS.iter().any(is_special) {
            return Err(Error::new(Location::NONE, format!("this variable in the section `{name}` is not supported")));
        }
        let index = self.section(name, kind)?;
        let offset = self.align(index, global.align.bytes(), 0)?;
        self.fill(index, offset.checked_add(bytes), 0)?;
        if let Initializer::Data { bytes, addresses } = &global.initializer {
            let section = &mut self.object.sections[index];
            section.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
            for address in addresses {
                let kind = if address.size == 8 { RelocationKind::Absolute64 } else { RelocationKind::Absolute32 };
                let at = |symbol: &str| Relocation {
                    offset: offset + address.offset,
                    kind,
                    symbol: symbol.into(),
                    addend: address.addend,
                };
                match Address::of(file.module, address.symbol) {
                    Address::Symbol(name) => section.relocations.push(at(name)),
                    Address::Fixed(value) => drop(at("").apply(&mut section.bytes, 0, value)),
                }
            }
        }
        let (linkage, visibility) = (linkage(&global.symbol), visibility(&global.symbol));
        let label = Symbol::label(&global.symbol.name, Home::Section { index, offset });
        self.object.symbols.push(Symbol { bytes, kind: SymbolKind::Variable, linkage, visibility, ..label });
        Ok(())
    }

    /// Aliases, declarations, and the variables that the driver places in LDS.
    fn other_symbols(&mut self, file: &File, summaries: &[&mut Summary]) {
        let (module, symbols) = (file.module, &mut self.object.symbols);
        let mut places: HashMap<Box<str>, usize> = HashMap::new();
        if !module.aliases.is_empty() {
            places.extend(symbols.iter().enumerate().map(|(place, symbol)| (symbol.name.clone(), place)));
        }
        for alias in &module.aliases {
            let mut symbol = match Address::of(module, alias.target) {
                Address::Fixed(address) => Symbol::label("", Home::Absolute(address)),
                Address::Symbol(name) => {
                    let place = *places.entry(name.into()).or_insert_with(|| {
                        symbols.push(Symbol { linkage: Linkage::External, ..Symbol::label(name, Home::Undefined) });
                        symbols.len() - 1
                    });
                    symbols[place].clone()
                }
            };
            // An alias of a function that was refused is as undefined as the function.
            if symbol.home == Home::Undefined {
                continue;
            }
            if let Home::Section { offset, .. } | Home::Absolute(offset) = &mut symbol.home {
                *offset = offset.wrapping_add_signed(alias.offset);
            }
            let (name, linkage, visibility) =
                (alias.symbol.name.as_str(), linkage(&alias.symbol), visibility(&alias.symbol));
            places.insert(name.into(), symbols.len());
            symbols.push(Symbol { name: name.into(), linkage, visibility, ..symbol });
        }
        symbols.extend(variables::declarations(module).map(|declared| Symbol {
            linkage: linkage(declared),
            visibility: visibility(declared),
            ..Symbol::label(&declared.name, Home::Undefined)
        }));
        symbols.extend(variables::lds_symbols(file, summaries).into_iter().map(|it| Symbol {
            bytes: it.bytes,
            kind: SymbolKind::Variable,
            linkage: Linkage::External,
            ..Symbol::label(it.name, Home::Lds { align: it.align })
        }));
    }

    fn notes(&mut self, file: &File, summaries: &mut [&mut Summary]) -> Result<()> {
        let kind = if file.target.os == Os::Hsa { SectionKind::Notes } else { SectionKind::UnloadedNotes };
        let mut notes = Section::new(".note", kind);
        if file.target.os == Os::Mesa {
            notes.add_note("AMD", ISA_NAME_NOTE, file.target_id.text.as_bytes());
        }
        if let Some(document) = file.metadata(summaries)? {
            document.add_to(&mut notes);
        }
        if !notes.bytes.is_empty() {
            let index = self.section(".note", kind)?;
            self.object.sections[index] = notes;
        }
        Ok(())
    }
}
