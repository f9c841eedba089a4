//! The values that the hardware, the runtime or the caller provides. A function gets each one that it asks for.

use super::memory::AccessSite;
use super::origins::Origin;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::intrinsics::{Hardware, Treatment};
use crate::forms::ir::{self, Align};
use crate::ops::{AddressSpace, Op, Type};
use crate::target::{Convention, Input, Os, Physical, Services, ShaderStage, WAVE_ID_BITS, WORKITEM_ID_BITS};

/// Where the apertures of LDS and of scratch are, in the implicit arguments and in the queue.
const IMPLICIT_APERTURES: [u32; 2] = [196, 192];
const QUEUE_APERTURES: [u32; 2] = [0x40, 0x44];
/// Where the address of the queue is in the implicit arguments.
const IMPLICIT_QUEUE: u32 = 200;

impl Translator<'_> {
    pub(super) fn input_register(&mut self, input: Input) -> NodeId {
        let shape = Shape::new(Op::Input, Type::tuple(input.dwords().into())).with_payload(input as u64);
        self.nodes.node(shape.with_divergence(input.is_per_lane()), &[])
    }

    /// `what` names the input in a message.
    pub(super) fn input(&mut self, input: Input, what: &dyn Fn() -> String) -> Result<NodeId> {
        if input == Input::DriverTable {
            let absent = || refusal(format!("{} is supported only in a shader for {}", what(), Os::Mesa.triple()));
            return self.interface.inputs.contains(input).then(|| self.input_register(input)).ok_or_else(absent);
        }
        let is_kernel = self.interface.convention == Convention::Kernel;
        if let Some(id) = self.workgroup_id_in_trap_register(input) {
            return Ok(id);
        }
        if !is_kernel && self.interface.convention != Convention::Callable {
            let error = refusal(format!("{} is not supported in a shader or `amdgpu_gfx` function", what()));
            return Err(error.with_help("these receive all that they need as arguments"));
        }
        Ok(match input {
            Input::DispatchPointer | Input::QueuePointer if !matches!(self.target.os, Os::Hsa | Os::Mesa) => {
                let error = refusal(format!("{} is not supported for the triple {}", what(), self.target.os.triple()));
                return Err(error.with_help(format!("use the triple {}", Os::Hsa.triple())));
            }
            Input::LdsKernelId if is_kernel => {
                let absent = || refusal(format!("{} needs a kernel with `!llvm.amdgcn.lds.kernel.id`", what()));
                self.lds_kernel_id().ok_or_else(absent)?
            }
            Input::KernargPointer if !is_kernel => self.nodes.constant(Type::I64, 0),
            Input::ImplicitArgumentPointer if is_kernel => self.implicit_arguments()?.address,
            _ if input.is_per_lane() => self.workitem_id(input),
            _ => self.input_register(input),
        })
    }

    pub(super) fn lds_kernel_id(&mut self) -> Option<NodeId> {
        self.function.kernel_metadata.as_ref()?.lds_id.map(|id| self.nodes.word(id))
    }

    pub(super) fn workitem_id(&mut self, input: Input) -> NodeId {
        let dimension = input as usize - Input::WorkitemX as usize;
        let size = self.interface.required_workgroup.map_or(self.interface.workgroup_limit, |size| size[dimension]);
        let is_kernel = self.interface.convention == Convention::Kernel;
        let is_alone = !self.target.entry_state().packs_workitem_ids || !self.may_have_other_ids();
        let id = if is_kernel && is_alone {
            self.input_register(input)
        } else {
            if is_kernel && size > 1 {
                self.interface.inputs.insert(input);
            }
            let all = self.input_register(Input::WorkitemX);
            let shifted = self.nodes.binary_with(Op::Lshr, all, u64::from(WORKITEM_ID_BITS) * dimension as u64);
            self.nodes.binary_with(Op::And, shifted, (1 << WORKITEM_ID_BITS) - 1)
        };
        self.assume_leading_zeros(id, (size - 1).leading_zeros())
    }

    /// Whether v0 may hold more than the id in x. A kernel gets the others only if it asks for them.
    fn may_have_other_ids(&self) -> bool {
        let is_other = |intrinsic: &ir::Intrinsic| {
            matches!(intrinsic.treatment, Treatment::Hardware(Hardware::Input(Input::WorkitemY | Input::WorkitemZ)))
        };
        let of_callees = self.calls.needs(self.id).unwrap_or_default().inputs;
        if of_callees.contains(Input::WorkitemY) || of_callees.contains(Input::WorkitemZ) {
            return true;
        }
        let mut instructions = self.body.blocks.iter().flat_map(|block| &block.instructions);
        *self.has_other_ids.get_or_init(|| {
            instructions
                .any(|&id| matches!(self.body[id].op, ir::Op::Intrinsic(callee) if is_other(&self.module[callee])))
        })
    }

    fn trap_register(&mut self, register: Physical) -> NodeId {
        self.nodes.node(Shape::new(Op::ReadRegister, Type::I32).with_payload(register.0.into()), &[])
    }

    /// Any function that a dispatch runs can read these.
    fn workgroup_id_in_trap_register(&mut self, input: Input) -> Option<NodeId> {
        let register = match input {
            _ if !self.has_ids_in_trap_registers() => return None,
            Input::WorkgroupX => Physical::WORKGROUP_X,
            Input::WorkgroupY | Input::WorkgroupZ => Physical::WORKGROUP_Y_AND_Z,
            _ => return None,
        };
        let word = match self.interface.convention {
            Convention::Kernel | Convention::Callable => self.input_register(input),
            _ => self.trap_register(register),
        };
        Some(match input {
            Input::WorkgroupY => self.nodes.binary_with(Op::And, word, 0xffff),
            Input::WorkgroupZ => self.nodes.binary_with(Op::Lshr, word, 16),
            _ => word,
        })
    }

    fn has_ids_in_trap_registers(&self) -> bool {
        let is_graphics =
            matches!(self.interface.convention, Convention::Shader(stage) if stage != ShaderStage::Compute);
        self.target.entry_state().has_ids_in_trap_registers && !is_graphics
    }

    /// The wave's number in its workgroup.
    pub(super) fn wave_id(&mut self, what: &str) -> Result<NodeId> {
        if !self.has_ids_in_trap_registers() {
            return Err(refusal(format!("{what} is supported only from gfx1200, and not in a graphics stage")));
        }
        let (word, (first, width)) = (self.trap_register(Physical::WAVE_ID), WAVE_ID_BITS);
        let shifted = self.nodes.binary_with(Op::Lshr, word, first.into());
        Ok(self.nodes.binary_with(Op::And, shifted, (1 << width) - 1))
    }

    /// One of the nine dwords before the arguments of a kernel without an operating system.
    pub(super) fn grid_word(&mut self, index: u32, what: &dyn Fn() -> String) -> Result<NodeId> {
        if self.interface.convention != Convention::Kernel || self.target.os != Os::None {
            return Err(refusal(format!(
                "{} is supported only in a kernel for the triple {}",
                what(),
                Os::None.triple()
            )));
        }
        let place = self.segment_place(4 * index);
        self.load_leaf(Type::I32, place)
    }

    /// The high dword of the flat addresses of LDS or of scratch.
    pub(super) fn aperture(&mut self, space: ir::AddressSpace) -> Result<NodeId> {
        let is_private = space == ir::AddressSpace::PRIVATE;
        if self.target.entry_state().has_aperture_registers {
            return Ok(self.nodes.op(
                if is_private { Op::PrivateAperture } else { Op::SharedAperture },
                Type::I32,
                &[],
            ));
        }
        let (input, offsets) = match self.has_old_code_object() {
            true => (Input::QueuePointer, QUEUE_APERTURES),
            false => (Input::ImplicitArgumentPointer, IMPLICIT_APERTURES),
        };
        let table = self.input(input, &|| "before gfx900, a flat pointer to LDS or scratch".into())?;
        let table = AccessSite::new(table, AddressSpace::Constant, Origin::aligned(Align::of(4)));
        let place = self.place_at(table, offsets[usize::from(is_private)]);
        self.load_leaf(Type::I32, place)
    }

    /// A shader has no queue, and gets null.
    pub(super) fn queue_address(&mut self) -> Result<NodeId> {
        if !matches!(self.interface.convention, Convention::Kernel | Convention::Callable) {
            return Ok(self.nodes.constant(Type::I64, 0));
        }
        if self.has_old_code_object() {
            return Ok(self.input_register(Input::QueuePointer));
        }
        let table = self.input(Input::ImplicitArgumentPointer, &|| "a trap".into())?;
        self.interface.kernel_arguments.services |= Services::QUEUE;
        let place = self
            .place_at(AccessSite::new(table, AddressSpace::Constant, Origin::aligned(Align::of(4))), IMPLICIT_QUEUE);
        self.load_leaf(Type::I64, place)
    }
}
