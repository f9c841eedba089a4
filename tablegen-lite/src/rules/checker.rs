//! The state of checking one rule or meaning, and the constraints that wait until every type is unified.

use super::step::Step;
use super::term::{Term, Variable, wrong_count};
use super::types::{Inference, Kind, Shape, TypeSet, Unknown, ValueType};
use super::{Checked, Machine};
use crate::{Diagnostic, Record, Span};

/// What a variable stands for.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// A part of the pattern, or a source of a meaning.
    Input(usize),
    /// A value that `with` named.
    Step(usize),
}

pub(super) struct Named {
    pub variable: Variable,
    pub origin: Origin,
    pub ty: Unknown,
    pub span: Span,
}

/// A step, with the type of its value.
pub(super) struct Draft {
    pub step: Step<Unknown, usize>,
    pub ty: Unknown,
    pub span: Span,
    /// It reads or changes the state of the wave, so each mention of it runs.
    pub is_unique: bool,
    /// Whether the value is known when the rule is applied.
    pub constant: bool,
}

/// Two types that need only take as many registers as each other.
pub(super) struct SameSize {
    pub found: Unknown,
    pub span: Span,
    pub expected: Unknown,
    /// The place and the name of what expects it.
    pub reason: (Span, String),
}

/// One use of an operation, with the types of its result and operands.
struct Use<'a> {
    operation: Record<'a>,
    span: Span,
    types: Vec<Unknown>,
}

pub(super) struct Checker<'a> {
    pub machine: &'a dyn Machine,
    pub types: Inference,
    pub variables: Vec<Named>,
    /// For each input, whether it is or may be a constant.
    pub constant_inputs: Vec<bool>,
    pub drafts: Vec<Draft>,
    pub sizes: Vec<SameSize>,
    /// The types that values get if nothing else determines theirs.
    pub defaults: Vec<(Unknown, ValueType)>,
    uses: Vec<Use<'a>>,
}

/// The result type and the operand types of an operation.
pub(super) fn signature(operation: Record<'_>) -> Vec<Record<'_>> {
    operation.record("Result").into_iter().chain(operation.list("Operands")).collect()
}

/// Whether an operation such as `trunc` can turn an `operand` into a `result`.
pub fn widths_agree(operation: Record, result: ValueType, operand: ValueType) -> bool {
    match operation.string("ResultWidth") {
        "narrower" => result.bits < operand.bits,
        "wider" => result.bits > operand.bits,
        "same" => result.total_bits() == operand.total_bits(),
        _ => true,
    }
}

impl<'a> Checker<'a> {
    pub fn new(machine: &'a dyn Machine) -> Self {
        let (types, variables, constant_inputs, drafts, sizes, defaults, uses) = Default::default();
        Self { machine, types, variables, constant_inputs, drafts, sizes, defaults, uses }
    }

    pub fn lookup(&self, variable: &Variable) -> Option<&Named> {
        self.variables.iter().rev().find(|named| named.variable == *variable)
    }

    /// The types of the result and the operands of one use of an operation.
    pub fn operation_types(
        &mut self,
        operation: Record<'a>,
        site: Span,
        operands: &[Term],
        span: Span,
    ) -> Checked<Vec<Unknown>> {
        let mut signature = signature(operation);
        if operation.bit("Variadic") {
            signature.resize(operands.len() + 1, signature[signature.len() - 1]);
        }
        if signature.len() != operands.len() + 1 {
            return Err(wrong_count(operation, span, signature.len().saturating_sub(1), operands.len()));
        }
        let types = self.types.instantiate(&signature, site);
        if operation.bit("Lanewise") {
            types.iter().for_each(|&ty| self.types.prefer(ty, Shape { vectors: false, ..Shape::ANY }));
        }
        self.uses.push(Use { operation, span, types: types.clone() });
        Ok(types)
    }

    /// Applies the constraints that waited, and the defaults.
    pub fn settle(&mut self) -> Checked<()> {
        for size in std::mem::take(&mut self.sizes) {
            self.same_size(size)?;
        }
        for (unknown, ty) in std::mem::take(&mut self.defaults) {
            self.default(unknown, ty);
        }
        self.uses.iter().try_for_each(|used| self.check_use(used))
    }

    /// Gives a type to a value that has none and is not matched. A float stays a float.
    fn default(&mut self, unknown: Unknown, ty: ValueType) {
        if self.types.known(unknown).is_none() && !self.types.is_matched(unknown) {
            let kinds = [ty.kind, Kind::Int, Kind::Float].map(|kind| TypeSet::Exactly(ValueType { kind, ..ty }));
            kinds.iter().find(|&&set| self.types.narrow(unknown, Span::default(), set, Span::default()).is_ok());
        }
    }

    fn same_size(&mut self, SameSize { found, span, expected, reason: (reason, name) }: SameSize) -> Checked<()> {
        let (open, ty) = match (self.types.known(found), self.types.known(expected)) {
            (_, Some(ty)) => (found, ty),
            (Some(ty), None) => (expected, ty),
            (None, None) if self.types.is_matched(found) && self.types.is_matched(expected) => return Ok(()),
            (None, None) => return self.types.unify(found, span, expected),
        };
        self.default(open, ty);
        let (found_set, expected_set) = (self.types.set(found), self.types.set(expected));
        self.types.narrow(open, span, TypeSet::Any(Shape::sized_like(ty)), reason).map_err(|_| {
            let error = Diagnostic::new(
                span,
                format!("type mismatch: expected a value the size of {expected_set}, found {found_set}"),
            );
            error.label(reason, format!("{name} is {expected_set}"))
        })
    }

    fn check_use(&self, Use { operation, span, types }: &Use) -> Checked<()> {
        let known: Vec<_> = types.iter().map(|&ty| self.types.known(ty)).collect();
        if let [Some(result), Some(operand)] = known[..]
            && !widths_agree(*operation, result, operand)
        {
            return Err(Diagnostic::new(
                *span,
                format!("type mismatch: `{}` cannot turn {operand} into {result}", operation.name()),
            ));
        }
        // One condition may choose between whole vectors.
        let operands = known[1..].iter().filter(|&&ty| ty != Some(ValueType::int(1)));
        let lanes = |ty: &Option<ValueType>| ty.map_or(1, |ty| ty.lanes);
        if operation.bit("Lanewise") && operands.map(lanes).any(|count| count != lanes(&known[0])) {
            return Err(Diagnostic::new(
                *span,
                format!("type mismatch: `{}` mixes vectors and scalars", operation.name()),
            ));
        }
        Ok(())
    }
}

pub(super) fn undetermined(span: Span) -> Diagnostic {
    Diagnostic::new(span, "the type of this value is not determined").help("state it, as in `(i32 ...)`")
}
