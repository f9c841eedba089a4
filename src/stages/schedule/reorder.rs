//! Finds an order of a block in which few values are live at once.
//!
//! The source order is followed, with two changes. What would add to the live registers waits until something needs
//! it, and is then computed depth first. What frees at least as many registers as it fills goes as soon as it can.

use super::dependences::{Dependences, Dword, Node, list};
use super::units::{Kind, Unit};

struct Reorderer<'a> {
    graph: &'a mut Dependences,
    order: Vec<u32>,
    /// The node of the next barrier.
    horizon: u32,
    eager: Vec<u32>,
    /// The nodes that are being pulled.
    stack: Vec<u32>,
}

/// The order in which the units are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    AsGiven,
    /// By the longest chain that leads to each. Sums that share their terms, as in a product of matrices, then keep step.
    ByLevel,
}

pub fn reorder(graph: &mut Dependences, units: &[Unit], visit: Visit) -> Vec<Unit> {
    Reorderer { graph, order: Vec::with_capacity(units.len()), horizon: 0, eager: Vec::new(), stack: Vec::new() }
        .run(units, visit)
}

impl Reorderer<'_> {
    fn run(&mut self, units: &[Unit], visit: Visit) -> Vec<Unit> {
        let (mut start, mut nodes, mut levels, mut highest) = (1, Vec::new(), vec![0], 0);
        for node in (1..=units.len() as u32).filter(|_| visit == Visit::ByLevel) {
            let predecessors = &self.graph.predecessors[list(&self.graph.nodes, node, |node| node.predecessors)];
            let level = predecessors.iter().map(|&it| levels[it as usize] + 1).max().unwrap_or(0_u32);
            highest = level.max(highest);
            // A store would pull all the loads that it has to follow.
            levels.push(if units[node as usize - 1].kind >= Kind::Store { highest } else { level });
        }
        for stretch in units.split(|unit| unit.kind == Kind::Barrier) {
            self.horizon = start + stretch.len() as u32;
            nodes.clear();
            nodes.extend(start..self.horizon);
            if visit == Visit::ByLevel {
                nodes.sort_by_key(|&node| levels[node as usize]);
            }
            for &node in &nodes {
                if !self.graph.nodes[node as usize].is_placed
                    && (units[node as usize - 1].kind >= Kind::Store || !self.should_wait(node))
                {
                    self.pull(node);
                }
            }
            (start..=self.horizon.min(units.len() as u32)).for_each(|node| self.pull(node));
            start = self.horizon + 1;
        }
        self.order.iter().map(|&node| units[node as usize - 1]).collect()
    }

    /// Whether the node, with the waiting ones that it needs, would fill more than it frees.
    fn should_wait(&mut self, node: u32) -> bool {
        let (mut depth, mut frees, mut counted) = (0, 0, 0);
        for &number in &self.graph.reads[list(&self.graph.nodes, node, |node| node.reads)] {
            let dword = &self.graph.dwords[number as usize];
            let is_last_read = dword.last_reader == node && !dword.outlives_block;
            match Some(dword.writer).filter(|&writer| !self.graph.nodes[writer as usize].is_placed) {
                Some(writer) => {
                    depth = depth.max(self.graph.nodes[writer as usize].depth);
                    if is_last_read && std::mem::replace(&mut counted, writer) != writer {
                        frees += self.graph.nodes[writer as usize].frees;
                    }
                }
                None if is_last_read => frees += u32::from(dword.weight),
                None => {}
            }
        }
        let node = &mut self.graph.nodes[node as usize];
        (node.depth, node.frees) = (depth + 1, frees);
        node.fills > frees
    }

    /// Places a node after all that it needs, the deepest first.
    #[inline]
    fn pull(&mut self, node: u32) {
        match self.graph.nodes[node as usize] {
            Node { is_placed: true, .. } => {}
            Node { missing: 0, .. } => self.place(node),
            _ => self.pull_waiting(node),
        }
    }

    fn pull_waiting(&mut self, node: u32) {
        self.stack.push(node);
        while let Some(&top) = self.stack.last() {
            let (node, first) = (&self.graph.nodes[top as usize], self.stack.len());
            if node.is_placed || node.missing == 0 {
                self.stack.pop();
                self.place(top);
                continue;
            }
            for &predecessor in &self.graph.predecessors[list(&self.graph.nodes, top, |node| node.predecessors)] {
                if !self.graph.nodes[predecessor as usize].is_placed {
                    self.stack.push(predecessor);
                }
            }
            let key = |&node: &u32| u64::from(self.graph.nodes[node as usize].depth) << 32 | u64::from(!node);
            self.stack[first..].sort_unstable_by_key(key);
        }
    }

    /// Places a node that is ready, and whatever then costs nothing.
    fn place(&mut self, node: u32) {
        let Self { graph: Dependences { nodes, dwords, reads, successors, .. }, order, eager, horizon, .. } = self;
        let (nodes, dwords, reads) = (&mut nodes[..], &mut dwords[..], &reads[..]);
        let consider = |nodes: &[Node], dwords: &[Dword], eager: &mut Vec<u32>, node: u32| {
            let Node { missing: 0, is_placed: false, fills, .. } = nodes[node as usize] else { return };
            let read = reads[list(nodes, node, |node| node.reads)].iter().map(|&number| &dwords[number as usize]);
            let freed = read.filter(|it| it.readers == 1 && !it.outlives_block).map(|it| u32::from(it.weight));
            if node < *horizon && freed.sum::<u32>() >= fills {
                eager.push(node);
            }
        };
        eager.push(node);
        while let Some(node) = eager.pop() {
            if std::mem::replace(&mut nodes[node as usize].is_placed, true) {
                continue;
            }
            order.push(node);
            for &number in &reads[list(nodes, node, |node| node.reads)] {
                let dword = &mut dwords[number as usize];
                (dword.readers, dword.remaining) = (dword.readers - 1, dword.remaining ^ node);
                if let Dword { readers: 1, remaining, .. } = *dword {
                    consider(nodes, dwords, eager, remaining);
                }
            }
            for &successor in successors[list(nodes, node, |node| node.successors)].iter().rev() {
                nodes[successor as usize].missing -= 1;
                consider(nodes, dwords, eager, successor);
            }
        }
    }
}
