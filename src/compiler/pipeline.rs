//! Takes a module through the stages, a function at a time and in parallel, and joins what they print in input order.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::driver::{Driver, Form, Times};
use super::options::{FileType, Setup};
use super::resources::{self, Member, Resources};
use super::resume;
use super::table::Stage;
use super::unit::Unit;
use crate::diagnostic::{Error, Location, Remark, Remarks, Result};
use crate::forms::machine_code::Code;
use crate::forms::{ir, mir};
use crate::stages::{build, prepare, print};
use crate::target::Os;

/// What became of one function.
#[derive(Default)]
pub struct Compiled {
    pub name: String,
    pub error: Option<Error>,
    pub remarks: Vec<Remark>,
    pub summary: Option<print::Summary>,
    pub times: Times,
    pub dumps: String,
    text: String,
    object: Option<Box<print::object::Function>>,
    /// Kept for the header of a MIR file.
    machine: Option<Box<mir::Function>>,
    resources: Option<Resources>,
    /// Kept until the resources of its callees are known.
    waiting: Option<Box<Code>>,
}

impl Compiled {
    fn failed(name: &str, error: Error) -> Self {
        Self { name: name.into(), error: Some(error), ..Self::default() }
    }
}

/// What became of a file.
#[derive(Default)]
pub struct Run {
    /// Why the loaded patterns do not suit the GPUs that the file names.
    pub unsuited: Option<tablegen_lite::Report>,
    pub text: String,
    pub object: Vec<u8>,
    pub functions: Vec<Compiled>,
    pub parse_time: std::time::Duration,
    pub ir_instructions: u64,
    pub source_lines: ir::SourceLines,
}

pub const THREAD_NAME: &str = "wavesel";

/// The threads that compile functions. They start when they are first needed.
pub struct Threads {
    /// Zero is one for each core.
    count: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self { count, pool: OnceLock::new() }
    }

    /// `None` if one thread serves as well.
    fn for_work(&self, functions: usize, instructions: usize) -> Option<&ThreadPool> {
        /// In instructions: what a function costs beyond its own, and the work that repays waking the threads.
        const FUNCTION: usize = 20;
        const WORTHWHILE: usize = 2000;
        if self.count == 1 || functions < 2 || instructions + FUNCTION * functions < WORTHWHILE {
            return None;
        }
        self.pool
            .get_or_init(|| {
                ThreadPoolBuilder::new().num_threads(self.count).thread_name(|_| THREAD_NAME.into()).build().ok()
            })
            .as_ref()
    }
}

pub fn run(setup: Setup, threads: &Threads, text: &str) -> Result<Run> {
    if let Some(stage) = setup.options.run_pass {
        return run_pass(setup, text, stage);
    }
    let start = Instant::now();
    let (mut unit, ids, mut resumed) = match setup.options.start_after {
        Some(_) => {
            let (unit, functions) = resume::read(setup, text)?;
            let (ids, resumed) = functions.into_iter().map(|(id, function)| (id, Some(Box::new(function)))).unzip();
            (unit, ids, resumed)
        }
        None => {
            let unit = Unit::parse(setup, text)?;
            let ids = unit.functions()?;
            (unit, ids, Vec::new())
        }
    };
    resumed.resize_with(ids.len(), || None);
    let parse_time = start.elapsed();
    if let Err(report) = unit.check_patterns(&ids) {
        return Ok(Run { unsuited: Some(report), ..Run::default() });
    }
    if setup.options.stop_after > Stage::Parse {
        prepare::check_inlined_size(&unit.module, &unit.calls, &ids)?;
    }
    let blocks = unit.module.functions.iter().flat_map(|function| &function.body).flat_map(|body| &body.blocks);
    let instructions: usize = blocks.map(|block| block.instructions.len()).sum();
    let printed = AtomicU64::new(0);
    let compile = |(index, resumed): (usize, Option<Box<mir::Function>>)| {
        if printed.load(Ordering::Relaxed) > ir::limits::OUTPUT_BYTES {
            return Compiled::default();
        }
        let (id, last) = (ids[index], setup.options.stop_after);
        let compiled = match resumed.zip(setup.options.start_after) {
            None => unit.compile(index, Form::Parsed(id), Stage::Parse, last),
            Some((mut function, after)) => {
                match Error::catching(|| resume::complete(&unit, id, &mut function, after)) {
                    Ok(()) => unit.compile(index, Form::Mir(function), after.next(), last),
                    Err(error) => Compiled::failed(&unit.module[id].symbol.name, error),
                }
            }
        };
        let encoded = compiled.object.as_ref().and(compiled.summary.as_ref()).map_or(0, |summary| summary.code_bytes);
        let encoded = compiled.waiting.as_ref().map_or(encoded, |code| code.assembled.bytes.len() as u32);
        printed.fetch_add((compiled.text.len() + compiled.dumps.len()) as u64 + u64::from(encoded), Ordering::Relaxed);
        compiled
    };
    let mut functions: Vec<Compiled> = match threads.for_work(ids.len(), instructions) {
        Some(pool) => {
            // The caller's subscriber may be set for its own thread only.
            let subscriber = tracing::dispatcher::get_default(Clone::clone);
            let traced = |function| tracing::dispatcher::with_default(&subscriber, || compile(function));
            pool.install(|| resumed.into_par_iter().enumerate().map(traced).collect())
        }
        None => resumed.into_iter().enumerate().map(compile).collect(),
    };
    ir::limits::check(printed.into_inner(), ir::limits::OUTPUT_BYTES, "the output's size in bytes", Location::NONE)?;
    if functions.iter().any(|function| function.waiting.is_some()) {
        unit.finish_callers(&ids, &mut functions);
    }
    for (function, &id) in functions.iter_mut().zip(&ids).filter(|_| setup.wants_remarks()) {
        let (mut remarks, limit) =
            (Remarks::new(true), function.summary.as_ref().and_then(|it| it.occupancy_limit.as_deref()));
        remarks.occupancy(unit.module[id].symbol.location, limit);
        function.remarks.extend(remarks.into_list());
    }
    let mut run = Run { parse_time, ir_instructions: instructions as u64, ..Run::default() };
    if setup.writes_object() {
        run.object = unit.link(&ids, &mut functions)?;
    } else {
        run.text = unit.join(&ids, &mut functions)?;
    }
    Ok(Run { functions, source_lines: std::mem::take(&mut unit.module.source_lines), ..run })
}

/// One pass on MIR text.
fn run_pass(setup: Setup, text: &str, stage: Stage) -> Result<Run> {
    let start = Instant::now();
    let parsed = resume::parse(setup.options, text)?;
    let (unit, parse_time) = (Unit::new(setup, ir::Module::default()), start.elapsed());
    let mut run = Run { text: parsed.header, parse_time, ..Run::default() };
    for (index, function) in parsed.functions.into_iter().enumerate() {
        let compiled = match mir::verify(&function, stage.precondition()) {
            Ok(()) => unit.compile(index, Form::Mir(Box::new(function)), stage, stage),
            Err(error) => Compiled::failed(&function.interface.name, error),
        };
        run.text.push_str(&compiled.text);
        run.functions.push(compiled);
    }
    Ok(run)
}

impl<'a> Unit<'a> {
    fn compile(&'a self, index: usize, form: Form<'a>, first: Stage, last: Stage) -> Compiled {
        let (name, location) = match &form {
            Form::Parsed(id) | Form::Prepared(id, _) => {
                (self.module[*id].symbol.name.clone(), self.module[*id].symbol.location)
            }
            Form::Dag(function) => (function.frame.interface.name.to_string(), Location::NONE),
            Form::Mir(function) => (function.interface.name.to_string(), Location::NONE),
            Form::Code(code) => (code.interface.name.to_string(), Location::NONE),
        };
        let _span = tracing::info_span!("function", name).entered();
        let (mut driver, mut compiled) = (Driver::new(self, index), Compiled { name, ..Compiled::default() });
        let outcome = Error::catching(|| {
            let form = driver.run_showing(form, first, last, &mut compiled.dumps)?;
            compiled.resources = if let Form::Code(code) = &form { Some(Resources::of(code)) } else { None };
            match form {
                Form::Code(code) if compiled.resources.as_ref().is_some_and(Resources::are_open) => {
                    compiled.waiting = Some(code);
                    Ok(())
                }
                form => driver.timed(Stage::Print, |_| self.finish(form, last, &mut compiled)),
            }
        });
        if let Err(error) = outcome {
            (compiled.error, compiled.text) = (Some(error.or_at(location)), String::new());
        }
        Compiled { remarks: driver.remarks.into_list(), times: driver.times, ..compiled }
    }

    /// Finishes the functions that have waited for their callees.
    fn finish_callers(&self, ids: &[ir::FunctionId], functions: &mut [Compiled]) {
        let taken = self.module.addresses_taken();
        let members = ids.iter().zip(&*functions).map(|(&id, function)| Member {
            name: &function.name,
            own: function.resources.as_ref().filter(|_| function.error.is_none()),
            is_pointed_at: taken[id.index()] && !self.module[id].convention.is_entry(),
        });
        let sums = resources::sum(&members.collect::<Vec<_>>());
        for ((&id, function), sum) in ids.iter().zip(functions).zip(sums) {
            let Some(mut code) = function.waiting.take() else { continue };
            let outcome = Error::catching(|| {
                sum?.declare_in(&mut code)?;
                self.finish(Form::Code(code), self.setup.options.stop_after, function)
            });
            if let Err(error) = outcome {
                (function.error, function.text) = (Some(error.or_at(self.module[id].symbol.location)), String::new());
            }
        }
    }

    /// Makes the function's share of the output.
    fn finish(&self, form: Form<'_>, last: Stage, compiled: &mut Compiled) -> Result<()> {
        let cycles = match &form {
            Form::Code(code) if self.setup.options.estimate_cycles => code.cycles().sum::<u64>(),
            _ => 0,
        };
        match form {
            Form::Code(code) if self.setup.writes_object() => {
                let (object, summary) = print::object::Function::of(*code)?;
                (compiled.object, compiled.summary) = (Some(Box::new(object)), Some(summary));
            }
            Form::Code(code) if last == Stage::Print => {
                let is_foreign = self.assembled_wave_size().is_some_and(|size| size != code.target.wave_size());
                let style = print::text::Style { is_foreign, shows_encoding: self.setup.options.show_encoding };
                compiled.summary = Some(print::text::print_function(&code, style, &mut compiled.text));
            }
            form => {
                form.print(&self.module, &mut compiled.text);
                compiled.machine = if let Form::Mir(function) = form { Some(function) } else { None };
            }
        }
        compiled.summary.iter_mut().for_each(|summary| summary.cycles = cycles.min(u32::MAX.into()) as u32);
        Ok(())
    }

    /// What the functions that compiled have in common.
    fn file(&self, ids: &[ir::FunctionId], functions: &[Compiled]) -> Result<print::File<'_>> {
        let module = &self.module;
        let first = ids.first().map(|&id| &module[id]);
        let mut target = build::target_of(module, first, self.setup.choices())
            .or_else(|_| build::target_of(module, None, self.setup.choices()))?;
        // Only the assembly for HSA can state a setting, so elsewhere an object has those of the flags too.
        if let Ok(plain) = build::target_of(module, None, self.setup.choices())
            && target.os != crate::target::Os::Hsa
            && plain.gpu.name == target.gpu.name
        {
            (target.sram_ecc, target.xnack) = (plain.sram_ecc, plain.xnack);
        }
        let triple = module.triple.as_ref().map(|(triple, _)| triple.as_str()).filter(|triple| !triple.is_empty());
        let triple = triple.unwrap_or(target.os.triple());
        let targets = ids.iter().zip(functions).filter(|(_, function)| function.summary.is_some());
        let targets = targets.filter_map(|(&id, _)| Some((self.target_of(id).ok()?, module[id].symbol.location)));
        Ok(print::File { module, target, target_id: print::TargetId::new(target, triple, targets)? })
    }

    /// An object file of the functions that compiled.
    fn link(&self, ids: &[ir::FunctionId], functions: &mut [Compiled]) -> Result<Vec<u8>> {
        let file = self.file(ids, functions)?;
        let (is_hsa, is_shared) = (file.target.os == Os::Hsa, self.setup.options.file_type == FileType::CodeObject);
        if is_shared && !is_hsa {
            let error = Error::new(Location::NONE, "only the triple amdgcn-amd-amdhsa has shared code objects");
            return Err(error.with_help("give that with `--mtriple`, or use `-filetype=obj`"));
        }
        let parts = functions.iter_mut().filter_map(|it| Some((*it.object.take()?, it.summary.as_mut()?)));
        let (parts, mut summaries): (Vec<_>, Vec<_>) = parts.unzip();
        let object = print::object::build(&file, parts.into_iter(), &mut summaries)?;
        // Only HSA's loaders take addends from the table of relocations.
        let bytes = if is_shared { object.into_shared() } else { object.into_relocatable(is_hsa) };
        bytes.map_err(|why| Error::new(Location::NONE, why))
    }

    /// A valid file of the functions that compiled.
    fn join(&self, ids: &[ir::FunctionId], functions: &mut [Compiled]) -> Result<String> {
        let (module, last, file) = (&self.module, self.setup.options.stop_after, self.file(ids, functions)?);
        let mut text = String::with_capacity(functions.iter().map(|function| function.text.len() + 512).sum());
        match last {
            Stage::Parse | Stage::Prepare => text.push_str(&module.display_header().to_string()),
            Stage::Print => print::text::print_header(&file, &mut text)?,
            _ if last >= Stage::Select && functions.iter().any(|function| function.machine.is_some()) => {
                let machines =
                    ids.iter().zip(&*functions).filter_map(|(&id, function)| Some((id, function.machine.as_deref()?)));
                let stubs = machines.map(|(id, machine)| (module.display_prototype(&module[id]).to_string(), machine));
                let compiled = ids.iter().zip(&*functions).filter(|(_, function)| function.machine.is_some());
                mir::print_header(
                    &module.display_declarations(compiled.map(|(&id, _)| id)).to_string(),
                    stubs,
                    &mut text,
                );
            }
            _ => {}
        }
        for function in functions.iter_mut() {
            text.push_str(&std::mem::take(&mut function.text));
            function.machine = None;
        }
        if last == Stage::Print {
            let mut summaries: Vec<_> = functions.iter_mut().filter_map(|function| function.summary.as_mut()).collect();
            print::text::print_footer(&file, &mut summaries, &mut text)?;
        }
        Ok(text)
    }
}
