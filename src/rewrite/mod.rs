//! The node builder: it numbers values and simplifies each node as it is created. All three DAG stages build with it.

mod address;
mod apply;
mod fold;
mod make;
mod sweep;

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::analysis::known_bits;
use crate::cfg::BlockId;
use crate::dag::{Block, Dag, Edge, Flow, Frame, Node, NodeId, Shape};
use crate::diagnostic::{Error, Location, Result};
use crate::matcher::{Phase, Rules};
use crate::ops::{AccessFlags, AddressSpace, Facts, Flags, MemoryAccess, Op, Type};
use crate::target::{Convention, RuleId, Target};
pub use sweep::{Sweep, rebuild};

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
    numbered: HashTable<(u32, NodeId)>,
    /// Most constants are asked for again and again.
    recent_constants: [NodeId; 64],
    block: BlockId,
    chain: NodeId,
    rule: RuleId,
    /// How many rules are being applied, one within another.
    depth: u32,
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
            dag: Dag::with_capacity(nodes),
            target,
            location: Location::NONE,
            flow,
            rules,
            phase,
            single_lane,
            numbered: HashTable::with_capacity(nodes),
            recent_constants: [NodeId::default(); 64],
            block: BlockId::ENTRY,
            chain: NodeId::default(),
            rule: RuleId::NONE,
            depth: 0,
            error: None,
        }
    }

    /// A builder for the graph that follows `old`.
    pub fn after(old: &Dag, frame: &'a Frame, rules: &'a Rules, phase: Phase) -> Self {
        let single_lane = frame.interface.convention == Convention::Kernel && frame.interface.workgroup_limit == 1;
        Self::new(&frame.flow, frame.target, single_lane, rules, phase, old.order().len() * 9 / 8 + 16)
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
        self.dag.end_block(edges);
        node
    }

    /// Records an error, which [`Self::finish`] reports. Building goes on with an undefined value.
    pub fn refuse(&mut self, ty: Type, message: String) -> NodeId {
        self.error.get_or_insert_with(|| Error::new(self.location, message));
        self.undef(ty)
    }

    pub fn finish(self) -> Result<Dag> {
        self.error.map_or(Ok(self.dag), Err)
    }

    /// The simplest known node that computes `shape` of the operands.
    pub fn node(&mut self, shape: Shape, operands: &[NodeId]) -> NodeId {
        if shape.op.info().commutative && self.is_out_of_order(operands[0], operands[1]) {
            let mut swapped = SmallVec::<[NodeId; 4]>::from_slice(operands);
            swapped.swap(0, 1);
            return self.node(shape, &swapped);
        }
        if let Some(folded) = self.fold(shape, operands) {
            return folded;
        }
        let node = self.describe(shape, operands);
        if !operands.is_empty() && !node.has_effects && node.facts.is_constant(shape.ty) {
            return self.constant(shape.ty, node.facts.one);
        }
        self.intern(node, operands)
    }

    /// A constant goes second.
    fn is_out_of_order(&self, first: NodeId, second: NodeId) -> bool {
        self.dag[first].op == Op::Constant && self.dag[second].op != Op::Constant
    }

    fn intern(&mut self, node: Node, operands: &[NodeId]) -> NodeId {
        let (hash, has_effects) = (hash(&node, operands), node.has_effects);
        if !has_effects && let Some(known) = self.find(hash, &node, operands) {
            self.dag.intersect_flags(known, node.flags);
            return known;
        }
        let id = self.dag.push(node, operands);
        if !operands.is_empty()
            && let Some(rewritten) = self.rewrite(id)
        {
            return rewritten;
        }
        self.register(id, hash, has_effects)
    }

    /// A node of the last graph that is known to need no rewriting, on the copies of its operands.
    fn copy(&mut self, old: &Node, flags: Flags, operands: &[NodeId]) -> NodeId {
        let mut node = Node { flags, ..old.clone() };
        if old.chain.is_some() {
            node.chain = self.chain_of(old.shape(), old.has_effects);
        }
        let hash = hash(&node, operands);
        let id = self.dag.push(node, operands);
        self.register(id, hash, old.has_effects)
    }

    /// What nothing writes is the same after every effect.
    fn chain_of(&self, shape: Shape, has_effects: bool) -> NodeId {
        let is_invariant = shape.op.info().accesses_memory
            && MemoryAccess::from_bits(shape.payload).flags.contains(AccessFlags::INVARIANT);
        if is_invariant && !has_effects { self.dag.order()[0] } else { self.chain }
    }

    fn register(&mut self, id: NodeId, hash: u32, has_effects: bool) -> NodeId {
        if has_effects {
            self.chain = id;
        } else {
            self.numbered.insert_unique(spread(hash), (hash, id), |&(hash, _)| spread(hash));
        }
        id
    }

    /// An equal node that may serve here. One that may not is forgotten, so that its replacement is found at once.
    fn find(&mut self, hash: u32, wanted: &Node, operands: &[NodeId]) -> Option<NodeId> {
        let dag = &self.dag;
        let is_equal = |&(other_hash, id): &(u32, NodeId)| {
            other_hash == hash && {
                let other = &dag[id];
                let same = dag.operands_of(other);
                (other.op, other.ty, other.payload, other.chain) == (wanted.op, wanted.ty, wanted.payload, wanted.chain)
                    && (same == operands
                        || wanted.op.info().commutative
                            && (same[0], same[1], &same[2..]) == (operands[1], operands[0], &operands[2..]))
            }
        };
        let entry = self.numbered.find_entry(spread(hash), is_equal).ok()?;
        let id = entry.get().1;
        let home = dag[id].block;
        if home == wanted.block || !wanted.op.info().convergent && self.flow.reaches(home, wanted.block) {
            return Some(id);
        }
        entry.remove();
        None
    }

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
        let facts =
            if shape.ty.total_bits() <= 64 { known_bits::of(&self.dag, shape, operands) } else { Facts::UNKNOWN };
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

/// The first two operands enter as a sum, so that a commuted node has the same hash.
fn hash(node: &Node, operands: &[NodeId]) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |state: u64, word: u64| (state.rotate_left(26) ^ word).wrapping_mul(ODD);
    let (leading, rest) = operands.split_at(operands.len().min(2));
    let sum = leading
        .iter()
        .map(|operand| operand.index() as u64)
        .fold(0u64, |sum, index| sum.wrapping_add(index.wrapping_mul(ODD).rotate_left(32).wrapping_mul(ODD)));
    let head = (node.op as u64) << 48 ^ u64::from(node.ty.total_bits()) << 32 ^ node.chain.index() as u32 as u64;
    let state = mix(mix(mix(0, head), node.payload), sum);
    (rest.iter().fold(state, |state, operand| mix(state, operand.index() as u64)) >> 32) as u32
}

/// The table takes its bucket from the low bits and its tag from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
