//! Brings a function into the shape that the DAG builder translates one to one.
//!
//! # What is left
//!
//! No `Switch`, `MemCopy`, `MemSet`, `Lifetime` or masked access; no division or remainder of more than 64
//! bits, and no `frem` without `afn`;
//! no `AtomicRmw` or `CmpXchg` that the GPU lacks, below 32 bits, or on private memory. An `Alloca` that remains
//! needs scratch; those of constant size are in the entry block. Each value is known to be uniform or divergent. The
//! descriptor and scalar offset of a buffer access are uniform, apart from the offset of `s.buffer.load`. So are
//! the callee and the `inreg` arguments of a call.
//!
//! Blocks are in layout order: every block is reachable, every edge but a loop's back edge leads forward, and loops and
//! divergent regions are contiguous. There is one `Return` or `Unreachable`, and it ends the last block. A loop has one
//! preheader. A block's two successors differ, and a phi names each predecessor once. No edge leads from a block with
//! two successors to a block with phis, apart from the skip edge of an `If` or `Else` and the back edge of a `Loop`.
//!
//! # Divergent control flow
//!
//! The condition of a `Branch` is uniform. One whose condition is `true` is the way out of an endless loop. The rest
//! is explicit, and a mask is a uniform integer of the wave's size:
//!
//! ```text
//! head:  %saved = if %c, then, flow            before: jump header
//! then:  ...; jump flow                        header: %left = phi [0, before], [%gone, latch]
//! flow:  phis                                          ...
//!        %again = else %saved, other, join     latch:  %gone = if_break %done, %left
//! other: ...; jump join                                %last = leave_loop %x
//! join:  phis                                          loop %gone, header, exit
//!        end_cf %again                         exit:   end_cf %gone
//! ```
//!
//! - A region's first block follows its `If` or `Else` and has no other predecessor. Its last block ends in a `Jump`
//!   and is followed by the join, whose only other predecessor is the branching block: the skip edge. Without an else
//!   part, the join of the `If` has the `EndCf`.
//! - An `Else` is alone in its block, apart from phis. An `EndCf` is first after the phis; a block has at most one.
//! - A `Loop` ends the only latch of its loop, and is the only way out. The exit follows it and has no phis.
//! - A value that is used after a divergent loop passes through a `LeaveLoop` in the latch. The mask and `i1` values
//!   do not.
//! - An `i1` is held as a lane mask whose inactive lanes are unspecified, and its phis copy the whole mask. Where
//!   lanes must keep their bits, at a join and on leaving a loop, a `MergeLanes` says so. Its `old` operand must be
//!   computed where it is defined, not again under the narrower mask. Vectors and aggregates cross such places with
//!   their `i1` parts taken out.
//! - A phi at a join may be uniform if its value on the skip edge is undefined. A phi whose other operands are
//!   undefined is not the same as its one operand, which need not dominate it.

mod addresses;
mod cursor;
mod expansions;
mod loops;
mod simplification;
mod structure;

use std::borrow::Cow;

use self::expansions::{
    atomics, descriptors, division, fat_pointers, inline, inlined_size, kills, masked, memory, printf, remainder,
    switches, wave_atomics,
};
use self::loops::counted::Nest;
use self::loops::{canonical, exits, hoist, rotate, unroll};
use self::simplification::{allocas, dead_code, halves, simplify, sink, spaces};
use self::structure::{layout, repair, structurize};
use crate::diagnostic::{Remarks, Result};
use crate::forms::ir::calls::CallPlan;
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::forms::ir::regions::Regions;
use crate::forms::ir::uniformity::{Sources, Uniformity};
use crate::forms::ir::{
    BlockId, Body, CallingConvention, CastOp, Flow, Function, FunctionId, Module, Op, Type, ValueData, ValueId,
};
use cursor::{Rewritten, rewrite_some};
pub use inlined_size::check_inlined_size;
pub use printf::bind_printf;
#[cfg(test)]
pub use simplify::tidy;

/// An alloca that holds the address of another frees that one by going. This many levels are followed.
const MAX_PROMOTION_ROUNDS: usize = 8;
/// A loop that gets a hub may hold others that need one. This many levels are followed.
const MAX_HUB_ROUNDS: usize = 8;

/// A loop may be unrolled once those in it have gone. This many levels are followed.
const MAX_UNROLL_ROUNDS: usize = 4;

/// The steps that can be disabled.
pub const PARTS: [&str; 8] = [
    halves::NAME,
    rotate::NAME,
    unroll::NAME,
    addresses::NAME,
    addresses::STRENGTH,
    hoist::NAME,
    sink::NAME,
    wave_atomics::NAME,
];

/// What matters here of the GPU.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub wave_size: u32,
    /// Its instructions and modes decide which atomic updates are loops.
    pub gpu: crate::target::Target,
}

#[derive(Debug)]
pub struct Prepared<'a> {
    pub body: Cow<'a, Body>,
    pub uniformity: Uniformity,
}

struct Context<'a> {
    module: &'a Module,
    traits: &'a IntrinsicTraits,
    calls: &'a CallPlan,
    function: &'a Function,
    body: &'a Body,
    target: &'a Target,
    disabled: &'a [String],
}

impl Context<'_> {
    fn is_on(&self, step: &str) -> bool {
        !self.disabled.iter().any(|name| name == step)
    }
}

bitflags::bitflags! {
    /// The passes that have something to do.
    #[derive(Clone, Copy)]
    struct Work: u16 {
        const CALLS = 1 << 0;
        const ALLOCAS = 1 << 1;
        const TRANSFERS = 1 << 2;
        const FLAT_POINTERS = 1 << 3;
        const EXPANSIONS = 1 << 4;
        const KILLS = 1 << 5;
        const FAT_POINTERS = 1 << 6;
        const INDICES = 1 << 7;
        const HALVES = 1 << 8;
    }
}

impl Work {
    fn of(values: &[ValueData], function: &Function) -> Self {
        let is_kernel = function.convention == CallingConvention::Kernel;
        values.iter().map(|value| Self::of_value(value, is_kernel)).collect()
    }

    #[inline(always)]
    fn of_value(value: &ValueData, is_kernel: bool) -> Self {
        match value.op {
            Op::Call(_) | Op::IndirectCall(_) => Self::CALLS,
            Op::Alloca { .. } => Self::ALLOCAS,
            kills::KILL | kills::DEMOTE => Self::KILLS,
            Op::MemCopy { .. } | Op::MemSet { .. } | masked::LOAD | masked::STORE => Self::TRANSFERS,
            Op::Cast(CastOp::AddrSpaceCast) if value.ty == spaces::FLAT => Self::FLAT_POINTERS,
            Op::Parameter(_) if is_kernel && value.ty == spaces::FLAT => Self::FLAT_POINTERS,
            Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Lifetime { .. } => Self::EXPANSIONS,
            Op::Binary(_) if division::is_wide(value) || remainder::is_exact(value) => Self::EXPANSIONS,
            _ if fat_pointers::is_pointer(value.ty) => Self::FAT_POINTERS,
            Op::GetElementPtr { .. } => Self::INDICES,
            op if halves::is_insertion(op, value.ty) => Self::HALVES,
            _ => Self::empty(),
        }
    }
}

/// Prepares a function that has a body.
pub fn run<'a>(
    module: &'a Module,
    traits: &IntrinsicTraits,
    calls: &CallPlan,
    id: FunctionId,
    target: &Target,
    disabled: &[String],
    remarks: &mut Remarks,
) -> Result<Prepared<'a>> {
    let function = &module[id];
    let body = function.body.as_ref().expect("only definitions are compiled");
    let context = Context { module, traits, calls, function, body, target, disabled };
    let (work, sources) = (Work::of(&body.values, function), Sources::new(module, traits, function));
    let has_indices =
        work.contains(Work::INDICES) && addresses::has_index(body, &body[BlockId::ENTRY].instructions, &context);
    if (work - Work::INDICES).is_empty() && body.blocks.len() == 1 && !has_indices {
        let uniformity = sources.analyze_straight(body);
        let needs_loop = |&id: &ValueId| {
            descriptors::may_need_scalars(body[id].op, &context)
                && descriptors::scalar_positions(body, id, &context)
                    .any(|position| uniformity.is_divergent(body.operands(id)[position]))
                || wave_atomics::update(body, id, &context).is_some()
        };
        if !traits.has_buffer_accesses() || !body[BlockId::ENTRY].instructions.iter().any(needs_loop) {
            return Ok(Prepared { body: Cow::Borrowed(body), uniformity });
        }
    }
    let mut flow = Flow::open(body);
    let work = expand(&mut flow, work, &context, remarks)?;
    shape_loops(&mut flow, &context, remarks)?;
    if work.contains(Work::HALVES)
        && target.gpu.has(crate::target::Feature::PackedArithmetic)
        && context.is_on(halves::NAME)
        && halves::run(&mut flow, &context, remarks)
    {
        dead_code::remove(&mut flow, traits);
    }
    let uniformity = lay_out(&mut flow, &sources, work, &context, remarks)?;
    Ok(Prepared { body: Cow::Owned(flow.close()), uniformity })
}

/// Leaves only instructions that the builder knows, in a reducible graph. Returns what there was to do.
fn expand(flow: &mut Flow, mut work: Work, context: &Context, remarks: &mut Remarks) -> Result<Work> {
    if work.intersects(Work::CALLS | Work::ALLOCAS) {
        inline::run(flow, context, remarks)?;
        work |= Work::of(&flow.body.values[context.body.values.len()..], context.function);
    }
    if work.contains(Work::KILLS) {
        kills::run(flow, context)?;
    }
    if work.contains(Work::TRANSFERS) {
        flow.sort();
        let is_transfer = |value: &ValueData| Work::of_value(value, false).contains(Work::TRANSFERS);
        rewrite_some(flow, is_transfer, |cursor, id| {
            Ok(if matches!(cursor.flow[id].op, masked::LOAD | masked::STORE) {
                masked::expand(cursor, id)
            } else {
                memory::expand(cursor, id)
            })
        })?;
    }
    simplify::run(flow, context.traits);
    for _ in 0..MAX_PROMOTION_ROUNDS {
        if !work.contains(Work::ALLOCAS) || !allocas::promote(flow, context, remarks)? {
            break;
        }
        dead_code::remove(flow, context.traits);
        simplify::run(flow, context.traits);
    }
    if work.contains(Work::FLAT_POINTERS) {
        spaces::run(flow, context)?;
        dead_code::remove(flow, context.traits);
    }
    let count = flow.blocks.len();
    if work.contains(Work::EXPANSIONS) {
        let may_expand = |value: &ValueData| Work::of_value(value, false).contains(Work::EXPANSIONS);
        rewrite_some(flow, may_expand, |cursor, id| match cursor.flow[id].op {
            Op::Lifetime { .. } => Ok(Rewritten::Removed),
            _ if remainder::is_exact(&cursor.flow[id]) => Ok(remainder::expand(cursor, id)),
            Op::Binary(_) => Ok(division::expand(cursor, id)),
            _ => atomics::expand(cursor, id, context.target, remarks),
        })?;
    }
    if work.contains(Work::FAT_POINTERS) {
        let is_access =
            |value: &ValueData| matches!(value.op, Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_));
        rewrite_some(flow, is_access, |cursor, id| Ok(fat_pointers::expand(cursor, id, context)))?;
    }
    if switches::run(flow) | canonical::unify_ends(flow, context.function.result.ty) || flow.blocks.len() != count {
        simplify::run(flow, context.traits);
    }
    if canonical::make_reducible(flow)? {
        switches::run(flow);
        simplify::run(flow, context.traits);
    }
    Ok(work)
}

fn shape_loops(flow: &mut Flow, context: &Context, remarks: &mut Remarks) -> Result<()> {
    let has_loops =
        |flow: &Flow| flow.block_ids().any(|block| flow[block].edges.iter().any(|edge| edge.target <= block));
    let nest = |flow: &mut Flow| canonical::add_preheaders(flow).map(|_| Nest::new(flow));
    if has_loops(flow) && context.is_on(rotate::NAME) {
        let nest = nest(flow)?;
        if rotate::run(flow, &nest, context.traits, remarks) {
            simplify::run(flow, context.traits);
            dead_code::remove(flow, context.traits);
        }
    }
    let mut grown = 0;
    for _ in (0..MAX_UNROLL_ROUNDS).filter(|_| context.is_on(unroll::NAME)) {
        if !has_loops(flow) {
            break;
        }
        let nest = nest(flow)?;
        let [has_gone, has_changed] = unroll::run(flow, &nest, &mut grown, context, remarks);
        if has_changed {
            simplify::run(flow, context.traits);
            dead_code::remove(flow, context.traits);
        }
        if !has_gone {
            break;
        }
    }
    Ok(())
}

/// Finds what is divergent, and makes that part of the control flow explicit.
fn lay_out(
    flow: &mut Flow,
    sources: &Sources,
    work: Work,
    context: &Context,
    remarks: &mut Remarks,
) -> Result<Uniformity> {
    let types = &context.module.types;
    canonical::normalize(flow, context.function.result.ty)?;
    repair::expose_masks(flow, types)?;
    let mut regions = Regions::new(flow.graph());
    let mut uniformity = sources.analyze(flow, &regions);
    let nest = std::cell::LazyCell::new({
        let graph = regions.graph.clone();
        || Nest::of(graph)
    });
    let has_indices = flow.blocks.iter().any(|block| addresses::has_index(&flow.body, &block.instructions, context));
    if has_indices && addresses::run(flow, &nest, &uniformity, context, remarks) {
        dead_code::remove(flow, context.traits);
        uniformity = sources.analyze(flow, &regions);
    }
    if context.is_on(hoist::NAME) {
        hoist::run(flow, &regions, &uniformity, context, remarks);
    }
    if flow.blocks.len() > 2 && context.is_on(sink::NAME) {
        sink::run(flow, &nest, context, remarks);
    }
    let has_buffers = context.traits.has_buffer_accesses() || work.contains(Work::FAT_POINTERS);
    if (has_buffers || work.contains(Work::EXPANSIONS))
        && context.is_on(wave_atomics::NAME)
        && wave_atomics::run(flow, &regions, &uniformity, context, remarks)?
    {
        canonical::normalize(flow, context.function.result.ty)?;
        regions = Regions::new(flow.graph());
        uniformity = sources.analyze(flow, &regions);
    }
    for _ in 0..MAX_HUB_ROUNDS {
        if !exits::gather(flow, &regions, &uniformity)? {
            break;
        }
        switches::run(flow);
        flow.sort();
        repair::expose_masks(flow, types)?;
        regions = Regions::new(flow.graph());
        uniformity = sources.analyze(flow, &regions);
    }
    if (has_buffers || work.contains(Work::CALLS)) && descriptors::run(flow, &regions, &uniformity, context, remarks)? {
        regions = Regions::new(flow.graph());
        uniformity = sources.analyze(flow, &regions);
    }
    if flow.blocks.iter().any(|block| block.edges.len() > 1 && uniformity.is_divergent(block.terminator)) {
        if regions.flatten(&uniformity.guarded) {
            uniformity = sources.analyze(flow, &regions);
        }
        let first_new = ValueId::new(flow.body.values.len());
        structurize::run(flow, &regions, &uniformity, Type::int(context.target.wave_size))?;
        repair::run(flow, types)?;
        repair::classify_new_values(flow, first_new, &mut uniformity);
        structure::sharing::run(flow, &uniformity);
        simplify::remove_needless_phis(flow);
        flow.apply_replacements();
        dead_code::remove(flow, context.traits);
    } else {
        layout::follow_regions(flow, &regions);
    }
    layout::merge_neighbours(flow);
    layout::split_critical_edges(flow);
    Ok(uniformity)
}
