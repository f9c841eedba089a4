//! Lists the edges between blocks, and what the phis read on each.

use super::Lowering;
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::stages::regalloc::program::{Edge, Program, Source, indices};

pub(super) fn list_edges(program: &mut Program) {
    program.edges.reserve(2 * (program.blocks.len() - 1));
    for block in program.graph.blocks() {
        let first = program.edges.len() as u32;
        for &to in program.graph.successors(block) {
            let rank = program.rank(block, to);
            let row = program.row(to, rank);
            program.edges.push(Edge { to, rank: rank as u32, inputs: row.start as u32..row.end as u32 });
        }
        program.blocks[block.index()].edges = first..program.edges.len() as u32;
    }
}

impl Lowering<'_> {
    pub(super) fn connect_phis(&mut self, block: BlockId) -> Result<()> {
        let first = self.program.inputs.len();
        let phis = indices(&self.program.blocks[block.index()].phis);
        self.program.blocks[block.index()].inputs = first as u32;
        let rows = self.program.graph.predecessors(block).len();
        self.program.inputs.resize(first + rows * phis.len(), Source::UNDEFINED);
        let mut column = 0;
        for phi in self.function.blocks[block.index()].phis() {
            let dwords = phi.dst().dwords();
            for (input, from) in phi.incoming() {
                let predecessors = self.program.graph.predecessors(block);
                let row = match *predecessors {
                    [first, _] => usize::from(first < from),
                    _ => self.program.rank(from, block),
                };
                if predecessors.get(row) != Some(&from) {
                    continue;
                }
                let part = self.part(input, dwords)?;
                let branch = match *self.program.graph.predecessors(from) {
                    [only]
                        if self.function.blocks[from.index()].instructions.len() == 1
                            && self.program.graph.successors(only).len() == 2 =>
                    {
                        Some(only)
                    }
                    _ => None,
                };
                for dword in 0..part.dwords {
                    let source = self.source(part, dword);
                    let dword = usize::from(dword);
                    // A constant is set on the edge, unless it has been put before the branch so that the edge is empty.
                    let is_early =
                        matches!(source, Source::Value(value) if Some(self.program.values[value].block) == branch);
                    let source = self.constant_of(source).filter(|_| !is_early).map_or(source, Source::Constant);
                    self.program.inputs[first + row * phis.len() + column + dword] = source;
                    if let Source::Value(value) = source {
                        let affinity = &mut self.program.values[value].affinity;
                        if !affinity.is_defined() || from >= block {
                            *affinity = self.program.phis[phis.start + column + dword];
                        }
                    }
                }
            }
            column += usize::from(dwords);
        }
        Ok(())
    }
}
