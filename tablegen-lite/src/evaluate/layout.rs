//! Lays out a record's fields: parents from left to right, then the enclosing `let`s, then its own body.

use std::rc::Rc;

use super::{Context, Evaluated, Lazy, Step};
use crate::classes::ClassId;
use crate::diagnostic::Diagnostic;
use crate::record::Records;
use crate::syntax::{Assignment, Declaration, Member, Name, Reference};
use crate::value::RecordId;

#[derive(Default)]
pub(super) struct Layout {
    fields: Vec<(Rc<str>, Lazy)>,
    /// Each class of the record, with its template arguments and variables.
    classes: Vec<(ClassId, Context)>,
}

impl Layout {
    fn field(&mut self, name: &str) -> Option<&mut Lazy> {
        self.fields.iter_mut().find(|field| *field.0 == *name).map(|field| &mut field.1)
    }
}

impl Records {
    pub(crate) fn fields(&self, id: RecordId) -> &[(Rc<str>, Lazy)] {
        &self.layout(id).fields
    }

    pub(crate) fn field(&self, id: RecordId, name: &str) -> Option<&Lazy> {
        self.fields(id).iter().find(|field| *field.0 == *name).map(|field| &field.1)
    }

    /// Evaluates every field and template argument, to find their errors.
    pub(crate) fn force_record(&self, id: RecordId) {
        let layout = self.layout(id);
        let arguments = layout.classes.iter().flat_map(|class| class.1.bindings()).map(|binding| &binding.value);
        for lazy in arguments.chain(layout.fields.iter().map(|field| &field.1)) {
            self.force(lazy);
        }
    }

    /// Laying out evaluates nothing, so it never comes back to the same record.
    fn layout(&self, id: RecordId) -> &Layout {
        let entry = &self.entries[id.0 as usize];
        entry.layout.get_or_init(|| {
            let mut layout = Layout::default();
            let result = entry.steps.iter().try_for_each(|step| match step {
                Step::Inherit(parent, context) => self.inherit(&mut layout, id, parent, &context.owned_by(id)),
                Step::Let(assignment, context) => {
                    self.assign(&mut layout, assignment, &context.owned_by(id));
                    Ok(())
                }
                Step::Members(definition, context) => {
                    self.add_members(&mut layout, &definition.body.members, context.owned_by(id));
                    Ok(())
                }
            });
            if let Err(error) = result.and_then(|()| self.spend(layout.fields.len(), entry.site)) {
                self.report(Some(id), error);
            }
            layout
        })
    }

    /// A class that is reached twice counts the first time.
    fn inherit(&self, layout: &mut Layout, owner: RecordId, parent: &Reference, context: &Context) -> Evaluated<()> {
        let id = self.parent_class(&parent.name)?;
        if layout.classes.iter().any(|class| class.0 == id) {
            return Ok(());
        }
        let class = &self.classes.list[id];
        let inner =
            bind_arguments(parent, context, &class.name, &class.parameters, Context::default().owned_by(owner))?;
        layout.classes.push((id, inner.clone()));
        for grandparent in &class.body.parents {
            self.inherit(layout, owner, grandparent, &inner)?;
        }
        self.add_members(layout, &class.body.members, inner);
        Ok(())
    }

    fn add_members(&self, layout: &mut Layout, members: &[Member], mut context: Context) {
        for member in members {
            match member {
                Member::Variable(variable) => {
                    context = context.with(&variable.name.text, Lazy::new(Some(&variable.value), &context, None));
                }
                Member::Let(assignment) => self.assign(layout, assignment, &context),
                Member::Field(declaration) => self.declare(layout, declaration, &context),
            }
        }
    }

    fn declare(&self, layout: &mut Layout, declaration: &Rc<Declaration>, context: &Context) {
        let (name, value) = (&declaration.name, Lazy::new(declaration.value.as_ref(), context, Some(declaration)));
        let Some(field) = layout.field(&name.text) else { return layout.fields.push((name.text.clone(), value)) };
        match &field.declaration {
            Some(first) if first.ty.to_string() != declaration.ty.to_string() => {
                let error = Diagnostic::new(name.span, format!("the field `{}` is declared with two types", name.text));
                self.report(
                    context.owner,
                    Some(error.label(first.name.span, format!("here it has type `{}`", first.ty))),
                );
            }
            _ => *field = value,
        }
    }

    fn assign(&self, layout: &mut Layout, Assignment { name, value }: &Assignment, context: &Context) {
        if let Some(field) = layout.field(&name.text) {
            *field = Lazy::new(Some(value), context, field.declaration.as_ref());
        } else {
            let error = Diagnostic::new(name.span, format!("unknown field `{}`", name.text));
            let error = error.suggest(&name.text, layout.fields.iter().map(|field| &*field.0));
            self.report(context.owner, Some(self.with_hint(error, &name.text)));
        }
    }
}

/// Adds to `inner` the template arguments that `reference`, written in `outer`, gives to a class or a multiclass.
pub(super) fn bind_arguments(
    reference: &Reference,
    outer: &Context,
    name: &Name,
    parameters: &[Rc<Declaration>],
    mut inner: Context,
) -> Evaluated<Context> {
    let required = parameters.iter().rposition(|parameter| parameter.value.is_none()).map_or(0, |last| last + 1);
    let given = reference.arguments.len();
    if !(required..=parameters.len()).contains(&given) {
        let least = if required == parameters.len() { String::new() } else { format!("{required} to ") };
        let most = crate::count(parameters.len(), "template argument");
        let error = Diagnostic::new(reference.span, format!("`{}` takes {least}{most}, not {given}", name.text));
        return Err(Some(error.label(name.span, "defined here")));
    }
    for (index, parameter) in parameters.iter().enumerate() {
        let value = match reference.arguments.get(index) {
            Some(argument) => Lazy::new(Some(argument), outer, Some(parameter)),
            None => Lazy::new(parameter.value.as_ref(), &inner, Some(parameter)),
        };
        inner = inner.with(&parameter.name.text, value);
    }
    Ok(inner)
}
