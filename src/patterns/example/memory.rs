//! Says memory operations in LLVM IR, with addresses of the form that a hook accepts.

use super::{IrOperand, WINDOW, Writer, spell};
use crate::ops::{AddressSpace, Op, Type};
use crate::patterns::hooks::{Contract, HookResult};
use crate::patterns::outline::Matches;
use crate::patterns::prove::formula::Symbolic;
use crate::patterns::transfer::{ATOMICS, Roles, Route, Transfer};
use crate::target::{Action, AtomicKind, DataFormat, MemoryClass, NumberFormat, Target, TypedFormat};

/// The size of the one object in LDS or scratch, which begins at address 0.
pub const SEGMENT_BYTES: u128 = 8192;
/// Constant offsets on both sides of the limits of fields. The first few suit LDS and scratch.
const OFFSETS: [i64; 13] = [0, 0, 16, 1008, 1024, 2032, 4080, 4096, -16, 2048, 0xf_fff0, 0x20_0000, -4112];
const SEGMENT_OFFSETS: usize = 9;

/// The access that an example makes.
#[derive(Clone)]
pub struct ExampleAccess {
    pub transfer: Transfer,
    pub space: AddressSpace,
    pub is_root: bool,
    /// The type that the IR moves.
    pub moved: Type,
    pub data: Vec<Symbolic>,
    /// A pointer, or the byte offset into a buffer.
    pub address: Symbolic,
    pub index: Option<Symbolic>,
    pub scalar_offset: Option<Symbolic>,
    /// The slot that has the descriptor, or the address of the window on LDS or scratch.
    pub slot: usize,
}

/// The format in which memory has one `float` for each component.
pub fn float_format(components: u32, target: Target) -> Option<u32> {
    TypedFormat { data: DataFormat::uniform(32, components as usize)?, number: NumberFormat::Float }.encode(target)
}

impl Writer<'_> {
    pub(super) fn access(&mut self, index: usize, op: Op, transfer: Transfer) -> Option<IrOperand> {
        let (roles, ty) = (transfer.roles(&self.outline.parts[index].operands), self.type_of(index));
        let whole = roles.data.first().map_or(ty, |&part| self.type_of(part));
        let moved = match roles.components {
            Some(count) => Type::F16.with_lanes(self.fixed(count, 1)? as u32),
            None if transfer.converts() => Type::F32.with_lanes(whole.dwords()),
            None => transfer.narrow.unwrap_or(whole),
        };
        let mut data = Vec::new();
        for &part in &roles.data {
            let operand = if transfer.converts() { self.load(moved, true) } else { self.part(part)? };
            data.push(self.cast(Op::Trunc, &operand, moved));
        }
        let mut access = ExampleAccess {
            transfer,
            space: self.recipe.situation.space?,
            is_root: index == 0,
            moved,
            data: data.iter().map(|operand| operand.value).collect(),
            address: self.formula.poison(Type::I32),
            index: None,
            scalar_offset: None,
            slot: 0,
        };
        let result = match roles.descriptor {
            Some(_) => self.through_descriptor(op, &roles, data, &mut access)?,
            None => self.through_pointer(roles.address, &data, &mut access)?,
        };
        self.access = Some(access);
        let is_extended = transfer.narrow.is_some() && ty != Type::VOID;
        Some(if is_extended {
            self.cast(if transfer.signed { Op::Sext } else { Op::Zext }, &result, ty)
        } else {
            result
        })
    }

    /// The value of a part that has to be a constant.
    fn fixed(&self, part: usize, otherwise: u128) -> Option<u128> {
        match self.outline.parts[part].matches {
            Matches::Integer(number) => Some(number as u128),
            Matches::Any | Matches::Constant => {
                Some(self.recipe.constants.get(part).copied().flatten().unwrap_or(otherwise))
            }
            _ => None,
        }
    }

    fn small_word(&mut self, per_lane: bool) -> IrOperand {
        let word = self.load(Type::I32, per_lane);
        self.binary_with(Op::And, &word, 0x1f0)
    }

    /// A term of a buffer's address. A variable is small, so that the sum is in range.
    fn term(&mut self, part: usize, per_lane: bool) -> Option<IrOperand> {
        let is_variable = self.outline.parts[part].matches == Matches::Any;
        if !is_variable || self.outline.parts[part].repeats.is_some() {
            return self.part(part);
        }
        let word = self.small_word(per_lane && !self.outline.parts[part].has("uniform"));
        self.values[part] = Some(word.clone());
        Some(word)
    }

    fn contract(&self, part: usize) -> Option<&'static Contract> {
        self.outline.parts[part].hook().and_then(Contract::named)
    }

    /// An offset into a buffer, LDS or scratch: a constant, a register, or their sum.
    fn offset(&mut self, contract: &Contract) -> IrOperand {
        let is_segment = contract.space != AddressSpace::Buffer;
        let constant = OFFSETS[self.random.usize(..if is_segment { SEGMENT_OFFSETS } else { OFFSETS.len() })];
        if !contract.gives(HookResult::Register) || self.random.u8(..6) == 0 {
            return self.integer(Type::I32, constant.abs());
        }
        let per_lane = self.random.u8(..4) < if contract.class == MemoryClass::ScalarBuffer { 1 } else { 3 };
        let is_unknown = is_segment && self.random.bool();
        let register = if is_unknown { self.load(Type::I32, per_lane) } else { self.small_word(per_lane) };
        self.binary_with(Op::Add, &register, if is_segment { constant } else { constant.abs() })
    }

    /// A 64-bit address, less its constant.
    fn base(&mut self, contract: &Contract) -> IrOperand {
        let per_lane = contract.gives(HookResult::VectorBase);
        let base = self.load(Type::I64, per_lane);
        let has_register = contract.gives(HookResult::Register) && self.random.u8(..4) > 0;
        let is_sum = has_register || per_lane && contract.gives(HookResult::DescriptorBase);
        if !is_sum {
            return base;
        }
        let word = self.load(Type::I32, contract.class == MemoryClass::Global);
        let aligned = self.binary_with(Op::Shl, &word, 4);
        let offset = self.cast(Op::Zext, &aligned, Type::I64);
        self.binary(Op::Add, &base, &offset)
    }

    /// The pointer, and its value.
    fn pointer(&mut self, part: usize, access: &ExampleAccess) -> Option<(String, Symbolic)> {
        let is_scalar = access.transfer.route == Route::ScalarPointer;
        let space = if is_scalar { AddressSpace::Constant } else { access.space };
        let ty = format!("ptr addrspace({})", space.number());
        let (base, constant) = match self.contract(part) {
            Some(contract) if self.type_of(part) == Type::I32 => (self.offset(contract), 0),
            Some(contract) => (self.base(contract), OFFSETS[self.random.usize(..OFFSETS.len())]),
            None => (self.part(part)?, 0),
        };
        let mut pointer = self.emit(base.ty, format!("inttoptr {base} to {ty}"));
        if constant != 0 {
            let flags = if space == AddressSpace::Flat && self.random.bool() { "inbounds " } else { "" };
            pointer = self.emit(base.ty, format!("getelementptr {flags}i8, {ty} {}, i64 {constant}", pointer.name));
        }
        let constant = self.formula.integer(constant, base.ty);
        Some((format!("{ty} {}", pointer.name), self.formula.binary(Op::Add, base.value, constant)))
    }

    fn copy(&mut self, from: &str, to: &str) {
        let bytes = self.emit(Type::V4I32, format!("load volatile <4 x i32>, {from}, align 16"));
        self.lines.push(format!("store volatile {bytes}, {to}, align 16"));
    }

    /// Pointers to the window in the lane's record, and to the bytes of LDS or scratch that it shows.
    fn window(&mut self, access: &mut ExampleAccess) -> Option<[String; 2]> {
        let segment = match access.space {
            AddressSpace::Local => "@segment".to_owned(),
            AddressSpace::Private => {
                self.emit(Type::I32, format!("alloca [{SEGMENT_BYTES} x i8], align 16, addrspace(5)")).name
            }
            _ => return None,
        };
        access.slot = self.slots.len();
        let (offset, ty) = (self.load(Type::I32, false), format!("ptr addrspace({})", access.space.number()));
        let shown = self.emit(Type::I32, format!("getelementptr i8, {ty} {segment}, {offset}"));
        Some([self.slot_pointer(true, WINDOW), format!("{ty} {}", shown.name)])
    }

    fn through_pointer(&mut self, part: usize, data: &[IrOperand], access: &mut ExampleAccess) -> Option<IrOperand> {
        let (pointer, address) = self.pointer(part, access)?;
        access.address = address;
        let (ty, window) = (access.moved, self.window(access));
        if let Some([record, segment]) = &window {
            self.copy(record, segment);
        }
        let marks =
            "!amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}, !noalias.addrspace !{i32 5, i32 6}";
        let result = match (access.transfer.action, data) {
            (Action::Atomic { .. }, [new, expected]) => {
                let both = self.emit(ty, format!("cmpxchg {pointer}, {expected}, {new} monotonic monotonic, {marks}"));
                self.emit(ty, format!("extractvalue {{ {ty}, i1 }} {}, 0", both.name))
            }
            (Action::Atomic { kind: kind @ (AtomicKind::PackedFadd | AtomicKind::PackedBfloatAdd), .. }, [operand]) => {
                let pair = if kind == AtomicKind::PackedFadd { "<2 x half>" } else { "<2 x bfloat>" };
                let addend = self.emit(ty, format!("bitcast {operand} to {pair}")).name;
                let old = self.emit(ty, format!("atomicrmw fadd {pointer}, {pair} {addend} monotonic, {marks}")).name;
                self.emit(ty, format!("bitcast {pair} {old} to {}", spell(ty)))
            }
            (Action::Atomic { kind, .. }, [operand]) => {
                let keyword = ATOMICS.iter().find(|row| row.0 == kind)?.2;
                self.emit(ty, format!("atomicrmw {keyword} {pointer}, {operand} monotonic, {marks}"))
            }
            (_, [operand]) => self.emit(Type::VOID, format!("store volatile {operand}, {pointer}, align 16")),
            _ => {
                let is_volatile = access.transfer.route == Route::Pointer && access.is_root && self.random.bool();
                let volatile = if is_volatile { "volatile " } else { "" };
                // A scalar load of a byte or a half that is aligned to a dword would become a load of the dword.
                let is_small = access.transfer.route == Route::ScalarPointer && ty.total_bits() < 32;
                let align = if is_small { 2 } else { 16 };
                self.emit(ty, format!("load {volatile}{}, {pointer}, align {align}", spell(ty)))
            }
        };
        // A folded load changes nothing, and no effect may stand between it and its user.
        if let Some([record, segment]) = window.as_ref().filter(|_| access.is_root) {
            self.copy(segment, record);
        }
        Some(result)
    }

    fn through_descriptor(
        &mut self,
        op: Op,
        roles: &Roles<usize>,
        mut arguments: Vec<IrOperand>,
        access: &mut ExampleAccess,
    ) -> Option<IrOperand> {
        let (outline, transfer, moved) = (self.outline, access.transfer, access.moved);
        access.slot = self.slots.len();
        arguments.push(self.load(Type::V4I32, false));
        let is_present =
            |&index: &usize| !outline.parts[index].has("absent") && outline.parts[index].op() != Some(Op::None);
        if let Some(index) = roles.index.filter(is_present) {
            arguments.push(self.term(index, true)?);
            access.index = arguments.last().map(|index| index.value);
        }
        let offset = match self.contract(roles.address) {
            Some(contract) => self.offset(contract),
            None => self.term(roles.address, transfer.route != Route::ScalarBuffer)?,
        };
        access.address = offset.value;
        arguments.push(offset);
        if let Some(part) = roles.scalar_offset {
            arguments.push(self.term(part, false)?);
            access.scalar_offset = arguments.last().map(|offset| offset.value);
        }
        if roles.format.is_some() {
            let format = float_format(moved.lanes(), self.recipe.situation.target)?;
            arguments.push(self.constant(Type::I32, format.into()));
        }
        let swizzled = roles.swizzled.map_or(Some(0), |part| self.fixed(part, 0))?;
        let policy =
            self.fixed(roles.policy?, 0)? | swizzled << self.recipe.situation.target.memory_model().swizzle_bit;
        arguments.push(self.constant(Type::I32, policy));

        let family = if access.index.is_some() { "struct" } else { "raw" };
        let verb = if transfer.action == Action::Load { "load" } else { "store" };
        if let Some((action, ty)) = float_atomic(op, moved) {
            arguments[0] = self.cast(Op::Bitcast, &arguments[0], ty);
            let old = self.call(ty, "", &format!("llvm.amdgcn.{family}.buffer.atomic.{action}"), &[ty], &arguments);
            return Some(self.cast(Op::Bitcast, &old, moved));
        }
        let name = match (transfer.route, transfer.action) {
            _ if op == Op::BufferAtomicCondSub => format!("{family}.buffer.atomic.cond.sub.u32"),
            (Route::ScalarBuffer, _) => "s.buffer.load".into(),
            (_, Action::Atomic { .. }) => format!("{family}.{}", op.name().replace('_', ".")),
            (Route::TypedBuffer, _) => format!("{family}.tbuffer.{verb}"),
            (Route::FormatBuffer, _) => format!("{family}.buffer.{verb}.format"),
            _ => format!("{family}.buffer.{verb}"),
        };
        let result = if transfer.action == Action::Store { Type::VOID } else { moved };
        Some(self.call(result, "", &format!("llvm.amdgcn.{name}"), &[moved], &arguments))
    }
}

/// For a buffer atomic that carries floats as their bits: the end of its intrinsic's name, and the type that it takes.
fn float_atomic(op: Op, bits: Type) -> Option<(&'static str, Type)> {
    Some(match op {
        Op::BufferAtomicFadd => ("fadd", Type::float(bits.bits())),
        Op::BufferAtomicFmin => ("fmin", Type::float(bits.bits())),
        Op::BufferAtomicFmax => ("fmax", Type::float(bits.bits())),
        Op::BufferAtomicPkAddF16 => ("fadd", Type::V2F16),
        Op::BufferAtomicPkAddBf16 => ("fadd.v2bf16", Type::V2I16),
        _ => return None,
    })
}
