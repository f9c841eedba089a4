//! The built-in decision trees as Rust code, which the build script writes from the same tables that `walk` reads.
//!
//! A debug build checks each answer against the walk.

use super::tables::BUILTIN;
use super::walk::walk;
use super::{Hook, Match, Phase, Subject};
use crate::ops::{FloatMode, Op, Type, evaluate_fixed};
use crate::target::RuleId;

/// Leaves in `found` the first built-in rule that applies, and says whether there is one.
#[inline]
pub fn find<S: Subject>(phase: Phase, subject: &mut S, root: S::Node, found: &mut Match<S::Node>) -> bool {
    if S::SELECTS {
        generated::select(subject, root, found)
    } else if phase == Phase::Combine {
        generated::combine(subject, root, found)
    } else {
        generated::legalize(subject, root, found)
    }
}

#[inline]
pub fn projection(op: Op) -> Option<(Op, u8)> {
    generated::projection(op)
}

#[inline(never)]
fn walk_builtin<S: Subject>(subject: &mut S, root: S::Node, found: &mut Match<S::Node>, entry: u32) -> bool {
    walk(&BUILTIN, entry, &[], subject, root).map(|walked| *found = walked).is_ok()
}

#[inline(always)]
fn accept<Node: Copy, const N: usize>(found: &mut Match<Node>, rule: u16, bindings: [Node; N]) -> bool {
    found.rule = RuleId(rule);
    found.bindings[..N].copy_from_slice(&bindings);
    true
}

#[inline]
fn hook<S: Subject, const N: usize>(subject: &mut S, node: S::Node, hook: usize) -> Option<[S::Node; N]> {
    let mut results = [node; N];
    subject.hook(Hook::ALL[hook], node, &mut results).then_some(results)
}

/// One step of a condition, whose operation is a constant at each call.
#[inline(always)]
fn apply<const N: usize>(op: Op, ty: Type, operands: [(Type, Option<u64>); N]) -> (Type, Option<u64>) {
    (ty, evaluate_fixed(op, ty, operands, FloatMode::IEEE))
}

#[allow(unused, unreachable_code, clippy::all, reason = "what the code holds depends on the rules")]
mod generated {
    use tablegen_lite::rules::{Fact, Shape};

    use super::super::condition::{float, integer, known};
    use super::super::subject::{has_feature, has_flag, is_float, is_integer, satisfies, type_key};
    use super::{Match, Op, Subject, Type, accept, apply, hook, walk_builtin};
    use crate::ops::Kind;

    include!(concat!(env!("OUT_DIR"), "/native.rs"));

    #[inline]
    pub fn projection(op: Op) -> Option<(Op, u8)> {
        PROJECTIONS[op as usize]
    }
}
