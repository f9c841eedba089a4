//! The library's entry point: options in, a stage's text or an object file out.
//!
//! Each file here imports only from those before it in this list: `table`, `options`, `unit`, `driver`, `resources`,
//! `resume`, `pipeline`, `output`, and this one.

pub mod driver;
pub mod options;
pub mod output;
mod pipeline;
mod resources;
mod resume;
pub mod source;
pub mod table;
pub mod unit;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use self::options::{Options, Setup};
use self::output::{Diagnostic, Output};
use self::pipeline::Threads;
use self::source::Source;
use self::table::Stage;
use crate::diagnostic::{Error, Location};
use crate::forms::ir;
use crate::matcher::Rules;
use crate::target::{Gpu, Os, Target};

/// Compiles any number of inputs, also from several threads at once. It never prints or exits.
pub struct Compiler {
    pub(crate) options: Options,
    pub(crate) rules: Rules,
    /// The target, if the options name a GPU.
    pub(crate) named_target: Option<Target>,
    threads: Threads,
}

impl Compiler {
    /// The name of the threads that [`Options::jobs`] starts, by which a panic hook can tell them.
    pub const THREAD_NAME: &str = pipeline::THREAD_NAME;

    /// Checks the options and loads the patterns.
    pub fn new(options: Options) -> Result<Self, Diagnostic> {
        Self::with_pattern_reader(options, read_patterns)
    }

    /// Like [`Self::new`], for patterns that are not on disk: `read` gives the text of each path in
    /// [`Options::patterns`], and of each file that one includes.
    pub fn with_pattern_reader(
        options: Options,
        mut read: impl FnMut(&Path) -> io::Result<String>,
    ) -> Result<Self, Diagnostic> {
        let invalid = |error: Error| Diagnostic::in_options(&error);
        let (gpu, triple) = (options.gpu.as_deref(), options.triple.as_deref());
        let triple = triple.unwrap_or(Os::None.triple());
        let target = Target::from_names(&Gpu::name_for(gpu, triple), triple).map_err(invalid)?;
        // Whether a feature suits the GPU is only known here if the GPU is.
        let newest = Gpu::all().last().filter(|_| gpu.is_none()).map(|gpu| Target::new(gpu, target.os));
        let switched = newest.unwrap_or(target).with_switches(&options.features).map_err(invalid)?;
        let named_target = gpu.map(|_| switched);
        if let Some(stage) = options.run_pass.filter(|stage| !stage.is_mir_pass()) {
            let passes: Vec<_> = Stage::all().filter(|stage| stage.is_mir_pass()).map(Stage::name).collect();
            let error = Error::new(Location::NONE, format!("the stage `{stage}` does not run on MIR"));
            return Err(invalid(error.with_help(format!("those that do are {}", passes.join(", ")))));
        }
        if let Some(stage) = options.start_after {
            let refuse =
                |message: String, help: &str| Err(invalid(Error::new(Location::NONE, message).with_help(help)));
            if !(Stage::Select..Stage::Layout).contains(&stage) {
                return refuse(format!("the stage `{stage}` does not leave MIR"), "those from `select` to `hints` do");
            }
            if options.stop_after <= stage || options.run_pass.is_some() {
                return refuse(format!("no stage is left to run after `{stage}`"), "stop at a later one");
            }
        }
        let mut rules = Rules::load(&options.patterns, &mut read).map_err(Diagnostic::in_patterns)?;
        let switches = || Stage::all().filter(|stage| stage.is_optional()).map(Stage::name).chain(table::parts());
        if let Some(name) =
            options.disabled.iter().find(|&name| !switches().any(|known| known == name) && !rules.disable(name))
        {
            let error = Error::new(Location::NONE, format!("`{name}` cannot be disabled"));
            let help = format!("give a rule's name, or one of {}", switches().collect::<Vec<_>>().join(", "));
            return Err(invalid(error.with_help(help)));
        }
        rules.check_instructions(named_target).map_err(Diagnostic::in_patterns)?;
        Ok(Self { threads: Threads::new(options.jobs), options, rules, named_target })
    }

    /// Compiles the contents of a file. Diagnostics call it `name`.
    pub fn compile(&self, name: &str, input: impl AsRef<[u8]>) -> Output {
        let text = match ir::decode(input.as_ref()) {
            Ok(text) => text,
            Err(error) => return Output::failed(Source::new(name, "").diagnostic(&error, None)),
        };
        let mut source = Source::new(name, &text);
        match Error::catching(|| pipeline::run(self.setup(), &self.threads, &text)) {
            Ok(mut run) => {
                source.lines = std::mem::take(&mut run.source_lines);
                Output::new(run, &source, &self.options)
            }
            Err(error) => Output::failed(source.diagnostic(&error, None)),
        }
    }

    pub(crate) fn setup(&self) -> Setup<'_> {
        Setup { options: &self.options, rules: &self.rules }
    }

    pub(crate) fn is_disabled(&self, name: &str) -> bool {
        self.setup().tools().is_disabled(name)
    }
}

/// Stops just past the limit on a file's size, for which the file is then refused.
fn read_patterns(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(tablegen_lite::FILE_SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
