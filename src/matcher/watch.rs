//! Watches the matcher work: counts how often each rule fires, and follows one rule to say why it did not.
//!
//! The followed rule is compiled once more, with each of its forms as a chain of decisions. The chain that gets
//! furthest on a node tells what failed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tablegen_lite::Record;
use tablegen_lite::rules::{self, PartKind, Rule, RuleKind, Test, TypeSet};

use super::subject::{self, Subject};
use super::tables::Tables;
use super::walk::{Miss, walk};
use super::{Phase, Rules, load, signature};
use crate::diagnostic::Location;
use crate::ops::{Op, float_to_f64};
use crate::target::{Feature, RuleId};

/// What became of a rule at one node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Fired,
    /// It was chosen for a node that takes no instruction of its own, or that is not yet known to take one.
    Chosen,
    /// It matched, but this rule came first.
    Beaten(RuleId),
    /// It matched, but is turned off.
    Disabled,
    /// What did not hold.
    Failed(String),
}

/// A node with the root operation of the followed rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt {
    pub location: Location,
    pub phase: Phase,
    /// Its type and operation.
    pub node: String,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub struct Watch {
    counts: Vec<AtomicU64>,
    followed: Vec<Followed>,
    attempts: Mutex<Vec<Attempt>>,
}

#[derive(Debug)]
struct Followed {
    name: String,
    kind: RuleKind,
    tables: Tables,
    chains: Vec<Chain>,
    /// For each decision, the part of the pattern that it tests.
    subjects: Vec<String>,
    /// For each decision, what it wants, if that needs the records to say.
    wanted: Vec<String>,
    conditions: Vec<String>,
}

#[derive(Debug)]
struct Chain {
    root: Op,
    entry: u32,
}

impl Rules {
    /// Starts counting how often each rule fires, and following the rules called `name`, if one is given.
    pub fn watch(&mut self, name: Option<&str>) {
        let followed = name.map(|name| {
            let records = self.records();
            records.of_class("Rule").filter(|&record| rules::name_of(record) == name).map(Followed::new).collect()
        });
        let counts = self.ids().map(|_| AtomicU64::new(0)).collect();
        self.watch =
            Some(Box::new(Watch { counts, followed: followed.unwrap_or_default(), attempts: Mutex::default() }));
    }

    /// Says that the pattern that was found for a node is used. Selection finds one for every node, also for those
    /// that a user then covers.
    #[inline]
    pub fn confirm(&self, rule: RuleId, location: Location) {
        if let Some(watch) = self.watch.as_ref().filter(|_| rule != RuleId::NONE) {
            watch.confirm(self.name(rule), rule, location);
        }
    }

    /// How often a rule has fired while it was watched.
    pub fn count(&self, RuleId(id): RuleId) -> u64 {
        self.watch.as_ref().map_or(0, |watch| watch.counts[usize::from(id)].load(Ordering::Relaxed))
    }

    /// What has become of the followed rule since the last call, in the order of the input.
    pub fn take_attempts(&self) -> Vec<Attempt> {
        let mut attempts = self
            .watch
            .as_ref()
            .and_then(|watch| Some(std::mem::take(&mut *watch.attempts.lock().ok()?)))
            .unwrap_or_default();
        attempts.sort();
        attempts.dedup();
        attempts
    }
}

impl Watch {
    #[cold]
    fn confirm(&self, name: &str, RuleId(id): RuleId, location: Location) {
        self.counts[usize::from(id)].fetch_add(1, Ordering::Relaxed);
        if self.followed.iter().any(|followed| followed.name == name)
            && let Ok(mut attempts) = self.attempts.lock()
            && let Some(attempt) =
                attempts.iter_mut().rfind(|it| it.location == location && it.outcome == Outcome::Chosen)
        {
            attempt.outcome = Outcome::Fired;
        }
    }

    #[cold]
    pub fn note<S: Subject>(
        &self,
        rules: &Rules,
        phase: Phase,
        subject: &mut S,
        root: S::Node,
        winner: Option<RuleId>,
    ) {
        if let Some(RuleId(id)) = winner.filter(|_| phase != Phase::Select) {
            self.counts[usize::from(id)].fetch_add(1, Ordering::Relaxed);
        }
        for followed in
            self.followed.iter().filter(|followed| phase.tiers().iter().any(|tier| tier.contains(&followed.kind)))
        {
            let is_off = || rules.ids().any(|rule| rules.is_disabled(rule) && rules.name(rule) == followed.name);
            let outcome = match (followed.try_node(subject, root), winner) {
                (None, _) => continue,
                (Some(Err(reason)), _) => Outcome::Failed(reason),
                (_, Some(winner)) if rules.name(winner) == followed.name => {
                    if phase == Phase::Select {
                        Outcome::Chosen
                    } else {
                        Outcome::Fired
                    }
                }
                (_, Some(winner)) if !is_off() => Outcome::Beaten(winner),
                _ => Outcome::Disabled,
            };
            let node = format!("{} {}", subject.type_of(root), subject.operation(root).name());
            if let Ok(mut attempts) = self.attempts.lock() {
                attempts.push(Attempt { location: subject.location(root), phase, node, outcome });
            }
        }
    }
}

/// The text of a span, on one line.
fn quote(record: Record, span: tablegen_lite::Span) -> String {
    record.records().sources().text(span).split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Followed {
    fn new(record: Record) -> Self {
        let (records, (compiled, tested)) = (record.records(), rules::compile_chains(record, &signature));
        let (mut chains, mut subjects, mut wanted) = (Vec::new(), Vec::new(), Vec::new());
        let decisions = compiled.tree.decisions.split_inclusive(|decision| matches!(decision.test, Test::Accept(..)));
        for (&entry, decisions) in compiled.entries.iter().zip(decisions) {
            let Some(Test::Accept(rule, _)) = decisions.last().map(|decision| decision.test) else { continue };
            let rule = &compiled.rules[usize::from(rule)];
            chains.push(Chain { root: load::operation(records, rule.root()), entry });
            for (decision, &(part, operand)) in decisions.iter().zip(&tested[entry as usize..]) {
                subjects.push(describe_part(record, rule, part, operand));
                wanted.push(describe_test(record, rule, part, decision.test));
            }
        }
        let conditions = record.field("When").elements().map(|condition| records.show(condition.value)).collect();
        let (name, kind) = (rules::name_of(record), compiled.rules[0].kind);
        Self { name, kind, tables: load::tables(records, &compiled), chains, subjects, wanted, conditions }
    }

    /// `None` if the node has another operation. The error says what failed.
    fn try_node<S: Subject>(&self, subject: &mut S, root: S::Node) -> Option<Result<(), String>> {
        let (op, mut closest) = (subject.operation(root), None::<(u32, Miss<S::Node>)>);
        for chain in self.chains.iter().filter(|chain| chain.root == op) {
            let Err(miss) = walk(&self.tables, chain.entry, &[], subject, root) else { return Some(Ok(())) };
            let passed = &self.tables.decisions[chain.entry as usize..miss.decision as usize];
            let progress = passed.iter().filter(|decision| decision.test != Test::Pass).count() as u32;
            if closest.as_ref().is_none_or(|closest| progress > closest.0) {
                closest = Some((progress, miss));
            }
        }
        closest.map(|(_, miss)| Err(self.reason(subject, &miss)))
    }

    fn reason<S: Subject>(&self, subject: &S, miss: &Miss<S::Node>) -> String {
        let index = miss.decision as usize;
        let (part, wanted, ty) = (&self.subjects[index], &self.wanted[index], subject.type_of(miss.node));
        let bits = subject.constant(miss.node).unwrap_or_default();
        match self.tables.decisions[index].test {
            Test::Operation(_) => format!("{part} is `{}`, not `{wanted}`", subject.operation(miss.node).name()),
            Test::Type(_) | Test::Shape(_) => format!("{part} has type {ty}, not {wanted}"),
            Test::Integer(value) => format!("{part} is {bits}, not {value}"),
            Test::Float(value) => format!("{part} is {:?}, not {:?}", float_to_f64(ty, bits), f64::from_bits(value)),
            Test::Same(_) => format!("{part} is not the same value as the other use of that variable"),
            Test::SameType(_) => format!("{part} has type {ty}, which differs from a type that the rule ties it to"),
            Test::Flag(flag) => {
                let name = subject::flag(flag).iter_names().map(|(name, _)| name.to_lowercase()).collect::<String>();
                format!("{part} lacks the flag `{name}`")
            }
            Test::Predicate(_) => format!("{part} is not `{wanted}`"),
            Test::Foldable => {
                format!("{part} cannot be folded here: it has effects, or lies in another block or outside this loop")
            }
            Test::Hook { .. } => format!("the hook `{wanted}` declines {part}"),
            Test::Feature(feature, present) => {
                let (name, has) = (Feature::ALL[usize::from(feature)].name(), if present { "lacks" } else { "has" });
                format!("the GPU {has} the feature `{name}`{wanted}")
            }
            Test::Accept(..) | Test::Pass => {
                format!("the condition `{}` does not hold", self.conditions[miss.condition.unwrap_or(0)])
            }
        }
    }
}

fn describe_part(record: Record, rule: &Rule, part: usize, operand: usize) -> String {
    let parent = rule.parts[part].parent.map(|parent| rule.parts[parent].kind);
    let (noun, owner) = match parent {
        Some(PartKind::Operation(operation)) => ("operand", operation),
        Some(PartKind::Hook(hook)) => ("result", hook),
        _ => return "the node".into(),
    };
    format!(
        "{noun} {operand} of `{}`, for `{}`,",
        record.records().record(owner).name(),
        quote(record, rule.parts[part].span)
    )
}

fn describe_test(record: Record, rule: &Rule, part: usize, test: Test) -> String {
    let records = record.records();
    match (test, rule.parts[part].kind) {
        (Test::Type(_), _) => rule.type_of(part).to_string(),
        (Test::Shape(shape), _) => TypeSet::Any(shape).to_string(),
        (Test::Predicate(number), _) => {
            let mut predicates = records.of_class("Predicate").filter(|predicate| !predicate.is_a("Flag"));
            predicates.nth(number.into()).map_or("", Record::name).into()
        }
        (Test::Feature(number, present), _) => {
            let feature = records.of_class("Feature").nth(number.into());
            let names = |owner: &Record| {
                owner.list(if present { "Requires" } else { "Unless" }).iter().any(|&it| Some(it) == feature)
            };
            let instruction = rule.instructions().map(|id| records.record(id)).find(names);
            instruction.map(|instruction| format!(", so it has no `{}`", instruction.name())).unwrap_or_default()
        }
        (_, PartKind::Operation(id) | PartKind::Hook(id)) => records.record(id).name().into(),
        _ => "constant".into(),
    }
}
