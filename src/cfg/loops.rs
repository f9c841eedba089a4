//! The forest of natural loops. A cycle with several entries is no loop; `prepare` leaves none.
//!
//! Loops are found from the inside out, by walking back from each latch and stepping over the loops already found.
//! They are then numbered in preorder, so a loop's descendants are a range of numbers.

use smallvec::smallvec;

use super::{BlockId, Dominators, Graph, NONE, Table};

/// The index of a loop. It is above those of the loops around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(pub u32);

impl LoopId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Loop {
    header: BlockId,
    parent: u32,
    depth: u32,
    /// One past the last descendant.
    end: u32,
}

#[derive(Clone, Debug)]
pub struct Loops {
    loops: Table<Loop>,
    innermost: Table<u32>,
}

/// A loop in order of discovery.
#[derive(Clone, Copy)]
struct Found {
    header: BlockId,
    parent: u32,
    /// A link towards the outermost loop known so far, compressed as it is followed.
    outer: u32,
    size: u32,
    number: u32,
}

impl Loops {
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let mut innermost: Table<u32> = smallvec![NONE; graph.block_count()];
        let mut found: Table<Found> = Table::new();
        let mut stack: Table<BlockId> = Table::new();
        for &header in dominators.preorder().iter().rev() {
            let latches = graph.predecessors(header).iter().filter(|&&latch| dominators.dominates(header, latch));
            latches.for_each(|&latch| stack.push(latch));
            if stack.is_empty() {
                continue;
            }
            let current = found.len() as u32;
            found.push(Found { header, parent: NONE, outer: current, size: 1, number: 0 });
            innermost[header.index()] = current;
            while let Some(mut block) = stack.pop() {
                if innermost[block.index()] == NONE {
                    innermost[block.index()] = current;
                } else {
                    let inner = outermost(&mut found, innermost[block.index()]) as usize;
                    if inner == current as usize {
                        continue;
                    }
                    (found[inner].parent, found[inner].outer) = (current, current);
                    found[current as usize].size += found[inner].size;
                    block = found[inner].header;
                }
                let earlier = graph.predecessors(block).iter().filter(|&&block| dominators.is_reachable(block));
                earlier.for_each(|&block| stack.push(block));
            }
        }
        Self::number(&mut found, innermost)
    }

    fn number(found: &mut [Found], mut innermost: Table<u32>) -> Self {
        let mut loops: Table<Loop> =
            smallvec![Loop { header: BlockId::ENTRY, parent: NONE, depth: 0, end: 0 }; found.len()];
        let mut top_level_end = 0;
        for index in (0..found.len()).rev() {
            let Found { header, parent, size, .. } = found[index];
            let parent = found.get(parent as usize).map_or(NONE, |parent| parent.number);
            let (end, depth) = match loops.get_mut(parent as usize) {
                Some(parent) => (&mut parent.end, parent.depth + 1),
                None => (&mut top_level_end, 1),
            };
            let number = std::mem::replace(end, *end + size);
            found[index].number = number;
            loops[number as usize] = Loop { header, parent, depth, end: number + 1 };
        }
        for entry in innermost.iter_mut().filter(|entry| **entry != NONE) {
            *entry = found[*entry as usize].number;
        }
        Self { loops, innermost }
    }

    pub fn count(&self) -> usize {
        self.loops.len()
    }

    /// Outer loops come before those in them.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        (0..self.loops.len() as u32).map(LoopId)
    }

    #[inline]
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        known(self.innermost[block.index()])
    }

    pub fn header(&self, id: LoopId) -> BlockId {
        self.loops[id.index()].header
    }

    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self.header(id) == block)
    }

    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        known(self.loops[id.index()].parent)
    }

    /// The number of loops around a block.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id.index()].depth)
    }

    /// Whether the block is in the loop, or in a loop within it.
    #[inline]
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        (id.0..self.loops[id.index()].end).contains(&self.innermost[block.index()])
    }

    /// The loops around `from` that are not around `to`, from the inside out.
    pub fn left(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost(from), |&id| self.parent(id)).take_while(move |&id| !self.contains(id, to))
    }

    /// Whether every loop around `outer` is around `inner` too.
    pub fn encloses(&self, outer: BlockId, inner: BlockId) -> bool {
        self.innermost(outer).is_none_or(|id| self.contains(id, inner))
    }
}

fn known(number: u32) -> Option<LoopId> {
    (number != NONE).then_some(LoopId(number))
}

fn outermost(found: &mut [Found], mut index: u32) -> u32 {
    while found[index as usize].outer != index {
        let further = found[found[index as usize].outer as usize].outer;
        found[index as usize].outer = further;
        index = further;
    }
    index
}
