//! What a wave starts with, and what its descriptor says of that.

use super::{Convention, Physical, ShaderStage, Target};

/// The entry state of a generation.
#[derive(Debug)]
pub struct EntryState {
    /// The stages that also run the one before them. Their waves begin with eight system SGPRs.
    merged_stages: &'static [ShaderStage],
    /// Whether the apertures of LDS and scratch are in registers, so that the runtime need not pass them.
    pub has_aperture_registers: bool,
    /// Whether the trap handler has to be given the address of the queue.
    pub trap_needs_queue: bool,
    /// Whether a wave's modes include its size, the order of its accesses, and the extent of its workgroup.
    pub has_wave_modes: bool,
    /// Whether every wave has all SGPRs and the special ones, so that its descriptor does not count them.
    pub has_all_sgprs: bool,
}

impl EntryState {
    pub(super) const GFX6: Self = Self {
        merged_stages: &[],
        has_aperture_registers: false,
        trap_needs_queue: true,
        has_wave_modes: false,
        has_all_sgprs: false,
    };
    pub(super) const GFX9: Self = Self {
        merged_stages: &[ShaderStage::Hull, ShaderStage::Geometry],
        has_aperture_registers: true,
        trap_needs_queue: false,
        ..Self::GFX6
    };
    pub(super) const GFX10: Self = Self { has_wave_modes: true, has_all_sgprs: true, ..Self::GFX9 };
}

impl Physical {
    /// Where the wave of a merged stage finds its offset in scratch.
    pub const MERGED_WAVE_OFFSET: Self = Self::sgpr(5);
}

impl Target {
    pub fn entry_state(self) -> &'static EntryState {
        self.generation().entry_state
    }

    /// Whether the stage also runs the one before it.
    pub fn is_merged(self, convention: Convention) -> bool {
        matches!(convention, Convention::Shader(stage) if self.entry_state().merged_stages.contains(&stage))
    }
}
