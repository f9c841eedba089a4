//! Brings addresses into the form that instructions take: `(uniform + per-lane) + constant`.
//!
//! ```text
//! base + (sext(i +nsw 3) << 2)    becomes    (base + (sext(i) << 2)) + 12
//! ```

use smallvec::SmallVec;

use super::Builder;
use crate::forms::dag::NodeId;
use crate::forms::dag::known_bits::signed;
use crate::ops::{AddressSpace, Flags, Op};

/// How far below the address a constant is looked for.
const DEPTH_LIMIT: u32 = 5;
/// The most terms of a sum that are regrouped.
const TERM_LIMIT: usize = 4;

/// The address that an access of `space` uses in place of `address`.
pub fn normalized(builder: &mut Builder<'_>, address: NodeId, space: AddressSpace) -> NodeId {
    // A flat address may only lose a constant that was added last, and in bounds.
    if matches!(space, AddressSpace::Flat | AddressSpace::Buffer) {
        return address;
    }
    let (base, outer) = builder.dag.with_constant(address, Op::Add).unwrap_or((address, 0));
    let (rest, inner) = without_constant(builder, base, DEPTH_LIMIT).unwrap_or((base, 0));
    let rest = if builder.ty(rest).bits() == 64 { regrouped(builder, rest).unwrap_or(rest) } else { rest };
    if rest == base { address } else { builder.binary_with(Op::Add, rest, outer.wrapping_add(inner)) }
}

/// A node and a constant whose sum is `node`, if it has a constant part.
fn without_constant(builder: &mut Builder<'_>, node: NodeId, depth: u32) -> Option<(NodeId, u64)> {
    let depth = depth.checked_sub(1)?;
    let (op, ty) = (builder.dag[node].op, builder.ty(node));
    match op {
        Op::Add => {
            let [left, right] = builder.dag.as_operation(node, op)?;
            if let Some(constant) = builder.dag.constant(right) {
                let (rest, more) = without_constant(builder, left, depth).unwrap_or((left, 0));
                return Some((rest, constant.wrapping_add(more)));
            }
            let parts = [left, right].map(|term| without_constant(builder, term, depth));
            parts[0].or(parts[1])?;
            let ((left, first), (right, second)) = (parts[0].unwrap_or((left, 0)), parts[1].unwrap_or((right, 0)));
            Some((builder.binary(op, left, right), first.wrapping_add(second)))
        }
        Op::Shl | Op::Mul => {
            let (value, amount) = builder.dag.with_constant(node, op)?;
            let factor = if op == Op::Mul { amount } else { 1u64.checked_shl(u32::try_from(amount).ok()?)? };
            let (rest, constant) = without_constant(builder, value, depth)?;
            Some((builder.binary_with(op, rest, amount), constant.wrapping_mul(factor)))
        }
        Op::Sext | Op::Zext => {
            let sum = builder.dag.operand(node, 0);
            let (rest, constant) = builder.dag.with_constant(sum, Op::Add)?;
            let narrow = builder.ty(sum);
            let (flag, limit, wide) = match op {
                Op::Zext => (Flags::NUW, narrow.mask(), constant),
                _ => (Flags::NSW, narrow.mask() >> 1, signed(constant, narrow.bits()) as u64),
            };
            let cannot_wrap =
                builder.dag[rest].facts.most(narrow).checked_add(constant).is_some_and(|most| most <= limit);
            (cannot_wrap || builder.dag[sum].flags.contains(flag)).then(|| (builder.op(op, ty, &[rest]), wide))
        }
        _ => None,
    }
}

/// A sum with one per-lane term, with the uniform terms added first.
fn regrouped(builder: &mut Builder<'_>, sum: NodeId) -> Option<NodeId> {
    let (mut uniform, mut per_lane) = (SmallVec::<[NodeId; TERM_LIMIT]>::new(), sum);
    while let Some([left, right]) = builder.dag.as_operation(per_lane, Op::Add)
        && builder.dag[left].divergent != builder.dag[right].divergent
        && uniform.len() < TERM_LIMIT
    {
        let (term, rest) = if builder.dag[left].divergent { (right, left) } else { (left, right) };
        uniform.push(term);
        per_lane = rest;
    }
    if uniform.len() < 2 {
        return None;
    }
    let base = uniform.into_iter().rev().reduce(|left, right| builder.binary(Op::Add, left, right))?;
    Some(builder.binary(Op::Add, base, per_lane))
}
