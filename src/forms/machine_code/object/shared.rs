//! Writes the shared object that HIP and HSA load, with the segments that `ld.lld -shared` gives it.

use object::build::elf::{Builder, Dynamic, DynamicRelocation, DynamicSymbolId, SectionData, SectionId, SegmentId};
use object::elf;

use super::elf::{add_section, add_symbol_tables, add_table, builder, describe, is_listed, write};
use super::link::{Links, Use};
use super::{Home, Object, RelocationKind, Section, SectionKind, Symbol};
use crate::forms::machine_code::Fallible;
use crate::target::Linkage;

const PAGE_BYTES: u64 = 0x1000;
const RELOCATION_BYTES: u64 = 24;
const SYMBOL_BYTES: u64 = 24;
/// The sections of data that only the loader writes have names that begin so.
const RELOCATED_CONSTANTS: &str = ".data.rel.ro";

impl Object {
    pub fn into_shared(self) -> Fallible<Vec<u8>> {
        let mut object = self.with_undefined_symbols();
        let links = Links::of(&mut object)?;
        let Object { identity, mut sections, symbols } = object;
        let mut image = Image::new(builder(identity, elf::ET_DYN), &mut sections, &links);
        let exported = image.add_symbols(&symbols);
        image.size_tables(&links, &symbols);
        image.place();
        image.relocate(&links, &symbols, &exported);
        write(image.builder)
    }
}

/// The shared object, as it is put together.
struct Image {
    builder: Builder<'static>,
    /// Of each of the object's sections.
    ids: Vec<SectionId>,
    /// The sections of the four segments: read-only, code, written only by the loader, and writable.
    segments: [Vec<SectionId>; 4],
    notes: Vec<SectionId>,
    relocations: Option<SectionId>,
    dynamic: SectionId,
    /// Fills the last page of what the loader makes read-only.
    padding: SectionId,
}

impl Image {
    /// Adds the sections in the order of their addresses.
    fn new(mut builder: Builder<'static>, sections: &mut [Section], links: &Links) -> Self {
        let mut ids = vec![None; sections.len()];
        let mut add = |builder: &mut Builder, is_wanted: &dyn Fn(usize, &Section) -> bool| {
            let wanted = sections.iter_mut().enumerate().filter(|(at, it)| ids[*at].is_none() && is_wanted(*at, it));
            let added: Vec<_> = wanted.map(|(at, section)| (at, add_section(builder, section))).collect();
            added.into_iter().map(|(at, id)| *ids[at].insert(id)).collect::<Vec<_>>()
        };
        let of_kind = |kind| move |_, section: &Section| section.kind == kind;
        let loaded = |builder: &mut Builder<'static>, name, kind, flags, data| {
            let section = add_table(builder, name, kind, data);
            section.sh_flags = elf::SHF_ALLOC | flags;
            section.id()
        };
        let read_only = elf::SectionFlags(0);

        let notes = add(&mut builder, &of_kind(SectionKind::Notes));
        let symbols = loaded(&mut builder, ".dynsym", elf::SHT_DYNSYM, read_only, SectionData::DynamicSymbol);
        let mut first = [&notes[..], &[symbols]].concat();
        first.push(loaded(&mut builder, ".gnu.hash", elf::SHT_GNU_HASH, read_only, SectionData::GnuHash));
        first.push(loaded(&mut builder, ".hash", elf::SHT_HASH, read_only, SectionData::Hash));
        first.push(loaded(&mut builder, ".dynstr", elf::SHT_STRTAB, read_only, SectionData::DynamicString));
        let relocations = (!links.dynamic.is_empty()).then(|| {
            let id =
                loaded(&mut builder, ".rela.dyn", elf::SHT_RELA, read_only, SectionData::DynamicRelocation(Vec::new()));
            builder.sections.get_mut(id).sh_link_section = Some(symbols);
            id
        });
        first.extend(relocations.into_iter().chain(add(&mut builder, &of_kind(SectionKind::ReadOnly))));
        let code = add(&mut builder, &of_kind(SectionKind::Code));

        let mut relocated = add(&mut builder, &|_, section| section.name.starts_with(RELOCATED_CONSTANTS));
        let dynamic =
            loaded(&mut builder, ".dynamic", elf::SHT_DYNAMIC, elf::SHF_WRITE, SectionData::Dynamic(Vec::new()));
        relocated.push(dynamic);
        relocated.extend(add(&mut builder, &|at, _| Some(at) == links.table));
        let padding =
            loaded(&mut builder, ".relro_padding", elf::SHT_NOBITS, elf::SHF_WRITE, SectionData::UninitializedData(0));
        builder.sections.get_mut(padding).sh_addralign = 1;
        relocated.push(padding);

        let mut writable = add(&mut builder, &of_kind(SectionKind::Writable));
        writable.extend(add(&mut builder, &of_kind(SectionKind::Zeroed)));
        add(&mut builder, &|_, section| !section.is_loaded());
        add_symbol_tables(&mut builder);
        let ids = ids.into_iter().flatten().collect();
        Self { builder, ids, segments: [first, code, relocated, writable], notes, relocations, dynamic, padding }
    }

    /// Returns the loader's entry for each symbol that it sees.
    fn add_symbols(&mut self, symbols: &[Symbol]) -> Vec<Option<DynamicSymbolId>> {
        for symbol in symbols.iter().filter(|symbol| is_listed(symbol)) {
            let linkage = if symbol.is_exported() { symbol.linkage } else { Linkage::Internal };
            describe(self.builder.symbols.add(), &Symbol { linkage, ..symbol.clone() }, &self.ids);
        }
        let mut export = |symbol| {
            let entry = self.builder.dynamic_symbols.add();
            describe(entry, symbol, &self.ids);
            entry.id()
        };
        symbols.iter().map(|symbol| symbol.is_exported().then(|| export(symbol))).collect()
    }

    /// The sizes of the loader's tables do not depend on any address.
    fn size_tables(&mut self, links: &Links, symbols: &[Symbol]) {
        let builder = &mut self.builder;
        let defined = builder.dynamic_symbols.count_defined() as u32;
        builder.hash_bucket_count = builder.dynamic_symbols.count() as u32 + 1;
        builder.gnu_hash_bucket_count = (defined / 4).max(1);
        // The filter has about 12 bits for each symbol.
        builder.gnu_hash_bloom_count = (defined * 12 / 64 + 1).next_power_of_two();
        builder.gnu_hash_bloom_shift = 26;
        if let Some(id) = self.relocations {
            let blank = DynamicRelocation { r_offset: 0, symbol: None, r_type: elf::RelocationType(0), r_addend: 0 };
            builder.sections.get_mut(id).data = SectionData::DynamicRelocation(vec![blank; links.dynamic.len()]);
        }
        builder.sections.get_mut(self.dynamic).data = SectionData::Dynamic(dynamic_entries(links, symbols, 0));
        builder.set_section_sizes();
    }

    /// Gives each section its offset and its address, and each symbol its value.
    fn place(&mut self) {
        let has_contents = |ids: &[SectionId]| ids.iter().any(|&id| self.builder.sections.get(id).sh_size > 0);
        let is_loaded = self.segments.each_ref().map(|ids| has_contents(ids));
        let has_sections = self.segments.each_ref().map(|ids| !ids.is_empty());
        let count = has_sections.iter().filter(|&&it| it).count() + 4 + self.notes.len();
        let (header, encoder) = (self.builder.file_header_size(), self.builder.encoder());
        let table_bytes = count as u64 * encoder.program_header_size();
        self.builder.header.e_phoff = header;
        let table = self.add_segment(elf::PT_PHDR, elf::PF_R, 8, &[]);
        let table = self.builder.segments.get_mut(table);
        (table.p_offset, table.p_vaddr, table.p_paddr) = (header, header, header);
        (table.p_filesz, table.p_memsz) = (table_bytes, table_bytes);

        let (mut offset, mut address) = (header + table_bytes, header + table_bytes);
        let read_write = elf::PF_R | elf::PF_W;
        for (index, flags) in [elf::PF_R, elf::PF_R | elf::PF_X, read_write, read_write].into_iter().enumerate() {
            let ids = self.segments[index].clone();
            let align = ids.iter().map(|&id| self.builder.sections.get(id).sh_addralign).fold(PAGE_BYTES, u64::max);
            if index > 0 && has_sections[index] {
                // A segment has pages of its own, and its address and its offset agree in their low bits.
                let first_align = self.builder.sections.get(ids[0]).sh_addralign;
                address = (address.next_multiple_of(PAGE_BYTES) + offset % PAGE_BYTES).next_multiple_of(first_align);
                offset += address.wrapping_sub(offset) % align;
            }
            (offset, address) = self.place_sections(&ids, offset, address);
            if is_loaded[index] {
                let id = self.add_segment(elf::PT_LOAD, flags, align, &ids);
                if index == 0 {
                    // The first holds the headers too.
                    let segment = self.builder.segments.get_mut(id);
                    (segment.p_offset, segment.p_vaddr, segment.p_paddr) = (0, 0, 0);
                    (segment.p_filesz, segment.p_memsz) = (offset, offset);
                }
            }
        }
        self.add_segment(elf::PT_DYNAMIC, read_write, 8, &[self.dynamic]);
        self.add_segment(elf::PT_GNU_RELRO, elf::PF_R, 1, &self.segments[2].clone());
        self.add_segment(elf::PT_GNU_STACK, read_write, 0, &[]);
        for id in self.notes.clone() {
            self.add_segment(elf::PT_NOTE, elf::PF_R, 4, &[id]);
        }
        let Builder { sections, symbols, dynamic_symbols, .. } = &mut self.builder;
        let address_of = |section: Option<SectionId>| section.map_or(0, |id| sections.get(id).sh_addr);
        symbols.iter_mut().for_each(|symbol| symbol.st_value += address_of(symbol.section));
        dynamic_symbols.iter_mut().for_each(|symbol| symbol.st_value += address_of(symbol.section));
    }

    /// Returns the offset and the address after the last.
    fn place_sections(&mut self, ids: &[SectionId], mut offset: u64, mut address: u64) -> (u64, u64) {
        for &id in ids {
            let section = self.builder.sections.get_mut(id);
            let gap = address.next_multiple_of(section.sh_addralign) - address;
            let is_stored = section.sh_type != elf::SHT_NOBITS;
            address += gap;
            offset += if is_stored { gap } else { 0 };
            if id == self.padding {
                section.sh_size = address.next_multiple_of(PAGE_BYTES) - address;
                section.data = SectionData::UninitializedData(section.sh_size);
            }
            (section.sh_offset, section.sh_addr) = (offset, address);
            address += section.sh_size;
            offset += if is_stored { section.sh_size } else { 0 };
        }
        (offset, address)
    }

    fn add_segment(
        &mut self,
        kind: elf::ProgramType,
        flags: elf::ProgramFlags,
        align: u64,
        ids: &[SectionId],
    ) -> SegmentId {
        let segment = self.builder.segments.add();
        (segment.p_type, segment.p_flags, segment.p_align) = (kind, flags, align);
        for &id in ids {
            let section = self.builder.sections.get(id);
            if segment.sections.is_empty() {
                (segment.p_offset, segment.p_vaddr, segment.p_paddr) =
                    (section.sh_offset, section.sh_addr, section.sh_addr);
            }
            segment.p_memsz = section.sh_addr + section.sh_size - segment.p_vaddr;
            if section.sh_type != elf::SHT_NOBITS {
                segment.p_filesz = segment.p_memsz;
            }
            segment.sections.push(id);
        }
        segment.id()
    }

    fn address_of(&self, section: usize) -> u64 {
        self.builder.sections.get(self.ids[section]).sh_addr
    }

    fn value_of(&self, symbol: &Symbol) -> u64 {
        if let Home::Section { index, offset } = symbol.home { self.address_of(index) + offset } else { 0 }
    }

    fn relocate(&mut self, links: &Links, symbols: &[Symbol], exported: &[Option<DynamicSymbolId>]) {
        for (Use { section, symbol, relocation }, entry) in &links.fixed {
            let entry = links.table.zip(*entry).map(|(table, offset)| self.address_of(table) + offset);
            let (start, target) =
                (self.address_of(*section), entry.unwrap_or_else(|| self.value_of(&symbols[*symbol])));
            if let SectionData::Data(bytes) = &mut self.builder.sections.get_mut(self.ids[*section]).data {
                relocation.apply(bytes.to_mut(), start, target);
            }
        }
        let Some(id) = self.relocations else { return };
        let entry = |Use { section, symbol, relocation }: &Use| {
            let (kind, symbol, value) = match &symbols[*symbol] {
                own if own.is_preemptible() => (RelocationKind::Absolute64, exported[*symbol], 0),
                own => (RelocationKind::LoadAddress, None, self.value_of(own)),
            };
            let (r_offset, r_type) = (self.address_of(*section) + relocation.offset, elf::RelocationType(kind as u32));
            DynamicRelocation { r_offset, symbol, r_type, r_addend: relocation.addend.wrapping_add_unsigned(value) }
        };
        let mut entries: Vec<_> = links.dynamic.iter().map(entry).collect();
        // `DT_RELACOUNT` counts the first ones, which need no symbol.
        entries.sort_by_key(|entry| (entry.symbol.is_some(), entry.r_offset));
        let section = self.builder.sections.get_mut(id);
        section.data = SectionData::DynamicRelocation(entries);
        let dynamic = dynamic_entries(links, symbols, section.sh_addr);
        self.builder.sections.get_mut(self.dynamic).data = SectionData::Dynamic(dynamic);
    }
}

/// `relocations` is the address of `.rela.dyn`.
fn dynamic_entries(links: &Links, symbols: &[Symbol], relocations: u64) -> Vec<Dynamic<'static>> {
    let integer = |(tag, val)| Dynamic::Integer { tag, val };
    let (count, mut entries) = (links.dynamic.len() as u64, Vec::new());
    if count > 0 {
        let table = [
            (elf::DT_RELA, relocations),
            (elf::DT_RELASZ, count * RELOCATION_BYTES),
            (elf::DT_RELAENT, RELOCATION_BYTES),
        ];
        entries.extend(table.map(integer));
    }
    let own = links.dynamic.iter().filter(|it| !symbols[it.symbol].is_preemptible()).count() as u64;
    entries.extend((own > 0).then(|| integer((elf::DT_RELACOUNT, own))));
    entries.extend([Dynamic::Auto { tag: elf::DT_SYMTAB }, integer((elf::DT_SYMENT, SYMBOL_BYTES))]);
    entries.extend([elf::DT_STRTAB, elf::DT_STRSZ, elf::DT_GNU_HASH, elf::DT_HASH].map(|tag| Dynamic::Auto { tag }));
    entries
}
