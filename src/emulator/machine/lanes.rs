//! Instructions that move values between lanes, or choose their registers at run time.

use super::Faultable;
use super::wave::{MOST_LANES, Wave, lanes};
use crate::forms::machine_code::{Dpp, Instruction, Operand, Registers, Swizzle};
use crate::forms::mir::Modifiers;
use crate::target::{Feature, Field, LaneSource, Opcode, Physical, Target};

/// The instruction with m0, or the index of `s_set_gpr_idx_on`, added to its register numbers. `None` if it has no index.
pub fn indexed(wave: &Wave, instruction: &Instruction) -> Faultable<Option<Instruction>> {
    use Opcode::*;
    const FIELDS: [Field; 4] = [Field::Src0, Field::Src1, Field::Src2, Field::Dst];
    let m0 = wave.scalar(Physical::M0);
    let is_vector = instruction.info().format.is_vector_alu();
    let (opcode, index, fields) = match (instruction.opcode, wave.indexing) {
        (V_MOVRELS_B32, _) => (V_MOV_B32, m0, 0b0001),
        (V_MOVRELD_B32, _) => (V_MOV_B32, m0, 0b1000),
        (V_MOVRELSD_B32, _) => (V_MOV_B32, m0, 0b1001),
        (S_MOVRELS_B32, _) => (S_MOV_B32, m0, 0b0001),
        (S_MOVRELD_B32, _) => (S_MOV_B32, m0, 0b1000),
        (S_MOVRELS_B64, _) => (S_MOV_B64, m0, 0b0001),
        (S_MOVRELD_B64, _) => (S_MOV_B64, m0, 0b1000),
        (opcode, Some(indexing)) if is_vector => (opcode, indexing.index, indexing.operands),
        _ => return Ok(None),
    };
    let mut moved = Instruction { opcode, ..instruction.clone() };
    for position in lanes(u64::from(fields) & 15).filter_map(|bit| instruction.info().position(FIELDS[bit])) {
        let Some(registers) = moved.operands[position].registers().filter(|it| it.is_vector() == is_vector) else {
            continue;
        };
        let count = if is_vector { 256 } else { Physical::VCC.index() };
        if index as usize + registers.numbers().end > count {
            return Err(format!("{registers} with the index {} is beyond the last register", index as i32).into());
        }
        moved.operands[position] =
            Operand::Registers(Registers { first: registers.first.plus(index as u16), ..registers });
    }
    Ok(Some(moved))
}

/// The lane that a DPP instruction reads. `None` if the lane is not written, and `Some(None)` if it reads zero.
pub fn dpp_source(wave: &Wave, dpp: Dpp, lane: usize) -> Option<Option<usize>> {
    if dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 == 0 {
        return None;
    }
    let start = |group: u8| lane - lane % usize::from(group);
    let source = match dpp.source()? {
        LaneSource::Permute { choices, group } => {
            let choice = choices >> (group.ilog2() * (lane - start(group)) as u32);
            Some(start(group) + choice as usize % usize::from(group))
        }
        LaneSource::Shift { distance, group, wraps } => {
            let place = (lane - start(group)) as isize + isize::from(distance);
            let wrapped = place.rem_euclid(group.into());
            (wraps || wrapped == place).then_some(start(group) + wrapped as usize)
        }
        LaneSource::Broadcast { group } => start(group).checked_sub(1),
        LaneSource::Share(choice) => Some(start(16) + usize::from(choice)),
        LaneSource::Flip(bits) => Some(lane ^ usize::from(bits)),
    };
    let source = source.filter(|&source| dpp.fetches_inactive || wave.exec() >> source & 1 != 0);
    (source.is_some() || dpp.reads_zero).then_some(source)
}

/// Returns whether the instruction is one of this file's.
pub fn execute(wave: &mut Wave, instruction: &Instruction, target: Target) -> bool {
    let exec = wave.exec();
    let field = |field| instruction.get(field);
    let chosen_lane = |wave: &Wave| wave.dword(field(Field::Src1), 0, 0) as usize % wave.size;
    match instruction.opcode {
        Opcode::V_NOP => {}
        Opcode::V_READFIRSTLANE_B32 => {
            wave.write(field(Field::Dst), 0, wave.read(field(Field::Src0), lanes(exec).next().unwrap_or(0)));
        }
        Opcode::V_READLANE_B32 => wave.write(field(Field::Dst), 0, wave.read(field(Field::Src0), chosen_lane(wave))),
        Opcode::V_WRITELANE_B32 => wave.write(field(Field::Dst), chosen_lane(wave), wave.read(field(Field::Src0), 0)),
        Opcode::V_SWAP_B32 => {
            for lane in lanes(exec) {
                let values = [Field::Src0, Field::Dst].map(|name| wave.read(field(name), lane));
                wave.write(field(Field::Dst), lane, values[0]);
                wave.write(field(Field::Src0), lane, values[1]);
            }
        }
        Opcode::V_SWAP_B16 => {
            let shift = |bit: u8| 16 * u32::from(instruction.modifiers.select_high & bit != 0);
            let halves = [(field(Field::Dst), shift(Modifiers::RESULT_BIT)), (field(Field::Src0), shift(1))];
            for lane in lanes(exec) {
                let values = halves.map(|(register, shift)| wave.read(register, lane) >> shift & 0xffff);
                for ((register, shift), value) in halves.into_iter().zip(values.into_iter().rev()) {
                    wave.write(register, lane, wave.read(register, lane) & !(0xffff << shift) | value << shift);
                }
            }
        }
        Opcode::V_PERMLANE64_B32 => gather(wave, instruction, |wave, lane| {
            (wave.size == MOST_LANES).then(|| wave.dword(field(Field::Src0), 0, lane ^ (MOST_LANES / 2)))
        }),
        Opcode::V_MBCNT_LO_U32_B32 | Opcode::V_MBCNT_HI_U32_B32 => gather(wave, instruction, |wave, lane| {
            let below = ((1_u64 << lane) - 1) >> if instruction.opcode == Opcode::V_MBCNT_LO_U32_B32 { 0 } else { 32 };
            let count = (wave.dword(field(Field::Src0), 0, lane) & below as u32).count_ones();
            Some(count.wrapping_add(wave.dword(field(Field::Src1), 0, lane)))
        }),
        Opcode::V_PERMLANE16_B32
        | Opcode::V_PERMLANEX16_B32
        | Opcode::V_PERMLANE16_VAR_B32
        | Opcode::V_PERMLANEX16_VAR_B32 => gather(wave, instruction, |wave, lane| permute_row(wave, instruction, lane)),
        Opcode::DS_SWIZZLE_B32 => gather(wave, instruction, |wave, lane| {
            let source = Swizzle(instruction.immediate(Field::Offset) as u16).source(lane);
            Some(from_active(wave, field(Field::Address), source).unwrap_or(0))
        }),
        Opcode::DS_BPERMUTE_B32 => gather(wave, instruction, |wave, lane| {
            Some(from_active(wave, field(Field::Data), addressed_lane(wave, instruction, lane, target)).unwrap_or(0))
        }),
        Opcode::DS_PERMUTE_B32 => gather(wave, instruction, |wave, lane| {
            let sender = lanes(exec).filter(|&sender| addressed_lane(wave, instruction, sender, target) == lane).last();
            Some(sender.map_or(0, |sender| wave.dword(field(Field::Data), 0, sender)))
        }),
        _ => return false,
    }
    true
}

/// Computes the result of each active lane before it writes any.
fn gather(wave: &mut Wave, instruction: &Instruction, value: impl Fn(&Wave, usize) -> Option<u32>) {
    let mut values = [None; MOST_LANES];
    lanes(wave.exec()).for_each(|lane| values[lane] = value(wave, lane));
    for (lane, value) in values.into_iter().enumerate() {
        value.inspect(|&value| wave.write(instruction.get(Field::Dst), lane, value.into()));
    }
}

fn from_active(wave: &Wave, operand: Operand, lane: usize) -> Option<u32> {
    (wave.exec() >> lane & 1 != 0).then(|| wave.dword(operand, 0, lane))
}

fn addressed_lane(wave: &Wave, instruction: &Instruction, lane: usize, target: Target) -> usize {
    let address =
        wave.dword(instruction.get(Field::Address), 0, lane).wrapping_add(instruction.immediate(Field::Offset) as u32);
    let reach = if target.has(Feature::PermutesWithinHalves) { MOST_LANES / 2 } else { wave.size };
    lane - lane % reach + address as usize / 4 % reach
}

/// The first bit of `op_sel` lets it read an inactive lane; the second gives zero for one.
fn permute_row(wave: &Wave, instruction: &Instruction, lane: usize) -> Option<u32> {
    let choice = match instruction.info().position(Field::Src2) {
        Some(_) => {
            wave.dword(instruction.get(if lane % 16 < 8 { Field::Src1 } else { Field::Src2 }), 0, 0) >> (lane % 8 * 4)
        }
        None => wave.dword(instruction.get(Field::Src1), 0, lane),
    };
    let crosses = matches!(instruction.opcode, Opcode::V_PERMLANEX16_B32 | Opcode::V_PERMLANEX16_VAR_B32);
    let row = lane & !15 ^ if crosses { 16 } else { 0 };
    let (operand, source) = (instruction.get(Field::Src0), row + (choice & 15) as usize);
    match instruction.immediate(Field::Controls) & 3 {
        0 => from_active(wave, operand, source),
        2 => from_active(wave, operand, source).or(Some(0)),
        _ => Some(wave.dword(operand, 0, source)),
    }
}
