//! Finds the global loads that nothing can have written before, which the scalar cache may then serve.
//!
//! Blocks are in layout order and loops are contiguous. So a write can precede a load only if it stands before it,
//! where a write in a loop counts as standing at the start of the outermost one. Other waves run the same code, and
//! their later writes matter only once this wave has made an atomic access, through which they could be ordered.

use hashbrown::HashMap;

use super::Source;
use super::origins::{Origin, Origins};
use crate::cfg::Loops;
use crate::diagnostic::Location;
use crate::ir::{AddressSpace, Op, ValueId};
use crate::ops::MemoryAccess;

/// The first write of some kind: its position in layout order, and its instruction.
type First = Option<(u32, Location)>;

#[derive(Default)]
pub struct Writes {
    any: First,
    by_object: HashMap<u16, (u32, Location)>,
    /// To an object that pointers from arguments may reach.
    reachable: First,
    atomic: First,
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
                writes.note(source, origins, id, (loop_start.unwrap_or(position), body[id].location));
                position += 1;
            }
        }
        writes
    }

    fn note(&mut self, source: Source, origins: &Origins, id: ValueId, write: (u32, Location)) {
        let operands = source.body.operands(id);
        let (pointer, is_atomic) = match source.body[id].op {
            Op::Store(_) => (Some(operands[1]), false),
            Op::AtomicRmw(..) | Op::CmpXchg(_) => (Some(operands[0]), true),
            Op::Load(access) if access.is_atomic() => (Some(operands[0]), true),
            Op::Intrinsic(intrinsic) if source.lowerings.writes_memory(intrinsic) => (None, false),
            Op::InlineAsm(statement) => match &source.module[statement] {
                statement if statement.side_effects || statement.constraints.contains("{memory}") => (None, false),
                _ => return,
            },
            _ => return,
        };
        if is_atomic {
            self.atomic.get_or_insert(write);
        }
        let origin = pointer.map(|pointer| origins.of(pointer));
        if pointer.and_then(|pointer| source.body[pointer].ty.address_space()).is_some_and(AddressSpace::is_segment) {
            return;
        }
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
        (first <= position || self.atomic.is_some_and(|(atomic, _)| atomic <= position)).then_some(location)
    }
}
