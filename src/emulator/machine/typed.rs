//! The conversions of typed and format accesses, between an element in memory and components in registers.

use crate::ops::{Type, float_from_f64, float_to_f64};
use crate::target::{Half, NumberFormat, TypedFormat};

/// The format in memory, and that of the registers.
#[derive(Clone, Copy)]
pub struct Conversion {
    pub format: TypedFormat,
    pub components: usize,
    pub half: Half,
    /// What each loaded component is: 0 for zero, 1 for one, and 4 to 7 for a component in memory.
    pub selectors: [usize; 4],
}

impl Conversion {
    pub fn element_bytes(self) -> usize {
        self.format.data.widths.iter().map(|&width| usize::from(width)).sum::<usize>() / 8
    }

    fn float(self) -> Type {
        if self.half == Half::No { Type::F32 } else { Type::F16 }
    }

    /// The distance between components in registers, in bits.
    fn spacing(self) -> usize {
        if self.half == Half::Packed { 16 } else { 32 }
    }

    /// The first bit and the width of each component in memory.
    fn fields(self) -> impl Iterator<Item = (u32, u32)> {
        self.format.data.widths.iter().scan(0, |next, &width| {
            *next += u32::from(width);
            Some((*next - u32::from(width), width.into()))
        })
    }

    /// A component that the format lacks is zero, or one if it is the fourth. An element out of range has only zeros.
    pub fn load(self, element: Option<u128>) -> u128 {
        let is_integer = matches!(self.format.number, NumberFormat::Uint | NumberFormat::Sint);
        let one = if is_integer { 1 } else { float_from_f64(self.float(), 1.0) };
        let mut choices = [0, one, 0, 0, 0, 0, 0, if element.is_some() { one } else { 0 }];
        for (choice, (first, width)) in choices[4..].iter_mut().zip(self.fields()) {
            *choice = element.map_or(0, |element| self.decode((element >> first) as u64 & ones(width), width));
        }
        let components =
            self.selectors[..self.components].iter().map(|&selector| choices[selector] & self.float().mask());
        components.rfold(0, |registers, bits| registers << self.spacing() | u128::from(bits))
    }

    /// The components that the instruction lacks are stored as zero.
    pub fn store(self, registers: u128) -> u128 {
        let fields = self.fields().take(self.components).enumerate();
        fields.fold(0, |element, (index, (first, width))| {
            let bits = (registers >> (index * self.spacing())) as u64 & self.float().mask();
            element | u128::from(self.encode(bits, width) & ones(width)) << first
        })
    }

    fn decode(self, bits: u64, width: u32) -> u64 {
        let signed = sign_extend(bits, width);
        let value = match self.format.number {
            NumberFormat::Uint => return bits,
            NumberFormat::Sint => return signed as u64,
            NumberFormat::Float if width == self.float().bits() => return bits,
            NumberFormat::Float if width == 32 => float_to_f64(Type::F32, bits),
            // The small floats are f16 without a sign and without the last bits.
            NumberFormat::Float => float_to_f64(Type::F16, bits << 15_u32.saturating_sub(width)),
            NumberFormat::Unorm => bits as f64 / ones(width) as f64,
            NumberFormat::Snorm => (signed as f64 / ones(width - 1) as f64).max(-1.0),
            NumberFormat::Uscaled => bits as f64,
            NumberFormat::Sscaled => signed as f64,
        };
        float_from_f64(self.float(), value)
    }

    fn encode(self, bits: u64, width: u32) -> u64 {
        let value = float_to_f64(self.float(), bits);
        let greatest = ones(width - 1) as i64;
        match self.format.number {
            NumberFormat::Uint => bits.min(ones(width)),
            NumberFormat::Sint => sign_extend(bits, self.float().bits()).clamp(!greatest, greatest) as u64,
            NumberFormat::Float if width == self.float().bits() => bits,
            NumberFormat::Float if width >= 16 => float_from_f64(Type::float(width), value),
            NumberFormat::Float if value < 0.0 => 0,
            NumberFormat::Float => float_from_f64(Type::F16, value.abs()) >> (15 - width),
            NumberFormat::Unorm => (value.clamp(0.0, 1.0) * ones(width) as f64).round_ties_even() as u64,
            NumberFormat::Snorm => (value.clamp(-1.0, 1.0) * greatest as f64).round_ties_even() as i64 as u64,
            NumberFormat::Uscaled => (value as u64).min(ones(width)),
            NumberFormat::Sscaled => (value as i64).clamp(!greatest, greatest) as u64,
        }
    }
}

fn ones(width: u32) -> u64 {
    (1 << width) - 1
}

pub fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}
