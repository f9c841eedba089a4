//! What a matrix product computes.
//!
//! The manuals leave the order and the width of the inner sums open. Here each sum is taken in double precision, and
//! rounded once.

use super::{Element, MatrixPlace, MatrixShape};
use crate::ops::{FloatMode, Minifloat, Op, Type, evaluate, float_from_f64, float_to_f64};
use crate::target::Target;

const SIZE: usize = MatrixShape::SIZE;
/// The addend's number among the sources.
const ADDEND: usize = 2;

impl Element {
    fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::Iu8 | Self::Iu4)
    }

    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// An integer is taken to be signed. A word is too little for an f64, and a format has to have been chosen.
    pub fn value(self, bits: u32) -> f64 {
        let widened = |op| evaluate(op, Type::F32, &[Type::I32], &[bits.into()], FloatMode::IEEE).unwrap_or(0) as u64;
        match self {
            Self::F32 => float_to_f64(Type::F32, bits.into()),
            Self::F16 => float_to_f64(Type::F16, bits.into()),
            Self::Bf16 => float_to_f64(Type::F32, u64::from(bits) << 16),
            Self::Fp8 => float_to_f64(Type::F32, widened(Op::FromFp8)),
            Self::Bf8 => float_to_f64(Type::F32, widened(Op::FromBf8)),
            Self::Xf32 => float_to_f64(Type::F32, (bits & !0x1fff).into()),
            Self::Fp8Fnuz => float_to_f64(Type::F32, widened(Op::FromFp8Fnuz)),
            Self::Bf8Fnuz => float_to_f64(Type::F32, widened(Op::FromBf8Fnuz)),
            Self::Fp6 => Minifloat::FP6.value(bits),
            Self::Bf6 => Minifloat::BF6.value(bits),
            Self::Fp4 => Minifloat::FP4.value(bits),
            Self::I32 | Self::Iu8 | Self::Iu4 | Self::I8 => {
                ((bits << (32 - self.bits())) as i32 >> (32 - self.bits())).into()
            }
            Self::F64 | Self::Chosen => f64::NAN,
        }
    }

    /// The bits of a sum. An integer wraps.
    pub fn nearest(self, value: f64) -> u32 {
        let single = float_from_f64(Type::F32, value) as u32;
        match self {
            Self::F16 => float_from_f64(Type::F16, value) as u32,
            Self::Bf16 if value.is_nan() => 0x7fc0,
            Self::Bf16 => (single + 0x7fff + (single >> 16 & 1)) >> 16,
            Self::I32 => value as i64 as u32,
            _ => single,
        }
    }
}

/// One product, with its choices. In each mask bit n is for source n.
#[derive(Clone, Copy, Debug)]
pub struct MatrixProduct {
    pub shape: MatrixShape,
    pub target: Target,
    /// Which integer factors are signed. For a 16-bit sum, that it is in the high halves.
    pub controls: u8,
    pub saturates: bool,
    /// Of a factor, the low halves and the high ones. Of the addend, its sign and its magnitude.
    pub negate: u8,
    pub negate_high: u8,
}

impl MatrixProduct {
    /// Each element of the sum. `item` gives the bits from a place of a source on.
    pub fn compute(self, item: impl Fn(usize, MatrixPlace) -> u32) -> Result<Vec<(MatrixPlace, u32)>, String> {
        let Self { shape, target, .. } = self;
        let (rows, columns) = (self.factor(0, &item)?, self.factor(1, &item)?);
        let is_high = !shape.sum.is_integer() && self.controls != 0;
        let mut sums = Vec::with_capacity(SIZE * SIZE);
        for (row, left) in rows.chunks(shape.depth).enumerate() {
            for (column, right) in columns.chunks(shape.depth).enumerate() {
                let place = shape.sum(row, column, is_high, target);
                let addend = shape.sum.value(item(ADDEND, place) & shape.sum.mask());
                let addend = if self.negate_high >> ADDEND == 0 { addend } else { addend.abs() };
                let addend = if self.negate >> ADDEND == 0 { addend } else { -addend };
                let sum = left.iter().zip(right).fold(addend, |sum, (left, right)| sum + left * right);
                let sum = if self.saturates { sum.clamp(i32::MIN.into(), i32::MAX.into()) } else { sum };
                sums.push((place, shape.sum.nearest(sum)));
            }
        }
        Ok(sums)
    }

    /// The rows of the first factor or the columns of the second, one after another.
    fn factor(self, source: usize, item: impl Fn(usize, MatrixPlace) -> u32) -> Result<Vec<f64>, String> {
        let (shape, element) = (self.shape, self.shape.factors[source]);
        let is_unsigned = element.is_integer() && self.controls >> source & 1 == 0;
        let mut values = Vec::with_capacity(SIZE * shape.depth);
        for (line, step) in (0..SIZE).flat_map(|line| (0..shape.depth).map(move |step| (line, step))) {
            let place = shape.factor(line, step, self.target);
            let in_lane = |lane| item(source, MatrixPlace { lane, ..place }) & element.mask();
            let bits = in_lane(place.lane);
            let mut copies = (place.lane + SIZE..self.target.wave_size() as usize).step_by(SIZE);
            if let Some(lane) = copies.find(|&lane| shape.repeats_factors && in_lane(lane) != bits) {
                return Err(format!(
                    "source {source} differs between lanes {} and {lane}, which have to agree",
                    place.lane
                ));
            }
            let signs = if place.first_bit.is_multiple_of(32) { self.negate } else { self.negate_high };
            let value = if is_unsigned { bits.into() } else { element.value(bits) };
            values.push(if signs >> source & 1 == 0 { value } else { -value });
        }
        Ok(values)
    }

    /// The dword that holds an element of the sum, with that put in.
    pub fn insert(self, dword: u32, (place, bits): (MatrixPlace, u32)) -> u32 {
        let shift = place.first_bit % 32;
        dword & !(self.shape.sum.mask() << shift) | bits << shift
    }
}
