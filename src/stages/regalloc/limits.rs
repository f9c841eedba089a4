//! Which registers a function may use, and which of them values may have.

use smallvec::SmallVec;

use super::program::Program;
use super::set::{RegisterSet, cells};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::mir::Function;
use crate::target::{
    AGPR_ALIGNMENT, Bank, Feature, Input, InputSet, Interface, PerBank, Physical, RegisterBudget, RegisterClass,
    RegisterFile, StackUse,
};

/// What inline assembly that names many AGPRs has to leave.
const LEAST_VGPRS: u16 = 16;

/// What is kept from the values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reserve {
    pub scratch: bool,
    /// How many of [`temporary_class`].
    pub temporaries: PerBank<u16>,
    /// How many VGPRs that outlast calls, for the lanes of spilled SGPRs.
    pub surviving_vgprs: u16,
}

/// What spill code takes at a time. A pair of SGPRs can hold exec.
pub fn temporary_class(bank: Bank) -> RegisterClass {
    RegisterClass::new(bank, if bank.is_per_lane() { 1 } else { 2 })
}

impl Reserve {
    /// Enough to make a second sweep rare.
    pub fn foreseen(function: &Function, program: &Program) -> Self {
        let interface = &function.interface;
        let budget = budget(function, program);
        let excess = |bank: Bank, limit: u16| peak(program, bank).saturating_sub(limit.into());
        let lanes = excess(Bank::Scalar, budget[Bank::Scalar]).div_ceil(function.target.wave_size());
        let lanes = lanes.min(Limits::most_lane_vgprs(budget).into()) as u16;
        let mut temporaries = PerBank::<u16>::default();
        temporaries[Bank::Scalar] = u16::from(lanes > 0);
        temporaries[Bank::Vector] = lanes + 2 * u16::from(program.has_accumulators);
        let spills_to_scratch =
            Bank::per_lane().any(|bank| excess(bank, budget[bank].saturating_sub(temporaries[bank])) > 0);
        let has_frame = interface.frame_bytes > 0 || interface.uses_flat_scratch || program.reads_scratch_descriptor;
        let scratch = has_frame || spills_to_scratch || interface.stack > StackUse::FrameOnly;
        Self { scratch, temporaries, surviving_vgprs: 0 }
    }

    /// Always more than before, so that trying again comes to an end.
    pub fn raised_to(self, needed: Self) -> Self {
        let temporaries = self.temporaries.max(needed.temporaries);
        let surviving_vgprs = self.surviving_vgprs.max(needed.surviving_vgprs);
        let raised = Self { scratch: self.scratch || needed.scratch, temporaries, surviving_vgprs };
        if raised != self {
            return raised;
        }
        // Spill code takes no AGPRs.
        Self { temporaries: PerBank::from_fn(|bank| temporaries[bank] + u16::from(bank != Bank::Accumulator)), ..self }
    }
}

/// Where AGPRs and VGPRs share a file, the VGPRs make room for the AGPRs that the function needs.
fn budget(function: &Function, program: &Program) -> RegisterBudget {
    let mut budget = function.target.register_budget(&function.interface);
    if function.target.has(Feature::UnifiedRegisters) && program.has_accumulators {
        let all = budget[Bank::Vector] + budget[Bank::Accumulator];
        let values = peak(program, Bank::Accumulator).min((all / 2).into()) as u16;
        let needed = values.max(program.named.extent(Bank::Accumulator, u32::MAX)).next_multiple_of(Limits::GRANULE);
        if needed > budget[Bank::Accumulator] {
            budget[Bank::Accumulator] = needed;
            budget[Bank::Vector] = (all.saturating_sub(needed) / AGPR_ALIGNMENT * AGPR_ALIGNMENT).max(LEAST_VGPRS);
        }
    }
    budget
}

fn peak(program: &Program, bank: Bank) -> u32 {
    program.blocks.iter().map(|block| block.pressure[bank]).max().unwrap_or(0)
}

#[derive(Debug)]
pub struct Limits {
    pub file: &'static RegisterFile,
    pub budget: RegisterBudget,
    /// The registers that the function may overwrite, and those of them that values may have.
    pub usable: RegisterSet,
    pub allowed: RegisterSet,
    /// Those that the function has to save if it overwrites them, and those that its callees leave alone.
    pub callee_saved: RegisterSet,
    pub survivors: RegisterSet,
    /// Whether those two sets bear on the choice of a register.
    pub minds_calls: bool,
    /// All but the allowed ones.
    pub forbidden: RegisterSet,
    /// How many registers of each bank the values should make do with.
    pub first_ceiling: PerBank<u16>,
    /// How many they may have if that saves a move.
    pub easy_ceiling: PerBank<u16>,
    /// Absent where scratch is architected, and in an entry point that has none.
    pub scratch_descriptor: Option<Physical>,
    inputs: InputSet,
    /// The input registers that change when the scratch inputs go.
    renumbered: SmallVec<[(Physical, Physical); 16]>,
}

impl Limits {
    /// Registers are counted in fours.
    pub const GRANULE: u16 = 4;

    /// Spilled SGPRs beyond what these hold go to scratch.
    pub fn most_lane_vgprs(budget: RegisterBudget) -> u16 {
        (budget[Bank::Vector] / 8).max(1)
    }

    pub fn new(function: &Function, program: &Program, reserve: Reserve) -> Result<Self> {
        let interface = &function.interface;
        let target = function.target;
        let budget = budget(function, program);
        let usable =
            Bank::ALL.into_iter().fold(RegisterSet::EMPTY, |set, bank| set | RegisterSet::below(bank, budget[bank]));
        let mut limits = Self {
            file: target.register_file(),
            budget,
            usable,
            allowed: usable,
            forbidden: RegisterSet::EMPTY,
            callee_saved: RegisterSet::preserved(interface.convention),
            survivors: super::calls::survivors(interface),
            minds_calls: !program.calls.is_empty(),
            first_ceiling: PerBank::default(),
            easy_ceiling: PerBank::default(),
            scratch_descriptor: None,
            inputs: interface.inputs,
            renumbered: SmallVec::new(),
        };
        if !interface.convention.is_entry() {
            limits.admit_callee_saved(program, reserve);
        } else if interface.stack > StackUse::FrameOnly {
            limits.usable.remove(Physical::STACK_POINTER);
        }
        interface.lane_registers(target.mask_dwords()).for_each(|taken| limits.usable.remove(taken));
        match interface.convention.is_entry() {
            _ if target.has(Feature::ArchitectedScratch) => {}
            false => limits.scratch_descriptor = Some(Physical::sgpr(0)),
            true if reserve.scratch => limits.scratch_descriptor = Some(limits.place_descriptor(interface, program)?),
            true => limits.drop_scratch_inputs(interface),
        }
        if let Some(first) = limits.scratch_descriptor {
            limits.usable.remove_all(first, 4);
        }

        let incoming = program.incoming.iter().filter(|incoming| program.values[incoming.0].end > 0);
        let named = program.named | incoming.map(|incoming| limits.renumber(incoming.1)).collect();
        let for_lanes = (limits.usable & limits.survivors) - named;
        let spared = for_lanes.count(Bank::Vector).saturating_sub(reserve.surviving_vgprs.into());
        let for_lanes: RegisterSet = for_lanes.of_bank(Bank::Vector).skip(spared as usize).collect();
        let for_temporaries = limits.usable - named - limits.callee_saved - for_lanes;
        limits.allowed = limits.usable - for_lanes - limits.withheld(reserve, &for_temporaries)?;
        limits.forbidden = RegisterSet::ALL - limits.allowed;
        limits.set_ceilings(function, program, &named);
        Ok(limits)
    }

    /// A callable function takes the registers that it has to save only for values that outlive a call, or that would
    /// be spilled otherwise.
    fn admit_callee_saved(&mut self, program: &Program, reserve: Reserve) {
        self.usable.remove_all(Physical::STACK_POINTER, 2);
        if self.minds_calls {
            // A call overwrites it anyway.
            return self.callee_saved.remove_all(Physical::RETURN_ADDRESS, 2);
        }
        self.usable.remove_all(Physical::RETURN_ADDRESS, 2);
        for bank in Bank::ALL {
            let kept = u32::from(reserve.temporaries[bank]) * u32::from(temporary_class(bank).dwords);
            if peak(program, bank) + kept > (self.usable - self.callee_saved).count(bank) {
                self.minds_calls = true;
            } else {
                self.usable = self.usable - (self.callee_saved & RegisterSet::below(bank, Bank::SPAN));
            }
        }
    }

    fn set_ceilings(&mut self, function: &Function, program: &Program, named: &RegisterSet) {
        let interface = &function.interface;
        let target = function.target;
        let round_down = |count: u16| count / Self::GRANULE * Self::GRANULE;
        let holding = |bank: Bank, values: u32| self.allowed.extent(bank, values.max(1));
        let for_most_waves = target.budget_for_waves(interface, u8::MAX);
        self.first_ceiling = PerBank::from_fn(|bank| {
            if bank == Bank::Accumulator && !program.has_accumulators {
                0
            } else if bank.is_per_lane() {
                holding(bank, peak(program, bank)).max(named.extent(bank, u32::MAX))
            } else {
                // SGPRs cost nothing until they cost a wave, and their alignment leaves gaps.
                holding(bank, peak(program, bank) + u32::from(Self::GRANULE)).max(round_down(for_most_waves[bank]))
            }
        });
        let needed = PerBank::from_fn(|bank| self.first_ceiling[bank].next_multiple_of(Self::GRANULE));
        let for_same_waves = target.budget_for_waves(interface, target.room_for_waves(interface, needed));
        self.easy_ceiling = PerBank::from_fn(|bank| {
            if bank == Bank::Accumulator {
                needed[bank].min(self.budget[bank])
            } else if bank.is_per_lane() {
                let headroom =
                    if needed[bank] > Self::GRANULE { (needed[bank] / 8).next_multiple_of(Self::GRANULE) } else { 0 };
                for_same_waves[bank].min(needed[bank] + headroom)
            } else {
                round_down(for_same_waves[bank])
            }
        });
    }

    /// The highest candidates.
    fn withheld(&self, reserve: Reserve, candidates: &RegisterSet) -> Result<RegisterSet> {
        let mut withheld = RegisterSet::EMPTY;
        for bank in Bank::ALL {
            let count = reserve.temporaries[bank];
            if count > 0 {
                let class = temporary_class(bank);
                let windows: Vec<Physical> = candidates.windows(self.file, class).collect();
                let first = windows
                    .len()
                    .checked_sub(count.into())
                    .ok_or_else(|| self.out_of_registers(bank, Location::NONE))?;
                windows[first..].iter().for_each(|&window| withheld.insert_all(window, class.dwords));
            }
        }
        Ok(withheld)
    }

    /// Where it arrives, or else above the inputs, since the prologue fills it before they are read.
    fn place_descriptor(&self, interface: &Interface, program: &Program) -> Result<Physical> {
        let mut vacant = self.usable - program.named;
        let given = interface
            .inputs
            .contains(Input::ScratchDescriptor)
            .then(|| interface.register_of(Input::ScratchDescriptor));
        if let Some(first) = given.filter(|&first| first.0 % 4 == 0 && vacant.contains_all(first, 4)) {
            return Ok(first);
        }
        vacant = (vacant & self.survivors) - RegisterSet::below(Bank::Scalar, interface.argument_sgprs);
        interface.inputs.iter().for_each(|input| vacant.remove_all(interface.register_of(input), input.dwords()));
        vacant.remove_all(interface.first_preloaded(), interface.preloaded_dwords);
        program.incoming.iter().for_each(|incoming| vacant.remove(incoming.1));
        let lowest = vacant.windows(self.file, RegisterClass::new(Bank::Scalar, 4)).next();
        lowest.ok_or_else(|| self.out_of_registers(Bank::Scalar, Location::NONE))
    }

    fn drop_scratch_inputs(&mut self, interface: &Interface) {
        for input in [Input::ScratchDescriptor, Input::FlatScratchInit, Input::ScratchWaveOffset] {
            self.inputs.remove(input);
        }
        let after = Interface {
            convention: interface.convention,
            argument_sgprs: interface.argument_sgprs,
            preloaded_dwords: interface.preloaded_dwords,
            inputs: self.inputs,
            ..Interface::default()
        };
        for input in self.inputs.iter() {
            let registers = |interface: &Interface| cells(interface.register_of(input), input.dwords());
            self.renumbered.extend(registers(interface).zip(registers(&after)));
        }
        let preloaded = |interface: &Interface| cells(interface.first_preloaded(), interface.preloaded_dwords);
        self.renumbered.extend(preloaded(interface).zip(preloaded(&after)));
    }

    /// Where the function finds what the entry block's copies name.
    pub fn renumber(&self, register: Physical) -> Physical {
        self.renumbered.iter().find(|pair| pair.0 == register).map_or(register, |pair| pair.1)
    }

    pub fn publish(&self, interface: &mut Interface) {
        interface.inputs = self.inputs;
        interface.scratch_descriptor = self.scratch_descriptor;
    }

    pub fn out_of_registers(&self, bank: Bank, location: Location) -> Error {
        let count = self.budget[bank];
        let name = bank.prefix().to_uppercase();
        Error::new(
            location,
            format!("the operands of one instruction do not fit in the function's limit of {count} {name}s"),
        )
        .with_help(
            "\"amdgpu-num-sgpr\", \"amdgpu-num-vgpr\", \"amdgpu-waves-per-eu\" and the workgroup size set the limit",
        )
    }
}
