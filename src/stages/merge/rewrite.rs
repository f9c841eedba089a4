//! Builds the instruction that replaces a run of accesses, and sends the users of the old results to the new one.

use smallvec::SmallVec;

use super::Merger;
use super::accesses::Access;
use super::narrow;
use super::shapes::Shape;
use crate::diagnostic::{Location, Outcome};
use crate::forms::mir::alias::{ByteRange, Footprint, reach};
use crate::forms::mir::shapes::{Binary, BinaryWithCarry, Unary};
use crate::forms::mir::{Encoding, Function, Instruction, Operand, Operands};
use crate::ops::MemoryAccess;
use crate::target::{Bank, Field, MemoryClass, Opcode, RegisterClass};

/// The part of a merged load's result that each old result has become, by virtual register.
#[derive(Default)]
pub struct Renaming(Vec<Option<Operand>>);

impl Renaming {
    fn insert(&mut self, old: Operand, new: Operand) {
        if let Some(register) = old.virtual_register() {
            self.0.resize(self.0.len().max(register.index() + 1), None);
            self.0[register.index()] = Some(new);
        }
    }

    #[inline]
    fn resolve(&self, mut operand: Operand) -> Operand {
        while let Operand::Virtual { register, first, dwords } = operand
            && let Some(Some(new)) = self.0.get(register.index())
        {
            operand = new.part(first, dwords);
        }
        operand
    }

    pub fn apply(&self, function: &mut Function) {
        if !self.0.is_empty() {
            let instructions = function.blocks.iter_mut().flat_map(|block| &mut block.instructions);
            instructions.flat_map(Instruction::uses_mut).for_each(|operand| *operand = self.resolve(*operand));
        }
    }
}

/// An LDS address with a constant added, for pairs whose offsets do not fit.
#[derive(Clone, Copy)]
pub struct Rebased {
    address: Operand,
    added: i32,
    sum: Operand,
    position: usize,
}

/// How far a rebased address is kept alive to be shared.
const REBASE_DISTANCE: usize = 64;

impl Merger<'_> {
    /// `members` are in the order of their offsets.
    pub(super) fn replace(&mut self, members: &[usize], shape: &Shape) {
        let run: SmallVec<[Access; 4]> = members.iter().map(|&index| self.accesses.list[index]).collect();
        let is_store = run[0].footprint.writes;
        let meeting = *if is_store { members.iter().max() } else { members.iter().min() }.expect("a run has members");
        let Access { position, location, .. } = self.accesses.list[meeting];
        for access in &run {
            self.remarks.taken_over(access.location, location);
            self.remarks.withdraw("offset", Outcome::BOTH, access.location);
        }
        let model = self.instruction(&run[0]).clone();
        // Of several registers with one value, only those of the access at the meeting place are sure to be set there.
        let is_level = self.accesses.list[meeting].displacement == run[0].displacement;
        let at_meeting = self.instruction(&self.accesses.list[meeting]);
        let [address, scalar_offset] =
            [Field::Address, Field::ScalarOffset].map(|field| if is_level { at_meeting } else { &model }.get(field));
        self.leaves_dead_code |= run.iter().any(|access| {
            let instruction = self.instruction(access);
            instruction.get(Field::Address) != address || instruction.get(Field::ScalarOffset) != scalar_offset
        });
        let mut operands = Operands::new();
        for slot in shape.opcode.info().operands() {
            let old = match slot.field {
                Field::Address => address,
                Field::ScalarOffset => scalar_offset,
                field => model.get(field),
            };
            let old = old.unwrap_or(Operand::Immediate(0));
            operands.push(match (slot.field, shape.pair) {
                (Field::Dst, _) => self.result(&run, shape, slot.dwords(self.target)),
                (Field::Data, None) => self.joined_data(&run, position, location),
                (Field::Data1, _) => self.data(&run[1]),
                (Field::Address, Some((_, added))) if added != 0 => self.rebase(old, added, position, location),
                (Field::Offset, Some(([low, _], _))) => Operand::Immediate(low),
                (Field::Offset1, Some(([_, high], _))) => Operand::Immediate(high),
                (Field::Offset, None) if shape.offset != run[0].place().offset => {
                    Operand::Immediate(shape.offset as i32 / run[0].info.offset_unit(self.target))
                }
                (Field::Format, _) => Operand::Immediate(shape.format),
                _ => old,
            });
        }
        let access = MemoryAccess { align_log2: shape.align_log2, ..common_facts(&run) };
        let merged = Instruction { opcode: shape.opcode, memory: Some(access), location, operands, ..model };
        let place = ByteRange { offset: shape.offset, bytes: shape.bytes, ..run[0].place() };
        let kept = &mut self.accesses.list[meeting];
        kept.footprint = Footprint { access, writes: is_store, place: Some(place) };
        kept.info = merged.info().memory.unwrap_or(kept.info);
        self.function.blocks[self.block].instructions[position] = merged;
        for (&index, access) in members.iter().zip(&run).filter(|(index, _)| **index != meeting) {
            self.accesses.list[index].is_gone = true;
            self.edits.remove(access.position);
        }
    }

    pub(super) fn instruction(&self, access: &Access) -> &Instruction {
        &self.function.blocks[self.block].instructions[access.position]
    }

    /// The data of adjoining stores, as registers and constant dwords.
    pub(super) fn packed<'b>(&self, run: impl Iterator<Item = &'b Access>) -> Option<SmallVec<[Operand; 4]>> {
        let parts = narrow::packed(run.map(|access| (access, self.data(access))), self.addresses.as_ref())?;
        // An SGPR may have moved on since each lane took its bytes from it, in a loop that lanes leave at different times.
        parts.iter().all(|&part| self.function.bank_of(part).is_none_or(Bank::is_per_lane)).then_some(parts)
    }

    fn data(&self, access: &Access) -> Operand {
        self.renaming.resolve(self.instruction(access).data())
    }

    fn result(&mut self, run: &[Access], shape: &Shape, dwords: u8) -> Operand {
        let olds: SmallVec<[Operand; 4]> = run.iter().map(|access| self.instruction(access).dst()).collect();
        let bank = self.function.bank_of(olds[0]).unwrap_or(Bank::Vector);
        let registers = olds.iter().filter_map(|old| old.virtual_register());
        let divergent = { registers }.any(|register| self.function.registers[register.index()].divergent);
        let result = self.function.new_register(RegisterClass::new(bank, dwords));
        self.function.registers.last_mut().expect("one was just added").divergent = divergent;
        let follow_on = shape.pair.is_some() || run[0].info.class == MemoryClass::TypedBuffer;
        let mut next = 0;
        for (access, old) in run.iter().zip(olds) {
            let first = if follow_on { next } else { ((access.place().offset - shape.offset) / 4) as u8 };
            if narrow::is_narrow(access) {
                let byte = ((access.place().offset - shape.offset) % 4) as u8;
                let extraction = narrow::extraction(self.instruction(access), access, result.part(first, 1), byte);
                self.addresses.iter_mut().for_each(|addresses| addresses.note(&extraction, None));
                self.edits.insert(access.position + 1, extraction);
            } else if self.is_aligned(bank, first, old.dwords()) {
                self.renaming.insert(old, result.part(first, old.dwords()));
            } else {
                let parts: Operands =
                    [old].into_iter().chain((0..old.dwords()).map(|it| result.part(first + it, 1))).collect();
                self.edits.insert(access.position + 1, Instruction::new(Opcode::REG_SEQUENCE, &parts, access.location));
            }
            next += old.dwords();
        }
        result
    }

    /// Whether an operand can name so many dwords from this place of a tuple on.
    fn is_aligned(&self, bank: Bank, first: u8, dwords: u8) -> bool {
        u16::from(first).is_multiple_of(self.target.alignment(RegisterClass::new(bank, dwords)))
    }

    /// The data of the stores as one tuple.
    fn joined_data(&mut self, run: &[Access], position: usize, location: Location) -> Operand {
        let packed = self.packed(run.iter()).expect("the run was chosen for its data");
        let mut parts: Operands = packed.into_iter().map(|part| self.in_vgprs(part, position, location)).collect();
        self.leaves_dead_code |= run.iter().any(narrow::is_narrow);
        let whole = parts[0].part(0, parts.iter().map(|part| part.dwords()).sum());
        let follows = |pair: &[Operand]| pair[0].part(pair[0].dwords(), pair[1].dwords()) == pair[1];
        let is_misplaced =
            matches!(whole, Operand::Virtual { first, dwords, .. } if !self.is_aligned(Bank::Vector, first, dwords));
        if parts.windows(2).all(follows) && !is_misplaced {
            return whole;
        }
        if !self.is_aligned(Bank::Vector, 1, 2) {
            parts = parts.iter().flat_map(|&part| (0..part.dwords()).map(move |it| part.part(it, 1))).collect();
        }
        let tuple = self.function.new_register(RegisterClass::new(Bank::Vector, whole.dwords()));
        parts.insert(0, tuple);
        self.edits.insert(position, Instruction::new(Opcode::REG_SEQUENCE, &parts, location));
        tuple
    }

    fn in_vgprs(&mut self, value: Operand, position: usize, location: Location) -> Operand {
        if value.is_register() {
            return self.renaming.resolve(value);
        }
        let register = self.function.new_register(RegisterClass::VGPR);
        let copy = Instruction::new(Opcode::V_MOV_B32, Unary { dst: register, src0: value }, location);
        self.edits.insert(position, Instruction { encoding: Encoding::Short, ..copy });
        register
    }

    fn rebase(&mut self, address: Operand, added: i32, position: usize, location: Location) -> Operand {
        let serves = |last: &Rebased| {
            (last.address, last.added) == (address, added)
                && (last.position..last.position + REBASE_DISTANCE).contains(&position)
        };
        if let Some(last) = self.rebased.filter(serves) {
            return last.sum;
        }
        let (sum, constant) = (self.function.new_register(RegisterClass::VGPR), Operand::Immediate(added));
        let addition = if Opcode::V_ADD_U32.info().exists_on(self.target) {
            Instruction {
                encoding: Encoding::Short,
                ..Instruction::new(Opcode::V_ADD_U32, Binary { dst: sum, src0: constant, src1: address }, location)
            }
        } else {
            let addend = self.function.new_register(RegisterClass::SGPR);
            let carry = self.function.new_register(self.target.mask_class());
            self.edits
                .insert(position, Instruction::new(Opcode::S_MOV_B32, Unary { dst: addend, src0: constant }, location));
            Instruction::new(
                Opcode::V_ADD_CO_U32,
                BinaryWithCarry { dst: sum, dst2: carry, src0: addend, src1: address },
                location,
            )
        };
        self.edits.insert(position, addition);
        self.rebased = Some(Rebased { address, added, sum, position });
        sum
    }
}

/// What holds for every access of the run.
fn common_facts(run: &[Access]) -> MemoryAccess {
    run.iter().fold(run[0].footprint.access, |common, access| {
        let own = access.footprint.access;
        let object = if common.object == own.object { own.object } else { MemoryAccess::UNKNOWN_OBJECT };
        let space = if common.space == own.space { own.space } else { reach(access.info.class) };
        MemoryAccess { flags: common.flags & own.flags, object, space, ..common }
    })
}
