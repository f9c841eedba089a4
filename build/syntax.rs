//! Spells values as Rust.

use tablegen_lite::Record;
use tablegen_lite::rules::ValueType;

/// `load_u8` becomes `LoadU8`.
pub fn camel_case(name: &str) -> String {
    name.split('_').filter(|word| !word.is_empty()).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

pub fn value_type(ty: ValueType) -> String {
    format!("Type::new(Kind::{:?}, {}, {})", ty.kind, ty.bits, ty.lanes)
}

/// A static array.
pub fn table(name: &str, element: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: Vec<_> = rows.into_iter().map(|row| format!("    {row},\n")).collect();
    format!("static {name}: [{element}; {}] = [\n{}];\n", rows.len(), rows.concat())
}

/// An enum with a variant for each record, and `ALL` to list them.
pub fn enumeration(name: &str, records: &[Record]) -> String {
    let variant = |record: &Record| camel_case(record.name());
    let variants = records.iter().map(|record| match record.documentation() {
        text if text.is_empty() => format!("    {},\n", variant(record)),
        text => format!("    /// {}\n    {},\n", text.replace('[', "\\["), variant(record)),
    });
    let variants: String = variants.collect();
    let all: String = records.iter().map(|record| format!("Self::{}, ", variant(record))).collect();
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\npub enum {name} {{\n{variants}}}\n\
         impl {name} {{\n    pub const ALL: &[Self] = &[{all}];\n}}\n"
    )
}
