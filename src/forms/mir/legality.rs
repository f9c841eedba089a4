//! Which registers and constants an instruction can read together. The fixup establishes these rules, and the
//! verifier checks them.

use super::{Encoding, Function, Instruction, Operand};
use crate::ops::Type;
use crate::target::{
    Accepts, Action, Bank, Feature, Field, Implicit, OperandInfo, Physical, Properties, Target, is_inline_constant,
};

/// How an operand reaches an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Vector,
    Accumulator,
    Scalar(Operand),
    Inline,
    /// The dword after the instruction.
    Literal(Operand),
    /// A constant that has to be put in registers.
    Unencodable,
}

impl Source {
    /// `ty` is the type of the place that the operand stands in.
    #[inline]
    pub fn of(function: &Function, operand: Operand, ty: Type) -> Self {
        match function.bank_of(operand) {
            Some(Bank::Vector) => Self::Vector,
            Some(Bank::Accumulator) => Self::Accumulator,
            Some(Bank::Scalar) => Self::Scalar(operand),
            None => Self::of_constant(operand, ty, function.target),
        }
    }

    #[inline]
    pub fn of_constant(operand: Operand, ty: Type, target: Target) -> Self {
        match (operand, ty) {
            (Operand::Immediate(-16..=64), Type::I32 | Type::F32) => Self::Inline,
            _ => Self::of_any_constant(operand, ty, target),
        }
    }

    fn of_any_constant(operand: Operand, ty: Type, target: Target) -> Self {
        let ty = if ty == Type::I1 { Type::int(target.wave_size()) } else { ty };
        let bits = operand.constant();
        // A constant gives only the first of two floats.
        if ty == Type::V2F32 {
            return if bits.is_some_and(|bits| is_inline_constant(bits, Type::F32, target)) {
                Self::Inline
            } else {
                Self::Unencodable
            };
        }
        // The conversions from f16 are older than 16-bit inline constants.
        let has_inline = ty.dwords() <= 2 && (ty != Type::F16 || target.has(Feature::InlineF16));
        if has_inline && bits.is_some_and(|bits| is_inline_constant(bits, ty, target)) {
            return Self::Inline;
        }
        let fits = match operand {
            Operand::Immediate(_) | Operand::Symbol(_) if ty.dwords() == 1 => true,
            // Opcodes differ in how they extend a literal to 64 bits.
            Operand::Immediate(value) => ty == Type::I64 && value >= 0,
            Operand::HighImmediate(_) => ty == Type::F64,
            _ => false,
        };
        if fits { Self::Literal(operand) } else { Self::Unencodable }
    }
}

/// The SGPRs and the literal that an instruction reads so far.
#[derive(Clone, Copy)]
pub struct Bus {
    taken: [Source; 3],
    count: u8,
    limit: u8,
    has_literal: bool,
    encoding: Encoding,
    /// Whether the long encoding, or the only one, takes a literal.
    long_literal: bool,
    /// Whether SDWA takes anything but VGPRs.
    scalar_sdwa: bool,
    /// Whether the scalar offset of a buffer access takes a constant.
    constant_offset: bool,
    /// Whether a store takes its data from AGPRs. A narrower one does not, so that it can be merged with others.
    accumulated_data: bool,
}

impl Bus {
    #[inline]
    pub fn new(instruction: &Instruction, target: Target) -> Self {
        let info = instruction.info();
        let vector = info.format.is_vector_alu();
        let limit = match vector {
            true if info.is(Properties::NARROW_BUS) => 1,
            true => target.generation().constant_bus,
            false => u8::MAX,
        };
        let mut bus = Self {
            taken: [Source::Vector; 3],
            count: 0,
            limit,
            has_literal: false,
            encoding: instruction.encoding,
            long_literal: !vector || target.has(Feature::LongLiteral) || !info.is(Properties::LONG),
            scalar_sdwa: target.has(Feature::SdwaScalarSources),
            constant_offset: !target.has(Feature::ScalarOffsetIsRegister),
            accumulated_data: target.has(Feature::UnifiedRegisters)
                && info.memory.is_some_and(|memory| memory.action == Action::Store && memory.bytes == 16),
        };
        // An indexed move that sets m0 itself reads it as a mode.
        let read = info.reads - (info.writes & Implicit::M0);
        for (register, first) in [(Implicit::VCC, Physical::VCC), (Implicit::M0, Physical::M0)] {
            if vector && read.contains(register) {
                bus.take(Source::Scalar(Operand::Physical { first, dwords: 1 }));
            }
        }
        bus
    }

    /// Whether the source may stand in this place beside those admitted before. If so, it is counted.
    #[inline]
    pub fn admit(&mut self, source: Source, place: &OperandInfo) -> bool {
        let restricted = place.accepts == Accepts::VectorSource
            && match self.encoding {
                Encoding::Long => false,
                Encoding::Short => place.field != Field::Src0,
                // The hardware takes inline constants too, but LLVM's verifier does not.
                Encoding::Sdwa(_) => !self.scalar_sdwa || source == Source::Inline,
            };
        match source {
            Source::Vector => place.accepts.vgpr(),
            Source::Accumulator => {
                place.accepts.takes(Bank::Accumulator) || self.accumulated_data && place.field == Field::Data
            }
            _ if restricted => false,
            Source::Inline if place.field == Field::ScalarOffset && !self.constant_offset => false,
            Source::Inline if place.accepts != Accepts::LiteralField => place.accepts.inline(),
            // v_writelane takes its lane from m0 without the bus.
            Source::Scalar(Operand::Physical { first: Physical::M0, .. }) if place.accepts == Accepts::SgprOrInline => {
                true
            }
            Source::Scalar(_) => place.accepts.sgpr() && self.take(source),
            Source::Literal(_) | Source::Inline => self.takes_literal(place) && self.take(source),
            Source::Unencodable => false,
        }
    }

    fn takes_literal(&self, place: &OperandInfo) -> bool {
        match (place.accepts, self.encoding) {
            (Accepts::ScalarSource | Accepts::LiteralField, _) | (Accepts::VectorSource, Encoding::Short) => true,
            (Accepts::VectorSource, Encoding::Long) => self.long_literal,
            _ => false,
        }
    }

    fn take(&mut self, source: Source) -> bool {
        if self.taken.contains(&source) {
            return true;
        }
        let is_literal = !matches!(source, Source::Scalar(_));
        if self.count == self.limit || is_literal && self.has_literal {
            return false;
        }
        self.taken[usize::from(self.count).min(2)] = source;
        self.count += 1;
        self.has_literal |= is_literal;
        true
    }
}

/// A quick test that passes most legal instructions: virtual registers in their banks, small integers, and at most one
/// SGPR on the bus.
#[inline]
pub fn is_plainly_legal(function: &Function, instruction: &Instruction) -> bool {
    let info = instruction.info();
    let mut room = match info.format.is_vector_alu() {
        true => i32::from(!info.reads.intersects(Implicit::VCC | Implicit::M0)),
        false => i32::MAX,
    };
    let fits = |(place, operand): (&OperandInfo, &Operand)| match *operand {
        Operand::Virtual { register, .. } => {
            let bank = function.registers[register.index()].class.bank;
            room -= i32::from(!bank.is_per_lane());
            place.accepts.takes(bank)
        }
        Operand::Immediate(-16..=64)
            if matches!(place.ty, Type::I32 | Type::F32 | Type::I64) && place.accepts.inline() =>
        {
            place.field != Field::ScalarOffset || !function.target.has(Feature::ScalarOffsetIsRegister)
        }
        _ => !place.accepts.register(),
    };
    matches!(instruction.encoding, Encoding::Long)
        && info.sources().iter().zip(instruction.uses()).all(fits)
        && room >= 0
}

/// The first source that the instruction cannot read as it stands.
pub fn illegal_source(function: &Function, instruction: &Instruction) -> Option<Field> {
    let mut bus = Bus::new(instruction, function.target);
    let mut sources = instruction.info().sources().iter().zip(instruction.uses());
    let illegal = sources.find(|&(place, &operand)| {
        (place.accepts.register() || place.accepts == Accepts::LiteralField)
            && !bus.admit(Source::of(function, operand, place.ty), place)
    });
    illegal.map(|(place, _)| place.field)
}
