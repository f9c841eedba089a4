//! Finds the global loads that nothing can have written before, which the scalar cache may then serve.
//!
//! Blocks are in layout order and loops are contiguous. So a write can precede a load only if it stands before it,
//! where a write in a loop counts as standing at the start of the outermost one. Other waves run the same code, and
//! their later writes matter only once this wave has made an atomic access, through which they could be ordered, or
//! where a barrier before the load could meet one after the write.
//!
//! No acquire invalidates the scalar cache. So one that reaches beyond the workgroup counts as a write to all memory,
//! and so does an invalidation by hand.

use std::ops::Range;

use hashbrown::HashMap;

use super::Source;
use super::origins::{Origin, Origins};
use crate::cfg::Loops;
use crate::diagnostic::Location;
use crate::forms::ir::intrinsics::{BufferForm, Treatment};
use crate::forms::ir::{AddressSpace, Op, Ordering, Scope, ValueId};
use crate::ops::{self, MemoryAccess};

/// The first write of some kind: its position in layout order, and its instruction.
type First = Option<(u32, Location)>;

#[derive(Default)]
pub struct Writes {
    any: First,
    by_object: HashMap<u16, (u32, Location)>,
    /// To an object that pointers from arguments may reach.
    reachable: First,
    atomic: First,
    /// The positions from the first barrier or fence to the last.
    barriers: Option<Range<u32>>,
}

impl Writes {
    pub fn new(source: Source, origins: &Origins, loops: &Loops) -> Self {
        let (body, mut writes) = (source.body, Self::default());
        let (mut position, mut loop_start) = (0, None);
        for block in body.block_ids() {
            if loops.depth(block) == 0 {
                loop_start = None;
            } else if loops.depth(block) == 1 && loops.headed_by(block).is_some() {
                loop_start = Some(position);
            }
            for &id in &body[block].instructions {
                writes.note(source, origins, id, position, (loop_start.unwrap_or(position), body[id].location));
                position += 1;
            }
        }
        writes
    }

    fn note(&mut self, source: Source, origins: &Origins, id: ValueId, position: u32, write: (u32, Location)) {
        let operands = source.body.operands(id);
        let (pointer, access) = match source.body[id].op {
            Op::Store(_) => (operands[1], None),
            Op::AtomicRmw(_, access) | Op::CmpXchg(access) => (operands[0], Some(access)),
            Op::Load(access) if access.is_atomic() => (operands[0], Some(access)),
            _ => return self.note_effect(source, id, position, write),
        };
        if access.is_some() {
            self.atomic.get_or_insert(write);
        }
        // Only this workgroup reaches a segment, so nothing from outside it is acquired there.
        if source.body[pointer].ty.address_space().is_some_and(AddressSpace::is_segment) {
            return;
        }
        let sees_others = access.is_some_and(|access| acquires_from_outside(access.ordering, access.scope));
        self.note_write((!sees_others).then(|| origins.of(pointer)), write);
    }

    /// Notes an instruction that names no pointer.
    fn note_effect(&mut self, source: Source, id: ValueId, position: u32, write: (u32, Location)) {
        let (is_barrier, may_change_anything) = match source.body[id].op {
            Op::Fence(ordering, scope) => (scope >= Scope::Workgroup, acquires_from_outside(ordering, scope)),
            Op::Intrinsic(intrinsic) => match source.module[intrinsic].treatment {
                Treatment::Operation(op) => (matches!(op, ops::Op::Barrier | ops::Op::BarrierWait), invalidates(op)),
                Treatment::Buffer(form) => {
                    let policy = source.body.operands(id).last().and_then(|&last| source.body.as_unsigned(last));
                    (false, form.writes() || policy.and_then(BufferForm::scope_in_policy).is_some())
                }
                _ => (false, false),
            },
            Op::InlineAsm(statement) => {
                let statement = &source.module[statement];
                (false, statement.side_effects || statement.constraints.contains("{memory}"))
            }
            Op::Call(_) | Op::IndirectCall(_) => {
                self.atomic.get_or_insert(write);
                (true, true)
            }
            _ => return,
        };
        if is_barrier {
            self.barriers.get_or_insert(write.0..position).end = position + 1;
        }
        if may_change_anything {
            self.note_write(None, write);
        }
    }

    fn note_write(&mut self, origin: Option<Origin>, write: (u32, Location)) {
        self.any.get_or_insert(write);
        self.by_object.entry(origin.map_or(MemoryAccess::UNKNOWN_OBJECT, |origin| origin.object)).or_insert(write);
        if !origin.is_some_and(|origin| origin.is_exclusive) {
            self.reachable.get_or_insert(write);
        }
    }

    /// A write that may come before a load at `position`, and may be to the same memory.
    pub fn before(&self, position: u32, origin: Origin) -> Option<Location> {
        let to = |object| self.by_object.get(&object).copied();
        let (first, location) = match origin.object {
            MemoryAccess::UNKNOWN_OBJECT => [self.any, None, None],
            MemoryAccess::SHARED_OBJECT => [self.reachable, None, None],
            own => [
                to(own),
                to(MemoryAccess::UNKNOWN_OBJECT),
                to(MemoryAccess::SHARED_OBJECT).filter(|_| !origin.is_exclusive),
            ],
        }
        .into_iter()
        .flatten()
        .min()?;
        let after_atomic = self.atomic.is_some_and(|(atomic, _)| atomic <= position);
        let between_barriers = self.barriers.as_ref().is_some_and(|span| span.start <= position && first < span.end);
        (first <= position || after_atomic || between_barriers).then_some(location)
    }
}

/// Whether the writes of other workgroups, other kernels or the host become visible.
fn acquires_from_outside(ordering: Ordering, scope: Scope) -> bool {
    scope > Scope::Workgroup
        && matches!(ordering, Ordering::Acquire | Ordering::AcquireRelease | Ordering::SequentiallyConsistent)
}

fn invalidates(op: ops::Op) -> bool {
    use ops::Op::{BufferWbinvl1, BufferWbinvl1Sc, BufferWbinvl1Vol, DcacheInv, DcacheInvVol};
    matches!(op, BufferWbinvl1 | BufferWbinvl1Sc | BufferWbinvl1Vol | DcacheInv | DcacheInvVol)
}
