//! The order in which a wave runs the blocks of a reducible graph whose loops have preheaders.
//!
//! The blocks form a tree: the dominator tree, except that a block after a loop hangs from the loop's preheader. So a
//! header's subtree is its loop. With siblings in reverse postorder, an edge that leaves a subtree leads to a later
//! sibling of one of its ancestors, or back to a header. Each subtree is a *region*: it has one entry, and can be run
//! for some of the lanes while the others wait.
//!
//! A run of early exits nests as deep as it is long, and each level holds a mask and a phi for all that passes it.
//! [`Regions::flatten`] cuts such a run into pieces that follow one another.

use crate::cfg::{BlockId, Dominators, Graph, Loops};

/// How many guarded regions of one run may lie within one another.
const MAX_RUN_DEPTH: usize = 8;

/// An event of the walk over the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionVisit {
    Enter(BlockId),
    /// All of the block's region has been visited.
    Leave(BlockId),
}

#[derive(Debug)]
pub struct Regions {
    pub graph: Graph,
    pub loops: Loops,
    pub steps: Vec<RegionVisit>,
    /// For each block, where its two steps are.
    spans: Vec<(u32, u32)>,
}

impl Regions {
    /// The blocks must be numbered in reverse postorder.
    pub fn new(graph: Graph) -> Self {
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        let above = |block| dominators.immediate(block).unwrap_or(BlockId::ENTRY);
        let parent_of = |block| {
            let mut parent = above(block);
            while let Some(left) = loops.innermost(parent).filter(|&around| !loops.contains(around, block)) {
                parent = above(loops.header(left));
            }
            parent.index()
        };
        let parents: Vec<usize> = graph.blocks().map(parent_of).collect();
        let (steps, spans) = walk_of(&parents);
        Self { graph, loops, steps, spans }
    }

    /// Moves every few of a run of `guarded` regions up beside the run's first. Returns whether any moved.
    pub fn flatten(&mut self, guarded: &[BlockId]) -> bool {
        if guarded.len() <= MAX_RUN_DEPTH {
            return false;
        }
        let (mut parents, continues) = self.runs();
        let mut is_guarded = vec![false; parents.len()];
        guarded.iter().for_each(|block| is_guarded[block.index()] = true);
        // For each block, the parent of the first guarded region of its run, and how many such regions it lies in.
        let (mut runs, mut has_moved) = (vec![(0, 0); parents.len()], false);
        for block in 1..parents.len() {
            let (top, mut depth) = match runs[parents[block]] {
                (top, depth @ 1..) if continues[block] => (top, depth),
                _ => (parents[block], 0),
            };
            depth += usize::from(is_guarded[block]);
            if depth > MAX_RUN_DEPTH {
                (parents[block], depth, has_moved) = (top, 1, true);
            }
            runs[block] = (top, depth);
        }
        if has_moved {
            (self.steps, self.spans) = walk_of(&parents);
        }
        has_moved
    }

    /// The parent of each block, and whether the block continues its parent's run: its region is most of the parent's,
    /// leads to no other part of it, and would leave no loop by moving up.
    fn runs(&self) -> (Vec<usize>, Vec<bool>) {
        let count = self.spans.len();
        let (mut parents, mut continues) = (vec![0; count], vec![false; count]);
        let length = |block: BlockId| u64::from(self.spans[block.index()].1 - self.spans[block.index()].0);
        let mut open: Vec<BlockId> = Vec::new();
        for &step in &self.steps {
            let RegionVisit::Enter(block) = step else {
                open.pop();
                continue;
            };
            if let Some(&parent) = open.last() {
                parents[block.index()] = parent.index();
                continues[block.index()] =
                    3 * length(block) > 2 * length(parent) && self.loops.headed_by(parent).is_none();
            }
            open.push(block);
            for &target in self.graph.successors(block).iter().filter(|&&target| target > block) {
                // The outermost region that the edge leaves is a sibling of its target.
                if let Some(sibling) = open.get(open.partition_point(|&root| !self.escapes(root, target))) {
                    continues[sibling.index()] = false;
                }
            }
        }
        (parents, continues)
    }

    /// A number that grows along the walk.
    pub fn position(&self, block: BlockId) -> u32 {
        self.spans[block.index()].0
    }

    /// Whether an edge from within the region of `root` to `target` leaves the region, or leads back to its root.
    pub fn escapes(&self, root: BlockId, target: BlockId) -> bool {
        let (enter, leave) = self.spans[root.index()];
        !(enter + 1..leave).contains(&self.position(target))
    }

    /// The step that follows the region of `root`.
    pub fn after(&self, root: BlockId) -> Option<RegionVisit> {
        self.steps.get(self.spans[root.index()].1 as usize + 1).copied()
    }
}

/// The steps of the walk over a tree, and for each block where its two are.
fn walk_of(parents: &[usize]) -> (Vec<RegionVisit>, Vec<(u32, u32)>) {
    let mut lengths = vec![2; parents.len()];
    for block in (1..parents.len()).rev() {
        lengths[parents[block]] += lengths[block];
    }
    // The second of a span grows as the children take their places.
    let mut spans = vec![(0, 1); parents.len()];
    for block in 1..parents.len() {
        let first = spans[parents[block]].1;
        spans[parents[block]].1 += lengths[block];
        spans[block] = (first, first + 1);
    }
    let mut steps = vec![RegionVisit::Enter(BlockId::ENTRY); 2 * parents.len()];
    for (block, &(enter, leave)) in (0..).map(BlockId).zip(&spans) {
        (steps[enter as usize], steps[leave as usize]) = (RegionVisit::Enter(block), RegionVisit::Leave(block));
    }
    (steps, spans)
}
