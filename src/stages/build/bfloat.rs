//! Computes with `bfloat`, which no supported GPU has, in `float`.
//!
//! A `float` has more than twice the precision, so a sum, product or quotient that is rounded to it first still rounds
//! to the right `bfloat`. Wider values, and fused sums, are rounded to odd first.

use smallvec::smallvec;

use super::Translator;
use super::intrinsics::Call;
use super::rounding::Direction;
use super::values::Nodes;
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::intrinsics::{Arithmetic, Treatment};
use crate::forms::ir::{self, Scalar, ValueId};
use crate::ops::{Flags, Op, Type};

/// The bit that makes a NaN quiet.
const QUIET: u64 = 1 << 22;

const SIGN: u64 = 1 << 15;

/// Integers of up to so many bits are exact as `float`.
const EXACT_BITS: u32 = 24;

impl Translator<'_> {
    pub(super) fn is_bfloat(&self, id: ValueId) -> bool {
        self.body[id].ty.element() == Some(Scalar::BFloat)
    }

    /// The instruction `id`, which is the generic operation `op` and has a `bfloat` operand or result.
    pub(super) fn bfloat_operation(&mut self, id: ValueId, op: Op, ty: Type) -> Result<NodeId> {
        let (float, mut operands) = (Type::F32.with_lanes(ty.lanes()), Nodes::new());
        for &operand in self.body.operands(id) {
            let node = self.value(operand)?;
            if op == Op::Fneg {
                return Ok(self.lanewise_with(Op::Xor, node, SIGN));
            }
            operands.push(if self.is_bfloat(operand) { self.widen_bfloat(node) } else { node });
        }
        let (from, to) = (self.nodes.ty(operands[0]), if self.is_bfloat(id) { float } else { ty });
        let is_conversion = matches!(self.body[id].op, ir::Op::Cast(_));
        let result = match op {
            _ if is_conversion && from == to => operands[0],
            Op::Fptrunc => self.narrowed(operands[0], float, Direction::Odd),
            Op::Sitofp | Op::Uitofp if from.bits() > EXACT_BITS => self.integer_to_odd(operands[0], op == Op::Sitofp),
            _ => self.nodes.node(Shape::new(op, to).with_flags(self.flags(id)), &operands),
        };
        Ok(if self.is_bfloat(id) { self.round_to_bfloat(result) } else { result })
    }

    /// A call of a generic intrinsic that has a `bfloat` argument. `None` if the arguments do not fit.
    pub(super) fn bfloat_intrinsic(&mut self, treatment: Treatment, mut call: Call) -> Option<Nodes> {
        match (treatment, &call.arguments[..]) {
            (Treatment::Operation(Op::Fabs), &[value]) => {
                return Some(smallvec![self.lanewise_with(Op::And, value, SIGN - 1)]);
            }
            (Treatment::Operation(Op::Copysign), &[value, sign]) if self.nodes.ty(value) == self.nodes.ty(sign) => {
                let (magnitude, sign) =
                    (self.lanewise_with(Op::And, value, SIGN - 1), self.lanewise_with(Op::And, sign, SIGN));
                return Some(smallvec![self.nodes.binary(Op::Or, magnitude, sign)]);
            }
            _ => {}
        }
        for (argument, &id) in call.arguments.iter_mut().zip(self.body.operands(call.id)) {
            *argument = if self.is_bfloat(id) { self.widen_bfloat(*argument) } else { *argument };
        }
        // Of several results, the floats come first.
        let floats = match treatment {
            Treatment::Arithmetic(Arithmetic::SineAndCosine) => 2,
            Treatment::Arithmetic(Arithmetic::Frexp) => 1,
            _ => self.is_bfloat(call.id).into(),
        };
        call.results.iter_mut().take(floats).for_each(|ty| *ty = Type::F32.with_lanes(ty.lanes()));
        let mut results = match (treatment, &call.arguments[..]) {
            (Treatment::Operation(Op::Fma), &[left, right, addend]) => {
                self.checked(Op::Fma, *call.results.first()?, &call.arguments, &call)?;
                smallvec![self.fused_to_odd([left, right, addend])]
            }
            (Treatment::Operation(op), _) => {
                smallvec![self.checked(op, *call.results.first()?, &call.arguments, &call)?]
            }
            // Each step of these would have to be rounded.
            (
                Treatment::Arithmetic(
                    Arithmetic::ReduceFrom(_) | Arithmetic::Strict(Op::Fma) | Arithmetic::DirectedRounding,
                ),
                _,
            ) => return None,
            (Treatment::Arithmetic(arithmetic), _) => self.arithmetic(arithmetic, &call)?,
            _ => return None,
        };
        for result in results.iter_mut().take(floats) {
            *result = (self.nodes.ty(*result).element() == Type::F32).then(|| self.round_to_bfloat(*result))?;
        }
        Some(results)
    }

    pub(super) fn lanewise_with(&mut self, op: Op, value: NodeId, constant: u64) -> NodeId {
        let constant = self.nodes.constant(self.nodes.ty(value), constant);
        self.binary(op, value, constant, Flags::empty())
    }

    fn widen_bfloat(&mut self, bits: NodeId) -> NodeId {
        let lanes = self.nodes.ty(bits).lanes();
        let word = self.nodes.op(Op::Zext, Type::I32.with_lanes(lanes), &[bits]);
        let shifted = self.lanewise_with(Op::Shl, word, 16);
        self.nodes.bitcast(shifted, Type::F32.with_lanes(lanes))
    }

    /// To the nearest, and on a tie to the even.
    fn round_to_bfloat(&mut self, float: NodeId) -> NodeId {
        let ty = self.nodes.ty(float).to_int();
        let bits = self.nodes.bitcast(float, ty);
        let high = self.lanewise_with(Op::Lshr, bits, 16);
        let (odd, nearly_half_up) = (self.lanewise_with(Op::And, high, 1), self.lanewise_with(Op::Add, bits, 0x7fff));
        let (rounded, quiet) =
            (self.nodes.binary(Op::Add, nearly_half_up, odd), self.lanewise_with(Op::Or, bits, QUIET));
        let is_nan = self.nodes.compare(Op::Funo, float, float);
        let chosen = self.nodes.select(is_nan, quiet, rounded);
        let high = self.lanewise_with(Op::Lshr, chosen, 16);
        self.nodes.op(Op::Trunc, Type::I16.with_lanes(ty.lanes()), &[high])
    }
}
