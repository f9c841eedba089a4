//! Hands each call of an intrinsic to its translation, and translates those that are one generic operation.
//!
//! Such an intrinsic is named in its operation's record, and needs nothing here. Its arguments are checked against
//! the record's signature.

use smallvec::smallvec;

use super::values::{Nodes, node_type};
use super::{Translator, refusal};
use crate::diagnostic::{Error, Result};
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::intrinsics::{Arithmetic, Treatment, why_unsupported};
use crate::forms::ir::{self, IntrinsicId, ValueId};
use crate::ops::{Op, Slot, Type};
use crate::target::{Feature, Field, Opcode};

/// What the conversions of 8-bit floats mean where those have one zero.
const WITH_ONE_ZERO: [(Op, Op); 8] = [
    (Op::CvtF32Fp8, Op::CvtF32Fp8Fnuz),
    (Op::CvtF32Bf8, Op::CvtF32Bf8Fnuz),
    (Op::CvtPkF32Fp8, Op::CvtPkF32Fp8Fnuz),
    (Op::CvtPkF32Bf8, Op::CvtPkF32Bf8Fnuz),
    (Op::CvtPkFp8, Op::CvtPkFp8Fnuz),
    (Op::CvtPkBf8, Op::CvtPkBf8Fnuz),
    (Op::CvtSrFp8, Op::CvtSrFp8Fnuz),
    (Op::CvtSrBf8, Op::CvtSrBf8Fnuz),
];

/// A call of an intrinsic.
#[derive(Clone)]
pub struct Call<'a> {
    pub id: ValueId,
    pub name: &'a str,
    pub arguments: Nodes,
    /// The types of the result's nodes.
    pub results: smallvec::SmallVec<[Type; 2]>,
}

impl Call<'_> {
    /// The name as a message has it.
    pub fn what(&self) -> String {
        format!("`@{}`", ir::identifier(self.name))
    }
}

/// Whether `types` fit the operation's result and then its operands.
pub fn fits_signature(op: Op, types: impl ExactSizeIterator<Item = Type> + Clone) -> bool {
    let info = op.info();
    let lanes = types.clone().next().filter(|_| info.lanewise).map(Type::lanes);
    let mut variables = [None; 8];
    let fits = |(slot, ty): (&Slot, Type)| match *slot {
        Slot::Fixed(fixed) => ty == fixed || lanes.is_some_and(|lanes| ty == fixed.with_lanes(lanes)),
        Slot::Variable(number, kind) => {
            let in_shape = lanes.map_or(kind.is_none() || !ty.is_vector(), |lanes| ty.lanes() == lanes);
            let is_bound = *variables[usize::from(number)].get_or_insert(ty) == ty;
            in_shape && is_bound && ty != Type::VOID && kind.is_none_or(|kind| ty.kind() == kind)
        }
    };
    types.len() == info.operands.len() + 1 && [&info.result].into_iter().chain(info.operands).zip(types).all(fits)
}

impl<'a> Translator<'a> {
    pub(super) fn intrinsic(&mut self, id: ValueId, intrinsic: IntrinsicId) -> Result<Nodes> {
        let (name, treatment) = (&self.module[intrinsic].name, self.module[intrinsic].treatment);
        if matches!(treatment, Treatment::Unknown) {
            return Err(unknown(name));
        }
        let mut call = Call { id, name, arguments: Nodes::new(), results: smallvec![] };
        for &argument in self.body.operands(id).iter().filter(|&&id| self.body[id].ty != ir::Type::Metadata) {
            call.arguments.push(self.value(argument)?);
        }
        match self.body[id].ty {
            ty @ ir::Type::Aggregate(_) => call.results.extend(self.leaf_types(ty)?.into_iter().map(|(ty, _)| ty)),
            ir::Type::Void => {}
            ty => call.results.push(node_type(ty)?),
        }
        let is_generic = matches!(treatment, Treatment::Operation(_) | Treatment::Arithmetic(_))
            && !name.starts_with("llvm.amdgcn.");
        if matches!(treatment, Treatment::Arithmetic(Arithmetic::Strict(_))) {
            self.check_rounding(&call)?;
        }
        let nodes = match treatment {
            _ if is_generic && self.body.operands(id).first().is_some_and(|&first| self.is_bfloat(first)) => {
                self.bfloat_intrinsic(treatment, call.clone())
            }
            Treatment::Operation(op) => self.generic_intrinsic(op, &call),
            Treatment::Arithmetic(arithmetic) => self.arithmetic(arithmetic, &call),
            Treatment::Hardware(hardware) => self.hardware(hardware, &call)?,
            Treatment::Buffer(form) if form.op == Op::BufferToLds => {
                self.buffer_to_lds(form.has_index, &call).map(|node| smallvec![node])
            }
            Treatment::Buffer(form) if call.results.len() == 2 => self.buffer_load_with_status(form, &call)?,
            Treatment::Image(opcode, dimension) => self.image(opcode, dimension, &call)?,
            Treatment::Buffer(form) => self.buffer_access(form, &call)?,
            Treatment::Replaced(_) | Treatment::Unknown => None,
        };
        let is_as_declared = |nodes: &Nodes| {
            nodes
                .iter()
                .map(|&node| self.nodes.ty(node))
                .filter(|&ty| ty != Type::VOID)
                .eq(call.results.iter().copied())
        };
        nodes.filter(is_as_declared).ok_or_else(|| self.wrong_signature(&call))
    }

    pub(super) fn metadata_strings(&self, call: &Call) -> impl Iterator<Item = &'a str> + use<'a> {
        let (module, body) = (self.module, self.body);
        body.operands(call.id).iter().filter_map(move |&argument| match body[argument].op {
            ir::Op::MetadataString(index) => Some(&*module.strings[index as usize]),
            _ => None,
        })
    }

    /// A strict operation says which mode it may assume. Only `s.setreg` sets another than to the nearest.
    fn check_rounding(&self, call: &Call) -> Result<()> {
        let sets_mode = || self.module.intrinsics.iter().any(|it| it.name.starts_with("llvm.amdgcn.s.setreg"));
        let is_other = |name: &&str| match *name {
            "round.tonearest" => false,
            "round.dynamic" => sets_mode(),
            _ => name.starts_with("round."),
        };
        self.metadata_strings(call).find(is_other).map_or(Ok(()), |name| {
            Err(refusal(format!("{} with `{}` is not supported", call.what(), name.escape_debug()))
                .with_help("arithmetic is compiled for rounding to the nearest, which `s.setreg` could change"))
        })
    }

    #[cold]
    fn wrong_signature(&self, call: &Call) -> Error {
        let name_of = |id: &ValueId| self.module.types.display(self.body[*id].ty).to_string();
        let arguments: Vec<String> = self.body.operands(call.id).iter().map(name_of).collect();
        let signature = format!("{} ({})", name_of(&call.id), arguments.join(", "));
        refusal(format!("{} is not supported as `{signature}`", call.what()))
            .with_help("check the number and types of the arguments, and that those which must be constants are")
    }

    fn generic_intrinsic(&mut self, op: Op, call: &Call) -> Option<Nodes> {
        let ty = call.results.first().copied().unwrap_or(Type::VOID);
        if op == Op::Barrier && self.has_one_wave() {
            self.remarks
                .taken("barrier", self.nodes.location, || "the workgroup is one wave, which needs no barrier".into());
            return self.checked(Op::WaveBarrier, ty, &call.arguments, call).map(|node| smallvec![node]);
        }
        if op == Op::Barrier && self.target.has_instruction(Opcode::S_BARRIER_WAIT) {
            let [signalled, awaited] = [Type::I32, Type::I16].map(|ty| self.nodes.constant(ty, ty.mask()));
            self.nodes.op(Op::BarrierSignal, Type::VOID, &[signalled]);
            return self.checked(Op::BarrierWait, ty, &[awaited], call).map(|node| smallvec![node]);
        }
        if op == Op::LaneOfMask
            && let [mask] = call.arguments[..]
            && self.nodes.ty(mask) != self.mask_type()
        {
            return None;
        }
        if let (Op::Fmuladd, false, &[left, right, addend]) = (op, self.may_contract, &call.arguments[..]) {
            let product = self.checked(Op::Fmul, ty, &[left, right], call)?;
            return self.checked(Op::Fadd, ty, &[product, addend], call).map(|node| smallvec![node]);
        }
        let has_one_zero = self.target.has(Feature::UnsignedZeroFloats);
        let op = WITH_ONE_ZERO.iter().find(|row| has_one_zero && row.0 == op).map_or(op, |row| row.1);
        // A pair of floats is one register pair.
        if op.name().starts_with("cvt_pk_f32_") && ty == Type::F32.with_lanes(2) {
            let pair = self.checked(op, Type::I64, &call.arguments, call)?;
            return Some(smallvec![self.nodes.bitcast(pair, ty)]);
        }
        self.checked(op, ty, &call.arguments, call).map(|node| smallvec![node])
    }

    /// The node, with the flags of the call, if the types fit the operation.
    pub(super) fn checked(&mut self, op: Op, ty: Type, operands: &[NodeId], call: &Call) -> Option<NodeId> {
        let types = (0..operands.len() + 1).map(|at| at.checked_sub(1).map_or(ty, |at| self.nodes.ty(operands[at])));
        let lanes = if op.info().convergent { self.lane_changes } else { 0 };
        let shape = Shape::new(op, ty).with_flags(self.flags(call.id)).with_payload(lanes);
        if !fits_signature(op, types) {
            return None;
        }
        if let Some((position, field, name)) = restricted_field(op)
            && let Some(value) = self.nodes.dag.constant(operands[position])
            && !self.target.has_value(field, value)
        {
            let message = format!("{} has no {name} {value}, which {} asks for", self.target.gpu.name, call.what());
            self.nodes.refuse(Type::I32, message);
        }
        Some(self.nodes.node(shape, operands))
    }
}

/// The operand that becomes a field in which some values mean nothing, and what messages call it.
fn restricted_field(op: Op) -> Option<(usize, Field, &'static str)> {
    Some(match op {
        Op::UpdateDpp => (2, Field::DppControl, "DPP control"),
        Op::Export | Op::ExportCompressed => (0, Field::ExportTarget, "export target"),
        Op::LoadParameter => (1, Field::Attribute, "attribute"),
        Op::InterpP1 | Op::InterpP1F16 | Op::InterpMov => (2, Field::Attribute, "attribute"),
        Op::InterpP2 | Op::InterpP2F16 => (3, Field::Attribute, "attribute"),
        _ => return None,
    })
}

#[cold]
fn unknown(name: &str) -> Error {
    refusal(format!("the intrinsic `@{}` is not supported", ir::identifier(name))).with_help(
        why_unsupported(name).unwrap_or("docs/ir.md lists the supported intrinsics, and says how to add one"),
    )
}
