//! What each unit of a block reads, and which others it has to follow.

use super::pressure::Meter;
use super::units::{Kind, Unit, conflicts};
use crate::cfg::BlockId;
use crate::forms::mir::alias::Footprint;
use crate::forms::mir::{Function, Operand};
use crate::ops::AddressSpace;

/// How many stores that may reach its kind of memory a load may pass, in either direction.
const STORES_PASSED: usize = 16;
/// How many SGPRs are worth a VGPR.
const VGPR_WEIGHT: u32 = 8;

/// One dword of a virtual register.
#[derive(Clone, Copy, Default)]
pub struct Dword {
    /// The rest holds only while this is the number of the current block's turn.
    pub turn: u32,
    /// Node 0, which counts as placed, if another block or a phi writes it.
    pub writer: u32,
    /// How many units still have to read it, and the exclusive or of their numbers.
    pub readers: u32,
    pub remaining: u32,
    pub last_reader: u32,
    pub outlives_block: bool,
    pub weight: u8,
    /// Its place in a pair of counts. AGPRs have none.
    pub bank: u8,
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// Where its reads, predecessors and successors end in their lists. They begin where those of the node before end.
    pub reads: u32,
    pub predecessors: u32,
    pub successors: u32,
    /// How many predecessors are not placed.
    pub missing: u32,
    /// The weight of its results.
    pub fills: u32,
    /// While it waits: the longest chain of waiting nodes that ends in it, and the weight that those would free.
    pub depth: u32,
    pub frees: u32,
    pub is_placed: bool,
}

/// The block at hand.
#[derive(Clone, Copy)]
struct Scope<'a> {
    function: &'a Function,
    block: BlockId,
    meter: &'a Meter,
}

#[derive(Default)]
pub struct Dependences {
    pub dwords: Vec<Dword>,
    turn: u32,
    /// Node n + 1 is unit n.
    pub nodes: Vec<Node>,
    pub reads: Vec<u32>,
    pub predecessors: Vec<u32>,
    pub successors: Vec<u32>,
    /// For LDS, and for all other memory.
    memory: [MemoryOrder; 2],
}

impl Dependences {
    pub fn find(&mut self, function: &Function, block: BlockId, units: &[Unit], meter: &Meter) {
        self.dwords.resize(meter.dwords, Dword::default());
        self.turn += 1;
        let scope = Scope { function, block, meter };
        for &operand in meter.passed(block) {
            self.each_dword(scope, operand, |_, dword| dword.outlives_block = true);
        }
        self.link(scope, units);
        self.invert();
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
                *dword = Dword {
                    turn: self.turn,
                    outlives_block,
                    weight: weight as u8,
                    bank: register.class.bank as u8,
                    ..Dword::default()
                };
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
        let phis = function.blocks[block.index()].phis().len();
        self.memory.iter_mut().for_each(MemoryOrder::clear);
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
            if unit.kind == Kind::Barrier {
                self.memory.iter_mut().for_each(MemoryOrder::clear);
            } else if unit.kind != Kind::Arithmetic {
                let footprint = unit.footprint(function, block);
                let kinds = match footprint.map(|it| it.access.space) {
                    Some(AddressSpace::Local) => 0..1,
                    Some(AddressSpace::Flat) | None => 0..2,
                    Some(_) => 1..2,
                };
                self.memory[kinds].iter_mut().for_each(|memory| memory.link(node, unit, footprint, &mut predecessors));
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
}

/// A node's part of one of the lists.
#[inline(always)]
pub fn list(nodes: &[Node], node: u32, end: impl Fn(&Node) -> u32) -> std::ops::Range<usize> {
    end(&nodes[node as usize - 1]) as usize..end(&nodes[node as usize]) as usize
}

/// The accesses to one kind of memory since the last barrier, which later ones may have to follow.
#[derive(Default)]
struct MemoryOrder {
    stores: Vec<(u32, Option<Footprint>)>,
    /// The loads that no store follows yet, each with the number of stores before it.
    loads: Vec<(u32, Option<Footprint>, usize)>,
}

impl MemoryOrder {
    fn clear(&mut self) {
        self.stores.clear();
        self.loads.clear();
    }

    fn link(&mut self, node: u32, unit: &Unit, footprint: Option<Footprint>, predecessors: &mut Vec<u32>) {
        let count = self.stores.len();
        if !unit.is_load() {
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
