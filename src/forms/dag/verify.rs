//! Checks a DAG's structure and types.

use smallvec::SmallVec;

use super::{Function, NodeId};
use crate::diagnostic::{Error, Result};
use crate::ops::{Op, Type};

/// Whether values of the type may stand in a legalized DAG. An i16 only passes between f16 and i32 there.
fn is_legal(ty: Type) -> bool {
    match ty.lanes() {
        1 => matches!(ty.bits(), 0 | 1 | 16 | 32 | 64),
        2 => ty.bits() == 16,
        lanes => ty.element() == Type::I32 && lanes <= 32,
    }
}

pub fn verify(function: &Function, legalized: bool) -> Result<()> {
    let dag = &function.dag;
    for &id in dag.order() {
        if let Some(fault) = fault(function, id, legalized) {
            let node = &dag[id];
            return Err(Error::new(node.location, format!("invalid DAG: {id} ({}) {fault}", node.op.name())));
        }
    }
    for edge in dag.blocks.iter().flat_map(|block| &block.edges) {
        let parameters = &dag.blocks[edge.target.index()].parameters;
        let types = |nodes: &[NodeId]| nodes.iter().map(|&node| dag[node].ty).collect::<Vec<_>>();
        if types(&edge.arguments) != types(parameters) {
            let message = format!("invalid DAG: the arguments for {} do not fit its parameters", edge.target);
            return Err(Error::new(Default::default(), message));
        }
    }
    Ok(())
}

fn fault(function: &Function, id: NodeId, legalized: bool) -> Option<&'static str> {
    let (dag, dominators) = (&function.dag, &function.frame.flow.dominators);
    let node = &dag[id];
    let operands = dag.operands(id);
    let types: SmallVec<[Type; 8]> = operands.iter().map(|&operand| dag[operand].ty).collect();
    if legalized && !is_legal(node.ty) {
        Some("has an illegal type")
    } else if operands.iter().any(|&operand| !dominators.dominates(dag[operand].block, node.block)) {
        Some("is not dominated by an operand")
    } else if node.op == Op::Bitcast && types[0].total_bits() != node.ty.total_bits() {
        Some("changes the size")
    } else if !fits_signature(node.op, node.ty, &types) {
        Some("does not fit its operation's signature")
    } else {
        None
    }
}

fn fits_signature(op: Op, result: Type, operands: &[Type]) -> bool {
    use crate::ops::Slot;
    let info = op.info();
    let is_vector_shift = result.is_vector() && matches!(op, Op::Shl | Op::Lshr | Op::Ashr);
    if info.variadic || is_vector_shift {
        return true;
    }
    let mut variables = [None; 8];
    let mut fits = |slot: Slot, ty: Type| {
        let ty = if info.lanewise { ty.element() } else { ty };
        match slot {
            Slot::Fixed(fixed) => fixed == ty,
            Slot::Variable(number, _) => *variables[usize::from(number)].get_or_insert(ty) == ty,
        }
    };
    info.operands.len() == operands.len()
        && fits(info.result, result)
        && info.operands.iter().zip(operands).all(|(&slot, &ty)| fits(slot, ty))
}
