//! Orders a block so that the wave seldom waits.
//!
//! The block comes in an order that needs few registers, and a clock runs as its units are placed. The next unit of
//! that order can always go. A later one may go before it if the registers that it adds fit beside all the units that
//! it passes. First come the loads, with what their addresses need, and then whatever would not have to wait.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::dependences::{Dependences, Dword, list};
use super::units::{Kind, Unit};
use crate::forms::mir::{Function, Instruction};
use crate::target::{Cost, Format, Opcode, Timing};

/// How many units one may pass: for a load from vector memory, for any other load, and for the rest.
const REACH: [u32; 3] = [4096, 96, 200];
/// How many units of each list are looked at for one place.
const CHOICES: usize = 24;
/// For how many loads after the next one the addresses may be computed.
const ADDRESSES_AHEAD: u32 = 12;
/// A unit that has to wait longer than this is set aside.
const SOON: u32 = 12;
/// What the result of a matrix product takes beyond its passes.
const PRODUCT_DRAIN: u16 = 12;
/// How many opcodes have their costs remembered.
const COSTS: usize = 64;

/// The place of a load in the given order, above its row of [`REACH`]. The least goes first.
type Urgency = u32;
const RANK_SHIFT: u32 = 28;
const RANK_MASK: Urgency = 3 << RANK_SHIFT;
const NO_LOAD: Urgency = 2 << RANK_SHIFT;

#[derive(Clone, Copy)]
struct Slot {
    cost: Cost,
    /// That of the first load which needs it.
    urgency: Urgency,
    /// The cycles from its start to the end of the block.
    height: u32,
    /// When its sources are there, and once it is placed, when its results are.
    time: u32,
    /// By bank, the registers that it fills, and how many more are live after it than before.
    results: [i16; 2],
    added: [i16; 2],
    /// How many loads from vector memory come before it.
    earlier_loads: u32,
}

/// A node that can go, with all that ranking it needs.
#[derive(Clone, Copy)]
struct Candidate {
    urgency: Urgency,
    node: u32,
    time: u32,
    /// Decides between those that can start at once; the least goes first.
    precedence: u32,
    unit: u8,
}

impl Candidate {
    fn key(&self) -> (Urgency, u32) {
        (self.urgency, self.node)
    }
}

/// What kept a block from being faster, and how many units moved.
#[derive(Clone, Copy, Default)]
pub struct Report {
    pub cycles: u32,
    pub moved: usize,
    /// The first instruction of a load that the budget has held back.
    pub held_back: Option<u32>,
}

#[derive(Default)]
pub struct Scheduler {
    slots: Vec<Slot>,
    /// By bank, the registers that are live at each unit that is not placed.
    pressure: [Vec<i16>; 2],
    /// No less than the highest of those.
    ceiling: [i16; 2],
    budget: [i16; 2],
    /// Of the opcodes that were asked for last.
    costs: Vec<Option<(Opcode, Cost)>>,
    /// The nodes that can go, the most urgent last: those that loads need, and the others.
    ready: [Vec<Candidate>; 2],
    waiting: BinaryHeap<Reverse<(u32, u32)>>,
    /// Those that have waited and are still out of reach. In the lists, each would move all the others.
    distant: BinaryHeap<Reverse<u32>>,
    now: u32,
    /// When each side unit is free. The last place stands for none.
    side_units: [u32; 3],
    /// The first node that is not placed, and the next barrier.
    head: u32,
    horizon: u32,
    /// The first load from vector memory that is not placed.
    next_load: u32,
    loads_placed: u32,
    report: Report,
}

fn slot(
    function: &Function,
    costs: &mut [Option<(Opcode, Cost)>],
    unit: &Unit,
    code: &[Instruction],
    node: u32,
) -> Slot {
    let mut slot = Slot {
        cost: Cost { issue: 0, latency: 0, unit: None },
        urgency: NO_LOAD,
        height: 0,
        time: 0,
        results: [0; 2],
        added: [0; 2],
        earlier_loads: 0,
    };
    for instruction in code {
        for register in instruction.definitions().iter().filter_map(|result| result.virtual_register()) {
            let class = function.registers[register.index()].class;
            slot.results
                .get_mut(class.bank as usize)
                .into_iter()
                .for_each(|count| *count = count.saturating_add(class.dwords.into()));
        }
        let format = instruction.info().format;
        if format != Format::Pseudo {
            let cost = match &mut costs[instruction.opcode as usize % COSTS] {
                Some((known, cost)) if *known == instruction.opcode => *cost,
                place => place.insert((instruction.opcode, function.target.cost(instruction.opcode))).1,
            };
            let latency = cost.latency + if format == Format::Mfma { PRODUCT_DRAIN } else { 0 };
            slot.cost = Cost {
                issue: slot.cost.issue.saturating_add(cost.issue),
                latency: slot.cost.issue.saturating_add(latency),
                ..cost
            };
        }
    }
    if unit.is_load() {
        slot.urgency = u32::from(slot.cost.latency < Timing::VECTOR_MEMORY) << RANK_SHIFT | node;
    }
    slot
}

impl Scheduler {
    /// `budget` has the registers of each bank that may be live. Appends the units in their new order.
    pub fn run(
        &mut self,
        function: &Function,
        code: &[Instruction],
        graph: &mut Dependences,
        units: &[Unit],
        budget: [u32; 2],
        order: &mut Vec<Unit>,
    ) -> Report {
        self.budget = budget.map(|count| count as i16);
        self.slots.clear();
        self.costs.resize(COSTS, None);
        self.slots.push(slot(function, &mut self.costs, &Unit { kind: Kind::Arithmetic, ..units[0] }, &[], 0));
        let mut loads = 0;
        self.slots.extend(units.iter().zip(1..).map(|(unit, node)| {
            let slot = slot(function, &mut self.costs, unit, &code[unit.range()], node);
            let earlier_loads = loads;
            loads += u32::from(slot.urgency == node);
            Slot { earlier_loads, added: slot.results, ..slot }
        }));
        graph.reads.iter().for_each(|&dword| note_last_reader(&mut self.slots, &graph.dwords[dword as usize]));
        self.loads_placed = 0;
        for (bank, pressure) in self.pressure.iter_mut().enumerate() {
            pressure.clear();
            pressure.push(0);
            pressure.extend(units.iter().map(|unit| unit.peak[bank].min(i16::MAX as u16 / 2) as i16));
            self.ceiling[bank] = highest(pressure);
        }
        (self.now, self.side_units, self.head, self.next_load) = (0, [0; 3], 1, 1);
        for stretch in units.split(|unit| unit.kind == Kind::Barrier) {
            self.horizon = self.head + stretch.len() as u32;
            self.survey(graph);
            while self.head < self.horizon {
                let node = self.choose(graph, units);
                self.place(graph, node);
                order.push(units[node as usize - 1]);
            }
            if let Some(&barrier) = units.get(self.horizon as usize - 1) {
                self.slots[self.horizon as usize].time = self.sources_time(graph, self.horizon);
                self.place(graph, self.horizon);
                order.push(barrier);
            }
        }
        Report { cycles: self.now, ..std::mem::take(&mut self.report) }
    }

    /// Begins the stretch up to the horizon.
    fn survey(&mut self, graph: &Dependences) {
        self.ready.iter_mut().for_each(Vec::clear);
        self.waiting.clear();
        self.distant.clear();

        for node in (self.head..self.horizon).rev() {
            let slot = &mut self.slots[node as usize];
            slot.height += u32::from(slot.cost.latency);
            let Slot { urgency, height, .. } = *slot;
            for &earlier in &graph.predecessors[list(&graph.nodes, node, |it| it.predecessors)] {
                let earlier = &mut self.slots[earlier as usize];
                (earlier.urgency, earlier.height) = (earlier.urgency.min(urgency), earlier.height.max(height));
            }
            if graph.nodes[node as usize].missing == 0 {
                self.release(graph, node);
            }
        }
    }

    fn sources_time(&self, graph: &Dependences, node: u32) -> u32 {
        let reads = graph.reads[list(&graph.nodes, node, |it| it.reads)].iter();
        reads.map(|&dword| self.slots[graph.dwords[dword as usize].writer as usize].time).max().unwrap_or(0)
    }

    fn release(&mut self, graph: &Dependences, node: u32) {
        let time = self.sources_time(graph, node);
        self.slots[node as usize].time = time;
        if time > self.now + SOON { self.waiting.push(Reverse((time, node))) } else { self.offer(node) }
    }

    fn offer(&mut self, node: u32) {
        let Slot { urgency, time, height, cost, .. } = self.slots[node as usize];
        let precedence = if urgency == NO_LOAD { !height } else { u32::from(urgency & !RANK_MASK != node) };
        let candidate =
            Candidate { urgency, node, time, precedence, unit: cost.unit.map_or(2, |(unit, _)| unit as u8) };
        let list = &mut self.ready[usize::from(urgency == NO_LOAD)];
        list.insert(list.partition_point(|other| other.key() > candidate.key()), candidate);
    }

    fn start(&self, node: u32) -> u32 {
        let slot = &self.slots[node as usize];
        slot.time.max(self.now).max(slot.cost.unit.map_or(0, |(unit, _)| self.side_units[unit as usize]))
    }

    /// How many VGPRs may be live if the node goes early.
    fn vgprs_for(&self, node: u32) -> i16 {
        let (Slot { urgency, results, .. }, all) = (self.slots[node as usize], self.budget[1]);
        match urgency >> RANK_SHIFT {
            // A load leaves room for those that are needed sooner.
            0 if urgency == node && node != self.next_load => all * 5 / 8,
            0 if self.slots[urgency as usize].earlier_loads > self.loads_placed + ADDRESSES_AHEAD => 0,
            0 | 1 => all,
            // To make room for a tuple the allocator moves other values, and has to wait for those that are being loaded.
            _ if results[1] > 1 => all * 3 / 4,
            _ => all,
        }
    }

    /// The bank in which the node does not fit. Nothing may be added to one that is `full`.
    #[inline]
    fn shortage(&self, node: u32, full: [bool; 2]) -> Option<usize> {
        let added = if node == self.head { return None } else { self.slots[node as usize].added };
        let is_short = |bank: usize| {
            let room = (if bank == 0 { self.budget[0] } else { self.vgprs_for(node) }).saturating_sub(added[bank]);
            self.ceiling[bank] > room && highest(&self.pressure[bank][self.head as usize..node as usize]) > room
        };
        (0..2).find(|&bank| added[bank] > 0 && (full[bank] || is_short(bank)))
    }

    fn choose(&mut self, graph: &Dependences, units: &[Unit]) -> u32 {
        let is_past = |node: u32| graph.nodes[node as usize].is_placed || self.slots[node as usize].urgency != node;
        self.next_load = (self.next_load..self.horizon).find(|&node| !is_past(node)).unwrap_or(self.horizon);
        loop {
            while let Some(&Reverse((_, node))) = self.waiting.peek().filter(|first| first.0.0 <= self.now + SOON) {
                self.waiting.pop();
                if self.slots[node as usize].urgency == NO_LOAD && node > self.head + REACH[2] {
                    self.distant.push(Reverse(node));
                } else if !graph.nodes[node as usize].is_placed {
                    self.offer(node);
                }
            }
            while let Some(&Reverse(node)) = self.distant.peek().filter(|first| first.0 <= self.head + REACH[2]) {
                self.distant.pop();
                self.offer(node);
            }
            if let Some(node) = self.best(units) {
                return node;
            }
            match self.waiting.peek() {
                Some(&Reverse((time, _))) if time < self.slots[self.head as usize].time => self.now = time - SOON,
                _ => return self.head,
            }
        }
    }

    fn best(&mut self, units: &[Unit]) -> Option<u32> {
        let free = self.side_units.map(|time| time.max(self.now));
        let rank_of =
            |it: &Candidate| u64::from(it.time.max(free[usize::from(it.unit.min(2))])) << 32 | u64::from(it.precedence);
        let [for_loads, others] = self.ready.each_ref().map(|list| &list[list.len().saturating_sub(CHOICES)..]);
        let (mut least, mut best, mut full, mut held_back) = (u64::MAX, None, [false; 2], None);
        for candidate @ &Candidate { urgency, node, .. } in for_loads.iter().rev() {
            let rank = rank_of(candidate);
            if rank < least && node - self.head <= REACH[(urgency >> RANK_SHIFT) as usize] {
                match self.shortage(node, full) {
                    Some(bank) => (full[bank], held_back) = (true, held_back.or(Some(urgency))),
                    None if rank == u64::from(self.now) << 32 => return Some(node),
                    None => (least, best) = (rank, Some(node)),
                }
            }
        }
        if least >> 32 != u64::from(self.now) {
            let mut near = others[others.partition_point(|it| it.node > self.head + REACH[2])..].iter().rev();
            // Once one can start at once, only precedence can beat it.
            let mut bar = u64::MAX;
            while let Some(candidate) = near.find(|it| u64::from(it.precedence) < bar) {
                if rank_of(candidate) < least && self.shortage(candidate.node, full).is_none() {
                    (least, best) = (rank_of(candidate), Some(candidate.node));
                    bar = if least >> 32 == u64::from(self.now) { candidate.precedence.into() } else { bar };
                }
            }
        }
        if let Some(load) = held_back.filter(|&load| load >> RANK_SHIFT == 0) {
            self.report.held_back.get_or_insert(units[load as usize - 1].first);
        }
        // The next in order fits, even where the lists are too long to find it.
        best.map(|node| if least >> 32 > u64::from(self.start(self.head)) { self.head } else { node })
    }

    fn place(&mut self, graph: &mut Dependences, node: u32) {
        let (start, Slot { cost, urgency, added, .. }) = (self.start(node), self.slots[node as usize]);
        let offered = &mut self.ready[usize::from(urgency == NO_LOAD)];
        if let Some(position) = position_of(offered, (urgency, node)) {
            offered.remove(position);
        }
        if node != self.head {
            self.report.moved += 1;
            for (bank, added) in added.into_iter().enumerate().filter(|&(_, added)| added != 0) {
                let passed = &mut self.pressure[bank][self.head as usize..node as usize];
                self.ceiling[bank] = passed.iter_mut().fold(self.ceiling[bank], |ceiling, count| {
                    *count = count.saturating_add(added);
                    ceiling.max(*count)
                });
            }
            self.pressure.iter_mut().for_each(|pressure| pressure[node as usize] = 0);
        }
        // What takes no time does not wait, but its readers do.
        self.now = if cost.issue == 0 { self.now } else { start + u32::from(cost.issue) };
        self.slots[node as usize].time = start + u32::from(cost.latency);

        if let Some((unit, busy)) = cost.unit {
            self.side_units[unit as usize] = start + u32::from(busy);
        }
        graph.nodes[node as usize].is_placed = true;
        self.loads_placed += u32::from(urgency == node);
        for &dword in &graph.reads[list(&graph.nodes, node, |it| it.reads)] {
            let dword = &mut graph.dwords[dword as usize];
            (dword.readers, dword.remaining) = (dword.readers - 1, dword.remaining ^ node);
            note_last_reader(&mut self.slots, dword);
        }
        for place in list(&graph.nodes, node, |it| it.successors) {
            let later = graph.successors[place];
            graph.nodes[later as usize].missing -= 1;
            if graph.nodes[later as usize].missing == 0 && later < self.horizon {
                self.release(graph, later);
            }
        }
        while self.head <= self.horizon && graph.nodes.get(self.head as usize).is_some_and(|it| it.is_placed) {
            self.head += 1;
        }
    }
}

/// If one node is left to read the dword, that one frees it.
#[inline]
fn note_last_reader(slots: &mut [Slot], dword: &Dword) {
    if dword.readers == 1
        && !dword.outlives_block
        && let Some(added) = slots[dword.remaining as usize].added.get_mut(usize::from(dword.bank))
    {
        *added = added.saturating_sub(1);
    }
}

#[inline]
fn highest(pressure: &[i16]) -> i16 {
    pressure.iter().fold(0, |most, &it| it.max(most))
}

/// Most nodes are taken from near the end.
#[inline]
fn position_of(offered: &[Candidate], key: (Urgency, u32)) -> Option<usize> {
    let near = offered.len().saturating_sub(CHOICES);
    let found = offered[near..].iter().rposition(|other| other.node == key.1).map(|position| near + position);
    found.or_else(|| offered[..near].binary_search_by(|other| key.cmp(&other.key())).ok())
}
