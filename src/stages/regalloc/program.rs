//! The function as the allocator sees it: steps that read and write values of one dword each.
//!
//! Copies and tuples are mostly names for values that exist already, so they are no steps. What remains of them is the
//! need of a wide operand to have its values side by side.

use std::ops::{Index, IndexMut, Range};

use super::set::RegisterSet;
use crate::cfg::{BlockId, Graph};
use crate::target::{Bank, PerBank, Physical, RegisterClass};

/// The index of a step. Blocks are numbered through in layout order.
pub type Position = u32;

/// One dword in SSA form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DwordValue(pub u32);

impl DwordValue {
    /// Any register may stand for it, and it occupies none.
    pub const UNDEFINED: Self = Self(0);

    #[inline]
    pub fn is_defined(self) -> bool {
        self != Self::UNDEFINED
    }
}

/// A table with an entry for each value.
#[derive(Clone, Debug, Default)]
pub struct PerValue<T>(pub Vec<T>);

impl<T> Index<DwordValue> for PerValue<T> {
    type Output = T;

    #[inline]
    fn index(&self, value: DwordValue) -> &T {
        &self.0[value.0 as usize]
    }
}

impl<T> IndexMut<DwordValue> for PerValue<T> {
    #[inline]
    fn index_mut(&mut self, value: DwordValue) -> &mut T {
        &mut self.0[value.0 as usize]
    }
}

/// Values that want adjacent registers: a range of [`Program::names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tuple {
    pub first: u32,
    pub dwords: u8,
}

impl Tuple {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.dwords)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ValueInfo {
    pub bank: Bank,
    pub block: BlockId,
    /// The live range: the value is dead outside these positions.
    pub start: Position,
    pub end: Position,

    /// It is computed again rather than spilled.
    pub constant: Option<i32>,
    /// The tuple that it is first needed in, if that has any dwords, and its place there.
    pub home: Tuple,
    pub offset: u8,
    /// A later value, if defined, that saves a copy by being in the same register.
    pub affinity: DwordValue,
    /// The register that an instruction needs it in.
    pub fixed: Option<Physical>,
    /// An instruction has a short encoding if the value is in vcc.
    pub wants_vcc: bool,
}

impl ValueInfo {
    pub const BLANK: Self = Self {
        bank: Bank::Scalar,
        block: BlockId::ENTRY,
        start: 0,
        end: 0,

        constant: None,
        home: Tuple { first: 0, dwords: 0 },
        offset: 0,
        affinity: DwordValue::UNDEFINED,
        fixed: None,
        wants_vcc: false,
    };

    #[inline]
    pub fn is_for_vcc(&self) -> bool {
        self.wants_vcc || self.fixed == Some(Physical::VCC)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Read,
    /// A result takes these registers.
    Consumed,
    Write,
    /// A result that shares no register with what the step reads.
    EarlyWrite,
    /// A result in the registers of the step's read with this index.
    Tied(u8),
}

/// A register operand of a step.
#[derive(Clone, Copy, Debug)]
pub struct OperandSlot {
    pub values: Tuple,
    pub bank: Bank,
    pub role: Role,
    /// The instruction's operand to fill in.
    pub operand: Option<u8>,
    pub fixed: Option<Physical>,
    /// Bit n: value n is dead after the step. No tuple has more than 32.
    pub dying: u32,
}

impl OperandSlot {
    #[inline]
    pub fn class(&self) -> RegisterClass {
        RegisterClass::new(self.bank, self.values.dwords)
    }

    #[inline]
    pub fn dies(&self, index: usize) -> bool {
        self.dying >> index & 1 != 0
    }

    #[inline]
    pub fn dies_whole(&self) -> bool {
        self.dying.trailing_ones() == u32::from(self.values.dwords)
    }
}

/// What a copy or a phi reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Value(DwordValue),
    Constant(i32),
    /// A register that is not the allocator's to give, such as exec.
    Register(Physical),
}

impl Source {
    pub const UNDEFINED: Self = Self::Value(DwordValue::UNDEFINED);

    /// Only a defined one.
    #[inline]
    pub fn value(self) -> Option<DwordValue> {
        if let Self::Value(value) = self { Some(value).filter(|value| value.is_defined()) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The start or the end of a block, or a copy that nothing reads.
    Nothing,
    /// The block's instruction with this index.
    Instruction(u32),
    /// Of one dword.
    Copy(Source),
}

#[derive(Clone, Copy, Debug)]
pub struct AllocationStep {
    pub kind: Kind,
    /// The index of the block's instruction that the step comes from.
    pub origin: u32,
    /// Its slots begin here, reads first.
    pub slots: u32,
    pub reads: u16,
    pub writes: u16,
    /// The read whose register makes for a short encoding if the result takes it.
    pub reuse: Option<u8>,
    /// The next step would have to wait to overwrite what this one reads: it is a wide store, or in a run of memory
    /// accesses that may be replayed together.
    pub reads_late: bool,
    /// It has one result, and all its operands are single dwords that may be in any register.
    pub is_plain: bool,
    pub reach: Reach,
    /// It overwrites all registers but the survivors.
    pub is_call: bool,
}

/// Which lanes of its VGPR results a step writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    ActiveLanes,
    AllLanes,
    /// None: it is a branch that makes room for the steps of its region that write all lanes.
    Reserves,
}

impl AllocationStep {
    #[inline]
    pub fn slots(&self) -> Range<usize> {
        self.slots as usize..self.writes().end
    }

    #[inline]
    pub fn reads(&self) -> Range<usize> {
        self.slots as usize..self.slots as usize + usize::from(self.reads)
    }

    #[inline]
    pub fn writes(&self) -> Range<usize> {
        self.reads().end..self.reads().end + usize::from(self.writes)
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockInfo {
    /// The steps that stand for the block's two ends. Phis are defined at the first and read at the last.
    pub enter: Position,
    pub leave: Position,
    /// The first step after exec is restored, and the first terminator.
    pub body: Position,
    pub branch: Position,
    /// The successor that a divergent branch reaches with no lane active.
    pub without_lanes: Option<BlockId>,
    /// The header, if the block ends a divergent loop.
    pub repeats: Option<BlockId>,
    /// A range of [`Program::phis`].
    pub phis: Range<u32>,
    /// Where the inputs of the phis begin in [`Program::inputs`]: a row for each predecessor.
    pub inputs: u32,
    /// A range of [`Program::edges`].
    pub edges: Range<u32>,
    /// The most values that are live at once, by bank.
    pub pressure: PerBank<u32>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: BlockId,
    /// Its index among the edges into that block.
    pub rank: u32,
    /// What the phis there read: a range of [`Program::inputs`].
    pub inputs: Range<u32>,
}

#[inline]
pub fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

#[derive(Debug)]
pub struct Program {
    pub graph: Graph,
    pub blocks: Vec<BlockInfo>,
    pub edges: Vec<Edge>,
    pub steps: Vec<AllocationStep>,
    pub slots: Vec<OperandSlot>,
    /// The value of each dword of each virtual register, then those of physical operands.
    pub names: Vec<DwordValue>,
    pub values: PerValue<ValueInfo>,
    pub phis: Vec<DwordValue>,
    pub inputs: Vec<Source>,
    /// The values that are in registers when the function starts.
    pub incoming: Vec<(DwordValue, Physical)>,
    /// The registers that instructions name themselves.
    pub named: RegisterSet,
    pub reads_scratch_descriptor: bool,
    /// The calls that return, in order.
    pub calls: Vec<Position>,
    /// Some value is in AGPRs.
    pub has_accumulators: bool,
    /// Some step writes lanes that are off.
    pub writes_inactive_lanes: bool,
}

impl Program {
    #[inline]
    pub fn members(&self, tuple: Tuple) -> &[DwordValue] {
        &self.names[tuple.range()]
    }

    #[inline]
    pub fn phis(&self, block: BlockId) -> &[DwordValue] {
        &self.phis[indices(&self.blocks[block.index()].phis)]
    }

    /// Where [`Self::inputs`] has what the phis of a block read on the edge of this rank.
    #[inline]
    pub fn row(&self, block: BlockId, rank: usize) -> Range<usize> {
        let BlockInfo { phis, inputs, .. } = &self.blocks[block.index()];
        let first = *inputs as usize;
        let count = (phis.end - phis.start) as usize;
        first + rank * count..first + (rank + 1) * count
    }

    /// The index of an edge among those into its target.
    #[inline]
    pub fn rank(&self, from: BlockId, to: BlockId) -> usize {
        self.graph.predecessors(to).partition_point(|&predecessor| predecessor < from)
    }

    #[inline]
    pub fn edges(&self, from: BlockId) -> &[Edge] {
        &self.edges[indices(&self.blocks[from.index()].edges)]
    }

    /// The index in [`Self::edges`] of an edge that exists.
    #[inline]
    pub fn edge(&self, from: BlockId, to: BlockId) -> usize {
        let before = self.edges(from).iter().take_while(|edge| edge.to != to).count();
        self.blocks[from.index()].edges.start as usize + before
    }

    /// Visits the values that phis read at the end of a block.
    #[inline]
    pub fn each_passed(&self, from: BlockId, mut visit: impl FnMut(DwordValue)) {
        for edge in self.edges(from) {
            self.inputs[indices(&edge.inputs)].iter().filter_map(|source| source.value()).for_each(&mut visit);
        }
    }
}
