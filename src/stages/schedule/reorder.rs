//! Finds an order of a block in which few values are live at once.
//!
//! The source order is followed, with two changes. What would add to the live registers waits until something needs
//! it, and is then computed depth first. What frees at least as many registers as it fills goes as soon as it can.

use super::pressure::Meter;
use super::units::{Kind, Unit, conflicts};
use crate::cfg::BlockId;
use crate::forms::mir::alias::Footprint;
use crate::forms::mir::{Function, Operand};

/// How many stores a load may pass in either direction.
const STORES_PASSED: usize = 8;
/// How many SGPRs are worth a VGPR.
const VGPR_WEIGHT: u32 = 8;

/// One dword of a virtual register.
#[derive(Clone, Copy, Default)]
struct Dword {
    /// The rest holds only while this is the number of the current block's turn.
    turn: u32,
    /// Node 0, which counts as placed, if another block or a phi writes it.
    writer: u32,
    /// How many units still have to read it, and the exclusive or of their numbers.
    readers: u32,
    remaining: u32,
    last_reader: u32,
    outlives_block: bool,
    weight: u8,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Where its reads, predecessors and successors end in their lists. They begin where those of the node before end.
    reads: u32,
    predecessors: u32,
    successors: u32,
    /// How many predecessors are not placed.
    missing: u32,
    /// The weight of its results.
    fills: u32,
    /// While it waits: the longest chain of waiting nodes that ends in it, and the weight that those would free.
    depth: u32,
    frees: u32,
    is_placed: bool,
}

/// The block at hand.
#[derive(Clone, Copy)]
struct Scope<'a> {
    function: &'a Function,
    block: BlockId,
    meter: &'a Meter,
}

#[derive(Default)]
pub struct Reorderer {
    dwords: Vec<Dword>,
    turn: u32,
    /// Node n + 1 is unit n.
    nodes: Vec<Node>,
    reads: Vec<u32>,
    predecessors: Vec<u32>,
    successors: Vec<u32>,
    order: Vec<u32>,
    /// The node of the next barrier.
    horizon: u32,
    eager: Vec<u32>,
    /// The nodes that are being pulled.
    stack: Vec<u32>,
}

impl Reorderer {
    pub fn reorder(&mut self, function: &Function, block: BlockId, units: &[Unit], meter: &Meter) -> Vec<Unit> {
        self.dwords.resize(meter.dwords, Dword::default());
        self.turn += 1;
        let scope = Scope { function, block, meter };
        for &operand in meter.passed(block) {
            self.each_dword(scope, operand, |_, dword| dword.outlives_block = true);
        }
        self.link(scope, units);
        self.invert();
        self.order.clear();
        self.order.reserve(units.len());
        let mut start = 1;
        for stretch in units.split(|unit| unit.kind == Kind::Barrier) {
            self.horizon = start + stretch.len() as u32;
            for (node, unit) in (start..).zip(stretch) {
                if !self.nodes[node as usize].is_placed && (unit.kind >= Kind::Store || !self.should_wait(node)) {
                    self.pull(node);
                }
            }
            (start..=self.horizon.min(units.len() as u32)).for_each(|node| self.pull(node));
            start = self.horizon + 1;
        }
        self.order.iter().map(|&node| units[node as usize - 1]).collect()
    }

    #[inline(always)]
    fn each_dword(
        &mut self,
        Scope { block, meter, .. }: Scope,
        operand: Operand,
        mut visit: impl FnMut(u32, &mut Dword),
    ) {
        let Operand::Virtual { register, first, dwords } = operand else { return };
        let register = &meter.registers[register.index()];
        let base = register.first + u32::from(first);
        for number in base..base + u32::from(dwords) {
            let dword = &mut self.dwords[number as usize];
            if dword.turn != self.turn {
                let weight = if register.class.bank.is_per_lane() { VGPR_WEIGHT } else { 1 };
                let outlives_block = register.is_exposed && meter.liveness.is_live_out(block, number);
                *dword = Dword { turn: self.turn, outlives_block, weight: weight as u8, ..Dword::default() };
            }
            visit(number, dword);
        }
    }

    /// Lists what each node reads and what it has to follow.
    fn link(&mut self, scope: Scope, units: &[Unit]) {
        let Scope { function, block, .. } = scope;
        let instructions = &function.blocks[block.index()].instructions;
        let (mut nodes, mut reads, mut predecessors) =
            (std::mem::take(&mut self.nodes), std::mem::take(&mut self.reads), std::mem::take(&mut self.predecessors));
        nodes.clear();
        nodes.resize(units.len() + 1, Node::default());
        nodes[0].is_placed = true;
        reads.clear();
        predecessors.clear();
        reads.reserve(3 * units.len());
        predecessors.reserve(3 * units.len());
        let (mut memory, phis) = (MemoryOrder::default(), function.blocks[block.index()].phis().len());
        for (node, unit) in (1..).zip(units) {
            for instruction in instructions[unit.range()].iter().filter(|_| unit.first as usize >= phis) {
                for &operand in instruction.uses() {
                    self.each_dword(scope, operand, |number, dword| {
                        if dword.last_reader == node || dword.writer == node {
                            return;
                        }
                        if let writer @ 1.. = dword.writer {
                            predecessors.push(writer);
                            let is_first_need = dword.readers == 0 && !dword.outlives_block;
                            nodes[writer as usize].fills += if is_first_need { dword.weight.into() } else { 0 };
                        }
                        (dword.readers, dword.remaining, dword.last_reader) =
                            (dword.readers + 1, dword.remaining ^ node, node);
                        reads.push(number);
                    });
                }
                for &result in instruction.definitions() {
                    self.each_dword(scope, result, |_, dword| {
                        dword.writer = node;
                        nodes[node as usize].fills += if dword.outlives_block { dword.weight.into() } else { 0 };
                    });
                }
            }
            if unit.kind != Kind::Arithmetic {
                memory.link(node, unit, unit.footprint(function, block), &mut predecessors);
            }
            (nodes[node as usize].reads, nodes[node as usize].predecessors) =
                (reads.len() as u32, predecessors.len() as u32);
        }
        (self.nodes, self.reads, self.predecessors) = (nodes, reads, predecessors);
    }

    /// Makes the lists of successors.
    fn invert(&mut self) {
        self.predecessors.iter().for_each(|&predecessor| self.nodes[predecessor as usize].successors += 1);
        let mut total = 0;
        for node in &mut self.nodes {
            total += std::mem::replace(&mut node.successors, total);
        }
        self.successors.resize(total as usize, 0);
        for node in 1..self.nodes.len() as u32 {
            let predecessors = list(&self.nodes, node, |node| node.predecessors);
            self.nodes[node as usize].missing = predecessors.len() as u32;
            for &predecessor in &self.predecessors[predecessors] {
                let end = &mut self.nodes[predecessor as usize].successors;
                self.successors[*end as usize] = node;
                *end += 1;
            }
        }
    }

    /// Whether the node, with the waiting ones that it needs, would fill more than it frees.
    fn should_wait(&mut self, node: u32) -> bool {
        let (mut depth, mut frees, mut counted) = (0, 0, 0);
        for &number in &self.reads[list(&self.nodes, node, |node| node.reads)] {
            let dword = &self.dwords[number as usize];
            let is_last_read = dword.last_reader == node && !dword.outlives_block;
            match Some(dword.writer).filter(|&writer| !self.nodes[writer as usize].is_placed) {
                Some(writer) => {
                    depth = depth.max(self.nodes[writer as usize].depth);
                    if is_last_read && std::mem::replace(&mut counted, writer) != writer {
                        frees += self.nodes[writer as usize].frees;
                    }
                }
                None if is_last_read => frees += u32::from(dword.weight),
                None => {}
            }
        }
        let node = &mut self.nodes[node as usize];
        (node.depth, node.frees) = (depth + 1, frees);
        node.fills > frees
    }

    /// Places a node after all that it needs, the deepest first.
    #[inline]
    fn pull(&mut self, node: u32) {
        match self.nodes[node as usize] {
            Node { is_placed: true, .. } => {}
            Node { missing: 0, .. } => self.place(node),
            _ => self.pull_waiting(node),
        }
    }

    fn pull_waiting(&mut self, node: u32) {
        self.stack.push(node);
        while let Some(&top) = self.stack.last() {
            let (node, first) = (&self.nodes[top as usize], self.stack.len());
            if node.is_placed || node.missing == 0 {
                self.stack.pop();
                self.place(top);
                continue;
            }
            for &predecessor in &self.predecessors[list(&self.nodes, top, |node| node.predecessors)] {
                if !self.nodes[predecessor as usize].is_placed {
                    self.stack.push(predecessor);
                }
            }
            let key = |&node: &u32| u64::from(self.nodes[node as usize].depth) << 32 | u64::from(!node);
            self.stack[first..].sort_unstable_by_key(key);
        }
    }

    /// Places a node that is ready, and whatever then costs nothing.
    fn place(&mut self, node: u32) {
        let Self { nodes, dwords, reads, successors, order, eager, horizon, .. } = self;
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

/// A node's part of one of the lists.
#[inline(always)]
fn list(nodes: &[Node], node: u32, end: impl Fn(&Node) -> u32) -> std::ops::Range<usize> {
    end(&nodes[node as usize - 1]) as usize..end(&nodes[node as usize]) as usize
}

/// The accesses since the last barrier that later ones may have to follow.
#[derive(Default)]
struct MemoryOrder {
    stores: Vec<(u32, Option<Footprint>)>,
    /// The loads that no store follows yet, each with the number of stores before it.
    loads: Vec<(u32, Option<Footprint>, usize)>,
}

impl MemoryOrder {
    fn link(&mut self, node: u32, unit: &Unit, footprint: Option<Footprint>, predecessors: &mut Vec<u32>) {
        let count = self.stores.len();
        if unit.kind == Kind::Barrier {
            self.stores.clear();
            self.loads.clear();
        } else if !unit.is_load() {
            predecessors.extend(self.stores.last().map(|store| store.0));
            self.loads.retain(|(load, loaded, stores_before)| {
                let must_follow =
                    count - stores_before >= STORES_PASSED || conflicts(loaded.as_ref(), footprint.as_ref());
                predecessors.extend(must_follow.then_some(*load));
                !must_follow
            });
            self.stores.push((node, footprint));
        } else if !footprint.is_some_and(|footprint| footprint.is_invariant()) {
            let mut stores = self.stores.iter().rev().enumerate();
            let obstacle = stores
                .find(|(passed, store)| *passed >= STORES_PASSED || conflicts(footprint.as_ref(), store.1.as_ref()));
            predecessors.extend(obstacle.map(|(_, store)| store.0));
            self.loads.push((node, footprint, count));
        }
    }
}
