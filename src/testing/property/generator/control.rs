//! Random control flow: nested branches, switches and loops, with breaks, early exits and jumps to anywhere.
//!
//! Every edge that leads backward has a counter, and is taken only a few times. A kernel is a sequence of phases with
//! barriers between them, and no jump leaves its phase.

use super::{Generator, TypedOperand};
use crate::forms::ir::Type;

pub enum Ending {
    Jump(usize),
    Branch([usize; 2]),
    /// Goes back while a condition holds, at most a few times, and else on. Going on may reset the counter.
    Repeat {
        back: usize,
        on: usize,
        counter: usize,
        kind: Repetition,
    },
    /// The default comes first.
    Switch(Vec<usize>),
    /// An early return.
    Return,
    Last,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    Loop,
    Jump,
    /// The same number of times in every work-item, so that barriers may lie within.
    Lockstep,
}

pub struct Block {
    pub ending: Ending,
    exchanges: bool,
}

impl Ending {
    fn targets(&self) -> Vec<usize> {
        match *self {
            Self::Jump(target) => vec![target],
            Self::Branch(targets) => targets.to_vec(),
            Self::Repeat { back, on, .. } => vec![back, on],
            Self::Switch(ref targets) => targets.clone(),
            Self::Return | Self::Last => Vec::new(),
        }
    }
}

/// With an entry for each edge.
pub fn predecessors(blocks: &[Block]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for (index, block) in blocks.iter().enumerate() {
        for target in block.ending.targets() {
            predecessors[target].push(index);
        }
    }
    predecessors
}

/// False only for a block that is in no cycle.
pub fn may_repeat(blocks: &[Block], index: usize) -> bool {
    blocks[index..].iter().any(|block| matches!(block.ending, Ending::Repeat { back, .. } if back <= index))
}

/// Blocks that are to branch elsewhere, by the last block of their side exit.
#[derive(Default)]
struct Escapes {
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

impl Generator {
    /// Adds a block that the last one jumps to.
    fn next_block(&mut self) -> usize {
        let index = self.blocks.len();
        self.blocks.push(Block { ending: Ending::Jump(index + 1), exchanges: false });
        index
    }

    fn repeat(&mut self, block: usize, back: usize, kind: Repetition) {
        let counter = self.blocks.iter().filter(|block| matches!(block.ending, Ending::Repeat { .. })).count();
        self.blocks[block].ending = Ending::Repeat { back, on: block + 1, counter, kind };
    }

    pub(super) fn plan(&mut self, statements: u32, phases: u32) {
        self.next_block();
        // Only the loop around the phases leads back here. A barrier in a loop that shared its header would be divergent.
        let top = self.next_block();
        for phase in 0..phases {
            let (first, mut escapes) = (self.blocks.len(), Escapes::default());
            self.sequence(statements.div_ceil(phases), &mut escapes);
            let last = self.next_block();
            for block in escapes.breaks.into_iter().chain(escapes.continues) {
                self.lead(block, last);
                if phases == 1 && matches!(self.blocks[block].ending, Ending::Jump(_)) && self.one_in(2) {
                    self.blocks[block].ending = Ending::Return;
                }
            }
            for _ in 0..if self.features.jumps { self.random.u32(..=statements / 2) } else { 0 } {
                self.add_jump(first, last);
            }
            self.blocks[last].exchanges = phase + 1 < phases;
        }
        if phases > 1 && self.one_in(2) {
            let latch = self.next_block();
            self.repeat(latch, top, Repetition::Lockstep);
        }
        let last = self.next_block();
        self.blocks[last].ending = Ending::Last;
    }

    fn add_jump(&mut self, first: usize, last: usize) {
        let (from, to) = (self.random.usize(first..last), self.random.usize(first..=last));
        match self.blocks[from].ending {
            Ending::Jump(on) if to > from => self.blocks[from].ending = Ending::Branch([to, on]),
            Ending::Jump(on) if on == from + 1 => self.repeat(from, to, Repetition::Jump),
            _ => {}
        }
    }

    /// Leads the first edge of a block to `target`.
    fn lead(&mut self, block: usize, target: usize) {
        if let Ending::Jump(first) | Ending::Branch([first, _]) = &mut self.blocks[block].ending {
            *first = target;
        }
    }

    /// Blocks with `size` compound statements in all. The last block jumps to whichever is added next.
    fn sequence(&mut self, mut size: u32, escapes: &mut Escapes) -> usize {
        let mut last = self.next_block();
        while size > 0 {
            let inner = self.random.u32(..size);
            size -= inner + 1;
            match self.random.u32(..9) {
                0 | 1 => self.arms(last, &[inner], escapes),
                2 | 3 => self.arms(last, &[inner / 2, inner - inner / 2], escapes),
                4 => self.arms(last, &[inner / 2, 0, inner - inner / 2, 0, 0][..3 + inner as usize % 3], escapes),
                5 | 6 => self.looped(inner, escapes),
                _ => {
                    let exit = if self.one_in(2) { self.sequence(inner, escapes) } else { last };
                    self.blocks[last].ending = Ending::Branch([last + 1, self.blocks.len()]);
                    if self.one_in(3) { &mut escapes.continues } else { &mut escapes.breaks }.push(exit);
                }
            }
            last = self.next_block();
        }
        last
    }

    fn arms(&mut self, head: usize, sizes: &[u32], escapes: &mut Escapes) {
        let (mut targets, mut ends) = (Vec::new(), Vec::new());
        for &size in sizes {
            targets.push(self.blocks.len());
            ends.push(self.sequence(size, escapes));
        }
        let join = self.blocks.len();
        for end in ends {
            let falls_through = sizes.len() > 2 && self.one_in(3);
            self.lead(end, if falls_through { end + 1 } else { join });
        }
        self.blocks[head].ending = match targets[..] {
            [only] => Ending::Branch([only, join]),
            [first, second] => Ending::Branch([first, second]),
            _ => {
                targets.extend([join, self.pick(&targets)].into_iter().take(self.random.usize(..3)));
                self.random.shuffle(&mut targets);
                Ending::Switch(targets)
            }
        };
    }

    fn looped(&mut self, size: u32, outer: &mut Escapes) {
        let (header, mut escapes) = (self.blocks.len(), Escapes::default());
        self.sequence(size, &mut escapes);
        let latch = self.next_block();
        self.repeat(latch, header, Repetition::Loop);
        for block in escapes.continues {
            self.lead(block, latch);
        }
        for block in escapes.breaks {
            if self.one_in(4) { outer.breaks.push(block) } else { self.lead(block, latch + 1) }
        }
    }

    pub(super) fn fill_block(&mut self, block: &Block, counters: &mut [TypedOperand]) {
        (0..self.pick(&[0, 0, 1, 1, 2, 3, 6])).for_each(|_| self.statement());
        if block.exchanges {
            self.exchange();
        }
        self.is_uniform = self.one_in(3);
        match block.ending {
            Ending::Jump(target) => self.line(format!("br label %b{target}")),
            Ending::Branch(targets) => {
                let condition = self.condition();
                self.branch(&condition, targets);
            }
            Ending::Repeat { back, on, counter, kind } => {
                let (one, limit) = (self.number(Type::I32, 1), self.random.u128(2..5));
                let (count, limit) = (self.binary("add", &counters[counter], &one), self.number(Type::I32, limit));
                let mut goes_back = self.compare("icmp ult", &count, &limit);
                if kind != Repetition::Lockstep && !self.one_in(4) {
                    let condition = self.condition();
                    goes_back = self.binary("and", &goes_back, &condition);
                }
                let resets = kind == Repetition::Loop && self.one_in(2);
                counters[counter] =
                    if resets { self.select(&goes_back, &count, &self.number(Type::I32, 0)) } else { count };
                self.branch(&goes_back, [back, on]);
            }
            Ending::Switch(ref targets) => self.switch(targets),
            Ending::Return if self.is_in_helper => self.line(format!("ret {}", self.variables[0].value)),
            Ending::Return => self.line("ret void".to_owned()),
            Ending::Last => {}
        }
    }

    fn branch(&mut self, condition: &TypedOperand, [mut first, mut second]: [usize; 2]) {
        let mut condition = condition.clone();
        if self.one_in(2) {
            condition = self.binary("xor", &condition, &self.number(Type::I1, 1));
            (first, second) = (second, first);
        }
        self.line(format!("br {condition}, label %b{first}, label %b{second}"));
    }

    /// A condition that often differs between lanes, if it may.
    pub(super) fn condition(&mut self) -> TypedOperand {
        if self.one_in(2) {
            return self.expression(Type::I1, self.features.depth);
        }
        let (modulus, value) = (self.random.u128(2..6), self.mixed());
        let small = self.binary("urem", &value, &self.number(Type::I32, modulus));
        let predicate = self.pick(&["icmp eq", "icmp ne"]);
        self.compare(predicate, &small, &self.number(Type::I32, 0))
    }

    fn switch(&mut self, targets: &[usize]) {
        let (ty, value) = (Type::int(self.pick(&[3, 8, 32, 32, 64])), self.mixed());
        let small = self.binary("and", &value, &self.number(Type::I32, 7));
        let (small, first) = (self.convert(&small, ty), self.bits(ty.bits()));
        let value = self.binary("add", &small, &self.number(ty, first));
        let mut offsets: Vec<u128> = (0..8).collect();
        if self.one_in(2) {
            self.random.shuffle(&mut offsets);
        }
        let case = |(target, offset)| format!("{}, label %b{target} ", self.number(ty, first + offset));
        let cases: String = targets[1..].iter().zip(offsets).map(case).collect();
        self.line(format!("switch {value}, label %b{} [ {cases}]", targets[0]));
    }
}
