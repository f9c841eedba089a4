//! The values that a GPU gives a meaning to, in the immediate fields where not all have one.

use super::{Feature, Field, Target};

impl Target {
    /// Whether an instruction with this value in the field exists.
    pub fn has_value(self, field: Field, value: u64) -> bool {
        let is_gfx10 = self.has(Feature::Gfx10Plus);
        match (field, value) {
            // Permutations of a quad; shifts, rotations and mirrors of a row.
            (Field::DppControl, 0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141) => true,
            // Shifts and rotations of the wave, and broadcasts.
            (Field::DppControl, 0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143) => !is_gfx10,
            // `row_share` and `row_xmask`.
            (Field::DppControl, 0x150..=0x16f) => is_gfx10,
            (Field::ExportTarget, 0..=9 | 12..=15 | 32..=63) => true,
            // `pos4` and `prim`.
            (Field::ExportTarget, 16 | 20) => is_gfx10,
            (Field::Attribute, _) => value <= 32,
            (Field::DppControl | Field::ExportTarget, _) => false,
            _ => true,
        }
    }
}
