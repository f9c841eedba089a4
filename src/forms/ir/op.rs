//! What a value is: a parameter, a constant or an instruction, with the flags that qualify it.

use super::{Align, AsmId, CallTypeId, FunctionId, GlobalId, IntrinsicId, keywords};

/// Each variant's comment lists its operands, then its target blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The function's parameter of this position.
    Parameter(u32),

    /// The bits of an integer, float or pointer, zero-extended. `null` is 0 in every address space.
    Constant(u64),
    /// An integer that needs more than 64 bits. `i64 constants`, the lowest first.
    WideConstant,
    /// A vector or aggregate of zeros.
    Zero,
    /// `undef` or `poison`.
    Undef,
    /// A constant vector, array or structure. `elements`.
    Composite,
    /// The address of a global variable.
    Global(GlobalId),
    /// The address of a function.
    Function(FunctionId),
    /// A metadata argument that is a string or holds one: an index into `Module::strings`.
    MetadataString(u32),

    /// `left, right`.
    Binary(BinaryOp),
    /// `value`.
    FNeg,
    /// `value`.
    Freeze,
    /// `value`.
    Cast(CastOp),
    /// `left, right`.
    ICmp(IntPredicate),
    /// `left, right`.
    FCmp(FloatPredicate),
    /// `condition, if_true, if_false`.
    Select,
    /// `base + index * stride`; the index is signed, of any width. `base, index`; either may be a vector.
    GetElementPtr {
        stride: u64,
    },
    /// `vector, index`.
    ExtractElement,
    /// `vector, element, index`.
    InsertElement,
    /// `first, second, mask`; the mask is a constant: read it with `Body::lane_constant`.
    ShuffleVector,
    /// `aggregate`.
    ExtractValue(u32),
    /// `aggregate, field`.
    InsertValue(u32),
    /// One operand and one target for each predecessor block. A predecessor with several edges here may repeat.
    Phi,

    /// `size` bytes of private memory. An operand, present only if it is not constant, multiplies the size.
    Alloca {
        size: u32,
        align: Align,
    },
    /// `pointer`.
    Load(Access),
    /// `value, pointer`.
    Store(Access),
    /// `pointer, value`.
    AtomicRmw(AtomicOp, Access),
    /// `pointer, expected, new`; yields `{old, i1 success}`. The ordering covers both success and failure.
    CmpXchg(Access),
    Fence(Ordering, Scope),
    /// `destination, source, length`.
    MemCopy {
        destination: Align,
        source: Align,
        may_overlap: bool,
    },
    /// `destination, byte, length`.
    MemSet {
        destination: Align,
    },
    /// `pointer`. The contents of the alloca are undefined from here on: `llvm.lifetime.start` or `end`.
    Lifetime {
        start: bool,
    },

    /// `arguments`, which the verifier has checked against the callee's parameters.
    Call(FunctionId),
    /// `callee, arguments`. Also a call of a function through another signature than its own.
    IndirectCall(CallTypeId),
    /// `arguments`.
    Intrinsic(IntrinsicId),
    /// `arguments`.
    InlineAsm(AsmId),

    /// `value`, if the function has a result.
    Return,
    /// Target: `destination`.
    Jump,
    /// `condition`. Targets: `if_true, if_false`.
    Branch,
    /// `value, case constants`. Targets: `default, cases`; so operand `n` belongs to target `n`.
    Switch,
    Unreachable,

    // Divergent control flow. Only `prepare` makes these, and its module comment gives their rules.
    /// `condition`; yields the saved mask. Targets: `then, join`.
    If,
    /// `mask` of the `If` that joins here; yields a saved mask. Targets: `else, join`.
    Else,
    /// `mask` of the lanes that have left. Targets: `header, exit`.
    Loop,
    /// `condition, mask`; yields the mask with the active lanes added in which the condition holds.
    IfBreak,
    /// `mask`. Makes the lanes of the mask active again.
    EndCf,
    /// `value`, as each lane last saw it in a divergent loop.
    LeaveLoop,
    /// `old, new`, both `i1`: `new` in the active lanes and `old` in the others.
    MergeLanes,
}

impl Op {
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call(_) | Self::IndirectCall(_))
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Return | Self::Jump | Self::Branch | Self::Switch | Self::Unreachable)
            || matches!(self, Self::If | Self::Else | Self::Loop)
    }
}

keywords!(BinaryOp {
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
    Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
});

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords!(CastOp {
    Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
    FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
    PtrToInt = "ptrtoint", IntToPtr = "inttoptr", BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
});

keywords!(IntPredicate {
    Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
    Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
});

keywords!(
    /// In LLVM's order: as a number, bits 0 to 3 accept equal, greater, less and unordered.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
);

keywords!(AtomicOp {
    Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
    Max = "max", Min = "min", UMax = "umax", UMin = "umin",
    UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
});

impl AtomicOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords!(Ordering {
    NotAtomic = "", Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
    AcquireRelease = "acq_rel", SequentiallyConsistent = "seq_cst",
});

keywords!(
    /// The threads that an atomic access synchronizes with, from the fewest to the most.
    Scope {
        SingleThread = "singlethread", Wavefront = "wavefront", Workgroup = "workgroup", Agent = "agent", System = "",
    }
);

/// How memory is accessed. Volatility and hints are in [`Flags`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub ordering: Ordering,
    pub scope: Scope,
}

impl Access {
    pub fn plain(align: Align) -> Self {
        Self { align, ordering: Ordering::NotAtomic, scope: Scope::System }
    }

    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NO_UNSIGNED_WRAP = 1 << 0;
        /// `nsw`, or `nusw` on a `getelementptr`, which `inbounds` implies.
        const NO_SIGNED_WRAP = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NON_NEGATIVE = 1 << 4;
        const IN_BOUNDS = 1 << 5;

        const NO_NANS = 1 << 6;
        const NO_INFINITIES = 1 << 7;
        const NO_SIGNED_ZEROS = 1 << 8;
        const ALLOW_RECIPROCAL = 1 << 9;
        const ALLOW_CONTRACT = 1 << 10;
        const APPROXIMATE = 1 << 11;
        const REASSOCIATE = 1 << 12;
        const FAST = 0x7f << 6;

        const VOLATILE = 1 << 13;
        const NONTEMPORAL = 1 << 14;
        const INVARIANT = 1 << 15;
        /// A `-one-as` scope: the ordering holds only within the address space that is accessed.
        const ONE_ADDRESS_SPACE = 1 << 16;
        const NO_FINE_GRAINED_MEMORY = 1 << 17;
        const NO_REMOTE_MEMORY = 1 << 18;
        const IGNORE_DENORMAL_MODE = 1 << 19;
        /// `!noalias.addrspace` rules out that the flat pointer points to private memory.
        const NOT_PRIVATE = 1 << 20;
        /// The format of a typed buffer access is a data format and a number format, whatever the GPU.
        const SPLIT_FORMAT = 1 << 21;
        /// The callee touches none of the caller's allocas.
        const TAIL = 1 << 22;
        const MUST_TAIL = 1 << 23;
        /// What a call asks for itself, whatever its callee asks.
        const NO_INLINE = 1 << 24;
        const ALWAYS_INLINE = 1 << 25;
        /// A fence that orders only LDS.
        const ONLY_LDS = 1 << 26;
        /// The branch ends a loop that has been unrolled.
        const UNROLLED = 1 << 27;

        /// The value is a constant or a constant expression: it is in no block, and neither are its operands.
        const CONSTANT = 1 << 31;
    }
}

macro_rules! flag_keywords {
    ($($word:literal => [$($flag:ident),*],)*) => {
        impl Flags {
            /// The words that stand between an opcode and its operands. One that implies others comes before them.
            pub const KEYWORDS: &[(Self, &str)] = &[$((Self::empty()$(.union(Self::$flag))*, $word),)*];

            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::empty()$(.union(Self::$flag))*),)*
                    _ => None,
                }
            }
        }
    };
}
flag_keywords! {
    "inbounds" => [IN_BOUNDS, NO_SIGNED_WRAP],
    "nusw" => [NO_SIGNED_WRAP],
    "nuw" => [NO_UNSIGNED_WRAP],
    "nsw" => [NO_SIGNED_WRAP],
    "exact" => [EXACT],
    "disjoint" => [DISJOINT],
    "nneg" => [NON_NEGATIVE],
    "samesign" => [],
    "fast" => [FAST],
    "reassoc" => [REASSOCIATE],
    "nnan" => [NO_NANS],
    "ninf" => [NO_INFINITIES],
    "nsz" => [NO_SIGNED_ZEROS],
    "arcp" => [ALLOW_RECIPROCAL],
    "contract" => [ALLOW_CONTRACT],
    "afn" => [APPROXIMATE],
}
