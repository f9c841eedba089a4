//! Keeps the instructions that ignore exec away from the values of lanes that are off.
//!
//! Such a value need not be live where the instruction stands. It may be read only by the else side, have been moved or
//! spilled by the active lanes alone, or lie in a phi's register until the join. So:
//!
//! - Within a divergent `if`, the results keep out of the VGPRs that the skip edge hands to the join. The branch
//!   clobbers as many VGPRs as the widest result has, which leaves them a place at any pressure.
//! - A phi with an input on the skip edge keeps out of the VGPRs that were overwritten in the region.
//! - The latch of a divergent loop moves what the exit needs out of the VGPRs that were overwritten in the loop.
//! - In a callable function the lanes that are off at the entry belong to the caller. The frame saves the overwritten
//!   VGPRs whole, so they must not be those of the function's results.

use super::program::{Position, Program};
use super::set::{RegisterSet, cells};
use crate::cfg::BlockId;
use crate::forms::mir::Function;
use crate::target::Physical;

#[derive(Debug, Default)]
pub struct InactiveLanes {
    /// The VGPRs in which inactive lanes have values now.
    pub held: RegisterSet,
    /// The join of each open region, outermost first, and what was held before the region.
    regions: Vec<(BlockId, RegisterSet)>,
    /// Every VGPR that has been written whatever exec was.
    pub overwritten: RegisterSet,
    /// By register, the last step that did so. Empty until there is one.
    last_writes: Vec<Position>,
}

impl InactiveLanes {
    pub fn new(function: &Function, program: &Program) -> Self {
        let has_caller = !function.interface.convention.is_entry();
        let held = if has_caller { program.named.per_lane() } else { RegisterSet::EMPTY };
        let mut inactive = Self { held, ..Self::default() };
        function.interface.whole_wave_vgprs.iter().for_each(|&register| inactive.note_write(register, 1, 0));
        inactive
    }

    /// The lanes that skip a region leave values in these registers until `join`.
    pub fn open_region(&mut self, join: BlockId, registers: RegisterSet) {
        self.regions.push((join, self.held));
        self.held = self.held | registers.per_lane();
    }

    #[inline]
    pub fn enter(&mut self, block: BlockId) {
        while let Some((_, before)) = self.regions.pop_if(|&mut (join, _)| join <= block) {
            self.held = before;
        }
    }

    pub fn note_write(&mut self, first: Physical, dwords: u8, position: Position) {
        self.last_writes.resize(Physical::COUNT, 0);
        for register in cells(first, dwords) {
            self.overwritten.insert(register);
            self.last_writes[register.index()] = position;
        }
    }

    pub fn overwritten_since(&self, position: Position) -> RegisterSet {
        self.overwritten.iter().filter(|register| self.last_writes[register.index()] >= position).collect()
    }
}
