//! Queries over the records of a program.
//!
//! A getter never fails: if a field is missing, unset or of another type, it reports an error at the record and
//! returns an empty value. [`Records::finish`] gives all the errors at the end.

use std::cell::RefCell;
use std::fmt;

use elsa::FrozenVec;

use crate::classes::Classes;
use crate::diagnostic::{Diagnostic, Report};
use crate::evaluate::{Budget, Entry, Lazy};
use crate::namespace::{Namespace, Side};
use crate::program::Program;
use crate::source::{Place, Sources, Span};
use crate::value::{Dag, RecordId, Value};

/// The records of a program, and the errors found so far.
pub struct Records {
    pub(crate) sources: Sources,
    pub(crate) classes: Classes,
    pub(crate) globals: Namespace<(Span, Lazy)>,
    pub(crate) entries: FrozenVec<Box<Entry>>,
    pub(crate) names: RefCell<Namespace<RecordId>>,
    /// The records that each `defm` made.
    pub(crate) groups: RefCell<Namespace<Vec<RecordId>>>,
    /// Each statement at the top level, and the ids of the records that it made.
    pub(crate) statements: Vec<(Span, std::ops::Range<u32>)>,
    pub(crate) budget: Budget,
    errors: RefCell<Vec<Diagnostic>>,
}

impl Records {
    pub(crate) fn new(Program { sources, items, mut errors, .. }: Program) -> Self {
        let (classes, statements) = Classes::collect(items, sources.sides(), &mut errors);
        let (globals, entries, names, groups, made, budget) = Default::default();
        let mut records =
            Self { sources, classes, globals, entries, names, groups, statements: made, budget, errors: errors.into() };
        records.run(&statements);
        for record in records.all().filter(|record| !record.in_library()) {
            records.force_record(record.id);
        }
        records
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn record(&self, id: RecordId) -> Record<'_> {
        Record { records: self, id }
    }

    /// The record of that name. If the library and another file both have one, it is the library's.
    pub fn get(&self, name: &str) -> Option<Record<'_>> {
        self.names.borrow().find(name, Side::Library).map(|&id| self.record(id))
    }

    /// The records that the `defm`s called `name` made.
    pub fn group(&self, name: &str) -> Option<Vec<RecordId>> {
        self.groups.borrow().find(name, Side::Library).cloned()
    }

    /// Every `def`, in the order of definition.
    pub fn all(&self) -> impl Iterator<Item = Record<'_>> {
        let all = (0..self.entries.len() as u32).map(|index| self.record(RecordId(index)));
        all.filter(|record| record.entry().definition.is_some())
    }

    /// Each statement at the top level of a file, with the `def`s that it makes.
    pub fn statements(&self) -> impl Iterator<Item = (Span, Vec<Record<'_>>)> {
        self.statements.iter().map(|(span, ids)| {
            let made = ids.clone().map(|index| self.record(RecordId(index)));
            (*span, made.filter(|record| record.entry().definition.is_some()).collect())
        })
    }

    /// Every `def` that inherits from `class`, in the order of definition.
    pub fn of_class(&self, class: &str) -> impl Iterator<Item = Record<'_>> + use<'_> {
        let class = self.classes.id(class);
        self.all().filter(move |record| class.is_some_and(|class| self.inherits(record.id, class)))
    }

    pub fn error(&self, error: Diagnostic) {
        self.errors.borrow_mut().push(error);
    }

    /// The errors reported so far, if there are any.
    pub fn finish(&self) -> Result<(), Report> {
        let errors = self.errors.borrow();
        if errors.is_empty() { Ok(()) } else { Err(Report::new(&self.sources, errors.clone())) }
    }

    /// A value as it would be written.
    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::Unset | Value::Error => "?".into(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::String(text) => format!("{text:?}"),
            Value::Record(id) => self.record(*id).name().into(),
            Value::Variable(name) => format!("${name}"),
            Value::List(elements) => {
                format!("[{}]", elements.iter().map(|it| self.show(it)).collect::<Vec<_>>().join(", "))
            }
            Value::Dag(dag) => {
                let arguments = dag.arguments.iter().map(|argument| match (&argument.value, &argument.name) {
                    (Value::Unset, Some(name)) => format!(" ${name}"),
                    (value, Some(name)) => format!(" {}:${name}", self.show(value)),
                    (value, None) => format!(" {}", self.show(value)),
                });
                format!("({}{})", self.show(&dag.operator), arguments.collect::<Vec<_>>().join(","))
            }
        }
    }

    /// A value's kind, for messages.
    pub fn describe(&self, value: &Value) -> String {
        match value {
            Value::Unset | Value::Error => "`?`".into(),
            Value::Int(_) | Value::Float(_) => format!("the number {}", self.show(value)),
            Value::String(_) => "a string".into(),
            Value::List(_) => "a list".into(),
            Value::Dag(_) => "a DAG".into(),
            Value::Variable(name) => format!("the variable `${name}`"),
            Value::Record(id) => match self.record(*id).entry().parents.first() {
                Some(&class) => format!("`{}` of class `{}`", self.show(value), self.classes.list[class].name.text),
                None => format!("the record `{}`", self.show(value)),
            },
        }
    }
}

/// One record.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    records: &'a Records,
    id: RecordId,
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Record<'_> {}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl<'a> Record<'a> {
    pub(crate) fn entry(self) -> &'a Entry {
        &self.records.entries[self.id.0 as usize]
    }

    pub fn records(self) -> &'a Records {
        self.records
    }

    pub fn id(self) -> RecordId {
        self.id
    }

    pub fn name(self) -> &'a str {
        &self.entry().name
    }

    pub fn is_anonymous(self) -> bool {
        self.entry().anonymous
    }

    /// The name in the record's `def`, or in the outermost `defm` that made it.
    pub fn span(self) -> Span {
        self.entry().site
    }

    pub fn place(self) -> Place<'a> {
        self.records.sources.place(self.span())
    }

    pub fn in_library(self) -> bool {
        self.records.sources.in_library(self.span())
    }

    /// If this is a record of the library, the one that another file defines under the same name.
    pub fn shadowed_by(self) -> Option<Record<'a>> {
        let id = *self.records.names.borrow().of(Side::User).get(self.name())?;
        self.in_library().then(|| self.records.record(id))
    }

    /// The `///` lines before the definition, joined by spaces.
    pub fn documentation(self) -> String {
        let text = self.entry().documentation.map_or("", |span| self.records.sources.text(span));
        text.lines().filter_map(|line| line.trim().strip_prefix("///")).map(str::trim).collect::<Vec<_>>().join(" ")
    }

    pub fn is_a(self, class: &str) -> bool {
        self.records.classes.id(class).is_some_and(|class| self.records.inherits(self.id, class))
    }

    /// Reports an error about this record. If it lies in a class, the record's definition is shown too.
    pub fn error(self, error: Diagnostic) {
        let entry = self.entry();
        entry.failed.set(true);
        let extent = entry.definition.as_ref().map_or(entry.site, |definition| definition.extent);
        self.records.error(error.blame(&self.records.sources, entry.site, extent, &entry.name));
    }

    pub fn has_errors(self) -> bool {
        self.entry().failed.get()
    }

    pub(crate) fn missing_field(self, name: &str, span: Span) -> Diagnostic {
        Diagnostic::new(span, format!("`{}` has no field `{name}`", self.name())).suggest(name, self.field_names())
    }

    pub fn field_names(self) -> impl Iterator<Item = &'a str> {
        self.records.fields(self.id).iter().map(|field| &*field.0)
    }

    /// The field, if the record has it and it is not `?`.
    pub fn optional(self, name: &str) -> Option<Field<'a>> {
        let lazy = self.records.field(self.id, name)?;
        let field = Field { owner: self, value: self.records.force(lazy), span: lazy.span().unwrap_or(self.span()) };
        (!matches!(field.value, Value::Unset)).then_some(field)
    }

    /// A field that must be set.
    pub fn field(self, name: &str) -> Field<'a> {
        self.optional(name).unwrap_or_else(|| {
            match self.records.field(self.id, name) {
                _ if self.has_errors() => {}
                Some(_) => self.error(Diagnostic::new(self.span(), format!("`{}` does not set `{name}`", self.name()))),
                None => self.error(self.missing_field(name, self.span())),
            }
            Field { owner: self, value: &Value::Error, span: self.span() }
        })
    }

    pub fn bit(self, name: &str) -> bool {
        self.field(name).bit()
    }

    pub fn int(self, name: &str) -> i64 {
        self.field(name).int()
    }

    pub fn string(self, name: &str) -> &'a str {
        self.field(name).string()
    }

    pub fn dag(self, name: &str) -> Option<&'a Dag> {
        self.field(name).dag()
    }

    pub fn record(self, name: &str) -> Option<Record<'a>> {
        self.field(name).record()
    }

    /// A field that is a list of records.
    pub fn list(self, name: &str) -> Vec<Record<'a>> {
        self.field(name).elements().filter_map(Field::record).collect()
    }
}

/// The value of a field, or a part of it, with the place where it is written.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    owner: Record<'a>,
    pub value: &'a Value,
    pub span: Span,
}

impl<'a> Field<'a> {
    fn expect<T>(self, expected: &str, found: Option<T>) -> Option<T> {
        if found.is_none() && !matches!(self.value, Value::Error) {
            let found = self.owner.records.describe(self.value);
            self.owner.error(Diagnostic::new(self.span, format!("expected {expected}, found {found}")));
        }
        found
    }

    pub fn bit(self) -> bool {
        self.int() != 0
    }

    pub fn int(self) -> i64 {
        self.expect("an integer", self.value.as_int()).unwrap_or_default()
    }

    pub fn string(self) -> &'a str {
        self.expect("a string", self.value.as_str()).unwrap_or_default()
    }

    pub fn dag(self) -> Option<&'a Dag> {
        self.expect("a DAG", self.value.as_dag())
    }

    pub fn record(self) -> Option<Record<'a>> {
        self.expect("a record", self.value.as_record()).map(|id| self.owner.records.record(id))
    }

    /// The elements of a list.
    pub fn elements(self) -> impl Iterator<Item = Field<'a>> {
        self.expect("a list", self.value.as_list()).unwrap_or_default().iter().map(move |value| Self { value, ..self })
    }

    /// The arguments of a DAG, each with its name (empty if it has none).
    pub fn arguments(self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.dag().into_iter().flat_map(|dag| &dag.arguments).map(move |argument| {
            (argument.name.as_deref().unwrap_or(""), Self { value: &argument.value, span: argument.span, ..self })
        })
    }
}
