//! Separates instructions that the hardware does not interlock.
//!
//! ```text
//! v_readfirstlane_b32 s4, v0
//! s_nop 4                                 five wait states
//! buffer_load_dword v1, off, s[0:3], s4
//! ```
//!
//! target/hazards lists them. An instruction that is first in a hazard opens it, for the registers concerned; the open
//! hazards flow along the control-flow graph and age or end; an instruction that meets one gets the cure before it.

mod clauses;
mod exports;
mod parameters;
mod rewrites;
mod roles;

use smallvec::SmallVec;

use self::roles::{SCALAR_RESULTS, Span, VECTOR_RESULTS, VECTOR_SOURCES};
use crate::diagnostic::{Location, Remarks, Result};
use crate::forms::mir::dataflow::{self, Analysis, State};
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{SourceAndValue, Unary, ValueOnly};
use crate::forms::mir::{Block, Encoding, Function, Instruction, Operand};
use crate::target::hazards::{Cure, Fix, HAZARDS, Hazard, Roles};
use crate::target::{Feature, Field, Opcode, Physical, ProductWait, Target};

/// The most wait states of one `s_nop`.
const LONGEST_NOP: u8 = 8;

pub fn run(function: &mut Function, _: &mut Remarks) -> Result<()> {
    let target = function.target;
    if target.has(Feature::ExportPriorityBug) {
        exports::run(function);
    }
    let mut roles = Vec::with_capacity(function.blocks.iter().map(|block| block.instructions.len()).sum());
    let mut starts = Vec::with_capacity(function.blocks.len());
    // Where wait states are counted, LLVM pads even empty assembly, and stays the judge of ours.
    let is_padded = |hazard: &Hazard| {
        target.features.satisfies(hazard.requires, hazard.unless)
            && !matches!(hazard.cure, Cure::Insert(_))
            && hazard.then.0.contains(Roles::INLINE)
    };
    let skips_empty = !function.interface.inline_asm.is_empty() && !HAZARDS.iter().any(is_padded);
    let roles_of = |instruction| match skips_empty && function.is_empty_assembly(instruction) {
        true => Roles::empty(),
        false => Roles::of(instruction, target),
    };
    for block in &function.blocks {
        starts.push(roles.len());
        roles.extend(block.instructions.iter().map(roles_of));
    }
    let present = roles.iter().fold(Roles::empty(), |present, &roles| present | roles);
    let can_arise = |hazard: &Hazard| {
        target.features.satisfies(hazard.requires, hazard.unless)
            && present.intersects(hazard.first.0)
            && present.intersects(hazard.then.0)
            && hazard.across.iter().all(|&between| present.intersects(between))
    };
    let rows: SmallVec<_> = (0..HAZARDS.len() as u8).filter(|&row| can_arise(&HAZARDS[usize::from(row)])).collect();
    if !rows.is_empty() {
        let firsts = rows.iter().fold(Roles::empty(), |roles, &row| roles | HAZARDS[usize::from(row)].first.0);
        let mut recognizer = Recognizer { target, rows, firsts, roles: &roles, starts: &starts, open: Vec::new() };
        let edits = dataflow::solve(function, &mut recognizer);
        dataflow::apply(function, edits);
    }
    if present.contains(Roles::PARAMETER_LOAD) {
        parameters::run(function);
    }
    if target.has_late_sgpr_writes() {
        rewrites::run(function);
        function.blocks.iter_mut().for_each(join_dependency_waits);
    }
    if target.has(Feature::Xnack) {
        clauses::run(function);
    }
    Ok(())
}

fn join_dependency_waits(block: &mut Block) {
    block.instructions.dedup_by(|later, kept| {
        let are_waits = [later.opcode, kept.opcode] == [Opcode::S_WAITCNT_DEPCTR; 2];
        if are_waits {
            *kept =
                dependency_wait(0xffff - (kept.immediate(Field::Value) & later.immediate(Field::Value)), kept.location);
        }
        are_waits
    });
}

fn nop(wait_states: u8, location: Location) -> Instruction {
    Instruction::new(Opcode::S_NOP, ValueOnly { value: i32::from(wait_states) - 1 }, location)
}

/// Waits until these fields of `s_waitcnt_depctr` are zero.
fn dependency_wait(fields: i32, location: Location) -> Instruction {
    Instruction::new(Opcode::S_WAITCNT_DEPCTR, ValueOnly { value: 0xffff - fields }, location)
}

/// A hazard whose first instruction has run.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Open {
    row: u8,
    registers: Span,
    /// The opcode of the first instruction, where a repeat of it is safe.
    repeatable: Option<Opcode>,
    /// The wait states still owed, if they are the cure. Otherwise the vector instructions that would end it.
    owed: u8,
    /// How many of the instructions that have to come between the two have yet to come.
    lacking: u8,
}

impl Open {
    fn hazard(self) -> &'static Hazard {
        &HAZARDS[usize::from(self.row)]
    }

    /// Adds it unless one as bad is there. Returns whether it did.
    fn add_to(self, list: &mut Vec<Self>) -> bool {
        match list
            .iter_mut()
            .find(|other| (other.row, other.registers, other.repeatable) == (self.row, self.registers, self.repeatable))
        {
            Some(other) => {
                let worst = Self { owed: self.owed.max(other.owed), lacking: self.lacking.min(other.lacking), ..self };
                std::mem::replace(other, worst) != worst
            }
            None => {
                list.push(self);
                true
            }
        }
    }
}

impl State for Vec<Open> {
    #[inline]
    fn join(&mut self, other: &Self) -> bool {
        other.iter().fold(false, |is_news, open| open.add_to(self) | is_news)
    }
}

struct Recognizer<'a> {
    target: Target,
    /// The hazards that can arise in this function, and the roles that open them.
    rows: SmallVec<[u8; 32]>,
    firsts: Roles,
    /// Those of every instruction, and where each block's begin.
    roles: &'a [Roles],
    starts: &'a [usize],
    open: Vec<Open>,
}

impl Analysis for Recognizer<'_> {
    type State = Vec<Open>;

    fn block(&mut self, index: usize, block: &Block, entry: Option<&Vec<Open>>, edits: &mut Edits) -> Vec<Open> {
        let all = &self.roles[self.starts[index]..][..block.instructions.len()];
        if entry.is_some_and(Vec::is_empty) && !all.iter().any(|roles| roles.intersects(self.firsts)) {
            return Vec::new();
        }
        self.open.clear();
        match entry {
            Some(entry) => self.open.extend_from_slice(entry),
            None => self.open.extend(self.rows.iter().map(|&row| Open { lacking: 0, ..opened(row, Span::ALL) })),
        }
        while let Some(&open) = self.open.first().filter(|_| entry.is_none()) {
            self.cure(open, 0, None, edits);
        }
        let mut may_have_left = false;
        for (position, (instruction, &roles)) in block.instructions.iter().zip(all).enumerate() {
            if !self.open.is_empty() {
                // A cure between the halves of a pair would part them.
                let halves = block.instructions[position..].iter().zip(&all[position..]);
                for (half, &roles) in halves.take(1 + usize::from(instruction.joins_next)) {
                    self.guard(half, roles, position, edits);
                }
                // A taken branch skips the terminators after it, and a pair counts once.
                self.age(
                    roles,
                    if may_have_left || instruction.joins_next { 0 } else { wait_states(instruction, roles) },
                );
            }
            may_have_left |= roles.contains(Roles::BRANCH);
            if roles.intersects(self.firsts) {
                self.begin(instruction, roles, if may_have_left { &[] } else { &all[position + 1..] });
            }
        }
        if block.successors.is_empty() { Vec::new() } else { self.open.clone() }
    }
}

fn opened(row: u8, registers: Span) -> Open {
    let hazard = &HAZARDS[usize::from(row)];
    let owed = match hazard.cure {
        Cure::WaitStates(states) => states,
        Cure::AfterProduct(_) => ProductWait::LONGEST,
        Cure::Insert(_) => hazard.vector_reach.unwrap_or(1),
    };
    Open { row, registers, repeatable: None, owed, lacking: hazard.across.len() as u8 }
}

/// Inline assembly may be empty.
fn wait_states(instruction: &Instruction, roles: Roles) -> u8 {
    match instruction.opcode {
        Opcode::S_NOP => instruction.immediate(Field::Value) as u8 % LONGEST_NOP + 1,
        _ => u8::from(!roles.is_empty() && !roles.contains(Roles::INLINE)),
    }
}

impl Recognizer<'_> {
    fn worst_met_by(&self, instruction: &Instruction, roles: Roles) -> Option<Open> {
        let is_met = |open: &Open| {
            let Hazard { then, spares, cure, .. } = *open.hazard();
            let meets = |span: &Span| match cure {
                Cure::AfterProduct(ProductWait::SameAddend) => *span == open.registers,
                Cure::AfterProduct(ProductWait::OverlappingAddend) if *span == open.registers => false,
                _ => span.overlaps(open.registers),
            };
            open.lacking == 0
                && roles.intersects(then.0)
                && !roles.intersects(spares)
                && open.repeatable != Some(instruction.opcode)
                && then.1.of(instruction, self.target).iter().any(meets)
        };
        self.open.iter().copied().filter(is_met).max_by_key(|open| open.owed)
    }

    /// Cures all that the instruction would meet.
    fn guard(&mut self, instruction: &Instruction, roles: Roles, position: usize, edits: &mut Edits) {
        while let Some(open) = self.worst_met_by(instruction, roles) {
            self.cure(open, position, Some(instruction), edits);
        }
    }

    fn cure(&mut self, open: Open, position: usize, before: Option<&Instruction>, edits: &mut Edits) {
        let location = before.map_or(Location::NONE, |instruction| instruction.location);
        let cure = match open.hazard().cure {
            Cure::WaitStates(_) | Cure::AfterProduct(_) => nop(open.owed.min(LONGEST_NOP), location),
            Cure::Insert(fix) => fixing_instruction(fix, before, location),
        };
        let roles = Roles::of(&cure, self.target);
        if roles.contains(Roles::WORKING_VALU) {
            self.guard(&cure, roles, position, edits);
        }
        self.age(roles, wait_states(&cure, roles));
        self.begin(&cure, roles, &[]);
        edits.insert(position, cure);
    }

    fn age(&mut self, roles: Roles, wait_states: u8) {
        self.open.retain_mut(|open| {
            let hazard = open.hazard();
            let next = hazard.across.get(hazard.across.len() - usize::from(open.lacking));
            open.lacking -= u8::from(next.is_some_and(|&between| roles.intersects(between)));
            if !matches!(hazard.cure, Cure::Insert(_)) || hazard.vector_reach.is_some() && roles.contains(Roles::VALU) {
                open.owed = open.owed.saturating_sub(wait_states);
            }
            !roles.intersects(hazard.ended_by) && open.owed > 0
        });
    }

    /// Opens the instruction's own hazards, except those that the `following` instructions are sure to outlast.
    fn begin(&mut self, instruction: &Instruction, roles: Roles, following: &[Roles]) {
        for &row in &self.rows {
            let hazard = &HAZARDS[usize::from(row)];
            if roles.intersects(hazard.first.0) && !outlast(following, hazard) {
                let mut open = opened(row, Span::ALL);
                open.repeatable = hazard.spares_repeats.then_some(instruction.opcode);
                if let (Cure::AfterProduct(wait), Some(shape)) = (hazard.cure, instruction.opcode.block_product()) {
                    open.owed = shape.wait_states(wait, self.target);
                }
                for &registers in hazard.first.1.of(instruction, self.target).iter().filter(|_| open.owed > 0) {
                    Open { registers, ..open }.add_to(&mut self.open);
                }
            }
        }
    }
}

/// Whether the instructions give all the wait states that cure a hazard, before any of them could meet it.
fn outlast(following: &[Roles], hazard: &Hazard) -> bool {
    let Cure::WaitStates(states) = hazard.cure else { return false };
    let is_harmless =
        |roles: &Roles| !roles.is_empty() && !roles.intersects(hazard.then.0 | Roles::INLINE | Roles::BRANCH);
    following.get(..states.into()).is_some_and(|window| window.iter().all(is_harmless))
}

fn fixing_instruction(fix: Fix, before: Option<&Instruction>, location: Location) -> Instruction {
    let register = |first| Operand::Physical { first, dwords: 1 };
    // No load is pending in what the next instruction reads.
    let any_vgpr = before.and_then(|it| it.get(Field::Src0)).unwrap_or(register(Physical::vgpr(0)));
    let (null, depend) = (register(Physical::NULL), |fields| dependency_wait(fields, location));
    match fix {
        Fix::SourcesRead => depend(VECTOR_SOURCES),
        Fix::ScalarsWritten => depend(SCALAR_RESULTS),
        Fix::VectorsWritten => depend(VECTOR_RESULTS),
        Fix::VectorNop => Instruction { encoding: Encoding::Short, ..Instruction::new(Opcode::V_NOP, &[], location) },
        Fix::ScalarMove => {
            Instruction::new(Opcode::S_MOV_B32, Unary { dst: null, src0: Operand::Immediate(0) }, location)
        }
        Fix::VectorMove => Instruction {
            encoding: Encoding::Short,
            ..Instruction::new(Opcode::V_MOV_B32, Unary { dst: any_vgpr, src0: any_vgpr }, location)
        },
        Fix::StoresDone => Instruction::new(Opcode::S_WAITCNT_VSCNT, SourceAndValue { src0: null, value: 0 }, location),
    }
}
