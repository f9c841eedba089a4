//! Writes a relocatable ELF object, as an assembler does.

use hashbrown::HashMap;
use object::build::elf::{self as build, Builder, SectionData, SectionId, SymbolId};
use object::elf;

use super::elf::{add_section, add_symbol_tables, add_table, builder, describe, is_listed, write};
use super::{Home, Object, Relocation, Symbol};
use crate::forms::machine_code::Fallible;
use crate::target::Linkage;

impl Object {
    /// Without `has_addends`, the tables are of the kind `.rel`, and each addend is stored in the place itself.
    pub fn into_relocatable(self, has_addends: bool) -> Fallible<Vec<u8>> {
        let Object { identity, mut sections, symbols } = self.with_undefined_symbols();
        let mut builder = builder(identity, elf::ET_REL);
        let ids: Vec<_> = sections.iter_mut().map(|section| add_section(&mut builder, section)).collect();
        let table = add_symbol_tables(&mut builder);
        let mut names = Names::new(&mut builder, &symbols, &ids);
        for (section, &id) in sections.iter().zip(&ids).filter(|(section, _)| !section.relocations.is_empty()) {
            let mut entries: Vec<_> = section.relocations.iter().map(|it| names.entry(&mut builder, it)).collect();
            if let (false, SectionData::Data(bytes)) = (has_addends, &mut builder.sections.get_mut(id).data) {
                store_addends(&section.relocations, &mut entries, bytes.to_mut());
            }
            let (prefix, kind) = if has_addends { (".rela", elf::SHT_RELA) } else { (".rel", elf::SHT_REL) };
            let added =
                add_table(&mut builder, &[prefix, &section.name].concat(), kind, SectionData::Relocation(entries));
            (added.sh_flags, added.sh_link_section, added.sh_info_section) =
                (elf::SHF_INFO_LINK, Some(table), Some(id));
        }
        write(builder)
    }
}

fn store_addends(relocations: &[Relocation], entries: &mut [build::Relocation], bytes: &mut [u8]) {
    for (relocation, entry) in relocations.iter().zip(entries) {
        let (place, width) = (relocation.offset as usize, relocation.kind.bytes());
        bytes[place..place + width].copy_from_slice(&std::mem::take(&mut entry.r_addend).to_le_bytes()[..width]);
    }
}

/// The entries of the symbol table.
struct Names<'a> {
    by_name: HashMap<&'a str, (&'a Symbol, Option<SymbolId>)>,
    sections: &'a [SectionId],
    of_sections: Vec<Option<SymbolId>>,
}

impl<'a> Names<'a> {
    fn new(builder: &mut Builder, symbols: &'a [Symbol], sections: &'a [SectionId]) -> Self {
        let mut add = |symbol| {
            let entry = builder.symbols.add();
            describe(entry, symbol, sections);
            entry.id()
        };
        let by_name = symbols.iter().map(|it| (&*it.name, (it, is_listed(it).then(|| add(it))))).collect();
        Self { by_name, sections, of_sections: vec![None; sections.len()] }
    }

    /// A local symbol is reached from the start of its section, unless it needs an entry in the global offset table.
    fn entry(&mut self, builder: &mut Builder, relocation: &Relocation) -> build::Relocation {
        let (symbol, id) = self.by_name[&*relocation.symbol];
        let (id, distance) = match (symbol.linkage, symbol.home) {
            (Linkage::Internal, Home::Section { index, offset }) if id.is_none() || !relocation.kind.uses_table() => {
                let id = self.of_sections[index].get_or_insert_with(|| {
                    let entry = builder.symbols.add();
                    entry.set_st_info(elf::STB_LOCAL, elf::STT_SECTION);
                    entry.section = Some(self.sections[index]);
                    entry.id()
                });
                (Some(*id), offset)
            }
            _ => (id, 0),
        };
        let (r_type, r_addend) =
            (elf::RelocationType(relocation.kind as u32), relocation.addend.wrapping_add_unsigned(distance));
        build::Relocation { r_offset: relocation.offset, symbol: id, r_type, r_addend }
    }
}
