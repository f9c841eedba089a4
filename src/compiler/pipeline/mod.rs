//! Takes a module through the stages, a function at a time and in parallel, and joins what they print in input order.

mod stages;

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rayon::prelude::*;

use crate::diagnostic::{Error, Location, Remark, Result};
use crate::forms::dag::demand;
use crate::forms::ir::intrinsics::IntrinsicTraits;
use crate::forms::machine_code::print::text::{Name, put};
use crate::forms::{dag, ir, mir};
use crate::stages::{build, print};
use crate::target::{Gpu, Os, Target};
use crate::{Compiler, FileType};
pub use stages::{Driver, Form, PARTS, Stage, Times};

/// A parsed module, with what all its functions share.
pub struct Unit<'a> {
    pub compiler: &'a Compiler,
    pub module: ir::Module,
    traits: IntrinsicTraits,
    lowerings: build::Lowerings,
}

/// What became of one function.
#[derive(Default)]
pub struct Compiled {
    pub name: String,
    pub error: Option<Error>,
    pub remarks: Vec<Remark>,
    pub summary: Option<print::Summary>,
    pub times: Times,
    text: String,
    object: Option<Box<print::object::Function>>,
    /// Kept for the header of a MIR file.
    machine: Option<Box<mir::Function>>,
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
}

pub fn run(compiler: &Compiler, text: &str) -> Result<Run> {
    if let Some(stage) = compiler.options.run_pass {
        return run_pass(compiler, text, stage);
    }
    let start = Instant::now();
    let unit = Unit::parse(compiler, text)?;
    let parse_time = start.elapsed();
    let ids = unit.functions()?;
    if let Err(report) = unit.check_patterns(&ids) {
        return Ok(Run { unsuited: Some(report), ..Run::default() });
    }
    if compiler.options.stop_after > Stage::Parse {
        crate::stages::prepare::check_inlined_size(&unit.module, &ids)?;
    }
    let printed = AtomicU64::new(0);
    let compile = |(index, &id)| {
        if printed.load(Ordering::Relaxed) > ir::limits::OUTPUT_BYTES {
            return Compiled::default();
        }
        let compiled = unit.compile(index, Form::Parsed(id), Stage::Parse, compiler.options.stop_after);
        printed.fetch_add(compiled.text.len() as u64, Ordering::Relaxed);
        compiled
    };
    let mut functions: Vec<Compiled> = match compiler.threads(ids.len()) {
        Some(pool) => {
            // The caller's subscriber may be set for its own thread only.
            let subscriber = tracing::dispatcher::get_default(Clone::clone);
            let traced = |function| tracing::dispatcher::with_default(&subscriber, || compile(function));
            pool.install(|| ids.par_iter().enumerate().map(traced).collect())
        }
        None => ids.iter().enumerate().map(compile).collect(),
    };
    ir::limits::check(printed.into_inner(), ir::limits::OUTPUT_BYTES, "the output's size in bytes", Location::NONE)?;
    let mut run = Run { parse_time, ..Run::default() };
    if compiler.writes_object() {
        run.object = unit.link(&ids, &mut functions)?;
    } else {
        run.text = unit.join(&ids, &mut functions)?;
    }
    Ok(Run { functions, ..run })
}

/// One pass on MIR text.
fn run_pass(compiler: &Compiler, text: &str, stage: Stage) -> Result<Run> {
    let (options, start) = (&compiler.options, Instant::now());
    let parsed = mir::parse(text, |triple, gpu, features| {
        let gpu = options.gpu.as_deref().or(gpu).unwrap_or(Gpu::DEFAULT_NAME);
        let target = Target::from_names(gpu, options.triple.as_deref().or(triple).unwrap_or(Os::None.triple()))?;
        target.with_attribute(features)?.with_switches(&options.features)
    })?;
    let (unit, parse_time) = (Unit::new(compiler, ir::Module::default()), start.elapsed());
    let mut run = Run { text: parsed.header, parse_time, ..Run::default() };
    for (index, function) in parsed.functions.into_iter().enumerate() {
        if options.function.as_deref().is_none_or(|name| name == &*function.interface.name) {
            let compiled = match mir::verify(&function, stage.precondition()) {
                Ok(()) => unit.compile(index, Form::Mir(Box::new(function)), stage, stage),
                Err(error) => {
                    Compiled { name: function.interface.name.into(), error: Some(error), ..Compiled::default() }
                }
            };
            run.text.push_str(&compiled.text);
            run.functions.push(compiled);
        }
    }
    Ok(run)
}

impl<'a> Unit<'a> {
    fn new(compiler: &'a Compiler, module: ir::Module) -> Self {
        Self { compiler, traits: IntrinsicTraits::new(&module), lowerings: build::Lowerings::new(&module), module }
    }

    pub fn parse(compiler: &'a Compiler, text: &str) -> Result<Self> {
        let _span = tracing::debug_span!("stage", name = Stage::Parse.name()).entered();
        let mut module = ir::parse(text)?;
        crate::stages::prepare::keep_named_registers(&mut module);
        if compiler.options.functions_are_kernels {
            module.treat_functions_as_kernels();
        }
        if let Some(triple) = &compiler.options.triple {
            module.triple = Some((triple.clone(), Location::NONE));
        }
        build::target_of(&module, None, compiler.choices())?;
        Ok(Self::new(compiler, module))
    }

    /// The functions to compile. One that other modules need not find is only inlined, unless its address is taken.
    pub fn functions(&self) -> Result<Vec<ir::FunctionId>> {
        let (module, options) = (&self.module, &self.compiler.options);
        let defined = (0..module.functions.len()).map(ir::FunctionId::new).filter(|&id| module[id].body.is_some());
        if let Some(name) = &options.function {
            let found = defined.clone().find(|&id| module[id].symbol.name == *name).ok_or_else(|| {
                let names: Vec<&str> = defined.take(8).map(|id| module[id].symbol.name.as_str()).collect();
                Error::new(Location::NONE, format!("the input defines no function `{name}`"))
                    .with_help(format!("its functions include: {}", names.join(", ")))
            })?;
            return Ok(vec![found]);
        }
        let is_exported = |id: ir::FunctionId| {
            let function = &module[id];
            function.symbol.linkage != ir::Linkage::AvailableExternally
                && (function.convention.is_entry() || !function.symbol.linkage.is_discardable())
        };
        if options.stop_after == Stage::Parse || defined.clone().all(is_exported) {
            return Ok(defined.collect());
        }
        let taken = module.addresses_taken();
        Ok(defined.filter(|&id| is_exported(id) || taken[id.index()]).collect())
    }

    /// Whether the GPUs of these functions have the instructions that the loaded patterns give.
    pub fn check_patterns(&self, ids: &[ir::FunctionId]) -> Result<(), tablegen_lite::Report> {
        let target = |&id| build::target_of(&self.module, Some(&self.module[id]), self.compiler.choices()).ok();
        self.compiler.rules.check_instructions(ids.iter().filter_map(target))
    }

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
            let form = driver.run(form, first, last, |_, _| {})?;
            driver.timed(Stage::Print, |_| self.finish(form, last, &mut compiled))
        });
        if let Err(error) = outcome {
            (compiled.error, compiled.text) = (Some(error.or_at(location)), String::new());
        }
        Compiled { remarks: driver.remarks.into_list(), times: driver.times, ..compiled }
    }

    /// Makes the function's share of the output.
    fn finish(&self, form: Form<'_>, last: Stage, compiled: &mut Compiled) -> Result<()> {
        match form {
            Form::Code(code) if self.compiler.writes_object() => {
                let (object, summary) = print::object::Function::of(*code)?;
                (compiled.object, compiled.summary) = (Some(Box::new(object)), Some(summary));
            }
            Form::Code(code) if last == Stage::Print => {
                compiled.summary = Some(print::text::print_function(&code, &mut compiled.text));
            }
            form => {
                self.print(&form, &mut compiled.text);
                compiled.machine = if let Form::Mir(function) = form { Some(function) } else { None };
            }
        }
        Ok(())
    }

    /// The text of a function between two stages.
    pub fn print(&self, form: &Form<'_>, text: &mut String) {
        let module = &self.module;
        let mut print_ir = |id: ir::FunctionId, body| write!(text, "\n{}", module.display_function(&module[id], body));
        // Writing to a string does not fail.
        let _ = match form {
            Form::Parsed(id) => module[*id].body.as_ref().map_or(Ok(()), |body| print_ir(*id, body)),
            Form::Prepared(id, prepared) => print_ir(*id, &prepared.body),
            Form::Dag(function) => {
                let demand = demand::of(function);
                dag::print(function, |node| demand[node].live || function.dag[node].op == crate::ops::Op::Entry, text)
            }
            Form::Mir(function) => {
                mir::print(function, text);
                Ok(())
            }
            Form::Code(code) => {
                put!(text, '\n', Name(&code.interface.name), ":\n");
                print::text::print_code(code, text);
                Ok(())
            }
        };
    }

    /// What the functions that compiled have in common.
    fn file(&self, ids: &[ir::FunctionId], functions: &[Compiled]) -> Result<print::File<'_>> {
        let module = &self.module;
        let first = ids.first().map(|&id| &module[id]);
        let target = build::target_of(module, first, self.compiler.choices())
            .or_else(|_| build::target_of(module, None, self.compiler.choices()))?;
        let triple = module.triple.as_ref().map(|(triple, _)| triple.as_str()).filter(|triple| !triple.is_empty());
        let triple = triple.unwrap_or(target.os.triple());
        let targets = ids.iter().zip(functions).filter(|(_, function)| function.summary.is_some());
        let targets = targets.filter_map(|(&id, _)| {
            Some((
                build::target_of(module, Some(&module[id]), self.compiler.choices()).ok()?,
                module[id].symbol.location,
            ))
        });
        Ok(print::File { module, target, target_id: print::TargetId::new(target, triple, targets)? })
    }

    /// An object file of the functions that compiled.
    fn link(&self, ids: &[ir::FunctionId], functions: &mut [Compiled]) -> Result<Vec<u8>> {
        let file = self.file(ids, functions)?;
        let (is_hsa, is_shared) = (file.target.os == Os::Hsa, self.compiler.options.file_type == FileType::CodeObject);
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
        let (module, last, file) = (&self.module, self.compiler.options.stop_after, self.file(ids, functions)?);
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
