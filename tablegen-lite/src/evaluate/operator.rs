//! The `!` operators. Integer arithmetic wraps at 64 bits.

use std::rc::Rc;

use super::{Context, Evaluated};
use crate::diagnostic::Diagnostic;
use crate::record::Records;
use crate::source::Span;
use crate::syntax::{Expression, Name, Operator};
use crate::value::{Dag, Value};

impl Records {
    /// The parser has checked the number of operands.
    pub(super) fn operator(
        &self,
        operator: Operator,
        operands: &[Expression],
        span: Span,
        context: &Context,
    ) -> Evaluated<Value> {
        let value = |index: usize| self.evaluate(&operands[index], context);
        let int = |index: usize| self.int(&operands[index], context);
        let fold = |combine: fn(i64, i64) -> i64| {
            (1..operands.len()).try_fold(int(0)?, |sum, next| Ok(combine(sum, int(next)?))).map(Value::Int)
        };
        let text = |change: fn(&str) -> String| match value(0)? {
            Value::String(text) => Ok(Value::String(change(&text).into())),
            Value::Record(id) => Ok(Value::String(change(self.record(id).name()).into())),
            other => Err(self.mismatch(operands[0].span, "a string", &other)),
        };
        match operator {
            Operator::If => value(if int(0)? != 0 { 1 } else { 2 }),
            Operator::Equal => Ok(Value::Int((value(0)? == value(1)?).into())),
            Operator::NotEqual => Ok(Value::Int((value(0)? != value(1)?).into())),
            Operator::Less => fold(|a, b| (a < b).into()),
            Operator::Not => Ok(Value::Int((int(0)? == 0).into())),
            Operator::And => fold(|a, b| a & b),
            Operator::Or => fold(|a, b| a | b),
            Operator::Add => fold(i64::wrapping_add),
            Operator::Subtract => fold(i64::wrapping_sub),
            Operator::Multiply => fold(i64::wrapping_mul),
            Operator::ShiftLeft => fold(|a, b| if (0..64).contains(&b) { a << b } else { 0 }),
            Operator::Size => match value(0)? {
                Value::List(elements) => Ok(Value::Int(elements.len() as i64)),
                Value::String(text) => Ok(Value::Int(text.len() as i64)),
                Value::Dag(dag) => Ok(Value::Int(dag.arguments.len() as i64)),
                other => Err(self.mismatch(operands[0].span, "a list, a string or a DAG", &other)),
            },
            Operator::ListConcat => self.concatenate(operands, span, context),
            Operator::DagConcat => self.concatenate_dags(operands, span, context),
            Operator::ToLower => text(str::to_lowercase),
            Operator::ToUpper => text(str::to_uppercase),
        }
    }

    /// The first DAG's operator, with the arguments of all.
    fn concatenate_dags(&self, operands: &[Expression], span: Span, context: &Context) -> Evaluated<Value> {
        let dag = |operand: &Expression| match self.evaluate(operand, context)? {
            Value::Dag(dag) => self.spend(dag.arguments.len(), span).map(|()| dag),
            other => Err(self.mismatch(operand.span, "a DAG", &other)),
        };
        let mut result = Dag { span, ..Rc::unwrap_or_clone(dag(&operands[0])?) };
        for operand in &operands[1..] {
            result.arguments.extend_from_slice(&dag(operand)?.arguments);
        }
        self.bounded(Value::Dag(Rc::new(result)), span)
    }

    /// `!cast<string>` gives a value's text; `!cast<Class>` finds a record by name.
    pub(super) fn cast(&self, class: &Name, operand: &Expression, context: &Context) -> Evaluated<Value> {
        let mut name = String::new();
        self.append(&mut name, &self.evaluate(operand, context)?, operand.span)?;
        if *class.text == *"string" {
            return Ok(Value::String(name.into()));
        }
        let wanted = self.classes.resolve(class)?;
        let value = self.named_record(&name, operand.span, &Context::default())?;
        match value.as_record().filter(|&id| !self.inherits(id, wanted)) {
            None => Ok(value),
            Some(id) => {
                let error = Diagnostic::new(operand.span, format!("`{name}` is not of class `{}`", class.text));
                Err(Some(error.label(self.record(id).span(), "defined here")))
            }
        }
    }
}
