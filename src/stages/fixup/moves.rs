//! Gives copies, tuples, phis and inline assembly inputs in the bank of their result.

use smallvec::SmallVec;

use super::values::Values;
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::mir::{Encoding, Instruction, Operand, Source};
use crate::ops::Type;
use crate::target::{Bank, Constraint, Opcode, Physical, RegisterClass};

fn class_of(values: &Values, register: Operand) -> RegisterClass {
    RegisterClass::new(values.function.bank_of(register).unwrap_or(Bank::Scalar), register.dwords())
}

pub fn copy(values: &mut Values, copy: &mut Instruction) -> Result<()> {
    let (result, source) = (copy.dst(), copy.src0());
    let class = class_of(values, result);
    let is_direct =
        |bank: Bank| if bank.is_per_lane() { class.bank.is_per_lane() } else { class.bank != Bank::Accumulator };
    if values.function.bank_of(source).is_some_and(is_direct) {
        return Ok(());
    }
    match result {
        Operand::Physical { first: Physical::M0, .. } if !source.is_register() => copy.opcode = Opcode::S_MOV_B32,
        // A convention or an intrinsic asks for the first lane's value here.
        Operand::Physical { .. } => *copy.src0_mut() = values.fresh(source, class),
        _ => {
            values.read_from_one_lane(source, copy.opcode)?;
            (copy.opcode, copy.operands) = values.definition(result, source);
            copy.results = 1;
            copy.encoding = if copy.opcode == Opcode::V_MOV_B32 { Encoding::Short } else { Encoding::Long };
        }
    }
    Ok(())
}

pub fn tuple(values: &mut Values, tuple: &mut Instruction) -> Result<()> {
    let bank = class_of(values, tuple.dst()).bank;
    let is_ready = |&part: &Operand| {
        part.virtual_register().is_some()
            && values.function.bank_of(part) == Some(bank)
            && values.function.target.alignment(RegisterClass::new(bank, part.dwords())) == 1
    };
    if tuple.uses().iter().all(is_ready) {
        return Ok(());
    }
    let mut parts = SmallVec::from_slice(tuple.definitions());
    let mut filled = 0;
    for &part in tuple.uses() {
        let class = RegisterClass::new(bank, part.dwords().max(1));
        let part = input(values, part, class, Opcode::REG_SEQUENCE)?;
        if filled % values.function.target.alignment(class) == 0 {
            parts.push(part);
        } else {
            parts.extend((0..class.dwords).map(|index| part.part(index, 1)));
        }
        filled += u16::from(class.dwords);
    }
    tuple.operands = parts;
    Ok(())
}

/// Prepares what the phis of the block's successors take from it. `end` is the position of its first terminator.
pub fn phi_inputs(values: &mut Values, block: BlockId, end: usize) -> Result<()> {
    for edge in 0..values.function.blocks[block.index()].successors.len() {
        let successor = values.function.blocks[block.index()].successors[edge];
        for index in 0..values.function.blocks[successor.index()].phis().len() {
            let phi = &values.function.blocks[successor.index()].instructions[index];
            let Some(place) = input_from(phi, block) else { continue };
            let (class, value) = (class_of(values, phi.dst()), phi.uses()[place]);
            values.begin_instruction(end, phi.location);
            let value = input(values, value, class, Opcode::PHI)?;
            values.function.blocks[successor.index()].instructions[index].uses_mut()[place] = value;
        }
    }
    Ok(())
}

/// The place among a phi's sources of what it takes from a block. The blocks are mostly in order, and may be many.
fn input_from(phi: &Instruction, block: BlockId) -> Option<usize> {
    let (pairs, _) = phi.uses().as_chunks::<2>();
    let is_it = |pair: &[Operand; 2]| matches!(pair[1], Operand::Block(from) if from == block);
    let sorted = pairs.partition_point(|pair| matches!(pair[1], Operand::Block(from) if from < block));
    let index = if pairs.get(sorted).is_some_and(is_it) { sorted } else { pairs.iter().position(is_it)? };
    Some(2 * index)
}

/// The allocator can write an input of its own straight into the result's registers, so only literals are shared.
#[inline]
fn input(values: &mut Values, value: Operand, class: RegisterClass, reader: Opcode) -> Result<Operand> {
    if value.virtual_register().is_some() && values.function.bank_of(value) == Some(class.bank) {
        return Ok(value);
    }
    if !class.bank.is_per_lane() {
        values.read_from_one_lane(value, reader)?;
    }
    let is_literal = matches!(Source::of(values.function, value, Type::I32), Source::Literal(_));
    Ok(if is_literal && reader != Opcode::PHI { values.shared(value, class) } else { values.fresh(value, class) })
}

pub fn inline_asm(values: &mut Values, statement: &mut Instruction) -> Result<()> {
    let Some((described, _)) = values.function.inline_assembly(statement) else { return Ok(()) };
    for (index, constraint) in described.inputs.clone().into_iter().enumerate() {
        let value = statement.uses()[index];
        let dwords = value.dwords().max(1);
        let class = match constraint {
            Constraint::Immediate => continue,
            Constraint::Tied(output) => {
                statement.definitions().get(usize::from(output)).map_or(RegisterClass::VGPR, |&it| class_of(values, it))
            }
            _ => RegisterClass::new(constraint.bank(), dwords),
        };
        if values.function.bank_of(value) != Some(class.bank) {
            statement.uses_mut()[index] = input(values, value, class, Opcode::INLINEASM)?;
        }
    }
    Ok(())
}
