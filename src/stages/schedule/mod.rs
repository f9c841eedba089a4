//! Orders the instructions of each block: first for few registers, then for early loads.
//!
//! The blocks that need the most VGPRs are reordered so that values are computed late and used up early. That settles
//! how many registers the function needs. Loads then move up, into groups, as far as the registers allow that cost no
//! wave. Last, independent work fills the wait states after matrix products, and the time until other results are there.

mod fill;
mod hoist;
mod interleave;
mod pressure;
mod reorder;
mod units;

use std::cmp::Reverse;

use self::pressure::{Meter, Pressure};
use self::units::{Kind, Units};
use crate::cfg::BlockId;
use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::{Function, Instruction};
use crate::target::{Bank, Feature, Opcode, PerBank};

/// VGPRs are counted in fours.
const GRANULE: u32 = 4;
/// Early loads may add one VGPR for every so many that the function needs anyway.
const HEADROOM_SHARE: u32 = 8;
/// How many spilled SGPRs are as bad as one more VGPR.
const SPILLS_PER_VGPR: u32 = 4;
/// Room for the gaps that alignment leaves between SGPRs, and for what the allocator sets aside.
const SPARE_SGPRS: u32 = 12;

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    if function.registers.is_empty() {
        return Ok(());
    }
    let mut units = Units::new(function);
    let (target, interface) = (function.target, &function.interface);
    let blocks = || (0..function.blocks.len()).map(BlockId::new);
    let [sgprs, needed] = lower_pressure(function, &mut units, remarks);
    let waves =
        target.occupancy(interface, PerBank([sgprs + SPARE_SGPRS, needed, 0].map(|count| count.min(256) as u16)));
    let (free, limit) = (target.budget_for_waves(interface, waves), target.register_budget(interface));
    let headroom = if needed > GRANULE { (needed / HEADROOM_SHARE).next_multiple_of(GRANULE) } else { 0 };
    let budget = [
        u32::from(free[Bank::Scalar].min(limit[Bank::Scalar])).saturating_sub(SPARE_SGPRS),
        u32::from(free[Bank::Vector].min(limit[Bank::Vector])).min(needed + headroom),
    ];
    let mut hoister = hoist::Hoister::new(function, budget);
    blocks().for_each(|block| hoister.hoist(block, units.of_mut(block), remarks));
    if target.has(Feature::Accumulators) {
        blocks().for_each(|block| fill::fill(function, block, units.of_mut(block), budget[1], remarks));
    }
    if target.has_instruction(Opcode::S_DELAY_ALU) {
        let room = u32::from(free[Bank::Vector].min(limit[Bank::Vector]));
        let vgprs = room.min(budget[1] + headroom.max(GRANULE));
        let mut interleaver = interleave::Interleaver::new(function, [budget[0], vgprs]);
        blocks().for_each(|block| interleaver.interleave(block, units.of_mut(block), remarks));
    }

    let mut sources = Vec::new();
    for (index, block) in function.blocks.iter_mut().enumerate() {
        let order = units.of(BlockId::new(index));
        if !order.is_sorted_by_key(|unit| unit.first) {
            sources.clear();
            sources.reserve(block.instructions.len());
            order.iter().for_each(|unit| unit.range().for_each(|index| sources.push(index)));
            permute(&mut block.instructions, &mut sources);
        }
    }
    Ok(())
}

/// Gives the SGPRs and VGPRs that the function then needs.
fn lower_pressure(function: &Function, units: &mut Units, remarks: &mut Remarks) -> [u32; 2] {
    let (mut meter, mut reorderer) = (Meter::new(function), reorder::Reorderer::default());
    let room =
        u32::from(function.target.register_budget(&function.interface)[Bank::Scalar]).saturating_sub(SPARE_SGPRS);
    let (mut needed, mut candidates) = ([0, GRANULE], Vec::new());
    // A block that keeps its order and needs no more VGPRs than another such block decides nothing.
    let mut fixed_vgprs = GRANULE;
    for block in (0..function.blocks.len()).map(BlockId::new) {
        let Pressure { peak, floor } = meter.measure(function, block, units.of_mut(block));
        let is_movable = || units.of(block).iter().filter(|unit| unit.kind != Kind::Barrier).nth(1).is_some();
        let may_gain = peak[1] > floor[1] && peak[1] > fixed_vgprs || peak[0] > floor[0].max(room);
        if may_gain && is_movable() {
            candidates.push((block, peak, floor));
        } else if peak[1] > fixed_vgprs {
            fixed_vgprs = peak[1];
            candidates.push((block, peak, peak));
        } else {
            needed[0] = needed[0].max(peak[0]);
        }
    }
    candidates.sort_unstable_by_key(|&(block, peak, _)| (Reverse(peak[Bank::Vector as usize]), block));
    for (block, mut peak, floor) in candidates {
        let cost =
            |[sgprs, vgprs]: [u32; 2]| SPILLS_PER_VGPR * vgprs.saturating_sub(needed[1]) + sgprs.saturating_sub(room);
        if cost(peak) > cost(floor) {
            let mut order = reorderer.reorder(function, block, units.of(block), &meter);
            let after = meter.measure(function, block, &mut order).peak;
            if cost(after) < cost(peak) {
                let location = function.blocks[block.index()].instructions[0].location;
                remarks.taken("schedule", location, || {
                    format!(
                        "reordered a block: from {} to {} VGPRs, and from {} to {} SGPRs",
                        peak[1], after[1], peak[0], after[0]
                    )
                });
                units.of_mut(block).copy_from_slice(&order);
                peak = after;
            }
        }
        needed = [needed[0].max(peak[0]), needed[1].max(peak[1].next_multiple_of(GRANULE))];
    }
    needed
}

/// Puts at each place the instruction whose index `sources` has there.
fn permute(instructions: &mut [Instruction], sources: &mut [usize]) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            instructions.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}
