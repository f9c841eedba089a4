//! Insertions and removals that are collected while a block is read, and then made in one sweep.

use crate::mir::{Block, Instruction};

/// Up to so many edits, shifting the rest of the block for each is faster than building it anew.
const FEW: usize = 8;

/// Positions are those of the block before any edit.
#[derive(Debug, Default)]
pub struct Edits {
    /// Each goes before its position.
    inserted: Vec<(usize, Instruction)>,
    removed: Vec<usize>,
}

impl Edits {
    /// Instructions inserted at one position keep their order.
    #[inline]
    pub fn insert(&mut self, position: usize, instruction: Instruction) {
        self.inserted.push((position, instruction));
    }

    #[inline]
    pub fn remove(&mut self, position: usize) {
        self.removed.push(position);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.inserted.is_empty() && self.removed.is_empty()
    }

    /// Makes the edits, and forgets them.
    #[inline]
    pub fn apply(&mut self, block: &mut Block) {
        if !self.is_empty() {
            self.edit(&mut block.instructions);
        }
    }

    fn edit(&mut self, instructions: &mut Vec<Instruction>) {
        if !self.inserted.is_sorted_by_key(|inserted| inserted.0) {
            self.inserted.sort_by_cached_key(|inserted| inserted.0);
        }
        self.removed.sort_unstable();
        if self.inserted.len() > FEW {
            self.rebuild(instructions);
        } else {
            self.remove_in_place(instructions);
            instructions.reserve(self.inserted.len());
            for (position, instruction) in self.inserted.drain(..).rev() {
                instructions.insert(position - self.removed.partition_point(|&it| it < position), instruction);
            }
        }
        self.removed.clear();
    }

    fn remove_in_place(&self, instructions: &mut Vec<Instruction>) {
        if self.removed.len() <= FEW {
            return self.removed.iter().rev().for_each(|&position| drop(instructions.remove(position)));
        }
        let (mut removed, mut positions) = (self.removed.iter().copied().peekable(), 0..);
        instructions.retain(|_| positions.next().and_then(|position| removed.next_if_eq(&position)).is_none());
    }

    fn rebuild(&mut self, instructions: &mut Vec<Instruction>) {
        // The slack spares the next pass an allocation for its first few insertions.
        let new = Vec::with_capacity(instructions.len() + self.inserted.len() + FEW);
        let (mut old, mut done) = (std::mem::replace(instructions, new).into_iter(), 0);
        let mut removed = self.removed.iter().copied().peekable();
        let mut copy_until = |instructions: &mut Vec<Instruction>, end: usize| {
            while let Some(position) = removed.next_if(|&position| position < end) {
                instructions.extend(old.by_ref().take(position - done));
                old.next();
                done = position + 1;
            }
            instructions.extend(old.by_ref().take(end - std::mem::replace(&mut done, end)));
        };
        for (position, instruction) in self.inserted.drain(..) {
            copy_until(instructions, position);
            instructions.push(instruction);
        }
        copy_until(instructions, usize::MAX);
    }
}
