//! The registers of a shader or a function whose launch invents its inputs, and those that it leaves as effects.

use crate::emulator::Fallible;
use crate::emulator::invention::Invention;
use crate::emulator::machine::{Machine, Wave, lanes, words};
use crate::emulator::reader::Descriptor;
use crate::forms::machine_code::{Operand, Registers};
use crate::target::{Convention, Physical, ShaderStage};

/// In a merged stage: the vertices and primitives of the workgroup, and the lanes of each of the two parts.
const GROUP_COUNTS: Physical = Physical::sgpr(2);
const WAVE_COUNTS: Physical = Physical::sgpr(3);

/// Lanes that are off keep their garbage, but for the helper lanes of pixels.
pub fn fill_registers(wave: &mut Wave, descriptor: &Descriptor, invention: Invention) {
    let is_pixel = descriptor.stage == Some(ShaderStage::Pixel);
    let mut filled = wave.exec();
    if is_pixel {
        let covered = filled & invention.coverage();
        wave.fill(Physical::EXEC, 0, &words(covered));
        filled = lanes(covered).fold(0, |quads, lane| quads | 15 << (lane - lane % 4));
    }
    // Many are pointers, so the integers among them are aligned.
    let aligned = |word: u32| if word < 1 << 16 { 4 * word } else { word };
    let sgprs: Vec<_> = (0..Physical::VCC.0).map(|number| aligned(invention.word(("s", u32::from(number))))).collect();
    wave.fill(Physical::sgpr(0), 0, &sgprs);
    for lane in lanes(filled) {
        let value = |number: u32| match (descriptor.stage, number) {
            _ if is_pixel => invention.in_pixel(("v", number), lane),
            (Some(_), 0) => lane as u32,
            (Some(ShaderStage::Compute), 1 | 2) => 0,
            _ => invention.word(("v", number, lane)),
        };
        wave.fill(Physical::vgpr(0), lane, &(0..descriptor.vgprs).map(value).collect::<Vec<_>>());
    }
    if descriptor.stage.is_some_and(|stage| descriptor.target.is_merged(Convention::Shader(stage))) {
        let [first, second] = [0, 1].map(|part| wave.size as u32 - invention.choice(("lanes", part)) % 16);
        wave.fill(GROUP_COUNTS, 0, &[first << 12 | second << 22]);
        // It is the only wave of its workgroup.
        wave.fill(WAVE_COUNTS, 0, &[first | second << 8 | 1 << 28]);
    }
}

/// `known` has the registers of the result. Without it, a function that returns and has done nothing else is taken to
/// have its result in v0. `entered` has the lanes that it began with.
pub fn note_results(machine: &mut Machine, wave: &Wave, known: Option<&[(Physical, u8)]>, entered: u64) -> Fallible {
    let Some(memory) = machine.invented.as_mut().filter(|_| !wave.has_stopped) else { return Ok(()) };
    let guessed = [(Physical::vgpr(0), 32)];
    let can_guess = memory.effects.is_empty() && machine.descriptor.vgprs > 0;
    for &(first, bits) in known.unwrap_or(if can_guess { &guessed } else { &[] }) {
        let register = Registers::new(first, 1);
        wave.check_arrived(register).map_err(|why| format!("at the end of the function, {why}"))?;
        if register.is_vector() && u32::from(first.number()) >= machine.descriptor.vgprs {
            return Err(format!("the result {register} is beyond the VGPRs that the function declares"));
        }
        for lane in lanes(if register.is_vector() { wave.exec() & entered } else { 1 }) {
            let value = wave.dword(Operand::Registers(register), 0, lane);
            memory.effects.set(format!("result {register}"), register.is_vector().then_some(lane), value, bits.into());
        }
    }
    Ok(())
}
