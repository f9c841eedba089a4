//! How registers and LDS limit the waves that share a SIMD, and the reverse.

use super::features::Feature;
use super::interface::Interface;
use super::selection::Target;

const VGPRS: u16 = 256;
const VCC_SGPRS: u16 = 2;
const SIMDS: u32 = 4;
/// What every function declares on a GPU with [`Feature::SgprInitBug`].
const FIXED_SGPRS: u16 = 96;

/// How many numbered registers a function may use, from the first of each bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterBudget {
    pub sgprs: u16,
    pub vgprs: u16,
}

impl Target {
    /// The SGPRs that count as used beside the numbered ones.
    pub fn extra_sgprs(self, uses_vcc: bool, uses_flat_scratch: bool) -> u16 {
        let generation = self.generation();
        let beyond_vcc = match (uses_flat_scratch, self.has(Feature::Xnack)) {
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

    /// `sgprs` includes the extra ones.
    pub fn waves_with_sgprs(self, sgprs: u16) -> u8 {
        let (generation, sgprs) = (self.generation(), self.declared_sgprs(sgprs));
        generation.waves - generation.sgpr_steps.iter().filter(|&&step| step < sgprs).count() as u8
    }

    pub fn waves_with_vgprs(self, vgprs: u16) -> u8 {
        let generation = self.generation();
        let allocated = vgprs.max(1).next_multiple_of(self.by_wave(generation.vgpr_granule));
        (self.by_wave(generation.vgpr_pool) / allocated).clamp(1, generation.waves.into()) as u8
    }

    /// The most waves on a SIMD that the function's LDS allows.
    pub fn waves_with_lds(self, interface: &Interface) -> u8 {
        // The two compute units of a workgroup processor pool their LDS.
        let pool = self.generation().lds_bytes * if self.has(Feature::CuMode) { 1 } else { 2 };
        let groups = pool.checked_div(interface.lds_bytes).unwrap_or(u32::MAX);
        let waves = groups.saturating_mul(self.waves_in_workgroup(interface)).div_ceil(self.simds());
        waves.clamp(1, self.generation().waves.into()) as u8
    }

    /// Waves on a SIMD. `sgprs` includes the extra ones.
    pub fn occupancy(self, interface: &Interface, sgprs: u16, vgprs: u16) -> u8 {
        self.waves_with_sgprs(sgprs).min(self.waves_with_vgprs(vgprs)).min(self.waves_with_lds(interface))
    }

    /// The registers that leave room for so many waves.
    pub fn budget_for_waves(self, interface: &Interface, waves: u8) -> RegisterBudget {
        let generation = self.generation();
        let waves = waves.clamp(1, generation.waves);
        let granule = self.by_wave(generation.vgpr_granule);
        let vgprs = self.by_wave(generation.vgpr_pool) / u16::from(waves) / granule * granule;
        let step = generation.sgpr_steps.get(usize::from(generation.waves - waves)).copied();
        // The numbered SGPRs and the extra ones of gfx6 and gfx7 share one range.
        let all = if self.has(Feature::Gfx8Plus) { u16::MAX } else { generation.sgprs };
        let total = self.declared_sgprs(step.unwrap_or(all));
        let sgprs = total - self.extra_sgprs(true, self.reserves_flat_scratch(interface));
        RegisterBudget { sgprs: sgprs.min(generation.sgprs), vgprs: vgprs.min(VGPRS) }
    }

    /// The most registers that the function may use: its largest workgroup has to fit, and its attributes hold.
    pub fn register_budget(self, interface: &Interface) -> RegisterBudget {
        let needed = self.waves_in_workgroup(interface).div_ceil(self.simds()).min(u8::MAX.into()) as u8;
        let budget = self.budget_for_waves(interface, needed.max(interface.least_waves.unwrap_or(1)));
        let extra = self.extra_sgprs(true, self.reserves_flat_scratch(interface));
        let sgpr_limit = interface.sgpr_limit.filter(|&limit| limit > extra).map_or(u16::MAX, |limit| limit - extra);
        let vgpr_limit = interface.vgpr_limit.filter(|&limit| limit > 0).unwrap_or(u16::MAX);
        RegisterBudget { sgprs: budget.sgprs.min(sgpr_limit), vgprs: budget.vgprs.min(vgpr_limit) }
    }

    /// A callable function does not know whether its kernel has flat scratch.
    fn reserves_flat_scratch(self, interface: &Interface) -> bool {
        interface.uses_flat_scratch || !interface.convention.is_entry() && self.has(Feature::Gfx7Plus)
    }

    fn waves_in_workgroup(self, interface: &Interface) -> u32 {
        interface.workgroup_limit.max(1).div_ceil(self.wave_size())
    }

    /// How many SIMDs a workgroup spreads over.
    fn simds(self) -> u32 {
        if self.has(Feature::Gfx10Plus) && self.has(Feature::CuMode) { SIMDS / 2 } else { SIMDS }
    }
}
