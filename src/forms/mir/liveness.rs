//! Which values of an SSA function are live where blocks begin and end.
//!
//! A value can only be live in a stretch of the layout, its live range. Values whose ranges are apart share a column
//! of the bit sets, so the sets are as wide as the pressure is high, however long the function is. One backward sweep
//! fills them, and one forward sweep adds to each block of a loop what is live at its header. A value that finds no
//! column is *coarse*: it counts as live throughout its range.
//!
//! No lane runs both sides of a divergent branch. So a per-lane value that only the else side needs *bypasses* the
//! then side: it is live where the else side is entered, and not in the blocks before.

use std::ops::Range;

use smallvec::SmallVec;

use crate::cfg::{BlockId, Graph};
use crate::forms::mir::Function;
use crate::target::{Bank, Opcode, PerBank};

/// For each bank.
const MOST_COLUMNS: u16 = 512;
/// An index out of every range.
const NO_RANGE: u32 = u32::MAX;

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
pub struct LiveRange {
    pub value: u32,
    pub first: BlockId,
    pub last: BlockId,
    /// The value outlives the last block, which ends a loop.
    pub wraps: bool,
    bank: Bank,
    column: Option<u16>,
    /// Another range with the same first block.
    sibling: u32,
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
    pub ranges: Vec<LiveRange>,
    /// In order of their first blocks.
    pub loops: Vec<Extent>,
    /// For each value, the index of its range.
    range_of: Vec<u32>,
    /// For each block, one of the ranges that begin in it.
    beginning: Vec<u32>,
    /// A row of `width` words for each block. The banks follow each other, and the scalar one is first.
    words: Vec<Word>,
    width: usize,
    /// Where the words of each bank end in a row.
    bank_ends: PerBank<usize>,
    /// For each block, how many coarse values of each bank outlive it. Empty if none is coarse.
    coarse_counts: Vec<PerBank<i32>>,
}

/// Which value has which column, at one block of a forward sweep.
pub struct ColumnValues<'a> {
    liveness: &'a Liveness,
    values: Vec<u32>,
    block: BlockId,
}

impl<'a> ColumnValues<'a> {
    /// `None` if some value is coarse.
    pub fn new(liveness: &'a Liveness) -> Option<Self> {
        let build = || Self { liveness, values: vec![0; 64 * liveness.width], block: BlockId::ENTRY };
        liveness.coarse_counts.is_empty().then(build)
    }

    pub fn block(&self) -> BlockId {
        self.block
    }

    /// The sweep has to stop at every block.
    pub fn advance(&mut self, block: BlockId) {
        self.block = block;
        let mut next = self.liveness.beginning.get(block.index()).copied().unwrap_or(NO_RANGE);
        while let Some(range) = self.liveness.ranges.get(next as usize) {
            if let Some(column) = range.column {
                self.values[usize::from(column)] = range.value;
            }
            next = range.sibling;
        }
    }

    /// Visits the values that are live at either end of the block, and not into this successor.
    #[inline]
    pub fn left_behind(&self, successor: BlockId, mut visit: impl FnMut(u32)) {
        let [own, next] = [self.block, successor].map(|block| &self.liveness.words[self.liveness.row(block)]);
        for ((own, next), values) in own.iter().zip(next).zip(self.values.as_chunks::<64>().0) {
            let mut columns = (own.live_in | own.live_out) & !next.live_in;
            while columns != 0 {
                visit(values[columns.trailing_zeros() as usize]);
                columns &= columns - 1;
            }
        }
    }
}

impl Liveness {
    /// The blocks are in reverse postorder.
    pub fn new(function: &Function, graph: &Graph, value_count: usize, exposures: &[Exposure]) -> Self {
        let mut liveness = Self { loops: loop_extents(graph), ..Self::default() };
        if !exposures.is_empty() {
            liveness.find_ranges(graph, value_count, exposures);
            liveness.extend_over_loops(graph);
            // What is live at a header says nothing about a path that enters the loop elsewhere.
            liveness.assign_columns(graph, if has_side_entry(graph, &liveness.loops) { 0 } else { MOST_COLUMNS });
            liveness.sweep_backward(function, graph, exposures);
            liveness.spread_over_loops();
        }
        liveness
    }

    #[inline]
    fn test(
        &self,
        block: BlockId,
        value: u32,
        set: impl Fn(&Word) -> u64,
        coarse: impl Fn(&LiveRange) -> bool,
    ) -> bool {
        let Some(range) = self.range_of.get(value as usize).and_then(|&index| self.ranges.get(index as usize)) else {
            return false;
        };
        range.first <= block
            && block <= range.last
            && match range.column {
                Some(column) => set(&self.words[self.word(block, column)]) >> (column % 64) & 1 != 0,
                None => coarse(range),
            }
    }

    /// Whether any block reads the value but the one that defines it.
    #[inline]
    pub fn leaves_its_block(&self, value: u32) -> bool {
        self.range_of.get(value as usize).is_some_and(|&index| index != NO_RANGE)
    }

    /// Not for the block's own phis.
    #[inline]
    pub fn is_live_in(&self, block: BlockId, value: u32) -> bool {
        self.test(block, value, |word| word.live_in, |range| range.first < block)
    }

    /// Apart from being read by a phi.
    #[inline]
    pub fn is_live_out(&self, block: BlockId, value: u32) -> bool {
        self.test(block, value, |word| word.live_out, |range| block < range.last || range.wraps)
    }

    /// Whether the value comes into the block from its first predecessor alone.
    #[inline]
    pub fn bypasses(&self, block: BlockId, value: u32) -> bool {
        self.test(block, value, |word| word.bypassing, |_| false)
    }

    /// How many values of each bank are live out.
    #[inline]
    pub fn count_out(&self, block: BlockId) -> PerBank<u32> {
        let coarse = self.coarse_counts.get(block.index()).copied().unwrap_or_default();
        let row = &self.words[self.row(block)];
        let mut start = 0;
        PerBank::from_fn(|bank| {
            let end = self.bank_ends[bank];
            let words = row[start..end].iter().filter(|word| word.live_out != 0);
            start = end;
            coarse[bank] as u32 + words.map(|word| word.live_out.count_ones()).sum::<u32>()
        })
    }

    #[inline]
    fn row(&self, block: BlockId) -> Range<usize> {
        block.index() * self.width..(block.index() + 1) * self.width
    }

    #[inline]
    fn word(&self, block: BlockId, column: u16) -> usize {
        block.index() * self.width + usize::from(column) / 64
    }

    fn find_ranges(&mut self, graph: &Graph, value_count: usize, exposures: &[Exposure]) {
        (self.range_of, self.beginning) = (vec![NO_RANGE; value_count], vec![NO_RANGE; graph.block_count()]);
        self.ranges.reserve(value_count.min(exposures.len()));
        for &Exposure { value, read_in, defined_in: first, bank } in exposures {
            let index = &mut self.range_of[value as usize];
            if let Some(range) = self.ranges.get_mut(*index as usize) {
                range.last = range.last.max(read_in);
            } else {
                *index = self.ranges.len() as u32;
                let last = read_in.max(first);
                let sibling = std::mem::replace(&mut self.beginning[first.index()], *index);
                self.ranges.push(LiveRange { value, first, last, wraps: false, bank, column: None, sibling });
            }
        }
    }

    /// A value lives to the end of the outermost loop that holds its last use and not its definition.
    fn extend_over_loops(&mut self, graph: &Graph) {
        if self.loops.is_empty() {
            return;
        }
        let mut headers = Vec::with_capacity(graph.block_count());
        let mut pending = self.loops.iter().peekable();
        let mut open = Vec::<Extent>::new();
        for block in graph.blocks() {
            while open.pop_if(|inner| inner.last < block).is_some() {}
            open.extend(pending.next_if(|extent| extent.first == block));
            headers.push(open.last().map_or(BlockId::ENTRY, |inner| inner.first));
        }
        let mut order: Vec<_> =
            self.ranges.iter_mut().filter(|range| headers[range.last.index()] > range.first).collect();
        order.sort_unstable_by_key(|range| range.last);
        let mut pending = self.loops.iter().peekable();
        let mut open = Vec::<Extent>::new();
        for range in order {
            while let Some(&extent) = pending.next_if(|extent| extent.first <= range.last) {
                open.truncate(open.partition_point(|outer| outer.last >= extent.first));
                open.push(extent);
            }
            open.truncate(open.partition_point(|outer| outer.last >= range.last));
            if let Some(extent) = open.get(open.partition_point(|outer| outer.first <= range.first)) {
                range.last = extent.last;
                range.wraps = true;
            }
        }
    }

    fn assign_columns(&mut self, graph: &Graph, most: u16) {
        // For each block, a list of the ranges that hold a column and end there.
        let (mut ending, mut links) = (vec![NO_RANGE; graph.block_count()], vec![NO_RANGE; self.ranges.len()]);
        let mut vacated = PerBank::<Vec<u16>>::default();
        let mut counts = PerBank::<u16>::default();
        for (block, &first) in self.beginning.iter().enumerate() {
            let mut index = first;
            while let Some(range) = self.ranges.get_mut(index as usize) {
                let bank = range.bank;
                if vacated[bank].is_empty() && counts[bank] < most {
                    vacated[bank].push(counts[bank]);
                    counts[bank] += 1;
                }
                range.column = vacated[bank].pop();
                if range.column.is_some() {
                    links[index as usize] = std::mem::replace(&mut ending[range.last.index()], index);
                } else {
                    self.coarse_counts.resize(graph.block_count() + 1, PerBank::default());
                    self.coarse_counts[block][bank] += 1;
                    self.coarse_counts[range.last.index() + usize::from(range.wraps)][bank] -= 1;
                }
                index = range.sibling;
            }
            index = ending[block];
            while let Some(range) = self.ranges.get(index as usize) {
                vacated[range.bank].extend(range.column);
                index = links[index as usize];
            }
        }
        let mut first_columns = PerBank::<u16>::default();
        for bank in Bank::ALL {
            first_columns[bank] = 64 * self.width as u16;
            self.width += usize::from(counts[bank].div_ceil(64));
            self.bank_ends[bank] = self.width;
        }
        for range in &mut self.ranges {
            range.column = range.column.map(|column| first_columns[range.bank] + column);
        }
        for index in 1..self.coarse_counts.len() {
            self.coarse_counts[index] =
                PerBank::from_fn(|bank| self.coarse_counts[index - 1][bank] + self.coarse_counts[index][bank]);
        }
    }

    /// Leaves out the back edges.
    fn sweep_backward(&mut self, function: &Function, graph: &Graph, exposures: &[Exposure]) {
        // Until its turn comes, a block has what it reads as live in, and what it defines as live out.
        let mut words = vec![Word::default(); graph.block_count() * self.width];
        for exposure in exposures {
            let range = &self.ranges[self.range_of[exposure.value as usize] as usize];
            if let Some(column) = range.column {
                words[self.word(exposure.read_in, column)].live_in |= 1 << (column % 64);
                words[self.word(range.first, column)].live_out |= 1 << (column % 64);
            }
        }
        // What the else side needs, and what the other successors do.
        let mut needs = vec![[0; 2]; self.width];
        for block in graph.blocks().rev() {
            let successors = graph.successors(block);
            let else_side = if successors.len() > 1 { else_side(function, graph, block) } else { None };
            for &successor in successors.iter().filter(|&&successor| successor > block) {
                let bypassed = if graph.predecessors(successor)[0] == block { 0 } else { u64::MAX };
                let first_apart = if else_side == Some(successor) { self.bank_ends[Bank::Scalar] } else { self.width };
                for (index, (needs, word)) in needs.iter_mut().zip(&words[self.row(successor)]).enumerate() {
                    needs[usize::from(index < first_apart)] |= word.live_in & !(word.bypassing & bypassed);
                }
            }
            for (needs, word) in needs.iter_mut().zip(&mut words[self.row(block)]) {
                let [for_else_side, for_others] = std::mem::take(needs);
                let read = word.live_in;
                let defined = word.live_out;
                let live_out = for_else_side | for_others;
                let bypassing = for_else_side & !(for_others | read | defined);
                *word = Word { live_in: read | live_out & !defined, live_out, bypassing };
            }
        }
        self.words = words;
    }

    fn spread_over_loops(&mut self) {
        let mut pending = self.loops.iter().peekable();
        let mut open = Vec::<Extent>::new();
        let blocks = self.loops.first().map_or(0..0, |first| first.first.index()..self.words.len() / self.width.max(1));
        for block in blocks.map(BlockId::new) {
            while open.pop_if(|inner| inner.last < block).is_some() {}
            let outer = open.last().copied();
            let own = pending.next_if(|extent| extent.first == block).copied();
            for extent in outer.into_iter().chain(own) {
                let header = self.row(extent.first);
                let row = self.row(block);
                let (earlier, words) = self.words[..row.end].split_at_mut(row.start);
                for (index, word) in words.iter_mut().enumerate() {
                    let carried = earlier.get(header.start + index).map_or(word.live_in, |header| header.live_in);
                    word.live_in |= carried;
                    word.live_out |= carried;
                    word.bypassing &= !carried;
                }
            }
            open.extend(own);
        }
    }
}

/// Whether an edge from before a loop leads to another of its blocks than the first.
fn has_side_entry(graph: &Graph, loops: &[Extent]) -> bool {
    let mut pending = loops.iter().peekable();
    let mut open = Vec::<Extent>::new();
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
