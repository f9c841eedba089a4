//! The syntax tree. Parts that are evaluated late are shared, so that a record can keep them.

use std::fmt;
use std::rc::Rc;

use crate::source::Span;
use crate::value::Value;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Type {
    Bit,
    Int,
    String,
    Dag,
    List(Rc<Type>),
    Class(Name),
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bit => formatter.write_str("bit"),
            Self::Int => formatter.write_str("int"),
            Self::String => formatter.write_str("string"),
            Self::Dag => formatter.write_str("dag"),
            Self::List(element) => write!(formatter, "list<{element}>"),
            Self::Class(name) => formatter.write_str(&name.text),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExpressionKind {
    Literal(Value),
    Name(Rc<str>),
    List(Vec<Expression>),
    /// `first...last`, both included.
    Range(Box<[Expression; 2]>),
    Dag(Box<Expression>, Vec<DagArgument>),
    Paste(Vec<Expression>),
    Field(Box<Expression>, Name),
    Index(Box<[Expression; 2]>),
    /// `Class<arguments>`: a record without a name.
    Instance(Rc<Reference>),
    Cast(Name, Box<Expression>),
    IsA(Name, Box<Expression>),
    /// `!foreach(name, list, body)`
    Map(Name, Box<[Expression; 2]>),
    Operator(Operator, Vec<Expression>),
}

#[derive(Debug)]
pub(crate) struct DagArgument {
    pub value: Option<Expression>,
    pub name: Option<Rc<str>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    If,
    Equal,
    NotEqual,
    Less,
    Not,
    And,
    Or,
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    Size,
    ListConcat,
    DagConcat,
    ToLower,
    ToUpper,
}

/// Each operator's name, and the least and the most operands that it takes.
pub(crate) const OPERATORS: [(&str, Operator, usize, usize); 16] = [
    ("!if", Operator::If, 3, 3),
    ("!eq", Operator::Equal, 2, 2),
    ("!ne", Operator::NotEqual, 2, 2),
    ("!lt", Operator::Less, 2, 2),
    ("!not", Operator::Not, 1, 1),
    ("!and", Operator::And, 2, usize::MAX),
    ("!or", Operator::Or, 2, usize::MAX),
    ("!add", Operator::Add, 2, usize::MAX),
    ("!sub", Operator::Subtract, 2, 2),
    ("!mul", Operator::Multiply, 2, usize::MAX),
    ("!shl", Operator::ShiftLeft, 2, 2),
    ("!size", Operator::Size, 1, 1),
    ("!listconcat", Operator::ListConcat, 2, usize::MAX),
    ("!con", Operator::DagConcat, 2, usize::MAX),
    ("!tolower", Operator::ToLower, 1, 1),
    ("!toupper", Operator::ToUpper, 1, 1),
];

/// A use of a class or a multiclass: `Name<arguments>`.
#[derive(Debug)]
pub(crate) struct Reference {
    pub name: Name,
    pub arguments: Vec<Rc<Expression>>,
    pub span: Span,
}

/// `type name = value`: a template argument or a field.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub ty: Type,
    pub name: Name,
    pub value: Option<Rc<Expression>>,
}

/// `name = value`
#[derive(Debug)]
pub(crate) struct Assignment {
    pub name: Name,
    pub value: Rc<Expression>,
}

#[derive(Debug)]
pub(crate) enum Member {
    Field(Rc<Declaration>),
    Let(Assignment),
    Variable(Assignment),
}

/// What a class and a def share: parents and members.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub parents: Vec<Rc<Reference>>,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Class {
    pub name: Name,
    pub parameters: Vec<Rc<Declaration>>,
    pub body: Body,
}

#[derive(Debug)]
pub(crate) struct Multiclass {
    pub name: Name,
    pub parameters: Vec<Rc<Declaration>>,
    pub statements: Vec<Statement>,
}

/// A `def` or a `defm`.
#[derive(Debug)]
pub(crate) struct Definition {
    pub name: Option<Expression>,
    pub body: Body,
    /// The name, or the keyword if there is none.
    pub site: Span,
    pub extent: Span,
    pub documentation: Span,
}

#[derive(Debug)]
pub(crate) enum Statement {
    Def(Rc<Definition>),
    Defm(Rc<Definition>),
    Variable(Assignment),
    Let(Vec<Rc<Assignment>>, Vec<Statement>),
    Foreach(Name, Expression, Vec<Statement>),
    If(Expression, Vec<Statement>, Vec<Statement>),
}

/// What may stand at the top level of a file.
#[derive(Debug)]
pub(crate) enum Item {
    Include(Name),
    Class(Class),
    Multiclass(Multiclass),
    Statement(Statement, Span),
    /// The name of something that has a syntax error. Uses of it are not reported as well.
    Broken(Rc<str>),
}
