//! Whole-quad mode: a shader runs with its helper lanes on from its start to the last instruction that needs them.
//!
//! ```text
//!                        s_mov live, exec; s_wqm exec, exec
//! %u = V_MUL_F32 ...
//! BUFFER_STORE ... live  s_and_saveexec keeper, live; buffer_store; s_mov exec, keeper
//! %t = IMAGE_SAMPLE %u
//! SI_EXIT_WQM            s_and exec, exec, live
//! ```
//!
//! Blocks are in layout order, so no path leads from the end of the mode back into it. A mask that was saved in the
//! mode brings helpers back, so each block that follows one in the mode turns them off again.

use super::{Site, loops, sites};
use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::{Function, Instruction, Lanes, Operand, Virtual};
use crate::ops::AddressSpace;
use crate::target::{Convention, Field, Format, Opcode, Physical, Properties, ShaderStage};

pub struct Plan {
    /// The results of the loads of attributes that may run with only a part of a quad on.
    pub split_parameters: Vec<Virtual>,
    pub keeps_live_mask: bool,
    /// The result of the last instruction that needs the helpers, and where that is from.
    last_need: Option<(Operand, Location)>,
}

impl Plan {
    pub fn new(function: &Function) -> Result<Self> {
        let is_pixel = function.interface.convention == Convention::Shader(ShaderStage::Pixel);
        let needs_helpers = |it: &Instruction| match it.opcode {
            Opcode::WQM => true,
            Opcode::STRICT_WQM => is_pixel,
            opcode => {
                is_pixel && it.info().format == Format::Image && opcode.image().is_some_and(|it| it.takes_derivatives())
            }
        };
        let has_need = sites(function).any(|(_, it)| needs_helpers(it));
        let mut last = sites(function)
            .rfind(|(_, it)| needs_helpers(it) || has_need && it.opcode == Opcode::SOFT_WQM)
            .map(|it| it.0);
        if let Some((_, wqm)) =
            sites(function).find(|(_, it)| it.opcode == Opcode::WQM && !function.interface.convention.is_entry())
        {
            let message = "a callable function cannot turn helper lanes on, since its caller may have values in them";
            return Err(Error::new(wqm.location, message)
                .with_help("inline it into the shader, or use `llvm.amdgcn.strict.wqm`"));
        }
        let (whole, split): (Vec<_>, Vec<_>) =
            parameters(function, last.filter(|_| is_pixel)).into_iter().partition(|it| it.1.is_some() && is_pixel);
        last = last.max(whole.iter().filter_map(|it| it.1).max());
        let reads_live_mask = |it: &Instruction| it.opcode == Opcode::SI_LIVE_MASK || is_kill(it);
        let last_need =
            last.map(|(block, at)| &function.blocks[block].instructions[at]).map(|it| (it.dst(), it.location));
        Ok(Self {
            split_parameters: split.into_iter().map(|it| it.0).collect(),
            keeps_live_mask: last.is_some() || sites(function).any(|(_, it)| reads_live_mask(it)),
            last_need,
        })
    }

    pub fn apply(&self, function: &mut Function, remarks: &mut Remarks) -> Result<()> {
        let end = self.last_need.map(|(result, location)| {
            remarks.taken("wqm", location, || "helper lanes are on up to here, for the sake of derivatives".into());
            end_of_mode(function, result)
        });
        let dwords = function.target.mask_dwords();
        let live =
            function.interface.lane_masks.map(|first| Operand::Physical { first: first.plus(dwords.into()), dwords });
        let mut follows_mode = vec![false; function.blocks.len()];
        for (index, block) in function.blocks.iter_mut().enumerate() {
            for (at, instruction) in block.instructions.iter_mut().enumerate() {
                let has_helpers = end.is_some_and(|end| (index, at) < end);
                match (instruction.opcode, live) {
                    (Opcode::WQM | Opcode::SOFT_WQM, _) => instruction.opcode = Opcode::COPY,
                    (Opcode::SI_LIVE_MASK, Some(live)) => {
                        instruction.replace(Opcode::COPY, Unary { dst: instruction.dst(), src0: live })
                    }
                    (Opcode::SI_DEMOTE_I1, _) if !has_helpers => instruction.opcode = Opcode::SI_KILL_I1_TERMINATOR,
                    (Opcode::SI_CALL, _) if has_helpers => {
                        let message = "a call that is not inlined is not supported while helper lanes are on";
                        return Err(
                            Error::new(instruction.location, message).with_help("take the derivatives before it")
                        );
                    }
                    _ if has_helpers && may_store_to_scratch(instruction) && function.interface.frame_bytes > 0 => {
                        let message = "a flat store that may reach scratch is not supported while helper lanes are on";
                        return Err(Error::new(instruction.location, message)
                            .with_help("store through a pointer into address space 1 or 5"));
                    }
                    _ if has_helpers && is_seen_outside(instruction) => instruction.lanes = Lanes::Live,
                    _ => {}
                }
            }
            let Some((last, place)) = end else { continue };
            // The mask of a branch may bring helpers back even if the mode has ended before the branch's own block.
            if index < last {
                block.successors.iter().for_each(|successor| follows_mode[successor.index()] = true);
            } else if index == last || follows_mode[index] {
                let top = block
                    .instructions
                    .iter()
                    .take_while(|it| matches!(it.opcode, Opcode::PHI | Opcode::SI_END_CF))
                    .count();
                let place = if index == last { place.max(top) } else { top };
                let location = block.instructions.get(place).map_or(Location::NONE, |next| next.location);
                block.instructions.insert(place, Instruction::new(Opcode::SI_EXIT_WQM, &[], location));
            }
        }
        // An entry point's is set when it is expanded. This one has to follow the saving of its registers.
        if let Some(dst) = live.filter(|_| self.keeps_live_mask && !function.interface.convention.is_entry()) {
            let copy = Unary { dst, src0: Operand::Physical { first: Physical::EXEC, dwords } };
            let copy = Instruction::new(Opcode::S_MOV_MASK.for_wave(function.target), copy, Location::NONE);
            function.blocks[0].instructions.insert(0, copy);
        }
        end.zip(live).map_or(Ok(()), |((last, _), live)| super::unknown::run(function, last, live))
    }
}

fn is_kill(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::SI_KILL_I1_TERMINATOR | Opcode::SI_DEMOTE_I1)
}

fn may_store_to_scratch(instruction: &Instruction) -> bool {
    instruction.info().format == Format::Flat
        && instruction.info().is(Properties::MAY_STORE)
        && instruction.memory.is_none_or(|access| access.space == AddressSpace::Flat)
}

/// A helper lane has scratch of its own, and may write nothing else.
fn is_seen_outside(instruction: &Instruction) -> bool {
    let info = instruction.info();
    let is_private = instruction.memory.is_some_and(|access| access.space == AddressSpace::Private);
    info.format == Format::Export
        || info.is(Properties::MAY_STORE) && !is_private
        || info.format == Format::Ds && info.is(Properties::SIDE_EFFECTS)
}

/// The place after the instruction with this result, or after the outermost loop that it is in.
fn end_of_mode(function: &Function, result: Operand) -> Site {
    let defines = |it: &Instruction| it.get(Field::Dst) == Some(result);
    let (mut block, mut at) =
        sites(function).rfind(|(_, it)| defines(it)).map_or((0, 0), |((block, at), _)| (block, at + 1));
    while let Some(last) =
        loops(function).filter(|&(first, last)| (first, 0) < (block, at) && block <= last).map(|it| it.1).max()
    {
        (block, at) = (last + 1, 0);
    }
    (block, at)
}

/// The result of each load of an attribute. Where whole quads are on anyway, or can be unseen, also its last reader.
fn parameters(function: &Function, last_need: Option<Site>) -> Vec<(Virtual, Option<Site>)> {
    let loads = sites(function).filter(|(_, it)| it.info().format == Format::Parameter);
    let mut loads: Vec<_> = loads.filter_map(|(site, it)| Some((it.dst().virtual_register()?, site))).collect();
    if loads.is_empty() {
        return Vec::new();
    }
    let mut last_reads = vec![(0, 0); function.registers.len()];
    let mut is_split = vec![false; function.blocks.len()];
    for (site @ (block, _), instruction) in sites(function) {
        instruction.uses().iter().filter_map(|it| it.virtual_register()).for_each(|it| last_reads[it.index()] = site);
        match (instruction.opcode, instruction.branch_target()) {
            (Opcode::SI_IF | Opcode::SI_ELSE, Some(join)) => {
                is_split[block + 1..join.index().max(block + 1)].fill(true)
            }
            (Opcode::SI_LOOP, Some(header)) => is_split[header.index().min(block)..=block].fill(true),
            _ => {}
        }
    }
    // What happens in a loop has happened from its start on.
    let first = |wanted: fn(&Instruction) -> bool| {
        let site = sites(function).find(|(_, it)| wanted(it)).map_or((usize::MAX, 0), |it| it.0);
        loops(function)
            .filter(|&(first, last)| (first..=last).contains(&site.0))
            .map(|it| (it.0, 0))
            .fold(site, Site::min)
    };
    let first_kill = first(|it| it.opcode == Opcode::SI_KILL_I1_TERMINATOR);
    let unseen_until = first(|it| it.opcode == Opcode::SCHED_BARRIER).max(last_need.unwrap_or_default());
    let judge = |(register, (block, _)): (Virtual, Site)| {
        let last = last_reads[register.index()];
        let is_whole =
            last.0 >= block && !is_split[block..=last.0].contains(&true) && last < first_kill && last <= unseen_until;
        let has_result = || {
            function.blocks[last.0].instructions[last.1]
                .get(Field::Dst)
                .is_some_and(|it| it.virtual_register().is_some())
        };
        (register, (is_whole && has_result()).then_some(last))
    };
    loads.drain(..).map(judge).collect()
}
