//! The one reader of assembly, for the emulator and for inline assembly alike.
//!
//! Each record that has the mnemonic is tried, in each form that the text allows, and the first that encodes is taken.
//! If none does, the first whose operands could be read stands: the emulator runs that, and the encoder refuses it.

pub mod expression;
mod immediates;
mod modifiers;
mod operand;
pub mod text;

use std::sync::LazyLock;

use hashbrown::HashMap;
use smallvec::SmallVec;

use self::expression::Symbols;
use self::modifiers::{Words, as_modifier};
use self::operand::Bare;
use self::text::{first_word, split};
use super::syntax::{self, ADDRESSINGS, BLOCK_FIELDS, EXPORT_SOURCES, FLAGS};
use super::{Dpp, Encoder, Encoding, Fallible, Instruction, Operand, Registers};
use crate::forms::mir::Modifiers;
use crate::ops::Type;
use crate::target::{Action, Feature, Field, Form, Format, Gpu, Notation, Opcode, Physical, Target};

const SUFFIXES: [(&str, Form); 5] = [
    ("_e64_dpp", Form::LongDpp),
    ("_e32", Form::Short),
    ("_e64", Form::Long),
    ("_sdwa", Form::Sdwa),
    ("_dpp", Form::Dpp),
];

/// The records that have a mnemonic on any GPU.
static BY_MNEMONIC: LazyLock<HashMap<&str, SmallVec<[Opcode; 4]>>> = LazyLock::new(|| {
    let mut opcodes = HashMap::<_, SmallVec<_>>::with_capacity(Opcode::COUNT);
    for &opcode in Opcode::ALL.iter().filter(|opcode| opcode.is_real()) {
        opcode.info().all_mnemonics().for_each(|mnemonic| opcodes.entry(mnemonic).or_default().push(opcode));
    }
    opcodes
});

/// An instruction that has been read.
#[derive(Clone, Debug)]
pub struct Parsed<'a> {
    pub instruction: Instruction,
    /// The operand that names a symbol, by its position, and its text. It is zero until the caller has found its value.
    pub symbolic: Option<(usize, &'a str)>,
}

/// `symbols` gives the values of the names in modifiers and immediate fields.
pub fn read<'a>(text: &'a str, encoder: &Encoder, symbols: &dyn Symbols<'a>) -> Fallible<Parsed<'a>> {
    let Some((first, second)) = text.split_once("::").filter(|_| text.starts_with("v_dual_")) else {
        let parsed = read_single(text, encoder, symbols)?;
        let is_half = parsed.instruction.info().format == Format::Dual;
        return if is_half { Err("it lacks `::` and a second half".into()) } else { Ok(parsed) };
    };
    let (mut first, mut second) =
        (read_single(first.trim(), encoder, symbols)?, read_single(second.trim(), encoder, symbols)?);
    if second.symbolic.is_some() {
        return Err("only the first half of a dual instruction can name a symbol".into());
    }
    (first.instruction.encoding, second.instruction.encoding) = (Encoding::FirstOfPair, Encoding::SecondOfPair);
    first.instruction.partner = Some(Box::new(second.instruction));
    encoder.encode(&first.instruction).map(|_| first)
}

fn read_single<'a>(text: &'a str, encoder: &Encoder, symbols: &dyn Symbols<'a>) -> Fallible<Parsed<'a>> {
    let target = encoder.target;
    let (spelled, rest) = first_word(text);
    let suffixed = SUFFIXES.iter().find_map(|&(suffix, form)| Some((spelled.strip_suffix(suffix)?, Some(form))));
    let (mnemonic, form) = suffixed.unwrap_or((spelled, None));
    let mut words = Words { target, symbols, rest: SmallVec::new() };
    let mut operands = split(rest, |byte| byte == b',' || byte.is_ascii_whitespace());
    operands.retain(|word| as_modifier(word).map(|modifier| words.rest.push(modifier)).is_none());

    // Elsewhere this is a register.
    if mnemonic.starts_with("image_")
        && let Some(at) = operands.iter().skip(1).position(|&word| word == "a16")
    {
        words.rest.push((operands.remove(at + 1), ""));
    }
    // Only the long form has a place for a scale, even one that changes nothing.
    let asked = form.or((words.has("mul") || words.has("div")).then_some(Form::Long));

    let (mut unencodable, mut problem) = (None, None);
    for opcode in opcodes_of(mnemonic, target) {
        let parsed = Parsed { instruction: Instruction::blank(opcode), symbolic: None };
        match (Candidate { parsed, words: words.clone(), signed: 0 }).read(&operands, form) {
            Some(Ok(mut parsed)) => {
                if choose_form(&mut parsed.instruction, asked, encoder) {
                    return Ok(parsed);
                }
                unencodable.get_or_insert(parsed);
            }
            Some(Err(why)) => drop(problem.get_or_insert(why)),
            None => {}
        }
    }
    unencodable.ok_or_else(|| problem.unwrap_or_else(|| unknown(mnemonic, target)))
}

fn opcodes_of(mnemonic: &str, target: Target) -> impl Iterator<Item = Opcode> {
    let opcodes = BY_MNEMONIC.get(mnemonic).into_iter().flatten().copied();
    opcodes.filter(move |opcode| opcode.info().exists_on(target) && opcode.info().answers_to(mnemonic, target))
}

fn unknown(mnemonic: &str, target: Target) -> String {
    let has_it = |target| opcodes_of(mnemonic, target).next().is_some();
    match Gpu::all().iter().find(|gpu| has_it(Target::new(gpu, target.os))) {
        _ if has_it(target) => format!("{} has no such form of `{mnemonic}`", target.gpu.name),
        Some(gpu) => format!("{} has no instruction `{mnemonic}`; {} does", target.gpu.name, gpu.name),
        None => format!("the instruction `{mnemonic}` is unknown"),
    }
}

/// Takes the short form where the text allows it and it encodes. Returns whether the chosen form does.
fn choose_form(instruction: &mut Instruction, asked: Option<Form>, encoder: &Encoder) -> bool {
    if asked.is_none() && instruction.encoding == Encoding::Long {
        let folded = Instruction { encoding: Encoding::Short, ..with_folded_modifiers(instruction) };
        if encoder.encode(&folded).is_ok() {
            *instruction = folded;
            return true;
        }
    }
    if let Encoding::Dpp(dpp) = instruction.encoding
        && encoder.encode(instruction).is_err()
    {
        let long = Instruction { encoding: Encoding::Dpp(Dpp { is_long: true, ..dpp }), ..instruction.clone() };
        if encoder.encode(&long).is_ok() {
            *instruction = long;
        }
    }
    let has = |form| encoder.set.has(instruction.opcode, form);
    let is_short = asked == Some(Form::Short) || asked.is_none() && !has(Form::Long);
    if instruction.encoding == Encoding::Long && is_short && has(Form::Short) {
        instruction.encoding = Encoding::Short;
    }
    encoder.encode(instruction).is_ok()
}

/// The short form has no modifiers, but a constant can take in its own.
fn with_folded_modifiers(instruction: &Instruction) -> Instruction {
    let mut folded = instruction.clone();
    let slot = instruction.info().sources().first().filter(|slot| slot.float_modifiers);
    if let (Some(slot), Operand::Constant(bits) | Operand::Literal(bits)) = (slot, instruction.get(Field::Src0)) {
        let Modifiers { negate, absolute, .. } = &mut folded.modifiers;
        if (*negate | *absolute) & 1 != 0 {
            let sign = |mask: u8| u64::from(mask & 1) << (slot.ty.bits() - 1);
            let bits = bits & slot.ty.mask() & !sign(*absolute) ^ sign(*negate);
            (*negate, *absolute) = (*negate & !1, *absolute & !1);
            folded.set(Field::Src0, Operand::Constant(bits));
        }
    }
    folded
}

/// The text, read as one record.
struct Candidate<'s, 'a> {
    parsed: Parsed<'a>,
    words: Words<'s, 'a>,
    /// A bit for each source that is written `sext(x)`.
    signed: u8,
}

impl<'a> Candidate<'_, 'a> {
    /// `None` if the flags choose another record of the mnemonic.
    fn read(mut self, operands: &[&'a str], form: Option<Form>) -> Option<Fallible<Parsed<'a>>> {
        self.is_chosen().then(|| {
            self.fill(operands, form)?;
            match self.words.rest.first() {
                Some((name, _)) => Err(format!("`{name}` is not supported on this instruction")),
                None => Ok(self.parsed),
            }
        })
    }

    /// Takes the flags that choose among the records of one mnemonic, and tells whether they choose this one.
    fn is_chosen(&mut self) -> bool {
        let (opcode, words) = (self.parsed.instruction.opcode, &mut self.words);
        let info = opcode.info();
        if info.format == Format::Export {
            return words.flag("done") == (opcode == Opcode::EXP_DONE);
        }
        let Some(memory) = info.memory.filter(|_| info.format != Format::Ds) else { return true };
        if matches!(memory.action, Action::Atomic { returns, .. } if returns != words.asks_for_old_value()) {
            return false;
        }
        if words.flag("lds") != syntax::has_lds_flag(info, words.target) {
            return false;
        }
        if info.format != Format::Image && words.flag("tfe") != memory.has_status {
            return false;
        }
        let own = ADDRESSINGS.iter().find(|row| row.0 == memory.addressing).map_or(&[][..], |row| row.1);
        own.iter().all(|word| words.flag(word)) && !ADDRESSINGS.iter().flat_map(|row| row.1).any(|word| words.has(word))
    }

    fn fill(&mut self, operands: &[&'a str], form: Option<Form>) -> Fallible {
        let opcode = self.parsed.instruction.opcode;
        let format = opcode.info().format;
        if format == Format::Mfma {
            self.block_fields()?;
        } else if format.is_vector_alu() {
            let controls = self.words.controls(opcode)?;
            self.set(Field::Controls, controls);
            self.parsed.instruction.modifiers = self.words.vector_modifiers(opcode)?;
        }
        match opcode.notation() {
            Notation::Waits => self.set(Field::Value, self.words.waits(operands)?),
            Notation::Dependencies => self.set(Field::Value, self.words.dependencies(operands)?),
            Notation::Delay => self.set(Field::Value, self.words.delay(operands)?),
            Notation::Optional if operands.is_empty() => {}
            _ => self.operands(operands)?,
        }
        if format.is_vector_alu() {
            self.parsed.instruction.encoding = self.words.extension(form, self.signed)?;
        }
        self.named_fields()?;
        if format == Format::Export {
            self.enable_channels();
        }
        self.parsed.instruction.tie();
        // An addend that is the result has the result's half.
        if let Some(tied) = opcode.info().tied().filter(|_| format == Format::Vop2) {
            self.parsed.instruction.modifiers.select_high &= !opcode.info().operands()[tied].field.source_bit();
        }
        Ok(())
    }

    fn set(&mut self, field: Field, value: u64) {
        self.parsed.instruction.set(field, Operand::Constant(value));
    }

    fn operands(&mut self, texts: &[&'a str]) -> Fallible {
        let slots = self.parsed.instruction.info().operands();
        let mut order = SmallVec::<[Option<usize>; 6]>::new();
        syntax::each_written(self.parsed.instruction.opcode, |position| order.push(position));
        let (expected, is_dual) = (order.len(), self.parsed.instruction.info().format == Format::Dual);
        // An instruction with one lane mask may leave it out, and means vcc.
        let mut masks = (0..slots.len()).filter(|&position| slots[position].ty == Type::I1);
        if let (Some(mask), None, true) = (masks.next(), masks.next(), is_dual || texts.len() + 1 == expected) {
            let vcc = Registers::new(Physical::VCC, self.words.target.mask_dwords());
            self.parsed.instruction.operands[mask] = Operand::Registers(vcc);
            order.retain(|position| *position != Some(mask));
        }
        // So may a scalar load its offset, and means zero.
        if texts.len() + 1 == order.len() {
            order.retain(|position| position.is_none_or(|position| slots[position].field != Field::Offset));
        }
        if order.len() != texts.len() {
            return Err(format!(
                "the instruction takes {}, not {}",
                tablegen_lite::count(expected, "operand"),
                texts.len()
            ));
        }
        for (position, &text) in order.into_iter().zip(texts) {
            match position {
                Some(position) => self.modified(position, text)?,
                None if text == "off" => {}
                None => return Err(format!("`{text}` stands in the place of `off`")),
            }
        }
        Ok(())
    }

    /// An operand with the modifiers that are written round it.
    fn modified(&mut self, position: usize, text: &'a str) -> Fallible {
        let info = self.parsed.instruction.info();
        let (bare, bit) = (Bare::new(text), info.operands()[position].field.source_bit());
        let is_signed = bare.negated || bare.absolute || bare.sign_extended;
        let takes_signs = info.format.is_vector_alu() && bit != 0 && !self.parsed.instruction.opcode.negates_halves();
        let takes_half = info.format.is_vector_alu() && self.words.target.has(Feature::NamedHalves);
        if is_signed && !takes_signs || bare.is_high.is_some() && !takes_half {
            return Err(format!("`{text}` has a modifier that this operand does not take"));
        }
        let Modifiers { negate, absolute, select_high, .. } = &mut self.parsed.instruction.modifiers;
        if bare.is_high == Some(true) {
            *select_high |= if position < info.results.into() { Modifiers::RESULT_BIT } else { bit };
        }
        *negate |= bit * u8::from(bare.negated);
        *absolute |= bit * u8::from(bare.absolute);
        self.signed |= bit * u8::from(bare.sign_extended);
        self.parsed.instruction.operands[position] = self.operand(position, bare.text)?;
        Ok(())
    }

    /// The immediate fields that are written `name:value`, or as a flag.
    fn named_fields(&mut self) -> Fallible {
        let info = self.parsed.instruction.info();
        for slot in info.operands() {
            let words = &mut self.words;
            let value = match slot.field {
                Field::Offset if syntax::writes_offset_as_operand(info) => continue,
                Field::Offset if info.position(Field::Offset1).is_some() => words.number("offset0")?.unwrap_or(0),
                Field::Offset => words.offset()?,
                Field::Offset1 => words.number("offset1")?.unwrap_or(0),
                Field::Format => words.format()?,
                Field::Dmask => words.number("dmask")?.unwrap_or(0),
                Field::Dimension => words.dimension()?.into(),
                field if let Some(name) = syntax::wait_name(info, field) => words.number(name)?.unwrap_or(0),
                Field::Policy => words.policy(info)?.bits().into(),
                field => match FLAGS.iter().find(|row| row.0 == field) {
                    Some((_, word)) => words.flag(word).into(),
                    None => continue,
                },
            };
            self.set(slot.field, value as u64);
        }
        Ok(())
    }

    /// What follows the operands of a product in blocks.
    fn block_fields(&mut self) -> Fallible {
        let opcode = self.parsed.instruction.opcode;
        if opcode.notation() == Notation::Scaled {
            let [low, high] = [self.words.bits("op_sel")?, self.words.bits("op_sel_hi")?].map(|it| it.unwrap_or(0));
            self.set(Field::FirstByte, (low & 1 | (high & 1) << 1).into());
            self.set(Field::SecondByte, (low >> 1 & 1 | high & 2).into());
        }
        for (field, name) in BLOCK_FIELDS.into_iter().filter(|row| opcode.info().position(row.0).is_some()) {
            let value = match field == Field::Blgp && syntax::writes_blgp_as_signs(opcode, self.words.target) {
                true => self.words.bits("neg")?.map(i64::from),
                false => self.words.number(name)?,
            };
            self.set(field, value.unwrap_or(0) as u64);
        }
        Ok(())
    }

    /// An export enables the channels that are not `off`. A compressed one writes each of its registers twice.
    fn enable_channels(&mut self) {
        let instruction = &mut self.parsed.instruction;
        if instruction.immediate(Field::Compressed) != 0 {
            instruction.set(EXPORT_SOURCES[1], instruction.get(EXPORT_SOURCES[2]));
        }
        instruction.set(Field::Enable, Operand::Constant(15));
        instruction.drop_disabled_sources();
    }
}
