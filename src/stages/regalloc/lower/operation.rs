//! Makes the step of a real instruction: its slots, with what the hardware asks of their registers.

use smallvec::SmallVec;

use super::overlap::Sharing;
use super::{Lowering, UNNAMED, is_scratch_descriptor};
use crate::diagnostic::Result;
use crate::forms::mir::{Encoding, Instruction, Operand};
use crate::ops::Type;
use crate::stages::regalloc::program::{Kind, OperandSlot, Program, Reach, Role, Tuple};
use crate::target::{Bank, Feature, Field, Format, Implicit, Opcode, Physical, Properties, Target};

/// How much an operand needs to be vcc.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Vcc {
    No,
    Wanted,
    Needed,
}

fn is_wide_store(instruction: &Instruction, target: Target) -> bool {
    target.has(Feature::WideStoreReadsLate) && instruction.get(Field::Data).is_some_and(|data| data.dwords() > 2)
}

impl Lowering<'_> {
    /// `position` is absent for an implicit operand.
    #[inline(always)]
    fn push_operand(&mut self, operand: Operand, position: Option<usize>, role: Role, vcc: Vcc) -> Result<()> {
        if !self.is_allocated(operand) {
            let is_descriptor = matches!(operand, Operand::Physical { first, .. } if is_scratch_descriptor(first));
            self.program.reads_scratch_descriptor |= is_descriptor;
            return Ok(());
        }
        let values =
            if matches!(role, Role::Read | Role::Consumed) { self.read(operand)? } else { self.define(operand) };
        self.push_values(operand, values, position, role, vcc);
        Ok(())
    }

    #[inline(always)]
    fn push_values(&mut self, operand: Operand, values: Tuple, position: Option<usize>, role: Role, vcc: Vcc) {
        let (position, fixed) = match operand {
            Operand::Physical { first, .. } => (None, Some(first)),
            _ => (position.map(|position| position as u8), (vcc == Vcc::Needed).then_some(Physical::VCC)),
        };
        if vcc == Vcc::Wanted {
            self.program.values[self.program.names[values.first as usize]].wants_vcc = true;
        }
        self.push_slot(values, self.function.bank_of(operand).unwrap_or(Bank::Scalar), role, position, fixed);
    }

    fn push_implicit(&mut self, operand: Operand, role: Role) -> Result<()> {
        self.push_operand(operand, None, role, Vcc::No)
    }

    /// Most instructions are arithmetic or branches on virtual registers that may be anywhere, and need none of the rest.
    #[inline]
    pub fn lower_ordinary(&mut self, instruction: &Instruction) -> Option<()> {
        let info = instruction.info();
        let operands = &instruction.operands[..];
        let slots = self.program.slots.len();
        let records = info.operands();
        let results = usize::from(instruction.results);
        let is_ordinary = match info.format {
            Format::Vop2 | Format::Vopc | Format::Vop3 | Format::Sop2 => true,
            Format::Vop1 | Format::Sop1 => instruction.moved_constant().is_none(),
            _ if instruction.opcode == Opcode::SI_IF => !self.program.writes_inactive_lanes,
            _ => instruction.opcode == Opcode::SI_END_CF,
        };
        let has_demands = info.is(Properties::EARLY_CLOBBER)
            || info.writes_inactive_lanes()
            || (info.reads | info.writes).contains(Implicit::VCC);
        if !is_ordinary || has_demands || records.len() != operands.len() {
            return None;
        }
        let mut has_mask = false;
        let mut widths = 1;
        for (operand, record) in operands.iter().zip(records) {
            match *operand {
                Operand::Virtual { dwords, .. } if !record.tied => widths |= dwords,
                Operand::Immediate(_) | Operand::Block(_) => {}
                _ => return None,
            }
            has_mask |= record.ty == Type::I1;
        }
        let need = if has_mask { self.need_for_vcc(instruction) } else { Vcc::No };
        if need == Vcc::Needed || has_mask && self.mask_overtaking_sources(instruction).is_some() {
            return None;
        }
        let registers = &self.function.registers[..];
        let (definitions, sources) = operands.split_at(results);
        let slot = |values, bank, role, position| OperandSlot {
            values,
            bank,
            role,
            operand: Some(position),
            fixed: None,
            dying: 0,
        };
        for (&operand, position) in sources.iter().zip(instruction.results..) {
            let Operand::Virtual { register, first, dwords } = operand else { continue };
            let values = Tuple { first: self.bases[register.index()] + u32::from(first), dwords };
            if self.program.names[values.first as usize] == UNNAMED {
                self.program.slots.truncate(slots);
                return None;
            }
            self.program.slots.push(slot(values, registers[register.index()].class.bank, Role::Read, position));
        }
        let reads = self.program.slots.len() - slots;
        for (&operand, position) in definitions.iter().zip(0..) {
            let Operand::Virtual { register, first, dwords } = operand else { continue };
            let values = Tuple { first: self.bases[register.index()] + u32::from(first), dwords };
            let bank = registers[register.index()].class.bank;
            self.define_virtual(values, bank);
            self.program.slots.push(slot(values, bank, Role::Write, position));
        }
        let Program { slots: all, names, values, .. } = &mut self.program;
        if need == Vcc::Wanted {
            let is_mask = |slot: &&OperandSlot| slot.operand.is_some_and(|at| records[usize::from(at)].ty == Type::I1);
            all[slots..].iter().filter(is_mask).for_each(|it| values[names[it.values.first as usize]].wants_vcc = true);
        }
        let accumulator = instruction.opcode.in_place(self.function.target).map(|form| form.position as u8);
        let reuse = accumulator.and_then(|at| all[slots..].iter().position(|slot| slot.operand == Some(at)));
        let is_simple = widths == 1 && !has_mask && accumulator.is_none() && info.format != Format::Pseudo;
        let step = self.push_step(Kind::Instruction(self.origin), slots, reads);
        step.reuse = reuse.map(|read| read as u8);
        step.is_plain = is_simple && step.writes == 1;
        Some(())
    }

    pub fn lower_operation(&mut self, instruction: &Instruction) -> Result<()> {
        let info = instruction.info();
        let target = self.function.target;
        let asm = self.function.inline_assembly(instruction).map(|(asm, _)| asm);
        let sharing = Sharing { instruction, asm, early_mask: self.mask_overtaking_sources(instruction), target };
        let separated = self.separate_tied_sources(&sharing)?;
        let slots = self.program.slots.len();
        let vcc = Operand::Physical { first: Physical::VCC, dwords: target.mask_dwords() };
        let results = usize::from(instruction.results);
        let records = info.operands();
        let need = if records.iter().any(|it| it.ty == Type::I1) { self.need_for_vcc(instruction) } else { Vcc::No };
        let vcc_at =
            |position: usize| if records.get(position).is_some_and(|it| it.ty == Type::I1) { need } else { Vcc::No };
        let mut ties: SmallVec<[(usize, u8); 2]> = SmallVec::new();
        let accumulator = instruction.opcode.in_place(target).map(|form| form.position);
        let mut reuse = None;
        for (position, &operand) in instruction.operands.iter().enumerate().skip(results) {
            // The source of an indexed read follows its tuple.
            if !operand.is_register() || position == results && instruction.indexed_tuple().is_some() {
                continue;
            }
            let tied_to = sharing.tied_result(position).filter(|_| self.is_allocated(operand));
            let read = (self.program.slots.len() - slots) as u8;
            if let Some(result) = tied_to {
                ties.push((result, read));
            }
            if matches!(operand, Operand::Virtual { .. }) && accumulator == Some(position) {
                reuse = Some(read);
            }
            let role = if tied_to.is_some() { Role::Consumed } else { Role::Read };
            match separated.iter().find(|&&(source, _)| source == position) {
                Some(&(_, values)) => self.push_values(operand, values, Some(position), role, vcc_at(position)),
                None => self.push_operand(operand, Some(position), role, vcc_at(position))?,
            }
        }
        if info.reads.contains(Implicit::VCC) {
            self.push_implicit(vcc, Role::Read)?;
        }
        let reads = self.program.slots.len() - slots;
        // The block's `S_OR_SAVEEXEC` has defined the result of an `SI_ELSE`.
        for position in (0..results).filter(|_| instruction.opcode != Opcode::SI_ELSE) {
            let role = match ties.iter().find(|tie| tie.0 == position) {
                Some(&(_, read)) => Role::Tied(read),
                None if sharing.clobbers_early(position) => Role::EarlyWrite,
                None => Role::Write,
            };
            self.push_operand(instruction.operands[position], Some(position), role, vcc_at(position))?;
            if let Role::Tied(read) = role {
                self.link_affinities(self.program.slots[slots + usize::from(read)].values);
            }
        }
        if info.writes.contains(Implicit::VCC) {
            self.push_implicit(vcc, Role::Write)?;
        }
        for &first in asm.iter().flat_map(|asm| &asm.clobbers) {
            let is_output = |output: &Operand| output.overlaps(Operand::Physical { first, dwords: 1 });
            if !instruction.definitions().iter().any(is_output) {
                self.push_implicit(Operand::Physical { first, dwords: 1 }, Role::EarlyWrite)?;
            }
        }
        let reach = if self.function.writes_inactive_lanes(instruction) {
            Reach::AllLanes
        } else {
            self.reserve_for_region(instruction)
        };
        let reads_late = info.memory.is_some()
            && (is_wide_store(instruction, target)
                || target.has(Feature::Xnack) && self.has_neighbouring_access(instruction));
        let is_call = instruction.opcode == Opcode::SI_CALL;
        self.program.calls.extend(is_call.then_some(self.program.steps.len() as u32));
        let step = self.push_step(Kind::Instruction(self.origin), slots, reads);
        step.reuse = reuse;
        step.is_call = is_call;
        step.reads_late = reads_late;
        step.reach = reach;
        Ok(())
    }

    /// Gives a branch a result that nothing reads, if the region that it opens writes lanes that are off.
    fn reserve_for_region(&mut self, instruction: &Instruction) -> Reach {
        if !matches!(instruction.opcode, Opcode::SI_IF | Opcode::SI_ELSE) {
            return Reach::ActiveLanes;
        }
        let next = self.blocks_ignoring_exec.get(self.blocks_ignoring_exec.partition_point(|&it| it <= self.block));
        if next.zip(instruction.branch_target()).is_none_or(|(&next, join)| next >= join) {
            return Reach::ActiveLanes;
        }
        for bank in Bank::per_lane() {
            let room = Tuple { first: self.program.names.len() as u32, dwords: self.widest_ignoring_exec[bank] };
            for _ in 0..room.dwords {
                let value = self.new_value(bank);
                self.program.names.push(value);
            }
            if room.dwords > 0 {
                self.push_slot(room, bank, Role::Write, None, None);
            }
        }
        Reach::Reserves
    }

    /// Gives these values an affinity to those of the last slot.
    fn link_affinities(&mut self, from: Tuple) {
        let Program { names, values, slots, .. } = &mut self.program;
        for (&value, &affinity) in names[from.range()].iter().zip(&names[slots[slots.len() - 1].values.range()]) {
            values[value].affinity = affinity;
        }
    }

    /// Of an instruction that has a lane mask among its operands.
    fn need_for_vcc(&self, instruction: &Instruction) -> Vcc {
        // The short encoding takes a VGPR as its second source, and no other bank.
        let in_vgpr = |field| instruction.get(field).and_then(|it| self.function.bank_of(it)) == Some(Bank::Vector);
        let info = instruction.info();
        match instruction.encoding {
            _ if !matches!(info.format, Format::Vopc | Format::Vop2) => Vcc::No,
            Encoding::Sdwa(_)
                if info.format == Format::Vopc && self.function.target.has(Feature::SdwaCompareAnyMask) =>
            {
                Vcc::No
            }
            Encoding::Short | Encoding::Sdwa(_) => Vcc::Needed,
            _ if instruction.modifiers != Default::default() || !info.has_short(self.function.target) => Vcc::No,
            _ if in_vgpr(Field::Src1) || info.commuted.is_some() && in_vgpr(Field::Src0) => Vcc::Wanted,
            _ => Vcc::No,
        }
    }

    fn has_neighbouring_access(&self, instruction: &Instruction) -> bool {
        let kind = |format: Format| (format == Format::Smem, format.is_vector_memory());
        let own = kind(instruction.info().format);
        let instructions = &self.function.blocks[self.block.index()].instructions;
        let before = &instructions[..self.origin as usize];
        let after = &instructions[self.origin as usize + 1..];
        let is_real = |other: &&Instruction| other.info().format != Format::Pseudo;
        let neighbours = || [before.iter().rev().take(4).find(is_real), after.iter().take(4).find(is_real)];
        own != (false, false) && neighbours().iter().flatten().any(|other| kind(other.info().format) == own)
    }
}
