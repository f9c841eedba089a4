//! States the access that a rule's left asks for, and what a hook promises about its address.

use std::ops::RangeInclusive;

use super::formula::{Formula, Role, Symbolic, ones};
use super::left::Left;
use crate::forms::dag::address::BASE_BITS;
use crate::forms::mir::field_range;
use crate::ops::{AddressSpace, Flags, Op, Type};
use crate::patterns::hooks::{Contract, HookResult};
use crate::patterns::outline::Matches;
use crate::patterns::transfer::{Roles, Route, Transfer};
use crate::target::{Action, CachePolicy, Feature, Field, Form, MemoryClass, Modifier, Opcode, Target};

const FORMAT_LIMIT: i64 = 127;

/// What a hook says beside the value of the address.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The sum of its terms, as wide as the hardware adds them.
    sum: Symbolic,
    /// The descriptor of scratch, and the scalar offset of the frame.
    scratch: Option<(Symbolic, Symbolic)>,
}

#[derive(Clone, Debug)]
pub struct Wanted {
    pub transfer: Transfer,
    pub space: AddressSpace,
    /// The offset of a scalar buffer load has 64 bits. Scratch has a descriptor if a hook has given it one.
    pub roles: Roles<Symbolic>,
    /// `None` if the left matches an access with an index and one without.
    pub is_indexed: Option<bool>,
    /// Whether the address is known to lie in the same object as its base.
    pub stays_inside: bool,
    pub has_hook: bool,
    /// What is in memory, or for an access that converts, what it converts to.
    pub loaded: Symbolic,
}

/// The hardware adds the terms of an address in so many bits.
pub fn sum_type(class: MemoryClass, space: AddressSpace) -> Type {
    let is_wide = class == MemoryClass::ScalarBuffer || matches!(space, AddressSpace::Global | AddressSpace::Flat);
    if is_wide { Type::I64 } else { Type::I32 }
}

impl Formula {
    /// Whether a word, read with its sign, lies in the range.
    pub fn is_in(&mut self, word: Symbolic, range: &RangeInclusive<i64>) -> Symbolic {
        let [start, length] = [*range.start(), range.end() - range.start()].map(|it| self.integer(it, Type::I32));
        let distance = self.binary(Op::Sub, word, start);
        self.compare(Op::Ule, distance, length)
    }

    /// The bytes that the immediate offset of a memory instruction stands for.
    pub fn offset_bytes(&mut self, opcode: Opcode, offset: Symbolic, ty: Type, target: Target) -> Symbolic {
        let is_signed = field_range(opcode, Field::Offset, target).is_some_and(|range| *range.start() < 0);
        let unit = opcode.info().memory.map_or(1, |memory| memory.offset_unit(target));
        let wide = self.resize(offset, ty, if is_signed { Op::Sext } else { Op::Zext });
        self.shift(Op::Shl, wide, unit.ilog2())
    }

    /// Whether an offset may be added to a base, if the GPU checks the range of the base alone in this address space.
    pub fn base_passes(&mut self, base: Symbolic, offset: Symbolic, space: AddressSpace, target: Target) -> Symbolic {
        let is_checked = match space {
            AddressSpace::Local => target.has(Feature::LdsBaseRangeChecked),
            AddressSpace::Private => target.has(Feature::ScratchBaseRangeChecked),
            _ => false,
        };
        if !is_checked {
            return self.constant(1, Type::I1);
        }
        let zero = self.constant(0, Type::I32);
        let (is_positive, is_alone) = (self.compare(Op::Sge, base, zero), self.compare(Op::Eq, offset, zero));
        self.binary(Op::Or, is_positive, is_alone)
    }

    pub fn has_at_most(&mut self, value: Symbolic, bits: u32) -> Symbolic {
        let greatest = self.constant(ones(bits), value.ty);
        self.compare(Op::Ule, value, greatest)
    }
}

impl Left<'_> {
    /// The address that a hook has taken apart.
    pub fn hook(&mut self, index: usize, name: &str) -> Symbolic {
        let contract = Contract::named(name).expect("a rule with an unknown hook is not stated");
        let (target, ty) = (self.situation.target, sum_type(contract.class, contract.space));
        let results: Vec<_> = self.outline.parts[index].operands.iter().map(|&part| self.value(part)).collect();
        let result = |wanted| contract.results.iter().position(|&it| it == wanted).map(|at| results[at]);
        let mut terms = Vec::new();
        for (&role, &value) in contract.results.iter().zip(&results) {
            match role {
                HookResult::Descriptor => {}
                HookResult::ScalarOffset if contract.space == AddressSpace::Private => {}
                HookResult::Immediate => {
                    let range = field_range(contract.model(), Field::Offset, target).unwrap_or(0..=0);
                    let least = if contract.class == MemoryClass::Scalar { 0 } else { *range.start() };
                    self.assumptions.push(self.formula.is_in(value, &(least..=*range.end())));
                    terms.push(self.formula.offset_bytes(contract.model(), value, ty, target));
                }
                _ => terms.push(self.formula.resize(value, ty, Op::Zext)),
            }
        }
        let sum = self.formula.sum(&terms, ty);
        if let Some(base) = result(HookResult::DescriptorBase) {
            self.assumptions.push(self.formula.has_at_most(base, BASE_BITS));
        }
        if let Some((base, offset)) = result(HookResult::Register).zip(result(HookResult::Immediate)) {
            self.assumptions.push(self.formula.base_passes(base, offset, contract.space, target));
        }
        if contract.class == MemoryClass::ScalarBuffer {
            self.assumptions.push(self.formula.has_at_most(sum, u32::BITS));
        }
        self.reach = Some(Reach { sum, scratch: result(HookResult::Descriptor).zip(result(HookResult::ScalarOffset)) });
        let address = self.type_of(index);
        self.formula.resize(sum, address, Op::Zext)
    }

    /// The result of a memory operation. A store's is 0.
    pub fn access(&mut self, index: usize, transfer: Transfer, operands: &[Symbolic]) -> Symbolic {
        let (parts, ty) = (transfer.roles(&self.outline.parts[index].operands), self.type_of(index));
        let mut roles = transfer.roles(operands);
        let is_indexed = parts.index.map_or(Some(false), |index| match &self.outline.parts[index] {
            part if part.has("absent") || part.op() == Some(Op::None) => Some(false),
            part if part.has("present") || part.matches != Matches::Any => Some(true),
            _ => None,
        });
        roles.index = roles.index.filter(|_| is_indexed == Some(true));
        self.assume_well_formed(transfer, &roles);
        if transfer.route == Route::ScalarBuffer {
            roles.address = self.formula.resize(roles.address, Type::I64, Op::Zext);
        }
        if let Some(Reach { sum, scratch }) = self.reach {
            roles.address = sum;
            roles.descriptor = roles.descriptor.or(scratch.map(|scratch| scratch.0));
            roles.scalar_offset = roles.scalar_offset.or(scratch.map(|scratch| scratch.1));
        }
        let moved = transfer.narrow.unwrap_or(roles.data.first().map_or(ty, |data| data.ty));
        let role = if transfer.action == Action::Store { Role::Knowledge } else { Role::Variable };
        let loaded = self.formula.input("what is in memory".into(), role, moved);
        let has_hook = self.reach.is_some();
        let stays_inside = has_hook || self.outline.parts[parts.address].flags.contains(Flags::INBOUNDS);
        let space = self.situation.space.expect("an access has an address space");
        self.wanted = Some(Wanted { transfer, space, roles, is_indexed, stays_inside, has_hook, loaded });
        match ty {
            Type::VOID => self.formula.constant(0, Type::I1),
            _ => self.formula.resize(loaded, ty, if transfer.signed { Op::Sext } else { Op::Zext }),
        }
    }

    /// No operand is poison, and the constants are ones that the IR can give.
    fn assume_well_formed(&mut self, transfer: Transfer, roles: &Roles<Symbolic>) {
        let place = [roles.descriptor, roles.index, Some(roles.address), roles.scalar_offset];
        for &operand in roles.data.iter().chain(place.iter().flatten()) {
            self.assumptions.push(self.formula.is_defined(operand));
        }
        if let Some(policy) = roles.policy {
            let possible = possible_policy(transfer, self.situation.target);
            let possible = self.formula.integer(possible.bits().into(), Type::I32);
            let both = self.formula.binary(Op::Or, policy, possible);
            self.assumptions.push(self.formula.compare(Op::Eq, both, possible));
            if self.situation.target.has(Feature::CacheScopes) {
                // No hint of a load has all three bits.
                let all = self.formula.integer(CachePolicy::HINT.bits().into(), Type::I32);
                self.assumptions.push(self.formula.compare(Op::Ne, policy, all));
            }
        }
        for (operand, greatest) in [(roles.swizzled, 1), (roles.format, FORMAT_LIMIT)] {
            self.assumptions.extend(operand.map(|operand| self.formula.is_in(operand, &(0..=greatest))));
        }
    }
}

fn possible_policy(transfer: Transfer, target: Target) -> CachePolicy {
    let load = target.instruction_set().template(Opcode::BUFFER_LOAD_DWORD_OFFSET, Form::Long);
    let has_dlc = load.is_some_and(|load| load.layout.modifier(Modifier::Dlc).width() > 0);
    let mut possible = CachePolicy::empty();
    possible.set(CachePolicy::GLC, !matches!(transfer.action, Action::Atomic { .. }));
    possible.set(CachePolicy::SLC, transfer.route != Route::ScalarBuffer);
    possible.set(CachePolicy::DLC, transfer.action == Action::Load && has_dlc);
    possible
}
