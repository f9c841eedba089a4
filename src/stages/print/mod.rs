//! The last stage: says what a loader needs to know about the code, and writes both as [`text`] or as an [`object`].
//!
//! Descriptors, registers, variables and metadata are worked out once, as values. The two writers only spell them.

mod descriptor;
mod field;
mod lines;
mod metadata;
pub mod object;
mod registers;
mod target_id;
pub mod text;
mod variables;

use std::ops::RangeInclusive;

pub use self::target_id::TargetId;
use crate::diagnostic::{Error, Result};
use crate::forms::ir::Module;
use crate::forms::machine_code::{Code, Usage};
use crate::target::{Bank, CodePadding, Convention, Interface, Os, Target};

const CODE_OBJECT_VERSIONS: RangeInclusive<u64> = 4..=6;
/// The first that has generic targets.
const GENERIC_VERSION: u64 = 6;

/// What a function costs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Exact, unless inline assembly holds macros, expressions or instructions that wavesel does not know.
    pub code_bytes: u32,
    pub instructions: u32,
    /// Zero unless it is asked for.
    pub cycles: u32,
    /// With vcc and the other special registers that count as used.
    pub sgprs: u16,
    pub vgprs: u16,
    pub agprs: u16,
    /// The one count that is declared for both.
    lane_registers: u16,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub lds_bytes: u32,
    /// Waves on a SIMD.
    pub occupancy: u8,
    pub occupancy_limit: Option<String>,
    /// The register of each dword of the result, and how many of its bits count.
    pub results: Vec<(crate::target::Physical, u8)>,
    driver_lds: variables::DriverLds,
    rows: lines::Rows,
    metadata: metadata::Entry,
}

impl Summary {
    pub fn of(code: &Code) -> Self {
        let Code { interface, target, usage, .. } = code;
        let mut counts = usage.counts;
        counts[Bank::Scalar] += target.extra_sgprs(usage.vcc, usage.flat_scratch);
        let (sgprs, (occupancy, occupancy_limit)) = (counts[Bank::Scalar], target.occupancy(interface, counts));
        Self {
            code_bytes: code.assembled.bytes.len() as u32,
            instructions: code.instructions,
            cycles: 0,
            sgprs: target.declared_sgprs(sgprs),
            vgprs: usage.counts[Bank::Vector],
            agprs: usage.counts[Bank::Accumulator],
            lane_registers: target.lane_registers(usage.counts),
            spilled_sgprs: interface.spilled_sgprs,
            spilled_vgprs: interface.spilled_vgprs,
            scratch_bytes: interface.frame_bytes.next_multiple_of(4) + interface.callee_stack_bytes,
            lds_bytes: interface.lds_bytes,
            occupancy,
            occupancy_limit,
            results: interface
                .results
                .iter()
                .copied()
                .zip(interface.result_bits.iter().copied().chain(std::iter::repeat(32)))
                .collect(),
            driver_lds: variables::DriverLds::of(interface),
            rows: lines::Rows::of(code),
            metadata: metadata::Entry::None,
        }
    }
}

/// A function, and the resources that its code turned out to use.
struct Program<'a> {
    interface: &'a Interface,
    target: Target,
    summary: Summary,
    usage: &'a Usage,
}

impl<'a> Program<'a> {
    fn of(code: &'a Code) -> Self {
        Self { interface: &code.interface, target: code.target, summary: Summary::of(code), usage: &code.usage }
    }

    /// With the function's share of the metadata.
    fn into_summary(self) -> Summary {
        Summary { metadata: metadata::Entry::of(&self), ..self.summary }
    }

    fn align(&self) -> u64 {
        1 << self.interface.code_align_log2.max(if self.interface.convention.is_entry() { 8 } else { 2 })
    }

    /// Whether its registers stand in `.AMDGPU.config`.
    fn has_config(&self) -> bool {
        matches!(self.target.os, Os::None | Os::Mesa) && self.interface.convention.is_entry()
    }

    /// Whether `amd_kernel_code_t` comes before its code.
    fn has_header(&self) -> bool {
        self.target.os == Os::Mesa && self.interface.convention == Convention::Kernel
    }

    fn has_descriptor(&self) -> bool {
        self.target.os == Os::Hsa && self.interface.convention == Convention::Kernel
    }
}

/// What the functions of one output file share.
pub struct File<'a> {
    pub module: &'a Module,
    pub target: Target,
    pub target_id: TargetId,
}

impl File<'_> {
    fn code_object_version(&self) -> Result<u64> {
        let version = self.module.runtime.code_object();
        if self.target.gpu.is_generic() && version < GENERIC_VERSION {
            return match self.module.runtime.code_object_version {
                None => Ok(GENERIC_VERSION),
                Some((flag, location)) => {
                    let message = format!(
                        "{} is not supported with the `amdhsa_code_object_version` {flag}",
                        self.target.gpu.name
                    );
                    Err(Error::new(location, message).with_help("a generic target needs the version 600"))
                }
            };
        }
        match self.module.runtime.code_object_version {
            Some((flag, location)) if !CODE_OBJECT_VERSIONS.contains(&version) => {
                let error = Error::new(location, format!("the `amdhsa_code_object_version` {flag} is not supported"));
                Err(error.with_help("the versions are 400, 500 and 600"))
            }
            _ => Ok(version),
        }
    }

    /// Mesa pads the code itself.
    fn code_padding(&self) -> Option<CodePadding> {
        self.target.generation().code_padding.filter(|_| matches!(self.target.os, Os::Hsa | Os::Pal))
    }

    /// Takes each function's share out of its summary.
    fn metadata(&self, summaries: &mut [&mut Summary]) -> Result<Option<metadata::Document>> {
        let entries = summaries.iter_mut().map(|summary| std::mem::take(&mut summary.metadata));
        metadata::Document::of(self.module, self.target.os, &self.target_id.text, entries)
    }
}
