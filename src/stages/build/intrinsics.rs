//! Resolves each intrinsic of a module once, and translates the calls that are one generic operation.
//!
//! Such an intrinsic is named in its operation's record, and needs nothing here. Its arguments are checked against
//! the record's signature.

use smallvec::smallvec;

use super::arithmetic::Arithmetic;
use super::buffers::BufferForm;
use super::hardware::Hardware;
use super::values::{Nodes, node_type};
use super::{Translator, refusal};
use crate::diagnostic::{Error, Result};
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{self, IntrinsicId, ValueId};
use crate::ops::{Op, Slot, Type};
use crate::target::Field;

#[derive(Clone, Copy, Debug)]
enum Lowering {
    Operation(Op),
    Arithmetic(Arithmetic),
    Hardware(Hardware),
    Buffer(BufferForm),
    Unknown,
}

/// How each of a module's intrinsics is translated.
#[derive(Clone, Debug)]
pub struct Lowerings(Vec<Lowering>);

impl Lowerings {
    pub fn new(module: &ir::Module) -> Self {
        let resolve = |stem: &str| {
            let name = stem.strip_prefix("llvm.")?;
            (Hardware::from_name(name).map(Lowering::Hardware))
                .or_else(|| Op::from_intrinsic(stem).map(Lowering::Operation))
                .or_else(|| Arithmetic::from_name(name).map(Lowering::Arithmetic))
                .or_else(|| BufferForm::from_name(name).map(Lowering::Buffer))
        };
        Self(module.intrinsics.iter().map(|it| it.stems().find_map(resolve).unwrap_or(Lowering::Unknown)).collect())
    }

    pub(super) fn sets_initial_lanes(&self, id: IntrinsicId) -> bool {
        matches!(self.0[id.index()], Lowering::Hardware(Hardware::InitialLanes))
    }

    pub(super) fn operation(&self, id: IntrinsicId) -> Option<Op> {
        if let Lowering::Operation(op) = self.0[id.index()] { Some(op) } else { None }
    }

    pub(super) fn writes_memory(&self, id: IntrinsicId) -> bool {
        matches!(self.0[id.index()], Lowering::Buffer(form) if form.writes())
    }
}

/// A call of an intrinsic.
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
        let (name, lowering) = (&self.module[intrinsic].name, self.lowerings.0[intrinsic.index()]);
        if matches!(lowering, Lowering::Unknown) {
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
        let nodes = match lowering {
            Lowering::Operation(op) => self.generic_intrinsic(op, &call),
            Lowering::Arithmetic(arithmetic) => self.arithmetic(arithmetic, &call),
            Lowering::Hardware(hardware) => self.hardware(hardware, &call)?,
            Lowering::Buffer(form) => self.buffer_access(form, &call)?,
            Lowering::Unknown => None,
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
        Op::InterpP1 | Op::InterpMov => (2, Field::Attribute, "attribute"),
        Op::InterpP2 => (3, Field::Attribute, "attribute"),
        _ => return None,
    })
}

/// Families of intrinsics that are known and not supported, by the start of their names.
const UNSUPPORTED: [(&str, &str); 11] = [
    ("llvm.amdgcn.image.", "images are not supported"),
    ("llvm.amdgcn.wqm", "whole-quad mode is not supported"),
    ("llvm.amdgcn.softwqm", "whole-quad mode is not supported"),
    ("llvm.amdgcn.ps.live", "whole-quad mode is not supported"),
    ("llvm.amdgcn.live.mask", "whole-quad mode is not supported"),
    ("llvm.amdgcn.strict.", "whole-wave and whole-quad mode are not supported"),
    ("llvm.amdgcn.wwm", "whole-wave mode is not supported"),
    ("llvm.amdgcn.mfma.", "it needs gfx908 or a later CDNA GPU, which is not supported"),
    ("llvm.amdgcn.wmma.", "it needs gfx1100 or later, which is not supported"),
    ("llvm.experimental.constrained.", "strict floating point is not supported; compile without it"),
    ("llvm.nvvm.", "it is for NVIDIA's GPUs; compile the source for amdgcn"),
];

#[cold]
fn unknown(name: &str) -> Error {
    let reason = UNSUPPORTED.iter().find(|(family, _)| name.starts_with(family)).map(|&(_, reason)| reason);
    refusal(format!("the intrinsic `@{}` is not supported", ir::identifier(name)))
        .with_help(reason.unwrap_or("docs/ir.md lists the supported intrinsics, and says how to add one"))
}
