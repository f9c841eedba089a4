//! Checks the shape that the module comment promises. `ir::verify` checks types and dominance.

use crate::cfg::{Dominators, Graph, Loops};
use crate::diagnostic::{Error, Result};
use crate::forms::ir::{BlockId, Body, Op, Type, ValueId};
use crate::stages::prepare::Prepared;

struct Checker<'a> {
    prepared: &'a Prepared<'a>,
    body: &'a Body,
    graph: Graph,
    dominators: Dominators,
    loops: Loops,
    homes: Vec<BlockId>,
}

type Verdict = Result<(), &'static str>;

fn require(condition: bool, complaint: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint) }
}

impl Prepared<'_> {
    pub fn verify(&self) -> Result<()> {
        let body = &*self.body;
        let graph = Graph::new(body.blocks.len(), |block| body.successors(block).iter().copied());
        let dominators = Dominators::new(&graph);
        let mut homes = vec![BlockId::ENTRY; body.values.len()];
        graph.blocks().for_each(|block| body[block].instructions.iter().for_each(|id| homes[id.index()] = block));
        let checker =
            Checker { prepared: self, body, loops: Loops::new(&graph, &dominators), graph, dominators, homes };
        for block in body.block_ids() {
            let complain = |id: ValueId, complaint| Error::new(body[id].location, format!("in {block}, {complaint}"));
            checker.check_edges(block).map_err(|complaint| complain(body.terminator(block), complaint))?;
            for &id in &body[block].instructions {
                checker.check_instruction(block, id).map_err(|complaint| complain(id, complaint))?;
            }
        }
        Ok(())
    }
}

impl Checker<'_> {
    fn ending(&self, block: BlockId) -> Op {
        self.body[self.body.terminator(block)].op
    }

    fn check_edges(&self, block: BlockId) -> Verdict {
        let (successors, next) = (self.graph.successors(block), BlockId(block.0 + 1));
        require(self.dominators.is_reachable(block), "the code cannot be reached")?;
        require(
            successors.is_empty() == (next.index() == self.graph.block_count()),
            "only the last block may end the function",
        )?;
        let is_ordered = |&target: &BlockId| target > block || self.dominators.dominates(target, block);
        require(successors.iter().all(is_ordered), "an edge leads backward, and not to a header")?;
        if let Some(id) = self.loops.innermost(block).filter(|&id| self.loops.header(id) != block) {
            require(self.loops.contains(id, BlockId(block.0 - 1)), "a loop is not contiguous")?;
        }
        let has_phis = |&target: &BlockId| self.body[self.body[target].instructions[0]].op == Op::Phi;
        match (self.ending(block), successors) {
            (Op::Branch, [first, second]) => {
                require(first != second && !successors.iter().any(has_phis), "a critical edge remains")
            }
            (Op::If | Op::Else, &[first, join]) => {
                require(first == next && self.graph.predecessors(first) == [block], "a region has another entry")?;
                let last = BlockId(join.0 - 1);
                require(
                    self.graph.predecessors(join) == [block, last] && self.ending(last) == Op::Jump,
                    "a join is malformed",
                )?;
                let closer = self.body[join].instructions.iter().find(|&&id| self.body[id].op != Op::Phi);
                require(
                    closer.is_some_and(|&id| self.body.operands(id) == [self.body.terminator(block)]),
                    "a mask is not restored",
                )
            }
            (Op::Loop, &[header, exit]) => {
                require(
                    exit == next && self.graph.predecessors(exit) == [block] && !has_phis(&exit),
                    "a loop's exit is malformed",
                )?;
                require(self.graph.predecessors(header).len() == 2, "a divergent loop has another latch")
            }
            _ => Ok(()),
        }
    }

    fn check_instruction(&self, block: BlockId, id: ValueId) -> Verdict {
        let (op, operands) = (self.body[id].op, self.body.operands(id));
        let is_divergent = |id: ValueId| self.prepared.uniformity.is_divergent(id);
        for (position, &operand) in operands.iter().enumerate() {
            let place = if op == Op::Phi { self.body.targets(id)[position] } else { block };
            let may_leave = matches!(self.body[operand].op, Op::LeaveLoop | Op::MergeLanes | Op::IfBreak);
            let mut left = self.loops.left(self.homes[operand.index()], place).skip(may_leave.into());
            let is_divergent_loop = |id| {
                self.graph
                    .predecessors(self.loops.header(id))
                    .iter()
                    .any(|&latch| self.ending(latch) == Op::Loop && self.loops.contains(id, latch))
            };
            require(!left.any(is_divergent_loop), "a value leaves a divergent loop unmarked")?;
        }
        match op {
            Op::Branch | Op::Phi => require(
                is_divergent(id) || !operands.iter().any(|&id| is_divergent(id)),
                "a uniform value has a divergent operand",
            )
            .and(require(op == Op::Phi || !is_divergent(id), "a branch is divergent")),
            Op::MergeLanes => require(self.body[id].ty == Type::I1 && is_divergent(id), "a merge of lanes is uniform"),
            Op::Switch | Op::MemCopy { .. } | Op::MemSet { .. } | Op::Lifetime { .. } => {
                Err("an instruction was not expanded")
            }
            _ => Ok(()),
        }
    }
}
