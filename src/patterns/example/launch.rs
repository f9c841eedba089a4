//! Fills an example's slots and memory, and runs its code on the emulator.

use serde_json::json;

use super::memory::{ExampleAccess, SEGMENT_BYTES, float_format};
use super::{Example, FIRST_SLOT, LANE_SLOT_BYTES, UNIFORM_SLOT_BYTES, WINDOW};
use crate::emulator::{Launch, Program};
use crate::ops::{AddressSpace, FloatMode, Type, float_from_f64};
use crate::patterns::prove::Sampler;
use crate::patterns::prove::formula::{Symbolic, ones};
use crate::target::{Action, Feature, Target};

/// A function that does nothing. Its registers show where the emulator puts the buffers.
pub const PROBE: &str = "define amdgpu_cs void @probe(i64 inreg %records, i64 inreg %memory) { ret void }\n";
/// The buffer that an access reaches, and the byte of it that the access aims at.
const MEMORY_BYTES: usize = 384;
const AIM: usize = 256;
/// Where an access of LDS or scratch is steered, if it does not lie inside by itself.
const SEGMENT_AIM: u128 = 512;
const STRIDE: u128 = 0x3ff0;
const WINDOW_BYTES: usize = FIRST_SLOT - WINDOW;

/// The addresses of the lanes' records, and of the buffer that an access reaches.
#[derive(Clone, Copy)]
pub struct Addresses {
    records: u64,
    memory: u64,
}

/// The memory that an example reads and writes.
#[derive(Clone, PartialEq, Eq)]
pub struct Contents {
    /// By lane.
    pub records: Vec<Vec<u8>>,
    pub memory: Vec<u8>,
}

/// One run of an example.
pub struct Run {
    /// For each lane, the value of each slot.
    pub inputs: Vec<Vec<u128>>,
    uniform: Vec<u8>,
    pub before: Contents,
}

pub fn number(bytes: &[u8]) -> u128 {
    bytes.iter().take(16).rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

pub fn put(bytes: &mut [u8], ty: Type, value: u128) {
    let count = (ty.bytes() as usize).min(16);
    bytes[..count].copy_from_slice(&value.to_le_bytes()[..count]);
}

fn buffer(bytes: &[u8]) -> serde_json::Value {
    json!({"type": "u64", "buffer": bytes.chunks(8).map(|word| number(word) as u64).collect::<Vec<_>>()})
}

fn read_launch(launch: serde_json::Value) -> Result<Launch, String> {
    serde_json::from_value(launch).map_err(|error| error.to_string())
}

impl Addresses {
    pub fn of(program: &Program) -> Result<Self, String> {
        let launch = read_launch(json!({
            "function": "probe",
            "block": [1],
            "args": [buffer(&[0; 8]), buffer(&[0; 8]), buffer(&[0; 8])],
            "inputs": {"s0": {"address": 1}, "s2": {"address": 2}},
            "expect": [{"output": "s0", "type": "u64"}, {"output": "s2", "type": "u64"}],
        }))?;
        let outcome = program.run(&launch).map_err(|error| error.to_string())?;
        let [records, memory] = ["s0", "s2"].map(|register| outcome.outputs[register].values[0].unwrap_or_default());
        Ok(Self { records, memory })
    }
}

impl Contents {
    /// The bytes from the access's address on.
    pub fn at(&mut self, access: &ExampleAccess) -> &mut [u8] {
        match access.space {
            AddressSpace::Local | AddressSpace::Private => &mut self.records[0][WINDOW..][..WINDOW_BYTES],
            _ => &mut self.memory[AIM..],
        }
    }
}

impl Run {
    /// The error is the emulator's.
    pub fn execute(&self, program: &Program, addresses: Addresses) -> Result<Contents, String> {
        let (lanes, record_bytes) = (self.inputs.len(), self.before.records[0].len());
        let pointers: Vec<_> = (0..lanes).map(|lane| addresses.records + (lane * record_bytes) as u64).collect();
        let launch = read_launch(json!({
            "function": "example",
            "args": [buffer(&self.uniform), buffer(&self.before.records.concat()), buffer(&self.before.memory)],
            "inputs": {"s0": {"address": 0}, "v0": {"type": "u64", "lanes": pointers}},
            "attributes": super::interpolation::attributes(),
        }))?;
        let outcome = program.run(&launch).map_err(|error| error.to_string())?;
        let [records, memory] = [1, 2].map(|argument| outcome.buffer(argument).unwrap_or_default());
        Ok(Contents { records: records.chunks(record_bytes).map(<[u8]>::to_vec).collect(), memory: memory.to_vec() })
    }
}

impl Example {
    /// `None` is poison.
    pub(super) fn value(&self, value: Symbolic, inputs: &[u128], mode: FloatMode) -> Option<u128> {
        let mut values = Vec::new();
        self.formula.evaluate(inputs, mode, &mut values);
        values[value.node]
    }

    /// Chooses inputs. `None` if the example's access cannot be brought to valid memory with them.
    pub(super) fn prepare(&self, lanes: usize, sampler: &mut Sampler, target: Target, at: Addresses) -> Option<Run> {
        let mut inputs: Vec<_> = (0..lanes).map(|_| sampler.fresh(&self.formula.inputs)).collect();
        let period = self.period(target);
        for lane in period.min(lanes)..lanes {
            inputs[lane] = inputs[lane - period].clone();
        }
        if let Some(access) = &self.access {
            self.aim(access, &mut inputs[0], target, u128::from(at.memory) + AIM as u128)?;
        }
        let mut uniform = vec![0; UNIFORM_SLOT_BYTES * (self.slots.len() + 1)];
        let mut records = vec![vec![0; FIRST_SLOT + LANE_SLOT_BYTES * self.slots.len()]; lanes];
        for (index, (slot, input)) in self.slots.iter().zip(&self.formula.inputs).enumerate() {
            for (lane, record) in records.iter_mut().enumerate() {
                if !slot.per_lane {
                    inputs[lane][index] = inputs[0][index];
                }
                let bytes = if slot.per_lane { &mut *record } else { &mut uniform };
                put(&mut bytes[slot.offset..], input.value.ty, inputs[lane][index]);
            }
        }
        let mut before = Contents { records, memory: vec![0; 8] };
        if let Some(access) = &self.access {
            before.memory = (0..MEMORY_BYTES).map(|_| sampler.random.u8(..)).collect();
            self.fill(access, before.at(access), &inputs[0], sampler);
        }
        Some(Run { inputs, uniform, before })
    }

    /// Floats are ordinary ones, and a compare-and-swap succeeds half of the time.
    fn fill(&self, access: &ExampleAccess, bytes: &mut [u8], inputs: &[u128], sampler: &mut Sampler) {
        bytes.fill_with(|| sampler.random.u8(..));
        if access.moved.is_float() {
            let ty = if access.transfer.converts() { Type::F32 } else { access.moved };
            for element in bytes.chunks_exact_mut(ty.bytes() as usize) {
                put(element, ty, float_from_f64(ty, f64::from(sampler.random.i8(..)) / 16.0).into());
            }
        }
        if let (Action::Atomic { .. }, &[_, expected], true) =
            (access.transfer.action, &access.data[..], sampler.random.bool())
        {
            put(bytes, access.moved, self.value(expected, inputs, FloatMode::IEEE).unwrap_or_default());
        }
    }

    /// Changes the inputs so that the access goes to `goal`, or for LDS and scratch to the window.
    fn aim(&self, access: &ExampleAccess, inputs: &mut Vec<u128>, target: Target, goal: u128) -> Option<()> {
        let value = |value: Symbolic| self.value(value, inputs, FloatMode::IEEE);
        let address = value(access.address)?;
        match access.space {
            AddressSpace::Buffer => {
                let (index, scalar_offset) = (access.index.map(value), access.scalar_offset.map(value));
                let distance = address + scalar_offset.unwrap_or(Some(0))? + index.unwrap_or(Some(0))? * STRIDE;
                let is_in_range = distance < 1 << 31 && (index.is_none() || address + 16 <= STRIDE);
                let described = descriptor(goal.checked_sub(distance)?, access, target);
                inputs[access.slot] = described.filter(|_| is_in_range && address % 4 == 0)?;
            }
            AddressSpace::Local | AddressSpace::Private => {
                let is_inside = address % 16 == 0 && address + WINDOW_BYTES as u128 <= SEGMENT_BYTES;
                let goal = if is_inside { address } else { SEGMENT_AIM };
                *inputs = self.steered(access.address, inputs, goal)?;
                inputs[access.slot] = goal;
            }
            _ => *inputs = self.steered(access.address, inputs, goal)?,
        }
        Some(())
    }

    /// The inputs, with one changed so that the address is `goal`.
    fn steered(&self, address: Symbolic, inputs: &[u128], goal: u128) -> Option<Vec<u128>> {
        let distance = goal.wrapping_sub(self.value(address, inputs, FloatMode::IEEE)?);
        let mut changed = self.formula.inputs.iter().enumerate().map(|(index, input)| {
            let mut inputs = inputs.to_vec();
            inputs[index] = inputs[index].wrapping_add(distance) & ones(input.value.ty.total_bits());
            inputs
        });
        changed.find(|inputs| self.value(address, inputs, FloatMode::IEEE) == Some(goal))
    }
}

/// A descriptor of as many records as there can be, which has a `float` for each of the access's components.
fn descriptor(base: u128, access: &ExampleAccess, target: Target) -> Option<u128> {
    const COMPONENTS_IN_ORDER: u32 = 4 | 5 << 3 | 6 << 6 | 7 << 9;
    let format = float_format(if access.transfer.converts() { access.moved.lanes() } else { 1 }, target)?;
    let (stride, range_check) = if access.index.is_some() { (STRIDE, 1) } else { (0, 3) };
    let last = match target.has(Feature::UnifiedFormats) {
        true => format << 12 | 1 << 24 | range_check << 28,
        false => (format / 16) << 12 | (format % 16) << 15,
    };
    Some(base | stride << 48 | ones(32) << 64 | u128::from(last | COMPONENTS_IN_ORDER) << 96)
}
