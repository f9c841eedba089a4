//! Prints global variables, aliases, and the variables that the driver places in LDS.

use super::print_linkage;
use crate::forms::ir::{self, Global, Initializer, Module};
use crate::forms::machine_code::object::SectionKind;
use crate::forms::machine_code::print::text::{Hex, Name, Quoted, Reference, put};
use crate::stages::print::variables::{self, Address, linkage, visibility};
use crate::stages::print::{File, Summary};

/// The longest run of data on one line, in bytes.
const LINE_BYTES: usize = 32;

pub fn print(file: &File, summaries: &[&mut Summary], text: &mut String) {
    let module = file.module;
    variables::stored(module).for_each(|global| print_variable(module, global, text));
    for alias in &module.aliases {
        let name = Name(&alias.symbol.name);
        print_linkage(name, linkage(&alias.symbol), visibility(&alias.symbol), text);
        put!(text, "\t.set ", name, ", ");
        print_address(Address::of(module, alias.target), alias.offset, text);
    }
    for symbol in variables::declarations(module) {
        print_linkage(Name(&symbol.name), linkage(symbol), visibility(symbol), text);
    }
    for symbol in variables::lds_symbols(file, summaries) {
        let name = Name(symbol.name);
        put!(text, "\t.globl\t", name, "\n\t.amdgpu_lds ", name, ", ", symbol.bytes, ", ", symbol.align, '\n');
    }
}

fn print_variable(module: &Module, global: &Global, text: &mut String) {
    let (symbol, bytes) = (&global.symbol, module.types.size(global.ty));
    let (name, (section, kind)) = (Name(&symbol.name), variables::section_of(global));
    put!(text, "\t.section\t");
    if symbol.section.is_some() {
        put!(text, Quoted(section))
    } else {
        put!(text, section)
    }
    put!(
        text,
        match kind {
            SectionKind::ReadOnly => ",\"a\",@progbits\n",
            SectionKind::Zeroed => ",\"aw\",@nobits\n",
            _ => ",\"aw\",@progbits\n",
        }
    );
    print_linkage(name, linkage(symbol), visibility(symbol), text);
    put!(text, "\t.p2align\t", global.align.bytes().ilog2(), ", 0x0\n\t.type\t", name, ",@object\n", name, ":\n");
    match &global.initializer {
        Initializer::Data { bytes, addresses } => print_data(module, bytes, addresses, text),
        _ => put!(text, "\t.zero\t", bytes, '\n'),
    }
    put!(text, "\t.size\t", name, ", ", bytes, '\n');
}

fn print_data(module: &Module, bytes: &[u8], addresses: &[ir::Address], text: &mut String) {
    let mut done = 0;
    for address in addresses {
        print_bytes(&bytes[done..address.offset as usize], text);
        put!(text, if address.size == 8 { "\t.quad\t" } else { "\t.long\t" });
        print_address(Address::of(module, address.symbol), address.addend, text);
        done = address.offset as usize + usize::from(address.size);
    }
    print_bytes(&bytes[done..], text);
}

fn print_address(target: Address, addend: i64, text: &mut String) {
    match target {
        Address::Fixed(address) => put!(text, address),
        Address::Symbol(name) => put!(text, Reference(name)),
    }
    if addend != 0 {
        put!(text, if addend > 0 { "+" } else { "" }, addend);
    }
    put!(text, '\n');
}

pub fn print_bytes(bytes: &[u8], text: &mut String) {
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
