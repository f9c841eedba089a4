//! Generates the matcher's static tables, the names that it shares with its callers, and the embedded sources.

use tablegen_lite::rules::{self, Compiled, Condition, Decision, Run, Step, TypeSource};
use tablegen_lite::{Record, RecordId, Records};

use crate::syntax::{camel_case, enumeration, table, value_type};

pub fn vocabulary(records: &Records) -> String {
    let (flags, predicates): (Vec<_>, Vec<_>) = records.of_class("Predicate").partition(|record| record.is_a("Flag"));
    let flags = table("FLAGS", "Flags", flags.iter().map(|flag| format!("Flags::{}", flag.name().to_uppercase())));
    [enumeration("Predicate", &predicates), enumeration("Hook", &records.of_class("Hook").collect::<Vec<_>>()), flags]
        .concat()
}

pub fn sources(records: &Records) -> String {
    let embed = |path| format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), '/', {path:?})))");
    // Fragments name the lane-mask instructions, and those name others.
    let masks = records.of_class("Instruction").filter(|instruction| instruction.bit("LaneMask"));
    let needed: Vec<_> = masks.flat_map(|mask| [vec![mask], mask.list("ByWave")].concat()).collect();
    let is_optional = |record: &Record| {
        ["Rule", "Order", "Instruction", "Hint"].iter().any(|class| record.is_a(class)) && !needed.contains(record)
    };
    let optional: Vec<_> = records.statements().filter(|(_, made)| made.iter().all(is_optional)).collect();
    let statement = |instruction| format!("{:?}", optional.iter().position(|(_, made)| made.contains(&instruction)));
    [
        table("SOURCES", "(&str, &str)", records.sources().paths().map(embed)),
        table("OPTIONAL", "(usize, usize, usize)", optional.iter().map(|(span, _)| format!("{:?}", span.bounds()))),
        table("STATEMENTS", "Option<u16>", records.of_class("Instruction").map(statement)),
    ]
    .concat()
}

pub fn tables(records: &Records, Compiled { rules, tree, entries }: &Compiled) -> String {
    let (mut steps, mut conditions, mut condition_steps, mut text) =
        (Vec::new(), Vec::new(), Vec::new(), String::new());
    let infos = rules.iter().map(|rule| {
        let record = records.record(rule.record);
        let name = Run::append_text(&mut text, &rules::name_of(record));
        let (file, line) = (Run::append_text(&mut text, record.place().path), record.place().line);
        let spell = |condition: &Condition| condition.steps.iter().map(|it| condition_step(records, it)).collect();
        let runs = rule.conditions.iter().map(|condition| Run::share(&mut condition_steps, spell(condition)));
        let conditions = Run::share(&mut conditions, runs.collect());
        let result = Run::share(&mut steps, rule.result.iter().map(|it| step(records, it)).collect());
        let bindings = rule.bindings.len();
        format!(
            "RuleInfo {{ name: {name:?}, file: {file:?}, line: {line}, bindings: {bindings}, \
             conditions: {conditions:?}, result: {result:?} }}"
        )
    });
    let tables = [
        ("rules", "RuleInfo", infos.collect()),
        ("entries", "u32", debug(entries)),
        ("decisions", "Decision", tree.decisions.iter().map(decision).collect()),
        ("cases", "Case", debug(&tree.cases)),
        ("bindings", "Source", debug(&tree.bindings)),
        ("steps", "ResultStep", steps),
        ("conditions", "Run", debug(&conditions)),
        ("condition_steps", "ConditionStep", condition_steps),
    ];
    let fields: String =
        tables.iter().map(|(name, ..)| format!("{name}: Cow::Borrowed(&{}), ", name.to_uppercase())).collect();
    let tables = tables.map(|(name, element, rows)| table(&name.to_uppercase(), element, rows)).concat();
    format!("{tables}pub static BUILTIN: Tables = Tables {{ first_id: 0, {fields}text: Cow::Borrowed({text:?}) }};\n")
}

/// The types of a tree print as the Rust that makes them.
fn debug(rows: &[impl std::fmt::Debug]) -> Vec<String> {
    rows.iter().map(|row| format!("{row:?}")).collect()
}

fn decision(decision: &Decision) -> String {
    format!("{decision:?}").replace("(Shape {", "(rules::Shape {")
}

fn type_source(source: TypeSource) -> String {
    match source {
        TypeSource::Fixed(ty) => format!("TypeSource::Fixed({})", value_type(ty)),
        _ => format!("TypeSource::{source:?}"),
    }
}

fn condition_step(records: &Records, spelled: &Step<TypeSource>) -> String {
    match *spelled {
        Step::Fact(fact, binding, ty) => format!("ConditionStep::Fact({fact:?}, {binding}, {})", type_source(ty)),
        _ => format!("ConditionStep::Value({})", step(records, spelled)),
    }
}

fn step(records: &Records, step: &Step<TypeSource>) -> String {
    let name = |id: RecordId| records.record(id).name();
    match *step {
        Step::Input(binding) => format!("Binding({binding})"),
        Step::Integer(value, ty) => format!("ResultStep::Integer({value}, {})", type_source(ty)),
        Step::Float(bits, ty) => format!("ResultStep::Float({bits:#x}, {})", type_source(ty)),
        Step::Width(of, ty) => format!("ResultStep::Width({}, {})", type_source(of), type_source(ty)),
        Step::Operation { operation, ty, ref flags, inherit, ref arguments } => {
            let flags: String =
                flags.iter().map(|&flag| format!(".union(Flags::{})", name(flag).to_uppercase())).collect();
            format!(
                "ResultStep::Operation {{ op: Op::{}, ty: {}, flags: Flags::empty(){flags}, inherit: {inherit}, \
                 arguments: Arguments::new(&{arguments:?}) }}",
                camel_case(name(operation)),
                type_source(ty),
            )
        }
        Step::Instruction { instruction, clamp, ref arguments } => {
            let opcode = name(instruction);
            format!(
                "ResultStep::Instruction {{ opcode: Opcode::{opcode}, clamp: {clamp}, arguments: Arguments::new(&{arguments:?}) }}"
            )
        }
        _ => format!("ResultStep::{step:?}"),
    }
}
