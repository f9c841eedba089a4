//! Evaluates expressions. A name is a variable, else a field of the record being defined, else a global, else a record.

use std::fmt::Write;
use std::rc::Rc;

use super::{Context, Evaluated, Lazy};
use crate::diagnostic::Diagnostic;
use crate::namespace::Side;
use crate::record::Records;
use crate::source::Span;
use crate::syntax::{DagArgument, Expression, ExpressionKind, Name};
use crate::value::{Argument, Dag, Value};

/// How many values a list or a DAG may hold, and how many bytes a string.
const SIZE_LIMIT: usize = 65_536;
const NESTING_LIMIT: usize = 64;

fn too_large(span: Span) -> Option<Diagnostic> {
    Some(Diagnostic::new(span, format!("this value is larger than the limit of {SIZE_LIMIT} elements")))
}

impl Records {
    pub(super) fn evaluate(&self, expression: &Expression, context: &Context) -> Evaluated<Value> {
        let span = expression.span;
        self.deeper(span, || match &expression.kind {
            ExpressionKind::Literal(value) => Ok(value.clone()),
            ExpressionKind::Name(name) => match self.variable(name, span, context) {
                Some(value) => value,
                None => self.named_record(name, span, context),
            },
            ExpressionKind::List(elements) => self.list_literal(elements, span, context),
            ExpressionKind::Range(ends) => self.range(self.int(&ends[0], context)?, self.int(&ends[1], context)?, span),
            ExpressionKind::Dag(operator, arguments) => self.dag(operator, arguments, span, context),
            ExpressionKind::Paste(parts) => self.paste(parts, span, context),
            ExpressionKind::Field(record, name) => self.field_of(record, name, context),
            ExpressionKind::Index(operands) => self.index(&operands[0], &operands[1], context),
            ExpressionKind::Instance(reference) => self.instance(reference, context).map(Value::Record),
            ExpressionKind::Cast(class, operand) => self.cast(class, operand, context),
            ExpressionKind::IsA(class, operand) => {
                let (class, record) = (self.classes.resolve(class)?, self.evaluate(operand, context)?.as_record());
                Ok(Value::Int(record.is_some_and(|id| self.inherits(id, class)).into()))
            }
            ExpressionKind::Map(name, operands) => self.map(name, &operands[0], &operands[1], context),
            ExpressionKind::Operator(operator, operands) => self.operator(*operator, operands, span, context),
        })
    }

    pub(super) fn mismatch(&self, span: Span, expected: &str, found: &Value) -> Option<Diagnostic> {
        Some(Diagnostic::new(span, format!("expected {expected}, found {}", self.describe(found))))
    }

    pub(super) fn int(&self, expression: &Expression, context: &Context) -> Evaluated<i64> {
        let value = self.evaluate(expression, context)?;
        value.as_int().ok_or_else(|| self.mismatch(expression.span, "an integer", &value))
    }

    pub(super) fn list(&self, expression: &Expression, context: &Context) -> Evaluated<Rc<[Value]>> {
        match self.evaluate(expression, context)? {
            Value::List(elements) => Ok(elements),
            other => Err(self.mismatch(expression.span, "a list", &other)),
        }
    }

    /// Refuses a value past the limits, so that nothing that walks values needs limits of its own.
    pub(super) fn bounded(&self, value: Value, span: Span) -> Evaluated<Value> {
        let (size, depth) = value.size_and_depth();
        self.spend(size, span)?;
        if depth > NESTING_LIMIT {
            return Err(Some(Diagnostic::new(
                span,
                format!("this value nests deeper than the limit of {NESTING_LIMIT}"),
            )));
        }
        if size > SIZE_LIMIT { Err(too_large(span)) } else { Ok(value) }
    }

    fn value_of(&self, lazy: &Lazy) -> Evaluated<Value> {
        match self.force(lazy) {
            Value::Error => Err(None),
            value => Ok(value.clone()),
        }
    }

    /// A record hides a global of the other side.
    fn global(&self, name: &str, side: Side) -> Option<&Lazy> {
        let (_, global) = self.globals.find(name, side)?;
        let is_hidden = !self.globals.of(side).contains_key(name)
            && (self.names.borrow().of(side).contains_key(name) || self.groups.borrow().of(side).contains_key(name));
        (!is_hidden).then_some(global)
    }

    fn variable(&self, name: &str, span: Span, context: &Context) -> Option<Evaluated<Value>> {
        let lazy = context.variable(name).or_else(|| self.field(context.owner?, name));
        match lazy.or_else(|| self.global(name, self.classes.side(span))) {
            Some(lazy) => Some(self.value_of(lazy)),
            None if name == "NAME" => context.owner.map(|id| Ok(Value::String(self.record(id).entry().name.clone()))),
            None => None,
        }
    }

    pub(super) fn named_record(&self, name: &str, span: Span, context: &Context) -> Evaluated<Value> {
        for side in self.classes.side(span).search_order() {
            if let Some(&id) = self.names.borrow().of(side).get(name) {
                return Ok(Value::Record(id));
            }
            if let Some(group) = self.groups.borrow().of(side).get(name) {
                return self.bounded(Value::List(group.iter().copied().map(Value::Record).collect()), span);
            }
        }
        if self.classes.broken.contains(name) {
            return Err(None);
        }
        if let Some(class) = self.classes.id(name) {
            let error = Diagnostic::new(span, format!("`{name}` is a class, not a value"));
            return Err(Some(error.label(self.classes.list[class].name.span, "defined here")));
        }
        let groups = self.groups.borrow();
        let fields = context.owner.iter().flat_map(|&id| self.fields(id)).map(|field| &*field.0);
        let variables = context.bindings().map(|binding| &*binding.name).chain(self.globals.names());
        let records = self.all().map(|record| record.name()).chain(groups.names());
        let candidates = variables.chain(fields).chain(records);
        self.spend(self.entries.len(), span)?;
        let error = Diagnostic::new(span, format!("unknown name `{name}`")).suggest(name, candidates);
        Err(Some(self.with_hint(error, name)))
    }

    /// Evaluates every part even after one fails, so that all their errors are reported.
    fn each<P, T>(&self, parts: &[P], context: &Context, evaluate: impl Fn(&P) -> Evaluated<T>) -> Evaluated<Vec<T>> {
        let results =
            parts.iter().filter_map(|part| evaluate(part).map_err(|error| self.report(context.owner, error)).ok());
        Some(results.collect::<Vec<_>>()).filter(|values| values.len() == parts.len()).ok_or(None)
    }

    /// A range in a list adds its numbers.
    fn list_literal(&self, elements: &[Expression], span: Span, context: &Context) -> Evaluated<Value> {
        let mut list = Vec::with_capacity(elements.len());
        for (element, value) in elements.iter().zip(self.each(elements, context, |it| self.evaluate(it, context))?) {
            match (&element.kind, value) {
                (ExpressionKind::Range(_), Value::List(numbers)) => list.extend_from_slice(&numbers),
                (_, value) => list.push(value),
            }
        }
        self.bounded(Value::List(list.into()), span)
    }

    fn range(&self, first: i64, last: i64, span: Span) -> Evaluated<Value> {
        if last.saturating_sub(first) >= SIZE_LIMIT as i64 {
            return Err(too_large(span));
        }
        self.bounded(Value::List((first..=last).map(Value::Int).collect()), span)
    }

    fn dag(&self, head: &Expression, arguments: &[DagArgument], span: Span, context: &Context) -> Evaluated<Value> {
        let operator = self.evaluate(head, context).map_err(|error| self.report(context.owner, error));
        let arguments = self.each(arguments, context, |DagArgument { value, name, span }| {
            let value = value.as_ref().map_or(Ok(Value::Unset), |value| self.evaluate(value, context))?;
            Ok(Argument { value, name: name.clone(), span: *span })
        })?;
        let dag = Dag { operator: operator.map_err(|()| None)?, operator_span: head.span, arguments, span };
        self.bounded(Value::Dag(Rc::new(dag)), span)
    }

    /// Beside `#`, a name that is not a variable stands for its own text.
    pub(super) fn pasted(&self, part: &Expression, context: &Context) -> Evaluated<Value> {
        match &part.kind {
            ExpressionKind::Name(name) => {
                self.variable(name, part.span, context).unwrap_or_else(|| Ok(Value::String(name.clone())))
            }
            _ => self.evaluate(part, context),
        }
    }

    pub(super) fn append(&self, text: &mut String, value: &Value, span: Span) -> Evaluated<()> {
        match value {
            Value::String(part) => text.push_str(part),
            Value::Int(number) => write!(text, "{number}").map_err(|_| None)?,
            Value::Record(id) => text.push_str(self.record(*id).name()),
            _ => return Err(self.mismatch(span, "a string, an integer or a record", value)),
        }
        self.spend(text.len() / 8, span)?;
        if text.len() > SIZE_LIMIT { Err(too_large(span)) } else { Ok(()) }
    }

    fn paste(&self, parts: &[Expression], span: Span, context: &Context) -> Evaluated<Value> {
        let first = self.pasted(&parts[0], context)?;
        if let Value::List(_) = first {
            return self.concatenate(parts, span, context);
        }
        let mut text = String::new();
        self.append(&mut text, &first, parts[0].span)?;
        for part in &parts[1..] {
            self.append(&mut text, &self.pasted(part, context)?, part.span)?;
        }
        Ok(Value::String(text.into()))
    }

    pub(super) fn concatenate(&self, lists: &[Expression], span: Span, context: &Context) -> Evaluated<Value> {
        let mut elements = Vec::new();
        for list in lists {
            elements.extend_from_slice(&self.list(list, context)?);
            if elements.len() > SIZE_LIMIT {
                return Err(too_large(span));
            }
        }
        self.bounded(Value::List(elements.into()), span)
    }

    fn field_of(&self, record: &Expression, name: &Name, context: &Context) -> Evaluated<Value> {
        let value = self.evaluate(record, context)?;
        let record = self.record(value.as_record().ok_or_else(|| self.mismatch(record.span, "a record", &value))?);
        match self.field(record.id(), &name.text) {
            Some(lazy) => self.value_of(lazy),
            None if record.has_errors() => Err(None),
            None => Err(Some(record.missing_field(&name.text, name.span))),
        }
    }

    fn index(&self, list: &Expression, index: &Expression, context: &Context) -> Evaluated<Value> {
        let (list, position) = (self.list(list, context)?, self.int(index, context)?);
        let element = usize::try_from(position).ok().and_then(|position| list.get(position));
        let outside = || format!("index {position} is outside a list of {}", crate::count(list.len(), "element"));
        element.cloned().ok_or_else(|| Some(Diagnostic::new(index.span, outside())))
    }

    fn map(&self, name: &Name, list: &Expression, body: &Expression, context: &Context) -> Evaluated<Value> {
        let element = |value: &Value| self.evaluate(body, &context.with(&name.text, Lazy::known(value.clone())));
        let (mut elements, mut size) = (Vec::new(), 0);
        for value in self.list(list, context)?.iter().map(element) {
            size += value.as_ref().map_or(0, |value| value.size_and_depth().0);
            elements.push(if size > SIZE_LIMIT { Err(too_large(body.span)) } else { value }?);
        }
        self.bounded(Value::List(elements.into()), body.span)
    }
}
