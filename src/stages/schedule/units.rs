//! Cuts blocks into the pieces that move as one, and says what each may be moved across.
//!
//! Whatever lies between a write to SCC or vcc and its last reader is one piece, so no other writer can come between.
//! A carry or a comparison stays with a reader that follows it directly, so that it can be in vcc.

use std::ops::Range;

use super::exports::{LONGEST_RUN, is_export};
use crate::cfg::BlockId;
use crate::forms::mir::alias::Footprint;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Action, Field, Format, Implicit, Opcode, Physical, Properties};

/// From the freest to the most bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Arithmetic,
    ScalarLoad,
    /// From LDS too.
    VectorLoad,
    /// A plain store. Those to LDS keep their order, and so do the others.
    Store,
    /// It keeps its place among the stores, and among the loads of memory that may change.
    Ordered,
    /// Nothing moves across it: it changes exec, m0, the mode or other physical registers, empties the scalar cache, or
    /// begins or ends the block.
    Barrier,
}

#[derive(Clone, Copy, Debug)]
pub struct Unit {
    /// The index of the first instruction, and how many there are.
    pub first: u32,
    pub count: u32,
    pub kind: Kind,
    /// By bank, the most registers that are live at any time in it.
    pub peak: [u16; 2],
}

impl Unit {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    #[inline]
    pub fn is_load(&self) -> bool {
        matches!(self.kind, Kind::ScalarLoad | Kind::VectorLoad)
    }

    /// Of a load or a store, which is always alone in its unit.
    pub fn footprint(&self, function: &Function, block: BlockId) -> Option<Footprint> {
        let is_plain = self.is_load() || self.kind == Kind::Store;
        let instruction = &function.blocks[block.index()].instructions[self.first as usize];
        if is_plain { Footprint::of(instruction, function.target) } else { None }
    }
}

/// Whether a load has to keep its side of a store or an ordered unit, which has no footprint.
pub fn conflicts(load: Option<&Footprint>, other: Option<&Footprint>) -> bool {
    load.is_none_or(|load| !load.is_invariant() && other.is_none_or(|other| load.conflicts_with(other)))
}

/// The units of all blocks, each block's in the order that they are to have.
pub struct Units {
    units: Vec<Unit>,
    starts: Vec<usize>,
}

impl Units {
    pub fn new(function: &Function) -> Self {
        let mut units = Vec::with_capacity(function.blocks.iter().map(|block| block.instructions.len()).sum());
        let mut starts = Vec::with_capacity(function.blocks.len() + 1);
        starts.push(0);
        for block in &function.blocks {
            let start = units.len();
            cut(&block.instructions, &mut units);
            units[start..].reverse();
            starts.push(units.len());
        }
        Self { units, starts }
    }

    pub fn count(&self) -> usize {
        self.units.len()
    }

    /// The places of a block's units among all.
    #[inline]
    pub fn span(&self, block: BlockId) -> Range<usize> {
        self.starts[block.index()]..self.starts[block.index() + 1]
    }

    #[inline]
    pub fn of(&self, block: BlockId) -> &[Unit] {
        &self.units[self.span(block)]
    }

    #[inline]
    pub fn of_mut(&mut self, block: BlockId) -> &mut [Unit] {
        &mut self.units[self.starts[block.index()]..self.starts[block.index() + 1]]
    }
}

/// Whether it is arithmetic or a plain load.
pub fn is_free(instruction: &Instruction) -> bool {
    Effects::of(instruction).kind <= Kind::VectorLoad
}

/// Appends the units, last first.
fn cut(instructions: &[Instruction], units: &mut Vec<Unit>) {
    // Only the short encoding of a VOP2 instruction reads vcc.
    let (mut awaited, mut follower) = (Implicit::empty(), None);
    for (index, instruction) in instructions.iter().enumerate().rev() {
        let (info, effects) = (instruction.info(), Effects::of(instruction));
        let feeds_next = follower.is_some_and(|next| passes_mask(instruction, next));
        follower = (info.format == Format::Vop2).then_some(instruction);
        let joins_exports = is_export(instruction)
            && instructions.get(index + 1).is_some_and(is_export)
            && units.last().is_some_and(|unit| (unit.count as usize) < LONGEST_RUN);
        match units.last_mut().filter(|_| feeds_next || joins_exports || !awaited.is_empty()) {
            Some(unit) => {
                let kind = unit.kind.max(effects.kind);
                unit.kind = if kind == Kind::Arithmetic { kind } else { kind.max(Kind::Ordered) };
                (unit.first, unit.count) = (index as u32, unit.count + 1);
            }
            None => units.push(Unit { first: index as u32, count: 1, kind: effects.kind, peak: [0; 2] }),
        }
        awaited =
            (awaited - info.writes - effects.writes) | (info.reads | effects.reads) & (Implicit::SCC | Implicit::VCC);
    }
}

fn passes_mask(instruction: &Instruction, next: &Instruction) -> bool {
    let mask = match instruction.info().format {
        Format::Vopc => instruction.get(Field::Dst),
        Format::Vop2 => instruction.get(Field::Dst2),
        _ => None,
    };
    mask.is_some() && next.uses().last().copied() == mask
}

struct Effects {
    kind: Kind,
    /// vcc, where an operand names it.
    reads: Implicit,
    writes: Implicit,
}

impl Effects {
    #[inline]
    fn of(instruction: &Instruction) -> Self {
        let info = instruction.info();
        let is_plain = instruction.memory.is_none_or(|access| access.is_plain());
        let kind = match info.memory.map(|memory| memory.action) {
            _ if info.is_terminator()
                || matches!(instruction.opcode, Opcode::PHI | Opcode::INLINEASM | Opcode::SCHED_BARRIER) =>
            {
                Kind::Barrier
            }
            _ if !(info.writes - Implicit::SCC - Implicit::VCC).is_empty() => Kind::Barrier,
            // Whoever asks for this knows that memory has changed, even if it is called constant.
            _ if info.is(Properties::INVALIDATES_SCALAR_CACHE) => Kind::Barrier,
            _ if info.is(Properties::SIDE_EFFECTS) || !is_plain => Kind::Ordered,
            Some(Action::Load) if info.format == Format::Smem => Kind::ScalarLoad,
            Some(Action::Load) => Kind::VectorLoad,
            Some(Action::Store) => Kind::Store,
            _ if info.is(Properties::MAY_LOAD | Properties::MAY_STORE) => Kind::Ordered,
            _ => Kind::Arithmetic,
        };
        let mut effects = Self { kind, reads: Implicit::empty(), writes: Implicit::empty() };
        for (position, operand) in instruction.operands.iter().enumerate() {
            let Operand::Physical { first, .. } = *operand else { continue };
            match (position < instruction.results.into(), first) {
                (true, Physical::VCC) => effects.writes = Implicit::VCC,
                (false, Physical::VCC) => effects.reads = Implicit::VCC,
                // Only a copy reads a register that is not reserved, and its value is live from the entry.
                (false, _) if first.is_special() || instruction.opcode != Opcode::COPY => {}
                _ => effects.kind = Kind::Barrier,
            }
        }
        effects
    }
}
