//! Bounds the integers from which addresses are computed.

use crate::forms::ir::intrinsics::Variation;
use crate::forms::ir::{BinaryOp, CastOp, Flow, Op, Scalar, Type, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::loops::counted::Count;
use crate::target::LARGEST_WORKGROUP;

/// How many operations deep a bound is looked for.
const DEPTH: u32 = 10;

/// The least and the greatest value, as signed numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range(pub i128, pub i128);

impl Range {
    pub fn of_type(ty: Type) -> Self {
        let half = 1 << (ty.bits().min(64) - 1);
        Self(-half, half - 1)
    }

    pub fn holds(self, other: Self) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }

    pub fn times(self, other: Self) -> Self {
        let ends = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)]
            .map(|(a, b)| a.saturating_mul(b));
        ends.into_iter().fold(Self(ends[0], ends[0]), |range, end| Self(range.0.min(end), range.1.max(end)))
    }

    pub fn only(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self(value, value)
    }
}

pub struct Ranges {
    /// For each value, its range and whether it is computed without wrapping.
    known: Vec<Option<(Range, bool)>>,
    workgroup: [u32; 3],
}

impl Ranges {
    pub fn new(flow: &Flow, context: &Context) -> Self {
        let stated = context.function.attributes.number_at("amdgpu-flat-work-group-size", 1);
        let most = stated
            .and_then(|size| u32::try_from(size).ok())
            .filter(|size| (1..=LARGEST_WORKGROUP).contains(size))
            .unwrap_or(LARGEST_WORKGROUP);
        Self {
            known: vec![None; flow.body.values.len()],
            workgroup: context.function.required_workgroup_size.unwrap_or([most; 3]),
        }
    }

    pub fn note_count(&mut self, count: Count) {
        let first = i128::from(count.first);
        let last = first + i128::from(count.trips - 1) * i128::from(count.counter.step);
        self.known[count.counter.phi.index()] = Some((Range(first.min(last), first.max(last)), true));
    }

    pub fn of(&mut self, flow: &Flow, context: &Context, value: ValueId) -> Range {
        self.find(flow, context, value, DEPTH).0
    }

    /// Whether a sum, a product or a shift is known not to wrap as a signed number.
    pub fn is_exact(&mut self, flow: &Flow, context: &Context, value: ValueId) -> bool {
        self.find(flow, context, value, DEPTH).1
    }

    fn find(&mut self, flow: &Flow, context: &Context, value: ValueId, depth: u32) -> (Range, bool) {
        let (ty, whole) = (flow[value].ty, Range::of_type(flow[value].ty));
        if let Some(&Some(known)) = self.known.get(value.index()) {
            return known;
        }
        let exact = (depth > 0 && matches!(ty, Type::Scalar(Scalar::Int(..=64))))
            .then(|| self.exact(flow, context, value, depth - 1));
        let mut found =
            exact.flatten().filter(|&range| whole.holds(range)).map_or((whole, false), |range| (range, true));
        if let zeros @ 1.. = u32::from(flow[value].leading_zeros) {
            found.0 = Range(found.0.0.max(0), found.0.1.min((1 << ty.bits().saturating_sub(zeros).min(64)) - 1));
        }
        if let Some(known) = self.known.get_mut(value.index()) {
            *known = Some(found);
        }
        found
    }

    /// What the operation gives with integers of any width.
    fn exact(&mut self, flow: &Flow, context: &Context, value: ValueId, depth: u32) -> Option<Range> {
        let (operands, workgroup) = (flow.body.operands(value), self.workgroup);
        let mut operand = |position: usize| self.find(flow, context, operands[position], depth).0;
        let unsigned = |range: Range, bits: u32| if range.0 >= 0 { range } else { Range(0, (1 << bits.min(64)) - 1) };
        let power = || Some(1_i128 << flow.body.as_unsigned(operands[1]).filter(|&it| it < 64)?);
        let bits = flow[value].ty.bits();
        Some(match flow[value].op {
            Op::Constant(_) => Range::only(flow.body.as_signed(value)?),
            Op::Intrinsic(callee) if let Variation::WorkItemId(axis) = context.traits[callee].variation => {
                Range(0, i128::from(workgroup[usize::from(axis)].max(1)) - 1)
            }
            Op::Cast(CastOp::SExt) => operand(0),
            Op::Cast(CastOp::Trunc) if flow[operands[0]].ty.bits() <= 64 => operand(0),
            Op::Cast(CastOp::ZExt) => unsigned(operand(0), flow[operands[0]].ty.bits()),
            Op::Select => {
                let [first, second] = [1, 2].map(operand);
                Range(first.0.min(second.0), first.1.max(second.1))
            }
            Op::Binary(op) => match (op, operand(0), operand(1)) {
                (BinaryOp::Add, left, right) => left.plus(right),
                (BinaryOp::Sub, left, right) => left.plus(Range(-right.1, -right.0)),
                (BinaryOp::Mul, left, right) => left.times(right),
                (BinaryOp::Shl, left, _) => left.times(Range::only(power()?)),
                (BinaryOp::LShr, left, _) => Range(0, unsigned(left, bits).1 / power()?),
                (BinaryOp::AShr, left, _) => Range(left.0.div_euclid(power()?), left.1.div_euclid(power()?)),
                (BinaryOp::And, left, right) => Range(0, unsigned(left, bits).1.min(unsigned(right, bits).1)),
                (BinaryOp::Or | BinaryOp::Xor, left @ Range(0.., _), right @ Range(0.., _)) => {
                    Range(0, ((left.1.max(right.1) as u128 + 1).next_power_of_two() as i128 - 1).min(left.1 + right.1))
                }
                (BinaryOp::UDiv | BinaryOp::SDiv, left @ Range(0.., _), right @ Range(1.., _)) => {
                    Range(0, left.1 / right.0)
                }
                (BinaryOp::URem, _, right @ Range(1.., _)) | (BinaryOp::SRem, Range(0.., _), right @ Range(1.., _)) => {
                    Range(0, right.1 - 1)
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
