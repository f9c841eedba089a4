//! What each instruction of the function in SSA form reads and writes, with copies and tuples looked through.

use hashbrown::HashMap;

use super::machine::State;
use crate::cfg::BlockId;
use crate::forms::mir::{Function, Instruction, Operand, Virtual};
use crate::ops::Type;
use crate::stages::regalloc::set::{RegisterSet, cells};
use crate::target::{Constraint, Feature, Format, Implicit, Opcode, Physical, Properties, StackUse};

/// One dword's worth of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Undefined,
    /// The results are numbered through.
    Result(u32),
    Constant(i32),
    /// What the register held at the entry. For exec and SCC, what the function's own instructions have left there.
    Own(Physical),
}

/// Where the allocated instruction has a dword.
#[derive(Clone, Copy, Debug)]
pub enum Site {
    Operand { position: usize, dword: u8 },
    Register(Physical),
}

#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub reads: Vec<(Site, Symbol)>,
    pub writes: Vec<(Site, Symbol)>,
    /// Operands that have to begin at the same register, and results that may not overlap what is read.
    pub ties: Vec<(usize, usize)>,
    pub early: Vec<usize>,
    /// Lane masks that are results, each with a source that it may not overlap.
    pub apart: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Symbols {
    effects: Vec<Vec<Effect>>,
    /// By edge: each dword of a phi, and what it reads.
    phis: HashMap<(BlockId, BlockId), Vec<(Symbol, Symbol)>>,
    entry: Vec<(Physical, Symbol)>,
    virtuals: HashMap<(Virtual, u8), Symbol>,
    /// What the current block has put in physical registers.
    physicals: HashMap<Physical, Symbol>,
    /// The registers that are read without being written first.
    inherited: RegisterSet,
    /// What a call overwrites, unless its convention preserves it.
    clobbered: RegisterSet,
    moves_stack: bool,
    has_frame_pointer: bool,
    results: u32,
}

/// A callee leaves exec, and what describes the stack, as they were.
fn is_clobbered(original: &Function, allocated: &Function, register: Physical) -> bool {
    let descriptor = allocated.interface.scratch_descriptor.filter(|&first| first == Physical::sgpr(0));
    let is_descriptor = descriptor.is_some_and(|first| cells(first, 4).any(|it| it == register));
    (!register.is_special() || cells(Physical::VCC, 2).any(|it| it == register))
        && !is_descriptor
        && !original.interface.describes_stack(register, original.target)
}

impl Symbols {
    pub fn new(original: &Function, allocated: &Function) -> Self {
        let mut symbols = Self {
            moves_stack: original.interface.stack > StackUse::FrameOnly,
            has_frame_pointer: original.interface.has_frame_pointer(),
            ..Self::default()
        };
        if !original.interface.calls.is_empty() {
            symbols.clobbered = RegisterSet::ALL.iter().filter(|&it| is_clobbered(original, allocated, it)).collect();
        }
        for block in &original.blocks {
            symbols.physicals.clear();
            let effects =
                block.instructions.iter().map(|instruction| symbols.interpret(original, instruction)).collect();
            symbols.effects.push(effects);
        }
        for (index, block) in original.blocks.iter().enumerate() {
            for phi in block.phis() {
                for (input, from) in phi.incoming() {
                    for dword in 0..phi.dst().dwords() {
                        let link = (symbols.read(phi.dst(), dword), symbols.read(input, dword));
                        symbols.phis.entry((from, BlockId::new(index))).or_default().push(link);
                    }
                }
            }
        }
        symbols.locate_inputs(original, allocated);
        symbols
    }

    fn locate_inputs(&mut self, original: &Function, allocated: &Function) {
        let before = &original.interface;
        let after = &allocated.interface;
        let mut moved: HashMap<Physical, Physical> = HashMap::new();
        for input in after.inputs.iter() {
            moved.extend(
                cells(before.register_of(input), input.dwords()).zip(cells(after.register_of(input), input.dwords())),
            );
        }
        let count = after.preloaded_dwords;
        moved.extend(cells(before.first_preloaded(), count).zip(cells(after.first_preloaded(), count)));
        if let Some(descriptor) = after.scratch_descriptor {
            self.inherited.insert_all(Physical::SCRATCH_DESCRIPTOR, 4);
            moved.extend(cells(Physical::SCRATCH_DESCRIPTOR, 4).zip(cells(descriptor, 4)));
        }
        self.inherited.insert_all(Physical::EXEC, 2);
        let held = self.inherited | RegisterSet::preserved(before.convention);
        self.entry =
            held.iter().map(|register| (*moved.get(&register).unwrap_or(&register), Symbol::Own(register))).collect();
    }

    pub fn entry_state(&self) -> State {
        State::holding(&self.entry)
    }

    pub fn effect(&self, block: BlockId, index: u32) -> &Effect {
        &self.effects[block.index()][index as usize]
    }

    pub fn phis(&self, from: BlockId, to: BlockId) -> &[(Symbol, Symbol)] {
        self.phis.get(&(from, to)).map_or(&[], Vec::as_slice)
    }

    fn read(&mut self, operand: Operand, dword: u8) -> Symbol {
        match operand {
            Operand::Virtual { register, first, .. } => {
                *self.virtuals.get(&(register, first + dword)).unwrap_or(&Symbol::Undefined)
            }
            Operand::Physical { first, .. } => self.read_physical(first.plus(dword.into())),
            _ => operand.constant_dword(dword).map_or(Symbol::Undefined, Symbol::Constant),
        }
    }

    fn read_physical(&mut self, register: Physical) -> Symbol {
        // In the body, the frame pointer is what the stack pointer was.
        match register {
            Physical::STACK_POINTER if self.moves_stack => return Symbol::Undefined,
            Physical::FRAME_POINTER if self.has_frame_pointer => return Symbol::Own(Physical::STACK_POINTER),
            _ => {}
        }
        self.physicals.get(&register).copied().unwrap_or_else(|| {
            self.inherited.insert(register);
            // Another block may have written m0.
            if register == Physical::M0 { Symbol::Undefined } else { Symbol::Own(register) }
        })
    }

    /// Without a symbol, the dword is a new result.
    fn write(&mut self, operand: Operand, dword: u8, symbol: Option<Symbol>) -> Symbol {
        self.results += 1;
        let symbol = symbol.unwrap_or(Symbol::Result(self.results));
        match operand {
            Operand::Physical { first, .. } if first.0 & !1 == Physical::EXEC.0 => {
                return Symbol::Own(first.plus(dword.into()));
            }
            Operand::Physical { first, .. } => self.physicals.insert(first.plus(dword.into()), symbol),
            Operand::Virtual { register, .. } => self.virtuals.insert((register, dword), symbol),
            _ => None,
        };
        symbol
    }

    /// What a copy, a tuple or a move of a constant makes its result stand for.
    fn renamed(&mut self, instruction: &Instruction) -> Vec<Symbol> {
        let result = instruction.definitions().first().map_or(0, |result| result.dwords());
        let parts = instruction.uses();
        let width = |part: &Operand| if parts.len() == 1 { result } else { part.dwords().max(1) };
        match instruction.opcode {
            Opcode::IMPLICIT_DEF => vec![Symbol::Undefined; result.into()],
            opcode
                if matches!(opcode, Opcode::COPY | Opcode::REG_SEQUENCE | Opcode::SI_ELSE)
                    || instruction.moved_constant().is_some() =>
            {
                let dwords = parts.iter().flat_map(|part| (0..width(part)).map(move |dword| (*part, dword)));
                dwords.map(|(part, dword)| self.read(part, dword)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn interpret(&mut self, function: &Function, instruction: &Instruction) -> Effect {
        let info = instruction.info();
        let target = function.target;
        let mut effect = Effect::default();
        let renamed = self.renamed(instruction);
        let results = usize::from(instruction.results);
        let implicit = |set: Implicit| {
            let named = [(Implicit::VCC, Physical::VCC, target.mask_dwords()), (Implicit::M0, Physical::M0, 1)];
            named.into_iter().filter(move |it| set.contains(it.0)).flat_map(|it| cells(it.1, it.2))
        };
        if instruction.opcode != Opcode::PHI {
            for (position, &operand) in instruction.operands.iter().enumerate().skip(results) {
                effect.reads.extend(
                    (0..operand.dwords()).map(|dword| (Site::Operand { position, dword }, self.read(operand, dword))),
                );
            }
        }
        effect.reads.extend(
            implicit(info.reads_on(target)).map(|register| (Site::Register(register), self.read_physical(register))),
        );
        let mut unchanged: RegisterSet = cells(Physical::EXEC, 2).collect();
        if info.reads.contains(Implicit::SCC) {
            unchanged.insert(Physical::SCC);
        }
        if instruction.leaves_function() {
            let preserved = RegisterSet::preserved(function.interface.convention);
            let exists = |it: &Physical| it.number() < target.addressable(it.bank());
            unchanged = unchanged
                | preserved.iter().filter(exists).filter(|it| !function.interface.results.contains(it)).collect();
        }
        if let Some(site) = function.call_site(instruction).filter(|site| !site.is_tail) {
            let lost = self.clobbered - RegisterSet::preserved(site.convention);
            effect.writes.extend(lost.iter().map(|register| (Site::Register(register), Symbol::Result(u32::MAX))));
        }
        effect.reads.extend(unchanged.iter().map(|register| (Site::Register(register), Symbol::Own(register))));

        let asm = function.inline_assembly(instruction).map(|(asm, _)| asm);
        for first in implicit(info.writes).chain(asm.iter().flat_map(|asm| asm.clobbers.iter().copied())) {
            effect.writes.push((Site::Register(first), self.write(Operand::Physical { first, dwords: 1 }, 0, None)));
        }
        if info.writes.contains(Implicit::SCC) || asm.is_some() {
            effect.writes.push((Site::Register(Physical::SCC), Symbol::Own(Physical::SCC)));
        }
        for (position, &operand) in instruction.definitions().iter().enumerate() {
            for dword in 0..operand.dwords() {
                let symbol = self.write(operand, dword, renamed.get(usize::from(dword)).copied());
                effect.writes.push((Site::Operand { position, dword }, symbol));
            }
            let is_replayed = info.format == Format::Smem && operand.dwords() > 1 && target.has(Feature::Xnack);
            if is_replayed
                || info.is(Properties::EARLY_CLOBBER)
                || asm.is_some_and(|asm| asm.outputs[position].early_clobber)
            {
                effect.early.push(position);
            }
        }
        if target.has(Feature::TwoPassWave64) && target.has(Feature::Wave64) && info.format.is_vector_alu() {
            let is_mask = |position: &usize| info.operands()[*position].ty == Type::I1;
            for result in (0..results).filter(is_mask) {
                let data = (results..info.operands().len()).filter(|position| !is_mask(position));
                effect.apart.extend(data.map(|source| (result, source)));
            }
        }
        // The `lanes` stage has placed these, and the checker only sees to it that nothing else is put there.
        let is_placed = |site: Site| match site {
            Site::Operand { position, .. } => Operand::physical_dwords(&instruction.operands[position..=position])
                .any(|register| function.interface.lane_registers(target.mask_dwords()).any(|it| it == register)),
            Site::Register(_) => false,
        };
        effect.reads.retain(|read| !is_placed(read.0));
        effect.ties.extend(info.tied().map(|position| (0, position)));
        for (index, constraint) in asm.iter().flat_map(|asm| &asm.inputs).enumerate() {
            if let &Constraint::Tied(output) = constraint {
                effect.ties.push((output.into(), results + index));
            }
        }
        effect
    }
}
