//! Where each value dies, how many are live at once, and when each is next read.

use super::program::{
    AllocationStep, DwordValue, Kind, OperandSlot, PerValue, Position, Program, Role, Source, ValueInfo, indices,
};
use crate::cfg::BlockId;
use crate::forms::mir::Function;
use crate::forms::mir::liveness::{Exposure, Liveness};
use crate::target::{Bank, PerBank};

/// Fills in the ends of values, the dying bits of slots and the pressure of blocks, and drops copies that nothing reads.
pub fn analyze(function: &Function, program: &mut Program) -> Liveness {
    let liveness = Liveness::new(function, &program.graph, program.values.0.len(), &exposures(program));
    for range in &liveness.ranges {
        let last = &program.blocks[range.last.index()];
        program.values[DwordValue(range.value)].end = if range.wraps { last.leave } else { last.enter };
    }
    let last_reads = PerValue(vec![Position::MAX; program.values.0.len()]);
    let Program { blocks, edges, steps, slots, names, values, inputs, .. } = program;
    let mut scan = Scan {
        liveness: &liveness,
        names,
        values,
        last_reads,
        block: BlockId::ENTRY,
        leave: 0,
        count: PerBank::default(),
        vcc_free_at: Position::MAX,
    };
    for (index, info) in blocks.iter_mut().enumerate().rev() {
        scan.block = BlockId::new(index);
        scan.leave = info.leave;
        scan.count = liveness.count_out(scan.block);
        for edge in &edges[indices(&info.edges)] {
            for value in inputs[indices(&edge.inputs)].iter().filter_map(|source| source.value()) {
                scan.read(value, scan.values[value].bank, info.leave);
            }
        }
        let mut peak = scan.count;
        let positions = info.enter + 1..info.leave;
        for (step, position) in steps[indices(&positions)].iter_mut().zip(positions).rev() {
            let slots = &mut slots[step.slots()];
            if !slots.is_empty() {
                let during = scan.step(step, slots, position);
                peak = peak.max(during);
            }
        }
        info.pressure = peak;
    }
    liveness
}

fn exposures(program: &Program) -> Vec<Exposure> {
    if program.blocks.len() == 1 {
        return Vec::new();
    }
    let mut exposures = Vec::with_capacity(2 * program.blocks.len());
    // The last block that defined or read each value.
    let mut seen_in = PerValue(program.values.0.iter().map(|info| info.block).collect());
    for (read_in, block) in program.graph.blocks().zip(&program.blocks) {
        let mut note = |value: DwordValue| {
            if std::mem::replace(&mut seen_in[value], read_in) != read_in && value.is_defined() {
                let info = &program.values[value];
                if info.block != read_in {
                    exposures.push(Exposure { value: value.0, read_in, defined_in: info.block, bank: info.bank });
                }
            }
        };
        let slots = program.steps[block.enter as usize].slots..program.steps[block.leave as usize].slots;
        for slot in program.slots[indices(&slots)].iter().filter(|it| matches!(it.role, Role::Read | Role::Consumed)) {
            program.members(slot.values).iter().for_each(|&value| note(value));
        }
        program.each_passed(read_in, note);
    }
    exposures
}

/// A backward sweep over the function.
struct Scan<'a> {
    liveness: &'a Liveness,
    names: &'a [DwordValue],
    values: &'a mut PerValue<ValueInfo>,
    /// The last read in the latest block that the sweep found to read the value.
    last_reads: PerValue<Position>,
    block: BlockId,
    leave: Position,
    count: PerBank<u32>,
    /// The earliest end of the values that are defined further on and are to be in vcc.
    vcc_free_at: Position,
}

impl Scan<'_> {
    #[inline]
    fn is_dead(&self, value: DwordValue) -> bool {
        self.last_reads[value] > self.leave && !self.liveness.is_live_out(self.block, value.0)
    }

    /// Tells whether the value is dead after this read.
    #[inline(always)]
    fn read(&mut self, value: DwordValue, bank: Bank, position: Position) -> bool {
        let last_read = &mut self.last_reads[value];
        if *last_read <= self.leave {
            return *last_read == position && !self.liveness.is_live_out(self.block, value.0);
        }
        if !value.is_defined() {
            return true;
        }
        *last_read = position;
        let dies = !self.liveness.is_live_out(self.block, value.0);
        let end = &mut self.values[value].end;
        *end = position.max(*end);
        self.count[bank] += u32::from(dies);
        dies
    }

    /// Gives the registers that the step needs.
    #[inline]
    fn step(&mut self, step: &mut AllocationStep, slots: &mut [OperandSlot], position: Position) -> PerBank<u32> {
        let names = self.names;
        let (reads, writes) = slots.split_at_mut(step.reads.into());
        let first = |slot: &OperandSlot| names[slot.values.first as usize];
        if step.is_plain
            && let [write] = writes
        {
            let mut after = self.count;
            let is_dead = self.is_dead(first(write));
            write.dying = is_dead.into();
            after[write.bank] += u32::from(is_dead);
            self.count[write.bank] -= u32::from(!is_dead);
            if write.bank == Bank::Scalar {
                self.award_vcc(first(write));
            }
            for slot in reads {
                slot.dying = self.read(first(slot), slot.bank, position).into();
            }
            return after.max(self.count);
        }
        if matches!(step.kind, Kind::Copy(_)) && self.is_dead(first(&writes[0])) {
            step.kind = Kind::Nothing;
            step.reads = 0;
            step.writes = 0;
            return self.count;
        }
        let mut after = self.count;
        let mut early = PerBank::<u32>::default();
        for slot in &mut *writes {
            let bank = slot.bank;
            for (dword, &value) in names[slot.values.range()].iter().enumerate() {
                if self.is_dead(value) {
                    slot.dying |= 1 << dword;
                    after[bank] += 1;
                } else {
                    self.count[bank] -= 1;
                }
            }
            if slot.role == Role::EarlyWrite {
                early[bank] += u32::from(slot.values.dwords);
            }
            if slot.bank == Bank::Scalar {
                self.award_vcc(first(slot));
            }
        }
        for slot in &mut *reads {
            for (dword, &value) in names[slot.values.range()].iter().enumerate() {
                slot.dying |= u32::from(self.read(value, slot.bank, position)) << dword;
            }
        }
        if let Kind::Copy(Source::Value(value)) = step.kind
            && reads[0].dies(0)
        {
            self.values[value].affinity = first(&writes[0]);
        }
        after.max(PerBank::from_fn(|bank| self.count[bank] + early[bank]))
    }

    /// As many values as possible get vcc if it always goes to the one that is done with it first.
    #[inline]
    fn award_vcc(&mut self, first: DwordValue) {
        let info = &mut self.values[first];
        info.wants_vcc = info.wants_vcc
            && info.end < self.leave
            && info.end <= self.vcc_free_at
            && info.home.dwords <= 2
            && !self.liveness.is_live_out(self.block, first.0);
        if info.is_for_vcc() {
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
        let visit = |note: &mut dyn FnMut(DwordValue, Position)| {
            for block in program.graph.blocks().rev() {
                let enter = program.blocks[block.index()].enter;
                let leave = program.blocks[block.index()].leave;
                program.each_passed(block, |value| note(value, leave));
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
    pub fn next(&mut self, value: DwordValue, now: Position) -> Position {
        let cursor = &mut self.cursors[value].1;
        while self.positions[*cursor as usize] < now {
            *cursor += 1;
        }
        self.positions[*cursor as usize]
    }

    /// The last read that [`Self::next`] has passed.
    #[inline]
    pub fn previous(&self, value: DwordValue) -> Option<Position> {
        let (first, cursor) = self.cursors[value];
        (cursor > first).then(|| self.positions[cursor as usize - 1])
    }
}
