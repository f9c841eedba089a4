//! Prints one machine instruction from its record, and finds its size.

use super::code::{Printer, unprintable};
use super::immediates::{self, DppControl, ExportTarget, HardwareRegister, Message};
use super::text::{Hex, Reference, Registers, put};
use crate::diagnostic::Result;
use crate::mir::{Encoding, Instruction, Modifiers, Operand, Sdwa, Selector, push_small};
use crate::ops::Type;
use crate::target::{
    Accepts, Addressing, CachePolicy, Feature, Field, Format, Opcode, OperandInfo, Properties, Relocation,
    inline_float, is_inline_constant,
};

impl Printer<'_> {
    #[inline]
    pub fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let info = instruction.info();
        put!(&mut self.text, '\t', info.mnemonic(self.target));
        self.has_literal = false;
        let bytes = match info.format {
            Format::Sopc if instruction.opcode == Opcode::S_SET_GPR_IDX_ON => self.scalar_with_constant(instruction),
            Format::Sop1 | Format::Sop2 | Format::Sopc => self.sources(instruction, 4),
            Format::Sopk | Format::Sopp => self.scalar_with_constant(instruction),
            Format::Vop1 | Format::Vop2 | Format::Vopc | Format::Vop3 | Format::Vop3p => self.vector_alu(instruction),
            Format::Dpp => self.dpp(instruction),
            Format::Interp => self.interpolation(instruction),
            Format::Smem => self.scalar_memory(instruction),
            Format::Ds => self.lds(instruction),
            Format::Mubuf | Format::Mtbuf => self.buffer(instruction),
            Format::Flat | Format::Global => self.flat(instruction),
            Format::Export => self.export(instruction),
            Format::Pseudo => return Err(unprintable(instruction)),
        };
        self.text.push('\n');
        self.count(1, bytes + 4 * u32::from(self.has_literal));
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, operand: Operand, ty: Type) {
        match operand {
            Operand::Physical { first, dwords } => put!(&mut self.text, Registers(first, dwords)),
            Operand::Immediate(small @ 0..=64) => push_small(&mut self.text, small as u8),
            _ => self.other_operand(operand, ty),
        }
    }

    fn other_operand(&mut self, operand: Operand, ty: Type) {
        match operand {
            Operand::Immediate(value) => self.constant(value, ty),
            Operand::HighImmediate(high) => self.high_constant(high, ty),
            Operand::Symbol(symbol) => {
                self.has_literal = true;
                let symbol = &self.function.interface.symbols[symbol as usize];
                let half = match symbol.relocation {
                    Relocation::Low => "@abs32@lo",
                    Relocation::High => "@abs32@hi",
                    _ => "",
                };
                put!(&mut self.text, Reference(&symbol.name), half);
            }
            _ => unreachable!("the caller has dealt with it"),
        }
    }

    fn constant(&mut self, value: i32, ty: Type) {
        let (value, bits) = if ty.total_bits() == 16 {
            (i32::from(value as i16), u32::from(value as u16))
        } else {
            (value, value as u32)
        };
        if (-16..=64).contains(&value) {
            return put!(&mut self.text, value);
        }
        match inline_float(i64::from(value) as u64, ty, self.target) {
            Some(float) => put!(&mut self.text, float.text),
            None => self.literal(bits),
        }
    }

    fn high_constant(&mut self, high: u32, ty: Type) {
        match inline_float(u64::from(high) << 32, ty, self.target) {
            Some(float) => put!(&mut self.text, float.text),
            None if high == 0 => put!(&mut self.text, '0'),
            // A small number alone would be the whole value.
            None if is_inline_constant(high.into(), ty, self.target) => {
                self.has_literal = true;
                put!(&mut self.text, "lit(", Hex(high.into()), ')');
            }
            None => self.literal(high),
        }
    }

    fn literal(&mut self, bits: u32) {
        self.has_literal = true;
        put!(&mut self.text, Hex(bits.into()));
    }

    #[inline(always)]
    fn separate(&mut self, follows_another: bool) {
        if follows_another { self.text.push_str(", ") } else { self.text.push(' ') }
    }

    /// Prints those of the fields that the instruction has, in this order. Returns whether there were any.
    fn fields(&mut self, instruction: &Instruction, fields: &[Field]) -> bool {
        let mut any = false;
        for operand in fields.iter().filter_map(|&field| instruction.get(field)) {
            self.separate(std::mem::replace(&mut any, true));
            self.operand(operand, Type::I32);
        }
        any
    }

    /// Prints the results and sources of an ALU instruction, and passes its size on.
    fn sources(&mut self, instruction: &Instruction, bytes: u32) -> u32 {
        let is_modified = instruction.modifiers.negate | instruction.modifiers.absolute != 0 && !is_packed(instruction)
            || matches!(instruction.encoding, Encoding::Sdwa(_));
        let mut any = false;
        for (slot, &operand) in instruction.info().operands().iter().zip(&instruction.operands) {
            if slot.tied || slot.accepts == Accepts::ImmediateField {
                continue;
            }
            self.separate(std::mem::replace(&mut any, true));
            match operand {
                Operand::Immediate(value) if slot.accepts == Accepts::LiteralField => {
                    self.literal(value as u32 & (u32::MAX >> (32 - slot.ty.total_bits())));
                }
                _ if is_modified => self.modified_source(instruction, slot, operand),
                _ => self.operand(operand, slot.ty),
            }
        }
        bytes
    }

    #[inline(never)]
    fn modified_source(&mut self, instruction: &Instruction, slot: &OperandInfo, operand: Operand) {
        let bit = match slot.field {
            Field::Src0 => 1,
            Field::Src1 => 2,
            Field::Src2 => 4,
            _ => 0,
        };
        let modifiers = instruction.modifiers;
        let (before, after) = match (modifiers.negate & bit != 0, modifiers.absolute & bit != 0) {
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            (true, false) if operand.is_register() => ("-", ""),
            (true, false) => ("neg(", ")"),
            _ if matches!(instruction.encoding, Encoding::Sdwa(sdwa) if sdwa.signed & bit != 0) => ("sext(", ")"),
            _ => ("", ""),
        };
        self.text.push_str(before);
        self.operand(operand, slot.ty);
        self.text.push_str(after);
    }

    fn scalar_with_constant(&mut self, instruction: &Instruction) -> u32 {
        let value = instruction.immediate(Field::Value) as u16;
        match instruction.opcode {
            Opcode::S_WAITCNT | Opcode::S_WAITCNT_soft => immediates::print_waits(value, self.target, &mut self.text),
            Opcode::S_SENDMSG | Opcode::S_SENDMSGHALT => put!(&mut self.text, ' ', Message(value)),
            Opcode::S_ENDPGM => {}
            Opcode::S_GETREG_B32 => {
                self.sources(instruction, 4);
                put!(&mut self.text, ", ", HardwareRegister(value));
            }
            Opcode::S_SETREG_B32 | Opcode::S_SETREG_IMM32_B32 => {
                put!(&mut self.text, ' ', HardwareRegister(value), ',');
                self.sources(instruction, 4);
            }
            Opcode::S_WAITCNT_DEPCTR => put!(&mut self.text, ' ', Hex(value.into())),
            _ if instruction.info().format != Format::Sopp => {
                self.sources(instruction, 4);
                put!(&mut self.text, ", ", Hex(value.into()));
            }
            _ if instruction.get(Field::Value).is_some() => put!(&mut self.text, ' ', value),
            _ => {}
        }
        4
    }

    fn vector_alu(&mut self, instruction: &Instruction) -> u32 {
        let info = instruction.info();
        let (has_short, has_long) = (
            info.has_short(self.target),
            info.is(Properties::LONG) || matches!(info.format, Format::Vop3 | Format::Vop3p),
        );
        let moves_lane = matches!(instruction.opcode, Opcode::V_READLANE_B32 | Opcode::V_WRITELANE_B32);
        let bytes = match instruction.encoding {
            Encoding::Sdwa(_) => self.suffix("_sdwa", 8),
            _ if !has_long || moves_lane && !self.target.has(Feature::Gfx8Plus) => 4,
            _ if !has_short => 8,
            Encoding::Short => self.suffix("_e32", 4),
            Encoding::Long => self.suffix("_e64", 8),
        };
        self.sources(instruction, bytes);
        let is_bare =
            instruction.modifiers == Modifiers::default() && !matches!(instruction.encoding, Encoding::Sdwa(_));
        if bytes == 8 && (!is_bare || info.format == Format::Vop3p) {
            self.vector_modifiers(instruction);
        }
        bytes
    }

    /// Prints the name of an encoding, and passes its size on.
    #[inline(always)]
    fn suffix(&mut self, suffix: &str, bytes: u32) -> u32 {
        self.text.push_str(suffix);
        bytes
    }

    fn vector_modifiers(&mut self, instruction: &Instruction) {
        let (info, modifiers, text) = (instruction.info(), instruction.modifiers, &mut self.text);
        let count = info.sources().iter().filter(|slot| slot.field != Field::Old).count();
        let all = (1 << count) - 1;
        if info.format == Format::Vop3p {
            // Mixed-precision instructions read whole dwords unless told otherwise; packed ones read both halves.
            let usual_high = if is_packed(instruction) { all } else { 0 };
            print_list(" op_sel:[", modifiers.select_high & all, 0, count, text);
            print_list(" op_sel_hi:[", !modifiers.select_low & all, usual_high, count, text);
            if is_packed(instruction) {
                print_list(" neg_lo:[", modifiers.negate, 0, count, text);
                print_list(" neg_hi:[", modifiers.negate_high, 0, count, text);
            }
        } else {
            print_list(
                " op_sel:[",
                modifiers.select_high & all | modifiers.select_high >> 3 << count,
                0,
                count + 1,
                text,
            );
        }
        put!(text, if modifiers.clamp { " clamp" } else { "" });
        put!(text, ["", " mul:2", " mul:4", " div:2"][usize::from(modifiers.output % 4)]);
        if let Encoding::Sdwa(sdwa) = instruction.encoding {
            print_selectors(sdwa, info.format, text);
        }
    }

    fn dpp(&mut self, instruction: &Instruction) -> u32 {
        self.sources(instruction, 8);
        let mask = |name| Hex(instruction.immediate(name) as u64 % 16);
        put!(&mut self.text, ' ', DppControl(instruction.immediate(Field::DppControl)));
        put!(&mut self.text, " row_mask:", mask(Field::RowMask), " bank_mask:", mask(Field::BankMask));
        self.flag(instruction, Field::BoundControl, " bound_ctrl:1");
        8
    }

    fn interpolation(&mut self, instruction: &Instruction) -> u32 {
        self.text.push_str(if self.target.has(Feature::Gfx8Plus) { "_e32" } else { "" });
        self.sources(instruction, 4);
        if instruction.opcode == Opcode::V_INTERP_MOV_F32 {
            let parameter = instruction.immediate(Field::Value);
            put!(&mut self.text, [", p10", ", p20", ", p0"][parameter as usize % 3]);
        }
        let channel = ['x', 'y', 'z', 'w'][instruction.immediate(Field::Channel) as usize % 4];
        put!(&mut self.text, ", attr", instruction.immediate(Field::Attribute), '.', channel);
        4
    }

    fn scalar_memory(&mut self, instruction: &Instruction) -> u32 {
        self.fields(instruction, &[Field::Dst, Field::Base, Field::Descriptor, Field::ScalarOffset]);
        let addressing = instruction.info().memory.map(|memory| memory.addressing);
        if let Some(Addressing::Immediate | Addressing::Literal | Addressing::SgprImmediate) = addressing {
            let mut offset = i64::from(instruction.immediate(Field::Offset));
            if addressing == Some(Addressing::Literal) {
                offset &= i64::from(u32::MAX);
                self.has_literal = offset > 255;
            }
            put!(&mut self.text, if addressing == Some(Addressing::SgprImmediate) { " offset:" } else { ", " });
            put!(&mut self.text, if offset < 0 { "-" } else { "" }, Hex(offset.unsigned_abs()));
        }
        self.policy(instruction);
        if self.target.has(Feature::Gfx8Plus) { 8 } else { 4 }
    }

    fn lds(&mut self, instruction: &Instruction) -> u32 {
        self.fields(instruction, &[Field::Dst, Field::Address, Field::Data, Field::Data1]);
        let is_pair = instruction.get(Field::Offset1).is_some();
        self.named(instruction, Field::Offset, if is_pair { " offset0:" } else { " offset:" });
        self.named(instruction, Field::Offset1, " offset1:");
        self.flag(instruction, Field::Gds, " gds");
        8
    }

    fn buffer(&mut self, instruction: &Instruction) -> u32 {
        let Some(memory) = instruction.info().memory else { return 8 };
        self.fields(instruction, &[if instruction.results > 0 { Field::Dst } else { Field::Data }]);
        self.text.push_str(if memory.addressing == Addressing::Offset { ", off," } else { "," });
        self.fields(instruction, &[Field::Address, Field::Descriptor, Field::ScalarOffset]);
        if let Some(Operand::Immediate(format)) = instruction.get(Field::Format) {
            immediates::print_format(format as u32, self.target, &mut self.text);
        }
        self.text.push_str(match memory.addressing {
            Addressing::Offen => " offen",
            Addressing::Idxen => " idxen",
            Addressing::Bothen => " idxen offen",
            Addressing::Addr64 => " addr64",
            _ => "",
        });
        self.named(instruction, Field::Offset, " offset:");
        self.policy(instruction);
        8
    }

    fn flat(&mut self, instruction: &Instruction) -> u32 {
        self.fields(instruction, &[Field::Dst, Field::Address, Field::Data, Field::Base]);
        if instruction.info().format == Format::Global && instruction.get(Field::Base).is_none() {
            self.text.push_str(", off");
        }
        self.named(instruction, Field::Offset, " offset:");
        self.policy(instruction);
        8
    }

    fn export(&mut self, instruction: &Instruction) -> u32 {
        put!(&mut self.text, ' ', ExportTarget(instruction.immediate(Field::ExportTarget)));
        let is_compressed = instruction.immediate(Field::Compressed) != 0;
        for channel in 0..4 {
            self.text.push_str(if channel == 0 { " " } else { ", " });
            let source = [Field::Src0, Field::Src1, Field::Src2, Field::Src3][channel >> u8::from(is_compressed)];
            match instruction.get(source).filter(|_| instruction.immediate(Field::Enable) >> channel & 1 != 0) {
                Some(operand) => self.operand(operand, Type::I32),
                None => self.text.push_str("off"),
            }
        }
        self.text.push_str(if instruction.opcode == Opcode::EXP_DONE { " done" } else { "" });
        self.flag(instruction, Field::Compressed, " compr");
        self.flag(instruction, Field::ValidMask, " vm");
        8
    }

    #[inline]
    fn named(&mut self, instruction: &Instruction, name: Field, prefix: &str) {
        let value = instruction.immediate(name);
        if value != 0 {
            put!(&mut self.text, prefix, value);
        }
    }

    fn flag(&mut self, instruction: &Instruction, name: Field, word: &str) {
        if instruction.immediate(name) != 0 {
            self.text.push_str(word);
        }
    }

    fn policy(&mut self, instruction: &Instruction) {
        let policy = CachePolicy::from_bits_truncate(instruction.immediate(Field::Policy));
        for (bit, word) in [(CachePolicy::GLC, " glc"), (CachePolicy::SLC, " slc"), (CachePolicy::DLC, " dlc")] {
            if policy.contains(bit) {
                self.text.push_str(word);
            }
        }
    }
}

/// Whether the instruction works on both halves of its sources.
fn is_packed(instruction: &Instruction) -> bool {
    let info = instruction.info();
    info.format == Format::Vop3p && !info.requires.contains(Feature::MadMix) && !info.requires.contains(Feature::FmaMix)
}

/// Prints a list of `count` bits unless it is the usual one.
fn print_list(prefix: &str, bits: u8, usual: u8, count: usize, text: &mut String) {
    if bits != usual {
        for index in 0..count {
            put!(text, if index == 0 { prefix } else { "," }, bits >> index & 1 != 0);
        }
        put!(text, ']');
    }
}

fn print_selectors(sdwa: Sdwa, format: Format, text: &mut String) {
    let name =
        |selector: Selector| ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"][selector as usize];
    if format != Format::Vopc {
        put!(text, " dst_sel:", name(sdwa.result), " dst_unused:UNUSED_PAD");
    }
    put!(text, " src0_sel:", name(sdwa.sources[0]));
    if format != Format::Vop1 {
        put!(text, " src1_sel:", name(sdwa.sources[1]));
    }
}
