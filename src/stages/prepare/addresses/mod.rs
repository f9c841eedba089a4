//! Computes the addresses of global memory and of LDS anew, in the order in which instructions take their parts.
//!
//! ```text
//! p + 4 * sext(group + lane + 16 * i + 3)    becomes    (p + 4 * sext(group)) + zext(%offset) + 12
//!                                                       with %offset = phi [4 * lane], [%offset + 64]
//! ```
//!
//! The uniform terms join the pointer. The per-lane ones become an offset of 32 bits if their ranges allow it. What
//! changes in a loop is added last, or becomes a phi of its own. Accesses that differ by a constant then share the rest.

mod ranges;
mod strength;
mod sums;
mod terms;

use hashbrown::HashMap;
use smallvec::SmallVec;

use self::ranges::{Range, Ranges};
use self::sums::{Addend, Adder, Chain};
use self::terms::{Extension, Splitter, Sum, Term};
use super::Context;
use super::cursor::Cursor;
use super::loops::counted::{Circuit, Induction, Nest};
use crate::cfg::LoopId;
use crate::diagnostic::Remarks;
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{AddressSpace, BlockId, Body, Flow, Op, ValueId};
use crate::target::Feature;

pub const NAME: &str = "split-addresses";
pub const STRENGTH: &str = "reduce-strength";
/// What a per-lane offset may be. Its sum with an immediate stays clear of the sign.
const OFFSETS: Range = Range(0, (1 << 31) - (1 << 24));

/// A term, with what decides its place.
#[derive(Clone, Copy)]
struct Placed {
    term: Term,
    is_divergent: bool,
    /// How many of the loops around the access change it.
    depth: u32,
    /// Of the term with its scale.
    range: Range,
}

impl Placed {
    fn is_small(&self) -> bool {
        Range(-OFFSETS.1 / 8, OFFSETS.1 / 8).holds(self.range)
    }
}

/// How many of the terms are not small, and are divergent or not.
fn large(terms: &[Placed], is_divergent: bool) -> usize {
    terms.iter().filter(|it| !it.is_small() && it.is_divergent == is_divergent).count()
}

struct Rewriter<'a> {
    context: &'a Context<'a>,
    nest: &'a Nest,
    uniformity: &'a Uniformity,
    homes: Vec<BlockId>,
    ranges: Ranges,
    adder: Adder<'a>,
    /// How many accesses start from each pointer.
    accesses: HashMap<ValueId, u32>,
    /// Each induction variable that does not wrap, with its loop.
    counters: HashMap<ValueId, (LoopId, Circuit, Induction)>,
    /// The phis that have been made, by their first value and their step, and how many dwords each loop has of them.
    phis: HashMap<(LoopId, Chain, i64, Option<ValueId>), ValueId>,
    phi_dwords: Vec<u32>,
    /// The next values of those phis, which go at the ends of the latches.
    steps: Vec<(BlockId, ValueId)>,
}

/// Returns whether any address has changed. The old ones are left for dead.
pub fn run(flow: &mut Flow, nest: &Nest, uniformity: &Uniformity, context: &Context, remarks: &mut Remarks) -> bool {
    let mut rewriter = Rewriter {
        context,
        nest,
        uniformity,
        homes: flow.homes(),
        ranges: Ranges::new(flow, context),
        adder: Adder::new(nest),
        accesses: HashMap::new(),
        counters: HashMap::new(),
        phis: HashMap::new(),
        steps: Vec::new(),
        phi_dwords: vec![0; nest.loops.count()],
    };
    rewriter.find_counters(flow);
    let pointers = flow.blocks.iter().flat_map(|block| &block.instructions);
    for pointer in pointers.filter_map(|&id| Some(flow.body.operands(id)[pointer_position(&flow.body, id, context)?])) {
        if let Some(last) = steps(&flow.body, pointer).last() {
            *rewriter.accesses.entry(flow.body.operands(last)[0]).or_default() += 1;
        }
    }
    let mut has_changed = false;
    for block in flow.block_ids() {
        for id in std::mem::take(&mut flow[block].instructions) {
            if let Some(position) = pointer_position(&flow.body, id, context) {
                let (pointer, location) = (flow.body.operands(id)[position], flow[id].location);
                if let Some(new) = rewriter.rewrite(&mut Cursor::new(flow, block, location), pointer, remarks) {
                    flow.body.operands_mut(id)[position] = new;
                    has_changed = true;
                }
            }
            flow[block].instructions.push(id);
        }
    }
    rewriter.adder.finish(flow);
    for (latch, next) in rewriter.steps {
        flow[latch].instructions.push(next);
    }
    has_changed
}

/// Whether any of the instructions is an access whose address has a variable index.
pub fn has_index(body: &Body, instructions: &[ValueId], context: &Context) -> bool {
    let pointers = instructions.iter().filter_map(|&id| Some(body.operands(id)[pointer_position(body, id, context)?]));
    context.is_on(NAME)
        && pointers.flat_map(|pointer| steps(body, pointer)).any(|step| !body[body.operands(step)[1]].is_constant())
}

/// The last few `getelementptr`s that lead to a pointer, which is one itself.
fn steps(body: &Body, pointer: ValueId) -> impl Iterator<Item = ValueId> {
    let is_step = |&pointer: &ValueId| matches!(body[pointer].op, Op::GetElementPtr { .. });
    std::iter::successors(Some(pointer), move |&it| Some(body.operands(it)[0]).filter(is_step)).take(4)
}

fn pointer_position(body: &Body, id: ValueId, context: &Context) -> Option<usize> {
    let position = match body[id].op {
        Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => 0,
        Op::Store(_) => 1,
        _ => return None,
    };
    let (pointer, gpu) = (&body[body.operands(id)[position]], context.target.gpu);
    let is_served = match pointer.ty.address_space()? {
        AddressSpace::GLOBAL | AddressSpace::CONSTANT => gpu.has(Feature::GlobalInstructions),
        space => space == AddressSpace::LOCAL && !gpu.has(Feature::LdsBaseRangeChecked),
    };
    (is_served && matches!(pointer.op, Op::GetElementPtr { .. }) && !pointer.is_constant()).then_some(position)
}

impl Rewriter<'_> {
    fn depth(&self, value: ValueId, block: BlockId) -> u32 {
        let (loops, home) = (&self.nest.loops, self.homes.get(value.index()).copied().unwrap_or(block));
        loops.depth(home) - loops.left(home, block).count() as u32
    }

    fn place(&mut self, flow: &Flow, term: Term, block: BlockId) -> Placed {
        let range = match self.ranges.of(flow, self.context, term.value) {
            _ if term.extension == Extension::Unsigned => Range(0, (1 << flow[term.value].ty.bits()) - 1),
            range => range,
        };
        let is_divergent = self.uniformity.is_divergent(term.value);
        Placed { term, is_divergent, depth: self.depth(term.value, block), range: range.times(Range::only(term.scale)) }
    }

    /// With the terms in the order in which they are added. `keeps_sums` leaves those whole that the loop does not change.
    fn split(
        &mut self,
        flow: &Flow,
        pointer: ValueId,
        block: BlockId,
        keeps_sums: bool,
    ) -> Option<(Sum, SmallVec<[Placed; 6]>)> {
        let (loops, homes) = (&self.nest.loops, &self.homes);
        let is_outside =
            |value: ValueId| loops.innermost(block).is_none_or(|id| !loops.contains(id, homes[value.index()]));
        let keeps = &|value: ValueId| keeps_sums && flow[value].ty.bits() < 64 && is_outside(value);
        let sum = Splitter { flow, context: self.context, ranges: &mut self.ranges, keeps }.split(pointer)?;
        let mut terms: SmallVec<[Placed; 6]> = sum.terms.iter().map(|&term| self.place(flow, term, block)).collect();
        terms.sort_by_key(|it| (it.depth, it.is_divergent, it.term.value));
        Some((sum, terms))
    }

    /// The address as a sum, unless that would cost more than it saves.
    fn worthwhile_split(
        &mut self,
        flow: &Flow,
        pointer: ValueId,
        block: BlockId,
    ) -> Option<(Sum, SmallVec<[Placed; 6]>)> {
        let is_wide = flow[pointer].ty.bits() == 64;
        let (mut sum, mut terms) = self.split(flow, pointer, block, false)?;
        let depth = self.nest.loops.depth(block);
        let is_alone = self.accesses.get(&sum.pointer) == Some(&1);
        // Each large term is extended and added by itself, so several of one kind are better left as their sum.
        let is_costly = |terms: &[Placed]| match large(terms, true) {
            0 => {
                large(terms, false)
                    > if depth == 0 && terms.iter().any(|it| it.is_divergent) { usize::from(!is_alone) } else { 2 }
            }
            _ => terms.iter().filter(|it| it.is_divergent || !it.is_small() && it.depth < depth.max(1)).count() > 1,
        };
        if is_wide && is_costly(&terms) || !is_wide && terms.len() > 1 {
            let keeps_sums = is_wide || sum.constant == 0;
            (sum, terms) = self.split(flow, pointer, block, keeps_sums)?;
            if is_wide
                && large(&terms, true) > 0
                && terms.iter().filter(|it| it.depth == depth && (it.is_divergent || !it.is_small())).count() > 1
            {
                return None;
            }
        }
        (!terms.is_empty()).then_some((sum, terms))
    }

    fn rewrite(&mut self, cursor: &mut Cursor, pointer: ValueId, remarks: &mut Remarks) -> Option<ValueId> {
        let (is_wide, depth) = (cursor.flow[pointer].ty.bits() == 64, self.nest.loops.depth(cursor.block));
        let (sum, terms) = self.worthwhile_split(cursor.flow, pointer, cursor.block)?;

        // An offset of 32 bits takes the small per-lane terms, and the small ones that change in the loop.
        let has_lanes = terms.iter().any(|it| it.is_divergent);
        let takes_offset =
            is_wide && !self.uniformity.is_divergent(sum.pointer) && large(&terms, true) == 0 && has_lanes;
        let is_in_offset =
            |it: &Placed| takes_offset && it.is_small() && (it.is_divergent || it.depth == depth && depth > 0);
        let (offset, mut base): (SmallVec<[_; 6]>, SmallVec<[_; 6]>) = terms.iter().copied().partition(is_in_offset);
        let span = offset.iter().fold(Range::only(0), |span, it| span.plus(it.range));
        // An offset that may be negative is raised, and the constant lowered.
        let bias = -span.0.min(0) as i64;
        if !OFFSETS.holds(span.plus(Range::only(bias))) {
            return None;
        }
        base.sort_by_key(|it| (it.depth, it.is_divergent, it.is_small()));
        if !offset.is_empty() || terms.len() > 1 {
            remarks.taken("address", cursor.location, || match offset.len() {
                0 => format!(
                    "the address is a sum of {} terms, added in an order that lets accesses share them",
                    terms.len()
                ),
                _ => "the address is a uniform base and a per-lane offset of 32 bits".into(),
            });
        }
        let mut address = self.total(cursor, Some(sum.pointer), &base, 0, remarks);
        if !offset.is_empty() {
            let offset = self.total(cursor, None, &offset, bias, remarks);
            address = self.adder.add_offset(cursor, address, offset);
        }
        let constant =
            cursor.constant(sums::index_type(cursor.type_of(address)), sum.constant.wrapping_sub(bias) as u64);
        Some(cursor.emit(Op::GetElementPtr { stride: 1 }, cursor.type_of(address), &[address, constant]))
    }

    /// The sum of the terms and a pointer, or without one their sum in 32 bits.
    fn total(
        &mut self,
        cursor: &mut Cursor,
        pointer: Option<ValueId>,
        terms: &[Placed],
        bias: i64,
        remarks: &mut Remarks,
    ) -> ValueId {
        let addend = |it: &Placed| Addend {
            term: it.term,
            group: (it.is_small() && it.range.0 >= 0).then_some((it.depth, it.is_divergent)),
        };
        let chain = Chain { pointer, addends: terms.iter().map(addend).collect(), bias };
        self.as_phi(cursor, &chain, terms, remarks).unwrap_or_else(|| self.adder.sum(cursor, &chain))
    }
}
