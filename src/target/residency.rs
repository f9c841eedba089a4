//! How many waves a launch really has on a SIMD, and what stands in the way of more.
//!
//! A workgroup is resident whole or not at all. So beside registers, its size, its LDS and its barrier count.

use super::banks::{Bank, PerBank};
use super::features::Feature;
use super::interface::Interface;
use super::selection::Target;

/// Of a compute unit. A workgroup of one wave takes none.
const BARRIERS: u32 = 16;
/// In work-items. It is also the size that a kernel has to allow for unless it states one.
pub const LARGEST_WORKGROUP: u32 = 1024;

/// Workgroups of one size.
#[derive(Clone, Copy)]
struct Workgroups {
    target: Target,
    waves: u32,
    lds_bytes: u32,
}

impl Workgroups {
    fn new(target: Target, interface: &Interface, work_items: u32) -> Self {
        Self { target, waves: work_items.max(1).div_ceil(target.wave_size()), lds_bytes: interface.lds_bytes }
    }

    /// The two compute units of a workgroup processor pool what they have.
    fn units(self) -> u32 {
        if self.target.has(Feature::CuMode) { 1 } else { 2 }
    }

    fn lds_pool(self) -> u32 {
        self.target.generation().lds_bytes * self.units()
    }

    fn slots(self) -> u32 {
        u32::from(self.target.generation().waves) * self.target.simds()
    }

    /// As in llc, LDS counts by the byte.
    fn by_lds(self) -> u32 {
        self.lds_pool().checked_div(self.lds_bytes).unwrap_or(u32::MAX)
    }

    /// How many fit, by the slots for waves, by barriers and by LDS.
    fn counts(self) -> [u32; 3] {
        let barriers = if self.waves > 1 { BARRIERS * self.units() } else { u32::MAX };
        [self.slots() / self.waves, barriers, self.by_lds()]
    }

    /// On the fullest SIMD, with so many workgroups.
    fn waves_of(self, count: u32) -> u8 {
        count.saturating_mul(self.waves).div_ceil(self.target.simds()).clamp(1, self.target.generation().waves.into())
            as u8
    }

    fn resident(self) -> u8 {
        self.waves_of(self.counts().into_iter().fold(u32::MAX, u32::min))
    }

    /// A clause for each thing that allows no more than so many waves.
    fn limits(self, waves: u8) -> Vec<String> {
        let ([by_slots, by_barriers, by_lds], mut limits) = (self.counts(), Vec::new());
        let groups = |count: u32| format!("{} of {}", count_of(count, "workgroup"), count_of(self.waves, "wave"));
        if self.waves_of(by_lds) <= waves {
            let more = (u32::from(waves) * self.target.simds()) / self.waves + 1;
            let most = self.lds_pool() / more / self.target.lds_granule() * self.target.lds_granule();
            limits.push(format!(
                "{} bytes of LDS leave room for {}, and a further one needs at most {most} bytes",
                self.lds_bytes,
                groups(by_lds)
            ));
        }
        let sizes = (1..=LARGEST_WORKGROUP / self.target.wave_size()).map(|waves| Self { waves, lds_bytes: 0, ..self });
        let better = || sizes.clone().filter(|it| it.resident() > waves).min_by_key(|it| it.waves.abs_diff(self.waves));
        let advice = || {
            better().map_or(String::new(), |it| {
                format!(", and a workgroup size of {} allows more", it.waves * self.target.wave_size())
            })
        };
        if self.waves_of(by_slots) <= waves {
            limits.push(format!(
                "the workgroup size lets only {} into the {} slots{}",
                groups(by_slots),
                self.slots(),
                advice()
            ));
        } else if self.waves_of(by_barriers) <= waves {
            limits.push(format!("there are barriers for only {}{}", groups(by_barriers), advice()));
        }
        limits
    }
}

fn count_of(count: u32, noun: &str) -> String {
    tablegen_lite::count(count as usize, noun)
}

impl Target {
    /// The most waves on a SIMD that the function's LDS allows.
    pub fn waves_with_lds(self, interface: &Interface) -> u8 {
        let workgroups = Workgroups::new(self, interface, interface.workgroup_limit);
        workgroups.waves_of(workgroups.by_lds())
    }

    /// Waves on a SIMD, with the better of the smallest and the largest workgroup. If the GPU holds more, also what limits
    /// them, and what the next step needs. `used` includes the extra SGPRs.
    pub fn occupancy(self, interface: &Interface, used: PerBank<u16>) -> (u8, Option<String>) {
        let [least, most] =
            [interface.least_workgroup, interface.workgroup_limit].map(|size| Workgroups::new(self, interface, size));
        let workgroups = if least.resident() > most.resident() { least } else { most };
        let used = PerBank::from_fn(|bank| if bank == Bank::Vector { self.lane_registers(used) } else { used[bank] });
        let waves =
            Bank::ALL.into_iter().map(|bank| self.waves_with(bank, used[bank])).fold(workgroups.resident(), u8::min);
        if waves == self.generation().waves {
            return (waves, None);
        }
        let whose = if interface.calls.is_empty() { "" } else { ", with all that its callees may use," };
        let of_bank = |bank: Bank| {
            let (count, name) = (self.declared(bank, used[bank]), bank.prefix().to_uppercase());
            match self.share(bank, waves + 1) {
                _ if bank == Bank::Scalar && self.has(Feature::SgprInitBug) => {
                    format!("a fault of this GPU makes every function declare {count} SGPRs")
                }
                most => format!("{count} {name}s{whose} allow no more, and {} waves need at most {most}", waves + 1),
            }
        };
        let banks = Bank::ALL.into_iter().filter(|&bank| self.waves_with(bank, used[bank]) <= waves);
        let limits: Vec<_> = banks.map(of_bank).chain(workgroups.limits(waves)).collect();
        (waves, Some(format!("occupancy is {waves} of {}: {}", self.generation().waves, limits.join("; "))))
    }
}
