//! Compiles inputs while counting the rules that fire, and while following one rule.

use std::fmt;

use crate::compiler::source::Source;
use crate::forms::ir;
use crate::matcher::{Outcome, Phase};
use crate::{Compiler, Diagnostic, Options, Output, Position, Stage};

/// A compiler that stops after `select`, and notes what its rules do.
pub struct Watcher {
    compiler: Compiler,
}

/// How often a rule has fired.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The rule's name.
    pub rule: String,
    /// Its file and line.
    pub place: String,
    /// Over all inputs so far.
    pub fired: u64,
}

/// What became of the followed rule at a node with its root operation. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// The IR instruction that the node came from.
    pub position: Option<Position>,
    /// That instruction's line.
    pub source: String,
    /// When the rule was tried. `Combine` stands for `Build` too.
    pub stage: Stage,
    /// The node's type and operation.
    pub node: String,
    /// Whether the rule fired.
    pub fired: bool,
    /// What failed, or which rule won instead.
    pub reason: String,
}

impl Watcher {
    /// `followed` names the rule that [`Self::compile`] explains.
    pub fn new(mut options: Options, followed: Option<&str>) -> Result<Self, Diagnostic> {
        options.stop_after = Stage::Select;
        let mut compiler = Compiler::new(options)?;
        followed.map_or(Ok(()), |name| super::require_rule(&compiler, name))?;
        compiler.rules.watch(followed);
        Ok(Self { compiler })
    }

    /// Compiles an input, and says what became of the followed rule in it.
    pub fn compile(&mut self, name: &str, input: impl AsRef<[u8]>) -> (Output, Vec<Attempt>) {
        let (output, rules) = (self.compiler.compile(name, &input), &self.compiler.rules);
        let text = ir::decode(input.as_ref()).unwrap_or_default();
        let (source, lines) = (Source::new(name, &text), text.lines().collect::<Vec<_>>());
        let attempts = rules.take_attempts().into_iter().map(|attempt| {
            let stage = match attempt.phase {
                Phase::Combine => Stage::Combine,
                Phase::Legalize => Stage::Legalize,
                Phase::Select => Stage::Select,
            };
            let reason = match &attempt.outcome {
                Outcome::Fired => "the rule fired".into(),
                Outcome::Chosen => "the rule matches, but the node becomes part of its user's instruction".into(),
                Outcome::Disabled => "the rule matches, but is disabled".into(),
                Outcome::Failed(reason) => reason.clone(),
                &Outcome::Beaten(winner) => {
                    let (file, line) = rules.place(winner);
                    format!("the rule matches, but `{}` ({file}:{line}) comes first", rules.name(winner))
                }
            };
            let position = source.position(attempt.location);
            let source =
                position.and_then(|position| lines.get(position.line - 1)).map_or("", |line| line.trim()).into();
            Attempt { position, source, stage, node: attempt.node, fired: attempt.outcome == Outcome::Fired, reason }
        });
        let attempts = attempts.collect();
        (output, attempts)
    }

    /// Every rule that is not disabled, in the order of definition.
    pub fn counts(&self) -> Vec<Count> {
        let rules = &self.compiler.rules;
        let ids: Vec<_> = rules.ids().filter(|&rule| !self.compiler.is_disabled(rules.name(rule))).collect();
        let counts = ids.chunk_by(|&a, &b| rules.name(a) == rules.name(b)).map(|alternatives| {
            let ((file, line), fired) =
                (rules.place(alternatives[0]), alternatives.iter().map(|&rule| rules.count(rule)).sum());
            Count { rule: rules.name(alternatives[0]).into(), place: format!("{file}:{line}"), fired }
        });
        counts.collect()
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {}: {}", self.stage, self.node, self.reason)
    }
}
