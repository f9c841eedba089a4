//! Follows values that turn out to be in VGPRs to their users.
//!
//! ```text
//! %3:sgpr_32 = S_BUFFER_LOAD_DWORD_SGPR %buffer, %lane, 0
//! %4:sgpr_32 = S_AND_B32 %3, %mask
//! ```
//! becomes
//! ```text
//! %3:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %lane, %buffer, 0, 0, 0, 0
//! %4:vgpr_32 = V_AND_B32_e64 %3, %mask
//! ```
//!
//! A worklist settles the bank of each register first; then one sweep replaces the scalar instructions whose result
//! has changed bank. What stays scalar reads its uniform VGPRs from one lane later.

use super::scalar_loads;
use crate::diagnostic::Remarks;
use crate::forms::mir::edits::Edits;
use crate::forms::mir::{Function, Instruction, Operand, Virtual};
use crate::target::{Bank, Field, Format, Implicit, Opcode, Properties};

/// Where an instruction stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct InstructionSite {
    block: u32,
    position: u32,
}

fn places(function: &Function) -> impl Iterator<Item = (InstructionSite, &Instruction)> {
    let blocks = (0..).zip(&function.blocks);
    blocks.flat_map(|(index, block)| {
        (0..).zip(&block.instructions).map(move |(position, it)| (InstructionSite { block: index, position }, it))
    })
}

fn at(function: &Function, InstructionSite { block, position }: InstructionSite) -> &Instruction {
    &function.blocks[block as usize].instructions[position as usize]
}

/// The users of each register, in one array.
struct Users {
    ends: Vec<u32>,
    places: Vec<InstructionSite>,
}

impl Users {
    fn new(function: &Function) -> Self {
        let uses = || {
            places(function).flat_map(|(place, instruction)| {
                instruction.uses().iter().filter_map(move |operand| Some((operand.virtual_register()?.index(), place)))
            })
        };
        let mut ends = vec![0; function.registers.len() + 2];
        uses().for_each(|(register, _)| ends[register + 2] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut places = vec![InstructionSite::default(); ends[ends.len() - 1] as usize];
        for (register, place) in uses() {
            places[ends[register + 1] as usize] = place;
            ends[register + 1] += 1;
        }
        Self { ends, places }
    }

    fn of(&self, register: Virtual) -> &[InstructionSite] {
        &self.places[self.ends[register.index()] as usize..self.ends[register.index() + 1] as usize]
    }
}

pub fn run(function: &mut Function, remarks: &mut Remarks) {
    let is_seed = |instruction: &Instruction| {
        follows_sources(instruction)
            && function.bank_of(instruction.dst()).is_some_and(|bank| !bank.is_per_lane())
            && (reads_vector(function, instruction) || scalar_loads::needs_vector_unit(function, instruction))
    };
    let mut work = Vec::new();
    places(function).filter(|(_, it)| is_seed(it)).for_each(|(place, _)| work.push(place));
    if work.is_empty() {
        return;
    }
    work.reverse();
    let users = Users::new(function);
    let mut examined = vec![false; function.registers.len()];
    let mut replaced = Vec::new();
    while let Some(place) = work.pop() {
        let instruction = at(function, place);
        let result = instruction.definitions().first().and_then(|result| result.virtual_register());
        let Some(result) = result.filter(|_| follows_sources(instruction)) else { continue };
        let divergent = instruction.uses().iter().any(|&source| function.is_per_lane(source));
        let known = function.registers[result.index()];
        // The answer changes at most once, when a source turns out to be divergent.
        let is_settled = std::mem::replace(&mut examined[result.index()], true) && !divergent;
        if known.class.bank.is_per_lane() {
            if known.divergent || !divergent {
                continue;
            }
        } else if is_settled || !moves_to_vector(function, place, users.of(result), divergent) {
            continue;
        } else if !is_move(instruction) {
            replaced.push(place);
        }
        let register = &mut function.registers[result.index()];
        let bank = if known.class.bank.is_per_lane() { known.class.bank } else { Bank::Vector };
        (register.class.bank, register.divergent) = (bank, divergent || known.divergent);
        work.extend_from_slice(users.of(result));
    }
    replaced.sort_unstable();
    replace(function, &replaced, remarks);
    if remarks.enabled() {
        places(function).for_each(|(_, instruction)| scalar_loads::explain_staying(function, instruction, remarks));
    }
}

fn is_move(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::COPY | Opcode::PHI | Opcode::REG_SEQUENCE)
}

/// Whether the bank of the result can depend on those of the sources.
fn follows_sources(instruction: &Instruction) -> bool {
    let format = instruction.info().format;
    is_move(instruction) || instruction.results == 1 && (format.is_scalar_alu() || format == Format::Smem)
}

fn reads_vector(function: &Function, instruction: &Instruction) -> bool {
    instruction.uses().iter().any(|&source| function.has_lanes(source))
}

fn moves_to_vector(function: &Function, place: InstructionSite, users: &[InstructionSite], divergent: bool) -> bool {
    let instruction = at(function, place);
    let info = instruction.info();
    if is_move(instruction) {
        let result = instruction.dst().virtual_register();
        // A uniform value that the scalar unit needs is read from one lane here, once.
        let is_needed = || users.iter().any(|&user| needs_sgpr(at(function, user), result));
        return divergent || !(is_needed() || is_phi_of_divergent_join(function, instruction));
    }
    if info.format == Format::Smem {
        return scalar_loads::needs_vector_unit(function, instruction);
    }
    let later = &function.blocks[place.block as usize].instructions[place.position as usize + 1..];
    let touches_scc = |it: &&Instruction| (it.info().reads | it.info().writes).contains(Implicit::SCC);
    let scc_is_read = || later.iter().find(touches_scc).is_some_and(|it| it.info().reads.contains(Implicit::SCC));
    info.twin(function.target).is_some()
        && info.inputs.is_empty()
        && !(info.writes.contains(Implicit::SCC) && scc_is_read())
}

/// In a VGPR, such a uniform value would be missing from the lanes that skipped the region.
fn is_phi_of_divergent_join(function: &Function, instruction: &Instruction) -> bool {
    let opens_region = |operand: &Operand| {
        let Operand::Block(from) = *operand else { return false };
        let mut last = function.blocks[from.index()].instructions.iter().rev().take(2);
        last.any(|branch| matches!(branch.opcode, Opcode::SI_IF | Opcode::SI_ELSE))
    };
    instruction.opcode == Opcode::PHI && instruction.uses().iter().any(opens_region)
}

fn needs_sgpr(user: &Instruction, register: Option<Virtual>) -> bool {
    let mut sources = user.info().sources().iter().zip(user.uses());
    sources.any(|(place, source)| source.virtual_register() == register && !place.accepts.home().is_per_lane())
}

/// `replaced` is in order.
fn replace(function: &mut Function, replaced: &[InstructionSite], remarks: &mut Remarks) {
    let has_loads = replaced.iter().any(|&place| at(function, place).info().format == Format::Smem);
    let sums = if has_loads { scalar_loads::Sums::new(function) } else { scalar_loads::Sums::default() };
    let mut edits = Edits::default();
    for in_block in replaced.chunk_by(|first, second| first.block == second.block) {
        for &place in in_block {
            let (scalar, position) = (at(function, place).clone(), place.position as usize);
            if let Some(twin) = scalar.info().twin(function.target) {
                edits.insert(position, on_twin(function, scalar, twin));
            } else {
                let loads = scalar_loads::to_vector_unit(function, &scalar, &sums, remarks);
                for load in loads {
                    edits.insert(position, load);
                }
            }
            edits.remove(position);
        }
        edits.apply(&mut function.blocks[in_block[0].block as usize]);
    }
}

pub fn on_twin(function: &mut Function, mut instruction: Instruction, twin: Opcode) -> Instruction {
    if twin.info().is(Properties::REVERSED) {
        instruction.uses_mut().swap(0, 1);
    }
    if let Some(position) = twin.info().position(Field::Dst2) {
        let carry = function.new_register(function.target.mask_class());
        instruction.operands.insert(position, carry);
    }
    Instruction { opcode: twin, results: twin.info().results, ..instruction }
}
