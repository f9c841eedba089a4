//! What the writers and the reader of ELF share: the numbers for kinds of sections and symbols.

use object::build::elf::{self as build, Builder, SectionData, SectionId};
use object::{Endianness, elf};

use super::{Home, Identity, Section, SectionKind, Symbol, SymbolKind};
use crate::forms::machine_code::Fallible;
use crate::target::{Linkage, Visibility};

/// The section index of a variable that the driver places in LDS.
pub const LDS_SECTION: elf::SymbolSection = elf::SymbolSection(0xff00);

pub const SYMBOL_KINDS: [(SymbolKind, elf::SymbolType); 4] = [
    (SymbolKind::Label, elf::STT_NOTYPE),
    (SymbolKind::Variable, elf::STT_OBJECT),
    (SymbolKind::Function, elf::STT_FUNC),
    (SymbolKind::KernelHeader, elf::SymbolType(10)),
];

pub fn builder<'a>(identity: Identity, file_type: elf::FileType) -> Builder<'a> {
    let mut builder = Builder::new(Endianness::Little, true);
    let header = &mut builder.header;
    (header.os_abi, header.abi_version) = (elf::OsAbi(identity.os_abi), identity.abi_version);
    (header.e_type, header.e_machine, header.e_flags) = (file_type, elf::EM_AMDGPU, elf::FileFlags(identity.flags));
    builder
}

/// A section that the ELF format itself needs. The crate fills in the links between most of them.
pub fn add_table<'b, 'a>(
    builder: &'b mut Builder<'a>,
    name: &str,
    kind: elf::SectionType,
    data: SectionData<'a>,
) -> &'b mut build::Section<'a> {
    let section = builder.sections.add();
    (section.name, section.sh_type, section.data) = (name.as_bytes().to_vec().into(), kind, data);
    (section.sh_addralign, section.sh_entsize) = match kind {
        elf::SHT_STRTAB => (1, 0),
        elf::SHT_HASH => (4, 4),
        elf::SHT_REL | elf::SHT_DYNAMIC => (8, 16),
        elf::SHT_RELA | elf::SHT_SYMTAB | elf::SHT_DYNSYM => (8, 24),
        _ => (8, 0),
    };
    section
}

/// `.symtab` and the tables of names. Returns the first.
pub fn add_symbol_tables(builder: &mut Builder) -> SectionId {
    let symbols = add_table(builder, ".symtab", elf::SHT_SYMTAB, SectionData::Symbol).id();
    add_table(builder, ".shstrtab", elf::SHT_STRTAB, SectionData::SectionString);
    add_table(builder, ".strtab", elf::SHT_STRTAB, SectionData::String);
    symbols
}

/// Takes the section's bytes.
pub fn add_section(builder: &mut Builder, section: &mut Section) -> SectionId {
    let bytes = std::mem::take(&mut section.bytes).into();
    let (kind, data) = match section.kind {
        SectionKind::Notes | SectionKind::UnloadedNotes => (elf::SHT_NOTE, SectionData::Note(bytes)),
        SectionKind::Zeroed => (elf::SHT_NOBITS, SectionData::UninitializedData(section.zeros)),
        _ => (elf::SHT_PROGBITS, SectionData::Data(bytes)),
    };
    let added = add_table(builder, &section.name, kind, data);
    (added.sh_addralign, added.sh_size) = (section.align, section.zeros);
    added.sh_flags = match section.kind {
        SectionKind::Notes | SectionKind::ReadOnly => elf::SHF_ALLOC,
        SectionKind::Code => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
        SectionKind::Writable | SectionKind::Zeroed => elf::SHF_ALLOC | elf::SHF_WRITE,
        SectionKind::Unloaded | SectionKind::UnloadedNotes => elf::SectionFlags(0),
    };
    added.id()
}

/// Its value counts from the start of its section.
pub fn describe<const DYNAMIC: bool>(entry: &mut build::Symbol<DYNAMIC>, symbol: &Symbol, sections: &[SectionId]) {
    let binding = match symbol.linkage {
        Linkage::External => elf::STB_GLOBAL,
        Linkage::Weak => elf::STB_WEAK,
        Linkage::Internal => elf::STB_LOCAL,
    };
    let visibility = match symbol.visibility {
        Visibility::Default => elf::STV_DEFAULT,
        Visibility::Protected => elf::STV_PROTECTED,
        Visibility::Hidden => elf::STV_HIDDEN,
    };
    entry.set_st_info(binding, SYMBOL_KINDS[symbol.kind as usize].1);
    (entry.name, entry.st_other) = (symbol.name.as_bytes().to_vec().into(), visibility.into());
    entry.st_size = symbol.bytes;
    match symbol.home {
        Home::Undefined => {}
        Home::Section { index, offset } => {
            // The crate writes the section's index, but counts the defined symbols by this field.
            (entry.section, entry.st_shndx, entry.st_value) = (Some(sections[index]), elf::SHN_XINDEX, offset);
        }
        Home::Lds { align } => (entry.st_shndx, entry.st_value) = (LDS_SECTION, align),
        Home::Absolute(value) => (entry.st_shndx, entry.st_value) = (elf::SHN_ABS, value),
    }
}

/// The assembler's own labels stay out of the symbol table.
pub fn is_listed(symbol: &Symbol) -> bool {
    symbol.linkage != Linkage::Internal || !symbol.name.starts_with(".L")
}

pub fn write(builder: Builder) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    builder.write(&mut bytes).map_err(|error| format!("the object file cannot be written: {error}"))?;
    Ok(bytes)
}
