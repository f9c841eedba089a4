//! Checks the rules that each stage may rely on. This file has those of blocks and of SSA form.

mod fields;
mod operands;

pub use fields::field_range;

use super::{Function, Instruction, Operand, print_instruction};
use crate::cfg::{BlockId, Dominators, Graph};
use crate::diagnostic::{Error, Location, Result};
use crate::target::{Opcode, Properties};

/// How far a function has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Checkpoint {
    /// In SSA form, with any bank and any constant in any register operand.
    Selected,
    /// In SSA form, and the hardware can read every operand.
    Legal,
    /// On physical registers. Blocks may fall through.
    Allocated,
}

/// A broken rule, in words.
type Check = std::result::Result<(), String>;

fn require(holds: bool, problem: &str) -> Check {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

pub fn verify(function: &Function, after: Checkpoint) -> Result<()> {
    let name = &function.interface.name;
    for (index, block) in function.blocks.iter().enumerate() {
        for instruction in &block.instructions {
            operands::shape(function, instruction).map_err(|problem| {
                Error::new(
                    instruction.location,
                    format!("invalid `{}` in `{name}`: {problem}", instruction.opcode.name()),
                )
            })?;
            operands::check(function, instruction, after).map_err(|problem| fault(function, instruction, problem))?;
            fields::check(function, instruction).map_err(|problem| fault(function, instruction, problem))?;
        }
        structure(function, index, after).map_err(|problem| {
            let location = block.instructions.last().map_or(Location::NONE, |last| last.location);
            Error::new(location, format!("invalid `bb.{index}` in `{name}`: {problem}"))
        })?;
    }
    if after == Checkpoint::Allocated { Ok(()) } else { single_assignment(function) }
}

fn fault(function: &Function, instruction: &Instruction, problem: String) -> Error {
    let mut text = String::from("in ");
    print_instruction(function, instruction, &mut text);
    let (opcode, name) = (instruction.opcode.name(), &function.interface.name);
    Error::new(instruction.location, format!("invalid `{opcode}` in `{name}`: {problem}")).with_help(text)
}

fn structure(function: &Function, index: usize, after: Checkpoint) -> Check {
    let block = &function.blocks[index];
    require(block.successors.iter().all(|it| it.index() < function.blocks.len()), "a successor does not exist")?;
    let enters_again = after != Checkpoint::Allocated && block.successors.contains(&BlockId::ENTRY);
    require(!enters_again, "it goes to the entry block")?;
    let body = &block.instructions[block.phis().len()..];
    require(body.iter().all(|it| it.opcode != Opcode::PHI), "a phi follows another instruction")?;
    let (body, terminators) =
        body.split_at(body.len() - body.iter().rev().take_while(|it| it.info().is_terminator()).count());
    require(!body.iter().any(|it| it.info().is_terminator()), "an instruction follows a terminator")?;

    let falls_through = !terminators.iter().any(|it| it.info().is(Properties::BARRIER));
    require(
        !falls_through || after == Checkpoint::Allocated || block.successors.is_empty(),
        "it does not end in a branch",
    )?;
    let next = (falls_through && !block.successors.is_empty()).then(|| BlockId::new(index + 1));
    let reached = || terminators.iter().filter_map(Instruction::branch_target).chain(next);
    require(reached().all(|target| block.successors.contains(&target)), "it goes to a block that is not a successor")?;
    require(block.successors.iter().all(|&it| reached().any(|target| target == it)), "no branch goes to a successor")
}

fn single_assignment(function: &Function) -> Result<()> {
    let graph = function.graph();
    let dominators = Dominators::new(&graph);
    let mut definitions = vec![None; function.registers.len()];
    for (place, instruction) in places(function) {
        for register in instruction.definitions().iter().filter_map(|result| result.virtual_register()) {
            if definitions[register.index()].replace(place).is_some() {
                return Err(fault(function, instruction, format!("%{} is defined twice", register.0)));
            }
        }
    }
    let is_available = |operand: Operand, (block, position): (BlockId, usize)| -> Check {
        let Some(register) = operand.virtual_register() else { return Ok(()) };
        match definitions[register.index()] {
            None => Err(format!("%{} is never defined", register.0)),
            Some((home, defined)) if home == block && defined < position => Ok(()),
            Some((home, _))
                if home != block && (!dominators.is_reachable(block) || dominators.dominates(home, block)) =>
            {
                Ok(())
            }
            Some(_) => Err(format!("the definition of %{} does not dominate this use", register.0)),
        }
    };
    for (place, instruction) in places(function) {
        let checked = if instruction.opcode == Opcode::PHI {
            phi_edges(instruction, &graph, place.0).and_then(|()| {
                instruction.incoming().try_for_each(|(value, from)| is_available(value, (from, usize::MAX)))
            })
        } else {
            instruction.uses().iter().try_for_each(|&operand| is_available(operand, place))
        };
        checked.map_err(|problem| fault(function, instruction, problem))?;
    }
    Ok(())
}

fn places(function: &Function) -> impl Iterator<Item = ((BlockId, usize), &Instruction)> {
    function.blocks.iter().enumerate().flat_map(|(index, block)| {
        block.instructions.iter().enumerate().map(move |(position, it)| ((BlockId::new(index), position), it))
    })
}

fn phi_edges(phi: &Instruction, graph: &Graph, block: BlockId) -> Check {
    let mut named: Vec<_> = phi.incoming().map(|(_, from)| from).collect();
    let mut predecessors = graph.predecessors(block).to_vec();
    named.sort_unstable();
    predecessors.sort_unstable();
    predecessors.dedup();
    require(named == predecessors, "it does not name each predecessor once")
}
