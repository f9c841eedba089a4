//! The controls of DPP, which say from which lane each lane reads: their codes, names and meanings.

use std::ops::RangeInclusive;

use super::{Feature, Target};

/// Which lane a DPP instruction reads. A row is 16 lanes.
#[derive(Clone, Copy, Debug)]
pub enum LaneSource {
    /// Within each group of 4 or 8 lanes. Each lane has 2 or 3 bits of `choices`, the first the lowest.
    Permute { choices: u32, group: u8 },
    /// From the lane so far above, within a group of lanes, wrapping round or not.
    Shift { distance: i8, group: u8, wraps: bool },
    /// The last lane of the row before, or of the half before.
    Broadcast { group: u8 },
    /// This lane of the row.
    Share(u8),
    /// The lane whose number differs in these bits.
    Flip(u8),
}

/// The controls that assembly writes with one name.
pub struct DppControls {
    pub name: &'static str,
    /// The code for the first of the arguments. The others follow it.
    first: u32,
    /// What may stand after the name and a colon. `0..=0` if nothing does.
    arguments: RangeInclusive<u8>,
    only_on: &'static [Feature],
    source: fn(u8) -> LaneSource,
}

const fn controls(
    name: &'static str,
    first: u32,
    arguments: RangeInclusive<u8>,
    only_on: &'static [Feature],
    source: fn(u8) -> LaneSource,
) -> DppControls {
    DppControls { name, first, arguments, only_on, source }
}

const fn shift(distance: i8, group: u8, wraps: bool) -> LaneSource {
    LaneSource::Shift { distance, group, wraps }
}

const EVERYWHERE: &[Feature] = &[Feature::DppEncoding];
const ACROSS_ROWS: &[Feature] = &[Feature::DppAcrossRows];
const WITHIN_ROWS: &[Feature] = &[Feature::DppRowSharing];

impl DppControls {
    /// Its argument is written as a list of four lanes.
    pub const QUAD: &str = "quad_perm";

    pub const ALL: &[Self] = &[
        controls(Self::QUAD, 0, 0..=255, EVERYWHERE, |lanes| LaneSource::Permute { choices: lanes.into(), group: 4 }),
        controls("row_shl", 0x101, 1..=15, EVERYWHERE, |count| shift(count as i8, 16, false)),
        controls("row_shr", 0x111, 1..=15, EVERYWHERE, |count| shift(-(count as i8), 16, false)),
        controls("row_ror", 0x121, 1..=15, EVERYWHERE, |count| shift(-(count as i8), 16, true)),
        controls("wave_shl", 0x130, 1..=1, ACROSS_ROWS, |_| shift(1, 64, false)),
        controls("wave_rol", 0x134, 1..=1, ACROSS_ROWS, |_| shift(1, 64, true)),
        controls("wave_shr", 0x138, 1..=1, ACROSS_ROWS, |_| shift(-1, 64, false)),
        controls("wave_ror", 0x13c, 1..=1, ACROSS_ROWS, |_| shift(-1, 64, true)),
        controls("row_mirror", 0x140, 0..=0, EVERYWHERE, |_| LaneSource::Flip(15)),
        controls("row_half_mirror", 0x141, 0..=0, EVERYWHERE, |_| LaneSource::Flip(7)),
        controls("row_bcast", 0x142, 15..=15, ACROSS_ROWS, |_| LaneSource::Broadcast { group: 16 }),
        controls("row_bcast", 0x143, 31..=31, ACROSS_ROWS, |_| LaneSource::Broadcast { group: 32 }),
        controls("row_share", 0x150, 0..=15, WITHIN_ROWS, LaneSource::Share),
        controls("row_newbcast", 0x150, 0..=15, &[Feature::Cdna2Plus], LaneSource::Share),
        controls("row_xmask", 0x160, 0..=15, WITHIN_ROWS, LaneSource::Flip),
    ];

    /// The row that has this code on any GPU, and the code's argument.
    pub fn of(code: u32) -> Option<(&'static Self, u8)> {
        Self::with_code(code).next()
    }

    /// The same on one GPU.
    pub fn on(code: u32, target: Target) -> Option<(&'static Self, u8)> {
        Self::with_code(code).find(|(row, _)| row.exists_on(target))
    }

    fn with_code(code: u32) -> impl Iterator<Item = (&'static Self, u8)> {
        Self::ALL.iter().filter_map(move |row| {
            let argument = u8::try_from(code.checked_sub(row.first)? + u32::from(*row.arguments.start())).ok()?;
            row.arguments.contains(&argument).then_some((row, argument))
        })
    }

    pub fn code(&self, argument: u8) -> Option<u32> {
        self.arguments.contains(&argument).then(|| self.first + u32::from(argument - self.arguments.start()))
    }

    pub fn takes_argument(&self) -> bool {
        self.arguments != (0..=0)
    }

    pub fn exists_on(&self, target: Target) -> bool {
        self.only_on.iter().any(|&feature| target.has(feature))
    }

    pub fn source(&self, argument: u8) -> LaneSource {
        (self.source)(argument)
    }
}
