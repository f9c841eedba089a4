//! Which values of an SSA function are live where blocks begin and end.
//!
//! A value can only be live in a stretch of the layout, its span. Values whose spans are apart share a column of the
//! bit sets, so the sets are as wide as the pressure is high, however long the function is. One backward sweep fills
//! them, and one forward sweep adds to each block of a loop what is live at its header. A value that finds no column is
//! *coarse*: it counts as live throughout its span.
//!
//! No lane runs both sides of a divergent branch. So a per-lane value that only the else side needs *bypasses* the
//! then side: it is live where the else side is entered, and not in the blocks before.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::cfg::{BlockId, Graph};
use crate::mir::Function;
use crate::target::{Bank, Opcode};

/// For each bank.
const MOST_COLUMNS: u32 = 512;

/// A value that a block reads and another defines. A phi reads at the end of the predecessor.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// Any dense numbering will do.
    pub value: u32,
    pub read_in: BlockId,
    pub defined_in: BlockId,
    pub bank: Bank,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub value: u32,
    pub first: BlockId,
    pub last: BlockId,
    /// The value outlives the last block, which ends a loop.
    pub wraps: bool,
    bank: Bank,
    column: Option<u32>,
}

/// The blocks from a loop's header to its last latch. Two extents are apart, or one holds the other.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub first: BlockId,
    pub last: BlockId,
}

/// The three sets of a block, for 64 columns.
#[derive(Clone, Copy, Debug, Default)]
struct Word {
    live_in: u64,
    live_out: u64,
    bypassing: u64,
}

#[derive(Debug, Default)]
pub struct Liveness {
    /// One for each value that leaves its block.
    pub spans: Vec<Span>,
    /// In order of their first blocks.
    pub loops: Vec<Extent>,
    /// For each value, the index of its span, or one out of range.
    span_of: Vec<u32>,
    /// A row of `width` words for each block. The scalar columns come first.
    words: Vec<Word>,
    width: usize,
    scalar_width: usize,
    /// For each block, how many coarse values of each bank outlive it. Empty if none is coarse.
    coarse_counts: Vec<[i32; 2]>,
}

impl Liveness {
    /// The blocks are in reverse postorder.
    pub fn new(function: &Function, graph: &Graph, value_count: usize, exposures: &[Exposure]) -> Self {
        let mut liveness = Self { loops: loop_extents(graph), ..Self::default() };
        if !exposures.is_empty() {
            liveness.find_spans(value_count, exposures);
            liveness.extend_over_loops();
            // What is live at a header says nothing about a path that enters the loop elsewhere.
            liveness.assign_columns(graph, if has_side_entry(graph, &liveness.loops) { 0 } else { MOST_COLUMNS });
            liveness.sweep_backward(function, graph, exposures);
            liveness.spread_over_loops();
        }
        liveness
    }

    #[inline]
    fn test(&self, block: BlockId, value: u32, set: impl Fn(&Word) -> u64, coarse: impl Fn(&Span) -> bool) -> bool {
        let Some(span) = self.span_of.get(value as usize).and_then(|&index| self.spans.get(index as usize)) else {
            return false;
        };
        span.first <= block
            && block <= span.last
            && match span.column {
                Some(column) => set(&self.words[self.word(block, column)]) >> (column % 64) & 1 != 0,
                None => coarse(span),
            }
    }

    /// Not for the block's own phis.
    #[inline]
    pub fn is_live_in(&self, block: BlockId, value: u32) -> bool {
        self.test(block, value, |word| word.live_in, |span| span.first < block)
    }

    /// Apart from being read by a phi.
    #[inline]
    pub fn is_live_out(&self, block: BlockId, value: u32) -> bool {
        self.test(block, value, |word| word.live_out, |span| block < span.last || span.wraps)
    }

    /// Whether the value comes into the block from its first predecessor alone.
    #[inline]
    pub fn bypasses(&self, block: BlockId, value: u32) -> bool {
        self.test(block, value, |word| word.bypassing, |_| false)
    }

    /// How many values of each bank are live out.
    pub fn count_out(&self, block: BlockId) -> [u32; 2] {
        let (scalar, vector) = self.words[self.row(block)].split_at(self.scalar_width);
        let exact = [scalar, vector].map(|words| words.iter().map(|word| word.live_out.count_ones()).sum::<u32>());
        let coarse = self.coarse_counts.get(block.index()).copied().unwrap_or_default();
        [0, 1].map(|bank| exact[bank] + coarse[bank] as u32)
    }

    fn row(&self, block: BlockId) -> Range<usize> {
        block.index() * self.width..(block.index() + 1) * self.width
    }

    #[inline]
    fn word(&self, block: BlockId, column: u32) -> usize {
        block.index() * self.width + column as usize / 64
    }

    fn find_spans(&mut self, value_count: usize, exposures: &[Exposure]) {
        self.span_of = vec![u32::MAX; value_count];
        for &Exposure { value, read_in, defined_in: first, bank } in exposures {
            if let Some(span) = self.spans.get_mut(self.span_of[value as usize] as usize) {
                span.last = span.last.max(read_in);
            } else {
                self.span_of[value as usize] = self.spans.len() as u32;
                self.spans.push(Span { value, first, last: read_in.max(first), wraps: false, bank, column: None });
            }
        }
    }

    /// A value lives to the end of the outermost loop that holds its last use and not its definition.
    fn extend_over_loops(&mut self) {
        if self.loops.is_empty() {
            return;
        }
        let mut order: Vec<&mut Span> = self.spans.iter_mut().collect();
        order.sort_unstable_by_key(|span| span.last);
        let (mut pending, mut open) = (self.loops.iter().peekable(), Vec::<Extent>::new());
        for span in order {
            while let Some(&extent) = pending.next_if(|extent| extent.first <= span.last) {
                open.truncate(open.partition_point(|outer| outer.last >= extent.first));
                open.push(extent);
            }
            open.truncate(open.partition_point(|outer| outer.last >= span.last));
            if let Some(extent) = open.get(open.partition_point(|outer| outer.first <= span.first)) {
                (span.last, span.wraps) = (extent.last, true);
            }
        }
    }

    fn assign_columns(&mut self, graph: &Graph, most: u32) {
        let mut order: Vec<&mut Span> = self.spans.iter_mut().collect();
        order.sort_unstable_by_key(|span| (span.bank as u8, span.first));
        for spans in order.chunk_by_mut(|first, second| first.bank == second.bank) {
            let (mut taken, first) = (BinaryHeap::<Reverse<(BlockId, u32)>>::new(), 64 * self.width as u32);
            for span in spans.iter_mut() {
                let vacated =
                    if taken.peek().is_some_and(|earliest| earliest.0.0 < span.first) { taken.pop() } else { None };
                let fresh = Some(taken.len() as u32).filter(|&count| count < most).map(|count| first + count);
                span.column = vacated.map(|Reverse((_, column))| column).or(fresh);
                taken.extend(span.column.map(|column| Reverse((span.last, column))));
                if span.column.is_none() {
                    self.coarse_counts.resize(graph.block_count() + 1, [0; 2]);
                    self.coarse_counts[span.first.index()][span.bank as usize] += 1;
                    self.coarse_counts[span.last.index() + usize::from(span.wraps)][span.bank as usize] -= 1;
                }
            }
            self.width += taken.len().div_ceil(64);
            if spans[0].bank == Bank::Scalar {
                self.scalar_width = self.width;
            }
        }
        for index in 1..self.coarse_counts.len() {
            self.coarse_counts[index] =
                [0, 1].map(|bank| self.coarse_counts[index - 1][bank] + self.coarse_counts[index][bank]);
        }
    }

    /// Leaves out the back edges.
    fn sweep_backward(&mut self, function: &Function, graph: &Graph, exposures: &[Exposure]) {
        // Until its turn comes, a block has what it reads as live in, and what it defines as live out.
        let mut words = vec![Word::default(); graph.block_count() * self.width];
        for exposure in exposures {
            let span = &self.spans[self.span_of[exposure.value as usize] as usize];
            if let Some(column) = span.column {
                words[self.word(exposure.read_in, column)].live_in |= 1 << (column % 64);
                words[self.word(span.first, column)].live_out |= 1 << (column % 64);
            }
        }
        for block in graph.blocks().rev() {
            let else_side = else_side(function, graph, block);
            for (index, own) in self.row(block).enumerate() {
                let (mut for_else_side, mut for_others) = (0, 0);
                for &successor in graph.successors(block).iter().filter(|&&successor| successor > block) {
                    let word = words[self.row(successor).start + index];
                    let needed = if graph.predecessors(successor)[0] == block {
                        word.live_in
                    } else {
                        word.live_in & !word.bypassing
                    };
                    let is_else_side = else_side == Some(successor) && index >= self.scalar_width;
                    *if is_else_side { &mut for_else_side } else { &mut for_others } |= needed;
                }
                let Word { live_in: read, live_out: defined, .. } = words[own];
                let live_out = for_else_side | for_others;
                words[own] = Word {
                    live_in: read | live_out & !defined,
                    live_out,
                    bypassing: for_else_side & !(for_others | read | defined),
                };
            }
        }
        self.words = words;
    }

    fn spread_over_loops(&mut self) {
        let (mut pending, mut open) = (self.loops.iter().peekable(), Vec::<Extent>::new());
        let blocks = self.loops.first().map_or(0..0, |first| first.first.index()..self.words.len() / self.width.max(1));
        for block in blocks.map(BlockId::new) {
            while open.pop_if(|inner| inner.last < block).is_some() {}
            let (outer, own) = (open.last().copied(), pending.next_if(|extent| extent.first == block).copied());
            for extent in outer.into_iter().chain(own) {
                for (header, word) in self.row(extent.first).zip(self.row(block)) {
                    let (carried, word) = (self.words[header].live_in, &mut self.words[word]);
                    (word.live_in, word.live_out) = (word.live_in | carried, word.live_out | carried);
                    word.bypassing &= !carried;
                }
            }
            open.extend(own);
        }
    }
}

/// Whether an edge from before a loop leads to another of its blocks than the first.
fn has_side_entry(graph: &Graph, loops: &[Extent]) -> bool {
    let (mut pending, mut open) = (loops.iter().peekable(), Vec::<Extent>::new());
    graph.blocks().take_while(|_| !loops.is_empty()).any(|block| {
        while open.pop_if(|inner| inner.last < block).is_some() {}
        let is_side_entry =
            open.last().zip(graph.predecessors(block).first()).is_some_and(|(inner, &from)| from < inner.first);
        open.extend(pending.next_if(|extent| extent.first == block));
        is_side_entry
    })
}

/// The first block of the else side, if the block is the one between the two sides of a divergent branch.
pub fn else_side(function: &Function, graph: &Graph, block: BlockId) -> Option<BlockId> {
    let skip_target = |block: BlockId, opcode: Opcode| {
        function.blocks[block.index()].terminators().first().filter(|branch| branch.opcode == opcode)?.branch_target()
    };
    let &[head, _] = graph.predecessors(block) else { return None };
    let join = skip_target(block, Opcode::SI_ELSE).filter(|_| skip_target(head, Opcode::SI_IF) == Some(block))?;
    graph.successors(block).iter().copied().find(|&successor| successor != join)
}

fn loop_extents(graph: &Graph) -> Vec<Extent> {
    let mut extents: Vec<Extent> = Vec::new();
    let mut outermost: SmallVec<[Extent; 4]> = SmallVec::new();
    for first in graph.blocks().rev() {
        let Some(mut last) = graph.predecessors(first).last().copied().filter(|&latch| latch >= first) else {
            continue;
        };
        while let Some(inner) = outermost.last().copied().filter(|inner| inner.first <= last) {
            last = last.max(inner.last);
            outermost.pop();
        }
        outermost.push(Extent { first, last });
        extents.push(Extent { first, last });
    }
    extents.reverse();
    extents
}
