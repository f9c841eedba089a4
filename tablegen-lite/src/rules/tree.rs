//! Builds the decision tree of forms that are tried in order.
//!
//! The first form picks the question that most forms share. Every form that asks it joins the first, unless it would
//! overtake one that it overlaps. When nothing in that group matches, the walk goes on with the forms that are left.

use std::collections::{BTreeMap, HashMap};

use super::form::{Check, Edge, Place, Places, Property};
use super::overlap::View;
use super::pattern::MOST_PARTS;
use super::table::{Decision, REGISTERS, Run, Test, Tree};
use crate::{RecordId, Records};

/// The position of each record among those of its class.
pub(super) struct Numbering(HashMap<RecordId, u16>);

impl Numbering {
    pub fn new(records: &Records) -> Self {
        let predicates = records.of_class("Predicate").filter(|record| !record.is_a("Flag")).collect();
        let classes = ["Operation", "Hook", "Feature", "Flag"].map(|class| records.of_class(class).collect::<Vec<_>>());
        let numbered = classes.into_iter().chain([predicates]).flat_map(|class| class.into_iter().zip(0..));
        Self(numbered.map(|(record, number)| (record.id(), number)).collect())
    }

    pub fn of(&self, record: RecordId) -> u16 {
        self.0[&record]
    }
}

/// A form, and its checks that are still to be made.
struct Row<'a> {
    view: View<'a>,
    checks: Vec<Check>,
}

/// Whether one decision answers both checks.
fn same_question(a: &Check, b: &Check) -> bool {
    a.1 == b.1
        && (a.0 == b.0
            || matches!(
                (a.0, b.0),
                (Property::Operation(_), Property::Operation(_)) | (Property::Type(_), Property::Type(_))
            ))
}

pub(super) struct Builder<'a> {
    pub records: &'a Records,
    pub numbering: &'a Numbering,
    pub places: &'a Places,
    pub tree: &'a mut Tree,
    /// The place that each new decision tests.
    pub tested: Vec<Place>,
}

/// What each register holds: the root, or the end of an edge.
type Registers = Vec<Option<Edge>>;

impl Builder<'_> {
    /// Returns the first decision.
    pub fn build(&mut self, forms: &[View]) -> u32 {
        let start = self.next();
        self.sequence(forms.iter().map(|&view| Row { view, checks: view.form.checks.clone() }).collect(), vec![None]);
        start
    }

    fn next(&self) -> u32 {
        self.tree.decisions.len() as u32
    }

    /// Returns the decisions that leave when they fail.
    fn sequence(&mut self, mut rows: Vec<Row>, mut registers: Registers) -> Vec<usize> {
        // What earlier groups loaded is kept while the largest pattern would still find room.
        let kept = registers.len().max(REGISTERS - MOST_PARTS);
        let mut exits = Vec::new();
        while !rows.is_empty() {
            let next = self.next();
            exits.iter().for_each(|&exit: &usize| self.tree.decisions[exit].otherwise = next);
            exits = match self.choose(&rows) {
                Some(question) => {
                    let group = self.take_group(&mut rows, &question);
                    self.group(question, group, &mut registers)
                }
                None => self.accept(rows.remove(0).view, &mut registers),
            };
            registers.truncate(kept);
        }
        exits
    }

    /// Whether the node at `place` is known to exist.
    fn is_reachable(&self, row: &Row, place: Place) -> bool {
        let opens =
            |check: &Check, parent| check.1 == parent && matches!(check.0, Property::Operation(_) | Property::Hook(_));
        self.places.edge(place).is_none_or(|edge| !row.checks.iter().any(|check| opens(check, edge.parent)))
    }

    fn is_ready(&self, row: &Row, &(property, place): &Check) -> bool {
        self.is_reachable(row, place)
            && match property {
                Property::Same(other) | Property::SameType(other) => self.is_reachable(row, other),
                Property::Operation(_) => true,
                _ => !row.checks.iter().any(|check| check.1 == place && matches!(check.0, Property::Operation(_))),
            }
    }

    /// Hooks cost the most, so they come last.
    fn choose(&self, rows: &[Row]) -> Option<Check> {
        let askers = |question: &Check| {
            rows.iter().filter(|row| row.checks.iter().any(|check| same_question(check, question))).count()
        };
        let ready = rows[0].checks.iter().filter(|check| self.is_ready(&rows[0], check));
        ready.rev().max_by_key(|check| (!matches!(check.0, Property::Hook(_)), askers(check))).copied()
    }

    /// Removes the rows that ask `question` from `rows`, and returns them by their answers.
    fn take_group<'a>(&self, rows: &mut Vec<Row<'a>>, question: &Check) -> BTreeMap<Property, Vec<Row<'a>>> {
        let mut group: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for mut row in std::mem::take(rows) {
            let asked =
                row.checks.iter().position(|check| same_question(check, question) && self.is_ready(&row, check));
            match asked.filter(|_| rows.iter().all(|left| left.view.is_disjoint(row.view, self.records))) {
                Some(position) => group.entry(row.checks.remove(position).0).or_default().push(row),
                None => rows.push(row),
            }
        }
        group
    }

    fn group(
        &mut self,
        (property, place): Check,
        group: BTreeMap<Property, Vec<Row>>,
        registers: &mut Registers,
    ) -> Vec<usize> {
        let mut test = self.test(property, registers);
        let index = self.decide(test, place, registers);
        let mut inner = registers.clone();
        if let (Test::Hook { first, count, .. }, Property::Hook(hook)) = (&mut test, property) {
            *first = inner.len() as u8;
            inner.extend((0..usize::from(*count)).map(|index| Some(Edge { parent: place, hook: Some(hook), index })));
        }
        let (mut exits, mut cases) = (vec![index], Vec::new());
        for (answer, rows) in group {
            match answer {
                Property::Operation(operation) => cases.push((self.numbering.of(operation).into(), self.next())),
                Property::Type(ty) => cases.push((ty.key(), self.next())),
                _ => {}
            }
            exits.extend(self.sequence(rows, inner.clone()));
        }
        if let Test::Operation(run) | Test::Type(run) = &mut test {
            cases.sort_unstable();
            *run = Run::append(&mut self.tree.cases, cases);
        }
        self.tree.decisions[index].test = test;
        exits
    }

    /// The test for a property. Its cases and its result registers are filled in later.
    fn test(&mut self, property: Property, registers: &mut Registers) -> Test {
        match property {
            Property::Operation(_) => Test::Operation(Run(0, 0)),
            Property::Type(_) => Test::Type(Run(0, 0)),
            Property::Integer(value) => Test::Integer(value),
            Property::Float(bits) => Test::Float(bits),
            Property::Same(other) => Test::Same(self.register(other, registers)),
            Property::SameType(other) => Test::SameType(self.register(other, registers)),
            Property::Feature(feature, present) => Test::Feature(self.numbering.of(feature), present),
            Property::Shape(shape) => Test::Shape(shape),
            Property::Predicate(flag) if self.records.record(flag).is_a("Flag") => Test::Flag(self.numbering.of(flag)),
            Property::Predicate(predicate) => Test::Predicate(self.numbering.of(predicate)),
            Property::Foldable => Test::Foldable,
            Property::Hook(hook) => Test::Hook {
                hook: self.numbering.of(hook),
                first: 0,
                count: self.records.record(hook).list("Results").len() as u8,
            },
        }
    }

    /// Adds a decision on the node at `place`, which loads the node if no register holds it.
    fn decide(&mut self, test: Test, place: Place, registers: &mut Registers) -> usize {
        let edge = self.places.edge(place);
        let held = registers.iter().position(|&held| held == edge);
        let load =
            edge.filter(|_| held.is_none()).map(|edge| (self.register(edge.parent, registers), edge.index as u8));
        let register = held.unwrap_or(registers.len()) as u8;
        registers.extend(load.map(|_| edge));
        self.tested.push(place);
        self.tree.decisions.push(Decision { test, register, load, otherwise: Decision::REJECT });
        self.tree.decisions.len() - 1
    }

    fn register(&mut self, place: Place, registers: &mut Registers) -> u8 {
        match registers.iter().position(|&held| held == self.places.edge(place)) {
            Some(register) => register as u8,
            None => {
                let decision = self.decide(Test::Pass, place, registers);
                self.tree.decisions[decision].register
            }
        }
    }

    fn accept(&mut self, View { rule, form }: View, registers: &mut Registers) -> Vec<usize> {
        let sources = rule.bindings.iter().map(|&part| {
            let (place, edge) = (form.places[part], self.places.edge(form.places[part]));
            match edge.filter(|_| !registers.contains(&edge)) {
                Some(edge) => (self.register(edge.parent, registers), Some(edge.index as u8)),
                None => (self.register(place, registers), None),
            }
        });
        let sources = sources.collect();
        let test = Test::Accept(form.rule as u16, Run::share(&mut self.tree.bindings, sources));
        vec![self.decide(test, Places::ROOT, registers)]
    }
}
