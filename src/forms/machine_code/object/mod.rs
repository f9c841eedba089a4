//! An object file as sections, symbols and relocations, and its way to and from ELF.

mod elf;
mod identity;
mod link;
mod read;
mod relocatable;
mod relocation;
mod shared;

pub use identity::Identity;
pub use relocation::{Relocation, RelocationKind};

use crate::target::{Linkage, Visibility};

// The kinds of notes: the target id, PAL's older list of registers, and MessagePack.
pub const ISA_NAME_NOTE: u32 = 11;
pub const PAL_REGISTERS_NOTE: u32 = 12;
pub const METADATA_NOTE: u32 = 32;

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub identity: Identity,
    pub sections: Vec<Section>,
    /// Those that are defined, and the undefined ones that are weak. A relocation may name others.
    pub symbols: Vec<Symbol>,
}

/// In the order in which a shared object holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionKind {
    Notes,
    ReadOnly,
    Code,
    Writable,
    /// Writable, and not stored in the file.
    Zeroed,
    /// For tools and drivers, and never in the GPU's memory.
    Unloaded,
    UnloadedNotes,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub name: Box<str>,
    pub kind: SectionKind,
    pub align: u64,
    pub bytes: Vec<u8>,
    /// The size of a [`SectionKind::Zeroed`] section, which has no bytes.
    pub zeros: u64,
    pub relocations: Vec<Relocation>,
    /// Where it lies in a shared object that has been read. The code there relies on the distances.
    pub address: Option<u64>,
}

impl Section {
    pub fn new(name: &str, kind: SectionKind) -> Self {
        Self { name: name.into(), kind, align: 1, bytes: Vec::new(), zeros: 0, relocations: Vec::new(), address: None }
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64 + self.zeros
    }

    pub fn is_loaded(&self) -> bool {
        self.kind < SectionKind::Unloaded
    }

    /// Appends an ELF note.
    pub fn add_note(&mut self, owner: &str, kind: u32, contents: &[u8]) {
        let header = [owner.len() as u32 + 1, contents.len() as u32, kind];
        self.bytes.extend(header.into_iter().flat_map(u32::to_le_bytes).chain(owner.bytes()).chain([0]));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.bytes.extend_from_slice(contents);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.align = 4;
    }
}

/// Where a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Undefined,
    /// By its place in [`Object::sections`].
    Section {
        index: usize,
        offset: u64,
    },
    /// Somewhere in LDS, as the driver chooses.
    Lds {
        align: u64,
    },
    Absolute(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Label,
    Variable,
    Function,
    /// The header of a kernel for Mesa, which the code follows.
    KernelHeader,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: Box<str>,
    pub home: Home,
    pub bytes: u64,
    pub kind: SymbolKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
}

impl Symbol {
    /// A local one, with no size.
    pub fn label(name: &str, home: Home) -> Self {
        let (kind, linkage, visibility) = (SymbolKind::Label, Linkage::Internal, Visibility::Default);
        Self { name: name.into(), home, bytes: 0, kind, linkage, visibility }
    }
}

impl Object {
    /// Adds a symbol for each name that only relocations have.
    fn with_undefined_symbols(mut self) -> Self {
        let mut known: hashbrown::HashSet<&str> = self.symbols.iter().map(|symbol| &*symbol.name).collect();
        let named = self.sections.iter().flat_map(|section| &section.relocations).map(|it| &*it.symbol);
        let undefined = |name| Symbol { linkage: Linkage::External, ..Symbol::label(name, Home::Undefined) };
        let added: Vec<_> = named.filter(|name| known.insert(name)).map(undefined).collect();
        drop(known);
        self.symbols.extend(added);
        self
    }
}
