//! Sets exec for the instructions that the `lanes` stage has marked, and keeps the mask of live pixels.
//!
//! ```text
//! at the start           s_mov live, exec; s_wqm exec, exec
//! I ; live               s_and_saveexec keeper, live; I; s_mov exec, keeper
//! I ; wave               s_or_saveexec keeper, -1; I; s_mov exec, keeper
//! I ; quads              s_mov keeper, exec; s_wqm exec, exec; I; s_mov exec, keeper
//! SI_EXIT_WQM            s_and exec, exec, live
//! SI_KILL c              s_andn2 keeper, exec, c; s_andn2 exec, exec, keeper; s_andn2 live, live, keeper; s_cbranch_scc0 end
//! SI_DEMOTE c            the same, but exec keeps each quad that has a live lane
//! ```

use crate::cfg::BlockId;
use crate::diagnostic::Location;
use crate::forms::mir::shapes::IntoOperands;
use crate::forms::mir::shapes::{Binary, Jump, ScalarComparison, Unary, ValueOnly};
use crate::forms::mir::{Block, Function, Instruction, Lanes, Operand};
use crate::target::{Feature, Field, Implicit, Opcode, Physical, Target};

struct Writer {
    target: Target,
    exec: Operand,
    keeper: Operand,
    live: Operand,
    /// Keeps SCC while exec is changed.
    spare: Operand,
    /// The block that ends a wave without live pixels.
    end: BlockId,
    location: Location,
    code: Vec<Instruction>,
}

pub fn lower(function: &mut Function) {
    let Some(first) = function.interface.lane_masks else { return };
    let (target, dwords) = (function.target, function.target.mask_dwords());
    let [exec, keeper, live] =
        [Physical::EXEC, first, first.plus(dwords.into())].map(|first| Operand::Physical { first, dwords });
    let spare = Operand::Physical { first: first.plus(2 * u16::from(dwords)), dwords: 1 };
    let end = BlockId::new(function.blocks.len());
    let mut writer = Writer { target, exec, keeper, live, spare, end, location: Location::NONE, code: Vec::new() };
    let instructions = || function.blocks.iter().flat_map(|block| &block.instructions);
    let has_helpers = instructions().any(|it| it.opcode == Opcode::SI_EXIT_WQM);
    // A shader may begin by choosing its lanes.
    let preamble = function.blocks[0].instructions.iter().take_while(|it| it.info().format.is_scalar_alu());
    let start = preamble.enumerate().find(|(_, it)| it.writes_exec()).map_or(0, |(at, _)| at + 1);
    let is_own = |it: &Instruction| it.opcode.info().format.is_scalar_alu() && it.get(Field::Dst) == Some(exec);
    let start = if start > 0 && is_own(&function.blocks[0].instructions[start - 1]) { start } else { 0 };
    for block in &mut function.blocks {
        writer.block(block);
    }
    if function.blocks.iter().any(|block| block.successors.contains(&end)) {
        function.blocks.push(writer.end_wave(function.interface.may_skip_export));
    }
    if function.interface.convention.is_entry()
        && function
            .blocks
            .iter()
            .flat_map(|block| &block.instructions)
            .any(|it| it.uses().iter().any(|it| it.overlaps(live)))
    {
        writer.location = Location::NONE;
        writer.copy(live, exec);
        if has_helpers {
            writer.keeping_scc(&function.blocks[0].instructions[start..], |writer| writer.whole_quads(exec, exec));
        }
        function.blocks[0].instructions.splice(start..start, writer.code);
    }
}

impl Writer {
    fn push(&mut self, opcode: Opcode, operands: impl IntoOperands) {
        self.code.push(Instruction::new(opcode.for_wave(self.target), operands, self.location));
    }

    fn copy(&mut self, dst: Operand, src0: Operand) {
        self.push(Opcode::S_MOV_MASK, Unary { dst, src0 });
    }

    fn whole_quads(&mut self, dst: Operand, src0: Operand) {
        self.push(self.target.by_wave([Opcode::S_WQM_B32, Opcode::S_WQM_B64]), Unary { dst, src0 });
    }

    fn block(&mut self, block: &mut Block) {
        let Self { exec, keeper, live, .. } = *self;
        let (instructions, mut lanes) = (std::mem::take(&mut block.instructions), Lanes::Active);
        for (position, instruction) in instructions.iter().enumerate() {
            let info = instruction.info();
            let is_indifferent = info.format.is_scalar_alu()
                && !instruction.has_side_effects()
                && !(info.reads | info.writes).contains(Implicit::EXEC)
                && !instruction.operands.iter().any(|operand| operand.overlaps(exec));
            if instruction.lanes != lanes && !is_indifferent {
                if lanes != Lanes::Active {
                    self.copy(exec, keeper);
                }
                (lanes, self.location) = (instruction.lanes, instruction.location);
                if lanes != Lanes::Active {
                    self.keeping_scc(&instructions[position..], |writer| writer.enter(lanes));
                }
            }
            self.location = instruction.location;
            match instruction.opcode {
                Opcode::SI_EXIT_WQM
                    if instructions.get(position + 1).is_some_and(|it| it.opcode == Opcode::S_ENDPGM) => {}
                Opcode::SI_EXIT_WQM => self.keeping_scc(&instructions[position..], |writer| {
                    writer.push(Opcode::S_AND_MASK, Binary { dst: exec, src0: exec, src1: live });
                }),
                Opcode::SI_KILL_I1_TERMINATOR | Opcode::SI_DEMOTE_I1 => {
                    self.kill(instruction);
                    block.successors.push(self.end);
                }
                _ => self.code.push(Instruction { lanes: Lanes::Active, ..instruction.clone() }),
            }
        }
        if lanes != Lanes::Active {
            self.copy(exec, keeper);
        }
        block.instructions = std::mem::take(&mut self.code);
    }

    /// For code that writes SCC. `rest` is what follows it in the block.
    fn keeping_scc(&mut self, rest: &[Instruction], write: impl FnOnce(&mut Self)) {
        let touches_scc = |it: &&Instruction| (it.info().reads | it.info().writes).contains(Implicit::SCC);
        let is_needed = rest.iter().find(touches_scc).is_some_and(|it| it.info().reads.contains(Implicit::SCC));
        let (spare, zero) = (self.spare, Operand::Immediate(0));
        if is_needed {
            self.push(Opcode::S_CSELECT_B32, Binary { dst: spare, src0: Operand::Immediate(1), src1: zero });
        }
        write(self);
        if is_needed {
            self.push(Opcode::S_CMP_LG_U32, ScalarComparison { src0: spare, src1: zero });
        }
    }

    fn enter(&mut self, lanes: Lanes) {
        let Self { exec, keeper, live, target, .. } = *self;
        match lanes {
            Lanes::Active => {}
            Lanes::WholeWave => {
                let opcode = target.by_wave([Opcode::S_OR_SAVEEXEC_B32, Opcode::S_OR_SAVEEXEC_B64]);
                self.push(opcode, Unary { dst: keeper, src0: Operand::Immediate(-1) });
            }
            Lanes::Live => {
                let opcode = target.by_wave([Opcode::S_AND_SAVEEXEC_B32, Opcode::S_AND_SAVEEXEC_B64]);
                self.push(opcode, Unary { dst: keeper, src0: live });
            }
            Lanes::WholeQuads => {
                self.copy(keeper, exec);
                self.whole_quads(exec, exec);
            }
        }
    }

    fn kill(&mut self, kill: &Instruction) {
        let Self { exec, keeper, live, .. } = *self;
        let without = |dst, src0, src1| Binary { dst, src0, src1 };
        self.push(Opcode::S_ANDN2_MASK, without(keeper, exec, kill.src0()));
        if kill.opcode == Opcode::SI_DEMOTE_I1 {
            self.push(Opcode::S_ANDN2_MASK, without(live, live, keeper));
            self.whole_quads(keeper, live);
            self.push(Opcode::S_AND_MASK, Binary { dst: exec, src0: exec, src1: keeper });
            self.push(Opcode::S_AND_MASK, Binary { dst: live, src0: live, src1: live });
        } else {
            self.push(Opcode::S_ANDN2_MASK, without(exec, exec, keeper));
            self.push(Opcode::S_ANDN2_MASK, without(live, live, keeper));
        }
        self.push(Opcode::S_CBRANCH_SCC0, Jump { target: self.end });
    }

    /// The hardware may wait for a last export, even from a wave without pixels.
    fn end_wave(&mut self, may_skip_export: bool) -> Block {
        if self.target.has_instruction(Opcode::EXP_DONE)
            && !(may_skip_export && self.target.has(Feature::OptionalExport))
        {
            self.copy(self.exec, Operand::Immediate(0));
            let operands: Vec<_> = (Opcode::EXP_DONE.info().operands().iter())
                .map(|slot| match slot.field {
                    Field::ExportTarget => Operand::Immediate(self.target.empty_export().into()),
                    Field::ValidMask => Operand::Immediate(1),
                    _ if slot.accepts.vgpr() => Operand::Physical { first: Physical::vgpr(0), dwords: 1 },
                    _ => Operand::Immediate(0),
                })
                .collect();
            self.push(Opcode::EXP_DONE, &operands);
        }
        self.push(Opcode::S_ENDPGM, ValueOnly { value: 0 });
        Block { instructions: std::mem::take(&mut self.code), ..Block::default() }
    }
}
