//! Evaluates a rule's `When`. A condition whose value is poison does not hold.

use tablegen_lite::rules::{Fact, MOST_CONDITION_STEPS};

use super::step::{ConditionStep, ResultStep, TypeSource};
use super::subject::Subject;
use super::tables::Tables;
use crate::ops::{FloatMode, Type, evaluate_words};

/// The position of the first condition that does not hold.
#[inline]
pub fn first_failure<S: Subject>(
    tables: &Tables,
    rule: u16,
    subject: &S,
    root: S::Node,
    bindings: &[S::Node],
) -> Option<usize> {
    let conditions = &tables.conditions[tables.rules[usize::from(rule)].conditions.range()];
    conditions.iter().position(|run| value(&tables.condition_steps[run.range()], subject, root, bindings) != Some(1))
}

fn value<S: Subject>(steps: &[ConditionStep], subject: &S, root: S::Node, bindings: &[S::Node]) -> Option<u64> {
    let node = |binding: u8| bindings[usize::from(binding)];
    let type_of = |source| match source {
        TypeSource::Fixed(ty) => ty,
        TypeSource::Root => subject.type_of(root),
        TypeSource::Binding(binding) => subject.type_of(node(binding)),
    };
    let mut values = [(Type::VOID, None); MOST_CONDITION_STEPS];
    for (index, step) in steps.iter().enumerate() {
        values[index] = match *step {
            ConditionStep::Fact(fact, binding, ty) => (type_of(ty), Some(known(subject, node(binding), fact))),
            ConditionStep::Value(ResultStep::Binding(binding)) => {
                (subject.type_of(node(binding)), subject.constant(node(binding)))
            }
            ConditionStep::Value(ResultStep::Integer(value, ty)) => integer(type_of(ty), value),
            ConditionStep::Value(ResultStep::Float(bits, ty)) => float(type_of(ty), bits),
            ConditionStep::Value(ResultStep::Width(of, ty)) => integer(type_of(ty), type_of(of).bits().into()),
            ConditionStep::Value(ResultStep::Operation { op, ty, arguments, .. }) => {
                let (ty, operands) = (type_of(ty), arguments.as_slice().iter().map(|&step| values[usize::from(step)]));
                (ty, evaluate_words(op, ty, operands.map(|(ty, bits)| Some((ty, bits?))), FloatMode::IEEE))
            }
            ConditionStep::Value(_) => unreachable!("a condition holds no instruction"),
        };
    }
    values[steps.len() - 1].1
}

#[inline]
pub fn known<S: Subject>(subject: &S, node: S::Node, fact: Fact) -> u64 {
    let facts = subject.facts(node);
    match fact {
        Fact::KnownZero => facts.zero,
        Fact::KnownOne => facts.one,
        Fact::SignBits => facts.sign_bits.into(),
    }
}

#[inline]
pub fn integer(ty: Type, value: i64) -> (Type, Option<u64>) {
    (ty, Some(ty.integer_literal(value)))
}

pub fn float(ty: Type, bits: u64) -> (Type, Option<u64>) {
    (ty, Some(ty.float_literal(bits)))
}
