//! Checks and flattens a meaning: an expression in generic operations over named sources of fixed types.

use super::checker::{Checker, Named, Origin, undetermined};
use super::compute::Purpose;
use super::step::{self, Resolve, Step};
use super::term::{self, Variable};
use super::types::{Inference, TypeSet, Unknown, ValueType};
use super::{Checked, Signature};
use crate::{Field, Record, Span, Value};

/// The steps of `field`, a meaning that `owner` gives. An error is reported at `owner`.
pub fn meaning<'a>(
    owner: Record<'a>,
    field: Field<'a>,
    sources: &[(&str, ValueType)],
    result: ValueType,
) -> Option<Vec<Step<ValueType>>> {
    if matches!(field.value, Value::Error) {
        return None;
    }
    check(owner, field, sources, result).map_err(|error| owner.error(error)).ok()
}

fn check<'a>(
    owner: Record<'a>,
    field: Field<'a>,
    sources: &[(&str, ValueType)],
    result: ValueType,
) -> Checked<Vec<Step<ValueType>>> {
    let mut checker = Checker::new(&|_: Record| Signature::default());
    for (index, &(name, ty)) in sources.iter().enumerate() {
        let (variable, ty) = (Variable { name: name.into(), scope: 0 }, checker.types.exactly(ty, owner.span()));
        checker.variables.push(Named { variable, origin: Origin::Input(index), ty, span: owner.span() });
        checker.constant_inputs.push(false);
    }
    let last = checker.compute(&term::single(owner.records(), field)?, Purpose::Operations)?;
    checker.types.narrow(checker.drafts[last].ty, field.span, TypeSet::Exactly(result), owner.span())?;
    checker.settle()?;
    checker.check_literals()?;
    step::finish(&checker.drafts, last, &mut Fixed(&checker.types))
}

struct Fixed<'a>(&'a Inference);

impl Resolve for Fixed<'_> {
    type Type = ValueType;

    fn ty(&mut self, unknown: Unknown, span: Span) -> Checked<ValueType> {
        self.0.known(unknown).ok_or_else(|| undetermined(span))
    }

    fn input(&mut self, input: usize, _: Span) -> Checked<u8> {
        Ok(input as u8)
    }
}
