//! The intrinsics that work across the lanes of a wave. Their meanings share no code with the emulator's.

use smallvec::{SmallVec, smallvec};

use super::Undefined;
use super::values::{Lanes, scalar};

/// What the results of these intrinsics depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WaveShape {
    pub size: usize,
    /// A permute stays within each so many lanes.
    pub permute_reach: usize,
}

#[derive(Clone, Copy)]
pub enum Crossing {
    Ballot,
    ReadFirstLane,
    ReadLane,
    WriteLane,
    Dpp,
    Swizzle,
    Permute,
    BackwardPermute,
}

/// The operands in each active lane, lowest first.
pub type Active = [(usize, SmallVec<[Lanes; 3]>)];

const ROW: usize = 16;

impl Crossing {
    pub fn from_stem(stem: &str) -> Option<Self> {
        Some(match stem.strip_prefix("llvm.amdgcn.")? {
            "ballot" => Self::Ballot,
            "readfirstlane" => Self::ReadFirstLane,
            "readlane" => Self::ReadLane,
            "writelane" => Self::WriteLane,
            "update.dpp" => Self::Dpp,
            "ds.swizzle" => Self::Swizzle,
            "ds.permute" => Self::Permute,
            "ds.bpermute" => Self::BackwardPermute,
            _ => return None,
        })
    }

    /// The result in one of the active lanes.
    pub fn result(self, shape: WaveShape, active: &Active, lane: usize) -> Result<Lanes, Undefined> {
        let operand = |lane: usize, position: usize| {
            let index = active.binary_search_by_key(&lane, |entry| entry.0).ok()?;
            Some(active[index].1[position].clone())
        };
        let own = |position: usize| operand(lane, position).expect("the lane is active");
        let uniform = |position: usize| match active.iter().all(|entry| entry.1[position] == active[0].1[position]) {
            true => Ok(own(position)),
            false => Err("a scalar operand differs between lanes"),
        };
        let chosen_lane = || Ok::<_, Undefined>(scalar(&uniform(1)?)? as usize);
        let addressed = |from: usize, address: &Lanes| {
            scalar(address).map(|bytes| from - from % shape.permute_reach + bytes as usize / 4 % shape.permute_reach)
        };
        let zero = || smallvec![Some(0)];
        Ok(match self {
            Self::Ballot => {
                let votes = active.iter().map(|(voter, operands)| operands[0][0].map(|vote| vote << voter));
                smallvec![votes.sum()]
            }
            Self::ReadFirstLane => active[0].1[0].clone(),
            Self::ReadLane => operand(chosen_lane()?, 0).ok_or("a lane that is off is read")?,
            Self::WriteLane if chosen_lane()? >= shape.size => return Err("a lane beyond the wave is written"),
            Self::WriteLane if chosen_lane()? == lane => uniform(0)?,
            Self::WriteLane => own(2),
            Self::Dpp => {
                let [control, rows, banks, reads_zero] = [2, 3, 4, 5].map(|position| scalar(&own(position)));
                let is_written = rows? >> (lane / ROW) & 1 != 0 && banks? >> (lane % ROW / 4) & 1 != 0;
                match dpp_source(control? as usize, lane)?.and_then(|source| operand(source, 1)) {
                    Some(value) if is_written => value,
                    None if is_written && reads_zero? != 0 => zero(),
                    _ => own(0),
                }
            }
            Self::Swizzle => operand(swizzle_source(scalar(&own(1))? as usize, lane), 0).unwrap_or_else(zero),
            Self::BackwardPermute => operand(addressed(lane, &own(0))?, 1).unwrap_or_else(zero),
            Self::Permute => {
                let mut received = zero();
                for (sender, operands) in active {
                    if addressed(*sender, &operands[0])? == lane {
                        received = operands[1].clone();
                    }
                }
                received
            }
        })
    }
}

fn within_quad(choices: usize, lane: usize) -> usize {
    lane - lane % 4 + (choices >> (2 * (lane % 4))) % 4
}

/// `None` beyond the end of the row.
fn dpp_source(control: usize, lane: usize) -> Result<Option<usize>, Undefined> {
    let (place, distance) = (lane % ROW, control % ROW);
    let source = match control {
        0..=0xff => Some(within_quad(control, place)),
        0x101..=0x10f => Some(place + distance).filter(|&source| source < ROW),
        0x111..=0x11f => place.checked_sub(distance),
        0x121..=0x12f => Some((place + ROW - distance) % ROW),
        0x140 => Some(ROW - 1 - place),
        0x141 => Some(place - place % 8 + 7 - place % 8),
        _ => return Err("the interpreter lacks a DPP control"),
    };
    Ok(source.map(|source| lane - place + source))
}

/// The top bit asks for a permutation of each quad. Otherwise three masks of five bits act on the lane's number.
fn swizzle_source(pattern: usize, lane: usize) -> usize {
    if pattern >= 0x8000 {
        return within_quad(pattern, lane);
    }
    let [and, or, xor] = [0, 5, 10].map(|shift| (pattern >> shift) % 32);
    lane - lane % 32 + ((lane & and | or) ^ xor)
}
