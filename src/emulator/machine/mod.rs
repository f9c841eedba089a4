//! The machine: runs the waves of a workgroup, and checks each instruction before it takes effect.

mod access;
mod alu;
mod buffer;
mod control;
mod conversion;
mod counters;
mod graphics;
mod image;
mod invented;
mod lanes;
mod matrix;
mod memory;
mod place;
mod scalar_cache;
mod trace;
mod transposed;
mod typed;
mod waits;
mod wave;

use std::collections::BTreeMap;

use super::Fallible;
use super::launch::{Launch, Output};
use super::reader::{Descriptor, Program, Site, Spelling};
use crate::forms::machine_code::{Activity, Cycles, Instruction, Operand, Registers};
use crate::ops::Type;
use crate::target::hazards::Roles;
use crate::target::{
    Bank, Events, Feature, Field, Format, Implicit, Opcode, Physical, Properties, RegisterClass, Target, Waits,
};
pub use buffer::BufferDescriptor;
pub use invented::{Cell, InventedMemory, Space};
pub use memory::*;
pub use trace::Show;
use waits::Use;
use wave::State;
pub use wave::{Wave, lanes, words};

const DEFAULT_STEP_LIMIT: u64 = 25_000_000;
/// How many instructions a wave runs before the next one has its turn.
const TURN_STEPS: u32 = 10_000;
/// Where a callable function that a launch has started returns to.
pub const RETURN_ADDRESS: u64 = CODE_ADDRESS - 0x1000;

/// Why an instruction cannot run.
#[derive(Debug)]
struct Fault {
    message: String,
    /// The lane at fault. Without one, a vector instruction names its first active lane.
    lane: Option<usize>,
}

impl<T: Into<String>> From<T> for Fault {
    fn from(message: T) -> Self {
        Self { message: message.into(), lane: None }
    }
}

type Faultable<T = ()> = Result<T, Fault>;

fn in_lane<T>(lane: usize, result: Fallible<T>) -> Faultable<T> {
    result.map_err(|message| Fault { message, lane: Some(lane) })
}

/// What the waves of a launch share.
pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    launch: &'a Launch,
    pub descriptor: Descriptor,
    target: Target,
    pub memory: Memory<'a>,
    /// All other memory, if the launch invents its inputs.
    pub invented: Option<InventedMemory>,
    scalar_cache: scalar_cache::ScalarCache,
    /// The workgroup's LDS, which grows as it is used.
    lds: Vec<u8>,
    pub exports: BTreeMap<String, Output>,
    pub instructions: u64,
    /// Of the waves that have ended.
    pub cycles: Cycles,
    /// Of the workgroup. A vector instruction is a step for each active lane, so that all steps take about as long.
    steps: u64,
    trace: Option<trace::Trace<'a>>,
}

impl<'a> Machine<'a> {
    /// With the program's data in memory.
    pub fn new(program: &'a Program<'a>, launch: &'a Launch, descriptor: Descriptor, show: Option<Show<'a>>) -> Self {
        let mut memory = Memory::default();
        let table: Vec<u8> = program.labels.iter().flat_map(|address| address.to_le_bytes()).collect();
        memory.add("the global offset table".into(), table, false);
        for section in &program.sections {
            memory.add_section(format!("section {}", section.name), section.start, &section.bytes, section.is_writable);
        }
        let (target, trace) = (descriptor.target, show.map(trace::Trace::new));
        let invented = launch.invent.map(|invention| InventedMemory::new(invention, !descriptor.is_shader));
        Self {
            invented,
            program,
            launch,
            descriptor,
            target,
            memory,
            scalar_cache: scalar_cache::ScalarCache::default(),
            lds: Vec::new(),
            exports: BTreeMap::new(),
            instructions: 0,
            cycles: Cycles::default(),
            steps: 0,
            trace,
        }
    }

    /// Runs the waves to their ends. Each goes as far ahead of the others as it can.
    pub fn run_workgroup(&mut self, waves: &mut [Wave], workgroup: [u32; 3]) -> Fallible {
        self.lds.clear();
        self.scalar_cache.begin_workgroup();
        self.steps = 0;
        while waves.iter().any(|wave| wave.state != State::Ended) {
            if waves.iter().all(|wave| wave.state != State::Running) {
                let waiting = |wave: &Wave| (wave.state == State::AtBarrier).then_some(wave.arrivals);
                self.invented.iter_mut().for_each(InventedMemory::share);
                let passed = waves.iter().filter_map(waiting).min();
                let last = waves.iter().filter(|wave| waiting(wave) == passed).map(|wave| wave.clock.now()).max();
                for wave in waves.iter_mut().filter(|wave| waiting(wave) == passed) {
                    wave.state = State::Running;
                    wave.clock.stall_until(last.unwrap_or(0), Activity::Barrier);
                }
            }
            for wave in waves.iter_mut() {
                self.take_turn(wave, workgroup)?;
            }
        }
        waves.iter().for_each(|wave| self.cycles.add(&wave.clock.spent));
        Ok(())
    }

    fn take_turn(&mut self, wave: &mut Wave, workgroup: [u32; 3]) -> Fallible {
        for _ in 0..TURN_STEPS {
            if wave.state != State::Running {
                break;
            }
            let (index, exec) = (wave.next, wave.exec());
            self.step(wave, workgroup).map_err(|fault| {
                let (site, text) = (self.program.place_of(index), self.program.spell(index, self.target));
                let has_lanes = self.program.fetch(index, self.target).is_ok_and(|it| it.instruction.has_lanes());
                let lane = fault.lane.or_else(|| wave::lanes(exec).next().filter(|_| has_lanes));
                let lane = lane.map(|lane| format!(", lane {lane}")).unwrap_or_default();
                let text = if text.is_empty() { String::new() } else { format!(" `{text}`,") };
                format!("{site},{text} workgroup {workgroup:?}, wave {}{lane}: {}", wave.index, fault.message)
            })?;
        }
        Ok(())
    }

    fn step(&mut self, wave: &mut Wave, workgroup: [u32; 3]) -> Faultable {
        let program = self.program;
        let (index, slot) = (wave.next, &program.slots[wave.next]);
        if slot.spelling == Spelling::End {
            // A shader with results goes on into the driver's code.
            wave.state = State::Ended;
            return if self.descriptor.is_kernel() && self.launch.inputs.is_none() {
                Err("the kernel runs past its end".into())
            } else {
                Ok(())
            };
        }
        let fetched = program.fetch(index, self.target).map_err(String::as_str)?;
        let (instruction, exec) = (&fetched.instruction, wave.exec());
        self.instructions += 1;
        self.steps += if instruction.has_lanes() { exec.count_ones().max(1).into() } else { 1 };
        let limit = self.launch.steps.unwrap_or(DEFAULT_STEP_LIMIT);
        if self.steps > limit {
            return Err(format!("the workgroup is past its limit of {limit} steps; \"steps\" sets another").into());
        }
        let indexed = lanes::indexed(wave, instruction)?;
        let instruction = indexed.as_ref().unwrap_or(instruction);
        let (waits, _) = instruction.awaited(self.target);
        if waits != Waits::NONE {
            wave.counters.wait(waits);
        }
        for half in instruction.halves() {
            self.check_declared(wave, half)?;
            if !wave.counters.is_idle() {
                check_waits(wave, half, self.target)?;
            }
            self.check_stale_registers(wave, half)?;
        }
        wave.next = fetched.next;
        let reaches_lds = self.execute(wave, instruction)?;
        self.count(wave, instruction, reaches_lds, slot.site);
        wave.clock.issue(instruction, reaches_lds);
        if wave.next != fetched.next {
            wave.clock.take_branch();
        }
        if let Some(trace) = &mut self.trace {
            trace.instruction(
                workgroup,
                wave,
                exec,
                &format!("{}: {}", program.place_of(index), program.spell(index, self.target)),
                instruction,
            );
        }
        Ok(())
    }

    /// Returns whether the instruction has accessed LDS.
    fn execute(&mut self, wave: &mut Wave, instruction: &Instruction) -> Faultable<bool> {
        let info = instruction.info();
        match (info.format, info.memory) {
            (Format::Smem, Some(memory)) => self.scalar_load(wave, instruction, memory)?,
            (_, Some(memory)) if let Some(shape) = instruction.opcode.image() => {
                self.image(wave, instruction, shape, memory.action)?;
            }
            (_, Some(memory)) => return self.vector_access(wave, instruction, memory),
            _ if info.is(Properties::INVALIDATES_SCALAR_CACHE) => self.scalar_cache.invalidate(),
            (Format::Ds, _) if instruction.immediate(Field::Gds) != 0 && !counters::is_counter(instruction.opcode) => {
                return Err("`gds` is not supported on this instruction".into());
            }
            (Format::Parameter, _) => self.load_parameter(wave, instruction)?,
            (Format::Interp, _) if info.position(Field::WaitExports).is_some() => {
                graphics::interpolate_in_quads(wave, instruction)?
            }
            (Format::Ds, _) if counters::is_counter(instruction.opcode) => {
                self.update_counter(wave, instruction)?;
            }
            (Format::Interp, _) => self.interpolate(wave, instruction)?,
            (Format::Export, _) => self.export(wave, instruction),
            (Format::Matrix, _) => matrix::multiply(wave, instruction, self.target)?,
            (Format::Mfma, _) => matrix::multiply_blocks(wave, instruction, self.target)?,
            (Format::Ds, _) if info.is(Properties::MAY_LOAD) && info.is(Properties::SIDE_EFFECTS) => {
                self.load_transposed(wave, instruction)?;
            }
            _ if info.is(Properties::WRITES_BACK) => {}
            _ if info.roles.contains(Roles::ACCUMULATOR_MOVE) => {
                for lane in wave::lanes(wave.exec()) {
                    wave.write(instruction.get(Field::Dst), lane, wave.read(instruction.get(Field::Src0), lane));
                }
            }
            _ if let Some(conversion) = instruction.opcode.conversion() => {
                conversion::convert(wave, instruction, conversion)
            }
            (Format::Dual, _) => alu::dual(wave, instruction, self.target)?,
            _ if lanes::execute(wave, instruction, self.target) => {}
            (format, _) if format.is_vector_alu() => alu::vector(wave, instruction, self.target)?,
            _ if instruction.opcode.is_computed() => alu::scalar(wave, instruction, self.target)?,
            _ => self.control(wave, instruction)?,
        }
        Ok(false)
    }

    fn check_declared(&self, wave: &Wave, instruction: &Instruction) -> Faultable {
        for (operand, slot) in instruction.operands.iter().zip(instruction.info().operands()) {
            let Operand::Registers(registers) = *operand else { continue };
            if slot.ty == Type::I1 && registers != wave.mask_at(registers.first) {
                return Err(format!("{registers} is not the size of a lane mask in a wave of {}", wave.size).into());
            }
            let alignment = self.target.alignment(RegisterClass::new(registers.first.bank(), registers.dwords));
            if registers.is_vector() && !registers.first.number().is_multiple_of(alignment) {
                return Err(format!("{registers} does not start at an even register, as this GPU needs").into());
            }
            self.check_exist(registers)?;
        }
        instruction.further().iter().filter_map(|it| it.registers()).try_for_each(|it| self.check_exist(it))?;
        if instruction.info().inputs.contains(Implicit::VCC) {
            self.check_exist(wave.mask_at(Physical::VCC))?;
        }
        Ok(())
    }

    pub fn check_exist(&self, registers: Registers) -> Fallible {
        let descriptor = &self.descriptor;
        let (declared, bank) = match registers.first.bank() {
            Bank::Scalar => (descriptor.sgprs, "SGPR"),
            Bank::Vector => (descriptor.vgprs, "VGPR"),
            Bank::Accumulator => (descriptor.agprs, "AGPR"),
        };
        let is_reserved = match Physical(registers.first.0 & !1) {
            Physical::VCC => descriptor.has_vcc,
            Physical::FLAT_SCRATCH => descriptor.has_flat_scratch,
            _ if registers.first.is_special() || registers.numbers().end <= declared as usize => true,
            _ => {
                let declared = tablegen_lite::count(declared as usize, bank);
                return Err(format!("{registers} is beyond the {declared} that the function declares"));
            }
        };
        if is_reserved { Ok(()) } else { Err(format!("the descriptor does not reserve {registers}")) }
    }

    /// Puts a memory instruction or an export on the counters.
    fn count(&self, wave: &mut Wave, instruction: &Instruction, reaches_lds: bool, site: Site) {
        let info = instruction.info();
        let result = instruction.get(Field::Dst).registers();
        let table = self.target.wait_counters();
        let events = instruction.events(self.target, reaches_lds);
        if events.is_empty() {
            return;
        }
        wave.counters.count(events);
        if let Some(result) = result {
            let idle_side = if info.format == Format::Flat && !reaches_lds { table.flat_lds } else { Events::empty() };
            wave.counters.mark(result, false, events - idle_side - Events::STORE_DATA, site);
        } else if table.counter_of(events & (Events::EXPORTS | Events::STORE_DATA)).is_some() {
            let fields = [Field::Data, Field::Src0, Field::Src1, Field::Src2, Field::Src3];
            for source in fields.into_iter().filter_map(|field| instruction.get(field).registers()) {
                wave.counters.mark(source, true, events, site);
            }
        }
    }
}

impl Wave {
    /// Fails if a load into the registers is outstanding.
    pub fn check_arrived(&self, registers: Registers) -> Fallible {
        self.counters.conflict(registers, Use::Read).map_or(Ok(()), Err)
    }
}

fn check_waits(wave: &Wave, instruction: &Instruction, target: Target) -> Fallible {
    let info = instruction.info();
    let is_ordered = info.format.is_vector_memory() && !target.has(Feature::UnorderedLoadWrites);
    let writing = if is_ordered { Use::OrderedLoad } else { Use::Write };
    for (position, (operand, slot)) in instruction.operands.iter().zip(info.operands()).enumerate() {
        let is_written =
            position < info.results.into() || matches!(instruction.opcode, Opcode::V_SWAP_B32 | Opcode::V_SWAP_B16);
        let usage = if is_written || slot.field == Field::Old && info.memory.is_some() { writing } else { Use::Read };
        if let Some(conflict) = operand.registers().and_then(|registers| wave.counters.conflict(registers, usage)) {
            return Err(conflict);
        }
    }
    instruction.further().iter().filter_map(|it| it.registers()).try_for_each(|it| wave.check_arrived(it))?;
    if info.inputs.contains(Implicit::VCC) { wave.check_arrived(wave.mask_at(Physical::VCC)) } else { Ok(()) }
}
