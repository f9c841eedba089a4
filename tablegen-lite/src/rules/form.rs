//! Lists the forms of a rule, one for each order of its commutative operands, as sets of checks on places.

use std::collections::HashMap;

use super::pattern::PartKind;
use super::rule::Rule;
use super::step::{Step, TypeSource};
use super::types::{Shape, TypeSet, ValueType};
use crate::{Diagnostic, RecordId, Records};

const COMMUTATIVE_LIMIT: usize = 8;

/// A node, named by the way to it from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place(usize);

/// The last step of the way to a place: an operand of its parent, or a result of a hook on its parent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    pub parent: Place,
    pub hook: Option<RecordId>,
    pub index: usize,
}

#[derive(Default)]
pub(super) struct Places {
    edges: Vec<Edge>,
    known: HashMap<Edge, Place>,
}

impl Places {
    pub const ROOT: Place = Place(0);

    pub fn edge(&self, Place(index): Place) -> Option<Edge> {
        index.checked_sub(1).map(|index| self.edges[index])
    }

    pub fn at(&mut self, edge: Edge) -> Place {
        *self.known.entry(edge).or_insert_with(|| {
            self.edges.push(edge);
            Place(self.edges.len())
        })
    }
}

/// Something that must hold of a place. The cheaper and more telling come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Property {
    Operation(RecordId),
    Type(ValueType),
    Integer(i64),
    Float(u64),
    Same(Place),
    Feature(RecordId, bool),
    Shape(Shape),
    SameType(Place),
    Predicate(RecordId),
    Foldable,
    Hook(RecordId),
}

pub(super) type Check = (Property, Place);

pub(super) struct Form {
    /// The rule's place among those compiled together.
    pub rule: usize,
    /// The place of each part.
    pub places: Vec<Place>,
    /// Sorted. The root's operation is not among them.
    pub checks: Vec<Check>,
}

impl Form {
    pub fn part_at(&self, place: Place) -> Option<usize> {
        self.places.iter().position(|&other| other == place)
    }
}

/// The distinct forms of a rule, as written first. Nodes are built with their constant second, so no form has it first.
pub(super) fn forms(records: &Records, index: usize, rule: &Rule, places: &mut Places) -> Vec<Form> {
    let commutes = |&part: &usize| matches!(rule.parts[part].kind, PartKind::Operation(id) if records.record(id).bit("Commutative"));
    let commutative: Vec<_> = (0..rule.parts.len()).filter(commutes).collect();
    if commutative.len() > COMMUTATIVE_LIMIT {
        let message = format!("the pattern has more commutative operations than the limit of {COMMUTATIVE_LIMIT}");
        records.record(rule.record).error(Diagnostic::new(rule.parts[0].span, message));
        return Vec::new();
    }
    let tested = parts_in_conditions(rule);
    let mut forms: Vec<Form> = Vec::new();
    for choice in 0..1 << commutative.len() {
        let swapped =
            |part| commutative.iter().position(|&other| other == part).is_some_and(|bit| choice >> bit & 1 != 0);
        let constant_first = commutative.iter().any(|&part| {
            let is_constant = |operand: usize| {
                rule.parts[rule.parts[part].operands[operand ^ usize::from(swapped(part))]].kind.is_constant()
            };
            is_constant(0) && !is_constant(1)
        });
        let form = Builder::new(records, rule, places).form(index, &swapped);
        let repeats = |other: &Form| {
            other.checks == form.checks && tested.iter().all(|&part| other.places[part] == form.places[part])
        };
        if !constant_first && !forms.iter().any(repeats) {
            forms.push(form);
        }
    }
    forms
}

fn parts_in_conditions(rule: &Rule) -> Vec<usize> {
    let steps = rule.conditions.iter().flat_map(|condition| &condition.steps);
    let bindings = steps.filter_map(|step| match *step {
        Step::Input(binding) | Step::Fact(_, binding, _) | Step::Width(TypeSource::Binding(binding), _) => {
            Some(binding)
        }
        _ => None,
    });
    bindings.map(|binding| rule.bindings[usize::from(binding)]).collect()
}

struct Builder<'a> {
    records: &'a Records,
    rule: &'a Rule,
    table: &'a mut Places,
    places: Vec<Place>,
    /// The parts in the order of this form.
    order: Vec<usize>,
    checks: Vec<Check>,
}

impl<'a> Builder<'a> {
    fn new(records: &'a Records, rule: &'a Rule, table: &'a mut Places) -> Self {
        Self {
            records,
            rule,
            table,
            places: vec![Places::ROOT; rule.parts.len()],
            order: Vec::new(),
            checks: Vec::new(),
        }
    }

    fn form(mut self, rule: usize, swapped: &dyn Fn(usize) -> bool) -> Form {
        self.place(0, swapped);
        for position in 0..self.order.len() {
            self.check_kind(self.order[position]);
            self.check_type(position);
        }
        self.check_repeats();
        for (features, present) in [(&self.rule.requirements.requires, true), (&self.rule.requirements.unless, false)] {
            self.checks.extend(features.iter().map(|&feature| (Property::Feature(feature, present), Places::ROOT)));
        }
        self.checks.sort_unstable();
        self.checks.dedup();
        Form { rule, places: self.places, checks: self.checks }
    }

    fn place(&mut self, part: usize, swapped: &dyn Fn(usize) -> bool) {
        self.order.push(part);
        let mut operands = self.rule.parts[part].operands.clone();
        if swapped(part) {
            operands.swap(0, 1);
        }
        let hook = if let PartKind::Hook(hook) = self.rule.parts[part].kind { Some(hook) } else { None };
        for (index, operand) in operands.into_iter().enumerate() {
            self.places[operand] = self.table.at(Edge { parent: self.places[part], hook, index });
            self.place(operand, swapped);
        }
    }

    fn check_kind(&mut self, index: usize) {
        let (part, place) = (&self.rule.parts[index], self.places[index]);
        let mut check = |property| self.checks.push((property, place));
        if let Some(constant) = self.records.get("constant").filter(|_| part.kind.is_constant()) {
            check(Property::Operation(constant.id()));
        }
        match part.kind {
            PartKind::Integer(value) => check(Property::Integer(self.rule.type_of(index).normalize(value))),
            PartKind::Float(bits) => check(Property::Float(bits)),
            PartKind::Hook(hook) => check(Property::Hook(hook)),
            PartKind::Operation(operation) if index > 0 => {
                check(Property::Operation(operation));
                if (!part.operands.is_empty() || part.is_chained(self.records)) && !part.is_folded(self.records) {
                    check(Property::Foldable);
                }
            }
            _ => {}
        }
        part.predicates.iter().for_each(|&predicate| check(Property::Predicate(predicate)));
    }

    /// The first part of each family has its type tested, unless its parent's signature settles it.
    fn check_type(&mut self, position: usize) {
        let (rule, index) = (self.rule, self.order[position]);
        let (part, place, earlier) = (&rule.parts[index], self.places[index], &self.order[..position]);
        if earlier.iter().any(|&other| rule.parts[other].family == part.family) {
            return;
        }
        let in_vector = part.parent.is_some_and(|parent| {
            let lanewise =
                matches!(rule.parts[parent].kind, PartKind::Operation(id) if self.records.record(id).bit("Lanewise"));
            lanewise && matches!(rule.type_of(parent), TypeSet::Exactly(ty) if ty.lanes > 1)
        });
        let twin = earlier.iter().find(|&&other| rule.parts[other].ty == part.ty);
        let property = match (rule.type_of(index), twin) {
            _ if part.fixed_by_parent && !in_vector => return,
            (TypeSet::Exactly(ValueType::VOID), _) | (TypeSet::Any(Shape::ANY), None) => return,
            (TypeSet::Exactly(ty), _) => Property::Type(ty),
            (TypeSet::Any(_), Some(&twin)) => Property::SameType(self.places[twin]),
            (TypeSet::Any(shape), None) => Property::Shape(shape),
        };
        self.checks.push((property, place));
    }

    /// Each repeat of a node is compared with its first occurrence in this form.
    fn check_repeats(&mut self) {
        let mut groups: Vec<usize> = (0..self.rule.parts.len()).collect();
        for (index, part) in self.rule.parts.iter().enumerate() {
            for &earlier in &part.repeats {
                let (from, to) = (groups[index], groups[earlier]);
                groups.iter_mut().filter(|group| **group == from).for_each(|group| *group = to);
            }
        }
        for (position, &part) in self.order.iter().enumerate() {
            if let Some(&first) = self.order[..position].iter().find(|&&other| groups[other] == groups[part]) {
                self.checks.push((Property::Same(self.places[first]), self.places[part]));
            }
        }
    }
}
