//! The alignments that a module's `target datalayout` states. What it leaves out is as on amdgcn.

use std::fmt;

use super::{AddressSpace, Align, Scalar, Type};

/// What an entry is about. Widths are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutSubject {
    Integer(u32),
    Float(u32),
    Vector(u32),
    Pointer(AddressSpace),
    Structure,
}

impl LayoutSubject {
    fn usual_align(self) -> Align {
        let natural = |bits: u32| Align::of(u64::from(bits.div_ceil(8)).next_power_of_two());
        match self {
            Self::Integer(bits) => natural(bits).min(Align::of(8)),
            Self::Float(bits) | Self::Vector(bits) => natural(bits),
            Self::Pointer(space) => natural(space.pointer_bits()),
            Self::Structure => Align::ONE,
        }
    }
}

/// The widths of integer that have an alignment of their own in any layout.
const USUAL_INTEGERS: [u32; 5] = [1, 8, 16, 32, 64];

/// Has no entries if it is amdgcn's layout. A later entry overrides an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Layout(Vec<(LayoutSubject, Align)>);

impl Layout {
    pub fn new(entries: Vec<(LayoutSubject, Align)>) -> Self {
        let is_usual = entries.iter().all(|&(subject, align)| align == subject.usual_align());
        Self(if is_usual { Vec::new() } else { entries })
    }

    pub fn is_usual(&self) -> bool {
        self.0.is_empty()
    }

    /// For any type but an aggregate.
    #[inline]
    pub fn align(&self, ty: Type) -> Align {
        self.align_of(match ty {
            Type::Scalar(Scalar::Int(bits)) if self.is_usual() => LayoutSubject::Integer(bits.into()),
            Type::Scalar(Scalar::Int(bits)) => LayoutSubject::Integer(self.deciding_width(bits.into())),
            Type::Scalar(Scalar::Pointer(space)) => LayoutSubject::Pointer(space),
            Type::Scalar(float) => LayoutSubject::Float(float.bits()),
            _ => LayoutSubject::Vector(ty.bits()),
        })
    }

    #[inline]
    pub fn align_of(&self, subject: LayoutSubject) -> Align {
        self.0.iter().rfind(|entry| entry.0 == subject).map_or_else(|| subject.usual_align(), |entry| entry.1)
    }

    /// An integer is aligned as the next width that has an entry, or else as the widest.
    fn deciding_width(&self, bits: u32) -> u32 {
        let stated = self.0.iter().filter_map(|&(subject, _)| match subject {
            LayoutSubject::Integer(width) => Some(width),
            _ => None,
        });
        let widths = stated.chain(USUAL_INTEGERS);
        widths.clone().filter(|&width| width >= bits).min().or_else(|| widths.max()).unwrap_or(bits)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("e")?;
        for &(subject, align) in &self.0 {
            match subject {
                LayoutSubject::Integer(bits) => write!(out, "-i{bits}"),
                LayoutSubject::Float(bits) => write!(out, "-f{bits}"),
                LayoutSubject::Vector(bits) => write!(out, "-v{bits}"),
                LayoutSubject::Pointer(space) => write!(out, "-p{}:{}", space.0, space.pointer_bits()),
                LayoutSubject::Structure => write!(out, "-a"),
            }?;
            write!(out, ":{}", 8 * align.bytes())?;
        }
        out.write_str("-A5-G1")
    }
}
