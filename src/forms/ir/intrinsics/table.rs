//! The table of intrinsics: each name, and what becomes of its calls. The reader, the passes and the DAG builder all
//! go by the [`Treatment`].
//!
//! An intrinsic that is one generic operation is named in that operation's record, and not here. Below, names are
//! without `llvm.` and without type suffixes.

use super::treatment::{Arithmetic, BufferForm, Counter, Hardware, OldIntrinsic, Replacement, Treatment};
use crate::forms::ir::intrinsics::names::stems;
use crate::forms::ir::{AddressSpace, AtomicOp};
use crate::ops::Op;
use crate::target::{Input, Opcode};

impl Treatment {
    /// `name` is the whole name, as a call has it.
    pub fn of(name: &str) -> Self {
        let known = |stem: &str| {
            let name = stem.strip_prefix("llvm.")?;
            (Op::from_intrinsic(stem).map(operation))
                .or_else(|| replacement(name).map(Self::Replaced))
                .or_else(|| hardware(name).map(Self::Hardware))
                .or_else(|| arithmetic(name).map(Self::Arithmetic))
                .or_else(|| buffer(name).map(Self::Buffer))
                .or_else(|| {
                    Opcode::of_image_intrinsic(name.strip_prefix("amdgcn.image.")?).map(|it| Self::Image(it.0, it.1))
                })
        };
        stems(name).find_map(known).unwrap_or(Self::Unknown)
    }
}

/// Some operations take the arguments of their intrinsic only a dword at a time, or in a certain register.
fn operation(op: Op) -> Treatment {
    Treatment::Hardware(match op {
        Op::Readfirstlane => Hardware::PerDword { op, data: &[0], scalars: &[] },
        Op::WholeQuads => Hardware::PerDword { op, data: &[0], scalars: &[0] },
        Op::Readlane => Hardware::PerDword { op, data: &[0], scalars: &[1] },
        Op::Writelane => Hardware::PerDword { op, data: &[0, 2], scalars: &[0, 1] },
        Op::UpdateDpp => Hardware::PerDword { op, data: &[0, 1], scalars: &[] },
        Op::Sendmsg | Op::Sendmsghalt | Op::InterpP1 | Op::InterpP2 | Op::InterpMov => Hardware::WithM0(op),
        Op::Permlane16 | Op::Permlanex16 => Hardware::PerDword { op, data: &[0, 1], scalars: &[2, 3] },
        Op::Permlane16Var | Op::Permlanex16Var => Hardware::PerDword { op, data: &[0, 1], scalars: &[] },
        Op::InterpP1F16 | Op::InterpP2F16 | Op::LoadParameter => Hardware::WithM0(op),
        Op::SetInactive => Hardware::PerDword { op, data: &[0, 1], scalars: &[] },
        Op::Permlane64 | Op::InQuads | Op::InQuadsIfAny | Op::InWholeWave | Op::InActiveQuads => {
            Hardware::PerDword { op, data: &[0], scalars: &[] }
        }
        Op::Setreg | Op::SleepFor | Op::TraceData => Hardware::WithM0(op),
        Op::Ballot => Hardware::Ballot,
        Op::MixedDot4 | Op::MixedDot8 => Hardware::Product(op),
        _ if op.name().starts_with("wmma_") => Hardware::Product(op),
        _ if ["mfma_", "smfmac_", "transposed_", "convert_"].iter().any(|family| op.name().starts_with(family)) => {
            Hardware::InDwords(op)
        }
        _ => return Treatment::Operation(op),
    })
}

fn replacement(name: &str) -> Option<Replacement> {
    Some(match name {
        "dbg.declare"
        | "dbg.value"
        | "dbg.assign"
        | "dbg.label"
        | "dbg.addr"
        | "assume"
        | "donothing"
        | "sideeffect"
        | "experimental.noalias.scope.decl"
        | "invariant.end"
        | "var.annotation"
        | "fake.use"
        | "pseudoprobe"
        | "prefetch" => Replacement::Dropped,
        "expect"
        | "expect.with.probability"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "invariant.group.barrier"
        | "ssa.copy"
        | "annotation"
        | "ptr.annotation" => Replacement::Identity,
        "invariant.start"
        | "experimental.convergence.entry"
        | "experimental.convergence.anchor"
        | "experimental.convergence.loop" => Replacement::Marker,
        "is.constant" => Replacement::IsConstant,
        "objectsize" => Replacement::ObjectSize,
        "memcpy" | "memcpy.inline" => Replacement::MemCopy { may_overlap: false },
        "memmove" => Replacement::MemCopy { may_overlap: true },
        "memset" | "memset.inline" => Replacement::MemSet,
        "masked.load" | "masked.gather" => Replacement::Masked { stores: false },
        "masked.store" | "masked.scatter" => Replacement::Masked { stores: true },
        "va_start" => Replacement::StartArguments,
        "va_copy" => Replacement::CopyArguments,
        "va_end" => Replacement::Dropped,
        "lifetime.start" => Replacement::Lifetime { start: true },
        "lifetime.end" => Replacement::Lifetime { start: false },
        _ => Replacement::Old(old(name)?),
    })
}

fn old(name: &str) -> Option<OldIntrinsic> {
    Some(match name {
        "amdgcn.ldexp" => OldIntrinsic::Renamed("llvm.ldexp"),
        "r600.read.tidig.x" => OldIntrinsic::Renamed("llvm.amdgcn.workitem.id.x"),
        "r600.read.tidig.y" => OldIntrinsic::Renamed("llvm.amdgcn.workitem.id.y"),
        "r600.read.tidig.z" => OldIntrinsic::Renamed("llvm.amdgcn.workitem.id.z"),
        "r600.read.tgid.x" => OldIntrinsic::Renamed("llvm.amdgcn.workgroup.id.x"),
        "r600.read.tgid.y" => OldIntrinsic::Renamed("llvm.amdgcn.workgroup.id.y"),
        "r600.read.tgid.z" => OldIntrinsic::Renamed("llvm.amdgcn.workgroup.id.z"),
        "SI.load.const" => OldIntrinsic::LoadConstant,
        "amdgcn.buffer.load" | "amdgcn.buffer.load.format" => OldIntrinsic::Buffer { data_count: 0, has_glc: true },
        "amdgcn.buffer.store" | "amdgcn.buffer.store.format" => OldIntrinsic::Buffer { data_count: 1, has_glc: true },
        "amdgcn.tbuffer.load" => OldIntrinsic::TypedBuffer { data_count: 0 },
        "amdgcn.tbuffer.store" => OldIntrinsic::TypedBuffer { data_count: 1 },
        "amdgcn.atomic.inc" => OldIntrinsic::Atomic(AtomicOp::UIncWrap),
        "amdgcn.atomic.dec" => OldIntrinsic::Atomic(AtomicOp::UDecWrap),
        "amdgcn.atomic.cond.sub.u32" => OldIntrinsic::Atomic(AtomicOp::USubCond),
        "amdgcn.global.atomic.fmin.num" | "amdgcn.flat.atomic.fmin.num" => OldIntrinsic::Atomic(AtomicOp::FMin),
        "amdgcn.global.atomic.fmax.num" | "amdgcn.flat.atomic.fmax.num" => OldIntrinsic::Atomic(AtomicOp::FMax),
        "amdgcn.global.atomic.csub" => OldIntrinsic::Atomic(AtomicOp::USubSat),
        "amdgcn.ds.fadd" | "amdgcn.global.atomic.fadd" | "amdgcn.flat.atomic.fadd" => {
            OldIntrinsic::Atomic(AtomicOp::FAdd)
        }
        "amdgcn.ds.fmin" | "amdgcn.global.atomic.fmin" | "amdgcn.flat.atomic.fmin" => {
            OldIntrinsic::Atomic(AtomicOp::FMin)
        }
        "amdgcn.ds.fmax" | "amdgcn.global.atomic.fmax" | "amdgcn.flat.atomic.fmax" => {
            OldIntrinsic::Atomic(AtomicOp::FMax)
        }
        "convert.from.fp16" => OldIntrinsic::FromHalfBits,
        "convert.to.fp16" => OldIntrinsic::ToHalfBits,
        _ => match name.strip_prefix("amdgcn.buffer.atomic.").filter(|operation| !operation.contains('.'))? {
            "cmpswap" => OldIntrinsic::Buffer { data_count: 2, has_glc: false },
            _ => OldIntrinsic::Buffer { data_count: 1, has_glc: false },
        },
    })
}

fn hardware(name: &str) -> Option<Hardware> {
    if let Some(field) = name.strip_prefix("r600.read.") {
        let (field, dimension) = field.rsplit_once('.')?;
        let field = ["ngroups", "global.size", "local.size"].iter().position(|&known| known == field)?;
        let dimension = ["x", "y", "z"].iter().position(|&known| known == dimension)?;
        return Some(Hardware::GridWord((3 * field + dimension) as u32));
    }
    if let Some(operation) = name.strip_prefix("amdgcn.wave.reduce.") {
        return wave_reduction(operation).map(Hardware::WaveReduction);
    }
    let counter = |opcode, swaps| Hardware::Counter(Counter { opcode, swaps });
    Some(match name {
        "amdgcn.workitem.id.x" => Hardware::Input(Input::WorkitemX),
        "amdgcn.workitem.id.y" => Hardware::Input(Input::WorkitemY),
        "amdgcn.workitem.id.z" => Hardware::Input(Input::WorkitemZ),
        "amdgcn.workgroup.id.x" => Hardware::Input(Input::WorkgroupX),
        "amdgcn.workgroup.id.y" => Hardware::Input(Input::WorkgroupY),
        "amdgcn.workgroup.id.z" => Hardware::Input(Input::WorkgroupZ),
        "amdgcn.dispatch.ptr" => Hardware::Input(Input::DispatchPointer),
        "amdgcn.dispatch.id" => Hardware::Input(Input::DispatchId),
        "amdgcn.queue.ptr" => Hardware::Input(Input::QueuePointer),
        "amdgcn.kernarg.segment.ptr" => Hardware::Input(Input::KernargPointer),
        "amdgcn.implicitarg.ptr" => Hardware::Input(Input::ImplicitArgumentPointer),
        "amdgcn.implicit.buffer.ptr" => Hardware::Input(Input::DriverTable),
        "arithmetic.fence" => Hardware::PerDword { op: Op::Anchor, data: &[0], scalars: &[] },
        "amdgcn.mov.dpp" => Hardware::MoveDpp,
        "amdgcn.mov.dpp8" => Hardware::MoveInEights,
        "returnaddress" => Hardware::ReturnAddress,
        "stacksave" => Hardware::StackSave,
        "stackrestore" => Hardware::StackRestore,
        "amdgcn.icmp" => Hardware::CompareInts,
        "amdgcn.fcmp" => Hardware::CompareFloats,
        "amdgcn.is.shared" => Hardware::IsIn(AddressSpace::LOCAL),
        "amdgcn.is.private" => Hardware::IsIn(AddressSpace::PRIVATE),
        "amdgcn.addrspacecast.nonnull" => Hardware::CastNonNull,
        "amdgcn.make.buffer.rsrc" => Hardware::MakeDescriptor,
        "amdgcn.groupstaticsize" => Hardware::LdsSize,
        "amdgcn.lds.kernel.id" => Hardware::Input(Input::LdsKernelId),
        // Every product accumulates in place.
        "amdgcn.wmma.f16.16x16x16.f16.tied" => Hardware::Product(Op::WmmaF16F16),
        "amdgcn.wmma.bf16.16x16x16.bf16.tied" => Hardware::Product(Op::WmmaBf16Bf16),
        "amdgcn.global.load.lds" | "amdgcn.load.to.lds" => Hardware::IntoLds,
        "amdgcn.wave.id" => Hardware::WaveId,
        "amdgcn.wavefrontsize" => Hardware::WaveSize,
        "read_register" | "read_volatile_register" => Hardware::ReadRegister,
        "trap" | "ubsantrap" => Hardware::Trap,
        "amdgcn.kill" => Hardware::Kill,
        "amdgcn.wqm.demote" => Hardware::Demote,
        "amdgcn.wqm.vote" => Hardware::QuadVote,
        "amdgcn.ds.append" => counter(Opcode::DS_APPEND, false),
        "amdgcn.ds.consume" => counter(Opcode::DS_CONSUME, false),
        "amdgcn.ds.ordered.add" => counter(Opcode::DS_ORDERED_COUNT, false),
        "amdgcn.ds.ordered.swap" => counter(Opcode::DS_ORDERED_COUNT, true),
        "amdgcn.ds.add.gs.reg.rtn" => counter(Opcode::DS_ADD_GS_REG_RTN, false),
        "amdgcn.ds.sub.gs.reg.rtn" => counter(Opcode::DS_SUB_GS_REG_RTN, false),
        "amdgcn.init.exec" | "amdgcn.init.exec.from.input" => Hardware::InitialLanes,
        "debugtrap" => Hardware::DebugTrap,
        "amdgcn.unreachable" | "amdgcn.sched.group.barrier" | "amdgcn.iglp.opt" => Hardware::Nothing,
        _ => return None,
    })
}

fn wave_reduction(name: &str) -> Option<Op> {
    Some(match name {
        "add" => Op::Add,
        "sub" => Op::Sub,
        "and" => Op::And,
        "or" => Op::Or,
        "xor" => Op::Xor,
        "min" => Op::Smin,
        "max" => Op::Smax,
        "umin" => Op::Umin,
        "umax" => Op::Umax,
        "fadd" => Op::Fadd,
        "fsub" => Op::Fsub,
        "fmin" => Op::Minnum,
        "fmax" => Op::Maxnum,
        _ => return None,
    })
}

/// `name` is what follows `llvm.experimental.constrained.`.
fn strict(name: &str) -> Option<Arithmetic> {
    Some(Arithmetic::Strict(match name {
        "fcmp" | "fcmps" => return Some(Arithmetic::StrictComparison),
        "fadd" => Op::Fadd,
        "fsub" => Op::Fsub,
        "fmul" => Op::Fmul,
        "fdiv" => Op::Fdiv,
        "fpext" => Op::Fpext,
        "fptrunc" => Op::Fptrunc,
        "fptosi" => Op::Fptosi,
        "fptoui" => Op::Fptoui,
        "sitofp" => Op::Sitofp,
        "uitofp" => Op::Uitofp,
        "ldexp" => Op::Ldexp,
        _ => Op::from_intrinsic(&format!("llvm.{name}"))?,
    }))
}

fn arithmetic(name: &str) -> Option<Arithmetic> {
    if let Some(operation) = name.strip_prefix("experimental.constrained.") {
        return strict(operation);
    }
    Some(match name {
        "abs" => Arithmetic::WithPoisonFlag(Op::Abs, Op::Abs),
        "ctlz" => Arithmetic::WithPoisonFlag(Op::Ctlz, Op::CtlzNonzero),
        "cttz" => Arithmetic::WithPoisonFlag(Op::Cttz, Op::CttzNonzero),
        "uadd.with.overflow" => Arithmetic::WithOverflow { op: Op::Add, signed: false },
        "sadd.with.overflow" => Arithmetic::WithOverflow { op: Op::Add, signed: true },
        "usub.with.overflow" => Arithmetic::WithOverflow { op: Op::Sub, signed: false },
        "ssub.with.overflow" => Arithmetic::WithOverflow { op: Op::Sub, signed: true },
        "umul.with.overflow" => Arithmetic::WithOverflow { op: Op::Mul, signed: false },
        "smul.with.overflow" => Arithmetic::WithOverflow { op: Op::Mul, signed: true },
        "ucmp" => Arithmetic::ThreeWay(Op::Ult, Op::Ugt),
        "scmp" => Arithmetic::ThreeWay(Op::Slt, Op::Sgt),
        "ushl.sat" => Arithmetic::SaturatingShift(Op::Lshr),
        "sshl.sat" => Arithmetic::SaturatingShift(Op::Ashr),
        "lrint" | "llrint" => Arithmetic::RoundToInteger(Op::Rint),
        "lround" | "llround" => Arithmetic::RoundToInteger(Op::Round),
        "ldexp" => Arithmetic::Ldexp,
        "frexp" => Arithmetic::Frexp,
        "powi" => Arithmetic::Powi,
        "sincos" => Arithmetic::SineAndCosine,
        "smul.fix" | "umul.fix" | "smul.fix.sat" | "umul.fix.sat" => {
            Arithmetic::FixedProduct { signed: name.starts_with('s'), saturates: name.ends_with("sat") }
        }
        "fptrunc.round" => Arithmetic::DirectedRounding,
        "amdgcn.s.quadmask" => Arithmetic::QuadMask,
        "amdgcn.s.bitreplicate" => Arithmetic::ReplicatedBits,
        "vector.insert" => Arithmetic::InsertLanes,
        "vector.extract" => Arithmetic::ExtractLanes,
        "ptrmask" => Arithmetic::PointerMask,
        "amdgcn.frexp.exp" => Arithmetic::FrexpExponent,
        "amdgcn.div.scale" => Arithmetic::DivScale,
        "amdgcn.alignbit" => Arithmetic::Alias(Op::Fshr),
        "amdgcn.mul.u24" => Arithmetic::Multiply24(Op::MulU24, Op::MulhiU24),
        "amdgcn.mul.i24" => Arithmetic::Multiply24(Op::MulI24, Op::MulhiI24),
        _ => reduction(name.strip_prefix("vector.reduce.")?)?,
    })
}

fn reduction(name: &str) -> Option<Arithmetic> {
    Some(Arithmetic::Reduce(match name {
        "fadd" => return Some(Arithmetic::ReduceFrom(Op::Fadd)),
        "fmul" => return Some(Arithmetic::ReduceFrom(Op::Fmul)),
        "add" => Op::Add,
        "mul" => Op::Mul,
        "and" => Op::And,
        "or" => Op::Or,
        "xor" => Op::Xor,
        "smin" => Op::Smin,
        "smax" => Op::Smax,
        "umin" => Op::Umin,
        "umax" => Op::Umax,
        "fmin" => Op::Minnum,
        "fmax" => Op::Maxnum,
        "fminimum" => Op::Minimum,
        "fmaximum" => Op::Maximum,
        _ => return None,
    }))
}

fn buffer(name: &str) -> Option<BufferForm> {
    let (family, action) = name.strip_prefix("amdgcn.")?.split_once('.')?;
    let (op, data_count) = match (family, action.strip_prefix("ptr.").unwrap_or(action)) {
        ("s", "buffer.load" | "buffer.load.u8" | "buffer.load.u16") => (Op::SbufferLoad, 0),
        ("raw" | "struct", action) => match action {
            "buffer.load" => (Op::BufferLoad, 0),
            "buffer.load.format" => (Op::BufferLoadFormat, 0),
            "buffer.load.lds" => (Op::BufferToLds, 0),
            "tbuffer.load" => (Op::TbufferLoad, 0),
            "buffer.store" => (Op::BufferStore, 1),
            "buffer.store.format" => (Op::BufferStoreFormat, 1),
            "tbuffer.store" => (Op::TbufferStore, 1),
            "buffer.atomic.cmpswap" => (Op::BufferAtomicCmpswap, 2),
            _ => (buffer_atomic(action.strip_prefix("buffer.atomic.")?)?, 1),
        },
        _ => return None,
    };
    Some(BufferForm { op, data_count, has_index: family == "struct" })
}

fn buffer_atomic(name: &str) -> Option<Op> {
    Some(match name {
        "swap" => Op::BufferAtomicSwap,
        "add" => Op::BufferAtomicAdd,
        "sub" => Op::BufferAtomicSub,
        "and" => Op::BufferAtomicAnd,
        "or" => Op::BufferAtomicOr,
        "xor" => Op::BufferAtomicXor,
        "smin" => Op::BufferAtomicSmin,
        "smax" => Op::BufferAtomicSmax,
        "umin" => Op::BufferAtomicUmin,
        "umax" => Op::BufferAtomicUmax,
        "inc" => Op::BufferAtomicInc,
        "dec" => Op::BufferAtomicDec,
        "cond.sub.u32" => Op::BufferAtomicCondSub,
        "fadd.v2f16" => Op::BufferAtomicPkAddF16,
        "fadd.v2bf16" => Op::BufferAtomicPkAddBf16,
        "fadd" => Op::BufferAtomicFadd,
        "fmin" => Op::BufferAtomicFmin,
        "fmax" => Op::BufferAtomicFmax,
        _ => return None,
    })
}

/// Families of intrinsics that are known and not supported, by the start of their names.
const UNSUPPORTED: [(&str, &str); 4] = [
    ("llvm.amdgcn.ds.gws.", "barriers between workgroups in hardware are not supported"),
    ("llvm.amdgcn.image.bvh", "ray queries are not supported"),
    ("llvm.amdgcn.swmmac.", "sparse matrices are not supported"),
    ("llvm.nvvm.", "it is for NVIDIA's GPUs; compile the source for amdgcn"),
];

/// Why an unknown intrinsic is not supported, if it is of a known family.
pub fn why_unsupported(name: &str) -> Option<&'static str> {
    UNSUPPORTED.iter().find(|(family, _)| name.starts_with(family)).map(|&(_, reason)| reason)
}
