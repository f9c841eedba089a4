//! What the sweep does at divergent branches for the lanes that wait. [`crate::stages::regalloc::waiting`] has the rules.

use super::Sweep;
use crate::cfg::BlockId;
use crate::stages::regalloc::program::Value;
use crate::stages::regalloc::set::RegisterSet;

impl Sweep<'_> {
    /// At the end of a block, notes where the lanes that skip its region keep their values.
    pub(super) fn open_region(&mut self, block: BlockId) {
        let program = self.allocator.program;
        let info = &program.blocks[block.index()];
        if let (Some(join), None) = (info.without_lanes, info.repeats) {
            let surviving = self.surviving(block, program.edge(block, join));
            self.allocator.out.waiting.open_region(join, surviving);
        }
    }

    /// The registers that are overwritten while lanes wait on an edge, once the sweep has reached its target.
    pub(super) fn overwritten_on_edge(&self, from: BlockId, to: BlockId) -> RegisterSet {
        let program = self.allocator.program;
        let info = &program.blocks[from.index()];
        if !program.writes_inactive_lanes || info.without_lanes != Some(to) {
            return RegisterSet::EMPTY;
        }
        let first = info.repeats.map_or(info.leave, |header| program.blocks[header.index()].enter);
        self.allocator.out.waiting.overwritten_since(first)
    }

    /// Before the branch of a divergent loop, puts what the leaving lanes need where later trips do not reach it.
    pub(super) fn shelter_exit_values(&mut self, latch: BlockId) {
        let info = &self.allocator.program.blocks[latch.index()];
        let (Some(exit), Some(_)) = (info.without_lanes, info.repeats) else { return };
        let overwritten = self.overwritten_on_edge(latch, exit);
        let holders = overwritten.iter().filter_map(|register| self.allocator.holder(register));
        let exposed: Vec<Value> = holders.filter(|value| self.allocator.liveness.is_live_in(exit, value.0)).collect();
        if !exposed.is_empty() {
            self.allocator.evict(&exposed, overwritten);
        }
    }
}
