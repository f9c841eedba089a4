//! A program's instructions, each read or decoded when it is first reached.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::Program;
use crate::emulator::Fallible;
use crate::forms::machine_code::read::expression::evaluate;
use crate::forms::machine_code::read::{Parsed, read};
use crate::forms::machine_code::{Decoder, Encoder, Instruction, Operand, print};
use crate::target::{Accepts, Feature, Target};

/// What most lines of assembly count as, with their literal in the second half.
pub const LINE_BYTES: u64 = 8;

/// What may stand between `s_getpc_b64` and the relocations after it, and so needs its true size of one dword.
const SHORT_LINES: [&str; 5] = ["s_wait_alu", "s_waitcnt_depctr", "s_sext_i32_i16", "s_delay_alu", "s_nop"];

pub fn line_bytes(text: &str) -> u64 {
    if SHORT_LINES.iter().any(|mnemonic| text.starts_with(mnemonic)) { 4 } else { LINE_BYTES }
}

/// Where an instruction is, for messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Line(u32),
    /// In the code of an object file.
    Offset(u32),
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Offset(offset) => write!(formatter, "offset {offset:#x}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling<'a> {
    Text(&'a str),
    /// A dword of an object file, at which an instruction may begin.
    Bytes,
    /// The end of a function. In an object file it has the address of whatever follows.
    End,
}

/// A place at which a wave may stand. A program's are in the order of their addresses.
#[derive(Debug)]
pub struct Slot<'a> {
    pub site: Site,
    pub address: u64,
    pub spelling: Spelling<'a>,
    /// In wave64 and in wave32, since bytes do not tell the size of a lane mask.
    fetched: [OnceLock<Box<Fallible<Fetched>>>; 2],
}

impl<'a> Slot<'a> {
    pub fn new(site: Site, address: u64, spelling: Spelling<'a>) -> Self {
        Self { site, address, spelling, fetched: Default::default() }
    }
}

#[derive(Debug)]
pub struct Fetched {
    pub instruction: Instruction,
    /// The slot after the instruction.
    pub next: usize,
}

/// The code of an object file.
#[derive(Debug)]
pub struct Binary {
    pub decoder: Decoder,
    pub bytes: Vec<u8>,
    /// The literals that name a symbol which the file does not define, by their offsets.
    pub undefined: HashMap<u64, Box<str>>,
}

impl<'a> Program<'a> {
    /// `target` has the wave's size.
    pub(in crate::emulator) fn fetch(&self, index: usize, target: Target) -> Result<&Fetched, &String> {
        let slot = &self.slots[index];
        let fetch = || {
            let (instruction, bytes) = match (slot.spelling, slot.site, &self.unit_of(index).binary) {
                (Spelling::Text(text), ..) => (self.read_line(text, index, target)?, line_bytes(text)),
                (Spelling::Bytes, Site::Offset(offset), Some(binary)) => binary.decode(offset as usize, target)?,
                _ => return Err("the function has ended".into()),
            };
            Ok(Fetched { instruction, next: self.flow_to(slot.address + bytes).ok_or("the instruction is cut short")? })
        };
        slot.fetched[usize::from(target.has(Feature::Wave32))].get_or_init(|| Box::new(fetch())).as_ref().as_ref()
    }

    fn read_line(&self, text: &'a str, index: usize, target: Target) -> Fallible<Instruction> {
        let (address, scope) = (self.slots[index].address, self.scope(index));
        if let Some(dwords) = text.strip_prefix(".long") {
            let dwords = dwords.split(',').map(|dword| Ok((scope.evaluate(dword.trim())? as u32).to_le_bytes()));
            let bytes = dwords.collect::<Fallible<Vec<_>>>()?.concat();
            let whole = Decoder::new(target).decode(&bytes, target).filter(|&(_, size)| size as usize == bytes.len());
            return whole
                .map(|(instruction, _)| instruction)
                .ok_or_else(|| "the dwords are not one known instruction".into());
        }
        let Parsed { mut instruction, symbolic } = read(text, &Encoder::new(target), &scope)?;
        instruction.drop_unused_data(target);
        if let Some((position, expression)) = symbolic {
            let value = evaluate(expression, &scope, address + LINE_BYTES / 2)?;
            instruction.operands[position] = match instruction.info().operands()[position].accepts {
                Accepts::BranchTarget => {
                    Operand::Constant((value.wrapping_sub_unsigned(address + LINE_BYTES) / 4) as u64)
                }
                _ => Operand::Literal(value as u64),
            };
        }
        Ok(instruction)
    }

    /// The instruction as assembly, or nothing if it cannot be had.
    pub(in crate::emulator) fn spell(&self, index: usize, target: Target) -> Cow<'a, str> {
        let mut text = String::new();
        match (self.slots[index].spelling, self.fetch(index, target)) {
            (Spelling::Text(text), _) => return text.into(),
            (_, Ok(fetched)) => print::print(&fetched.instruction, &Encoder::new(target), None, &mut text),
            _ => {}
        }
        text.into()
    }

    /// The slot that a wave comes to by running on or by branching: a function's end, if there is one at the address.
    pub(in crate::emulator) fn flow_to(&self, address: u64) -> Option<usize> {
        let index = self.slots.partition_point(|slot| slot.address < address);
        self.slots.get(index).filter(|slot| slot.address == address).map(|_| index)
    }

    /// The slot that a call comes to: a function's start, if there is one at the address.
    pub(in crate::emulator) fn jump_to(&self, address: u64) -> Option<usize> {
        let index = self.slots.partition_point(|slot| slot.address <= address).checked_sub(1)?;
        (self.slots[index].address == address).then_some(index)
    }
}

impl Binary {
    fn decode(&self, offset: usize, target: Target) -> Fallible<(Instruction, u64)> {
        let bytes = &self.bytes[offset..];
        let Some((instruction, size)) = self.decoder.decode(bytes, target) else {
            let dword = bytes.first_chunk().copied().map_or(0, u32::from_le_bytes);
            return Err(format!("the instruction that begins with {dword:#010x} is unknown on {}", target.gpu.name));
        };
        match self.undefined.get(&(offset as u64 + u64::from(size) - 4)) {
            Some(name) => Err(format!("the file does not define `{name}`")),
            None => Ok((instruction, size.into())),
        }
    }
}
