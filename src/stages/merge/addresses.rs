//! Sees through the moves and 64-bit additions that compute addresses, and the shifts that take data apart.
//!
//! Where an instruction has no immediate offset, as flat ones before gfx9, each access adds its own constant to the
//! base. And one constant or uniform address may have been moved into several VGPRs.

use crate::forms::mir::alias::ByteRange;
use crate::forms::mir::{Encoding, Function, Instruction, Modifiers, Operand};
use crate::target::{Addressing, Implicit, Opcode};

/// The most moves that are followed.
const DEPTH: usize = 8;

#[derive(Clone, Copy)]
enum Definition {
    Other,
    Copy(Operand),
    Pair(Operand, Operand),
    /// The halves of a 64-bit addition. The high one names the low one's result.
    LowSum([Operand; 2]),
    HighSum([Operand; 2], Operand),
    CarryOf(Operand),
    /// Its low bytes are these of another dword.
    Bytes {
        dword: Operand,
        first: u8,
        count: u8,
    },
}

/// How each virtual register is defined.
pub struct Addresses(Vec<Definition>);

impl Addresses {
    pub fn new(function: &Function) -> Self {
        let mut addresses = Self(vec![Definition::Other; function.registers.len()]);
        let mut carry_in_scc = None;
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            addresses.note(instruction, carry_in_scc);
            if instruction.info().writes.contains(Implicit::SCC) {
                carry_in_scc = (instruction.opcode == Opcode::S_ADD_U32).then(|| instruction.dst());
            }
        }
        addresses
    }

    #[inline]
    pub fn note(&mut self, instruction: &Instruction, carry_in_scc: Option<Operand>) {
        let terms = || [instruction.src0(), instruction.src1()];
        let definition = match instruction.opcode {
            Opcode::COPY | Opcode::S_MOV_B32 | Opcode::V_MOV_B32 => Definition::Copy(instruction.src0()),
            Opcode::REG_SEQUENCE => match *instruction.uses() {
                [low, high] if instruction.dst().dwords() == 2 => Definition::Pair(low, high),
                _ => return,
            },
            Opcode::V_LSHRREV_B32 | Opcode::V_ASHRREV_I32 => {
                let Operand::Immediate(shift @ (8 | 16 | 24)) = instruction.src0() else { return };
                Definition::Bytes { dword: instruction.src1(), first: shift as u8 / 8, count: 4 - shift as u8 / 8 }
            }
            Opcode::V_BFE_U32 | Opcode::V_BFE_I32 => {
                let Operand::Immediate(shift @ (0 | 8 | 16)) = instruction.src1() else { return };
                let Operand::Immediate(width @ (8 | 16)) = instruction.src2() else { return };
                Definition::Bytes { dword: instruction.src0(), first: shift as u8 / 8, count: width as u8 / 8 }
            }
            Opcode::S_ADD_U32 => Definition::LowSum(terms()),
            Opcode::S_ADDC_U32 => carry_in_scc.map_or(Definition::Other, |low| Definition::HighSum(terms(), low)),
            Opcode::V_ADD_CO_U32 => {
                self.define(instruction.dst2(), Definition::CarryOf(instruction.dst()));
                Definition::LowSum(terms())
            }
            Opcode::V_ADDC_U32 => match self.definition(instruction.src2()) {
                Definition::CarryOf(low) => Definition::HighSum(terms(), low),
                _ => return,
            },
            _ => return,
        };
        // A physical register may have changed by the time that the address is used.
        let is_physical = |source: &Operand| matches!(source, Operand::Physical { .. });
        if !instruction.uses().iter().any(is_physical)
            && instruction.modifiers == Modifiers::default()
            && !matches!(instruction.encoding, Encoding::Sdwa(_))
        {
            self.define(instruction.dst(), definition);
        }
    }

    fn define(&mut self, result: Operand, definition: Definition) {
        if let Some(slot) = result.virtual_register().and_then(|register| self.0.get_mut(register.index())) {
            *slot = definition;
        }
    }

    fn definition(&self, operand: Operand) -> Definition {
        operand
            .virtual_register()
            .and_then(|register| self.0.get(register.index()))
            .copied()
            .unwrap_or(Definition::Other)
    }

    /// The constant, or the register that first held one dword's value.
    fn source(&self, mut dword: Operand) -> Operand {
        for _ in 0..DEPTH {
            let Operand::Virtual { first, .. } = dword else { break };
            dword = match self.definition(dword) {
                Definition::Copy(source) => source.part(first, 1),
                Definition::Pair(low, high) => {
                    if first == 0 {
                        low
                    } else {
                        high
                    }
                }
                _ => break,
            };
        }
        dword
    }

    /// The constant or register that some bytes of a dword come from, and the byte of it at which they begin.
    pub fn bytes(&self, value: Operand, skipped: u8, wanted: u8) -> (Operand, u8) {
        match (self.source(value), self.definition(value)) {
            (constant @ Operand::Immediate(_), _) => (constant, skipped),
            (_, Definition::Bytes { dword, first, count }) if skipped + wanted <= count => (dword, first + skipped),
            _ => (value, skipped),
        }
    }

    /// The other term of a sum with a constant, and the constant.
    fn split(&self, terms: [Operand; 2]) -> Option<(Operand, i32)> {
        match terms.map(|term| self.source(term)) {
            [other, Operand::Immediate(constant)] | [Operand::Immediate(constant), other] => Some((other, constant)),
            _ => None,
        }
    }

    /// The two dwords of a base, and the constant that a 64-bit address adds to it.
    fn sum(&self, address: Operand) -> ([Operand; 2], i64) {
        let halves = [0, 1].map(|half| self.source(address.part(half, 1)));
        if let [Definition::LowSum(low), Definition::HighSum(high, carrier)] = halves.map(|half| self.definition(half))
            && carrier == halves[0]
            && let Some(((low, constant), (high, extension))) = self.split(low).zip(self.split(high))
            && extension == constant >> 31
        {
            return ([low, high], constant.into());
        }
        (halves, 0)
    }

    /// Puts the place in terms of the registers that its address derives from. Returns the constant that the address
    /// registers add to those, which is now part of the offset.
    pub fn simplify(&self, place: &mut ByteRange) -> i64 {
        if place.base.addressing == Addressing::Immediate {
            return 0;
        }
        let registers = &mut place.base.registers;
        if place.base.addressing == Addressing::Vector && registers[1].dwords() == 2 {
            let ([low, high], constant) = self.sum(registers[1]);
            (registers[1], registers[2]) = (low, high);
            place.offset += constant;
            return constant;
        }
        for register in &mut registers[1..] {
            *register = if register.dwords() == 1 { self.source(*register) } else { *register };
        }
        0
    }
}
