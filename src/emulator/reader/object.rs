//! Loads an object file, as a runtime or a driver does: places its sections, applies its relocations, and finds what
//! each function declares.

use hashbrown::{HashMap, HashSet};

use super::code::{Binary, Site, Slot, Spelling};
use super::descriptor::{Header, Origin};
use super::lds::{self, LdsSymbol};
use super::link::{Export, PAGE_BYTES, Unit};
use super::{Program, Section, metadata};
use crate::emulator::Fallible;
use crate::emulator::machine::{GOT_ADDRESS, REGION_LIMIT, SECTIONS_MEET, section_address};
use crate::forms::machine_code::Decoder;
use crate::forms::machine_code::object::{
    self, Home, METADATA_NOTE, Object, RelocationKind, SectionKind, Symbol, SymbolKind,
};
use crate::target::{Field, Linkage, Opcode, Register};

const CODE_LIMIT: u64 = 32 << 20;
const DATA_LIMIT: u64 = 256 << 20;

const ENTRY_ALIGN: u64 = 256;
/// The size of `amd_kernel_code_t`, which the code follows.
const HEADER_BYTES: u64 = 256;

pub fn load(mut program: Program<'_>, mut object: Object) -> Fallible<Program<'_>> {
    if program.sections.len() + object.sections.len() > REGION_LIMIT {
        return Err(format!("past the limit of {REGION_LIMIT} sections"));
    }
    let placement = Placement::of(&object, program.unit())?;
    for symbol in object.symbols.iter().filter(|symbol| symbol.linkage != Linkage::Internal) {
        let export =
            placement.address_of(symbol).map(|address| Export { address, is_weak: symbol.linkage == Linkage::Weak });
        program.unit().exported.extend(export.map(|export| (symbol.name.to_string(), export)));
    }
    let undefined = relocate(&mut program, &mut object, &placement);
    let code_sections = || placement.placed(&object).filter(|(section, _)| section.kind == SectionKind::Code);
    let (start, bytes) = join(code_sections(), CODE_LIMIT, "code")?;
    for group in &placement.regions {
        let members = group.iter().map(|&index| (&object.sections[index], placement.addresses[index]));
        let (start, bytes) = join(members, DATA_LIMIT, "data")?;
        let names: Vec<_> = group.iter().map(|&index| &*object.sections[index].name).collect();
        let is_writable = group.iter().any(|&index| object.sections[index].kind >= SectionKind::Writable);
        program.sections.push(Section { name: names.join(" or ").into(), start, is_writable, bytes });
    }
    let undefined = undefined.into_iter().map(|(address, name)| (address.wrapping_sub(start), name)).collect();
    let functions = functions(&object, &placement);
    let ends = functions.iter().filter(|it| it.0.kind != SymbolKind::Label).map(|it| it.1.wrapping_add(it.0.bytes));
    let start = if bytes.is_empty() { program.unit().address } else { start };
    program.slots.extend(slots(start, bytes.len() as u64, ends.collect()));
    program.unit().binary = Some(Binary { decoder: Decoder::new(program.target), bytes, undefined });
    declare(&mut program, &object, &functions)?;
    Ok(program)
}

/// Where the sections lie.
struct Placement {
    addresses: Vec<u64>,
    /// The sections that make up each region of the emulator's memory.
    regions: Vec<Vec<usize>>,
    /// The address of a shared object's first byte.
    base: u64,
}

impl Placement {
    fn of(object: &Object, unit: &Unit) -> Fallible<Self> {
        let sections = &object.sections;
        let having = |test: fn(SectionKind) -> bool| {
            let is_wanted = move |&index: &usize| sections[index].is_loaded() && test(sections[index].kind);
            (0..sections.len()).filter(is_wanted).collect::<Vec<_>>()
        };
        if let Some(addresses) = sections.iter().map(|section| section.address).collect::<Option<Vec<_>>>() {
            // A shared object keeps its distances, so its two kinds of data lie on either side of a border of regions.
            let regions =
                vec![having(|kind| kind == SectionKind::ReadOnly), having(|kind| kind >= SectionKind::Writable)];
            if addresses.iter().any(|&address| address > CODE_LIMIT + DATA_LIMIT) {
                return Err("a section's address is past the limit of the object's size".into());
            }
            let border = regions[1].iter().map(|&index| addresses[index]).min().unwrap_or(CODE_LIMIT + DATA_LIMIT);
            let base = SECTIONS_MEET - border / PAGE_BYTES * PAGE_BYTES;
            return Ok(Self {
                addresses: addresses.into_iter().map(|address| base + address).collect(),
                regions,
                base,
            });
        }
        let (mut addresses, mut end) = (vec![0; sections.len()], unit.address);
        for index in having(|kind| kind == SectionKind::Code) {
            addresses[index] = end.next_multiple_of(PAGE_BYTES);
            end = addresses[index] + sections[index].size();
        }
        let data = having(|kind| kind != SectionKind::Code);
        for (region, &index) in data.iter().enumerate() {
            addresses[index] = section_address(unit.first_section + region);
        }
        Ok(Self { addresses, regions: data.into_iter().map(|index| vec![index]).collect(), base: 0 })
    }

    fn placed<'o>(&self, object: &'o Object) -> impl Iterator<Item = (&'o object::Section, u64)> + Clone {
        object.sections.iter().zip(self.addresses.iter().copied())
    }

    fn address_of(&self, symbol: &Symbol) -> Option<u64> {
        match symbol.home {
            Home::Section { index, offset } => Some(self.addresses[index].wrapping_add(offset)),
            Home::Absolute(value) => Some(value),
            Home::Undefined | Home::Lds { .. } => None,
        }
    }
}

/// The first address of some sections, and their bytes with zeros between them.
fn join<'o>(
    sections: impl Iterator<Item = (&'o object::Section, u64)> + Clone,
    limit: u64,
    what: &str,
) -> Fallible<(u64, Vec<u8>)> {
    let start = sections.clone().map(|(_, address)| address).min().unwrap_or(0);
    let size = sections.clone().map(|(section, address)| address + section.size() - start).max().unwrap_or(0);
    if size > limit {
        return Err(format!("the {what} is past the limit of {} MiB", limit >> 20));
    }
    let mut bytes = vec![0; size as usize];
    for (section, address) in sections {
        bytes[(address - start) as usize..][..section.bytes.len()].copy_from_slice(&section.bytes);
    }
    Ok((start, bytes))
}

/// Returns the address of each place that names an undefined symbol. Such a place in data stays null, so that only a
/// launch that follows it fails.
fn relocate(program: &mut Program, object: &mut Object, placement: &Placement) -> Vec<(u64, Box<str>)> {
    let Object { sections, symbols, .. } = object;
    let mut values: HashMap<&str, u64> =
        symbols.iter().filter_map(|symbol| Some((&*symbol.name, placement.address_of(symbol)?))).collect();
    let in_lds = symbols.iter().filter_map(|symbol| {
        let Home::Lds { align } = symbol.home else { return None };
        Some(LdsSymbol { name: &symbol.name, bytes: symbol.bytes.try_into().ok()?, align: align.try_into().ok()? })
    });
    let named: HashSet<&str> = sections.iter().flat_map(|it| &it.relocations).map(|it| &*it.symbol).collect();
    let (addresses, placed) = lds::place(in_lds.collect(), |name| named.contains(name), program.target);
    drop(named);
    values.extend(addresses);
    let weak = symbols.iter().filter(|symbol| symbol.linkage == Linkage::Weak);
    values.extend(weak.filter_map(|symbol| Some((&*symbol.name, program.foreign(&symbol.name)?))));
    program.lds = placed;

    let (mut undefined, mut entries) = (Vec::new(), HashMap::new());
    for (section, &start) in sections.iter_mut().zip(&placement.addresses) {
        for relocation in std::mem::take(&mut section.relocations) {
            let value = match relocation.kind {
                RelocationKind::LoadAddress => Some(placement.base),
                _ => values.get(&*relocation.symbol).copied().or_else(|| program.foreign(&relocation.symbol)),
            };
            let Some(mut value) = value else {
                undefined.push((start + relocation.offset, relocation.symbol));
                continue;
            };
            if relocation.kind.uses_table() {
                value = *entries.entry(value).or_insert_with(|| {
                    program.labels.push(value);
                    GOT_ADDRESS + 8 * (program.labels.len() as u64 - 1)
                });
            }
            relocation.apply(&mut section.bytes, start, value);
        }
    }
    undefined
}

/// The symbols in code, in the order of their addresses.
fn functions<'o>(object: &'o Object, placement: &Placement) -> Vec<(&'o Symbol, u64)> {
    let is_in_code = |symbol: &&Symbol| {
        let is_named = !symbol.name.is_empty() && !symbol.name.starts_with('\0');
        is_named
            && matches!(symbol.home, Home::Section { index, .. } if object.sections[index].kind == SectionKind::Code)
    };
    let mut functions: Vec<_> =
        object.symbols.iter().filter(is_in_code).filter_map(|it| Some((it, placement.address_of(it)?))).collect();
    functions.sort_by_key(|&(symbol, address)| (address, symbol.bytes));
    functions
}

fn slots<'a>(start: u64, bytes: u64, ends: HashSet<u64>) -> Vec<Slot<'a>> {
    let mut slots = Vec::with_capacity(bytes as usize / 4 + ends.len() + 1);
    for offset in (0..=bytes).step_by(4) {
        let (slot, is_last) =
            (|spelling| Slot::new(Site::Offset(offset as u32), start + offset, spelling), offset + 4 > bytes);
        slots.extend((is_last || ends.contains(&(start + offset))).then(|| slot(Spelling::End)));
        slots.extend((!is_last).then(|| slot(Spelling::Bytes)));
    }
    slots
}

/// Finds each function's first instruction, and its descriptor, header or registers.
fn declare(program: &mut Program, object: &Object, functions: &[(&Symbol, u64)]) -> Fallible {
    let record = |symbol: &Symbol| {
        let Home::Section { index, offset } = symbol.home else { return None };
        let bytes = object.sections[index].bytes.get(usize::try_from(offset).ok()?..)?;
        Some(bytes[..bytes.len().min(HEADER_BYTES as usize)].to_vec())
    };
    for &(symbol, address) in functions {
        let is_kernel = symbol.kind == SymbolKind::KernelHeader;
        let first = address.wrapping_add(if is_kernel { HEADER_BYTES } else { 0 });
        let is_empty = symbol.kind != SymbolKind::Label && first == address.wrapping_add(symbol.bytes);
        let Some(entry) = (if is_empty { program.flow_to(first) } else { program.jump_to(first) }) else { continue };
        program.entries.insert(symbol.name.to_string().into(), entry);
        if symbol.kind != SymbolKind::Label && address.is_multiple_of(ENTRY_ALIGN) && !is_callable(program, entry) {
            program.entry_points.insert(symbol.name.to_string().into());
        }
    }
    assign_registers(program, object, functions);
    for symbol in &object.symbols {
        let (name, origin) = match symbol.name.strip_suffix(".kd") {
            _ if symbol.kind == SymbolKind::KernelHeader => (&*symbol.name, Origin::Mesa),
            Some(kernel) => (kernel, Origin::Hsa),
            None => continue,
        };
        program.headers.extend(record(symbol).map(|bytes| (name.to_owned().into(), Header::Record(origin, bytes))));
    }
    for (_, contents) in object.sections.iter().flat_map(|it| it.notes()).filter(|note| note.0 == METADATA_NOTE) {
        let document = metadata::unpack(contents)?;
        program.metadata.extend(metadata::kernels(&document)?);
        program.stages.extend(metadata::stages(&document));
    }
    Ok(())
}

/// A callable function begins by waiting for everything, which an entry point has no reason to do.
fn is_callable(program: &Program, entry: usize) -> bool {
    let first = program.fetch(entry, program.target).map(|fetched| &fetched.instruction);
    first.is_ok_and(|first| first.opcode == Opcode::S_WAITCNT && first.immediate(Field::Value) == 0)
}

/// `.AMDGPU.config` lists registers for one function after another, and names none. llc lists them for every function,
/// and wavesel for entry points.
fn assign_registers(program: &mut Program, object: &Object, functions: &[(&Symbol, u64)]) {
    let Some(config) = object.sections.iter().find(|section| &*section.name == ".AMDGPU.config") else { return };
    let dwords: Vec<_> = config.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let pairs: Vec<_> = dwords.as_chunks().0.iter().map(|&[register, value]| (Register(register), value)).collect();
    let lists: Vec<_> = pairs.split_inclusive(|pair| pair.0 == Register::SPILLED_VGPRS).collect();
    let mut owners: Vec<_> = functions.iter().filter(|function| function.0.kind != SymbolKind::Label).collect();
    // An alias has no registers of its own.
    owners.dedup_by_key(|(symbol, address)| (*address, symbol.bytes));
    if owners.len() != lists.len() {
        owners.retain(|(symbol, _)| program.entry_points.contains(&*symbol.name));
    }
    for ((symbol, _), list) in owners.into_iter().zip(lists) {
        program.headers.insert(symbol.name.to_string().into(), Header::Values(list.to_vec()));
    }
}
