//! Sets up an entry point's scratch: the buffer descriptor, and the base of flat accesses.
//!
//! Both point at the scratch of the whole dispatch until the wave's offset is added. A callable function calls nothing,
//! so it uses the stack where its caller left it and needs no prologue.

use crate::diagnostic::Location;
use crate::mir::{Function, Instruction, Operand};
use crate::ops::{AddressSpace, MemoryAccess};
use crate::target::{Convention, Feature, Input, Opcode, Os, Physical, ShaderStage, Symbol};

/// The hardware registers FLAT_SCR_LO and FLAT_SCR_HI, all 32 bits, as `s_setreg` names them.
const FLAT_SCRATCH_REGISTERS: [i32; 2] = [31 << 11 | 20, 31 << 11 | 21];
/// Where PAL's table has the descriptor of a compute shader. That of any other is first.
const PAL_COMPUTE_OFFSET: i32 = 16;
/// The bit of the descriptor's last word that makes the index stride 64 lanes rather than 32.
const WIDE_STRIDE_BIT: i32 = 21;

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
    let mut prologue = Prologue { function, instructions: Vec::new() };
    if let Some(flat) = flat {
        prologue.flat_scratch(flat, wave_offset);
    }
    if let Some(descriptor) = descriptor.map(|first| registers(first, 4)) {
        prologue.descriptor(descriptor, given);
        prologue.add(descriptor, descriptor, wave_offset);
    }
    prologue.function.blocks[0].instructions.splice(..0, prologue.instructions);
}

impl Prologue<'_> {
    fn push(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.instructions.push(Instruction::new(opcode, operands, Location::NONE));
    }

    /// On the first two dwords.
    fn add(&mut self, sum: Operand, address: Operand, offset: Operand) {
        self.push(Opcode::S_ADD_U32, &[sum.part(0, 1), address.part(0, 1), offset]);
        self.push(Opcode::S_ADDC_U32, &[sum.part(1, 1), address.part(1, 1), Operand::Immediate(0)]);
    }

    fn flat_scratch(&mut self, given: Operand, wave_offset: Operand) {
        let (target, base) = (self.function.target, registers(Physical::FLAT_SCRATCH, 2));
        if target.has(Feature::Gfx10Plus) {
            self.add(given, given, wave_offset);
            for (dword, register) in (0..).zip(FLAT_SCRATCH_REGISTERS) {
                self.push(Opcode::S_SETREG_B32, &[given.part(dword, 1), Operand::Immediate(register)]);
            }
        } else if target.has(Feature::Gfx9Plus) {
            self.add(base, given, wave_offset);
        } else {
            // The size of a lane's scratch, and the offset in units of 256 bytes.
            self.push(Opcode::S_MOV_B32, &[base.part(0, 1), given.part(1, 1)]);
            self.push(Opcode::S_ADD_I32, &[given.part(0, 1), given.part(0, 1), wave_offset]);
            self.push(Opcode::S_LSHR_B32, &[base.part(1, 1), given.part(0, 1), Operand::Immediate(8)]);
        }
    }

    fn descriptor(&mut self, descriptor: Operand, given: Option<Operand>) {
        let target = self.function.target;
        let words = match given {
            Some(given) if given == descriptor => return,
            Some(given) => [0, 1, 2, 3].map(|dword| given.part(dword, 1)),
            None if target.os == Os::Pal => return self.load_from_table(descriptor),
            None => {
                let [low, high] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"].map(|name| {
                    let symbols = &mut self.function.interface.symbols;
                    symbols.push(Symbol { name: name.into(), through_got: false });
                    Operand::Symbol(symbols.len() as u32 - 1)
                });
                let last = target.by_wave(target.generation().scratch_descriptor_word);
                [low, high, Operand::Immediate(-1), Operand::Immediate(last as i32)]
            }
        };
        (0..).zip(words).for_each(|(dword, word)| self.push(Opcode::S_MOV_B32, &[descriptor.part(dword, 1), word]));
    }

    /// PAL passes the low half of its table's address, and the high half is that of the code.
    fn load_from_table(&mut self, descriptor: Operand) {
        let (target, convention) = (self.function.target, self.function.interface.convention);
        let is_merged = matches!(convention, Convention::Shader(ShaderStage::Hull | ShaderStage::Geometry));
        let low = Physical::sgpr(if is_merged && target.has(Feature::Gfx9Plus) { 8 } else { 0 });
        let bytes = if convention == Convention::Shader(ShaderStage::Compute) { PAL_COMPUTE_OFFSET } else { 0 };
        let offset = Operand::Immediate(bytes / i32::from(target.generation().scalar_offset_unit));
        self.push(Opcode::S_GETPC_B64, &[descriptor.part(0, 2)]);
        self.push(Opcode::S_MOV_B32, &[descriptor.part(0, 1), registers(low, 1)]);
        let operands = [descriptor, descriptor.part(0, 2), offset, Operand::Immediate(0)];
        let memory = Some(MemoryAccess::new(AddressSpace::Constant, 4));
        self.instructions
            .push(Instruction { memory, ..Instruction::new(Opcode::S_LOAD_DWORDX4_IMM, &operands, Location::NONE) });
        if target.has(Feature::Wave32) {
            self.push(
                Opcode::S_BITSET0_B32,
                &[descriptor.part(3, 1), Operand::Immediate(WIDE_STRIDE_BIT), descriptor.part(3, 1)],
            );
        }
    }
}
