//! Turns the spellings of other LLVM versions and other producers into those of LLVM 22 for amdgcn.
//!
//! ```text
//!     %v = load <4 x i32> addrspace(2)* %table
//!     %x = call float @llvm.SI.load.const.v4i32(<4 x i32> %v, i32 8)
//! becomes
//!     %v = load <4 x i32>, ptr addrspace(4) %table, align 16
//!     %x = call float @llvm.amdgcn.s.buffer.load(<4 x i32> %v, i32 8, i32 0)
//! ```

use smallvec::SmallVec;

use super::Parser;
use super::calls::Call;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::intrinsics::OldIntrinsic;
use crate::forms::ir::intrinsics::names::stems;
use crate::forms::ir::{
    Access, AddressSpace, Align, AtomicOp, BinaryOp, CallingConvention, CastOp, Flags, Op, Ordering, Scalar, Scope,
    Type, ValueId,
};

/// While pointers had types, address space 2 was constant memory.
pub fn typed_pointer(space: AddressSpace) -> Type {
    Type::pointer(if space == AddressSpace::REGION { AddressSpace::CONSTANT } else { space })
}

/// The same for a variable. Today's address space 2 cannot hold constants, so a constant there is an old one.
pub fn global_space(space: AddressSpace, constant: bool, has_typed_pointers: impl FnOnce() -> bool) -> AddressSpace {
    if space == AddressSpace::REGION && (constant || has_typed_pointers()) { AddressSpace::CONSTANT } else { space }
}

/// Calling conventions by number, and those of SPIR.
pub fn convention(word: &str) -> Option<CallingConvention> {
    Some(match word {
        "cc0" | "cc75" | "spir_func" => CallingConvention::C,
        "cc8" => CallingConvention::Fast,
        "cc9" => CallingConvention::Cold,
        "cc76" | "cc91" | "spir_kernel" => CallingConvention::Kernel,
        "cc87" => CallingConvention::Vertex,
        "cc88" => CallingConvention::Geometry,
        "cc89" => CallingConvention::Pixel,
        "cc90" => CallingConvention::Compute,
        "cc93" => CallingConvention::Hull,
        "cc95" => CallingConvention::Local,
        "cc96" => CallingConvention::Export,
        "cc100" => CallingConvention::Gfx,
        _ => return None,
    })
}

/// The string attributes for what LLVM after 22 writes as `denormal_fpenv(ieee, float: preservesign|ieee)`.
pub fn denormal_environment(arguments: &str) -> impl Iterator<Item = (String, String)> {
    arguments.split(',').map(|part| {
        let (key, modes) = match part.trim().strip_prefix("float:") {
            Some(modes) => ("denormal-fp-math-f32", modes),
            None => ("denormal-fp-math", part),
        };
        let modes = modes.replace("preservesign", "preserve-sign").replace("positivezero", "positive-zero");
        (key.into(), modes.replace('|', ",").replace(' ', ""))
    })
}

/// The operands that the raw and struct buffer intrinsics share.
struct BufferAddress {
    descriptor: ValueId,
    index: ValueId,
    offset: ValueId,
    scalar_offset: ValueId,
}

impl Parser<'_> {
    /// Before LLVM 3.7, `load` and `getelementptr` named only the type of their pointer, and so did `byval` until 9.
    /// Reads the typed pointer at `start` again, up to its last `*` at `suffix`.
    pub(super) fn implied_pointee(&mut self, start: Location, suffix: Location) -> Result<Type> {
        let is_typed_pointer = start < suffix && suffix < self.here();
        match is_typed_pointer.then(|| self.read_at(start, |parser| parser.type_before(suffix))).transpose()? {
            Some(ty) if ty.element().is_some() || ty.is_aggregate() => Ok(ty),
            _ => Err(Error::new(start, "expected the type that is accessed, a comma, and then the pointer")),
        }
    }

    /// Front ends that know no address spaces put allocas in number 0, which is flat.
    pub(super) fn alloca_in(&mut self, space: AddressSpace, alloca: ValueId) -> Result<ValueId> {
        match space {
            AddressSpace::PRIVATE => Ok(alloca),
            AddressSpace::FLAT => Ok(self.emit(Op::Cast(CastOp::AddrSpaceCast), Type::pointer(space), &[alloca])),
            _ => Err(Error::new(self.statement_start, "an alloca must be in address space 5")),
        }
    }

    /// Before LLVM 7, `memcpy`, `memmove` and `memset` took their alignment as a fourth argument.
    pub(super) fn move_alignment_argument(&self, call: &mut Call) -> Option<()> {
        if call.arguments.len() == 5 {
            call.aligns = [Align::of(self.body.as_unsigned(call.arguments.remove(3))?.clamp(1, 1 << 32)); 2];
        }
        Some(())
    }

    /// `None` if the arguments do not fit the intrinsic.
    pub(super) fn old_intrinsic(&mut self, old: OldIntrinsic, name: &str, call: Call) -> Option<ValueId> {
        match (old, &call.arguments[..]) {
            (OldIntrinsic::Renamed(name), arguments) => Some(self.emit_intrinsic(name, call.ty, arguments)),
            (OldIntrinsic::LoadConstant, &[descriptor, offset]) => {
                let arguments = [self.descriptor(descriptor), offset, self.body.zero(Type::I32)];
                Some(self.emit_intrinsic("llvm.amdgcn.s.buffer.load", call.ty, &arguments))
            }
            (OldIntrinsic::Buffer { data_count, has_glc }, arguments) => {
                let (data, rest) = arguments.split_at_checked(data_count)?;
                let policy = match (has_glc, rest.get(3..)?) {
                    (true, &[glc, slc]) => self.pack(glc, slc, 1)?,
                    (false, &[slc]) => self.body.constant(Type::I32, self.body.as_unsigned(slc)? << 1),
                    _ => return None,
                };
                let (&[descriptor, index, offset], scalar_offset) = (rest.first_chunk()?, self.body.zero(Type::I32));
                let address = BufferAddress { descriptor, index, offset, scalar_offset };
                self.emit_buffer_access(name, call.ty, data, address, &[policy])
            }
            (OldIntrinsic::TypedBuffer { data_count }, arguments) => {
                let (data, rest) = arguments.split_at_checked(data_count)?;
                self.typed_buffer(name, call.ty, data, rest.try_into().ok()?)
            }
            (OldIntrinsic::Atomic(op), &[pointer, value, ref rest @ ..]) => {
                self.atomic(op, call.ty, [pointer, value], rest)
            }
            (OldIntrinsic::FromHalfBits, &[bits]) => {
                let half = self.emit(Op::Cast(CastOp::BitCast), Type::HALF, &[bits]);
                Some(self.emit(Op::Cast(CastOp::FpExt), call.ty, &[half]))
            }
            (OldIntrinsic::ToHalfBits, &[value]) => {
                let half = self.emit(Op::Cast(CastOp::FpTrunc), Type::HALF, &[value]);
                Some(self.emit(Op::Cast(CastOp::BitCast), call.ty, &[half]))
            }
            _ => None,
        }
    }

    fn emit_intrinsic(&mut self, name: &str, ty: Type, arguments: &[ValueId]) -> ValueId {
        let id = self.intrinsic(name);
        self.emit(Op::Intrinsic(id), ty, arguments)
    }

    /// The oldest descriptors are `<16 x i8>`.
    fn descriptor(&mut self, value: ValueId) -> ValueId {
        let ty = Type::Vector(Scalar::Int(32), 4);
        if self.body[value].ty == ty { value } else { self.emit(Op::Cast(CastOp::BitCast), ty, &[value]) }
    }

    /// Two constant arguments as one: `low | high << shift`.
    fn pack(&mut self, low: ValueId, high: ValueId, shift: u32) -> Option<ValueId> {
        Some(self.body.constant(Type::I32, self.body.as_unsigned(low)? | self.body.as_unsigned(high)? << shift))
    }

    fn typed_buffer(&mut self, name: &str, ty: Type, data: &[ValueId], rest: [ValueId; 9]) -> Option<ValueId> {
        let [descriptor, index, mut offset, scalar_offset, immediate, data_format, number_format, glc, slc] = rest;
        offset = match (self.body.as_unsigned(offset), self.body.as_unsigned(immediate)?) {
            (_, 0) => offset,
            (Some(offset), immediate) => self.body.constant(Type::I32, offset.wrapping_add(immediate)),
            (None, _) => self.emit(Op::Binary(BinaryOp::Add), Type::I32, &[offset, immediate]),
        };
        let trailing = [self.pack(data_format, number_format, 4)?, self.pack(glc, slc, 1)?];
        let address = BufferAddress { descriptor, index, offset, scalar_offset };
        let access = self.emit_buffer_access(name, ty, data, address, &trailing)?;
        self.body[access].flags |= Flags::SPLIT_FORMAT;
        Some(access)
    }

    /// An index of constant 0 meant no index at all, which today is the raw form.
    fn emit_buffer_access(
        &mut self,
        old_name: &str,
        ty: Type,
        data: &[ValueId],
        address: BufferAddress,
        trailing: &[ValueId],
    ) -> Option<ValueId> {
        let index = Some(address.index).filter(|&index| self.body.as_unsigned(index) != Some(0));
        let mut arguments = SmallVec::<[ValueId; 12]>::from_slice(data);
        arguments.push(self.descriptor(address.descriptor));
        arguments.extend(index.into_iter().chain([address.offset, address.scalar_offset]));
        arguments.extend_from_slice(trailing);
        let operation = stems(old_name).last()?.strip_prefix("llvm.amdgcn.")?;
        let name = format!("llvm.amdgcn.{}.{operation}", if index.is_some() { "struct" } else { "raw" });
        Some(self.emit_intrinsic(&name, ty, &arguments))
    }

    /// These intrinsics always stood for the hardware's instruction, whatever scope they named.
    fn atomic(&mut self, op: AtomicOp, ty: Type, operands: [ValueId; 2], rest: &[ValueId]) -> Option<ValueId> {
        let mut flags = Flags::NO_FINE_GRAINED_MEMORY | Flags::IGNORE_DENORMAL_MODE | Flags::NOT_PRIVATE;
        let mut ordering = Ordering::SequentiallyConsistent;
        if let &[number, _scope, volatile] = rest {
            flags |= self.volatile_argument(volatile).unwrap_or(Flags::VOLATILE);
            ordering = match self.body.as_unsigned(number) {
                Some(2) => Ordering::Monotonic,
                Some(4) => Ordering::Acquire,
                Some(5) => Ordering::Release,
                Some(6) => Ordering::AcquireRelease,
                _ => ordering,
            };
        }
        let access = Access { align: self.module.types.align(ty), ordering, scope: Scope::Agent };
        if op != AtomicOp::FAdd || ty != Type::Vector(Scalar::Int(16), 2) {
            return Some(self.emit_with(Op::AtomicRmw(op, access), ty, &operands, flags));
        }
        // Before `bfloat` was a type, pairs of it were written as integers.
        let pair = ty.with_element(Scalar::BFloat);
        let operands = [operands[0], self.emit(Op::Cast(CastOp::BitCast), pair, &operands[1..])];
        let old = self.emit_with(Op::AtomicRmw(op, access), pair, &operands, flags);
        Some(self.emit(Op::Cast(CastOp::BitCast), ty, &[old]))
    }
}

impl crate::forms::ir::Module {
    /// Under `-march=r600`, kernels had no calling convention of their own. Makes a kernel of each function that could
    /// be one.
    pub fn treat_functions_as_kernels(&mut self) {
        for function in self.functions.iter_mut().filter(|function| !function.symbol.is_local()) {
            if function.convention == CallingConvention::C && function.result.ty == Type::Void {
                function.convention = CallingConvention::Kernel;
            }
        }
    }
}
