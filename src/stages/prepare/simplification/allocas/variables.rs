//! Turns variables into SSA values: a phi on the iterated dominance frontier of each variable's writes, then a walk
//! down the dominator tree that tracks the current value of each.

use smallvec::SmallVec;

use crate::cfg::{Dominators, Graph};
use crate::diagnostic::Result;
use crate::forms::ir::{BlockId, Flow, Type, ValueId};

#[derive(Clone, Copy)]
pub struct VariableAccess {
    pub variable: usize,
    pub block: BlockId,
    pub reads: bool,
    pub writes: bool,
}

pub struct Variables {
    types: Vec<Type>,
    dominators: Dominators,
    /// For each block, its new phis with their variables.
    phis: Vec<Vec<(usize, ValueId)>>,
    /// `None` while a variable is undefined.
    current: Vec<Option<ValueId>>,
    /// The values that were overwritten on the way down the tree.
    log: Vec<(usize, Option<ValueId>)>,
    /// The blocks on that way, each with the length of the log on entry.
    path: Vec<(BlockId, usize)>,
    visited: usize,
}

impl Variables {
    /// `accesses` has those of each block together, and in order.
    pub fn new(flow: &mut Flow, types: Vec<Type>, accesses: Vec<VariableAccess>) -> Result<Self> {
        let graph = flow.graph();
        let dominators = Dominators::new(&graph);
        let mut writers = vec![SmallVec::<[BlockId; 4]>::new(); types.len()];
        let mut crosses_blocks = vec![false; types.len()];
        for VariableAccess { variable, block, reads, writes } in accesses {
            if writers[variable].last() != Some(&block) {
                crosses_blocks[variable] |= reads;
                writers[variable].extend(writes.then_some(block));
            }
        }
        let frontiers = dominance_frontiers(flow, &graph, &dominators)?;
        let mut phis = vec![Vec::<(usize, ValueId)>::new(); flow.blocks.len()];
        for (variable, mut pending) in writers.into_iter().enumerate().filter(|&(variable, _)| crosses_blocks[variable])
        {
            while let Some(block) = pending.pop() {
                flow.spend(frontiers[block.index()].len())?;
                for &join in &frontiers[block.index()] {
                    if phis[join.index()].last().is_none_or(|&(other, _)| other != variable) {
                        flow.spend(graph.predecessors(join).len())?;
                        let location = flow[flow[join].users().next().expect("a block has a terminator")].location;
                        phis[join.index()].push((variable, flow.add_parameter(join, types[variable], location)));
                        pending.push(join);
                    }
                }
            }
        }
        Ok(Self {
            current: vec![None; types.len()],
            types,
            dominators,
            phis,
            log: Vec::new(),
            path: Vec::new(),
            visited: 0,
        })
    }

    /// Moves to the beginning of the next block of the walk.
    pub fn next_block(&mut self) -> Option<BlockId> {
        let block = *self.dominators.preorder().get(self.visited)?;
        self.visited += 1;
        while let Some((_, length)) = self.path.pop_if(|(above, _)| !self.dominators.dominates(*above, block)) {
            self.log.drain(length..).rev().for_each(|(variable, value)| self.current[variable] = value);
        }
        self.path.push((block, self.log.len()));
        for index in 0..self.phis[block.index()].len() {
            let (variable, phi) = self.phis[block.index()][index];
            self.set(variable, phi);
        }
        Some(block)
    }

    /// Passes the current values to the phis of the block's successors.
    pub fn finish_block(&self, flow: &mut Flow, block: BlockId) {
        for edge in flow.edge_ids(block) {
            for &(variable, _) in &self.phis[flow[edge].target.index()] {
                let value = self.get(flow, variable);
                flow[edge].arguments.push(value);
            }
        }
    }

    pub fn get(&self, flow: &mut Flow, variable: usize) -> ValueId {
        self.current[variable].unwrap_or_else(|| flow.body.undef(self.types[variable]))
    }

    pub fn set(&mut self, variable: usize, value: ValueId) {
        self.log.push((variable, self.current[variable].replace(value)));
    }

    pub fn forget(&mut self, variable: usize) {
        self.log.push((variable, self.current[variable].take()));
    }
}

/// For each block, the blocks that it does not strictly dominate, although it dominates one of their predecessors.
fn dominance_frontiers(flow: &Flow, graph: &Graph, dominators: &Dominators) -> Result<Vec<SmallVec<[BlockId; 4]>>> {
    let mut frontiers = vec![SmallVec::<[BlockId; 4]>::new(); graph.block_count()];
    for join in graph.blocks() {
        for &predecessor in graph.predecessors(join) {
            let mut above = Some(predecessor);
            while let Some(block) = above.filter(|&block| {
                Some(block) != dominators.immediate(join) && frontiers[block.index()].last() != Some(&join)
            }) {
                flow.spend(1)?;
                frontiers[block.index()].push(join);
                above = dominators.immediate(block);
            }
        }
    }
    Ok(frontiers)
}
