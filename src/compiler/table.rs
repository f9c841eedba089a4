//! The table of stages.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::diagnostic::{Remarks, Result};
use crate::forms::mir::Checkpoint;
use crate::forms::{dag, mir};
use crate::matcher::Rules;
use crate::stages::{
    combine, expand, fixup, hazards, hints, lanes, legalize, merge, prepare, schedule, sdwa, waitcnt, workarounds,
};

/// A step of compilation. Stages compare by the order in which they run.
///
/// A stage keeps its number when cast to an integer, so those numbers do not tell the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Reads IR text.
    Parse,
    /// Inlines calls, promotes allocas and structurizes divergent control flow.
    Prepare,
    /// Builds the DAG.
    Build,
    /// Retypes copies of illegal types.
    Combine,
    /// Leaves only the types and operations that the GPU has.
    Legalize,
    /// Covers the DAG with machine instructions.
    Select,
    /// Moves per-lane scalar loads to the vector unit, and makes operands legal.
    Fixup,
    /// Merges adjacent loads and stores.
    Merge,
    /// Works around hardware bugs.
    Workarounds,
    /// Folds byte and word extractions into operand selectors.
    Sdwa,
    /// Orders instructions to hide latency.
    Schedule,
    /// Assigns registers.
    Regalloc,
    /// Expands pseudo instructions, and picks short encodings.
    Expand,
    /// Inserts waits.
    Waitcnt,
    /// Inserts wait states.
    Hazards,
    /// Prints assembly, or writes an object file.
    Print,
    /// Chooses the forms of branches, and encodes the instructions. It runs just before [`Self::Print`].
    Layout,
    /// Marks clauses and delays. It runs just before [`Self::Layout`].
    Hints,
    /// Decides what runs in helper lanes and in lanes that are off. It runs just before [`Self::Regalloc`].
    Lanes,
}

/// What a stage may consult beside its function.
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub rules: &'a Rules,
    pub disabled: &'a [String],
}

impl Tools<'_> {
    pub fn is_disabled(self, name: &str) -> bool {
        self.disabled.iter().any(|disabled| disabled == name)
    }
}

/// What a stage does, by the forms that it takes and leaves.
#[derive(Clone, Copy)]
pub enum Action {
    /// Done for the whole module, or for output.
    Outside,
    Prepare,
    Build,
    OnDag(fn(&mut dag::Function, Tools, &mut Remarks) -> Result<()>),
    Select,
    OnMir(fn(&mut mir::Function, &mut Remarks) -> Result<()>),
    /// A MIR pass with parts that can be disabled.
    OnMirInParts(fn(&mut mir::Function, Tools, &mut Remarks) -> Result<()>),
    Allocate,
    LayOut,
}

struct Row {
    stage: Stage,
    name: &'static str,
    /// LLVM's names for the passes that end at the same point.
    aliases: &'static [&'static str],
    optional: bool,
    action: Action,
}

const fn row(stage: Stage, name: &'static str, action: Action) -> Row {
    Row { stage, name, aliases: &[], optional: false, action }
}

const fn optional(stage: Stage, name: &'static str, action: Action) -> Row {
    Row { optional: true, ..row(stage, name, action) }
}

const TABLE: [Row; Stage::COUNT] = [
    row(Stage::Parse, "parse", Action::Outside),
    row(Stage::Prepare, "prepare", Action::Prepare),
    row(Stage::Build, "build", Action::Build),
    optional(
        Stage::Combine,
        "combine",
        Action::OnDag(|dag, tools, remarks| {
            combine::run(dag, tools.rules, !tools.is_disabled(combine::ILLEGAL_TYPE_COPY), remarks)
        }),
    ),
    row(Stage::Legalize, "legalize", Action::OnDag(|dag, tools, remarks| legalize::run(dag, tools.rules, remarks))),
    Row { aliases: &["amdgpu-isel"], ..row(Stage::Select, "select", Action::Select) },
    Row { aliases: &["finalize-isel", "si-fix-sgpr-copies"], ..row(Stage::Fixup, "fixup", Action::OnMir(fixup::run)) },
    Row { aliases: &["si-load-store-opt"], ..optional(Stage::Merge, "merge", Action::OnMirInParts(merge)) },
    optional(Stage::Workarounds, "workarounds", Action::OnMirInParts(workarounds)),
    Row { aliases: &["si-peephole-sdwa"], ..optional(Stage::Sdwa, "sdwa", Action::OnMir(sdwa::run)) },
    Row { aliases: &["machine-scheduler"], ..optional(Stage::Schedule, "schedule", Action::OnMir(schedule::run)) },
    Row { aliases: &["si-wqm"], ..row(Stage::Lanes, "lanes", Action::OnMir(lanes::run)) },
    Row { aliases: &["greedy", "virtregrewriter"], ..row(Stage::Regalloc, "regalloc", Action::Allocate) },
    Row { aliases: &["prologepilog", "postrapseudos"], ..row(Stage::Expand, "expand", Action::OnMir(expand::run)) },
    Row { aliases: &["si-insert-waitcnts"], ..row(Stage::Waitcnt, "waitcnt", Action::OnMir(waitcnt::run)) },
    Row { aliases: &["post-RA-hazard-rec"], ..row(Stage::Hazards, "hazards", Action::OnMir(hazards::run)) },
    optional(Stage::Hints, "hints", Action::OnMir(hints::run)),
    Row { aliases: &["branch-relaxation"], ..row(Stage::Layout, "layout", Action::LayOut) },
    row(Stage::Print, "print", Action::Outside),
];

/// The parts of stages that can be disabled alone.
pub fn parts() -> impl Iterator<Item = &'static str> {
    prepare::PARTS.into_iter().chain(PARTS)
}

const PARTS: [&str; 6] = [
    crate::forms::ir::calls::INLINE,
    combine::ILLEGAL_TYPE_COPY,
    merge::STORES,
    merge::SCALAR_LOADS,
    merge::VECTOR_LOADS,
    workarounds::SHRINK,
];

fn merge(function: &mut mir::Function, tools: Tools, remarks: &mut Remarks) -> Result<()> {
    let is_on = |name| !tools.is_disabled(name);
    let kinds = merge::Kinds {
        stores: is_on(merge::STORES),
        scalar_loads: is_on(merge::SCALAR_LOADS),
        vector_loads: is_on(merge::VECTOR_LOADS),
    };
    merge::run(function, kinds, remarks)
}

fn workarounds(function: &mut mir::Function, tools: Tools, remarks: &mut Remarks) -> Result<()> {
    function.interface.shrink_sbuffer &= !tools.is_disabled(workarounds::SHRINK);
    workarounds::run(function, remarks)
}

impl Stage {
    pub(crate) const COUNT: usize = Self::Lanes as usize + 1;

    /// The stage's row in the table.
    fn position(self) -> usize {
        const POSITIONS: [usize; Stage::COUNT] = {
            let (mut positions, mut position) = ([0; Stage::COUNT], 0);
            while position < Stage::COUNT {
                positions[TABLE[position].stage as usize] = position;
                position += 1;
            }
            positions
        };
        POSITIONS[self as usize]
    }

    /// Every stage, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.stage)
    }

    /// The name that `--stop-after` takes.
    pub fn name(self) -> &'static str {
        TABLE[self.position()].name
    }

    /// Whether the stage can be disabled.
    pub fn is_optional(self) -> bool {
        TABLE[self.position()].optional
    }

    /// Whether the stage both takes and leaves MIR.
    pub fn is_mir_pass(self) -> bool {
        matches!(TABLE[self.position()].action, Action::OnMir(_) | Action::OnMirInParts(_) | Action::Allocate)
    }

    pub(super) fn action(self) -> Action {
        TABLE[self.position()].action
    }

    /// The stages from this one to `last`.
    pub(super) fn up_to(self, last: Self) -> impl Iterator<Item = Self> {
        TABLE[self.position()..=last.position()].iter().map(|row| row.stage)
    }

    /// Not for the last.
    pub(super) fn next(self) -> Self {
        TABLE[self.position() + 1].stage
    }

    /// What holds of the MIR that the stage leaves.
    pub(super) fn checkpoint(self) -> Checkpoint {
        match self {
            Self::Select => Checkpoint::Selected,
            _ if self < Self::Regalloc => Checkpoint::Legal,
            _ => Checkpoint::Allocated,
        }
    }

    /// What has to hold of the MIR that a MIR pass takes.
    pub(super) fn precondition(self) -> Checkpoint {
        TABLE[self.position() - 1].stage.checkpoint()
    }
}

impl Ord for Stage {
    fn cmp(&self, other: &Self) -> Ordering {
        self.position().cmp(&other.position())
    }
}

impl PartialOrd for Stage {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let row = TABLE.iter().find(|row| row.name == name || row.aliases.contains(&name));
        row.map(|row| row.stage).ok_or_else(|| {
            format!("there is no stage `{name}`; the stages are {}", TABLE.each_ref().map(|row| row.name).join(", "))
        })
    }
}
