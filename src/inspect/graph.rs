//! A DAG or a control-flow graph as boxes of text and edges, ready to be drawn.

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

use super::escape::{self, shortened};
use super::listing::{Block, node_text};
use super::{layout, svg};
use crate::diagnostic::Location;
use crate::forms::dag::demand::{self, Demand};
use crate::forms::dag::{Dag, Function, NodeId, NodeTable};
use crate::ops::{Op, Type};

const NODE_COLUMNS: usize = 30;
/// How many characters of a line a block shows, alone and on the page.
pub const WIDE_BLOCKS: usize = 56;
pub const NARROW_BLOCKS: usize = 36;
const BLOCK_LINES: usize = 16;

/// A DAG or a control-flow graph.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(super) title: String,
    /// In the order in which they are drawn, from the top.
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub lines: Vec<String>,
    /// The whole text, if the lines leave some out.
    pub tooltip: Option<String>,
    pub kind: Kind,
    pub location: Location,
    /// For a block, where each line comes from, and where those do that are left out.
    pub line_locations: Vec<Location>,
    pub hidden: Vec<Location>,
    /// The label of the block that begins with this node.
    pub begins: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Uniform,
    Divergent,
    /// The order of effects.
    Chain,
}

impl Kind {
    fn of(divergent: bool) -> Self {
        if divergent { Self::Divergent } else { Self::Uniform }
    }

    fn dot_attributes(self) -> &'static str {
        match self {
            Self::Uniform => "color=\"#2f6fd0\"",
            Self::Divergent => "color=\"#d9640f\", penwidth=2",
            Self::Chain => "color=\"#7b8494\", style=dashed",
        }
    }
}

impl Graph {
    /// The live nodes. Constants are written in their users, which halves the picture.
    pub(super) fn of_dag(function: &Function) -> Self {
        let (dag, demand, mut graph) = (&function.dag, demand::of(function), Self::default());
        let mut places = NodeTable::<Option<usize>>::new(dag);
        let mut order = Vec::new();
        for block in dag.block_ids() {
            let first = order.len();
            operands_first(dag, dag.nodes_of(block), &demand, &mut places, &mut order);
            graph.nodes.extend(order[first..].iter().map(|&id| node_of(function, id)));
            if let Some(node) = graph.nodes.get_mut(first).filter(|_| dag.blocks.len() > 1) {
                node.begins = Some(block.to_string());
            }
        }
        for (to, &id) in order.iter().enumerate() {
            let node = &dag[id];
            let incoming = (node.op == Op::Parameter).then(|| dag.incoming(&function.frame.flow, id));
            let values = dag.operands(id).iter().copied().chain(incoming.into_iter().flatten());
            let chain = node.chain.is_some().then_some((node.chain, Kind::Chain));
            let sources = chain.into_iter().chain(values.map(|value| (value, Kind::of(dag[value].divergent))));
            graph.edges.extend(sources.filter_map(|(from, kind)| Some(Edge { from: places[from]?, to, kind })));
        }
        graph
    }

    pub(super) fn of_blocks(blocks: &[Block], columns: usize) -> Self {
        let mut graph = Self::default();
        for (from, block) in blocks.iter().enumerate() {
            let kind = Kind::of(block.diverges);
            let targets: Vec<_> = block.successors.iter().map(|to| blocks[to.index()].label.as_str()).collect();
            let arrow = if targets.is_empty() { "" } else { "  → " };
            let mut lines = vec![format!("{}{arrow}{}", block.label, targets.join(", "))];
            lines.extend(block.lines.iter().map(|line| shortened(&line.text, columns)));
            let mut line_locations: Vec<_> =
                [Location::NONE].into_iter().chain(block.lines.iter().map(|line| line.location)).collect();
            let mut hidden = Vec::new();
            if lines.len() > BLOCK_LINES + 1 {
                let middle = BLOCK_LINES / 2..lines.len() - BLOCK_LINES / 2;
                lines.splice(middle.clone(), [format!("… {} more", middle.len())]);
                hidden.extend(line_locations.splice(middle, [Location::NONE]));
            }
            graph.nodes.push(Node {
                lines,
                tooltip: None,
                kind,
                location: Location::NONE,
                line_locations,
                hidden,
                begins: None,
            });
            graph.edges.extend(block.successors.iter().map(|to| Edge { from, to: to.index(), kind }));
        }
        graph
    }

    /// A picture that needs no other file.
    pub fn svg(&self) -> String {
        svg::document(self, &layout::arrange(self))
    }

    /// The graph in Graphviz's language.
    pub fn dot(&self) -> String {
        let mut graph = DiGraph::with_capacity(self.nodes.len(), self.edges.len());
        self.nodes.iter().for_each(|node| _ = graph.add_node(node));
        self.edges
            .iter()
            .for_each(|edge| _ = graph.add_edge(NodeIndex::new(edge.from), NodeIndex::new(edge.to), edge.kind));
        let node_attributes = |_, (_, node): (_, &&Node)| {
            let label: String = node.lines.iter().map(|line| escape::dot(line) + "\\l").collect();
            let tooltip = node.tooltip.as_ref().map(|text| format!("tooltip=\"{}\", ", escape::dot(text)));
            format!("label=\"{label}\", {}{}", tooltip.unwrap_or_default(), node.kind.dot_attributes())
        };
        let edge_attributes =
            |_, edge: petgraph::graph::EdgeReference<'_, Kind>| edge.weight().dot_attributes().to_owned();
        let config = [Config::GraphContentOnly, Config::NodeNoLabel, Config::EdgeNoLabel];
        let content = Dot::with_attr_getters(&graph, &config, &edge_attributes, &node_attributes);
        let title = escape::dot(&self.title);
        format!("digraph {{\n    label=\"{title}\"\n    node [shape=box, fontname=monospace]\n{content:?}}}\n")
    }
}

/// Orders a block's nodes depth first from its effects, so that each expression stands together, just above its user.
fn operands_first(
    dag: &Dag,
    nodes: &[NodeId],
    demand: &NodeTable<Demand>,
    places: &mut NodeTable<Option<usize>>,
    order: &mut Vec<NodeId>,
) {
    let is_drawn = |id: NodeId| (demand[id].live || dag[id].op == Op::Entry) && dag[id].op != Op::Constant;
    let (terminator, rest) = nodes.split_last().map_or((None, nodes), |(last, rest)| (Some(last), rest));
    let chained = rest.iter().filter(|&&id| dag[id].has_effects);
    let mut stack = Vec::new();
    for &root in chained.chain(rest.iter().rev()).chain(terminator) {
        stack.push((root, false));
        while let Some((id, is_expanded)) = stack.pop() {
            if places[id].is_some() || !is_drawn(id) {
                continue;
            }
            if is_expanded {
                places[id] = Some(order.len());
                order.push(id);
                continue;
            }
            stack.push((id, true));
            let chain = Some(dag[id].chain).filter(|chain| chain.is_some());
            stack.extend(dag.operands(id).iter().copied().rev().chain(chain).map(|operand| (operand, false)));
        }
    }
}

fn node_of(function: &Function, id: NodeId) -> Node {
    let dag = &function.dag;
    let text = node_text(function, id, |operand| dag[operand].op == Op::Constant);
    let (result, operation) = text.trim_end_matches(" ; divergent").split_once(" = ").unwrap_or_default();
    let brief =
        if dag[id].op.info().accesses_memory { operation.split(" (").next().unwrap_or(operation) } else { operation };
    let lines = vec![result.to_owned(), shortened(brief, NODE_COLUMNS)];
    let kind = if dag[id].ty == Type::VOID { Kind::Chain } else { Kind::of(dag[id].divergent) };
    Node {
        tooltip: (lines[1] != operation).then(|| text.clone()),
        lines,
        kind,
        location: dag[id].location,
        line_locations: Vec::new(),
        hidden: Vec::new(),
        begins: None,
    }
}
