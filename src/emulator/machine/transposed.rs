//! The loads from LDS that exchange items between lanes.

use super::place::LaneAddress;
use super::wave::{MOST_LANES, Wave};
use super::{Faultable, Machine, in_lane};
use crate::forms::machine_code::Instruction;
use crate::target::{Field, Opcode};

/// The lanes that exchange items, and the items that each loads.
const GROUP: usize = 16;
const ITEMS: usize = 4;

impl Machine<'_> {
    /// Item `e` of lane `l` of a group is item `l % 4` of what lane `4 e + l / 4` addresses.
    pub(super) fn load_transposed(&mut self, wave: &mut Wave, instruction: &Instruction) -> Faultable {
        if instruction.opcode != Opcode::DS_READ_B64_TR_B16 {
            return Err("the instruction is not supported".into());
        }
        if wave.exec() != u64::MAX {
            return Err("the instruction needs all lanes on".into());
        }
        let mut loaded = [[0; 2 * ITEMS]; MOST_LANES];
        for (lane, bytes) in loaded.iter_mut().enumerate() {
            let address = wave.dword(instruction.get(Field::Address), 0, lane);
            let place = LaneAddress::Lds(address.wrapping_add(instruction.immediate(Field::Offset) as u32).into());
            in_lane(lane, self.read(wave, place, bytes))?;
        }
        for lane in 0..MOST_LANES {
            let source = |item| u64::from_le_bytes(loaded[lane - lane % GROUP + ITEMS * item + lane % GROUP / ITEMS]);
            let items = (0..ITEMS).map(|item| (source(item) >> (16 * (lane % ITEMS)) & 0xffff) << (16 * item));
            wave.write(instruction.get(Field::Dst), lane, items.sum::<u64>().into());
        }
        Ok(())
    }
}
