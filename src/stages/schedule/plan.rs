//! Decides how many registers to spend on hiding latency.
//!
//! The first plan keeps within the step of occupancy that the function is on anyway. If that holds loads back, plans with
//! more VGPRs are tried. One of those wins if a wave gains more in speed than what is lost in waves, raised to a power.

use super::dependences::Dependences;
use super::latency::{Report, Scheduler};
use super::pressure::Meter;
use super::units::{Kind, Unit, Units};
use super::{SPARE_SGPRS, is_movable};
use crate::cfg::{BlockId, Dominators, Loops};
use crate::diagnostic::{Location, Remarks};
use crate::forms::mir::{Block, Function};
use crate::target::{Bank, Convention, PerBank};

/// How many further plans are tried, and how often a loop is taken to run.
const ATTEMPTS: usize = 3;
const TRIPS: u64 = 8;
/// That power. A kernel's other waves hide its waits and keep as many loads in flight, so it has to gain more than in
/// proportion. A shader's waves are also bound by what the pipeline can feed and drain, so the last of them are worth less.
const WORTH_IN_KERNEL: f64 = 1.5;
const WORTH_ELSEWHERE: f64 = 0.5;

pub struct Planner<'a> {
    function: &'a Function,
    units: &'a Units,
    meter: Meter,
    graph: Dependences,
    scheduler: Scheduler,
    /// In dwords of VGPRs.
    widest_load: u32,
}

pub struct Plan {
    /// The units of all blocks.
    pub order: Vec<Unit>,
    reports: Vec<(BlockId, Report)>,
    vgprs: u32,
    waves: u8,
    /// How many more waves the first plan had room for.
    given_up: u8,
}

impl<'a> Planner<'a> {
    pub fn new(function: &'a Function, units: &'a Units, meter: Meter, graph: Dependences) -> Self {
        let widest_in = |(index, block): (usize, &Block)| {
            let loads = units.of(BlockId::new(index)).iter().filter(|unit| unit.kind == Kind::VectorLoad);
            loads.flat_map(|load| block.instructions[load.first as usize].definitions()).map(|it| it.dwords()).max()
        };
        let widest_load = function.blocks.iter().enumerate().filter_map(widest_in).max().unwrap_or(1).into();
        Self { function, units, meter, graph, scheduler: Scheduler::default(), widest_load }
    }

    fn waves(&self, [sgprs, vgprs]: [u32; 2]) -> u8 {
        let used = PerBank([sgprs + SPARE_SGPRS, vgprs, 0].map(|count| count.min(256) as u16));
        self.function.target.room_for_waves(&self.function.interface, used)
    }

    /// How many of so many VGPRs may be left in gaps between the tuples that are loaded.
    fn gaps(&self, vgprs: u32) -> u32 {
        ((self.widest_load.clamp(1, 4) - 1) * vgprs).div_ceil(48)
    }

    /// `needed` has the fewest SGPRs and VGPRs that will do.
    pub fn best(&mut self, needed: [u32; 2]) -> Plan {
        let (target, interface, waves) = (self.function.target, &self.function.interface, self.waves(needed));
        let (free, limit) = (target.budget_for_waves(interface, waves), target.register_budget(interface));
        let [sgprs, mut vgprs] = [Bank::Scalar, Bank::Vector].map(|bank| u32::from(free[bank].min(limit[bank])));
        let sgprs = sgprs.saturating_sub(SPARE_SGPRS);
        let mut best = self.plan([sgprs, vgprs], waves, None);
        let mut is_held_back = best.is_held_back();
        if !is_held_back {
            return best;
        }
        let graph = self.function.graph();
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        let worth = if interface.convention == Convention::Kernel { WORTH_IN_KERNEL } else { WORTH_ELSEWHERE };
        let cost = |plan: &Plan| {
            let weighed = |(block, report): &(BlockId, Report)| {
                f64::from(report.cycles) * (TRIPS as f64).powi(loops.depth(*block).min(4) as i32)
            };
            plan.reports.iter().map(weighed).sum::<f64>() / f64::from(plan.waves).powf(worth)
        };
        for _ in 0..ATTEMPTS {
            let step = target.budget_for_waves(interface, self.waves([0, vgprs * 3 / 2]));
            let more = step[Bank::Vector].min(limit[Bank::Vector]).into();
            if !is_held_back || std::mem::replace(&mut vgprs, more) >= more {
                break;
            }
            let mut plan = self.plan([sgprs, vgprs], waves, Some(&best));
            let mut measure = |&(block, _): &(BlockId, Report)| {
                self.meter.measure(self.function, block, &mut plan.order[self.units.span(block)]).peak[1]
            };
            let peak = plan.reports.iter().map(&mut measure).fold(needed[1], u32::max);
            plan.waves = self.waves([needed[0], peak + self.gaps(peak)]).min(waves);
            (plan.given_up, is_held_back) = (waves - plan.waves, plan.is_held_back());
            if cost(&plan) < cost(&best) {
                best = plan;
            }
        }
        best
    }

    /// A block in which an `earlier` plan has held nothing back stays as it is there.
    fn plan(&mut self, budget: [u32; 2], waves: u8, earlier: Option<&Plan>) -> Plan {
        let (function, mut order, mut reports) = (self.function, Vec::with_capacity(self.units.count()), Vec::new());
        let room = [budget[0], budget[1].saturating_sub(self.gaps(budget[1]))];
        for block in (0..function.blocks.len()).map(BlockId::new) {
            let units = self.units.of(block);
            if !is_movable(units) {
                order.extend_from_slice(units);
            } else if let Some(earlier) = earlier.filter(|plan| plan.reports[reports.len()].1.held_back.is_none()) {
                order.extend_from_slice(&earlier.order[self.units.span(block)]);
                reports.push(earlier.reports[reports.len()]);
            } else {
                self.graph.find(function, block, units, &self.meter);
                let code = &function.blocks[block.index()].instructions;
                reports.push((block, self.scheduler.run(function, code, &mut self.graph, units, room, &mut order)));
            }
        }
        Plan { order, reports, vgprs: budget[1], waves, given_up: 0 }
    }
}

impl Plan {
    fn is_held_back(&self) -> bool {
        self.reports.iter().any(|(_, report)| report.held_back.is_some())
    }

    pub fn explain(&self, function: &Function, remarks: &mut Remarks) {
        if self.given_up > 0 {
            remarks.taken("schedule", Location::NONE, || {
                format!(
                    "more loads are in flight, with registers that leave room for {} waves in place of {}",
                    self.waves,
                    self.waves + self.given_up
                )
            });
        }
        for &(block, report) in &self.reports {
            let code = &function.blocks[block.index()].instructions;
            if report.moved > 0 {
                let message = || {
                    format!("moved {} up, to run while others wait", tablegen_lite::count(report.moved, "instruction"))
                };
                remarks.taken("schedule", code[0].location, message);
            }
            if let Some(load) = report.held_back {
                let message = || format!("a load goes no higher, since that would take more than {} VGPRs", self.vgprs);
                remarks.missed("schedule", code[load as usize].location, Location::NONE, message);
            }
        }
    }
}
