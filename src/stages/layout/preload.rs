//! The start of a kernel whose arguments may be preloaded.
//!
//! Firmware that preloads them enters 256 bytes past the symbol. Older firmware enters at the symbol, where the code
//! loads the same SGPRs and branches to that place.

use super::{Patch, Sweep};
use crate::diagnostic::{Error, Result};
use crate::forms::machine_code::{Instruction, Label, Operand, Reference, Registers, Statement};
use crate::target::{Events, Field, Input, Opcode, Waits};

const HEADER_BYTES: usize = 256;
const LOADS: [(u16, Opcode); 4] = [
    (8, Opcode::S_LOAD_DWORDX8_IMM),
    (4, Opcode::S_LOAD_DWORDX4_IMM),
    (2, Opcode::S_LOAD_DWORDX2_IMM),
    (1, Opcode::S_LOAD_DWORD_IMM),
];

impl Sweep<'_> {
    pub(super) fn load_preloaded(&mut self) -> Result<()> {
        let (interface, target) = (&self.function.interface, self.function.target);
        let base = Operand::Registers(Registers::new(interface.register_of(Input::KernargPointer), 2));
        let (first, count, mut done) = (interface.first_preloaded(), u16::from(interface.preloaded_dwords), 0);
        let fits =
            |done: u16, dwords: u16| dwords <= count - done && (first.number() + done).is_multiple_of(dwords.min(4));
        while let Some((dwords, opcode)) = LOADS.into_iter().find(|load| fits(done, load.0)) {
            let result = Operand::Registers(Registers::new(first.plus(done), dwords as u8));
            let offset = Operand::Constant((4 * done).into());
            self.add(opcode, &[(Field::Dst, result), (Field::Base, base), (Field::Offset, offset)], None)?;
            done += dwords;
        }
        let counts = Waits::for_events(Events::SCALAR, target).encode(target);
        self.add(Opcode::S_WAITCNT, &[(Field::Value, Operand::Constant(counts as u64))], None)?;
        self.patches.push(Patch::Branch { offset: self.assembler.offset(), block: 0 });
        self.add(Opcode::S_BRANCH, &[], Some(Reference::Label(Label::Block(0))))?;
        let instructions = self.assembler.instructions;
        while self.assembler.offset() < HEADER_BYTES {
            self.assembler
                .instruction(&Instruction::blank(Opcode::S_NOP))
                .map_err(|why| Error::new(self.location, why))?;
        }
        self.assembler.instructions = instructions;
        self.statements.push((Statement::PreloadPadding, None));
        self.statements.iter_mut().for_each(|statement| statement.1 = None);
        Ok(())
    }
}
