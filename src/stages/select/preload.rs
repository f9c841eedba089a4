//! Reads a kernel's first arguments from the SGPRs in which the firmware can put them, in place of loading them.
//!
//! How many fit is known only once the inputs are, which is after selection.

use crate::diagnostic::Remarks;
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::{Function, Instruction, Operand, Operands};
use crate::target::{Addressing, Field, Input, MOST_USER_SGPRS, MemoryClass, Opcode, RegisterClass};

/// `asked` counts the dwords of the arguments that are marked `inreg`.
pub fn run(function: &mut Function, asked: u8, remarks: &mut Remarks) {
    let first = function.interface.first_preloaded();
    let room = i32::from(asked).min(i32::from(MOST_USER_SGPRS) - i32::from(first.number()));
    let segment = Operand::Physical { first: function.interface.register_of(Input::KernargPointer), dwords: 2 };
    let mut copies = function.blocks[0].instructions.iter().filter(|it| it.opcode == Opcode::COPY);
    let Some((base, location)) = copies.find(|it| it.src0() == segment).map(|it| (it.dst(), it.location)) else {
        return;
    };
    let dwords_of = |load: &Instruction| {
        let memory = load.info().memory.filter(|it| it.class == MemoryClass::Scalar)?;
        let (offset, is_plain) = (load.immediate(Field::Offset), load.memory.is_none_or(|it| it.is_plain()));
        let dwords = offset / 4..offset / 4 + i32::from(memory.bytes / 4);
        let is_argument = memory.addressing == Addressing::Immediate && load.get(Field::Base) == Some(base);
        (is_argument && is_plain && offset >= 0 && offset % 4 == 0 && dwords.end <= room).then_some(dwords)
    };
    let loads = function.blocks.iter().flat_map(|block| &block.instructions).filter_map(dwords_of);
    let Some(count) = loads.map(|dwords| dwords.end as u8).max() else { return };
    function.interface.preloaded_dwords = count;
    // The workgroup ids and the scratch offset follow the preloaded dwords.
    for copy in function.blocks[0].instructions.iter_mut().filter(|it| it.opcode == Opcode::COPY) {
        if let Operand::Physical { first: input, .. } = copy.src0_mut()
            && !input.bank().is_per_lane()
            && !input.is_special()
            && *input >= first
        {
            *input = input.plus(count.into());
        }
    }
    let words: Operands = (0..count).map(|_| function.new_register(RegisterClass::SGPR)).collect();
    for load in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
        let Some(dwords) = dwords_of(load) else { continue };
        remarks.taken("preload", load.location, || "the argument is in SGPRs when the kernel starts".into());
        let parts = &words[dwords.start as usize..dwords.end as usize];
        let operands: Operands = [load.dst()].into_iter().chain(parts.iter().copied()).collect();
        let opcode = if parts.len() == 1 { Opcode::COPY } else { Opcode::REG_SEQUENCE };
        *load = Instruction::new(opcode, &operands, load.location);
    }
    let arrivals = words.iter().zip(0..).map(|(&dst, index)| {
        let src0 = Operand::Physical { first: first.plus(index), dwords: 1 };
        Instruction::new(Opcode::COPY, Unary { dst, src0 }, location)
    });
    function.blocks[0].instructions.splice(0..0, arrivals);
}
