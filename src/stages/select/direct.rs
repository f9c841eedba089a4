//! The nodes that name their instruction, and those that stand for one of the `lanes` stage's pseudo instructions.

use super::emit::Emitter;
use super::operands::NodeValue;
use crate::cfg::BlockId;
use crate::forms::dag::NodeId;
use crate::forms::mir::shapes::{Jump, ValueOnly};
use crate::forms::mir::{Block, Function, Instruction, Operand, Operands};
use crate::ops::{AccessFlags, MemoryAccess, Op};
use crate::target::{Bank, Convention, Field, Implicit, Opcode, Physical, ShaderStage};

pub fn lane_pseudo(op: Op) -> Option<Opcode> {
    Some(match op {
        Op::InQuads => Opcode::WQM,
        Op::InQuadsIfAny => Opcode::SOFT_WQM,
        Op::InWholeWave => Opcode::STRICT_WWM,
        Op::InActiveQuads => Opcode::STRICT_WQM,
        Op::SetInactive => Opcode::V_SET_INACTIVE_B32,
        Op::LiveMask => Opcode::SI_LIVE_MASK,
        Op::KillPixels => Opcode::SI_KILL_I1_TERMINATOR,
        Op::Demote => Opcode::SI_DEMOTE_I1,
        _ => return None,
    })
}

impl Emitter<'_> {
    pub fn machine(&mut self, operands: &[NodeId]) -> NodeValue {
        let node = &self.dag[self.node];
        let opcode = Opcode::ALL[self.dag[operands[0]].payload as usize];
        let info = opcode.info();
        let (sources, mut further) = operands[1..].split_at(info.sources().len());
        let mut listed = Operands::new();
        for (slot, &source) in info.sources().iter().zip(sources) {
            listed.push(self.sized_operand(source, slot.accepts.home()));
        }
        if let (true, [m0]) = (info.inputs.contains(Implicit::M0), further) {
            let m0 = self.operand(self.values[*m0], Bank::Scalar, 1);
            self.set_m0(m0);
            further = &[];
        }
        for &piece in further {
            listed.push(self.sized_operand(piece, Bank::Vector));
        }
        let result = (info.results == 1).then(|| self.new_register(Bank::Vector, node.ty.dwords() as u8));
        listed.insert_many(0, result);
        self.push(opcode, &listed).memory = info.memory.map(|_| node.access());
        self.restore_lds_bound();
        result.map_or(NodeValue::Undefined, NodeValue::Register)
    }

    /// A constant of two dwords becomes a tuple, since the place that it stands in may not tell its size.
    fn sized_operand(&mut self, node: NodeId, bank: Bank) -> Operand {
        let (mut value, dwords) = (self.values[node], self.dag[node].ty.dwords() as u8);
        if matches!(value, NodeValue::Constant(..)) && dwords == 2 {
            value = self.sequence(&[self.dword(value, 0), self.dword(value, 1)]);
        }
        self.operand(value, bank, dwords)
    }

    pub fn lane_operation(&mut self, opcode: Opcode, operands: &[NodeId]) -> NodeValue {
        let (info, target) = (opcode.info(), self.target);
        let mut listed = Operands::new();
        for (position, slot) in info.sources().iter().enumerate() {
            let value = operands.get(position).map_or(NodeValue::Undefined, |&operand| self.values[operand]);
            listed.push(self.operand(value, slot.accepts.home(), slot.dwords(target)));
        }
        let result = info.operand(Field::Dst).map(|slot| self.new_register(slot.accepts.home(), slot.dwords(target)));
        listed.insert_many(0, result);
        self.push(opcode, &listed);
        result.map_or(NodeValue::Undefined, NodeValue::Register)
    }

    /// In a pixel shader, what sees which lanes are on stays behind whatever needed the helper lanes before it.
    pub fn keep_behind_helpers(&mut self) {
        let node = &self.dag[self.node];
        let sees_lanes = match node.op {
            Op::Ballot | Op::SetInactive => true,
            Op::Readfirstlane => self.dag[self.dag.operand(self.node, 0)].divergent,
            _ => false,
        };
        if sees_lanes && self.function.interface.convention == Convention::Shader(ShaderStage::Pixel) {
            self.push(Opcode::SCHED_BARRIER, ValueOnly { value: 0 });
            self.scc_writer = None;
        }
    }

    /// Makes the last instruction one on the global data share, if that is where its access goes. m0 has been set.
    pub fn reach_gds(&mut self, access: Option<MemoryAccess>) {
        let Some(last) = self.code.last_mut().filter(|_| is_gds(access)) else { return };
        if let Some(gds) = last.get_mut(Field::Gds) {
            *gds = Operand::Immediate(1);
        }
        if !last.info().reads_on(self.target).contains(Implicit::M0) {
            last.operands.push(Operand::Physical { first: Physical::M0, dwords: 1 });
        }
        self.restore_lds_bound();
    }

    fn restore_lds_bound(&mut self) {
        if self.m0_bounds_lds && self.m0.is_some() {
            self.set_m0(Operand::Immediate(-1));
        }
    }
}

pub fn is_gds(access: Option<MemoryAccess>) -> bool {
    access.is_some_and(|access| access.flags.contains(AccessFlags::GDS))
}

/// A kill may end the wave, so it has to end its block.
pub fn split_at_kills(function: &mut Function) {
    let is_kill = |it: &Instruction| matches!(it.opcode, Opcode::SI_KILL_I1_TERMINATOR | Opcode::SI_DEMOTE_I1);
    // Where the pieces of each block begin.
    let mut starts = vec![0];
    for block in &function.blocks {
        starts.push(starts[starts.len() - 1] + 1 + block.instructions.iter().filter(|it| is_kill(it)).count());
    }
    if starts[function.blocks.len()] == function.blocks.len() {
        return;
    }
    for Block { instructions, successors } in std::mem::take(&mut function.blocks) {
        let mut piece = Vec::new();
        for mut instruction in instructions {
            let is_phi = instruction.opcode == Opcode::PHI;
            for operand in &mut instruction.operands {
                if let Operand::Block(block) = operand {
                    *block = BlockId::new(if is_phi { starts[block.index() + 1] - 1 } else { starts[block.index()] });
                }
            }
            let (ends_piece, location) = (is_kill(&instruction), instruction.location);
            piece.push(instruction);
            if ends_piece {
                let target = BlockId::new(function.blocks.len() + 1);
                piece.push(Instruction::new(Opcode::S_BRANCH, Jump { target }, location));
                function
                    .blocks
                    .push(Block { instructions: std::mem::take(&mut piece), successors: smallvec::smallvec![target] });
            }
        }
        let successors = successors.iter().map(|block| BlockId::new(starts[block.index()])).collect();
        function.blocks.push(Block { instructions: piece, successors });
    }
}
