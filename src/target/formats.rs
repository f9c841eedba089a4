//! The formats of typed buffer accesses, and the numbers by which each generation knows them.

use super::features::Feature;
use super::selection::Target;

/// How a component's bits become a value, by the numbers of gfx6 to gfx9.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFormat {
    Unorm = 0,
    Snorm = 1,
    Uscaled = 2,
    Sscaled = 3,
    Uint = 4,
    Sint = 5,
    Float = 7,
}

use NumberFormat::*;

const ALL_NUMBERS: &[NumberFormat] = &[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float];
const NO_FLOAT: &[NumberFormat] = &[Unorm, Snorm, Uscaled, Sscaled, Uint, Sint];
const UNSCALED: &[NumberFormat] = &[Uint, Sint, Float];

impl NumberFormat {
    /// As in `BUF_NUM_FORMAT_UINT`.
    pub fn name(self) -> &'static str {
        ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "", "FLOAT"][self as usize]
    }
}

/// The layout of an element.
#[derive(Debug, PartialEq, Eq)]
pub struct DataFormat {
    /// As in `BUF_DATA_FORMAT_32_32`.
    pub name: &'static str,
    /// The width of each component, x first.
    pub widths: &'static [u8],
    /// Its number on gfx6 to gfx9.
    code: u8,
    numbers: &'static [NumberFormat],
}

const fn layout(name: &'static str, widths: &'static [u8], code: u8, numbers: &'static [NumberFormat]) -> DataFormat {
    DataFormat { name, widths, code, numbers }
}

impl DataFormat {
    /// The number formats that it has on the target, in the order of their numbers.
    fn numbers_on(&self, target: Target) -> &'static [NumberFormat] {
        match self.widths {
            _ if !target.has(Feature::CompactFormats) => self.numbers,
            [11, 11, 10] | [10, 11, 11] => &[Float],
            [2, 10, 10, 10] => &[Unorm, Snorm, Uint, Sint],
            _ => self.numbers,
        }
    }

    /// Where its run of unified numbers begins. The runs follow each other from 1 on.
    fn first_unified(&self, target: Target) -> u32 {
        let before = Self::ALL.iter().take_while(|other| other.code != self.code);
        1 + before.map(|other| other.numbers_on(target).len() as u32).sum::<u32>()
    }

    pub const ALL: &[Self; 14] = &[
        layout("8", &[8], 1, NO_FLOAT),
        layout("16", &[16], 2, ALL_NUMBERS),
        layout("8_8", &[8; 2], 3, NO_FLOAT),
        layout("32", &[32], 4, UNSCALED),
        layout("16_16", &[16; 2], 5, ALL_NUMBERS),
        layout("10_11_11", &[11, 11, 10], 6, ALL_NUMBERS),
        layout("11_11_10", &[10, 11, 11], 7, ALL_NUMBERS),
        layout("10_10_10_2", &[2, 10, 10, 10], 8, NO_FLOAT),
        layout("2_10_10_10", &[10, 10, 10, 2], 9, NO_FLOAT),
        layout("8_8_8_8", &[8; 4], 10, NO_FLOAT),
        layout("32_32", &[32; 2], 11, UNSCALED),
        layout("16_16_16_16", &[16; 4], 12, ALL_NUMBERS),
        layout("32_32_32", &[32; 3], 13, UNSCALED),
        layout("32_32_32_32", &[32; 4], 14, UNSCALED),
    ];

    /// The layout of so many components of one width.
    pub fn uniform(width: u8, components: usize) -> Option<&'static Self> {
        Self::ALL.iter().find(|data| data.widths.len() == components && data.component_width() == Some(width))
    }

    /// The width that all components have, if they have one.
    pub fn component_width(&self) -> Option<u8> {
        self.widths.iter().all(|&width| width == self.widths[0]).then_some(self.widths[0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedFormat {
    pub data: &'static DataFormat,
    pub number: NumberFormat,
}

impl TypedFormat {
    /// From an instruction's format operand. `None` for the invalid and reserved numbers.
    pub fn decode(format: u32, target: Target) -> Option<Self> {
        if target.has(Feature::UnifiedFormats) {
            let data = DataFormat::ALL.iter().rfind(|data| data.first_unified(target) <= format)?;
            return Some(Self {
                data,
                number: *data.numbers_on(target).get((format - data.first_unified(target)) as usize)?,
            });
        }
        let data = DataFormat::ALL.iter().find(|data| u32::from(data.code) == format % 16)?;
        Some(Self { data, number: *ALL_NUMBERS.iter().find(|&&number| number as u32 == format / 16)? })
    }

    /// `None` where the GPU lacks the combination.
    pub fn encode(self, target: Target) -> Option<u32> {
        let place = self.data.numbers_on(target).iter().position(|&number| number == self.number)? as u32;
        Some(if target.has(Feature::UnifiedFormats) {
            self.data.first_unified(target) + place
        } else {
            u32::from(self.data.code) + 16 * self.number as u32
        })
    }
}
