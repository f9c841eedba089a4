//! The features that a rule needs present and absent: its own, and those of its instructions.

use std::collections::BTreeSet;

use super::Checked;
use crate::{Diagnostic, Record, RecordId};

#[derive(Clone, Debug, Default)]
pub struct Requirements {
    pub requires: BTreeSet<RecordId>,
    pub unless: BTreeSet<RecordId>,
    /// What follows from those two, through `Implies` and `Excludes`.
    present: BTreeSet<RecordId>,
    absent: BTreeSet<RecordId>,
}

/// The features, and all that they imply.
fn closure(mut pending: Vec<Record>) -> BTreeSet<RecordId> {
    let mut found = BTreeSet::new();
    while let Some(feature) = pending.pop() {
        if found.insert(feature.id()) {
            pending.extend(feature.list("Implies"));
        }
    }
    found
}

impl Requirements {
    pub(super) fn of(rule: Record, instructions: impl Iterator<Item = RecordId>) -> Checked<Self> {
        let records = rule.records();
        let owners: Vec<_> = instructions.map(|id| records.record(id)).chain([rule]).collect();
        let listed = |field| owners.iter().flat_map(move |owner| owner.list(field));
        let ids = |field| listed(field).map(Record::id).collect::<BTreeSet<_>>();
        let present = closure(listed("Requires").collect());
        let excluded = present.iter().flat_map(|&id| records.record(id).list("Excludes")).map(Record::id);
        let absent: BTreeSet<_> = excluded.chain(ids("Unless")).collect();
        let Some(&feature) = present.intersection(&absent).next() else {
            return Ok(Self { requires: ids("Requires"), unless: ids("Unless"), present, absent });
        };
        let message =
            format!("unreachable rule: it needs `{}` both present and absent", records.record(feature).name());
        let limited = owners[..owners.len() - 1]
            .iter()
            .filter(|it| !(it.list("Requires").is_empty() && it.list("Unless").is_empty()));
        Err(limited.fold(Diagnostic::new(rule.span(), message), |error, instruction| {
            error.label(instruction.span(), format!("only some GPUs have `{}`", instruction.name()))
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.requires.is_empty() && self.unless.is_empty()
    }

    pub(super) fn contradicts(&self, other: &Self) -> bool {
        !self.present.is_disjoint(&other.absent) || !self.absent.is_disjoint(&other.present)
    }

    /// Whether a feature is present, or absent, wherever the rule applies.
    pub fn guarantees(&self, feature: RecordId, present: bool) -> bool {
        if present { &self.present } else { &self.absent }.contains(&feature)
    }
}
