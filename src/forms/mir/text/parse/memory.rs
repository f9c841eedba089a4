//! Reads a memory operand, such as `(volatile load (s32) from %ir.p, align 1, addrspace 8)`.

use super::cursor::Cursor;
use super::names;
use crate::diagnostic::Result;
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Ordering, Scope};

pub fn memory_operand(line: &mut Cursor) -> Result<MemoryAccess> {
    let mut access = MemoryAccess::new(AddressSpace::Flat, 1);
    line.expect("(")?;
    while !line.eat("(") {
        property(line, &mut access)?;
    }
    let mut align = size(line)?.next_power_of_two();
    // What the address points into is of no use here.
    line.take_while(|it| it != ',' && it != ')');
    while line.eat(",") {
        let place = *line;
        match line.word() {
            "align" => align = line.integer::<u32>()?.into(),
            "addrspace" => {
                let number = line.integer()?;
                access.flags.set(AccessFlags::GDS, number == 2);
                let space = if number == 2 { Some(AddressSpace::Local) } else { AddressSpace::from_number(number) };
                access.space = space.ok_or_else(|| place.error("the address space is not supported"))?;
            }
            _ => drop(line.take_while(|it| it != ',' && it != ')')),
        }
        if !align.is_power_of_two() {
            return Err(place.error("an alignment is a power of two"));
        }
    }
    line.expect(")")?;
    Ok(MemoryAccess { align_log2: MemoryAccess::new(access.space, align).align_log2, ..access })
}

fn property(line: &mut Cursor, access: &mut MemoryAccess) -> Result<()> {
    if let Some((flag, _)) = names::ACCESS_FLAGS.into_iter().find(|(_, word)| line.eat(word)) {
        access.flags = AccessFlags::union(access.flags, flag);
    } else if let Some(entry) = line.word_as(|word| names::ORDERINGS.iter().find(|entry| entry.1 == word)) {
        // A second ordering is that of a failed exchange, and is never the stronger.
        access.ordering = if access.ordering == Ordering::NotAtomic { entry.0 } else { access.ordering };
    } else if line.eat("syncscope(") {
        access.scope = scope(line)?;
        line.expect(")")?;
    } else if !["dereferenceable", "load", "store"].iter().any(|word| line.eat_word(word)) {
        return Err(line.error("expected a memory operand such as `(load (s32), addrspace 1)`"));
    }
    Ok(())
}

fn scope(line: &mut Cursor) -> Result<Scope> {
    let (place, name) = (*line, line.string()?);
    let found = names::SCOPES.iter().find(|entry| entry.1 == name.trim_end_matches("one-as").trim_end_matches('-'));
    found.map(|entry| entry.0).ok_or_else(|| place.error(format!("the scope `{name}` is not supported")))
}

/// The bytes of `s32)`, `p1)` or `<2 x s32>)`.
fn size(line: &mut Cursor) -> Result<u64> {
    let lanes =
        if line.eat("<") { line.integer::<u16>().and_then(|lanes| line.expect("x").map(|()| lanes))? } else { 1 };
    let bits = if line.eat("p") {
        if matches!(line.integer::<u32>()?, 3 | 5 | 6) { 32 } else { 64 }
    } else {
        line.expect("s").and_then(|()| line.integer::<u16>())?
    };
    line.eat(">");
    line.expect(")")?;
    Ok((u64::from(lanes) * u64::from(bits)).div_ceil(8))
}
