//! The intrinsics across lanes that are made of others.

use super::Translator;
use super::intrinsics::{Call, fits_signature};
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::ops::{Op, Type, float_from_f64};

/// What changes nothing when the operation takes it in.
fn identity(op: Op, ty: Type) -> u64 {
    match op {
        Op::And | Op::Umin => ty.mask(),
        Op::Smin => ty.mask() >> 1,
        Op::Smax | Op::Fadd => !(ty.mask() >> 1),
        Op::Minnum | Op::Maxnum => float_from_f64(ty, f64::NAN),
        _ => 0,
    }
}

impl Translator<'_> {
    /// `choices` has three bits for each of the eight lanes. A row's permutation has four, for each of sixteen.
    pub(super) fn move_in_eights(&mut self, source: NodeId, choices: NodeId, call: &Call) -> Result<Option<NodeId>> {
        let Some(choices) = self.nodes.dag.constant(choices) else { return Ok(None) };
        let low = (0..8).map(|lane| (choices as u32 >> (3 * lane) & 7) << (4 * lane)).sum();
        let [low, high] = [low, low | 0x8888_8888].map(|choices| self.nodes.word(choices));
        let [fetches_inactive, gives_zero] = [false, true].map(|flag| self.nodes.truth(flag));
        self.per_dword(
            Op::Permlane16,
            &[0, 1],
            &[2, 3],
            &[source, source, low, high, fetches_inactive, gives_zero],
            call,
        )
    }

    /// In whole-wave mode, each lane takes in the one whose number differs in one bit, for each bit.
    pub(super) fn wave_reduction(&mut self, op: Op, value: NodeId, call: &Call) -> Result<Option<NodeId>> {
        let ty = self.nodes.ty(value);
        let (op, last) = match op {
            Op::Sub => (Op::Add, Some(op)),
            Op::Fsub => (Op::Fadd, Some(op)),
            _ => (op, None),
        };
        if !matches!((ty.bits(), ty.lanes()), (32 | 64, 1))
            || !fits_signature(op, [ty; 3].into_iter())
            || call.results[..] != [ty]
        {
            return Ok(None);
        }
        let across = |this: &mut Self, op, data, arguments: &[NodeId]| {
            this.per_dword(op, data, &[], arguments, call).map(|node| node.expect("the types have been checked"))
        };
        let neutral = self.nodes.constant(ty, identity(op, ty));
        let mut total = across(self, Op::SetInactive, &[0, 1], &[value, neutral])?;
        for bit in 0..5 {
            let pattern = self.nodes.word(0x1f | 1 << (10 + bit));
            let other = across(self, Op::DsSwizzle, &[0], &[total, pattern])?;
            total = self.nodes.binary(op, total, other);
        }
        if self.target.wave_size() > 32 {
            let lane = self.nodes.word(32);
            let other = across(self, Op::Readlane, &[0], &[total, lane])?;
            total = self.nodes.binary(op, total, other);
        }
        let lane = self.nodes.word(0);
        let total = across(self, Op::Readlane, &[0], &[total, lane])?;
        let total = across(self, Op::InWholeWave, &[0], &[total])?;
        let total = across(self, Op::Readfirstlane, &[0], &[total])?;
        let zero = self.nodes.constant(ty, 0);
        Ok(Some(last.map_or(total, |op| self.nodes.binary(op, zero, total))))
    }
}
