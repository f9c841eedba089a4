//! Finds the loops that have one way round and one way out, their induction variables, and how often they run.

use crate::cfg::{Dominators, Graph, LoopId, Loops};
use crate::forms::ir::{BinaryOp, BlockId, EdgeId, Flow, IntPredicate, Op, Scalar, Type, ValueId};

/// The graph of a flow whose loops have preheaders.
pub struct Nest {
    pub graph: Graph,
    pub dominators: Dominators,
    pub loops: Loops,
}

/// The edge that enters a loop, and the only one that leads back.
#[derive(Clone, Copy)]
pub struct Circuit {
    pub header: BlockId,
    pub entry: EdgeId,
    pub back: EdgeId,
}

/// A phi that grows by a constant on each trip.
#[derive(Clone, Copy)]
pub struct Induction {
    pub phi: ValueId,
    pub start: ValueId,
    pub step: i64,
    pub next: ValueId,
}

/// A loop whose latch leaves it after so many trips. Its counter takes the values from `first` on, and none wraps.
#[derive(Clone, Copy)]
pub struct Count {
    pub counter: Induction,
    pub first: i64,
    pub trips: u64,
}

impl Nest {
    pub fn new(flow: &Flow) -> Self {
        Self::of(flow.graph())
    }

    pub fn of(graph: Graph) -> Self {
        let dominators = Dominators::new(&graph);
        Self { loops: Loops::new(&graph, &dominators), graph, dominators }
    }

    pub fn circuit(&self, flow: &Flow, id: LoopId) -> Option<Circuit> {
        let header = self.loops.header(id);
        let &[before, latch] = self.graph.predecessors(header) else { return None };
        let edge = |source| flow.edge_ids(source).find(|&edge| flow[edge].target == header);
        (!self.loops.contains(id, before)).then_some(Circuit { header, entry: edge(before)?, back: edge(latch)? })
    }
}

/// Splits `value + constant`, for an integer of at most 64 bits.
pub fn plus_constant(flow: &Flow, value: ValueId) -> Option<(ValueId, i64)> {
    let (Op::Binary(op), Type::Scalar(Scalar::Int(2..=64))) = (flow[value].op, flow[value].ty) else { return None };
    let &[left, right] = flow.body.operands(value) else { return None };
    match op {
        BinaryOp::Add => Some((left, flow.body.as_signed(right)?)),
        BinaryOp::Sub => Some((left, flow.body.as_signed(right)?.checked_neg()?)),
        _ => None,
    }
}

impl Circuit {
    pub fn inductions(self, flow: &Flow) -> impl Iterator<Item = Induction> {
        flow[self.header].parameters.iter().enumerate().filter_map(move |(position, &phi)| {
            let [start, next] = [self.entry, self.back].map(|edge| flow[edge].arguments[position]);
            plus_constant(flow, next).filter(|&(from, step)| from == phi && step != 0).map(|(_, step)| Induction {
                phi,
                start,
                step,
                next,
            })
        })
    }

    pub fn count(self, flow: &Flow) -> Option<Count> {
        use IntPredicate::*;
        let branch = Some(flow[self.back.source].terminator).filter(|&it| flow[it].op == Op::Branch)?;
        let condition = flow.body.operands(branch)[0];
        let (Op::ICmp(predicate), &[tested, limit]) = (flow[condition].op, flow.body.operands(condition)) else {
            return None;
        };
        let counter = self.inductions(flow).find(|it| tested == it.phi || tested == it.next)?;
        let (first, limit) = (flow.body.as_signed(counter.start)?, i128::from(flow.body.as_signed(limit)?));
        let (step, goes_on) = (i128::from(counter.step), self.back.slot == 0);
        // How far the tested value is from the limit on the first trip.
        let tested_first = i128::from(first) + if tested == counter.next { step } else { 0 };
        let distance = (limit - tested_first) * step.signum();
        let passed = match (predicate, goes_on, step > 0) {
            (Ne, true, _) | (Eq, false, _) if distance >= 0 && distance % step == 0 => distance,
            (Ult | Slt, true, true)
            | (Uge | Sge, false, true)
            | (Ugt | Sgt, true, false)
            | (Ule | Sle, false, false) => distance,
            (Ule | Sle, true, true)
            | (Ugt | Sgt, false, true)
            | (Uge | Sge, true, false)
            | (Ult | Slt, false, false) => distance + 1,
            _ => return None,
        };
        let trips = 1 + (passed.max(0) + step.abs() - 1) / step.abs();
        let (end, half) = (i128::from(first) + trips * step, 1 << (flow[counter.phi].ty.bits() - 1));
        let tested_last = tested_first + (trips - 1) * step;
        let is_unsigned = matches!(predicate, Ult | Ule | Ugt | Uge);
        let is_exact = (-half..half).contains(&end) && !(is_unsigned && tested_first.min(tested_last).min(limit) < 0);
        is_exact.then_some(Count { counter, first, trips: u64::try_from(trips).ok()? })
    }
}
