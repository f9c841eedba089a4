//! Where the parts of an instruction lie in its bytes: the tables that the build makes of encodings/.

use super::{Feature, Field, Opcode, Physical, Target};

// `SETS` and `LAYOUTS`; `FORMS`, whose rows give a layout for each form; and `NUMBERS`, which for each set and opcode
// has the row of `FORMS` in its high half and the opcode number in its low half.
include!(concat!(env!("OUT_DIR"), "/encodings.rs"));

/// The dwords of an instruction without its literal, the first lowest.
pub type Bits = u128;

/// The ways to encode one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Short,
    /// Also the only form of all that is not vector ALU.
    Long,
    Sdwa,
    Dpp,
    Dpp8,
    LongDpp,
    LongDpp8,
    /// The halves of a dual instruction.
    FirstOfPair,
    SecondOfPair,
}

impl Form {
    const COUNT: usize = Self::SecondOfPair as usize + 1;
    pub const ALL: [Self; Self::COUNT] = [
        Self::Short,
        Self::Long,
        Self::Sdwa,
        Self::Dpp,
        Self::Dpp8,
        Self::LongDpp,
        Self::LongDpp8,
        Self::FirstOfPair,
        Self::SecondOfPair,
    ];

    /// Whether it has the fields of the long form: modifiers, and lane masks in any SGPRs.
    #[inline]
    pub fn is_long(self) -> bool {
        matches!(self, Self::Long | Self::LongDpp | Self::LongDpp8)
    }
}

/// How a field's bits stand for its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Unsigned,
    Signed,
    /// A number that fits either with a sign or without.
    AnySign,
    /// The value plus one.
    PlusOne,
    /// An operand code: a scalar register or a constant below 256, and a VGPR from there on.
    Source,
    /// The number of a VGPR if the record takes one there, and else an operand code.
    Register,
    /// An operand code divided by two, and by four.
    Pair,
    Quad,
    /// An operand code whose top bit is inverted.
    SdwaSource,
    /// Zero for vcc, and else an operand code with bit 7 set.
    MaskOrVcc,
    /// The number of a VGPR divided by two. It is odd just when the result of the pair's first half is even.
    HalfNumber,
}

/// What an instruction's bits say beside its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Negate,
    Absolute,
    NegateHigh,
    SelectHigh,
    /// `op_sel_hi`.
    HighFromHigh,
    Clamp,
    Output,
    ResultSelector,
    Unused,
    FirstSelector,
    SecondSelector,
    SignExtend,
    DppControl,
    RowMask,
    BankMask,
    BoundControl,
    FetchInactive,
    Glc,
    Slc,
    Dlc,
    /// The upper bit of a scope, where the lower one has no place.
    Scc,
    /// A buffer load gives a status too.
    Status,
    /// How many dwords of a scattered address follow.
    Appended,
    Scope,
}

impl Modifier {
    const COUNT: usize = Self::Scope as usize + 1;

    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Negate => "negation",
            Self::Absolute => "an absolute value",
            Self::NegateHigh => "`neg_hi`",
            Self::SelectHigh => "`op_sel`",
            Self::HighFromHigh => "`op_sel_hi`",
            Self::Clamp => "`clamp`",
            Self::Output => "a scale of the result",
            Self::ResultSelector => "`dst_sel`",
            Self::Unused => "`dst_unused`",
            Self::FirstSelector => "`src0_sel`",
            Self::SecondSelector => "`src1_sel`",
            Self::SignExtend => "`sext`",
            Self::DppControl => "the DPP control",
            Self::RowMask => "`row_mask`",
            Self::BankMask => "`bank_mask`",
            Self::BoundControl => "`bound_ctrl`",
            Self::FetchInactive => "`fi`",
            Self::Glc => "`glc`",
            Self::Slc => "`slc`",
            Self::Dlc => "`dlc`",
            Self::Scc => "`scc`",
            Self::Status => "`tfe`",
            Self::Appended => "a scattered address",
            Self::Scope => "`scope`",
        }
    }
}

/// Up to three ranges of an instruction's bits, each as its lowest bit and its width. The first has the value's low part.
#[derive(Clone, Copy, Debug)]
pub struct BitField {
    pub coding: Coding,
    low: (u8, u8),
    high: (u8, u8),
    highest: (u8, u8),
}

impl BitField {
    /// What a layout has for a part that it lacks. It holds only zero.
    const EMPTY: Self = Self::new(Coding::Unsigned, (0, 0), (0, 0));

    const fn new(coding: Coding, low: (u8, u8), high: (u8, u8)) -> Self {
        Self { coding, low, high, highest: (0, 0) }
    }

    const fn and(self, highest: (u8, u8)) -> Self {
        Self { highest, ..self }
    }

    pub const fn width(self) -> u32 {
        (self.low.1 + self.high.1 + self.highest.1) as u32
    }

    /// The low bits of the value, at their places in an instruction.
    #[inline]
    pub const fn spread(self, value: u64) -> Bits {
        let low = ((value & ones(self.low.1)) as Bits) << self.low.0;
        if self.high.1 == 0 {
            return low;
        }
        low | ((value >> self.low.1 & ones(self.high.1)) as Bits) << self.high.0
            | ((value >> (self.low.1 + self.high.1) & ones(self.highest.1)) as Bits) << self.highest.0
    }

    /// The inverse of [`Self::spread`].
    pub fn gather(self, instruction: Bits) -> u64 {
        let ranges = [self.highest, self.high, self.low].into_iter();
        ranges.fold(0, |value, (first, width)| value << width | (instruction >> first) as u64 & ones(width))
    }
}

const fn ones(count: u8) -> u64 {
    (1 << count) - 1
}

/// When the number in an operand's field is that of an AGPR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agprs {
    Never,
    Always,
    /// When this bit of the instruction is set. Operands that share it have to be in one bank.
    Bit(u8),
}

/// The most that [`Field`] may count.
const FIELDS: usize = 50;

#[derive(Debug)]
pub struct Layout {
    pub form: Form,
    /// Without the literal.
    pub dwords: u8,
    pub takes_literal: bool,
    /// Assembly writes `_e32` even where the record has no other form.
    pub is_suffixed: bool,
    fixed: Bits,
    fixed_mask: Bits,
    opcode: BitField,
    opcode_base: u16,
    operands: [BitField; FIELDS],
    agprs: [Agprs; FIELDS],
    modifiers: [BitField; Modifier::COUNT],
}

impl Layout {
    const fn new(form: Form, dwords: u8, takes_literal: bool, is_suffixed: bool) -> Self {
        Self {
            form,
            dwords,
            takes_literal,
            is_suffixed,
            fixed: 0,
            fixed_mask: 0,
            opcode: BitField::EMPTY,
            opcode_base: 0,
            operands: [BitField::EMPTY; FIELDS],
            agprs: [Agprs::Never; FIELDS],
            modifiers: [BitField::EMPTY; Modifier::COUNT],
        }
    }

    const fn with_fixed(mut self, bits: BitField, value: u64) -> Self {
        self.fixed |= bits.spread(value);
        self.fixed_mask |= bits.spread(u64::MAX);
        self
    }

    const fn with_opcode(mut self, bits: BitField, base: u16) -> Self {
        (self.opcode, self.opcode_base) = (bits, base);
        self
    }

    /// A later place for an operand replaces an earlier one.
    const fn with_operand(mut self, field: Field, bits: BitField) -> Self {
        self.operands[field as usize] = bits;
        self
    }

    const fn with_agprs(mut self, field: Field, agprs: Agprs) -> Self {
        self.agprs[field as usize] = agprs;
        self
    }

    const fn with_modifier(mut self, modifier: Modifier, bits: BitField) -> Self {
        self.modifiers[modifier as usize] = bits;
        self
    }

    #[inline]
    pub fn operand(&self, field: Field) -> BitField {
        self.operands[field as usize]
    }

    #[inline]
    pub fn agprs(&self, field: Field) -> Agprs {
        self.agprs[field as usize]
    }

    #[inline]
    pub fn modifier(&self, modifier: Modifier) -> BitField {
        self.modifiers[modifier as usize]
    }

    /// The bits that [`Template::bits`] decides.
    pub fn identifying_mask(&self) -> Bits {
        self.fixed_mask | self.opcode.spread(u64::MAX)
    }
}

/// One form of one instruction, before its operands are filled in.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    pub layout: &'static Layout,
    /// The layout's fixed bits, and the opcode number.
    pub bits: Bits,
}

/// The operand code of a register with a name of its own.
#[derive(Debug)]
pub struct SpecialCode {
    pub first: Physical,
    pub code: u16,
    pub dwords: u8,
}

/// The numbers and layouts that a group of GPUs shares.
#[derive(Debug)]
pub struct InstructionSet {
    feature: Feature,
    pub specials: &'static [SpecialCode],
    index: usize,
}

impl InstructionSet {
    /// `None` if the instruction lacks the form here. [`super::InstructionInfo::exists_on`] tells which of the set's
    /// GPUs have the instruction.
    #[inline]
    pub fn template(&self, opcode: Opcode, form: Form) -> Option<Template> {
        let (layout, number) = self.find(opcode, form)?;
        Some(Template { layout, bits: layout.fixed | layout.opcode.spread(number.into()) })
    }

    #[inline(always)]
    fn find(&self, opcode: Opcode, form: Form) -> Option<(&'static Layout, u16)> {
        let entry = NUMBERS[self.index][opcode as usize];
        let layout = LAYOUTS.get(usize::from(FORMS[(entry >> 16) as usize][form as usize]))?;
        let number = entry as u16 + layout.opcode_base;
        // The first half of a pair has room for only some of the opcodes.
        let fits = u32::from(number) >> layout.opcode.width() == 0;
        fits.then_some((layout, number))
    }

    #[inline]
    pub fn has(&self, opcode: Opcode, form: Form) -> bool {
        self.find(opcode, form).is_some()
    }
}

impl Target {
    pub fn instruction_set(self) -> &'static InstructionSet {
        SETS.iter().rfind(|set| self.has(set.feature)).expect("every GPU has the feature of an instruction set")
    }
}
