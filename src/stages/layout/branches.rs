//! Chooses the form of each branch, once the sizes of the instructions between it and its target are known.
//!
//! A branch holds a signed 16-bit count of dwords. Farther targets are reached by adding to the program counter in a
//! pair of SGPRs.

use crate::forms::machine_code::BUGGY_BRANCH_DWORDS;
use crate::target::{Feature, Target};

/// The most that [`jump_bytes`] gives.
const MOST_JUMP_BYTES: u32 = 40;
const REACH_BYTES: u64 = 4 * i16::MAX as u64;
const BUGGY_BYTES: u32 = 4 * BUGGY_BRANCH_DWORDS as u32;

/// `s_getpc_b64`, two additions with literals, and `s_setpc_b64`; on some GPUs also three waits and a sign extension. A
/// conditional branch stays, to skip them.
pub fn jump_bytes(target: Target) -> u32 {
    24 + 12 * u32::from(target.has_late_sgpr_writes()) + 4 * u32::from(target.has(Feature::UnsignedProgramCounter))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchForm {
    Near,
    /// Followed by an `s_nop`, to change its distance.
    Padded,
    Far,
}

/// A place in the code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub bytes: u32,
    /// By how much the inline assembly so far may exceed its estimate.
    pub doubt: u64,
    /// How many branches come before.
    pub branches: u32,
}

impl Position {
    /// The offset if every branch were far.
    fn most_bytes(self) -> u64 {
        u64::from(self.bytes) + self.doubt + u64::from(MOST_JUMP_BYTES) * u64::from(self.branches)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub end: Position,
    /// The index of its target.
    pub block: usize,
    pub is_conditional: bool,
}

#[derive(Debug)]
pub struct Distances {
    /// Where each block begins, and where the last one ends.
    pub blocks: Vec<Position>,
    pub branches: Vec<Branch>,
}

impl Distances {
    pub fn with_capacity(blocks: usize) -> Self {
        Self { blocks: Vec::with_capacity(blocks + 1), branches: Vec::new() }
    }

    /// The form of each branch, from a layout in which all are near. `None` if that one stands.
    pub fn relax(&self, target: Target) -> Option<Vec<BranchForm>> {
        let end = self.blocks.last()?;
        let may_be_far = u64::from(end.bytes) + end.doubt > REACH_BYTES;
        if self.branches.is_empty() || !may_be_far && !target.has(Feature::BranchOffsetBug) {
            return None;
        }
        let mut forms = vec![BranchForm::Near; self.branches.len()];
        // How much the branches from each one on have grown. Only later branches change a forward distance.
        let mut growth = vec![0; forms.len() + 1];
        for (index, &Branch { end: from, block, is_conditional }) in self.branches.iter().enumerate().rev() {
            let to = self.blocks[block];
            let is_forward = to.branches >= from.branches;
            let distance = || to.bytes - from.bytes + growth[index + 1] - growth[to.branches as usize];
            let (form, added) = if may_be_far && to.most_bytes().abs_diff(from.most_bytes()) > REACH_BYTES {
                (BranchForm::Far, jump_bytes(target) - if is_conditional { 0 } else { 4 })
            } else if target.has(Feature::BranchOffsetBug) && is_forward && distance() == BUGGY_BYTES {
                (BranchForm::Padded, 4)
            } else {
                (BranchForm::Near, 0)
            };
            forms[index] = form;
            growth[index] = growth[index + 1] + added;
        }
        forms.iter().any(|&form| form != BranchForm::Near).then_some(forms)
    }
}
