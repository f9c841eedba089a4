//! Orders the instructions of each block: first for few registers, then for few waits.
//!
//! The blocks that need the most VGPRs are reordered so that values are computed late and used up early. That settles
//! how many waves fit on a SIMD. All the registers up to that step of occupancy are then spent on hiding latency.

mod dependences;
mod exports;
mod latency;
mod plan;
mod pressure;
mod reorder;
mod units;

use std::cmp::Reverse;

use self::dependences::Dependences;
use self::plan::Planner;
use self::pressure::{Meter, Pressure};
use self::reorder::Visit;
use self::units::{Kind, Unit, Units};
use crate::cfg::BlockId;
use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::{Function, Instruction};
use crate::target::{Bank, Convention};

/// VGPRs are counted in fours.
const GRANULE: u32 = 4;
/// How many spilled SGPRs are as bad as one more VGPR.
const SPILLS_PER_VGPR: u32 = 4;
/// Room for the gaps that alignment leaves between SGPRs, and for what the allocator sets aside.
const SPARE_SGPRS: u32 = 12;

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    if function.registers.is_empty() {
        return Ok(());
    }
    if function.interface.convention != Convention::Kernel {
        function.blocks.iter_mut().for_each(|block| exports::gather(block, units::is_free));
    }
    let (mut units, mut meter, mut graph) = (Units::new(function), Meter::new(function), Dependences::default());
    let needed = lower_pressure(function, &mut units, &mut meter, &mut graph, remarks);
    let plan = Planner::new(function, &units, meter, graph).best(needed);
    plan.explain(function, remarks);
    let mut sources = Vec::new();
    for (index, block) in function.blocks.iter_mut().enumerate() {
        let order = &plan.order[units.span(BlockId::new(index))];
        if !order.is_sorted_by_key(|unit| unit.first) {
            sources.clear();
            order.iter().for_each(|unit| sources.extend(unit.range()));
            permute(&mut block.instructions, &mut sources);
        }
    }
    Ok(())
}

fn is_movable(units: &[Unit]) -> bool {
    units.iter().filter(|unit| unit.kind != Kind::Barrier).nth(1).is_some()
}

/// Gives the SGPRs and VGPRs that the function then needs.
fn lower_pressure(
    function: &Function,
    units: &mut Units,
    meter: &mut Meter,
    graph: &mut Dependences,
    remarks: &mut Remarks,
) -> [u32; 2] {
    let room =
        u32::from(function.target.register_budget(&function.interface)[Bank::Scalar]).saturating_sub(SPARE_SGPRS);
    let (mut needed, mut candidates) = ([0, GRANULE], Vec::new());
    // A block that keeps its order and needs no more VGPRs than another such block decides nothing.
    let mut fixed_vgprs = GRANULE;
    for block in (0..function.blocks.len()).map(BlockId::new) {
        let Pressure { peak, floor } = meter.measure(function, block, units.of_mut(block));

        let may_gain = peak[1] > floor[1] && peak[1] > fixed_vgprs || peak[0] > floor[0].max(room);
        if may_gain && is_movable(units.of(block)) {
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
        let (before, mut best) = (peak, None);
        for visit in [Visit::AsGiven, Visit::ByLevel] {
            let is_crowded = 4 * peak[1] > 3 * u32::from(function.target.free_vgprs());
            if cost(peak) > cost(floor) && (visit == Visit::AsGiven || is_crowded) {
                graph.find(function, block, units.of(block), meter);
                let mut order = reorder::reorder(graph, units.of(block), visit);
                let after = meter.measure(function, block, &mut order).peak;
                // The source order is worth a VGPR where there is room.
                if cost(after) + SPILLS_PER_VGPR * u32::from(!is_crowded) < cost(peak) {
                    (peak, best) = (after, Some(order));
                }
            }
        }
        if let Some(order) = best {
            remarks.taken("schedule", function.blocks[block.index()].instructions[0].location, || {
                format!(
                    "reordered a block: from {} to {} VGPRs, and from {} to {} SGPRs",
                    before[1], peak[1], before[0], peak[0]
                )
            });
            units.of_mut(block).copy_from_slice(&order);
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
