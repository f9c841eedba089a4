//! The values that expressions have.

use std::rc::Rc;

use crate::source::Span;

/// Names a record of one [`crate::Records`]. Ids rise in the order of definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(pub(crate) u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `?`, and the value of a DAG argument that is only a name.
    Unset,
    /// An `int` or a `bit`.
    Int(i64),
    Float(f64),
    String(Rc<str>),
    List(Rc<[Value]>),
    Dag(Rc<Dag>),
    Record(RecordId),
    /// `$name` where a `dag` is called for.
    Variable(Rc<str>),
    /// The value of an expression whose error has been reported.
    Error,
}

/// `(operator argument, ...)`
#[derive(Clone, Debug)]
pub struct Dag {
    pub operator: Value,
    pub operator_span: Span,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

/// `value`, `value:$name` or `$name`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub value: Value,
    /// Without the `$`.
    pub name: Option<Rc<str>>,
    pub span: Span,
}

impl PartialEq for Dag {
    fn eq(&self, other: &Self) -> bool {
        self.operator == other.operator && self.arguments == other.arguments
    }
}

impl PartialEq for Argument {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value && self.name == other.name
    }
}

impl Value {
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = self { Some(*value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(elements) = self { Some(elements) } else { None }
    }

    pub fn as_dag(&self) -> Option<&Dag> {
        if let Self::Dag(dag) = self { Some(dag) } else { None }
    }

    pub fn as_record(&self) -> Option<RecordId> {
        if let Self::Record(id) = self { Some(*id) } else { None }
    }

    /// How many values this one is made of, and how deeply they nest.
    pub(crate) fn size_and_depth(&self) -> (usize, usize) {
        let add = |(size, depth): (usize, usize), part: &Value| {
            let (part_size, part_depth) = part.size_and_depth();
            (size + part_size, depth.max(part_depth + 1))
        };
        match self {
            Self::List(elements) => elements.iter().fold((1, 1), add),
            Self::Dag(dag) => {
                dag.arguments.iter().map(|argument| &argument.value).fold(add((1, 1), &dag.operator), add)
            }
            Self::String(text) => (1 + text.len() / 8, 1),
            _ => (1, 1),
        }
    }
}
