//! Prints calls and inline assembly, whose operands no record describes.

use super::{NEXT_INSTRUCTION, Printer};
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::text::names::{self, asm_flag, push_number};
use crate::forms::mir::{Instruction, Operand};
use crate::target::{CallSite, Callee, Constraint, Convention, Opcode};

impl Printer<'_> {
    pub(super) fn call_notes(&mut self, site: &CallSite) {
        self.opening = Some(" ; ");
        if matches!(site.callee, Callee::Defined(_)) {
            self.begin("defined");
        }
        if site.stack_bytes > 0 {
            self.begin("stack ");
            push_number(self.out, site.stack_bytes);
        }
    }

    pub(super) fn call(&mut self, instruction: &Instruction, site: &CallSite) {
        if let Some(&return_address) = instruction.definitions().first() {
            self.operand("", return_address);
            self.out.push_str(" = ");
        }
        self.out.push_str(instruction.opcode.name());
        if site.is_tail && site.convention == Convention::GraphicsCallable {
            self.out.push_str("_GFX");
        }
        self.opening = Some(" ");
        self.operand("", instruction.callee_address());
        match site.callee.name() {
            Some(name) => {
                self.begin("@");
                self.name(name);
            }
            None => self.number(0),
        }
        if site.is_tail {
            // By how much the arguments on the stack differ from the function's own.
            self.number(0);
        }
        self.begin("");
        self.out.extend(names::preserved_set(site.convention, self.function.target));
        for &argument in instruction.uses()[1..].iter().filter(|it| it.is_register()) {
            self.operand("implicit ", argument);
        }
        instruction.definitions().iter().skip(1).for_each(|&result| self.operand("implicit-def ", result));
    }

    pub(super) fn asm_text(&mut self, text: &str) {
        self.begin("INLINEASM &");
        names::push_quoted(self.out, text);
        self.number(asm_flag::STATEMENT);
    }

    /// LLVM has no constraints on virtual registers, so those with a fixed place are copied to it and from it.
    pub(super) fn placed_inline_asm(&mut self, instruction: &Instruction) {
        let Some((statement, _)) = self.function.inline_assembly(instruction) else { return };
        let output = |index: u8| statement.outputs.get(usize::from(index)).map(|output| output.constraint);
        let inputs =
            statement.inputs.iter().map(|&it| if let Constraint::Tied(index) = it { output(index) } else { Some(it) });
        let constraints = (0..instruction.results).map(output).chain(inputs);
        let (mut placed, mut after) = (instruction.clone(), Vec::new());
        for (position, (operand, constraint)) in placed.operands.iter_mut().zip(constraints).enumerate() {
            let (Operand::Virtual { dwords, .. }, Some(Constraint::Fixed(first))) = (*operand, constraint) else {
                continue;
            };
            let value = std::mem::replace(operand, Operand::Physical { first, dwords });
            if position < instruction.results.into() {
                after.push(Instruction::new(Opcode::COPY, Unary { dst: value, src0: *operand }, instruction.location));
            } else {
                self.instruction(&Instruction::new(
                    Opcode::COPY,
                    Unary { dst: *operand, src0: value },
                    instruction.location,
                ));
                self.out.push_str(NEXT_INSTRUCTION);
            }
        }
        self.opening = Some("");
        self.inline_asm(&placed);
        for copy in &after {
            self.out.push_str(NEXT_INSTRUCTION);
            self.instruction(copy);
        }
    }

    pub(super) fn inline_asm(&mut self, instruction: &Instruction) {
        let Some((&Operand::Immediate(index), inputs)) = instruction.uses().split_last() else { return };
        let statement = &self.function.interface.inline_asm[index as usize];
        self.asm_text(&statement.text);
        for (&operand, output) in instruction.definitions().iter().zip(&statement.outputs) {
            let kind = if output.early_clobber { asm_flag::EARLY_DEFINITION } else { asm_flag::DEFINITION };
            self.number(kind | names::asm_class(self.function, operand));
            self.definition(if output.early_clobber { "def early-clobber " } else { "def " }, operand);
        }
        for (&operand, &constraint) in inputs.iter().zip(&statement.inputs) {
            self.number(match constraint {
                Constraint::Tied(output) => asm_flag::USE | asm_flag::TIED | i64::from(output) << asm_flag::TIED_SHIFT,
                _ if operand.is_register() => asm_flag::USE | names::asm_class(self.function, operand),
                _ => asm_flag::IMMEDIATE,
            });
            self.operand("", operand);
            if let Constraint::Tied(output) = constraint {
                // The text and the statement's word come first, and each operand has a word before it.
                self.out.push_str("(tied-def ");
                push_number(self.out, 3 + 2 * u32::from(output));
                self.out.push(')');
            }
        }
        for &first in &statement.clobbers {
            self.number(asm_flag::CLOBBER);
            self.operand("implicit-def early-clobber ", Operand::Physical { first, dwords: 1 });
        }
    }
}
