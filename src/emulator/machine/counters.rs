//! The counters of the data shares, which a wave updates as a whole.

use super::invented::{Cell, Space};
use super::place::{LaneAddress, Writer};
use super::wave::{Wave, lanes};
use super::{Faultable, Machine};
use crate::forms::machine_code::Instruction;
use crate::target::{Field, Opcode, Physical};

/// Where the counters that have no address are taken to lie in the global data share.
const UNADDRESSED: u64 = 1 << 20;

pub fn is_counter(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, DS_APPEND | DS_CONSUME | DS_ORDERED_COUNT | DS_ADD_GS_REG_RTN | DS_SUB_GS_REG_RTN)
}

impl Machine<'_> {
    /// Each active lane gets the old value.
    pub(super) fn update_counter(&mut self, wave: &mut Wave, instruction: &Instruction) -> Faultable {
        let Some(first) = lanes(wave.exec()).next() else { return Ok(()) };
        let (offset, m0) = (instruction.immediate(Field::Offset), u64::from(wave.scalar(Physical::M0)));
        let operand = |field| wave.dword(instruction.get(field), 0, first);
        let (address, step) = match instruction.opcode {
            Opcode::DS_APPEND => (m0 + offset, wave.exec().count_ones()),
            Opcode::DS_CONSUME => (m0 + offset, wave.exec().count_ones().wrapping_neg()),
            Opcode::DS_ORDERED_COUNT => (2 * UNADDRESSED + (m0 << 18 | offset << 2), operand(Field::Address)),
            Opcode::DS_ADD_GS_REG_RTN => (UNADDRESSED + offset, operand(Field::Data)),
            _ => (UNADDRESSED + offset, operand(Field::Data).wrapping_neg()),
        };
        let place = match instruction.immediate(Field::Gds) {
            0 => self.or_invented(LaneAddress::Lds(address), None),
            _ if self.invented.is_some() => {
                LaneAddress::Invented(Cell { space: Space::Gds, offset: address, lane: None })
            }
            _ => return Err("the global data share needs a launch with \"invent\"".into()),
        };
        let mut old = [0; 4];
        self.read(wave, place, &mut old)?;
        let old = u32::from_le_bytes(old);
        self.write(wave, first, place, Writer::Atomic, &old.wrapping_add(step).to_le_bytes())?;
        lanes(wave.exec()).for_each(|lane| wave.write(instruction.get(Field::Dst), lane, old.into()));
        Ok(())
    }
}
