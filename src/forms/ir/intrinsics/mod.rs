//! Intrinsics: the table of their names, and what the passes over the IR need to know of each.
//!
//! An intrinsic that is one generic operation has that operation's properties. Those of the others follow from their
//! [`Treatment`]. An unknown one is taken to have effects and a result for each lane.

pub(super) mod names;
mod table;
mod treatment;

use std::ops::Index;

pub use self::names::Intrinsic;
pub use self::table::why_unsupported;
pub use self::treatment::{Arithmetic, BufferForm, Counter, Hardware, OldIntrinsic, Replacement, Treatment};
use crate::forms::ir::{Body, Flags, IntrinsicId, Module, Op, ValueId};
use crate::{ops, target};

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

/// Where the scalar operands of a buffer or image access are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferScalars {
    /// The position of the descriptor.
    pub descriptor: usize,
    /// The position of the scalar offset or of the sampler, if the access needs that uniform.
    pub second: Option<usize>,
    /// The access reads the other lanes of each quad.
    pub takes_derivatives: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub variation: Variation,
    pub freedom: Freedom,
    pub buffer: Option<BufferScalars>,
    /// Whether it takes about one instruction for each dword.
    pub is_cheap: bool,
    /// It has no effects, unless its last operand asks for some.
    pub is_buffer_load: bool,
}

impl Traits {
    const UNKNOWN: Self = Self::new(Variation::Divergent, Freedom::HasEffects);

    const fn new(variation: Variation, freedom: Freedom) -> Self {
        Self { variation, freedom, buffer: None, is_cheap: false, is_buffer_load: false }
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
        self.0[Intrinsic::ALWAYS_PRESENT.len()..].iter().any(|traits| traits.buffer.is_some())
    }

    #[inline]
    pub fn freedom(&self, body: &Body, id: ValueId) -> Freedom {
        use crate::forms::ir::BinaryOp::{SDiv, SRem, UDiv, URem};
        let has_no_policy = || body.operands(id).last().and_then(|&policy| body.as_unsigned(policy)) == Some(0);
        match body[id].op {
            Op::Intrinsic(intrinsic) if self[intrinsic].is_buffer_load && has_no_policy() => Freedom::Removable,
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
    match intrinsic.treatment {
        Treatment::Operation(op) => of_operation(op),
        Treatment::Arithmetic(_) => Traits::new(Variation::WithOperands, Freedom::Speculatable),
        Treatment::Hardware(hardware) => of_hardware(hardware),
        Treatment::Buffer(form) => of_buffer_access(form),
        Treatment::Image(opcode, dimension) => of_image(opcode, dimension),
        Treatment::Replaced(_) | Treatment::Unknown => Traits::UNKNOWN,
    }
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

fn of_hardware(hardware: Hardware) -> Traits {
    use Hardware::*;
    match hardware {
        PerDword { op, .. } | WithM0(op) | Product(op) | InDwords(op) => of_operation(op),
        Ballot | CompareInts | CompareFloats => of_operation(ops::Op::Ballot),
        Input(input) if input.is_per_lane() => {
            Traits::new(Variation::WorkItemId(input as u8 - target::Input::WorkitemX as u8), Freedom::Speculatable)
        }
        Input(_) | GridWord(_) | LdsSize | WaveSize | WaveId | ReturnAddress => {
            Traits::new(Variation::Uniform, Freedom::Speculatable)
        }
        IsIn(_) | CastNonNull | MakeDescriptor => Traits::new(Variation::WithOperands, Freedom::Speculatable),
        ReadRegister | StackSave => Traits::new(Variation::Uniform, Freedom::HasEffects),
        MoveInEights => of_operation(ops::Op::Permlane16),
        WaveReduction(_) => of_operation(ops::Op::Readlane),
        QuadVote => of_operation(ops::Op::LaneOfMask),
        MoveDpp | IntoLds | Kill | Demote | Counter(_) | InitialLanes | StackRestore | Trap | DebugTrap | Nothing => {
            Traits::UNKNOWN
        }
    }
}

fn of_buffer_access(form: BufferForm) -> Traits {
    let descriptor = form.data_count;
    if form.op == ops::Op::SbufferLoad {
        let buffer = Some(BufferScalars { descriptor, second: None, takes_derivatives: false });
        return Traits { buffer, ..Traits::new(Variation::WithOperands, Freedom::Removable) };
    }
    // A load into LDS has its place there and its size after the descriptor.
    let skipped = if form.op == ops::Op::BufferToLds { 2 } else { 0 };
    let second = Some(descriptor + skipped + if form.has_index { 3 } else { 2 });
    let variation = if form.is_atomic() { Variation::Divergent } else { Variation::WithOperands };
    // A load may be volatile, by a bit of its last operand.
    Traits {
        buffer: Some(BufferScalars { descriptor, second, takes_derivatives: false }),
        is_buffer_load: !form.writes() && form.op != ops::Op::BufferToLds,
        ..Traits::new(variation, Freedom::HasEffects)
    }
}

fn of_image(opcode: target::Opcode, dimension: &target::Dimension) -> Traits {
    let Some(shape) = opcode.image() else { return Traits::UNKNOWN };
    let is_atomic = shape.kind == target::ImageKind::Atomic;
    let descriptor =
        opcode.image_data_arguments() + usize::from(!is_atomic) + shape.address(dimension, false, false).0.len();
    let second = shape.has_sampler().then_some(descriptor + 1);
    let buffer = Some(BufferScalars { descriptor, second, takes_derivatives: shape.takes_derivatives() });
    Traits {
        buffer,
        ..Traits::new(if is_atomic { Variation::Divergent } else { Variation::WithOperands }, Freedom::HasEffects)
    }
}
