//! Puts `s_delay_alu` before a vector instruction whose source is still being computed.
//!
//! Without it the instruction would stall inside the vector unit, and hold up the other waves. One hint can name the
//! delays of two instructions that are close together.

use std::collections::VecDeque;

use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::ValueOnly;
use crate::forms::mir::{Instruction, Operand};
use crate::target::hazards::Roles;
use crate::target::{Field, Format, Opcode, SKIPS};

/// The places of the fields of the second delay.
const SKIP_SHIFT: u32 = 4;
const SECOND_SHIFT: u32 = 7;

/// A unit whose results take time.
struct Unit {
    /// After so many instructions of any kind, a result is there.
    cycles: usize,
    /// The code for a wait on its last instruction, and how many instructions back the codes go.
    first_code: i32,
    codes: usize,
}

const TRANSCENDENTAL: Unit = Unit { cycles: 10, first_code: 5, codes: 3 };
const VECTOR: Unit = Unit { cycles: 5, first_code: 1, codes: 4 };
const SCALAR: Unit = Unit { cycles: 2, first_code: 9, codes: 1 };
const UNITS: [Unit; 3] = [TRANSCENDENTAL, VECTOR, SCALAR];

/// The last instructions of one unit, the latest first: when each issued, and its halves.
type Recent<'a> = VecDeque<(usize, &'a [Instruction])>;

/// A hint that has room for a second delay.
struct Hint {
    position: usize,
    time: usize,
    value: i32,
}

pub fn mark(instructions: &[Instruction], edits: &mut Edits) {
    if instructions.iter().any(|instruction| instruction.opcode == Opcode::S_DELAY_ALU) {
        return;
    }
    let mut emit = |Hint { position, value, .. }| {
        edits.insert(
            position,
            Instruction::new(Opcode::S_DELAY_ALU, ValueOnly { value }, instructions[position].location),
        );
    };
    let mut recent: [Recent; 3] = Default::default();
    let mut open: Option<Hint> = None;
    let (mut position, mut time) = (0, 0);
    for halves in instructions.chunk_by(|first, _| first.joins_next) {
        let info = halves[0].info();
        if info.format.is_vector_alu() {
            for code in
                UNITS.iter().zip(&mut recent).filter_map(|(unit, recent)| delay(unit, recent, halves, time)).take(2)
            {
                match open.take() {
                    Some(hint) if time - hint.time < SKIPS.len() => {
                        let skip = (time - hint.time) as i32;
                        emit(Hint { value: hint.value | skip << SKIP_SHIFT | code << SECOND_SHIFT, ..hint });
                    }
                    earlier => {
                        earlier.into_iter().for_each(&mut emit);
                        open = Some(Hint { position, time, value: code });
                    }
                }
            }
        }
        let unit = match info.format {
            _ if info.roles.contains(Roles::TRANSCENDENTAL) => Some(0),
            format if format.is_vector_alu() => Some(1),
            Format::Sop1 | Format::Sop2 | Format::Sopk => Some(2),
            // After a wait for the vector unit, all its results are there.
            _ if halves[0].opcode == Opcode::S_WAITCNT_DEPCTR && halves[0].immediate(Field::Value) >> 12 & 15 == 0 => {
                recent.iter_mut().for_each(Recent::clear);
                None
            }
            Format::Sopc | Format::Sopp | Format::Smem => None,
            // Accesses wait for the vector unit, and a pseudo instruction has no known length.
            _ => {
                recent.iter_mut().for_each(Recent::clear);
                open.take_if(|_| info.format == Format::Pseudo).into_iter().for_each(&mut emit);
                None
            }
        };
        if let Some(unit) = unit {
            recent[unit].push_front((time, halves));
            recent[unit].truncate(UNITS[unit].codes);
        }
        position += halves.len();
        time += 1;
    }
    open.into_iter().for_each(emit);
}

/// The code for the unit's latest result that the instruction needs. That and the earlier ones are then there.
fn delay(unit: &Unit, recent: &mut Recent, reader: &[Instruction], now: usize) -> Option<i32> {
    let is_read = |result: &Operand| reader.iter().flat_map(Instruction::uses).any(|source| source.overlaps(*result));
    let mut pending = recent.iter().take_while(|&&(time, _)| now - time < unit.cycles);
    let back = pending.position(|(_, writer)| writer.iter().flat_map(Instruction::definitions).any(is_read))?;
    recent.truncate(back);
    Some(unit.first_code + back as i32)
}
