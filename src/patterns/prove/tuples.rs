//! A vector that is too wide for the evaluator is a list of its lanes, each of which may be poison by itself.

use super::formula::{Formula, Node, Role, Symbolic};
use crate::ops::{Op, Type};

pub fn is_wide(ty: Type) -> bool {
    ty.is_vector() && ty.total_bits() > u128::BITS
}

impl Formula {
    pub fn list(&mut self, ty: Type, lanes: Vec<Symbolic>) -> Symbolic {
        self.add(Node::Apply(Op::BuildVector, ty, lanes), ty)
    }

    /// Empty unless the value is a list.
    pub fn listed(&self, value: Symbolic) -> &[Symbolic] {
        if let Node::Apply(Op::BuildVector, _, lanes) = &self.nodes[value.node].0 { lanes } else { &[] }
    }

    fn lane(&mut self, value: Symbolic, lane: u32) -> Symbolic {
        match self.listed(value).get(lane as usize) {
            Some(&listed) => listed,
            None if value.ty.is_vector() => self.slice(value, lane * value.ty.bits(), value.ty.element()),
            None => value,
        }
    }

    /// The number of any lane. Two vectors are the same if they always agree in that one.
    pub fn any_lane(&mut self, ty: Type) -> Symbolic {
        self.input(
            "the lane that is compared".into(),
            Role::Variable,
            Type::int(ty.lanes().next_power_of_two().ilog2()),
        )
    }

    fn select_at(&mut self, index: Symbolic, lane: u32, there: Symbolic, elsewhere: Symbolic) -> Symbolic {
        let number = self.constant(lane.into(), index.ty);
        let is_there = self.compare(Op::Eq, index, number);
        self.apply(Op::Select, there.ty, &[is_there, there, elsewhere])
    }

    /// `None` unless the operation works on the lanes of a wide vector.
    pub(super) fn apply_to_lanes(&mut self, op: Op, ty: Type, operands: &[Symbolic]) -> Option<Symbolic> {
        let lanes = match (op, operands) {
            (Op::Extract, &[vector, index]) if is_wide(vector.ty) && ty.total_bits() == vector.ty.bits() => {
                let outside = self.poison(ty);
                return Some((0..vector.ty.lanes()).fold(outside, |other, lane| {
                    let value = self.lane(vector, lane);
                    self.select_at(index, lane, value, other)
                }));
            }
            _ if !is_wide(ty) => return None,
            (Op::BuildVector, _) if operands.len() == ty.lanes() as usize => operands.to_vec(),
            (Op::Insert, &[vector, element, index]) => {
                let count = self.constant(ty.lanes().into(), Type::I32);
                let (inside, element) = (self.compare(Op::Ult, index, count), self.reinterpret(element, ty.element()));
                let lane = |lane| {
                    let old = self.lane(vector, lane);
                    let new = self.select_at(index, lane, element, old);
                    self.guard(new, inside)
                };
                (0..ty.lanes()).map(lane).collect()
            }
            _ if op.info().lanewise => {
                let lane = |lane| {
                    let operands: Vec<_> = operands.iter().map(|&operand| self.lane(operand, lane)).collect();
                    self.apply(op, ty.element(), &operands)
                };
                (0..ty.lanes()).map(lane).collect()
            }
            _ => return None,
        };
        Some(self.list(ty, lanes))
    }
}
