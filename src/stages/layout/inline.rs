//! Puts the operands of inline assembly into its text.

use crate::forms::machine_code::Registers;
use crate::forms::machine_code::print::text::{Hex, put};
use crate::forms::mir::Operand;

/// Replaces `$$`, `$n`, `${n}`, `${n:modifier}` and `${:uid}`. The error is the reference that means nothing.
pub fn substitute<'a>(mut rest: &'a str, operands: &[Operand], unique: (usize, u32)) -> Result<String, &'a str> {
    let mut substituted = String::with_capacity(rest.len());
    let text = &mut substituted;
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
            (Some(&Operand::Physical { first, dwords }), "" | "r") => put!(text, Registers::new(first, dwords)),
            (Some(&Operand::Immediate(value)), "n") => put!(text, -i64::from(value)),
            (Some(&Operand::Immediate(value @ 65..)), "" | "r") => put!(text, Hex(value as u64)),
            (Some(&Operand::Immediate(value)), "" | "r" | "c") => put!(text, value),
            (Some(&Operand::HighImmediate(high)), "" | "r") => put!(text, Hex(u64::from(high) << 32)),
            _ => return Err(reference),
        }
    }
    text.push_str(rest);
    Ok(substituted)
}
