//! Walks a decision tree from a root node.

use tablegen_lite::rules::{Case, Decision, REGISTERS, Source, Test};

use super::subject::{self, Hook, Subject};
use super::tables::Tables;
use super::{MOST_BINDINGS, Match, condition};
use crate::target::RuleId;

/// The decision at which a walk gave up, and the node that it tested.
pub struct Miss<Node> {
    pub decision: u32,
    pub node: Node,
    /// The condition that did not hold, if it was one.
    pub condition: Option<usize>,
}

#[inline]
fn case(cases: &[Case], key: u32) -> Option<u32> {
    const SCANNED: usize = 8;
    if cases.len() <= SCANNED {
        return cases.iter().find(|case| case.0 == key).map(|case| case.1);
    }
    cases.binary_search_by_key(&key, |case| case.0).ok().map(|index| cases[index].1)
}

pub fn walk<S: Subject>(
    tables: &Tables,
    entry: u32,
    disabled: &[bool],
    subject: &mut S,
    root: S::Node,
) -> Result<Match<S::Node>, Miss<S::Node>> {
    let (decisions, cases) = (&*tables.decisions, &*tables.cases);
    let slot = |register: u8| usize::from(register) % REGISTERS;
    let (mut registers, mut at) = ([root; REGISTERS], entry);
    loop {
        let decision = &decisions[at as usize];
        if let Some((parent, operand)) = decision.load {
            registers[slot(decision.register)] = subject.operand(registers[slot(parent)], operand.into());
        }
        let (node, mut condition) = (registers[slot(decision.register)], None);
        let pass = |holds: bool| holds.then_some(at + 1);
        let next = match decision.test {
            Test::Pass => pass(true),
            Test::Operation(run) => case(&cases[run.range()], subject.operation(node) as u32),
            Test::Type(run) => case(&cases[run.range()], subject::type_key(subject, node)),
            Test::Shape(shape) => pass(shape.contains(subject.type_of(node).into())),
            Test::Integer(value) => pass(subject::is_integer(subject, node, value)),
            Test::Float(bits) => pass(subject::is_float(subject, node, bits)),
            Test::Same(other) => pass(node == registers[slot(other)]),
            Test::SameType(other) => pass(subject.type_of(node) == subject.type_of(registers[slot(other)])),
            Test::Feature(feature, present) => pass(subject::has_feature(subject, feature) == present),
            Test::Flag(flag) => pass(subject::has_flag(subject, node, flag)),
            Test::Predicate(predicate) => pass(subject::satisfies(subject, node, predicate)),
            Test::Foldable => pass(subject.may_fold(node)),
            Test::Hook { hook, first, count } => {
                pass(subject.hook(Hook::ALL[usize::from(hook)], node, &mut registers[first.into()..][..count.into()]))
            }
            Test::Accept(rule, _) if disabled.get(usize::from(tables.first_id + rule)) == Some(&true) => None,
            Test::Accept(rule, run) => {
                let bindings = bind(&tables.bindings[run.range()], subject, &registers);
                condition = condition::first_failure(tables, rule, subject, root, &bindings);
                if condition.is_none() {
                    return Ok(Match { rule: RuleId(tables.first_id + rule), bindings });
                }
                None
            }
        };
        at = match next.unwrap_or(decision.otherwise) {
            Decision::REJECT => return Err(Miss { decision: at, node, condition }),
            next => next,
        };
    }
}

#[inline]
fn bind<S: Subject>(sources: &[Source], subject: &S, registers: &[S::Node; REGISTERS]) -> [S::Node; MOST_BINDINGS] {
    let mut bindings = [S::Node::default(); MOST_BINDINGS];
    for (binding, &(register, operand)) in bindings.iter_mut().zip(sources) {
        let node = registers[usize::from(register) % REGISTERS];
        *binding = operand.map_or(node, |operand| subject.operand(node, operand.into()));
    }
    bindings
}
