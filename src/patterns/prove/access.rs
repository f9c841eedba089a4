//! Compares the access that a memory instruction makes with the one that the left asks for.
//!
//! They must move the same bytes, at the same address, with the same cache policy. The parts of a buffer's address are
//! compared one by one, because each is range-checked in its own way.

use super::formula::{Symbolic, ones};
use super::steps::{Call, Steps};
use super::wanted::{Wanted, sum_type};
use crate::forms::dag::address::BASE_BITS;
use crate::ops::{AddressSpace, Op, Type};
use crate::patterns::transfer::Route;
use crate::target::{Action, Addressing, AtomicKind, CachePolicy, Feature, Field, Half, MemoryClass, MemoryInfo};

/// Whether the instructions of a class reach what the left names. The error says why that cannot be told.
fn reaches(class: MemoryClass, wanted: &Wanted) -> Result<bool, String> {
    Ok(match (wanted.transfer.route, wanted.space, class) {
        (Route::Pointer, AddressSpace::Global, MemoryClass::Scalar)
        | (Route::Buffer, _, MemoryClass::ScalarBuffer)
        | (Route::ScalarBuffer, _, MemoryClass::Buffer) => {
            return Err("it moves an access between the scalar and the vector cache".into());
        }
        (Route::ScalarPointer, _, MemoryClass::Scalar)
        | (Route::ScalarBuffer, _, MemoryClass::ScalarBuffer)
        | (Route::Buffer, _, MemoryClass::Buffer)
        | (Route::FormatBuffer, _, MemoryClass::FormatBuffer)
        | (Route::TypedBuffer, _, MemoryClass::TypedBuffer)
        | (_, AddressSpace::Local, MemoryClass::Lds)
        | (_, AddressSpace::Private, MemoryClass::Scratch)
        | (_, AddressSpace::Flat, MemoryClass::Flat)
        | (_, AddressSpace::Global, MemoryClass::Global | MemoryClass::Flat | MemoryClass::Buffer) => true,
        (_, AddressSpace::Private, MemoryClass::Buffer) => wanted.roles.descriptor.is_some(),
        _ => false,
    })
}

fn describe_place(wanted: &Wanted) -> &'static str {
    match (wanted.space, wanted.transfer.route) {
        (AddressSpace::Local, _) => "LDS",
        (AddressSpace::Private, _) => "scratch",
        (AddressSpace::Flat, _) => "any memory, through a flat address",
        (AddressSpace::Buffer, Route::FormatBuffer) => "a buffer, in its descriptor's format",
        (AddressSpace::Buffer, Route::TypedBuffer) => "a buffer, in a format of its own",
        (AddressSpace::Buffer, _) => "the bytes of a buffer",
        _ => "global memory",
    }
}

impl Steps<'_> {
    /// The result of a memory instruction.
    pub fn access(&mut self, call: &Call, memory: MemoryInfo) -> Result<Symbolic, String> {
        let name = call.opcode.name();
        let wanted = self.wanted.ok_or_else(|| format!("`{name}` accesses memory, and the left does not"))?;
        self.accesses += 1;
        if self.accesses > 1 || matches!(memory.addressing, Addressing::Pair | Addressing::Pair64) {
            return Err("it makes several accesses out of one".into());
        }
        let mismatch = match reaches(memory.class, wanted)? {
            true => mismatch(memory, wanted),
            false => Some(format!("the left may access {}, which `{name}` does not", describe_place(wanted))),
        };
        if let Some(mismatch) = mismatch {
            self.refute(mismatch);
            return Ok(self.formula.constant(0, Type::I32));
        }
        self.compare_place(call, memory, wanted)?;
        self.compare_settings(call, memory, wanted);
        self.compare_data(call, memory, wanted);
        Ok(self.loaded(call, memory, wanted))
    }

    /// An operand that the instruction lacks is 0.
    fn word(&mut self, call: &Call, field: Field) -> Symbolic {
        call.get(field).unwrap_or_else(|| self.formula.constant(0, Type::I32))
    }

    fn compare_place(&mut self, call: &Call, memory: MemoryInfo, wanted: &Wanted) -> Result<(), String> {
        let (target, ty) = (self.situation.target, sum_type(memory.class, wanted.space));
        let (immediate, mut register) = (self.word(call, Field::Offset), call.get(Field::Address));
        let mut terms = vec![self.formula.offset_bytes(call.opcode, immediate, ty, target)];
        let is_scalar = matches!(memory.class, MemoryClass::Scalar | MemoryClass::ScalarBuffer);
        if is_scalar || wanted.space == AddressSpace::Global {
            terms.extend(call.get(Field::Base).into_iter().chain(call.get(Field::ScalarOffset)));
        }
        if memory.class == MemoryClass::Scratch {
            if memory.addressing == Addressing::ScalarBase {
                return Err("it adds two registers in scratch, which some GPUs get wrong".into());
            }
            register = register.or(call.get(Field::Base));
        }
        match (call.get(Field::Descriptor), wanted.roles.descriptor) {
            (Some(descriptor), Some(expected)) => {
                self.require_same("the descriptor", expected, descriptor);
                if !is_scalar {
                    register = self.compare_buffer_place(call, memory, wanted);
                }
            }
            (Some(descriptor), None) => terms.push(self.global_base(descriptor, memory, wanted)?),
            _ => {}
        }
        if let Some(base) = register.filter(|base| base.ty == Type::I32) {
            let passes = self.formula.base_passes(base, immediate, wanted.space, target);
            self.require(passes, "the GPU refuses a negative base".into(), vec![("the base is", base)]);
        }
        if wanted.space == AddressSpace::Flat && !wanted.stays_inside {
            let zero = self.formula.constant(0, Type::I32);
            self.require_same("a flat offset without `inbounds`", zero, immediate);
        }
        let terms: Vec<_> = terms.into_iter().chain(register).map(|it| self.formula.resize(it, ty, Op::Zext)).collect();
        let address = self.formula.sum(&terms, ty);
        let what = if wanted.space == AddressSpace::Buffer { "the byte offset" } else { "the address" };
        self.require_same(what, wanted.roles.address, address);
        Ok(())
    }

    /// Compares the index and the scalar offset. Returns the byte offset in a VGPR, if there is one.
    fn compare_buffer_place(&mut self, call: &Call, memory: MemoryInfo, wanted: &Wanted) -> Option<Symbolic> {
        let register = call.get(Field::Address);
        let (index, offset) = match (memory.addressing, register) {
            (Addressing::Idxen, _) => (register, None),
            (Addressing::Bothen, Some(both)) => {
                let [index, offset] = [0, 32].map(|bit| self.formula.slice(both, bit, Type::I32));
                (Some(index), Some(offset))
            }
            (Addressing::Addr64, _) => {
                self.refute("`addr64` leaves out the range check".into());
                (None, None)
            }
            _ => (None, register),
        };
        match (wanted.roles.index, index) {
            (Some(expected), Some(index)) => self.require_same("the index", expected, index),
            (None, None) if wanted.is_indexed.is_some() => {}
            _ => self.refute("the left and the right must both have an index, or both have none".into()),
        }
        if let Some(expected) = wanted.roles.scalar_offset {
            let scalar_offset = self.word(call, Field::ScalarOffset);
            self.require_same("the scalar offset", expected, scalar_offset);
        }
        offset
    }

    /// The base of a descriptor that has to describe all of global memory.
    fn global_base(&mut self, descriptor: Symbolic, memory: MemoryInfo, wanted: &Wanted) -> Result<Symbolic, String> {
        if !matches!(memory.addressing, Addressing::Offset | Addressing::Addr64) {
            return Err("it reaches global memory with an index or a 32-bit offset".into());
        }
        if !wanted.has_hook {
            self.assumptions.push(self.formula.has_at_most(wanted.roles.address, BASE_BITS));
        }
        let base = self.formula.slice(descriptor, 0, Type::I64);
        let [records, format] = [64, 96].map(|bit| self.formula.slice(descriptor, bit, Type::I32));
        let fits = self.formula.has_at_most(base, BASE_BITS);
        self.require(fits, "the base runs into the descriptor's stride".into(), vec![("the base is", base)]);
        let expected = self.formula.constant(self.situation.target.global_descriptor_word().into(), Type::I32);
        self.require_same("the descriptor's last word", expected, format);
        if memory.addressing == Addressing::Offset {
            let everything = self.formula.constant(ones(32), Type::I32);
            self.require_same("the descriptor's size", everything, records);
        }
        Ok(base)
    }

    /// The cache policy of an access through a pointer is added after selection.
    fn compare_settings(&mut self, call: &Call, memory: MemoryInfo, wanted: &Wanted) {
        let (roles, zero) = (&wanted.roles, self.formula.constant(0, Type::I32));
        let mut policy = roles.policy.unwrap_or(zero);
        if matches!(memory.action, Action::Atomic { returns: true, .. }) {
            let returning = self.formula.integer(CachePolicy::GLC.bits().into(), Type::I32);
            policy = self.formula.binary(Op::Or, policy, returning);
        }
        for (what, expected, field) in [
            ("the cache policy", policy, Field::Policy),
            ("the mark of a swizzled buffer", roles.swizzled.unwrap_or(zero), Field::Swizzle),
            ("the format", roles.format.unwrap_or(zero), Field::Format),
            ("the choice of GDS", zero, Field::Gds),
        ] {
            if let Some(given) = call.get(field) {
                self.require_same(what, expected, given);
            }
        }
        if let Some(expected) = roles.components {
            let components = self.formula.constant(memory.components.into(), Type::I32);
            self.require_same("the number of components", expected, components);
        }
        if let Some(&bound) = call.inputs.first().filter(|_| self.situation.target.has(Feature::LdsNeedsM0)) {
            let everything = self.formula.constant(ones(32), Type::I32);
            self.require_same("the bound of LDS in m0", everything, bound);
        }
    }

    fn compare_data(&mut self, call: &Call, memory: MemoryInfo, wanted: &Wanted) {
        let Some(register) = call.get(Field::Data) else { return };
        let ty = wanted.loaded.bits().ty;
        let register =
            if register.ty.total_bits() < ty.bits() { self.formula.reinterpret(register, ty) } else { register };
        let given = match (memory.action, call.get(Field::Data1)) {
            (Action::Atomic { kind: AtomicKind::CompareStore, .. }, Some(expected)) => vec![register, expected],
            (_, Some(new)) => vec![new, register],
            (Action::Atomic { kind: AtomicKind::CompareSwap, .. }, _) => {
                [0, ty.bits()].map(|bit| self.formula.slice(register, bit, ty)).to_vec()
            }
            _ => vec![self.formula.slice(register, if memory.half == Half::High { 16 } else { 0 }, ty)],
        };
        for (what, (&expected, given)) in
            ["the data", "the expected value"].iter().zip(wanted.roles.data.iter().zip(given))
        {
            let expected = self.formula.resize(expected, ty, Op::Zext);
            self.require_same(what, expected, given);
        }
    }

    fn loaded(&mut self, call: &Call, memory: MemoryInfo, wanted: &Wanted) -> Symbolic {
        let info = call.opcode.info();
        let Some(result) = info.operands()[..info.results.into()].first() else {
            return self.formula.constant(0, Type::I1);
        };
        if wanted.transfer.narrow.is_none() {
            return self.formula.reinterpret(wanted.loaded, result.ty);
        }
        let extension = if memory.signed { Op::Sext } else { Op::Zext };
        let Some(old) = call.get(Field::Old) else { return self.formula.resize(wanted.loaded, result.ty, extension) };
        let half = self.formula.resize(wanted.loaded, Type::I16, extension);
        let [low, high] = [0, 16].map(|bit| self.formula.slice(old, bit, Type::I16));
        self.formula.concatenate(&if memory.half == Half::High { [low, half] } else { [half, high] })
    }
}

/// How the action or the size differs, if one does.
fn mismatch(memory: MemoryInfo, wanted: &Wanted) -> Option<String> {
    let describe = |action| match action {
        Action::Atomic { kind: AtomicKind::CompareStore, .. } => "an atomic compareswap".into(),
        Action::Atomic { kind, .. } => format!("an atomic {kind:?}").to_lowercase(),
        _ => format!("a {action:?}").to_lowercase(),
    };
    let (transfer, moved) = (wanted.transfer, wanted.loaded.ty);
    let [left, right] = [transfer.action, memory.action].map(describe);
    if left != right {
        return Some(format!("the left is {left}, and the right {right}"));
    }
    if transfer.halves != matches!(memory.half, Half::Packed | Half::Unpacked) {
        return Some("the components have 16 bits on one side, and 32 on the other".into());
    }
    let (unit, left, right) = match transfer.converts() {
        true if transfer.halves => return None,
        true => ("component", moved.dwords(), memory.components),
        false => ("byte", moved.bytes(), memory.bytes),
    };
    let moved = tablegen_lite::count(left as usize, unit);
    (left != u32::from(right)).then(|| format!("the left moves {moved}, and the right {right}"))
}
