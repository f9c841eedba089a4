//! Evaluates the initializer of a global variable to bytes and the addresses among them.

use super::Parser;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{Address, Body, CastOp, Initializer, Op, SymbolId, Type, Types, ValueId, limits, verify};

impl Parser<'_> {
    /// `budget` is how many more bytes of initializers the module may have.
    pub(super) fn initializer(&mut self, ty: Type, budget: &mut u64) -> Result<Initializer> {
        let location = self.here();
        if self.word() == "c" {
            return Ok(Initializer::Data { bytes: self.string_bytes(ty)?, addresses: Vec::new() });
        }
        let value = self.standalone_constant(ty)?;
        match self.body[value].op {
            Op::Undef => return Ok(Initializer::Undef),
            Op::Zero | Op::Constant(0) => return Ok(Initializer::Zero),
            _ => {}
        }
        let size = self.module.types.size(ty);
        let too_large =
            || limits::exceeded(limits::INITIALIZER_BYTES, "the size of all initializers in bytes", location);
        *budget = budget.checked_sub(size).ok_or_else(too_large)?;
        let (body, types) = (&self.body, &self.module.types);
        let mut image = Image { body, types, bytes: vec![0; size as usize], addresses: Vec::new() };
        image.write(value, 0).ok_or_else(|| not_relocatable(location))?;
        Ok(Initializer::Data { bytes: image.bytes, addresses: image.addresses })
    }

    /// What an alias stands for.
    pub(super) fn aliasee(&mut self) -> Result<(SymbolId, i64)> {
        let location = self.here();
        self.body = Body::default();
        let value = match self.self_typed_expression()? {
            Some(value) => verify::constant(&self.module, &self.body, value)
                .map(|_| value)
                .map_err(|error| error.or_at(location))?,
            None => self.sized_type().and_then(|ty| self.standalone_constant(ty))?,
        };
        match evaluate(&self.body, value) {
            Some((Some(symbol), offset)) => Ok((symbol, offset)),
            _ => Err(not_relocatable(location)),
        }
    }

    fn standalone_constant(&mut self, ty: Type) -> Result<ValueId> {
        let location = self.here();
        self.body = Body::default();
        let value = self.constant(ty)?;
        verify::constant(&self.module, &self.body, value).map_err(|error| error.or_at(location))?;
        Ok(value)
    }
}

fn not_relocatable(location: Location) -> Error {
    Error::new(location, "this constant expression is not supported outside a function")
        .with_help("an initializer may hold numbers, and addresses of symbols plus a constant offset")
}

/// A scalar expression as a symbol, if any, plus a number.
fn evaluate(body: &Body, value: ValueId) -> Option<(Option<SymbolId>, i64)> {
    let operands = body.operands(value);
    match body[value].op {
        _ if body[value].ty.is_vector() => None,
        Op::Constant(bits) => Some((None, bits as i64)),
        Op::Global(id) => Some((Some(SymbolId::Global(id)), 0)),
        Op::Function(id) => Some((Some(SymbolId::Function(id)), 0)),
        Op::GetElementPtr { stride } => {
            let offset = body.as_signed(operands[1])?.wrapping_mul(stride as i64);
            evaluate(body, operands[0]).map(|(symbol, start)| (symbol, start.wrapping_add(offset)))
        }
        Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast) => {
            let (from, to) = (body[operands[0]].ty, body[value].ty);
            let result = evaluate(body, operands[0])?;
            match (from.bits() == to.bits(), body[value].op, result) {
                (true, ..) => Some(result),
                // Flat null becomes the null of a segment, which is all ones.
                (_, Op::Cast(CastOp::AddrSpaceCast), (None, 0)) if to.address_space()?.is_segment() => Some((None, -1)),
                (_, Op::Cast(CastOp::IntToPtr), (None, _)) => Some(result),
                _ => None,
            }
        }
        _ => None,
    }
}

struct Image<'a> {
    body: &'a Body,
    types: &'a Types,
    bytes: Vec<u8>,
    addresses: Vec<Address>,
}

impl Image<'_> {
    /// Writes a constant at a position counted in bits, since the lanes of a vector need not be whole bytes.
    fn write(&mut self, value: ValueId, position: u64) -> Option<()> {
        let (ty, operands) = (self.body[value].ty, self.body.operands(value));
        match self.body[value].op {
            Op::Zero | Op::Undef => {}
            Op::Composite => {
                for (index, &element) in (0..).zip(operands) {
                    let field = self.types.field(ty, index);
                    let offset = field.map_or(index * u64::from(ty.element_bits()), |(_, bytes)| bytes * 8);
                    self.write(element, position + offset)?;
                }
            }
            Op::WideConstant => {
                for (start, &word) in (0..).step_by(64).zip(operands) {
                    self.write_bits(self.body.as_unsigned(word)?, ty.bits() - start, position + u64::from(start));
                }
            }
            _ => match evaluate(self.body, value)? {
                (None, bits) => self.write_bits(bits as u64, ty.bits(), position),
                (Some(symbol), addend) => {
                    self.addresses.push(Address { offset: position / 8, size: (ty.bits() / 8) as u8, symbol, addend });
                }
            },
        }
        Some(())
    }

    fn write_bits(&mut self, bits: u64, width: u32, position: u64) {
        let (width, shift) = (width.min(64), (position % 8) as u32);
        let shifted = u128::from(bits & u64::MAX >> (64 - width)) << shift;
        let bytes = &mut self.bytes[(position / 8) as usize..][..(width + shift).div_ceil(8) as usize];
        bytes.iter_mut().zip(shifted.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
    }
}
