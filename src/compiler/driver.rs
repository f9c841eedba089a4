//! Takes one function through the stages, and times, checks and shows each.

use std::fmt::Write;
use std::time::{Duration, Instant};

use super::table::{Action, Stage};
use super::unit::Unit;
use crate::diagnostic::{Remarks, Result};
use crate::forms::dag::demand;
use crate::forms::machine_code::Code;
use crate::forms::machine_code::print::text::{Name, put};
use crate::forms::{dag, ir, mir};
use crate::stages::{build, layout, prepare, print, regalloc, select};

/// A function between two stages.
pub enum Form<'a> {
    Parsed(ir::FunctionId),
    Prepared(ir::FunctionId, prepare::Prepared<'a>),
    Dag(Box<dag::Function>),
    Mir(Box<mir::Function>),
    Code(Box<Code>),
}

impl Form<'_> {
    /// Under the headings by which tools find llc's dumps.
    fn dump(&self, when: &str, stage: Stage, module: &ir::Module, text: &mut String) {
        let name = if let Self::Mir(function) = self { Some(Name(&function.interface.name)) } else { None };
        put!(
            text,
            if name.is_some() { "#" } else { ";" },
            " *** IR Dump ",
            when,
            ' ',
            stage.name(),
            " (",
            stage.name(),
            ") ***"
        );
        if let Some(name) = name {
            put!(text, ":\n# Machine code for function ", name, ":\n");
        }
        self.print(module, text);
        if let Some(name) = name {
            put!(text, "# End machine code for function ", name, ".\n");
        }
        text.push('\n');
    }

    /// Appends the function's text.
    pub fn print(&self, module: &ir::Module, text: &mut String) {
        let mut print_ir = |id: ir::FunctionId, body| write!(text, "\n{}", module.display_function(&module[id], body));
        // Writing to a string does not fail.
        let _ = match self {
            Self::Parsed(id) => module[*id].body.as_ref().map_or(Ok(()), |body| print_ir(*id, body)),
            Self::Prepared(id, prepared) => print_ir(*id, &prepared.body),
            Self::Dag(function) => {
                let demand = demand::of(function);
                dag::print(function, |node| demand[node].live || function.dag[node].op == crate::ops::Op::Entry, text)
            }
            Self::Mir(function) => {
                mir::print(function, text);
                Ok(())
            }
            Self::Code(code) => {
                put!(text, '\n', Name(&code.interface.name), ":\n");
                print::text::print_code(code, text);
                Ok(())
            }
        };
    }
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
        Self { unit, index, remarks: Remarks::new(unit.setup.wants_remarks()), times: Times::default() }
    }

    /// Runs the stages from `first` to `last`, and shows `observe` what each leaves.
    pub fn run(
        &mut self,
        mut form: Form<'a>,
        first: Stage,
        last: Stage,
        mut observe: impl FnMut(Stage, &Form<'a>),
    ) -> Result<Form<'a>> {
        let setup = self.unit.setup;
        for stage in first.up_to(last).filter(|stage| !matches!(stage.action(), Action::Outside)) {
            if stage.is_optional() && setup.tools().is_disabled(stage.name()) {
                continue;
            }
            form = self.timed(stage, |driver| driver.act(stage.action(), form))?;
            if setup.options.verify {
                self.verify(stage, &form).map_err(|error| error.with_help(format!("the stage `{stage}` left this")))?;
            }
            observe(stage, &form);
        }
        Ok(form)
    }

    /// The same, and appends to `dumps` what the options ask to be shown.
    pub fn run_showing(
        &mut self,
        mut form: Form<'a>,
        first: Stage,
        last: Stage,
        dumps: &mut String,
    ) -> Result<Form<'a>> {
        let (module, options) = (&self.unit.module, self.unit.setup.options);
        if options.print_before.is_empty() && options.print_after.is_empty() {
            return self.run(form, first, last, |_, _| {});
        }
        for stage in first.up_to(last) {
            if options.print_before.contains(&stage) && stage != Stage::Parse {
                form.dump("Before", stage, module, dumps);
            }
            form = self.run(form, stage, stage, |_, _| {})?;
            if options.print_after.contains(&stage) {
                form.dump("After", stage, module, dumps);
            }
        }
        Ok(form)
    }

    pub fn timed<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> T) -> T {
        let _span = tracing::debug_span!("stage", name = stage.name()).entered();
        let start = self.unit.setup.options.time_passes.then(Instant::now);
        let result = work(self);
        self.times[stage as usize] += start.map_or(Duration::ZERO, |start| start.elapsed());
        result
    }

    fn act(&mut self, action: Action, mut form: Form<'a>) -> Result<Form<'a>> {
        let (unit, setup) = (self.unit, self.unit.setup);
        match (action, &mut form) {
            (Action::Prepare, &mut Form::Parsed(id)) => {
                let target = unit.target_of(id)?;
                let target = prepare::Target { wave_size: target.wave_size(), gpu: target };
                return Ok(Form::Prepared(
                    id,
                    prepare::run(
                        &unit.module,
                        &unit.traits,
                        &unit.calls,
                        id,
                        &target,
                        &setup.options.disabled,
                        &mut self.remarks,
                    )?,
                ));
            }
            (Action::Build, Form::Prepared(id, prepared)) => {
                let source = unit.source(*id, prepared);
                return Ok(Form::Dag(Box::new(build::build(
                    source,
                    unit.target_of(*id)?,
                    setup.rules,
                    &mut self.remarks,
                )?)));
            }
            (Action::OnDag(run), Form::Dag(function)) => run(function, setup.tools(), &mut self.remarks)?,
            (Action::Select, Form::Dag(function)) => {
                return Ok(Form::Mir(Box::new(select::run(function, setup.rules, &mut self.remarks)?)));
            }
            (Action::OnMir(run), Form::Mir(function)) => run(function, &mut self.remarks)?,
            (Action::OnMirInParts(run), Form::Mir(function)) => run(function, setup.tools(), &mut self.remarks)?,
            (Action::Allocate, Form::Mir(function)) => {
                regalloc::run(function, &mut self.remarks, setup.options.verify)?
            }
            (Action::LayOut, Form::Mir(function)) => {
                return Ok(Form::Code(Box::new(layout::run(
                    function,
                    self.index,
                    &unit.module.source_lines,
                    &mut self.remarks,
                )?)));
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
