//! Evaluates a rule's `When`. A condition whose value is poison does not hold.

use tablegen_lite::rules::{Fact, MOST_CONDITION_STEPS};

use super::step::{ConditionStep, Step, TypeSource};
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
            ConditionStep::Fact(fact, binding, ty) => {
                let facts = subject.facts(node(binding));
                let value = match fact {
                    Fact::KnownZero => facts.zero,
                    Fact::KnownOne => facts.one,
                    Fact::SignBits => facts.sign_bits.into(),
                };
                (type_of(ty), Some(value))
            }
            ConditionStep::Value(Step::Binding(binding)) => {
                (subject.type_of(node(binding)), subject.constant(node(binding)))
            }
            ConditionStep::Value(Step::Integer(value, ty)) => typed(type_of(ty), |ty| Some(ty.integer_literal(value))),
            ConditionStep::Value(Step::Float(bits, ty)) => typed(type_of(ty), |ty| Some(ty.float_literal(bits))),
            ConditionStep::Value(Step::Width(of, ty)) => {
                typed(type_of(ty), |ty| Some(ty.integer_literal(type_of(of).bits().into())))
            }
            ConditionStep::Value(Step::Operation { op, ty, arguments, .. }) => typed(type_of(ty), |ty| {
                let operands = arguments.as_slice().iter().map(|&argument| values[usize::from(argument)]);
                evaluate_words(op, ty, operands.map(|(ty, bits)| Some((ty, bits?))), FloatMode::IEEE)
            }),
            ConditionStep::Value(_) => unreachable!("a condition holds no instruction"),
        };
    }
    values[steps.len() - 1].1
}

#[inline]
fn typed(ty: Type, value: impl FnOnce(Type) -> Option<u64>) -> (Type, Option<u64>) {
    (ty, value(ty))
}
