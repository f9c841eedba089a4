//! Finds short vector instructions that can issue as one, and makes them neighbours.
//!
//! ```text
//! v_mul_f32 v0, v4, v5
//! s_add_i32 s0, s0, 1           v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v6, v7
//! v_add_f32 v1, v6, v7          s_add_i32 s0, s0, 1
//! ```
//!
//! They stay two instructions in MIR, which mean the same one after the other. `layout` joins them.

use crate::forms::machine_code::{self, Encoder, Registers};
use crate::forms::mir::{Block, Encoding, Instruction, Modifiers, Operand};
use crate::target::{Field, Form, Format, Implicit, Physical, Properties, Relation, Target};

/// How many instructions a second half may move up. Farther, it would often wait for a load sooner.
const REACH: usize = 8;

pub fn form(block: &mut Block, target: Target) {
    let (encoder, instructions) = (Encoder::new(target), &mut block.instructions);
    let mut position = 0;
    while position + 1 < instructions.len() {
        let Some((distance, pair)) = find_partner(&instructions[position..], &encoder) else {
            position += 1;
            continue;
        };
        instructions[position + 1..=position + distance].rotate_right(1);
        [instructions[position], instructions[position + 1]] = pair;
        instructions[position].joins_next = true;
        position += 2;
    }
}

/// For the first of the instructions: how far on its partner is, and the two as they are joined.
fn find_partner(instructions: &[Instruction], encoder: &Encoder) -> Option<(usize, [Instruction; 2])> {
    let first = &instructions[0];
    let parity = result_parity(first, encoder)?;
    for (distance, later) in instructions.iter().enumerate().take(REACH + 1).skip(1) {
        if result_parity(later, encoder) == Some(!parity)
            && !reads_result(later, first)
            && instructions[1..distance].iter().all(|between| can_pass(later, between))
            && let Some(pair) = arrange(first, later, encoder)
        {
            return Some((distance, pair));
        }
        if is_boundary(later) {
            break;
        }
    }
    None
}

/// `None` if the instruction cannot be half of a pair.
#[inline]
fn result_parity(instruction: &Instruction, encoder: &Encoder) -> Option<bool> {
    instruction.opcode.relative(Relation::Dual)?;
    let is_short = instruction.encoding == Encoding::Short || !encoder.set.has(instruction.opcode, Form::Long);
    let Operand::Physical { first, .. } = instruction.dst() else { return None };
    let is_bare = instruction.operands.len() == instruction.info().operands().len();
    (is_short && is_bare && instruction.modifiers == Modifiers::default()).then_some(first.0 % 2 == 1)
}

fn is_boundary(instruction: &Instruction) -> bool {
    let info = instruction.info();
    info.format == Format::Pseudo
        || info.is_terminator()
// The partner may be waiting for an earlier load, which must not hold this one up.
|| info.is(Properties::MAY_LOAD)
        || instruction.has_side_effects()
        || instruction.writes_exec()
        || info.writes.intersects(Implicit::MODE | Implicit::VCC)
        || info.reads.contains(Implicit::M0) && info.format.is_vector_alu()
}

fn meet(some: &[Operand], others: &[Operand]) -> bool {
    some.iter().any(|one| others.iter().any(|&other| one.overlaps(other)))
}

fn reads_result(reader: &Instruction, writer: &Instruction) -> bool {
    meet(reader.uses(), writer.definitions())
}

fn can_pass(later: &Instruction, earlier: &Instruction) -> bool {
    !reads_result(later, earlier) && !meet(later.definitions(), &earlier.operands)
}

/// Tries both orders, and each half with its sources exchanged. The first half never writes what the second reads.
fn arrange(earlier: &Instruction, later: &Instruction, encoder: &Encoder) -> Option<[Instruction; 2]> {
    let orders =
        [[earlier, later], [later, earlier]].into_iter().filter(|[first, second]| !reads_result(second, first));
    let mut pairs = orders.flat_map(|[first, second]| {
        variants(first).flat_map(move |first| variants(second).map(move |second| [first.clone(), second]))
    });
    pairs.find(|[first, second]| {
        let pair = lowered(first)
            .zip(lowered(second))
            .and_then(|(one, other)| machine_code::Instruction::paired(&one, &other));
        pair.is_some_and(|pair| encoder.encode(&pair).is_ok())
    })
}

fn variants(instruction: &Instruction) -> impl Iterator<Item = Instruction> {
    let is_vgpr =
        |field| matches!(instruction.get(field), Some(Operand::Physical { first, .. }) if first >= Physical::vgpr(0));
    let commuted = instruction.info().commuted.filter(|_| is_vgpr(Field::Src0) && is_vgpr(Field::Src1));
    let exchanged = commuted.into_iter().map(|opcode| {
        let mut exchanged = Instruction { opcode, ..instruction.clone() };
        (*exchanged.src0_mut(), *exchanged.src1_mut()) = (instruction.src1(), instruction.src0());
        exchanged
    });
    std::iter::once(instruction.clone()).chain(exchanged)
}

fn lowered(half: &Instruction) -> Option<machine_code::Instruction> {
    let mut lowered = machine_code::Instruction::blank(half.opcode);
    for (slot, &operand) in lowered.operands.iter_mut().zip(&half.operands) {
        *slot = match operand {
            Operand::Physical { first, dwords } => machine_code::Operand::Registers(Registers::new(first, dwords)),
            _ => machine_code::Operand::Constant(operand.constant()?),
        };
    }
    Some(lowered)
}
