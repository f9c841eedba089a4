//! The values of immediate fields that have names, and the GPUs that give them a meaning.

use super::Feature::{self, *};
use super::{DppControls, Features, Field, Target};

/// A name that assembly gives a number.
#[derive(Debug)]
pub struct Named {
    pub name: &'static str,
    pub number: u16,
    requires: Features,
    unless: Features,
}

const fn named(name: &'static str, number: u16, requires: &[Feature], unless: &[Feature]) -> Named {
    Named { name, number, requires: Features::of(requires), unless: Features::of(unless) }
}

impl Named {
    pub fn exists_on(&self, target: Target) -> bool {
        target.features.satisfies(self.requires, self.unless)
    }

    pub fn number_in(table: &[Self], name: &str, target: Target) -> Option<u16> {
        table.iter().find(|row| row.name == name && row.exists_on(target)).map(|row| row.number)
    }

    pub fn name_in(table: &[Self], number: u16, target: Target) -> Option<&'static str> {
        table.iter().find(|row| row.number == number && row.exists_on(target)).map(|row| row.name)
    }
}

/// What `s_getreg` and `s_setreg` reach.
pub const HARDWARE_REGISTERS: &[Named] = &[
    named("HW_REG_WAVE_MODE", 1, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_STATUS", 2, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_GPR_ALLOC", 5, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_LDS_ALLOC", 6, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_SCRATCH_BASE_LO", 20, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_SCRATCH_BASE_HI", 21, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_HW_ID1", 23, &[Gfx12Plus], &[]),
    named("HW_REG_WAVE_HW_ID2", 24, &[Gfx12Plus], &[]),
    named("HW_REG_SHADER_CYCLES_LO", 29, &[Gfx12Plus], &[]),
    named("HW_REG_SHADER_CYCLES_HI", 30, &[Gfx12Plus], &[]),
    named("HW_REG_MODE", 1, &[], &[]),
    named("HW_REG_STATUS", 2, &[], &[]),
    named("HW_REG_TRAPSTS", 3, &[], &[Gfx12Plus]),
    named("HW_REG_HW_ID", 4, &[], &[Gfx10Plus]),
    named("HW_REG_GPR_ALLOC", 5, &[], &[]),
    named("HW_REG_LDS_ALLOC", 6, &[], &[]),
    named("HW_REG_IB_STS", 7, &[], &[]),
    named("HW_REG_SH_MEM_BASES", 15, &[Gfx9Plus], &[Gfx12Plus]),
    named("HW_REG_TBA_LO", 16, &[Gfx9Plus], &[Gfx11Plus]),
    named("HW_REG_TBA_HI", 17, &[Gfx9Plus], &[Gfx11Plus]),
    named("HW_REG_TMA_LO", 18, &[Gfx9Plus], &[Gfx11Plus]),
    named("HW_REG_TMA_HI", 19, &[Gfx9Plus], &[Gfx11Plus]),
    named("HW_REG_FLAT_SCR_LO", 20, &[Gfx10Plus], &[]),
    named("HW_REG_FLAT_SCR_HI", 21, &[Gfx10Plus], &[]),
    named("HW_REG_XNACK_MASK", 22, &[Gfx10Plus], &[Gfx1030Plus]),
    named("HW_REG_HW_ID1", 23, &[Gfx10Plus], &[]),
    named("HW_REG_HW_ID", 23, &[Gfx10Plus], &[]),
    named("HW_REG_HW_ID2", 24, &[Gfx10Plus], &[]),
    named("HW_REG_POPS_PACKER", 25, &[Gfx10], &[]),
    named("HW_REG_SHADER_CYCLES", 29, &[Gfx1030Plus], &[Gfx12Plus]),
];

/// Bits 3:0 of the operand of `s_sendmsg`, and from gfx11 all of it.
pub const MESSAGES: &[Named] = &[
    named("MSG_INTERRUPT", 1, &[], &[]),
    named("MSG_GS", 2, &[], &[Gfx11Plus]),
    named("MSG_HS_TESSFACTOR", 2, &[Gfx11Plus], &[]),
    named("MSG_GS_DONE", 3, &[], &[Gfx11Plus]),
    named("MSG_DEALLOC_VGPRS", 3, &[Gfx11Plus], &[]),
    named("MSG_SAVEWAVE", 4, &[Gfx8Plus], &[Gfx11Plus]),
    named("MSG_STALL_WAVE_GEN", 5, &[Gfx9Plus], &[Gfx12Plus]),
    named("MSG_HALT_WAVES", 6, &[Gfx9Plus], &[Gfx12Plus]),
    named("MSG_ORDERED_PS_DONE", 7, &[Gfx9Plus], &[Gfx11Plus]),
    named("MSG_EARLY_PRIM_DEALLOC", 8, &[Gfx9Plus], &[Gfx11Plus]),
    named("MSG_GS_ALLOC_REQ", 9, &[Gfx9Plus], &[]),
    named("MSG_GET_DOORBELL", 10, &[Gfx9Plus], &[Gfx11Plus]),
    named("MSG_GET_DDID", 11, &[Gfx10Plus], &[Gfx11Plus]),
    named("MSG_SYSMSG", 15, &[], &[Gfx11Plus]),
    named("MSG_RTN_GET_DOORBELL", 128, &[Gfx11Plus], &[]),
    named("MSG_RTN_GET_DDID", 129, &[Gfx11Plus], &[]),
    named("MSG_RTN_GET_TMA", 130, &[Gfx11Plus], &[]),
    named("MSG_RTN_GET_REALTIME", 131, &[Gfx11Plus], &[]),
    named("MSG_RTN_SAVE_WAVE", 132, &[Gfx11Plus], &[]),
    named("MSG_RTN_GET_TBA", 133, &[Gfx11Plus], &[]),
    named("MSG_RTN_GET_TBA_TO_PC", 134, &[Gfx11Plus], &[]),
    named("MSG_RTN_GET_SE_AID_ID", 135, &[Gfx12Plus], &[]),
];

/// Bits 6:4 of the same, before gfx11. Those of geometry shaders come first.
pub const MESSAGE_OPERATIONS: &[Named] = &[
    named("GS_OP_NOP", 0, &[], &[Gfx11Plus]),
    named("GS_OP_CUT", 1, &[], &[Gfx11Plus]),
    named("GS_OP_EMIT", 2, &[], &[Gfx11Plus]),
    named("GS_OP_EMIT_CUT", 3, &[], &[Gfx11Plus]),
    named("SYSMSG_OP_ECC_ERR_INTERRUPT", 1, &[], &[Gfx11Plus]),
    named("SYSMSG_OP_REG_RD", 2, &[], &[Gfx11Plus]),
    named("SYSMSG_OP_HOST_TRAP_ACK", 3, &[], &[Gfx9Plus]),
    named("SYSMSG_OP_TTRACE_PC", 4, &[], &[Gfx11Plus]),
];

/// The operand of `s_delay_alu` says what two instructions wait for, in bits 3:0 and 10:7. These are the choices.
pub const DELAYS: &[&str] = &[
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
/// Bits 6:4 say how far the second of those instructions is from the first.
pub const SKIPS: &[&str] = &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

/// The counters of `s_waitcnt_depctr`, each with the mask of its bits. All ones is no wait.
pub const DEPENDENCY_COUNTERS: &[Named] = &[
    named("depctr_sa_sdst", 0x0001, &[], &[]),
    named("depctr_va_vcc", 0x0002, &[], &[]),
    named("depctr_vm_vsrc", 0x001c, &[], &[]),
    named("depctr_hold_cnt", 0x0080, &[Gfx1030Plus], &[]),
    named("depctr_va_ssrc", 0x0100, &[], &[]),
    named("depctr_va_sdst", 0x0e00, &[], &[]),
    named("depctr_va_vdst", 0xf000, &[], &[]),
];

/// The targets of exports: the first of each group, and how many there are. Those of a larger group are numbered.
const EXPORT_TARGETS: &[(Named, u16)] = &[
    (named("mrt", 0, &[], &[]), 8),
    (named("mrtz", 8, &[], &[]), 1),
    (named("null", 9, &[], &[Gfx11Plus]), 1),
    (named("pos", 12, &[], &[]), 4),
    (named("pos4", 16, &[Gfx10Plus], &[]), 1),
    (named("prim", 20, &[Gfx10Plus], &[]), 1),
    (named("dual_src_blend", 21, &[Gfx11Plus], &[]), 2),
    (named("param", 32, &[], &[Gfx11Plus]), 32),
];

/// The row of an export target, and its number within a group of several.
pub fn export_target(number: u64) -> Option<(&'static Named, Option<u64>)> {
    EXPORT_TARGETS.iter().find_map(|(first, count)| {
        let index = number.checked_sub(first.number.into()).filter(|&index| index < u64::from(*count))?;
        Some((first, (*count > 1).then_some(index)))
    })
}

/// How assembly writes an instruction's `value` or `controls` operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Number,
    /// It is left out if it is zero.
    Optional,
    Waits,
    Dependencies,
    Message,
    HardwareRegister,
    /// The operands that `s_set_gpr_idx_on` indexes.
    IndexedOperands,
    /// What `v_interp_mov_f32` reads.
    Parameter,
    Signed,
    Hexadecimal,
    Delay,
    /// Controls: `op_sel` with the bit of the first source, with those of the first two, with the bit of the result, and
    /// with that of a matrix product's addend.
    FirstHalf,
    FirstHalves,
    ResultHalf,
    SumHalf,
    /// Controls: `neg_lo`, with a bit for each factor that is signed.
    Signs,
    /// Controls: `byte_sel`.
    SourceByte,
    ResultByte,
    /// Controls: a byte of the result as the last two bits of `op_sel`.
    ResultQuarter,
    /// Controls: all of an `op_sel` with so many bits.
    ThreeSelections,
    FourSelections,
    /// Of an image instruction that the sampling unit does.
    Sampling,
    /// Of an interpolation of halves that reads its attribute from LDS.
    HalfAttribute,
    /// Of an instruction that only the global data share has, so that MIR leaves its `gds` out.
    OnlyGds,
    /// Controls: `bitop3`.
    TruthTable,
    /// Of a product in blocks: one with two scales, one whose first factor is sparse, one that chooses the formats of its
    /// factors, and one whose `blgp` may be written `neg`.
    Scaled,
    Sparse,
    Formats,
    Doubles,
}

impl Target {
    /// Whether an instruction with this value in the field exists.
    pub fn has_value(self, field: Field, value: u64) -> bool {
        match field {
            Field::DppControl => u32::try_from(value).is_ok_and(|code| DppControls::on(code, self).is_some()),
            Field::ExportTarget => export_target(value).is_some_and(|(row, _)| row.exists_on(self)),
            Field::Attribute => value <= 32,
            _ => true,
        }
    }
}
