//! Compares two forms with one root operation: whether a node can match both, and whether one matches all that the
//! other does.

use super::form::{Form, Place, Property};
use super::pattern::PartKind;
use super::rule::{Rule, exclusive};
use super::types::TypeSet;
use crate::Records;

/// A form and its rule.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub rule: &'a Rule,
    pub form: &'a Form,
}

impl View<'_> {
    fn kind_at(self, place: Place) -> PartKind {
        self.form.part_at(place).map_or(PartKind::Any, |part| self.rule.parts[part].kind)
    }

    fn type_at(self, place: Place) -> Option<TypeSet> {
        self.form.part_at(place).map(|part| self.rule.type_of(part))
    }

    fn repeats(self) -> impl Iterator<Item = [Place; 2]> {
        self.form
            .checks
            .iter()
            .filter_map(|check| if let (Property::Same(a), b) = *check { Some([a, b]) } else { None })
    }

    /// Whether no node matches both.
    pub fn is_disjoint(self, other: Self, records: &Records) -> bool {
        let differ = |(index, &place): (usize, &Place)| {
            let Some(twin) = other.form.part_at(place) else { return false };
            let Some(types) = self.rule.type_of(index).intersect(other.rule.type_of(twin)) else { return true };
            let (a, b) = (&self.rule.parts[index], &other.rule.parts[twin]);
            kinds_differ(a.kind, b.kind, types)
                || a.predicates.iter().any(|&a| b.predicates.iter().any(|&b| exclusive(records, a, b)))
        };
        self.form.places.iter().enumerate().any(differ) || self.rule.requirements.contradicts(&other.rule.requirements)
    }

    /// Whether an ordinary node matches both: not only one whose operands are all constants, and so is folded, or one
    /// in which two values happen to be the same.
    pub fn is_ambiguous(self, other: Self, records: &Records) -> bool {
        let is_constant = |place| self.kind_at(place).is_constant() || other.kind_at(place).is_constant();
        let repeats_constant = |place| {
            self.repeats().chain(other.repeats()).any(|pair| pair.contains(&place) && pair.into_iter().any(is_constant))
        };
        let folds = |view: Self| {
            view.rule.parts.iter().any(|part| {
                let pure = matches!(part.kind, PartKind::Operation(id) if records.record(id).bit("Lanewise"));
                pure && part
                    .operands
                    .iter()
                    .map(|&operand| view.form.places[operand])
                    .all(|place| is_constant(place) || repeats_constant(place))
            })
        };
        let alike = self.form.checks == other.form.checks;
        let coincide =
            self.repeats().next().is_some() && other.repeats().next().is_some() && !self.repeats().eq(other.repeats());
        !self.is_disjoint(other, records) && (alike || !(coincide || folds(self) || folds(other)))
    }

    /// Whether this matches every node that `other` does.
    pub fn covers(self, other: Self) -> bool {
        let within =
            |place, set: TypeSet| other.type_at(place).is_some_and(|found| found.intersect(set) == Some(found));
        let follows = |check: &(Property, Place)| match *check {
            _ if other.form.checks.binary_search(check).is_ok() => true,
            (Property::Type(ty), place) => within(place, TypeSet::Exactly(ty)),
            (Property::Shape(shape), place) => within(place, TypeSet::Any(shape)),
            (Property::SameType(a), b) => {
                matches!(other.type_at(a), Some(exact @ TypeSet::Exactly(_)) if within(b, exact))
            }
            (Property::Integer(value), place) => {
                let value = other.type_at(place).map_or(value, |types| types.normalize(value));
                other.form.checks.contains(&(Property::Integer(value), place))
            }
            (Property::Feature(feature, present), _) => other.rule.requirements.guarantees(feature, present),
            _ => false,
        };
        self.rule.conditions.is_empty() && self.form.checks.iter().all(follows)
    }
}

fn kinds_differ(a: PartKind, b: PartKind, types: TypeSet) -> bool {
    use PartKind::{Float, Hook, Integer, Operation};
    match (a, b) {
        (Operation(a), Operation(b)) | (Hook(a), Hook(b)) => a != b,
        (Operation(_), other) | (other, Operation(_)) => other.is_constant(),
        (Integer(a), Integer(b)) => types.normalize(a) != types.normalize(b),
        (Float(a), Float(b)) => a != b,
        (Integer(integer), Float(bits)) | (Float(bits), Integer(integer)) => (integer == 0) != (bits == 0),
        _ => false,
    }
}
