//! Reads calls. Each distinct intrinsic name is resolved once; hints to the optimizer are dropped here.

use smallvec::SmallVec;

use super::attributes::WrittenAttributes;
use super::{Kind, Parser, Token, spelling};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::intrinsics::{Replacement, Treatment};
use crate::forms::ir::{
    AddressSpace, Align, AsmId, CallType, CallingConvention, CastOp, Flags, InlineAsm, Intrinsic, IntrinsicId, Op,
    Parameter, Scalar, Type, ValueId,
};

/// What a call of an intrinsic becomes.
#[derive(Clone, Copy)]
pub enum Builtin {
    Intrinsic(IntrinsicId),
    Replaced(Replacement),
}

enum Callee<'a> {
    Builtin(Builtin, Token<'a>),
    InlineAsm(AsmId),
    Value(ValueId),
}

/// A call as written.
pub struct Call {
    pub ty: Type,
    pub arguments: SmallVec<[ValueId; 12]>,
    /// The `align` attributes of the first two arguments.
    pub aligns: [Align; 2],
}

impl<'a> Parser<'a> {
    /// `word` is the next token: `call`, `invoke`, or what stands before `call`.
    pub(super) fn call(&mut self, word: &str) -> Result<Option<ValueId>> {
        self.skip_word(word);
        if !matches!(word, "call" | "invoke") {
            self.expect_word("call")?;
        }
        let flags = self.flags();
        self.last_parameter_list = Location::NONE;
        let (convention, (result, space)) = if self.scanner.at_usual_type() {
            (CallingConvention::C, (Parameter::plain(self.any_type()?), AddressSpace::FLAT))
        } else {
            (self.calling_convention()?, self.result()?)
        };
        let (ty, leading_zeros, parameter_list) = (result.ty, result.leading_zeros, self.last_parameter_list);
        let callee = self.callee(space)?;
        if let Callee::Value(callee) = callee {
            let call_type = CallType { convention, parameters: Vec::new(), result };
            let value = self.function_call(callee, call_type, parameter_list, word)?;
            self.body[value].flags |= flags;
            self.body[value].leading_zeros = leading_zeros;
            return Ok(Some(value));
        }
        let mut call = Call { ty, arguments: SmallVec::new(), aligns: [Align::ONE; 2] };
        if matches!(callee, Callee::Builtin(Builtin::Replaced(Replacement::Dropped), _))
            && call.ty == Type::Void
            && self.skip_group()?
        {
            self.call_attributes()?;
            _ = self.at(b'[') && self.skip_group()?;
            return Ok(None);
        }
        self.expect(b'(')?;
        self.list(b')', |parser| parser.argument(&mut call))?;
        self.call_attributes()?;
        if self.at(b'[') {
            self.operand_bundles()?;
        }
        let value = match callee {
            Callee::Builtin(builtin, name) => self.builtin(builtin, name, call).ok_or_else(|| {
                Error::new(name.location, format!("`{}` is called with the wrong arguments", spelling(name)))
            })?,
            Callee::InlineAsm(id) => self.emit(Op::InlineAsm(id), call.ty, &call.arguments),
            Callee::Value(_) => unreachable!("the call of a function has been read"),
        };
        self.body[value].flags |= flags;
        self.body[value].leading_zeros = leading_zeros;
        Ok(Some(value))
    }

    fn intrinsic_name(&mut self) -> Option<Token<'a>> {
        let (location, rest) = (self.here(), self.scanner.rest());
        if rest.starts_with(b"@llvm.") {
            return Some(Token { kind: Kind::Global, location, text: self.scanner.name(), quoted: false });
        }
        (rest.starts_with(b"@\"llvm.") && self.token().kind == Kind::Global).then(|| self.advance())
    }

    fn callee(&mut self, space: AddressSpace) -> Result<Callee<'a>> {
        if let Some(name) = self.intrinsic_name() {
            let builtin = self.callees.get(name.text).copied().unwrap_or_else(|| {
                let builtin = match Treatment::of(name.text) {
                    Treatment::Replaced(replacement) => Builtin::Replaced(replacement),
                    _ => Builtin::Intrinsic(self.intrinsic(name.text)),
                };
                *self.callees.entry(name.text).or_insert(builtin)
            });
            return Ok(Callee::Builtin(builtin, name));
        }
        if !self.eat_word("asm") {
            return self.value(Type::pointer(space)).map(Callee::Value);
        }
        let side_effects = self.eat_word("sideeffect");
        while self.eat_word("alignstack") || self.eat_word("inteldialect") || self.eat_word("unwind") {}
        let text = self.string()?;
        self.expect(b',')?;
        let constraints = self.string()?;
        self.module.inline_asm.push(InlineAsm { text, constraints, side_effects });
        Ok(Callee::InlineAsm(AsmId::new(self.module.inline_asm.len() - 1)))
    }

    pub(super) fn intrinsic(&mut self, name: &str) -> IntrinsicId {
        if let Some(place) = Intrinsic::ALWAYS_PRESENT.iter().position(|&present| present == name) {
            return IntrinsicId::new(place);
        }
        let intrinsics = &mut self.module.intrinsics;
        *self.intrinsic_ids.entry_ref(name).or_insert_with(|| {
            intrinsics.push(Intrinsic::new(name));
            IntrinsicId::new(intrinsics.len() - 1)
        })
    }

    fn argument(&mut self, call: &mut Call) -> Result<()> {
        let ty = if self.eat_word("metadata") {
            return self.metadata_argument().map(|argument| call.arguments.push(argument));
        } else if self.eat_word("token") {
            Type::Token
        } else {
            self.sized_type()?
        };
        if matches!(self.scanner.first(), b'a'..=b'z' | b'"') {
            let attributes = self.parameter_attributes(ty)?;
            if let (Some(slot), Some(align)) = (call.aligns.get_mut(call.arguments.len()), attributes.align) {
                *slot = align;
            }
        }
        self.value_inline(ty).map(|argument| call.arguments.push(argument))
    }

    /// Skips the attributes after the arguments.
    fn call_attributes(&mut self) -> Result<()> {
        while self.scanner.first() == b'#' && self.scanner.short_number(1).is_some() {}
        if self.scanner.first() != b'%' {
            while self.function_attribute(&mut WrittenAttributes::default())? {}
        }
        Ok(())
    }

    /// `None` if the arguments do not fit the intrinsic.
    fn builtin(&mut self, builtin: Builtin, name: Token, mut call: Call) -> Option<ValueId> {
        let replacement = match builtin {
            Builtin::Intrinsic(id) => return Some(self.emit(Op::Intrinsic(id), call.ty, &call.arguments)),
            Builtin::Replaced(replacement) => replacement,
        };
        let same_as = match replacement {
            Replacement::Old(old) => return self.old_intrinsic(old, name.text, call),
            Replacement::Dropped => return None,
            Replacement::Masked { stores } => return self.masked_access(stores, call),
            Replacement::StartArguments => return self.start_arguments(*call.arguments.first()?),
            Replacement::CopyArguments => return self.copy_arguments(*call.arguments.first_chunk()?),
            Replacement::Lifetime { start } => {
                return Some(self.emit(Op::Lifetime { start }, call.ty, &[*call.arguments.last()?]));
            }
            Replacement::MemCopy { .. } | Replacement::MemSet => {
                self.move_alignment_argument(&mut call)?;
                let ([destination, source], operands) = (call.aligns, call.arguments.get(..3)?);
                let op = match replacement {
                    Replacement::MemCopy { may_overlap } => Op::MemCopy { destination, source, may_overlap },
                    _ => Op::MemSet { destination },
                };
                let flags = self.volatile_argument(*call.arguments.get(3)?)?;
                return Some(self.emit_with(op, call.ty, operands, flags));
            }
            Replacement::Identity => *call.arguments.first()?,
            // Only operand bundles name a token, and those are skipped, so any value can stand for it.
            Replacement::Marker if call.ty == Type::Token => {
                call.ty = Type::I1;
                self.body.undef(Type::I1)
            }
            Replacement::Marker => self.body.undef(call.ty),
            Replacement::IsConstant => self.body.zero(call.ty),
            // An unknown size is all ones, or 0 if the second argument asks for the least.
            Replacement::ObjectSize => {
                let least = self.body.as_unsigned(*call.arguments.get(1)?)?;
                (call.ty.is_int() && !call.ty.is_vector())
                    .then(|| self.body.constant(call.ty, least.wrapping_sub(1)))?
            }
        };
        Some(self.emit(Op::Cast(CastOp::BitCast), call.ty, &[same_as]))
    }

    /// Before LLVM 22 the alignment was an argument, which is how it is kept.
    fn masked_access(&mut self, stores: bool, mut call: Call) -> Option<ValueId> {
        let first = usize::from(stores);
        if call.arguments.len() == 3 {
            call.arguments.insert(first + 1, self.body.constant(Type::I64, call.aligns[first].bytes()));
        }
        let operands: [ValueId; 4] = call.arguments[..].try_into().ok()?;
        let [vector, pointer, mask] =
            [if stores { 0 } else { 3 }, first, first + 2].map(|at| self.body[operands[at]].ty);
        let is_aligned =
            self.body.as_unsigned(operands[first + 1]).is_some_and(|it| it.is_power_of_two() && it <= 1 << 32);
        let fits = vector.is_vector()
            && vector.element_bits().is_multiple_of(8)
            && mask == vector.with_element(Scalar::Int(1))
            && pointer.address_space().is_some()
            && (!pointer.is_vector() || pointer.lanes() == vector.lanes())
            && call.ty == if stores { Type::Void } else { vector };
        let intrinsic = if stores { IntrinsicId::MASKED_STORE } else { IntrinsicId::MASKED_LOAD };
        (is_aligned && fits).then(|| self.emit(Op::Intrinsic(intrinsic), call.ty, &operands))
    }

    pub(super) fn volatile_argument(&self, argument: ValueId) -> Option<Flags> {
        Some(if self.body.as_unsigned(argument)? == 0 { Flags::empty() } else { Flags::VOLATILE })
    }
}
