//! Dominator trees by Semi-NCA, numbered in preorder so that a dominance test is two comparisons.
//!
//! The immediate dominator of a block is the nearest common ancestor of its parent in the depth-first tree and its
//! semidominator. Each tree node has a skew-binary jump pointer, which bounds the climb to an ancestor by a logarithm.

use smallvec::smallvec;

use super::{BlockId, Graph, NONE, Table};

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: u32,
    /// An ancestor: the parent, or one further up.
    jump: u32,
    /// The subtree is `preorder[first..end]`. It is empty for a block that the entry does not reach.
    first: u32,
    end: u32,
}

#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Table<Node>,
    preorder: Table<BlockId>,
}

/// A block during the computation. The links are depth-first numbers.
#[derive(Clone, Copy)]
struct Vertex {
    block: BlockId,
    /// The depth-first parent, then the immediate dominator.
    parent: u32,
    /// The compressed link towards the root, and the least semidominator on the part of the path that it skips.
    ancestor: u32,
    least: u32,
    semidominator: u32,
    jump: u32,
    depth: u32,
    size: u32,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        if graph.block_count() == 1 {
            let entry = Node { parent: NONE, jump: 0, first: 0, end: 1 };
            return Self { nodes: smallvec![entry], preorder: smallvec![BlockId::ENTRY] };
        }
        let (mut vertices, numbers) = depth_first(graph);
        find_semidominators(graph, &mut vertices, &numbers);
        find_immediate_dominators(&mut vertices);
        Self::number(graph.block_count(), &mut vertices)
    }

    fn number(block_count: usize, vertices: &mut [Vertex]) -> Self {
        for number in (1..vertices.len()).rev() {
            vertices[vertices[number].parent as usize].size += vertices[number].size;
        }
        let mut tree = Self {
            nodes: smallvec![Node { parent: NONE, jump: NONE, first: NONE, end: 0 }; block_count],
            preorder: smallvec![BlockId::ENTRY; vertices.len()],
        };
        let (nodes, preorder) = (&mut tree.nodes[..], &mut tree.preorder[..]);
        nodes[0] = Node { parent: NONE, jump: 0, first: 0, end: 1 };
        // A node's `end` grows as its children take their places.
        for vertex in &vertices[1..] {
            let parent = vertices[vertex.parent as usize].block;
            let first = nodes[parent.index()].end;
            nodes[parent.index()].end += vertex.size;
            let jump = vertices[vertex.jump as usize].block.0;
            nodes[vertex.block.index()] = Node { parent: parent.0, jump, first, end: first + 1 };
            preorder[first as usize] = vertex.block;
        }
        tree
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block.index()].first != NONE
    }

    /// None for the entry and for unreachable blocks.
    #[inline]
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        let parent = self.nodes[block.index()].parent;
        (parent != NONE).then_some(BlockId(parent))
    }

    /// A block dominates itself. False if either block is unreachable.
    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let node = self.nodes[dominator.index()];
        (node.first..node.end).contains(&self.nodes[block.index()].first)
    }

    /// Goes up the tree from `block` for as long as the next block passes a test. The test must fail for the entry,
    /// and for the dominators of any block that it fails for.
    pub fn climb(&self, mut block: BlockId, passes: impl Fn(BlockId) -> bool) -> BlockId {
        while let Some(parent) = self.immediate(block).filter(|&parent| passes(parent)) {
            let jump = BlockId(self.nodes[block.index()].jump);
            block = if passes(jump) { jump } else { parent };
        }
        block
    }

    /// The last block that dominates both of two reachable blocks.
    pub fn common(&self, first: BlockId, second: BlockId) -> BlockId {
        if self.dominates(first, second) {
            return first;
        }
        let below = self.climb(first, |above| !self.dominates(above, second));
        self.immediate(below).unwrap_or(BlockId::ENTRY)
    }

    /// The reachable blocks, each followed by those that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }
}

/// The reachable blocks in depth-first order, and each block's number in that order.
fn depth_first(graph: &Graph) -> (Table<Vertex>, Table<u32>) {
    let vertex = |block, parent, own| Vertex {
        block,
        parent,
        ancestor: parent,
        least: own,
        semidominator: own,
        jump: 0,
        depth: 0,
        size: 1,
    };
    let mut all: Table<Vertex> = smallvec![vertex(BlockId::ENTRY, 0, 0); graph.block_count()];
    let mut all_numbers: Table<u32> = smallvec![NONE; graph.block_count()];
    let (vertices, numbers) = (&mut all[..], &mut all_numbers[..]);
    numbers[0] = 0;
    // The parents are the stack. Until the walk is over, a vertex's `jump` counts the successors that have been tried.
    let (mut current, mut count) = (0, 1);
    loop {
        let Vertex { block, parent, jump: tried, .. } = vertices[current];
        let rest = &graph.successors(block)[tried as usize..];
        if let Some(index) = rest.iter().position(|next| numbers[next.index()] == NONE) {
            vertices[current].jump += index as u32 + 1;
            (numbers[rest[index].index()], vertices[count]) =
                (count as u32, vertex(rest[index], current as u32, count as u32));
            (current, count) = (count, count + 1);
        } else {
            vertices[current].jump = 0;
            if current == 0 {
                break;
            }
            current = parent as usize;
        }
    }
    all.truncate(count);
    (all, all_numbers)
}

fn find_semidominators(graph: &Graph, vertices: &mut [Vertex], numbers: &[u32]) {
    let mut path: Table<usize> = Table::new();
    for number in (1..vertices.len()).rev() {
        let mut semidominator = vertices[number].parent;
        for predecessor in graph.predecessors(vertices[number].block) {
            let start = numbers[predecessor.index()];
            if start == NONE {
                continue;
            }
            let mut top = start as usize;
            while vertices[top].ancestor as usize > number {
                path.push(top);
                top = vertices[top].ancestor as usize;
            }
            while let Some(below) = path.pop() {
                vertices[below].least = vertices[below].least.min(vertices[top].least);
                vertices[below].ancestor = vertices[top].ancestor;
                top = below;
            }
            semidominator = semidominator.min(vertices[top].least);
        }
        vertices[number].semidominator = semidominator;
        vertices[number].least = semidominator;
    }
}

fn find_immediate_dominators(vertices: &mut [Vertex]) {
    for number in 1..vertices.len() {
        let Vertex { mut parent, semidominator, .. } = vertices[number];
        while parent > semidominator {
            let above = vertices[parent as usize];
            parent = if above.jump > semidominator { above.jump } else { above.parent };
        }
        let above = vertices[parent as usize];
        let middle = vertices[above.jump as usize];
        let equal_leaps = above.depth - middle.depth == middle.depth - vertices[middle.jump as usize].depth;
        let vertex = &mut vertices[number];
        (vertex.parent, vertex.depth) = (parent, above.depth + 1);
        vertex.jump = if equal_leaps { middle.jump } else { parent };
    }
}
