//! Starts a launch as a runtime would, and collects what it leaves.

mod arguments;
mod driver;
mod grid;
mod invent;
mod kernel;
mod shader;

use std::collections::BTreeMap;

use super::Fallible;
use super::launch::{Argument, Data, Launch, Outcome};
use super::machine::{Machine, REGION_LIMIT, Show, WAVE_SCRATCH_SPAN};
use super::reader::{Descriptor, Mode, Program};
use crate::target::ShaderStage;

/// The address of each buffer, by its argument's index.
type Buffers = BTreeMap<usize, u64>;

pub fn run<'launch>(program: &Program, launch: &'launch Launch, show: Option<Show>) -> Fallible<Outcome<'launch>> {
    let entry = program.entry(&launch.kernel)?;
    let mut descriptor = program.descriptor(&launch.kernel)?;
    // Drivers flush them unless a shader asks for more, and invented integers are denormals as floats.
    let is_graphics = descriptor.stage.is_some_and(|stage| stage != ShaderStage::Compute);
    if let Some(kept) = launch.f32_denormals.or(launch.invent.filter(|_| is_graphics).map(|_| false)) {
        descriptor.mode = descriptor.mode.with(Mode::F32_DENORMALS, if kept { u32::MAX } else { 0 });
    }
    check_limits(&descriptor)?;
    if launch.args.len() > REGION_LIMIT {
        return Err(format!("the launch is past the limit of {REGION_LIMIT} arguments"));
    }
    let mut machine = Machine::new(program, launch, descriptor, show.map(|show| show as Show));
    let mut addresses = Buffers::new();
    for (index, argument) in launch.args.iter().enumerate() {
        if let Argument::Buffer(data) = argument {
            addresses.insert(index, machine.memory.add_buffer(format!("argument {index}"), &data.bytes));
        }
    }
    let outputs = match &launch.inputs {
        Some(inputs) => shader::run(&mut machine, launch, inputs, &addresses, entry)?,
        None if launch.invent.is_some() && !machine.descriptor.is_kernel() => {
            shader::run(&mut machine, launch, &BTreeMap::new(), &addresses, entry)?
        }
        None => {
            kernel::run(&mut machine, launch, program.metadata(&launch.kernel), &addresses, entry)?;
            BTreeMap::new()
        }
    };
    let mut buffers = BTreeMap::new();
    for (index, address) in addresses {
        buffers.insert(
            index,
            Data { element: launch.buffer(index)?.element, bytes: machine.memory.contents(address).to_vec() },
        );
    }
    let effects = machine.invented.map(|memory| memory.effects);
    Ok(Outcome { launch, buffers, outputs, effects, instructions: machine.instructions, cycles: machine.cycles })
}

fn check_limits(&Descriptor { target, lds_bytes, scratch_bytes, .. }: &Descriptor) -> Fallible {
    let (lds_limit, scratch_limit) = (target.generation().lds_bytes, WAVE_SCRATCH_SPAN / target.wave_size());
    if lds_bytes > lds_limit {
        return Err(format!("{lds_bytes} bytes of LDS are past the limit of {lds_limit} on {}", target.gpu.name));
    }
    if scratch_bytes > scratch_limit {
        return Err(format!("the function's scratch is past the limit of {scratch_limit} bytes for a lane"));
    }
    Ok(())
}
