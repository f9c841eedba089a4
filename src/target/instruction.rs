//! What the records in instructions/ say about each opcode.
//!
//! The tables hold indices in place of pointers, so that loading the program relocates nothing.

use super::features::{Feature, Features};
use super::fields::Notation;
use super::hazards::Roles;
use super::memory::{Action, Addressing, AtomicKind, Half, MemoryClass, MemoryInfo};
use super::operands::{Accepts, Field, OperandInfo, Positions};
use super::registers::Physical;
use super::relatives::Relation;
use super::selection::Target;
use crate::ops::{Kind, Type};

// `enum Opcode` with `COUNT` and `ALL`, and the tables `INSTRUCTIONS`, `OPERANDS`, `POSITIONS`, `SPELLINGS`, `RELATED`,
// `RELATIVES`, `MIR_SLOTS`, `BY_NAME` and `TEXT`.
include!(concat!(env!("OUT_DIR"), "/instructions.rs"));

/// The hardware's instruction formats. A vector ALU instruction has the format of its shortest encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Pseudo,
    Sop1,
    Sop2,
    Sopk,
    Sopc,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Dpp,
    Interp,
    Matrix,
    /// A matrix product in blocks.
    Mfma,
    /// One half of a dual instruction.
    Dual,
    Ds,
    Mubuf,
    Mtbuf,
    Flat,
    Global,
    Scratch,
    Image,
    /// A load of an attribute from LDS into the lanes of each quad.
    Parameter,
    Export,
}

impl Format {
    pub fn is_scalar_alu(self) -> bool {
        matches!(self, Self::Sop1 | Self::Sop2 | Self::Sopk | Self::Sopc | Self::Sopp)
    }

    pub fn is_vector_alu(self) -> bool {
        matches!(
            self,
            Self::Vop1
                | Self::Vop2
                | Self::Vopc
                | Self::Vop3
                | Self::Vop3p
                | Self::Dpp
                | Self::Interp
                | Self::Matrix
                | Self::Mfma
                | Self::Dual
        )
    }

    pub fn is_vector_memory(self) -> bool {
        matches!(self, Self::Mubuf | Self::Mtbuf | Self::Flat | Self::Global | Self::Scratch | Self::Image)
    }
}

bitflags::bitflags! {
    /// Registers that an instruction reads or writes without naming them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Implicit: u8 {
        const SCC = 1 << 0;
        const VCC = 1 << 1;
        const M0 = 1 << 2;
        const EXEC = 1 << 3;
        const MODE = 1 << 4;
        const FLAT_SCRATCH = 1 << 5;
    }

    /// The bits of an instruction's record. formats.td describes each.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Properties: u32 {
        const TERMINATOR = 1 << 0;
        const BRANCH = 1 << 1;
        const BARRIER = 1 << 2;
        const SIDE_EFFECTS = 1 << 3;
        const MAY_LOAD = 1 << 4;
        const MAY_STORE = 1 << 5;
        const CONVERGENT = 1 << 6;
        const EARLY_CLOBBER = 1 << 7;
        const LANE_MASK = 1 << 8;
        const REVERSED = 1 << 9;
        const SHORT = 1 << 10;
        const LONG = 1 << 11;
        const SDWA = 1 << 12;
        const NARROW_BUS = 1 << 13;
        const IGNORES_EXEC = 1 << 14;
        const SIGNED_LITERAL = 1 << 15;
        const PACKED_MATH = 1 << 16;
        const MIXES = 1 << 17;
        const EMITS_NOTHING = 1 << 18;
        const PLAIN_MOVE = 1 << 19;
        const INVALIDATES_VECTOR_CACHE = 1 << 20;
        const SENDS_MESSAGE = 1 << 21;
        const INVALIDATES_SCALAR_CACHE = 1 << 22;
        const ALWAYS_NAMES_HALVES = 1 << 23;
        const LOADS_INTO_LDS = 1 << 24;
        const WRITES_BACK = 1 << 25;
    }

    /// The modifiers of a vector ALU instruction's long encoding.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ModifierOperands: u8 {
        const SOURCES = 1 << 0;
        const CLAMP = 1 << 1;
        const OUTPUT = 1 << 2;
        const OP_SEL = 1 << 3;
    }
}

impl Implicit {
    /// The one that this register is, or is a half of. Empty for any other.
    pub fn of(register: Physical) -> Self {
        match (register, Physical(register.0 & !1)) {
            (Physical::SCC, _) => Self::SCC,
            (Physical::M0, _) => Self::M0,
            (_, Physical::VCC) => Self::VCC,
            (_, Physical::EXEC) => Self::EXEC,
            (_, Physical::FLAT_SCRATCH) => Self::FLAT_SCRATCH,
            _ => Self::empty(),
        }
    }
}

/// A range of one of the tables.
#[derive(Clone, Copy, Debug)]
struct Run(u16, u8);

impl Run {
    fn of<T>(self, table: &'static [T]) -> &'static [T] {
        &table[usize::from(self.0)..][..self.1.into()]
    }
}

/// A range of `TEXT`.
#[derive(Clone, Copy, Debug)]
struct Text(u32, u8);

impl Text {
    fn text(self) -> &'static str {
        &TEXT[self.0 as usize..][..self.1.into()]
    }
}

/// A name that holds on the GPUs with a feature.
#[derive(Debug)]
struct Spelling {
    feature: Feature,
    text: Text,
    op_sel: bool,
    /// The mnemonic that it replaces is still understood.
    is_renaming: bool,
}

/// One operand of LLVM's MIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MirSlot {
    Operand(Field),
    SourceModifiers(u8),
    /// The modifiers of a source, in which `flag` stands for a bit of the `controls` operand.
    Control {
        source: u8,
        bit: u8,
        flag: u8,
    },
    /// The modifiers of a source, where `controls` is the whole `op_sel`, with the result's bit at this place.
    Selection {
        source: u8,
        result_bit: u8,
    },
    /// A field that picks a byte, as the bits of `op_sel` and `op_sel_hi` among the modifiers of a source.
    Byte(Field),
    Clamp,
    Zero,
}

#[derive(Debug)]
pub struct InstructionInfo {
    pub format: Format,
    /// How many of the leading operands are results.
    pub results: u8,
    pub properties: Properties,
    pub modifiers: ModifierOperands,
    /// The implicit reads that a pattern supplies, in the order SCC, VCC, M0.
    pub inputs: Implicit,
    /// All implicit reads on any GPU. [`Self::reads_on`] gives those on one.
    pub reads: Implicit,
    pub writes: Implicit,
    /// The opcode that does the same when the first two sources change places: this one, if it is commutative.
    pub commuted: Option<Opcode>,
    /// The forms of a multiply-add whose second factor, and whose addend, is a literal.
    pub literal_factor: Option<Opcode>,
    pub literal_addend: Option<Opcode>,
    pub memory: Option<MemoryInfo>,
    /// Its parts in hazards, beyond those that follow from its format and operands.
    pub roles: Roles,
    pub requires: Features,
    pub unless: Features,
    short_unless: Features,
    /// The feature with which a 16-bit result keeps the other half of its register.
    keeps_half: Option<Feature>,
    notation: Notation,
    name: Text,
    mnemonic: Text,
    spellings: Run,
    mir_names: Run,
    mir_slots: Run,
    operands: Run,
    /// A row of `POSITIONS`.
    positions: u16,
    relatives: Run,
    /// The twins, or the instructions that a lane-mask record stands for.
    related: Run,
}

impl InstructionInfo {
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// Without the suffix of an encoding. Empty for a pseudo instruction.
    pub fn mnemonic(&self, target: Target) -> &'static str {
        let spelling = self.spellings.of(&SPELLINGS).iter().find(|spelling| target.has(spelling.feature));
        spelling.map_or(self.mnemonic, |spelling| spelling.text).text()
    }

    /// Whether assembly for the GPU may call it so: by its mnemonic, or by one that a renaming has replaced.
    pub fn answers_to(&self, mnemonic: &str, target: Target) -> bool {
        for spelling in self.spellings.of(&SPELLINGS).iter().filter(|spelling| target.has(spelling.feature)) {
            if spelling.text.text() == mnemonic || !spelling.is_renaming {
                return spelling.text.text() == mnemonic;
            }
        }
        self.mnemonic.text() == mnemonic
    }

    /// What follows the results in MIR. Empty where that follows from the operands and modifiers.
    pub fn mir_slots(&self) -> &'static [MirSlot] {
        self.mir_slots.of(&MIR_SLOTS)
    }

    /// The bit of `select_high` for an operand that may be a half of a VGPR, and zero for any other.
    #[inline]
    pub fn half_bit(&self, slot: &OperandInfo) -> u8 {
        // The classes that a half is tested for fit a half too.
        let ty =
            if self.format == Format::Vopc && slot.field == Field::Src1 { self.type_of(Field::Src0) } else { slot.ty };
        match slot.field {
            _ if ty.total_bits() != 16 || !slot.accepts.vgpr() || slot.tied => 0,
            Field::Dst => 1 << 3,
            field => field.source_bit(),
        }
    }

    /// Those on any GPU.
    pub fn all_mnemonics(&self) -> impl Iterator<Item = &'static str> {
        self.spellings.of(&SPELLINGS).iter().map(|spelling| spelling.text).chain([self.mnemonic]).map(Text::text)
    }

    /// LLVM's name for the opcode on this GPU, without the suffix of an encoding, and its modifier operands.
    pub fn mir_form(&self, target: Target) -> (&'static str, ModifierOperands) {
        let op_sel = ModifierOperands::SOURCES | ModifierOperands::CLAMP | ModifierOperands::OP_SEL;
        match self.mir_names.of(&SPELLINGS).iter().find(|spelling| target.has(spelling.feature)) {
            Some(name) => (name.text.text(), if name.op_sel { self.modifiers | op_sel } else { self.modifiers }),
            None => (self.name(), self.modifiers),
        }
    }

    /// Results first, in LLVM's order, without modifiers.
    #[inline]
    pub fn operands(&self) -> &'static [OperandInfo] {
        self.operands.of(&OPERANDS)
    }

    #[inline]
    pub fn operand(&self, field: Field) -> Option<&'static OperandInfo> {
        self.position(field).map(|position| &self.operands()[position])
    }

    /// `void` where the record lacks the operand.
    #[inline]
    pub fn type_of(&self, field: Field) -> Type {
        self.operand(field).map_or(Type::VOID, |operand| operand.ty)
    }

    pub fn sources(&self) -> &'static [OperandInfo] {
        &self.operands()[self.results.into()..]
    }

    #[inline]
    pub fn position(&self, field: Field) -> Option<usize> {
        POSITIONS[usize::from(self.positions)].get(field)
    }

    /// The position of the source that shares the first result's registers.
    pub fn tied(&self) -> Option<usize> {
        self.operands().iter().position(|operand| operand.tied)
    }

    /// Whether it has any of these.
    #[inline]
    pub fn is(&self, properties: Properties) -> bool {
        self.properties.intersects(properties)
    }

    /// Whether it may overwrite the lanes of a VGPR that are off.
    #[inline]
    pub fn writes_inactive_lanes(&self) -> bool {
        self.is(Properties::IGNORES_EXEC)
            && self.operands()[..self.results.into()].iter().any(|it| it.accepts.home().is_per_lane())
    }

    /// Whether the GPU keeps it from choosing among the halves of packed sources.
    pub fn has_fixed_halves(&self, target: Target) -> bool {
        self.roles.contains(Roles::DOT) && target.has(Feature::DotSelectionBug)
    }

    pub fn is_terminator(&self) -> bool {
        self.is(Properties::TERMINATOR)
    }

    pub fn exists_on(&self, target: Target) -> bool {
        target.features.satisfies(self.requires, self.unless)
    }

    pub fn has_short(&self, target: Target) -> bool {
        self.is(Properties::SHORT) && target.features.satisfies(Features::NONE, self.short_unless)
    }

    pub fn has_sdwa(&self, target: Target) -> bool {
        self.is(Properties::SDWA) && target.has(Feature::SdwaEncoding) && self.has_short(target)
    }

    /// Whether the result has 16 bits, and leaves the other half of its register as it was.
    pub fn keeps_other_half(&self, target: Target) -> bool {
        self.keeps_half.is_some_and(|feature| target.has(feature))
    }

    pub fn reads_on(&self, target: Target) -> Implicit {
        let unbounded = self.format == Format::Ds && self.memory.is_some() && !target.has(Feature::LdsNeedsM0);
        if unbounded { self.reads - Implicit::M0 } else { self.reads }
    }

    /// The vector instruction that does this scalar one's work. Its sources are swapped if it is `REVERSED`.
    pub fn twin(&self, target: Target) -> Option<Opcode> {
        let twins = if self.is(Properties::LANE_MASK) { &[] } else { self.related.of(&RELATED) };
        twins.iter().copied().find(|twin| twin.info().exists_on(target))
    }
}

impl Opcode {
    #[inline]
    pub const fn info(self) -> &'static InstructionInfo {
        &INSTRUCTIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name()
    }

    /// Whether finished code may hold it, although it takes neither bytes nor time.
    pub fn emits_nothing(self) -> bool {
        self.info().is(Properties::EMITS_NOTHING)
    }

    /// Whether each source is an f32 or an f16, as `op_sel_hi` says.
    #[inline]
    pub fn mixes(self) -> bool {
        self.info().is(Properties::MIXES)
    }

    /// Whether it works on both halves of its sources.
    #[inline]
    pub fn is_packed(self) -> bool {
        self.info().is(Properties::PACKED_MATH)
    }

    /// Whether assembly writes its negations as `neg_lo` and `neg_hi`.
    #[inline]
    pub fn negates_halves(self) -> bool {
        self.is_packed() || self.info().format == Format::Matrix
    }

    /// How assembly writes its `value` or `controls` operand.
    #[inline]
    pub fn notation(self) -> Notation {
        self.info().notation
    }

    #[inline]
    pub fn relative(self, relation: Relation) -> Option<Self> {
        let mut relatives = self.info().relatives.of(&RELATIVES).iter();
        relatives.find(|relative| relative.0 == relation).map(|relative| relative.1)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        BY_NAME.binary_search_by(|opcode| opcode.name().cmp(name)).ok().map(|index| BY_NAME[index])
    }

    /// The real instruction that a lane-mask record stands for. Any other opcode stands for itself.
    #[inline]
    pub fn for_wave(self, target: Target) -> Self {
        let info = self.info();
        if info.is(Properties::LANE_MASK) {
            info.related.of(&RELATED)[usize::from(target.mask_dwords()) - 1]
        } else {
            self
        }
    }
}
