//! What is known about floating-point values.

use crate::forms::dag::{Dag, NodeId};
use crate::ops::Op;

/// How many signs and selects the search looks through.
const DEPTH_LIMIT: u32 = 4;

/// Whether a value is known to be neither a signalling NaN nor a denormal that the mode would flush.
pub fn is_canonical(dag: &Dag, node: NodeId) -> bool {
    is_canonical_within(dag, node, DEPTH_LIMIT)
}

fn is_canonical_within(dag: &Dag, id: NodeId, depth: u32) -> bool {
    let node = &dag[id];
    let all = |operands: &[NodeId]| depth > 0 && operands.iter().all(|&next| is_canonical_within(dag, next, depth - 1));
    match node.op {
        Op::Constant => {
            let bits = node.ty.bits();
            (0..node.ty.lanes()).all(|lane| is_ordinary(node.payload >> (lane * bits), bits))
        }
        Op::Fneg | Op::Fabs | Op::Copysign => all(&dag.operands(id)[..1]),
        Op::Select => all(&dag.operands(id)[1..]),
        // Before gfx9 these pass denormals through in any mode.
        Op::NativeMin | Op::NativeMax | Op::Fmed3 => all(dag.operands(id)),
        Op::Fadd | Op::Fsub | Op::Fmul | Op::Fma | Op::Fmad | Op::Fmuladd | Op::Fdiv | Op::Canonicalize => true,
        Op::Fpext | Op::Fptrunc | Op::Uitofp | Op::Sitofp | Op::Ldexp | Op::DivFixup | Op::Saturate => true,
        Op::Floor | Op::Ceil | Op::Ftrunc | Op::Rint | Op::Fract | Op::Rcp | Op::Rsq | Op::NativeSqrt => true,
        Op::NativeExp2 | Op::NativeLog2 | Op::NativeSin | Op::NativeCos | Op::FmulLegacy | Op::Undef => true,
        _ => false,
    }
}

/// Zero, normal or infinite.
fn is_ordinary(value: u64, bits: u32) -> bool {
    let fraction_bits = match bits {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let exponent_mask = (1 << (bits - 1 - fraction_bits)) - 1;
    let exponent = value >> fraction_bits & exponent_mask;
    value & ((1 << fraction_bits) - 1) == 0 || exponent != 0 && exponent != exponent_mask
}
