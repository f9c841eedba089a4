//! Mistakes in an instruction's record that would otherwise show only as wrong code.

use tablegen_lite::{Diagnostic, Record};

use super::{has_bit, linked, type_of};

pub fn instruction(instruction: Record) {
    let fail = |message: String| instruction.error(Diagnostic::new(instruction.span(), message));
    let (name, sources) = (instruction.name(), instruction.list("Sources"));

    let tied = instruction.string("Tied");
    if !tied.is_empty() && !sources.iter().any(|source| source.string("Name") == tied) {
        fail(format!("`{name}` ties `{tied}`, which is not one of its sources"));
    }

    let commuted = linked(instruction, "Commuted");
    if let Some(other) = commuted.or(has_bit(instruction, "Commutative").then_some(instruction)) {
        let mut swapped = widths(other);
        if swapped.len() >= 2 {
            swapped.swap(0, 1);
        }
        if swapped.len() < 2 || swapped != widths(instruction) {
            fail(format!("with two sources swapped, the operands of `{name}` do not fit `{}`", other.name()));
        }
    }

    if let Some(other) = linked(instruction, "Opposite").filter(|&other| linked(other, "Opposite") != Some(instruction))
    {
        fail(format!("the opposite of `{name}` is `{}`, but not the other way round", other.name()));
    }

    if let Some(other) = linked(instruction, "InPlace")
        && !sources.iter().any(|source| source.string("Name") == other.string("Tied"))
    {
        fail(format!("`{}` ties no source of `{name}`, so it is not its form in place", other.name()));
    }

    for twin in instruction.list("Twins") {
        let mut expected = widths(instruction);
        if has_bit(twin, "Reversed") {
            expected.reverse();
        }
        if !widths(twin).starts_with(&expected) {
            fail(format!("the sources of `{name}` do not fit its twin `{}`", twin.name()));
        }
    }
}

/// The dwords of each source.
fn widths(instruction: Record) -> Vec<i64> {
    let types = instruction.list("Sources").into_iter().filter_map(type_of);
    types.map(|ty| (ty.int("Bits") * ty.int("Lanes") + 31) / 32).collect()
}
