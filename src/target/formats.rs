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
    /// Where its run of unified numbers begins, and what the run holds.
    unified: u8,
    numbers: &'static [NumberFormat],
}

const fn layout(
    name: &'static str,
    widths: &'static [u8],
    code: u8,
    unified: u8,
    numbers: &'static [NumberFormat],
) -> DataFormat {
    DataFormat { name, widths, code, unified, numbers }
}

impl DataFormat {
    pub const ALL: &[Self; 14] = &[
        layout("8", &[8], 1, 1, NO_FLOAT),
        layout("16", &[16], 2, 7, ALL_NUMBERS),
        layout("8_8", &[8; 2], 3, 14, NO_FLOAT),
        layout("32", &[32], 4, 20, UNSCALED),
        layout("16_16", &[16; 2], 5, 23, ALL_NUMBERS),
        layout("10_11_11", &[11, 11, 10], 6, 30, ALL_NUMBERS),
        layout("11_11_10", &[10, 11, 11], 7, 37, ALL_NUMBERS),
        layout("10_10_10_2", &[2, 10, 10, 10], 8, 44, NO_FLOAT),
        layout("2_10_10_10", &[10, 10, 10, 2], 9, 50, NO_FLOAT),
        layout("8_8_8_8", &[8; 4], 10, 56, NO_FLOAT),
        layout("32_32", &[32; 2], 11, 62, UNSCALED),
        layout("16_16_16_16", &[16; 4], 12, 65, ALL_NUMBERS),
        layout("32_32_32", &[32; 3], 13, 72, UNSCALED),
        layout("32_32_32_32", &[32; 4], 14, 75, UNSCALED),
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
            let data = DataFormat::ALL.iter().rfind(|data| u32::from(data.unified) <= format)?;
            return Some(Self { data, number: *data.numbers.get((format - u32::from(data.unified)) as usize)? });
        }
        let data = DataFormat::ALL.iter().find(|data| u32::from(data.code) == format % 16)?;
        Some(Self { data, number: *ALL_NUMBERS.iter().find(|&&number| number as u32 == format / 16)? })
    }

    /// `None` where the GPU lacks the combination.
    pub fn encode(self, target: Target) -> Option<u32> {
        let place = self.data.numbers.iter().position(|&number| number == self.number)? as u32;
        Some(if target.has(Feature::UnifiedFormats) {
            u32::from(self.data.unified) + place
        } else {
            u32::from(self.data.code) + 16 * self.number as u32
        })
    }
}
