//! From an instruction's text to its record: each opcode that has the mnemonic is tried until the operands fit one.

use smallvec::{SmallVec, smallvec};

use super::Program;
use super::instruction::{Instruction, Operand};
use super::modifiers::{Words, as_modifier};
use super::operand::Bare;
use super::text::{call, first_word, split};
use crate::emulator::Fallible;
use crate::mir::Modifiers;
use crate::ops::Type;
use crate::target::{
    Accepts, Action, Addressing, Field, Format, Gpu, InstructionInfo, Opcode, OperandInfo, Target, Waits,
};

/// The names of export targets: a prefix, the first number, and how many there are.
const EXPORT_TARGETS: [(&str, u64, u64); 6] =
    [("mrt", 0, 8), ("mrtz", 8, 1), ("null", 9, 1), ("pos", 12, 5), ("prim", 20, 1), ("param", 32, 32)];
const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];

impl Instruction {
    /// The name of a channel of what the instruction exports or interpolates, as in `mrt0.x` and `attr2.y`.
    pub fn channel_name(&self, channel: usize) -> String {
        let whole = match self.info().format {
            Format::Export => export_target(self.immediate(Field::ExportTarget)).unwrap_or_default(),
            _ => format!("attr{}", self.immediate(Field::Attribute)),
        };
        format!("{whole}.{}", CHANNELS[channel])
    }
}

fn export_target(number: u64) -> Option<String> {
    let &(prefix, first, count) =
        EXPORT_TARGETS.iter().find(|&&(_, first, count)| (first..first + count).contains(&number))?;
    Some(if count == 1 { prefix.into() } else { format!("{prefix}{}", number - first) })
}

impl<'a> Program<'a> {
    /// `place` is the address of the instruction's literal.
    pub(super) fn decode(&self, text: &'a str, place: u64) -> Fallible<Instruction> {
        let (spelled, rest) = first_word(text);
        let suffixes = ["_e32", "_e64", "_sdwa", "_dpp"];
        let mnemonic = suffixes.iter().find_map(|suffix| spelled.strip_suffix(suffix)).unwrap_or(spelled);
        let opcodes = self.opcodes.get(mnemonic).ok_or_else(|| self.unknown(mnemonic))?;
        let mut words = Words { program: self, rest: SmallVec::new() };
        let mut operands = split(rest, |byte| byte == b',' || byte.is_ascii_whitespace());
        operands.retain(|word| as_modifier(word).map(|modifier| words.rest.push(modifier)).is_none());
        let mut problem = None;
        for &opcode in opcodes {
            let mut words = words.clone();
            let misses_cache = opcode.info().format == Format::Smem && words.clone().flag("glc");
            if !is_variant(opcode.info(), &mut words) {
                continue;
            }
            let instruction = Instruction {
                opcode,
                operands: smallvec![Operand::Constant(0); opcode.info().operands().len()],
                modifiers: Modifiers::default(),
                misses_cache,
                sdwa: None,
                dpp: None,
            };
            match (Decoder { instruction, words, place }).decode(&operands) {
                Ok(instruction) => return Ok(instruction),
                Err(why) => problem = problem.or(Some(why)),
            }
        }
        Err(problem.unwrap_or_else(|| format!("{} has no such form of `{mnemonic}`", self.target.gpu.name)))
    }

    fn unknown(&self, mnemonic: &str) -> String {
        let has_it = |gpu: &&'static Gpu| {
            let target = Target::new(gpu, self.target.os);
            Opcode::ALL
                .iter()
                .any(|opcode| opcode.info().exists_on(target) && opcode.info().mnemonic(target) == mnemonic)
        };
        match Gpu::all().iter().find(has_it) {
            Some(gpu) => format!("{} has no instruction `{mnemonic}`; {} does", self.target.gpu.name, gpu.name),
            None => format!("the instruction `{mnemonic}` is unknown"),
        }
    }
}

/// Takes the flags that choose among the opcodes of one mnemonic, and tells whether they choose this one.
fn is_variant(info: &InstructionInfo, words: &mut Words) -> bool {
    let Some(memory) = info.memory else { return true };
    let (glc, _, _) = (words.flag("glc"), words.flag("slc"), words.flag("dlc"));
    let addressing = match (words.flag("idxen"), words.flag("offen"), words.flag("addr64")) {
        (true, true, _) => Addressing::Bothen,
        (true, _, _) => Addressing::Idxen,
        (_, true, _) => Addressing::Offen,
        (_, _, true) => Addressing::Addr64,
        _ if matches!(info.format, Format::Mubuf | Format::Mtbuf) => Addressing::Offset,
        _ => memory.addressing,
    };
    let returns_as_asked = !matches!(memory.action, Action::Atomic { returns, .. } if returns != glc);
    addressing == memory.addressing && (returns_as_asked || info.format == Format::Ds)
}

/// The fields in the order in which assembly lists them. `None` is the word `off`.
fn written_order(opcode: Opcode) -> SmallVec<[Option<Field>; 6]> {
    use Field::{
        Address, Attribute, Base, Data, Data1, Descriptor, Dst, ExportTarget, Offset, ScalarOffset, Src0, Src1, Src2,
        Src3, Value,
    };
    let info = opcode.info();
    let has = |field| info.position(field).map(|_| field);
    let present = |fields: &[Field]| fields.iter().map(|&field| has(field)).filter(Option::is_some).collect();
    match info.format {
        Format::Smem => present(&[Dst, Base, Descriptor, has(ScalarOffset).unwrap_or(Offset)]),
        Format::Ds | Format::Flat => present(&[Dst, Address, Data, Data1]),
        Format::Global => {
            [Dst, Address, Data].map(has).into_iter().filter(Option::is_some).chain([has(Base)]).collect()
        }
        Format::Mubuf | Format::Mtbuf if info.memory.is_some() => {
            smallvec![has(Dst).or(has(Data)), has(Address), Some(Descriptor), Some(ScalarOffset)]
        }
        Format::Interp => present(&[Dst, Src0, Value, Attribute]),
        Format::Export => present(&[ExportTarget, Src0, Src1, Src2, Src3]),
        _ if matches!(opcode, Opcode::S_SETREG_B32 | Opcode::S_SETREG_IMM32_B32) => present(&[Value, Src0]),
        _ => info.operands().iter().filter(|slot| !slot.tied).map(|slot| Some(slot.field)).collect(),
    }
}

struct Decoder<'p, 'a> {
    instruction: Instruction,
    words: Words<'p, 'a>,
    place: u64,
}

impl<'a> Decoder<'_, 'a> {
    fn decode(mut self, operands: &[&'a str]) -> Fallible<Instruction> {
        let info = self.instruction.info();
        match self.instruction.opcode {
            Opcode::S_WAITCNT => self.waits(operands)?,
            // What these are given changes nothing that the emulator models.
            Opcode::S_ENDPGM | Opcode::S_SENDMSG | Opcode::S_SENDMSGHALT | Opcode::S_WAITCNT_DEPCTR => {}
            _ if info.format.is_vector_alu() => self.vector_alu(operands)?,
            _ => drop(self.operands(operands)?),
        }
        self.named_fields()?;
        if let Some(tied) = info.tied() {
            self.instruction.operands[tied] = self.instruction.operands[0];
        }
        match self.words.rest.first() {
            Some((name, _)) => Err(format!("`{name}` is not supported on this instruction")),
            None => Ok(self.instruction),
        }
    }

    fn set(&mut self, field: Field, value: u64) {
        if let Some(position) = self.instruction.info().position(field) {
            self.instruction.operands[position] = Operand::Constant(value);
        }
    }

    fn waits(&mut self, words: &[&'a str]) -> Fallible {
        let program = self.words.program;
        let mut waits = Waits::NONE;
        for &word in words.iter().filter(|&&word| word != "&") {
            let counters =
                [("vmcnt", &mut waits.vector), ("expcnt", &mut waits.export), ("lgkmcnt", &mut waits.scalar)];
            let named = counters.into_iter().find_map(|(name, count)| Some((call(word, name)?, count)));
            match named {
                Some((text, count)) => *count = program.evaluate(text)?.clamp(0, Waits::ANY.into()) as u8,
                None => waits = Waits::decode(program.evaluate(word)? as i32, program.target),
            }
        }
        self.set(Field::Value, waits.encode(program.target) as u64);
        Ok(())
    }

    fn vector_alu(&mut self, operands: &[&'a str]) -> Fallible {
        let info = self.instruction.info();
        let (words, modifiers) = (&mut self.words, &mut self.instruction.modifiers);
        let selects = words.bits("op_sel")?.unwrap_or(0);
        // The bit after those of the sources is the result's.
        let sources = info.sources().iter().filter(|slot| !slot.tied).count();
        modifiers.select_high = selects & ((1 << sources) - 1) | (selects >> sources & 1) << 3;
        modifiers.select_low =
            !words.bits("op_sel_hi")?.unwrap_or(if self.instruction.opcode.mixes() { 0 } else { u8::MAX });
        modifiers.negate = words.bits("neg_lo")?.unwrap_or(0);
        modifiers.negate_high = words.bits("neg_hi")?.unwrap_or(0);
        modifiers.clamp = words.flag("clamp");
        modifiers.output = words.output_scale()?;
        let signed = self.operands(operands)?;
        if !self.words.rest.is_empty() {
            self.instruction.sdwa = self.words.sdwa(signed)?;
            self.instruction.dpp = self.words.dpp()?;
        }
        Ok(())
    }

    /// Returns a bit for each source that is written `sext(x)`.
    fn operands(&mut self, texts: &[&'a str]) -> Fallible<u8> {
        let info = self.instruction.info();
        let order = written_order(self.instruction.opcode);
        if order.len() != texts.len() {
            return Err(format!(
                "the instruction takes {}, not {}",
                tablegen_lite::count(order.len(), "operand"),
                texts.len()
            ));
        }
        let mut signed = 0;
        for (field, &text) in order.into_iter().zip(texts) {
            let Some(position) = field.and_then(|field| info.position(field)) else {
                if text == "off" {
                    continue;
                }
                return Err(format!("`{text}` stands in the place of `off`"));
            };
            let bit = position.checked_sub(info.results.into()).map_or(0, |source| 1 << source);
            let bare = Bare::new(text);
            let modifiers = &mut self.instruction.modifiers;
            modifiers.negate |= bit * u8::from(bare.negated);
            modifiers.absolute |= bit * u8::from(bare.absolute);
            signed |= bit * u8::from(bare.sign_extended);
            if !info.format.is_vector_alu() && bare.text != text {
                return Err(format!("`{text}` has a modifier that only the vector ALU takes"));
            }
            self.instruction.operands[position] = self.operand(bare.text, &info.operands()[position], bit)?;
        }
        Ok(signed)
    }

    fn operand(&mut self, text: &'a str, slot: &OperandInfo, source_bit: u8) -> Fallible<Operand> {
        let format = self.instruction.info().format;
        match slot.field {
            Field::ExportTarget => {
                let number = (0..64).find(|&number| export_target(number).is_some_and(|name| name == text));
                return number.map(Operand::Constant).ok_or_else(|| format!("`{text}` is not a target of exports"));
            }
            Field::Attribute => {
                let parts = text.strip_prefix("attr").and_then(|text| text.split_once('.'));
                let parts = parts.and_then(|(number, channel)| {
                    number.parse().ok().zip(CHANNELS.iter().position(|&name| name == channel))
                });
                let (number, channel) =
                    parts.ok_or_else(|| format!("`{text}` is not an attribute such as `attr0.x`"))?;
                self.set(Field::Channel, channel as u64);
                return Ok(Operand::Constant(number));
            }
            _ if format == Format::Export && text == "off" => return Ok(Operand::Absent),
            _ => {}
        }
        let is_half = self.instruction.opcode.mixes() && self.instruction.modifiers.select_low & source_bit == 0;
        let ty = if is_half { Type::F16 } else { slot.ty };
        Ok(match self.words.program.operand(text, slot, ty, self.place)? {
            Operand::Constant(value) if format == Format::Sopk && slot.accepts == Accepts::ImmediateField => {
                Operand::Constant(value as i16 as u64)
            }
            operand => operand,
        })
    }

    /// The immediate fields that are written `name:value`, or as a flag.
    fn named_fields(&mut self) -> Fallible {
        let info = self.instruction.info();
        for slot in info.operands() {
            let value = match slot.field {
                Field::Offset if info.format == Format::Smem && info.position(Field::ScalarOffset).is_none() => {
                    continue;
                }
                Field::Offset => self.words.offset()?,
                Field::Offset1 => self.words.number("offset1")?.unwrap_or(0),
                Field::Format => self.words.format()?,
                Field::Compressed => self.words.flag("compr").into(),
                Field::ValidMask => (self.words.flag("vm") | self.words.flag("done")).into(),
                _ => continue,
            };
            self.set(slot.field, value as u64);
        }
        Ok(())
    }
}
