//! Follows each byte of a word back through shifts, masks and ors to the word that it comes from.
//!
//! ```text
//! (x & 0xff) | (y << 16 >> 24 << 8) | (x & 0xffff0000)    becomes    perm y, x, 0x03020500
//! ```

use smallvec::SmallVec;

use crate::forms::dag::{Dag, NodeId};
use crate::ops::{Op, Type};
use crate::stages::rewrite::Builder;
use crate::target::{Opcode, Target};

const DEPTH_LIMIT: u32 = 6;
/// `v_perm_b32` and its selector are as long as so many of the steps that it replaces.
const PERMUTE_COST: usize = 4;
const ZERO_SELECTOR: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Zero,
    Byte(NodeId, u32),
}

/// A cheaper way to the demanded bytes of a word.
#[derive(Clone, Copy)]
pub enum Shuffle {
    /// A word, moved down by so many bytes.
    Shifted(NodeId, u32),
    /// The operands of `perm`.
    Permuted(NodeId, NodeId, u32),
}

struct Search<'a> {
    dag: &'a Dag,
    /// The nodes that were looked through.
    passed: SmallVec<[NodeId; 16]>,
}

impl Search<'_> {
    fn origin(&mut self, node: NodeId, byte: u32, depth: u32) -> Origin {
        let dag = self.dag;
        if dag[node].facts.zero >> (8 * byte) & 0xff == 0xff {
            return Origin::Zero;
        }
        let Some((operand, inner)) = step(dag, dag[node].op, dag.operands(node), byte).filter(|_| depth > 0) else {
            return Origin::Byte(node, byte);
        };
        if !self.passed.contains(&node) {
            self.passed.push(node);
        }
        self.origin(operand, inner, depth - 1)
    }
}

/// The operand, and the byte of it, that a byte of an operation on words is a copy of.
fn step(dag: &Dag, op: Op, operands: &[NodeId], byte: u32) -> Option<(NodeId, u32)> {
    let bytes = |index: usize| {
        dag.constant(operands[index]).filter(|bits| bits % 8 == 0 && *bits < 32).map(|bits| bits as u32 / 8)
    };
    let is_all = |known: u64| known >> (8 * byte) & 0xff == 0xff;
    let (index, inner) = match op {
        Op::Or if is_all(dag[operands[1]].facts.zero) => (0, byte),
        Op::Or if is_all(dag[operands[0]].facts.zero) => (1, byte),
        Op::And if is_all(dag[operands[1]].facts.one) => (0, byte),
        Op::Shl => (0, byte.checked_sub(bytes(1)?)?),
        Op::Lshr | Op::Ashr => (0, byte + bytes(1)?),
        Op::Ubfe | Op::Sbfe if byte < bytes(2)? => (0, byte + bytes(1)?),
        Op::Fshr => (1 - (byte + bytes(2)?) as usize / 4, (byte + bytes(2)?) % 4),
        Op::Pack => (byte as usize / 2, byte % 2),
        Op::Perm => match dag.constant(operands[2])? >> (8 * byte) & 0xff {
            selector @ 0..8 => (1 - selector as usize / 4, selector as u32 % 4),
            _ => return None,
        },
        _ => return None,
    };
    (inner < 4).then_some((operands[index], inner))
}

/// Whether the operation puts a word together, or takes apart one that was.
pub fn is_candidate(dag: &Dag, op: Op, operands: &[NodeId]) -> bool {
    let assembles = |op| matches!(op, Op::Or | Op::Pack | Op::Perm);
    assembles(op) || matches!(op, Op::Lshr | Op::Ubfe) && assembles(dag[operands[0]].op)
}

pub fn shuffle(dag: &Dag, target: Target, op: Op, operands: &[NodeId], wanted: u64) -> Option<Shuffle> {
    let mut search = Search { dag, passed: SmallVec::new() };
    let mut origins = SmallVec::<[(u32, Origin); 4]>::new();
    for byte in (0..4).filter(|byte| wanted >> (8 * byte) & 0xff != 0) {
        let (operand, inner) = step(dag, op, operands, byte)?;
        origins.push((byte, search.origin(operand, inner, DEPTH_LIMIT)));
    }
    if let (first, Origin::Byte(word, from)) = *origins.first()?
        && let Some(distance) = from.checked_sub(first)
        && origins.iter().all(|&(byte, origin)| origin == Origin::Byte(word, byte + distance))
        && (distance == 0 || !search.passed.is_empty())
    {
        return Some(Shuffle::Shifted(word, distance));
    }
    let is_per_lane = operands.iter().any(|&operand| dag[operand].divergent);
    if search.passed.len() + 1 < PERMUTE_COST || !is_per_lane || !target.has_instruction(Opcode::V_PERM_B32) {
        return None;
    }
    let (mut words, mut selectors) = (SmallVec::<[NodeId; 4]>::new(), ZERO_SELECTOR * 0x0101_0101);
    for (byte, origin) in origins {
        let Origin::Byte(word, from) = origin else { continue };
        if !words.contains(&word) {
            words.push(word);
        }
        let selector = from + if word == words[0] { 0 } else { 4 };
        selectors ^= (selector ^ ZERO_SELECTOR) << (8 * byte);
    }
    (words.len() <= 2).then_some(Shuffle::Permuted(*words.last()?, words[0], selectors))
}

impl Shuffle {
    pub fn build(self, builder: &mut Builder<'_>) -> NodeId {
        match self {
            Self::Shifted(word, bytes) => builder.binary_with(Op::Lshr, word, (8 * bytes).into()),
            Self::Permuted(high, low, selectors) => {
                let selectors = builder.word(selectors);
                builder.op(Op::Perm, Type::I32, &[high, low, selectors])
            }
        }
    }
}
