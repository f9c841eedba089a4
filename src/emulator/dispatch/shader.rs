//! Runs one wave of a shader or a callable function, from the registers that the launch gives.

use std::collections::BTreeMap;

use super::Buffers;
use super::grid::Grid;
use super::kernel::{fill_trap_registers, scratch_descriptor};
use crate::emulator::Fallible;
use crate::emulator::launch::{Element, Input, Launch, Output, little_endian};
use crate::emulator::machine::{BufferDescriptor, Machine, RETURN_ADDRESS, Wave, words};
use crate::emulator::reader::{Descriptor, Origin};
use crate::forms::machine_code::{Operand, Registers};
use crate::target::{Feature, Physical, Target};

/// The most that a descriptor's stride field holds.
const STRIDE_LIMIT: u16 = (1 << 14) - 1;

/// Returns the exports, and the registers that the launch's expectations name.
pub fn run(
    machine: &mut Machine,
    launch: &Launch,
    inputs: &BTreeMap<String, Input>,
    buffers: &Buffers,
    entry: usize,
) -> Fallible<BTreeMap<String, Output>> {
    let target = machine.descriptor.target;
    let given =
        inputs.values().find_map(|input| if let Input::Lanes(data) = input { Some(data.values().len()) } else { None });
    let grid = Grid::new(launch, given.map_or(target.wave_size(), |lanes| lanes as u32), None)?;
    let lanes = grid.block.iter().product::<u32>() as usize;
    if lanes > target.wave_size() as usize || grid.size != grid.block {
        return Err(format!("a launch with \"inputs\" is one wave, with a limit of {} lanes", target.wave_size()));
    }
    let mut wave = Wave::new(&machine.descriptor, 0, lanes, entry);
    // A shader's arguments may be in any SGPR, and a function's in those that its caller does not set up.
    let (is_shader, invent) = (machine.descriptor.is_shader, |wave: &mut Wave, descriptor: &Descriptor| {
        launch.invent.inspect(|&invention| super::invent::fill_registers(wave, descriptor, invention));
    });
    if !is_shader {
        invent(&mut wave, &machine.descriptor);
    }
    start_as_callee(&mut wave, &machine.descriptor);
    if is_shader {
        invent(&mut wave, &machine.descriptor);
    }
    let mut given_sgprs = 0;
    for (name, input) in inputs {
        let first = first_register(name)?;
        let values =
            lane_values(input, launch, buffers, lanes, target).map_err(|why| format!("the input `{name}`: {why}"))?;
        if matches!(input, Input::Lanes(_)) && !first.is_vector() {
            return Err(format!("the input `{name}` is scalar, so it takes a \"value\" and no \"lanes\""));
        }
        values.iter().enumerate().for_each(|(lane, dwords)| wave.fill(first.first, lane, dwords));
        if first.first < Physical::VCC {
            let numbers = (first.numbers().start..Physical::VCC.index()).take(values[0].len());
            given_sgprs |= numbers.map(|number| 1 << number).sum::<u128>();
        }
    }
    if is_shader {
        super::driver::start_shader(machine, &mut wave, given_sgprs);
    }
    let entered = wave.exec();
    machine.run_workgroup(std::slice::from_mut(&mut wave), [0; 3])?;
    let mut outputs = std::mem::take(&mut machine.exports);
    outputs.values_mut().for_each(|output| output.values.truncate(lanes));
    for (name, element) in launch.expect.iter().filter_map(|it| it.output.as_ref().zip(it.element)) {
        let values = match outputs.remove(name) {
            Some(export) => export.values,
            None => register_values(machine, &wave, name, element, lanes)?,
        };
        outputs.insert(name.clone(), Output { element, values });
    }
    if let Some(memory) = &mut machine.invented {
        outputs.iter().for_each(|(name, output)| output.add_to(&mut memory.effects, name));
        outputs.retain(|name, _| launch.expect.iter().any(|it| it.output.as_ref() == Some(name)));
    }
    super::invent::note_results(machine, &wave, launch.results.as_deref(), entered)?;
    Ok(outputs)
}

/// What a caller provides: scratch, a stack at its start, and a place to return to.
fn start_as_callee(wave: &mut Wave, descriptor: &Descriptor) {
    let target = descriptor.target;
    let [_, flags, records, format] = scratch_descriptor(target);
    let [low, high] = words(wave.scratch_address());
    if !target.has(Feature::ArchitectedScratch) {
        wave.fill(Physical::sgpr(0), 0, &[low, flags & !0xffff | high, records, format]);
    }
    if target.entry_state().has_ids_in_trap_registers {
        let enabled = if descriptor.origin == Origin::Registers { descriptor.workgroup_ids } else { [true; 3] };
        fill_trap_registers(wave, [0; 3], enabled);
    }
    wave.fill(Physical::RETURN_ADDRESS, 0, &words(RETURN_ADDRESS));
    wave.fill(Physical::STACK_POINTER, 0, &[0]);
    let flat_scratch = if target.scratch().flat.is_address() { [low, high] } else { [0, wave.scratch_offset() >> 8] };
    wave.fill(Physical::FLAT_SCRATCH, 0, &flat_scratch);
}

fn first_register(name: &str) -> Fallible<Registers> {
    Registers::read(name).ok_or_else(|| format!("`{name}` is not a register, such as s0 or v2"))
}

/// The dwords of an input in each lane.
fn lane_values(
    input: &Input,
    launch: &Launch,
    buffers: &Buffers,
    lanes: usize,
    target: Target,
) -> Fallible<Vec<Vec<u32>>> {
    let dwords = |bytes: &[u8]| bytes.chunks(4).map(|dword| little_endian(dword) as u32).collect::<Vec<_>>();
    let uniform = match *input {
        Input::Lanes(ref data) if data.values().len() != lanes => {
            return Err(format!(
                "it has {}, but the launch has {lanes}",
                tablegen_lite::count(data.values().len(), "lane")
            ));
        }
        Input::Lanes(ref data) => return Ok(data.bytes.chunks(data.element.bytes()).map(dwords).collect()),
        Input::Value(ref data) => dwords(&data.bytes),
        Input::Address(buffer) => launch.buffer(buffer).map(|_| words(buffers[&buffer]))?.into(),
        Input::Descriptor { stride, .. } if stride > STRIDE_LIMIT => {
            return Err(format!("its stride is past the limit of {STRIDE_LIMIT}"));
        }
        Input::Descriptor { buffer, stride } => {
            let bytes = launch.buffer(buffer)?.bytes.len() as u32;
            dwords(&BufferDescriptor::new(buffers[&buffer], bytes, stride, target).0.to_le_bytes())
        }
    };
    Ok(vec![uniform; lanes])
}

fn register_values(
    machine: &Machine,
    wave: &Wave,
    name: &str,
    element: Element,
    lanes: usize,
) -> Fallible<Vec<Option<u64>>> {
    let first = first_register(name).map_err(|why| format!("{why}, and nothing has exported it"))?;
    let registers = Registers { dwords: element.bytes().div_ceil(4) as u8, ..first };
    machine.check_exist(registers)?;
    wave.check_arrived(registers).map_err(|why| format!("at the end of the function, {why}"))?;
    let lanes = if registers.is_vector() { lanes } else { 1 };
    Ok((0..lanes).map(|lane| Some(wave.read(Operand::Registers(registers), lane) as u64)).collect())
}
