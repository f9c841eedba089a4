//! What assembly and MIR call an instruction on each GPU. In each list the first name that applies is the one.

use std::collections::HashMap;

use tablegen_lite::{Record, Records};

use super::{all_operands, has_bit, type_of};

/// A name that holds on the GPUs with a feature.
pub struct Name {
    pub feature: String,
    pub text: String,
    pub op_sel: bool,
    pub is_renaming: bool,
}

fn listed(instruction: Record, field: &str) -> Vec<Name> {
    let name = |record: Record| Name {
        feature: record.record("Feature").map_or("", Record::name).into(),
        text: record.string("Text").into(),
        op_sel: has_bit(record, "OpSel"),
        is_renaming: false,
    };
    instruction.list(field).into_iter().map(name).collect()
}

/// The feature, and all that it implies.
pub fn implied(feature: Record<'_>) -> Vec<Record<'_>> {
    feature.list("Implies").into_iter().flat_map(implied).chain([feature]).collect()
}

/// The new mnemonics that come with one feature, by the old ones.
struct Renaming<'a> {
    feature: &'a str,
    implied: Vec<&'a str>,
    mnemonics: HashMap<&'a str, &'a str>,
}

/// The oldest renaming first.
pub struct Renames<'a>(Vec<Renaming<'a>>);

impl<'a> Renames<'a> {
    pub fn new(encodings: &'a Records) -> Self {
        let mut all = Vec::<Renaming>::new();
        for record in encodings.of_class("Renames") {
            let Some(feature) = record.record("Feature") else { continue };
            if all.last().is_none_or(|last| last.feature != feature.name()) {
                let implied = implied(feature).into_iter().map(Record::name).collect();
                all.push(Renaming { feature: feature.name(), implied, mnemonics: HashMap::new() });
            }
            let pairs = record.field("Pairs").elements().filter_map(|pair| {
                let mut mnemonics = pair.elements().map(|mnemonic| mnemonic.string());
                mnemonics.next().zip(mnemonics.next())
            });
            all.last_mut().expect("it was just added").mnemonics.extend(pairs);
        }
        Self(all)
    }

    pub fn spellings(&self, instruction: Record) -> Vec<Name> {
        let mut names = listed(instruction, "Spellings");
        for Renaming { feature, implied, mnemonics } in &self.0 {
            let before = names.iter().find(|name| implied.contains(&name.feature.as_str()));
            let before = before.map_or(instruction.string("Mnemonic"), |name| &name.text);
            let (stem, suffix) = before.strip_suffix("_dpp").map_or((before, ""), |stem| (stem, "_dpp"));
            if let Some(text) = mnemonics.get(stem).map(|new| format!("{new}{suffix}")) {
                names.insert(0, Name { feature: (*feature).into(), text, op_sel: false, is_renaming: true });
            }
        }
        names
    }
}

/// Where halves have names, LLVM has two opcodes for each instruction on them. `_fake16` takes whole registers.
pub fn in_mir(instruction: Record) -> Vec<Name> {
    let mut names = listed(instruction, "MirNames");
    let is_half = |ty: Record| ty.int("Bits") * ty.int("Lanes") == 16;
    let is_vector_alu = ["Vop1", "Vop2", "Vopc", "Vop3"].contains(&instruction.string("Format"));
    let is_named = names.first().is_some_and(|name| ["Gfx11Plus", "Gfx12Plus"].contains(&name.feature.as_str()));
    if is_vector_alu && !is_named && all_operands(instruction).filter_map(type_of).any(is_half) {
        let (before, op_sel) = names.first().map_or((instruction.name(), false), |name| (&name.text, name.op_sel));
        let text = format!("{}_fake16", before.trim_end_matches("_opsel"));
        names.insert(0, Name { feature: "NamedHalves".into(), text, op_sel, is_renaming: false });
    }
    names
}
