//! The GPUs: their features, registers and instructions.

mod abi;
mod banks;
mod calls;
mod constants;
mod conventions;
mod conversion;
mod dpp;
mod encoding;
mod entry;
mod features;
mod fields;
mod formats;
mod gpu;
pub mod hazards;
mod image;
mod instruction;
mod interface;
mod kernel;
mod matrix;
mod meaning;
mod memory;
mod memory_model;
mod names;
mod occupancy;
mod offsets;
mod operands;
mod register_file;
mod registers;
mod relatives;
mod residency;
mod scratch;
mod selection;
#[cfg(test)]
mod tests;
mod timing;
mod waits;

pub use abi::{HardwareStage, Register, pal};
pub use banks::PerBank;
pub use calls::{CallSite, Callee, STACK_ALIGN_BYTES, StackUse};
pub use constants::{InlineFloat, inline_float, is_inline_constant};
pub use conventions::{ArgumentRegisters, Convention, ShaderStage};
pub use conversion::{Conversion, ConversionInput};
pub use dpp::{DppControls, LaneSource};
pub use encoding::{Agprs, BitField, Bits, Coding, Form, InstructionSet, Layout, Modifier};
pub use entry::{WAVE_ID_BITS, WORKITEM_ID_BITS};
pub use features::{Feature, Features};
pub use fields::{
    DELAYS, DEPENDENCY_COUNTERS, HARDWARE_REGISTERS, MESSAGE_OPERATIONS, MESSAGES, Named, Notation, SKIPS,
    export_target,
};
pub use formats::{DataFormat, NumberFormat, TypedFormat};
pub use gpu::{CodePadding, Gpu};
pub use image::{AddressPart, AddressSlot, Dimension, ImageAddress, ImageKind, ImageShape, Level, Scattering};
pub use instruction::{Format, Implicit, InstructionInfo, MirSlot, ModifierOperands, Opcode, Properties};
pub use interface::*;
pub use kernel::*;
pub use matrix::{BlockProduct, BlockShape, Element, MatrixProduct, MatrixShape, ProductWait, chosen_format};
pub use memory::{Action, Addressing, AtomicKind, CachePolicy, Half, MemoryClass, MemoryInfo};
pub use memory_model::{Accesses, CacheControl, Coherence, MemoryModel};
pub use names::{SpecialRegister, USER_INPUTS};
pub use occupancy::RegisterBudget;
pub use operands::{Accepts, Field, OperandInfo};
pub use register_file::{AGPR_ALIGNMENT, RegisterFile};
pub use registers::{Bank, Physical, RegisterClass};
pub use relatives::Relation;
pub use residency::LARGEST_WORKGROUP;
pub use scratch::FlatScratch;
#[cfg(feature = "cli")]
pub use selection::FEATURE_NAMES;
pub use selection::{Os, Setting, Target};
pub use timing::{Cost, Timing};
pub use waits::{Counter, Events, WaitCounters, Waits};

/// Identifies a rule, built in or loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub u16);

impl RuleId {
    /// Marks what no rule made.
    pub const NONE: Self = Self(u16::MAX);
}
