//! Lists rules, as they are after classes and loops have been expanded.

use std::collections::BTreeSet;

use tablegen_lite::rules::{self, PartKind, Rule, Step};
use tablegen_lite::{Record, RecordId, Records};

use super::require;
use crate::matcher::signature;
use crate::ops::Op;
use crate::target::{Feature, Opcode, Target};
use crate::{Compiler, Diagnostic};

/// Which rules to list. With a GPU among the compiler's options, only those that can fire on it are.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// An operation that the rule matches or creates, such as `add`.
    pub operation: Option<String>,
    /// An instruction that the rule selects, such as `V_ADD_U32`, in either case.
    pub instruction: Option<String>,
}

/// One rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// Its file and line.
    pub place: String,
    /// Its class, its two sides, its conditions and the features that it needs.
    pub text: String,
}

/// The loaded rules and then the built-in ones, without those that are disabled.
pub fn list(compiler: &Compiler, filter: &Filter) -> Result<Vec<Entry>, Diagnostic> {
    let records = compiler.rules.records();
    for (kind, name) in [("operation", &filter.operation), ("instruction", &filter.instruction)] {
        if let Some((name, help)) = name.as_ref().and_then(|name| Some((name, records.hint(name)?))) {
            return Err(super::unknown(kind, name, help));
        }
    }
    if let Some(name) = &filter.operation {
        require("operation", name, Op::ALL.iter().map(|op| op.name()).collect())?;
    }
    let instruction = filter.instruction.as_deref().map(|name| {
        Opcode::ALL.iter().map(|opcode| opcode.name()).find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name)
    });
    if let Some(name) = instruction {
        require("instruction", name, Opcode::ALL.iter().map(|opcode| opcode.name()).collect())?;
    }
    let is_named = |id: RecordId, name: &str| records.record(id).name() == name;
    let is_wanted = |rule: &Rule| {
        filter.operation.as_deref().is_none_or(|name| operations(rule).any(|id| is_named(id, name)))
            && instruction.is_none_or(|name| rule.instructions().any(|id| is_named(id, name)))
            && compiler.named_target.is_none_or(|target| can_fire(&records, rule, target))
    };
    let mut all: Vec<_> =
        records.of_class("Rule").filter(|&record| !compiler.is_disabled(&rules::name_of(record))).collect();
    all.sort_by_key(|record| record.in_library());
    let entry =
        |record| rules::check(record, &signature).iter().find(|rule| is_wanted(rule)).map(|rule| entry(record, rule));
    Ok(all.into_iter().filter_map(entry).collect())
}

fn operations(rule: &Rule) -> impl Iterator<Item = RecordId> {
    let matched =
        rule.parts.iter().filter_map(|part| if let PartKind::Operation(id) = part.kind { Some(id) } else { None });
    matched.chain(
        rule.result
            .iter()
            .filter_map(|step| if let Step::Operation { operation, .. } = step { Some(*operation) } else { None }),
    )
}

/// A function chooses its own modes, so they rule nothing out.
fn can_fire(records: &Records, rule: &Rule, target: Target) -> bool {
    let fixed = Feature::ALL.iter().copied().filter(|feature| {
        !matches!(
            feature,
            Feature::Ieee
                | Feature::F32Denormals
                | Feature::F16F64Denormals
                | Feature::DynamicDenormals
                | Feature::ClampKeepsNan
        )
    });
    let mut fixed = fixed.filter_map(|feature| Some((records.get(feature.name())?.id(), target.has(feature))));
    fixed.all(|(feature, present)| !rule.requirements.guarantees(feature, !present))
}

fn entry(record: Record, rule: &Rule) -> Entry {
    let records = record.records();
    let show = |field| records.show(record.field(field).value);
    let mut text = format!("{:?} {} -> {}", rule.kind, show("From"), show("To"));
    let names =
        |features: &BTreeSet<RecordId>| features.iter().map(|&id| records.record(id).name().to_owned()).collect();
    let conditions: Vec<_> = record.field("When").elements().map(|condition| records.show(condition.value)).collect();
    for (word, items) in [
        ("when", conditions),
        ("with", names(&rule.requirements.requires)),
        ("without", names(&rule.requirements.unless)),
    ] {
        if !items.is_empty() {
            text += &format!(" {word} {}", items.join(", "));
        }
    }
    Entry { name: rules::name_of(record), place: record.place().to_string(), text }
}
