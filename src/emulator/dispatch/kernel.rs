//! Dispatches a kernel: the packet and the queue, each wave's first registers, and the workgroups one after another.

use super::Buffers;
use super::arguments::Sources;
use super::grid::{Grid, places};
use crate::emulator::Fallible;
use crate::emulator::launch::Launch;
use crate::emulator::machine::{
    Machine, PRIVATE_APERTURE, SCRATCH_ADDRESS, SCRATCH_WORDS, SHARED_APERTURE, Wave, words,
};
use crate::emulator::reader::{Descriptor, KernelMetadata};
use crate::target::{Feature, Input, Physical, Target, USER_INPUTS, WAVE_ID_BITS, WORKITEM_ID_BITS};

/// Where a queue holds the apertures, and its size.
const QUEUE_APERTURES: usize = 0x40;
const QUEUE_BYTES: usize = 256;
/// The header of a packet that dispatches a kernel.
const KERNEL_DISPATCH: u64 = 2;

pub fn run(
    machine: &mut Machine,
    launch: &Launch,
    metadata: Option<&KernelMetadata>,
    buffers: &Buffers,
    entry: usize,
) -> Fallible {
    let origin = machine.descriptor.origin;
    if !machine.descriptor.is_kernel() {
        return Err(format!(
            "`{}` is not a kernel; the launch of a shader or a function gives its \"inputs\"",
            launch.kernel
        ));
    }
    if let Some(output) = launch.expect.iter().find_map(|expectation| expectation.output.as_ref()) {
        return Err(format!("a kernel leaves only buffers, so it has no output `{output}`"));
    }
    let grid = match launch.invent {
        Some(_) if launch.grid.is_none() && launch.block.is_none() => Grid::one_workgroup(metadata),
        _ => Grid::new(launch, 1, metadata)?,
    };
    let mut queue = vec![0; QUEUE_BYTES];
    queue.splice(
        QUEUE_APERTURES..QUEUE_APERTURES + 8,
        [SHARED_APERTURE, PRIVATE_APERTURE].into_iter().flat_map(u32::to_le_bytes),
    );
    let queue = machine.memory.add("the queue".into(), queue, false);
    let segment =
        Sources { launch, buffers, grid: &grid, queue, origin }.segment(metadata, &mut machine.descriptor.lds_bytes)?;
    super::check_limits(&machine.descriptor)?;
    let arguments = machine.memory.add("the argument segment".into(), segment, false);
    let packet = packet(&machine.descriptor, &grid, machine.program.slots[entry].address, arguments);
    let packet = machine.memory.add("the dispatch packet".into(), packet, false);
    let mut user_sgprs = Vec::new();
    for register in enabled_user_sgprs(&machine.descriptor, launch)? {
        user_sgprs.extend(user_words(register, &machine.descriptor, [packet, queue, arguments]));
    }
    user_sgprs.extend(machine.descriptor.has_scratch_size.then_some(machine.descriptor.scratch_bytes));
    user_sgprs.resize(user_sgprs.len().max(machine.descriptor.user_sgpr_count as usize), u32::MAX);
    let Descriptor { target, workgroup_ids, has_workgroup_info, .. } = machine.descriptor;
    let given = user_sgprs.len() + workgroup_ids.into_iter().chain([has_workgroup_info]).filter(|&it| it).count();
    let least = target.input_placement().least_sgprs;
    if given < least.into() {
        return Err(format!("the kernel starts with {given} SGPRs, and {} needs {least} in wave32", target.gpu.name));
    }
    for workgroup in places(grid.workgroup_counts()) {
        let items: Vec<_> = places(grid.workgroup_size(workgroup)).collect();
        let mut waves = start_waves(&machine.descriptor, &user_sgprs, workgroup, &items, entry);
        machine.run_workgroup(&mut waves, workgroup)?;
    }
    Ok(())
}

fn packet(descriptor: &Descriptor, grid: &Grid, code: u64, arguments: u64) -> Vec<u8> {
    let (block, size) = (grid.block.map(|size| (size.into(), 2)), grid.size.map(|size| (size.into(), 4)));
    let sizes = [(descriptor.scratch_bytes.into(), 4), (descriptor.lds_bytes.into(), 4)];
    let fields: [&[(u64, usize)]; 6] = [
        &[(KERNEL_DISPATCH, 2), (grid.dimensions(), 2)],
        &block,
        &[(0, 2)],
        &size,
        &sizes,
        &[(code, 8), (arguments, 8), (0, 8), (0, 8)],
    ];
    fields.concat().into_iter().flat_map(|(value, bytes)| value.to_le_bytes().into_iter().take(bytes)).collect()
}

/// Without a descriptor only their count is declared. Unless the launch names them, they are taken to be the first of
/// the argument pointer, the dispatch pointer, the queue pointer, the dispatch id and flat scratch.
fn enabled_user_sgprs(descriptor: &Descriptor, launch: &Launch) -> Fallible<Vec<Input>> {
    use Input::*;
    let mut enabled = match (&descriptor.user_sgprs, &launch.user_sgprs) {
        (Some(declared), _) => declared.clone(),
        (None, Some(names)) => {
            let find = |name: &String| {
                let known = USER_INPUTS.iter().find(|known| known.1 == name).map(|known| known.0);
                known.ok_or_else(|| {
                    format!("`{name}` is not a user SGPR; those are {}", USER_INPUTS.map(|it| it.1).join(", "))
                })
            };
            names.iter().map(find).collect::<Fallible<_>>()?
        }
        (None, None) => {
            let likely = [KernargPointer, DispatchPointer, QueuePointer, DispatchId, FlatScratchInit].into_iter();
            let likely = likely
                .filter(|&register| register != KernargPointer || !launch.args.is_empty() || launch.invent.is_some());
            likely.take(descriptor.user_sgpr_count as usize / 2).collect()
        }
    };
    enabled.sort_by_key(|&register| register as u8);
    Ok(enabled)
}

pub fn scratch_descriptor(target: Target) -> [u32; 4] {
    [SCRATCH_WORDS[0], SCRATCH_WORDS[1], u32::MAX, target.scratch_descriptor_word()]
}

fn user_words(register: Input, descriptor: &Descriptor, [packet, queue, arguments]: [u64; 3]) -> Vec<u32> {
    match register {
        Input::ScratchDescriptor => scratch_descriptor(descriptor.target).into(),
        Input::DispatchPointer => words(packet).into(),
        Input::QueuePointer => words(queue).into(),
        Input::KernargPointer => words(arguments).into(),
        Input::FlatScratchInit if descriptor.target.scratch().flat.is_address() => words(SCRATCH_ADDRESS).into(),
        Input::FlatScratchInit => vec![0, descriptor.scratch_bytes],
        // The dispatch id.
        _ => vec![0, 0],
    }
}

/// The register of y and z is left as it is unless one of them is enabled.
pub fn fill_trap_registers(wave: &mut Wave, [x, y, z]: [u32; 3], [_, has_y, has_z]: [bool; 3]) {
    wave.fill(Physical::WORKGROUP_X, 0, &[x]);
    if has_y || has_z {
        wave.fill(Physical::WORKGROUP_Y_AND_Z, 0, &[y | if has_z { z << 16 } else { 0 }]);
    }
    let (first, width) = WAVE_ID_BITS;
    let others = wave.scalar(Physical::WAVE_ID) & !(((1 << width) - 1) << first);
    wave.fill(Physical::WAVE_ID, 0, &[others | (wave.index as u32) << first]);
}

fn start_waves(
    descriptor: &Descriptor,
    user_sgprs: &[u32],
    workgroup: [u32; 3],
    items: &[[u32; 3]],
    entry: usize,
) -> Vec<Wave> {
    let waves = items.chunks(descriptor.target.wave_size() as usize);
    let (count, state) = (waves.len() as u32, descriptor.target.entry_state());
    let is_architected = descriptor.target.has(Feature::ArchitectedScratch);
    let start = |(index, items): (usize, &[[u32; 3]])| {
        let mut wave = Wave::new(descriptor, index, items.len(), entry);
        let ids = workgroup.into_iter().zip(descriptor.workgroup_ids);
        let ids = ids.filter_map(|(id, is_enabled)| (is_enabled && !state.has_ids_in_trap_registers).then_some(id));
        if state.has_ids_in_trap_registers {
            fill_trap_registers(&mut wave, workgroup, descriptor.workgroup_ids);
        }
        if is_architected && descriptor.enables_scratch {
            wave.fill(Physical::FLAT_SCRATCH, 0, &words(wave.scratch_address()));
        }
        let info = descriptor.has_workgroup_info.then_some(u32::from(index == 0) << 31 | count);
        let offset = (descriptor.enables_scratch && !is_architected).then_some(wave.scratch_offset());
        wave.fill(
            Physical::sgpr(0),
            0,
            &user_sgprs.iter().copied().chain(ids).chain(info).chain(offset).collect::<Vec<_>>(),
        );
        for (lane, item) in items.iter().enumerate() {
            let ids = &item[..=descriptor.last_axis.min(2) as usize];
            let packed = [ids.iter().rfold(0, |packed, id| packed << WORKITEM_ID_BITS | id)];
            wave.fill(Physical::vgpr(0), lane, if state.packs_workitem_ids { &packed } else { ids });
        }
        wave
    };
    waves.enumerate().map(start).collect()
}
