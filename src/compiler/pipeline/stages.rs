//! The table of stages, and the driver that times, checks and shows each.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use super::Unit;
use crate::Compiler;
use crate::diagnostic::{Remarks, Result};
use crate::forms::machine_code::Code;
use crate::forms::mir::Checkpoint;
use crate::forms::{dag, ir, mir};
use crate::stages::{
    build, combine, expand, fixup, hazards, layout, legalize, merge, prepare, regalloc, schedule, sdwa, select,
    waitcnt, workarounds,
};
use crate::target::{Feature, Target};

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
}

/// What a stage does, by the forms that it takes and leaves.
#[derive(Clone, Copy)]
enum Action {
    /// Done for the whole module, or for output.
    Outside,
    Prepare,
    Build,
    OnDag(fn(&mut dag::Function, &Compiler, &mut Remarks) -> Result<()>),
    Select,
    OnMir(fn(&mut mir::Function, &mut Remarks) -> Result<()>),
    /// A MIR pass with parts that can be disabled.
    OnMirInParts(fn(&mut mir::Function, &Compiler, &mut Remarks) -> Result<()>),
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
        Action::OnDag(|dag, compiler, remarks| {
            combine::run(dag, &compiler.rules, !compiler.is_disabled(combine::ILLEGAL_TYPE_COPY), remarks)
        }),
    ),
    row(
        Stage::Legalize,
        "legalize",
        Action::OnDag(|dag, compiler, remarks| legalize::run(dag, &compiler.rules, remarks)),
    ),
    Row { aliases: &["amdgpu-isel"], ..row(Stage::Select, "select", Action::Select) },
    Row { aliases: &["finalize-isel"], ..row(Stage::Fixup, "fixup", Action::OnMir(fixup::run)) },
    Row { aliases: &["si-load-store-opt"], ..optional(Stage::Merge, "merge", Action::OnMirInParts(merge)) },
    optional(Stage::Workarounds, "workarounds", Action::OnMirInParts(workarounds)),
    optional(Stage::Sdwa, "sdwa", Action::OnMir(sdwa::run)),
    optional(Stage::Schedule, "schedule", Action::OnMir(schedule::run)),
    row(Stage::Regalloc, "regalloc", Action::Allocate),
    row(Stage::Expand, "expand", Action::OnMir(expand::run)),
    row(Stage::Waitcnt, "waitcnt", Action::OnMir(waitcnt::run)),
    row(Stage::Hazards, "hazards", Action::OnMir(hazards::run)),
    row(Stage::Layout, "layout", Action::LayOut),
    row(Stage::Print, "print", Action::Outside),
];

/// The parts of stages that can be disabled alone.
pub const PARTS: [&str; 5] =
    [combine::ILLEGAL_TYPE_COPY, merge::STORES, merge::SCALAR_LOADS, merge::VECTOR_LOADS, workarounds::SHRINK];

fn merge(function: &mut mir::Function, compiler: &Compiler, remarks: &mut Remarks) -> Result<()> {
    let is_on = |name| !compiler.is_disabled(name);
    let kinds = merge::Kinds {
        stores: is_on(merge::STORES),
        scalar_loads: is_on(merge::SCALAR_LOADS),
        vector_loads: is_on(merge::VECTOR_LOADS),
    };
    merge::run(function, kinds, remarks)
}

fn workarounds(function: &mut mir::Function, compiler: &Compiler, remarks: &mut Remarks) -> Result<()> {
    function.interface.shrink_sbuffer &= !compiler.is_disabled(workarounds::SHRINK);
    workarounds::run(function, remarks)
}

impl Stage {
    pub(crate) const COUNT: usize = Self::Layout as usize + 1;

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

    /// What holds of the MIR that the stage leaves.
    fn checkpoint(self) -> Checkpoint {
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

/// A function between two stages.
pub enum Form<'a> {
    Parsed(ir::FunctionId),
    Prepared(ir::FunctionId, prepare::Prepared<'a>),
    Dag(Box<dag::Function>),
    Mir(Box<mir::Function>),
    Code(Box<Code>),
}

pub type Times = [Duration; Stage::COUNT];

/// Takes one function through the stages.
pub struct Driver<'a> {
    pub unit: &'a Unit<'a>,
    /// The function's number in the file.
    pub index: usize,
    pub remarks: Remarks,
    pub times: Times,
}

impl<'a> Driver<'a> {
    pub fn new(unit: &'a Unit<'a>, index: usize) -> Self {
        Self { unit, index, remarks: Remarks::new(unit.compiler.wants_remarks()), times: Times::default() }
    }

    /// Runs the stages from `first` to `last`, and shows `observe` what each leaves.
    pub fn run(
        &mut self,
        mut form: Form<'a>,
        first: Stage,
        last: Stage,
        mut observe: impl FnMut(Stage, &Form<'a>),
    ) -> Result<Form<'a>> {
        let compiler = self.unit.compiler;
        for row in TABLE[first.position()..=last.position()].iter().filter(|row| !matches!(row.action, Action::Outside))
        {
            if row.optional && compiler.is_disabled(row.name) {
                continue;
            }
            form = self.timed(row.stage, |driver| driver.act(row.action, form))?;
            if compiler.options.verify {
                self.verify(row.stage, &form)
                    .map_err(|error| error.with_help(format!("the stage `{}` left this", row.name)))?;
            }
            observe(row.stage, &form);
        }
        Ok(form)
    }

    pub fn timed<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> T) -> T {
        let _span = tracing::debug_span!("stage", name = stage.name()).entered();
        let start = self.unit.compiler.options.time_passes.then(Instant::now);
        let result = work(self);
        self.times[stage as usize] += start.map_or(Duration::ZERO, |start| start.elapsed());
        result
    }

    fn target(&self, id: ir::FunctionId) -> Result<Target> {
        build::target_of(&self.unit.module, Some(&self.unit.module[id]), self.unit.compiler.choices())
    }

    fn act(&mut self, action: Action, mut form: Form<'a>) -> Result<Form<'a>> {
        let (unit, compiler) = (self.unit, self.unit.compiler);
        match (action, &mut form) {
            (Action::Prepare, &mut Form::Parsed(id)) => {
                let target = self.target(id)?;
                let target = prepare::Target {
                    wave_size: target.wave_size(),
                    lds_float_add: target.has(Feature::Gfx8Plus),
                    optional_export: target.has(Feature::OptionalExport),
                };
                return Ok(Form::Prepared(
                    id,
                    prepare::run(&unit.module, &unit.traits, id, &target, &mut self.remarks)?,
                ));
            }
            (Action::Build, Form::Prepared(id, prepared)) => {
                let source = build::Source {
                    module: &unit.module,
                    lowerings: &unit.lowerings,
                    function: &unit.module[*id],
                    body: &prepared.body,
                    uniformity: &prepared.uniformity,
                };
                return Ok(Form::Dag(Box::new(build::build(
                    source,
                    self.target(*id)?,
                    &compiler.rules,
                    &mut self.remarks,
                )?)));
            }
            (Action::OnDag(run), Form::Dag(function)) => run(function, compiler, &mut self.remarks)?,
            (Action::Select, Form::Dag(function)) => {
                return Ok(Form::Mir(Box::new(select::run(function, &compiler.rules, &mut self.remarks)?)));
            }
            (Action::OnMir(run), Form::Mir(function)) => run(function, &mut self.remarks)?,
            (Action::OnMirInParts(run), Form::Mir(function)) => run(function, compiler, &mut self.remarks)?,
            (Action::Allocate, Form::Mir(function)) => {
                regalloc::run(function, &mut self.remarks, compiler.options.verify)?
            }
            (Action::LayOut, Form::Mir(function)) => {
                return Ok(Form::Code(Box::new(layout::run(function, self.index)?)));
            }
            _ => {}
        }
        Ok(form)
    }

    fn verify(&self, stage: Stage, form: &Form<'_>) -> Result<()> {
        let module = &self.unit.module;
        match form {
            Form::Parsed(_) | Form::Code(_) => Ok(()),
            Form::Prepared(id, prepared) => {
                ir::verify(module, &module[*id], &prepared.body).and_then(|()| prepared.verify())
            }
            Form::Dag(function) => dag::verify(function, stage >= Stage::Legalize),
            Form::Mir(function) => mir::verify(function, stage.checkpoint()),
        }
    }
}
