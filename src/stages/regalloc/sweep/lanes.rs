//! What the sweep does at divergent branches for inactive lanes. The `inactive` module has the rules.

use super::Sweep;
use crate::cfg::BlockId;
use crate::stages::regalloc::program::DwordValue;
use crate::stages::regalloc::set::RegisterSet;

impl Sweep<'_> {
    /// At the end of a block, notes where the lanes that skip its region keep their values.
    pub(super) fn open_region(&mut self, block: BlockId) {
        let program = self.allocator.program;
        let info = &program.blocks[block.index()];
        if let (Some(join), None) = (info.without_lanes, info.repeats) {
            let surviving = self.surviving(block, program.edge(block, join));
            self.allocator.out.inactive.open_region(join, surviving);
        }
    }

    /// The registers that are overwritten while an edge's lanes are inactive. The sweep must have reached its target.
    pub(super) fn overwritten_on_edge(&self, from: BlockId, to: BlockId) -> RegisterSet {
        let program = self.allocator.program;
        let info = &program.blocks[from.index()];
        if !program.writes_inactive_lanes || info.without_lanes != Some(to) {
            return RegisterSet::EMPTY;
        }
        let first = info.repeats.map_or(info.leave, |header| program.blocks[header.index()].enter);
        self.allocator.out.inactive.overwritten_since(first)
    }

    /// Before the branch of a divergent loop, puts what the leaving lanes need where later trips do not reach it.
    pub(super) fn shelter_exit_values(&mut self, latch: BlockId) {
        let info = &self.allocator.program.blocks[latch.index()];
        let (Some(exit), Some(_)) = (info.without_lanes, info.repeats) else { return };
        let overwritten = self.overwritten_on_edge(latch, exit);
        let values = overwritten.iter().filter_map(|register| self.allocator.value_in(register));
        let exposed: Vec<DwordValue> =
            values.filter(|value| self.allocator.liveness.is_live_in(exit, value.0)).collect();
        if !exposed.is_empty() {
            self.allocator.evict_all(&exposed, overwritten);
        }
    }
}
