//! What each function needs of whoever runs it, with all that it calls.
//!
//! This is read off the IR before any pass has run, so it may name more than the code will use, but never less.

use super::{CallGraph, PlanOptions};
use crate::forms::ir::intrinsics::{Hardware, Treatment};
use crate::forms::ir::{
    AddressSpace, Attributes, Body, CallingConvention, CastOp, Function, FunctionId, Module, Op, Type, ValueId,
};
use crate::ops;
use crate::target::{Input, InputSet};

/// What a callee of unknown code may read, and the attribute by which a function says that it does not.
const DECLINED_BY: [(Input, &str); 12] = [
    (Input::DispatchPointer, "amdgpu-no-dispatch-ptr"),
    (Input::QueuePointer, "amdgpu-no-queue-ptr"),
    (Input::ImplicitArgumentPointer, "amdgpu-no-implicitarg-ptr"),
    (Input::DispatchId, "amdgpu-no-dispatch-id"),
    (Input::WorkgroupX, "amdgpu-no-workgroup-id-x"),
    (Input::WorkgroupY, "amdgpu-no-workgroup-id-y"),
    (Input::WorkgroupZ, "amdgpu-no-workgroup-id-z"),
    (Input::WorkitemX, "amdgpu-no-workitem-id-x"),
    (Input::WorkitemY, "amdgpu-no-workitem-id-y"),
    (Input::WorkitemZ, "amdgpu-no-workitem-id-z"),
    (Input::LdsKernelId, "amdgpu-no-lds-kernel-id"),
    (Input::FlatScratchInit, "amdgpu-no-flat-scratch-init"),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// `FlatScratchInit` among them says that a flat pointer may reach scratch.
    pub inputs: InputSet,
    /// It needs an aperture or the queue, for which the older GPUs read the runtime's tables.
    pub asks_runtime: bool,
    /// Its code works only as a part of an entry point.
    pub(super) is_part_of_entry: bool,
    /// It has the helper lanes of a pixel shader turned on.
    pub(super) needs_helpers: bool,
    /// It calls code that the module does not have, or through a pointer.
    pub(super) calls_unknown: bool,
}

impl Needs {
    /// Those of a callee whose code is not at hand. Each of the attributes speaks for it.
    pub fn of_unknown(attributes: &[&Attributes]) -> Self {
        let is_declined = |key| attributes.iter().any(|attributes| attributes.get(key).is_some());
        let inputs = DECLINED_BY.into_iter().filter(|&(_, key)| !is_declined(key)).map(|(input, _)| input).collect();
        Self { inputs, calls_unknown: true, ..Self::default() }
    }

    /// Whether they come from code alone, and not from a guess at what unknown code reads.
    pub fn is_exact(self) -> bool {
        !self.calls_unknown
    }

    pub fn add(&mut self, other: Self) {
        self.inputs = self.inputs.iter().chain(other.inputs.iter()).collect();
        self.asks_runtime |= other.asks_runtime;
        self.is_part_of_entry |= other.is_part_of_entry;
        self.needs_helpers |= other.needs_helpers;
        self.calls_unknown |= other.calls_unknown;
    }

    fn note_cast(&mut self, body: &Body, id: ValueId) {
        let from = body.operands(id).first().and_then(|&pointer| body[pointer].ty.address_space());
        self.asks_runtime |= from.is_some_and(AddressSpace::is_segment);
        if from == Some(AddressSpace::PRIVATE) {
            self.inputs.insert(Input::FlatScratchInit);
        }
    }

    fn note_operation(&mut self, op: ops::Op) {
        use ops::Op::*;
        self.needs_helpers |= matches!(op, InQuads | InQuadsIfAny | InActiveQuads | LoadParameter);
        self.is_part_of_entry |= matches!(op, InQuads | InQuadsIfAny | LiveMask | Export | ExportCompressed);
    }

    fn note_intrinsic(&mut self, treatment: Treatment, body: &Body, id: ValueId) {
        use Hardware::*;
        match treatment {
            Treatment::Operation(op) | Treatment::Hardware(PerDword { op, .. } | WithM0(op)) => self.note_operation(op),
            Treatment::Hardware(hardware) => match hardware {
                Input(self::Input::KernargPointer | self::Input::DriverTable)
                | Kill
                | Demote
                | InitialLanes
                | LdsSize
                | GridWord(_) => self.is_part_of_entry = true,
                Input(input) => self.inputs.insert(input),
                IsIn(_) | Trap => self.asks_runtime = true,
                CastNonNull => self.note_cast(body, id),
                _ => {}
            },
            Treatment::Image(opcode, _) if opcode.image().is_some_and(|shape| shape.takes_derivatives()) => {
                (self.is_part_of_entry, self.needs_helpers) = (true, true);
            }
            _ => {}
        }
    }
}

/// Whether a call of the function may run other code than its body.
pub fn is_unknown(function: &Function) -> bool {
    function.body.is_none()
        || function.symbol.linkage.is_replaceable()
        || function.symbol.linkage == crate::forms::ir::Linkage::AvailableExternally
}

/// Without those of its direct callees' bodies.
fn of_own_code(module: &Module, function: &Function, options: PlanOptions) -> Needs {
    let (mut needs, Some(body)) = (Needs::default(), &function.body) else { return Needs::default() };
    for (id, value) in (0..).map(ValueId).zip(&body.values) {
        match value.op {
            Op::Intrinsic(intrinsic) => needs.note_intrinsic(module[intrinsic].treatment, body, id),
            Op::Cast(CastOp::AddrSpaceCast) => needs.note_cast(body, id),
            // Its expansion may ask whether the address is private.
            Op::AtomicRmw(..) | Op::CmpXchg(_) => {
                needs.asks_runtime |= body[body.operands(id)[0]].ty.address_space() == Some(AddressSpace::FLAT);
            }
            Op::Global(global) => {
                let is_symbol = options.driver_places_lds && module[global].is_lds_symbol();
                needs.is_part_of_entry |= module[global].space == AddressSpace::REGION
                    || is_symbol && function.convention != CallingConvention::Gfx;
            }
            Op::IndirectCall(_) => needs.add(Needs::of_unknown(&[&function.attributes])),
            Op::Call(callee) if is_unknown(&module[callee]) => {
                needs.add(Needs::of_unknown(&[&function.attributes, &module[callee].attributes]));
            }
            _ => {}
        }
    }
    // A copy on the stack has a private address, so any other pointer to it is made where the function is inlined.
    if function.parameters.iter().any(|it| it.by_value().is_some() && it.ty != Type::pointer(AddressSpace::PRIVATE)) {
        (needs.is_part_of_entry, needs.asks_runtime) = (true, true);
        needs.inputs.insert(Input::FlatScratchInit);
    }
    needs
}

pub(super) fn of_all(graph: &CallGraph, options: PlanOptions) -> Vec<Needs> {
    let module = graph.module;
    let mut all = vec![Needs::default(); module.functions.len()];
    for group in &graph.groups {
        let mut needs = Needs::default();
        for &function in group {
            needs.add(of_own_code(module, &module[function], options));
            graph.callees(function).for_each(|callee: FunctionId| needs.add(all[callee.index()]));
        }
        group.iter().for_each(|function| all[function.index()] = needs);
    }
    all
}
