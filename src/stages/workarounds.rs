//! Rewrites for a reported hang of gfx9: a scalar buffer load of several dwords that spans into an unmapped page.
//!
//! Both are off by default. With [`Feature::BuggySbufferXn`] such a load is split into pieces that provably stay
//! within a page. With the attribute `"amdgpu-shrink-buggy-sbuffer-opcodes"` it becomes an `s_load` from the
//! descriptor's base instead, which gives up the range check.

use crate::diagnostic::{Location, Outcome, Remarks, Result};
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{Binary, IntoOperands, ScalarBufferLoad, ScalarComparison, Unary};
use crate::forms::mir::{Function, Instruction, Operand, Operands};
use crate::target::{Addressing, Bank, Feature, Field, Implicit, MemoryClass, MemoryInfo, Opcode, RegisterClass};

/// The name by which the attribute is disabled.
pub const SHRINK: &str = "shrink-sbuffer";

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    let shrinks = function.interface.shrink_sbuffer && function.target.has(Feature::SbufferPageHang);
    if !shrinks && !function.target.has(Feature::BuggySbufferXn) {
        return Ok(());
    }
    let mut edits = Edits::default();
    for index in 0..function.blocks.len() {
        let mut block = std::mem::take(&mut function.blocks[index]);
        let mut scc_is_live = false;
        for (position, load) in block.instructions.iter_mut().enumerate().rev() {
            let info = load.info();
            scc_is_live = info.reads.contains(Implicit::SCC) || scc_is_live && !info.writes.contains(Implicit::SCC);
            let is_wide = |memory: &MemoryInfo| memory.class == MemoryClass::ScalarBuffer && memory.bytes > 4;
            match info.memory.filter(is_wide) {
                Some(memory) if shrinks => shrink(load, memory, remarks),
                Some(memory) => {
                    Splitter { function, edits: &mut edits, position, load, memory, scc_is_live }.run(remarks)
                }
                None => {}
            }
        }
        edits.apply(&mut block);
        function.blocks[index] = block;
    }
    Ok(())
}

fn scalar_load(memory: MemoryInfo) -> Opcode {
    Opcode::find_memory(memory).expect("scalar loads have every form in every size")
}

fn shrink(load: &mut Instruction, memory: MemoryInfo, remarks: &mut Remarks) {
    if let Some(descriptor) = load.get_mut(Field::Descriptor) {
        *descriptor = descriptor.part(0, 2);
    }
    load.opcode = scalar_load(MemoryInfo { class: MemoryClass::Scalar, ..memory });
    remarks.withdraw("merge", &[Outcome::Taken], load.location);
    remarks.taken("workaround", load.location, || {
        format!("a scalar buffer load of {} bytes became an `s_load`, without a range check", memory.bytes)
    });
}

struct Splitter<'a> {
    function: &'a mut Function,
    edits: &'a mut Edits,
    position: usize,
    load: &'a Instruction,
    memory: MemoryInfo,
    scc_is_live: bool,
}

impl Splitter<'_> {
    fn run(mut self, remarks: &mut Remarks) {
        let (bytes, location) = (u32::from(self.memory.bytes), self.load.location);
        if self.safe_bytes(0) == bytes {
            return remarks.missed("workaround", location, Location::NONE, || {
                format!("a scalar buffer load of {bytes} bytes is not split: its alignment keeps it within a page")
            });
        }
        let mut parts = Operands::from_slice(self.load.definitions());
        let (mut done, mut count) = (0, 0);
        while done < bytes {
            let size = self.safe_bytes(done);
            let result = self.piece(done, size);
            // A piece need not be aligned within the whole result.
            parts.extend((0..result.dwords()).map(|dword| result.part(dword, 1)));
            (done, count) = (done + size, count + 1);
        }
        self.edits.insert(self.position, Instruction::new(Opcode::REG_SEQUENCE, &parts, location));
        self.edits.remove(self.position);
        remarks.withdraw("merge", &[Outcome::Taken], location);
        remarks.withdraw("offset", Outcome::BOTH, location);
        remarks.taken("workaround", location, || {
            format!("a scalar buffer load of {bytes} bytes is split in {count}, since it may span two pages")
        });
    }

    fn unit(&self) -> u32 {
        self.memory.offset_unit(self.function.target).cast_unsigned()
    }

    /// The immediate, in bytes, of the piece that begins so far into the load.
    fn offset(&self, skipped: u32) -> u32 {
        (self.load.immediate(Field::Offset) as u32).wrapping_mul(self.unit()).wrapping_add(skipped)
    }

    /// The size of the widest piece there that is aligned to its own size, and so lies within a page.
    fn safe_bytes(&self, skipped: u32) -> u32 {
        let register_zeros = match self.load.get(Field::ScalarOffset) {
            Some(Operand::Virtual { register, first: 0, .. }) => {
                self.function.registers[register.index()].trailing_zeros.into()
            }
            Some(_) => 0,
            None => u32::BITS,
        };
        let base_zeros = self.function.interface.buffer_align.unwrap_or(1).trailing_zeros();
        let zeros = base_zeros.min(register_zeros).min(self.offset(skipped).trailing_zeros());
        1 << zeros.clamp(2, (u32::from(self.memory.bytes) - skipped).ilog2())
    }

    fn piece(&mut self, skipped: u32, bytes: u32) -> Operand {
        let (target, offset) = (self.function.target, self.offset(skipped));
        let result = self.function.new_register(RegisterClass::new(Bank::Scalar, (bytes / 4) as u8));
        let fits =
            i32::try_from(offset).is_ok_and(|offset| target.offset_range(MemoryClass::ScalarBuffer).contains(&offset));
        let immediate = Some((offset / self.unit()) as i32);
        let (addressing, scalar_offset, offset) = match self.load.get(Field::ScalarOffset) {
            None if fits => (Addressing::Immediate, None, immediate),
            None if target.has_scalar_loads(Addressing::Literal) => (Addressing::Literal, None, immediate),
            Some(register) if offset == 0 => (Addressing::Sgpr, Some(register), None),
            Some(register) if fits && target.has_scalar_loads(Addressing::SgprImmediate) => {
                (Addressing::SgprImmediate, Some(register), immediate)
            }
            register => (Addressing::Sgpr, Some(self.sum(register, offset)), None),
        };
        let opcode = scalar_load(MemoryInfo { bytes: bytes as u8, addressing, ..self.memory });
        let (descriptor, policy) = (self.load.descriptor(), self.load.cache_policy());
        let operands =
            ScalarBufferLoad { dst: result, descriptor, scalar_offset, offset, policy }.into_operands(opcode);
        let memory = self.load.memory.map(|access| access.at_offset(skipped));
        self.edits.insert(self.position, Instruction { opcode, operands, memory, ..self.load.clone() });
        result
    }

    /// An SGPR that holds the whole offset.
    fn sum(&mut self, register: Option<Operand>, offset: u32) -> Operand {
        let [sum, saved] = [(); 2].map(|()| self.function.new_register(RegisterClass::SGPR));
        let [constant, zero, one] = [offset as i32, 0, 1].map(Operand::Immediate);
        let Some(register) = register else {
            self.emit(Opcode::S_MOV_B32, Unary { dst: sum, src0: constant });
            return sum;
        };
        if self.scc_is_live {
            self.emit(Opcode::S_CSELECT_B32, Binary { dst: saved, src0: one, src1: zero });
        }
        self.emit(Opcode::S_ADD_U32, Binary { dst: sum, src0: register, src1: constant });
        if self.scc_is_live {
            self.emit(Opcode::S_CMP_LG_U32, ScalarComparison { src0: saved, src1: zero });
        }
        sum
    }

    fn emit(&mut self, opcode: Opcode, operands: impl IntoOperands) {
        self.edits.insert(self.position, Instruction::new(opcode, operands, self.load.location));
    }
}
