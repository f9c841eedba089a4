//! The metadata from which a runtime learns how to launch each function, as the value that a code object's note holds.

mod hsa;
mod pal;
mod tree;
mod yaml;

use rmpv::Value;

use self::yaml::Radix;
use super::Program;
use crate::diagnostic::Result;
use crate::forms::ir::Module;
use crate::forms::machine_code::object::{METADATA_NOTE, PAL_REGISTERS_NOTE, Section};
use crate::forms::machine_code::print::text::{Hex, put};
use crate::target::{Convention, Os};

/// One function's share of the metadata.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Entry {
    #[default]
    None,
    HsaKernel(tree::Map),
    Pal(Box<pal::Function>),
}

impl Entry {
    pub(super) fn of(program: &Program) -> Self {
        match (program.target.os, program.interface.convention) {
            (Os::Hsa, Convention::Kernel) => Self::HsaKernel(hsa::kernel(program)),
            (Os::Pal, convention) if convention != Convention::Callable => Self::Pal(pal::Function::of(program).into()),
            _ => Self::None,
        }
    }
}

/// The metadata of a file. The keys of every map are in the order in which the assembler encodes them.
pub enum Document {
    Hsa(Value),
    Pal(Value),
    /// PAL's older form: the numbers and values of registers.
    PalRegisters(Vec<(u32, u32)>),
}

impl Document {
    /// `None` for a triple without metadata.
    pub fn of(module: &Module, os: Os, target_id: &str, entries: impl Iterator<Item = Entry>) -> Result<Option<Self>> {
        let (mut kernels, mut functions) = (Vec::new(), Vec::new());
        for entry in entries {
            match entry {
                Entry::HsaKernel(kernel) => kernels.push(kernel),
                Entry::Pal(function) => functions.push(*function),
                Entry::None => {}
            }
        }
        Ok(match os {
            Os::Hsa => Some(Self::Hsa(hsa::document(&module.runtime, target_id, kernels))),
            Os::Pal => Some(pal::document(module.runtime.pal.as_ref(), &functions)?),
            Os::None | Os::Mesa => None,
        })
    }

    pub fn add_to(&self, notes: &mut Section) {
        let mut bytes = Vec::new();
        match self {
            Self::Hsa(root) | Self::Pal(root) => {
                rmpv::encode::write_value(&mut bytes, root).expect("writing to memory does not fail");
                notes.add_note("AMDGPU", METADATA_NOTE, &bytes);
            }
            Self::PalRegisters(registers) if registers.is_empty() => {}
            Self::PalRegisters(registers) => {
                bytes.extend(
                    registers.iter().flat_map(|&(register, value)| [register, value]).flat_map(u32::to_le_bytes),
                );
                notes.add_note("AMD", PAL_REGISTERS_NOTE, &bytes);
            }
        }
    }

    pub fn print(&self, text: &mut String) {
        match self {
            Self::Hsa(root) => {
                put!(text, "\t.amdgpu_metadata\n");
                yaml::print(root, Radix::Decimal, text);
                put!(text, "\n\t.end_amdgpu_metadata\n");
            }
            Self::Pal(root) => {
                put!(text, "\t.amdgpu_pal_metadata\n");
                yaml::print(root, Radix::Hexadecimal, text);
                put!(text, "\t.end_amdgpu_pal_metadata\n");
            }
            Self::PalRegisters(registers) if registers.is_empty() => {}
            Self::PalRegisters(registers) => {
                for (index, &(register, value)) in registers.iter().enumerate() {
                    put!(text, if index == 0 { "\t.amd_amdgpu_pal_metadata " } else { "," });
                    put!(text, Hex(register.into()), ',', Hex(value.into()));
                }
                put!(text, '\n');
            }
        }
    }
}
