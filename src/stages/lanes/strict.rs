//! Values that are computed in lanes that are off: the operands of `STRICT_WWM` and `STRICT_WQM` with all that they
//! depend on, and attributes that are loaded into quads of which a part is off.
//!
//! ```text
//! %a = V_SET_INACTIVE %x, 0         $v4 = V_MOV_B32 0 ; wave
//!                                   $v4 = V_MOV_B32 %x
//! %b = V_ADD_U32_dpp %a, %a         $v5 = V_ADD_U32_dpp $v4, $v4 ; wave
//! %r = STRICT_WWM %b                %r = V_MOV_B32 $v5
//! ```
//!
//! Such a value overwrites whatever an inactive lane has in its register, and a move would copy only its active lanes. So
//! it has a VGPR from a [`Pool`] that the allocator does not touch. Other readers get a copy in an ordinary register.

use super::pool::Pool;
use super::{Site, sites};
use crate::diagnostic::{Error, Remarks, Result};
use crate::forms::mir::shapes::{ResultOnly, Unary};
use crate::forms::mir::{Function, Instruction, Lanes, Operand, Virtual};
use crate::ops::Type;
use crate::target::{Bank, Constraint, Format, Implicit, Opcode, Physical, Properties, RegisterClass};

/// Returns whether there are any.
pub fn run(function: &mut Function, parameters: &[Virtual], remarks: &mut Remarks) -> Result<bool> {
    let is_concerned = |it: &Instruction| is_marker(it) || it.opcode == Opcode::V_SET_INACTIVE_B32;
    if parameters.is_empty() && !sites(function).any(|(_, it)| is_concerned(it)) {
        return Ok(false);
    }
    let lanes = spread(function, parameters)?;
    let pool = Pool::new(function, &lanes)?;
    if let Some((_, first)) = sites(function).find(|(_, it)| lanes_of(it, &lanes) != Lanes::Active) {
        remarks.taken("wwm", first.location, || {
            let count = tablegen_lite::count(pool.registers().count(), "VGPR");
            format!("values live in lanes that are off from here on, so they have {count} to themselves")
        });
    }
    let mut needs_copy = vec![false; lanes.len()];
    for (_, reader) in sites(function) {
        let ordinary = (reader.results.into()..reader.operands.len()).filter(|&at| !reads_pool(reader, at, &lanes));
        ordinary.filter_map(|at| reader.operands[at].virtual_register()).for_each(|it| needs_copy[it.index()] = true);
    }
    function.interface.whole_wave_vgprs = pool.registers().collect();
    for index in 0..function.blocks.len() {
        let mut rewriter = Rewriter { pool: &pool, lanes: &lanes, needs_copy: &needs_copy, code: Vec::new() };
        for instruction in std::mem::take(&mut function.blocks[index].instructions) {
            rewriter.instruction(function, instruction);
        }
        function.blocks[index].instructions = rewriter.code;
    }
    Ok(lanes.iter().any(|&it| it != Lanes::Active))
}

fn is_marker(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::STRICT_WWM | Opcode::STRICT_WQM)
}

/// Inline assembly that only hands its operand on.
fn is_opaque_copy(function: &Function, instruction: &Instruction) -> bool {
    function.inline_assembly(instruction).is_some_and(|(statement, _)| {
        statement.inputs == [Constraint::Tied(0)] && statement.outputs.len() == 1 && statement.is_empty()
    })
}

fn results(instruction: &Instruction) -> impl Iterator<Item = Virtual> {
    instruction.definitions().iter().filter_map(|result| result.virtual_register())
}

/// `lanes` is by virtual register.
pub fn lanes_of(instruction: &Instruction, lanes: &[Lanes]) -> Lanes {
    results(instruction).map(|it| lanes[it.index()]).max().unwrap_or_default()
}

/// Whether an operand is read from the pool, if its value is there.
pub fn reads_pool(reader: &Instruction, position: usize, lanes: &[Lanes]) -> bool {
    let info = reader.info();
    match lanes_of(reader, lanes) {
        Lanes::Active if reader.is_dual_source_export() => true,
        Lanes::Active => matches!(info.format, Format::Interp | Format::Dpp) && info.tied() != Some(position),
        _ => true,
    }
}

/// The lanes that each virtual register is computed in.
fn spread(function: &Function, parameters: &[Virtual]) -> Result<Vec<Lanes>> {
    let mut definitions: Vec<Option<Site>> = vec![None; function.registers.len()];
    // The value depends on what `V_SET_INACTIVE` gives the lanes that are off.
    let mut is_tainted = vec![false; function.registers.len()];
    let reads_tainted = |it: &Instruction, is_tainted: &[bool]| {
        it.uses().iter().filter_map(|it| it.virtual_register()).any(|it| is_tainted[it.index()])
    };
    for (site, instruction) in sites(function) {
        let taints = instruction.opcode == Opcode::V_SET_INACTIVE_B32
            || !is_marker(instruction) && reads_tainted(instruction, &is_tainted);
        results(instruction).for_each(|it| (definitions[it.index()], is_tainted[it.index()]) = (Some(site), taints));
    }
    let definition = |value: Operand| {
        let (block, at) = definitions[value.virtual_register()?.index()]?;
        Some(&function.blocks[block].instructions[at])
    };
    let mut lanes = vec![Lanes::Active; function.registers.len()];
    parameters.iter().for_each(|it| lanes[it.index()] = Lanes::WholeQuads);
    // Each value with its lanes, and whether it matters which lanes computed it even if it is in SGPRs.
    let mut work = Vec::new();
    for (_, marker) in sites(function).filter(|(_, it)| is_marker(it)) {
        let is_scalar_copy = |it: &&Instruction| {
            matches!(it.opcode, Opcode::COPY | Opcode::V_MOV_B32) && it.is_plain() && !function.has_lanes(it.src0())
        };
        let value = definition(marker.src0()).filter(is_scalar_copy).map_or(marker.src0(), Instruction::src0);
        work.push((
            value,
            if marker.opcode == Opcode::STRICT_WWM { Lanes::WholeWave } else { Lanes::WholeQuads },
            true,
        ));
    }
    while let Some((value, wanted, has_lanes)) = work.pop() {
        let (Some(register), Some(instruction)) = (value.virtual_register(), definition(value)) else { continue };
        let info = instruction.info();
        if instruction.opcode == Opcode::PHI && reads_tainted(instruction, &is_tainted) {
            let message = "a value of `llvm.amdgcn.set.inactive` passes through a phi before its whole-wave mode ends";
            return Err(
                Error::new(instruction.location, message).with_help("call `llvm.amdgcn.strict.wwm` before the branch")
            );
        }
        let has_effects =
            info.is(Properties::SIDE_EFFECTS | Properties::MAY_STORE) && !is_opaque_copy(function, instruction);
        if has_effects && reads_tainted(instruction, &is_tainted) {
            let message = "a value of `llvm.amdgcn.set.inactive` passes through an atomic, a call or inline assembly before its whole-wave mode ends";
            return Err(Error::new(instruction.location, message).with_help("call `llvm.amdgcn.strict.wwm` first"));
        }
        let is_bound = instruction.opcode == Opcode::PHI || has_effects;
        let matters = has_lanes || function.has_lanes(value) || is_tainted[register.index()];
        if is_bound || !matters || lanes[register.index()] >= wanted {
            continue;
        }
        if function.bank_of(value) == Some(Bank::Accumulator) {
            return Err(Error::new(instruction.location, "AGPRs are not supported in whole-wave mode"));
        }
        results(instruction).for_each(|it| lanes[it.index()] = wanted);
        let is_on_masks = has_lanes && !function.has_lanes(value) && !info.format.is_vector_alu();
        for (position, &source) in
            instruction.uses().iter().enumerate().skip((instruction.opcode == Opcode::V_SET_INACTIVE_B32).into())
        {
            work.push((
                source,
                wanted,
                is_on_masks
                    || info
                        .sources()
                        .get(position)
                        .is_some_and(|slot| slot.ty == Type::I1 && instruction.opcode != Opcode::V_SET_INACTIVE_B32),
            ));
        }
    }
    Ok(lanes)
}

struct Rewriter<'a> {
    pool: &'a Pool,
    lanes: &'a [Lanes],
    needs_copy: &'a [bool],
    code: Vec<Instruction>,
}

impl Rewriter<'_> {
    fn instruction(&mut self, function: &mut Function, mut instruction: Instruction) {
        if is_opaque_copy(function, &instruction) && self.pool.place(instruction.operands[0]).is_some() {
            let operands = Unary { dst: instruction.operands[0], src0: instruction.operands[1] };
            instruction = Instruction::new(Opcode::COPY, operands, instruction.location);
        }
        let (lanes, original) = (lanes_of(&instruction, self.lanes), instruction.clone());
        for (position, operand) in instruction.operands.iter_mut().enumerate() {
            if position < original.results.into() || reads_pool(&original, position, self.lanes) {
                *operand = self.pool.place(*operand).unwrap_or(*operand);
            }
        }
        let pooled = original.definitions().first().and_then(|&result| self.pool.place(result));
        let is_copy = is_marker(&original) || matches!(original.opcode, Opcode::WQM | Opcode::SOFT_WQM);
        match (instruction.opcode, pooled) {
            (Opcode::V_SET_INACTIVE_B32, Some(result)) => {
                self.copy(result, instruction.src1(), lanes, &original);
                self.copy(result, instruction.src0(), Lanes::Active, &original);
            }
            (Opcode::V_SET_INACTIVE_B32, None) => self.copy(instruction.dst(), instruction.src0(), lanes, &original),
            (Opcode::IMPLICIT_DEF, Some(_)) => {}
            (opcode, Some(result)) if is_copy || matches!(opcode, Opcode::COPY | Opcode::REG_SEQUENCE) => {
                let mut first = 0;
                for &part in instruction.uses() {
                    self.copy(result.part(first, part.dwords().max(1)), part, lanes, &original);
                    first += part.dwords().max(1);
                }
            }
            (_, None) if is_marker(&original) => self.code.push(Instruction { opcode: Opcode::COPY, ..instruction }),
            _ => {
                if let (Some(tied), Some(result)) = (instruction.info().tied(), pooled) {
                    self.copy(result, std::mem::replace(&mut instruction.operands[tied], result), lanes, &original);
                }
                let reads_exec = instruction.info().reads.contains(Implicit::EXEC)
                    || instruction
                        .uses()
                        .iter()
                        .any(|it| it.overlaps(Operand::Physical { first: Physical::EXEC, dwords: 2 }));
                if reads_exec && instruction.opcode == Opcode::COPY && lanes != Lanes::Active {
                    instruction.opcode =
                        if instruction.dst().dwords() == 1 { Opcode::S_MOV_B32 } else { Opcode::S_MOV_B64 };
                }
                self.code.push(Instruction { lanes: if reads_exec { lanes } else { Lanes::Active }, ..instruction });
            }
        }
        if let Some(result) = pooled.filter(|_| results(&original).next().is_some_and(|it| self.needs_copy[it.index()]))
        {
            self.copy_out(function, result, &original);
        }
    }

    fn copy(&mut self, to: Operand, from: Operand, lanes: Lanes, origin: &Instruction) {
        for dword in (0..to.dwords()).filter(|_| to != from) {
            let operands = Unary { dst: to.part(dword, 1), src0: from.part(dword, 1) };
            self.code.push(Instruction {
                lanes,
                rule: origin.rule,
                ..Instruction::new(Opcode::V_MOV_B32, operands, origin.location)
            });
        }
    }

    /// Gives the ordinary readers of a result its active lanes, in the register that they name.
    fn copy_out(&mut self, function: &mut Function, pooled: Operand, origin: &Instruction) {
        if pooled.dwords() == 1 {
            return self.copy(origin.dst(), pooled, Lanes::Active, origin);
        }
        let mut tuple = Instruction::new(Opcode::REG_SEQUENCE, ResultOnly { dst: origin.dst() }, origin.location);
        for dword in 0..pooled.dwords() {
            let part = function.new_register(RegisterClass::VGPR);
            self.copy(part, pooled.part(dword, 1), Lanes::Active, origin);
            tuple.operands.push(part);
        }
        self.code.push(tuple);
    }
}
