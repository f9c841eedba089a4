//! The one rule engine. It walks the decision trees that tablegen-lite makes, built in or loaded at run time.

mod condition;
mod library;
mod load;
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

use crate::target::{Opcode, RuleId};
pub use load::{flags, opcode, operation};
pub use phase::Phase;
pub use signature::signature;
pub use step::{Step, TypeSource};
pub use subject::{Hook, Predicate, Subject};
use tables::{BUILTIN, RuleInfo, Tables};
pub use watch::Outcome;

/// A rule that applies, and the nodes that its variables stand for.
pub struct Match<Node> {
    pub rule: RuleId,
    pub bindings: [Node; MOST_BINDINGS],
}

/// The rules that a compilation uses. Ids count the built-in rules first, then the loaded ones.
#[derive(Debug, Default)]
pub struct Rules {
    loaded: Option<Box<Tables>>,
    /// By id. Empty while no rule is off.
    disabled: Vec<bool>,
    /// The instructions of the loaded rules that name no features, each with its rule.
    assumed: Vec<(RuleId, Opcode)>,
    files: load::Files,
    watch: Option<Box<watch::Watch>>,
}

impl Rules {
    pub const fn builtin() -> Self {
        Self { loaded: None, disabled: Vec::new(), assumed: Vec::new(), files: load::Files::NONE, watch: None }
    }

    /// The first rule that applies to `root`. Loaded rules are tried before the built-in ones.
    #[inline]
    pub fn find<S: Subject>(&self, phase: Phase, subject: &mut S, root: S::Node) -> Option<Match<S::Node>> {
        let found = self.first_match(phase, subject, root);
        if let Some(watch) = &self.watch {
            watch.note(self, phase, subject, root, found.as_ref().map(|found| found.rule));
        }
        found
    }

    #[inline]
    fn first_match<S: Subject>(&self, phase: Phase, subject: &mut S, root: S::Node) -> Option<Match<S::Node>> {
        let op = subject.operation(root);
        for tables in self.loaded.as_deref().into_iter().chain([&BUILTIN]) {
            if let Some(entry) = tables.entry(phase, op)
                && let Ok(found) = walk::walk(tables, entry, &self.disabled, subject, root)
            {
                return Some(found);
            }
        }
        None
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
    pub fn result(&self, rule: RuleId) -> &[Step] {
        let (tables, info) = self.info(rule);
        &tables.steps[info.result.range()]
    }

    #[inline]
    pub fn binding_count(&self, rule: RuleId) -> usize {
        self.info(rule).1.bindings.into()
    }

    pub fn name(&self, rule: RuleId) -> &str {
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

    /// Turns a rule off, and says whether there is one of that name.
    pub fn disable(&mut self, name: &str) -> bool {
        let named: Vec<_> = self.ids().map(|rule| self.name(rule) == name).collect();
        self.disabled.resize(named.len(), false);
        self.disabled.iter_mut().zip(&named).for_each(|(disabled, named)| *disabled |= named);
        named.contains(&true)
    }
}
