//! The other values that fast-math flags allow an operation to have.
//!
//! `contract` lets a sum absorb a product, a narrowing a multiply-add, and a reciprocal a root, where both have the
//! flag. `arcp` lets a quotient be the product with a reciprocal. Under `afn`, a remainder's quotient may be rounded up
//! to the next whole number. `nsz` lets the operation that has it, and no other, give the other zero.

use super::formula::{Node, Symbolic};
use super::left::Left;
use crate::ops::{Flags, Op, Type};
use crate::patterns::outline::Matches;

/// An operation is taken as it is, or in one of two other ways.
const WAYS: u32 = 3;
const MOST_OPERATIONS: usize = 4;

impl Left<'_> {
    fn free_parts(&self) -> Vec<usize> {
        let is_free = |&index: &usize| {
            let part = &self.outline.parts[index];
            part.flags.intersects(match part.op() {
                Some(Op::Fadd | Op::Fsub | Op::Rcp | Op::Fptrunc) => Flags::CONTRACT,
                Some(Op::Fdiv) => Flags::CONTRACT | Flags::ARCP,
                Some(Op::Frem) => Flags::AFN,
                _ => Flags::empty(),
            })
        };
        (0..self.outline.parts.len()).filter(is_free).take(MOST_OPERATIONS).collect()
    }

    /// In how many ways the liberties can be combined. The first takes none.
    pub fn liberty_count(&self) -> u32 {
        WAYS.pow(self.free_parts().len() as u32)
    }

    /// The value of a part in the combination of this number, unless that leaves the part as it is.
    pub fn with_liberty(&mut self, index: usize, number: u32, operands: &[Symbolic]) -> Option<Symbolic> {
        let digit = self.free_parts().iter().position(|&free| free == index)?;
        let way = (number / WAYS.pow(digit as u32) % WAYS).checked_sub(1)? as usize;
        let (part, ty) = (&self.outline.parts[index], self.type_of(index));
        match (part.op()?, way, operands) {
            (op @ (Op::Fadd | Op::Fsub), ..) => {
                let ([mut factor, other], mut addend) = (self.factors(part.operands[way])?, operands[1 - way]);
                if op == Op::Fsub {
                    let subtracted = if way == 0 { &mut addend } else { &mut factor };
                    *subtracted = self.formula.apply(Op::Fneg, ty, &[*subtracted]);
                }
                Some(self.formula.apply(Op::Fma, ty, &[factor, other, addend]))
            }
            (Op::Fdiv, 0, &[dividend, divisor]) if part.flags.contains(Flags::ARCP) => {
                let one = self.formula.constant(ty.float_literal(1f64.to_bits()).into(), ty);
                let reciprocal = self.formula.binary(Op::Fdiv, one, divisor);
                Some(self.formula.binary(Op::Fmul, dividend, reciprocal))
            }
            (Op::Fdiv, 1, &[dividend, _]) if part.flags.contains(Flags::CONTRACT) => {
                let Matches::Float(bits) = self.outline.parts[part.operands[0]].matches else { return None };
                let reciprocal =
                    self.reciprocal_root(part.operands[1]).filter(|_| f64::from_bits(bits).abs() == 1.0)?;
                Some(self.formula.binary(Op::Fmul, dividend, reciprocal))
            }
            (Op::Fptrunc, 0, &[sum]) if self.outline.parts[part.operands[0]].flags.contains(Flags::CONTRACT) => {
                self.rounded_once(sum, ty)
            }
            (Op::Rcp, 0, _) => self.reciprocal_root(part.operands[0]),
            (Op::Frem, 0, &[dividend, divisor]) => {
                let exact = self.formula.binary(Op::Frem, dividend, divisor);
                let once_more = self.formula.binary(Op::Copysign, divisor, dividend);
                Some(self.formula.binary(Op::Fsub, exact, once_more))
            }
            _ => None,
        }
    }

    /// The root's `nsz` is left to the comparison of results.
    pub fn parts_with_any_zero(&self) -> Vec<usize> {
        let has_flag = |&index: &usize| self.outline.parts[index].flags.contains(Flags::NSZ);
        let is_float = |&index: &usize| self.type_of(index).is_float();
        (1..self.outline.parts.len()).filter(has_flag).filter(is_float).take(MOST_OPERATIONS).collect()
    }

    /// The value of a part, with the other sign if it is zero and its bit of `chosen` is set.
    pub fn with_other_zero(&mut self, index: usize, chosen: u32, value: Symbolic) -> Symbolic {
        let bit = self.parts_with_any_zero().iter().position(|&part| part == index);
        if bit.is_none_or(|bit| chosen >> bit & 1 == 0) {
            return value;
        }
        let (formula, ty) = (&mut self.formula, value.ty);
        let (zero, negated) = (formula.constant(0, ty), formula.apply(Op::Fneg, ty, &[value]));
        let is_zero = formula.apply(Op::Foeq, Type::I1.with_lanes(ty.lanes()), &[value, zero]);
        formula.apply(Op::Select, ty, &[is_zero, negated, value])
    }

    /// The factors of a product that may be contracted, which may lie under negations and extensions.
    fn factors(&mut self, index: usize) -> Option<[Symbolic; 2]> {
        let (part, ty) = (&self.outline.parts[index], self.type_of(index));
        match part.op()? {
            Op::Fmul if part.flags.contains(Flags::CONTRACT) => Some([0, 1].map(|at| self.value(part.operands[at]))),
            Op::Fneg => {
                let [first, second] = self.factors(part.operands[0])?;
                Some([self.formula.apply(Op::Fneg, ty, &[first]), second])
            }
            Op::Fpext => Some(self.factors(part.operands[0])?.map(|it| self.formula.apply(Op::Fpext, ty, &[it]))),
            _ => None,
        }
    }

    /// A fused multiply-add of floats, rounded straight to a narrower type.
    fn rounded_once(&mut self, sum: Symbolic, ty: Type) -> Option<Symbolic> {
        let Node::Apply(Op::Fma, Type::F32, operands) = self.formula.nodes[sum.node].0.clone() else { return None };
        let wide: Vec<_> = operands.iter().map(|&it| self.formula.apply(Op::Fpext, Type::F64, &[it])).collect();
        let exact = self.formula.apply(Op::Fma, Type::F64, &wide);
        Some(self.formula.apply(Op::Fptrunc, ty, &[exact]))
    }

    /// One over a root that may be contracted, without the rounding between the two.
    fn reciprocal_root(&mut self, index: usize) -> Option<Symbolic> {
        let (part, ty) = (&self.outline.parts[index], self.type_of(index));
        let is_root = matches!(part.op()?, Op::Fsqrt | Op::NativeSqrt) && part.flags.contains(Flags::CONTRACT);
        if !is_root || !matches!(ty, Type::F16 | Type::F32) {
            return None;
        }
        let square = self.value(part.operands[0]);
        let wide = self.formula.apply(Op::Fpext, Type::F64, &[square]);
        let reciprocal = self.formula.apply(Op::Rsq, Type::F64, &[wide]);
        Some(self.formula.apply(Op::Fptrunc, ty, &[reciprocal]))
    }
}
