//! The library's entry point: options in, a stage's text out.

pub mod output;
pub mod pipeline;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use self::output::{Diagnostic, Output, Source};
use self::pipeline::Stage;
use crate::diagnostic::{Error, Location, REMARK_TARGET};
use crate::forms::ir;
use crate::matcher::Rules;
use crate::stages::build;
use crate::target::{Gpu, Os, Target};

/// What the last stage writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileType {
    /// Assembly text, in [`Output::text`].
    #[default]
    Assembly,
    /// A relocatable ELF object, in [`Output::object`].
    Object,
    /// The shared ELF object that HIP and HSA load, in [`Output::object`]. Only for `amdgcn-amd-amdhsa`.
    CodeObject,
}

/// What to compile for, and how far. Start from [`Options::default`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The GPU. Without one, each function's `"target-cpu"`, and else gfx900.
    pub gpu: Option<String>,
    /// The triple. Without one, the module's, and else `amdgcn--`.
    pub triple: Option<String>,
    /// Such as `+wavefrontsize64,-xnack`.
    pub features: String,
    /// Compile only the function of this name.
    pub function: Option<String>,
    /// The output is the form that this stage leaves.
    pub stop_after: Stage,
    /// What the last stage writes. An earlier stage leaves text whatever this says.
    pub file_type: FileType,
    /// The input is MIR, and only this stage runs.
    pub run_pass: Option<Stage>,
    /// Optional stages and rules to leave out.
    pub disabled: Vec<String>,
    /// `.td` files whose rules are tried before the built-in ones.
    pub patterns: Vec<PathBuf>,
    /// Give the text of the functions that compile even if others do not.
    pub keep_going: bool,
    /// Check each function after each stage.
    pub verify: bool,
    /// Collect [`Output::remarks`].
    pub remarks: bool,
    /// Collect [`Output::times`].
    pub time_passes: bool,
    /// How many threads compile functions; 0 is one for each core. The output does not depend on it.
    pub jobs: usize,
    /// A function without a calling convention is a kernel, as under the old `-march=r600`.
    pub functions_are_kernels: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gpu: None,
            triple: None,
            features: String::new(),
            function: None,
            stop_after: Stage::Print,
            file_type: FileType::Assembly,
            run_pass: None,
            disabled: Vec::new(),
            patterns: Vec::new(),
            keep_going: false,
            verify: false,
            remarks: false,
            time_passes: false,
            jobs: 0,
            functions_are_kernels: false,
        }
    }
}

/// Compiles any number of inputs, also from several threads at once. It never prints or exits.
pub struct Compiler {
    pub(crate) options: Options,
    pub(crate) rules: Rules,
    /// The target, if the options name a GPU.
    pub(crate) named_target: Option<Target>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Compiler {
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
        let target = Target::from_names(gpu.unwrap_or(Gpu::DEFAULT_NAME), triple.unwrap_or(Os::None.triple()))
            .map_err(invalid)?;
        // Whether a feature suits the GPU is only known here if the GPU is.
        let newest = Gpu::all().last().filter(|_| gpu.is_none()).map(|gpu| Target::new(gpu, target.os));
        let switched = newest.unwrap_or(target).with_switches(&options.features).map_err(invalid)?;
        let named_target = gpu.map(|_| switched);
        if let Some(stage) = options.run_pass.filter(|stage| !stage.is_mir_pass()) {
            let passes: Vec<_> = Stage::all().filter(|stage| stage.is_mir_pass()).map(Stage::name).collect();
            let error = Error::new(Location::NONE, format!("the stage `{stage}` does not run on MIR"));
            return Err(invalid(error.with_help(format!("those that do are {}", passes.join(", ")))));
        }
        let mut rules = Rules::load(&options.patterns, &mut read).map_err(Diagnostic::in_patterns)?;
        let switches = || Stage::all().filter(|stage| stage.is_optional()).map(Stage::name).chain(pipeline::PARTS);
        if let Some(name) =
            options.disabled.iter().find(|&name| !switches().any(|known| known == name) && !rules.disable(name))
        {
            let error = Error::new(Location::NONE, format!("`{name}` cannot be disabled"));
            let help = format!("give a rule's name, or one of {}", switches().collect::<Vec<_>>().join(", "));
            return Err(invalid(error.with_help(help)));
        }
        rules.check_instructions(named_target).map_err(Diagnostic::in_patterns)?;
        Ok(Self { options, rules, named_target, pool: OnceLock::new() })
    }

    /// Compiles the contents of a file. Diagnostics call it `name`.
    pub fn compile(&self, name: &str, input: impl AsRef<[u8]>) -> Output {
        let text = match ir::decode(input.as_ref()) {
            Ok(text) => text,
            Err(error) => return Output::failed(Source::new(name, "").diagnostic(&error, None)),
        };
        let source = Source::new(name, &text);
        match Error::catching(|| pipeline::run(self, &text)) {
            Ok(run) => Output::new(run, &source, &self.options),
            Err(error) => Output::failed(source.diagnostic(&error, None)),
        }
    }

    pub(crate) fn choices(&self) -> build::Choices<'_> {
        let options = &self.options;
        build::Choices { gpu: options.gpu.as_deref(), triple: options.triple.as_deref(), features: &options.features }
    }

    pub(crate) fn writes_object(&self) -> bool {
        let options = &self.options;
        options.file_type != FileType::Assembly && options.stop_after == Stage::Print && options.run_pass.is_none()
    }

    pub(crate) fn is_disabled(&self, name: &str) -> bool {
        self.options.disabled.iter().any(|disabled| disabled == name)
    }

    pub(crate) fn wants_remarks(&self) -> bool {
        self.options.remarks || tracing::enabled!(target: REMARK_TARGET, tracing::Level::INFO)
    }

    /// The threads for so many functions, unless one thread serves as well.
    pub(crate) fn threads(&self, functions: usize) -> Option<&ThreadPool> {
        if self.options.jobs == 1 || functions < 2 {
            return None;
        }
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.options.jobs).build().ok()).as_ref()
    }
}

/// Stops just past the limit on a file's size, for which the file is then refused.
fn read_patterns(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(tablegen_lite::FILE_SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
