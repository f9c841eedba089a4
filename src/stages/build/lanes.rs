//! The intrinsics that choose which lanes are active.

use super::intrinsics::Call;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::intrinsics::{Hardware, Treatment};
use crate::forms::ir::{self, BlockId, ParameterFlags, ValueId};
use crate::ops::{Op, Type};
use crate::target::{Convention, Physical, ShaderStage};

/// The width of the count of lanes that `llvm.amdgcn.init.exec.from.input` reads.
const COUNT_MASK: u64 = 0x7f;

impl Translator<'_> {
    fn set_lanes(&mut self, mask: NodeId) -> NodeId {
        self.lane_changes += 1;
        self.nodes.op(Op::SetLanes, Type::VOID, &[mask])
    }

    /// Turns off, for good, the lanes in which the condition fails.
    pub(super) fn kill(&mut self, condition: NodeId, call: &Call) -> Option<NodeId> {
        if self.interface.convention == Convention::Shader(ShaderStage::Pixel) {
            return self.end_pixels(Op::KillPixels, condition, call);
        }
        let survivors = self.checked(Op::Ballot, self.mask_type(), &[condition], call)?;
        Some(self.set_lanes(survivors))
    }

    pub(super) fn demote(&mut self, condition: NodeId, call: &Call) -> Result<Option<NodeId>> {
        if self.interface.convention != Convention::Shader(ShaderStage::Pixel) {
            return Err(refusal(format!("{} is supported only in a pixel shader", call.what())));
        }
        Ok(self.end_pixels(Op::Demote, condition, call))
    }

    fn end_pixels(&mut self, op: Op, condition: NodeId, call: &Call) -> Option<NodeId> {
        self.lane_changes += 1;
        self.checked(op, Type::VOID, &[condition], call)
    }

    pub(super) fn quad_vote(&mut self, condition: NodeId, call: &Call) -> Option<NodeId> {
        let lanes = self.checked(Op::Ballot, self.mask_type(), &[condition], call)?;
        let quads = self.nodes.op(Op::WholeQuads, self.mask_type(), &[lanes]);
        self.checked(Op::LaneOfMask, Type::I1, &[quads], call)
    }

    /// Acts on a call of `llvm.amdgcn.init.exec` or `.from.input`, which precedes even the unpacking of arguments.
    pub(super) fn initial_lanes(&mut self) -> Result<()> {
        let sets_lanes = |callee: ir::IntrinsicId| {
            matches!(self.module[callee].treatment, Treatment::Hardware(Hardware::InitialLanes))
        };
        let is_call = |id: &&ValueId| matches!(self.body[**id].op, ir::Op::Intrinsic(it) if sets_lanes(it));
        let Some(&call) = self.body[BlockId::ENTRY].instructions.iter().find(is_call) else { return Ok(()) };
        self.nodes.location = self.body[call].location;
        let mask = match *self.body.operands(call) {
            [mask] => self.body.as_unsigned(mask).map(|mask| self.nodes.constant(self.mask_type(), mask)),
            [input, shift] => self.body.as_unsigned(shift).and_then(|shift| self.first_lanes(input, shift % 32)),
            _ => None,
        };
        let mask = mask.filter(|_| matches!(self.interface.convention, Convention::Shader(_))).ok_or_else(|| {
            refusal("`@llvm.amdgcn.init.exec` takes a constant, or an `i32 inreg` argument of a shader and a constant")
        })?;
        self.set_lanes(mask);
        self.initial_lanes_call = Some(call);
        Ok(())
    }

    /// The mask of as many lanes as a field of the argument `input` says.
    fn first_lanes(&mut self, input: ValueId, shift: u64) -> Option<NodeId> {
        let is_scalar = |parameter: &&ir::Parameter| parameter.flags.contains(ParameterFlags::IN_REGISTER);
        self.function.parameters.get(input.index()).filter(is_scalar).filter(|it| it.ty == ir::Type::I32)?;
        let before = self.function.parameters[..input.index()].iter().filter(is_scalar);
        let number: u32 = before.map(|parameter| self.register_count(parameter.ty).ok()).sum::<Option<_>>()?;
        let register = Physical::sgpr(self.first_argument_sgpr() + u16::from(u8::try_from(number).ok()?));
        let word = self.nodes.node(Shape::new(Op::Argument, Type::I32).with_payload(register.0.into()), &[]);
        let field = self.nodes.binary_with(Op::Lshr, word, shift);
        let count = self.nodes.binary_with(Op::And, field, COUNT_MASK);
        // No lane need be active yet, so only operations with a scalar form will do. Two shifts can clear the whole mask.
        let count = self.nodes.binary_with(Op::Umin, count, self.target.wave_size().into());
        let half = self.nodes.binary_with(Op::Lshr, count, 1);
        let (rest, all) = (self.nodes.binary(Op::Sub, count, half), self.nodes.constant(self.mask_type(), u64::MAX));
        let beyond = [half, rest].into_iter().fold(all, |mask, amount| self.nodes.binary(Op::Shl, mask, amount));
        Some(self.nodes.binary(Op::Xor, beyond, all))
    }
}
