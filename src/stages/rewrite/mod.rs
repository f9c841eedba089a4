//! The node builder: it numbers values and simplifies each node as it is created. All three DAG stages build with it.

mod address;
mod apply;
mod fold;
mod freeze;
mod make;
mod numbering;
mod sweep;

use smallvec::SmallVec;

use crate::cfg::BlockId;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::dag::known_bits;
use crate::forms::dag::{Block, Dag, Edge, Flow, Frame, Node, NodeId, Shape};
use crate::forms::ir::limits;
use crate::matcher::{Match, Phase, Rules};
use crate::ops::{AccessFlags, AddressSpace, Facts, Flags, MemoryAccess, Op, Type};
use crate::target::{RuleId, Target};
use numbering::Numbering;
pub use sweep::{Sweep, rebuild};

/// About how many nodes take as much memory in the later stages as a block does.
const NODES_PER_BLOCK: usize = 4;

/// Blocks are built one after another, in layout order: [`Self::begin_block`], its parameters, its nodes, and
/// [`Self::terminate`]. Chains and divergence are worked out here.
pub struct Builder<'a> {
    pub dag: Dag,
    pub target: Target,
    /// The IR instruction that new nodes come from.
    pub location: Location,
    flow: &'a Flow,
    rules: &'a Rules,
    phase: Phase,
    /// A workgroup of one work-item has no per-lane values.
    single_lane: bool,
    numbering: Numbering,
    /// The rule that was matched last.
    found: Match<NodeId>,
    /// The values of the steps of the rules that are being applied.
    steps: Vec<apply::StepValue>,
    /// Most constants are asked for again and again.
    recent_constants: [(u64, Type, NodeId); 128],
    block: BlockId,
    chain: NodeId,
    rule: RuleId,
    /// How many rules are being applied, one within another.
    depth: u32,
    /// What counts towards [`limits::DAG_STEPS`].
    work: usize,
    /// What counts towards [`limits::DAG_NODES`], apart from the nodes.
    structure: usize,
    error: Option<Error>,
}

impl<'a> Builder<'a> {
    /// `nodes` is about how many nodes there will be.
    pub fn new(
        flow: &'a Flow,
        target: Target,
        single_lane: bool,
        rules: &'a Rules,
        phase: Phase,
        nodes: usize,
    ) -> Self {
        Self {
            dag: Dag::with_capacity(nodes, flow.graph.block_count()),
            target,
            location: Location::NONE,
            flow,
            rules,
            phase,
            single_lane,
            numbering: Numbering::new(nodes),
            found: Match::default(),
            steps: Vec::new(),
            recent_constants: [(0, Type::VOID, NodeId::default()); 128],
            block: BlockId::ENTRY,
            chain: NodeId::default(),
            rule: RuleId::NONE,
            depth: 0,
            work: 0,
            structure: NODES_PER_BLOCK * flow.graph.block_count(),
            error: None,
        }
    }

    /// A builder for a function's next graph.
    pub fn after(frame: &'a Frame, rules: &'a Rules, phase: Phase, nodes: usize) -> Self {
        let single_lane = frame.interface.has_one_lane();
        Self::new(&frame.flow, frame.target, single_lane, rules, phase, nodes)
    }

    pub fn begin_block(&mut self) -> BlockId {
        self.block = BlockId::new(self.dag.blocks.len());
        self.dag.blocks.push(Block::default());
        self.chain = self.dag.push(self.describe(Shape::new(Op::Entry, Type::VOID), &[]), &[]);
        self.block
    }

    pub fn parameter(&mut self, ty: Type, divergent: bool) -> NodeId {
        let position = self.dag.blocks[self.block.index()].parameters.len() as u64;
        let shape = Shape::new(Op::Parameter, ty).with_payload(position).with_divergence(divergent);
        let node = self.dag.push(self.describe(shape, &[]), &[]);
        self.dag.blocks[self.block.index()].parameters.push(node);
        node
    }

    /// Ends the block. The edges' arguments exist already.
    pub fn terminate(&mut self, shape: Shape, operands: &[NodeId], edges: SmallVec<[Edge; 2]>) -> NodeId {
        let node = self.dag.push(self.describe(shape, operands), operands);
        self.structure += edges.iter().map(|edge| edge.arguments.len()).sum::<usize>();
        self.dag.end_block(edges);
        node
    }

    /// Records an error, which [`Self::finish`] reports. Building goes on with an undefined value.
    pub fn refuse(&mut self, ty: Type, message: String) -> NodeId {
        self.error.get_or_insert_with(|| Error::new(self.location, message));
        self.undef(ty)
    }

    /// Notes that the caller has handled so many lanes or fields.
    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.work += steps;
    }

    /// Refuses a function that has become too large. A stage asks after each thing that it translates.
    #[inline]
    pub fn check_size(&self) -> Result<()> {
        let nodes = self.dag.order().len() + self.structure;
        limits::check(nodes as u64, limits::DAG_NODES, "the function's size in DAG nodes", self.location)?;
        let what = "the number of operands, lanes and fields in the function";
        limits::check(self.work as u64, limits::DAG_STEPS, what, self.location).map(drop)
    }

    pub fn finish(self) -> Result<Dag> {
        self.error.map_or(Ok(self.dag), Err)
    }

    /// The simplest known node that computes `shape` of the operands.
    pub fn node(&mut self, shape: Shape, operands: &[NodeId]) -> NodeId {
        self.work += operands.len();
        if let Some(&first) = operands.first() {
            let first = &self.dag[first];
            if let Some((inner, index)) = self.rules.projection(shape.op)
                && first.op == inner
                && let part = self.dag.operands_of(first)[usize::from(index)]
                && self.ty(part) == shape.ty
            {
                return part;
            }
            // A constant goes second.
            if first.op == Op::Constant && shape.op.info().commutative && self.dag[operands[1]].op != Op::Constant {
                let mut swapped = SmallVec::<[NodeId; 4]>::from_slice(operands);
                swapped.swap(0, 1);
                return self.node(shape, &swapped);
            }
            if let Some(folded) = self.fold(shape, first.op, operands) {
                return folded;
            }
        }
        let node = self.describe(shape, operands);
        if node.facts.is_constant(shape.ty) && !operands.is_empty() && !node.has_effects {
            return self.constant(shape.ty, node.facts.one);
        }
        let mut vacancy = None;
        if !node.has_effects {
            match self.numbering.find(&self.dag, self.flow, &node, operands) {
                Ok(known) => {
                    self.dag.intersect_flags(known, shape.flags);
                    return known;
                }
                Err(place) => vacancy = Some(place),
            }
        }
        let id = self.dag.push(node, operands);
        if !operands.is_empty() && self.matches_rule(id) {
            return self.rewrite(id);
        }
        match vacancy {
            Some(vacancy) => self.numbering.enter(vacancy, id),
            None => self.chain = id,
        }
        id
    }

    /// A node of the last graph that is known to need no rewriting, on the copies of its operands.
    #[inline]
    fn copy(&mut self, old: &Node, flags: Flags, operands: &[NodeId]) -> NodeId {
        let mut node = Node { flags, ..old.clone() };
        if old.chain.is_some() {
            node.chain = self.chain_of(old.shape(), old.has_effects);
        }
        if old.has_effects {
            self.chain = self.dag.push(node, operands);
            return self.chain;
        }
        let vacancy = self.numbering.vacancy(&node, operands);
        let id = self.dag.push(node, operands);
        self.numbering.enter(vacancy, id);
        id
    }

    /// What nothing writes is the same after every effect.
    fn chain_of(&self, shape: Shape, has_effects: bool) -> NodeId {
        let is_invariant = shape.op.info().accesses_memory
            && MemoryAccess::from_bits(shape.payload).flags.contains(AccessFlags::INVARIANT);
        if is_invariant && !has_effects { self.dag.order()[0] } else { self.chain }
    }

    #[inline(always)]
    fn describe(&self, shape: Shape, operands: &[NodeId]) -> Node {
        let info = shape.op.info();
        let mut divergent = shape.divergent || info.source_of_divergence;
        divergent |= operands.iter().any(|&operand| self.dag[operand].divergent);
        let mut has_effects = info.has_effects;
        if info.accesses_memory {
            let access = MemoryAccess::from_bits(shape.payload);
            has_effects |= !access.is_plain();
            // Each lane has scratch of its own, and a flat address may lie there.
            divergent |= matches!(access.space, AddressSpace::Private | AddressSpace::Flat);
        }
        let chain = if info.chained { self.chain_of(shape, has_effects) } else { NodeId::default() };
        let has_no_block = matches!(shape.op, Op::Constant | Op::Undef | Op::None | Op::Argument | Op::Input);
        let has_facts = !shape.ty.is_vector() && (1..=64).contains(&shape.ty.bits());
        let facts = if has_facts { known_bits::of(&self.dag, shape, operands) } else { Facts::UNKNOWN };
        Node {
            op: shape.op,
            ty: shape.ty,
            flags: shape.flags,
            payload: shape.payload,
            divergent: divergent && !info.always_uniform && !self.single_lane,
            has_effects,
            chain,
            block: if has_no_block { BlockId::ENTRY } else { self.block },
            location: self.location,
            rule: self.rule,
            facts,
            first_operand: 0,
            operand_count: 0,
        }
    }
}
