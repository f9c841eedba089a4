//! Matrix products, and the dot products whose factors may each be signed or not.
//!
//! The intrinsics have their choices among their arguments. The operations have them as the bits of one constant.

use super::Translator;
use super::intrinsics::Call;
use super::values::Nodes;
use crate::forms::dag::NodeId;
use crate::ops::{Op, Type};
use crate::target::chosen_format;

/// Where a dot product has its choice of saturating.
const SATURATES: u64 = 2;
/// Where a scaled product has the format of its first factor.
const FIRST_FORMAT: usize = 3;

impl Translator<'_> {
    /// `None` if the arguments do not fit.
    pub(super) fn product(&mut self, op: Op, call: &Call) -> Option<NodeId> {
        let flag =
            |node: NodeId| self.nodes.dag.constant(node).filter(|_| self.nodes.ty(node) == Type::I1).map(|it| it & 1);
        let (values, controls, saturates) = match call.arguments[..] {
            [left, right, addend] => ([left, right, addend], 0, 0),
            [left, right, addend, is_high] => ([left, right, addend], flag(is_high)?, 0),
            [left_signed, left, right_signed, right, addend, saturates] => {
                ([left, right, addend], flag(left_signed)? | flag(right_signed)? << 1, flag(saturates)?)
            }
            _ => return None,
        };
        let ty = *call.results.first().filter(|&&ty| ty == self.nodes.ty(values[2]))?;
        if !values.iter().all(|&value| self.nodes.ty(value).total_bits().is_multiple_of(32)) {
            return None;
        }
        let [left, right, addend] =
            values.map(|value| self.nodes.bitcast(value, Type::tuple(self.nodes.ty(value).dwords())));
        let sum = if matches!(op, Op::MixedDot4 | Op::MixedDot8) {
            let controls = self.nodes.word((controls | saturates << SATURATES) as u32);
            self.checked(op, ty, &[left, right, addend, controls], call)?
        } else {
            let (controls, saturates) = (self.nodes.word(controls as u32), self.nodes.truth(saturates != 0));
            self.checked(op, self.nodes.ty(addend), &[left, right, addend, controls, saturates], call)?
        };
        Some(self.nodes.bitcast(sum, ty))
    }

    /// `None` if the arguments do not fit.
    pub(super) fn in_dwords(&mut self, op: Op, call: &Call) -> Option<NodeId> {
        let in_dwords = |ty: Type| ty.total_bits().is_multiple_of(32).then(|| Type::tuple(ty.dwords()));
        let (ty, mut operands) = (*call.results.first()?, Nodes::new());
        for &argument in &call.arguments {
            let bits = self.nodes.ty(argument).total_bits();
            operands.push(if bits < 32 {
                let narrow = self.nodes.bitcast(argument, Type::int(bits));
                self.nodes.resize(narrow, Type::I32, Op::Zext)
            } else {
                self.nodes.bitcast(argument, in_dwords(self.nodes.ty(argument))?)
            });
        }
        if op.name().starts_with("mfma_scale") {
            for factor in 0..2 {
                operands[factor] = self.in_format(*operands.get(factor)?, *operands.get(FIRST_FORMAT + factor)?)?;
            }
        }
        let result = self.checked(op, in_dwords(ty)?, &operands, call)?;
        Some(self.nodes.bitcast(result, ty))
    }

    /// A factor of 32 small floats has a dword for each bit of their format. The intrinsic may be given more.
    fn in_format(&mut self, factor: NodeId, format: NodeId) -> Option<NodeId> {
        let dwords = chosen_format(self.nodes.dag.constant(format)?)?.bits() as u32;
        (dwords <= self.nodes.ty(factor).dwords()).then_some(())?;
        let words: Nodes = (0..dwords).map(|index| self.nodes.dword(factor, index)).collect();
        Some(self.nodes.tuple(&words))
    }
}
