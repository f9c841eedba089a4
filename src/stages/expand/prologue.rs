//! Sets up an entry point's scratch: the buffer descriptor, and the base of flat accesses.
//!
//! Both point at the scratch of the whole dispatch until the wave's offset is added. A callable function gets them
//! ready made. The stack pointer is the allocator's to set, which knows the size of the frame.

use crate::diagnostic::Location;
use crate::forms::mir::shapes::{Binary, IntoOperands, ResultOnly, ScalarLoad, SourceAndValue, Unary, UnaryUpdate};
use crate::forms::mir::{Function, Instruction, Operand};
use crate::ops::{AddressSpace, MemoryAccess};
use crate::target::{
    CachePolicy, Convention, Feature, FlatScratch, Input, Opcode, Os, Physical, Relocation, ShaderStage, Symbol, pal,
};

/// The bits of a descriptor's second word that belong to the address.
const HIGH_ADDRESS_BITS: i32 = 0xffff;

struct Prologue<'a> {
    function: &'a mut Function,
    instructions: Vec<Instruction>,
}

fn registers(first: Physical, dwords: u8) -> Operand {
    Operand::Physical { first, dwords }
}

pub fn write(function: &mut Function) {
    let interface = &function.interface;
    if !interface.convention.is_entry() || !interface.inputs.contains(Input::ScratchWaveOffset) {
        return;
    }
    let input = |input: Input| {
        interface.inputs.contains(input).then(|| registers(interface.register_of(input), input.dwords()))
    };
    let wave_offset = registers(interface.register_of(Input::ScratchWaveOffset), 1);
    let (flat, given, descriptor) =
        (input(Input::FlatScratchInit), input(Input::ScratchDescriptor), interface.scratch_descriptor);
    let (table, uses_flat) = (input(Input::DriverTable), interface.uses_flat_scratch);
    let mut prologue = Prologue { function, instructions: Vec::new() };
    if let Some(flat) = flat {
        prologue.flat_scratch(flat, wave_offset);
    }
    if let Some(descriptor) = descriptor.map(|first| registers(first, 4)) {
        prologue.descriptor(descriptor, given, table);
        prologue.add(descriptor, descriptor, wave_offset);
        if uses_flat && flat.is_none() && prologue.function.target.scratch().flat.is_address() {
            prologue.flat_scratch_of(descriptor);
        }
    }
    prologue.function.blocks[0].instructions.splice(..0, prologue.instructions);
}

impl Prologue<'_> {
    fn push(&mut self, opcode: Opcode, operands: impl IntoOperands) {
        self.instructions.push(Instruction::new(opcode, operands, Location::NONE));
    }

    /// On the first two dwords.
    fn add(&mut self, sum: Operand, address: Operand, offset: Operand) {
        self.push(Opcode::S_ADD_U32, Binary { dst: sum.part(0, 1), src0: address.part(0, 1), src1: offset });
        self.push(
            Opcode::S_ADDC_U32,
            Binary { dst: sum.part(1, 1), src0: address.part(1, 1), src1: Operand::Immediate(0) },
        );
    }

    fn flat_scratch(&mut self, given: Operand, wave_offset: Operand) {
        let base = registers(Physical::FLAT_SCRATCH, 2);
        match self.function.target.scratch().flat {
            FlatScratch::HardwareRegisters(_) => {
                self.add(given, given, wave_offset);
                self.set_flat_scratch([given.part(0, 1), given.part(1, 1)]);
            }
            FlatScratch::Address => self.add(base, given, wave_offset),
            FlatScratch::SizeAndOffset => {
                self.push(Opcode::S_MOV_B32, Unary { dst: base.part(0, 1), src0: given.part(1, 1) });
                self.push(
                    Opcode::S_ADD_I32,
                    Binary { dst: given.part(0, 1), src0: given.part(0, 1), src1: wave_offset },
                );
                self.push(
                    Opcode::S_LSHR_B32,
                    Binary { dst: base.part(1, 1), src0: given.part(0, 1), src1: Operand::Immediate(8) },
                );
            }
            FlatScratch::Absent | FlatScratch::Architected => {}
        }
    }

    /// A shader is given no base for flat accesses, and takes it from its descriptor. vcc is still free.
    fn flat_scratch_of(&mut self, descriptor: Operand) {
        let high = registers(Physical::VCC, 1);
        self.push(
            Opcode::S_AND_B32,
            Binary { dst: high, src0: descriptor.part(1, 1), src1: Operand::Immediate(HIGH_ADDRESS_BITS) },
        );
        self.set_flat_scratch([descriptor.part(0, 1), high]);
    }

    fn set_flat_scratch(&mut self, halves: [Operand; 2]) {
        let FlatScratch::HardwareRegisters(hardware) = self.function.target.scratch().flat else {
            return self.copy(registers(Physical::FLAT_SCRATCH, 2), halves);
        };
        for (half, register) in halves.into_iter().zip(hardware) {
            self.push(Opcode::S_SETREG_B32, SourceAndValue { src0: half, value: (register as i16).into() });
        }
    }

    /// Fills in the descriptor of the dispatch's scratch. `table` is what Mesa gives a shader.
    fn descriptor(&mut self, descriptor: Operand, given: Option<Operand>, table: Option<Operand>) {
        let target = self.function.target;
        match (given, table) {
            (Some(given), _) if given == descriptor => return,
            (Some(given), _) => return self.copy(descriptor, [0, 1, 2, 3].map(|dword| given.part(dword, 1))),
            _ if target.os == Os::Pal => return self.load_from_pal_table(descriptor),
            (_, Some(base)) if self.is_compute_shader() => {
                self.push(Opcode::S_MOV_B64, Unary { dst: descriptor.part(0, 2), src0: base })
            }
            (_, Some(table)) => self.load(Opcode::S_LOAD_DWORDX2_IMM, descriptor.part(0, 2), table, 0),
            (None, None) => {
                let base = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"].map(|name| {
                    let symbols = &mut self.function.interface.symbols;
                    symbols.push(Symbol { name: name.into(), relocation: Relocation::Value });
                    Operand::Symbol(symbols.len() as u32 - 1)
                });
                self.copy(descriptor, base);
            }
        }
        let (records, format) = (-1, target.scratch_descriptor_word() as i32);
        self.copy(descriptor.part(2, 2), [records, format].map(Operand::Immediate));
    }

    /// PAL passes the low half of its table's address. The high half is that of the code, unless it is stated.
    fn load_from_pal_table(&mut self, descriptor: Operand) {
        let interface = &self.function.interface;
        let low = registers(pal::table_register(interface.is_merged), 1);
        // The descriptor may begin in the register that holds the low half.
        let address = descriptor.part(2, 2);
        match interface.table_high {
            Some(high) => self.copy(address, [low, Operand::Immediate(high as i32)]),
            None => {
                self.push(Opcode::S_GETPC_B64, ResultOnly { dst: address });
                self.copy(address, [low]);
            }
        }
        let offset = if self.is_compute_shader() { pal::COMPUTE_SCRATCH_OFFSET } else { 0 };
        self.load(Opcode::S_LOAD_DWORDX4_IMM, descriptor, address, offset);
        if self.function.target.has(Feature::Wave32) {
            let (format, bit) = (descriptor.part(3, 1), Operand::Immediate(pal::WIDE_STRIDE_BIT.into()));
            self.push(Opcode::S_BITSET0_B32, UnaryUpdate { dst: format, src0: bit, old: format });
        }
    }

    fn is_compute_shader(&self) -> bool {
        self.function.interface.convention == Convention::Shader(ShaderStage::Compute)
    }

    /// To the first dwords of `into`.
    fn copy(&mut self, into: Operand, words: impl IntoIterator<Item = Operand>) {
        for (dword, word) in (0..).zip(words) {
            self.push(Opcode::S_MOV_B32, Unary { dst: into.part(dword, 1), src0: word });
        }
    }

    fn load(&mut self, opcode: Opcode, into: Operand, address: Operand, bytes: u8) {
        let offset = bytes / self.function.target.generation().scalar_offset_unit;
        let operands = ScalarLoad { dst: into, base: address, offset: offset.into(), policy: CachePolicy::empty() };
        let memory = Some(MemoryAccess::new(AddressSpace::Constant, 4));
        self.instructions.push(Instruction { memory, ..Instruction::new(opcode, operands, Location::NONE) });
    }
}
