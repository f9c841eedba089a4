//! Turns the records of features and instructions into the enums and tables of src/target.

mod check;
pub mod families;
pub mod names;
pub mod shapes;

use std::collections::HashMap;

use tablegen_lite::rules::ValueType;
use tablegen_lite::{Record, Records};

use self::names::{Name, Renames};
use crate::syntax::{camel_case, table, value_type};

/// `enum Feature`.
pub fn features(records: &Records) -> String {
    let features: Vec<_> = records.of_class("Feature").collect();
    let names = list(features.iter().map(|feature| format!("{:?}", feature.name())));
    let name = format!("pub fn name(self) -> &'static str {{ [{names}][self as usize] }}");
    format!("{}impl Feature {{ {name} }}\n", enumeration("Feature", "u8", &features))
}

/// `enum Opcode` and its tables.
pub fn instructions(records: &Records, renames: &Renames) -> String {
    let instructions: Vec<_> = records.of_class("Instruction").collect();
    let mut tables = Tables { features: records.of_class("Feature").collect(), ..Tables::default() };
    tables.duals = instructions.iter().filter_map(|&it| Some((linked(it, "Single")?.name(), it.name()))).collect();
    let rows: Vec<_> = instructions.iter().map(|&instruction| tables.row(instruction, renames)).collect();
    let mut by_name: Vec<_> = instructions.iter().map(|instruction| instruction.name()).collect();
    by_name.sort_unstable();
    let by_name: Vec<_> = by_name.iter().map(|name| format!("Opcode::{name}")).collect();

    let shapes = tables.shapes.rows.iter().enumerate();
    [
        enumeration("Opcode", "u16", &instructions),
        shapes.map(|(number, shape)| format!("const SHAPE{number}: InstructionInfo = {shape};\n")).collect(),
        table("INSTRUCTIONS", "InstructionInfo", rows),
        table("OPERANDS", "OperandInfo", tables.operands.rows),
        table("SPELLINGS", "Spelling", tables.spellings.rows),
        table("POSITIONS", "Positions", tables.positions.rows),
        table("RELATED", "Opcode", tables.related.rows),
        table("RELATIVES", "(Relation, Opcode)", tables.relatives.rows),
        table("MIR_SLOTS", "MirSlot", tables.mir_slots.rows),
        table("BY_NAME", "Opcode", by_name),
        format!("static TEXT: &str = {:?};\n", tables.text),
    ]
    .concat()
}

fn enumeration(name: &str, representation: &str, records: &[Record]) -> String {
    let variants = list(records.iter().map(|record| record.name().to_owned()));
    let all = list(records.iter().map(|record| format!("Self::{}", record.name())));
    let count = records.len();
    format!(
        "#[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr({representation})]
        pub enum {name} {{ {variants} }}
        impl {name} {{
            pub const COUNT: usize = {count};
            pub const ALL: &[Self; {count}] = &[{all}];
        }}\n"
    )
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// A table in which equal runs of rows are stored once.
#[derive(Default)]
pub struct Pool {
    pub rows: Vec<String>,
    starts: HashMap<Vec<String>, usize>,
}

impl Pool {
    pub fn start(&mut self, rows: Vec<String>) -> usize {
        *self.starts.entry(rows).or_insert_with_key(|rows| {
            self.rows.extend_from_slice(rows);
            self.rows.len() - rows.len()
        })
    }

    fn run(&mut self, rows: Vec<String>) -> String {
        let count = rows.len();
        format!("Run({}, {count})", self.start(rows))
    }
}

#[derive(Default)]
struct Tables<'a> {
    features: Vec<Record<'a>>,
    shapes: Pool,
    operands: Pool,
    spellings: Pool,
    positions: Pool,
    related: Pool,
    relatives: Pool,
    mir_slots: Pool,
    /// The half of a dual instruction for each instruction that has one.
    duals: HashMap<&'a str, &'a str>,
    text: String,
    text_starts: HashMap<String, usize>,
}

/// In the order of the bits of `Implicit`, `Properties` and `ModifierOperands`.
const IMPLICIT: [&str; 6] = ["SCC", "VCC", "M0", "EXEC", "MODE", "FLAT_SCRATCH"];
const PROPERTIES: [&str; 26] = [
    "Terminator",
    "Branch",
    "Barrier",
    "SideEffects",
    "MayLoad",
    "MayStore",
    "Convergent",
    "EarlyClobber",
    "LaneMask",
    "Reversed",
    "Short",
    "Long",
    "Sdwa",
    "NarrowBus",
    "IgnoresExec",
    "SignedLiteral",
    "PackedMath",
    "Mixes",
    "EmitsNothing",
    "PlainMove",
    "InvalidatesVectorCache",
    "SendsMessage",
    "InvalidatesScalarCache",
    "AlwaysNamesHalves",
    "LoadsIntoLds",
    "WritesBack",
];
const MODIFIERS: [&str; 4] = ["SourceModifiers", "Clamp", "OutputModifier", "OpSel"];

/// The fields that name another instruction, each a `Relation`.
const RELATIONS: [&str; 16] = [
    "InPlace",
    "SignedValueForm",
    "UnsignedValueForm",
    "InvertedSource",
    "ClearsBit",
    "SetsBit",
    "OtherScc",
    "Opposite",
    "WithoutDpp",
    "OnFirstRegister",
    "Untied",
    "Single",
    "InVgprs",
    "OnPairs",
    "WithStatus",
    "WithoutResult",
];

impl Tables<'_> {
    /// What is the instruction's own, over a constant for the rest. Sharing those keeps the source quick to compile.
    fn row(&mut self, instruction: Record, renames: &Renames) -> String {
        check::instruction(instruction);
        let shape = self.shape(instruction);
        let shape = self.shapes.start(vec![shape]);
        let operands = all_operands(instruction).map(|operand| operand_row(instruction, operand)).collect();
        let (name, mnemonic) = (self.text(instruction.name()), self.text(instruction.string("Mnemonic")));
        let mut row = format!("name: {name}, mnemonic: {mnemonic}, operands: {}, ", self.operands.run(operands));
        let commuted = linked(instruction, "Commuted").or(has_bit(instruction, "Commutative").then_some(instruction));
        row.extend(commuted.map(|_| format!("commuted: {}, ", optional_opcode(commuted))));
        row.extend(instruction.is_a("Access").then(|| format!("memory: {}, ", memory_row(instruction))));
        let mut relatives = relatives(instruction);
        relatives.extend(self.duals.get(instruction.name()).map(|dual| format!("(Relation::Dual, Opcode::{dual})")));
        if !relatives.is_empty() {
            row += &format!("relatives: {}, ", self.relatives.run(relatives));
        }
        for (field, names) in [("spellings", renames.spellings(instruction)), ("mir_names", names::in_mir(instruction))]
        {
            if !names.is_empty() {
                row += &format!("{field}: {}, ", self.spellings(names));
            }
        }
        let slots: Vec<_> =
            instruction.list("MirSlots").iter().map(|it| format!("MirSlot::{}", it.string("Slot"))).collect();
        if !slots.is_empty() {
            row += &format!("mir_slots: {}, ", self.mir_slots.run(slots));
        }
        format!("InstructionInfo {{ {row}..SHAPE{shape} }}")
    }

    fn shape(&mut self, instruction: Record) -> String {
        let is = |name| has_bit(instruction, name);
        let wide = all_operands(instruction).any(|operand| type_of(operand).is_some_and(|ty| ty.int("Bits") > 32));
        let properties = bits(PROPERTIES.map(|name| is(name) && !(name == "Sdwa" && wide)));
        let clamps = instruction.optional("ClampMeaning").is_some();
        let modifiers = bits(MODIFIERS.map(|name| is("Long") && (is(name) || name == "Clamp" && clamps)));
        let inputs = implicit(instruction, "Inputs");
        let reads = inputs | implicit(instruction, "Reads");
        let writes = implicit(instruction, "Writes") | u64::from(instruction.optional("SccMeaning").is_some());
        let related = records_of(instruction, if is("LaneMask") { "ByWave" } else { "Twins" });
        let fields =
            list(all_operands(instruction).map(|operand| format!("Field::{}", camel_case(operand.string("Name")))));
        let positions = self.positions.start(vec![format!("Positions::of(&[{fields}])")]);
        let (roles, notation) = (roles(instruction), instruction.string("Notation"));
        let keeps_half = keeps_half(instruction);
        format!(
            "InstructionInfo {{ format: Format::{}, results: {}, properties: Properties::from_bits_retain({properties}), \
             modifiers: ModifierOperands::from_bits_retain({modifiers}), inputs: Implicit::from_bits_retain({inputs}), \
             reads: Implicit::from_bits_retain({reads}), writes: Implicit::from_bits_retain({writes}), \
             literal_factor: {}, literal_addend: {}, requires: {}, unless: {}, short_unless: {}, spellings: Run(0, 0), \
             related: {}, commuted: None, memory: None, name: Text(0, 0), mnemonic: Text(0, 0), operands: Run(0, 0), \
             mir_names: Run(0, 0), mir_slots: Run(0, 0), relatives: Run(0, 0), positions: {positions}, roles: {roles}, \
             notation: Notation::{notation}, keeps_half: {keeps_half} }}",
            instruction.string("Format"),
            instruction.list("Results").len(),
            optional_opcode(linked(instruction, "LiteralFactor")),
            optional_opcode(linked(instruction, "LiteralAddend")),
            self.feature_set(instruction, "Requires"),
            self.feature_set(instruction, "Unless"),
            self.feature_set(instruction, "ShortUnless"),
            self.related.run(related.iter().map(|other| format!("Opcode::{}", other.name())).collect()),
        )
    }

    fn text(&mut self, text: &str) -> String {
        let start = *self.text_starts.entry(text.to_owned()).or_insert_with(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Text({start}, {})", text.len())
    }

    fn spellings(&mut self, names: Vec<Name>) -> String {
        let rows = names.into_iter().map(|Name { feature, text, op_sel, is_renaming }| {
            let text = self.text(&text);
            format!(
                "Spelling {{ feature: Feature::{feature}, text: {text}, op_sel: {op_sel}, is_renaming: {is_renaming} }}"
            )
        });
        let rows = rows.collect();
        self.spellings.run(rows)
    }

    fn feature_set(&self, instruction: Record, field: &str) -> String {
        let named = records_of(instruction, field);
        let present = self.features.iter().filter(|feature| named.contains(feature));
        match list(present.map(|feature| format!("Feature::{}", feature.name()))) {
            names if names.is_empty() => "Features::NONE".into(),
            names => format!("Features::of(&[{names}])"),
        }
    }
}

fn bits(flags: impl IntoIterator<Item = bool>) -> u64 {
    flags.into_iter().enumerate().map(|(place, flag)| u64::from(flag) << place).sum()
}

fn relatives(instruction: Record) -> Vec<String> {
    let row = |field| linked(instruction, field).map(|other| format!("(Relation::{field}, Opcode::{})", other.name()));
    RELATIONS.into_iter().filter_map(row).collect()
}

fn roles(instruction: Record) -> String {
    let roles = instruction.field("Roles").elements().map(|role| format!(".union(Roles::{})", role.string()));
    format!("Roles::empty(){}", roles.collect::<String>())
}

fn keeps_half(instruction: Record) -> String {
    let result = instruction.list("Results").first().and_then(|&result| type_of(result));
    let gives_half = result.is_some_and(|ty| ty.int("Bits") * ty.int("Lanes") == 16);
    let feature = linked(instruction, "KeepsHalfWith").filter(|_| gives_half);
    feature.map_or("None".into(), |feature| format!("Some(Feature::{})", feature.name()))
}

/// False if the record's classes lack the field.
pub fn has_bit(record: Record, field: &str) -> bool {
    record.optional(field).is_some_and(|field| field.bit())
}

fn linked<'a>(record: Record<'a>, field: &str) -> Option<Record<'a>> {
    record.optional(field)?.record()
}

fn optional_opcode(instruction: Option<Record>) -> String {
    instruction.map_or("None".into(), |instruction| format!("Some(Opcode::{})", instruction.name()))
}

/// Empty if the record's classes lack the field.
fn records_of<'a>(record: Record<'a>, field: &str) -> Vec<Record<'a>> {
    record.optional(field).map_or_else(Vec::new, |_| record.list(field))
}

fn implicit(instruction: Record, field: &str) -> u64 {
    let named = instruction.list(field);
    bits(IMPLICIT.map(|name| named.iter().any(|register| register.name() == name)))
}

pub fn all_operands(instruction: Record<'_>) -> impl Iterator<Item = Record<'_>> {
    instruction.list("Results").into_iter().chain(instruction.list("Sources"))
}

pub fn type_of(operand: Record<'_>) -> Option<Record<'_>> {
    operand.record("Type")
}

fn operand_row(instruction: Record, operand: Record) -> String {
    let (Some(ty), Some(accepts)) = (type_of(operand), operand.record("Accepts")) else { return String::new() };
    let name = operand.string("Name");
    // A selection moves its sources' bits, whatever their type.
    let selects = instruction.optional("FloatSource").is_some_and(|float| !float.bit())
        && instruction.list("Sources").last().and_then(|&last| type_of(last)).is_some_and(|last| last.int("Bits") == 1);
    let float_modifiers = has_bit(instruction, "SourceModifiers")
        && has_bit(instruction, "Long")
        && name.starts_with("src")
        && (ty.string("Kind") == "float" || selects && ty.int("Bits") > 1);
    format!(
        "OperandInfo {{ field: Field::{}, ty: {}, accepts: Accepts::{}, \
         float_modifiers: {float_modifiers}, tied: {} }}",
        camel_case(name),
        value_type(ValueType::of(ty)),
        accepts.name(),
        instruction.string("Tied") == name,
    )
}

fn memory_row(access: Record) -> String {
    let action = match access.string("Action") {
        plain @ ("Load" | "Store" | "LoadIntoLds") => plain.to_owned(),
        kind => format!("Atomic {{ kind: AtomicKind::{kind}, returns: {} }}", !access.list("Results").is_empty()),
    };
    format!(
        "Some(MemoryInfo {{ class: MemoryClass::{}, action: Action::{action}, bytes: {}, components: {}, signed: {}, \
         half: Half::{}, addressing: Addressing::{}, has_status: {} }})",
        access.string("MemoryClass"),
        access.int("Bytes"),
        access.int("Components"),
        access.bit("Signed"),
        access.string("Half"),
        access.string("Addressing"),
        access.bit("HasStatus"),
    )
}
