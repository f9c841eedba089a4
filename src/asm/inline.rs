//! Inline assembly: operands are put into the text, and its size is estimated without assembling it.

use super::code::{Printer, unprintable};
use super::text::{Hex, Registers, put};
use crate::diagnostic::{Error, Result};
use crate::mir::{Instruction, Operand};
use crate::target::{Feature, Target};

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

/// The likely size of a line, or `None` if it holds no code.
fn estimate(line: &str, target: Target) -> Option<u32> {
    const LONG: [&str; 8] = ["ds_", "buffer_", "tbuffer_", "flat_", "global_", "scratch_", "image_", "exp"];
    let code = line.split(';').next()?.split("//").next()?;
    let mut words = code.split([' ', '\t', ',']).filter(|word| !word.is_empty()).skip_while(|word| word.ends_with(':'));
    let mnemonic = words.next()?;
    if matches!(mnemonic, ".space" | ".zero" | ".skip") {
        return words.next()?.parse().ok();
    }
    let operands: Vec<_> = words.collect();
    let is_scalar_load = mnemonic.starts_with("s_load") || mnemonic.starts_with("s_buffer");
    let is_long = LONG.iter().any(|prefix| mnemonic.starts_with(prefix))
        || ["_e64", "_sdwa", "_dpp"].iter().any(|suffix| mnemonic.ends_with(suffix))
        || is_scalar_load && target.has(Feature::Gfx8Plus)
        || mnemonic.starts_with("v_") && operands.len() > 3 && !operands.contains(&"vcc");
    let has_literal = operands.len() > 1 && !is_scalar_load && operands.iter().any(|word| word.starts_with("0x"));
    Some(if is_long || has_literal { 8 } else { 4 })
}
