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
    let rows: Vec<_> = rows.into_iter().collect();
    let text = format!(
        "static {name}: [{element}; {}] = [\n{}];\n",
        rows.len(),
        rows.iter().flat_map(|row| [row, ",\n"]).collect::<String>()
    );
    ["Type", "Arguments"].iter().fold(text, |text, ty| name_values(&text, ty, &format!("{name}_{}", &ty[..1])))
}

/// Makes a constant of each distinct `ty::new(...)`, so that rustc evaluates it once and not in every row.
fn name_values(text: &str, ty: &str, prefix: &str) -> String {
    let (call, mut distinct) = (format!("{ty}::new("), Vec::new());
    let mut pieces = text.split(&call);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for (arguments, rest) in pieces.filter_map(|piece| piece.split_once(')')) {
        let index = distinct.iter().take_while(|&&known| known != arguments).count();
        distinct.extend((index == distinct.len()).then_some(arguments));
        result += &format!("{prefix}{index}{rest}");
    }
    let constants = distinct
        .iter()
        .enumerate()
        .map(|(index, arguments)| format!("const {prefix}{index}: {ty} = {call}{arguments});\n"));
    result + &constants.collect::<String>()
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
        "#[allow(clippy::enum_variant_names, reason = \"the records give the names\")]\n\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\npub enum {name} {{\n{variants}}}\n\
         impl {name} {{\n    pub const ALL: &[Self] = &[{all}];\n}}\n"
    )
}
