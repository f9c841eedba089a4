//! Leaves no variadic function. As with llc, `...` becomes one flat pointer, to a buffer in the caller's frame:
//!
//! ```text
//! call void (i32, ...) @f(i32 %a, i8 %b, double %c)
//! ```
//! stores `%b` at byte 0 of the buffer and `%c` at byte 4, and calls `@f(i32 %a, ptr %buffer)`. A `va_list` holds the
//! address of the next argument.

use super::Parser;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{Access, AddressSpace, Align, CastOp, Op, Parameter, ParameterFlags, Type, ValueId, limits};

pub const POINTER: Type = Type::pointer(AddressSpace::FLAT);
/// Of every argument in the buffer, and of a `va_list`.
const SLOT: Align = Align::of(4);

pub fn parameter() -> Parameter {
    Parameter { flags: ParameterFlags::VARIADIC, ..Parameter::plain(POINTER) }
}

impl Parser<'_> {
    /// How many parameters stand before the `...` of the list that is at this place, if it has one.
    pub(super) fn fixed_count(&mut self, list: Location) -> Result<Option<usize>> {
        if list == Location::NONE {
            return Ok(None);
        }
        let (mut count, mut is_variadic) = (0, false);
        self.read_at(list, |parser| {
            parser.expect(b'(')?;
            parser.list(b')', |parser| {
                is_variadic = parser.eat_word("...");
                if !is_variadic {
                    parser.any_type()?;
                    count += 1;
                }
                Ok(())
            })
        })?;
        Ok(is_variadic.then_some(count))
    }

    /// Replaces the arguments after the `fixed` ones by the address of a buffer that holds them.
    pub(super) fn pack_arguments(
        &mut self,
        fixed: usize,
        arguments: &mut Vec<ValueId>,
        parameters: &mut Vec<Parameter>,
    ) -> Result<()> {
        if arguments.len() < fixed {
            return Err(Error::new(self.statement_start, "the call has fewer arguments than its type"));
        }
        let private = Type::pointer(AddressSpace::PRIVATE);
        let buffer = self.body.add(Op::Undef, private, &[], self.statement_start);
        let mut end = 0;
        for (argument, parameter) in arguments.split_off(fixed).into_iter().zip(parameters.split_off(fixed)) {
            let bytes = self.module.types.size(parameter.by_value().unwrap_or(parameter.ty));
            let slot = self.advanced(buffer, end);
            end = SLOT.round_up(end + bytes.min(u32::MAX.into()));
            limits::check(
                end,
                limits::VALUE_BYTES,
                "the size of the further arguments in bytes",
                self.statement_start,
            )?;
            if parameter.by_value().is_some() {
                let (source, length) = (parameter.align.unwrap_or(Align::ONE), self.body.constant(Type::I32, bytes));
                let copy = Op::MemCopy { destination: SLOT, source, may_overlap: false };
                self.emit(copy, Type::Void, &[slot, argument, length]);
            } else {
                self.emit(Op::Store(Access::plain(SLOT)), Type::Void, &[argument, slot]);
            }
        }
        self.body[buffer].op = Op::Alloca { size: end.max(SLOT.bytes()) as u32, align: SLOT };
        self.scope.buffers.push(buffer);
        arguments.push(self.emit(Op::Cast(CastOp::AddrSpaceCast), POINTER, &[buffer]));
        parameters.push(parameter());
        Ok(())
    }

    fn advanced(&mut self, pointer: ValueId, bytes: u64) -> ValueId {
        let offset = self.body.constant(Type::I32, bytes);
        self.emit(Op::GetElementPtr { stride: 1 }, self.body[pointer].ty, &[pointer, offset])
    }

    fn set_list(&mut self, list: ValueId, next: ValueId) -> ValueId {
        self.emit(Op::Store(Access::plain(SLOT)), Type::Void, &[next, list])
    }

    /// `llvm.va_start`. `None` outside a variadic function.
    pub(super) fn start_arguments(&mut self, list: ValueId) -> Option<ValueId> {
        self.scope.further_arguments.map(|first| self.set_list(list, first))
    }

    /// `llvm.va_copy`.
    pub(super) fn copy_arguments(&mut self, [copy, list]: [ValueId; 2]) -> Option<ValueId> {
        self.body[list].ty.address_space()?;
        let next = self.emit(Op::Load(Access::plain(SLOT)), POINTER, &[list]);
        Some(self.set_list(copy, next))
    }

    /// The instruction `va_arg`.
    pub(super) fn next_argument(&mut self) -> Result<ValueId> {
        let list = self.typed_value()?;
        self.expect(b',')?;
        let ty = self.sized_type()?;
        let this = self.emit(Op::Load(Access::plain(SLOT)), POINTER, &[list]);
        let next = self.advanced(this, SLOT.round_up(self.module.types.size(ty)));
        self.set_list(list, next);
        Ok(self.emit(Op::Load(Access::plain(SLOT)), ty, &[this]))
    }
}
