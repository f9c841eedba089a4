//! Runs the statements: unrolls loops and multiclasses, and names each record.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::layout::bind_arguments;
use super::{ANONYMOUS, Context, Entry, Evaluated, Lazy, Step};
use crate::classes::defined_twice;
use crate::diagnostic::Diagnostic;
use crate::namespace::Side;
use crate::record::Records;
use crate::source::Span;
use crate::syntax::{Definition, Expression, ExpressionKind, Multiclass, Reference, Statement};
use crate::value::{RecordId, Value};

const RECORD_LIMIT: usize = 200_000;

/// What the enclosing statements give to a definition.
#[derive(Clone, Default)]
struct Surroundings {
    context: Context,
    /// The enclosing `let`s, which a definition's body overrides.
    lets: Vec<Step>,
    /// What the enclosing `defm`s add, which overrides the body.
    overrides: Vec<Step>,
    /// The name that the innermost `defm` gave, and whether it made that name up.
    prefix: Option<(Rc<str>, bool)>,
    outermost: Option<Rc<Definition>>,
}

impl Records {
    pub(crate) fn run(&mut self, statements: &[(Statement, Span)]) {
        for (statement, _) in statements {
            let Statement::Variable(variable) = statement else { continue };
            let (name, value) = (&variable.name, Lazy::new(Some(&variable.value), &Context::default(), None));
            let side = self.classes.side(name.span);
            match self.globals.of(side).get(&name.text) {
                Some((first, _)) => self.error(defined_twice(&name.text, name.span, *first)),
                None => drop(self.globals.of_mut(side).insert(name.text.clone(), (name.span, value))),
            }
        }
        for (statement, span) in statements.iter().filter(|entry| !matches!(entry.0, Statement::Variable(_))) {
            let first = self.entries.len() as u32;
            self.block(std::slice::from_ref(statement), Surroundings::default());
            self.statements.push((*span, first..self.entries.len() as u32));
        }
        for (_, value) in self.globals.of(Side::User).values() {
            self.force(value);
        }
    }

    fn block(&self, statements: &[Statement], mut around: Surroundings) {
        for statement in statements {
            match (self.statement(statement, &mut around), &around.outermost, &around.prefix) {
                (Err(Some(error)), Some(defm), Some((name, _))) => {
                    self.error(error.blame(&self.sources, defm.site, defm.extent, name))
                }
                (Err(Some(error)), ..) => self.error(error),
                _ => {}
            }
        }
    }

    fn nested_block(&self, span: Span, statements: &[Statement], around: Surroundings) -> Evaluated<()> {
        self.spend(statements.len() + around.lets.len() + around.overrides.len(), span)?;
        self.deeper(span, || {
            self.block(statements, around);
            Ok(())
        })
    }

    fn statement(&self, statement: &Statement, around: &mut Surroundings) -> Evaluated<()> {
        let context = &around.context;
        match statement {
            Statement::Def(definition) => self.def(definition, around),
            Statement::Defm(definition) => self.defm(definition, around),
            Statement::Variable(variable) => {
                around.context = context.with(&variable.name.text, Lazy::new(Some(&variable.value), context, None));
                Ok(())
            }
            Statement::Let(assignments, statements) => {
                let mut inner = around.clone();
                inner.lets.extend(assignments.iter().map(|assignment| Step::Let(assignment.clone(), context.clone())));
                self.nested_block(assignments[0].name.span, statements, inner)
            }
            Statement::Foreach(name, values, statements) => self.list(values, context)?.iter().try_for_each(|value| {
                let context = context.with(&name.text, Lazy::known(value.clone()));
                self.nested_block(name.span, statements, Surroundings { context, ..around.clone() })
            }),
            Statement::If(condition, taken, otherwise) => {
                let statements = if self.int(condition, context)? != 0 { taken } else { otherwise };
                self.nested_block(condition.span, statements, around.clone())
            }
        }
    }

    /// The name of a definition, and whether it is made up. Inside a multiclass it starts with `NAME`, unless it
    /// says where `NAME` goes.
    fn name(&self, definition: &Definition, around: &Surroundings) -> Evaluated<(Rc<str>, bool)> {
        let Some(expression) = &definition.name else { return Ok((self.fresh_name(), true)) };
        let parts = match &expression.kind {
            ExpressionKind::Paste(parts) => parts,
            _ => std::slice::from_ref(expression),
        };
        let is_name = |part: &Expression| matches!(&part.kind, ExpressionKind::Name(name) if **name == *"NAME");
        let (prefix, anonymous) = around.prefix.as_ref().map_or(("", false), |(name, anonymous)| (name, *anonymous));
        let mut name = String::from(if parts.iter().any(is_name) { "" } else { prefix });
        for part in parts {
            let value = self.name_part(part, parts.len() == 1, &around.context)?;
            self.append(&mut name, &value, part.span)?;
        }
        Ok((name.into(), anonymous))
    }

    /// A user's word stands for itself rather than for a variable of the library, if it is the whole name or the
    /// variable could be no part of one.
    fn name_part(&self, part: &Expression, is_whole: bool, context: &Context) -> Evaluated<Value> {
        let value = self.pasted(part, context)?;
        let ExpressionKind::Name(word) = &part.kind else { return Ok(value) };
        let is_visible = context.variable(word).is_some()
            || self.globals.of(self.classes.side(part.span)).contains_key(word)
            || (!is_whole && matches!(value, Value::String(_) | Value::Int(_) | Value::Record(_)));
        Ok(if is_visible { value } else { Value::String(word.clone()) })
    }

    fn fresh_name(&self) -> Rc<str> {
        format!("{ANONYMOUS}{}.", self.entries.len()).into()
    }

    fn def(&self, definition: &Rc<Definition>, around: &Surroundings) -> Evaluated<()> {
        let (name, anonymous) = self.name(definition, around)?;
        let outermost = around.outermost.as_ref().unwrap_or(definition);
        let side = self.classes.side(outermost.site);
        if let Some(&first) = self.names.borrow().of(side).get(&name) {
            return Err(Some(defined_twice(&name, outermost.site, self.record(first).span())));
        }
        let parents =
            definition.body.parents.iter().map(|parent| Step::Inherit(parent.clone(), around.context.clone()));
        let members = Step::Members(definition.clone(), around.context.clone());
        let steps = parents.chain(around.lets.iter().cloned()).chain([members]).chain(around.overrides.iter().cloned());
        let documentation =
            [definition, outermost].iter().map(|it| it.documentation).find(|span| span.start < span.end);
        let entry = self.entry(name.clone(), outermost.site, steps.collect());
        let id = self.add(Entry { anonymous, definition: Some(outermost.clone()), documentation, ..entry })?;
        self.names.borrow_mut().of_mut(side).insert(name, id);
        Ok(())
    }

    /// The record that `Class<arguments>` stands for.
    pub(super) fn instance(&self, reference: &Rc<Reference>, context: &Context) -> Evaluated<RecordId> {
        self.parent_class(&reference.name)?;
        let steps = vec![Step::Inherit(reference.clone(), context.clone())];
        self.add(self.entry(self.fresh_name(), reference.span, steps))
    }

    fn entry(&self, name: Rc<str>, site: Span, steps: Vec<Step>) -> Entry {
        let parent =
            |step: &Step| if let Step::Inherit(parent, _) = step { self.classes.class(&parent.name) } else { None };
        let (parents, failed) = (steps.iter().filter_map(parent).collect(), Cell::new(false));
        Entry {
            name,
            anonymous: true,
            definition: None,
            site,
            documentation: None,
            parents,
            failed,
            steps,
            layout: OnceCell::new(),
        }
    }

    fn add(&self, entry: Entry) -> Evaluated<RecordId> {
        if self.entries.len() == RECORD_LIMIT {
            self.exhaust();
            return Err(Some(Diagnostic::new(
                entry.site,
                format!("there are more records than the limit of {RECORD_LIMIT}"),
            )));
        }
        self.entries.push(Box::new(entry));
        Ok(RecordId(self.entries.len() as u32 - 1))
    }

    /// Classes that follow the multiclasses become parents of every record made.
    fn defm(&self, definition: &Rc<Definition>, around: &Surroundings) -> Evaluated<()> {
        let (prefix, anonymous) = self.name(definition, around)?;
        let parents = definition.body.parents.iter().enumerate();
        let (multiclasses, classes): (Vec<_>, Vec<_>) =
            parents.partition(|(index, parent)| *index == 0 || self.classes.is_multiclass(&parent.name));
        let classes = classes.into_iter().map(|(_, class)| Step::Inherit(class.clone(), around.context.clone()));
        let members = Step::Members(definition.clone(), around.context.clone());
        let overrides =
            classes.chain(around.lets.iter().cloned()).chain([members]).chain(around.overrides.iter().cloned());
        let inner = Surroundings {
            context: Context::default().with(&"NAME".into(), Lazy::known(Value::String(prefix.clone()))),
            lets: Vec::new(),
            overrides: overrides.collect(),
            prefix: Some((prefix.clone(), anonymous)),
            outermost: Some(around.outermost.as_ref().unwrap_or(definition).clone()),
        };
        let first = self.entries.len();
        multiclasses.into_iter().try_for_each(|(_, reference)| {
            let Multiclass { name, parameters, statements } = self.multiclass(reference)?;
            let context = bind_arguments(reference, &around.context, name, parameters, inner.context.clone())?;
            self.nested_block(reference.span, statements, Surroundings { context, ..inner.clone() })
        })?;
        let made = (first..self.entries.len()).filter(|&index| self.entries[index].definition.is_some());
        let side = self.classes.side(around.outermost.as_ref().unwrap_or(definition).site);
        self.groups
            .borrow_mut()
            .of_mut(side)
            .entry(prefix)
            .or_default()
            .extend(made.map(|index| RecordId(index as u32)));
        Ok(())
    }

    fn multiclass(&self, reference: &Reference) -> Evaluated<&Multiclass> {
        let (name, span) = (&*reference.name.text, reference.name.span);
        match self.classes.multiclass(&reference.name) {
            Some(multiclass) => Ok(multiclass),
            None if self.classes.broken.contains(name) => Err(None),
            None if self.classes.id(name).is_some() => Err(Some(
                Diagnostic::new(span, format!("`{name}` is a class, not a multiclass"))
                    .help("a class is used with `def`"),
            )),
            None => {
                let error = Diagnostic::new(span, format!("unknown multiclass `{name}`"));
                Err(Some(error.suggest(name, self.classes.multiclasses.names())))
            }
        }
    }
}
