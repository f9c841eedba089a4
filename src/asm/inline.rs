//! Inline assembly: operands are put into the text, and its size is found from the instructions' records.

use super::code::{Printer, unprintable};
use super::text::{Hex, Registers, put};
use crate::diagnostic::{Error, Result};
use crate::mir::{Instruction, Operand};
use crate::ops::Type;
use crate::target::{Accepts, Feature, Field, Format, Opcode, OperandInfo, Properties, Target, is_inline_constant};

/// The longest instruction: an image access with scattered addresses.
const LONGEST_BYTES: u32 = 20;

impl Printer<'_> {
    pub fn inline_assembly(&mut self, instruction: &Instruction) -> Result<()> {
        let (statement, operands) =
            self.function.inline_assembly(instruction).ok_or_else(|| unprintable(instruction))?;
        statement.clobbers.iter().for_each(|&register| self.usage.add(register, 1));
        put!(&mut self.text, "\t;;#ASMSTART\n\t");
        let start = self.text.len();
        let unique = (self.index, self.usage.instructions as usize + start);
        substitute(&statement.text, operands, unique, &mut self.text).map_err(|reference| {
            Error::new(instruction.location, format!("the inline assembly has no operand `${reference}`"))
        })?;
        let sizes: Vec<_> = self.text[start..].lines().filter_map(|line| estimate(line, self.target)).collect();
        for bytes in sizes {
            self.count(1, bytes);
            self.doubt += u64::from(LONGEST_BYTES.saturating_sub(bytes));
        }
        put!(&mut self.text, "\n\t;;#ASMEND\n");
        Ok(())
    }
}

/// Replaces `$$`, `$n`, `${n}`, `${n:modifier}` and `${:uid}`. The error is the reference that means nothing.
fn substitute<'a>(
    mut rest: &'a str,
    operands: &[Operand],
    unique: (usize, usize),
    text: &mut String,
) -> Result<(), &'a str> {
    while let Some((before, after)) = rest.split_once('$') {
        text.push_str(before);
        let length = match after.bytes().next() {
            Some(b'$') => 1,
            Some(b'{') => after.find('}').ok_or(after)? + 1,
            _ => after.bytes().take_while(u8::is_ascii_digit).count(),
        };
        let (reference, inner) = (&after[..length], after[..length].trim_matches(['{', '}']));
        rest = &after[length..];
        let (number, modifier) = inner.split_once(':').unwrap_or((inner, ""));
        match (number.parse().ok().and_then(|number: usize| operands.get(number)), modifier) {
            (None, "") if reference == "$" => put!(text, '$'),
            (None, "uid") => put!(text, unique.0, '_', unique.1),
            (None, "comment") => put!(text, ';'),
            (None, "private") => put!(text, ".L"),
            (Some(&Operand::Physical { first, dwords }), "" | "r") => put!(text, Registers(first, dwords)),
            (Some(&Operand::Immediate(value)), "n") => put!(text, -i64::from(value)),
            (Some(&Operand::Immediate(value @ 65..)), "" | "r") => put!(text, Hex(value as u64)),
            (Some(&Operand::Immediate(value)), "" | "r" | "c") => put!(text, value),
            (Some(&Operand::HighImmediate(high)), "" | "r") => put!(text, Hex(u64::from(high) << 32)),
            _ => return Err(reference),
        }
    }
    text.push_str(rest);
    Ok(())
}

/// The size of a line, or `None` if it holds no code. Macros, expressions and unknown mnemonics make it a guess.
fn estimate(line: &str, target: Target) -> Option<u32> {
    let code = line.split(';').next()?.split("//").next()?;
    let mut words = code.split([' ', '\t', ',']).filter(|word| !word.is_empty()).skip_while(|word| word.ends_with(':'));
    let spelled = words.next()?;
    let operands: Vec<_> = words.collect();
    match spelled {
        ".space" | ".zero" | ".skip" => return operands.first()?.parse().ok(),
        ".long" => return Some(4 * operands.len() as u32),
        _ => {}
    }
    let long = ["_e64", "_sdwa", "_dpp"].iter().find_map(|suffix| spelled.strip_suffix(suffix));
    let mnemonic = long.or(spelled.strip_suffix("_e32")).unwrap_or(spelled);
    let mut records = Opcode::ALL.iter().map(|opcode| opcode.info());
    let Some(info) = records.find(|info| info.mnemonic(target) == mnemonic && info.exists_on(target)) else {
        return Some(if spelled.starts_with("image_") { 8 } else { 4 });
    };
    let slots = || info.operands().iter().filter(|slot| !slot.tied).zip(&operands);
    let is_long = match info.format {
        Format::Smem => target.has(Feature::Gfx8Plus),
        Format::Vop1 | Format::Vop2 | Format::Vopc => {
            let has_modifier = operands.len() > slots().count() || slots().any(|(slot, word)| needs_long(slot, word));
            long.is_some() || info.is(Properties::LONG) && !info.has_short(target) || has_modifier
        }
        format => !format.is_scalar_alu() && format != Format::Interp,
    };
    let has_literal = (info.format.is_scalar_alu() || info.format.is_vector_alu())
        && slots().any(|(slot, word)| is_literal(slot, word, target));
    Some(4 + 4 * u32::from(is_long) + 4 * u32::from(has_literal))
}

/// The short encoding has no source modifiers, and after its first source only VGPRs and vcc. Both begin with `v`.
fn needs_long(slot: &OperandInfo, word: &str) -> bool {
    let is_modified = word.contains(['|', '(']) || word.starts_with("-v") || word.starts_with("-s");
    let is_free = slot.field == Field::Src0
        || slot.accepts == Accepts::LiteralField
        || slot.field == Field::Dst && slot.ty != Type::I1;
    is_modified || !is_free && !word.starts_with('v')
}

fn is_literal(slot: &OperandInfo, word: &str, target: Target) -> bool {
    let integer = word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i64::from_str_radix(digits, 16));
    match (slot.accepts, integer, word.parse::<f64>()) {
        (Accepts::ImmediateField, ..) => false,
        (Accepts::LiteralField, ..) => true,
        (_, Ok(integer), _) => !is_inline_constant(integer as u64, slot.ty, target),
        (_, _, Ok(float)) => !is_inline_constant(float.to_bits(), Type::F64, target),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes are those that llvm-mc encodes.
    #[test]
    fn lines_are_sized_by_their_records() {
        let target = Target::from_names("gfx900", "amdgcn--").unwrap();
        for (line, bytes) in [
            ("s_mov_b32 s0, 64", 4),
            ("s_mov_b32 s0, 65", 8),
            ("s_movk_i32 s0, 0x1234", 4),
            ("s_waitcnt vmcnt(0) lgkmcnt(0)", 4),
            ("s_load_dword s0, s[0:1], 0x100", 8),
            ("again: v_add_f32 v0, 0.5, v1 ; a comment", 4),
            ("v_add_f32 v0, 0x3f800000, v1", 4),
            ("v_add_f32 v0, 1.5, v1", 8),
            ("v_add_f32 v0, v1, s0", 8),
            ("v_add_f32 v0, -v1, v2", 8),
            ("v_add_f32 v0, v1, v2 clamp", 8),
            ("v_addc_co_u32 v0, vcc, v1, v2, vcc", 4),
            ("v_cmp_eq_u32 s[0:1], v0, v1", 8),
            ("v_readfirstlane_b32 s0, v0", 4),
            ("v_pk_add_u16 v0, v1, v2", 8),
            ("ds_read_b32 v0, v1 offset:256", 8),
            (".long 1, 2, 3", 12),
        ] {
            assert_eq!(estimate(line, target), Some(bytes), "{line}");
        }
    }
}
