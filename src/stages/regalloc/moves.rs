//! Turns moves between registers, slots and constants into instructions. None of them disturbs SCC.

use smallvec::SmallVec;

use super::frame::{Frame, Storage};
use super::program::Program;
use super::state::{Move, MoveOperand};
use crate::diagnostic::Location;
use crate::forms::mir::shapes::{
    Binary, BinaryUpdate, BufferLoad, BufferStore, IntoOperands, ScalarComparison, ScratchLoad, ScratchStore, Unary,
};
use crate::forms::mir::{Encoding, Instruction, Operand, Source};
use crate::ops::{AddressSpace, MemoryAccess, Type};
use crate::target::{Bank, CachePolicy, Opcode, Physical, Target, is_inline_constant};

/// [`Writer::traffic`] has the registers, then one entry for all constants, then the slots of the banks in turn.
const CONSTANT_INDEX: usize = Physical::COUNT;
const FIRST_SLOT_INDEX: usize = CONSTANT_INDEX + 1;

/// Of an access to scratch.
#[derive(Clone, Copy)]
pub enum Direction {
    Load,
    Store,
}

/// Appends to a block.
pub struct Writer<'a> {
    pub instructions: Vec<Instruction>,
    pub location: Location,
    /// The instructions before this index are not merged with later ones.
    pub sealed: usize,
    pub target: Target,
    pub program: &'a Program,
    pub frame: &'a Frame,
    pub scratch_descriptor: Option<Physical>,
    /// The frame's base.
    pub stack_pointer: Option<Physical>,
    /// For each register and slot: how many moves of a parallel move still read it, and which one writes it.
    pub traffic: Vec<(u32, Option<u32>)>,
}

fn register(first: Physical) -> Operand {
    Operand::Physical { first, dwords: 1 }
}

/// Whether two registers of a bank can be exchanged without a third, and without changing SCC.
fn can_swap(bank: Bank) -> bool {
    match bank {
        Bank::Scalar | Bank::Accumulator => false,
        Bank::Vector => true,
    }
}

/// The bank from which the slots of a bank are filled, and to which they are emptied.
fn spilled_from(bank: Bank) -> Bank {
    if bank.is_per_lane() { Bank::Vector } else { bank }
}

impl Writer<'_> {
    #[inline(always)]
    pub fn push(&mut self, opcode: Opcode, operands: impl IntoOperands) {
        self.instructions.push(Instruction::new(opcode, operands, self.location));
    }

    fn index_of(&self, place: MoveOperand) -> usize {
        match place {
            MoveOperand::Constant(_) => CONSTANT_INDEX,
            MoveOperand::Register(register) => register.index(),
            MoveOperand::SpillSlot(value) => {
                let bank = self.program.values[value].bank;
                FIRST_SLOT_INDEX + Bank::COUNT * self.frame.slots[value] as usize + bank as usize
            }
        }
    }

    /// A place is written as soon as nothing has to read it any more. What is left then are cycles.
    pub fn parallel(&mut self, moves: &[Move]) {
        if let &[Move { to, from }] = moves {
            return self.single(to, from);
        }
        let slots = self.frame.slot_counts.0.into_iter().fold(0, u32::max) as usize;
        self.traffic.resize(FIRST_SLOT_INDEX + Bank::COUNT * slots, (0, None));
        let ends: SmallVec<[(usize, usize); 16]> =
            moves.iter().map(|it| (self.index_of(it.to), self.index_of(it.from))).collect();
        for (index, &(to, from)) in ends.iter().enumerate().filter(|(_, (to, from))| to != from) {
            self.traffic[to].1 = Some(index as u32);
            self.traffic[from].0 += 1;
        }
        for &(mut place, _) in &ends {
            while let (0, Some(index)) = self.traffic[place] {
                self.traffic[place].1 = None;
                self.single(moves[index as usize].to, moves[index as usize].from);
                place = ends[index as usize].1;
                self.traffic[place].0 -= 1;
            }
        }
        for &(mut place, _) in &ends {
            let mut cycle: SmallVec<[MoveOperand; 8]> = SmallVec::new();
            while let (_, Some(index)) = std::mem::take(&mut self.traffic[place]) {
                cycle.push(moves[index as usize].to);
                place = ends[index as usize].1;
            }
            self.rotate(&cycle);
        }
    }

    /// Each place gets what the next one holds, and the last what the first holds.
    fn rotate(&mut self, cycle: &[MoveOperand]) {
        let as_vgpr = |place: &MoveOperand| match *place {
            MoveOperand::Register(vgpr) if can_swap(vgpr.bank()) => Some(register(vgpr)),
            _ => None,
        };
        if let Some(vgprs) = cycle.iter().map(as_vgpr).collect::<Option<SmallVec<[Operand; 8]>>>() {
            return vgprs.windows(2).for_each(|pair| self.swap(pair[0], pair[1]));
        }
        let breaker = self.frame.breakers[self.bank_of(cycle[0])].expect("the frame has one wherever a cycle may be");
        self.single(MoveOperand::Register(breaker), cycle[0]);
        cycle.windows(2).for_each(|pair| self.single(pair[0], pair[1]));
        self.single(cycle[cycle.len() - 1], MoveOperand::Register(breaker));
    }

    fn swap(&mut self, first: Operand, second: Operand) {
        if Opcode::V_SWAP_B32.info().exists_on(self.target) {
            return self.push(Opcode::V_SWAP_B32, Unary { dst: first, src0: second });
        }
        for result in [first, second, first] {
            self.push(Opcode::V_XOR_B32, Binary { dst: result, src0: first, src1: second });
        }
    }

    fn bank_of(&self, place: MoveOperand) -> Bank {
        match place {
            MoveOperand::Register(register) => register.bank(),
            MoveOperand::SpillSlot(value) => self.program.values[value].bank,
            MoveOperand::Constant(_) => Bank::Scalar,
        }
    }

    fn carrier(&self, bank: Bank) -> Physical {
        self.frame.carriers[bank].expect("the frame has one wherever a slot is filled from elsewhere")
    }

    pub fn single(&mut self, to: MoveOperand, from: MoveOperand) {
        let to_bank = self.bank_of(to);
        let from_bank = self.bank_of(from);
        match (to, from) {
            _ if to == from => {}
            (MoveOperand::Register(to), MoveOperand::Register(from)) => self.copy(to, register(from)),
            (MoveOperand::Register(to), MoveOperand::Constant(bits)) => self.copy(to, Operand::Immediate(bits)),
            (MoveOperand::Register(to), MoveOperand::SpillSlot(value)) if to_bank == spilled_from(from_bank) => {
                self.reload(to, self.frame.storage(from_bank, self.frame.slots[value]));
            }
            (MoveOperand::SpillSlot(value), MoveOperand::Register(from)) if from_bank == spilled_from(to_bank) => {
                self.spill(from, self.frame.storage(to_bank, self.frame.slots[value]));
            }
            _ => {
                let carrier = self.carrier(if matches!(from, MoveOperand::SpillSlot(_)) { from_bank } else { to_bank });
                self.single(MoveOperand::Register(carrier), from);
                self.single(to, MoveOperand::Register(carrier));
            }
        }
    }

    fn copy(&mut self, to: Physical, from: Operand) {
        let from_bank = if let Operand::Physical { first, .. } = from { first.bank() } else { Bank::Scalar };
        let opcode = match (to.bank(), from_bank) {
            // Not every GPU takes a literal in the long encoding.
            (Bank::Vector, Bank::Scalar | Bank::Vector) => {
                let copy = Instruction::new(Opcode::V_MOV_B32, Unary { dst: register(to), src0: from }, self.location);
                return self.instructions.push(Instruction { encoding: Encoding::Short, ..copy });
            }
            (Bank::Vector, Bank::Accumulator) => Opcode::V_ACCVGPR_READ_B32,
            (Bank::Accumulator, Bank::Vector) => Opcode::V_ACCVGPR_WRITE_B32,
            (Bank::Accumulator, Bank::Accumulator) if self.target.has_instruction(Opcode::V_ACCVGPR_MOV_B32) => {
                Opcode::V_ACCVGPR_MOV_B32
            }
            (Bank::Accumulator, _) if Source::of_constant(from, Type::I32, self.target) == Source::Inline => {
                Opcode::V_ACCVGPR_WRITE_B32
            }
            (Bank::Accumulator, _) | (_, Bank::Accumulator) => {
                self.copy(self.carrier(Bank::Vector), from);
                return self.copy(to, register(self.carrier(Bank::Vector)));
            }
            (Bank::Scalar, Bank::Vector) => Opcode::V_READFIRSTLANE_B32,
            (Bank::Scalar, Bank::Scalar) if self.widen_last_move(to, from).is_some() => return,
            (Bank::Scalar, Bank::Scalar) => Opcode::S_MOV_B32,
        };
        self.push(opcode, Unary { dst: register(to), src0: from });
    }

    /// Makes one `s_mov_b64` of the moves to the halves of a pair.
    fn widen_last_move(&mut self, to: Physical, from: Operand) -> Option<()> {
        let last = self.instructions[self.sealed..].last_mut().filter(|last| last.opcode == Opcode::S_MOV_B32)?;
        let first = Physical(to.0 & !1);
        let other_half = Physical(to.0 ^ 1);
        if last.dst() != register(other_half) || first == Physical::M0 {
            return None;
        }
        let (low, high) = if to == first { (from, last.src0()) } else { (last.src0(), from) };
        let source = match (low, high) {
            (Operand::Physical { first: low, .. }, _)
                if low.0 % 2 == 0 && high == register(low.plus(1)) && low != Physical::M0 =>
            {
                Operand::Physical { first: low, dwords: 2 }
            }
            (Operand::Immediate(low), Operand::Immediate(high)) => {
                let bits = u64::from(high as u32) << 32 | u64::from(low as u32);
                match is_inline_constant(bits, Type::I64, self.target) {
                    true if high == low >> 31 => Operand::Immediate(low),
                    true if low == 0 => Operand::HighImmediate(high as u32),
                    false if high == 0 && low >= 0 => Operand::Immediate(low),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let pair = Operand::Physical { first, dwords: 2 };
        *last = Instruction::new(Opcode::S_MOV_B64, Unary { dst: pair, src0: source }, last.location);
        Some(())
    }

    pub fn spill(&mut self, from: Physical, storage: Storage) {
        match storage {
            Storage::Lane { vgpr, lane } => {
                let lane = Operand::Immediate(lane as i32);
                let operands =
                    BinaryUpdate { dst: register(vgpr), src0: register(from), src1: lane, old: register(vgpr) };
                self.push(Opcode::V_WRITELANE_B32, operands);
            }
            Storage::Parked(agpr) => self.copy(agpr, register(from)),
            Storage::Scratch(offset) if from.bank().is_per_lane() => self.access(Direction::Store, from, offset),
            Storage::Scratch(_) => self.with_lanes(1, |writer| {
                writer.copy(writer.carrier(Bank::Vector), register(from));
                writer.spill(writer.carrier(Bank::Vector), storage);
            }),
        }
    }

    pub fn reload(&mut self, to: Physical, storage: Storage) {
        match storage {
            Storage::Lane { vgpr, lane } => {
                let lane = Operand::Immediate(lane as i32);
                self.push(Opcode::V_READLANE_B32, Binary { dst: register(to), src0: register(vgpr), src1: lane });
            }
            Storage::Parked(agpr) => self.copy(to, register(agpr)),
            Storage::Scratch(offset) if to.bank().is_per_lane() => self.access(Direction::Load, to, offset),
            Storage::Scratch(_) => self.with_lanes(1, |writer| {
                writer.reload(writer.carrier(Bank::Vector), storage);
                writer.copy(to, register(writer.carrier(Bank::Vector)));
            }),
        }
    }

    /// Stores or loads all lanes of the VGPRs whose inactive lanes belong to the caller.
    pub fn whole_wave(&mut self, direction: Direction) {
        let saved = &self.frame.whole_wave;
        if !saved.is_empty() {
            self.with_lanes(-1, |writer| {
                let (vgprs, agprs) = saved.split_at(saved.partition_point(|it| it.0.bank() == Bank::Vector));
                let order = if matches!(direction, Direction::Store) { [vgprs, agprs] } else { [agprs, vgprs] };
                order.into_iter().flatten().for_each(|&(saved, offset)| writer.access(direction, saved, offset))
            });
        }
    }

    fn with_lanes(&mut self, mask: i32, write: impl FnOnce(&mut Self)) {
        let opcode = Opcode::S_MOV_MASK.for_wave(self.target);
        let dwords = self.target.mask_dwords();
        let keeper = self.frame.exec_keeper.expect("the frame has one wherever exec is changed");
        let [keeper, exec] = [keeper, Physical::EXEC].map(|first| Operand::Physical { first, dwords });
        self.push(opcode, Unary { dst: keeper, src0: exec });
        self.push(opcode, Unary { dst: exec, src0: Operand::Immediate(mask) });
        write(self);
        self.push(opcode, Unary { dst: exec, src0: keeper });
        self.sealed = self.instructions.len();
    }

    /// Splits an offset into the frame into a scalar operand, which it may have to compute, and an immediate.
    fn address(&mut self, offset: u32) -> (Operand, u32) {
        let zero = Operand::Immediate(0);
        let near = offset % (*self.target.offset_range(self.target.scratch_class()).end() as u32 + 1);
        let mut base = self.stack_pointer.map_or(zero, register);
        if let Some(pair) = self.frame.far_offset.filter(|_| near != offset) {
            let sum = register(pair);
            let condition = register(pair.plus(1));
            let far = Operand::Immediate((offset - near).wrapping_mul(self.target.stack_scale()) as i32);
            if base == zero {
                self.push(Opcode::S_MOV_B32, Unary { dst: sum, src0: far });
            } else {
                self.push(Opcode::S_CSELECT_B32, Binary { dst: condition, src0: Operand::Immediate(1), src1: zero });
                self.push(Opcode::S_ADD_I32, Binary { dst: sum, src0: base, src1: far });
                self.push(Opcode::S_CMP_LG_U32, ScalarComparison { src0: condition, src1: zero });
            }
            base = sum;
        }
        (base, near)
    }

    fn access(&mut self, direction: Direction, vgpr: Physical, offset: u32) {
        if vgpr.bank() == Bank::Accumulator {
            let carrier = self.carrier(Bank::Vector);
            if matches!(direction, Direction::Store) {
                self.copy(carrier, register(vgpr));
                return self.access(direction, carrier, offset);
            }
            self.access(direction, carrier, offset);
            return self.copy(vgpr, register(carrier));
        }
        let (scalar_offset, near) = self.address(offset);
        let descriptor = self.scratch_descriptor.map(|first| Operand::Physical { first, dwords: 4 });
        let (data, offset, policy) = (register(vgpr), near as i32, CachePolicy::empty());
        let base = Some(scalar_offset).filter(|base| base.is_register());
        let by_base = |opcodes: [Opcode; 2]| opcodes[usize::from(base.is_some())];
        let access = match (direction, descriptor) {
            (Direction::Store, Some(descriptor)) => {
                let operands =
                    BufferStore { data, address: None, descriptor, scalar_offset, offset, policy, swizzle: false };
                Instruction::new(Opcode::BUFFER_STORE_DWORD_OFFSET, operands, self.location)
            }
            (Direction::Load, Some(descriptor)) => {
                let operands =
                    BufferLoad { dst: data, address: None, descriptor, scalar_offset, offset, policy, swizzle: false };
                Instruction::new(Opcode::BUFFER_LOAD_DWORD_OFFSET, operands, self.location)
            }
            (Direction::Store, None) => {
                let opcode = by_base([Opcode::SCRATCH_STORE_DWORD_ST, Opcode::SCRATCH_STORE_DWORD_SADDR]);
                Instruction::new(opcode, ScratchStore { data, base, offset, policy }, self.location)
            }
            (Direction::Load, None) => {
                let opcode = by_base([Opcode::SCRATCH_LOAD_DWORD_ST, Opcode::SCRATCH_LOAD_DWORD_SADDR]);
                Instruction::new(opcode, ScratchLoad { dst: data, base, offset, policy }, self.location)
            }
        };
        let memory = Some(MemoryAccess::new(AddressSpace::Private, 4));
        self.instructions.push(Instruction { memory, ..access });
    }
}
