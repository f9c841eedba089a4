//! How registers and LDS limit the waves that share a SIMD, and the reverse.

use super::banks::{Bank, PerBank};
use super::features::Feature;
use super::interface::Interface;
use super::register_file::Sharing;
use super::selection::Target;

const VCC_SGPRS: u16 = 2;
const SIMDS: u32 = 4;
/// The conventions name s0 to s33 and v0 to v31, and a caller needs some more.
const CALLER_REGISTERS: u16 = 40;
/// The first SGPRs that both conventions preserve are s64 to s71.
const SGPRS_FOR_BOTH: u16 = 72;
/// What every function declares on a GPU with [`Feature::SgprInitBug`].
const FIXED_SGPRS: u16 = 96;

/// How many numbered registers a function may use, from the first of each bank.
pub type RegisterBudget = PerBank<u16>;

impl Target {
    /// The SGPRs that count as used beside the numbered ones.
    pub fn extra_sgprs(self, uses_vcc: bool, uses_flat_scratch: bool) -> u16 {
        let generation = self.generation();
        let beyond_vcc = match (uses_flat_scratch || self.has(Feature::ArchitectedScratch), self.has(Feature::Xnack)) {
            (true, _) => generation.flat_scratch_sgprs,
            (_, true) => generation.xnack_sgprs,
            _ => 0,
        };
        if beyond_vcc > VCC_SGPRS { beyond_vcc } else { VCC_SGPRS * u16::from(uses_vcc) }
    }

    /// The SGPRs that a function declares if it uses so many, the extra ones included.
    pub fn declared_sgprs(self, used: u16) -> u16 {
        if self.has(Feature::SgprInitBug) { FIXED_SGPRS } else { used }
    }

    /// The registers that a function declares if it uses so many.
    pub(super) fn declared(self, bank: Bank, used: u16) -> u16 {
        if bank == Bank::Scalar { self.declared_sgprs(used) } else { used }
    }

    /// The registers of a bank that a budget has to leave for those with names of their own.
    fn most_extra(self, bank: Bank, interface: &Interface) -> u16 {
        // Where a descriptor cannot say that there is no flat scratch, the assembler counts its registers.
        let is_assumed = self.os == super::Os::Hsa && !self.scratch().flat.exists();
        match bank {
            Bank::Scalar if is_assumed => 2 * VCC_SGPRS,
            Bank::Scalar => self.extra_sgprs(true, self.reserves_flat_scratch(interface)),
            _ => 0,
        }
    }

    /// The most waves on a SIMD if each uses so many registers of a bank, the extra ones included.
    pub(super) fn waves_with(self, bank: Bank, used: u16) -> u8 {
        let most_waves = self.generation().waves;
        let declared = self.declared(bank, used);
        match self.register_file()[bank].sharing {
            Sharing::Steps { steps, .. } => most_waves - steps.iter().filter(|&&step| step < declared).count() as u8,
            Sharing::Pool { size, granule } => {
                let allocated = declared.max(1).next_multiple_of(self.by_wave(granule));
                (self.by_wave(size) / allocated).clamp(1, most_waves.into()) as u8
            }
            Sharing::AfterVgprs => most_waves,
        }
    }

    /// The waves on a SIMD that registers and LDS leave room for, which is what code is made for. [`Self::occupancy`] also
    /// counts slots and barriers, which depend on the size that a launch chooses. `used` includes the extra SGPRs.
    pub fn room_for_waves(self, interface: &Interface, mut used: PerBank<u16>) -> u8 {
        used[Bank::Vector] = self.lane_registers(used);
        let by_bank = Bank::ALL.into_iter().map(|bank| self.waves_with(bank, used[bank]));
        by_bank.fold(self.waves_with_lds(interface), u8::min)
    }

    /// What each of so many waves can have of a bank, the extra registers included.
    pub(super) fn share(self, bank: Bank, waves: u8) -> u16 {
        match self.register_file()[bank].sharing {
            Sharing::Steps { steps, most } => {
                steps.get(usize::from(self.generation().waves - waves)).copied().unwrap_or(most)
            }
            Sharing::Pool { size, granule } => {
                let granule = self.by_wave(granule);
                self.by_wave(size) / u16::from(waves) / granule * granule
            }
            Sharing::AfterVgprs => self.share(Bank::Vector, waves).saturating_sub(self.addressable(Bank::Vector)),
        }
    }

    /// The registers that leave room for so many waves. Where two banks share a pool, VGPRs come first.
    pub fn budget_for_waves(self, interface: &Interface, waves: u8) -> RegisterBudget {
        let waves = waves.clamp(1, self.generation().waves);
        PerBank::from_fn(|bank| {
            let numbered = self.declared(bank, self.share(bank, waves)) - self.most_extra(bank, interface);
            numbered.min(self.addressable(bank))
        })
    }

    /// How many VGPRs cost no wave.
    pub fn free_vgprs(self) -> u16 {
        self.share(Bank::Vector, self.generation().waves)
    }

    /// How many waves each SIMD has to hold for the largest workgroup to start.
    pub fn waves_for_workgroup(self, interface: &Interface) -> u8 {
        self.waves_in_workgroup(interface).div_ceil(self.simds()).min(u8::MAX.into()) as u8
    }

    /// The most registers that the function may use: its largest workgroup has to fit, and its attributes hold.
    pub fn register_budget(self, interface: &Interface) -> RegisterBudget {
        let needed = self.waves_for_workgroup(interface);
        // No register is given up for waves that LDS has no room for.
        let wanted = interface.least_waves.map_or(1, |waves| waves.min(self.waves_with_lds(interface)));
        let mut budget = self.budget_for_waves(interface, needed.max(wanted));
        // What a limit takes from the VGPRs is free for AGPRs in the same file.
        if let Some(limit) = interface.vgpr_limit.filter(|&limit| limit > 0 && self.has(Feature::UnifiedRegisters)) {
            budget[Bank::Accumulator] += budget[Bank::Vector].saturating_sub(limit.next_multiple_of(4));
        }
        let least = if interface.calls.is_empty() && interface.stack == super::StackUse::FrameOnly {
            0
        } else {
            CALLER_REGISTERS
        };
        PerBank::from_fn(|bank| {
            let attribute = match bank {
                Bank::Scalar => interface.sgpr_limit,
                Bank::Vector | Bank::Accumulator => interface.vgpr_limit,
            };
            let least =
                if bank == Bank::Scalar && interface.called_conventions().count() > 1 { SGPRS_FOR_BOTH } else { least };
            let extra = self.most_extra(bank, interface);
            match attribute {
                Some(limit) if limit > extra => budget[bank].min((limit - extra).max(least)),
                _ => budget[bank],
            }
        })
    }

    /// The most bytes that one scalar load may take: a third of the SGPRs, so that its operands fit as well.
    pub fn widest_scalar_load(self, interface: &Interface) -> u32 {
        let sgprs =
            if interface.sgpr_limit.is_some() { self.register_budget(interface)[Bank::Scalar] } else { u16::MAX };
        4 << (sgprs / 3).clamp(4, 16).ilog2()
    }

    /// A callable function does not know whether its kernel has flat scratch.
    fn reserves_flat_scratch(self, interface: &Interface) -> bool {
        interface.uses_flat_scratch || !interface.convention.is_entry() && self.scratch().flat.exists()
    }

    fn waves_in_workgroup(self, interface: &Interface) -> u32 {
        interface.workgroup_limit.max(1).div_ceil(self.wave_size())
    }

    /// How many SIMDs a workgroup spreads over.
    pub(super) fn simds(self) -> u32 {
        if self.has(Feature::WorkgroupProcessors) && self.has(Feature::CuMode) { SIMDS / 2 } else { SIMDS }
    }
}
