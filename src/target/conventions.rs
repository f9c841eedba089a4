//! The calling conventions: where arguments and results go, and which registers a function keeps for its caller.

use std::ops::{Range, RangeTo};

use super::{Bank, Input, Physical};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    Kernel,
    Shader(ShaderStage),
    #[default]
    Callable,
    /// `amdgpu_gfx`.
    GraphicsCallable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderStage {
    Vertex,
    Pixel,
    Geometry,
    Compute,
    Hull,
    Export,
    Local,
}

/// The registers of a convention. Arguments and results take theirs in order, from the first of a range.
#[derive(Debug)]
pub struct ConventionRegisters {
    pub argument_sgprs: Range<u16>,
    pub argument_vgprs: RangeTo<u16>,
    pub result_sgprs: Range<u16>,
    pub result_vgprs: Range<u16>,
    /// Where a caller leaves each input. An entry point's inputs are packed instead.
    pub inputs: &'static [(Input, Physical)],
    preserved: &'static [(Bank, &'static [Range<u16>])],
}

const ENTRY: ConventionRegisters = ConventionRegisters {
    argument_sgprs: 0..44,
    argument_vgprs: ..136,
    result_sgprs: 0..44,
    result_vgprs: 0..136,
    inputs: &[],
    preserved: &[],
};

const CALLABLE: ConventionRegisters = ConventionRegisters {
    argument_sgprs: 16..30,
    argument_vgprs: ..31,
    result_sgprs: 0..0,
    result_vgprs: 0..32,
    inputs: &[
        (Input::ScratchDescriptor, Physical::sgpr(0)),
        (Input::DispatchPointer, Physical::sgpr(4)),
        (Input::QueuePointer, Physical::sgpr(6)),
        (Input::ImplicitArgumentPointer, Physical::sgpr(8)),
        (Input::DispatchId, Physical::sgpr(10)),
        (Input::WorkgroupX, Physical::sgpr(12)),
        (Input::WorkgroupY, Physical::sgpr(13)),
        (Input::WorkgroupZ, Physical::sgpr(14)),
        (Input::LdsKernelId, Physical::sgpr(15)),
        (Input::WorkitemX, Physical::vgpr(31)),
        (Input::WorkitemY, Physical::vgpr(31)),
        (Input::WorkitemZ, Physical::vgpr(31)),
    ],
    preserved: &[
        (Bank::Scalar, &[30..40, 48..56, 64..72, 80..88, 96..106]),
        (Bank::Vector, PRESERVED_VGPRS),
        PRESERVED_AGPRS,
    ],
};

const GRAPHICS_CALLABLE: ConventionRegisters = ConventionRegisters {
    argument_sgprs: 4..30,
    argument_vgprs: ..32,
    result_vgprs: 0..136,
    preserved: &[(Bank::Scalar, &[4..34, 64..106]), (Bank::Vector, PRESERVED_VGPRS), PRESERVED_AGPRS],
    ..CALLABLE
};

const PRESERVED_AGPRS: (Bank, &[Range<u16>]) = (Bank::Accumulator, &[Range { start: 32, end: 256 }]);

/// Every other eight, from v40.
#[rustfmt::skip]
const PRESERVED_VGPRS: &[Range<u16>] = &[
    40..48, 56..64, 72..80, 88..96, 104..112, 120..128, 136..144,
    152..160, 168..176, 184..192, 200..208, 216..224, 232..240, 248..256,
];

/// The next SGPR and VGPR that an argument can take.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentRegisters {
    pub sgprs: u16,
    pub vgprs: u16,
}

impl ArgumentRegisters {
    /// The register of the next dword, or `None` for the stack. The default convention goes on from SGPRs to VGPRs.
    pub fn next(&mut self, convention: Convention, in_sgprs: bool) -> Option<Physical> {
        const DESCRIPTOR_SGPRS: u16 = 4;
        let offered = convention.registers();
        if in_sgprs && convention == Convention::Callable && self.sgprs == DESCRIPTOR_SGPRS {
            self.sgprs = offered.argument_sgprs.start;
        }
        if in_sgprs && self.sgprs < offered.argument_sgprs.end {
            self.sgprs += 1;
            return Some(Physical::sgpr(self.sgprs - 1));
        }
        if in_sgprs && convention != Convention::Callable || self.vgprs >= offered.argument_vgprs.end {
            return None;
        }
        self.vgprs += 1;
        Some(Physical::vgpr(self.vgprs - 1))
    }
}

impl Convention {
    /// Whether a caller can keep a value in the register. On gfx908, llc's callees preserve no AGPR.
    pub fn keeps_value_in(self, register: Physical) -> bool {
        self.preserves(register)
            && register.bank() != Bank::Accumulator
            && !(Physical::RETURN_ADDRESS..=Physical::FRAME_POINTER).contains(&register)
    }

    /// Whether the hardware starts the function.
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Kernel | Self::Shader(_))
    }

    pub fn registers(self) -> &'static ConventionRegisters {
        match self {
            Self::Kernel | Self::Shader(_) => &ENTRY,
            Self::Callable => &CALLABLE,
            Self::GraphicsCallable => &GRAPHICS_CALLABLE,
        }
    }

    /// Whether the caller expects the register back unchanged.
    pub fn preserves(self, register: Physical) -> bool {
        let of_bank = self.registers().preserved.iter().find(|(bank, _)| *bank == register.bank());
        of_bank.is_some_and(|(_, ranges)| ranges.iter().any(|range| range.contains(&register.number())))
    }
}
