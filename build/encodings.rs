//! Joins each instruction's record with its number and its layouts in every instruction set.

use std::collections::HashMap;

use tablegen_lite::{Diagnostic, Record, Records};

use crate::instructions::names::{Renames, implied};
use crate::instructions::{Pool, all_operands, has_bit, type_of};
use crate::syntax::{camel_case, table};

/// In the order of `Form`.
const FORMS: [&str; 9] = ["Short", "Long", "Sdwa", "Dpp", "Dpp8", "LongDpp", "LongDpp8", "FirstOfPair", "SecondOfPair"];
/// Stands in a row of `FORMS` for a form that the record lacks.
const NO_LAYOUT: usize = u16::MAX as usize;

/// The tables that src/target/encoding.rs describes.
pub fn generate(records: &Records, encodings: &Records, renames: &Renames) -> String {
    let layouts: Vec<_> = encodings.of_class("Layout").collect();
    let mut forms = Pool::default();
    forms.start(vec![format!("{:?}", [NO_LAYOUT; FORMS.len()])]);
    let (mut sets, mut numbers) = (Vec::new(), String::new());
    for record in encodings.of_class("InstructionSet") {
        let set = InstructionSet::new(record, encodings, &layouts);
        let rows =
            records.of_class("Instruction").map(|instruction| set.entry(instruction, renames, &mut forms).to_string());
        numbers += &format!("[{}],\n", rows.collect::<Vec<_>>().join(","));
        sets.push(set_row(record, sets.len()));
    }
    [
        format!("static NUMBERS: [[u32; Opcode::COUNT]; {}] = [\n{numbers}];\n", sets.len()),
        table("SETS", "InstructionSet", sets),
        table("FORMS", "[u16; Form::COUNT]", forms.rows),
        table("LAYOUTS", "Layout", layouts.into_iter().map(layout_row)),
    ]
    .concat()
}

struct InstructionSet<'a> {
    name: &'a str,
    /// The names of the features that all its GPUs have, and of those that none has.
    present: Vec<&'a str>,
    absent: Vec<&'a str>,
    /// Each mnemonic's table and number.
    numbers: HashMap<&'a str, (&'a str, i64)>,
    layouts: HashMap<&'a str, Vec<(usize, Record<'a>)>>,
}

impl<'a> InstructionSet<'a> {
    fn new(set: Record<'a>, encodings: &'a Records, all_layouts: &[Record<'a>]) -> Self {
        let is_member = |record: &Record| record.list("Sets").contains(&set);
        let mut numbers = HashMap::new();
        for run in encodings.of_class("Numbers").filter(is_member) {
            for (number, mnemonic) in (run.int("First")..).zip(run.field("Mnemonics").elements()) {
                if numbers.insert(mnemonic.string(), (run.string("Table"), number)).is_some() {
                    let message = format!("`{}` has two numbers in `{}`", mnemonic.string(), set.name());
                    run.error(Diagnostic::new(run.span(), message));
                }
            }
        }
        let mut layouts = HashMap::<_, Vec<_>>::new();
        for (index, &layout) in all_layouts.iter().enumerate().filter(|(_, layout)| is_member(layout)) {
            layouts.entry(layout.string("Table")).or_default().push((index, layout));
        }
        let present = set.record("Feature").map(implied).unwrap_or_default();
        let excluded: Vec<_> = present.iter().flat_map(|feature| feature.list("Excludes")).collect();
        let is_absent = |feature: &Record| implied(*feature).iter().any(|implied| excluded.contains(implied));
        let absent = encodings.of_class("Feature").filter(is_absent).map(Record::name).collect();
        Self { name: set.name(), present: present.into_iter().map(Record::name).collect(), absent, numbers, layouts }
    }

    /// The opcode number in the low half, and the row of `FORMS` in the high half. Zero if the set lacks it.
    fn entry(&self, instruction: Record, renames: &Renames, forms: &mut Pool) -> usize {
        let is_present = |feature: Record| self.present.contains(&feature.name());
        let is_ruled_out = instruction.list("Unless").into_iter().any(is_present)
            || instruction.list("Requires").iter().any(|feature| self.absent.contains(&feature.name()));
        let spellings = renames.spellings(instruction);
        let spelling = spellings.iter().find(|spelling| self.present.contains(&spelling.feature.as_str()));
        let mnemonic = spelling.map_or(instruction.string("Mnemonic"), |spelling| &spelling.text);
        let Some(&(table, number)) = self.numbers.get(mnemonic).filter(|_| !is_ruled_out) else { return 0 };
        let Some(layouts) = self.layouts.get(table) else {
            instruction
                .error(Diagnostic::new(instruction.span(), format!("`{}` has no layout for {table}", self.name)));
            return 0;
        };
        let facts = facts(instruction);
        let row = FORMS.map(|form| {
            let suiting = layouts.iter().filter(|(_, layout)| {
                layout.string("Form") == form && layout.field("When").elements().all(|it| facts.contains(&it.string()))
            });
            let best = suiting.max_by_key(|(_, layout)| layout.field("When").elements().count());
            best.filter(|_| has_form(instruction, table, form)).map_or(NO_LAYOUT, |&(index, _)| index)
        });
        forms.start(vec![format!("{row:?}")]) << 16 | number as usize
    }
}

/// What a layout's `When` can ask of a record.
fn facts(instruction: Record<'_>) -> Vec<&str> {
    let results = ["NoResult", "OneResult", "TwoResults"][instruction.list("Results").len()];
    let access = ["Addressing", "MemoryClass"].into_iter().filter_map(|field| instruction.optional(field));
    let atomic = (has_bit(instruction, "MayLoad") && has_bit(instruction, "MayStore")).then_some("Atomic");
    access
        .map(|field| field.string())
        .chain([instruction.name(), instruction.string("Notation"), results])
        .chain(atomic)
        .chain(["SourceSdwa", "LoadsIntoLds"].into_iter().filter(|bit| has_bit(instruction, bit)))
        .collect()
}

/// Whether the record allows a form that its table has.
fn has_form(instruction: Record, table: &str, form: &str) -> bool {
    let is_narrow = all_operands(instruction).filter_map(type_of).all(|ty| ty.int("Bits") * ty.int("Lanes") <= 32);
    match form {
        "Long" => has_bit(instruction, "Long") || !["Vop1", "Vop2", "Vopc"].contains(&table),
        "Sdwa" => has_bit(instruction, "Sdwa") && is_narrow || has_bit(instruction, "SourceSdwa"),
        "Dpp" | "Dpp8" => has_bit(instruction, "Dpp") && is_narrow,
        "LongDpp" | "LongDpp8" => has_bit(instruction, "LongDpp") && has_form(instruction, table, "Long") && is_narrow,
        _ => true,
    }
}

fn set_row(set: Record, index: usize) -> String {
    let specials = set.list("Specials").into_iter().map(|special| {
        let (name, code, dwords) = (special.string("Name"), special.int("Code"), special.int("Dwords"));
        format!("SpecialCode {{ first: Physical::{name}, code: {code}, dwords: {dwords} }}, ")
    });
    let feature = set.record("Feature").map_or("", Record::name);
    let specials: String = specials.collect();
    format!("InstructionSet {{ feature: Feature::{feature}, specials: &[{specials}], index: {index} }}")
}

fn layout_row(layout: Record) -> String {
    let (dwords, literal, suffixed) = (layout.int("Dwords"), layout.bit("Literal"), layout.bit("Suffixed"));
    let mut row = format!("Layout::new(Form::{}, {dwords}, {literal}, {suffixed})", layout.string("Form"));
    for part in layout.list("Parts") {
        let mut ranges = part.list("Bits").into_iter().map(|at| (at.int("Low"), at.int("High") - at.int("Low") + 1));
        let (low, high) = (ranges.next().unwrap_or_default(), ranges.next().unwrap_or_default());
        let coding = part.optional("Coding").map_or("Unsigned", |coding| coding.string());
        let mut bits = format!("BitField::new(Coding::{coding}, {low:?}, {high:?})");
        bits.extend(ranges.map(|highest| format!(".and({highest:?})")));
        row += &if part.is_a("Fixed") {
            format!(".with_fixed({bits}, {})", part.int("Value"))
        } else if part.is_a("AgprsAt") {
            let agprs = if low.1 == 0 { "Always".into() } else { format!("Bit({})", low.0) };
            format!(".with_agprs(Field::{}, Agprs::{agprs})", camel_case(part.string("Name")))
        } else if part.is_a("OpcodeAt") {
            format!(".with_opcode({bits}, {})", part.int("Base"))
        } else if part.is_a("SplitOperand") {
            format!(".with_operand(Field::{}, {bits})", camel_case(part.string("Name")))
        } else {
            format!(".with_modifier(Modifier::{}, {bits})", camel_case(part.string("Name")))
        };
    }
    row
}
