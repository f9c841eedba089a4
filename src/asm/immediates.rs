//! The immediate fields that assembly spells with names.

use super::text::{Piece, put};
use crate::target::{Feature, NumberFormat, Target, TypedFormat, Waits};

pub fn print_waits(immediate: u16, target: Target, text: &mut String) {
    let waits = Waits::decode(immediate.into(), target);
    let waits = if waits == Waits::NONE { Waits::limits(target) } else { waits };
    for (counter, count) in [(" vmcnt(", waits.vector), (" expcnt(", waits.export), (" lgkmcnt(", waits.scalar)] {
        if count != Waits::ANY {
            put!(text, counter, count, ')');
        }
    }
}

/// Leaves out the parts that have their default: one 8-bit component, unsigned and normalized.
pub fn print_format(format: u32, target: Target, text: &mut String) {
    let Some(TypedFormat { data, number }) = TypedFormat::decode(format, target) else {
        return put!(text, " format:", format);
    };
    match (data.widths != [8], number != NumberFormat::Unorm) {
        (false, false) => {}
        _ if target.has(Feature::UnifiedFormats) => put!(text, " format:[BUF_FMT_", data.name, '_', number.name(), ']'),
        (true, false) => put!(text, " format:[BUF_DATA_FORMAT_", data.name, ']'),
        (false, true) => put!(text, " format:[BUF_NUM_FORMAT_", number.name(), ']'),
        (true, true) => put!(text, " format:[BUF_DATA_FORMAT_", data.name, ",BUF_NUM_FORMAT_", number.name(), ']'),
    }
}

/// The operand of `s_sendmsg`.
pub struct Message(pub u16);

impl Piece for Message {
    fn append_to(self, text: &mut String) {
        let (message, operation, stream) = (self.0 & 0xfc8f, self.0 >> 4 & 7, self.0 >> 8 & 3);
        match (message, operation, stream) {
            (1, 0, 0) => put!(text, "sendmsg(MSG_INTERRUPT)"),
            (3, 0, 0) => put!(text, "sendmsg(MSG_GS_DONE, GS_OP_NOP)"),
            (2 | 3, 1..=3, _) => {
                put!(text, if message == 2 { "sendmsg(MSG_GS, GS_OP_" } else { "sendmsg(MSG_GS_DONE, GS_OP_" });
                put!(text, ["CUT", "EMIT", "EMIT_CUT"][usize::from(operation) - 1], ", ", stream, ')');
            }
            _ => put!(text, self.0),
        }
    }
}

/// The operand of `s_getreg` and `s_setreg`: a register, and a range of its bits.
pub struct HardwareRegister(pub u16);

impl Piece for HardwareRegister {
    fn append_to(self, text: &mut String) {
        let (register, first, width) = (self.0 & 63, self.0 >> 6 & 31, (self.0 >> 11) + 1);
        match register {
            1 => put!(text, "hwreg(HW_REG_MODE"),
            2 => put!(text, "hwreg(HW_REG_STATUS"),
            3 => put!(text, "hwreg(HW_REG_TRAPSTS"),
            _ => put!(text, "hwreg(", register),
        }
        if (first, width) != (0, 32) {
            put!(text, ", ", first, ", ", width);
        }
        put!(text, ')');
    }
}

/// Which lane a DPP instruction reads.
pub struct DppControl(pub i32);

impl Piece for DppControl {
    fn append_to(self, text: &mut String) {
        let Self(control) = self;
        let name = match control {
            0..=0xff => {
                put!(text, "quad_perm:[", control & 3, ',', control >> 2 & 3, ',');
                return put!(text, control >> 4 & 3, ',', control >> 6, ']');
            }
            0x101..=0x10f => "row_shl:",
            0x111..=0x11f => "row_shr:",
            0x121..=0x12f => "row_ror:",
            0x130 => return put!(text, "wave_shl:1"),
            0x134 => return put!(text, "wave_rol:1"),
            0x138 => return put!(text, "wave_shr:1"),
            0x13c => return put!(text, "wave_ror:1"),
            0x140 => return put!(text, "row_mirror"),
            0x141 => return put!(text, "row_half_mirror"),
            0x142 => return put!(text, "row_bcast:15"),
            0x143 => return put!(text, "row_bcast:31"),
            0x150..=0x15f => "row_share:",
            0x160..=0x16f => "row_xmask:",
            _ => return put!(text, "invalid_dpp_control:", control),
        };
        put!(text, name, control & 15);
    }
}

pub struct ExportTarget(pub i32);

impl Piece for ExportTarget {
    fn append_to(self, text: &mut String) {
        match self.0 {
            0..=7 => put!(text, "mrt", self.0),
            8 => put!(text, "mrtz"),
            9 => put!(text, "null"),
            12..=16 => put!(text, "pos", self.0 - 12),
            20 => put!(text, "prim"),
            32..=63 => put!(text, "param", self.0 - 32),
            _ => put!(text, "invalid_target_", self.0),
        }
    }
}
