//! What a rule computes, as a list of steps: operands come first, and the last step is the result.

use super::Checked;
use super::checker::Draft;
use super::types::{Unknown, ValueType};
use crate::{Diagnostic, RecordId, Span};

/// The most steps of one result or meaning.
pub const MOST_STEPS: usize = 255;
/// The most operands of one step.
pub const MOST_ARGUMENTS: usize = 10;

/// What is known about a value that need not be a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    KnownZero,
    KnownOne,
    SignBits,
}

/// `Type` is how a type is given, and `Index` how inputs and earlier steps are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step<Type, Index = u8> {
    /// A binding of a rule, or a source of a meaning.
    Input(Index),
    Integer(i64, Type),
    /// The bits of an `f64`.
    Float(u64, Type),
    /// The width of the first type, as a constant of the second.
    Width(Type, Type),
    /// A fact about an input.
    Fact(Fact, Index, Type),
    Operation {
        operation: RecordId,
        ty: Type,
        flags: Vec<RecordId>,
        inherit: bool,
        arguments: Vec<Index>,
    },
    Instruction {
        instruction: RecordId,
        clamp: bool,
        arguments: Vec<Index>,
    },
    Second(Index),
    Scc(Index),
    Exec,
}

/// Where a rule finds a type when it is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeSource {
    Fixed(ValueType),
    Root,
    Binding(u8),
}

impl Step<Unknown, usize> {
    pub(super) fn arguments(&self) -> &[usize] {
        match self {
            Self::Operation { arguments, .. } | Self::Instruction { arguments, .. } => arguments,
            Self::Second(step) | Self::Scc(step) => std::slice::from_ref(step),
            _ => &[],
        }
    }
}

/// Turns what the checker knows by number into what the steps hold.
pub(super) trait Resolve {
    type Type: PartialEq;

    fn ty(&mut self, unknown: Unknown, span: Span) -> Checked<Self::Type>;
    fn input(&mut self, input: usize, span: Span) -> Checked<u8>;
}

/// The steps that compute draft `last`. Identical steps are shared, and unused ones dropped.
pub(super) fn finish<R: Resolve>(drafts: &[Draft], last: usize, resolve: &mut R) -> Checked<Vec<Step<R::Type>>> {
    let mut used = vec![false; last + 1];
    used[last] = true;
    for index in (0..=last).rev() {
        if used[index] {
            drafts[index].step.arguments().iter().for_each(|&argument| used[argument] = true);
        }
    }
    let (mut steps, mut positions) = (Vec::new(), vec![0u8; last + 1]);
    for (index, Draft { step, span, is_unique, .. }) in
        drafts[..=last].iter().enumerate().filter(|(index, _)| used[*index])
    {
        if step.arguments().len() > MOST_ARGUMENTS {
            return Err(Diagnostic::new(*span, format!("this has more operands than the limit of {MOST_ARGUMENTS}")));
        }
        let arguments: Vec<u8> = step.arguments().iter().map(|&argument| positions[argument]).collect();
        let step = match *step {
            Step::Input(input) => Step::Input(resolve.input(input, *span)?),
            Step::Integer(value, ty) => Step::Integer(value, resolve.ty(ty, *span)?),
            Step::Float(bits, ty) => Step::Float(bits, resolve.ty(ty, *span)?),
            Step::Width(of, ty) => Step::Width(resolve.ty(of, *span)?, resolve.ty(ty, *span)?),
            Step::Fact(fact, input, ty) => Step::Fact(fact, resolve.input(input, *span)?, resolve.ty(ty, *span)?),
            Step::Operation { operation, ty, ref flags, inherit, .. } => {
                Step::Operation { operation, ty: resolve.ty(ty, *span)?, flags: flags.clone(), inherit, arguments }
            }
            Step::Instruction { instruction, clamp, .. } => Step::Instruction { instruction, clamp, arguments },
            Step::Second(_) => Step::Second(arguments[0]),
            Step::Scc(_) => Step::Scc(arguments[0]),
            Step::Exec => Step::Exec,
        };
        let position = steps.iter().position(|earlier| !is_unique && *earlier == step).unwrap_or(steps.len());
        if position == MOST_STEPS {
            return Err(Diagnostic::new(
                drafts[last].span,
                format!("this takes more steps than the limit of {MOST_STEPS}"),
            ));
        }
        if position == steps.len() {
            steps.push(step);
        }
        positions[index] = position as u8;
    }
    Ok(steps)
}

/// Refuses a literal that its type cannot hold, signed or unsigned.
pub(super) fn check_literal(value: i64, ty: Option<ValueType>, span: Span) -> Checked<()> {
    match ty {
        Some(ty) if ty.bits < 64 && value >> ty.bits != 0 && value >> ty.bits.saturating_sub(1) != -1 => {
            Err(Diagnostic::new(span, format!("type mismatch: {value} does not fit in {ty}")))
        }
        _ => Ok(()),
    }
}
