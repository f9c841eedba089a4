//! Finds where the work of an IR instruction went, if it has no code of its own.
//!
//! Links lead from each instruction to others: to one that has taken it over, to its users, and for a store or a branch
//! to where its effect shows. A search from all code backward follows the surest kind of link first. What it never
//! reaches is dead.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::explanation::{Entry, Index};
use crate::Stage;
use crate::diagnostic::Location;
use crate::forms::dag::demand;
use crate::forms::ir::{Body, Op, ValueId};
use crate::forms::{dag, ir, mir};

/// How many entries are named for one that has no code of its own.
const MOST_REPLACEMENTS: usize = 4;
/// How many instructions of a block a branch or a call leads to, beside its last.
const MOST_FOLLOWERS: usize = 32;
/// How many `getelementptr`s and casts are followed to an alloca.
const MOST_STEPS: usize = 32;

/// From the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// The other computes the same, or more.
    TakenOver,
    /// The other uses it, in the last form that holds it.
    LastUse,
    Use,
    /// The other is the variable that it writes, or runs after it.
    Effect,
    /// The other is a constant whatever its value, as `and %x, 0` is. That cancels the uses that the IR shows.
    Discarded,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub from: Location,
    pub to: Location,
    pub relation: Relation,
    /// The stage that leaves the use, or that does the taking over.
    pub stage: Stage,
}

fn uses(stage: Stage) -> impl Fn((Location, Location)) -> Link {
    move |(from, to)| Link { from, to, relation: Relation::Use, stage }
}

fn instructions(body: &Body) -> impl Iterator<Item = ValueId> {
    body.blocks.iter().flat_map(|block| block.instructions.iter().copied())
}

pub fn of_ir(stage: Stage, body: &Body) -> impl Iterator<Item = Link> {
    let operands =
        move |user| body.operands(user).iter().map(move |&value| (body[value].location, body[user].location));
    instructions(body).flat_map(operands).map(uses(stage))
}

/// A constant has only the location of its first user, and is left out.
pub fn of_dag(stage: Stage, function: &dag::Function) -> Vec<Link> {
    let (dag, demand, mut pairs) = (&function.dag, demand::of(function), Vec::new());
    for &user in dag.order().iter().filter(|&&user| demand[user].live) {
        let incoming = (dag[user].op == crate::ops::Op::Parameter).then(|| dag.incoming(&function.frame.flow, user));
        let values = dag.operands(user).iter().copied().chain(incoming.into_iter().flatten());
        pairs.extend(
            values.filter(|&value| dag.constant(value).is_none()).map(|it| (dag[it].location, dag[user].location)),
        );
    }
    pairs.into_iter().map(uses(stage)).collect()
}

pub fn of_mir(stage: Stage, function: &mir::Function) -> Vec<Link> {
    let all = || function.blocks.iter().flat_map(|block| &block.instructions);
    let registers =
        |operands: &[mir::Operand]| operands.iter().filter_map(|it| it.virtual_register()).collect::<Vec<_>>();
    let mut homes = vec![Location::NONE; function.registers.len()];
    all().for_each(|it| registers(it.definitions()).into_iter().for_each(|result| homes[result.index()] = it.location));
    let homes = &homes;
    let read = |user: &mir::Instruction| {
        let location = user.location;
        registers(user.uses()).into_iter().map(move |register| (homes[register.index()], location))
    };
    all().flat_map(read).map(uses(stage)).collect()
}

/// What the text itself tells of a function and of those that are `inlined` in it. `end` is where its code returns.
pub fn of_input(module: &ir::Module, own: ir::FunctionId, inlined: &[ir::FunctionId], end: Location) -> Vec<Link> {
    let body_of = |id: ir::FunctionId| module[id].body.as_ref().expect("only definitions are compiled and inlined");
    let returns =
        |body: &Body| instructions(body).filter(|&id| body[id].op == Op::Return).take(MOST_FOLLOWERS).collect();
    let callees: HashMap<_, (_, Vec<_>)> =
        inlined.iter().map(|&id| (id, (body_of(id), returns(body_of(id))))).collect();
    let mut links = Vec::new();
    for (function, body) in [own].iter().chain(inlined).map(|&id| (id, body_of(id))) {
        links.extend(of_ir(Stage::Parse, body));
        let mut link = |from, to, relation| links.push(Link { from, to, relation, stage: Stage::Prepare });
        for id in instructions(body) {
            let (here, operands) = (body[id].location, body.operands(id));
            match body[id].op {
                Op::Call(callee) if let Some((inner, returns)) = callees.get(&callee) => {
                    for (position, &argument) in operands.iter().enumerate().take(module[callee].parameters.len()) {
                        let parameter = inner[ValueId::new(position)].location;
                        link(body[argument].location, parameter, Relation::Use);
                        if let Some(it) = variable(body, argument) {
                            link(parameter, it, Relation::Effect);
                        }
                    }
                    for &last in returns {
                        link(inner[last].location, here, Relation::Use);
                        inner.operands(last).iter().for_each(|&it| link(here, inner[it].location, Relation::TakenOver));
                    }
                    followers(inner, ir::BlockId::ENTRY).for_each(|first| link(here, first, Relation::Effect));
                }
                Op::Return | Op::Unreachable if function == own => link(here, end, Relation::Effect),
                op if op.is_terminator() => {
                    let next = body.targets(id).iter().flat_map(|&block| followers(body, block));
                    next.for_each(|next| link(here, next, Relation::Effect));
                }
                Op::Store(_) | Op::MemCopy { .. } | Op::MemSet { .. } | Op::AtomicRmw(..) | Op::CmpXchg(_) => {
                    let pointer = operands[usize::from(matches!(body[id].op, Op::Store(_)))];
                    if let Some(it) = variable(body, pointer) {
                        link(here, it, Relation::Effect);
                    }
                }
                _ => {}
            }
        }
    }
    links
}

fn followers(body: &Body, block: ir::BlockId) -> impl Iterator<Item = Location> {
    let all = &body[block].instructions;
    all.iter().take(MOST_FOLLOWERS).chain(all.last()).map(|&id| body[id].location)
}

/// The alloca or the parameter that a pointer is derived from.
fn variable(body: &Body, pointer: ValueId) -> Option<Location> {
    let before =
        |&id: &ValueId| matches!(body[id].op, Op::GetElementPtr { .. } | Op::Cast(_)).then(|| body.operands(id)[0]);
    let root = &body[std::iter::successors(Some(pointer), before).take(MOST_STEPS).last()?];
    (matches!(root.op, Op::Alloca { .. } | Op::Parameter(_)) && root.ty.address_space().is_some())
        .then_some(root.location)
}

/// Fills in where each entry without code leads. `last_stages` has for each the last stage that leaves a part of it.
pub fn resolve(entries: &mut [Entry], index: &Index, links: impl Iterator<Item = Link>, last_stages: &[Stage]) {
    let (mut onward, mut backward) = (vec![Vec::new(); entries.len()], vec![Vec::new(); entries.len()]);
    let (discards, links): (Vec<_>, Vec<_>) = links.partition(|link| link.relation == Relation::Discarded);
    // Of an instruction that is inlined or unrolled, one copy may be a constant and another not.
    let in_code: HashSet<_> =
        links.iter().filter(|link| link.stage >= Stage::Build).flat_map(|it| [it.from, it.to]).collect();
    let discards: HashSet<_> =
        discards.iter().filter(|it| !in_code.contains(&it.to)).map(|it| (it.from, it.to)).collect();
    for link in links.into_iter().filter(|link| !discards.contains(&(link.from, link.to))) {
        let Some((from, to)) = index.get(link.from).zip(index.get(link.to)) else { continue };
        let entry = &mut entries[from];
        if from != to && link.stage == Stage::Merge && !entry.code.is_empty() && entry.merged_into.is_none() {
            entry.merged_into = Some(to);
        } else if from != to && entry.code.is_empty() {
            let is_last = link.relation == Relation::Use && link.stage == last_stages[from];
            let relation = if is_last { Relation::LastUse } else { link.relation };
            onward[from].push((relation, Reverse(link.stage), to));
            backward[to].push((relation, from));
        }
    }
    let mut reached: Vec<usize> = (0..entries.len()).filter(|&entry| !entries[entry].code.is_empty()).collect();
    let mut ends: Vec<_> = (0..entries.len()).map(|entry| (!entries[entry].code.is_empty()).then_some(entry)).collect();
    for allowed in [Relation::TakenOver, Relation::LastUse, Relation::Use, Relation::Effect] {
        for place in 0.. {
            let Some(&target) = reached.get(place) else { break };
            for &(relation, from) in &backward[target] {
                if relation <= allowed && ends[from].is_none() {
                    onward[from].sort_by_key(|&(relation, stage, _)| (relation, stage));
                    ends[from] = choose(&mut entries[from], &onward[from], &ends);
                    reached.push(from);
                }
            }
        }
    }
    for (entry, end) in entries.iter_mut().zip(ends).skip(1).filter(|(entry, _)| entry.code.is_empty()) {
        (entry.code_at, entry.dead) = (end, end.is_none());
    }
}

/// Takes the surest of the links that are known to lead to code, so that no chain of them is a cycle. Gives that code.
fn choose(entry: &mut Entry, links: &[(Relation, Reverse<Stage>, usize)], ends: &[Option<usize>]) -> Option<usize> {
    let mut known = links.iter().filter(|link| ends[link.2].is_some()).peekable();
    let &&(relation, stage, first) = known.peek()?;
    let most = if matches!(relation, Relation::TakenOver | Relation::Effect) { 1 } else { MOST_REPLACEMENTS };
    for &(_, _, to) in known.take_while(|link| (link.0, link.1) == (relation, stage)) {
        if entry.absorbed_into.len() < most && !entry.absorbed_into.contains(&to) {
            entry.absorbed_into.push(to);
        }
    }
    if relation == Relation::TakenOver {
        entry.absorbed_by = Some(stage.0.name());
    }
    ends[first]
}
