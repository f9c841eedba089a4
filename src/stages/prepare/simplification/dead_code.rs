//! Removes the instructions and phis that nothing with an effect depends on.
//!
//! One sweep from the last instruction to the first sees each user before its operands. Only what a back edge keeps
//! alive has been passed already, and is followed through a work list.

use super::simplify::remove_parameters;
use crate::forms::ir::intrinsics::{Freedom, IntrinsicTraits};
use crate::forms::ir::{BlockId, Flow, Incoming, ValueId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    /// The sweep has passed it, and nothing needed it then.
    Passed,
    Live,
}

struct Liveness {
    states: Vec<State>,
    /// Passed values that have turned out to be live.
    revived: Vec<ValueId>,
}

impl Liveness {
    #[inline]
    fn need(&mut self, id: ValueId) {
        if std::mem::replace(&mut self.states[id.index()], State::Live) == State::Passed {
            self.revived.push(id);
        }
    }

    fn need_arguments(&mut self, flow: &Flow, incoming: &Incoming, (block, position): (BlockId, usize)) {
        incoming[block].iter().for_each(|&edge| self.need(flow[edge].arguments[position]));
    }
}

pub fn remove(flow: &mut Flow, traits: &IntrinsicTraits) {
    let incoming = flow.incoming();
    let mut liveness = Liveness { states: vec![State::Unseen; flow.body.values.len()], revived: Vec::new() };
    let (mut passed_phis, mut affected) = (Vec::new(), Vec::new());
    for block in flow.block_ids().rev() {
        flow.body.operands(flow[block].terminator).iter().for_each(|&operand| liveness.need(operand));
        liveness.states[flow[block].terminator.index()] = State::Live;
        let mut is_affected = false;
        for &id in flow[block].instructions.iter().rev() {
            if liveness.states[id.index()] == State::Live || traits.freedom(&flow.body, id) == Freedom::HasEffects {
                liveness.states[id.index()] = State::Live;
                flow.body.operands(id).iter().for_each(|&operand| liveness.need(operand));
            } else {
                (liveness.states[id.index()], is_affected) = (State::Passed, true);
            }
        }
        affected.extend(is_affected.then_some(block));
        for (position, &phi) in flow[block].parameters.iter().enumerate() {
            if liveness.states[phi.index()] == State::Live {
                liveness.need_arguments(flow, &incoming, (block, position));
            } else {
                liveness.states[phi.index()] = State::Passed;
                passed_phis.push((phi, (block, position)));
            }
        }
    }
    passed_phis.sort_unstable_by_key(|&(phi, _)| phi);
    while let Some(id) = liveness.revived.pop() {
        if !flow[id].is_phi() {
            flow.body.operands(id).iter().for_each(|&operand| liveness.need(operand));
        } else if let Ok(index) = passed_phis.binary_search_by_key(&id, |&(phi, _)| phi) {
            liveness.need_arguments(flow, &incoming, passed_phis[index].1);
        }
    }
    let is_dead = |id: ValueId| liveness.states[id.index()] != State::Live;
    for block in affected {
        flow[block].instructions.retain(|&id| !is_dead(id));
    }
    let mut blocks: Vec<_> =
        passed_phis.iter().filter(|&&(phi, _)| is_dead(phi)).map(|&(_, (block, _))| block).collect();
    blocks.sort_unstable();
    blocks.dedup();
    for block in blocks {
        remove_parameters(flow, block, &incoming[block], |_, id| is_dead(id));
    }
}
