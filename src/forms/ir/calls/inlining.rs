//! Decides which functions are inlined.
//!
//! A call is dear on a GPU: it waits for all memory, its arguments and results count as per-lane, and what it is given
//! a pointer to stays in scratch. So a function is inlined unless its copies would be large.

use std::fmt;

use super::{CallGraph, Needs, PlanOptions, calls_in};
use crate::forms::ir::{CallingConvention, Flags, FunctionId};
use crate::target::Input;

/// A function of so many instructions is inlined however often it is called.
const SMALL: u64 = 100;
/// How many instructions the further copies of a larger one may have together.
const COPIES: u64 = 4000;
/// How many calls deep inlining goes of its own accord.
const DEPTH: u32 = 500;

/// Why a call is not inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    External,
    Recursive,
    Replaceable,
    Attribute,
    Disabled,
    Deep,
    Large { instructions: u64, calls: usize },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::External => out.write_str("it is defined elsewhere"),
            Self::Recursive => out.write_str("it is recursive"),
            Self::Replaceable => out.write_str("the linker may replace it"),
            Self::Attribute => out.write_str("it is marked `noinline`"),
            Self::Disabled => out.write_str("inlining is disabled"),
            Self::Deep => write!(out, "it has inlined calls {DEPTH} deep"),
            Self::Large { instructions, calls } => write!(
                out,
                "it has {instructions} instructions and {}, and its copies may have {COPIES}",
                tablegen_lite::count(*calls, "call")
            ),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Policy {
    /// No call can overrule these two.
    Required,
    Impossible(Obstacle),
    Preferred,
    Declined(Obstacle),
}

impl Policy {
    pub(super) fn obstacle(self, call: Flags) -> Option<Obstacle> {
        match self {
            Self::Required => None,
            Self::Impossible(obstacle) => Some(obstacle),
            _ if call.contains(Flags::NO_INLINE) => Some(Obstacle::Attribute),
            _ if call.contains(Flags::ALWAYS_INLINE) => None,
            // Not every such call could be a jump.
            Self::Declined(Obstacle::Large { .. }) if call.contains(Flags::MUST_TAIL) => None,
            Self::Declined(obstacle) => Some(obstacle),
            Self::Preferred => None,
        }
    }
}

/// Whether each function is called, directly or not, by one that `picks` takes.
fn called_by(graph: &CallGraph, picks: impl Fn(FunctionId) -> bool) -> Vec<bool> {
    let mut is_called = vec![false; graph.module.functions.len()];
    let reached = graph.reached_from(graph.functions().filter(|&id| picks(id)));
    for id in reached {
        is_called[id.index()] = true;
    }
    is_called
}

/// `taken` tells whose address is taken.
pub(super) fn decide(graph: &CallGraph, needs: &[Needs], taken: &[bool], options: PlanOptions) -> Vec<Policy> {
    let (module, count) = (graph.module, needs.len());
    // A driver may be unable to link a shader to a callee, and a callee would write memory in helper lanes.
    let is_in_shader = called_by(graph, |id| module[id].convention.is_shader());
    let has_helpers =
        called_by(graph, |id| module[id].convention == CallingConvention::Pixel && needs[id.index()].needs_helpers);
    let mut policies = vec![Policy::Impossible(Obstacle::Recursive); count];
    let (mut sizes, mut depths) = (vec![0_u64; count], vec![0; count]);
    for id in graph.groups.iter().filter(|group| !graph.is_recursive(group)).map(|group| group[0]) {
        let (function, index) = (&module[id], id.index());
        let Some(body) = &function.body else {
            policies[index] = Policy::Impossible(Obstacle::External);
            continue;
        };
        sizes[index] = body.instruction_count() as u64;
        for (callee, _) in calls_in(module, id).filter(|&(to, flags)| policies[to.index()].obstacle(flags).is_none()) {
            sizes[index] = sizes[index].saturating_add(sizes[callee.index()]);
            depths[index] = depths[index].max(depths[callee.index()] + 1);
        }
        let (has, calls) = (|key| function.attributes.get(key).is_some(), graph.call_count(id));
        let stays = taken[index] || !function.symbol.linkage.is_discardable();
        let copies = (calls as u64 + u64::from(stays)).saturating_sub(1);
        let lacks_inputs = function.convention == CallingConvention::Gfx
            && !needs[index].calls_unknown
            && needs[index].inputs.iter().any(|input| input != Input::FlatScratchInit);
        policies[index] = match () {
            () if needs[index].is_part_of_entry || has_helpers[index] || lacks_inputs => Policy::Required,
            () if has("alwaysinline") => Policy::Preferred,
            () if function.symbol.linkage.is_replaceable() => Policy::Impossible(Obstacle::Replaceable),
            () if has("noinline") => Policy::Declined(Obstacle::Attribute),
            () if !options.inlines => Policy::Declined(Obstacle::Disabled),
            () if is_in_shader[index] => Policy::Preferred,
            () if depths[index] >= DEPTH => Policy::Declined(Obstacle::Deep),
            () if sizes[index] <= SMALL || sizes[index].saturating_mul(copies) <= COPIES => Policy::Preferred,
            () => Policy::Declined(Obstacle::Large { instructions: sizes[index], calls }),
        };
    }
    policies
}
