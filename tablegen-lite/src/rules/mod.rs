//! The rule compiler: from records of class `Rule` to decision trees.
//!
//! `term` expands fragments. `pattern` and `compute` check a rule's two sides, and `rule` puts them together. `form`
//! lists the commuted forms, `order` sorts them, and `tree` turns them into the tables that `table` describes.
//!
//! It reads these classes, which the caller's files define: `Operation`, `ValueType`, `Feature`, `Instruction`, `Rule`
//! with its four kinds, `Order`, `Fragment`, `Predicate`, `Flag` and `Hook`.

mod checker;
mod compute;
mod features;
mod form;
mod machine;
mod meaning;
mod order;
mod overlap;
mod pattern;
mod rule;
mod step;
mod table;
mod term;
mod tree;
mod types;

use std::collections::BTreeMap;

pub use checker::widths_agree;
pub use features::Requirements;
pub use machine::{Input, Machine, Signature, Slot};
pub use meaning::meaning;
pub use pattern::{Part, PartKind};
pub use rule::{Condition, MOST_BINDINGS, MOST_CONDITION_STEPS, Rule, RuleKind, check, name_of, shadowed_name};
pub use step::{Fact, MOST_ARGUMENTS, MOST_STEPS, Step, TypeSource};
pub use table::{Case, Decision, REGISTERS, Run, Source, Test, Tree};
pub use types::{Kind, Shape, TypeSet, ValueType};

use crate::{Diagnostic, Record, RecordId, Records};
use overlap::View;

type Checked<T> = Result<T, Diagnostic>;

const RULE_LIMIT: usize = 20_000;
/// How many forms one root operation may have, since they are compared in pairs.
const FORM_LIMIT: usize = 2_000;

/// The kinds of rule that are tried together, in tiers: every rule of one tier comes before those of the next.
pub type Phase<'a> = &'a [&'a [RuleKind]];

pub struct Compiled {
    pub rules: Vec<Rule>,
    pub tree: Tree,
    /// For each phase and then each operation, the first decision.
    pub entries: Vec<u32>,
}

/// Compiles the rules outside the library. Errors go to `records`.
pub fn compile(records: &Records, machine: &dyn Machine, phases: &[Phase]) -> Compiled {
    let mut rules = Vec::new();
    for record in records.of_class("Rule").filter(|record| !record.in_library()) {
        rules.extend(check(record, machine));
        if rules.len() > RULE_LIMIT {
            record
                .error(Diagnostic::new(record.span(), format!("there are more rules than the limit of {RULE_LIMIT}")));
            break;
        }
    }
    let mut places = form::Places::default();
    let forms: Vec<_> =
        rules.iter().enumerate().map(|(index, rule)| form::forms(records, index, rule, &mut places)).collect();
    let (precedence, numbering) = (order::Precedence::new(records), tree::Numbering::new(records));
    let (mut tree, mut reach) = (Tree::default(), order::Reach::default());
    let operations = records.of_class("Operation").count();
    let mut entries = vec![Decision::REJECT; phases.len() * operations];
    for (root, rules) in by_root(records, &rules, &forms) {
        for (phase, tiers) in phases.iter().enumerate() {
            let tier = |kinds: &[RuleKind]| {
                rules.iter().filter(|forms| kinds.contains(&forms[0].rule.kind)).cloned().collect()
            };
            let sorted: Vec<_> = tiers.iter().flat_map(|kinds| precedence.sort(records, tier(kinds))).collect();
            if !sorted.is_empty() {
                reach.add(&sorted);
                let mut builder = tree::Builder {
                    records,
                    numbering: &numbering,
                    places: &places,
                    tree: &mut tree,
                    tested: Vec::new(),
                };
                entries[phase * operations + usize::from(numbering.of(root))] = builder.build(&sorted);
            }
        }
    }
    reach.report(records);
    Compiled { rules, tree, entries }
}

/// Compiles each form of one rule into a chain of decisions of its own, to find out where a node fails it. The entries
/// are those of the chains. Also returns the part that each decision tests, and which operand of its parent that is.
pub fn compile_chains(record: Record, machine: &dyn Machine) -> (Compiled, Vec<(usize, usize)>) {
    let (records, rules) = (record.records(), check(record, machine));
    let (mut places, mut tree, mut entries, mut tested) =
        (form::Places::default(), Tree::default(), Vec::new(), Vec::new());
    let numbering = tree::Numbering::new(records);
    for (index, rule) in rules.iter().enumerate() {
        for form in form::forms(records, index, rule, &mut places) {
            let mut builder =
                tree::Builder { records, numbering: &numbering, places: &places, tree: &mut tree, tested: Vec::new() };
            entries.push(builder.build(&[View { rule, form: &form }]));
            let describe = |place| (form.part_at(place).unwrap_or(0), places.edge(place).map_or(0, |edge| edge.index));
            tested.extend(builder.tested.into_iter().map(describe));
        }
    }
    (Compiled { rules, tree, entries }, tested)
}

/// The forms of each rule, for each root operation.
fn by_root<'a>(
    records: &Records,
    rules: &'a [Rule],
    forms: &'a [Vec<form::Form>],
) -> BTreeMap<RecordId, Vec<Vec<View<'a>>>> {
    let mut roots: BTreeMap<_, Vec<Vec<_>>> = BTreeMap::new();
    for (rule, forms) in rules.iter().zip(forms).filter(|(_, forms)| !forms.is_empty()) {
        roots.entry(rule.root()).or_default().push(forms.iter().map(|form| View { rule, form }).collect());
    }
    roots.retain(|&root, rules| {
        let Some(excess) = rules.iter().flatten().nth(FORM_LIMIT) else { return true };
        let (record, root) = (records.record(excess.rule.record), records.record(root).name());
        record.error(Diagnostic::new(
            record.span(),
            format!("the rules for `{root}` have more forms than the limit of {FORM_LIMIT}"),
        ));
        false
    });
    roots
}
