//! Takes back the remarks about instructions that later stages have removed.

use hashbrown::HashSet;

use crate::diagnostic::{Location, Outcome, Remarks};
use crate::forms::mir::{Encoding, Function, Instruction};
use crate::target::{Format, Opcode};

pub fn settle(function: &Function, remarks: &mut Remarks) {
    let places = |is_wanted: fn(&Instruction) -> bool| -> HashSet<Location> {
        let all = function.blocks.iter().flat_map(|block| &block.instructions);
        all.filter(|instruction| is_wanted(instruction)).map(|instruction| instruction.location).collect()
    };
    // What is said of an access holds for the wider one that it has become a part of.
    let with_merged = |mut places: HashSet<Location>| {
        for &(part, whole) in remarks.takeovers.iter().rev() {
            places.extend(places.contains(&whole).then_some(part));
        }
        places
    };
    let own_accesses = places(|it| it.info().memory.is_some());
    let accesses = with_merged(own_accesses.clone());
    let scalar_loads = with_merged(places(|it| it.info().format == Format::Smem));
    let lane_reads = places(|it| it.opcode == Opcode::V_READFIRSTLANE_B32);
    let selectors = with_merged(places(|it| matches!(it.encoding, Encoding::Sdwa(_))));
    remarks.retain(|remark| {
        let needed = match (remark.kind, remark.outcome) {
            ("offset", _) => &own_accesses,
            ("scalar-load", Outcome::Taken) => &scalar_loads,
            ("merge" | "scalar-load" | "vector-load" | "workaround" | "image", _) => &accesses,
            ("readfirstlane", _) => &lane_reads,
            ("sdwa", _) => &selectors,
            _ => return true,
        };
        needed.contains(&remark.location)
    });
}
