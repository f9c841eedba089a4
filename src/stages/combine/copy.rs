//! Copies a value of an illegal type as the legal type of the same size, so that it is never unpacked.
//!
//! ```text
//! t1: v4i8,ch = load t0, %from            t1: i32,ch = load t0, %from
//! t2: ch = store t0, t1, %to      becomes t2: ch = store t0, t1, %to
//! ```
//!
//! A load that is only stored becomes a bitcast of a legal load, and a store of such a bitcast stores its operand.

use crate::diagnostic::{Location, Remarks};
use crate::forms::dag::demand::Demand;
use crate::forms::dag::{Function, NodeId, NodeTable, Shape};
use crate::ops::{MemoryAccess, Op, Type};
use crate::stages::rewrite::Builder;

const KIND: &str = "illegal-type-copy";

/// Whether legalization takes the type apart into something other than whole registers.
pub fn is_illegal(ty: Type) -> bool {
    if ty.is_vector() { !matches!(ty.bits(), 32 | 64) } else { !matches!(ty.bits(), 1 | 8 | 16 | 32 | 64) }
}

/// The integer type that one access moves and that has exactly the bits of `ty`.
fn carrier(ty: Type) -> Option<Type> {
    match ty.total_bits() {
        bits @ (8 | 16) => Some(Type::int(bits)),
        bits if bits.is_multiple_of(32) && bits / 32 <= Type::FIELD_LIMIT => Some(Type::tuple(bits / 32)),
        _ => None,
    }
}

pub fn retype_load(builder: &mut Builder<'_>, load: Shape, address: NodeId, demand: Demand) -> Option<NodeId> {
    if !is_illegal(load.ty) || demand.computed_on || !MemoryAccess::from_bits(load.payload).is_plain() {
        return None;
    }
    let legal = builder.node(Shape { ty: carrier(load.ty)?, ..load }, &[address]);
    Some(builder.bitcast(legal, load.ty))
}

pub fn retype_store(builder: &mut Builder<'_>, store: Shape, operands: &[NodeId]) -> Option<NodeId> {
    let [legal] = builder.dag.as_operation(operands[0], Op::Bitcast)?;
    let ty = builder.ty(operands[0]);
    let fits = is_illegal(ty) && carrier(ty) == Some(builder.ty(legal));
    (fits && MemoryAccess::from_bits(store.payload).is_plain()).then(|| builder.node(store, &[legal, operands[1]]))
}

/// Says of each stored load of an illegal type whether it is retyped, or why not.
pub fn explain(function: &Function, demand: &NodeTable<Demand>, remarks: &mut Remarks) {
    let dag = &function.dag;
    let mut stored = NodeTable::<bool>::new(dag);
    let mut blocker = NodeTable::<Option<NodeId>>::new(dag);
    for &user in dag.order().iter().filter(|&&user| demand[user].live) {
        for (position, &operand) in dag.operands(user).iter().enumerate() {
            let is_stored = dag[user].op == Op::Store && position == 0;
            stored[operand] |= is_stored;
            if !(is_stored && dag[user].access().is_plain()) {
                blocker[operand].get_or_insert(user);
            }
        }
    }
    for &id in dag.order().iter().filter(|&&id| stored[id] && dag[id].op == Op::Load && is_illegal(dag[id].ty)) {
        let (load, ty) = (&dag[id], dag[id].ty);
        let flag = |access: MemoryAccess| if access.is_volatile() { "volatile" } else { "atomic" };
        let (cause, reason) = match (carrier(ty), blocker[id].map(|user| &dag[user])) {
            _ if !load.access().is_plain() => (Location::NONE, format!("the load is {}", flag(load.access()))),
            (_, Some(user)) if user.op == Op::Store => (user.location, format!("a store is {}", flag(user.access()))),
            (_, Some(user)) => (user.location, format!("it is also used by `{}`", user.op.name())),
            _ if demand[id].computed_on => (Location::NONE, "it is also used by a phi".to_owned()),
            (None, _) => (Location::NONE, format!("no legal type has {} bits", ty.total_bits())),
            (Some(legal), None) => {
                remarks.taken(KIND, load.location, || format!("{ty} is only stored, so it is copied as {legal}"));
                continue;
            }
        };
        remarks.missed(KIND, load.location, cause, || format!("the copy of {ty} keeps its type: {reason}"));
    }
}
