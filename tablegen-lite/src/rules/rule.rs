//! Checks one rule by itself: both sides, its conditions and its features.

use super::checker::{Checker, SameSize, undetermined};
use super::compute::Purpose;
use super::features::Requirements;
use super::pattern::{Part, PartKind, Pattern};
use super::step::{self, Resolve, Step, TypeSource, check_literal};
use super::term::{self, Term};
use super::types::{Inference, TypeSet, Unknown, ValueType};
use super::{Checked, Machine};
use crate::{Diagnostic, Record, RecordId, Records, Span};

/// The most variables and typed places that one rule binds.
pub const MOST_BINDINGS: usize = 16;
/// The most steps of one condition.
pub const MOST_CONDITION_STEPS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Pat,
    Rewrite,
    Combine,
    Expand,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub steps: Vec<Step<TypeSource>>,
    /// Its place in the record's `When`.
    pub index: usize,
}

/// A checked rule. A record whose fragments have several bodies gives one for each alternative.
#[derive(Clone, Debug)]
pub struct Rule {
    pub record: RecordId,
    pub kind: RuleKind,
    pub parts: Vec<Part>,
    pub types: Vec<TypeSet>,
    /// The part that each binding holds. A chained operation that the rule folds comes first.
    pub bindings: Vec<usize>,
    pub conditions: Vec<Condition>,
    pub result: Vec<Step<TypeSource>>,
    pub requirements: Requirements,
}

/// A record's name, or its file and line if it has none. A rule of the library whose name a user's rule has taken is
/// called by [`shadowed_name`].
pub fn name_of(record: Record) -> String {
    if record.shadowed_by().is_some_and(|other| other.is_a("Rule")) {
        return shadowed_name(record.name());
    }
    let place = record.place();
    let file = place.path.rsplit(['/', '\\']).next().unwrap_or_default();
    if record.is_anonymous() { format!("{file}:{}", place.line) } else { record.name().to_owned() }
}

/// What a rule of the library is called while a user's rule has its name.
pub fn shadowed_name(name: &str) -> String {
    format!("builtin:{name}")
}

impl Rule {
    pub fn root(&self) -> RecordId {
        let PartKind::Operation(operation) = self.parts[0].kind else { unreachable!("the root is an operation") };
        operation
    }

    pub fn type_of(&self, part: usize) -> TypeSet {
        self.types[self.parts[part].ty]
    }

    pub fn instructions(&self) -> impl Iterator<Item = RecordId> {
        self.result
            .iter()
            .filter_map(|step| if let Step::Instruction { instruction, .. } = step { Some(*instruction) } else { None })
    }

    /// In halves: one for needing features, and two for everything else that it tests, types aside.
    pub(super) fn size(&self) -> usize {
        let tests = self
            .parts
            .iter()
            .map(|part| usize::from(part.kind != PartKind::Any) + part.predicates.len() + part.repeats.len());
        2 * (tests.sum::<usize>() + self.conditions.len()) + usize::from(!self.requirements.is_empty())
    }
}

/// The alternatives of a record of class `Rule`. None, if it has an error, which is reported.
pub fn check(record: Record, machine: &dyn Machine) -> Vec<Rule> {
    let fields = ["From", "To", "When", "Requires", "Unless"].map(|name| record.field(name));
    if record.has_errors() {
        return Vec::new();
    }
    let rules = term::alternatives(record.records(), fields[0]).and_then(|alternatives| {
        let result = term::single(record.records(), fields[1])?;
        let conditions =
            fields[2].elements().map(|it| term::single(record.records(), it)).collect::<Checked<Vec<_>>>()?;
        alternatives.iter().map(|pattern| alternative(record, machine, pattern, &result, &conditions)).collect()
    });
    rules.map_err(|error| record.error(error)).unwrap_or_default()
}

fn kind_of(record: Record) -> Checked<RuleKind> {
    let kinds = [RuleKind::Pat, RuleKind::Rewrite, RuleKind::Combine, RuleKind::Expand];
    let kind = kinds.into_iter().find(|kind| record.is_a(&format!("{kind:?}")));
    kind.ok_or_else(|| Diagnostic::new(record.span(), "a rule is a `Pat`, a `Rewrite`, a `Combine` or an `Expand`"))
}

fn alternative<'a>(
    record: Record<'a>,
    machine: &'a dyn Machine,
    from: &Term<'a>,
    to: &Term<'a>,
    when: &[Term<'a>],
) -> Checked<Rule> {
    let (records, kind) = (record.records(), kind_of(record)?);
    let mut checker = Checker::new(machine);
    let mut pattern = checker.pattern(from)?;
    check_predicates(records, &pattern.parts, kind)?;
    let result = checker.result(records, &pattern, to, kind)?;
    let conditions = when.iter().map(|condition| checker.condition(condition)).collect::<Checked<Vec<_>>>()?;
    checker.settle()?;
    checker.check_literals()?;
    let types = number_types(&mut pattern, &checker.types)?;
    let folded_load = (1..pattern.parts.len())
        .find(|&part| pattern.parts[part].is_folded(records) && pattern.parts[part].is_chained(records));
    if kind == RuleKind::Pat {
        checker.check_instructions(records, &pattern.parts[folded_load.unwrap_or(0)])?;
        checker.check_scalar_use(records, &pattern)?;
    }
    let mut binder = Binder { types: &checker.types, pattern: &pattern, bindings: Vec::from_iter(folded_load) };
    let result = step::finish(&checker.drafts, result, &mut binder)?;
    let conditions = conditions.into_iter().enumerate().map(|(index, last)| {
        let steps = step::finish(&checker.drafts, last, &mut binder)?;
        if steps.len() > MOST_CONDITION_STEPS {
            return Err(Diagnostic::new(
                when[index].span,
                format!("this condition takes more steps than the limit of {MOST_CONDITION_STEPS}"),
            ));
        }
        Ok(Condition { steps, index })
    });
    let (conditions, bindings) = (conditions.collect::<Checked<_>>()?, binder.bindings);
    let requirements = Requirements::default();
    let rule =
        Rule { record: record.id(), kind, parts: pattern.parts, types, bindings, conditions, result, requirements };
    Ok(Rule { requirements: Requirements::of(record, rule.instructions())?, ..rule })
}

/// Whether two predicates never hold together.
pub(super) fn exclusive(records: &Records, first: RecordId, second: RecordId) -> bool {
    let group = |id| records.record(id).string("Group");
    first != second && !group(first).is_empty() && group(first) == group(second)
}

fn check_predicates(records: &Records, parts: &[Part], kind: RuleKind) -> Checked<()> {
    for (part, &predicate) in
        parts.iter().flat_map(|part| part.predicates.iter().map(move |predicate| (part, predicate)))
    {
        let record = records.record(predicate);
        if kind != RuleKind::Pat && record.bit("PatternOnly") {
            let error = Diagnostic::new(part.span, format!("`{}` is for a `Pat` only", record.name()));
            return Err(error.help("a rewrite runs as its node is created, before the node's uses are known"));
        }
        if let Some(&other) = part.predicates.iter().find(|&&other| exclusive(records, predicate, other)) {
            let other = records.record(other).name();
            return Err(Diagnostic::new(
                part.span,
                format!("unreachable rule: no node is both `{}` and `{other}`", record.name()),
            ));
        }
    }
    Ok(())
}

fn has_predicate(records: &Records, part: &Part, name: &str) -> bool {
    part.predicates.iter().any(|&predicate| records.record(predicate).name() == name)
}

/// Lists the distinct types of the parts, and checks that their literals fit.
fn number_types(pattern: &mut Pattern, types: &Inference) -> Checked<Vec<TypeSet>> {
    let mut distinct = Vec::new();
    for (part, &ty) in pattern.parts.iter_mut().zip(&pattern.types) {
        part.ty = distinct.iter().take_while(|&&other| other != types.find(ty)).count();
        if part.ty == distinct.len() {
            distinct.push(types.find(ty));
        }
        if let PartKind::Integer(value) = part.kind {
            check_literal(value, types.known(ty), part.span)?;
        }
    }
    Ok(distinct.into_iter().map(|ty| types.set(ty)).collect())
}

impl<'a> Checker<'a> {
    fn result(&mut self, records: &Records, pattern: &Pattern, term: &Term<'a>, kind: RuleKind) -> Checked<usize> {
        let (root, expected, span) = (&pattern.parts[0], pattern.types[0], term.span);
        let last =
            self.compute(term, if kind == RuleKind::Pat { Purpose::Instructions } else { Purpose::Operations })?;
        let found = self.drafts[last].ty;
        let is_void = |ty| self.types.known(ty) == Some(ValueType::VOID);
        let needs_no_value = is_void(expected) || has_predicate(records, root, "unused");
        if kind != RuleKind::Pat || (is_void(found) && !needs_no_value) {
            self.types.unify(found, span, expected)?;
        } else if !needs_no_value {
            self.sizes.push(SameSize { found, span, expected, reason: (root.span, "the matched value".into()) });
        }
        Ok(last)
    }

    fn condition(&mut self, term: &Term<'a>) -> Checked<usize> {
        let last = self.compute(term, Purpose::Condition)?;
        self.types.narrow(self.drafts[last].ty, term.span, TypeSet::Exactly(ValueType::int(1)), term.span)?;
        Ok(last)
    }

    /// `replaced` is the root, or the load that the rule folds.
    fn check_instructions(&self, records: &Records, replaced: &Part) -> Checked<()> {
        let is_chained = replaced.is_chained(records);
        for draft in &self.drafts {
            let Step::Instruction { instruction, .. } = draft.step else { continue };
            let (name, signature) =
                (records.record(instruction).name(), self.machine.signature(records.record(instruction)));
            if signature.reserved {
                return Err(Diagnostic::new(draft.span, format!("only the compiler makes `{name}`")));
            }
            if signature.chained && !is_chained {
                let error = Diagnostic::new(draft.span, format!("`{name}` has memory or control effects"));
                return Err(error.label(replaced.span, "this operation has none"));
            }
        }
        Ok(())
    }

    /// A scalar instruction reads only what all lanes agree on: constants, lane masks, and what lies under `uniform`.
    fn check_scalar_use(&self, records: &Records, pattern: &Pattern) -> Checked<()> {
        let is_uniform = |index: usize| {
            let part = &pattern.parts[index];
            let always = matches!(part.kind, PartKind::Operation(id) if records.record(id).bit("AlwaysUniform"));
            always
                || has_predicate(records, part, "uniform")
                || self.types.known(pattern.types[index]) == Some(ValueType::VOID)
        };
        let mut may_diverge: Vec<bool> = Vec::new();
        for draft in &self.drafts {
            let diverges = match draft.step {
                Step::Input(part) => {
                    let mut path = std::iter::successors(Some(part), |&part| pattern.parts[part].parent);
                    !draft.constant && self.types.known(draft.ty) != Some(ValueType::int(1)) && !path.any(is_uniform)
                }
                _ => draft.step.arguments().iter().any(|&argument| may_diverge[argument]),
            };
            let mut is_mask = false;
            if let Step::Instruction { instruction, .. } = draft.step {
                let instruction = records.record(instruction);
                if diverges && self.machine.signature(instruction).scalar {
                    let message =
                        format!("`{}` is a scalar instruction, but the node may be divergent", instruction.name());
                    let error = Diagnostic::new(draft.span, message)
                        .label(pattern.parts[0].span, "this may differ from lane to lane");
                    return Err(error.help("match `(uniform ...)`, or pick a vector instruction"));
                }
                is_mask = self.types.known(draft.ty) == Some(ValueType::int(1));
            }
            may_diverge.push(diverges && !is_mask);
        }
        Ok(())
    }
}

/// Gives a binding to each part that a step reads, or takes a type from.
struct Binder<'a> {
    types: &'a Inference,
    pattern: &'a Pattern,
    bindings: Vec<usize>,
}

impl Resolve for Binder<'_> {
    type Type = TypeSource;

    fn ty(&mut self, unknown: Unknown, span: Span) -> Checked<TypeSource> {
        if let Some(ty) = self.types.known(unknown) {
            return Ok(TypeSource::Fixed(ty));
        }
        let mut parts = [0].into_iter().chain(self.bindings.clone()).chain(0..self.pattern.parts.len());
        match parts.find(|&part| self.types.find(self.pattern.types[part]) == self.types.find(unknown)) {
            Some(0) => Ok(TypeSource::Root),
            Some(part) => self.input(part, span).map(TypeSource::Binding),
            None => Err(undetermined(span)),
        }
    }

    fn input(&mut self, part: usize, span: Span) -> Checked<u8> {
        if part == 0 {
            return Err(Diagnostic::new(span, "a rule cannot read the node that it replaces"));
        }
        let binding = self.bindings.iter().take_while(|&&bound| bound != part).count();
        if binding == MOST_BINDINGS {
            return Err(Diagnostic::new(span, format!("the rule reads more values than the limit of {MOST_BINDINGS}")));
        }
        if binding == self.bindings.len() {
            self.bindings.push(part);
        }
        Ok(binding as u8)
    }
}
