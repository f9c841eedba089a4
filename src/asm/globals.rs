//! Global variables, with their initializers and the addresses within them.

use hashbrown::HashSet;

use super::linkage_directives;
use super::text::{Hex, Name, Quoted, Reference, put};
use crate::ir::{self, AddressSpace, Global, Initializer, Module, SymbolId};
use crate::target::{Interface, Linkage, Target, Visibility};

/// The longest run of data on one line, in bytes.
const LINE_BYTES: usize = 32;

pub fn print(module: &Module, text: &mut String) {
    for global in module.globals.iter().filter(|global| has_storage(global)) {
        let symbol = &global.symbol;
        let name = Name(&symbol.name);
        let bytes = module.types.size(global.ty);
        print_section(global, text);
        linkage_directives(name, linkage(symbol), visibility(symbol), text);
        put!(text, "\t.p2align\t", global.align.bytes().ilog2(), ", 0x0\n\t.type\t", name, ",@object\n", name, ":\n");
        match &global.initializer {
            Initializer::Data { bytes, addresses } => print_data(module, bytes, addresses, text),
            _ => put!(text, "\t.zero\t", bytes, '\n'),
        }
        put!(text, "\t.size\t", name, ", ", bytes, '\n');
    }
    for alias in &module.aliases {
        let name = Name(&alias.symbol.name);
        linkage_directives(name, linkage(&alias.symbol), visibility(&alias.symbol), text);
        put!(text, "\t.set ", name, ", ");
        print_address(module, alias.target, alias.offset, text);
    }
    for symbol in module.globals.iter().map(|global| &global.symbol) {
        if symbol.linkage == ir::Linkage::ExternWeak {
            put!(text, "\t.weak\t", Name(&symbol.name), '\n');
        }
    }
}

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

pub fn lds_symbols<'a, 'f>(
    module: &'a Module,
    target: Target,
    functions: impl Iterator<Item = &'f DriverLds> + Clone,
) -> Vec<LdsSymbol<'a>> {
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

pub fn print_lds(symbols: &[LdsSymbol], text: &mut String) {
    for symbol in symbols {
        let name = Name(symbol.name);
        put!(text, "\t.globl\t", name, "\n\t.amdgpu_lds ", name, ", ", symbol.bytes, ", ", symbol.align, '\n');
    }
}

/// LDS variables are only offsets.
fn has_storage(global: &Global) -> bool {
    global.initializer != Initializer::External
        && global.symbol.linkage != ir::Linkage::AvailableExternally
        && !matches!(global.space, AddressSpace::LOCAL | AddressSpace::REGION)
}

fn linkage(symbol: &ir::Symbol) -> Linkage {
    match symbol.linkage {
        _ if symbol.is_local() => Linkage::Internal,
        ir::Linkage::External | ir::Linkage::Appending => Linkage::External,
        _ => Linkage::Weak,
    }
}

fn visibility(symbol: &ir::Symbol) -> Visibility {
    match symbol.visibility {
        ir::Visibility::Default => Visibility::Default,
        ir::Visibility::Hidden => Visibility::Hidden,
        ir::Visibility::Protected => Visibility::Protected,
    }
}

fn print_section(global: &Global, text: &mut String) {
    let (has_data, has_addresses) = match &global.initializer {
        Initializer::Data { addresses, .. } => (true, !addresses.is_empty()),
        _ => (false, false),
    };
    // The loader writes addresses, even into a constant.
    let flags = if global.constant && !has_addresses { ",\"a\",@progbits\n" } else { ",\"aw\",@progbits\n" };
    put!(text, "\t.section\t");
    match &global.symbol.section {
        Some(section) => put!(text, Quoted(section), flags),
        None if global.constant => put!(text, if has_addresses { ".data.rel.ro" } else { ".rodata" }, flags),
        None if has_data => put!(text, ".data", flags),
        None => put!(text, ".bss,\"aw\",@nobits\n"),
    }
}

fn print_data(module: &Module, bytes: &[u8], addresses: &[ir::Address], text: &mut String) {
    let mut done = 0;
    for address in addresses {
        print_bytes(&bytes[done..address.offset as usize], text);
        put!(text, if address.size == 8 { "\t.quad\t" } else { "\t.long\t" });
        print_address(module, address.symbol, address.addend, text);
        done = address.offset as usize + usize::from(address.size);
    }
    print_bytes(&bytes[done..], text);
}

fn print_address(module: &Module, symbol: SymbolId, addend: i64, text: &mut String) {
    let fixed = match symbol {
        SymbolId::Global(id) if module[id].space == AddressSpace::LOCAL => module[id].fixed_address(),
        _ => None,
    };
    match fixed {
        Some(address) => put!(text, address),
        None => put!(text, Reference(&module.symbol(symbol).name)),
    }
    if addend != 0 {
        put!(text, if addend > 0 { "+" } else { "" }, addend);
    }
    put!(text, '\n');
}

fn print_bytes(bytes: &[u8], text: &mut String) {
    let (words, rest) = bytes.as_chunks::<4>();
    for line in words.chunks(LINE_BYTES / 4) {
        for (index, &word) in line.iter().enumerate() {
            put!(text, if index == 0 { "\t.long\t" } else { ", " }, Hex(u32::from_le_bytes(word).into()));
        }
        put!(text, '\n');
    }
    for &byte in rest {
        put!(text, "\t.byte\t", byte, '\n');
    }
}
