//! Instructions that do the work of others in fewer bytes, where the operands allow it.

use super::instruction::Opcode::{self, *};
use super::selection::Target;

/// An instruction whose result replaces one of its sources.
#[derive(Clone, Copy, Debug)]
pub struct InPlace {
    pub opcode: Opcode,
    /// Of that source, among the operands of the longer instruction.
    pub position: usize,
}

impl Opcode {
    /// For a scalar instruction, the other source has to be a signed constant of 16 bits.
    #[inline]
    pub fn in_place(self, target: Target) -> Option<InPlace> {
        let (opcode, position) = match self {
            V_MAD_F32 => (V_MAC_F32, 3),
            V_FMA_F32 => (V_FMAC_F32, 3),
            V_MAD_F16 => (V_MAC_F16, 3),
            V_FMA_F16 => (V_FMAC_F16, 3),
            V_MAD_LEGACY_F32 => (V_MAC_LEGACY_F32, 3),
            V_FMA_LEGACY_F32 => (V_FMAC_LEGACY_F32, 3),
            S_ADD_I32 => (S_ADDK_I32, 1),
            S_MUL_I32 => (S_MULK_I32, 1),
            _ => return None,
        };
        opcode.info().exists_on(target).then_some(InPlace { opcode, position })
    }

    /// The scalar comparison that holds this second source in its own 16 bits.
    pub fn comparing_with(self, constant: i32) -> Option<Self> {
        let (signed, unsigned) = match self {
            S_CMP_EQ_I32 | S_CMP_EQ_U32 => (Some(S_CMPK_EQ_I32), Some(S_CMPK_EQ_U32)),
            S_CMP_LG_I32 | S_CMP_LG_U32 => (Some(S_CMPK_LG_I32), Some(S_CMPK_LG_U32)),
            S_CMP_LT_I32 => (Some(S_CMPK_LT_I32), None),
            S_CMP_LE_I32 => (Some(S_CMPK_LE_I32), None),
            S_CMP_GT_I32 => (Some(S_CMPK_GT_I32), None),
            S_CMP_GE_I32 => (Some(S_CMPK_GE_I32), None),
            S_CMP_LT_U32 => (None, Some(S_CMPK_LT_U32)),
            S_CMP_LE_U32 => (None, Some(S_CMPK_LE_U32)),
            S_CMP_GT_U32 => (None, Some(S_CMPK_GT_U32)),
            S_CMP_GE_U32 => (None, Some(S_CMPK_GE_U32)),
            _ => return None,
        };
        unsigned.filter(|_| u16::try_from(constant).is_ok()).or(signed.filter(|_| i16::try_from(constant).is_ok()))
    }
}
