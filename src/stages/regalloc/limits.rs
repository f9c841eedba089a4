//! Which registers a function may use, and which of them values may have.

use smallvec::SmallVec;

use super::program::Program;
use super::set::{RegisterSet, cells};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::mir::Function;
use crate::target::{Bank, Input, InputSet, Interface, Physical, RegisterBudget};

/// What is kept from the values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reserve {
    pub scratch: bool,
    pub sgpr_pairs: u16,
    pub vgprs: u16,
}

impl Reserve {
    /// Enough to make a second sweep rare.
    pub fn foreseen(function: &Function, program: &Program) -> Self {
        let (interface, budget) = (&function.interface, function.target.register_budget(&function.interface));
        let excess = |bank: Bank, limit: u16| peak(program, bank).saturating_sub(limit.into());
        let lanes = excess(Bank::Scalar, budget.sgprs).div_ceil(function.target.wave_size());
        let lanes = lanes.min(Limits::most_lane_vgprs(budget).into()) as u16;
        let spills_vgprs = excess(Bank::Vector, budget.vgprs.saturating_sub(lanes)) > 0;
        let has_frame = interface.frame_bytes > 0 || interface.uses_flat_scratch || program.reads_scratch_descriptor;
        Self { scratch: has_frame || spills_vgprs, sgpr_pairs: u16::from(lanes > 0), vgprs: lanes }
    }

    /// Always more than before, so that trying again comes to an end.
    pub fn raised_to(self, needed: Self) -> Self {
        let (sgpr_pairs, vgprs) = (self.sgpr_pairs.max(needed.sgpr_pairs), self.vgprs.max(needed.vgprs));
        let raised = Self { scratch: self.scratch || needed.scratch, sgpr_pairs, vgprs };
        if raised == self { Self { sgpr_pairs: sgpr_pairs + 1, vgprs: vgprs + 1, ..self } } else { raised }
    }
}

fn peak(program: &Program, bank: Bank) -> u32 {
    program.blocks.iter().map(|block| block.pressure[bank as usize]).max().unwrap_or(0)
}

#[derive(Debug)]
pub struct Limits {
    pub budget: RegisterBudget,
    /// The registers that the function may overwrite, and those of them that values may have.
    pub usable: RegisterSet,
    pub allowed: RegisterSet,
    /// All but the allowed ones.
    pub forbidden: RegisterSet,
    /// How many registers of each bank the values should make do with.
    pub first_ceiling: [u16; 2],
    /// How many they may have if that saves a move.
    pub easy_ceiling: [u16; 2],
    /// Absent in an entry point that has no scratch.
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
        (budget.vgprs / 8).max(1)
    }

    pub fn new(function: &Function, program: &Program, reserve: Reserve) -> Result<Self> {
        let (interface, target) = (&function.interface, function.target);
        let budget = target.register_budget(interface);
        let usable = RegisterSet::below(Bank::Scalar, budget.sgprs) | RegisterSet::below(Bank::Vector, budget.vgprs);
        let (inputs, renumbered) = (interface.inputs, SmallVec::new());
        let mut limits = Self {
            budget,
            usable,
            allowed: usable,
            forbidden: RegisterSet::EMPTY,
            first_ceiling: [0; 2],
            easy_ceiling: [0; 2],
            scratch_descriptor: None,
            inputs,
            renumbered,
        };
        if !interface.convention.is_entry() {
            limits.usable = usable - RegisterSet::preserved(interface.convention);
            limits.scratch_descriptor = Some(Physical::sgpr(0));
        } else if reserve.scratch {
            limits.scratch_descriptor = Some(limits.place_descriptor(interface, program)?);
        } else {
            limits.drop_scratch_inputs(interface);
        }
        limits.scratch_descriptor.into_iter().for_each(|first| limits.usable.remove_all(first, 4));

        let incoming = program.incoming.iter().filter(|incoming| program.values[incoming.0].end > 0);
        let named = program.named | incoming.map(|incoming| limits.renumber(incoming.1)).collect();
        limits.allowed = limits.usable - limits.withheld(reserve, &(limits.usable - named))?;
        limits.forbidden = RegisterSet::ALL - limits.allowed;
        let holding = |bank: Bank, values: u32| limits.allowed.extent(bank, values.max(1));
        let named_vgprs = named.extent(Bank::Vector, u32::MAX);
        // SGPRs cost nothing until they cost a wave, and their alignment leaves gaps.
        let free_sgprs = target.budget_for_waves(interface, u8::MAX).sgprs / Self::GRANULE * Self::GRANULE;
        limits.first_ceiling = [
            holding(Bank::Scalar, peak(program, Bank::Scalar) + u32::from(Self::GRANULE)).max(free_sgprs),
            holding(Bank::Vector, peak(program, Bank::Vector)).max(named_vgprs),
        ];
        let [sgprs, vgprs] = limits.first_ceiling.map(|ceiling| ceiling.next_multiple_of(Self::GRANULE));
        let free = target.budget_for_waves(interface, target.occupancy(interface, sgprs, vgprs));
        let vgprs = if vgprs > Self::GRANULE { vgprs + Self::GRANULE } else { vgprs };
        limits.easy_ceiling = [free.sgprs / Self::GRANULE * Self::GRANULE, vgprs.min(free.vgprs)];
        Ok(limits)
    }

    /// The highest candidates.
    fn withheld(&self, reserve: Reserve, candidates: &RegisterSet) -> Result<RegisterSet> {
        let mut withheld = RegisterSet::EMPTY;
        for (bank, dwords, count) in [(Bank::Scalar, 2, reserve.sgpr_pairs), (Bank::Vector, 1, reserve.vgprs)] {
            if count > 0 {
                let windows: Vec<Physical> = candidates.windows(bank, dwords).collect();
                let first =
                    windows.len().checked_sub(count.into()).ok_or_else(|| self.overfull(bank, Location::NONE))?;
                windows[first..].iter().for_each(|&window| withheld.insert_all(window, dwords));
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
        vacant = vacant - RegisterSet::below(Bank::Scalar, interface.argument_sgprs);
        interface.inputs.iter().for_each(|input| vacant.remove_all(interface.register_of(input), input.dwords()));
        program.incoming.iter().for_each(|incoming| vacant.remove(incoming.1));
        vacant.windows(Bank::Scalar, 4).next().ok_or_else(|| self.overfull(Bank::Scalar, Location::NONE))
    }

    fn drop_scratch_inputs(&mut self, interface: &Interface) {
        for input in [Input::ScratchDescriptor, Input::FlatScratchInit, Input::ScratchWaveOffset] {
            self.inputs.remove(input);
        }
        let after = Interface {
            convention: interface.convention,
            argument_sgprs: interface.argument_sgprs,
            inputs: self.inputs,
            ..Interface::default()
        };
        for input in self.inputs.iter() {
            let registers = |interface: &Interface| cells(interface.register_of(input), input.dwords());
            self.renumbered.extend(registers(interface).zip(registers(&after)));
        }
    }

    /// Where the function finds what the entry block's copies name.
    pub fn renumber(&self, register: Physical) -> Physical {
        self.renumbered.iter().find(|pair| pair.0 == register).map_or(register, |pair| pair.1)
    }

    pub fn publish(&self, interface: &mut Interface) {
        interface.inputs = self.inputs;
        interface.scratch_descriptor = self.scratch_descriptor;
    }

    pub fn overfull(&self, bank: Bank, location: Location) -> Error {
        let (count, name) = match bank {
            Bank::Scalar => (self.budget.sgprs, "SGPRs"),
            Bank::Vector => (self.budget.vgprs, "VGPRs"),
        };
        Error::new(
            location,
            format!("the operands of one instruction do not fit in the function's limit of {count} {name}"),
        )
        .with_help(
            "\"amdgpu-num-sgpr\", \"amdgpu-num-vgpr\", \"amdgpu-waves-per-eu\" and the workgroup size set the limit",
        )
    }
}
