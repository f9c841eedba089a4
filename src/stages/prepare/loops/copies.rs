//! Copies blocks.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::forms::ir::{BlockId, Flow, ValueId};

/// What stands for each value and block in the last copy.
#[derive(Default)]
pub struct Copier {
    values: HashMap<ValueId, ValueId>,
    blocks: HashMap<BlockId, BlockId>,
}

impl Copier {
    pub fn value(&self, original: ValueId) -> ValueId {
        self.values.get(&original).copied().unwrap_or(original)
    }

    pub fn block(&self, original: BlockId) -> BlockId {
        self.blocks.get(&original).copied().unwrap_or(original)
    }

    /// The blocks must be in reverse postorder. Returns the copy of the first.
    pub fn copy(&mut self, flow: &mut Flow, blocks: &[BlockId]) -> BlockId {
        for &block in blocks {
            let copy = flow.add_block(flow[block].location);
            self.blocks.insert(block, copy);
        }
        for &block in blocks {
            let mut copy = flow[block].clone();
            for parameter in &mut copy.parameters {
                let original = std::mem::replace(parameter, flow.body.add_like(*parameter, &[]));
                self.values.insert(original, *parameter);
            }
            for id in copy.instructions.iter_mut().chain([&mut copy.terminator]) {
                let operands: SmallVec<[_; 4]> = flow.body.operands(*id).iter().map(|&it| self.value(it)).collect();
                let original = std::mem::replace(id, flow.body.add_like(*id, &operands));
                self.values.insert(original, *id);
            }
            for edge in &mut copy.edges {
                edge.target = self.block(edge.target);
                edge.arguments.iter_mut().for_each(|argument| *argument = self.value(*argument));
            }
            flow[self.block(block)] = copy;
        }
        self.block(blocks[0])
    }
}
