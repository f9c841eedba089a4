//! Carries what is outstanding, such as loads or hazards, forward over the control-flow graph of allocated code.
//!
//! Blocks are swept in layout order until the state at each entry stops growing. A fact climbs one loop of a nest in
//! each sweep, so the sweeps are capped: past the cap, every loop settles all that may be outstanding at its top.

use super::edits::Edits;
use crate::forms::mir::{Block, Function};

const MOST_SWEEPS: usize = 8;

/// What may be outstanding at a point. The default is nothing.
pub trait State: Default {
    /// Adds what another path brings. Returns whether that is news.
    fn join(&mut self, other: &Self) -> bool;
}

pub trait Analysis {
    type State: State;

    /// Finds the edits that a block needs, and the state at its end. `entry` is `None` if anything may be outstanding.
    fn block(&mut self, index: usize, block: &Block, entry: Option<&Self::State>, edits: &mut Edits) -> Self::State;
}

#[derive(Default)]
struct Visit<S> {
    entry: S,
    /// Where the solution has the block's edits, if it has ever had any.
    edits: Option<u32>,
    /// The edits are those for the present entry state.
    is_current: bool,
    heads_loop: bool,
}

/// The blocks that need edits, by their indices.
pub type Solution = Vec<(usize, Edits)>;

pub fn solve<A: Analysis>(function: &Function, analysis: &mut A) -> Solution {
    let mut visits: Vec<Visit<A::State>> = function.blocks.iter().map(|_| Visit::default()).collect();
    let mut solution = Solution::new();
    for sweep in 0..=MOST_SWEEPS {
        let gives_up = sweep == MOST_SWEEPS;
        let mut is_stable = true;
        for (index, block) in function.blocks.iter().enumerate() {
            let visit = &mut visits[index];
            if std::mem::replace(&mut visit.is_current, true) && !gives_up {
                continue;
            }
            let entry = if gives_up && visit.heads_loop { None } else { Some(&visit.entry) };
            let mut edits = Edits::default();
            let exit = analysis.block(index, block, entry, &mut edits);
            if let Some(place) = visit.edits {
                solution[place as usize].1 = edits;
            } else if !edits.is_empty() {
                visit.edits = Some(solution.len() as u32);
                solution.push((index, edits));
            }
            for successor in &block.successors {
                let is_backward = successor.index() <= index;
                let next = &mut visits[successor.index()];
                next.heads_loop |= is_backward;
                if next.entry.join(&exit) {
                    next.is_current = false;
                    is_stable &= !is_backward;
                }
            }
        }
        if is_stable {
            break;
        }
    }
    solution
}

pub fn apply(function: &mut Function, solution: Solution) {
    for (index, mut edits) in solution {
        edits.apply(&mut function.blocks[index]);
    }
}
