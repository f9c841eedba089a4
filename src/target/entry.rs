//! What a wave starts with, and what its descriptor says of that.

use super::{Convention, Feature, Field, Physical, ShaderStage, Target};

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
    /// Whether v0 holds all three work-item ids, ten bits each.
    pub packs_workitem_ids: bool,
    /// Whether the ids of the workgroup and of the wave are in trap registers, where any function can read them.
    pub has_ids_in_trap_registers: bool,
    /// The width of the descriptor's count of the 128-byte lines of code to fetch ahead. Zero if it has none.
    pub prefetch_bits: u8,
    /// The bytes in the unit in which a pixel shader's registers count its LDS, unless it is that of the other stages.
    pub pixel_lds_granule: Option<u32>,
}

/// How the inputs of a function lie in its registers, where GPUs differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputPlacement {
    pub packs_workitem_ids: bool,
    pub has_ids_in_trap_registers: bool,
    /// A kernel's user SGPRs are padded until they and the workgroup ids are so many.
    pub least_sgprs: u16,
}

impl EntryState {
    pub(super) const GFX6: Self = Self {
        merged_stages: &[],
        has_aperture_registers: false,
        trap_needs_queue: true,
        has_wave_modes: false,
        has_all_sgprs: false,
        packs_workitem_ids: false,
        has_ids_in_trap_registers: false,
        prefetch_bits: 0,
        pixel_lds_granule: None,
    };
    pub(super) const GFX9: Self = Self {
        merged_stages: &[ShaderStage::Hull, ShaderStage::Geometry],
        has_aperture_registers: true,
        trap_needs_queue: false,
        ..Self::GFX6
    };
    pub(super) const GFX90A: Self = Self { packs_workitem_ids: true, ..Self::GFX9 };
    pub(super) const GFX10: Self = Self { has_wave_modes: true, has_all_sgprs: true, ..Self::GFX9 };
    pub(super) const GFX11: Self =
        Self { packs_workitem_ids: true, prefetch_bits: 6, pixel_lds_granule: Some(1024), ..Self::GFX10 };
    pub(super) const GFX12: Self = Self { has_ids_in_trap_registers: true, prefetch_bits: 8, ..Self::GFX11 };
}

/// The first bit of the wave's number in [`Physical::WAVE_ID`], and its width.
pub const WAVE_ID_BITS: (u32, u32) = (25, 5);
/// The width of each work-item id, where one register holds all three.
pub const WORKITEM_ID_BITS: u32 = 10;

impl Physical {
    /// Where the wave of a merged stage finds its offset in scratch.
    pub const MERGED_WAVE_OFFSET: Self = Self::sgpr(5);
    /// Where [`EntryState::has_ids_in_trap_registers`]: the workgroup's id in x; those in y and z, 16 bits each; and the
    /// register with the wave's number in its workgroup.
    pub const WORKGROUP_X: Self = Self::TRAP_REGISTERS.plus(9);
    pub const WORKGROUP_Y_AND_Z: Self = Self::TRAP_REGISTERS.plus(7);
    pub const WAVE_ID: Self = Self::TRAP_REGISTERS.plus(8);
}

impl Target {
    pub fn entry_state(self) -> &'static EntryState {
        self.generation().entry_state
    }

    pub fn input_placement(self) -> InputPlacement {
        let &EntryState { packs_workitem_ids, has_ids_in_trap_registers, .. } = self.entry_state();
        let least_sgprs = if self.has(Feature::SixteenSgprsBug) && self.has(Feature::Wave32) { 16 } else { 0 };
        InputPlacement { packs_workitem_ids, has_ids_in_trap_registers, least_sgprs }
    }

    /// Where a pixel shader with nothing to export sends that: to `null`, or without one to the first colour target.
    pub fn empty_export(self) -> u8 {
        const NULL_TARGET: u8 = 9;
        if self.has_value(Field::ExportTarget, NULL_TARGET.into()) { NULL_TARGET } else { 0 }
    }

    /// Whether the stage also runs the one before it.
    pub fn is_merged(self, convention: Convention) -> bool {
        matches!(convention, Convention::Shader(stage) if self.entry_state().merged_stages.contains(&stage))
    }
}

impl Target {
    /// Whether there is a global data share.
    pub fn has_gds(self) -> bool {
        self.field_holds(super::Opcode::DS_ADD_U32, super::Field::Gds, 1)
    }

    /// Whether the offset of `ds_ordered_count` has a number of dwords, and whether it has the stage.
    pub fn ordered_count_fields(self) -> [bool; 2] {
        [self.has(super::Feature::Gfx10Plus), !self.has(super::Feature::Gfx11Plus)]
    }
}
