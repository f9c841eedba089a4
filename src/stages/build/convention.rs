//! The arguments and results of shaders and callable functions, in the registers that llc-22 gives them.
//!
//! Each lane of a vector starts a register of its own, except that 16-bit lanes go in pairs on GPUs with 16-bit
//! arithmetic. On the others a `half` travels as a `float`.

use super::memory::AccessSite;
use super::origins::Origin;
use super::values::Nodes;
use super::{Translator, refusal, settings};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{self, Align, Body, ParameterFlags, ValueId, limits};
use crate::ops::{AccessFlags, AddressSpace, Op, Type};
use crate::target::{ArgumentRegisters, Bank, Convention, Feature, Input, Os, Physical, ShaderStage};

/// The first sixteen VGPR arguments of a pixel shader are inputs that the hardware fills only on request.
const PIXEL_INPUTS: usize = 16;
/// The hardware hangs unless it interpolates in some mode, and in a perspective one if it provides the position's w.
const INTERPOLATED: u32 = 0x7f;
const PERSPECTIVE: u32 = 0xf;
const POSITION_W: u32 = 1 << 11;

fn lacks_interpolation(inputs: u32) -> bool {
    inputs & INTERPOLATED == 0 || inputs & PERSPECTIVE == 0 && inputs & POSITION_W != 0
}

fn used_parameters(body: &Body, count: usize) -> Vec<bool> {
    let mut is_used = vec![false; count];
    for operand in body.blocks.iter().flat_map(|block| &block.instructions).flat_map(|&id| body.operands(id)) {
        if let Some(is_used) = is_used.get_mut(operand.index()) {
            *is_used = true;
        }
    }
    is_used
}

impl Translator<'_> {
    pub(super) fn arguments(&mut self) -> Result<()> {
        let (function, convention) = (self.function, self.interface.convention);
        self.interface.is_merged = self.target.is_merged(convention);
        self.interface.table_high =
            settings::number(&function.attributes, "amdgpu-git-ptr-high", 0)?.filter(|&high| high != u32::MAX);
        if convention == Convention::Kernel {
            return self.kernel_arguments(&used_parameters(self.body, function.parameters.len()));
        }
        self.check_bfloats(&function.parameters, &function.result)?;
        let mut has_registers = None;
        if convention == Convention::Shader(ShaderStage::Pixel) {
            has_registers = Some(self.pixel_inputs()?.into_iter());
        }
        if self.has_driver_table() {
            self.interface.inputs.insert(Input::DriverTable);
        }
        self.interface.argument_sgprs = self.first_argument_sgpr();
        match self.result_registers(convention, function.result.ty)? {
            Some(results) => (self.interface.results, self.interface.result_bits) = results.into_iter().unzip(),
            None => self.result_pointer = Some(self.argument_word(false)?),
        }
        for (index, parameter) in function.parameters.iter().enumerate() {
            let id = ValueId::new(index);
            self.nodes.location = self.body[id].location;
            let mut nodes = Nodes::new();
            for (ty, _) in self.leaf_types(parameter.ty)? {
                let is_per_lane = !parameter.flags.contains(ParameterFlags::IN_REGISTER);
                let is_absent = is_per_lane && has_registers.as_mut().and_then(Iterator::next) == Some(false);
                nodes.push(if is_absent { self.nodes.undef(ty) } else { self.argument(parameter, ty)? });
            }
            self.define(id, &nodes);
        }
        self.interface.stack_argument_bytes = self.interface.frame_bytes;
        Ok(())
    }

    fn has_driver_table(&self) -> bool {
        self.target.os == Os::Mesa && matches!(self.interface.convention, Convention::Shader(_))
    }

    pub(super) fn first_argument_sgpr(&self) -> u16 {
        let table = if self.has_driver_table() { Input::DriverTable.dwords().into() } else { 0 };
        self.first_sgpr_of(self.interface.convention) + table
    }

    pub(super) fn first_sgpr_of(&self, convention: Convention) -> u16 {
        // Without a scratch descriptor, its registers take the first arguments.
        if convention == Convention::Callable && self.target.has(Feature::ArchitectedScratch) {
            return 0;
        }
        convention.registers().argument_sgprs.start
    }

    pub(super) fn check_bfloats(&self, parameters: &[ir::Parameter], result: &ir::Parameter) -> Result<()> {
        let mut has_bfloat = false;
        for parameter in parameters.iter().chain([result]) {
            let mut note = |leaf: ir::Type, _| has_bfloat |= leaf.element() == Some(ir::Scalar::BFloat);
            self.module.types.for_each_leaf(parameter.ty, 0, &mut note);
        }
        if has_bfloat && !self.target.has(Feature::HalfArithmetic) {
            return Err(refusal(format!(
                "`bfloat` in registers is not supported on {}; it is from gfx801",
                self.target.gpu.name
            )));
        }
        Ok(())
    }

    /// Whether each input has registers. That goes by the uses in the function as written, as its driver expects.
    fn pixel_inputs(&mut self) -> Result<Vec<bool>> {
        let parameters = &self.function.parameters;
        let is_used = used_parameters(self.function.body.as_ref().unwrap_or(self.body), parameters.len());
        let inputs = parameters
            .iter()
            .zip(is_used)
            .filter(|(parameter, _)| !parameter.flags.contains(ParameterFlags::IN_REGISTER));
        let leaves = |parameter: &ir::Parameter| self.module.types.leaf_count(parameter.ty) as usize;
        let inputs = inputs.flat_map(|(parameter, is_used)| std::iter::repeat_n(is_used, leaves(parameter)));
        let mut enabled: u32 =
            inputs.take(PIXEL_INPUTS).enumerate().map(|(bit, is_used)| u32::from(is_used) << bit).sum();
        let mut allocated =
            enabled | settings::number(&self.function.attributes, "InitialPSInputAddr", 0)?.unwrap_or(0);
        let has_registers = (0..PIXEL_INPUTS).map(|bit| allocated >> bit & 1 != 0).collect();
        if lacks_interpolation(allocated) {
            (allocated, enabled, self.interface.argument_vgprs) = (allocated | 1, enabled | 1, 2);
        }
        if self.target.os == Os::Pal && lacks_interpolation(enabled) {
            enabled |= 1 << allocated.trailing_zeros();
        }
        (self.interface.pixel_inputs_allocated, self.interface.pixel_inputs_enabled) = (allocated, enabled);
        Ok(has_registers)
    }

    /// The type of each part of a value that starts a register, and how many parts there are.
    fn parts(&self, ty: Type) -> (Type, u32) {
        let in_pairs = ty.is_vector() && ty.bits() == 16 && self.target.has(Feature::HalfArithmetic);
        if in_pairs { (ty.with_lanes(2), ty.lanes().div_ceil(2)) } else { (ty.element(), ty.lanes()) }
    }

    pub(super) fn register_count(&self, ty: ir::Type) -> Result<u32> {
        Ok(self.leaf_types(ty)?.iter().map(|&(ty, _)| self.parts(ty)).map(|(part, count)| count * part.dwords()).sum())
    }

    fn travels_as_float(&self, part: Type) -> bool {
        part == Type::F16 && !self.target.has(Feature::HalfArithmetic)
    }

    fn argument(&mut self, parameter: &ir::Parameter, ty: Type) -> Result<NodeId> {
        if let Some(pointee) = parameter.by_value() {
            if self.interface.convention.is_entry() {
                return Err(refusal("`byval` is not supported on an entry point"));
            }
            let align = self.copy_align(parameter, pointee)?;
            return self.stack_slot(self.module.types.size(pointee), align);
        }
        let in_sgprs = parameter.flags.contains(ParameterFlags::IN_REGISTER);
        if is_always_on_stack(ty, self.interface.convention) {
            let word = self.stack_word(in_sgprs)?;
            return self.low_bits(word, ty);
        }
        self.received(ty, parameter, |this| this.argument_word(in_sgprs))
    }

    /// The alignment of the copy that a `byval` argument points at.
    pub(super) fn copy_align(&self, parameter: &ir::Parameter, pointee: ir::Type) -> Result<Align> {
        if parameter.ty != ir::Type::pointer(ir::AddressSpace::PRIVATE) {
            return Err(refusal("`byval` is supported only on a private pointer, unless the function is inlined"));
        }
        Ok(parameter.align.unwrap_or(self.module.types.align(pointee)).max(Align::of(4)))
    }

    /// A scalar or vector, from the dwords that it travels in.
    pub(super) fn received(
        &mut self,
        ty: Type,
        parameter: &ir::Parameter,
        mut next_word: impl FnMut(&mut Self) -> Result<NodeId>,
    ) -> Result<NodeId> {
        let ((part, count), mut parts) = (self.parts(ty), Nodes::new());
        for _ in 0..count {
            let mut words = (0..part.dwords()).map(|_| next_word(self)).collect::<Result<Nodes>>()?;
            if ty.is_int() && !ty.is_vector() && ty.bits() < 32 && extension(parameter) != Op::Anyext {
                let promise = if extension(parameter) == Op::Zext { Op::AssumeUnsigned } else { Op::AssumeSigned };
                words[0] = self.assume(promise, words[0], ty.bits());
            }
            parts.push(if self.travels_as_float(part) {
                let float = self.nodes.bitcast(words[0], Type::F32);
                self.nodes.op(Op::Fptrunc, part, &[float])
            } else if part.is_vector() {
                words[0]
            } else {
                self.join_bits(&words, part)?
            });
        }
        if part.is_vector() { self.join_bits(&parts, ty) } else { Ok(self.vector(&parts)) }
    }

    /// The dwords that a scalar or vector travels in.
    pub(super) fn sent(&mut self, leaf: NodeId, parameter: &ir::Parameter) -> Result<Nodes> {
        let (ty, lanes, mut words) = (self.nodes.ty(leaf), self.lanes(leaf), Nodes::new());
        let (part, _) = self.parts(ty);
        let extension = match extension(parameter) {
            Op::Anyext if ty.bits() == 1 => Op::Zext,
            _ if ty.is_vector() => Op::Anyext,
            stated => stated,
        };
        for lanes in lanes.chunks(part.lanes() as usize) {
            let mut piece = self.vector(lanes);
            if self.travels_as_float(part) {
                piece = self.nodes.op(Op::Fpext, Type::F32, &[piece]);
            }
            words.extend(self.dwords(piece, extension)?);
        }
        Ok(words)
    }

    /// What the register holds when the function starts.
    pub(super) fn argument_register(&mut self, register: Physical) -> NodeId {
        let shape = Shape::new(Op::Argument, Type::I32).with_payload(register.0.into());
        self.nodes.node(shape.with_divergence(register.bank() == Bank::Vector), &[])
    }

    /// The next dword of the arguments.
    fn argument_word(&mut self, in_sgprs: bool) -> Result<NodeId> {
        let (convention, interface) = (self.interface.convention, &mut self.interface);
        let mut registers = ArgumentRegisters { sgprs: interface.argument_sgprs, vgprs: interface.argument_vgprs };
        let register = registers.next(convention, in_sgprs);
        (interface.argument_sgprs, interface.argument_vgprs) = (registers.sgprs, registers.vgprs);
        let offered = convention.registers();
        let (limit, what) = match register {
            Some(register) => {
                let word = self.argument_register(register);
                return Ok(if in_sgprs { self.first_lane(word) } else { word });
            }
            None if !convention.is_entry() => return self.stack_word(in_sgprs),
            None if in_sgprs => (offered.argument_sgprs.end, "the number of SGPR arguments"),
            None => (offered.argument_vgprs.end, "the number of VGPR arguments"),
        };
        Err(limits::exceeded(limit.into(), what, self.nodes.location))
    }

    fn stack_word(&mut self, is_uniform: bool) -> Result<NodeId> {
        let mut place = private_place(self.stack_slot(4, Align::of(4))?, Align::of(4));
        place.access.flags |= AccessFlags::INVARIANT;
        let word = self.load_leaf(Type::I32, place)?;
        Ok(if is_uniform { self.first_lane(word) } else { word })
    }

    /// A shader returns floats of up to 32 bits in VGPRs and all else in SGPRs; a callable function uses only VGPRs.
    /// Each comes with how many of its bits count. `None` if they are too few, so that the caller passes a pointer.
    pub(super) fn result_registers(&self, convention: Convention, ty: ir::Type) -> Result<Option<Vec<(Physical, u8)>>> {
        let (offered, mut results) = (convention.registers(), Vec::new());
        let (mut sgprs, mut vgprs) = (offered.result_sgprs.clone(), offered.result_vgprs.clone());
        for (ty, _) in self.leaf_types(ty)? {
            let (part, count) = self.parts(ty);
            let is_scalar = convention.is_entry() && (ty.is_int() || ty.bits() > 32);
            let dwords = count * part.dwords();
            for index in 0..dwords {
                let bits =
                    if dwords == ty.lanes() { ty.bits() } else { (ty.lanes() * ty.bits()).saturating_sub(32 * index) };

                match if is_scalar { sgprs.next().map(Physical::sgpr) } else { vgprs.next().map(Physical::vgpr) } {
                    Some(register) => results.push((register, bits.clamp(1, 32) as u8)),
                    None if convention.is_entry() => {
                        return Err(refusal("the result is past the limit of a shader's registers"));
                    }
                    None => return Ok(None),
                }
            }
        }
        Ok(Some(results))
    }

    /// The dwords for the result registers.
    pub(super) fn results(&mut self, value: Option<ValueId>) -> Result<Nodes> {
        let mut words = Nodes::new();
        let Some(value) = value else { return Ok(words) };
        if let Some(pointer) = self.result_pointer {
            let align = self.module.types.align(self.body[value].ty).min(super::storage::STACK_ALIGN);
            return self.store_all(value, private_place(pointer, align)).map(|()| words);
        }
        for leaf in self.leaves(value)? {
            words.extend(self.sent(leaf, &self.function.result)?);
        }
        for (index, word) in words.iter_mut().enumerate() {
            if self.interface.results[index].bank() == Bank::Scalar {
                *word = self.first_lane(*word);
            }
        }
        Ok(words)
    }
}

/// llc has no register for an `i1` of an `amdgpu_gfx` function.
pub fn is_always_on_stack(ty: Type, convention: Convention) -> bool {
    ty == Type::I1 && convention == Convention::GraphicsCallable
}

pub fn extension(parameter: &ir::Parameter) -> Op {
    match parameter.flags {
        flags if flags.contains(ParameterFlags::ZERO_EXTEND) => Op::Zext,
        flags if flags.contains(ParameterFlags::SIGN_EXTEND) => Op::Sext,
        _ => Op::Anyext,
    }
}

pub fn private_place(address: NodeId, align: Align) -> AccessSite {
    AccessSite::new(address, AddressSpace::Private, Origin::aligned(align))
}
