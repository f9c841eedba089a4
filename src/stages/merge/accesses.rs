//! The memory accesses of a block, and what keeps some of them from meeting in one place.

use std::fmt;

use super::addresses::Addresses;
use crate::diagnostic::Location;
use crate::forms::mir::alias::{ByteRange, Footprint};
use crate::forms::mir::{Block, Operand};
use crate::ops::{AccessFlags, AddressSpace};
use crate::target::{Feature, Field, Format, Implicit, MemoryInfo, Physical, Properties, Target};

#[derive(Clone, Copy)]
pub struct Access {
    pub position: usize,
    pub location: Location,
    pub info: MemoryInfo,
    pub footprint: Footprint,
    /// How much of the place's offset is in the address registers, not in the immediate.
    pub displacement: i64,
    pub policy: i32,
    pub format: i32,
    /// How many fences come before it.
    segment: u32,
    /// It has become part of another.
    pub is_gone: bool,
}

/// Why two accesses stay apart.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Volatile,
    Swizzled,
    Policy,
    Distance(usize),
    /// Something that no access crosses lies between them.
    Fence(&'static str, Location),
    Alias {
        writes: bool,
        location: Location,
    },
    /// The lower address is computed after the place where the loads would meet.
    LateAddress,
    /// Narrow data would have to be put together first.
    Packing,
    /// No instruction has their size, alignment or format.
    Shape,
}

impl Obstacle {
    pub fn cause(self) -> Option<Location> {
        match self {
            Self::Fence(_, location) | Self::Alias { location, .. } => Some(location),
            _ => None,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Volatile => write!(formatter, "one of them is volatile or atomic"),
            Self::Swizzled => write!(formatter, "one of them is swizzled"),
            Self::Policy => write!(formatter, "their cache policies differ"),
            Self::Distance(most) => write!(formatter, "they are more than {most} instructions apart"),
            Self::Fence(what, _) => write!(formatter, "{what} lies between them"),
            Self::Alias { writes, .. } => {
                write!(formatter, "a {} that may alias lies between them", if writes { "store" } else { "load" })
            }
            Self::LateAddress => write!(formatter, "the lower address is computed after the other load"),
            Self::Packing => write!(formatter, "packing their data would cost more than it saves"),
            Self::Shape => write!(formatter, "no instruction has their combined size, alignment and format"),
        }
    }
}

/// In the order of the block. Each merge is recorded here at once, so the next is judged on the code as it then is.
#[derive(Default)]
pub struct Accesses {
    pub list: Vec<Access>,
    fences: Vec<Obstacle>,
}

impl Accesses {
    pub fn read(&mut self, block: &Block, target: Target) {
        self.list.clear();
        self.fences.clear();
        let affects_accesses =
            |register| register == Physical::EXEC || register == Physical::M0 && target.has(Feature::LdsNeedsM0);
        for (position, instruction) in block.instructions.iter().enumerate() {
            let (info, location) = (instruction.info(), instruction.location);
            if info.memory.is_some_and(|memory| memory.has_status) {
                self.fences.push(Obstacle::Fence("a load with a status", location));
            } else if let Some(memory) = info.memory
                && let Some(footprint) = Footprint::of(instruction, target)
            {
                self.list.push(Access {
                    position,
                    location,
                    info: memory,
                    footprint,
                    displacement: 0,
                    policy: instruction.immediate(Field::Policy),
                    format: instruction.immediate(Field::Format),
                    segment: self.fences.len() as u32,
                    is_gone: false,
                });
                if !footprint.access.is_plain() || info.is(Properties::MAY_LOAD) && info.is(Properties::MAY_STORE) {
                    self.fences.push(Obstacle::Fence("a volatile or atomic access", location));
                }
            } else if info.is(Properties::SIDE_EFFECTS) && info.format != Format::Export
                || info.writes.contains(Implicit::EXEC)
                || matches!(instruction.definitions(), [Operand::Physical { first, .. }] if affects_accesses(*first))
            {
                self.fences.push(Obstacle::Fence("an instruction with side effects", location));
            }
        }
    }

    /// Puts the places in terms of the registers that their addresses derive from.
    pub fn simplify(&mut self, addresses: &Addresses) {
        for access in &mut self.list {
            access.displacement = access.footprint.place.as_mut().map_or(0, |place| addresses.simplify(place));
        }
    }

    /// Whether the access `new` can join `members`, which can already meet. Loads meet at the first of them, and
    /// stores at the last. Kernel arguments are not memory that anything else could order.
    pub fn admit(&self, members: &[usize], new: usize, distance: usize, are_arguments: bool) -> Result<(), Obstacle> {
        self.list[members[0]].compare(&self.list[new])?;
        let (first, last) =
            members.iter().fold((new, new), |(first, last), &index| (first.min(index), last.max(index)));
        if self.list[last].position - self.list[first].position > distance {
            return Err(Obstacle::Distance(distance));
        }
        if are_arguments {
            return Ok(());
        }
        if self.list[first].segment != self.list[last].segment {
            return Err(self.fences[self.list[first].segment as usize]);
        }
        let meeting = if self.list[new].footprint.writes { last } else { first };
        if meeting < members[0] && self.list[meeting].displacement != self.list[members[0]].displacement {
            return Err(Obstacle::LateAddress);
        }
        let moved = if meeting == new { members } else { &[new] };
        moved.iter().try_for_each(|&index| self.check_move(index, meeting))
    }

    fn check_move(&self, from: usize, to: usize) -> Result<(), Obstacle> {
        let moved = &self.list[from].footprint;
        if moved.is_invariant() || moved.access.flags.contains(AccessFlags::UNCLOBBERED) {
            return Ok(());
        }
        let mut passed = self.list[from.min(to) + 1..from.max(to)].iter();
        match passed.find(|other| !other.is_gone && moved.conflicts_with(&other.footprint)) {
            Some(other) => Err(Obstacle::Alias { writes: other.footprint.writes, location: other.location }),
            None => Ok(()),
        }
    }
}

impl Access {
    pub fn place(&self) -> ByteRange {
        self.footprint.place.expect("only accesses with a place are candidates")
    }

    fn compare(&self, other: &Self) -> Result<(), Obstacle> {
        let either = |test: fn(&Self) -> bool| test(self) || test(other);
        let streams = |access: &Self| access.footprint.access.flags.contains(AccessFlags::NONTEMPORAL);
        if either(|access| !access.footprint.access.is_plain()) {
            Err(Obstacle::Volatile)
        } else if either(|access| {
            access.place().base.swizzled
                || access.footprint.access.space == AddressSpace::Private
                    && access.info.class != crate::target::MemoryClass::Scratch
        }) {
            Err(Obstacle::Swizzled)
        } else if self.policy != other.policy || streams(self) != streams(other) {
            Err(Obstacle::Policy)
        } else {
            Ok(())
        }
    }
}
