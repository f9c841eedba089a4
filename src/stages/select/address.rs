//! Addressing modes. Each address has one form, and the hook of that name accepts it.

use std::ops::RangeInclusive;

use super::matching::{Bound, Selector};
use crate::diagnostic::{Location, Remarks};
use crate::forms::dag::address::{BASE_BITS, NULL_PAGE_BYTES, memory_class, split_offset};
use crate::forms::dag::{Dag, Function, NodeId};
use crate::matcher::Hook;
use crate::ops::{AddressSpace, Flags, Op, Type};
use crate::target::{Addressing, Feature, MemoryClass, Physical, StackUse};

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub hook: Hook,
    /// The hook's results.
    pub parts: [Bound; 4],
    offset: Offset,
}

/// What became of the constant part of an address.
#[derive(Clone, Copy, Debug)]
enum Offset {
    Folded(i64),
    OutOfRange(i64, MemoryClass),
    Unsafe(i64, &'static str),
}

/// An address, less the constant that the instruction's immediate takes.
#[derive(Clone, Copy)]
struct Split {
    base: NodeId,
    offset: Offset,
}

impl Split {
    fn immediate(self) -> Bound {
        Bound::Word(if let Offset::Folded(bytes) = self.offset { bytes as u32 } else { 0 })
    }
}

fn form(hook: Hook, given: &[Bound], offset: Offset) -> Form {
    let mut parts = [Bound::default(); 4];
    parts[..given.len()].copy_from_slice(given);
    Form { hook, parts, offset }
}

fn holds(range: &RangeInclusive<i32>, value: i64) -> bool {
    i32::try_from(value).is_ok_and(|value| range.contains(&value))
}

/// The form of an address of the selector's root.
pub fn classify(selector: &Selector<'_>, address: NodeId) -> Form {
    let (this, root) =
        (Classifier { selector, dag: &selector.function.dag, address }, &selector.function.dag[selector.root]);
    let space = root.access().space;
    match (root.op, space, memory_class(space, selector.target)) {
        (Op::ScalarLoad, ..) => this.scalar(4),
        (Op::ScalarLoadU16 | Op::ScalarLoadI16, ..) => this.scalar(2),
        (Op::ScalarLoadU8 | Op::ScalarLoadI8, ..) => this.scalar(1),
        (Op::SbufferLoad, ..) => this.scalar_buffer(4),
        (Op::SbufferLoadU16 | Op::SbufferLoadI16, ..) => this.scalar_buffer(2),
        (Op::SbufferLoadU8 | Op::SbufferLoadI8, ..) => this.scalar_buffer(1),
        (.., MemoryClass::Scratch) => this.private(),
        (_, AddressSpace::Buffer, _) => this.buffer(),
        (_, AddressSpace::Private, _) => this.scratch(),
        (.., MemoryClass::Lds) => this.lds(),
        (.., MemoryClass::Global) => this.global(),
        (.., MemoryClass::Buffer) => this.global_by_buffer(),
        _ => this.flat(),
    }
}

struct Classifier<'a> {
    selector: &'a Selector<'a>,
    dag: &'a Dag,
    address: NodeId,
}

impl Classifier<'_> {
    fn has(&self, feature: Feature) -> bool {
        self.selector.target.has(feature)
    }

    fn range(&self, class: MemoryClass) -> RangeInclusive<i32> {
        self.selector.target.offset_range(class)
    }

    /// `hazard` says why the constant may not be taken from this base, if so.
    fn split(&self, class: MemoryClass, hazard: impl FnOnce(NodeId, i64) -> Option<&'static str>) -> Split {
        let (base, bytes) = split_offset(self.dag, self.address);
        if bytes != 0 && !holds(&self.range(class), bytes) {
            return Split { base: self.address, offset: Offset::OutOfRange(bytes, class) };
        }
        match hazard(base, bytes).filter(|_| bytes != 0) {
            Some(reason) => Split { base: self.address, offset: Offset::Unsafe(bytes, reason) },
            None => Split { base, offset: Offset::Folded(bytes) },
        }
    }

    fn may_be_negative(&self, base: NodeId, feature: Feature) -> Option<&'static str> {
        (self.has(feature) && !self.dag[base].facts.is_non_negative(Type::I32))
            .then_some("the base may be negative, and is range-checked alone")
    }

    /// A uniform i64 and a zero-extended i32 whose sum is `sum`.
    fn base_and_offset(&self, sum: NodeId) -> Option<(NodeId, NodeId)> {
        let [left, right] = self.dag.as_operation(sum, Op::Add)?;
        [(left, right), (right, left)].into_iter().find_map(|(base, offset)| {
            match self.dag.with_constant(offset, Op::Pair) {
                Some((offset, 0)) if !self.selector.is_vector(base) => Some((base, offset)),
                _ => None,
            }
        })
    }

    /// The hook and the operand for a scalar load's constant offset. `hooks` are for the field, the literal and an SGPR.
    fn scalar_constant(&self, bytes: u32, hooks: [Hook; 3]) -> (Hook, Bound, Offset) {
        let unit = u32::from(self.selector.target.generation().scalar_offset_unit);
        let folded = Offset::Folded(bytes.into());
        if bytes.is_multiple_of(unit) && holds(&self.range(MemoryClass::ScalarBuffer), bytes.into()) {
            (hooks[0], Bound::Word(bytes / unit), folded)
        } else if bytes.is_multiple_of(unit) && self.selector.target.has_scalar_loads(Addressing::Literal) {
            (hooks[1], Bound::Word(bytes / unit), folded)
        } else {
            (hooks[2], Bound::Word(bytes), Offset::OutOfRange(bytes.into(), MemoryClass::ScalarBuffer))
        }
    }

    /// The hardware may round each part down to a multiple of `unit`, so each is one.
    fn scalar(&self, unit: u32) -> Form {
        let (base, bytes) = split_offset(self.dag, self.address);
        let (base, bytes) = u32::try_from(bytes)
            .ok()
            .filter(|bytes| bytes % unit == 0)
            .map_or((self.address, 0), |bytes| (base, bytes));
        let folded = Offset::Folded(bytes.into());
        if let Some((base, register)) = self
            .base_and_offset(base)
            .filter(|&(_, register)| self.dag[register].facts.zero.trailing_ones() >= unit.ilog2())
        {
            let parts = [Bound::Node(base), Bound::Node(register), Bound::Word(bytes)];
            if bytes == 0 {
                return form(Hook::ScalarSgpr, &parts, folded);
            }
            if self.selector.target.has_scalar_loads(Addressing::SgprImmediate)
                && holds(&self.range(MemoryClass::Scalar), bytes.into())
            {
                return form(Hook::ScalarSgprImm, &parts, folded);
            }
        }
        let (hook, operand, offset) =
            self.scalar_constant(bytes, [Hook::ScalarImm, Hook::ScalarLiteral, Hook::ScalarSgpr]);
        form(hook, &[Bound::Node(base), operand], offset)
    }

    fn scalar_buffer(&self, unit: i64) -> Form {
        if let Some(bytes) = self.dag.constant(self.address) {
            let (hook, operand, offset) =
                self.scalar_constant(bytes as u32, [Hook::SmemImm, Hook::SmemLiteral, Hook::SmemSgpr]);
            return form(hook, &[operand], offset);
        }
        let split = self.split(MemoryClass::ScalarBuffer, |base, bytes| {
            let may_wrap = !self.dag[self.address].flags.contains(Flags::NUW)
                && self.dag[base].facts.most(Type::I32) + bytes as u64 > u32::MAX.into();
            if !self.selector.target.has_scalar_loads(Addressing::SgprImmediate) {
                Some("this GPU takes a register or an immediate, not both")
            } else if may_wrap {
                Some("the sum may wrap, and the scalar unit adds without wrapping")
            } else {
                (bytes % unit != 0).then_some(if unit == 2 { "it is odd" } else { "it is no multiple of 4" })
            }
        });
        let hook = if split.base == self.address { Hook::SmemSgpr } else { Hook::SmemSgprImm };
        form(hook, &[Bound::Node(split.base), split.immediate()], split.offset)
    }

    /// A constant offset as a register's part, if it needs one, and the immediate.
    fn buffer_constant(&self) -> Option<(Option<Bound>, Bound, Offset)> {
        let bytes = self.dag.constant(self.address)? as u32;
        let near = bytes & *self.range(MemoryClass::Buffer).end() as u32;
        let far = (near != bytes).then_some(Bound::Word(bytes - near));
        let offset =
            far.map_or(Offset::Folded(bytes.into()), |_| Offset::OutOfRange(bytes.into(), MemoryClass::Buffer));
        Some((far, Bound::Word(near), offset))
    }

    fn buffer(&self) -> Form {
        match self.buffer_constant() {
            Some((None, near, offset)) => form(Hook::BufferImm, &[near], offset),
            Some((Some(far), near, offset)) => form(Hook::BufferVgpr, &[far, near], offset),
            None => {
                let split = self.split(MemoryClass::Buffer, |_, _| None);
                form(Hook::BufferVgpr, &[Bound::Node(split.base), split.immediate()], split.offset)
            }
        }
    }

    /// The register that holds this address throughout the function's body.
    fn stack_register(&self, base: NodeId) -> Option<Bound> {
        let interface = &self.selector.function.frame.interface;
        match self.dag[base].op {
            Op::StackBase => Some(Bound::Register(interface.frame_register(), 1)),
            Op::StackTop if interface.stack < StackUse::Moved => Some(Bound::Register(Physical::STACK_POINTER, 1)),
            _ => None,
        }
    }

    fn scratch(&self) -> Form {
        let is_entry = self.selector.function.frame.interface.convention.is_entry();
        let descriptor = Bound::Register(if is_entry { Physical::SCRATCH_DESCRIPTOR } else { Physical::sgpr(0) }, 4);
        let zero = Bound::Word(0);
        match self.buffer_constant() {
            Some((None, near, offset)) => return form(Hook::ScratchImm, &[descriptor, zero, near], offset),
            Some((Some(far), near, offset)) => return form(Hook::ScratchVgpr, &[far, descriptor, zero, near], offset),
            None => {}
        }
        let split =
            self.split(MemoryClass::Buffer, |base, _| self.may_be_negative(base, Feature::ScratchBaseRangeChecked));
        if let Some(stack) = self.stack_register(split.base) {
            return form(Hook::ScratchImm, &[descriptor, stack, split.immediate()], split.offset);
        }
        form(Hook::ScratchVgpr, &[Bound::Node(split.base), descriptor, zero, split.immediate()], split.offset)
    }

    /// Scratch where it is architected.
    fn private(&self) -> Form {
        if let Some(bytes) = self.dag.constant(self.address).map(|bytes| bytes as u32) {
            return match bytes & *self.range(MemoryClass::Scratch).end() as u32 {
                near if near == bytes => form(Hook::PrivateImm, &[Bound::Word(near)], Offset::Folded(bytes.into())),
                near => {
                    let offset = Offset::OutOfRange(bytes.into(), MemoryClass::Scratch);
                    form(Hook::PrivateSgpr, &[Bound::Word(bytes - near), Bound::Word(near)], offset)
                }
            };
        }
        let split =
            self.split(MemoryClass::Scratch, |base, _| self.may_be_negative(base, Feature::ScratchBaseRangeChecked));
        let (hook, base) = match self.stack_register(split.base) {
            Some(stack) => (Hook::PrivateSgpr, stack),
            _ if self.selector.is_vector(split.base) => (Hook::PrivateVgpr, Bound::Node(split.base)),
            _ => (Hook::PrivateSgpr, Bound::Node(split.base)),
        };
        form(hook, &[base, split.immediate()], split.offset)
    }

    fn lds(&self) -> Form {
        if let Some(bytes) =
            self.dag.constant(self.address).filter(|&bytes| holds(&self.range(MemoryClass::Lds), bytes as i64))
        {
            return form(Hook::LdsAddress, &[Bound::Word(0), Bound::Word(bytes as u32)], Offset::Folded(bytes as i64));
        }
        let split = self.split(MemoryClass::Lds, |base, _| self.may_be_negative(base, Feature::LdsBaseRangeChecked));
        form(Hook::LdsAddress, &[Bound::Node(split.base), split.immediate()], split.offset)
    }

    fn flat(&self) -> Form {
        let split = self.split(MemoryClass::Flat, |_, _| {
            let stays_inside = self.dag[self.address].flags.contains(Flags::INBOUNDS);
            (!stays_inside).then_some("the sum is not inbounds, and the base alone picks LDS, scratch or global memory")
        });
        form(Hook::FlatAddress, &[Bound::Node(split.base), split.immediate()], split.offset)
    }

    fn global(&self) -> Form {
        let split = self.split(MemoryClass::Global, |_, _| None);
        let (base, bytes) = split_offset(self.dag, self.address);
        if let (Offset::OutOfRange(..), Ok(bytes), false) =
            (split.offset, u32::try_from(bytes), self.selector.is_vector(base))
        {
            let near = bytes & *self.range(MemoryClass::Global).end() as u32;
            return form(
                Hook::GlobalScalar,
                &[Bound::Node(base), Bound::Word(bytes - near), Bound::Word(near)],
                split.offset,
            );
        }
        let (base, register) = match self.base_and_offset(split.base) {
            Some((base, register)) => (base, Bound::Node(register)),
            None if !self.selector.is_vector(split.base) => (split.base, Bound::Word(0)),
            None => return form(Hook::GlobalVector, &[Bound::Node(split.base), split.immediate()], split.offset),
        };
        form(Hook::GlobalScalar, &[Bound::Node(base), register, split.immediate()], split.offset)
    }

    fn fits_descriptor(&self, base: NodeId) -> bool {
        !self.selector.is_vector(base) && self.dag[base].facts.most(Type::I64) >> BASE_BITS == 0
    }

    /// Whether what is left of the address without its constant is an address too, and not a negative number.
    fn is_address_without(&self, base: NodeId, bytes: i64) -> bool {
        let is_sum = matches!(self.dag[base].op, Op::Add | Op::Sub | Op::Pair);
        bytes < NULL_PAGE_BYTES || !is_sum || self.dag[self.address].flags.contains(Flags::INBOUNDS)
    }

    /// Global memory on gfx6 and gfx7, through a descriptor whose base is the uniform part of the address, unless that
    /// may be negative.
    fn global_by_buffer(&self) -> Form {
        let (base, bytes) = split_offset(self.dag, self.address);
        let may_split = self.selector.is_vector(base) || self.is_address_without(base, bytes);
        let (base, bytes) =
            u32::try_from(bytes).ok().filter(|_| may_split).map_or((self.address, 0), |bytes| (base, bytes));
        let near = bytes & *self.range(MemoryClass::Buffer).end() as u32;
        let offset = if near == bytes {
            Offset::Folded(bytes.into())
        } else {
            Offset::OutOfRange(bytes.into(), MemoryClass::Buffer)
        };
        let (far, near) = (Bound::Word(bytes - near), Bound::Word(near));
        if !self.selector.is_vector(base) {
            return form(Hook::UniformAddress, &[Bound::Node(base), far, near], offset);
        }
        let terms =
            self.dag.as_operation(base, Op::Add).into_iter().flat_map(|[left, right]| [(left, right), (right, left)]);
        match terms.into_iter().find(|&(uniform, _)| self.fits_descriptor(uniform)) {
            Some((uniform, per_lane)) => {
                form(Hook::BasedAddress, &[Bound::Node(uniform), Bound::Node(per_lane), far, near], offset)
            }
            None => form(Hook::PerLaneAddress, &[Bound::Node(base), far, near], offset),
        }
    }
}

/// Says where the constant part of an access's address went.
pub fn explain(function: &Function, access: NodeId, form: &Form, remarks: &mut Remarks) {
    let location = function.dag[access].location;
    match form.offset {
        Offset::Folded(0) => {}
        Offset::Folded(bytes) => remarks.taken("offset", location, || format!("the offset {bytes} is an immediate")),
        Offset::OutOfRange(bytes, class) => remarks.missed("offset", location, Location::NONE, || {
            let range = function.frame.target.offset_range(class);
            format!("the offset {bytes} needs a register: the immediate's range is {range:?}")
        }),
        Offset::Unsafe(bytes, reason) => {
            remarks
                .missed("offset", location, Location::NONE, || format!("the offset {bytes} is added first: {reason}"));
        }
    }
}
