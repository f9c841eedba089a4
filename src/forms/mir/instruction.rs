//! Machine instructions and their operands.

use smallvec::SmallVec;

use super::shapes::IntoOperands;
use crate::cfg::BlockId;
use crate::diagnostic::Location;
use crate::ops::MemoryAccess;
use crate::target::{CachePolicy, Field, InstructionInfo, Opcode, Physical, RuleId};

/// A virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Virtual(pub u32);

impl Virtual {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Some dwords of a virtual register. A definition covers all of them.
    Virtual {
        register: Virtual,
        first: u8,
        dwords: u8,
    },
    Physical {
        first: Physical,
        dwords: u8,
    },
    /// Sign-extended in a 64-bit operand. A 16-bit operand takes the low half.
    Immediate(i32),
    /// The high word of a 64-bit constant whose low word is zero.
    HighImmediate(u32),
    Block(BlockId),
    /// A place in the interface's symbols.
    Symbol(u32),
}

impl Operand {
    #[inline]
    pub fn virtual_register(self) -> Option<Virtual> {
        if let Self::Virtual { register, .. } = self { Some(register) } else { None }
    }

    #[inline]
    pub fn immediate(self) -> Option<i32> {
        if let Self::Immediate(value) = self { Some(value) } else { None }
    }

    /// A constant, as the bits of a 64-bit operand.
    #[inline]
    pub fn constant(self) -> Option<u64> {
        match self {
            Self::Immediate(value) => Some(i64::from(value) as u64),
            Self::HighImmediate(high) => Some(u64::from(high) << 32),
            _ => None,
        }
    }

    /// One dword of a constant.
    pub fn constant_dword(self, dword: u8) -> Option<i32> {
        self.constant().map(|bits| ((bits as i64) >> (32 * u32::from(dword)).min(63)) as i32)
    }

    /// Whether the two name a physical register in common.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        matches!((self, other), (Self::Physical { first, dwords }, Self::Physical { first: other, dwords: other_dwords })
            if first < other.plus(other_dwords.into()) && other < first.plus(dwords.into()))
    }

    #[inline]
    pub fn is_register(self) -> bool {
        matches!(self, Self::Virtual { .. } | Self::Physical { .. })
    }

    /// How many registers the operand names.
    #[inline]
    pub fn dwords(self) -> u8 {
        match self {
            Self::Virtual { dwords, .. } | Self::Physical { dwords, .. } => dwords,
            _ => 0,
        }
    }

    /// Each physical register that the operands name.
    pub fn physical_dwords(operands: &[Self]) -> impl Iterator<Item = Physical> {
        let numbers = |operand: &Self| match *operand {
            Self::Physical { first, dwords } => first.0..first.0 + u16::from(dwords),
            _ => 0..0,
        };
        operands.iter().flat_map(numbers).map(Physical)
    }

    /// Some dwords of a register operand.
    #[inline]
    pub fn part(self, offset: u8, dwords: u8) -> Self {
        match self {
            Self::Virtual { register, first, .. } => Self::Virtual { register, first: first + offset, dwords },
            Self::Physical { first, .. } => Self::Physical { first: first.plus(offset.into()), dwords },
            _ => self,
        }
    }
}

/// The form of a vector ALU instruction. Selection gives `Long` wherever the record has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// `_e64`, and the only form of every instruction that has just one.
    #[default]
    Long,
    /// `_e32`. The operands stay the same: those that the encoding implies are `vcc`, or equal to the result.
    Short,
    Sdwa(Sdwa),
}

/// The part of a dword that an SDWA instruction reads or writes, by the hardware's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    Dword,
}

impl Selector {
    pub const ALL: [Self; 7] =
        [Self::Byte0, Self::Byte1, Self::Byte2, Self::Byte3, Self::Word0, Self::Word1, Self::Dword];
}

/// The rest of the result is zeroed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub result: Selector,
    pub sources: [Selector; 2],
    /// Bit n: source n is sign-extended.
    pub signed: u8,
}

/// The modifiers of a vector ALU instruction. In each mask bit n is for source n, and zero is the neutral setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// In a packed instruction, of the low half.
    pub negate: u8,
    pub absolute: u8,
    pub negate_high: u8,
    /// The (low half of the) result is computed from the source's high half. Bit 3: the result goes to the high half.
    pub select_high: u8,
    /// The high half of a packed result is computed from the source's low half: the complement of `op_sel_hi`.
    pub select_low: u8,
    pub clamp: bool,
    /// The hardware's `omod`.
    pub output: u8,
}

impl Modifiers {
    /// The result's bit in `select_high`.
    pub const RESULT_BIT: u8 = 1 << 3;
}

/// The lanes that an instruction runs in. `expand` sets exec for any but the active ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lanes {
    #[default]
    Active,
    /// Those of them that are no helpers.
    Live,
    /// Each quad that has one.
    WholeQuads,
    WholeWave,
}

pub type Operands = SmallVec<[Operand; 7]>;

/// The operands are those of the instruction's record, results first; modifiers and implicit operands are not among
/// them. Any further ones are registers that the instruction reads, except in these:
///
/// | | operands |
/// |---|---|
/// | `PHI` | the result; then a register and a block for each predecessor |
/// | `REG_SEQUENCE` | the result; then its parts, lowest first, each of any size |
/// | `IMAGE_*` | those of the record; then the rest of a scattered address |
/// | `INLINEASM` | its outputs; its inputs; its place in the interface |
/// | `SI_CALL` | the return address; its results; the callee's address; its arguments; its place in the interface |
/// | `SI_TCRETURN` | the same from the callee's address on |
#[derive(Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    /// How many of the leading operands are results.
    pub results: u8,
    pub encoding: Encoding,
    pub modifiers: Modifiers,
    /// It and the next instruction issue as one, if they are still neighbours when the code is laid out.
    pub joins_next: bool,
    pub lanes: Lanes,
    pub memory: Option<MemoryAccess>,
    pub location: Location,
    pub rule: RuleId,
    pub operands: Operands,
}

/// A `SmallVec` clones element by element, which takes several times as long.
impl Clone for Instruction {
    #[inline]
    fn clone(&self) -> Self {
        Self { operands: SmallVec::from_slice(&self.operands), ..*self }
    }
}

impl Instruction {
    #[inline(always)]
    pub fn new(opcode: Opcode, operands: impl IntoOperands, location: Location) -> Self {
        Self {
            opcode,
            results: opcode.info().results,
            encoding: Encoding::Long,
            modifiers: Modifiers::default(),
            joins_next: false,
            lanes: Lanes::Active,
            memory: None,
            location,
            rule: RuleId::NONE,
            operands: operands.into_operands(opcode),
        }
    }

    #[inline]
    pub fn info(&self) -> &'static InstructionInfo {
        self.opcode.info()
    }

    #[inline]
    pub fn definitions(&self) -> &[Operand] {
        &self.operands[..self.results.into()]
    }

    #[inline]
    pub fn uses(&self) -> &[Operand] {
        &self.operands[self.results.into()..]
    }

    /// The operands after those of the record.
    #[inline]
    pub fn further(&self) -> &[Operand] {
        &self.operands[self.info().operands().len()..]
    }

    /// The operands that the hardware reads, and those that it writes. A swap does both with both of its own.
    #[inline]
    pub fn read_and_written(&self) -> (&[Operand], &[Operand]) {
        if self.opcode == Opcode::V_SWAP_B32 {
            (&self.operands, &self.operands)
        } else {
            (self.uses(), self.definitions())
        }
    }

    #[inline]
    pub fn uses_mut(&mut self) -> &mut [Operand] {
        &mut self.operands[self.results.into()..]
    }

    /// Whether it is in the long or only encoding, with no modifier set.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.encoding == Encoding::Long && self.modifiers == Modifiers::default()
    }

    #[inline]
    pub fn branch_target(&self) -> Option<BlockId> {
        if let Some(Operand::Block(block)) = self.get(Field::Target) { Some(block) } else { None }
    }

    /// Each input of a phi, with the predecessor that it comes from.
    pub fn incoming(&self) -> impl Iterator<Item = (Operand, BlockId)> {
        self.uses()
            .chunks_exact(2)
            .filter_map(|pair| if let Operand::Block(from) = pair[1] { Some((pair[0], from)) } else { None })
    }

    #[inline]
    pub fn get(&self, field: Field) -> Option<Operand> {
        self.info().position(field).map(|position| self.operands[position])
    }

    /// An immediate field, which is zero where the record lacks it.
    #[inline]
    pub fn immediate(&self, field: Field) -> i32 {
        self.get(field).and_then(Operand::immediate).unwrap_or(0)
    }

    /// Empty where the record has no policy.
    #[inline]
    pub fn cache_policy(&self) -> CachePolicy {
        CachePolicy::from_bits_retain(self.immediate(Field::Policy))
    }

    /// Makes it another instruction, with as many results.
    #[inline]
    pub fn replace(&mut self, opcode: Opcode, operands: impl IntoOperands) {
        self.opcode = opcode;
        self.operands = operands.into_operands(opcode);
    }

    #[inline]
    pub fn get_mut(&mut self, field: Field) -> Option<&mut Operand> {
        self.info().position(field).map(|position| &mut self.operands[position])
    }
}
