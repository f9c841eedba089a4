//! Says why a function spills: who set its budget, where most registers are needed, and which values are live there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::limits::Limits;
use super::program::{DwordValue, PerValue, Position, Program};
use crate::cfg::BlockId;
use crate::diagnostic::{Location, Remarks};
use crate::forms::mir::liveness::Liveness;
use crate::forms::mir::{Function, Operand};
use crate::target::{Bank, Interface, LARGEST_WORKGROUP};

/// The function is still in SSA form.
pub fn pressure(
    function: &Function,
    program: &Program,
    liveness: &Liveness,
    limits: &Limits,
    bank: Bank,
    remarks: &mut Remarks,
) {
    let highest = program.graph.blocks().min_by_key(|block| Reverse(program.blocks[block.index()].pressure[bank]));
    let block = highest.unwrap_or(BlockId::ENTRY);
    let (mut most, mut peak) = (0, program.blocks[block.index()].leave);
    live_after(program, liveness, block, bank, |position, count| {
        (most, peak) = if count >= most { (count, position) } else { (most, peak) };
        false
    });
    let (homes, mut live) = (homes(function, program), BTreeMap::<Location, u32>::new());
    for value in live_after(program, liveness, block, bank, |position, _| position == peak) {
        *live.entry(homes[value]).or_default() += 1;
    }
    let mut live: Vec<_> = live.into_iter().collect();
    live.sort_by_key(|&(_, dwords)| Reverse(dwords));
    let at_peak = function.blocks[block.index()].instructions.get(program.steps[peak as usize].origin as usize);
    let (name, budget, for_values) = (bank.prefix().to_uppercase(), limits.budget[bank], limits.allowed.count(bank));
    let why = match most as u32 > for_values {
        true => String::new(),
        false if program.calls.is_empty() => ", though operands that have to be side by side need more".into(),
        false => format!(", of which only {} outlast a call", (limits.allowed & limits.survivors).count(bank)),
    };
    let setter = budget_setter(function, bank, budget);
    let message = format!(
        "{most} {name}s are live here, the most at any point; {setter} sets a budget of {budget}, and values get {for_values}{why}"
    );
    remarks.crowded(at_peak.map_or(Location::NONE, |instruction| instruction.location), message, live);
}

/// What has made this the function's budget of a bank.
fn budget_setter(function: &Function, bank: Bank, budget: u16) -> String {
    let interface = &function.interface;
    let budget_of = |interface: &Interface| function.target.register_budget(interface)[bank];
    let (own, unlimited) =
        (budget_of(interface), Interface { sgpr_limit: None, vgpr_limit: None, ..interface.clone() });
    if budget != own {
        "the file that VGPRs and AGPRs share".into()
    } else if budget_of(&unlimited) > own {
        format!("\"amdgpu-num-{}\"", if bank == Bank::Scalar { "sgpr" } else { "vgpr" })
    } else if budget_of(&Interface { least_waves: None, ..unlimited.clone() }) > own {
        "\"amdgpu-waves-per-eu\"".into()
    } else if budget_of(&Interface { least_waves: None, workgroup_limit: 1, ..unlimited }) > own {
        let stated_by = match (interface.required_workgroup, interface.workgroup_limit) {
            (Some(_), _) => "`!reqd_work_group_size`",
            (None, LARGEST_WORKGROUP) => "the default, which \"amdgpu-flat-work-group-size\" can lower",
            (None, _) => "\"amdgpu-flat-work-group-size\"",
        };
        format!("a workgroup of up to {} work-items ({stated_by})", interface.workgroup_limit)
    } else {
        "the GPU".into()
    }
}

/// Goes backward through a block, until `stops` says so of a position and of the count of values that are live after it.
fn live_after(
    program: &Program,
    liveness: &Liveness,
    block: BlockId,
    bank: Bank,
    mut stops: impl FnMut(Position, usize) -> bool,
) -> BTreeSet<DwordValue> {
    let counts = |value: &DwordValue| value.is_defined() && program.values[*value].bank == bank;
    let leaving = liveness.ranges.iter().filter(|range| liveness.is_live_out(block, range.value));
    let mut live: BTreeSet<_> = leaving.map(|range| DwordValue(range.value)).filter(counts).collect();
    program.each_passed(block, |value| live.extend(Some(value).filter(counts)));
    let info = &program.blocks[block.index()];
    for position in (info.enter..info.leave).rev() {
        if stops(position, live.len()) {
            break;
        }
        let step = &program.steps[position as usize];
        let members =
            |slots: std::ops::Range<usize>| program.slots[slots].iter().flat_map(|it| program.members(it.values));
        members(step.writes()).for_each(|value| _ = live.remove(value));
        live.extend(members(step.reads()).copied().filter(counts));
    }
    live
}

/// The IR instruction that each value comes from. Copies only give it further names, so the first counts.
fn homes(function: &Function, program: &Program) -> PerValue<Location> {
    let (mut homes, firsts) = (PerValue(vec![Location::NONE; program.values.0.len()]), function.dword_numbers());
    for instruction in function.blocks.iter().flat_map(|block| &block.instructions).rev() {
        for result in instruction.definitions() {
            if let Operand::Virtual { register, dwords, .. } = *result {
                let values = &program.names[firsts[register.index()] as usize..][..dwords.into()];
                values.iter().for_each(|&value| homes[value] = instruction.location);
            }
        }
    }
    homes
}
