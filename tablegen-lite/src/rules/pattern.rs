//! Checks the left of a rule, and flattens it into parts: one for each node that it matches.

use std::rc::Rc;

use super::Checked;
use super::checker::{Checker, Named, Origin, signature};
use super::term::{Form, Term, Variable, only, wrong_count};
use super::types::{Shape, TypeSet, Unknown, ValueType};
use crate::{Diagnostic, Record, RecordId, Records, Span};

/// The most nodes that one rule looks at.
pub const MOST_PARTS: usize = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Any,
    /// `imm`
    Constant,
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
    Operation(RecordId),
    /// The part's operands are the hook's results.
    Hook(RecordId),
}

impl PartKind {
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::Integer(_) | Self::Float(_))
    }
}

/// What one node must be like. Parts are numbered from the root, each before its operands.
#[derive(Clone, Debug)]
pub struct Part {
    pub kind: PartKind,
    pub operands: Vec<usize>,
    pub parent: Option<usize>,
    pub predicates: Vec<RecordId>,
    /// Earlier parts that are the same node.
    pub repeats: Vec<usize>,
    /// The first variable that names it.
    pub name: Option<Rc<str>>,
    /// Its place among the rule's types. Parts with the same have one type.
    pub ty: usize,
    pub span: Span,
    /// Parts with the same have one type in any well-formed graph, so one test serves them all.
    pub(super) family: usize,
    /// Whether the parent's signature names the type.
    pub fixed_by_parent: bool,
}

impl Part {
    /// Whether it has a predicate with the bit `Folds`, which decides in the compiler's place that the node may be folded.
    pub(super) fn is_folded(&self, records: &Records) -> bool {
        self.predicates.iter().any(|&id| records.record(id).optional("Folds").is_some_and(|folds| folds.bit()))
    }

    pub(super) fn is_chained(&self, records: &Records) -> bool {
        matches!(self.kind, PartKind::Operation(id) if records.record(id).bit("Chained"))
    }
}

/// The parts of a pattern, and the type of each.
#[derive(Default)]
pub(super) struct Pattern {
    pub parts: Vec<Part>,
    pub types: Vec<Unknown>,
}

impl<'a> Checker<'a> {
    pub fn pattern(&mut self, term: &Term<'a>) -> Checked<Pattern> {
        let mut pattern = Pattern::default();
        self.add_part(&mut pattern, None, term, None)?;
        if !matches!(pattern.parts[0].kind, PartKind::Operation(_)) {
            return Err(Diagnostic::new(term.span, "the root of a pattern must be an operation"));
        }
        for (index, &ty) in pattern.types.iter().enumerate() {
            self.types.mark_matched(ty);
            pattern.parts[index].family =
                pattern.types.iter().take_while(|&&other| self.types.find(other) != self.types.find(ty)).count();
        }
        Ok(pattern)
    }

    /// `expected` is the type that the parent calls for.
    fn add_part(
        &mut self,
        pattern: &mut Pattern,
        parent: Option<usize>,
        term: &Term<'a>,
        expected: Option<Unknown>,
    ) -> Checked<usize> {
        let (index, span) = (pattern.parts.len(), term.span);
        if index == MOST_PARTS {
            return Err(Diagnostic::new(span, format!("the pattern has more nodes than the limit of {MOST_PARTS}")));
        }
        let (operands, predicates, repeats) = Default::default();
        let kind = PartKind::Any;
        pattern.parts.push(Part {
            kind,
            operands,
            parent,
            predicates,
            repeats,
            name: None,
            ty: 0,
            span,
            family: 0,
            fixed_by_parent: false,
        });
        pattern.types.push(expected.unwrap_or_else(|| self.types.any(span)));
        self.constant_inputs.push(parent.is_some_and(|parent| matches!(pattern.parts[parent].kind, PartKind::Hook(_))));
        self.describe(pattern, index, term)?;
        Ok(index)
    }

    /// Adds what `term` says to a part.
    fn describe(&mut self, pattern: &mut Pattern, index: usize, term: &Term<'a>) -> Checked<()> {
        let span = term.span;
        match &term.form {
            Form::Anything => Ok(()),
            Form::Variable(variable) => self.bind(pattern, index, variable, span),
            Form::Integer(value) => self.constant(pattern, index, PartKind::Integer(*value), Shape::ANY, span),
            Form::Float(value) => self.constant(pattern, index, PartKind::Float(value.to_bits()), Shape::FLOAT, span),
            Form::Typed(ty, site, inner) => {
                self.describe(pattern, index, inner)?;
                self.types.narrow(pattern.types[index], inner.span, TypeSet::Exactly(*ty), *site)
            }
            Form::Both(both) => both.iter().try_for_each(|term| self.describe(pattern, index, term)),
            Form::Apply(operator, _, operands)
                if matches!(operator.name(), "imm" | "constant") && operands.is_empty() =>
            {
                self.constant(pattern, index, PartKind::Constant, Shape::ANY, span)
            }
            Form::Apply(operator, _, operands) if operator.is_a("Predicate") => {
                pattern.parts[index].predicates.push(operator.id());
                self.describe(pattern, index, only(*operator, span, operands)?)
            }
            Form::Apply(operator, site, operands) => self.take_apart(pattern, index, *operator, *site, operands, span),
        }
    }

    fn bind(&mut self, pattern: &mut Pattern, index: usize, variable: &Variable, span: Span) -> Checked<()> {
        let ty = pattern.types[index];
        pattern.parts[index].name.get_or_insert_with(|| variable.name.clone());
        let Some(&Named { origin: Origin::Input(first), ty: first_type, .. }) = self.lookup(variable) else {
            self.variables.push(Named { variable: variable.clone(), origin: Origin::Input(index), ty, span });
            return Ok(());
        };
        let (earlier, later) = (first.min(index), first.max(index));
        if std::iter::successors(pattern.parts[later].parent, |&part| pattern.parts[part].parent)
            .any(|part| part == earlier)
        {
            return Err(Diagnostic::new(
                span,
                format!("`${}` names both a node and a part of that node", variable.name),
            ));
        }
        if earlier != later {
            pattern.parts[later].repeats.push(earlier);
            self.constant_inputs[first] |= self.constant_inputs[index];
        }
        self.types.unify(first_type, span, ty)
    }

    fn set_kind(part: &mut Part, kind: PartKind, span: Span) -> Checked<()> {
        match (part.kind, kind) {
            (PartKind::Any, _) | (PartKind::Constant, PartKind::Integer(_) | PartKind::Float(_)) => part.kind = kind,
            (old, PartKind::Constant) if old.is_constant() => {}
            _ => return Err(Diagnostic::new(span, "this node is described twice").label(part.span, "also here")),
        }
        Ok(())
    }

    fn constant(
        &mut self,
        pattern: &mut Pattern,
        index: usize,
        kind: PartKind,
        shape: Shape,
        span: Span,
    ) -> Checked<()> {
        Self::set_kind(&mut pattern.parts[index], kind, span)?;
        self.constant_inputs[index] = true;
        let ty = self.types.constant(shape, span);
        self.types.unify(ty, span, pattern.types[index])
    }

    fn take_apart(
        &mut self,
        pattern: &mut Pattern,
        index: usize,
        operator: Record<'a>,
        site: Span,
        operands: &[Term<'a>],
        span: Span,
    ) -> Checked<()> {
        let name = operator.name();
        let (declared, types) = if operator.is_a("Hook") {
            Self::set_kind(&mut pattern.parts[index], PartKind::Hook(operator.id()), span)?;
            let results = operator.list("Results");
            if results.len() != operands.len() {
                return Err(wrong_count(operator, span, results.len(), operands.len()));
            }
            let types = self.types.instantiate(&results, site);
            (results, types)
        } else if !operator.is_a("Operation") {
            let error =
                Diagnostic::new(site, format!("`{name}` cannot be matched")).label(operator.span(), "defined here");
            return Err(error.help("the left of a rule holds generic operations, predicates, hooks and fragments"));
        } else if operator.bit("Variadic") && !operands.is_empty() {
            return Err(Diagnostic::new(
                span,
                format!("`{name}` has any number of operands, so a pattern cannot name them"),
            ));
        } else {
            Self::set_kind(&mut pattern.parts[index], PartKind::Operation(operator.id()), span)?;
            let types = self.operation_types(operator, site, operands, span)?;
            if index == 0 && self.types.known(types[0]) == Some(ValueType::VOID) {
                pattern.types[0] = types[0];
            }
            self.types.unify(types[0], span, pattern.types[index])?;
            (signature(operator).split_off(1), types[1..].to_vec())
        };
        for ((operand, ty), declared) in operands.iter().zip(types).zip(declared) {
            let part = self.add_part(pattern, Some(index), operand, Some(ty))?;
            pattern.parts[part].fixed_by_parent = declared.is_a("ValueType");
            pattern.parts[index].operands.push(part);
        }
        Ok(())
    }
}
