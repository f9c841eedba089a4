//! Calls, and the stack pointer.

use super::emit::Emitter;
use super::operands::NodeValue;
use crate::forms::dag::NodeId;
use crate::forms::mir::shapes::Binary;
use crate::forms::mir::{Operand, Operands};
use crate::target::{Bank, CallSite, Feature, Opcode, Physical};

fn registers(first: Physical, dwords: u8) -> Operand {
    Operand::Physical { first, dwords }
}

impl Emitter<'_> {
    /// Copies the dwords into the registers of the call, and its results out of theirs.
    pub fn call(&mut self, index: usize, words: &[NodeId]) -> NodeValue {
        let CallSite { is_tail, ref mut arguments, ref mut results, .. } = self.function.interface.calls[index];
        let (arguments, results) = (std::mem::take(arguments), std::mem::take(results));
        let mut operands: Operands = (!is_tail).then(|| registers(Physical::RETURN_ADDRESS, 2)).into_iter().collect();
        operands.extend(results.iter().map(|&result| registers(result, 1)));
        let defined = operands.len() as u8;
        operands.push(registers(arguments[0], 2));
        for (position, (&word, &register)) in words.iter().zip(&arguments).enumerate() {
            let is_address = position < 2;
            if is_address || self.values[word] != NodeValue::Undefined {
                let value = self.operand(self.values[word], register.bank(), 1);
                self.copy_to(register, value, 1);
                operands.extend((!is_address).then(|| registers(register, 1)));
            }
        }
        if !self.target.has(Feature::ArchitectedScratch) {
            if self.function.interface.convention.is_entry() {
                self.copy_to(Physical::sgpr(0), registers(Physical::SCRATCH_DESCRIPTOR, 4), 4);
            }
            operands.push(registers(Physical::sgpr(0), 4));
        }
        operands.push(Operand::Immediate(index as i32));
        self.push(if is_tail { Opcode::SI_TCRETURN } else { Opcode::SI_CALL }, &operands).results = defined;
        (self.m0, self.scc_writer) = (None, None);
        self.call_results.clear();
        for result in results {
            let value = self.copy_from(result, 1);
            self.call_results.push(value);
        }
        NodeValue::Undefined
    }

    /// How far a private address is shifted in the registers that describe the stack.
    fn stack_shift(&self) -> Option<Operand> {
        Some(self.target.stack_scale().ilog2() as i32).filter(|&shift| shift > 0).map(Operand::Immediate)
    }

    /// The private address that one of those registers stands for.
    pub fn stack_address(&mut self, register: Physical) -> NodeValue {
        let Some(src1) = self.stack_shift() else { return self.copy_from(register, 1) };
        self.define(Opcode::S_LSHR_B32, Bank::Scalar, 1, |dst| Binary { dst, src0: registers(register, 1), src1 })
    }

    pub fn set_stack_top(&mut self, top: NodeId) -> NodeValue {
        let mut top = self.operand(self.values[top], Bank::Scalar, 1);
        if let Some(src1) = self.stack_shift() {
            let shifted = self.define(Opcode::S_LSHL_B32, Bank::Scalar, 1, |dst| Binary { dst, src0: top, src1 });
            top = self.operand(shifted, Bank::Scalar, 1);
        }
        self.copy_to(Physical::STACK_POINTER, top, 1);
        NodeValue::Undefined
    }
}
