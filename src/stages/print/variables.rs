//! Which variables a file holds, in which sections, and under which symbols.

use hashbrown::HashSet;

use super::{File, Summary};
use crate::forms::ir::{self, AddressSpace, Global, Initializer, Module, SymbolId};
use crate::forms::machine_code::object::SectionKind;
use crate::target::{Interface, Linkage, Visibility};

/// The symbol that keeps the driver from placing variables where the code has put its own.
const RESERVED_LDS: &str = "__wavesel_static_lds";

/// What a function that leaves LDS variables to the driver tells it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DriverLds {
    /// The symbols that the code names, in LDS or not.
    symbols: Vec<Box<str>>,
    /// So many bytes from address 0 hold the function's other variables.
    reserved: u32,
}

impl DriverLds {
    pub fn of(interface: &Interface) -> Self {
        if !interface.has_driver_lds {
            return Self::default();
        }
        Self { symbols: interface.symbols.iter().map(|it| it.name.clone()).collect(), reserved: interface.lds_bytes }
    }
}

/// A global symbol to which the driver's linker gives an address in LDS.
pub struct LdsSymbol<'a> {
    pub name: &'a str,
    pub bytes: u64,
    pub align: u64,
}

pub fn lds_symbols<'a>(file: &File<'a>, summaries: &[&mut Summary]) -> Vec<LdsSymbol<'a>> {
    let (module, target, functions) = (file.module, file.target, summaries.iter().map(|summary| &summary.driver_lds));
    if !target.os.places_lds() {
        return Vec::new();
    }
    let named: HashSet<&str> = functions.clone().flat_map(|it| &it.symbols).map(|name| &**name).collect();
    let reserved = functions.map(|it| it.reserved).max().filter(|&bytes| bytes > 0);
    // Only address 0 is aligned to the size of all LDS.
    let align = target.generation().lds_bytes.into();
    let reserved = reserved.map(|bytes| LdsSymbol { name: RESERVED_LDS, bytes: bytes.into(), align });
    // A driver may size LDS by a symbol that the code never names. A kernel has placed those with a size itself.
    let has_shaders = module.functions.iter().any(|function| function.convention.is_shader());
    let is_wanted = |it: &&Global| it.is_lds_symbol() && (has_shaders || named.contains(&*it.symbol.name));
    let variables = module.globals.iter().filter(is_wanted).map(|global| LdsSymbol {
        name: &global.symbol.name,
        bytes: module.types.size(global.ty),
        align: global.align.bytes(),
    });
    reserved.into_iter().chain(variables).collect()
}

/// The variables that the file holds. Those in LDS are only offsets.
pub fn stored(module: &Module) -> impl Iterator<Item = &Global> {
    module.globals.iter().filter(|global| {
        global.initializer != Initializer::External
            && global.symbol.linkage != ir::Linkage::AvailableExternally
            && !matches!(global.space, AddressSpace::LOCAL | AddressSpace::REGION)
    })
}

/// The variables that are defined elsewhere, and of which the file says more than their names.
pub fn declarations(module: &Module) -> impl Iterator<Item = &ir::Symbol> {
    let external =
        module.globals.iter().filter(|it| it.initializer == Initializer::External && it.space != AddressSpace::LOCAL);
    let symbols = external.map(|global| &global.symbol);
    symbols.filter(|symbol| symbol.linkage == ir::Linkage::ExternWeak || symbol.visibility != ir::Visibility::Default)
}

pub fn linkage(symbol: &ir::Symbol) -> Linkage {
    match symbol.linkage {
        _ if symbol.is_local() => Linkage::Internal,
        ir::Linkage::External | ir::Linkage::Appending => Linkage::External,
        _ => Linkage::Weak,
    }
}

pub fn visibility(symbol: &ir::Symbol) -> Visibility {
    match symbol.visibility {
        ir::Visibility::Default => Visibility::Default,
        ir::Visibility::Hidden => Visibility::Hidden,
        ir::Visibility::Protected => Visibility::Protected,
    }
}

pub fn section_of(global: &Global) -> (&str, SectionKind) {
    let (has_data, has_addresses) = match &global.initializer {
        Initializer::Data { addresses, .. } => (true, !addresses.is_empty()),
        _ => (false, false),
    };
    // The loader writes addresses, even into a constant.
    let kind = if global.constant && !has_addresses { SectionKind::ReadOnly } else { SectionKind::Writable };
    match &global.symbol.section {
        // An assembler knows these by their names.
        Some(section) if is_within(section, ".bss") && !has_data => (section, SectionKind::Zeroed),
        Some(section) if is_within(section, ".data") => (section, SectionKind::Writable),
        Some(section) => (section, kind),
        None if global.constant => (if has_addresses { ".data.rel.ro" } else { ".rodata" }, kind),
        None if has_data => (".data", kind),
        None => (".bss", SectionKind::Zeroed),
    }
}

/// Whether the name is `family`, or that with a further part after a dot.
pub fn is_within(section: &str, family: &str) -> bool {
    section.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// What an initializer or an alias points at.
pub enum Address<'a> {
    Symbol(&'a str),
    /// A variable that an earlier link step has placed in LDS.
    Fixed(u64),
}

impl<'a> Address<'a> {
    pub fn of(module: &'a Module, symbol: SymbolId) -> Self {
        let fixed = match symbol {
            SymbolId::Global(id) if module[id].space == AddressSpace::LOCAL => module[id].fixed_address(),
            _ => None,
        };
        fixed.map_or(Self::Symbol(&module.symbol(symbol).name), Self::Fixed)
    }
}
