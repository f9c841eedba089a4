//! Turns a DAG into a term: fragments are expanded, and wrappers and names become nodes of their own.

use std::rc::Rc;

use super::Checked;
use super::types::ValueType;
use crate::{Argument, Dag, Diagnostic, Field, Record, Records, Span, Value, count};

const SIZE_LIMIT: usize = 4096;
const DEPTH_LIMIT: usize = 64;
const ALTERNATIVE_LIMIT: usize = 256;

/// A `$name`. Each use of a fragment has a scope of its own; the rule's is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Variable {
    pub name: Rc<str>,
    pub scope: usize,
}

#[derive(Clone)]
pub(super) struct Term<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum Form<'a> {
    Anything,
    Variable(Variable),
    Integer(i64),
    Float(f64),
    /// An operator and its place, and its operands.
    Apply(Record<'a>, Span, Vec<Term<'a>>),
    Typed(ValueType, Span, Box<Term<'a>>),
    /// `first:$name`, where the second is the variable, or what a fragment was given for it.
    Both(Box<[Term<'a>; 2]>),
}

impl Term<'_> {
    fn size(&self) -> usize {
        1 + match &self.form {
            Form::Apply(_, _, operands) => operands.iter().map(Term::size).sum(),
            Form::Typed(_, _, inner) => inner.size(),
            Form::Both(both) => both[0].size() + both[1].size(),
            _ => 0,
        }
    }
}

/// The terms that a field stands for: one for each choice among the bodies of its fragments.
pub(super) fn alternatives<'a>(records: &'a Records, field: Field<'a>) -> Checked<Vec<Term<'a>>> {
    let mut expander = Expander { records, choices: Vec::new(), next_choice: 0, scopes: 0, size: 0, open: Vec::new() };
    let mut terms = Vec::new();
    loop {
        (expander.next_choice, expander.scopes, expander.size) = (0, 0, 0);
        terms.push(expander.value(field.value, field.span, &Scope::default(), 0)?);
        if terms.len() > ALTERNATIVE_LIMIT {
            return Err(Diagnostic::new(
                field.span,
                format!("this has more alternatives than the limit of {ALTERNATIVE_LIMIT}"),
            ));
        }
        while expander.choices.pop_if(|(taken, bodies)| *taken + 1 == *bodies).is_some() {}
        let Some((taken, _)) = expander.choices.last_mut() else { return Ok(terms) };
        *taken += 1;
    }
}

/// The term of a field that is computed, not matched.
pub(super) fn single<'a>(records: &'a Records, field: Field<'a>) -> Checked<Term<'a>> {
    let only = <[Term; 1]>::try_from(alternatives(records, field)?).map(|[term]| term);
    only.map_err(|_| Diagnostic::new(field.span, "a fragment with several bodies can only be matched"))
}

pub(super) fn wrong_count(operator: Record, span: Span, wanted: usize, given: usize) -> Diagnostic {
    let message = format!("`{}` takes {}, not {given}", operator.name(), count(wanted, "operand"));
    Diagnostic::new(span, message).label(operator.span(), "defined here")
}

/// The operand of a wrapper.
pub(super) fn only<'t, T>(operator: Record, span: Span, operands: &'t [T]) -> Checked<&'t T> {
    if let [operand] = operands { Ok(operand) } else { Err(wrong_count(operator, span, 1, operands.len())) }
}

#[derive(Default)]
struct Scope<'a> {
    id: usize,
    parameters: Vec<(&'a str, Term<'a>)>,
}

struct Expander<'a> {
    records: &'a Records,
    /// For each fragment met so far, the body taken and how many there are.
    choices: Vec<(usize, usize)>,
    next_choice: usize,
    scopes: usize,
    size: usize,
    /// The fragments being expanded.
    open: Vec<Record<'a>>,
}

impl<'a> Expander<'a> {
    fn grow(&mut self, size: usize, span: Span) -> Checked<()> {
        self.size += size;
        if self.size > SIZE_LIMIT {
            return Err(Diagnostic::new(span, format!("this expands past the limit of {SIZE_LIMIT} terms")));
        }
        Ok(())
    }

    fn variable(&mut self, name: &Rc<str>, span: Span, scope: &Scope<'a>) -> Checked<Term<'a>> {
        match scope.parameters.iter().find(|parameter| *parameter.0 == **name) {
            Some((_, term)) => self.grow(term.size(), span).map(|()| term.clone()),
            None => Ok(Term { form: Form::Variable(Variable { name: name.clone(), scope: scope.id }), span }),
        }
    }

    fn argument(&mut self, argument: &'a Argument, scope: &Scope<'a>, depth: usize) -> Checked<Term<'a>> {
        let Argument { value, name, span } = argument;
        let term = self.value(value, *span, scope, depth)?;
        let Some(name) = name else { return Ok(term) };
        let named = self.variable(name, *span, scope)?;
        Ok(if let Form::Anything = term.form {
            named
        } else {
            Term { form: Form::Both(Box::new([term, named])), span: *span }
        })
    }

    fn value(&mut self, value: &'a Value, span: Span, scope: &Scope<'a>, depth: usize) -> Checked<Term<'a>> {
        self.grow(1, span)?;
        if depth > DEPTH_LIMIT {
            return Err(Diagnostic::new(span, format!("this nests deeper than the limit of {DEPTH_LIMIT}")));
        }
        let form = match value {
            Value::Unset => Form::Anything,
            Value::Int(number) => Form::Integer(*number),
            Value::Float(number) => Form::Float(*number),
            Value::Variable(name) => return self.variable(name, span, scope),
            Value::Record(id) => return self.apply(self.records.record(*id), span, Vec::new(), span, depth),
            Value::Dag(dag) => return self.dag(dag, scope, depth),
            _ => {
                return Err(Diagnostic::new(
                    span,
                    format!("expected an operand, found {}", self.records.describe(value)),
                ));
            }
        };
        Ok(Term { form, span })
    }

    fn dag(&mut self, dag: &'a Dag, scope: &Scope<'a>, depth: usize) -> Checked<Term<'a>> {
        let Some(operator) = dag.operator.as_record() else {
            let found = self.records.describe(&dag.operator);
            return Err(Diagnostic::new(dag.operator_span, format!("expected an operator, found {found}")));
        };
        let operands =
            dag.arguments.iter().map(|argument| self.argument(argument, scope, depth + 1)).collect::<Checked<_>>()?;
        self.apply(self.records.record(operator), dag.operator_span, operands, dag.span, depth)
    }

    fn apply(
        &mut self,
        operator: Record<'a>,
        site: Span,
        mut operands: Vec<Term<'a>>,
        span: Span,
        depth: usize,
    ) -> Checked<Term<'a>> {
        if operator.is_a("Fragment") {
            return self.fragment(operator, operands, span, depth);
        }
        if operator.is_a("ValueType") {
            if operands.is_empty() {
                operands.push(Term { form: Form::Anything, span });
            }
            let inner = Box::new(only(operator, span, &operands)?.clone());
            return Ok(Term { form: Form::Typed(ValueType::of(operator), site, inner), span });
        }
        if operator.name() == "value" {
            return only(operator, span, &operands).cloned();
        }
        Ok(Term { form: Form::Apply(operator, site, operands), span })
    }

    fn fragment(
        &mut self,
        fragment: Record<'a>,
        operands: Vec<Term<'a>>,
        span: Span,
        depth: usize,
    ) -> Checked<Term<'a>> {
        if self.open.contains(&fragment) {
            let error = Diagnostic::new(span, format!("cyclic fragments: `{}` uses itself", fragment.name()));
            return Err(error.label(fragment.span(), "defined here"));
        }
        let declared: Vec<_> = fragment.field("Parameters").arguments().collect();
        if declared.len() != operands.len() {
            return Err(wrong_count(fragment, span, declared.len(), operands.len()));
        }
        let parameters = declared.iter().zip(operands).map(|((name, declared), operand)| {
            let ty = declared.value.as_record().map(|id| self.records.record(id)).filter(|ty| ty.is_a("ValueType"));
            let Some(ty) = ty else { return (*name, operand) };
            (*name, Term { span: operand.span, form: Form::Typed(ValueType::of(ty), declared.span, Box::new(operand)) })
        });
        let scope = Scope { parameters: parameters.collect(), id: self.scopes + 1 };
        self.scopes += 1;
        let bodies: Vec<_> = fragment.field("Bodies").elements().collect();
        if bodies.is_empty() {
            return Err(Diagnostic::new(span, format!("`{}` has no body", fragment.name()))
                .label(fragment.span(), "defined here"));
        }
        if self.next_choice == self.choices.len() {
            self.choices.push((0, bodies.len()));
        }
        let body = bodies[self.choices[self.next_choice].0];
        self.next_choice += 1;
        self.open.push(fragment);
        let term = self.value(body.value, body.span, &scope, depth + 1);
        self.open.pop();
        term.map(|term| Term { span, ..term })
    }
}
