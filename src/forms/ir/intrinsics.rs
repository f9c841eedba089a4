//! What the passes over the IR need to know of each intrinsic of a module.
//!
//! An intrinsic that is one generic operation has that operation's properties. The others, which the DAG builder
//! translates itself, are listed here. An unknown one is taken to have effects and a result for each lane.

use std::ops::Index;

use crate::forms::ir::{Body, Flags, Intrinsic, IntrinsicId, Module, Op, ValueId};
use crate::ops;

/// How a result varies over the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Uniform,
    /// It is divergent if an operand is.
    WithOperands,
    Divergent,
    /// It is the work-item id of this dimension.
    WorkItemId(u8),
}

/// Where a computation may be put, from the most free to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// Anywhere that its operands are available.
    Speculatable,
    /// It stays where it is, but goes if it is unused.
    Removable,
    HasEffects,
}

/// The form of a buffer access, which says where its scalar operands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferForm {
    /// The position of the descriptor.
    pub descriptor: usize,
    /// The position of the scalar offset, if the access needs that uniform.
    pub scalar_offset: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub variation: Variation,
    pub freedom: Freedom,
    pub buffer: Option<BufferForm>,
    /// Whether it takes about one instruction for each dword.
    pub is_cheap: bool,
}

impl Traits {
    fn new(variation: Variation, freedom: Freedom) -> Self {
        Self { variation, freedom, buffer: None, is_cheap: false }
    }
}

/// The traits of a module's intrinsics.
#[derive(Clone, Debug)]
pub struct IntrinsicTraits(Vec<Traits>);

impl Index<IntrinsicId> for IntrinsicTraits {
    type Output = Traits;

    fn index(&self, id: IntrinsicId) -> &Traits {
        &self.0[id.index()]
    }
}

impl IntrinsicTraits {
    pub fn new(module: &Module) -> Self {
        Self(module.intrinsics.iter().map(classify).collect())
    }

    pub fn has_buffer_accesses(&self) -> bool {
        self.0.iter().any(|traits| traits.buffer.is_some())
    }

    #[inline]
    pub fn freedom(&self, body: &Body, id: ValueId) -> Freedom {
        use crate::forms::ir::BinaryOp::{SDiv, SRem, UDiv, URem};
        match body[id].op {
            Op::Intrinsic(intrinsic) => self[intrinsic].freedom,
            Op::Load(access) if !access.is_atomic() && !body[id].flags.contains(Flags::VOLATILE) => Freedom::Removable,
            Op::Binary(UDiv | SDiv | URem | SRem) | Op::Alloca { .. } => Freedom::Removable,
            Op::Phi | Op::LeaveLoop | Op::MergeLanes => Freedom::Removable,
            Op::Binary(_) | Op::FNeg | Op::Freeze | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select => {
                Freedom::Speculatable
            }
            Op::GetElementPtr { .. } | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => {
                Freedom::Speculatable
            }
            Op::ExtractValue(_) | Op::InsertValue(_) => Freedom::Speculatable,
            _ => Freedom::HasEffects,
        }
    }
}

fn classify(intrinsic: &Intrinsic) -> Traits {
    let known = |name| ops::Op::from_intrinsic(name).map(of_operation).or_else(|| of_special(name));
    let unknown = Traits::new(Variation::Divergent, Freedom::HasEffects);
    of_buffer_access(&intrinsic.name).or_else(|| intrinsic.stems().find_map(known)).unwrap_or(unknown)
}

fn of_operation(op: ops::Op) -> Traits {
    let info = op.info();
    let variation = match (info.always_uniform, info.source_of_divergence) {
        (true, _) => Variation::Uniform,
        (_, true) => Variation::Divergent,
        _ => Variation::WithOperands,
    };
    let freedom = match (info.has_effects, info.chained || info.convergent) {
        (true, _) => Freedom::HasEffects,
        (_, true) => Freedom::Removable,
        _ => Freedom::Speculatable,
    };
    use ops::Op::{Fabs, Fmuladd, Fshl, Fshr, Smax, Smin, Umax, Umin};
    let is_cheap = matches!(op, Fshl | Fshr | Smin | Smax | Umin | Umax | Fabs | Fmuladd);
    Traits { is_cheap, ..Traits::new(variation, freedom) }
}

fn of_special(name: &str) -> Option<Traits> {
    let name = name.strip_prefix("llvm.")?;
    let (variation, freedom) = match name.strip_prefix("amdgcn.") {
        Some("workitem.id.x") => (Variation::WorkItemId(0), Freedom::Speculatable),
        Some("workitem.id.y") => (Variation::WorkItemId(1), Freedom::Speculatable),
        Some("workitem.id.z") => (Variation::WorkItemId(2), Freedom::Speculatable),
        Some(
            "workgroup.id.x"
            | "workgroup.id.y"
            | "workgroup.id.z"
            | "dispatch.id"
            | "dispatch.ptr"
            | "queue.ptr"
            | "implicitarg.ptr"
            | "implicit.buffer.ptr"
            | "lds.kernel.id"
            | "kernarg.segment.ptr"
            | "groupstaticsize"
            | "wavefrontsize",
        ) => (Variation::Uniform, Freedom::Speculatable),
        Some("icmp" | "fcmp") => (Variation::Uniform, Freedom::Removable),
        Some(
            "is.shared"
            | "is.private"
            | "make.buffer.rsrc"
            | "frexp.exp"
            | "div.scale"
            | "ldexp"
            | "alignbit"
            | "mul.u24"
            | "mul.i24"
            | "addrspacecast.nonnull",
        ) => (Variation::WithOperands, Freedom::Speculatable),
        Some(_) => return None,
        None if matches!(name, "read_register" | "read_volatile_register") => (Variation::Uniform, Freedom::HasEffects),
        None if name.starts_with("r600.read.") => (Variation::Uniform, Freedom::Speculatable),
        None if is_arithmetic(name) => (Variation::WithOperands, Freedom::Speculatable),
        None => return None,
    };
    Some(Traits::new(variation, freedom))
}

fn is_arithmetic(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "abs",
        "ctlz",
        "cttz",
        "ldexp",
        "frexp",
        "powi",
        "ucmp",
        "scmp",
        "ushl.sat",
        "sshl.sat",
        "ptrmask",
        "lrint",
        "llrint",
        "lround",
        "llround",
        "convert.from.fp16",
        "convert.to.fp16",
    ];
    NAMES.contains(&name) || name.ends_with(".with.overflow") || name.starts_with("vector.reduce.")
}

/// Buffer intrinsics are named `llvm.amdgcn.{raw,struct}.[ptr.][t]buffer.ACTION`. Their operands are the data, the
/// descriptor, an index unless they are raw, the offset, and the scalar offset.
fn of_buffer_access(name: &str) -> Option<Traits> {
    if name.starts_with("llvm.amdgcn.s.buffer.load") {
        let buffer = Some(BufferForm { descriptor: 0, scalar_offset: None });
        return Some(Traits { buffer, ..Traits::new(Variation::WithOperands, Freedom::Removable) });
    }
    let name = name.strip_prefix("llvm.amdgcn.")?;
    let (_, action) = name.strip_prefix("raw.").or(name.strip_prefix("struct."))?.split_once("buffer.")?;
    let (descriptor, variation) = match action.split('.').next()? {
        "load" => (0, Variation::WithOperands),
        "store" => (1, Variation::WithOperands),
        "atomic" => (if action.starts_with("atomic.cmpswap") { 2 } else { 1 }, Variation::Divergent),
        _ => return None,
    };
    let scalar_offset = Some(descriptor + if name.starts_with("raw.") { 2 } else { 3 });
    // A load may be volatile, by a bit of its last operand.
    Some(Traits {
        buffer: Some(BufferForm { descriptor, scalar_offset }),
        ..Traits::new(variation, Freedom::HasEffects)
    })
}
