//! Reads a relocatable or a shared ELF object, wavesel's or another compiler's.

use object::read::elf::{ElfFile64, ElfSection64, ElfSymbol64, FileHeader, SectionHeader, Sym};
use object::{
    Endianness, Object as _, ObjectKind, ObjectSection, ObjectSymbol, ObjectSymbolTable, RelocationFlags,
    RelocationTarget, elf,
};

use super::elf::{LDS_SECTION, SYMBOL_KINDS};
use super::{Home, Identity, Object, Relocation, RelocationKind, Section, SectionKind, Symbol, SymbolKind};
use crate::forms::machine_code::Fallible;
use crate::target::{Linkage, Visibility};

type File<'a> = ElfFile64<'a, Endianness>;

/// The most bytes in all sections. Several may name the same bytes of the file.
const SIZE_LIMIT: u64 = 1 << 30;

fn damaged(error: object::Error) -> String {
    format!("the object file is damaged: {error}")
}

impl Object {
    pub fn is_elf(bytes: &[u8]) -> bool {
        bytes.starts_with(&elf::ELFMAG)
    }

    /// Each section keeps its place, less one. A section's symbol gets a name that no other has.
    pub fn read(bytes: &[u8]) -> Fallible<Self> {
        let file = File::parse(bytes).map_err(damaged)?;
        let (header, endian) = (file.elf_header(), file.endian());
        if header.e_machine(endian) != elf::EM_AMDGPU {
            return Err("the object file is not for an AMD GPU".into());
        }
        if file.sections().fold(0_u64, |total, section| total.saturating_add(section.size())) > SIZE_LIMIT {
            return Err(format!("the object's sections are past the limit of {} MiB", SIZE_LIMIT >> 20));
        }
        let ident = header.e_ident();
        let identity =
            Identity { os_abi: ident.os_abi.0, abi_version: ident.abi_version, flags: header.e_flags(endian).0 };
        let sections = file.sections().map(|it| section(&file, &it)).collect::<Fallible<_>>()?;
        let mut object = Self { identity, sections, symbols: Vec::new() };
        let symbols = if file.symbols().next().is_some() { file.symbols() } else { file.dynamic_symbols() };
        object.symbols = symbols.map(|symbol| object.symbol(&symbol)).collect::<Fallible<_>>()?;
        object.read_relocations(&file)?;
        Ok(object)
    }

    fn symbol(&self, symbol: &ElfSymbol64) -> Fallible<Symbol> {
        let (raw, value) = (symbol.elf_symbol(), symbol.address());
        let place = symbol.section_index().and_then(|index| index.0.checked_sub(1));
        let home = match place.and_then(|index| Some((index, self.sections.get(index)?))) {
            Some((index, section)) => Home::Section { index, offset: value.wrapping_sub(section.address.unwrap_or(0)) },
            None if raw.st_shndx(symbol.endian()) == LDS_SECTION => Home::Lds { align: value },
            None if raw.st_shndx(symbol.endian()) == elf::SHN_ABS => Home::Absolute(value),
            None => Home::Undefined,
        };
        let linkage = match (symbol.is_local(), symbol.is_weak()) {
            (true, _) => Linkage::Internal,
            (_, true) => Linkage::Weak,
            _ => Linkage::External,
        };
        let kind = SYMBOL_KINDS.iter().find(|row| row.1 == raw.st_type()).map_or(SymbolKind::Label, |row| row.0);
        Ok(Symbol {
            name: name_of(symbol)?,
            home,
            bytes: symbol.size(),
            kind,
            linkage,
            visibility: Visibility::Default,
        })
    }

    fn read_relocations(&mut self, file: &File) -> Fallible {
        for (own, section) in self.sections.iter_mut().zip(file.sections()).filter(|(own, _)| own.is_loaded()) {
            for (offset, found) in section.relocations() {
                own.relocations.push(relocation(offset, &found, file.symbol_table(), &own.bytes)?);
            }
        }
        for (address, found) in file.dynamic_relocations().into_iter().flatten() {
            let place = self.sections.iter_mut().filter(|section| section.is_loaded()).find_map(|section| {
                let offset = address.checked_sub(section.address?).filter(|&offset| offset < section.size())?;
                Some((section, offset))
            });
            let (section, offset) = place.ok_or("a relocation lies outside every section")?;
            section.relocations.push(relocation(offset, &found, file.dynamic_symbol_table(), &section.bytes)?);
        }
        Ok(())
    }
}

fn name_of(symbol: &ElfSymbol64) -> Fallible<Box<str>> {
    match symbol.section_index().filter(|_| symbol.elf_symbol().st_type() == elf::STT_SECTION) {
        Some(index) => Ok(format!("\0section {}", index.0).into()),
        None => Ok(String::from_utf8_lossy(symbol.name_bytes().map_err(damaged)?).into()),
    }
}

fn section(file: &File, section: &ElfSection64) -> Fallible<Section> {
    let header = section.elf_section_header();
    let has = |flag| header.sh_flags(file.endian()).contains(flag);
    let kind = match header.sh_type(file.endian()) {
        elf::SHT_NOTE => SectionKind::UnloadedNotes,
        _ if !has(elf::SHF_ALLOC) => SectionKind::Unloaded,
        elf::SHT_NOBITS => SectionKind::Zeroed,
        _ if has(elf::SHF_EXECINSTR) => SectionKind::Code,
        _ if has(elf::SHF_WRITE) => SectionKind::Writable,
        _ => SectionKind::ReadOnly,
    };
    Ok(Section {
        align: section.align().max(1),
        bytes: section.data().map_err(damaged)?.to_vec(),
        zeros: if kind == SectionKind::Zeroed { section.size() } else { 0 },
        address: (file.kind() == ObjectKind::Dynamic).then(|| section.address()),
        ..Section::new(&String::from_utf8_lossy(section.name_bytes().map_err(damaged)?), kind)
    })
}

/// A relocation without a symbol has an empty name.
fn relocation<'data: 'file, 'file>(
    offset: u64,
    found: &object::Relocation,
    symbols: Option<impl ObjectSymbolTable<'data, Symbol = ElfSymbol64<'data, 'file>>>,
    bytes: &[u8],
) -> Fallible<Relocation> {
    let is_kind =
        |kind: &RelocationKind| found.flags() == RelocationFlags::Elf { r_type: elf::RelocationType(*kind as u32) };
    let kind = RelocationKind::ALL.into_iter().find(is_kind);
    let kind = kind.ok_or_else(|| format!("the relocation {:?} is not supported", found.flags()))?;
    let symbol = match (found.target(), symbols) {
        (RelocationTarget::Symbol(index), Some(symbols)) => name_of(&symbols.symbol_by_index(index).map_err(damaged)?)?,
        _ => "".into(),
    };
    let place = usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)?.get(..kind.bytes()));
    let stored = match place.ok_or("a relocation lies outside its section")? {
        &[a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
        wide => wide.try_into().map_or(0, i64::from_le_bytes),
    };
    Ok(Relocation { offset, kind, symbol, addend: if found.has_implicit_addend() { stored } else { found.addend() } })
}

impl Section {
    /// The kind and the contents of each note, up to the first that is cut short.
    pub fn notes(&self) -> impl Iterator<Item = (u32, &[u8])> {
        type Header = elf::FileHeader64<Endianness>;
        let is_notes = matches!(self.kind, SectionKind::Notes | SectionKind::UnloadedNotes);
        let notes =
            is_notes.then(|| object::read::elf::NoteIterator::<Header>::new(Endianness::Little, 4, &self.bytes));
        let notes = notes.and_then(Result::ok).into_iter().flatten().map_while(Result::ok);
        notes.map(|note| (note.n_type(Endianness::Little).0, note.desc()))
    }
}
