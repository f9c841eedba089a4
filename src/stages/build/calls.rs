//! The calls that are not inlined: their arguments, the inputs that the callee may read, and their results.

use super::convention::{extension, is_always_on_stack, private_place};
use super::memory::AccessSite;
use super::storage::STACK_ALIGN;
use super::values::Nodes;
use super::{Translator, duties, refusal, settings};
use crate::diagnostic::{Location, Result};
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::calls::{Needs, is_unknown};
use crate::forms::ir::{self, Align, Flags, FunctionId, ParameterFlags, Signature, SymbolId, ValueId, limits};
use crate::ops::{Op, Type};
use crate::target::{
    ArgumentRegisters, Bank, CallSite, Callee, Convention, Input, InputSet, Os, Physical, Relocation, StackUse,
    WORKITEM_ID_BITS,
};

/// The pairs in which a tail call can have its callee's address: no epilogue restores them. The first is free only if
/// no argument takes it.
const TAIL_TARGET: Physical = Physical::sgpr(28);
const GRAPHICS_TAIL_TARGET: Physical = Physical::sgpr(36);
/// A `byval` argument is copied in pieces of these sizes.
const COPIED_BYTES: [u32; 3] = [16, 4, 1];

/// A call while its arguments are being placed.
struct Outgoing {
    convention: Convention,
    registers: ArgumentRegisters,
    passed: Vec<(Physical, NodeId)>,
    /// Where the arguments on the stack begin, once there are any, and how many bytes they have.
    stack: Option<AccessSite>,
    stack_bytes: u32,
}

impl Translator<'_> {
    /// `block` has the instructions that the call is among.
    pub(super) fn call(&mut self, id: ValueId, block: &[ValueId]) -> Result<()> {
        let signature = self.module.signature_of(self.body[id].op).expect("the instruction is a call");
        let operands = self.body.operands(id);
        let (pointer, arguments) = operands.split_at(operands.len() - signature.parameters.len());
        let function = match (self.body[id].op, pointer.first().map(|&pointer| self.body[pointer].op)) {
            (ir::Op::Call(function), _) | (_, Some(ir::Op::Function(function))) => Some(function),
            _ => None,
        };
        self.check_call(function, signature)?;
        let convention = settings::convention(signature.convention);
        let registers = ArgumentRegisters { sgprs: self.first_sgpr_of(convention), vgprs: 0 };
        let mut call = Outgoing { convention, registers, passed: Vec::new(), stack: None, stack_bytes: 0 };
        let results = self.result_registers(convention, signature.result.ty)?;
        let result_slot = results.is_none().then(|| self.result_slot(signature.result.ty)).transpose()?;
        if let Some(slot) = result_slot {
            self.pass_word(&mut call, slot.address, false)?;
        }
        for (&argument, parameter) in arguments.iter().zip(signature.parameters) {
            self.pass_argument(&mut call, argument, parameter)?;
        }
        self.pass_inputs(&mut call, function)?;
        let results: Vec<Physical> = results.into_iter().flatten().map(|(register, _)| register).collect();
        let tail_target = self.tail_target(id, block, &call, result_slot.is_none())?;
        let address = match function {
            Some(function) => self.callee_address(function),
            None => self.value(pointer[0]).map(|address| self.nodes.resize(address, Type::I64, Op::Zext))?,
        };
        let target = tail_target.unwrap_or(Physical::RETURN_ADDRESS);
        let halves = [0, 1].map(|half| (target.plus(half), self.nodes.dword(address, half.into())));
        let (registers, words): (Vec<_>, Nodes) = halves.into_iter().chain(call.passed).unzip();
        self.nodes.node(Shape::new(Op::Call, Type::VOID).with_payload(self.interface.calls.len() as u64), &words);
        self.has_left = tail_target.is_some();
        self.interface.calls.push(CallSite {
            callee: function.map_or(Callee::Indirect, |function| self.callee(function)),
            convention,
            is_tail: self.has_left,
            arguments: registers,
            results: if self.has_left { Vec::new() } else { results },
            stack_bytes: call.stack_bytes,
        });
        if !self.has_left {
            self.interface.stack = self.interface.stack.max(StackUse::Top);
            let nodes = self.call_results(signature.result, result_slot)?;
            self.define(id, &nodes);
        }
        Ok(())
    }

    fn check_call(&self, function: Option<FunctionId>, signature: Signature) -> Result<()> {
        let callee = function.map(|function| &self.module[function]);
        if signature.convention.is_entry() || callee.is_some_and(|callee| callee.convention.is_entry()) {
            let name = callee.map_or("the callee".into(), |it| format!("`@{}`", ir::identifier(&it.symbol.name)));
            return Err(refusal(format!("{name} is an entry point, and cannot be called")));
        }
        if callee.is_some_and(ir::Function::is_opencl_printf) {
            return Err(refusal("this call of OpenCL's `printf` is not supported")
                .with_help("its format has to be a constant string, and `__printf_alloc` the device library's"));
        }
        self.check_bfloats(signature.parameters, signature.result)?;
        callee.map_or(Ok(()), |callee| duties::check_callee(self.function, callee, self.target))
    }

    fn callee(&self, id: FunctionId) -> Callee {
        let name = self.module[id].symbol.name.as_str().into();
        if is_unknown(&self.module[id]) { Callee::External(name) } else { Callee::Defined(name) }
    }

    /// Each call works it out anew, which is cheaper than to keep it across a call.
    fn callee_address(&mut self, id: FunctionId) -> NodeId {
        for relocation in [Relocation::Relative, Relocation::Got, Relocation::Low, Relocation::High] {
            self.symbols.remove(&(SymbolId::Function(id), relocation));
        }
        self.symbol_address(SymbolId::Function(id))
    }

    /// For a result that is too large for registers.
    fn result_slot(&mut self, ty: ir::Type) -> Result<AccessSite> {
        let align = self.module.types.align(ty).min(STACK_ALIGN);
        self.stack_slot(self.module.types.size(ty), align).map(|slot| private_place(slot, align))
    }

    fn call_results(&mut self, result: &ir::Parameter, slot: Option<AccessSite>) -> Result<Nodes> {
        if let Some(slot) = slot {
            return self.load_all(result.ty, slot);
        }
        let (mut nodes, mut numbers) = (Nodes::new(), 0..);
        for (ty, _) in self.leaf_types(result.ty)? {
            nodes.push(self.received(ty, result, |this| {
                let shape = Shape::new(Op::CallResult, Type::I32).with_payload(numbers.next().unwrap_or_default());
                Ok(this.nodes.node(shape.with_divergence(true), &[]))
            })?);
        }
        Ok(nodes)
    }

    fn pass_argument(&mut self, call: &mut Outgoing, argument: ValueId, parameter: &ir::Parameter) -> Result<()> {
        if let Some(pointee) = parameter.by_value() {
            return self.pass_copy(call, argument, parameter, pointee);
        }
        for leaf in self.leaves(argument)? {
            for word in self.sent(leaf, parameter)? {
                match is_always_on_stack(self.nodes.ty(leaf), call.convention) {
                    true => self.pass_on_stack(call, word)?,
                    false => self.pass_word(call, word, parameter.flags.contains(ParameterFlags::IN_REGISTER))?,
                }
            }
        }
        Ok(())
    }

    fn pass_word(&mut self, call: &mut Outgoing, word: NodeId, in_sgprs: bool) -> Result<()> {
        match call.registers.next(call.convention, in_sgprs) {
            Some(register) if register.bank() == Bank::Scalar => call.passed.push((register, self.first_lane(word))),
            Some(register) => call.passed.push((register, word)),
            None => self.pass_on_stack(call, word)?,
        }
        Ok(())
    }

    fn pass_on_stack(&mut self, call: &mut Outgoing, word: NodeId) -> Result<()> {
        let slot = self.argument_slot(call, 4, Align::of(4))?;
        self.store_leaf(word, slot)
    }

    /// The arguments on the stack are the start of the callee's frame.
    fn argument_slot(&mut self, call: &mut Outgoing, bytes: u64, align: Align) -> Result<AccessSite> {
        let offset = align.round_up(call.stack_bytes.into());
        let (end, what) = (offset.saturating_add(bytes), "the size of the arguments on the stack in bytes");
        call.stack_bytes = limits::check(end, limits::VALUE_BYTES, what, Location::NONE)?.next_multiple_of(4) as u32;
        let start = *call.stack.get_or_insert_with(|| private_place(self.stack_top(), STACK_ALIGN));
        Ok(self.place_at(start, offset as u32))
    }

    fn pass_copy(
        &mut self,
        call: &mut Outgoing,
        pointer: ValueId,
        parameter: &ir::Parameter,
        ty: ir::Type,
    ) -> Result<()> {
        let (align, bytes) = (self.copy_align(parameter, ty)?, self.module.types.size(ty));
        let copy = self.argument_slot(call, bytes, align)?;
        let source = private_place(self.value(pointer)?, parameter.align.unwrap_or(self.module.types.align(ty)));
        let mut done = 0;
        while let Some(size) = COPIED_BYTES.into_iter().find(|&size| u64::from(done + size) <= bytes) {
            let [from, to] = [source, copy].map(|place| self.place_at(place, done));
            let piece = self.load_leaf(if size == 1 { Type::int(8) } else { Type::tuple(size / 4) }, from)?;
            self.store_leaf(piece, to)?;
            done += size;
        }
        Ok(())
    }

    /// The inputs that the callee may read, of those that this function can have.
    fn inputs_of(&self, callee: Option<FunctionId>) -> InputSet {
        let own = self.calls.needs(self.id).unwrap_or_default();
        let mut needs = callee.and_then(|callee| self.calls.needs(callee)).unwrap_or_default();
        match callee.map(|callee| &self.module[callee]) {
            Some(callee) if !is_unknown(callee) => {}
            Some(callee) => needs.add(Needs::of_unknown(&[&callee.attributes])),
            None => needs.add(Needs::of_unknown(&[])),
        }
        let mut inputs: InputSet = needs.inputs.iter().filter(|&input| own.inputs.contains(input)).collect();
        if needs.asks_runtime && !self.target.entry_state().has_aperture_registers {
            inputs.insert(if self.has_old_code_object() {
                Input::QueuePointer
            } else {
                Input::ImplicitArgumentPointer
            });
        }
        inputs
    }

    fn pass_inputs(&mut self, call: &mut Outgoing, callee: Option<FunctionId>) -> Result<()> {
        let (inputs, own) = (self.inputs_of(callee), self.interface.convention);
        self.interface.uses_flat_scratch |=
            inputs.contains(Input::FlatScratchInit) && self.target.scratch().flat.exists();
        let has_inputs = matches!(own, Convention::Kernel | Convention::Callable);
        let in_trap_registers = |input| {
            matches!(input, Input::WorkgroupX | Input::WorkgroupY | Input::WorkgroupZ)
                && self.target.entry_state().has_ids_in_trap_registers
        };
        let (left, passed): (Vec<Input>, Vec<Input>) = inputs.iter().partition(|&input| in_trap_registers(input));
        if own == Convention::Kernel {
            for input in left {
                self.interface.inputs.insert(input);
            }
        }
        if call.convention != Convention::Callable {
            return Ok(());
        }
        let is_known = |id: &FunctionId| {
            self.calls.needs(*id).is_some_and(|needs| needs.is_exact()) && !is_unknown(&self.module[*id])
        };
        if !has_inputs {
            let lacks = passed.iter().any(|&input| input != Input::FlatScratchInit);
            return match callee.filter(is_known).filter(|_| lacks) {
                Some(id) => Err(refusal(format!(
                    "`@{}` reads inputs of a kernel, which a shader or `amdgpu_gfx` function cannot pass on",
                    ir::identifier(&self.module[id].symbol.name)
                ))),
                None => Ok(()),
            };
        }
        for &(input, first) in call.convention.registers().inputs.iter().filter(|it| passed.contains(&it.0)) {
            let value = match input {
                Input::DispatchPointer | Input::QueuePointer if !matches!(self.target.os, Os::Hsa | Os::Mesa) => None,
                Input::LdsKernelId if own == Convention::Kernel => self.lds_kernel_id(),
                _ if input.is_per_lane() && call.passed.iter().any(|it| it.0 == first) => None,
                _ if input.is_per_lane() => Some(self.packed_ids(inputs)),
                _ => Some(self.input(input, &|| "an input of the callee".into())?),
            };
            for (dword, word) in
                (0..).zip(value.map(|value| self.dwords(value, Op::Zext)).transpose()?.unwrap_or_default())
            {
                call.passed.push((first.plus(dword), word));
            }
        }
        Ok(())
    }

    /// The work-item ids among `inputs`, in one register.
    fn packed_ids(&mut self, inputs: InputSet) -> NodeId {
        let axes = (0..).zip([Input::WorkitemX, Input::WorkitemY, Input::WorkitemZ]).filter(|it| inputs.contains(it.1));
        if self.interface.convention != Convention::Kernel {
            return self.input_register(Input::WorkitemX);
        }
        if self.target.entry_state().packs_workitem_ids {
            axes.for_each(|(_, input)| self.interface.inputs.insert(input));
            return self.input_register(Input::WorkitemX);
        }
        let none = self.nodes.word(0);
        axes.fold(none, |packed, (axis, input)| {
            let id = self.workitem_id(input);
            let shifted = self.nodes.binary_with(Op::Shl, id, axis * u64::from(WORKITEM_ID_BITS));
            self.nodes.binary(Op::Or, packed, shifted)
        })
    }

    /// The pair for the callee's address, if the call can be a jump. `has_registers` tells whether its result is in some.
    fn tail_target(
        &mut self,
        id: ValueId,
        block: &[ValueId],
        call: &Outgoing,
        has_registers: bool,
    ) -> Result<Option<Physical>> {
        let (flags, own) = (self.body[id].flags, self.interface.convention);
        if !flags.contains(Flags::TAIL) || own.is_entry() {
            return Ok(None);
        }
        let result = self.module.signature_of(self.body[id].op).map_or(&self.function.result, |it| it.result);
        let is_returned = |last: ValueId| match *self.body.operands(last) {
            [value] => value == id && [Op::Anyext, extension(result)].contains(&extension(&self.function.result)),
            _ => result.ty == ir::Type::Void || own == Convention::Callable,
        };
        let is_last = matches!(*block, [.., call, last] if call == id && self.body[last].op == ir::Op::Return && is_returned(last));
        let target = if own == Convention::Callable { TAIL_TARGET } else { GRAPHICS_TAIL_TARGET };
        let obstacle = match () {
            () if !is_last => "the function has more to do after it, or joins other paths before it returns",
            () if call.convention != own => "the callee has another convention",
            () if call.stack.is_some() || !has_registers => "its arguments or its result are on the stack",
            () if call.passed.iter().any(|it| it.0 == target || own.preserves(it.0)) => {
                "its `inreg` arguments are in the way"
            }
            () => {
                self.remarks.taken("call", self.nodes.location, || "the tail call is a jump".into());
                return Ok(Some(target));
            }
        };
        if flags.contains(Flags::MUST_TAIL) {
            return Err(refusal(format!("this `musttail` call cannot be a jump: {obstacle}")));
        }
        if is_last {
            let message = || format!("the tail call is no jump: {obstacle}");
            self.remarks.missed("call", self.nodes.location, Location::NONE, message);
        }
        Ok(None)
    }
}
