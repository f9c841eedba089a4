//! Folds the extraction and the placing of bytes and words into the instructions beside them.
//!
//! ```text
//! %1 = V_BFE_U32 %0, 8, 8
//! %3 = V_ADD_U32 %1, %2          becomes          %4 = V_ADD_U32_sdwa %0 (byte 1), %2, into word 1
//! %4 = V_LSHLREV_B32 16, %3
//! ```
//!
//! SDWA takes eight bytes, so an extraction goes only if all its readers can do without it, and the code gets no longer.

use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Encoding, Function, Instruction, Modifiers, Operand, Sdwa, Selector, Source, illegal_source};
use crate::ops::Type;
use crate::target::{Feature, Field, Format, Opcode};

const WHOLE: Sdwa = Sdwa { result: Selector::Dword, sources: [Selector::Dword; 2], signed: 0 };
const SDWA_BYTES: u32 = 8;

/// A part of a VGPR, which an instruction moves to or from the bottom of its result. The rest is zeros or the sign.
#[derive(Clone, Copy)]
struct Part {
    of: Operand,
    selector: Selector,
    signed: bool,
}

#[derive(Clone, Copy, Default)]
struct Register {
    reads: u32,
    constant: Option<u32>,
    /// The index of the instruction that defines it, while the sweep is under the same exec.
    definition: Option<u32>,
    /// If it is an extraction: of what, how many reads could do without it, and how many bytes those would grow.
    part: Option<Part>,
    foldable_reads: u32,
    growth: u32,
}

struct Folder<'a> {
    function: &'a mut Function,
    registers: Vec<Register>,
    edits: Edits,
}

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    let instructions = || function.blocks.iter().flat_map(|block| &block.instructions);
    if !function.target.has(Feature::SdwaEncoding) || !instructions().any(may_move_part) {
        return Ok(());
    }
    let mut registers = vec![Register::default(); function.registers.len()];
    instructions().for_each(|instruction| {
        for register in instruction.uses().iter().filter_map(|operand| operand.virtual_register()) {
            registers[register.index()].reads += 1;
        }
        if let Some(bits) = instruction.moved_constant()
            && let Some(result) = whole_dword(function, instruction.dst())
        {
            registers[result].constant = Some(bits as u32);
        }
    });
    let mut folder = Folder { function, registers, edits: Edits::default() };
    for block in 0..folder.function.blocks.len() {
        let mut instructions = std::mem::take(&mut folder.function.blocks[block].instructions);
        let mut first = 0;
        for stretch in instructions.split_inclusive_mut(Instruction::writes_exec) {
            if stretch
                .iter()
                .any(|it| may_move_part(it) && folder.extraction(it).or_else(|| folder.placing(it)).is_some())
            {
                folder.survey(stretch);
                folder.fold(stretch, first, remarks);
            }
            first += stretch.len();
        }
        folder.function.blocks[block].instructions = instructions;
        folder.edits.apply(&mut folder.function.blocks[block]);
    }
    Ok(())
}

/// Rules out what shifts or masks by a constant that is no byte's or word's.
#[inline]
fn may_move_part(instruction: &Instruction) -> bool {
    use Opcode::*;
    let constants: &[i32] = match instruction.opcode {
        V_AND_B32 => &[0xff, 0xffff],
        V_BFE_U32 | V_BFE_I32 => return true,
        V_LSHRREV_B32 | V_ASHRREV_I32 | V_LSHLREV_B32 => &[16, 24],
        V_LSHRREV_B16 | V_ASHRREV_I16 | V_LSHLREV_B16 => &[8],
        _ => return false,
    };
    instruction.src0().immediate().is_none_or(|constant| constants.contains(&constant))
}

/// The index of a virtual register of one dword.
fn whole_dword(function: &Function, operand: Operand) -> Option<usize> {
    operand
        .virtual_register()
        .map(|register| register.index())
        .filter(|&index| function.registers[index].class.dwords == 1)
}

fn selector(offset: u32, width: u32) -> Option<Selector> {
    match (offset, width) {
        (0 | 8 | 16 | 24, 8) => {
            Some([Selector::Byte0, Selector::Byte1, Selector::Byte2, Selector::Byte3][offset as usize / 8])
        }
        (0 | 16, 16) => Some([Selector::Word0, Selector::Word1][offset as usize / 16]),
        _ => None,
    }
}

fn selectors(instruction: &Instruction) -> Sdwa {
    if let Encoding::Sdwa(sdwa) = instruction.encoding { sdwa } else { WHOLE }
}

impl Folder<'_> {
    fn constant(&self, operand: Operand) -> Option<u32> {
        operand
            .immediate()
            .map(|bits| bits as u32)
            .or_else(|| self.registers[operand.virtual_register()?.index()].constant)
    }

    fn part(&self, instruction: &Instruction, of: Operand, offset: u32, width: u32, signed: bool) -> Option<Part> {
        let is_plain = instruction.modifiers == Modifiers::default() && selectors(instruction) == WHOLE;
        let in_vgpr = of.virtual_register().is_some() && self.function.is_in_vgprs(of);
        selector(offset, width).filter(|_| is_plain && in_vgpr).map(|selector| Part { of, selector, signed })
    }

    fn extraction(&self, instruction: &Instruction) -> Option<Part> {
        let opcode = instruction.opcode;
        let (of, offset, width) = match opcode {
            Opcode::V_BFE_U32 | Opcode::V_BFE_I32 => {
                (instruction.src0(), self.constant(instruction.src1())?, self.constant(instruction.src2())?)
            }
            Opcode::V_LSHRREV_B32 | Opcode::V_ASHRREV_I32 => {
                self.constant(instruction.src0()).map(|by| (instruction.src1(), by, 32u32.wrapping_sub(by)))?
            }
            Opcode::V_LSHRREV_B16 | Opcode::V_ASHRREV_I16 => {
                (instruction.src1(), self.constant(instruction.src0()).filter(|&by| by == 8)?, 8)
            }
            Opcode::V_AND_B32 => {
                let low_bits = |mask, of| {
                    let mask = self.constant(mask).filter(|mask| mask.wrapping_add(1).is_power_of_two())?;
                    Some((of, 0, mask.count_ones()))
                };
                let (first, second) = (instruction.src0(), instruction.src1());
                low_bits(first, second).or_else(|| low_bits(second, first))?
            }
            _ => return None,
        };
        self.part(
            instruction,
            of,
            offset,
            width,
            matches!(opcode, Opcode::V_BFE_I32 | Opcode::V_ASHRREV_I32 | Opcode::V_ASHRREV_I16),
        )
    }

    fn placing(&self, instruction: &Instruction) -> Option<Part> {
        let bits = match instruction.opcode {
            Opcode::V_AND_B32 => return self.extraction(instruction),
            Opcode::V_LSHLREV_B32 => 32u32,
            Opcode::V_LSHLREV_B16 => 16,
            _ => return None,
        };
        let by = self.constant(instruction.src0()).filter(|&by| by > 0)?;
        self.part(instruction, instruction.src1(), by, bits.wrapping_sub(by), false)
    }

    /// The bytes that an instruction is likely to take.
    fn bytes(&self, instruction: &Instruction) -> u32 {
        let (info, target) = (instruction.info(), self.function.target);
        let sources = info.sources().iter().zip(instruction.uses());
        let has_literal = sources
            .into_iter()
            .any(|(place, &operand)| matches!(Source::of(self.function, operand, place.ty), Source::Literal(_)));
        let in_vgpr = |field| instruction.get(field).is_none_or(|it| self.function.is_in_vgprs(it));
        let is_short = info.has_short(target)
            && instruction.modifiers == Modifiers::default()
            && selectors(instruction) == WHOLE
            && (in_vgpr(Field::Src1) || info.commuted.is_some() && in_vgpr(Field::Src0));
        (if is_short { 4 } else { 8 }) + 4 * u32::from(has_literal)
    }

    /// Whether the instruction has the encoding, for the operands that it has.
    fn takes_sdwa(&self, instruction: &Instruction) -> bool {
        let (info, target, modifiers) = (instruction.info(), self.function.target, instruction.modifiers);
        let has_other_modifiers =
            Modifiers { negate: 0, absolute: 0, clamp: modifiers.clamp && info.format == Format::Vopc, ..modifiers }
                != Modifiers::default();
        // A mask that it reads would have to be moved to vcc.
        info.has_sdwa(target)
            && !has_other_modifiers
            && info.sources().iter().all(|source| source.ty != Type::I1 && !source.tied)
            && illegal_source(self.function, &Instruction { encoding: Encoding::Sdwa(WHOLE), ..instruction.clone() })
                .is_none()
    }

    /// Each of the first two sources, if it is an extraction that a selector can stand for: its register, and the part.
    #[inline]
    fn extracted_sources(&self, instruction: &Instruction) -> [Option<(usize, Part)>; 2] {
        let uses = instruction.uses();
        let extracted = |number: usize| {
            let register = uses.get(number)?.virtual_register()?.index();
            let part = self.registers[register].part?;
            let place = instruction.info().sources().get(number)?;
            let signed = part.signed
                && (place.ty.total_bits() > 16 || !matches!(part.selector, Selector::Word0 | Selector::Word1));
            let is_integer = !place.ty.is_float() && instruction.modifiers.negate | instruction.modifiers.absolute == 0;
            let is_whole = selectors(instruction).sources[number] == Selector::Dword;
            (is_whole && (!signed || is_integer)).then_some((register, Part { signed, ..part }))
        };
        [extracted(0), extracted(1)]
    }

    /// Finds the extractions, and what it would take to fold each.
    fn survey(&mut self, instructions: &[Instruction]) {
        for (index, instruction) in instructions.iter().enumerate().filter(|(_, it)| it.info().format.is_vector_alu()) {
            let part = if may_move_part(instruction) { self.extraction(instruction) } else { None };
            let sources = self.extracted_sources(instruction);
            let count = sources.iter().flatten().count() as u32;
            if part.is_none() && count > 0 && self.takes_sdwa(instruction) {
                let growth = SDWA_BYTES.saturating_sub(self.bytes(instruction)) / count;
                for (register, _) in sources.into_iter().flatten() {
                    self.registers[register].foldable_reads += 1;
                    self.registers[register].growth += growth;
                }
            }
            if let Some(result) =
                instruction.definitions().first().and_then(|&result| whole_dword(self.function, result))
            {
                (self.registers[result].part, self.registers[result].definition) = (part, Some(index as u32));
            }
        }
    }

    /// `first` is the index of the first instruction in its block.
    fn fold(&mut self, instructions: &mut [Instruction], first: usize, remarks: &mut Remarks) {
        for index in 0..instructions.len() {
            let instruction = &mut instructions[index];
            let result = instruction.definitions().first().and_then(|result| result.virtual_register());
            let Some(result) = result.filter(|_| instruction.info().format.is_vector_alu()).map(|it| it.index()) else {
                continue;
            };
            let Register { part, reads, foldable_reads, growth, .. } = self.registers[result];
            let is_folded = part.is_some() && reads == foldable_reads && growth <= self.bytes(instruction);
            if !is_folded {
                self.registers[result].part = None;
                self.fold_sources(instruction);
            }
            if is_folded || may_move_part(instruction) && self.fold_placing(instructions, index).is_some() {
                remarks.taken("sdwa", instructions[index].location, || {
                    "a byte or word selector does this instruction's work".into()
                });
                self.edits.remove(first + index);
            }
        }
        for result in instructions.iter().filter_map(|it| it.definitions().first()?.virtual_register()) {
            (self.registers[result.index()].part, self.registers[result.index()].definition) = (None, None);
        }
    }

    fn fold_sources(&mut self, instruction: &mut Instruction) {
        for (number, source) in self.extracted_sources(instruction).iter().enumerate() {
            let Some((_, part)) = source else { continue };
            let mut sdwa = selectors(instruction);
            (sdwa.sources[number], sdwa.signed) = (part.selector, sdwa.signed | u8::from(part.signed) << number);
            (instruction.uses_mut()[number], instruction.encoding) = (part.of, Encoding::Sdwa(sdwa));
        }
    }

    /// Has the instruction whose result this one places do so itself.
    fn fold_placing(&mut self, instructions: &mut [Instruction], index: usize) -> Option<()> {
        let (part, result) = (self.placing(&instructions[index])?, instructions[index].dst());
        let (source, placed) =
            (self.registers[part.of.virtual_register()?.index()], whole_dword(self.function, result)?);
        let producer = &mut instructions[source.definition.filter(|_| source.reads == 1)? as usize];
        let sdwa = selectors(producer);
        (sdwa.result == Selector::Dword && !producer.modifiers.clamp && self.takes_sdwa(producer)).then_some(())?;
        *producer.dst_mut() = result;
        producer.encoding = Encoding::Sdwa(Sdwa { result: part.selector, ..sdwa });
        self.registers[placed].definition = source.definition;
        Some(())
    }
}
