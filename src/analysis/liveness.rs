//! Which values of an SSA function are live where blocks begin.
//!
//! Each value is followed backward from its uses to its definition, and listed at the blocks on the way. That is
//! quadratic where thousands of values each cross thousands of blocks, so the lists have a budget. The values that
//! reach furthest are then *coarse*: live in every block from their definition to their last use, in layout order.
//!
//! No lane runs both sides of a divergent branch. So a per-lane value that only the else side needs *bypasses* the
//! then side: it is live where the else side is entered, and not in the blocks before.

use smallvec::SmallVec;

use crate::cfg::{BlockId, Graph};
use crate::mir::Function;
use crate::target::Opcode;

/// The list entries that each instruction pays for, and those that any function may have.
const ENTRIES_PER_INSTRUCTION: usize = 32;
const FREE_ENTRIES: usize = 4096;
const NOBODY: u32 = u32::MAX;

/// A value that a block reads and another defines. A phi reads at the end of the predecessor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exposure {
    /// Any dense numbering will do.
    pub value: u32,
    pub read_in: BlockId,
    pub defined_in: BlockId,
    pub per_lane: bool,
}

/// The stretch of the layout outside which a value is dead.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub value: u32,
    pub first: BlockId,
    pub last: BlockId,
    /// The value outlives the last block, which ends a loop.
    pub wraps: bool,
    /// The value is in no list, and counts as live throughout.
    pub coarse: bool,
}

impl Span {
    fn blocks(&self) -> usize {
        self.last.index() - self.first.index()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LiveIn {
    pub value: u32,
    /// The value arrives from the first predecessor alone.
    pub bypasses: bool,
}

/// The blocks from a loop's header to its last latch. Two extents are apart, or one holds the other.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub first: BlockId,
    pub last: BlockId,
}

#[derive(Debug, Default)]
pub struct Liveness {
    starts: Vec<u32>,
    lists: Vec<LiveIn>,
    /// One for each value that leaves its block.
    pub spans: Vec<Span>,
    /// In order of their first blocks.
    pub loops: Vec<Extent>,
}

impl Liveness {
    /// The blocks are in reverse postorder.
    pub fn new(function: &Function, graph: &Graph, mut exposures: Vec<Exposure>) -> Self {
        let loops = loop_extents(graph);
        if exposures.is_empty() {
            return Self { loops, ..Self::default() };
        }
        exposures.sort_unstable_by_key(|exposure| u64::from(exposure.value) << 32 | u64::from(exposure.read_in.0));
        let groups = || exposures.chunk_by(|first, second| first.value == second.value);
        let mut spans = spans(groups(), &loops);
        let instructions: usize = function.blocks.iter().map(|block| block.instructions.len()).sum();
        coarsen(&mut spans, FREE_ENTRIES + ENTRIES_PER_INSTRUCTION * instructions);

        let mut walk = Walk::new(function, graph);
        for (group, _) in groups().zip(&spans).filter(|(_, span)| !span.coarse) {
            walk.follow(group);
        }
        let mut starts = vec![0; graph.block_count() + 1];
        for (block, _) in &walk.found {
            starts[block.index()] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut lists = vec![LiveIn::default(); walk.found.len()];
        for &(block, live) in walk.found.iter().rev() {
            starts[block.index()] -= 1;
            lists[starts[block.index()] as usize] = live;
        }
        Self { starts, lists, spans, loops }
    }

    /// Without the block's own phis, and without coarse values.
    pub fn live_in(&self, block: BlockId) -> &[LiveIn] {
        match self.starts.get(block.index()..) {
            Some(&[start, end, ..]) => &self.lists[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Without what phis read and without coarse values. A value comes once for each successor that needs it.
    pub fn live_out<'a>(&'a self, graph: &'a Graph, block: BlockId) -> impl Iterator<Item = u32> + 'a {
        graph.successors(block).iter().flat_map(move |&successor| {
            let is_first = graph.predecessors(successor)[0] == block;
            self.live_in(successor).iter().filter(move |live| is_first || !live.bypasses).map(|live| live.value)
        })
    }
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

/// A value lives to the end of the outermost loop that holds its last use and not its definition.
fn spans<'a>(groups: impl Iterator<Item = &'a [Exposure]>, loops: &[Extent]) -> Vec<Span> {
    let last_exposures = groups.map(|group| group[group.len() - 1]);
    let mut spans: Vec<Span> = last_exposures
        .map(|it| Span {
            value: it.value,
            first: it.defined_in,
            last: it.read_in.max(it.defined_in),
            wraps: false,
            coarse: false,
        })
        .collect();
    if loops.is_empty() {
        return spans;
    }
    let mut order: Vec<&mut Span> = spans.iter_mut().collect();
    order.sort_unstable_by_key(|span| span.last);
    let (mut pending, mut open) = (loops.iter().peekable(), Vec::<Extent>::new());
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
    spans
}

fn coarsen(spans: &mut [Span], budget: usize) {
    let mut longest = spans.iter().map(Span::blocks).max().unwrap_or(0);
    while spans.iter().map(Span::blocks).filter(|&blocks| blocks <= longest).sum::<usize>() > budget {
        longest /= 2;
    }
    for span in spans {
        span.coarse = span.blocks() > longest;
    }
}

/// What the walk knows about a block.
#[derive(Clone, Copy)]
struct Visit {
    else_side: Option<BlockId>,
    /// The last value that was found live here, and its place in [`Walk::found`].
    value: u32,
    entry: u32,
}

struct Walk<'a> {
    graph: &'a Graph,
    visits: Vec<Visit>,
    stack: Vec<(BlockId, bool)>,
    found: Vec<(BlockId, LiveIn)>,
}

impl<'a> Walk<'a> {
    fn new(function: &Function, graph: &'a Graph) -> Self {
        let visit = |block| Visit { else_side: else_side(function, graph, block), value: NOBODY, entry: 0 };
        Self { graph, visits: graph.blocks().map(visit).collect(), stack: Vec::new(), found: Vec::new() }
    }

    fn follow(&mut self, exposures: &[Exposure]) {
        let Exposure { value, defined_in, per_lane, .. } = exposures[0];
        self.stack.extend(exposures.iter().map(|exposure| (exposure.read_in, false)));
        while let Some((block, bypasses)) = self.stack.pop() {
            let visit = &mut self.visits[block.index()];
            if visit.value != value {
                (visit.value, visit.entry) = (value, self.found.len() as u32);
                self.found.push((block, LiveIn { value, bypasses }));
            } else if !bypasses && self.found[visit.entry as usize].1.bypasses {
                self.found[visit.entry as usize].1.bypasses = false;
            } else {
                continue;
            }
            let predecessors = self.graph.predecessors(block);
            for &predecessor in if bypasses { &predecessors[..1] } else { predecessors } {
                if predecessor != defined_in {
                    let from_else_side = self.visits[predecessor.index()].else_side == Some(block);
                    self.stack.push((predecessor, per_lane && from_else_side));
                }
            }
        }
    }
}
