//! Orders the rules of one root operation, and reports those that are ambiguous or can never fire.
//!
//! The larger rule comes first, and of two of a size the earlier. `Before` and `Order` override that, and disturb the
//! other rules as little as they can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::overlap::View;
use super::rule::name_of;
use crate::{Diagnostic, Field, Record, RecordId, Records, Span, Value};

/// What `Before` and `Order` say, with all that follows from it.
#[derive(Default)]
pub(super) struct Precedence {
    later: BTreeMap<RecordId, HashSet<RecordId>>,
}

/// The rules that an element of a list stands for: one, or those of a `defm`.
fn members<'a>(records: &'a Records, element: Field<'a>) -> Vec<Record<'a>> {
    let values = element.value.as_list().unwrap_or(std::slice::from_ref(element.value));
    values
        .iter()
        .filter_map(Value::as_record)
        .map(|id| records.record(id))
        .filter(|record| record.is_a("Rule"))
        .collect()
}

impl Precedence {
    /// Reads the rules and orders outside the library. The library's rules are always tried after those.
    pub fn new(records: &Records) -> Self {
        let mut edges: BTreeMap<RecordId, Vec<(RecordId, Span)>> = BTreeMap::new();
        let mut add = |owner: Record, first: Record, second: Record, span| {
            if first.in_library() && !owner.has_errors() {
                let error =
                    Diagnostic::new(span, format!("`{}` is built in, so it cannot be reordered", name_of(first)));
                owner
                    .error(error.help("loaded rules are tried before the built-in ones; `--disable` turns a rule off"));
            }
            edges.entry(first.id()).or_default().push((second.id(), span));
        };
        for rule in records.of_class("Rule").filter(|rule| !rule.in_library() && !rule.has_errors()) {
            let before = rule.field("Before");
            let later = before.elements().flat_map(|element| members(records, element));
            later.filter(|&later| later != rule).for_each(|later| add(rule, rule, later, before.span));
        }
        for order in records.of_class("Order").filter(|order| !order.in_library()) {
            let list = order.field("Rules");
            let groups: Vec<_> = list.elements().map(|element| members(records, element)).collect();
            for pair in groups.windows(2) {
                pair[0]
                    .iter()
                    .for_each(|&first| pair[1].iter().for_each(|&second| add(order, first, second, list.span)));
            }
        }
        Self::close(records, &edges)
    }

    fn close(records: &Records, edges: &BTreeMap<RecordId, Vec<(RecordId, Span)>>) -> Self {
        let (mut precedence, mut in_cycles) = (Self::default(), HashSet::new());
        for (&first, direct) in edges {
            let (mut later, mut pending, mut back) = (HashSet::new(), direct.clone(), None);
            while let Some((next, span)) = pending.pop() {
                if next == first {
                    back = Some(span);
                } else if later.insert(next) {
                    pending.extend(edges.get(&next).into_iter().flatten());
                }
            }
            match back {
                None => drop(precedence.later.insert(first, later)),
                Some(_) if in_cycles.contains(&first) => {}
                Some(span) => {
                    let rule = records.record(first);
                    let error =
                        Diagnostic::new(rule.span(), format!("cyclic order: `{}` comes before itself", name_of(rule)));
                    rule.error(error.label(span, "this closes the cycle"));
                    in_cycles.extend(later);
                }
            }
        }
        precedence
    }

    fn before(&self, first: &[View], second: &[View]) -> bool {
        self.later.get(&first[0].rule.record).is_some_and(|later| later.contains(&second[0].rule.record))
    }

    /// Sorts rules, each given by its forms, into the order in which they are tried.
    pub fn sort<'a>(&self, records: &Records, mut rules: Vec<Vec<View<'a>>>) -> Vec<View<'a>> {
        rules.sort_by_key(|forms| Reverse(forms[0].rule.size()));
        self.report_ambiguities(records, &rules);
        let mut sorter = Sorter {
            records,
            precedence: self,
            rules: &rules,
            seen: vec![false; rules.len()],
            waiting: Vec::new(),
            sorted: Vec::new(),
        };
        (0..rules.len()).for_each(|index| sorter.visit(index));
        sorter.sorted
    }

    fn report_ambiguities(&self, records: &Records, rules: &[Vec<View>]) {
        for peers in rules.chunk_by(|a, b| a[0].rule.size() == b[0].rule.size()) {
            for (index, second) in peers.iter().enumerate() {
                let clashes = |first: &&Vec<View>| {
                    let ordered = first[0].rule.record == second[0].rule.record
                        || self.before(first, second)
                        || self.before(second, first);
                    !ordered && first[0].is_ambiguous(second[0], records)
                };
                for first in peers[..index].iter().filter(clashes).take(3) {
                    let [earlier, later] = [first, second].map(|forms| records.record(forms[0].rule.record));
                    let (name, other) = (name_of(later), name_of(earlier));
                    let message =
                        format!("ambiguous rules: `{name}` and `{other}` are of one size and match the same nodes");
                    let error = Diagnostic::new(later.span(), message).label(earlier.span(), "the other rule");
                    later.error(
                        error.help("say which is tried first: give it `let Before = [...];` with the other's name"),
                    );
                }
            }
        }
    }
}

struct Sorter<'a, 'b> {
    records: &'a Records,
    precedence: &'a Precedence,
    /// By size.
    rules: &'a [Vec<View<'b>>],
    seen: Vec<bool>,
    /// The rules that wait for those that precede them.
    waiting: Vec<usize>,
    sorted: Vec<View<'b>>,
}

impl Sorter<'_, '_> {
    /// Places a rule after those that must precede it, and after the larger ones that it overlaps, where that can be.
    fn visit(&mut self, index: usize) {
        if std::mem::replace(&mut self.seen[index], true) {
            return;
        }
        let rule = &self.rules[index];
        self.waiting.push(index);
        for (position, other) in self.rules.iter().enumerate() {
            let overlaps = || rule.iter().any(|a| other.iter().any(|b| !a.is_disjoint(*b, self.records)));
            let is_free = || !self.waiting.iter().any(|&waiting| self.precedence.before(&self.rules[waiting], other));
            if !self.seen[position]
                && (self.precedence.before(other, rule) || (position < index && is_free() && overlaps()))
            {
                self.visit(position);
            }
        }
        self.waiting.pop();
        self.sorted.extend(rule);
    }
}

/// For each record with a form that is tried, whether a node can reach it, or else the rule that takes them all.
#[derive(Default)]
pub(super) struct Reach(BTreeMap<RecordId, Option<RecordId>>);

impl Reach {
    pub fn add(&mut self, sorted: &[View]) {
        for (index, view) in sorted.iter().enumerate() {
            let record = view.rule.record;
            if self.0.get(&record) != Some(&None) {
                let cover =
                    sorted[..index].iter().find(|earlier| earlier.rule.record != record && earlier.covers(*view));
                self.0.insert(record, cover.map(|cover| cover.rule.record));
            }
        }
    }

    pub fn report(self, records: &Records) {
        for (record, cover) in self.0 {
            let (record, Some(cover)) = (records.record(record), cover.map(|id| records.record(id))) else { continue };
            if !record.has_errors() && !cover.has_errors() {
                let message = format!(
                    "unreachable rule: `{}` takes every node that `{}` matches",
                    name_of(cover),
                    name_of(record)
                );
                record.error(Diagnostic::new(record.span(), message).label(cover.span(), "this rule is tried first"));
            }
        }
    }
}
