//! Generates `enum Op` and what the records say about each operation.

use tablegen_lite::rules::{TypeSet, ValueType};
use tablegen_lite::{Diagnostic, Record, Records};

use crate::meanings::Terms;
use crate::syntax::{camel_case, enumeration, table, value_type};

const BITS: [&str; 9] = [
    "commutative",
    "lanewise",
    "variadic",
    "chained",
    "has_effects",
    "convergent",
    "accesses_memory",
    "source_of_divergence",
    "always_uniform",
];

pub fn generate(records: &Records, terms: &mut Terms) -> String {
    let operations: Vec<_> = records.of_class("Operation").collect();
    let mut intrinsics = Vec::new();
    for operation in &operations {
        intrinsics.extend(operation.field("Intrinsics").elements().map(|name| (name.string(), operation.name())));
    }
    intrinsics.sort_unstable();
    // Where an intrinsic means another operation on some GPUs, that one has the longer name.
    intrinsics.dedup_by_key(|entry| entry.0);
    let intrinsics = intrinsics.iter().map(|(name, operation)| format!("({name:?}, Op::{})", camel_case(operation)));
    [
        enumeration("Op", &operations),
        table("OPERATIONS", "OpInfo", operations.iter().map(|&operation| info(operation, terms))),
        table("INTRINSICS", "(&str, Op)", intrinsics),
    ]
    .concat()
}

fn info(operation: Record, terms: &mut Terms) -> String {
    let signature: Vec<_> = operation.record("Result").into_iter().chain(operation.list("Operands")).collect();
    let mut variables = Vec::new();
    let slots = signature.iter().map(|&ty| match TypeSet::of(ty) {
        TypeSet::Exactly(ty) => format!("Slot::Fixed({})", value_type(ty)),
        TypeSet::Any(shape) => {
            if !variables.contains(&ty) {
                variables.push(ty);
            }
            let kind = if shape.int && shape.float {
                "None"
            } else if shape.int {
                "Some(Kind::Int)"
            } else {
                "Some(Kind::Float)"
            };
            format!("Slot::Variable({}, {kind})", variables.iter().take_while(|&&other| other != ty).count())
        }
    });
    let slots: Vec<_> = slots.collect();
    let bits: String = BITS.iter().map(|name| format!("{name}: {}, ", operation.bit(&camel_case(name)))).collect();
    let (name, operands, meaning) = (operation.name(), slots[1..].join(", "), meaning(operation, &signature, terms));
    format!("OpInfo {{ name: {name:?}, result: {}, operands: &[{operands}], {bits}meaning: {meaning} }}", slots[0])
}

fn meaning(operation: Record, signature: &[Record], terms: &mut Terms) -> String {
    if operation.optional("Meaning").is_some() && !signature.iter().all(|ty| ty.is_a("ValueType")) {
        operation.error(Diagnostic::new(operation.span(), "an operation with a meaning needs fixed types"));
    }
    if operation.optional("Meaning").is_none() || operation.has_errors() {
        return "None".into();
    }
    let names: Vec<_> = (0..signature.len()).map(|index| format!("src{index}")).collect();
    let sources: Vec<_> =
        names.iter().zip(&signature[1..]).map(|(name, &ty)| (name.as_str(), ValueType::of(ty))).collect();
    terms.add(operation, "Meaning", &sources, Some(ValueType::of(signature[0])))
}
