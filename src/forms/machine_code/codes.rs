//! Operand codes: the nine bits with which an instruction names a register or a constant.

use super::Registers;
use crate::ops::Type;
use crate::target::{
    Bank, InlineFloat, InstructionSet, Physical, RegisterClass, SpecialRegister, Target, inline_float,
};

/// The integers 0 to 64 follow this, and then -1 to -16.
const ZERO: u16 = 128;
const FIRST_FLOAT: u16 = 240;
/// The constant is in the dword after the instruction.
pub const LITERAL: u16 = 255;
pub const FIRST_VGPR: u16 = 256;

/// How an instruction holds a constant.
#[derive(Clone, Copy, Debug)]
pub enum Held {
    Integer(i8),
    Float(&'static InlineFloat),
    Literal(u32),
}

impl Held {
    /// `None` if an operand of this type cannot be given these bits.
    #[inline]
    pub fn of(bits: u64, ty: Type, target: Target) -> Option<Self> {
        if !fits(bits, ty.total_bits()) {
            // A 16-bit integer operand takes the inline floats in single precision.
            return inline_float(bits, Type::F32, target).filter(|_| ty == Type::I16).map(Self::Float);
        }
        let unused = 64 - ty.total_bits().clamp(1, 64);
        match (bits << unused) as i64 >> unused {
            small @ -16..=64 => Some(Self::Integer(small as i8)),
            _ => inline_float(bits, ty, target).map(Self::Float).or_else(|| Self::literal(bits, ty)),
        }
    }

    /// The literal is the high word of an f64, and the low word of anything else. It has zeros above a narrower type.
    pub fn literal(bits: u64, ty: Type) -> Option<Self> {
        let width = ty.total_bits().min(32);
        match ty {
            Type::F64 => (bits as u32 == 0).then_some((bits >> 32) as u32),
            _ => fits(bits, width).then_some(bits as u32 & u32::MAX >> (32 - width)),
        }
        .map(Self::Literal)
    }

    /// Like [`Self::literal`], but the bits above a narrower type stay as they were written.
    pub fn written(bits: u64, ty: Type) -> Option<Self> {
        Self::literal(bits, if ty == Type::F64 { ty } else { Type::I32 })
    }

    pub fn code(self) -> u16 {
        match self {
            Self::Integer(small @ 0..) => ZERO + small as u16,
            Self::Integer(negative) => ZERO + 64 + u16::from(negative.unsigned_abs()),
            Self::Float(float) => {
                FIRST_FLOAT + InlineFloat::ALL.iter().take_while(|other| other.half != float.half).count() as u16
            }
            Self::Literal(_) => LITERAL,
        }
    }
}

/// Whether so many bits hold the number, either with a sign or without.
#[inline]
pub fn fits(number: u64, width: u32) -> bool {
    width >= 64 || number >> width == 0 || width > 0 && number as i64 >> (width - 1) == -1
}

/// What an operand of this type reads for an inline code.
pub fn inline_bits(code: u16, ty: Type) -> Option<u64> {
    match code {
        ZERO..=192 => Some((code - ZERO).into()),
        193..=208 => Some(u64::from(code - 192).wrapping_neg()),
        _ => InlineFloat::ALL.get(usize::from(code.checked_sub(FIRST_FLOAT)?)).map(|float| match ty.bits() {
            64 => float.double,
            16 if ty.is_float() => float.half.into(),
            _ => float.single.into(),
        }),
    }
}

/// What an operand of this type reads for a literal.
pub fn literal_bits(word: u32, ty: Type, is_signed: bool) -> u64 {
    match ty {
        Type::F64 => u64::from(word) << 32,
        Type::I64 if is_signed => word as i32 as u64,
        _ => word.into(),
    }
}

/// `None` if the GPU lacks the registers.
#[inline]
pub fn code_of(registers: Registers, set: &InstructionSet, target: Target) -> Option<u16> {
    let Registers { first, .. } = registers;
    if registers.is_vector() {
        let alignment = || target.alignment(RegisterClass::new(first.bank(), registers.dwords));
        let is_aligned = registers.dwords == 1 || first.number().is_multiple_of(alignment());
        return (registers.numbers().end <= 256 && is_aligned).then(|| FIRST_VGPR + first.number());
    }
    if !first.is_special() {
        return (registers.numbers().end <= target.addressable(Bank::Scalar).into()).then_some(first.number());
    }
    set.specials.iter().find_map(|special| {
        let index = first.0.checked_sub(special.first.0).filter(|&index| index < special.dwords.into())?;
        Some(special.code + index)
    })
}

/// The inverse of [`code_of`].
pub fn registers_of(code: u16, dwords: u8, set: &InstructionSet) -> Option<Registers> {
    let special = set.specials.iter().find_map(|special| {
        let index = code.checked_sub(special.code).filter(|&index| index < special.dwords.into())?;
        Some(special.first.plus(index))
    });
    let first = match (special, code) {
        (Some(first), _) => SpecialRegister::find(first, dwords)?.first,
        (None, FIRST_VGPR..) => Physical::vgpr(code - FIRST_VGPR),
        (None, _) => Some(Physical::sgpr(code)).filter(|first| !first.is_special())?,
    };
    Some(Registers::new(first, dwords))
}
