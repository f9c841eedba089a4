//! Instructions that do the work of others, mostly in fewer bytes, where the operands allow it.

use super::instruction::{Format, Implicit, Opcode};
use super::selection::Target;

/// A field by which one record names another. formats.td describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    InPlace,
    SignedValueForm,
    UnsignedValueForm,
    InvertedSource,
    ClearsBit,
    SetsBit,
    OtherScc,
    Opposite,
    WithoutDpp,
    OnFirstRegister,
    Untied,
    Single,
    InVgprs,
    OnPairs,
    WithStatus,
    WithoutResult,
    /// The reverse of `Single`.
    Dual,
}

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
        let opcode = self.relative(Relation::InPlace).filter(|form| form.info().exists_on(target))?;
        let tied = opcode.info().sources().iter().find(|source| source.tied)?;
        Some(InPlace { opcode, position: self.info().position(tied.field)? })
    }

    /// For a record that names a whole tuple, the hardware's instruction.
    #[inline]
    pub fn on_first_register(self) -> Option<Self> {
        if self.info().inputs == Implicit::M0 || self.info().writes == Implicit::M0 {
            self.relative(Relation::OnFirstRegister)
        } else {
            None
        }
    }

    /// The scalar instruction that holds this last source in its own 16 bits.
    pub fn holding(self, constant: i32, target: Target) -> Option<Self> {
        let unsigned = self.relative(Relation::UnsignedValueForm).filter(|_| u16::try_from(constant).is_ok());
        let signed = self.relative(Relation::SignedValueForm).filter(|_| i16::try_from(constant).is_ok());
        unsigned.or(signed).filter(|&form| target.has_instruction(form))
    }

    /// Whether machine code holds the record as it is. The others are the compiler's own, and become something else.
    pub fn is_real(self) -> bool {
        !matches!(self.info().format, Format::Pseudo | Format::Dpp)
            && self.relative(Relation::Untied).is_none()
            && self.on_first_register().is_none()
    }
}
