//! Turns neighbouring loads, and neighbouring stores, into wide ones.
//!
//! ```text
//! %1:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET %0, 0, 20, 0, 0
//! %2:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET %0, 0, 16, 0, 0
//! ```
//! becomes one `BUFFER_LOAD_DWORDX2_OFFSET` at 16, whose halves the users name.
//!
//! A block's accesses are sorted by base and offset, whatever order they came in. Each in turn then gathers those
//! that adjoin it and can be moved to one place (accesses.rs), and the longest run that the GPU has an instruction for
//! (shapes.rs) is replaced. A second round pairs what is left in LDS, which need not adjoin.

mod accesses;
mod addresses;
mod narrow;
mod rewrite;
mod shapes;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use self::accesses::{Access, Accesses, Obstacle};
use self::addresses::Addresses;
use self::rewrite::{Rebased, Renaming};
use self::shapes::{Rules, Shape};
use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::alias::Base;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::ops::AddressSpace;
use crate::target::{Action, Addressing, Convention, Half, Input, MemoryClass, Opcode, Target};

/// How many offsets further on an LDS access looks for a partner.
const PAIR_TRIES: usize = 8;
/// How many accesses of one offset are tried, on each side of the head of a run.
const NEAREST: usize = 4;
/// Kernel arguments merge over any distance if all of them together take no more bytes than this.
const FEW_ARGUMENT_BYTES: u32 = 128;

/// The names by which each of the [`Kinds`] is disabled.
pub const STORES: &str = "merge-stores";
pub const SCALAR_LOADS: &str = "merge-scalar-loads";
pub const VECTOR_LOADS: &str = "merge-vector-loads";

/// Which accesses merge.
#[derive(Clone, Copy)]
pub struct Kinds {
    pub stores: bool,
    pub scalar_loads: bool,
    pub vector_loads: bool,
}

impl Kinds {
    fn include(self, access: &Access) -> bool {
        match access.info.class {
            _ if access.footprint.writes => self.stores,
            MemoryClass::Scalar | MemoryClass::ScalarBuffer => self.scalar_loads,
            _ => self.vector_loads,
        }
    }
}

type Members = SmallVec<[usize; 16]>;

/// An access that may merge. The order puts loads first, so that a store sees its data in merged registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    is_store: bool,
    /// The same for accesses of one class and base.
    group: u32,
    offset: i64,
    index: usize,
}

struct Merger<'a> {
    function: &'a mut Function,
    remarks: &'a mut Remarks,
    kinds: Kinds,
    target: Target,
    argument_pointer: Option<Operand>,
    renaming: Renaming,
    /// Found once some block has two vector accesses.
    addresses: Option<Addresses>,
    /// The address of some access is no longer needed.
    leaves_dead_code: bool,
    // The rest is about one block.
    block: usize,
    accesses: Accesses,
    groups: HashMap<(MemoryClass, Base), u32>,
    candidates: Vec<Candidate>,
    /// The accesses that this round has merged, or has tried as the head of a run.
    is_done: Vec<bool>,
    edits: Edits,
    rebased: Option<Rebased>,
}

pub fn run(function: &mut Function, kinds: Kinds, remarks: &mut Remarks) -> Result<()> {
    let mut merger = Merger {
        target: function.target,
        argument_pointer: argument_pointer(function),
        function,
        remarks,
        kinds,
        renaming: Renaming::default(),
        addresses: None,
        leaves_dead_code: false,
        block: 0,
        accesses: Accesses::default(),
        groups: HashMap::new(),
        candidates: Vec::new(),
        is_done: Vec::new(),
        edits: Edits::default(),
        rebased: None,
    };

    for block in 0..merger.function.blocks.len() {
        if !merger.has_two_accesses(block) {
            continue;
        }
        merger.block = block;
        merger.rebased = None;
        merger.accesses.read(&merger.function.blocks[block], merger.target);
        if merger.accesses.list.iter().filter(|access| access.info.class != MemoryClass::Scalar).nth(1).is_some() {
            merger.accesses.simplify(merger.addresses.get_or_insert_with(|| Addresses::new(merger.function)));
        }
        merger.round(can_widen, Merger::widen);
        merger.round(shapes::can_pair, Merger::pair);
        merger.edits.apply(&mut merger.function.blocks[block]);
    }
    merger.renaming.apply(merger.function);
    if merger.leaves_dead_code {
        super::fixup::remove_dead_code(merger.function);
    }
    Ok(())
}

/// The register that points at a kernel's arguments.
fn argument_pointer(function: &Function) -> Option<Operand> {
    let interface = &function.interface;
    let has_pointer = interface.convention == Convention::Kernel && interface.inputs.contains(Input::KernargPointer);
    let source =
        has_pointer.then(|| Operand::Physical { first: interface.register_of(Input::KernargPointer), dwords: 2 })?;
    let mut copies =
        function.blocks.first()?.instructions.iter().take_while(|instruction| instruction.opcode == Opcode::COPY);
    copies.find(|copy| copy.src0() == source).map(Instruction::dst)
}

fn can_widen(access: &Access) -> bool {
    (access.info.half == Half::No
        || access.info.half == Half::High && access.footprint.writes && narrow::is_narrow(access))
        && !matches!(access.info.addressing, Addressing::Pair | Addressing::Pair64)
}

/// Whether an access that begins so far into a run lies within one register, or fills whole ones.
fn suits_registers(access: &Access, skipped: i64) -> bool {
    access.info.class == MemoryClass::TypedBuffer || skipped % 4 + i64::from(access.info.bytes.min(4)) <= 4
}

impl Merger<'_> {
    /// Scratch that is reached as a buffer is swizzled, so its accesses count only when there are remarks to say so.
    fn has_two_accesses(&self, block: usize) -> bool {
        let counts = |instruction: &&Instruction| {
            instruction.info().memory.is_some()
                && (self.remarks.enabled()
                    || instruction.info().format == crate::target::Format::Scratch
                    || instruction.memory.is_none_or(|it| it.space != AddressSpace::Private))
        };
        self.function.blocks[block].instructions.iter().filter(counts).nth(1).is_some()
    }

    /// Gives each candidate that is still alone, lowest offset first, the chance to head a run.
    fn round(&mut self, is_eligible: impl Fn(&Access) -> bool, merge: fn(&mut Self, usize)) {
        let instructions = &self.function.blocks[self.block].instructions;
        let eligible = self.accesses.list.iter().enumerate().filter(|(_, access)| {
            let is_transfer = || match access.info.action {
                Action::Load => instructions[access.position].dst().virtual_register().is_some(),
                action => action == Action::Store,
            };
            !access.is_gone
                && is_eligible(access)
                && self.kinds.include(access)
                && is_transfer()
                && access.footprint.place.is_some()
        });
        if eligible.clone().nth(1).is_none() {
            return;
        }
        self.groups.clear();
        self.candidates.clear();
        self.candidates.reserve(self.accesses.list.len());
        let mut last = None;
        for (index, access) in eligible {
            let (place, next) = (access.place(), self.groups.len() as u32);
            // A swizzled access is in the group only so that a remark can name it.
            let key = (access.info.class, Base { swizzled: false, ..place.base });
            let group = match last {
                Some((last, group)) if last == key => group,
                _ => *self.groups.entry(key).or_insert(next),
            };
            last = Some((key, group));
            self.candidates.push(Candidate { is_store: access.footprint.writes, group, offset: place.offset, index });
        }
        self.candidates.sort_unstable();
        self.is_done.clear();
        self.is_done.resize(self.accesses.list.len(), false);
        for head in 0..self.candidates.len() - 1 {
            let [this, next] = [self.candidates[head], self.candidates[head + 1]];
            let has_company = (this.is_store, this.group) == (next.is_store, next.group);
            if !std::mem::replace(&mut self.is_done[this.index], true) && has_company {
                merge(self, head);
            }
        }
    }

    /// For each offset of the head's group from its own on, the accesses there that are nearest in the block.
    fn neighbours(&self, head: usize) -> impl Iterator<Item = (i64, SmallVec<[usize; 2 * NEAREST]>)> {
        let own = self.candidates[head];
        let mut rest = &self.candidates[head + 1..];
        std::iter::from_fn(move || {
            let first = *rest.first().filter(|next| (next.is_store, next.group) == (own.is_store, own.group))?;
            let past = Candidate { index: usize::MAX, ..first };
            let is_alone = rest.get(1).is_none_or(|second| *second > past);
            let level;
            (level, rest) = rest.split_at(if is_alone { 1 } else { rest.partition_point(|other| *other <= past) });
            let split = level.partition_point(|other| other.index < own.index);
            let around =
                level[split.saturating_sub(NEAREST)..level.len().min(split + NEAREST)].iter().map(|other| other.index);
            let mut nearest: SmallVec<[usize; 2 * NEAREST]> = around.filter(|&index| !self.is_done[index]).collect();
            nearest.sort_unstable_by_key(|index| index.abs_diff(own.index));
            Some((first.offset, nearest))
        })
    }

    fn widen(&mut self, head: usize) {
        let list = &self.accesses.list;
        let mut members: Members = smallvec![self.candidates[head].index];
        let first = &list[members[0]];
        let Some(mut rules) = Rules::of(first.info.class) else { return };
        rules.most_bytes = rules.most_bytes.min(self.target.widest_scalar_load(&self.function.interface).into());
        if narrow::is_narrow(first)
            && !narrow::can_widen(first, 2 * first.place().bytes, first.footprint.access.align(), self.target)
        {
            return;
        }
        let (start, mut end) = (first.place().offset, first.place().end());
        let [pointer, _, added] = first.place().base.registers;
        let are_arguments = Some(pointer) == self.argument_pointer && added == Operand::Immediate(0);
        let argument_bytes = are_arguments.then_some(self.function.interface.kernel_arguments.bytes);
        let distance =
            if argument_bytes.is_some_and(|bytes| bytes <= FEW_ARGUMENT_BYTES) { usize::MAX } else { rules.distance };
        let may_overlap = !first.footprint.writes && first.info.class != MemoryClass::TypedBuffer;
        let mut refusal = None;
        for (offset, nearest) in self.neighbours(head) {
            if offset > end + rules.gap_bytes || offset >= start + rules.most_bytes {
                break;
            }
            let fits = |access: &Access| {
                suits_registers(access, offset - start) && access.place().end() <= start + rules.most_bytes
            };
            for index in nearest.into_iter().filter(|&index| fits(&list[index])) {
                if !may_overlap && offset != end {
                    break;
                }
                match self.accesses.admit(&members, index, distance, are_arguments) {
                    Ok(()) => {
                        members.push(index);
                        end = end.max(list[index].place().end());
                    }
                    Err(obstacle) if offset == end => refusal = refusal.or(Some((index, obstacle))),
                    Err(_) => {}
                }
            }
        }
        let run: SmallVec<[&Access; 16]> = members.iter().map(|&index| &list[index]).collect();
        let shape_of = |count| {
            let shape = shapes::adjoining(&run[..count], &rules, argument_bytes, self.target)?;
            (!first.footprint.writes || self.packed(run[..count].iter().copied()).is_some()).then_some((count, shape))
        };
        let longest = (2..=run.len()).rev().find_map(shape_of);
        // The second round has the last word on what can be paired.
        let refusal = match members.get(1) {
            _ if shapes::can_pair(first) => None,
            Some(&second) if longest.is_none() && first.footprint.writes && narrow::is_narrow(first) => {
                Some((second, Obstacle::Packing))
            }
            Some(&second) if longest.is_none() => Some((second, Obstacle::Shape)),
            _ => refusal,
        };
        drop(run);
        self.report_refusal(members[0], refusal);
        if let Some((count, shape)) = longest {
            self.commit(&members[..count], &shape);
        }
    }

    fn pair(&mut self, head: usize) {
        let (low, list) = (self.candidates[head].index, &self.accesses.list);
        let Some(rules) = Rules::of(list[low].info.class) else { return };
        let mut refusal = None;
        let partners = self.neighbours(head).take(PAIR_TRIES).flat_map(|(_, nearest)| nearest);
        let found = { partners }.find_map(|high| {
            let shape = shapes::paired(&list[low], &list[high], self.function.target)?;
            let admitted = self.accesses.admit(&[low], high, rules.distance, false);
            refusal = refusal.or(admitted.err().map(|obstacle| (high, obstacle)));
            admitted.ok().map(|()| (high, shape))
        });
        match found {
            Some((high, shape)) => self.commit(&[low, high], &shape),
            None => self.report_refusal(low, refusal),
        }
    }

    fn commit(&mut self, members: &[usize], shape: &Shape) {
        let (head, target) = (&self.accesses.list[members[0]], self.target);
        for &member in members {
            self.remarks.withdraw("merge", &[crate::diagnostic::Outcome::Taken], self.accesses.list[member].location);
        }
        self.remarks.taken("merge", head.location, || {
            format!("{} {}s merged into `{}`", members.len(), noun(head), shape.opcode.info().mnemonic(target))
        });
        members.iter().for_each(|&index| self.is_done[index] = true);
        self.replace(members, shape);
    }

    fn report_refusal(&mut self, head: usize, refusal: Option<(usize, Obstacle)>) {
        let Some((index, obstacle)) = refusal else { return };
        let (head, refused) = (&self.accesses.list[head], &self.accesses.list[index]);
        self.remarks.missed("merge", refused.location, obstacle.cause().unwrap_or(head.location), || {
            let (own, other) = (refused.place().offset, head.place().offset);
            format!("the {} at offset {own} is not merged with the one at offset {other}: {obstacle}", noun(head))
        });
    }
}

fn noun(access: &Access) -> &'static str {
    if access.footprint.writes { "store" } else { "load" }
}
