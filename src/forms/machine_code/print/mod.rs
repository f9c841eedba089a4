//! Prints one instruction as llc does.

mod immediates;
pub mod text;

use self::immediates::{print_dpp, print_format, print_value};
use self::text::{Hex, put};
use super::codes::Held;
use super::syntax::{self, ADDRESSINGS, BLOCK_FIELDS, CHANNELS, FLAGS, SCOPES, SELECTORS, UNUSED};
use super::{Encoder, Encoding, Instruction, Operand, Sdwa};
use crate::forms::mir::Modifiers;
use crate::ops::Type;
use crate::target::{
    Accepts, CachePolicy, Dimension, Feature, Field, Form, Format, Modifier, ModifierOperands, Notation, Opcode,
    OperandInfo, Properties, is_inline_constant,
};

/// Appends the symbol or label that an instruction's literal or branch target stands for.
pub type Symbolic<'a> = &'a dyn Fn(&mut String);

/// Appends a directive with the bytes, and begins a comment.
pub fn print_as_numbers(encoded: &super::encode::Encoded, text: &mut String) {
    let dwords: Vec<_> = encoded.dwords().iter().map(|dword| format!("{dword:#010x}")).collect();
    put!(text, ".long ", dwords.join(", ").as_str(), " ; ");
}

/// Appends the instruction, with neither indentation nor a line break.
pub fn print(instruction: &Instruction, encoder: &Encoder, symbolic: Option<Symbolic>, text: &mut String) {
    let info = instruction.info();
    if instruction.is_unknown_to_assembler()
        && let Ok(encoded) = encoder.encode(instruction)
    {
        print_as_numbers(&encoded, text);
    }
    // The assembler takes whole registers wherever it can do without halves, and on gfx12 it insists on them.
    let has_op_sel = || info.mir_form(encoder.target).1.contains(ModifierOperands::OP_SEL);
    let names_halves =
        info.is(Properties::ALWAYS_NAMES_HALVES) || instruction.modifiers.select_high != 0 && !has_op_sel();
    let mut printer = Printer { instruction, encoder, symbolic, names_halves, text };
    printer.mnemonic();
    printer.operands();
    match info.format {
        Format::Interp | Format::Parameter => printer.interpolation_fields(),
        Format::Image => printer.image_fields(),
        Format::Mfma => printer.block_fields(),
        format if format.is_vector_alu() => printer.vector_modifiers(),
        format if format.is_scalar_alu() => {}
        _ => printer.named_fields(),
    }
    if let Some(partner) = &instruction.partner {
        text.push_str(" :: ");
        print(partner, encoder, None, text);
    }
}

struct Printer<'a> {
    instruction: &'a Instruction,
    encoder: &'a Encoder,
    symbolic: Option<Symbolic<'a>>,
    names_halves: bool,
    text: &'a mut String,
}

impl Printer<'_> {
    /// The form is named where there is a choice.
    fn mnemonic(&mut self) {
        let (opcode, set) = (self.instruction.opcode, self.encoder.set);
        put!(self.text, opcode.info().mnemonic(self.encoder.target));
        if !opcode.info().format.is_vector_alu() {
            return;
        }
        let is_suffixed = || set.template(opcode, Form::Long).is_some_and(|long| long.layout.is_suffixed);
        match self.instruction.encoding {
            Encoding::Short if set.has(opcode, Form::Long) => put!(self.text, "_e32"),
            Encoding::Long if set.has(opcode, Form::Short) => put!(self.text, "_e64"),
            Encoding::Long if is_suffixed() => put!(self.text, "_e32"),
            Encoding::Sdwa(_) => put!(self.text, "_sdwa"),
            Encoding::Dpp(dpp) => put!(self.text, if dpp.is_long { "_e64_dpp" } else { "_dpp" }),
            _ => {}
        }
    }

    fn operands(&mut self) {
        let (instruction, slots) = (self.instruction, self.instruction.info().operands());
        if instruction.info().format == Format::Export {
            return self.export();
        }
        if instruction.opcode.notation() == Notation::Optional && instruction.immediate(Field::Value) == 0 {
            return;
        }
        let mut is_first = true;
        syntax::each_written(instruction.opcode, |position| {
            if std::mem::take(&mut is_first) {
                self.text.push(' ')
            } else {
                self.text.push_str(", ")
            }
            match position {
                Some(position) if slots[position].field == Field::Address && !instruction.further().is_empty() => {
                    for (index, piece) in instruction.address_pieces().enumerate() {
                        put!(self.text, if index == 0 { "[" } else { ", " }, piece);
                    }
                    put!(self.text, ']');
                }
                Some(position) => self.modified(&slots[position], instruction.operands[position]),
                None => put!(self.text, "off"),
            }
        });
    }

    fn export(&mut self) {
        let target = self.instruction.immediate(Field::ExportTarget);
        put!(self.text, ' ', syntax::export_target_name(target).unwrap_or_default().as_str());
        for channel in 0..4 {
            put!(self.text, if channel == 0 { " " } else { ", " });
            match self.instruction.exported(channel) {
                Operand::Registers(registers) => put!(self.text, registers),
                _ => put!(self.text, "off"),
            }
        }
        put!(self.text, if self.instruction.opcode == Opcode::EXP_DONE { " done" } else { "" });
    }

    /// An operand, with the modifiers that are written round it.
    #[inline]
    fn modified(&mut self, slot: &OperandInfo, operand: Operand) {
        let Instruction { modifiers, encoding, opcode, .. } = *self.instruction;
        let signed = encoding.sdwa().map_or(0, |sdwa| sdwa.signed);
        if modifiers.negate | modifiers.absolute | signed == 0 || opcode.negates_halves() {
            return self.operand(slot, operand);
        }
        let has = |mask: u8| mask & slot.field.source_bit() != 0;
        let (before, after) = match (has(modifiers.negate), has(modifiers.absolute)) {
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            (true, false) if operand.registers().is_some() => ("-", ""),
            (true, false) => ("neg(", ")"),
            _ if has(signed) => ("sext(", ")"),
            _ => ("", ""),
        };
        put!(self.text, before);
        self.operand(slot, operand);
        put!(self.text, after);
    }

    #[inline]
    fn operand(&mut self, slot: &OperandInfo, operand: Operand) {
        match (operand, slot.accepts, self.symbolic) {
            (Operand::Registers(registers), ..) => {
                put!(self.text, registers);
                if self.names_halves && registers.is_vector() {
                    self.half(slot);
                }
            }
            (Operand::Absent, ..) => put!(self.text, "null"),
            (Operand::Literal(_), _, Some(symbolic)) | (_, Accepts::BranchTarget, Some(symbolic)) => {
                symbolic(self.text)
            }
            (Operand::Constant(number), Accepts::ImmediateField | Accepts::BranchTarget, _) => {
                self.number(slot, number)
            }
            (Operand::Constant(bits), accepts, _) if accepts != Accepts::LiteralField => {
                self.constant(slot, bits, Held::of(bits, self.instruction.constant_type(slot), self.encoder.target));
            }
            (Operand::Constant(bits), ..) => self.constant(slot, bits, Held::literal(bits, slot.ty)),
            (Operand::Literal(bits), ..) => {
                self.constant(slot, bits, Held::written(bits, self.instruction.constant_type(slot)));
            }
        }
    }

    fn half(&mut self, slot: &OperandInfo) {
        let bit = self.instruction.info().half_bit(slot);
        if bit != 0 {
            put!(self.text, if self.instruction.modifiers.select_high & bit == 0 { ".l" } else { ".h" });
        }
    }

    fn constant(&mut self, slot: &OperandInfo, bits: u64, held: Option<Held>) {
        let reads_as_inline = |word: u32| {
            let ty = self.instruction.constant_type(slot);
            slot.accepts.inline()
                && [word.into(), bits].iter().any(|&it| is_inline_constant(it, ty, self.encoder.target))
        };
        match held {
            Some(Held::Integer(small)) => put!(self.text, i32::from(small)),
            Some(Held::Float(float)) => put!(self.text, float.text),
            Some(Held::Literal(word)) if reads_as_inline(word) => put!(self.text, "lit(", Hex(word.into()), ')'),
            Some(Held::Literal(word)) => put!(self.text, Hex(word.into())),
            None => put!(self.text, Hex(bits)),
        }
    }

    /// An immediate field that is written as an operand.
    fn number(&mut self, slot: &OperandInfo, number: u64) {
        match slot.field {
            Field::Value => print_value(self.instruction.opcode, number as u16, self.encoder.target, self.text),
            Field::Attribute => {
                let channel = CHANNELS[self.instruction.immediate(Field::Channel) as usize % CHANNELS.len()];
                put!(self.text, "attr", number, '.', channel);
            }
            Field::Offset => self.scalar_offset(number as i64),
            _ => put!(self.text, number as i64),
        }
    }

    fn scalar_offset(&mut self, offset: i64) {
        put!(self.text, if offset < 0 { "-" } else { "" }, Hex(offset.unsigned_abs()));
    }

    /// What follows the operands of memory instructions and exports.
    fn named_fields(&mut self) {
        let (instruction, info) = (self.instruction, self.instruction.info());
        if info.format == Format::Mtbuf {
            print_format(instruction.immediate(Field::Format) as u32, self.encoder.target, self.text);
        }
        let addressing = info.memory.map(|memory| memory.addressing);
        for &word in ADDRESSINGS.iter().filter(|row| Some(row.0) == addressing).flat_map(|row| row.1) {
            put!(self.text, ' ', word);
        }
        self.offsets();
        if matches!(info.format, Format::Ds | Format::Export) {
            self.flags(&[Field::Gds, Field::Compressed, Field::ValidMask]);
        }
        self.policy();
        if syntax::has_lds_flag(info, self.encoder.target) {
            put!(self.text, " lds");
        }
        put!(self.text, if info.memory.is_some_and(|memory| memory.has_status) { " tfe" } else { "" });
    }

    fn flags(&mut self, fields: &[Field]) {
        for (_, word) in FLAGS.iter().filter(|row| fields.contains(&row.0) && self.instruction.immediate(row.0) != 0) {
            put!(self.text, ' ', *word);
        }
    }

    fn interpolation_fields(&mut self) {
        let info = self.instruction.info();
        self.controls();
        self.flags(&[Field::High]);
        for (field, name) in info.sources().iter().filter_map(|it| Some((it.field, syntax::wait_name(info, it.field)?)))
        {
            put!(self.text, ' ', name, ':', self.instruction.immediate(field));
        }
    }

    fn image_fields(&mut self) {
        let [dmask, number] = [Field::Dmask, Field::Dimension].map(|field| self.instruction.immediate(field));
        let has_dimension = self.encoder.target.images().has_dimension;
        if dmask != 0 {
            put!(self.text, " dmask:", Hex(dmask));
        }
        if let Some(dimension) = Dimension::ALL.iter().find(|it| has_dimension && u64::from(it.number) == number) {
            put!(self.text, " dim:", syntax::DIMENSION_PREFIX, dimension.assembly);
        }
        self.flags(&[Field::Unorm]);
        self.policy();
        self.flags(&[Field::A16, Field::Tfe, Field::Lwe]);
        put!(self.text, if !has_dimension && number != 0 { " da" } else { "" });
        self.flags(&[Field::D16]);
    }

    fn policy(&mut self) {
        let (instruction, info) = (self.instruction, self.instruction.info());
        let policy = CachePolicy::from_bits_truncate(instruction.immediate(Field::Policy) as i32);
        if self.encoder.target.has(Feature::CacheScopes) {
            for (name, value) in [
                (" th:", syntax::hint_name(info, policy).unwrap_or("?")),
                (" scope:", SCOPES[usize::from(policy.scope())]),
            ] {
                if !value.is_empty() && value != SCOPES[0] {
                    put!(self.text, name, value);
                }
            }
        } else {
            for &(_, word) in
                syntax::policy_names(info, self.encoder.target).iter().filter(|row| policy.contains(row.0))
            {
                put!(self.text, ' ', word);
            }
        }
    }

    /// What follows the operands of a product in blocks.
    fn block_fields(&mut self) {
        let (instruction, opcode) = (self.instruction, self.instruction.opcode);
        if opcode.notation() == Notation::Scaled {
            let [first, second] = [Field::FirstByte, Field::SecondByte].map(|field| instruction.immediate(field) as u8);
            print_list("op_sel", first & 1 | (second & 1) << 1, 0, 3, self.text);
            print_list("op_sel_hi", first >> 1 | second & 2, u8::MAX, 3, self.text);
        }
        for (field, name) in BLOCK_FIELDS {
            match instruction.immediate(field) {
                0 => {}
                signs if field == Field::Blgp && syntax::writes_blgp_as_signs(opcode, self.encoder.target) => {
                    print_list("neg", signs as u8, 0, 3, self.text);
                }
                value => put!(self.text, ' ', name, ':', value),
            }
        }
    }

    fn offsets(&mut self) {
        let info = self.instruction.info();
        let Operand::Constant(offset) = self.instruction.get(Field::Offset) else { return };
        let named: &[_] = match self.instruction.get(Field::Offset1) {
            _ if syntax::writes_offset_as_operand(info) => return,
            _ if info.format == Format::Smem => {
                put!(self.text, " offset:");
                return self.scalar_offset(offset as i64);
            }
            Operand::Constant(second) => &[(" offset0:", offset), (" offset1:", second)],
            _ => &[(" offset:", offset)],
        };
        for &(name, offset) in named.iter().filter(|(_, offset)| *offset != 0) {
            put!(self.text, name, offset as i64);
        }
    }

    fn vector_modifiers(&mut self) {
        let Instruction { modifiers, encoding, .. } = *self.instruction;
        let format = self.instruction.info().format;
        self.controls();
        if modifiers != Modifiers::default() || format == Format::Vop3p {
            self.selections();
            put!(self.text, if modifiers.clamp { " clamp" } else { "" });
            put!(self.text, ["", " mul:2", " mul:4", " div:2"][usize::from(modifiers.output % 4)]);
        }
        match encoding {
            Encoding::Sdwa(sdwa) => {
                let form = self.encoder.set.template(self.instruction.opcode, Form::Sdwa);
                let selects_result = form.is_some_and(|it| it.layout.modifier(Modifier::ResultSelector).width() > 0);
                print_selectors(sdwa, format, selects_result, self.text);
            }
            Encoding::Dpp(dpp) => print_dpp(dpp, self.encoder.target, self.text),
            _ => {}
        }
    }

    #[inline]
    fn controls(&mut self) {
        let Some((name, list)) = syntax::controls_notation(self.instruction.opcode) else { return };
        let controls = self.instruction.immediate(Field::Controls) as u8;
        match list {
            _ if controls == 0 => {}
            Some((count, first)) => print_list(name, controls << first, 0, count, self.text),
            None => put!(self.text, ' ', name, ':', controls),
        }
    }

    /// The lists that have a bit for each source.
    fn selections(&mut self) {
        let Instruction { modifiers, opcode, .. } = *self.instruction;
        let count =
            opcode.info().sources().iter().filter(|slot| slot.field.source_bit() != 0 && slot.ty != Type::I1).count();
        let (all, text) = ((1 << count) - 1, &mut *self.text);
        if !self.instruction.encoding.form().is_long() {
            return;
        }
        if !matches!(opcode.info().format, Format::Vop3p | Format::Matrix) {
            let result = u8::from(modifiers.select_high & Modifiers::RESULT_BIT != 0) << count;
            // An addend that is the result has the result's half. A selection names its halves, and no more.
            let addend = opcode.info().operand(Field::Src2).filter(|slot| slot.tied && result != 0).map_or(0, |_| 4);
            let listed =
                if opcode == Opcode::V_CNDMASK_B16 { 0 } else { modifiers.select_high & all | addend | result };
            return print_list("op_sel", listed, 0, count + 1, text);
        }
        print_list("op_sel", modifiers.select_high & all, 0, count, text);
        // Mixed-precision instructions read whole dwords unless told otherwise; packed ones read both halves.
        print_list("op_sel_hi", !modifiers.select_low & all, if opcode.mixes() { 0 } else { all }, count, text);
        if opcode.negates_halves() {
            print_list("neg_lo", modifiers.negate, 0, count, text);
            print_list("neg_hi", modifiers.negate_high, 0, count, text);
        }
    }
}

/// Prints a list of `count` bits unless it is the usual one.
fn print_list(name: &str, bits: u8, usual: u8, count: usize, text: &mut String) {
    if bits != usual {
        put!(text, ' ', name, ':');
        for index in 0..count {
            put!(text, if index == 0 { '[' } else { ',' }, bits >> index & 1 != 0);
        }
        put!(text, ']');
    }
}

fn print_selectors(sdwa: Sdwa, format: Format, selects_result: bool, text: &mut String) {
    if selects_result {
        put!(text, " dst_sel:", SELECTORS[sdwa.result as usize], " dst_unused:", UNUSED[sdwa.unused as usize]);
    }
    put!(text, " src0_sel:", SELECTORS[sdwa.sources[0] as usize]);
    if format != Format::Vop1 {
        put!(text, " src1_sel:", SELECTORS[sdwa.sources[1] as usize]);
    }
}
