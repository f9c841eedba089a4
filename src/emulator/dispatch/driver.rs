//! What the hardware and the driver of each triple give a shader beside its arguments, so that it finds its scratch.

use super::kernel::scratch_descriptor;
use crate::emulator::machine::{Cell, Machine, SCRATCH_WORDS, Space, Wave, words};
use crate::forms::machine_code::{Operand, Registers};
use crate::target::{Convention, Feature, Input, Os, Physical, ShaderStage, pal};

/// The low half of the address of PAL's table, unless the launch gives another.
const PAL_TABLE: u32 = 0x7ab1_e000;
/// The address of Mesa's table in invented memory.
const INVENTED_TABLE: u64 = 0x0100_7ab1_e000;

/// `given` has a bit for each SGPR that the launch has filled. Those stay, but for one that the scratch needs.
pub fn start_shader(machine: &mut Machine, wave: &mut Wave, given: u128) {
    let (target, stage) = (machine.descriptor.target, machine.descriptor.stage);
    let is_given = |register: Physical| given >> register.index() & 1 != 0;
    let offer = |wave: &mut Wave, register: Physical, value: u32| {
        if !is_given(register) {
            wave.fill(register, 0, &[value]);
        }
    };
    let is_merged = stage.is_some_and(|stage| target.is_merged(Convention::Shader(stage)));
    let mut free_sgpr = (u128::BITS - given.leading_zeros()) as u16;
    match target.os {
        Os::Mesa => {
            let table = match stage {
                Some(ShaderStage::Compute) => SCRATCH_WORDS,
                // The other entries describe rings.
                _ if let Some(memory) = &mut machine.invented => {
                    memory.give(
                        Cell { space: Space::Global, offset: INVENTED_TABLE, lane: None },
                        &bytes(&SCRATCH_WORDS),
                    );
                    words(INVENTED_TABLE)
                }
                _ => words(machine.memory.add("the driver's table".into(), bytes(&SCRATCH_WORDS), false)),
            };
            (0..).zip(table).for_each(|(number, word)| offer(wave, Physical::sgpr(number), word));
            free_sgpr = free_sgpr.max(Input::DriverTable.dwords().into());
        }
        Os::Pal => {
            let register = pal::table_register(is_merged);
            offer(wave, register, PAL_TABLE);
            let low = wave.dword(Operand::Registers(Registers::new(register, 1)), 0, 0);
            let mut descriptor = scratch_descriptor(target);
            descriptor[3] |= u32::from(target.wave_size() == 32) << pal::WIDE_STRIDE_BIT;
            // Only the entry of the shader's own kind is valid.
            let entry = |is_compute| match stage {
                Some(stage) if (stage == ShaderStage::Compute) != is_compute => [0; 4],
                _ => descriptor,
            };
            machine.memory.pal_table = Some((low, bytes([entry(false), entry(true)].as_flattened())));
            free_sgpr = free_sgpr.max(1);
        }
        Os::None | Os::Hsa => {}
    }
    if target.has(Feature::ArchitectedScratch) || machine.invented.is_some() {
        return;
    }
    let offset = wave.scratch_offset();
    if !is_merged {
        if free_sgpr < Physical::VCC.0 {
            wave.fill(Physical::sgpr(free_sgpr), 0, &[offset]);
        }
    } else if !is_given(Physical::MERGED_WAVE_OFFSET) || machine.descriptor.declares_scratch {
        wave.fill(Physical::MERGED_WAVE_OFFSET, 0, &[offset]);
    }
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
