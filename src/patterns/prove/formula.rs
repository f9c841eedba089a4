//! A graph of scalar generic operations on unknown inputs, in which both sides of a rule are stated.
//!
//! Equal nodes are shared and a bitcast is no node at all, so two sides that compute alike are one node. Derived
//! operations are replaced by their meanings, and vectors by their lanes.

use hashbrown::HashMap;

use crate::ops::{Expression, FloatMode, Op, Term, Type, evaluate};

/// A node, read as a type of its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbolic {
    pub node: usize,
    pub ty: Type,
}

impl Symbolic {
    pub fn read_as(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn bits(self) -> Self {
        self.read_as(Type::int(self.ty.total_bits()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Input(usize),
    Constant(u128),
    Poison,
    /// 1 unless this node is poison.
    Defined(usize),
    Apply(Op, Type, Vec<Symbolic>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Variable,
    /// What the rule may not rely on, such as the high bits of a narrow value's register.
    Unspecified,
    /// How much the compiler knows about a value. All ones is everything.
    Knowledge,
    /// Whether a variable is poison.
    Poison,
    /// What `freeze` makes of poison.
    Frozen,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub role: Role,
    pub value: Symbolic,
}

#[derive(Default)]
pub struct Formula {
    /// Each node with its width, operands first.
    pub nodes: Vec<(Node, u32)>,
    pub inputs: Vec<Input>,
    /// Whether variables may be poison.
    pub has_poison_inputs: bool,
    known: HashMap<(Node, u32), usize>,
    /// For each value that was given unspecified high bits, the value.
    low_parts: HashMap<usize, Symbolic>,
}

/// The input that says whether the lane is active. Only what merges lanes is about the inactive ones.
const ACTIVE: &str = "the lane is active";

/// So many low bits set.
pub fn ones(bits: u32) -> u128 {
    u128::MAX.unbounded_shr(128u32.saturating_sub(bits))
}

impl Formula {
    pub(super) fn add(&mut self, node: Node, ty: Type) -> Symbolic {
        let node = *self.known.entry((node, ty.total_bits())).or_insert_with_key(|key| {
            self.nodes.push(key.clone());
            self.nodes.len() - 1
        });
        Symbolic { node, ty }
    }

    /// The input of this name and width.
    pub fn input(&mut self, name: String, role: Role, ty: Type) -> Symbolic {
        if let Some(input) =
            self.inputs.iter().find(|input| input.name == name && input.value.ty.total_bits() == ty.total_bits())
        {
            return input.value.read_as(ty);
        }
        let value = self.add(Node::Input(self.inputs.len()), ty);
        self.inputs.push(Input { name, role, value });
        value
    }

    pub fn constant(&mut self, bits: u128, ty: Type) -> Symbolic {
        self.add(Node::Constant(bits & ones(ty.total_bits())), ty)
    }

    /// An integer, sign-extended or truncated, in each lane.
    pub fn integer(&mut self, value: i64, ty: Type) -> Symbolic {
        let lanes = vec![self.constant(value as u128, ty.element()); ty.lanes() as usize];
        self.concatenate(&lanes).read_as(ty)
    }

    /// The lane's bit of `exec`.
    pub fn is_active(&mut self) -> Symbolic {
        let input = self.inputs.iter().find(|input| input.name == ACTIVE).map(|input| input.value);
        input.unwrap_or_else(|| self.constant(1, Type::I1))
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, a: Symbolic, b: Symbolic) -> Symbolic {
        self.apply(op, a.ty, &[a, b])
    }

    pub fn compare(&mut self, op: Op, a: Symbolic, b: Symbolic) -> Symbolic {
        self.apply(op, Type::I1, &[a, b])
    }

    pub fn not(&mut self, value: Symbolic) -> Symbolic {
        let ones = self.integer(-1, value.ty);
        self.binary(Op::Xor, value, ones)
    }

    /// `value` where `condition` holds, and poison elsewhere.
    pub fn guard(&mut self, value: Symbolic, condition: Symbolic) -> Symbolic {
        let poison = self.poison(value.ty);
        self.apply(Op::Select, value.ty, &[condition, value, poison])
    }

    pub fn poison(&mut self, ty: Type) -> Symbolic {
        self.add(Node::Poison, ty)
    }

    fn may_be_poison(&self, value: Symbolic) -> bool {
        !matches!(self.nodes[value.node].0, Node::Input(_) | Node::Constant(_) | Node::Defined(_))
    }

    pub fn is_defined(&mut self, value: Symbolic) -> Symbolic {
        if self.may_be_poison(value) {
            self.add(Node::Defined(value.node), Type::I1)
        } else {
            self.constant(1, Type::I1)
        }
    }

    /// `value`, or `otherwise` where that is poison.
    pub fn or_else(&mut self, value: Symbolic, otherwise: Symbolic) -> Symbolic {
        if !self.may_be_poison(value) {
            return value;
        }
        let is_defined = self.is_defined(value);
        self.apply(Op::Select, value.ty, &[is_defined, value, otherwise])
    }

    /// `value`, or anything where that is poison.
    pub fn frozen(&mut self, value: Symbolic) -> Symbolic {
        if !self.may_be_poison(value) {
            return value;
        }
        if let Some(lanes) = self.apply_to_lanes(Op::Freeze, value.ty, &[value]) {
            return lanes;
        }
        let any = self.input(format!("poison value {}, frozen", value.node), Role::Frozen, value.ty);
        self.or_else(value, any)
    }

    /// The number of the input that a value is, unless it is poison.
    pub fn input_under(&self, value: Symbolic) -> Option<usize> {
        match &self.nodes[value.node].0 {
            &Node::Input(input) => Some(input),
            Node::Apply(Op::Select, _, operands) if self.nodes[operands[2].node].0 == Node::Poison => {
                self.input_under(operands[1])
            }
            _ => None,
        }
    }

    /// The same terms give the same node, in whatever order they come.
    pub fn sum(&mut self, terms: &[Symbolic], ty: Type) -> Symbolic {
        let zero = self.constant(0, ty);
        let mut terms: Vec<_> = terms.iter().copied().filter(|term| term.node != zero.node).collect();
        terms.sort_by_key(|term| term.node);
        terms.into_iter().reduce(|sum, term| self.binary(Op::Add, sum, term)).unwrap_or(zero)
    }

    pub fn shift(&mut self, op: Op, value: Symbolic, amount: u32) -> Symbolic {
        let count = self.constant(amount.into(), Type::I32);
        if amount == 0 { value } else { self.binary(op, value, count) }
    }

    /// The low bits of a value, or the value extended by `extension`.
    pub fn resize(&mut self, value: Symbolic, ty: Type, extension: Op) -> Symbolic {
        let (from, to) = (value.ty.total_bits(), ty.total_bits());
        match self.low_parts.get(&value.node) {
            _ if from == to => value,
            Some(&low) if to <= low.ty.total_bits() => self.resize(low, ty, extension),
            _ => self.apply(if to < from { Op::Trunc } else { extension }, Type::int(to), &[value.bits()]),
        }
        .read_as(ty)
    }

    /// The low bits of a value, or the value below unspecified bits.
    pub fn reinterpret(&mut self, value: Symbolic, ty: Type) -> Symbolic {
        let Some(extra @ 1..) = ty.total_bits().checked_sub(value.ty.total_bits()) else {
            return self.resize(value, ty, Op::Zext);
        };
        let name = match self.nodes[value.node].0 {
            Node::Input(input) => format!("the bits above {}", self.inputs[input].name),
            _ => format!("the bits above narrow value {}", value.node),
        };
        let high = self.input(name, Role::Unspecified, Type::int(extra));
        let whole = self.concatenate(&[value, high]);
        self.low_parts.insert(whole.node, value);
        whole.read_as(ty)
    }

    /// The first part is lowest.
    pub fn concatenate(&mut self, parts: &[Symbolic]) -> Symbolic {
        let ty = Type::int(parts.iter().map(|part| part.ty.total_bits()).sum());
        let (mut whole, mut offset) = (self.resize(parts[0], ty, Op::Zext), parts[0].ty.total_bits());
        for &part in &parts[1..] {
            let wide = self.resize(part, ty, Op::Zext);
            let placed = self.shift(Op::Shl, wide, offset);
            (whole, offset) = (self.binary(Op::Or, whole, placed), offset + part.ty.total_bits());
        }
        whole
    }

    pub fn slice(&mut self, value: Symbolic, offset: u32, ty: Type) -> Symbolic {
        let shifted = self.shift(Op::Lshr, value.bits(), offset);
        self.resize(shifted, ty, Op::Zext)
    }

    pub fn expression(&mut self, expression: Expression, sources: &[Symbolic]) -> Symbolic {
        let mut values: Vec<Symbolic> = Vec::new();
        for term in expression.terms() {
            let value = match *term {
                Term::Source(index, ty) => sources[usize::from(index)].read_as(ty),
                Term::Constant(bits, ty) => self.constant(bits.into(), ty),
                Term::Operation { op, ty, arguments } => {
                    let operands: Vec<_> =
                        arguments.as_slice().iter().map(|&index| values[usize::from(index)]).collect();
                    self.apply(op, ty, &operands)
                }
            };
            values.push(value);
        }
        values[values.len() - 1]
    }

    pub fn apply(&mut self, op: Op, ty: Type, operands: &[Symbolic]) -> Symbolic {
        if let Some(value) = self.apply_to_lanes(op, ty, operands) {
            return value.read_as(ty);
        }
        match (op, operands) {
            (Op::Bitcast | Op::Anchor, &[value]) => value,
            (Op::Freeze, &[value]) => self.frozen(value),
            (Op::MergeLanes, &[old, new]) => {
                let active = self.input(ACTIVE.into(), Role::Unspecified, Type::I1);
                self.apply(Op::Select, ty, &[active, new, old])
            }
            (Op::Anyext, &[value]) if !ty.is_vector() => self.reinterpret(value, ty),
            (Op::Undef, _) | (Op::BuildVector, []) => self.input("undef".into(), Role::Unspecified, ty),
            (Op::BuildVector, _) => {
                let whole = self.concatenate(operands);
                self.reinterpret(whole, ty)
            }
            (Op::Extract, &[vector, index]) => {
                let offset = self.offset(vector.ty, ty, index);
                let shifted = self.binary(Op::Lshr, vector.bits(), offset);
                self.resize(shifted, ty, Op::Zext)
            }
            (Op::Insert, &[vector, part, index]) => self.insert(vector, part, index),
            (Op::Select, &[condition, a, b]) if !condition.ty.is_vector() => {
                self.primitive(op, a.bits().ty, vec![condition, a.bits(), b.bits()])
            }
            _ if ty.is_vector() && op.info().lanewise => self.lanewise(op, ty, operands),
            _ => match op.info().meaning {
                Some(meaning) => self.expression(meaning, operands),
                None => self.primitive(op, ty, operands.to_vec()),
            },
        }
        .read_as(ty)
    }

    /// Where a part of a vector begins, in bits; poison if it does not lie inside.
    fn offset(&mut self, vector: Type, part: Type, index: Symbolic) -> Symbolic {
        let places = (vector.total_bits() + vector.bits()).saturating_sub(part.total_bits()) / vector.bits();
        let [places, width] = [places, vector.bits()].map(|number| self.constant(number.into(), Type::I32));
        let (offset, inside) = (self.binary(Op::Mul, index, width), self.compare(Op::Ult, index, places));
        self.guard(offset, inside)
    }

    fn insert(&mut self, vector: Symbolic, part: Symbolic, index: Symbolic) -> Symbolic {
        let (offset, ones) = (self.offset(vector.ty, part.ty, index), self.integer(-1, part.bits().ty));
        let [part, field] = [part, ones].map(|value| {
            let wide = self.resize(value, vector.bits().ty, Op::Zext);
            self.binary(Op::Shl, wide, offset)
        });
        let outside = self.not(field);
        let rest = self.binary(Op::And, vector.bits(), outside);
        self.binary(Op::Or, rest, part)
    }

    fn lanewise(&mut self, op: Op, ty: Type, operands: &[Symbolic]) -> Symbolic {
        let lanes = (0..ty.lanes()).map(|lane| {
            let lane_of = |&operand: &Symbolic| self.slice(operand, lane * operand.ty.bits(), operand.ty.element());
            let operands: Vec<_> = operands.iter().map(lane_of).collect();
            self.apply(op, ty.element(), &operands)
        });
        let lanes: Vec<_> = lanes.collect();
        self.concatenate(&lanes)
    }

    fn primitive(&mut self, op: Op, ty: Type, mut operands: Vec<Symbolic>) -> Symbolic {
        if op.info().commutative {
            operands[..2].sort_by_key(|operand| operand.node);
        }
        let constant = |value: &Symbolic| match self.nodes[value.node].0 {
            Node::Constant(bits) if value.ty.is_int() && ty.is_int() => Some(bits),
            _ => None,
        };
        let types: Vec<_> = operands.iter().map(|operand| operand.ty).collect();
        let constants: Option<Vec<_>> = operands.iter().map(constant).collect();
        match constants.and_then(|constants| evaluate(op, ty, &types, &constants, FloatMode::IEEE)) {
            Some(bits) => self.constant(bits, ty),
            None => self.add(Node::Apply(op, ty, operands), ty),
        }
    }

    /// The value of every node, or `None` for poison.
    pub fn evaluate(&self, inputs: &[u128], mode: FloatMode, values: &mut Vec<Option<u128>>) {
        values.clear();
        for (node, _) in &self.nodes {
            let value = match node {
                Node::Input(index) => Some(inputs[*index]),
                Node::Constant(bits) => Some(*bits),
                Node::Poison => None,
                Node::Defined(node) => Some(values[*node].is_some().into()),
                Node::Apply(Op::Select, _, operands) => {
                    values[operands[0].node].and_then(|holds| values[operands[2 - holds as usize].node])
                }
                Node::Apply(op, ty, operands) => {
                    let types: smallvec::SmallVec<[_; 4]> = operands.iter().map(|operand| operand.ty).collect();
                    let operands: Option<smallvec::SmallVec<[_; 4]>> =
                        operands.iter().map(|operand| values[operand.node]).collect();
                    operands.and_then(|operands| evaluate(*op, *ty, &types, &operands, mode))
                }
            };
            values.push(value);
        }
    }

    pub fn operations(&self) -> impl Iterator<Item = (Op, Type, &[Symbolic])> {
        self.nodes.iter().filter_map(|node| {
            if let Node::Apply(op, ty, operands) = &node.0 { Some((*op, *ty, &operands[..])) } else { None }
        })
    }
}
