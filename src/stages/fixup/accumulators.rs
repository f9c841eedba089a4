//! Chooses the bank for the sums of a function's products in blocks.
//!
//! A sum in VGPRs needs no moves, so it is there if the GPU allows that, unless the sums are large and the function can
//! have AGPRs beyond all its VGPRs, or its inline assembly has operands in AGPRs.
//! In AGPRs, the phis and tuples between one product and the next are in AGPRs too, so
//! a loop accumulates in place.

use crate::diagnostic::Remarks;
use crate::forms::mir::{Function, Instruction, Operand, RegisterInfo};
use crate::target::{Bank, Feature, Field, Format, Opcode, Relation};

/// Sums of so many dwords leave too few VGPRs for the rest.
const MANY_DWORDS: u32 = 128;

pub fn run(function: &mut Function, remarks: &mut Remarks) {
    let is_product =
        |it: &&Instruction| it.info().format == Format::Mfma && it.opcode.relative(Relation::InVgprs).is_some();
    let instructions = || function.blocks.iter().flat_map(|block| &block.instructions);
    let Some(location) = instructions().find(is_product).map(|product| product.location) else { return };
    let mut is_sum = vec![false; function.registers.len()];
    instructions()
        .filter(is_product)
        .filter_map(|it| it.dst().virtual_register())
        .for_each(|it| is_sum[it.index()] = true);
    // A chain of products has one sum.
    let continues = |addend: Operand| addend.virtual_register().is_some_and(|it| is_sum[it.index()]);
    let dwords_in = |instructions: &[Instruction]| -> u32 {
        let starts = instructions.iter().filter(is_product).filter(|it| !it.get(Field::Src2).is_some_and(continues));
        starts.map(|product| u32::from(product.dst().dwords())).sum()
    };
    let dwords = function.blocks.iter().map(|block| dwords_in(&block.instructions)).max().unwrap_or(0);
    let (target, interface) = (function.target, &function.interface);
    let budget = target.register_budget(interface);
    let has_room = interface.convention.is_entry() && budget[Bank::Accumulator] > 0;
    let is_large = dwords >= MANY_DWORDS || 2 * dwords > budget[Bank::Vector].into();
    let has_agprs = function.registers.iter().any(|register| register.class.bank == Bank::Accumulator);
    if target.has(Feature::UnifiedRegisters) && !(has_room && is_large || has_agprs) {
        remarks.taken("accumulators", location, || {
            "the sums of matrix products are in VGPRs, where they need no moves".into()
        });
        for instruction in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            instruction.opcode = instruction.opcode.relative(Relation::InVgprs).unwrap_or(instruction.opcode);
        }
        return;
    }
    remarks.taken("accumulators", location, || match target.has(Feature::UnifiedRegisters) {
        true if has_agprs => "the sums of matrix products are in AGPRs, which inline assembly uses too".into(),
        true => format!("the sums of matrix products are in AGPRs, since they take {dwords} registers"),
        false => "the sums of matrix products are in AGPRs, as this GPU demands".into(),
    });
    let Function { blocks, registers, .. } = function;
    let instructions = || blocks.iter().flat_map(|block| &block.instructions);
    instructions().filter(is_product).for_each(|product| _ = take(registers, product.dst()));
    // Each sweep follows the sums round one more level of loops.
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for passing in instructions().filter(|it| matches!(it.opcode, Opcode::PHI | Opcode::COPY)) {
            if passing.uses().iter().any(|&source| is_taken(registers, source)) {
                is_changed |= take(registers, passing.dst());
            }
        }
    }
    let mut is_wanted = vec![false; registers.len()];
    for user in instructions() {
        let sources = match user.get(Field::Src2) {
            Some(_) if is_product(&user) => &user.uses()[2..3],
            _ if user.opcode == Opcode::PHI && is_taken(registers, user.dst()) => user.uses(),
            _ => continue,
        };
        sources.iter().filter_map(|it| it.virtual_register()).for_each(|it| is_wanted[it.index()] = true);
    }
    for tuple in instructions().filter(|it| matches!(it.opcode, Opcode::REG_SEQUENCE | Opcode::IMPLICIT_DEF)) {
        if tuple.dst().virtual_register().is_some_and(|it| is_wanted[it.index()]) {
            take(registers, tuple.dst());
        }
    }
}

fn is_taken(registers: &[RegisterInfo], operand: Operand) -> bool {
    operand.virtual_register().is_some_and(|it| registers[it.index()].class.bank == Bank::Accumulator)
}

/// Moves a VGPR to the AGPRs. Returns whether it was one.
fn take(registers: &mut [RegisterInfo], operand: Operand) -> bool {
    let bank = operand.virtual_register().map(|register| &mut registers[register.index()].class.bank);
    bank.filter(|bank| **bank == Bank::Vector).map(|bank| *bank = Bank::Accumulator).is_some()
}
