//! Each form of a function as blocks of lines, and each line with the IR instruction and the rule that it came from.

use super::costs::{self, Cost};
use super::graph::Graph;
use crate::cfg::BlockId;
use crate::diagnostic::Location;
use crate::forms::dag::demand;
use crate::forms::machine_code::Code;
use crate::forms::{dag, ir, mir};
use crate::stages::print;
use crate::target::{Implicit, Opcode, RuleId};
use crate::{Stage, ops};

pub struct Listing {
    pub stage: Stage,
    pub blocks: Vec<Block>,
    pub dag: Option<Graph>,
}

pub struct Block {
    pub label: String,
    pub lines: Vec<Line>,
    pub successors: Vec<BlockId>,
    /// Lanes may leave by different edges.
    pub diverges: bool,
}

pub struct Line {
    pub text: String,
    pub location: Location,
    pub rule: RuleId,
    /// In assembly, on the first line of an instruction.
    pub cost: Option<Cost>,
}

impl Listing {
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks.iter().flat_map(|block| &block.lines)
    }

    /// The printer gives a line to the signature, to each label and to each instruction.
    pub fn of_ir(stage: Stage, module: &ir::Module, function: &ir::Function, body: &ir::Body) -> Self {
        let text = module.display_function(function, body).to_string();
        let mut texts = text.lines().skip(1).map(str::trim);
        let block = |id: BlockId| {
            let lines = body[id].instructions.iter().zip(texts.by_ref().skip(1));
            let line = |(&value, text): (&ir::ValueId, &str)| Line {
                text: ir::readable(text).into(),
                cost: None,
                location: body[value].location,
                rule: RuleId::NONE,
            };
            Block {
                label: id.to_string(),
                lines: lines.map(line).collect(),
                successors: body.successors(id).to_vec(),
                diverges: matches!(body[body.terminator(id)].op, ir::Op::If | ir::Op::Else | ir::Op::Loop),
            }
        };
        Self { stage, blocks: body.block_ids().map(block).collect(), dag: None }
    }

    pub fn of_dag(stage: Stage, function: &dag::Function) -> Self {
        use ops::Op::{DivergentElse, DivergentIf, DivergentLoop};
        let (dag, demand) = (&function.dag, demand::of(function));
        let line = |&id: &dag::NodeId| Line {
            text: node_text(function, id, |_| false),
            location: dag[id].location,
            rule: dag[id].rule,
            cost: None,
        };
        let block = |id: BlockId| Block {
            label: id.to_string(),
            lines: dag.nodes_of(id).iter().filter(|&&node| demand[node].live).map(line).collect(),
            successors: function.frame.flow.graph.successors(id).to_vec(),
            diverges: dag
                .nodes_of(id)
                .last()
                .is_some_and(|&last| matches!(dag[last].op, DivergentIf | DivergentElse | DivergentLoop)),
        };
        Self { stage, blocks: dag.block_ids().map(block).collect(), dag: None }
    }

    pub fn of_mir(stage: Stage, function: &mir::Function) -> Self {
        Self::of_machine(stage, function, |instruction| {
            let mut text = String::new();
            mir::print_instruction(function, instruction, &mut text);
            (ir::readable(&text).into(), None)
        })
    }

    /// A block that is a branch's target has the label that the branch names.
    pub fn of_assembly(function: &mir::Function, code: &Code) -> Self {
        let (text, spans) = print::text::print_with_spans(code);
        let (mut spans, mut costs) = (spans.into_iter(), costs::of(function, code).into_iter());
        let mut listing = Self::of_machine(Stage::Print, function, |_| {
            (spans.next().map_or("", |span| &text[span]).into(), costs.next())
        });
        for (number, label) in text.lines().filter_map(|line| {
            let label = line.strip_suffix(':').filter(|label| label.starts_with(".LBB"))?;
            Some((label.rsplit_once('_')?.1.parse::<usize>().ok()?, label))
        }) {
            if let Some(block) = listing.blocks.get_mut(number) {
                block.label = label.into();
            }
        }
        listing
    }

    /// An instruction may be printed as any number of lines.
    fn of_machine(
        stage: Stage,
        function: &mir::Function,
        mut print: impl FnMut(&mir::Instruction) -> (String, Option<Cost>),
    ) -> Self {
        let block = |(number, block): (usize, &mir::Block)| {
            let mut lines = Vec::with_capacity(block.instructions.len());
            for instruction @ &mir::Instruction { location, rule, .. } in &block.instructions {
                let (text, mut cost) = print(instruction);
                lines.extend(text.lines().map(|text| Line {
                    text: text.trim().into(),
                    location,
                    rule,
                    cost: cost.take(),
                }));
            }
            let parting = block.instructions.iter().rfind(|instruction| parts_lanes(instruction, function));
            let mut successors = block.successors.to_vec();
            // Without a branch around the region, the lanes that are off still skip it.
            if let Some(parting) = parting.filter(|_| successors.len() == 1) {
                let rejoins = |it: &mir::Instruction| it.writes_exec() && it.location == parting.location;
                let join = (number + 2..function.blocks.len())
                    .find(|&later| function.blocks[later].instructions.iter().any(rejoins));
                successors.push(BlockId::new(join.unwrap_or(function.blocks.len() - 1)));
                successors.dedup();
            }
            Block { label: format!("bb.{number}"), lines, successors, diverges: parting.is_some() }
        };
        Self { stage, blocks: function.blocks.iter().enumerate().map(block).collect(), dag: None }
    }
}

/// Whether it branches on exec, or turns lanes off as an `if` or an `else` does, which need no branch.
fn parts_lanes(instruction: &mir::Instruction, function: &mir::Function) -> bool {
    use Opcode::{S_AND_SAVEEXEC_B32, S_AND_SAVEEXEC_B64, S_ANDN2_SAVEEXEC_B32, S_ANDN2_SAVEEXEC_B64};
    let narrows = matches!(
        instruction.opcode,
        S_AND_SAVEEXEC_B32 | S_AND_SAVEEXEC_B64 | S_ANDN2_SAVEEXEC_B32 | S_ANDN2_SAVEEXEC_B64
    );
    instruction.branch_target().is_some() && instruction.info().reads.contains(Implicit::EXEC)
        || narrows
        || instruction.opcode == Opcode::S_XOR_MASK.for_wave(function.target) && instruction.writes_exec()
}

pub fn node_text(function: &dag::Function, id: dag::NodeId, in_place: impl Fn(dag::NodeId) -> bool) -> String {
    let mut text = String::new();
    // Writing to a string does not fail.
    let _ = dag::print_node(function, id, in_place, &mut text);
    ir::readable(&text).into()
}
