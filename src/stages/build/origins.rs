//! Finds where each pointer comes from: its object and its alignment.
//!
//! Phis start out optimistic, and sweeps over the function weaken them until nothing changes.

use crate::forms::ir::intrinsics::{Hardware, Treatment};
use crate::forms::ir::{
    self, AddressSpace, Align, Body, CallingConvention, CastOp, Initializer, Module, Op, ParameterFlags, ValueId,
};
use crate::ops::MemoryAccess;
use crate::target::Input;

/// After so many sweeps, phis are taken to come from anywhere.
const MAX_SWEEPS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// As in [`MemoryAccess::object`].
    pub object: u16,
    /// No pointer of another known origin reaches the object.
    pub is_exclusive: bool,
    /// Nothing writes the object while the kernel or shader runs.
    pub is_invariant: bool,
    /// The object is an alloca or a global, so the pointer is not null.
    pub is_variable: bool,
    /// The address is `residue` more than a multiple of `modulus`.
    modulus: Align,
    residue: u32,
}

impl Origin {
    const UNKNOWN: Self = Self {
        object: MemoryAccess::UNKNOWN_OBJECT,
        is_exclusive: false,
        is_invariant: false,
        is_variable: false,
        modulus: Align::ONE,
        residue: 0,
    };

    pub fn aligned(align: Align) -> Self {
        Self { modulus: align.min(Align::of(1 << 16)), ..Self::UNKNOWN }
    }

    /// The object with this place among the function's parameters, the module's globals and the function's allocas.
    fn object(self, place: usize, is_exclusive: bool) -> Self {
        let number = u16::try_from(place + usize::from(MemoryAccess::SHARED_OBJECT) + 1);
        number.map_or(self, |object| Self { object, is_exclusive, ..self })
    }

    pub fn align(self) -> Align {
        self.modulus.at_offset(self.residue.into())
    }

    /// How far past a multiple of four the address is.
    pub fn byte_in_dword(self) -> Option<u32> {
        (self.modulus >= Align::of(4)).then_some(self.residue % 4)
    }

    pub fn plus(self, offset: u64) -> Self {
        Self { residue: (u64::from(self.residue).wrapping_add(offset) % self.modulus.bytes()) as u32, ..self }
    }

    /// After any multiple of `stride` is added.
    fn plus_multiple(self, stride: u64) -> Self {
        Self { modulus: self.modulus.at_offset(stride), ..self }.plus(0)
    }

    fn meet(self, other: Self) -> Self {
        let same_object = self.object == other.object;
        Self {
            object: if same_object { self.object } else { MemoryAccess::UNKNOWN_OBJECT },
            is_exclusive: self.is_exclusive && other.is_exclusive && same_object,
            is_invariant: self.is_invariant && other.is_invariant,
            is_variable: self.is_variable && other.is_variable,
            ..self.plus_multiple(other.modulus.bytes() | u64::from(self.residue ^ other.residue))
        }
    }
}

/// `None` stands for an undefined pointer, and during a sweep for one not yet reached.
pub struct Origins(Vec<Option<Origin>>);

impl Origins {
    pub fn new(module: &Module, function: &ir::Function, body: &Body) -> Self {
        let mut finder = Finder { module, function, body, origins: vec![None; body.values.len()], allocas: 0 };
        let is_pointer = |id: &ValueId| body[*id].ty.address_space().is_some();
        let is_given = |id: &ValueId| body[*id].is_constant() || id.index() < function.parameters.len();
        for id in (0..body.values.len()).map(ValueId::new).filter(is_pointer).filter(is_given) {
            finder.update(id);
        }
        let pointers = body.blocks.iter().flat_map(|block| &block.instructions).copied().filter(is_pointer);
        let has_phis = pointers.clone().any(|id| body[id].op == Op::Phi);
        for sweep in 1.. {
            finder.allocas = 0;
            let mut changed = false;
            for id in pointers.clone() {
                if sweep > MAX_SWEEPS && body[id].op == Op::Phi {
                    finder.origins[id.index()] = Some(Origin::UNKNOWN);
                } else {
                    changed |= finder.update(id);
                }
            }
            if !changed || !has_phis || sweep > MAX_SWEEPS {
                break;
            }
        }
        Self(finder.origins)
    }

    pub fn of(&self, pointer: ValueId) -> Origin {
        self.0[pointer.index()].unwrap_or(Origin::UNKNOWN)
    }
}

struct Finder<'a> {
    module: &'a Module,
    function: &'a ir::Function,
    body: &'a Body,
    origins: Vec<Option<Origin>>,
    allocas: usize,
}

impl Finder<'_> {
    fn update(&mut self, id: ValueId) -> bool {
        let origin = self.find(id);
        std::mem::replace(&mut self.origins[id.index()], origin) != origin
    }

    fn find(&mut self, id: ValueId) -> Option<Origin> {
        let (operands, space) = (self.body.operands(id), self.body[id].ty.address_space()?);
        let of = |operand: &ValueId| self.origins[operand.index()];
        let (parameters, globals) = (self.function.parameters.len(), self.module.globals.len());
        match self.body[id].op {
            Op::Undef => None,
            Op::Parameter(index) => Some(self.of_parameter(index as usize)),
            Op::Global(global) => Some(self.of_global(&self.module[global], parameters + global.index())),
            Op::Alloca { align, .. } => {
                self.allocas += 1;
                let origin = Origin::aligned(align).object(parameters + globals + self.allocas, true);
                Some(Origin { is_variable: true, ..origin })
            }
            Op::GetElementPtr { stride } => of(&operands[0]).map(|base| match self.body.as_signed(operands[1]) {
                Some(index) => base.plus((index as u64).wrapping_mul(stride)),
                None => base.plus_multiple(stride),
            }),
            Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast) | Op::LeaveLoop => of(&operands[0]),
            Op::Phi => operands.iter().filter_map(of).reduce(Origin::meet),
            Op::Select => operands[1..].iter().filter_map(of).reduce(Origin::meet),
            Op::Intrinsic(intrinsic) => {
                let is_aligned_input = space == AddressSpace::CONSTANT && operands.is_empty();
                let align = match self.module[intrinsic].treatment {
                    Treatment::Hardware(Hardware::Input(Input::KernargPointer)) => super::kernel::SEGMENT_ALIGN,
                    _ => Align::of(if is_aligned_input { 4 } else { 1 }),
                };
                Some(Origin::aligned(align))
            }
            _ => Some(Origin::UNKNOWN),
        }
    }

    fn of_parameter(&self, index: usize) -> Origin {
        let parameter = &self.function.parameters[index];
        // Without an operating system, the arguments that `byref` points at are only aligned among themselves.
        let most = Align::of(if parameter.flags.contains(ParameterFlags::BY_REFERENCE) { 4 } else { 1 << 16 });
        let origin = Origin::aligned(parameter.align.unwrap_or(Align::ONE).min(most));
        if !parameter.flags.intersects(ParameterFlags::NO_ALIAS | ParameterFlags::BY_VALUE) {
            return Origin { object: MemoryAccess::SHARED_OBJECT, ..origin };
        }
        // A caller may have written the object just before the call, unseen by the scalar cache.
        let is_invariant = parameter.flags.contains(ParameterFlags::READ_ONLY) && self.function.convention.is_entry();
        Origin { is_invariant, ..origin.object(index, true) }
    }

    fn of_global(&self, global: &ir::Global, place: usize) -> Origin {
        let is_variable = global.symbol.linkage != ir::Linkage::ExternWeak;
        let origin = Origin { is_variable, is_invariant: global.constant, ..Origin::aligned(global.align) };
        // External variables may be one and the same, as all those of dynamic LDS are.
        if global.initializer == Initializer::External {
            return origin;
        }
        origin
            .object(place, global.space == AddressSpace::LOCAL && self.function.convention == CallingConvention::Kernel)
    }
}
