//! Finds out how each register is read, in one backward sweep.
//!
//! An instruction whose results nothing reads is removed. A scalar tuple that is read only where VGPRs are needed is
//! built in VGPRs, which saves assembling it twice.

use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Function, Instruction, Operand, RegisterInfo};
use crate::target::{Bank, Format, Implicit, Opcode, Properties};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Demand: u8 {
        const READ = 1 << 0;
        /// Some reader takes an SGPR.
        const SCALAR = 1 << 1;
        /// The register is an `IMPLICIT_DEF`, so no move of it is needed.
        const UNDEFINED = 1 << 2;
    }
}

/// The demand for each register.
pub fn run(function: &mut Function) -> Vec<Demand> {
    sweep(function, true)
}

/// Changes nothing else, so legal code stays legal.
pub fn remove_dead_code(function: &mut Function) {
    sweep(function, false);
}

fn sweep(function: &mut Function, moves_tuples: bool) -> Vec<Demand> {
    let Function { blocks, registers, .. } = function;
    let mut demands = vec![Demand::empty(); registers.len()];
    // A loop's phis come before the definitions that they read.
    for phi in blocks.iter().flat_map(|block| block.phis()) {
        note_sources(phi, registers, &mut demands);
    }
    let mut edits = Edits::default();
    for block in blocks.iter_mut().rev() {
        let mut scc_is_read = false;
        for (position, instruction) in block.instructions.iter().enumerate().rev() {
            let info = instruction.info();
            let writes_scc = info.writes.contains(Implicit::SCC);
            if is_removable(instruction, &demands) && !(writes_scc && scc_is_read) {
                edits.remove(position);
                continue;
            }
            scc_is_read = info.reads.contains(Implicit::SCC) || scc_is_read && !writes_scc;
            if let (Opcode::REG_SEQUENCE | Opcode::IMPLICIT_DEF, Some(result)) =
                (instruction.opcode, instruction.definitions().first().and_then(|it| it.virtual_register()))
            {
                let demand = &mut demands[result.index()];
                demand.set(Demand::UNDEFINED, instruction.opcode == Opcode::IMPLICIT_DEF);
                if moves_tuples
                    && !demand.contains(Demand::SCALAR)
                    && !registers[result.index()].class.bank.is_per_lane()
                {
                    registers[result.index()].class.bank = Bank::Vector;
                }
            }
            note_sources(instruction, registers, &mut demands);
        }
        edits.apply(block);
    }
    demands
}

fn is_removable(instruction: &Instruction, demands: &[Demand]) -> bool {
    let is_unread =
        |result: &Operand| result.virtual_register().is_some_and(|it| !demands[it.index()].contains(Demand::READ));
    let info = instruction.info();
    instruction.definitions().iter().all(is_unread)
        && !info.is(Properties::SIDE_EFFECTS | Properties::MAY_STORE | Properties::TERMINATOR)
        && (info.writes - Implicit::SCC).is_empty()
        && instruction.memory.is_none_or(|access| access.is_plain())
}

#[inline(always)]
fn note_sources(instruction: &Instruction, registers: &[RegisterInfo], demands: &mut [Demand]) {
    let moves_to_vector = matches!(instruction.opcode, Opcode::COPY | Opcode::PHI | Opcode::REG_SEQUENCE)
        && match instruction.dst() {
            Operand::Virtual { register, .. } => registers[register.index()].class.bank.is_per_lane(),
            result => matches!(result, Operand::Physical { first, .. } if first.bank().is_per_lane()),
        };
    let places = instruction.info().sources();
    for (position, source) in instruction.uses().iter().enumerate() {
        if let Some(register) = source.virtual_register() {
            let needs_vgpr = moves_to_vector
                || places
                    .get(position)
                    .map_or(instruction.info().format == Format::Image, |place| !place.accepts.sgpr());
            demands[register.index()] |= if needs_vgpr { Demand::READ } else { Demand::READ | Demand::SCALAR };
        }
    }
}
