//! Unrolls innermost loops whose count is constant: wholly if that is small enough, and else by a divisor of the count.
//!
//! The copies come first and the original last, so whatever follows the loop keeps its operands.

use super::copies::Copier;
use super::counted::{Circuit, Induction, Nest};
use crate::diagnostic::{Location, Remarks};
use crate::forms::ir::{BinaryOp, BlockId, CastOp, Edge, Flags, Flow, Op, Type, Unroll, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::Cursor;

pub const NAME: &str = "unroll-loops";
/// The most instructions of a loop that is unrolled wholly, in part, and on request.
const WHOLE: u64 = 450;
const PART: u64 = 160;
const REQUESTED: u64 = 16_000;
/// How many instructions unrolling may add to a function, of its own accord and in all.
pub const GROWTH: [u64; 2] = [4000, 64_000];

/// Whether selection usually folds the instruction away.
fn is_free(flow: &Flow, id: ValueId) -> bool {
    let has_constant = || flow.body.operands(id).last().is_some_and(|&it| flow[it].is_constant());
    match flow[id].op {
        Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast) | Op::FNeg | Op::ExtractValue(_) | Op::ShuffleVector => {
            true
        }
        Op::ExtractElement | Op::InsertElement | Op::Binary(BinaryOp::Add) => has_constant(),
        _ => false,
    }
}

/// `grown` counts the instructions that have been added. Returns whether a loop has gone, and whether any has changed.
pub fn run(flow: &mut Flow, nest: &Nest, grown: &mut u64, context: &Context, remarks: &mut Remarks) -> [bool; 2] {
    let (loops, mut outcome) = (&nest.loops, [false; 2]);
    let mut members = vec![Some(Vec::new()); loops.count()];
    loops.all().filter_map(|id| loops.parent(id)).for_each(|outer| members[outer.index()] = None);
    for block in nest.graph.blocks() {
        if let Some(it) = loops.innermost(block).and_then(|id| members[id.index()].as_mut()) {
            it.push(block);
        }
    }
    for (id, blocks) in loops.all().zip(members).filter_map(|(id, blocks)| Some((id, blocks?))) {
        let Some(circuit) = nest.circuit(flow, id) else { continue };
        let (location, latch) = (flow[flow[circuit.back.source].terminator].location, circuit.back.source);
        let wish = context.module.unrolling.get(&flow[circuit.header].location).copied();
        let instructions = || blocks.iter().flat_map(|&block| &flow[block].instructions);
        let weigh = |&id: &ValueId| if is_free(flow, id) { 0 } else { 1 + u64::from(flow[id].op.is_call()) * PART };
        // Two operations on halves often become one.
        let halves = instructions()
            .filter(|&&id| flow[id].ty == Type::HALF && matches!(flow[id].op, Op::Binary(_)))
            .count() as u64;
        let (size, length) = (
            instructions().map(weigh).sum::<u64>() - halves / 2 + 3 * (blocks.len() as u64 - 1),
            instructions().count() as u64 + blocks.len() as u64,
        );
        let leaves = |&block: &BlockId| flow[block].edges.iter().any(|edge| !loops.contains(id, edge.target));
        let is_bound = |&id: &ValueId| matches!(flow[id].op, Op::InlineAsm(_) | Op::Alloca { .. });
        let room = GROWTH[usize::from(wish.is_some())].saturating_sub(*grown) / length + 1;
        let (count, factor) = match circuit.count(flow) {
            _ if wish == Some(Unroll::Never) || flow[flow[latch].terminator].flags.contains(Flags::UNROLLED) => {
                continue;
            }
            None => (None, Err("its count is not a constant")),
            Some(_) if blocks.iter().filter(|block| leaves(block)).ne([&latch]) => (None, Err("it has several exits")),
            Some(_) if instructions().any(is_bound) => (None, Err("it has inline assembly or an alloca")),
            Some(count) => (
                Some(count.trips),
                factor(count.trips, size.max(1), blocks.len() > 2, room, wish).ok_or("it would be too large"),
            ),
        };
        match factor {
            Ok(factor) => {
                let is_whole = Some(factor) == count;
                remarks.taken("unroll", location, || {
                    format!("the loop is unrolled {}{factor} times", if is_whole { "wholly, " } else { "" })
                });
                unroll(flow, circuit, &blocks, factor, is_whole);
                *grown += length * (factor - 1);
                outcome = [outcome[0] || is_whole, true];
            }
            Err(reason) => {
                remarks.missed("unroll", location, Location::NONE, || format!("the loop is not unrolled: {reason}"))
            }
        }
    }
    outcome
}

/// How many copies the loop gets. `room` is the most that the function has room for.
fn factor(trips: u64, size: u64, has_branches: bool, room: u64, wish: Option<Unroll>) -> Option<u64> {
    let [whole, part] = match wish {
        Some(Unroll::Times(times)) => [u64::from(times).min(REQUESTED / size); 2],
        Some(_) => [REQUESTED / size, PART / size],
        None => [WHOLE / size, if has_branches { PART * 3 / 4 } else { PART } / size],
    };
    if trips <= whole.min(room).max(1) {
        Some(trips)
    } else {
        (2..=part.min(room)).rev().find(|&it| trips.is_multiple_of(it))
    }
}

fn unroll(flow: &mut Flow, circuit: Circuit, blocks: &[BlockId], factor: u64, is_whole: bool) {
    let Circuit { header, entry, back } = circuit;
    let inductions: Vec<Induction> = circuit.inductions(flow).collect();
    let (mut copier, mut arriving) = (Copier::default(), entry);
    // Each next value is counted from the phi of the first copy, so that no chain of sums is left.
    let mut firsts = Vec::new();
    let count_from = |flow: &mut Flow, next: ValueId, first: ValueId, distance: i64| {
        let distance = flow.body.constant(flow[next].ty, distance as u64);
        flow.body.set_operands(next, &[first, distance]);
        flow[next].op = Op::Binary(BinaryOp::Add);
        flow[next].flags = Flags::empty();
    };
    for number in 1..factor {
        flow[arriving].target = copier.copy(flow, blocks);
        if number == 1 {
            firsts.extend(inductions.iter().map(|it| copier.value(it.phi)));
        }
        for (induction, &first) in inductions.iter().zip(&firsts).filter(|_| number > 1) {
            count_from(flow, copier.value(induction.next), first, induction.step.wrapping_mul(number as i64));
        }
        let latch = copier.block(back.source);
        let edge = flow[latch].edges.swap_remove(back.slot as usize);
        Cursor::at_end(flow, latch).jump(Edge { target: header, ..edge });
        arriving = flow.edge_ids(latch).next().expect("a jump has an edge");
    }
    for (induction, &first) in inductions.iter().zip(&firsts) {
        count_from(flow, induction.next, first, induction.step.wrapping_mul(factor as i64));
    }
    if is_whole {
        let exit = flow[back.source].edges.swap_remove(1 - back.slot as usize);
        Cursor::at_end(flow, back.source).jump(exit);
    } else {
        let branch = flow[back.source].terminator;
        flow[branch].flags |= Flags::UNROLLED;
        flow[back].target = flow[entry].target;
    }
}
