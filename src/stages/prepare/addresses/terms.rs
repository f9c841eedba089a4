//! Takes an address apart: into a pointer, multiples of integers, and a constant.
//!
//! A sum under an extension comes apart only if it does not wrap, by its flags or by the ranges of its operands.

use smallvec::SmallVec;

use super::ranges::{Range, Ranges};
use crate::forms::ir::{BinaryOp, CastOp, Flags, Flow, Op, Scalar, Type, ValueId};
use crate::stages::prepare::Context;

/// How many values are looked at for one address.
const STEPS: u32 = 40;

/// How a value is widened to the size of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub value: ValueId,
    pub extension: Extension,
    pub scale: i64,
}

#[derive(Debug)]
pub struct Sum {
    pub pointer: ValueId,
    pub terms: SmallVec<[Term; 6]>,
    pub constant: i64,
}

pub struct Splitter<'a, 'b> {
    pub flow: &'a Flow,
    pub context: &'a Context<'b>,
    pub ranges: &'a mut Ranges,
    /// Whether a sum or product stays whole.
    pub keeps: &'a dyn Fn(ValueId) -> bool,
}

impl Splitter<'_, '_> {
    pub fn split(&mut self, pointer: ValueId) -> Option<Sum> {
        let (mut sum, mut steps) = (Sum { pointer, terms: SmallVec::new(), constant: 0 }, STEPS);
        while let Op::GetElementPtr { stride } = self.flow[sum.pointer].op {
            let [base, value] = *self.flow.body.operands(sum.pointer).first_chunk()?;
            self.add(&mut sum, Term { value, extension: Extension::Signed, scale: stride as i64 }, &mut steps)?;
            sum.pointer = base;
        }
        sum.terms.retain(|term| term.scale != 0);
        Some(sum)
    }

    fn add(&mut self, sum: &mut Sum, term @ Term { value, extension, scale }: Term, steps: &mut u32) -> Option<()> {
        let (flow, width) = (self.flow, self.flow[sum.pointer].ty.bits());
        let Type::Scalar(Scalar::Int(bits @ ..=64)) = flow[value].ty else { return None };
        *steps = steps.checked_sub(1)?;
        let (operands, flags) = (flow.body.operands(value), flow[value].flags);
        let number = |value| {
            if extension == Extension::Signed {
                flow.body.as_signed(value)
            } else {
                flow.body.as_unsigned(value).map(|it| it as i64)
            }
        };
        if let Some(number) = number(value) {
            sum.constant = sum.constant.wrapping_add(number.wrapping_mul(scale));
            return Some(());
        }
        let is_whole = u32::from(bits) >= width;
        let extension = if is_whole || self.range(value).0 >= 0 && !flags.contains(Flags::NO_UNSIGNED_WRAP) {
            Extension::Signed
        } else {
            extension
        };
        let flag = if extension == Extension::Signed { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP };
        let is_exact = is_whole
            || flags.intersects(flag | Flags::DISJOINT)
            || extension == Extension::Signed && self.ranges.is_exact(flow, self.context, value);
        let part = |position: usize, scale| Term { value: operands[position], extension, scale };
        let factor = || {
            if extension == Extension::Signed {
                flow.body.as_signed(operands[1])
            } else {
                flow.body.as_unsigned(operands[1]).map(|it| it as i64)
            }
        };
        let parts = match flow[value].op {
            Op::Cast(CastOp::SExt) if extension == Extension::Signed => [Some(part(0, scale)), None],
            Op::Cast(CastOp::ZExt)
                if flags.contains(Flags::NON_NEGATIVE)
                    && (flow[operands[0]].is_phi() || flow[operands[0]].flags.contains(Flags::NO_SIGNED_WRAP)) =>
            {
                [Some(Term { extension: Extension::Signed, ..part(0, scale) }), None]
            }
            Op::Cast(CastOp::ZExt) => [Some(Term { extension: Extension::Unsigned, ..part(0, scale) }), None],
            Op::Binary(op) if is_exact && (flow[operands[1]].is_constant() || !(self.keeps)(value)) => match op {
                BinaryOp::Add => [0, 1].map(|position| Some(part(position, scale))),
                BinaryOp::Or if flags.contains(Flags::DISJOINT) => [0, 1].map(|position| Some(part(position, scale))),
                BinaryOp::Sub => [Some(part(0, scale)), Some(part(1, scale.wrapping_neg()))],
                BinaryOp::Mul => [factor().map(|factor| part(0, scale.wrapping_mul(factor))), None],
                BinaryOp::Shl => [
                    flow.body.as_unsigned(operands[1]).filter(|&it| it < bits.into()).map(|it| part(0, scale << it)),
                    None,
                ],
                _ => [None; 2],
            },
            _ => [None; 2],
        };
        if parts[0].is_some() {
            return parts.into_iter().flatten().try_for_each(|part| self.add(sum, part, steps));
        }
        let extension = if self.range(value).0 >= 0 { Extension::Signed } else { extension };
        match sum.terms.iter_mut().find(|other| (other.value, other.extension) == (value, extension)) {
            Some(same) => same.scale = same.scale.wrapping_add(scale),
            None => sum.terms.push(Term { extension, ..term }),
        }
        Some(())
    }

    fn range(&mut self, value: ValueId) -> Range {
        self.ranges.of(self.flow, self.context, value)
    }
}
