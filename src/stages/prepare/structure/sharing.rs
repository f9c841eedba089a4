//! Lets a value that only one part of an `if`-`else` changes stay in one register.
//!
//! ```text
//! flow:  %kept = phi [undef, head], [%new, then]      becomes      %kept = phi [%old, head], [%new, then]
//! join:  phi [%kept, flow], [%old, other]                          %kept
//! ```
//!
//! Otherwise `%old` and `%kept` are both live in the else part, though for different lanes.

use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{Flow, Op, Scalar};

/// The flow is in SSA form. The phis of the joins are left with one operand twice.
pub fn run(flow: &mut Flow, uniformity: &Uniformity) {
    if !flow.blocks.iter().any(|block| flow[block.terminator].op == Op::Else && !block.parameters.is_empty()) {
        return;
    }
    let (incoming, homes) = (flow.incoming(), flow.homes());
    let mut positions = vec![0; homes.len()];
    for block in flow.block_ids() {
        if flow[flow[block].terminator].op != Op::Else {
            continue;
        }
        let (&[past_then, _], &[past_else, from_else]) = (&incoming[block], &incoming[flow[block].edges[1].target])
        else {
            continue;
        };
        flow[block].parameters.iter().enumerate().for_each(|(position, phi)| positions[phi.index()] = position);
        for position in 0..flow[past_else].arguments.len() {
            let [kept, old] = [past_else, from_else].map(|edge| flow[edge].arguments[position]);
            let ty = flow[kept].ty;
            let is_in_registers =
                !ty.is_aggregate() && ty.element() != Some(Scalar::Int(1)) && uniformity.is_divergent(kept);
            let is_older = homes[old.index()] <= past_then.source && !flow[old].is_constant();
            if is_in_registers && is_older && homes[kept.index()] == block && flow[kept].is_phi() {
                let place = positions[kept.index()];
                if flow[flow[past_then].arguments[place]].is_undefined() {
                    flow[past_then].arguments[place] = old;
                    flow[from_else].arguments[position] = kept;
                }
            }
        }
    }
}
