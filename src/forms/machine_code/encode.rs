//! From an instruction to its bytes, by its record and its layout. What does not fit is an error, and is never cut.

use super::codes::{FIRST_VGPR, Held, code_of, fits};
use super::{DppControl, Encoding, Fallible, Instruction, Operand, Registers, image, pairs, syntax};
use crate::forms::mir::{Modifiers, Selector};
use crate::ops::Type;
use crate::target::{
    Accepts, Action, Agprs, Bank, BitField, Bits, CachePolicy, Coding, Feature, Field, Form, Format, InstructionSet,
    Layout, Modifier, Notation, Opcode, OperandInfo, Physical, Target, chosen_format,
};

/// The dwords of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded {
    dwords: [u32; 5],
    count: u8,
    pub has_literal: bool,
}

impl Encoded {
    pub fn dwords(&self) -> &[u32] {
        &self.dwords[..self.count.into()]
    }

    pub fn bytes(&self) -> u32 {
        4 * u32::from(self.count)
    }

    #[inline]
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        for dword in self.dwords() {
            bytes.extend_from_slice(&dword.to_le_bytes());
        }
    }
}

/// Encodes and decodes for one target.
#[derive(Clone, Copy, Debug)]
pub struct Encoder {
    pub target: Target,
    pub set: &'static InstructionSet,
}

impl Encoder {
    pub fn new(target: Target) -> Self {
        Self { target, set: target.instruction_set() }
    }

    pub fn encode(&self, instruction: &Instruction) -> Fallible<Encoded> {
        let mut word = self.word(instruction, None)?;
        match (&instruction.partner, instruction.encoding) {
            (Some(partner), Encoding::FirstOfPair) if partner.encoding == Encoding::SecondOfPair => {
                let second = self.word(partner, word.literal)?;
                (word.bits, word.literal) = (word.bits | second.bits, second.literal);
                pairs::check(instruction, partner, word.literal.is_some(), self.target)?;
            }
            (Some(_), _) | (_, Encoding::FirstOfPair | Encoding::SecondOfPair) => {
                return Err("a dual instruction is two `v_dual_` halves with `::` between them".into());
            }
            _ => {}
        }
        let (mut dwords, mut count) =
            ([0, 32, 64, 96, 128].map(|shift| word.bits.unbounded_shr(shift) as u32), word.layout.dwords);
        dwords[usize::from(count)] = word.literal.unwrap_or(0);
        if !instruction.further().is_empty() {
            count += image::appended_dwords(instruction.further().len(), self.target);
            for (index, piece) in instruction.address_pieces().skip(1).enumerate() {
                let byte = image::piece_byte(index, self.target);
                dwords[byte / 4] |= u32::from(piece.first.number()) << (byte % 4 * 8);
            }
        }
        let has_literal = word.literal.is_some();
        Ok(Encoded { dwords, count: count + u8::from(has_literal), has_literal })
    }

    /// `literal` is that of the other half of a pair.
    #[inline]
    fn word<'a>(&'a self, instruction: &'a Instruction, literal: Option<u32>) -> Fallible<Word<'a>> {
        let (info, form) = (instruction.info(), instruction.encoding.form());
        let template = self.set.template(instruction.opcode, form).filter(|_| info.exists_on(self.target));
        let template = template.ok_or_else(|| self.lacks_form(instruction))?;
        let mut word =
            Word { encoder: self, instruction, layout: template.layout, bits: template.bits, literal, bank_bits: 0 };
        for (slot, &operand) in info.operands().iter().zip(&instruction.operands) {
            word.operand(slot, operand)?;
        }
        if instruction.modifiers != Modifiers::default() || info.format == Format::Vop3p {
            word.modifiers()?;
        }
        if matches!(instruction.opcode.notation(), Notation::Formats | Notation::Scaled) {
            word.check_formats()?;
        }
        if let Some(shape) = (info.format == Format::Image).then(|| instruction.opcode.image()).flatten() {
            instruction.check_image(shape, self.target)?;
            word.put(Modifier::Appended, image::appended_dwords(instruction.further().len(), self.target))?;
        } else if info.memory.is_some_and(|memory| memory.has_status) {
            word.put(Modifier::Status, true)?;
        }
        word.extension()?;
        Ok(word)
    }

    #[cold]
    fn lacks_form(&self, instruction: &Instruction) -> String {
        let form = match instruction.encoding.form() {
            Form::Short => "short",
            Form::Long => "long",
            Form::Sdwa => "SDWA",
            Form::Dpp => "DPP",
            Form::Dpp8 => "DPP8",
            Form::LongDpp => "long DPP",
            Form::LongDpp8 => "long DPP8",
            Form::FirstOfPair => "first dual",
            Form::SecondOfPair => "second dual",
        };
        format!("{} has no {form} form of `{}`", self.target.gpu.name, instruction.info().mnemonic(self.target))
    }
}

/// An instruction's bits, as they are filled in.
struct Word<'a> {
    encoder: &'a Encoder,
    instruction: &'a Instruction,
    layout: &'static Layout,
    bits: Bits,
    literal: Option<u32>,
    /// The bits that choose between VGPRs and AGPRs, and that an operand has decided.
    bank_bits: Bits,
}

impl Word<'_> {
    #[inline]
    fn operand(&mut self, slot: &OperandInfo, operand: Operand) -> Fallible {
        let field = self.layout.operand(slot.field);
        let value = match (slot.accepts, operand) {
            _ if slot.tied => return Ok(()),
            (Accepts::ImmediateField, Operand::Constant(bits)) if slot.field == Field::Policy => {
                return self.policy(bits);
            }
            (Accepts::ImmediateField | Accepts::BranchTarget, Operand::Constant(number)) => {
                if !holds(field, number) || !self.encoder.target.has_value(slot.field, number) {
                    return Err(self.misfit(slot, operand));
                }
                number
            }
            (Accepts::LiteralField, Operand::Constant(bits) | Operand::Literal(bits)) => {
                let held = if operand == Operand::Literal(bits) { Held::written } else { Held::literal };
                return self.constant(held(bits, slot.ty)).map(drop).ok_or_else(|| self.misfit(slot, operand));
            }
            (_, Operand::Registers(Registers { first, dwords: 1 }))
                if let Some(code) = self.plain_vgpr(slot, first, field) =>
            {
                code.into()
            }
            _ => self.coded(slot, operand, field).ok_or_else(|| self.misfit(slot, operand))?.into(),
        };
        self.bits |= field.spread(value);
        Ok(())
    }

    /// What [`Self::coded`] gives for most operands, without its special cases.
    #[inline(always)]
    fn plain_vgpr(&self, slot: &OperandInfo, register: Physical, field: BitField) -> Option<u16> {
        let number = register.0.checked_sub(Physical::vgpr(0).0).filter(|&number| number < 256)?;
        let is_plain =
            slot.ty != Type::I1 && !self.numbers_halves() && matches!(self.layout.agprs(slot.field), Agprs::Never);
        match (field.coding, field.width()) {
            (Coding::Source, 9) if is_plain => Some(FIRST_VGPR + number),
            (Coding::Register, 8) if is_plain && slot.accepts.home().is_per_lane() => Some(number),
            _ => None,
        }
    }

    /// The value of the field for a register or a constant.
    #[inline]
    fn coded(&mut self, slot: &OperandInfo, operand: Operand, field: BitField) -> Option<u16> {
        let Encoder { target, set } = *self.encoder;
        let is_vcc = operand.registers().is_some_and(|registers| registers.first == Physical::VCC);
        self.choose_bank(slot, operand)?;
        let code = match operand {
            Operand::Registers(registers) if slot.ty == Type::I1 && registers.dwords != target.mask_dwords() => {
                return None;
            }
            _ if implies_vcc(slot, self.layout) => return is_vcc.then_some(0),
            Operand::Registers(registers) if registers.is_vector() && self.half_in_number(slot) != 0 => {
                let is_high = self.instruction.modifiers.select_high & self.half_in_number(slot) != 0;
                code_of(registers, set, target).filter(|code| code & HIGH_HALF == 0)? + HIGH_HALF * u16::from(is_high)
            }
            _ if self.instruction.modifiers.select_high & self.half_in_number(slot) != 0 => return None,
            Operand::Registers(registers) if !self.reaches(slot, registers) => return None,
            Operand::Registers(registers) => code_of(registers, set, target)?,
            Operand::Absent if self.instruction.info().format == Format::Export => FIRST_VGPR,
            Operand::Absent => code_of(Registers::new(Physical::NULL, 1), set, target)?,
            _ if !slot.accepts.inline() => return None,
            Operand::Constant(bits) => {
                self.source(slot, Held::of(bits, self.instruction.constant_type(slot), target))?
            }
            Operand::Literal(bits) => self.source(slot, Held::written(bits, self.instruction.constant_type(slot)))?,
        };
        let value = match field.coding {
            Coding::Register if slot.accepts.home().is_per_lane() => code.checked_sub(FIRST_VGPR)?,
            Coding::HalfNumber => code.checked_sub(FIRST_VGPR)? / 2,
            Coding::Pair => code / 2,
            Coding::Quad => code / 4,
            Coding::SdwaSource => code ^ FIRST_VGPR,
            Coding::MaskOrVcc if is_vcc => 0,
            Coding::MaskOrVcc => code | 0x80,
            _ => code,
        };
        (field.width() > 0 && value >> field.width() == 0).then_some(value)
    }

    /// `None` if the layout cannot say that the operand is, or is not, in AGPRs.
    #[inline]
    fn choose_bank(&mut self, slot: &OperandInfo, operand: Operand) -> Option<()> {
        let bank = operand.registers().map(|registers| registers.first.bank());
        let is_accumulator = bank == Some(Bank::Accumulator);
        let is_possible = match self.layout.agprs(slot.field) {
            Agprs::Never => !is_accumulator,
            Agprs::Always => is_accumulator,
            Agprs::Bit(_) if bank.is_none() => true,
            Agprs::Bit(place) => {
                let agrees = self.bank_bits >> place & 1 == 0 || (self.bits >> place & 1 != 0) == is_accumulator;
                self.bank_bits |= 1 << place;
                self.bits |= Bits::from(is_accumulator) << place;
                agrees
            }
        };
        is_possible.then_some(())
    }

    /// The formats of a product's factors decide how many registers those have.
    fn check_formats(&self) -> Fallible {
        for (factor, field) in [(Field::Src0, Field::Cbsz), (Field::Src1, Field::Blgp)] {
            let (number, dwords) =
                (self.instruction.immediate(field), self.instruction.info().type_of(factor).dwords());
            if chosen_format(number).is_none_or(|format| format.bits() != dwords as usize) {
                return Err(format!("the format {number} does not fit a factor of {}", self.subject()));
            }
        }
        Ok(())
    }

    /// Whether the instruction can name these registers, although its field has room for others.
    #[inline]
    fn reaches(&self, slot: &OperandInfo, registers: Registers) -> bool {
        match self.instruction.opcode.notation() {
            _ if self.instruction.opcode == Opcode::S_BARRIER_SIGNAL_IMM => registers.first == Physical::M0,
            // Its code stands for no base.
            _ if slot.field == Field::Base && self.instruction.info().format == Format::Scratch => {
                registers.first != Physical::EXEC.plus(1)
            }
            _ if self.instruction.opcode == Opcode::V_ACCVGPR_WRITE_B32 => {
                registers.is_vector() || self.encoder.target.has(Feature::UnifiedRegisters)
            }
            Notation::FirstHalf if slot.field == Field::Src0 && self.numbers_halves() => {
                registers.first < Physical::vgpr(HIGH_HALF)
            }
            _ => true,
        }
    }

    #[inline]
    fn numbers_halves(&self) -> bool {
        self.encoder.target.has(Feature::NamedHalves) && !self.layout.form.is_long()
    }

    /// The operand's bit in `select_high`, if its register's number holds that.
    #[inline]
    fn half_in_number(&self, slot: &OperandInfo) -> u8 {
        if self.numbers_halves() { self.instruction.info().half_bit(slot) } else { 0 }
    }

    fn source(&mut self, slot: &OperandInfo, held: Option<Held>) -> Option<u16> {
        // Assembly reads every literal of a mixed-precision instruction as an f16, so it has no way to write an f32.
        let is_mixed_single = self.instruction.opcode.mixes() && self.instruction.constant_type(slot) == Type::F32;
        let takes_literal = slot.accepts != Accepts::SgprOrInline && !is_mixed_single;
        // There the hardware puts an inline float in both halves, which is another value than the operand's.
        let spreads_floats = self.instruction.opcode == Opcode::V_PK_FMAC_F16 && self.numbers_halves();
        self.constant(held.filter(|held| match held {
            Held::Integer(_) => true,
            Held::Float(_) => !spreads_floats,
            Held::Literal(_) => takes_literal,
        }))
    }

    /// The operand code of a constant. Operands may share the one literal.
    fn constant(&mut self, held: Option<Held>) -> Option<u16> {
        if let Held::Literal(word) = held?
            && (!self.layout.takes_literal || *self.literal.get_or_insert(word) != word)
        {
            return None;
        }
        held.map(Held::code)
    }

    #[cold]
    fn misfit(&self, slot: &OperandInfo, operand: Operand) -> String {
        let what = match operand {
            Operand::Registers(registers) => registers.to_string(),
            Operand::Constant(bits) | Operand::Literal(bits) if fits(bits, 20) => (bits as i64).to_string(),
            Operand::Constant(bits) | Operand::Literal(bits) => format!("{bits:#x}"),
            Operand::Absent => "null".into(),
        };
        format!("{what} does not fit the operand `{}` of {}", slot.field.name(), self.subject())
    }

    fn subject(&self) -> String {
        let target = self.encoder.target;
        format!("`{}` on {}", self.instruction.info().mnemonic(target), target.gpu.name)
    }

    #[inline]
    fn put(&mut self, modifier: Modifier, value: impl Into<u64>) -> Fallible {
        let field = self.layout.modifier(modifier);
        let value = value.into() + u64::from(field.coding == Coding::PlusOne);
        self.bits |= field.spread(value);
        if value >> field.width() == 0 { Ok(()) } else { Err(self.refusal(modifier)) }
    }

    #[cold]
    fn refusal(&self, modifier: Modifier) -> String {
        format!("this form of {} does not take {} as given", self.subject(), modifier.name())
    }

    fn policy(&mut self, bits: u64) -> Fallible {
        let policy = CachePolicy::from_bits_truncate(bits as i32);
        let action = self.instruction.info().memory.map(|memory| memory.action);
        if matches!(action, Some(Action::Atomic { returns, .. }) if returns != policy.contains(CachePolicy::GLC)) {
            return Err(format!("{} returns the old value just when it has `glc`", self.subject()));
        }
        if matches!(action, Some(Action::Atomic { .. }))
            && policy.intersects(self.encoder.target.memory_model().absent_from_updates)
        {
            return Err(self.refusal(Modifier::Scc));
        }
        if action.is_none() && policy.contains(CachePolicy::SLC) {
            return Err(self.refusal(Modifier::Slc));
        }
        if self.encoder.target.has(Feature::CacheScopes) && syntax::hint_name(self.instruction.info(), policy).is_none()
        {
            return Err(format!("{} has no cache hint {}", self.subject(), (policy & CachePolicy::HINT).bits()));
        }
        if self.layout.modifier(Modifier::Scc).width() > 0 && policy.scope().is_multiple_of(2) {
            self.put(Modifier::Scc, policy.scope() / 2)?;
        } else {
            self.put(Modifier::Scope, policy.scope())?;
        }
        POLICIES.into_iter().try_for_each(|(bit, modifier)| self.put(modifier, policy.contains(bit)))
    }

    /// Negation, selection of halves, and what is done to the result.
    fn modifiers(&mut self) -> Fallible {
        let (given, allowed) = (self.instruction.modifiers, self.instruction.allowed_modifiers(self.encoder.target));
        let in_numbers =
            self.instruction.info().operands().iter().fold(0, |bits, slot| bits | self.half_in_number(slot));
        for (modifier, value, allowed) in [
            (Modifier::Negate, given.negate, allowed.negate),
            (Modifier::Absolute, given.absolute, allowed.absolute),
            (Modifier::NegateHigh, given.negate_high, allowed.negate_high),
            (Modifier::SelectHigh, given.select_high & !in_numbers, allowed.select_high),
            (Modifier::Clamp, given.clamp.into(), allowed.clamp.into()),
            (Modifier::Output, given.output, allowed.output),
        ] {
            self.put_allowed(modifier, value, allowed)?;
        }
        if given.select_low & !allowed.select_low != 0 {
            return Err(self.refusal(Modifier::HighFromHigh));
        }
        // The bit of a source that the instruction lacks is set.
        self.put(
            Modifier::HighFromHigh,
            if self.instruction.info().format == Format::Vop3p { given.select_low ^ 7 } else { 0 },
        )
    }

    fn put_allowed(&mut self, modifier: Modifier, value: u8, allowed: u8) -> Fallible {
        if value & !allowed == 0 { self.put(modifier, value) } else { Err(self.refusal(modifier)) }
    }

    /// The second dword of SDWA and DPP.
    #[inline]
    fn extension(&mut self) -> Fallible {
        match self.instruction.encoding {
            Encoding::Short | Encoding::Long | Encoding::FirstOfPair | Encoding::SecondOfPair => {}
            Encoding::Sdwa(sdwa) => {
                let info = self.instruction.info();
                if self.layout.modifier(Modifier::ResultSelector).width() == 0 {
                    if (sdwa.result != Selector::Dword || sdwa.signed != 0) && info.format != Format::Vopc {
                        return Err(self.refusal(Modifier::ResultSelector));
                    }
                } else {
                    self.put(Modifier::ResultSelector, sdwa.result as u8)?;
                    self.put(Modifier::Unused, sdwa.unused as u8)?;
                }
                self.put(Modifier::FirstSelector, sdwa.sources[0] as u8)?;
                if info.position(Field::Src1).is_some() {
                    self.put(Modifier::SecondSelector, sdwa.sources[1] as u8)?;
                }
                self.put_allowed(Modifier::SignExtend, sdwa.signed, self.instruction.integer_sources())?;
            }
            Encoding::Dpp(dpp) => {
                let (info, second) = (self.instruction.info(), self.instruction.get(Field::Src1));
                let takes_any = self.encoder.target.has(Feature::DppScalarSource) && !self.instruction.opcode.mixes();
                if let Some(slot) = info.operand(Field::Src1)
                    && !takes_any
                    && !second.registers().is_some_and(Registers::is_vector)
                {
                    return Err(self.misfit(slot, second));
                }
                self.put(Modifier::FetchInactive, dpp.fetches_inactive)?;
                match dpp.control {
                    DppControl::Eight(choices) => self.put(Modifier::DppControl, choices)?,
                    DppControl::Code(code) if self.encoder.target.has_value(Field::DppControl, code.into()) => {
                        self.put(Modifier::DppControl, code)?;
                        self.put(Modifier::RowMask, dpp.row_mask)?;
                        self.put(Modifier::BankMask, dpp.bank_mask)?;
                        self.put(Modifier::BoundControl, dpp.reads_zero)?;
                    }
                    DppControl::Code(_) => return Err(self.refusal(Modifier::DppControl)),
                }
            }
        }
        Ok(())
    }
}

/// The bit of a VGPR's number that stands for its high half.
pub(super) const HIGH_HALF: u16 = 0x80;

/// Where each bit of the `policy` operand goes.
pub(super) const POLICIES: [(CachePolicy, Modifier); 3] =
    [(CachePolicy::GLC, Modifier::Glc), (CachePolicy::SLC, Modifier::Slc), (CachePolicy::DLC, Modifier::Dlc)];

/// Whether the slot is a lane mask for which the layout has no bits.
#[inline]
pub(super) fn implies_vcc(slot: &OperandInfo, layout: &Layout) -> bool {
    slot.ty == Type::I1 && !layout.form.is_long() && layout.operand(slot.field).coding != Coding::MaskOrVcc
}

/// Whether an immediate field holds the number.
#[inline]
fn holds(field: BitField, number: u64) -> bool {
    match field.coding {
        Coding::Signed => matches!(number as i64 >> (field.width() - 1), 0 | -1),
        Coding::AnySign => fits(number, field.width()),
        _ => number >> field.width() == 0,
    }
}
