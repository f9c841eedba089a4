//! A forward sweep that makes each live node of a DAG anew in another.

use smallvec::SmallVec;

use super::Builder;
use crate::diagnostic::Result;
use crate::forms::dag::demand::Demand;
use crate::forms::dag::{Dag, Edge, Function, NodeId, NodeTable, Shape};
use crate::matcher::{Phase, Rules};
use crate::ops::Op;

/// What a stage does with each kind of old node.
pub trait Sweep<'a> {
    fn builder(&mut self) -> &mut Builder<'a>;
    fn parameter(&mut self, old: NodeId);
    fn node(&mut self, old: NodeId);
    /// Appends what the new parameters for `old`'s type receive.
    fn argument(&mut self, old: NodeId, arguments: &mut Vec<NodeId>);
    fn terminator(&mut self, old: NodeId, edges: SmallVec<[Edge; 2]>);

    fn run(&mut self, dag: &Dag, demand: &NodeTable<Demand>) -> Result<()> {
        for block in dag.block_ids() {
            self.builder().begin_block();
            let Some((&terminator, nodes)) = dag.nodes_of(block).split_last() else { continue };
            for &old in nodes.iter().filter(|&&old| demand[old].live) {
                self.builder().stand_at(dag, old);
                if dag[old].op == Op::Parameter {
                    self.parameter(old)
                } else {
                    self.node(old)
                }
                self.builder().check_size()?;
            }
            self.builder().stand_at(dag, terminator);
            let mut edges = SmallVec::new();
            for edge in &dag.blocks[block.index()].edges {
                let mut arguments = Vec::with_capacity(edge.arguments.len());
                for (&old, &parameter) in edge.arguments.iter().zip(&dag.blocks[edge.target.index()].parameters) {
                    if demand[parameter].live {
                        self.argument(old, &mut arguments);
                        self.builder().check_size()?;
                    }
                }
                edges.push(Edge { target: edge.target, arguments });
            }
            self.terminator(terminator, edges);
        }
        Ok(())
    }
}

impl Builder<'_> {
    /// New nodes come from where the old one did.
    fn stand_at(&mut self, dag: &Dag, old: NodeId) {
        (self.location, self.rule) = (dag[old].location, dag[old].rule);
    }
}

/// Rebuilds a DAG node for node. `replace` gets each old node with its shape, whose flags it may change, and its new
/// operands; it may give a replacement. Rules are tried again only on the users of what has changed.
pub fn rebuild<Replace>(
    function: &Function,
    demand: &NodeTable<Demand>,
    rules: &Rules,
    phase: Phase,
    replace: Replace,
) -> Result<Dag>
where
    Replace: FnMut(&mut Builder<'_>, NodeId, &mut Shape, &[NodeId]) -> Option<NodeId>,
{
    let old = &function.dag;
    let builder = Builder::after(&function.frame, rules, phase, old.order().len() * 9 / 8 + 16);
    let mut sweep = OneForOne {
        old,
        builder,
        new: NodeTable::new(old),
        is_copy: NodeTable::new(old),
        operands: Vec::new(),
        replace,
    };
    sweep.run(old, demand)?;
    sweep.builder.finish()
}

struct OneForOne<'a, Replace> {
    old: &'a Dag,
    builder: Builder<'a>,
    new: NodeTable<NodeId>,
    /// The new node differs from the old only in its operands and flags.
    is_copy: NodeTable<bool>,
    operands: Vec<NodeId>,
    replace: Replace,
}

impl<Replace> OneForOne<'_, Replace> {
    #[inline]
    fn map_operands(&mut self, old: NodeId) {
        self.operands.clear();
        for &operand in self.old.operands(old) {
            self.operands.push(self.new[operand]);
        }
    }
}

impl<'a, Replace> Sweep<'a> for OneForOne<'a, Replace>
where
    Replace: FnMut(&mut Builder<'_>, NodeId, &mut Shape, &[NodeId]) -> Option<NodeId>,
{
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    fn parameter(&mut self, old: NodeId) {
        self.new[old] = self.builder.parameter(self.old[old].ty, self.old[old].divergent);
    }

    fn node(&mut self, old: NodeId) {
        self.map_operands(old);
        let mut shape = self.old[old].shape();
        let replacement = (self.replace)(&mut self.builder, old, &mut shape, &self.operands);
        let (before, builder, is_copy) = (self.old, &mut self.builder, &mut self.is_copy);
        let looks_the_same = |(&old, &new): (&NodeId, &NodeId)| {
            is_copy[old] || {
                let (old, new) = (&before[old], &builder.dag[new]);
                (old.op, old.facts, old.divergent) == (new.op, new.facts, new.divergent)
            }
        };
        self.new[old] = match replacement {
            Some(replacement) => replacement,
            None if !self.operands.is_empty()
                && before.operands(old).iter().zip(&self.operands).all(looks_the_same) =>
            {
                is_copy[old] = true;
                builder.copy(&before[old], shape.flags, &self.operands)
            }
            None => builder.node(shape, &self.operands),
        };
    }

    fn argument(&mut self, old: NodeId, arguments: &mut Vec<NodeId>) {
        arguments.push(self.new[old]);
    }

    fn terminator(&mut self, old: NodeId, edges: SmallVec<[Edge; 2]>) {
        self.map_operands(old);
        self.new[old] = self.builder.terminate(self.old[old].shape(), &self.operands, edges);
    }
}
