//! Makes one packed instruction of two neighbouring f32 operations whose operands lie in the same pairs of registers.
//!
//! ```text
//! v_mul_f32 v2, v4, v7
//! v_mul_f32 v3, v5, v7       v_pk_mul_f32 v[2:3], v[4:5], v[6:7] op_sel:[0,1]
//! ```

use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Block, Encoding, Instruction, Modifiers, Operand, Operands};
use crate::target::{Physical, Relation};

pub fn form(block: &mut Block, edits: &mut Edits) {
    let mut position = 1;
    while position < block.instructions.len() {
        if let Some(both) = packed(&block.instructions[position - 1], &block.instructions[position]) {
            block.instructions[position] = both;
            edits.remove(position - 1);
            position += 1;
        }
        position += 1;
    }
    edits.apply(block);
}

/// The aligned pair that holds a numbered register, and whether that is its second.
fn pair_of(operand: Operand) -> Option<(Operand, bool)> {
    let Operand::Physical { first, dwords: 1 } = operand else { return None };
    (!first.is_special()).then_some((Operand::Physical { first: Physical(first.0 & !1), dwords: 2 }, first.0 % 2 == 1))
}

fn packed(first: &Instruction, second: &Instruction) -> Option<Instruction> {
    let opcode = (first.opcode == second.opcode).then(|| first.opcode.relative(Relation::OnPairs))??;
    let is_plain = |it: &Instruction| {
        it.modifiers == Modifiers { negate: it.modifiers.negate, ..Modifiers::default() }
            && it.encoding == Encoding::Long
    };
    let ((result, is_high), other) = (pair_of(first.dst())?, pair_of(second.dst())?);
    let is_dependent = second.uses().iter().any(|source| source.overlaps(first.dst()));
    if other != (result, !is_high) || is_dependent || !is_plain(first) || !is_plain(second) {
        return None;
    }
    let (low, high) = if is_high { (second, first) } else { (first, second) };
    let mut modifiers =
        Modifiers { negate: low.modifiers.negate, negate_high: high.modifiers.negate, ..Modifiers::default() };
    let mut operands = Operands::from_slice(&[result]);
    for (source, (&for_low, &for_high)) in low.uses().iter().zip(high.uses()).enumerate() {
        // The long encoding has no literal here, so a constant is inline. Both halves read its first dword.
        let located = |operand: Operand| pair_of(operand).or(operand.immediate().map(|_| (operand, false)));
        let ((pair, low_reads_high), (other, high_reads_high)) = (located(for_low)?, located(for_high)?);
        (pair == other).then_some(())?;
        modifiers.select_high |= u8::from(low_reads_high) << source;
        modifiers.select_low |= u8::from(!high_reads_high) << source;
        operands.push(pair);
    }
    Some(Instruction { opcode, operands, modifiers, ..second.clone() })
}
