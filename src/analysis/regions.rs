//! The order in which a wave runs the blocks of a reducible graph whose loops have preheaders.
//!
//! The blocks form a tree: the dominator tree, except that a block after a loop hangs from the loop's preheader. So a
//! header's subtree is its loop. With siblings in reverse postorder, an edge that leaves a subtree leads to a later
//! sibling of one of its ancestors, or back to a header. Each subtree is a *region*: it has one entry, and can be run
//! for some of the lanes while the others wait.

use crate::cfg::{BlockId, Dominators, Graph, Loops};

/// An event of the walk over the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Enter(BlockId),
    /// All of the block's region has been visited.
    Leave(BlockId),
}

#[derive(Debug)]
pub struct Regions {
    pub graph: Graph,
    pub loops: Loops,
    pub steps: Vec<Step>,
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
        let mut steps = vec![Step::Enter(BlockId::ENTRY); 2 * parents.len()];
        for (block, &(enter, leave)) in graph.blocks().zip(&spans) {
            (steps[enter as usize], steps[leave as usize]) = (Step::Enter(block), Step::Leave(block));
        }
        Self { graph, loops, steps, spans }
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
    pub fn after(&self, root: BlockId) -> Option<Step> {
        self.steps.get(self.spans[root.index()].1 as usize + 1).copied()
    }
}
