//! Evaluation is lazy. Running the statements only names the records and notes how each is made. A record's fields
//! are laid out when the first is asked for, and each is evaluated once, on demand.
//!
//! So a field may use fields that a later `let` changes and records that are defined later, and a large library
//! costs little more than parsing it.

mod expression;
mod layout;
mod operator;
mod statement;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::classes::ClassId;
use crate::diagnostic::Diagnostic;
use crate::record::Records;
use crate::source::Span;
use crate::syntax::{Assignment, Declaration, Definition, Expression, Reference, Type};
use crate::value::{RecordId, Value};

/// How the made-up name of a record starts.
pub(crate) const ANONYMOUS: &str = "anonymous.";
/// How many evaluations may wait for one another.
const DEPTH_LIMIT: u32 = 200;
/// How many statements and values one program may evaluate.
const STEP_LIMIT: usize = 20_000_000;

/// The error is `None` if it has been reported.
pub(crate) type Evaluated<T> = Result<T, Option<Diagnostic>>;

/// An expression that is evaluated when its value is first needed.
pub(crate) struct Lazy {
    expression: Option<Rc<Expression>>,
    context: Context,
    /// The field or template argument whose type the value must have.
    pub declaration: Option<Rc<Declaration>>,
    value: OnceCell<Value>,
    running: Cell<bool>,
}

impl Lazy {
    fn new(expression: Option<&Rc<Expression>>, context: &Context, declaration: Option<&Rc<Declaration>>) -> Self {
        let (expression, declaration) = (expression.cloned(), declaration.cloned());
        Self { expression, context: context.clone(), declaration, value: OnceCell::new(), running: Cell::new(false) }
    }

    fn known(value: Value) -> Self {
        Self { value: value.into(), ..Self::new(None, &Context::default(), None) }
    }

    /// Where the value is written. For a template argument, that is where the class was used.
    pub fn span(&self) -> Option<Span> {
        let mut lazy = self;
        loop {
            let expression = lazy.expression.as_ref()?;
            let crate::syntax::ExpressionKind::Name(name) = &expression.kind else { return Some(expression.span) };
            match lazy.context.variable(name).filter(|next| next.expression.is_some()) {
                Some(next) => lazy = next,
                None => return Some(expression.span),
            }
        }
    }
}

/// A variable, and those that were in scope before it.
pub(crate) struct Binding {
    name: Rc<str>,
    value: Lazy,
    outer: Option<Rc<Binding>>,
}

impl Drop for Binding {
    /// Frees a long chain without recursion.
    fn drop(&mut self) {
        self.value.context.variables = None;
        let mut outer = self.outer.take();
        while let Some(mut binding) = outer.and_then(Rc::into_inner) {
            binding.value.context.variables = None;
            outer = binding.outer.take();
        }
    }
}

/// What the names in an expression can mean: variables, then the fields of a record.
#[derive(Clone, Default)]
pub(crate) struct Context {
    variables: Option<Rc<Binding>>,
    owner: Option<RecordId>,
}

impl Context {
    fn with(&self, name: &Rc<str>, value: Lazy) -> Self {
        let binding = Binding { name: name.clone(), value, outer: self.variables.clone() };
        Self { variables: Some(Rc::new(binding)), owner: self.owner }
    }

    /// The arguments of a `Class<...>` value keep seeing the fields of the record that they are written in.
    fn owned_by(&self, owner: RecordId) -> Self {
        Self { variables: self.variables.clone(), owner: self.owner.or(Some(owner)) }
    }

    fn bindings(&self) -> impl Iterator<Item = &Binding> {
        std::iter::successors(self.variables.as_deref(), |binding| binding.outer.as_deref())
    }

    fn variable(&self, name: &str) -> Option<&Lazy> {
        self.bindings().find(|binding| *binding.name == *name).map(|binding| &binding.value)
    }
}

/// One thing that shapes a record. Later steps override earlier ones.
#[derive(Clone)]
enum Step {
    Inherit(Rc<Reference>, Context),
    Let(Rc<Assignment>, Context),
    Members(Rc<Definition>, Context),
}

/// A record, and how it is made.
pub(crate) struct Entry {
    pub name: Rc<str>,
    pub anonymous: bool,
    /// The `def`, or the outermost `defm`. A `Class<...>` value has none.
    pub definition: Option<Rc<Definition>>,
    pub site: Span,
    pub documentation: Option<Span>,
    pub parents: Vec<ClassId>,
    /// Whether an error about the record has been reported.
    pub failed: Cell<bool>,
    steps: Vec<Step>,
    layout: OnceCell<layout::Layout>,
}

/// What evaluation has used of its limits.
#[derive(Default)]
pub(crate) struct Budget {
    depth: Cell<u32>,
    steps: Cell<usize>,
}

impl Records {
    fn spend(&self, steps: usize, span: Span) -> Evaluated<()> {
        let before = self.budget.steps.replace(self.budget.steps.get() + steps);
        if before + steps <= STEP_LIMIT {
            return Ok(());
        }
        Err((before <= STEP_LIMIT)
            .then(|| Diagnostic::new(span, format!("the file expands past the limit of {STEP_LIMIT} steps"))))
    }

    /// Stops all further evaluation, after a runaway expansion has been reported.
    fn exhaust(&self) {
        self.budget.steps.set(STEP_LIMIT + 1);
    }

    fn deeper<T>(&self, span: Span, evaluate: impl FnOnce() -> Evaluated<T>) -> Evaluated<T> {
        self.spend(1, span)?;
        let depth = self.budget.depth.get();
        if depth == DEPTH_LIMIT {
            self.exhaust();
            return Err(Some(Diagnostic::new(span, format!("this expands deeper than the limit of {DEPTH_LIMIT}"))));
        }
        self.budget.depth.set(depth + 1);
        let result = evaluate();
        self.budget.depth.set(depth);
        result
    }

    fn report(&self, owner: Option<RecordId>, error: Option<Diagnostic>) {
        match (owner.map(|id| self.record(id)), error) {
            (Some(record), Some(error)) => record.error(error),
            (Some(record), None) => record.entry().failed.set(true),
            (None, Some(error)) => self.error(error),
            (None, None) => {}
        }
    }

    pub(crate) fn force<'a>(&self, lazy: &'a Lazy) -> &'a Value {
        if let Some(value) = lazy.value.get() {
            return value;
        }
        let Some(expression) = &lazy.expression else { return &Value::Unset };
        if lazy.running.replace(true) {
            self.report(lazy.context.owner, Some(Diagnostic::new(expression.span, "this value depends on itself")));
            return &Value::Error;
        }
        let result = self.evaluate(expression, &lazy.context).and_then(|value| match &lazy.declaration {
            Some(declaration) => self.check_type(&value, &declaration.ty, declaration, expression.span).map(|()| value),
            None => Ok(value),
        });
        let value = result.map_err(|error| self.report(lazy.context.owner, error)).unwrap_or(Value::Error);
        lazy.value.get_or_init(|| value)
    }

    fn check_type(&self, value: &Value, ty: &Type, declaration: &Declaration, span: Span) -> Evaluated<()> {
        match (ty, value) {
            (_, Value::Unset) | (Type::Bit, Value::Int(0 | 1)) | (Type::Int, Value::Int(_)) => Ok(()),
            (Type::String, Value::String(_)) => Ok(()),
            (Type::Dag, Value::Dag(_) | Value::Variable(_) | Value::Int(_) | Value::Float(_)) => Ok(()),
            (Type::List(element), Value::List(values)) => {
                let check = |value| self.check_type(value, element, declaration, span);
                values.iter().try_for_each(|value| match (&**element, value) {
                    // The name of a `defm` stands for those of its records that are of the class.
                    (Type::Class(_), Value::List(group)) if group.iter().any(|member| check(member).is_ok()) => Ok(()),
                    _ => check(value),
                })
            }
            (Type::Class(class), Value::Record(id)) if self.inherits(*id, self.classes.resolve(class)?) => Ok(()),
            (Type::Class(_), Value::Record(id))
                if self.entries[id.0 as usize].parents.is_empty() && self.record(*id).has_errors() =>
            {
                Err(None)
            }
            _ => {
                let error =
                    Diagnostic::new(span, format!("expected a value of type `{ty}`, found {}", self.describe(value)));
                let name = &declaration.name;
                Err(Some(error.label(name.span, format!("`{}` has type `{}`", name.text, declaration.ty))))
            }
        }
    }

    pub(crate) fn inherits(&self, id: RecordId, class: ClassId) -> bool {
        self.entries[id.0 as usize].parents.iter().any(|&parent| self.classes.inherits(parent, class))
    }
}
