//! Computes two `half` values at once, where both end up in one dword of a vector.
//!
//! ```text
//! %x = fadd half %a, %c
//! %y = fadd half %b, %d             becomes        fadd <2 x half> <%a, %b>, <%c, %d>
//! <%x, %y>
//! ```
//!
//! The pairs are followed back through operations and phis. The scalars stay for any other user, or die.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::diagnostic::Remarks;
use crate::forms::ir::intrinsics::Treatment;
use crate::forms::ir::{BinaryOp, BlockId, Flow, Incoming, Op, Scalar, Type, ValueId};
use crate::ops;
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::Cursor;

pub const NAME: &str = "pack-halves";
const PAIR: Type = Type::Vector(Scalar::Half, 2);

type Pair = [ValueId; 2];

pub fn is_insertion(op: Op, ty: Type) -> bool {
    op == Op::InsertElement && ty.element() == Some(Scalar::Half)
}

struct Packer<'a> {
    context: &'a Context<'a>,
    homes: Vec<BlockId>,
    /// The place of each instruction in its block, and how many users each value has.
    places: Vec<u32>,
    users: Vec<u32>,
    incoming: Incoming,
    /// What computes each pair that is worth it. Its operands come later.
    packed: HashMap<Pair, ValueId>,
    order: Vec<Pair>,
    /// How many more pairs may be looked at.
    effort: usize,
}

/// Returns whether anything has changed.
pub fn run(flow: &mut Flow, context: &Context, remarks: &mut Remarks) -> bool {
    let count = flow.body.values.len();
    let (mut places, mut users, mut seeds) = (vec![0; count], vec![0; count], Vec::new());
    for block in &flow.blocks {
        block.instructions.iter().zip(1..).for_each(|(id, place)| places[id.index()] = place);
        block.users().flat_map(|user| flow.body.operands(user)).for_each(|it| users[it.index()] += 1);
        seeds.extend(block.instructions.iter().filter_map(|&id| seed(flow, id)));
    }
    let mut packer = Packer {
        context,
        homes: flow.homes(),
        places,
        users,
        incoming: flow.incoming(),
        packed: HashMap::new(),
        order: Vec::new(),
        effort: 4 * count,
    };
    // The first insertion has to follow both elements.
    seeds.retain(|&(insertions, pair)| packer.precedes(pair[1], insertions) && packer.adopt(flow, pair));
    // What is to follow each instruction.
    let mut additions: HashMap<ValueId, Vec<ValueId>> = HashMap::new();
    for pair in std::mem::take(&mut packer.order) {
        packer.complete(flow, pair, &mut additions);
    }
    for &(insertions, pair) in &seeds {
        remarks.taken("pack", flow[pair[0]].location, || "two halves are computed at once".into());
        for (lane, insertion) in (0..).zip(insertions) {
            let operands = [packer.packed[&pair], flow.body.constant(Type::I32, lane)];
            let half = flow.body.add(Op::ExtractElement, Type::HALF, &operands, flow[insertion].location);
            flow.body.operands_mut(insertion)[1] = half;
        }
    }
    let is_seed: hashbrown::HashSet<_> = seeds.iter().flat_map(|seed| seed.0).collect();
    for block in flow.block_ids().filter(|_| !seeds.is_empty()) {
        let mut instructions = Vec::new();
        for &id in &flow[block].instructions {
            instructions.extend(is_seed.contains(&id).then(|| flow.body.operands(id)[1]).into_iter().chain([id]));
            instructions.extend(additions.get(&id).into_iter().flatten());
        }
        flow[block].instructions = instructions;
    }
    !seeds.is_empty()
}

/// Two insertions that fill a dword, and their elements.
fn seed(flow: &Flow, id: ValueId) -> Option<(Pair, Pair)> {
    let parts = |id: ValueId| {
        let &[vector, element, index] =
            flow.body.operands(id).first_chunk().filter(|_| is_insertion(flow[id].op, flow[id].ty))?;
        Some((vector, element, flow.body.as_unsigned(index).filter(|_| !flow[id].is_constant())?))
    };
    let (before, high, second) = parts(id)?;
    let (_, low, first) = parts(before)?;
    (first % 2 == 0 && second == first + 1).then_some(([before, id], [low, high]))
}

impl Packer<'_> {
    fn precedes(&self, value: ValueId, [user, second]: Pair) -> bool {
        let place = |id: ValueId| (self.homes[id.index()], self.places[id.index()]);
        place(value) < place(user) && self.homes[user.index()] == self.homes[second.index()]
    }

    /// The pairs of operands, if one instruction can compute both.
    fn operands(&self, flow: &Flow, [low, high]: Pair) -> Option<SmallVec<[Pair; 3]>> {
        let home = *self.homes.get(low.index())?;
        if low == high
            || flow[low].op != flow[high].op
            || self.homes.get(high.index()) != Some(&home)
            || flow[low].is_constant()
            || flow[high].is_constant()
        {
            return None;
        }
        let is_packable = match flow[low].op {
            Op::Phi => {
                let [low, high] = [low, high].map(|phi| flow[home].parameters.iter().position(|&it| it == phi));
                let (low, high) = low.zip(high)?;
                return Some(
                    self.incoming[home]
                        .iter()
                        .map(|&edge| [low, high].map(|place| flow[edge].arguments[place]))
                        .collect(),
                );
            }
            Op::Intrinsic(callee) => {
                use ops::Op::{Fma, Fmuladd, Maxnum, Minnum};
                let is_alike = |&id: &ValueId| flow.body.operands(id).iter().all(|&it| flow[it].ty == Type::HALF);
                matches!(self.context.module[callee].treatment, Treatment::Operation(Fma | Fmuladd | Minnum | Maxnum))
                    && [low, high].iter().all(is_alike)
            }
            op => matches!(op, Op::FNeg | Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul)),
        };
        let [first, second] = [low, high].map(|id| flow.body.operands(id));
        (is_packable && first.len() == second.len())
            .then(|| first.iter().zip(second).map(|(&low, &high)| [low, high]).collect())
    }

    /// Whether an instruction can read the two from one register as they are.
    fn is_together(flow: &Flow, pair @ [low, high]: Pair) -> bool {
        let dword = |id: ValueId| match (flow[id].op, flow.body.operands(id)) {
            (Op::ExtractElement, &[vector, index]) => Some((vector, flow.body.as_unsigned(index)? / 2)),
            _ => None,
        };
        low == high
            || pair.iter().all(|&it| flow[it].is_constant())
            || dword(low).is_some_and(|it| Some(it) == dword(high))
    }

    /// Packs what the pair is computed from, if that saves instructions.
    fn adopt(&mut self, flow: &mut Flow, root: Pair) -> bool {
        let (mut seen, mut pending, mut found, mut gain) =
            (hashbrown::HashSet::<Pair>::from([root]), vec![root], Vec::new(), 1);
        while let Some(pair) = pending.pop() {
            let Some(effort) = self.effort.checked_sub(1) else { return false };
            self.effort = effort;
            match self.operands(flow, pair) {
                _ if self.packed.contains_key(&pair) => {}
                Some(operands) => {
                    let is_shared = pair.iter().any(|it| self.users[it.index()] > 2);
                    gain += if flow[pair[0]].is_phi() || flow[pair[0]].op == Op::FNeg {
                        0
                    } else if is_shared {
                        -1
                    } else {
                        1
                    };
                    found.push(pair);
                    pending.extend(operands.into_iter().filter(|&operand| seen.insert(operand)));
                }
                None if pair == root => return false,
                None => gain -= i32::from(!Self::is_together(flow, pair)),
            }
        }
        for &pair @ [low, high] in found.iter().filter(|_| gain > 0) {
            let both = flow.body.add_like(low, &[]);
            (flow[both].ty, flow[both].flags) = (PAIR, flow[low].flags & flow[high].flags);
            self.packed.insert(pair, both);
            self.order.push(pair);
        }
        gain > 0
    }

    fn complete(&self, flow: &mut Flow, pair: Pair, additions: &mut HashMap<ValueId, Vec<ValueId>>) {
        let (both, home, location) = (self.packed[&pair], self.homes[pair[0].index()], flow[pair[0]].location);
        let operands = self.operands(flow, pair).expect("it was adopted");
        let vector = |flow: &mut Flow, block, pair: Pair| {
            self.packed
                .get(&pair)
                .copied()
                .unwrap_or_else(|| Cursor::new(flow, block, location).build_vector(PAIR, &pair))
        };
        if flow[both].is_phi() {
            flow[home].parameters.push(both);
            for (&edge, operand) in self.incoming[home].iter().zip(operands) {
                let argument = vector(flow, edge.source, operand);
                flow[edge].arguments.push(argument);
            }
            return;
        }
        let length = flow[home].instructions.len();
        let operands: SmallVec<[_; 3]> = operands.into_iter().map(|operand| vector(flow, home, operand)).collect();
        flow.body.set_operands(both, &operands);
        // Each pair that it reads has an earlier last member, so that stands before it.
        let last = pair[usize::from(self.places[pair[1].index()] > self.places[pair[0].index()])];
        additions.entry(last).or_default().extend(flow[home].instructions.drain(length..).chain([both]));
    }
}
