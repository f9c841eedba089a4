//! What assembly, MIR and kernel descriptors call registers and inputs.

use super::{Input, Physical};

/// A scalar register, or a pair, with a name of its own.
pub struct SpecialRegister {
    pub assembly: &'static str,
    pub mir: &'static str,
    pub first: Physical,
    pub dwords: u8,
}

const fn special(assembly: &'static str, mir: &'static str, first: Physical, dwords: u8) -> SpecialRegister {
    SpecialRegister { assembly, mir, first, dwords }
}

const fn trap(name: &'static str, number: u16) -> SpecialRegister {
    special(name, name, Physical::TRAP_REGISTERS.plus(number), 1)
}

impl SpecialRegister {
    /// Of two rows with one name in assembly, the first is the one that is read.
    pub const ALL: &[Self] = &[
        special("vcc", "vcc", Physical::VCC, 2),
        special("vcc_lo", "vcc_lo", Physical::VCC, 1),
        special("vcc_hi", "vcc_hi", Physical::VCC.plus(1), 1),
        special("exec", "exec", Physical::EXEC, 2),
        special("exec_lo", "exec_lo", Physical::EXEC, 1),
        special("exec_hi", "exec_hi", Physical::EXEC.plus(1), 1),
        special("m0", "m0", Physical::M0, 1),
        special("src_scc", "scc", Physical::SCC, 1),
        special("null", "sgpr_null", Physical::NULL, 1),
        special("null", "sgpr_null64", Physical::NULL, 2),
        special("flat_scratch", "flat_scr", Physical::FLAT_SCRATCH, 2),
        special("flat_scratch_lo", "flat_scr_lo", Physical::FLAT_SCRATCH, 1),
        special("flat_scratch_hi", "flat_scr_hi", Physical::FLAT_SCRATCH.plus(1), 1),
        special("xnack_mask", "xnack_mask", Physical::XNACK_MASK, 2),
        special("xnack_mask_lo", "xnack_mask_lo", Physical::XNACK_MASK, 1),
        special("xnack_mask_hi", "xnack_mask_hi", Physical::XNACK_MASK.plus(1), 1),
        special("src_shared_base", "src_shared_base", Physical::SHARED_BASE, 2),
        special("src_shared_base", "src_shared_base_lo", Physical::SHARED_BASE, 1),
        special("src_private_base", "src_private_base", Physical::PRIVATE_BASE, 2),
        special("src_private_base", "src_private_base_lo", Physical::PRIVATE_BASE, 1),
        trap("ttmp0", 0),
        trap("ttmp1", 1),
        trap("ttmp2", 2),
        trap("ttmp3", 3),
        trap("ttmp4", 4),
        trap("ttmp5", 5),
        trap("ttmp6", 6),
        trap("ttmp7", 7),
        trap("ttmp8", 8),
        trap("ttmp9", 9),
        trap("ttmp10", 10),
        trap("ttmp11", 11),
        trap("ttmp12", 12),
        trap("ttmp13", 13),
        trap("ttmp14", 14),
        trap("ttmp15", 15),
    ];

    pub fn find(first: Physical, dwords: u8) -> Option<&'static Self> {
        Self::ALL.iter().find(|register| (register.first, register.dwords) == (first, dwords))
    }
}

/// The inputs that a dispatch puts in the user SGPRs, in their order.
pub const USER_INPUTS: [(Input, &str); 6] = [
    (Input::ScratchDescriptor, "private_segment_buffer"),
    (Input::DispatchPointer, "dispatch_ptr"),
    (Input::QueuePointer, "queue_ptr"),
    (Input::KernargPointer, "kernarg_segment_ptr"),
    (Input::DispatchId, "dispatch_id"),
    (Input::FlatScratchInit, "flat_scratch_init"),
];
