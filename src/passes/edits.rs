//! Insertions and removals that are collected while a block is read, and then made in one sweep.

use crate::mir::{Block, Instruction};

/// Positions are those of the block before any edit.
#[derive(Debug, Default)]
pub struct Edits {
    /// An instruction to insert before the position, or `None` to remove the one there.
    list: Vec<(usize, Option<Instruction>)>,
}

impl Edits {
    /// Instructions inserted at one position keep their order.
    pub fn insert(&mut self, position: usize, instruction: Instruction) {
        self.list.push((position, Some(instruction)));
    }

    pub fn remove(&mut self, position: usize) {
        self.list.push((position, None));
    }

    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// Makes the edits, and forgets them.
    pub fn apply(&mut self, block: &mut Block) {
        if self.list.is_empty() {
            return;
        }
        let key = |(position, inserted): &(usize, Option<Instruction>)| (*position, inserted.is_none());
        if !self.list.is_sorted_by_key(key) {
            self.list.sort_by_cached_key(key);
        }
        let new = Vec::with_capacity(block.instructions.len() + self.list.len());
        let mut old = std::mem::replace(&mut block.instructions, new).into_iter();
        let mut done = 0;
        for (position, inserted) in self.list.drain(..) {
            block.instructions.extend(old.by_ref().take(position - done));
            done = position;
            match inserted {
                Some(instruction) => block.instructions.push(instruction),
                None => {
                    old.next();
                    done += 1;
                }
            }
        }
        block.instructions.extend(old);
    }
}
