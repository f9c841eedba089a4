//! Value numbering: finds the node that already computes the same.
//!
//! Equal nodes have the same newest operand, and most nodes are the first for theirs. So each node remembers that first
//! user, and only the others are hashed.

use hashbrown::HashTable;

use crate::forms::dag::{Dag, Flow, Node, NodeId};

pub struct Numbering {
    /// For each node, one user whose newest operand it is.
    first_users: Vec<NodeId>,
    others: HashTable<(u32, NodeId)>,
}

/// Where a new node is to be entered.
#[derive(Clone, Copy)]
pub enum Vacancy {
    FirstUserOf(usize),
    Hashed(u32),
}

impl Numbering {
    /// `nodes` is about how many nodes there will be.
    pub fn new(nodes: usize) -> Self {
        Self { first_users: vec![NodeId::default(); nodes], others: HashTable::with_capacity(nodes / 4) }
    }

    /// The place of the newest operand, and its first user. Either may be missing.
    #[inline]
    fn first_user(&self, operands: &[NodeId]) -> Option<(usize, NodeId)> {
        let newest = operands.iter().map(|operand| operand.index()).max()?;
        Some((newest, self.first_users.get(newest).copied().unwrap_or_default()))
    }

    /// An equal node that may serve in the block of `wanted`. One that may not gives way to its replacement.
    #[inline]
    pub fn find(&mut self, dag: &Dag, flow: &Flow, wanted: &Node, operands: &[NodeId]) -> Result<NodeId, Vacancy> {
        match self.first_user(operands) {
            Some((newest, user)) if !user.is_some() => Err(Vacancy::FirstUserOf(newest)),
            first => self.compare(dag, flow, wanted, operands, first),
        }
    }

    fn compare(
        &mut self,
        dag: &Dag,
        flow: &Flow,
        wanted: &Node,
        operands: &[NodeId],
        first: Option<(usize, NodeId)>,
    ) -> Result<NodeId, Vacancy> {
        let serves = |id: NodeId| {
            let home = dag[id].block;
            home == wanted.block || !wanted.op.info().convergent && flow.reaches(home, wanted.block)
        };
        let first = first.filter(|&(_, user)| is_equal(dag, user, wanted, operands));
        if let Some((_, user)) = first.filter(|&(_, user)| serves(user)) {
            return Ok(user);
        }
        let hash = hash(wanted, operands);
        let is_wanted = |&(other, id): &(u32, NodeId)| other == hash && is_equal(dag, id, wanted, operands);
        if let Ok(entry) = self.others.find_entry(spread(hash), is_wanted) {
            if serves(entry.get().1) {
                return Ok(entry.get().1);
            }
            entry.remove();
        }
        Err(first.map_or(Vacancy::Hashed(hash), |(newest, _)| Vacancy::FirstUserOf(newest)))
    }

    /// The place for a node that is known to be new.
    #[inline]
    pub fn vacancy(&self, node: &Node, operands: &[NodeId]) -> Vacancy {
        match self.first_user(operands) {
            Some((newest, user)) if !user.is_some() => Vacancy::FirstUserOf(newest),
            _ => Vacancy::Hashed(hash(node, operands)),
        }
    }

    #[inline]
    pub fn enter(&mut self, vacancy: Vacancy, id: NodeId) {
        match vacancy {
            Vacancy::FirstUserOf(operand) => {
                if operand >= self.first_users.len() {
                    self.first_users.resize(operand * 3 / 2 + 16, NodeId::default());
                }
                self.first_users[operand] = id;
            }
            Vacancy::Hashed(hash) => _ = self.others.insert_unique(spread(hash), (hash, id), |&(hash, _)| spread(hash)),
        }
    }
}

#[inline]
fn is_equal(dag: &Dag, id: NodeId, wanted: &Node, operands: &[NodeId]) -> bool {
    let other = &dag[id];
    (other.op, other.ty, other.payload, other.chain) == (wanted.op, wanted.ty, wanted.payload, wanted.chain) && {
        let same = dag.operands_of(other);
        same == operands
            || wanted.op.info().commutative
                && (same[0], same[1], &same[2..]) == (operands[1], operands[0], &operands[2..])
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
