//! What a record says about each of its operands.

use super::registers::Bank;
use super::selection::Target;
use crate::ops::Type;

/// The name of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The first result, of ALU instructions, loads and atomics alike.
    Dst,
    Dst2,
    Src0,
    Src1,
    Src2,
    Src3,
    Src4,
    /// What the part of the result that the instruction does not write keeps.
    Old,
    /// The constant of a SOPK, SOPP or pseudo instruction.
    Value,
    /// Where a branch goes.
    Target,
    /// What is stored, or an atomic's operand.
    Data,
    Data1,
    /// The part of an address in VGPRs. With both an index and an offset, the index is first.
    Address,
    /// A 64-bit address in SGPRs.
    Base,
    Descriptor,
    ScalarOffset,
    Offset,
    /// The second offset of an LDS pair.
    Offset1,
    Format,
    /// The bits of [`super::CachePolicy`].
    Policy,
    Swizzle,
    Gds,
    DppControl,
    RowMask,
    BankMask,
    BoundControl,
    Attribute,
    Channel,
    ExportTarget,
    ValidMask,
    Compressed,
    Enable,
    /// Bits that choose what the instruction does. Its notation says how assembly writes them.
    Controls,
    /// Of a product in blocks: how many blocks share their first factor, which one gives it, and the lanes that give the
    /// second. Some products give these fields other meanings.
    Cbsz,
    Abid,
    Blgp,
    /// The bytes of a product's two scales.
    FirstByte,
    SecondByte,
    Sampler,
    /// Of an image: the channels that move, and a [`super::Dimension`].
    Dmask,
    Dimension,
    /// Coordinates count texels.
    Unorm,
    /// The address, and the data, has 16-bit values.
    A16,
    D16,
    /// A status follows the data, for texels that are absent and for levels that are.
    Tfe,
    Lwe,
    /// An interpolation of halves takes the high ones.
    High,
    /// How many exports and loads of attributes, and how many vector instructions, may be unfinished at its start.
    WaitExports,
    WaitVectors,
    /// Zero waits until memory instructions have read their sources.
    WaitSources,
}

impl Field {
    /// The most fields that there may be.
    pub(super) const LIMIT: usize = 64;
    /// The operand's bit in the masks of modifiers, if it is one of the three sources of an ALU instruction.
    #[inline]
    pub fn source_bit(self) -> u8 {
        match self {
            Self::Src0 => 1,
            Self::Src1 => 2,
            Self::Src2 => 4,
            _ => 0,
        }
    }

    /// As the records write it.
    pub fn name(self) -> String {
        let words = format!("{self:?}")
            .chars()
            .flat_map(|it| [it.is_uppercase().then_some('_'), Some(it)])
            .flatten()
            .skip(1)
            .collect::<String>();
        words.to_lowercase()
    }
}

/// What may stand in an operand. formats.td describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    InSgpr,
    InVgpr,
    InAgpr,
    SgprOrInline,
    VgprOrInline,
    ScalarSource,
    VectorSource,
    LiteralField,
    ImmediateField,
    BranchTarget,
    AnyRegister,
}

impl Accepts {
    pub fn sgpr(self) -> bool {
        matches!(self, Self::InSgpr | Self::SgprOrInline | Self::ScalarSource | Self::VectorSource | Self::AnyRegister)
    }

    pub fn vgpr(self) -> bool {
        matches!(self, Self::InVgpr | Self::VgprOrInline | Self::VectorSource | Self::AnyRegister)
    }

    /// Whether a register of this bank may stand there.
    #[inline]
    pub fn takes(self, bank: Bank) -> bool {
        match bank {
            Bank::Scalar => self.sgpr(),
            Bank::Vector => self.vgpr(),
            Bank::Accumulator => matches!(self, Self::InAgpr | Self::AnyRegister),
        }
    }

    pub fn inline(self) -> bool {
        matches!(self, Self::SgprOrInline | Self::VgprOrInline | Self::ScalarSource | Self::VectorSource)
    }

    pub fn register(self) -> bool {
        self.sgpr() || self.vgpr() || self == Self::InAgpr
    }

    /// The bank that a value goes to if it is in none that may stand there.
    pub fn home(self) -> Bank {
        match self {
            Self::InAgpr => Bank::Accumulator,
            _ if self.vgpr() => Bank::Vector,
            _ => Bank::Scalar,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandInfo {
    pub field: Field,
    /// `i1` for a lane mask, and `void` where any size will do.
    pub ty: Type,
    pub accepts: Accepts,
    /// It takes negation and, unless the instruction is packed or has a second result, absolute value.
    pub float_modifiers: bool,
    /// It shares the first result's registers.
    pub tied: bool,
}

impl OperandInfo {
    pub fn dwords(&self, target: Target) -> u8 {
        if self.ty == Type::I1 { target.mask_dwords() } else { self.ty.dwords() as u8 }
    }
}

/// For each [`Field`], its position among the operands of a record.
pub(super) struct Positions([u8; Field::LIMIT]);

impl Positions {
    const ABSENT: u8 = u8::MAX;

    pub(super) const fn of(fields: &[Field]) -> Self {
        let mut positions = [Self::ABSENT; Field::LIMIT];
        let mut position = 0;
        while position < fields.len() {
            positions[fields[position] as usize] = position as u8;
            position += 1;
        }
        Self(positions)
    }

    #[inline]
    pub(super) fn get(&self, field: Field) -> Option<usize> {
        let position = self.0[field as usize];
        (position != Self::ABSENT).then_some(position.into())
    }
}
