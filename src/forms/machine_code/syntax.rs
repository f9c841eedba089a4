//! What the printer and the reader of assembly agree on.

use super::{Instruction, Operand};
use crate::ops::Type;
use crate::target::{
    Action, Addressing, CachePolicy, DELAYS, Feature, Field, Format, InstructionInfo, MemoryModel, Notation, Opcode,
    OperandInfo, Properties, SKIPS, Target, export_target,
};

pub const SELECTORS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
pub const UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
/// The fields of a product in blocks that are written `name:value`.
pub const BLOCK_FIELDS: [(Field, &str); 3] = [(Field::Cbsz, "cbsz"), (Field::Abid, "abid"), (Field::Blgp, "blgp")];
pub const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
/// The operands that are a flag after the others.
pub const FLAGS: [(Field, &str); 9] = [
    (Field::Gds, "gds"),
    (Field::Compressed, "compr"),
    (Field::ValidMask, "vm"),
    (Field::High, "high"),
    (Field::Unorm, "unorm"),
    (Field::A16, "a16"),
    (Field::Tfe, "tfe"),
    (Field::Lwe, "lwe"),
    (Field::D16, "d16"),
];
/// What stands before the name of a dimension.
pub const DIMENSION_PREFIX: &str = "SQ_RSRC_IMG_";
pub const ADDRESSINGS: [(Addressing, &[&str]); 4] = [
    (Addressing::Bothen, &["idxen", "offen"]),
    (Addressing::Idxen, &["idxen"]),
    (Addressing::Offen, &["offen"]),
    (Addressing::Addr64, &["addr64"]),
];
/// The parts of the operand of `s_delay_alu`, each with its first bit, its width and its choices.
pub const DELAY_FIELDS: [(&str, u32, u32, &[&str]); 3] =
    [("instid0", 0, 4, DELAYS), ("instskip", 4, 3, SKIPS), ("instid1", 7, 4, DELAYS)];
pub const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
pub const PARAMETERS: [&str; 3] = ["p10", "p20", "p0"];
pub const EXPORT_SOURCES: [Field; 4] = [Field::Src0, Field::Src1, Field::Src2, Field::Src3];

/// Gives the position in the record of each operand that is written before the modifiers, in assembly's order. `None`
/// is the word `off`.
#[inline]
pub fn each_written(opcode: Opcode, mut visit: impl FnMut(Option<usize>)) {
    use Field::{
        Address, Attribute, Base, Data, Data1, Descriptor, Dst, ExportTarget, Offset, ScalarOffset, Src0, Src1, Src2,
        Src3, Value,
    };
    let info = opcode.info();
    let (fields, or_off): (&[Field], &[Field]) = match info.format {
        Format::Smem if writes_offset_as_operand(info) => (&[Dst, Base, Descriptor, Offset], &[]),
        Format::Smem => (&[Dst, Base, Descriptor, ScalarOffset], &[]),
        Format::Ds | Format::Flat => (&[Dst, Address, Data, Data1], &[]),
        _ if info.format.is_vector_memory() && info.memory.is_none() => return,
        Format::Global => (&[Dst, Address, Data, Base], &[Base]),
        Format::Scratch => (&[Dst, Address, Data, Base], &[Address, Base]),
        Format::Mubuf | Format::Mtbuf => (&[Dst, Data, Address, Descriptor, ScalarOffset], &[Address]),
        Format::Mfma => (&[Dst, Src0, Src1, Src2, Src3, Field::Src4], &[]),
        Format::Interp | Format::Parameter => (&[Dst, Src0, Src1, Value, Attribute, Src2], &[]),
        Format::Image => (&[Dst, Data, Address, Descriptor, Field::Sampler], &[]),
        Format::Export => (&[ExportTarget, Src0, Src1, Src2, Src3], &[]),
        Format::Sopk if opcode.notation() == Notation::HardwareRegister => (&[Dst, Value, Src0], &[]),
        _ => {
            let is_implied = |slot: &OperandInfo| {
                slot.tied || slot.field == Field::Controls || slot.ty == Type::I1 && info.format == Format::Dual
            };
            let written = info.operands().iter().enumerate().filter(|(_, slot)| !is_implied(slot));
            return written.for_each(|(position, _)| visit(Some(position)));
        }
    };
    for &field in fields {
        match info.position(field) {
            Some(position) if !info.operands()[position].tied => visit(Some(position)),
            None if or_off.contains(&field) => visit(None),
            _ => {}
        }
    }
}

/// The name of a field that says how long the instruction waits before it starts.
pub fn wait_name(info: &InstructionInfo, field: Field) -> Option<&'static str> {
    Some(match field {
        Field::WaitExports => "wait_exp",
        Field::WaitVectors if info.position(Field::WaitSources).is_none() => "wait_vdst",
        Field::WaitVectors => "wait_va_vdst",
        Field::WaitSources => "wait_vm_vsrc",
        _ => return None,
    })
}

/// The words for the bits of a policy, on a GPU that has no hints.
pub fn policy_names(info: &InstructionInfo, target: Target) -> &'static [(CachePolicy, &'static str)] {
    if info.format == Format::Smem { MemoryModel::PLAIN_NAMES } else { target.memory_model().bit_names }
}

/// Whether only the word `lds` tells the instruction from a load into registers.
pub fn has_lds_flag(info: &InstructionInfo, target: Target) -> bool {
    info.is(Properties::LOADS_INTO_LDS) && !info.mnemonic(target).contains("_lds_")
}

/// Whether the bits of `blgp` negate the sources, and are written `neg`.
pub fn writes_blgp_as_signs(opcode: Opcode, target: Target) -> bool {
    opcode.notation() == Notation::Doubles && target.has(Feature::NegatedDoubles)
}

/// What follows `th:` for the hint of a policy. Empty for the usual one, and `None` for one that does not exist.
pub fn hint_name(info: &InstructionInfo, policy: CachePolicy) -> Option<&'static str> {
    let hint = (policy & CachePolicy::HINT).bits();
    let reaches_system = policy.contains(CachePolicy::SYSTEM_SCOPE);
    Some(match (info.memory.map(|memory| memory.action), hint) {
        (_, 0) => "",
        (Some(Action::Load), 3) if reaches_system => "TH_LOAD_BYPASS",
        (Some(Action::Store), 3) if reaches_system => "TH_STORE_BYPASS",
        (Some(Action::Load), 1) => "TH_LOAD_NT",
        (Some(Action::Load), 2) => "TH_LOAD_HT",
        (Some(Action::Load), 3) => "TH_LOAD_LU",
        (Some(Action::Load), 4) => "TH_LOAD_NT_RT",
        (Some(Action::Load), 5) => "TH_LOAD_RT_NT",
        (Some(Action::Load), 6) => "TH_LOAD_NT_HT",
        (Some(Action::Store), 1) => "TH_STORE_NT",
        (Some(Action::Store), 2) => "TH_STORE_HT",
        (Some(Action::Store), 3) => "TH_STORE_WB",
        (Some(Action::Store), 4) => "TH_STORE_NT_RT",
        (Some(Action::Store), 5) => "TH_STORE_RT_NT",
        (Some(Action::Store), 6) => "TH_STORE_NT_HT",
        (Some(Action::Store), 7) => "TH_STORE_NT_WB",
        (Some(Action::Atomic { .. }), 1) => "TH_ATOMIC_RETURN",
        (Some(Action::Atomic { .. }), 2) => "TH_ATOMIC_NT",
        (Some(Action::Atomic { .. }), 3) => "TH_ATOMIC_NT_RETURN",
        (Some(Action::Atomic { .. }), 4) => "TH_ATOMIC_CASCADE_RT",
        (Some(Action::Atomic { .. }), 6) => "TH_ATOMIC_CASCADE_NT",
        _ => return None,
    })
}

/// How the `controls` operand is written: the modifier's name and, if it is a list of bits, its length and the place in
/// it of the first control.
pub fn controls_notation(opcode: Opcode) -> Option<(&'static str, Option<(usize, usize)>)> {
    Some(match opcode.notation() {
        Notation::FirstHalf | Notation::FirstHalves => ("op_sel", Some((2, 0))),
        Notation::ResultHalf | Notation::SumHalf => ("op_sel", Some((3, 2))),
        Notation::ResultQuarter => ("op_sel", Some((4, 2))),
        Notation::ThreeSelections => ("op_sel", Some((3, 0))),
        Notation::FourSelections => ("op_sel", Some((4, 0))),
        Notation::TruthTable => ("bitop3", None),
        Notation::Signs => ("neg_lo", Some((3, 0))),
        Notation::SourceByte | Notation::ResultByte => ("byte_sel", None),
        _ => return None,
    })
}

/// A scalar load without an SGPR offset writes its immediate in that place. All else writes `offset:n`.
pub fn writes_offset_as_operand(info: &InstructionInfo) -> bool {
    info.format == Format::Smem && info.position(Field::ScalarOffset).is_none()
}

pub fn export_target_name(number: u64) -> Option<String> {
    let (row, index) = export_target(number)?;
    Some(index.map_or_else(|| row.name.into(), |index| format!("{}{index}", row.name)))
}

/// Whether the assembler takes the name for a register or a function, unless it is in quotes.
pub fn is_reserved(name: &str) -> bool {
    const RESERVED: &str = "v s a acc ttmp m vcc exec scc null off abs neg sext lit max or flat_scratch \
                            xnack_mask tba tma vccz execz lds_direct shared_base private_base shared_limit \
                            private_limit pops_exiting_wave_id pc alignto occupancy extrasgprs totalnumvgprs";
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let stem = stem.trim_start_matches("src_").trim_end_matches("_lo").trim_end_matches("_hi");
    RESERVED.split(' ').any(|word| word == stem)
}

impl Instruction {
    /// The name of a channel of what the instruction exports or interpolates, as in `mrt0.x` and `attr2.y`.
    pub fn channel_name(&self, channel: usize) -> String {
        let whole = match self.info().format {
            Format::Export => export_target_name(self.immediate(Field::ExportTarget)).unwrap_or_default(),
            _ => format!("attr{}", self.immediate(Field::Attribute)),
        };
        format!("{whole}.{}", CHANNELS[channel])
    }

    /// The register that an export takes a channel from. A compressed one has two channels in each.
    pub fn exported(&self, channel: usize) -> Operand {
        let source = self.get(EXPORT_SOURCES[channel >> self.immediate(Field::Compressed).min(1)]);
        if self.immediate(Field::Enable) >> channel & 1 == 0 { Operand::Absent } else { source }
    }

    /// Makes an export's sources `off` where no enabled channel reads them. The channels of one register are enabled
    /// together.
    pub fn drop_disabled_sources(&mut self) {
        let (enabled, is_compressed) = (self.immediate(Field::Enable), self.immediate(Field::Compressed) != 0);
        let mut kept = 0;
        for (index, field) in EXPORT_SOURCES.into_iter().enumerate() {
            let channels = if is_compressed { 3 << (2 * index) & 15 } else { 1 << index };
            if enabled & channels == 0 || self.get(field) == Operand::Absent {
                self.set(field, Operand::Absent);
            } else {
                kept |= channels;
            }
        }
        self.set(Field::Enable, Operand::Constant(kept));
    }
}
