//! Passes the first variables through one phi of a nested aggregate, in place of a phi for each.

use std::fmt::Write;

use super::{TypedOperand, spell};

/// Where each variable stands in `{ A, [1 x { B, C }], D }`.
const PATHS: [&str; 4] = ["0", "1, 0, 0", "1, 0, 1", "2"];
pub const MOST_FIELDS: usize = PATHS.len();

/// A field without a variable is an `i8` that stays poison.
fn type_of(fields: &[TypedOperand]) -> String {
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| fields.get(index).map_or("i8".to_owned(), |field| spell(field.ty)));
    format!("{{ {a}, [1 x {{ {b}, {c} }}], {d} }}")
}

/// The code of a block, with the aggregate put together before its terminator.
pub fn with_packing(code: &str, block: usize, fields: &[TypedOperand]) -> String {
    let (body, terminator) = code.split_at(code.trim_end().rfind('\n').map_or(0, |end| end + 1));
    let (mut text, mut whole) = (body.to_owned(), "poison".to_owned());
    for (index, (field, path)) in fields.iter().zip(PATHS).enumerate() {
        let next = format!("%packed.{block}.{}", index + 1);
        writeln!(text, "  {next} = insertvalue {} {whole}, {field}, {path}", type_of(fields)).ok();
        whole = next;
    }
    text + terminator
}

/// The last phi of a block, and the instructions that give `fields` their values from it.
pub fn unpacking(block: usize, predecessors: &[usize], fields: &[TypedOperand]) -> String {
    let (ty, count) = (type_of(fields), fields.len());
    let ways: Vec<_> = predecessors.iter().map(|from| format!("[ %packed.{from}.{count}, %b{from} ]")).collect();
    let mut text = format!("  %whole.{block} = phi {ty} {}\n", ways.join(", "));
    for (field, path) in fields.iter().zip(PATHS) {
        writeln!(text, "  {} = extractvalue {ty} %whole.{block}, {path}", field.name).ok();
    }
    text
}
