//! Lays out a kernel's argument segment, and loads the arguments that are used.

use super::memory::AccessSite;
use super::origins::Origin;
use super::{Translator, refusal, settings};
use crate::diagnostic::Result;
use crate::forms::ir::{self, Align, ParameterFlags, ValueId, limits};
use crate::ops::AddressSpace;
use crate::target::{Feature, Input, MOST_USER_SGPRS, Os, Services};

pub const SEGMENT_ALIGN: Align = Align::of(16);

/// Without an operating system the segment begins with the counts of groups, and the global and local sizes.
const GRID_BYTES: u64 = 36;

const SEGMENT_BYTES: u64 = 1 << 20;

impl Translator<'_> {
    fn explicit_start(&self) -> u64 {
        if self.target.os == Os::None { GRID_BYTES } else { 0 }
    }

    /// The segment from `offset` on.
    pub(super) fn segment_place(&mut self, offset: u32) -> AccessSite {
        let origin = Origin::aligned(SEGMENT_ALIGN);
        let segment = AccessSite::new(self.input_register(Input::KernargPointer), AddressSpace::Constant, origin);
        self.place_at(segment, offset)
    }

    /// Arguments are aligned relative to the first, wherever that is.
    pub(super) fn kernel_arguments(&mut self, is_used: &[bool]) -> Result<()> {
        let (types, mut end, mut most_aligned) = (&self.module.types, 0, Align::of(4));
        let mut is_preloadable = self.target.has(Feature::PreloadedArguments) && self.target.os == Os::Hsa;
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            if parameter.flags.contains(ParameterFlags::BY_VALUE) {
                return Err(
                    refusal("a kernel's argument cannot be `byval`").with_help("use `byref` in address space 4")
                );
            }
            if parameter.flags.contains(ParameterFlags::HIDDEN) && self.target.has(Feature::PreloadedArguments) {
                let error = refusal("an argument with \"amdgpu-hidden-argument\" is not supported");
                return Err(error.with_help("read it through `@llvm.amdgcn.implicitarg.ptr`"));
            }
            let ty = parameter.pointee.unwrap_or(parameter.ty);
            let align = parameter.pointee.and(parameter.align).unwrap_or(types.align(ty));
            let start = align.round_up(end);
            end = limits::check(
                start + types.size(ty),
                SEGMENT_BYTES,
                "the size of the arguments in bytes",
                self.nodes.location,
            )?;
            most_aligned = most_aligned.max(align);
            let offset = (self.explicit_start() + start) as u32;
            let argument = self.describe_argument(index, ty, offset);
            self.interface.kernel_arguments.explicit.push(argument);
            if parameter.ty == ir::Type::pointer(ir::AddressSpace::LOCAL) {
                self.interface.kernel_arguments.services |= Services::DYNAMIC_LDS;
            }
            is_preloadable &= parameter.flags.contains(ParameterFlags::IN_REGISTER) && parameter.pointee.is_none();
            if is_preloadable && end <= 4 * u64::from(MOST_USER_SGPRS) {
                self.interface.preloaded_dwords = end.div_ceil(4) as u8;
            }
            if is_used[index] {
                self.kernel_argument(ValueId::new(index), parameter, offset)?;
            }
        }
        self.interface.kernel_arguments.bytes = (self.explicit_start() + end).next_multiple_of(4) as u32;
        self.interface.kernel_arguments.has_old_layout = self.has_old_code_object();
        self.interface.kernel_arguments.align = most_aligned.bytes().min(SEGMENT_BYTES) as u32;
        self.interface.kernel_notes = self.kernel_notes()?;
        let has = |key| self.is_stub && self.function.attributes.get(key).is_some();
        if has("wavesel-dynamic-lds") {
            self.interface.kernel_arguments.services |= Services::DYNAMIC_LDS;
        }
        if self.is_stub && !has("amdgpu-no-implicitarg-ptr") {
            self.implicit_arguments()?;
            // The attribute tells only of the user SGPR, and the code may read the argument.
            self.interface.kernel_arguments.services |= Services::QUEUE;
        }
        Ok(())
    }

    fn kernel_argument(&mut self, id: ValueId, parameter: &ir::Parameter, offset: u32) -> Result<()> {
        self.nodes.location = self.body[id].location;
        let place = self.segment_place(offset);
        let mut nodes = match parameter.pointee {
            None => self.load_all(parameter.ty, place)?,
            Some(_) if parameter.ty.bits() == 64 => smallvec::smallvec![place.address],
            Some(_) => return Err(refusal("a `byref` argument of a kernel must be in address space 4")),
        };
        // That the address is small lets gfx6 add offsets to it in the instruction.
        if parameter.ty == ir::Type::pointer(ir::AddressSpace::LOCAL) && self.target.has(Feature::LdsBaseRangeChecked) {
            nodes[0] = self.assume_leading_zeros(nodes[0], 16);
        }
        self.define(id, &nodes);
        Ok(())
    }

    /// The implicit arguments, which are added to the segment when first asked for.
    pub(super) fn implicit_arguments(&mut self) -> Result<AccessSite> {
        if self.interface.kernel_arguments.implicit_offset.is_none() {
            let (align, bytes) = match self.target.os {
                Os::Mesa => (4, 16),
                os => (if os == Os::Hsa { 8 } else { 4 }, if self.has_old_code_object() { 56 } else { 256 }),
            };
            let stated = settings::number::<u16>(&self.function.attributes, "amdgpu-implicitarg-num-bytes", 0)?;
            let services = self.offered_services();
            let (start, arguments) = (self.explicit_start() as u32, &mut self.interface.kernel_arguments);
            let offset = start + (arguments.bytes - start).next_multiple_of(align);
            arguments.implicit_offset = Some(offset);
            arguments.services |= services;
            arguments.bytes = offset + stated.map_or(bytes, u32::from);
            arguments.align = arguments.align.max(align);
        }
        Ok(self.segment_place(self.interface.kernel_arguments.implicit_offset.unwrap_or_default()))
    }

    pub(super) fn has_old_code_object(&self) -> bool {
        self.module.runtime.has_old_code_object()
    }
}
