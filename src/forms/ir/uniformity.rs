//! Finds the values that may differ between the active lanes of a wave, and why.
//!
//! Divergence spreads from its sources along uses, and through control flow in two ways: to the phis of a block that
//! lanes reach by different edges, and to the users of a value from a loop that lanes leave at different times.
//!
//! Both are found by a walk over the [`Regions`] that follows the *frontier*: the blocks at which lanes wait. A
//! divergent branch makes its targets the frontier. A region that is entered from the frontier replaces its root there
//! by the targets of its exits, and one that is there already is a join. A frontier of one block has reconverged. A
//! loop that ends with a frontier is divergent. The structurizer makes the same walk, so the two agree.

use smallvec::SmallVec;

use super::intrinsics::{IntrinsicTraits, Variation};
use super::regions::{RegionVisit, Regions};
use crate::cfg::{BlockId, LoopId};
use crate::forms::ir::{
    AddressSpace, Body, CallingConvention, EdgeId, Flow, Function, Incoming, InlineAsm, IntrinsicId, Module, Op,
    ParameterFlags, Type, ValueId,
};

/// After this many walks, each of which made an earlier branch divergent, every branch is taken to be.
const MAX_WALKS: usize = 24;

/// Why a value is divergent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// By its nature, as a work-item id, an argument in a VGPR or the result of an atomic is.
    Source,
    /// This operand is divergent.
    Operand(ValueId),
    /// It is a phi where lanes meet that this branch parted.
    Join(ValueId),
    /// It uses a value from a loop that lanes leave at different times, because of this branch.
    AfterLoop(ValueId),
    /// It is a branch, and the analysis reached its limit.
    Limit,
}

#[derive(Clone, Debug, Default)]
pub struct Uniformity {
    causes: Vec<Option<Cause>>,
    divergent_loops: Vec<bool>,
    /// The blocks whose regions run for some lanes while others wait.
    pub guarded: Vec<BlockId>,
}

impl Uniformity {
    fn all_uniform(values: usize, loops: usize) -> Self {
        Self { causes: vec![None; values], divergent_loops: vec![false; loops], guarded: Vec::new() }
    }

    /// Whether a value of the block `home` differs between lanes where `user` reads it. One that is uniform in a loop
    /// does after it, if lanes leave on different trips.
    pub fn is_divergent_in(&self, id: ValueId, home: BlockId, user: BlockId, regions: &Regions) -> bool {
        self.is_divergent(id) || regions.loops.left(home, user).any(|left| self.is_divergent_loop(left))
    }

    /// Whether lanes may leave a loop of the analyzed [`Regions`] at different times.
    pub fn is_divergent_loop(&self, id: LoopId) -> bool {
        self.divergent_loops.get(id.index()) == Some(&true)
    }

    #[inline]
    pub fn is_divergent(&self, id: ValueId) -> bool {
        matches!(self.causes.get(id.index()), Some(Some(_)))
    }

    /// `None` for a uniform value.
    pub fn cause(&self, id: ValueId) -> Option<Cause> {
        self.causes.get(id.index()).copied().flatten()
    }

    /// Records that a value made after the analysis is divergent.
    #[inline]
    pub fn set(&mut self, id: ValueId, cause: Cause) {
        if self.causes.len() <= id.index() {
            self.causes.resize(id.index() + 1, None);
        }
        self.causes[id.index()] = Some(cause);
    }

    /// Makes a value divergent if one of the operands is.
    #[inline]
    pub fn inherit(&mut self, id: ValueId, operands: &[ValueId]) {
        if let Some(&operand) = operands.iter().find(|&&operand| self.is_divergent(operand)) {
            self.set(id, Cause::Operand(operand));
        }
    }
}

/// Where divergence comes from in one function.
pub struct Sources<'a> {
    module: &'a Module,
    traits: &'a IntrinsicTraits,
    function: &'a Function,
}

impl<'a> Sources<'a> {
    pub fn new(module: &'a Module, traits: &'a IntrinsicTraits, function: &'a Function) -> Self {
        Self { module, traits, function }
    }

    /// The uniformity of a body of one block.
    pub fn analyze_straight(&self, body: &Body) -> Uniformity {
        if self.has_one_lane() {
            return Uniformity::default();
        }
        let mut uniformity = Uniformity::all_uniform(body.values.len(), 0);
        self.divergent_parameters().for_each(|id| uniformity.set(id, Cause::Source));
        for &id in &body[BlockId::ENTRY].instructions {
            match self.is_divergent(body, id) {
                Some(true) => uniformity.set(id, Cause::Source),
                Some(false) => {}
                None => uniformity.inherit(id, body.operands(id)),
            }
        }
        uniformity
    }

    pub fn analyze(&self, flow: &Flow, regions: &Regions) -> Uniformity {
        if self.has_one_lane() {
            return Uniformity::default();
        }
        let mut analysis = Analysis::new(flow, regions);
        self.divergent_parameters().for_each(|id| analysis.uniformity.set(id, Cause::Source));
        analysis.sweep(self);
        if self.may_run_without_lanes(&flow.body) {
            analysis.mark_loop_exits();
        }
        if !(0..MAX_WALKS).any(|_| analysis.walk()) {
            flow.blocks.iter().for_each(|block| analysis.mark(block.terminator, Cause::Limit));
            analysis.walk();
        }
        analysis.uniformity
    }

    /// A geometry shader goes on after a kill has turned off every lane, to send its messages.
    fn may_run_without_lanes(&self, body: &Body) -> bool {
        self.function.convention == CallingConvention::Geometry
            && body.values.iter().any(|value| value.op == Op::Intrinsic(IntrinsicId::KILL))
    }

    fn has_one_lane(&self) -> bool {
        let Function { convention, required_workgroup_size, attributes, .. } = self.function;
        *convention == CallingConvention::Kernel
            && match *required_workgroup_size {
                Some(size) => size == [1; 3],
                None => attributes.number_at("amdgpu-flat-work-group-size", 1) == Some(1),
            }
    }

    /// Whether a part of the type is an `i1`, which has a bit for each lane even in SGPRs.
    fn has_lane_mask(&self, ty: Type) -> bool {
        let mut found = false;
        self.module.types.for_each_leaf(ty, 0, &mut |leaf, _| found |= leaf.is_int() && leaf.element_bits() == 1);
        found
    }

    fn divergent_parameters(&self) -> impl Iterator<Item = ValueId> {
        let is_kernel = self.function.convention == CallingConvention::Kernel;
        let parameters = self.function.parameters.iter().enumerate();
        parameters
            .filter(move |(_, parameter)| !is_kernel && !parameter.flags.contains(ParameterFlags::IN_REGISTER))
            .map(|(index, _)| ValueId::new(index))
    }

    /// `None` if that depends on the operands.
    #[inline(always)]
    fn is_divergent(&self, body: &Body, id: ValueId) -> Option<bool> {
        match body[id].op {
            // Each lane has scratch of its own, and a flat address may lie there.
            Op::Load(_) => {
                let space = body[body.operands(id)[0]].ty.address_space();
                matches!(space, Some(AddressSpace::PRIVATE | AddressSpace::FLAT)).then_some(true)
            }
            Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Call(_) | Op::IndirectCall(_) => Some(true),
            // Every lane gets as much room as the one that asks for most.
            Op::Alloca { .. } => Some(false),
            Op::InlineAsm(statement) => {
                Some(has_vector_output(&self.module[statement]) || self.has_lane_mask(body[id].ty))
            }
            Op::Intrinsic(intrinsic) => match self.traits[intrinsic].variation {
                Variation::Uniform => Some(false),
                Variation::WithOperands => None,
                Variation::Divergent => Some(true),
                Variation::WorkItemId(dimension) => {
                    Some(self.function.required_workgroup_size.is_none_or(|size| size[usize::from(dimension)] != 1))
                }
            },
            _ => None,
        }
    }
}

fn has_vector_output(statement: &InlineAsm) -> bool {
    let mut outputs = statement.constraints.split(',').filter_map(|constraint| constraint.trim().strip_prefix('='));
    outputs.any(|output| match output.trim_start_matches('&').strip_prefix('{').map(str::to_ascii_lowercase) {
        Some(register) => !["s", "vcc", "exec", "m0", "flat_scratch"].iter().any(|scalar| register.starts_with(scalar)),
        // Of several letters, the builder takes the one for a VGPR.
        None => output.contains('v') || !output.contains(['s', 'r']),
    })
}

const NO_USE: u32 = u32::MAX;

/// A link of the list of a value's users.
struct Use {
    user: ValueId,
    next: u32,
}

/// The blocks at which lanes wait, the last of the walk first, and the branch that parted them most recently.
#[derive(Default)]
struct Frontier {
    targets: SmallVec<[BlockId; 4]>,
    branch: Option<ValueId>,
}

/// A region that the walk is in.
struct Frame {
    frontier: Frontier,
    /// Where its edges begin in [`Analysis::whole_wave_targets`].
    first_edge: usize,
    /// Whether it was entered from a frontier, so that other lanes wait.
    guarded: bool,
}

struct Analysis<'a> {
    flow: &'a Flow,
    regions: &'a Regions,
    uniformity: Uniformity,
    incoming: Incoming,
    is_join: Vec<bool>,
    /// Only the users that the sweep has found no reason to be divergent are listed.
    first_use: Vec<u32>,
    uses: Vec<Use>,
    /// For each loop, the users after it of values from within it.
    users_after: Vec<Vec<ValueId>>,
    pending: Vec<ValueId>,
    /// The targets of the edges seen so far that all the lanes of a region take together.
    whole_wave_targets: Vec<BlockId>,
}

impl<'a> Analysis<'a> {
    fn new(flow: &'a Flow, regions: &'a Regions) -> Self {
        let (count, loops) = (flow.body.values.len(), regions.loops.count());
        Self {
            flow,
            regions,
            uniformity: Uniformity::all_uniform(count, loops),
            incoming: flow.incoming(),
            is_join: vec![false; flow.blocks.len()],
            first_use: vec![NO_USE; count],
            uses: Vec::new(),
            users_after: vec![Vec::new(); loops],
            pending: Vec::new(),
            whole_wave_targets: Vec::new(),
        }
    }

    /// Spreads divergence from its sources along uses. Most of it is found going forward, without lists of users.
    fn sweep(&mut self, sources: &Sources) {
        let (flow, has_loops) = (self.flow, !self.users_after.is_empty());
        let mut homes = vec![BlockId::ENTRY; if has_loops { flow.body.values.len() } else { 0 }];
        for block in flow.block_ids() {
            let is_in_loop = self.regions.loops.innermost(block).is_some();
            if is_in_loop {
                flow[block].parameters.iter().for_each(|id| homes[id.index()] = block);
            }
            for user in flow[block].users() {
                let operands = flow.body.operands(user);
                match sources.is_divergent(&flow.body, user) {
                    Some(true) => self.uniformity.set(user, Cause::Source),
                    Some(false) => {}
                    None => match operands.iter().find(|&&value| self.uniformity.is_divergent(value)) {
                        Some(&value) => self.uniformity.set(user, Cause::Operand(value)),
                        None => operands.iter().for_each(|&value| self.note_use(value, user, block, &homes)),
                    },
                }
                if is_in_loop && !self.uniformity.is_divergent(user) {
                    homes[user.index()] = block;
                }
            }
            for edge in &flow[block].edges {
                for (&value, &parameter) in edge.arguments.iter().zip(&flow[edge.target].parameters) {
                    match self.uniformity.is_divergent(value) {
                        true => self.mark(parameter, Cause::Operand(value)),
                        false => self.note_use(value, parameter, edge.target, &homes),
                    }
                }
            }
        }
    }

    /// `homes` has the block of each uniform value that is in a loop.
    fn note_use(&mut self, value: ValueId, user: ValueId, place: BlockId, homes: &[BlockId]) {
        if self.flow[value].is_constant() {
            return;
        }
        let next = std::mem::replace(&mut self.first_use[value.index()], self.uses.len() as u32);
        self.uses.push(Use { user, next });
        if let Some(&home) = homes.get(value.index()).filter(|&&home| home != place && home != BlockId::ENTRY) {
            self.regions.loops.left(home, place).for_each(|left| self.users_after[left.index()].push(user));
        }
    }

    /// Makes a value divergent, and all that is computed from it.
    fn mark(&mut self, id: ValueId, cause: Cause) {
        if self.uniformity.is_divergent(id) {
            return;
        }
        self.uniformity.set(id, cause);
        self.pending.push(id);
        while let Some(value) = self.pending.pop() {
            let mut link = self.first_use[value.index()];
            while let Some(&Use { user, next }) = self.uses.get(link as usize) {
                if !self.uniformity.is_divergent(user) {
                    self.uniformity.set(user, Cause::Operand(value));
                    self.pending.push(user);
                }
                link = next;
            }
        }
    }

    /// A uniform loop need not end when no lane is on, since its condition is then garbage. A divergent one does.
    fn mark_loop_exits(&mut self) {
        let Regions { graph, loops, .. } = self.regions;
        for block in graph.blocks() {
            let is_left = |id| graph.successors(block).iter().any(|&next| !loops.contains(id, next));
            if loops.innermost(block).is_some_and(is_left) {
                self.mark(self.flow[block].terminator, Cause::Source);
            }
        }
    }

    fn diverges_at(&self, block: BlockId) -> bool {
        let block = &self.flow[block];
        block.edges.len() > 1 && self.uniformity.is_divergent(block.terminator)
    }

    /// Returns whether the walk saw every branch that is divergent at its end as divergent.
    fn walk(&mut self) -> bool {
        let mut frames = vec![Frame { frontier: Frontier::default(), first_edge: 0, guarded: false }];
        let mut seen = 0;
        self.whole_wave_targets.clear();
        self.uniformity.guarded.clear();
        for &step in &self.regions.steps {
            match step {
                RegionVisit::Enter(block) => {
                    seen += usize::from(self.diverges_at(block));
                    let frame = self.enter(block, &mut frames.last_mut().expect("the root stays").frontier);
                    frames.push(frame);
                }
                RegionVisit::Leave(block) => {
                    let frame = frames.pop().expect("the region was entered");
                    self.leave(block, frame, &mut frames.last_mut().expect("the root stays").frontier);
                }
            }
        }
        seen == self.flow.block_ids().filter(|&block| self.diverges_at(block)).count()
    }

    fn enter(&mut self, block: BlockId, outer: &mut Frontier) -> Frame {
        let guarded = self.search(outer, block).map(|index| outer.targets.remove(index)).is_ok();
        self.uniformity.guarded.extend(guarded.then_some(block));
        let mut frame = Frame { frontier: Frontier::default(), first_edge: self.whole_wave_targets.len(), guarded };
        let successors = self.regions.graph.successors(block);
        if self.diverges_at(block) {
            frame.frontier.branch = Some(self.flow[block].terminator);
            successors.iter().for_each(|&target| _ = self.insert(&mut frame.frontier, target));
        } else {
            self.whole_wave_targets.extend(successors);
        }
        frame
    }

    fn leave(&mut self, block: BlockId, frame: Frame, outer: &mut Frontier) {
        let mut exits = frame.frontier;
        let divergent_loop = self.regions.loops.headed_by(block).zip(exits.branch);
        if frame.guarded || divergent_loop.is_some() {
            for index in frame.first_edge..self.whole_wave_targets.len() {
                let target = self.whole_wave_targets[index];
                if self.regions.escapes(block, target) {
                    self.insert(&mut exits, target);
                }
            }
            self.whole_wave_targets.truncate(frame.first_edge);
        }
        if let Some((id, branch)) = divergent_loop {
            exits.targets.retain(|target| *target != block);
            self.mark_divergent_loop(id, branch, &exits.targets);
        }
        let parted_by = outer.branch.filter(|_| frame.guarded);
        outer.branch = exits.branch.or(outer.branch);
        if exits.targets.len() > outer.targets.len() {
            std::mem::swap(&mut exits.targets, &mut outer.targets);
        }
        for target in exits.targets {
            if let (false, Some(branch)) = (self.insert(outer, target), parted_by) {
                self.mark_join(target, branch);
            }
        }
        if outer.targets.len() < 2 {
            self.whole_wave_targets.extend(std::mem::take(outer).targets);
        }
    }

    fn search(&self, frontier: &Frontier, block: BlockId) -> Result<usize, usize> {
        frontier.targets.binary_search_by(|&other| self.regions.position(block).cmp(&self.regions.position(other)))
    }

    /// Returns whether the block is new.
    fn insert(&self, frontier: &mut Frontier, block: BlockId) -> bool {
        self.search(frontier, block).map_err(|index| frontier.targets.insert(index, block)).is_err()
    }

    fn mark_divergent_loop(&mut self, id: LoopId, branch: ValueId, exits: &[BlockId]) {
        self.uniformity.divergent_loops[id.index()] = true;
        for user in std::mem::take(&mut self.users_after[id.index()]) {
            self.mark(user, Cause::AfterLoop(branch));
        }
        exits.iter().for_each(|&exit| self.mark_join(exit, branch));
    }

    /// Marks the phis whose operands differ. At a header, only the lanes that go round again meet.
    fn mark_join(&mut self, block: BlockId, branch: ValueId) {
        let (flow, loops) = (self.flow, &self.regions.loops);
        if flow[block].parameters.is_empty() || std::mem::replace(&mut self.is_join[block.index()], true) {
            return;
        }
        let meets = |edge: &&EdgeId| loops.headed_by(block).is_none_or(|id| loops.contains(id, edge.source));
        let edges: SmallVec<[EdgeId; 8]> = self.incoming[block].iter().filter(meets).copied().collect();
        for (position, &parameter) in flow[block].parameters.iter().enumerate() {
            let argument = |edge: EdgeId| flow[edge].arguments[position];
            if edges.windows(2).any(|pair| !flow.body.same_value(argument(pair[0]), argument(pair[1]))) {
                self.mark(parameter, Cause::Join(branch));
            }
        }
    }
}
