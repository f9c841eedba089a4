//! Decides how a shared object meets each relocation: now, or when it is loaded.

use hashbrown::HashMap;

use super::{Home, Object, Relocation, RelocationKind, Section, SectionKind, Symbol};
use crate::forms::machine_code::Fallible;
use crate::target::{Linkage, Visibility};

pub const TABLE_ENTRY_BYTES: u64 = 8;

impl Symbol {
    /// Whether the loader sees it.
    pub(super) fn is_exported(&self) -> bool {
        self.linkage != Linkage::Internal && self.visibility != Visibility::Hidden
    }

    /// Whether the loader may bind it to another object's definition.
    pub(super) fn is_preemptible(&self) -> bool {
        self.is_exported() && self.visibility == Visibility::Default
    }
}

/// A relocation, with its section and its symbol by their places in the object.
pub struct Use {
    pub section: usize,
    pub symbol: usize,
    pub relocation: Relocation,
}

#[derive(Default)]
pub struct Links {
    /// The distances within the object. Each of those to the global offset table has its entry's offset there.
    pub fixed: Vec<(Use, Option<u64>)>,
    /// The addresses, which the loader writes.
    pub dynamic: Vec<Use>,
    /// The section of the global offset table, if there is one.
    pub table: Option<usize>,
}

impl Links {
    /// Takes the relocations out of the object, and adds the global offset table to its sections.
    pub fn of(object: &mut Object) -> Fallible<Self> {
        let numbers: HashMap<&str, usize> = object.symbols.iter().enumerate().map(|(at, it)| (&*it.name, at)).collect();
        let (mut links, mut through_table) = (Self::default(), Vec::new());
        for (index, section) in object.sections.iter_mut().enumerate() {
            for relocation in std::mem::take(&mut section.relocations) {
                let found = Use { section: index, symbol: numbers[&*relocation.symbol], relocation };
                let (kind, symbol) = (found.relocation.kind, &object.symbols[found.symbol]);
                let is_placed = matches!(symbol.home, Home::Section { .. });
                match kind {
                    _ if matches!(symbol.home, Home::Lds { .. } | Home::Absolute(_)) => return Err(refusal(symbol)),
                    _ if !is_placed && !symbol.is_preemptible() => return Err(undefined(symbol)),
                    _ if is_placed && !section.is_loaded() => links.fixed.push((found, None)),
                    _ if kind.uses_table() => through_table.push(found),
                    _ if kind.is_relative() && !is_placed => return Err(undefined(symbol)),
                    _ if kind.is_relative() && !symbol.is_preemptible() => links.fixed.push((found, None)),
                    RelocationKind::Absolute64 if section.kind == SectionKind::Writable => links.dynamic.push(found),
                    _ => return Err(refusal(symbol)),
                }
            }
        }
        if !through_table.is_empty() {
            let table = links.fill_table(through_table, object.sections.len());
            object.sections.push(table);
        }
        Ok(links)
    }

    /// The entries are in the order of the symbols.
    fn fill_table(&mut self, uses: Vec<Use>, section: usize) -> Section {
        let mut symbols: Vec<_> = uses.iter().map(|it| it.symbol).collect();
        symbols.sort_unstable();
        symbols.dedup();
        let offset_of = |symbol| TABLE_ENTRY_BYTES * symbols.partition_point(|&other| other < symbol) as u64;
        for &symbol in &symbols {
            let relocation = Relocation {
                offset: offset_of(symbol),
                kind: RelocationKind::Absolute64,
                symbol: "".into(),
                addend: 0,
            };
            self.dynamic.push(Use { section, symbol, relocation });
        }
        self.fixed
            .extend(uses.into_iter().map(|found| (Some(offset_of(found.symbol)), found)).map(|(at, it)| (it, at)));
        self.table = Some(section);
        let bytes = vec![0; TABLE_ENTRY_BYTES as usize * symbols.len()];
        Section { align: TABLE_ENTRY_BYTES, bytes, ..Section::new(".got", SectionKind::Writable) }
    }
}

fn undefined(symbol: &Symbol) -> String {
    format!("`{}` is hidden or protected, so the module itself has to define it", symbol.name)
}

fn refusal(symbol: &Symbol) -> String {
    format!("`{}` is used in a way that only a driver's or a linker's own relocation can meet", symbol.name)
}
