//! Where each value dies, how many are live at once, and when each is next read.

use super::program::{Kind, PerValue, Position, Program, Role, Source, Value};
use crate::analysis::liveness::{Exposure, Liveness};
use crate::cfg::BlockId;
use crate::mir::Function;
use crate::target::Bank;

/// Fills in the ends of values, the dying bits of slots and the pressure of blocks, and drops copies that nothing reads.
pub fn analyze(function: &Function, program: &mut Program) -> Liveness {
    let liveness = Liveness::new(function, &program.graph, exposures(program));
    let mut coarse_changes = vec![[0i32; 2]; if liveness.spans.is_empty() { 0 } else { program.blocks.len() + 1 }];
    for span in &liveness.spans {
        let (info, last) = (&mut program.values[Value(span.value)], &program.blocks[span.last.index()]);
        (info.coarse, info.end) = (span.coarse, if span.wraps { last.leave } else { last.enter });
        if span.coarse {
            coarse_changes[span.first.index()][info.bank as usize] += 1;
            coarse_changes[span.last.index() + 1][info.bank as usize] -= 1;
        }
    }
    let mut scan =
        Scan { live_in: PerValue(vec![None; program.values.0.len()]), count: [0; 2], vcc_free_at: Position::MAX };
    let mut coarse = [0; 2];
    for block in program.graph.blocks().rev() {
        let changes = coarse_changes.get(block.index() + 1).copied().unwrap_or_default();
        coarse = [coarse[0] - changes[0], coarse[1] - changes[1]];
        scan.count = coarse.map(|count| count as u32);
        scan.block(program, &liveness, block);
    }
    liveness
}

fn exposures(program: &Program) -> Vec<Exposure> {
    let mut exposures = Vec::new();
    if program.blocks.len() == 1 {
        return exposures;
    }
    let mut seen_in = PerValue(vec![BlockId::ENTRY; program.values.0.len()]);
    for read_in in program.graph.blocks() {
        let block = &program.blocks[read_in.index()];
        let steps = &program.steps[block.enter as usize..block.leave as usize];
        let reads =
            steps.iter().flat_map(|step| &program.slots[step.reads()]).flat_map(|it| program.members(it.values));
        let passed = program.graph.successors(read_in).iter().flat_map(|&to| program.passed(read_in, to));
        reads.copied().chain(passed).for_each(|value| {
            let info = &program.values[value];
            if info.block != read_in && value.is_defined() && std::mem::replace(&mut seen_in[value], read_in) != read_in
            {
                let per_lane = info.bank == Bank::Vector;
                exposures.push(Exposure { value: value.0, read_in, defined_in: info.block, per_lane });
            }
        });
    }
    exposures
}

/// A backward sweep over the function.
struct Scan {
    /// The block in which the sweep last found the value live.
    live_in: PerValue<Option<BlockId>>,
    count: [u32; 2],
    /// The earliest end of the values that are defined further on and are to be in vcc.
    vcc_free_at: Position,
}

impl Scan {
    fn block(&mut self, program: &mut Program, liveness: &Liveness, block: BlockId) {
        let (enter, leave) = (program.blocks[block.index()].enter, program.blocks[block.index()].leave);
        let passed = program.graph.successors(block).iter().flat_map(|&to| program.passed(block, to));
        let live_out: Vec<Value> = liveness.live_out(&program.graph, block).map(Value).chain(passed).collect();
        for value in live_out {
            self.revive(program, value, block, leave);
        }
        let mut peak = self.count;
        for position in (enter + 1..leave).rev() {
            let during = self.step(program, block, position);
            peak = [peak[0].max(during[0]), peak[1].max(during[1])];
        }
        program.blocks[block.index()].pressure = peak;
    }

    #[inline]
    fn is_live(&self, program: &Program, value: Value, block: BlockId, position: Position) -> bool {
        let info = &program.values[value];
        self.live_in[value] == Some(block) || info.coarse && info.end > position
    }

    #[inline]
    fn revive(&mut self, program: &mut Program, value: Value, block: BlockId, position: Position) {
        if value.is_defined() && self.live_in[value].replace(block) != Some(block) {
            let info = &mut program.values[value];
            info.end = info.end.max(position);
            self.count[info.bank as usize] += u32::from(!info.coarse);
        }
    }

    /// Gives the registers that the step needs.
    fn step(&mut self, program: &mut Program, block: BlockId, position: Position) -> [u32; 2] {
        let step = program.steps[position as usize];
        for index in step.reads().start..step.writes().end {
            let members = program.members(program.slots[index].values).iter().enumerate();
            let dead = members.filter(|&(_, &value)| !self.is_live(program, value, block, position));
            program.slots[index].dying = dead.fold(0, |bits, (dword, _)| bits | 1 << dword);
        }
        if matches!(step.kind, Kind::Copy(_)) && program.slots[step.writes().start].dies(0) {
            let step = &mut program.steps[position as usize];
            (step.kind, step.reads, step.writes) = (Kind::Nothing, 0, 0);
            return self.count;
        }
        let (mut after, mut early) = (self.count, [0; 2]);
        for index in step.writes() {
            let slot = program.slots[index];
            let members = program.members(slot.values).iter().enumerate();
            let counted = members.filter(|&(dword, &value)| !slot.dies(dword) && !program.values[value].coarse).count();
            self.count[slot.bank as usize] -= counted as u32;
            after[slot.bank as usize] += slot.dying.count_ones();
            early[slot.bank as usize] += if slot.role == Role::EarlyWrite { slot.values.dwords.into() } else { 0 };
            if slot.bank == Bank::Scalar {
                self.award_vcc(program, index, block);
            }
        }
        for index in step.reads() {
            for name in program.slots[index].values.range() {
                self.revive(program, program.names[name], block, position);
            }
        }
        if let Kind::Copy(Source::Value(value)) = step.kind
            && program.slots[step.reads().start].dies(0)
        {
            program.values[value].heir = program.names[program.slots[step.writes().start].values.first as usize];
        }
        [0, 1].map(|bank| after[bank].max(self.count[bank] + early[bank]))
    }

    /// As many values as possible get vcc if it always goes to the one that is done with it first.
    fn award_vcc(&mut self, program: &mut Program, slot: usize, block: BlockId) {
        let values = program.slots[slot].values;
        let info = &mut program.values[program.names[values.first as usize]];
        let is_local = info.end < program.blocks[block.index()].leave && info.home.dwords <= 2;
        info.wants_vcc &= is_local && info.end <= self.vcc_free_at;
        if info.wants_vcc || info.fixed == Some(crate::target::Physical::VCC) {
            self.vcc_free_at = self.vcc_free_at.min(info.end.max(info.start + 1));
        }
    }
}

/// The positions at which each value is read, for choosing what to spill.
pub struct Reads {
    /// For each value, where its positions begin, and the first that has not been passed.
    cursors: PerValue<(u32, u32)>,
    positions: Vec<Position>,
}

impl Reads {
    pub fn new(program: &Program) -> Self {
        let visit = |note: &mut dyn FnMut(Value, Position)| {
            for block in program.graph.blocks().rev() {
                let (enter, leave) = (program.blocks[block.index()].enter, program.blocks[block.index()].leave);
                let passed = program.graph.successors(block).iter().flat_map(|&to| program.passed(block, to));
                passed.for_each(|value| note(value, leave));
                for position in (enter..leave).rev() {
                    let slots = &program.slots[program.steps[position as usize].reads()];
                    slots.iter().flat_map(|slot| program.members(slot.values)).for_each(|&value| note(value, position));
                }
            }
        };
        let mut cursors = PerValue(vec![(0, 0); program.values.0.len()]);
        visit(&mut |value, _| cursors[value].0 += 1);
        // Each list ends in a position that is never passed.
        let mut total = 0;
        for cursor in &mut cursors.0 {
            *cursor = (total + cursor.0, total);
            total = cursor.0 + 1;
        }
        let mut positions = vec![Position::MAX; total as usize];
        visit(&mut |value, position| {
            cursors[value].0 -= 1;
            positions[cursors[value].0 as usize] = position;
        });
        Self { cursors, positions }
    }

    /// The first read at or after `now`, which never decreases between calls.
    #[inline]
    pub fn next(&mut self, value: Value, now: Position) -> Position {
        let cursor = &mut self.cursors[value].1;
        while self.positions[*cursor as usize] < now {
            *cursor += 1;
        }
        self.positions[*cursor as usize]
    }

    /// The last read that [`Self::next`] has passed.
    #[inline]
    pub fn previous(&self, value: Value) -> Option<Position> {
        let (first, cursor) = self.cursors[value];
        (cursor > first).then(|| self.positions[cursor as usize - 1])
    }
}
