//! Narrows floats in other directions than to the nearest, which is the only one that the wave's mode ever has.
//!
//! Rounding to odd sets the last bit of whatever is not exact. A second rounding, to two bits fewer or less, then gives what
//! one rounding would have.

use super::Translator;
use crate::forms::dag::NodeId;
use crate::ops::{Flags, Op, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Nearest,
    TowardsZero,
    Up,
    Down,
    Odd,
}

impl Direction {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "round.tonearest" => Self::Nearest,
            "round.towardzero" => Self::TowardsZero,
            "round.upward" => Self::Up,
            "round.downward" => Self::Down,
            _ => return None,
        })
    }
}

impl Translator<'_> {
    pub(super) fn narrowed(&mut self, value: NodeId, ty: Type, direction: Direction) -> NodeId {
        let nearest = self.nodes.op(Op::Fptrunc, ty, &[value]);
        let back = self.nodes.op(Op::Fpext, self.nodes.ty(value), &[nearest]);
        let [is_low, is_high] = [Op::Folt, Op::Fogt].map(|op| self.nodes.compare(op, back, value));
        self.corrected(nearest, [is_low, is_high], direction)
    }

    /// From the nearest float, and whether that is below and whether it is above the exact value.
    fn corrected(&mut self, nearest: NodeId, [is_low, is_high]: [NodeId; 2], direction: Direction) -> NodeId {
        let (ty, integer) = (self.nodes.ty(nearest), self.nodes.ty(nearest).to_int());
        let (bits, zero) = (self.nodes.bitcast(nearest, integer), self.nodes.constant(integer, 0));
        let is_negative = self.nodes.compare(Op::Slt, bits, zero);
        let (is_too_far, is_inexact) =
            (self.nodes.select(is_negative, is_low, is_high), self.nodes.binary(Op::Or, is_low, is_high));
        let [inwards, outwards] = [Op::Sub, Op::Add].map(|op| self.lanewise_with(op, bits, 1));
        let other = self.nodes.select(is_too_far, inwards, outwards);
        let is_wrong = match direction {
            Direction::Nearest => return nearest,
            Direction::TowardsZero => is_too_far,
            Direction::Up => is_low,
            Direction::Down => is_high,
            Direction::Odd => {
                let last = self.lanewise_with(Op::And, bits, 1);
                let is_even = self.nodes.compare(Op::Eq, last, zero);
                self.nodes.binary(Op::And, is_inexact, is_even)
            }
        };
        let chosen = self.nodes.select(is_wrong, other, bits);
        self.nodes.bitcast(chosen, ty)
    }

    /// `left * right + addend`, rounded to odd, for factors whose product is exact.
    pub(super) fn fused_to_odd(&mut self, [left, right, addend]: [NodeId; 3]) -> NodeId {
        let ty = self.nodes.ty(left);
        let (product, sum) =
            (self.nodes.binary(Op::Fmul, left, right), self.nodes.op(Op::Fma, ty, &[left, right, addend]));
        // What the sum has lost of each of its terms.
        let kept_addend = self.nodes.binary(Op::Fsub, sum, product);
        let kept_product = self.nodes.binary(Op::Fsub, sum, kept_addend);
        let lost = [(product, kept_product), (addend, kept_addend)]
            .map(|(term, kept)| self.nodes.binary(Op::Fsub, term, kept));
        let (error, zero) = (self.nodes.binary(Op::Fadd, lost[0], lost[1]), self.nodes.constant(ty, 0));
        let sides = [Op::Fogt, Op::Folt].map(|op| self.nodes.compare(op, error, zero));
        self.corrected(sum, sides, Direction::Odd)
    }

    /// An integer as f32, rounded to odd.
    pub(super) fn integer_to_odd(&mut self, value: NodeId, is_signed: bool) -> NodeId {
        let (ty, float) = (self.nodes.ty(value), Type::F32.with_lanes(self.nodes.ty(value).lanes()));
        let magnitude = if is_signed { self.nodes.op(Op::Abs, ty, &[value]) } else { value };
        // All ones below the digits that fit.
        let (marked, ones) = (self.lanewise_with(Op::Or, magnitude, 1), self.all_ones(ty));
        let leading = self.nodes.op(Op::CtlzNonzero, ty, &[marked]);
        let digits = self.binary(Op::Lshr, ones, leading, Flags::empty());
        let lost = self.lanewise_with(Op::Lshr, digits, f32::MANTISSA_DIGITS.into());
        // The carry of this sum is the last digit.
        let rest = self.nodes.binary(Op::And, magnitude, lost);
        let carried = self.nodes.binary(Op::Add, rest, lost);
        let (sticky, kept) = (self.nodes.binary(Op::Or, magnitude, carried), self.nodes.binary(Op::Xor, lost, ones));
        let exact = self.nodes.binary(Op::And, sticky, kept);
        let positive = self.nodes.op(Op::Uitofp, float, &[exact]);
        if !is_signed {
            return positive;
        }
        let (zero, negative) = (self.nodes.constant(ty, 0), self.nodes.op(Op::Fneg, float, &[positive]));
        let is_negative = self.nodes.compare(Op::Slt, value, zero);
        self.nodes.select(is_negative, negative, positive)
    }
}
