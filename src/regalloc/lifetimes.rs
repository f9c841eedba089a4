//! Where each value dies, how many are live at once, and when each is next read.

use super::program::{Kind, PerValue, Position, Program, Role, Slot, Source, Value};
use crate::analysis::liveness::{Exposure, Liveness};
use crate::cfg::BlockId;
use crate::mir::Function;
use crate::target::Bank;

/// Fills in the ends of values, the dying bits of slots and the pressure of blocks, and drops copies that nothing reads.
pub fn analyze(function: &Function, program: &mut Program) -> Liveness {
    let liveness = Liveness::new(function, &program.graph, program.values.0.len(), &exposures(program));
    for span in &liveness.spans {
        let last = &program.blocks[span.last.index()];
        program.values[Value(span.value)].end = if span.wraps { last.leave } else { last.enter };
    }
    let read_in = PerValue(vec![None; program.values.0.len()]);
    let mut scan = Scan { liveness: &liveness, read_in, count: [0; 2], vcc_free_at: Position::MAX };
    program.graph.blocks().rev().for_each(|block| scan.block(program, block));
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
                exposures.push(Exposure { value: value.0, read_in, defined_in: info.block, bank: info.bank });
            }
        });
    }
    exposures
}

/// A backward sweep over the function.
struct Scan<'a> {
    liveness: &'a Liveness,
    /// The block in which the sweep last found the value read.
    read_in: PerValue<Option<BlockId>>,
    count: [u32; 2],
    /// The earliest end of the values that are defined further on and are to be in vcc.
    vcc_free_at: Position,
}

impl Scan<'_> {
    fn block(&mut self, program: &mut Program, block: BlockId) {
        let (enter, leave) = (program.blocks[block.index()].enter, program.blocks[block.index()].leave);
        self.count = self.liveness.count_out(block);
        let passed = program.graph.successors(block).iter().flat_map(|&to| program.passed(block, to));
        for value in passed.collect::<Vec<Value>>() {
            self.count[program.values[value].bank as usize] += u32::from(!self.is_live(value, block));
            self.note_read(program, value, block, leave);
        }
        let mut peak = self.count;
        for position in (enter + 1..leave).rev() {
            let during = self.step(program, block, position);
            peak = [peak[0].max(during[0]), peak[1].max(during[1])];
        }
        program.blocks[block.index()].pressure = peak;
    }

    #[inline]
    fn is_live(&self, value: Value, block: BlockId) -> bool {
        self.read_in[value] == Some(block) || self.liveness.is_live_out(block, value.0)
    }

    #[inline]
    fn note_read(&mut self, program: &mut Program, value: Value, block: BlockId, position: Position) {
        if value.is_defined() && self.read_in[value].replace(block) != Some(block) {
            let end = &mut program.values[value].end;
            *end = position.max(*end);
        }
    }

    /// Gives the registers that the step needs.
    #[inline]
    fn step(&mut self, program: &mut Program, block: BlockId, position: Position) -> [u32; 2] {
        let step = program.steps[position as usize];
        for slot in &mut program.slots[step.reads().start..step.writes().end] {
            for (dword, &value) in program.names[slot.values.range()].iter().enumerate() {
                slot.dying |= u64::from(!self.is_live(value, block)) << dword;
            }
        }
        if matches!(step.kind, Kind::Copy(_)) && program.slots[step.writes().start].dies(0) {
            let step = &mut program.steps[position as usize];
            (step.kind, step.reads, step.writes) = (Kind::Nothing, 0, 0);
            return self.count;
        }
        let (mut after, mut early) = (self.count, [0; 2]);
        for index in step.writes() {
            let Slot { values, bank, role, dying, .. } = program.slots[index];
            let dead = if dying == 0 { 0 } else { dying.count_ones() };
            self.count[bank as usize] -= u32::from(values.dwords) - dead;
            after[bank as usize] += dead;
            early[bank as usize] += if role == Role::EarlyWrite { values.dwords.into() } else { 0 };
            if bank == Bank::Scalar {
                self.award_vcc(program, index, block);
            }
        }
        for index in step.reads() {
            let slot = program.slots[index];
            for (dword, name) in slot.values.range().enumerate() {
                let value = program.names[name];
                self.count[slot.bank as usize] +=
                    u32::from(slot.dies(dword) && value.is_defined() && self.read_in[value] != Some(block));
                self.note_read(program, value, block, position);
            }
        }
        if let Kind::Copy(Source::Value(value)) = step.kind
            && program.slots[step.reads().start].dies(0)
        {
            program.values[value].heir = program.names[program.slots[step.writes().start].values.first as usize];
        }
        [after[0].max(self.count[0] + early[0]), after[1].max(self.count[1] + early[1])]
    }

    /// As many values as possible get vcc if it always goes to the one that is done with it first.
    fn award_vcc(&mut self, program: &mut Program, slot: usize, block: BlockId) {
        let values = program.slots[slot].values;
        let first = program.names[values.first as usize];
        let info = &mut program.values[first];
        let is_local = !self.liveness.is_live_out(block, first.0)
            && info.end < program.blocks[block.index()].leave
            && info.home.dwords <= 2;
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
