//! The one evaluator of generic operations.
//!
//! A value is its bits in the low end of a `u128`, with a vector's first lane lowest. An operation that has a `Meaning`
//! in its record is computed from that; the rest are computed here.

mod division;
mod float;
mod format;
mod graphics;
mod integer;
pub mod small_floats;
#[cfg(test)]
mod tests;

use smallvec::SmallVec;

use super::{Expression, Op, Term, Type};
pub use format::{float_from_f64, float_to_f64};

/// The floating-point modes of a wave. Rounding is always to nearest, ties to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatMode {
    /// Denormal f32 inputs and results are kept, not flushed to zero.
    pub f32_denormals: bool,
    pub f16_f64_denormals: bool,
    /// The instructions' minimum and maximum tell a signalling NaN from a quiet one.
    pub ieee: bool,
}

impl FloatMode {
    /// The modes in which a kernel starts unless its attributes say otherwise.
    pub const IEEE: Self = Self { f32_denormals: true, f16_f64_denormals: true, ieee: true };
}

/// The most operands that a lanewise operation has.
const MOST_OPERANDS: usize = 4;

/// The operation's value. `None` stands for poison, for an operation with no value of its own, such as a load, and for
/// a type that is wider than 128 bits. Bits of an operand beyond its type are ignored.
pub fn evaluate(op: Op, result: Type, operand_types: &[Type], operands: &[u128], mode: FloatMode) -> Option<u128> {
    if result.total_bits() > 128 || operand_types.iter().any(|ty| ty.total_bits() > 128) {
        return None;
    }
    if op == Op::BuildVector {
        return Some(concatenate(operand_types, operands) & ones(result.total_bits()));
    }
    if operands.is_empty() || operands.len() > MOST_OPERANDS {
        return None;
    }
    let mut types = [Type::VOID; MOST_OPERANDS];
    let mut values = [0; MOST_OPERANDS];
    if !(result.is_vector() && op.info().lanewise) {
        for (index, (&ty, value)) in operand_types.iter().zip(operands).enumerate() {
            (types[index], values[index]) = (ty, value & ones(ty.total_bits()));
        }
        return evaluate_whole(op, result, &types, &values, mode);
    }
    (0..result.lanes()).try_fold(0, |vector, lane| {
        for (index, (&ty, value)) in operand_types.iter().zip(operands).enumerate() {
            let shift = if ty.is_vector() { lane * ty.bits() } else { 0 };
            (types[index], values[index]) = (ty.element(), value >> shift & ones(ty.bits()));
        }
        Some(vector | evaluate_whole(op, result.element(), &types, &values, mode)? << (lane * result.bits()))
    })
}

/// [`evaluate`] for types of at most 64 bits. Each operand is its type and its bits, or `None` if it has no value.
#[inline]
pub fn evaluate_words(
    op: Op,
    result: Type,
    operands: impl ExactSizeIterator<Item = Option<(Type, u64)>>,
    mode: FloatMode,
) -> Option<u64> {
    let count = operands.len();
    if !(1..=MOST_OPERANDS).contains(&count) || result.total_bits() > 64 {
        return None;
    }
    let (mut types, mut values) = ([Type::VOID; MOST_OPERANDS], [0; MOST_OPERANDS]);
    for (index, operand) in operands.enumerate() {
        let (ty, bits) = operand?;
        (types[index], values[index]) = (ty, u128::from(bits & ty.mask()));
    }
    let value = if result.is_vector() {
        evaluate(op, result, &types[..count], &values[..count], mode)
    } else {
        evaluate_whole(op, result, &types, &values, mode)
    };
    value.map(|value| value as u64)
}

/// [`evaluate_words`] for a caller that names the operation, so that a simple one on integers takes a few instructions.
#[inline(always)]
pub fn evaluate_fixed<const N: usize>(
    op: Op,
    result: Type,
    operands: [(Type, Option<u64>); N],
    mode: FloatMode,
) -> Option<u64> {
    use Op::{Add, And, Eq, Lshr, Ne, Or, Sge, Shl, Sub, Uge, Ugt, Ule, Ult, Xor};
    let is_simple = matches!(op, Add | Sub | And | Or | Xor | Shl | Lshr | Eq | Ne | Ult | Ule | Ugt | Uge | Sge);
    if let &[(ty, left), (right_type, right)] = &operands[..]
        && is_simple
        && !ty.is_vector()
        && ty.bits() <= 64
    {
        let values = [(left? & ty.mask()).into(), (right? & right_type.mask()).into(), 0, 0];
        return Some(integer::evaluate(op, ty.bits(), &values)? as u64 & result.mask());
    }
    evaluate_listed(op, result, &operands, mode)
}

#[inline(never)]
fn evaluate_listed(op: Op, result: Type, operands: &[(Type, Option<u64>)], mode: FloatMode) -> Option<u64> {
    evaluate_words(op, result, operands.iter().map(|&(ty, bits)| Some((ty, bits?))), mode)
}

impl Expression {
    /// The value for these sources, or `None` for poison. Poison in the arm that a `select` leaves is harmless.
    pub fn evaluate(self, sources: &[u128], mode: FloatMode) -> Option<u128> {
        let terms = self.terms();
        let mut results = SmallVec::<[Option<u128>; 12]>::new();
        for term in terms {
            let result = match *term {
                Term::Source(index, ty) => Some(sources[usize::from(index)] & ones(ty.total_bits())),
                Term::Constant(bits, _) => Some(bits.into()),
                Term::Operation { op, ty, arguments } => step(op, ty, arguments.as_slice(), terms, &results, mode),
            };
            results.push(result);
        }
        results.pop()?
    }
}

fn step(op: Op, ty: Type, arguments: &[u8], terms: &[Term], results: &[Option<u128>], mode: FloatMode) -> Option<u128> {
    if op == Op::Select && !ty.is_vector() {
        let condition = results[usize::from(arguments[0])]?;
        return results[usize::from(arguments[2 - condition as usize])];
    }
    let mut types = [Type::VOID; MOST_OPERANDS];
    let mut values = [0; MOST_OPERANDS];
    for (index, &argument) in arguments.iter().enumerate() {
        (types[index], values[index]) = (terms[usize::from(argument)].ty(), results[usize::from(argument)]?);
    }
    if ty.is_vector() {
        return evaluate(op, ty, &types[..arguments.len()], &values[..arguments.len()], mode);
    }
    evaluate_whole(op, ty, &types, &values, mode)
}

/// The operands of an operation that is not applied lane by lane, padded with zeros.
type Values = [u128; MOST_OPERANDS];

fn evaluate_whole(
    op: Op,
    result: Type,
    types: &[Type; MOST_OPERANDS],
    values: &Values,
    mode: FloatMode,
) -> Option<u128> {
    let [a, b, c, _] = *values;
    let value = match op {
        Op::Select => [c, b][a as usize],
        Op::Freeze | Op::Bitcast | Op::LeaveLoop => a,
        Op::FromFp8 | Op::FromBf8 | Op::ToFp8 | Op::ToBf8 => small_floats::convert(op, a),
        Op::FromFp8Fnuz | Op::FromBf8Fnuz | Op::ToFp8Fnuz | Op::ToBf8Fnuz => small_floats::convert(op, a),
        Op::Extract => a >> part_offset(types[0], result, b)?,
        Op::Insert => {
            let offset = part_offset(result, types[1], c)?;
            a & !(ones(types[1].total_bits()) << offset) | b << offset
        }
        _ => match &op.info().meaning {
            Some(meaning) => meaning.evaluate(values, mode)?,
            None if types[0].is_float() || result.is_float() => float::evaluate(op, result, types[0], values, mode)?,
            None => integer::evaluate(op, types[0].bits(), values)?,
        },
    };
    Some(value & ones(result.total_bits()))
}

fn concatenate(types: &[Type], parts: &[u128]) -> u128 {
    types
        .iter()
        .zip(parts)
        .rev()
        .fold(0, |whole, (ty, part)| whole.unbounded_shl(ty.total_bits()) | part & ones(ty.total_bits()))
}

/// Where the part at a lane of a vector begins, in bits, if it lies inside.
fn part_offset(vector: Type, part: Type, lane: u128) -> Option<u32> {
    let offset = u32::try_from(lane).ok()?.checked_mul(vector.bits())?;
    (offset.checked_add(part.total_bits())? <= vector.total_bits()).then_some(offset)
}

/// So many low bits set.
fn ones(bits: u32) -> u128 {
    u128::MAX.unbounded_shr(128 - bits)
}

/// The low bits of a value, read as a signed number.
fn signed(value: u128, bits: u32) -> i128 {
    (value as i128) << (128 - bits) >> (128 - bits)
}
