//! Reads the blocks of a function.

use hashbrown::HashMap;

use super::cursor::Cursor;
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Result};
use crate::forms::mir::shapes::Jump;
use crate::forms::mir::{Block, Function, Instruction, Operand, Virtual};
use crate::target::{Opcode, Physical, Properties};

pub struct Reader<'a, 'b> {
    pub function: &'b mut Function,
    /// By the number in the label.
    pub blocks: HashMap<u32, BlockId>,
    pub named_registers: HashMap<&'a str, Virtual>,
    /// Registers with names are numbered from here, above all that the text numbers.
    pub first_named: u32,
    /// What stands for [`Physical::SCRATCH_DESCRIPTOR`], if anything does.
    pub scratch_descriptor: Option<Physical>,
}

/// `classes` are the lines under `registers:`.
pub fn read(place: Cursor, lines: &[Cursor], classes: &[Cursor], function: &mut Function) -> Result<()> {
    let numbers = lines.iter().flat_map(|line| line.rest().split('%').skip(1)).filter_map(|rest| {
        rest[..rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len())].parse::<u32>().ok()
    });
    let first_named = numbers.max().map_or(0, |last| last.saturating_add(1));
    let is_placeholder = first_named > 0 && function.interface.convention.is_entry();
    let scratch_descriptor = is_placeholder.then(|| super::names::scratch_descriptor(function));
    let blocks = labels(lines)?;
    if blocks.is_empty() {
        return Err(place.error("the body has no block; begin one with `bb.0:`"));
    }
    let mut reader = Reader { function, blocks, named_registers: HashMap::new(), first_named, scratch_descriptor };
    classes.iter().try_for_each(|&line| reader.declaration(line))?;
    lines.iter().try_for_each(|&line| reader.line(line))?;
    reader.size_registers()?;
    (0..function.blocks.len()).for_each(|index| connect(function, index));
    let returns = function.blocks.iter().filter_map(|block| block.instructions.last());
    if let Some(last) =
        returns.into_iter().find(|it| matches!(it.opcode, Opcode::SI_RETURN | Opcode::SI_RETURN_TO_EPILOG))
    {
        let physical =
            |operand: &Operand| if let Operand::Physical { first, .. } = *operand { Some(first) } else { None };
        function.interface.results = last.uses().iter().filter_map(physical).collect();
    }
    Ok(())
}

fn labels(lines: &[Cursor]) -> Result<HashMap<u32, BlockId>> {
    let mut blocks = HashMap::new();
    for &line in lines {
        let mut label = line;
        if label.eat("bb.") && blocks.insert(label.integer()?, BlockId::new(blocks.len())).is_some() {
            return Err(line.error("another block has this number"));
        }
    }
    Ok(blocks)
}

impl<'a> Reader<'a, '_> {
    /// `- { id: 0, class: vgpr_32 }`
    fn declaration(&mut self, line: Cursor) -> Result<()> {
        if let (Some(mut id), Some(mut class)) = (line.after("id:"), line.after("class:")) {
            let register = Virtual(id.integer()?);
            if register.0 < self.first_named {
                self.reserve(register, line)?;
                self.class(register, &mut class)?;
            }
        }
        Ok(())
    }

    fn line(&mut self, mut line: Cursor<'a>) -> Result<()> {
        if line.at_end() {
            return Ok(());
        }
        if line.eat("bb.") {
            self.function.blocks.push(Block::default());
            return Ok(());
        }
        let Some(index) = self.function.blocks.len().checked_sub(1) else {
            return Err(line.error("expected a label such as `bb.0:`"));
        };
        if line.eat("successors:") {
            while !line.at_end() {
                line.expect("%bb.")?;
                let successor = self.block(&mut line)?;
                self.function.blocks[index].successors.push(successor);
                line.take_while(|it| it != ',' && it != ';');
                line.eat(",");
            }
        } else if !line.eat("liveins:") {
            let instruction = self.instruction(line)?;
            self.function.blocks[index].instructions.push(instruction);
        }
        Ok(())
    }

    /// Gives each whole virtual register its size, now that all classes are known.
    fn size_registers(&mut self) -> Result<()> {
        let Function { blocks, registers, .. } = &mut *self.function;
        for instruction in blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            for operand in &mut instruction.operands {
                let Operand::Virtual { register, first, dwords } = operand else { continue };
                let size = registers[register.index()].class.dwords;
                let problem = match size {
                    0 => "has no class; write one as in `%0:vgpr_32`",
                    _ if u16::from(*first) + u16::from(*dwords) > size.into() => "has no such part",
                    _ => "",
                };
                if !problem.is_empty() {
                    let name = self.named_registers.iter().find(|entry| entry.1 == register);
                    let name = name.map_or(register.0.to_string(), |entry| (*entry.0).to_owned());
                    return Err(Error::new(instruction.location, format!("`%{name}` {problem}")));
                }
                *dwords = if *dwords == 0 { size } else { *dwords };
            }
        }
        registers.iter_mut().for_each(|register| register.class.dwords = register.class.dwords.max(1));
        Ok(())
    }
}

/// Infers successors that are not listed. Before allocation, a block that falls through gets a branch.
fn connect(function: &mut Function, index: usize) {
    let next = (index + 1 < function.blocks.len()).then(|| BlockId::new(index + 1));
    let block = &mut function.blocks[index];
    let next = next.filter(|_| block.instructions.last().is_none_or(|last| !last.info().is(Properties::BARRIER)));
    if block.successors.is_empty() {
        for successor in block.instructions.iter().filter_map(Instruction::branch_target).chain(next) {
            if !block.successors.contains(&successor) {
                block.successors.push(successor);
            }
        }
    }
    if let Some(next) = next.filter(|next| !function.registers.is_empty() && block.successors.contains(next)) {
        block.instructions.push(Instruction::new(Opcode::S_BRANCH, Jump { target: next }, Default::default()));
    }
}
