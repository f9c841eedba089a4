//! Insertions and removals that are collected while a block is read, and then made in one sweep.

use crate::forms::mir::{Block, Instruction};

/// Up to so many edits, shifting the rest of the block for each is faster than building it anew.
const FEW: usize = 8;
/// Marks the index of an instruction that sorts after the others of its position.
const LAST: u32 = 1 << 31;

/// Positions are those of the block before any edit.
#[derive(Debug, Default)]
pub struct Edits {
    inserted: Vec<Option<Instruction>>,
    /// The position before which each of those goes, and its index among them.
    places: Vec<(u32, u32)>,
    removed: Vec<usize>,
}

impl Edits {
    /// Instructions inserted at one position keep their order.
    #[inline]
    pub fn insert(&mut self, position: usize, instruction: Instruction) {
        self.places.push((position as u32, self.inserted.len() as u32));
        self.inserted.push(Some(instruction));
    }

    /// It follows all else that is inserted at the position, even later.
    pub fn insert_last(&mut self, position: usize, instruction: Instruction) {
        self.places.push((position as u32, self.inserted.len() as u32 | LAST));
        self.inserted.push(Some(instruction));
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
        self.places.sort_unstable();
        self.removed.sort_unstable();
        if self.inserted.len() > FEW {
            self.rebuild(instructions);
        } else {
            self.remove_in_place(instructions);
            instructions.reserve(self.inserted.len());
            for (position, instruction) in in_order(&self.places, &mut self.inserted).rev() {
                instructions.insert(position - self.removed.partition_point(|&it| it < position), instruction);
            }
        }
        self.inserted.clear();
        self.places.clear();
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
        let mut removed = &self.removed[..];
        let mut copy_until = |instructions: &mut Vec<Instruction>, end: usize| {
            while done < end
                && let Some(instruction) = old.next()
            {
                match removed {
                    [first, rest @ ..] if *first == done => removed = rest,
                    _ => instructions.push(instruction),
                }
                done += 1;
            }
        };
        for (position, instruction) in in_order(&self.places, &mut self.inserted) {
            copy_until(instructions, position);
            instructions.push(instruction);
        }
        copy_until(instructions, usize::MAX);
    }
}

/// Takes the instructions out, each with its position.
fn in_order(
    places: &[(u32, u32)],
    inserted: &mut [Option<Instruction>],
) -> impl DoubleEndedIterator<Item = (usize, Instruction)> {
    places.iter().filter_map(|&(position, index)| Some((position as usize, inserted[(index & !LAST) as usize].take()?)))
}
