//! Typed numbers, as launch files and results spell them.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

use crate::emulator::Fallible;
use crate::ops::{Type, float_from_f64, float_to_f64};

/// Below this, a number written with a point is known to be the integer that it spells.
const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

fn integer_of(number: &Number) -> Option<i128> {
    let whole = number.as_f64().filter(|value| value.fract() == 0.0 && value.abs() < EXACT_INTEGERS);
    number.as_i128().or(whole.map(|value| value as i128))
}

/// Reads a size or an index, or a list of them. Scripts that divide write 64 as `64.0`.
pub fn whole<'de, Reader: Deserializer<'de>, T: DeserializeOwned>(reader: Reader) -> Result<T, Reader::Error> {
    let mut value = Value::deserialize(reader)?;
    let items = match &mut value {
        Value::Array(items) => items.as_mut_slice(),
        one => std::slice::from_mut(one),
    };
    for item in items {
        if let Some(integer) = item.as_number().and_then(integer_of).and_then(Number::from_i128) {
            *item = integer.into();
        }
    }
    T::deserialize(value).map_err(serde::de::Error::custom)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How far a value may lie from the expected one. The two parts add up.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub absolute: f64,
    pub ulp: f64,
}

impl Element {
    fn ty(self) -> Type {
        match self {
            Self::I8 | Self::U8 => Type::I8,
            Self::I16 | Self::U16 => Type::I16,
            Self::I32 | Self::U32 => Type::I32,
            Self::I64 | Self::U64 => Type::I64,
            Self::F16 => Type::F16,
            Self::F32 => Type::F32,
            Self::F64 => Type::F64,
        }
    }

    pub fn bytes(self) -> usize {
        self.ty().bytes() as usize
    }

    /// The bits of a number. An integer may be given with or without a sign, and `"0x..."` gives the bits of any type.
    pub fn read(self, value: &Value) -> Fallible<u64> {
        let ty = self.ty();
        let bits = match value {
            Value::String(text) if text.starts_with("0x") => {
                u64::from_str_radix(&text[2..], 16).ok().filter(|&bits| bits <= ty.mask())
            }
            Value::String(text) if ty.is_float() && matches!(text.as_str(), "nan" | "inf" | "-inf") => {
                text.parse().ok().map(|special| float_from_f64(ty, special))
            }
            Value::Number(number) if ty.is_float() => number.as_f64().map(|number| float_from_f64(ty, number)),
            Value::Number(number) => {
                let range = -(1 << (ty.bits() - 1))..=i128::from(ty.mask());
                integer_of(number).filter(|number| range.contains(number)).map(|number| number as u64 & ty.mask())
            }
            _ => None,
        };
        bits.ok_or_else(|| format!("{value} is not a value of type {self}"))
    }

    pub fn spell(self, bits: u64) -> Value {
        if !self.ty().is_float() {
            return serde_json::Number::from_i128(self.integer(bits)).into();
        }
        match float_to_f64(self.ty(), bits) {
            value if value.is_nan() => "nan".into(),
            value if value.is_infinite() => value.to_string().into(),
            value => value.into(),
        }
    }

    fn integer(self, bits: u64) -> i128 {
        let spare = 64 - self.ty().bits();
        if matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64) {
            ((bits << spare) as i64 >> spare).into()
        } else {
            (bits & self.ty().mask()).into()
        }
    }

    /// Any NaN matches an expected NaN, and the two zeros match each other.
    pub fn is_close(self, found: u64, expected: u64, tolerance: Tolerance) -> bool {
        let ty = self.ty();
        if !ty.is_float() {
            return self.integer(found).abs_diff(self.integer(expected)) as f64 <= tolerance.absolute;
        }
        let (got, want) = (float_to_f64(ty, found), float_to_f64(ty, expected));
        if !want.is_finite() {
            return got == want || got.is_nan() && want.is_nan();
        }
        // A value with an even last bit and the next one out lie in one binade, and are both finite.
        let step = (float_to_f64(ty, expected | 1) - float_to_f64(ty, expected & !1)).abs();
        (got - want).abs() <= tolerance.absolute + tolerance.ulp * step
    }
}

/// Numbers of one type, as they lie in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    pub element: Element,
    pub bytes: Vec<u8>,
}

impl Data {
    /// From a list of numbers, or from one.
    pub(super) fn read(element: Element, values: &Value) -> Fallible<Self> {
        let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
        let mut bytes = Vec::with_capacity(values.len() * element.bytes());
        for value in values {
            bytes.extend_from_slice(&element.read(value)?.to_le_bytes()[..element.bytes()]);
        }
        Ok(Self { element, bytes })
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = u64> {
        self.bytes.chunks(self.element.bytes()).map(little_endian)
    }
}

/// The number that up to eight bytes hold.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}
