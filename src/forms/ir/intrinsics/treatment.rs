//! What can become of a call of an intrinsic.

use crate::forms::ir::{AddressSpace, AtomicOp, Scope};
use crate::ops::Op;
use crate::target::{Dimension, Input, Opcode};

#[derive(Clone, Copy, Debug)]
pub enum Treatment {
    /// The reader puts something else in the call's place, so no later stage sees it.
    Replaced(Replacement),
    /// One generic operation, whose operands are the arguments.
    Operation(Op),
    Arithmetic(Arithmetic),
    Hardware(Hardware),
    Buffer(BufferForm),
    Image(Opcode, &'static Dimension),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub enum Replacement {
    Dropped,
    /// Yields its first argument.
    Identity,
    /// Yields a value that only dropped intrinsics use.
    Marker,
    IsConstant,
    ObjectSize,
    MemCopy {
        may_overlap: bool,
    },
    MemSet,
    Lifetime {
        start: bool,
    },
    /// A load or store of the lanes of a vector that a mask picks.
    Masked {
        stores: bool,
    },
    /// `va_start` and `va_copy`.
    StartArguments,
    CopyArguments,
    Old(OldIntrinsic),
}

/// An intrinsic that LLVM no longer has.
#[derive(Clone, Copy, Debug)]
pub enum OldIntrinsic {
    Renamed(&'static str),
    /// `(descriptor, offset)`.
    LoadConstant,
    /// `(data..., descriptor, index, offset, glc, slc)`; an atomic has no `glc`.
    Buffer {
        data_count: usize,
        has_glc: bool,
    },
    /// `(data..., descriptor, index, offset, scalar offset, immediate, data format, number format, glc, slc)`.
    TypedBuffer {
        data_count: usize,
    },
    /// `(pointer, value)`, and perhaps `(ordering, scope, volatile)`.
    Atomic(AtomicOp),
    FromHalfBits,
    ToHalfBits,
}

/// Arithmetic that is not one generic operation with the same operands.
#[derive(Clone, Copy, Debug)]
pub enum Arithmetic {
    /// The operation, and the one for when the second argument makes an edge case poison.
    WithPoisonFlag(Op, Op),
    WithOverflow {
        op: Op,
        signed: bool,
    },
    /// -1, 0 or 1, by the comparisons "less" and "greater".
    ThreeWay(Op, Op),
    /// By the shift that undoes it.
    SaturatingShift(Op),
    /// Rounds with the operation, then converts.
    RoundToInteger(Op),
    Reduce(Op),
    /// Starts from its first argument, and keeps the order of the lanes.
    ReduceFrom(Op),
    /// The low and the high part of a product of 24-bit numbers.
    Multiply24(Op, Op),
    /// The operation, with the same operands.
    Alias(Op),
    Ldexp,
    Frexp,
    FrexpExponent,
    Powi,
    /// The sine and the cosine.
    SineAndCosine,
    /// A product of numbers with as many bits after the point as the third argument says.
    FixedProduct {
        signed: bool,
        saturates: bool,
    },
    /// A narrowing of floats, in the direction that the second argument names.
    DirectedRounding,
    /// The operation, as `llvm.experimental.constrained` has it.
    Strict(Op),
    /// The same for a comparison, whose third argument names it.
    StrictComparison,
    /// A bit for each group of four, which tells whether any is set.
    QuadMask,
    /// Each bit twice.
    ReplicatedBits,
    PointerMask,
    /// A short vector within a long one, from the lane that the last argument names.
    InsertLanes,
    ExtractLanes,
    DivScale,
}

/// What reads the wave's inputs and registers, or works across lanes.
#[derive(Clone, Copy, Debug)]
pub enum Hardware {
    Input(Input),
    GridWord(u32),
    /// The operation on each dword of the arguments at the positions in `data`. Those in `scalars` are SGPRs.
    PerDword {
        op: Op,
        data: &'static [usize],
        scalars: &'static [usize],
    },
    /// The operation, whose last operand goes in m0 or another SGPR.
    WithM0(Op),
    MoveDpp,
    /// Any permutation within each eight lanes.
    MoveInEights,
    /// The operation over the values of all active lanes.
    WaveReduction(Op),
    ReturnAddress,
    StackSave,
    StackRestore,
    /// A matrix product, or a dot product, whose arguments may say which factors are signed.
    Product(Op),
    /// The operation on the dwords of the arguments, whatever their types.
    InDwords(Op),
    /// A load from global memory into LDS.
    IntoLds,
    WaveId,
    Ballot,
    CompareInts,
    CompareFloats,
    IsIn(AddressSpace),
    CastNonNull,
    MakeDescriptor,
    LdsSize,

    WaveSize,
    ReadRegister,
    Kill,
    Demote,
    /// Whether the condition holds in any lane of the quad.
    QuadVote,
    Counter(Counter),
    InitialLanes,
    Trap,
    DebugTrap,
    Nothing,
}

/// An update of a counter in a data share.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub opcode: Opcode,
    /// An ordered count replaces the value, and does not add to it.
    pub swaps: bool,
}

/// A buffer access. Its arguments are the data, the descriptor, perhaps an index, the offset and the scalar offset.
#[derive(Clone, Copy, Debug)]
pub struct BufferForm {
    pub op: Op,
    /// How many arguments come before the descriptor.
    pub data_count: usize,
    pub has_index: bool,
}

impl BufferForm {
    const SCOPES: [Scope; 5] = [Scope::SingleThread, Scope::Wavefront, Scope::Workgroup, Scope::Agent, Scope::System];

    /// The cache policy, of 64 bits, that makes an access atomic within a scope. Only a pass writes it.
    pub fn policy_for_scope(scope: Scope) -> u64 {
        (scope as u64 + 1) << 32
    }

    pub fn scope_in_policy(policy: u64) -> Option<Scope> {
        Self::SCOPES.into_iter().find(|&scope| Self::policy_for_scope(scope) >> 32 == policy >> 32)
    }

    pub fn writes(self) -> bool {
        self.data_count > 0
    }

    pub fn is_typed(self) -> bool {
        matches!(self.op, Op::TbufferLoad | Op::TbufferStore)
    }

    pub fn is_atomic(self) -> bool {
        self.op.info().source_of_divergence
    }
}
