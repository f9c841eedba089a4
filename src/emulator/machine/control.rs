//! Branches, calls, waits, barriers, and the wave's hardware registers.

use super::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use super::wave::{Indexing, State, Wave};
use super::{Faultable, Machine, RETURN_ADDRESS};
use crate::emulator::reader::Mode;
use crate::forms::machine_code::Instruction;
use crate::target::{Field, MESSAGES, Named, Opcode, Physical};

// The hardware registers that the emulator models. The others read as zero.
const MODE: u32 = 1;
const MEMORY_BASES: u32 = 15;
const FLAT_SCRATCH_LOW: u32 = 20;
const FLAT_SCRATCH_HIGH: u32 = 21;

/// The trap that a debugger catches, and that does nothing without one.
const DEBUG_TRAP: u32 = 3;
const WORKGROUP_BARRIER: u16 = u16::MAX;
/// The message that asks for the time.
const REAL_TIME: u32 = 131;
/// A message that compilers add on their own.
const RELEASE_HINT: &str = "MSG_DEALLOC_VGPRS";

impl Machine<'_> {
    pub(super) fn control(&mut self, wave: &mut Wave, instruction: &Instruction) -> Faultable {
        use Opcode::*;
        let value = instruction.immediate(Field::Value) as u32;
        let (result, source) = (instruction.get(Field::Dst), wave.read(instruction.get(Field::Src0), 0));
        let after = self.program.slots[wave.next].address;
        match instruction.opcode {
            S_ENDPGM if wave.has_signalled => return Err("the wave ends between the halves of a barrier".into()),
            S_ENDPGM => (wave.state, wave.has_stopped) = (State::Ended, true),
            S_BARRIER => (wave.arrivals, wave.state) = (wave.arrivals + 1, State::AtBarrier),
            S_BARRIER_SIGNAL_IMM | S_BARRIER_WAIT if (source as u16 | value as u16) != WORKGROUP_BARRIER => {
                return Err("only the workgroup's barrier, number -1, is supported".into());
            }
            S_BARRIER_SIGNAL_IMM if wave.has_signalled => return Err("the wave signals twice before it waits".into()),
            S_BARRIER_SIGNAL_IMM => (wave.arrivals, wave.has_signalled) = (wave.arrivals + 1, true),
            S_BARRIER_WAIT if !wave.has_signalled => {
                return Err("the wave waits at a barrier that it has not signalled".into());
            }
            S_BARRIER_WAIT => (wave.has_signalled, wave.state) = (false, State::AtBarrier),
            S_GETPC_B64 => wave.write(result, 0, after.into()),
            S_SETPC_B64 | S_SWAPPC_B64 => {
                wave.write(result, 0, after.into());
                go_to(wave, source as u64, self.program.jump_to(source as u64))?;
            }
            S_SENDMSG_RTN_B32 | S_SENDMSG_RTN_B64 if value != REAL_TIME => wave.write(result, 0, 0),
            // Two compilations have to find the same time.
            S_MEMTIME | S_MEMREALTIME | S_SENDMSG_RTN_B32 | S_SENDMSG_RTN_B64 if self.invented.is_some() => {
                wave.write(result, 0, 1)
            }
            S_MEMTIME | S_MEMREALTIME | S_SENDMSG_RTN_B32 | S_SENDMSG_RTN_B64 => {
                wave.write(result, 0, self.instructions.into())
            }
            S_GETREG_B32 => {
                let (register, first, mask) = bit_range(value);
                wave.write(result, 0, ((hardware_register(wave, register) & mask) >> first).into());
            }
            S_SETREG_B32 | S_SETREG_IMM32_B32 => set_hardware_register(wave, value, source as u32),
            S_DENORM_MODE => wave.mode = wave.mode.with(Mode::DENORMALS, value << Mode::DENORMALS.trailing_zeros()),
            S_ROUND_MODE => wave.mode = wave.mode.with(Mode::ROUNDING, value),
            S_SET_GPR_IDX_ON => {
                let (index, operands) = (source as u32 & 0xff, value & 15);
                wave.indexing = Some(Indexing { index, operands: operands as u8 });
                wave.fill(Physical::M0, 0, &[wave.scalar(Physical::M0) & !0xf0ff | operands << 12 | index]);
            }
            S_SENDMSG if Named::name_in(MESSAGES, value as u16, self.target) != Some(RELEASE_HINT) => {
                self.invented.iter_mut().for_each(|memory| memory.effects.send(value, wave.scalar(Physical::M0)));
            }
            S_SET_GPR_IDX_OFF => wave.indexing = None,
            S_TRAP if value != DEBUG_TRAP => return Err("the program traps".into()),
            S_SETHALT | S_SENDMSGHALT | S_CODE_END => return Err("the wave halts".into()),
            opcode if is_taken(wave, opcode) => {
                let address = after.wrapping_add(instruction.immediate(Field::Target).wrapping_mul(4));
                go_to(wave, address, self.program.flow_to(address))?;
            }
            // What is left is a branch not taken or a wait, or concerns only timing and caches.
            _ => {}
        }
        Ok(())
    }
}

/// `slot` is the one at the address.
fn go_to(wave: &mut Wave, address: u64, slot: Option<usize>) -> Faultable {
    match slot {
        Some(index) => wave.next = index,
        None if address == RETURN_ADDRESS => wave.state = State::Ended,
        None => return Err(format!("there is no instruction at address {address:#x}").into()),
    }
    Ok(())
}

fn is_taken(wave: &Wave, opcode: Opcode) -> bool {
    match opcode {
        Opcode::S_BRANCH => true,
        Opcode::S_CBRANCH_SCC0 => !wave.scc(),
        Opcode::S_CBRANCH_SCC1 => wave.scc(),
        Opcode::S_CBRANCH_VCCZ => wave.mask(Physical::VCC) == 0,
        Opcode::S_CBRANCH_VCCNZ => wave.mask(Physical::VCC) != 0,
        Opcode::S_CBRANCH_EXECZ => wave.exec() == 0,
        Opcode::S_CBRANCH_EXECNZ => wave.exec() != 0,
        _ => false,
    }
}

/// The register, the first bit and the mask that a `hwreg` operand names.
fn bit_range(operand: u32) -> (u32, u32, u32) {
    let first = operand >> 6 & 31;
    (operand & 63, first, u32::MAX >> (31 - (operand >> 11 & 31)) << first)
}

fn hardware_register(wave: &Wave, register: u32) -> u32 {
    match register {
        MODE => wave.mode.0,
        MEMORY_BASES => SHARED_APERTURE | PRIVATE_APERTURE >> 16,
        FLAT_SCRATCH_LOW => wave.scalar(Physical::FLAT_SCRATCH),
        FLAT_SCRATCH_HIGH => wave.scalar(Physical::FLAT_SCRATCH.plus(1)),
        _ => 0,
    }
}

fn set_hardware_register(wave: &mut Wave, operand: u32, bits: u32) {
    let (register, first, mask) = bit_range(operand);
    let value = hardware_register(wave, register) & !mask | bits << first & mask;
    match register {
        MODE => wave.mode = Mode(value),
        FLAT_SCRATCH_LOW => wave.fill(Physical::FLAT_SCRATCH, 0, &[value]),
        FLAT_SCRATCH_HIGH => wave.fill(Physical::FLAT_SCRATCH.plus(1), 0, &[value]),
        _ => {}
    }
}
