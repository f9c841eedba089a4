//! Integers of more than 64 bits, dword by dword.

use super::value::LegalValue;
use super::{Legalizer, Nodes};
use crate::forms::dag::{NodeId, Shape};
use crate::ops::{Op, Type};

impl Legalizer<'_> {
    pub(super) fn wide(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let (op, ty, first) = (shape.op, shape.ty, operands[0]);
        let words = match op {
            Op::And | Op::Or | Op::Xor | Op::Select => return self.wordwise(shape, operands),
            Op::Add | Op::Sub => {
                let (left, right) = (self.words(first), self.words(operands[1]));
                self.carry_chain(op, &left, &right).0
            }
            Op::Mul => self.product(first, operands[1]),
            Op::Shl | Op::Lshr | Op::Ashr => self.shifted(op, first, operands[1].node()),
            Op::Trunc => self.words(first),
            Op::Zext | Op::Sext | Op::Anyext => self.extended_words(first, op, ty.dwords()),
            Op::Ctpop | Op::Ctlz | Op::CtlzNonzero | Op::Cttz | Op::CttzNonzero => {
                let count = self.count_bits(op, first);
                return self.op(Op::Zext, ty, &[LegalValue::scalar(Type::I32, count)]);
            }
            Op::Bswap | Op::Bitreverse => {
                let words = self.words(first).into_iter().rev();
                let words: Nodes = words.map(|word| self.builder.op(op, Type::I32, &[word])).collect();
                let reversed = self.value_of_words(Type::int(32 * ty.dwords()), &words);
                self.shifted_by(Op::Lshr, reversed, 32 * ty.dwords() - ty.bits())
            }
            Op::Eq | Op::Ne => return self.wide_equality(op, first, operands[1]),
            Op::Ult | Op::Slt | Op::Uge | Op::Sge => return self.wide_order(op, first, operands[1]),
            Op::Ugt | Op::Sgt | Op::Ule | Op::Sle => return self.wide_order(op, operands[1], first),
            _ => return self.refuse(shape, operands),
        };
        self.value_of_words(ty, &words)
    }

    /// A bitwise operation, or a select with one condition, on each dword.
    pub(super) fn wordwise(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let (left, right) = (self.words(operands[operands.len() - 2]), self.words(operands[operands.len() - 1]));
        let pairs = left.into_iter().zip(right);
        let words: Nodes = match shape.op {
            Op::Select => pairs.map(|(left, right)| self.builder.select(operands[0].node(), left, right)).collect(),
            op => pairs.map(|(left, right)| self.builder.binary(op, left, right)).collect(),
        };
        self.value_of_words(shape.ty, &words)
    }

    /// The value extended to `count` dwords.
    fn extended_words(&mut self, value: LegalValue, extension: Op, count: u32) -> Nodes {
        let value = if value.ty == Type::I1 { self.resize(value, 32, extension) } else { value };
        let mut words = self.words(value);
        let last = words.len() - 1;
        words[last] = self.extended(words[last], value.ty.bits() - 32 * last as u32, extension);
        let fill = self.fill(extension, words[last]);
        words.resize(count as usize, fill);
        words
    }

    /// The dwords that lie above `top`.
    fn fill(&mut self, extension: Op, top: NodeId) -> NodeId {
        if extension == Op::Sext { self.builder.binary_with(Op::Ashr, top, 31) } else { self.builder.word(0) }
    }

    /// A sum or difference, and the carry or borrow out of it.
    fn carry_chain(&mut self, op: Op, left: &[NodeId], right: &[NodeId]) -> (Nodes, NodeId) {
        let (result, out) = if op == Op::Add { (Op::Addc, Op::Carry) } else { (Op::Subb, Op::Borrow) };
        let (mut words, mut carry) = (Nodes::new(), self.builder.truth(false));
        for (&left, &right) in left.iter().zip(right) {
            words.push(self.builder.op(result, Type::I32, &[left, right, carry]));
            carry = self.builder.op(out, Type::I1, &[left, right, carry]);
        }
        (words, carry)
    }

    /// Long multiplication. A product of two dwords plus two more dwords fits 64 bits.
    fn product(&mut self, left: LegalValue, right: LegalValue) -> Nodes {
        let (left, right) = (self.words(left), self.words(right));
        let builder = &mut self.builder;
        let zero = builder.word(0);
        let mut words = Nodes::from_elem(zero, left.len());
        for (row, &factor) in left.iter().enumerate() {
            let mut carry = zero;
            for (word, &other) in words[row..].iter_mut().zip(&right) {
                let mut sum = builder.op(Op::MulWideU, Type::I64, &[factor, other]);
                for addend in [*word, carry] {
                    let addend = builder.tuple(&[addend, zero]);
                    sum = builder.binary(Op::Add, sum, addend);
                }
                (*word, carry) = (builder.dword(sum, 0), builder.dword(sum, 1));
            }
        }
        words
    }

    /// The dwords of a value that is to be shifted, in the order in which bits move toward the first, and what enters.
    fn shift_input(&mut self, op: Op, value: LegalValue) -> (Nodes, NodeId) {
        if op == Op::Shl {
            return (self.words(value).into_iter().rev().collect(), self.builder.word(0));
        }
        let extension = if op == Op::Ashr { Op::Sext } else { Op::Zext };
        let words = self.extended_words(value, extension, value.ty.dwords());
        let fill = self.fill(extension, words[words.len() - 1]);
        (words, fill)
    }

    fn shifted_by(&mut self, op: Op, value: LegalValue, amount: u32) -> Nodes {
        let amount = self.builder.word(amount);
        self.shifted(op, value, amount)
    }

    /// Moves whole dwords, by each bit of their count in turn, and then the bits within them.
    fn shifted(&mut self, op: Op, value: LegalValue, amount: NodeId) -> Nodes {
        let (mut words, fill) = self.shift_input(op, value);
        let builder = &mut self.builder;
        let mut step = 1;
        while step < words.len() {
            let bit = builder.binary_with(Op::And, amount, 32 * step as u64);
            let moves = builder.compare_with(Op::Ne, bit, 0);
            for index in 0..words.len() {
                words[index] = builder.select(moves, words.get(index + step).copied().unwrap_or(fill), words[index]);
            }
            step *= 2;
        }
        for index in 0..words.len() {
            let (word, next) = (words[index], words.get(index + 1).copied().unwrap_or(fill));
            words[index] = match op {
                Op::Shl => builder.op(Op::Fshl, Type::I32, &[word, next, amount]),
                _ => builder.op(Op::Fshr, Type::I32, &[next, word, amount]),
            };
        }
        if op == Op::Shl {
            words.reverse();
        }
        words
    }

    fn count_bits(&mut self, op: Op, value: LegalValue) -> NodeId {
        let (bits, dwords) = (value.ty.bits(), value.ty.dwords());
        let words = self.extended_words(value, Op::Zext, dwords);
        let builder = &mut self.builder;
        let mut count = builder.word(if op == Op::Ctpop { 0 } else { bits });
        for (index, word) in (0..).zip(words) {
            if op == Op::Ctpop {
                let own = builder.op(op, Type::I32, &[word]);
                count = builder.binary(Op::Add, own, count);
                continue;
            }
            let leading = matches!(op, Op::Ctlz | Op::CtlzNonzero);
            let own = builder.op(if leading { Op::CtlzNonzero } else { Op::CttzNonzero }, Type::I32, &[word]);
            let before = if leading { bits.wrapping_sub(32 * (index + 1)) } else { 32 * index };
            let total = builder.binary_with(Op::Add, own, before.into());
            let least = builder.binary(Op::Umin, total, count);
            let is_zero = builder.compare_with(Op::Eq, word, 0);
            count = builder.select(is_zero, count, least);
        }
        count
    }

    fn wide_equality(&mut self, op: Op, left: LegalValue, right: LegalValue) -> LegalValue {
        let difference = self.binary(Op::Xor, left, right);
        let words = self.extended_words(difference, Op::Zext, left.ty.dwords());
        let any = words.into_iter().reduce(|any, word| self.builder.binary(Op::Or, any, word)).unwrap_or_default();
        LegalValue::scalar(Type::I1, self.builder.compare_with(op, any, 0))
    }

    /// Whether `left` is less than `right`, or for the comparisons that allow equality, whether it is not.
    fn wide_order(&mut self, op: Op, left: LegalValue, right: LegalValue) -> LegalValue {
        let signed = matches!(op, Op::Slt | Op::Sge | Op::Sgt | Op::Sle);
        let extension = if signed { Op::Sext } else { Op::Zext };
        let count = left.ty.dwords().next_multiple_of(2);
        let (left, right) = (self.extended_words(left, extension, count), self.extended_words(right, extension, count));
        let builder = &mut self.builder;
        let mut less = None;
        for (index, (left, right)) in (1..).zip(left.chunks(2).zip(right.chunks(2))) {
            let (left, right) = (builder.tuple(left), builder.tuple(right));
            let own = builder.compare(if signed && 2 * index == count { Op::Slt } else { Op::Ult }, left, right);
            less = Some(less.map_or(own, |below| {
                let same = builder.compare(Op::Eq, left, right);
                builder.select(same, below, own)
            }));
        }
        let negated = matches!(op, Op::Uge | Op::Sge | Op::Ule | Op::Sle);
        LegalValue::scalar(Type::I1, builder.binary_with(Op::Xor, less.unwrap_or_default(), negated.into()))
    }
}
