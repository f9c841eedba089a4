//! The table of classes and multiclasses. They may be defined in any order; inheritance must have no cycle.

use std::collections::HashSet;
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::namespace::{Namespace, Side};
use crate::source::Span;
use crate::syntax::{Class, Item, Member, Multiclass, Name, Statement, Type};

const INHERITANCE_LIMIT: usize = 64;

pub(crate) type ClassId = usize;

#[derive(Default)]
pub(crate) struct Classes {
    pub list: Vec<Class>,
    ids: Namespace<ClassId>,
    /// The side of each file.
    sides: Vec<Side>,
    /// For each class, itself and all that it inherits from, sorted. Empty if its inheritance has an error.
    ancestors: Vec<Option<Vec<ClassId>>>,
    pub multiclasses: Namespace<Multiclass>,
    /// Names whose definitions have an error that has been reported.
    pub broken: HashSet<Rc<str>>,
}

pub(crate) fn defined_twice(name: &str, span: Span, first: Span) -> Diagnostic {
    let error = Diagnostic::new(span, format!("`{name}` is defined twice"));
    if span == first { error } else { error.label(first, "first defined here") }
}

impl Classes {
    /// Takes the classes and multiclasses out of `items`, and returns the statements too.
    pub fn collect(items: Vec<Item>, sides: Vec<Side>, errors: &mut Vec<Diagnostic>) -> (Self, Vec<(Statement, Span)>) {
        let (mut classes, mut statements) = (Self { sides, ..Self::default() }, Vec::new());
        for item in items {
            match item {
                Item::Class(class) => errors.extend(classes.add_class(class).err()),
                Item::Multiclass(new) => errors.extend(classes.add_multiclass(new).err()),
                Item::Statement(statement, span) => statements.push((statement, span)),
                Item::Broken(name) => drop(classes.broken.insert(name)),
                Item::Include(_) => {}
            }
        }
        classes.ancestors = vec![None; classes.list.len()];
        for id in 0..classes.list.len() {
            classes.link(id, &mut Vec::new(), errors);
        }
        classes.check_types(errors);
        (classes, statements)
    }

    fn add_class(&mut self, class: Class) -> Result<(), Diagnostic> {
        let (name, side) = (&class.name, self.side(class.name.span));
        if let Some(&first) = self.ids.of(side).get(&name.text) {
            return Err(defined_twice(&name.text, name.span, self.list[first].name.span));
        }
        self.ids.of_mut(side).insert(name.text.clone(), self.list.len());
        self.list.push(class);
        Ok(())
    }

    fn add_multiclass(&mut self, multiclass: Multiclass) -> Result<(), Diagnostic> {
        let (name, side) = (&multiclass.name, self.side(multiclass.name.span));
        if let Some(first) = self.multiclasses.of(side).get(&name.text) {
            return Err(defined_twice(&name.text, name.span, first.name.span));
        }
        self.multiclasses.of_mut(side).insert(name.text.clone(), multiclass);
        Ok(())
    }

    pub fn side(&self, span: Span) -> Side {
        self.sides[span.file as usize]
    }

    /// The class that a query means: the library's, if it has one of that name.
    pub fn id(&self, name: &str) -> Option<ClassId> {
        self.ids.find(name, Side::Library).copied()
    }

    /// The class that a name means where it is written.
    pub fn class(&self, name: &Name) -> Option<ClassId> {
        self.ids.find(&name.text, self.side(name.span)).copied()
    }

    pub fn multiclass(&self, name: &Name) -> Option<&Multiclass> {
        self.multiclasses.find(&name.text, self.side(name.span))
    }

    /// Whether a name that may be of a class or of a multiclass means a multiclass.
    pub fn is_multiclass(&self, name: &Name) -> bool {
        let side = self.side(name.span);
        self.multiclasses.of(side).contains_key(&name.text)
            || (self.multiclass(name).is_some() && !self.ids.of(side).contains_key(&name.text))
    }

    pub fn inherits(&self, class: ClassId, ancestor: ClassId) -> bool {
        self.ancestors[class].as_ref().is_some_and(|ancestors| ancestors.binary_search(&ancestor).is_ok())
    }

    /// The class that `name` names. The error is `None` if the cause has been reported.
    pub fn resolve(&self, name: &Name) -> Result<ClassId, Option<Diagnostic>> {
        let text = &*name.text;
        match (self.class(name), self.multiclass(name)) {
            (Some(id), _) if self.ancestors[id].as_ref().is_some_and(Vec::is_empty) => Err(None),
            (Some(id), _) => Ok(id),
            _ if self.broken.contains(text) => Err(None),
            (_, Some(multiclass)) => Err(Some(
                Diagnostic::new(name.span, format!("`{text}` is a multiclass, not a class"))
                    .label(multiclass.name.span, "defined here")
                    .help("a multiclass is used with `defm`"),
            )),
            _ => {
                let error = Diagnostic::new(name.span, format!("unknown class `{text}`"));
                Err(Some(error.suggest(text, self.ids.names())))
            }
        }
    }

    /// Finds the ancestors of `id`. `path` holds the classes that are waiting for them, each with the parent it named.
    fn link(&mut self, id: ClassId, path: &mut Vec<(ClassId, Span)>, errors: &mut Vec<Diagnostic>) {
        if self.ancestors[id].is_some() {
            return;
        }
        let name = &self.list[id].name;
        if let Some(first) = path.iter().position(|step| step.0 == id) {
            let error = Diagnostic::new(name.span, format!("cyclic classes: `{}` inherits from itself", name.text));
            return errors
                .push(path[first..].iter().fold(error, |error, step| error.label(step.1, "through this parent")));
        }
        let too_deep =
            Diagnostic::new(name.span, format!("this class has more ancestors than the limit of {INHERITANCE_LIMIT}"));
        if path.len() > INHERITANCE_LIMIT {
            return errors.push(too_deep);
        }
        let (mut ancestors, mut valid) = (vec![id], true);
        for parent in self.list[id].body.parents.clone() {
            let found = self.resolve(&parent.name).map_err(|error| errors.extend(error)).ok();
            if let Some(found) = found {
                path.push((id, parent.name.span));
                self.link(found, path, errors);
                path.pop();
            }
            match found.and_then(|found| self.ancestors[found].as_deref()) {
                None | Some([]) => valid = false,
                Some(inherited) => ancestors.extend(inherited),
            }
        }
        ancestors.sort_unstable();
        ancestors.dedup();
        if ancestors.len() > INHERITANCE_LIMIT {
            errors.push(too_deep);
            valid = false;
        }
        self.ancestors[id] = Some(if valid { ancestors } else { Vec::new() });
    }

    /// Reports unknown types even in classes that nothing uses.
    fn check_types(&self, errors: &mut Vec<Diagnostic>) {
        let members = self.list.iter().flat_map(|class| &class.body.members);
        let fields = members.filter_map(|member| if let Member::Field(field) = member { Some(field) } else { None });
        let parameters = self.list.iter().flat_map(|class| &class.parameters);
        for declaration in fields.chain(parameters).chain(self.multiclasses.values().flat_map(|it| &it.parameters)) {
            let mut ty = &declaration.ty;
            while let Type::List(element) = ty {
                ty = element;
            }
            if let Type::Class(name) = ty {
                errors.extend(self.resolve(name).err().flatten());
            }
        }
    }
}
