//! What patterns ask about accesses, and about nodes that cannot move freely but may still join their user.

use super::address;
use super::matching::{Bound, Selector};
use super::modifiers::mixes_exactly;
use crate::forms::dag::{Dag, NodeId};
use crate::matcher::{Hook, Predicate};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Op};

/// How many nodes before its user a folded node may stand.
const FOLD_DISTANCE: usize = 64;

impl Selector<'_> {
    /// The predicates that few patterns ask for.
    #[inline(never)]
    pub fn holds_rarely(&self, predicate: Predicate, id: NodeId) -> bool {
        let node = &self.function.dag[id];
        match predicate {
            Predicate::Folded => self.may_join_root(id),
            Predicate::Mixable => mixes_exactly(self.target),
            Predicate::NotNarrowLoad => !matches!(node.op, Op::LoadU8 | Op::LoadI8 | Op::LoadU16 | Op::LoadI16),
            _ => node.op.info().accesses_memory && describes(predicate, node.access()),
        }
    }

    /// Whether the node gives the same value where the root stands. A load passes no effect, and an operation across
    /// lanes passes none that may change exec.
    fn may_join_root(&self, id: NodeId) -> bool {
        let dag = &self.function.dag;
        let node = &dag[id];
        let can_pass =
            |&other: &NodeId| !dag[other].has_effects || !node.chain.is_some() && dag[other].op.info().accesses_memory;
        self.uses(id) == 1
            && !node.has_effects
            && node.block == dag[self.root].block
            && (1..=FOLD_DISTANCE).contains(&self.root.index().wrapping_sub(id.index()))
            && dag.order()[id.index() + 1..self.root.index()].iter().all(can_pass)
    }

    /// The hooks of a root that is no access.
    #[inline(never)]
    pub fn hook_below_root(&mut self, hook: Hook, node: NodeId, results: &mut [Bound]) -> bool {
        let parts = match hook {
            Hook::UnsignedByteProduct => self.byte_product(node, Op::MulU24, [Op::Ubfe, Op::Lshr]),
            Hook::SignedByteProduct => self.byte_product(node, Op::MulI24, [Op::Sbfe, Op::Ashr]),
            _ => self.folded_address(node).filter(|form| form.hook == hook).map(|form| form.parts),
        };
        parts.map(|parts| results.iter_mut().zip(parts).for_each(|(result, part)| *result = part)).is_some()
    }

    /// The form of an address of a load that may join the root. Loads of one kind give an address one form.
    fn folded_address(&mut self, address: NodeId) -> Option<address::Form> {
        let (dag, root) = (&self.function.dag, self.root);
        let nearby = &dag.order()[root.index().saturating_sub(FOLD_DISTANCE)..root.index()];
        let reads_address = |&&id: &&NodeId| dag[id].op.info().accesses_memory && dag.operands(id).contains(&address);
        let kind = |id: NodeId| (dag[id].access().space, matches!(dag[id].op, Op::ScalarLoad | Op::SbufferLoad));
        let load = {
            let mut loads = nearby.iter().filter(reads_address).copied().filter(|&id| self.may_join_root(id));
            loads.next().filter(|&first| loads.all(|other| kind(other) == kind(first)))?
        };
        self.root = load;
        let form = address::classify(self, address);
        self.root = root;
        Some(form)
    }

    fn byte_product(&self, node: NodeId, product: Op, extractions: [Op; 2]) -> Option<[Bound; 4]> {
        let dag = &self.function.dag;
        let [left, right] = dag.as_operation(node, product).filter(|_| self.uses(node) == 1)?;
        let (first, byte) = byte_of(dag, left, extractions)?;
        let (second, _) = byte_of(dag, right, extractions).filter(|other| other.1 == byte)?;
        let (first, second) = if first.index() <= second.index() { (first, second) } else { (second, first) };
        Some([Bound::Node(first), Bound::Node(second), Bound::Word(1 << byte), Bound::default()])
    }
}

/// The word that a node is a byte of, and the byte's number.
fn byte_of(dag: &Dag, node: NodeId, [field, shift]: [Op; 2]) -> Option<(NodeId, u64)> {
    if let Some([word, first_bit, width]) = dag.as_operation(node, field) {
        let (first_bit @ (0 | 8 | 16 | 24), 8) = (dag.constant(first_bit)?, dag.constant(width)?) else { return None };
        return Some((word, first_bit / 8));
    }
    match (dag.with_constant(node, shift), dag.with_constant(node, Op::And)) {
        (Some((word, 24)), _) => Some((word, 3)),
        (_, Some((word, 0xff))) if field == Op::Ubfe => Some((word, 0)),
        _ => None,
    }
}

fn describes(predicate: Predicate, access: MemoryAccess) -> bool {
    match predicate {
        Predicate::Align2 => access.align() >= 2,
        Predicate::Align4 => access.align() >= 4,
        Predicate::Align8 => access.align() >= 8,
        Predicate::Align16 => access.align() >= 16,
        Predicate::FlatSpace => access.space == AddressSpace::Flat,
        Predicate::GlobalSpace => access.space == AddressSpace::Global,
        Predicate::LocalSpace => access.space == AddressSpace::Local,
        Predicate::ConstantSpace => access.space == AddressSpace::Constant,
        Predicate::PrivateSpace => access.space == AddressSpace::Private,
        Predicate::BufferSpace => access.space == AddressSpace::Buffer,
        Predicate::PlainAccess => access.is_plain(),
        Predicate::VolatileAccess => access.is_volatile(),
        Predicate::Nontemporal => access.flags.contains(AccessFlags::NONTEMPORAL),
        Predicate::Temporal => !access.flags.contains(AccessFlags::NONTEMPORAL),
        Predicate::Invariant => access.flags.contains(AccessFlags::INVARIANT),
        _ => false,
    }
}
