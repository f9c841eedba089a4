//! What is asked of each node: whether it is live, how often it is used, and which of its bits matter.

use super::known_bits::low_mask;
use crate::forms::dag::{Dag, Function, Node, NodeId, NodeTable};
use crate::ops::Op;

#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// The bits that matter; for a vector, the lanes. All ones where there are more than 64.
    pub bits: u64,
    pub uses: u32,
    pub live: bool,
    /// Some user extends the value's sign.
    pub signed: bool,
    /// Some use is not as the value of a plain store.
    pub computed_on: bool,
}

/// All but [`Demand::bits`] and [`Demand::signed`].
pub fn of(function: &Function) -> NodeTable<Demand> {
    sweep::<false>(function)
}

pub fn with_bits(function: &Function) -> NodeTable<Demand> {
    sweep::<true>(function)
}

fn sweep<const BITS: bool>(function: &Function) -> NodeTable<Demand> {
    let dag = &function.dag;
    let mut table = NodeTable::<Demand>::new(dag);
    mark_back_edges(dag, &mut table);
    for &id in dag.order().iter().rev() {
        let node = &dag[id];
        if !(node.has_effects || table[id].live) {
            continue;
        }
        table[id].live = true;
        if node.op == Op::Parameter {
            dag.incoming(&function.frame.flow, id)
                .filter(|argument| argument.index() < id.index())
                .for_each(|argument| table[argument].pass());
        }
        let wanted = table[id].bits;
        let is_store = node.op == Op::Store && node.access().is_plain();
        let operands = dag.operands_of(node);
        for (position, &operand) in operands.iter().enumerate() {
            let demand = &mut table[operand];
            demand.live = true;
            demand.uses += 1;
            if BITS && demand.bits != u64::MAX {
                demand.bits |= operand_bits(dag, node, operands, position, wanted);
            }
            demand.signed |= BITS && node.op == Op::Sbfe;
            demand.computed_on |= !(is_store && position == 0);
        }
    }
    table
}

/// What goes round a loop comes after its parameter, too late for the sweep. So such a parameter counts as live.
fn mark_back_edges(dag: &Dag, table: &mut NodeTable<Demand>) {
    for block in dag.block_ids() {
        for edge in dag.blocks[block.index()].edges.iter().filter(|edge| edge.target <= block) {
            for (&argument, &parameter) in edge.arguments.iter().zip(&dag.blocks[edge.target.index()].parameters) {
                table[parameter].live = true;
                table[argument].pass();
            }
        }
    }
}

impl Demand {
    /// The value is the argument of a live parameter.
    fn pass(&mut self) {
        *self = Self { bits: u64::MAX, uses: self.uses + 1, live: true, computed_on: true, ..*self };
    }
}

/// The bits of one operand that can affect the `wanted` bits of the node.
fn operand_bits(dag: &Dag, node: &Node, operands: &[NodeId], position: usize, wanted: u64) -> u64 {
    let constant = |index: usize, limit: u32| dag.constant(operands[index]).filter(|&value| value < limit.into());
    let operand_type = dag[operands[position]].ty;
    if node.ty.is_vector() || operand_type.is_vector() || operand_type.bits() > 64 || node.ty.bits() > 64 {
        return match node.op {
            Op::Extract if position == 0 => constant(1, 64).map_or(u64::MAX, |lane| 1 << lane),
            _ => u64::MAX,
        };
    }
    let (width, wanted) = (node.ty.bits(), wanted & node.ty.mask());
    let up_to_highest = low_mask(64 - wanted.leading_zeros());
    match (node.op, position) {
        (Op::And, 0) => wanted & dag.constant(operands[1]).unwrap_or(u64::MAX),
        (Op::Or, 0) => wanted & !dag.constant(operands[1]).unwrap_or(0),
        (Op::And | Op::Or | Op::Xor | Op::Bitcast | Op::Trunc | Op::Anyext | Op::Lo, _) | (Op::Select, 1 | 2) => wanted,
        (Op::Add | Op::Sub | Op::Mul, _) => up_to_highest,
        (Op::MulU24 | Op::MulI24, _) => up_to_highest & 0xff_ffff,
        (Op::MulhiU24 | Op::MulhiI24, _) => 0xff_ffff,
        (Op::Shl, 0) => constant(1, width).map_or(up_to_highest, |amount| wanted >> amount),
        (Op::Lshr, 0) => constant(1, width).map_or(u64::MAX, |amount| wanted << amount),
        (Op::Ashr, 0) => constant(1, width).map_or(u64::MAX, |amount| wanted << amount | 1 << (width - 1)),
        (Op::Ubfe | Op::Sbfe, 0) => match (constant(1, 32), constant(2, 32)) {
            (Some(offset), Some(bits)) => low_mask(bits as u32) << offset,
            _ => u64::MAX,
        },
        (Op::Ubfe | Op::Sbfe, _) => 31,
        (Op::Fshl | Op::Fshr, 2) if width.is_power_of_two() => (width - 1).into(),
        (Op::Hi, _) => wanted << 32,
        (Op::Pair, _) => wanted >> (32 * position),
        (Op::Pack, _) => wanted >> (16 * position) & 0xffff,
        (Op::StoreB8 | Op::BufferStoreB8, 0) => 0xff,
        (Op::StoreB16 | Op::BufferStoreB16, 0) => 0xffff,
        _ => u64::MAX,
    }
}
