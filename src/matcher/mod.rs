//! The one rule engine. It walks the decision trees that tablegen-lite makes, built in or loaded at run time.

mod condition;
mod library;
mod load;
pub mod modifiers;
mod native;
mod phase;
mod signature;
mod step;
mod subject;
mod tables;
#[cfg(test)]
mod tests;
mod walk;
mod watch;

pub use tablegen_lite::rules::MOST_BINDINGS;

use crate::ops::Op;
use crate::target::{Opcode, RuleId};
pub use load::{flags, opcode, operation};
pub use phase::Phase;
pub use signature::signature;
pub use step::{ResultStep, TypeSource};
pub use subject::{Hook, Predicate, Subject};
use tables::{BUILTIN, RuleInfo, Tables};
pub use watch::Outcome;

/// A rule that applies, and the nodes that its variables stand for.
pub struct Match<Node> {
    pub rule: RuleId,
    pub bindings: [Node; MOST_BINDINGS],
}

impl<Node: Copy + Default> Default for Match<Node> {
    fn default() -> Self {
        Self { rule: RuleId::NONE, bindings: [Node::default(); MOST_BINDINGS] }
    }
}

/// The rules that a compilation uses. Ids count the built-in rules first, then the loaded ones.
#[derive(Debug, Default)]
pub struct Rules {
    loaded: Option<Box<Tables>>,
    /// By id. Empty while no rule is off.
    disabled: Vec<bool>,
    /// The instructions of the loaded rules that name no features, each with its rule.
    assumed: Vec<(RuleId, Opcode)>,
    /// The built-in rules whose names loaded ones have taken, each with the name that it goes by.
    shadowed: Vec<(RuleId, String)>,
    files: load::Files,
    watch: Option<Box<watch::Watch>>,
}

impl Rules {
    pub const fn builtin() -> Self {
        Self {
            loaded: None,
            disabled: Vec::new(),
            assumed: Vec::new(),
            shadowed: Vec::new(),
            files: load::Files::NONE,
            watch: None,
        }
    }

    /// Leaves in `found` the first rule that applies to `root`, and says whether there is one. Loaded rules are tried
    /// before the built-in ones.
    #[inline]
    pub fn find<S: Subject>(&self, phase: Phase, subject: &mut S, root: S::Node, found: &mut Match<S::Node>) -> bool {
        if !self.are_plain() {
            return self.find_in_tables(phase, subject, root, found);
        }
        let matches = native::find(phase, subject, root, found);
        debug_assert!(match self.first_match(phase, subject, root) {
            Some(walked) => {
                let count = self.binding_count(walked.rule);
                matches && walked.rule == found.rule && walked.bindings[..count] == found.bindings[..count]
            }
            None => !matches,
        });
        matches
    }

    /// Whether these are the built-in rules, with none turned off or watched.
    #[inline]
    fn are_plain(&self) -> bool {
        self.loaded.is_none() && self.disabled.is_empty() && self.watch.is_none()
    }

    /// If a rewrite makes `op` of some operation one of that operation's operands: the operation, and which operand.
    /// Asking this first spares making a node only to match it.
    #[inline]
    pub fn projection(&self, op: Op) -> Option<(Op, u8)> {
        native::projection(op).filter(|_| self.are_plain())
    }

    #[inline(never)]
    fn find_in_tables<S: Subject>(
        &self,
        phase: Phase,
        subject: &mut S,
        root: S::Node,
        found: &mut Match<S::Node>,
    ) -> bool {
        let first = self.first_match(phase, subject, root);
        if let Some(watch) = &self.watch {
            watch.note(self, phase, subject, root, first.as_ref().map(|first| first.rule));
        }
        first.map(|first| *found = first).is_some()
    }

    fn first_match<S: Subject>(&self, phase: Phase, subject: &mut S, root: S::Node) -> Option<Match<S::Node>> {
        let op = subject.operation(root);
        let mut tables = self.loaded.as_deref().into_iter().chain([&BUILTIN]);
        tables.find_map(|tables| walk::walk(tables, tables.entry(phase, op)?, &self.disabled, subject, root).ok())
    }

    #[inline]
    fn info(&self, RuleId(id): RuleId) -> (&Tables, &RuleInfo) {
        let tables = self.loaded.as_deref().filter(|tables| id >= tables.first_id).unwrap_or(&BUILTIN);
        (tables, &tables.rules[usize::from(id - tables.first_id)])
    }

    /// Every rule. A record with alternatives has an id for each, all with its name.
    pub fn ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..BUILTIN.rules.len() + self.loaded.as_ref().map_or(0, |tables| tables.rules.len()))
            .map(|id| RuleId(id as u16))
    }

    #[inline]
    pub fn result(&self, rule: RuleId) -> &[ResultStep] {
        let (tables, info) = self.info(rule);
        &tables.steps[info.result.range()]
    }

    #[inline]
    pub fn binding_count(&self, rule: RuleId) -> usize {
        self.info(rule).1.bindings.into()
    }

    pub fn name(&self, rule: RuleId) -> &str {
        if let Some((_, name)) = self.shadowed.iter().find(|shadowed| shadowed.0 == rule) {
            return name;
        }
        let (tables, info) = self.info(rule);
        &tables.text[info.name.range()]
    }

    /// The file and the line that define the rule.
    pub fn place(&self, rule: RuleId) -> (&str, u32) {
        let (tables, info) = self.info(rule);
        (&tables.text[info.file.range()], info.line)
    }

    fn is_disabled(&self, RuleId(id): RuleId) -> bool {
        self.disabled.get(usize::from(id)) == Some(&true)
    }

    pub fn is_loaded(&self, RuleId(id): RuleId) -> bool {
        usize::from(id) >= BUILTIN.rules.len()
    }

    /// The same rules, with just these turned off.
    pub fn without(&self, is_off: impl Fn(RuleId) -> bool) -> Self {
        Self { loaded: self.loaded.clone(), disabled: self.ids().map(is_off).collect(), ..Self::builtin() }
    }

    /// Turns a rule off, and says whether there is one of that name.
    pub fn disable(&mut self, name: &str) -> bool {
        let named: Vec<_> = self.ids().map(|rule| self.name(rule) == name).collect();
        self.disabled.resize(named.len(), false);
        self.disabled.iter_mut().zip(&named).for_each(|(disabled, named)| *disabled |= named);
        named.contains(&true)
    }
}
