//! Makes divergent control flow explicit, in one walk over the [`Regions`], and lays out the blocks.
//!
//! An edge that the whole wave takes stays as it is. After a divergent branch, lanes wait for different blocks: the
//! *frontier* holds, for each of those, an `i1` guard that is true in its lanes, and the arguments for its phis. When
//! the walk comes to a block of the frontier, its region runs under an `If` on the guard. The region's exits are led
//! to the join, and enter the frontier there. Once a frontier has one block, all lanes go there, by a plain edge again.
//! A loop whose body ends with a frontier gets a latch, in which the lanes that do not wait for the header break.
//!
//! ```text
//! a: br %p, b, d          a:    if %p, b, join
//! b: br %q, c, d          b:    jump join
//! c: br e                 join: %to_d = phi [true, a], [not %q, b]      and so on, with c under `if %to_c`
//! d: br e
//! ```
//!
//! An argument that only one way to a join provides is passed on as it is, and so is a value that leaves a loop.
//! `repair` then makes them available where they are used.

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Location, Result};
use crate::forms::ir::regions::{RegionVisit, Regions};
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{BlockId, Edge, EdgeId, Flow, Op, Type, ValueId};
use crate::stages::prepare::cursor::Cursor;

/// The lanes that wait for a block.
struct Waiting {
    guard: ValueId,
    edge: Edge,
}

type WaitingList = SmallVec<[Waiting; 2]>;

struct Frontier {
    /// Where the wave is. The block's terminator is yet to be made.
    block: BlockId,
    /// The last of the walk first. Each active lane is in exactly one.
    waiting: WaitingList,
    /// The branch that parted the lanes most recently.
    location: Location,
}

/// An `If` or `Else` whose join is yet to be made.
struct Guard {
    /// The lanes that skip the region.
    skipping: Frontier,
    condition: ValueId,
    /// The mask that the terminator yields.
    saved: ValueId,
    /// The block that the skipping lanes wait for, if they all wait for one.
    otherwise: Option<BlockId>,
}

/// A region that the walk is in.
#[derive(Default)]
struct Frame {
    frontier: Option<Frontier>,
    /// Where its edges begin in [`Structurizer::plain_edges`].
    first_edge: usize,
    guard: Option<Guard>,
}

struct Structurizer<'a> {
    flow: &'a mut Flow,
    regions: &'a Regions,
    uniformity: &'a Uniformity,
    mask: Type,
    always: ValueId,
    never: ValueId,
    layout: Vec<BlockId>,
    /// The edges seen so far that all the lanes of a region take together, with their targets.
    plain_edges: Vec<(EdgeId, BlockId)>,
    /// The same by target.
    arriving: Vec<SmallVec<[EdgeId; 2]>>,
    /// The mask of an `If` whose else part is the next region.
    else_of: Option<ValueId>,
}

/// Leaves the blocks in layout order.
pub fn run(flow: &mut Flow, regions: &Regions, uniformity: &Uniformity, mask: Type) -> Result<()> {
    let [never, always] = [0, 1].map(|bit| flow.body.constant(Type::I1, bit));
    let arriving = vec![SmallVec::new(); flow.blocks.len()];
    let (layout, plain_edges) = (Vec::with_capacity(2 * flow.blocks.len()), Vec::new());
    let mut this =
        Structurizer { flow, regions, uniformity, mask, always, never, layout, plain_edges, arriving, else_of: None };
    let mut frames = vec![Frame::default()];
    for &step in &regions.steps {
        match step {
            RegionVisit::Enter(block) => {
                let frame = this.enter(block, &mut frames.last_mut().expect("the root stays").frontier)?;
                frames.push(frame);
            }
            RegionVisit::Leave(block) => {
                let frame = frames.pop().expect("the region was entered");
                this.leave(block, frame, &mut frames.last_mut().expect("the root stays").frontier)?;
            }
        }
    }
    this.flow.reorder(&this.layout);
    Ok(())
}

impl Structurizer<'_> {
    fn enter(&mut self, block: BlockId, outer: &mut Option<Frontier>) -> Result<Frame> {
        let waits = |frontier: &mut Frontier| self.search(&frontier.waiting, block).is_ok();
        let guard = outer.take_if(waits).map(|frontier| self.open_guard(block, frontier)).transpose()?;
        self.layout.push(block);
        let mut frame = Frame { frontier: None, first_edge: self.plain_edges.len(), guard };
        if self.flow[block].edges.len() > 1 && self.uniformity.is_divergent(self.flow[block].terminator) {
            frame.frontier = Some(self.part_lanes(block));
        } else {
            self.flow.edge_ids(block).for_each(|edge| self.add_plain_edge(edge));
        }
        Ok(frame)
    }

    fn leave(&mut self, block: BlockId, frame: Frame, outer: &mut Option<Frontier>) -> Result<()> {
        let mut exits = frame.frontier;
        let is_divergent_loop = exits.is_some() && self.regions.loops.headed_by(block).is_some();
        if frame.guard.is_some() || is_divergent_loop {
            let leaves = |&(_, target): &(EdgeId, BlockId)| self.regions.escapes(block, target);
            let edges: Vec<_> =
                self.plain_edges.drain(frame.first_edge..).filter(leaves).map(|(edge, _)| edge).collect();
            edges.iter().for_each(|&edge| _ = self.arriving[self.flow[edge].target.index()].pop());
            let mut all = self.frontiers_of(&edges);
            all.extend(exits);
            exits = Some(self.funnel(all)?);
        }
        let Some(mut frontier) = exits else { return Ok(()) };
        if let Some(guard) = frame.guard {
            self.flow.spend(frontier.waiting.iter().map(|lanes| 2 * (1 + lanes.edge.arguments.len())).sum())?;
            frontier = self.close_guard(block, guard, frontier);
        } else {
            if is_divergent_loop {
                frontier = self.close_loop(block, frontier);
            }
            if frontier.waiting.len() > 1
                && let Some(earlier) = outer.take()
            {
                frontier = self.funnel(vec![earlier, frontier])?;
            }
        }
        if frontier.waiting.len() > 1 {
            *outer = Some(frontier);
        } else {
            let edge = frontier.waiting.remove(0).edge;
            self.cursor(&frontier).jump(edge);
            self.add_plain_edge(EdgeId { source: frontier.block, slot: 0 });
        }
        Ok(())
    }

    fn cursor(&mut self, frontier: &Frontier) -> Cursor<'_> {
        Cursor::new(self.flow, frontier.block, frontier.location)
    }

    fn add_block(&mut self, location: Location) -> BlockId {
        let block = self.flow.add_block(location);
        self.layout.push(block);
        block
    }

    fn add_plain_edge(&mut self, edge: EdgeId) {
        let target = self.flow[edge].target;
        self.plain_edges.push((edge, target));
        self.arriving[target.index()].push(edge);
    }

    fn search(&self, waiting: &[Waiting], block: BlockId) -> Result<usize, usize> {
        waiting.binary_search_by(|other| self.regions.position(block).cmp(&self.regions.position(other.edge.target)))
    }

    /// The frontier that stands for a block's branch.
    fn part_lanes(&mut self, block: BlockId) -> Frontier {
        let mut cursor = Cursor::at_end(self.flow, block);
        let [condition] = cursor.operands(cursor.flow[block].terminator);
        let (guards, location) = ([condition, cursor.not(condition)], cursor.location);
        let edges = self.flow[block].edges.iter().cloned();
        let mut waiting: WaitingList =
            guards.into_iter().zip(edges).map(|(guard, edge)| Waiting { guard, edge }).collect();
        waiting.sort_by_key(|lanes| std::cmp::Reverse(self.regions.position(lanes.edge.target)));
        Frontier { block, waiting, location }
    }

    /// Takes plain edges out of the graph, as frontiers.
    fn frontiers_of(&mut self, mut edges: &[EdgeId]) -> Vec<Frontier> {
        let mut frontiers = Vec::with_capacity(edges.len() + 1);
        while let [edge, rest @ ..] = edges {
            let (mut block, old) = (edge.source, self.flow[*edge].clone());
            edges = rest;
            if rest.first().is_some_and(|next| next.source == block) {
                frontiers.push(self.part_lanes(block));
                edges = &rest[1..];
            } else {
                let location = self.flow[self.flow[block].terminator].location;
                if self.flow[block].edges.len() > 1 {
                    block = self.add_block(location);
                    self.flow[*edge] = Edge::new(block, &[]);
                }
                frontiers.push(Frontier {
                    block,
                    waiting: smallvec![Waiting { guard: self.always, edge: old }],
                    location,
                });
            }
        }
        frontiers
    }

    /// One frontier for several, of which the wave comes to only one.
    fn funnel(&mut self, mut frontiers: Vec<Frontier>) -> Result<Frontier> {
        if frontiers.len() == 1 {
            return Ok(frontiers.remove(0));
        }
        let location = frontiers[frontiers.len() - 1].location;
        let block = self.add_block(location);
        let mut edges = vec![Edge::new(block, &[]); frontiers.len()];
        let mut all = Vec::new();
        for (way, frontier) in frontiers.iter_mut().enumerate() {
            all.extend(frontier.waiting.drain(..).map(|lanes| (way, lanes)));
        }
        all.sort_by_key(|(_, lanes)| std::cmp::Reverse(self.regions.position(lanes.edge.target)));
        let mut waiting = WaitingList::new();
        for group in all.chunk_by(|(_, first), (_, second)| first.edge.target == second.edge.target) {
            self.flow.spend(edges.len() * (1 + group[0].1.edge.arguments.len()))?;
            let mut ways = vec![None; edges.len()];
            group.iter().for_each(|(way, lanes)| ways[*way] = Some(lanes));
            waiting.push(self.meet(&ways, &mut edges, location));
        }
        frontiers.iter().zip(edges).for_each(|(frontier, edge)| self.cursor(frontier).jump(edge));
        Ok(Frontier { block, waiting, location })
    }

    /// Merges the lanes that wait for one block, on each of the ways to where `edges` lead.
    fn meet(&mut self, ways: &[Option<&Waiting>], edges: &mut [Edge], location: Location) -> Waiting {
        let target = ways.iter().flatten().next().expect("some way has lanes").edge.target;
        let never = self.never;
        let guard = self.phi(ways.iter().map(|way| Some(way.map_or(never, |lanes| lanes.guard))), edges, location);
        let arguments = (0..self.flow[target].parameters.len()).map(|position| {
            let location = self.flow[self.flow[target].parameters[position]].location;
            self.phi(ways.iter().map(|way| way.map(|lanes| lanes.edge.arguments[position])), edges, location)
        });
        Waiting { guard, edge: Edge { target, arguments: arguments.collect() } }
    }

    /// The value that is each of `values` after each of `edges`. `None` stands for any value.
    fn phi(
        &mut self,
        values: impl Iterator<Item = Option<ValueId>> + Clone,
        edges: &mut [Edge],
        location: Location,
    ) -> ValueId {
        let mut defined = values.clone().flatten().filter(|&id| !self.flow[id].is_undefined());
        let first = defined.next().or_else(|| values.clone().flatten().next()).expect("some way has a value");
        if defined.all(|other| self.flow.body.same_value(first, other)) {
            return first;
        }
        let ty = self.flow[first].ty;
        let mut undefined = None;
        for (edge, value) in edges.iter_mut().zip(values) {
            edge.arguments.push(value.unwrap_or_else(|| *undefined.get_or_insert_with(|| self.flow.body.undef(ty))));
        }
        self.flow.add_parameter(edges[0].target, ty, location)
    }

    /// Lets the lanes that wait for `root` into its region.
    fn open_guard(&mut self, root: BlockId, frontier: Frontier) -> Result<Guard> {
        let edges = std::mem::take(&mut self.arriving[root.index()]);
        let mut all = self.frontiers_of(&edges);
        all.push(frontier);
        let mut skipping = self.funnel(all)?;
        let index = self.search(&skipping.waiting, root).expect("lanes wait for the root");
        let Waiting { guard: condition, edge } = skipping.waiting.remove(index);
        let (op, operand) = self.else_of.take().map_or((Op::If, condition), |saved| (Op::Else, saved));
        let mask = self.mask;
        let saved = self.cursor(&skipping).terminate(op, mask, &[operand], [edge]);
        let otherwise = if let [only] = &skipping.waiting[..] { Some(only.edge.target) } else { None };
        Ok(Guard { skipping, condition, saved, otherwise })
    }

    /// Makes the join of a region, where the lanes that come out of it meet those that skipped it.
    fn close_guard(&mut self, root: BlockId, guard: Guard, mut exits: Frontier) -> Frontier {
        let Guard { mut skipping, condition, saved, otherwise } = guard;
        let location = skipping.location;
        let join = self.add_block(location);
        let mut edges = [Edge::new(join, &[]), Edge::new(join, &[])];
        let has_one_exit = exits.waiting.len() == 1;
        for mut lanes in std::mem::take(&mut exits.waiting) {
            if has_one_exit {
                lanes.guard = self.always;
            }
            match self.search(&skipping.waiting, lanes.edge.target) {
                Ok(index) => {
                    let skipped = &mut skipping.waiting[index];
                    if otherwise.is_some() {
                        skipped.guard = self.always;
                    }
                    *skipped = self.meet(&[Some(&*skipped), Some(&lanes)], &mut edges, location);
                }
                Err(index) => {
                    let guards = [Some(self.never), Some(lanes.guard)].into_iter();
                    lanes.guard = if has_one_exit { condition } else { self.phi(guards, &mut edges, location) };
                    skipping.waiting.insert(index, lanes);
                }
            }
        }
        let [skip, last] = edges;
        self.flow[skipping.block].edges.push(skip);
        self.cursor(&exits).jump(last);
        let frontier = Frontier { block: join, ..skipping };
        // The other lanes go next, and nothing else leads to where they go.
        let is_else_part = |next| {
            self.regions.after(root) == Some(RegionVisit::Enter(next))
                && self.regions.graph.predecessors(next).len() == 1
        };
        if matches!(self.flow[saved].op, Op::If) && otherwise.is_some_and(is_else_part) && frontier.waiting.len() > 1 {
            self.else_of = Some(saved);
        } else {
            self.cursor(&frontier).emit(Op::EndCf, Type::Void, &[saved]);
        }
        frontier
    }

    /// Makes the latch and the exit of a divergent loop.
    fn close_loop(&mut self, header: BlockId, mut frontier: Frontier) -> Frontier {
        let index = self.search(&frontier.waiting, header).expect("a loop has a back edge");
        let Waiting { guard: goes_on, edge: mut back } = frontier.waiting.remove(index);
        let (mask, location) = (self.mask, frontier.location);
        let left = self.flow.add_parameter(header, mask, location);
        let (preheader, none) = (self.regions.graph.predecessors(header)[0], self.flow.body.constant(mask, 0));
        self.flow[preheader].edges[0].arguments.push(none);
        let exit = self.add_block(location);
        let mut cursor = self.cursor(&frontier);
        let breaks = if let [only] = &frontier.waiting[..] { only.guard } else { cursor.not(goes_on) };
        let gone = cursor.emit(Op::IfBreak, mask, &[breaks, left]);
        back.arguments.push(gone);
        cursor.terminate(Op::Loop, Type::Void, &[gone], [back, Edge::new(exit, &[])]);
        frontier.block = exit;
        self.cursor(&frontier).emit(Op::EndCf, Type::Void, &[gone]);
        frontier
    }
}
