//! Walks the blocks. Phis become block parameters, and their operands the arguments of edges.

use smallvec::SmallVec;

use super::Translator;
use super::values::{Nodes, node_type};
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::dag::{Edge, Shape};
use crate::forms::ir::{Body, Op as IrOp, ValueId};
use crate::ops::{Op, Type};

/// For each block, what it passes to the phis of its successors, in their order.
fn outgoing_values(body: &Body) -> Vec<Vec<(BlockId, ValueId)>> {
    let mut outgoing = vec![Vec::new(); body.blocks.len()];
    for block in body.block_ids() {
        for &phi in body[block].instructions.iter().take_while(|&&id| body[id].op == IrOp::Phi) {
            for (from, &value) in body.targets(phi).iter().zip(body.operands(phi)) {
                outgoing[from.index()].push((block, value));
            }
        }
    }
    outgoing
}

impl Translator<'_> {
    pub(super) fn translate(&mut self) -> Result<()> {
        let body = self.body;
        self.nodes.location = self.function.symbol.location;
        self.lay_out_lds()?;
        for (block, outgoing) in body.block_ids().zip(outgoing_values(body)) {
            self.nodes.begin_block();
            if block == BlockId::ENTRY {
                self.initial_lanes()?;
                self.arguments()?;
            }
            for &id in &body[block].instructions {
                self.nodes.location = body[id].location;
                match body[id].op {
                    IrOp::Phi => self.phi(id)?,
                    op if op.is_terminator() => self.terminator(id, &outgoing)?,
                    op if op.is_call() => self.call(id, &body[block].instructions)?,
                    _ => self.instruction(id)?,
                }
                if self.remarks.enabled() {
                    self.note_takeover(id);
                }
                self.position += 1;
                self.nodes.check_size()?;
            }
        }
        self.check_stack_registers()
    }

    /// An instruction may turn out to be a node that an earlier one has made, or a constant.
    fn note_takeover(&mut self, id: ValueId) {
        let node = self.values[id.index()];
        if node.is_some()
            && !self.nodes.dag.operands(node).is_empty()
            && self.nodes.dag[node].location != self.body[id].location
        {
            self.remarks.taken_over(self.body[id].location, self.nodes.dag[node].location);
        }
        let is_constant = |id: ValueId| {
            let node = self.values[id.index()];
            node.is_some() && self.nodes.dag.constant(node).is_some()
        };
        if is_constant(id) {
            let discarded =
                self.body.operands(id).iter().filter(|&&it| !is_constant(it) && !self.body[it].is_constant());
            self.remarks.discards.extend(discarded.map(|&it| (self.body[it].location, self.body[id].location)));
        }
    }

    fn phi(&mut self, id: ValueId) -> Result<()> {
        let divergent = self.uniformity.is_divergent(id);
        if !self.body[id].ty.is_aggregate() {
            let parameter = self.nodes.parameter(node_type(self.body[id].ty)?, divergent);
            self.define(id, &[parameter]);
            return Ok(());
        }
        let types = self.leaf_types(self.body[id].ty)?;
        let parameters: Nodes = types.iter().map(|&(ty, _)| self.nodes.parameter(ty, divergent)).collect();
        self.define(id, &parameters);
        Ok(())
    }

    fn terminator(&mut self, id: ValueId, outgoing: &[(BlockId, ValueId)]) -> Result<()> {
        let mut edges = SmallVec::new();
        for &target in self.body.targets(id) {
            let mut arguments = Vec::new();
            for &(_, value) in outgoing.iter().filter(|&&(block, _)| block == target) {
                if self.body[value].ty.is_aggregate() {
                    arguments.extend(self.leaves(value)?);
                    self.nodes.check_size()?;
                } else {
                    arguments.push(self.value(value)?);
                }
            }
            edges.push(Edge { target, arguments });
        }
        let operands = self.body.operands(id);
        let op = match self.body[id].op {
            IrOp::Return => {
                let words = self.results(operands.first().copied().filter(|_| !self.has_left))?;
                self.nodes.terminate(Shape::new(Op::Ret, Type::VOID), &words, edges);
                return Ok(());
            }
            IrOp::Jump => Op::Jump,
            IrOp::Branch => Op::Branch,
            IrOp::If => Op::DivergentIf,
            IrOp::Else => Op::DivergentElse,
            IrOp::Loop => Op::DivergentLoop,
            IrOp::Unreachable => Op::Unreachable,
            op => unreachable!("`prepare` leaves no {op:?}"),
        };
        let operands = self.all_values(operands)?;
        self.values[id.index()] = self.nodes.terminate(Shape::new(op, node_type(self.body[id].ty)?), &operands, edges);
        Ok(())
    }
}
